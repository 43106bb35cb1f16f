"""The pages and the cover, measured against each printer's rules, and the design that is kept."""

import shutil
from pathlib import Path

import pypdfium2
import pytest
import zxingcpp

import turnto
from tests.publish.paper import SHORT, art, box_of, ink_of, pictures_on, story, texts_of

ISBN = "978-0-306-40615-7"
# Large type makes many pages from few words.
THICK = {"font_size": "24pt", "trim": "6x9in"}


def published(book, output, is_cover=False, **settings):
    result = turnto.publish(turnto.read(book, settings=settings), output, cover=is_cover)
    return result, pypdfium2.PdfDocument(output)


def inches(page):
    return tuple(round(side / 72, 3) for side in page.get_size())


@pytest.mark.parametrize(
    ("printer", "size", "safe", "gutter"),
    [("kdp", (6.125, 9.25), 0.25, 0.5), ("ingram", (6.125, 9.25), 0.5, 0.5), ("lulu", (6.25, 9.25), 0.5, 1)],
)
@pytest.mark.slow
def test_the_pages_meet_the_printers_rules(write, tmp_path, printer, size, safe, gutter):
    book = write(story(180, pictures={3: art(tmp_path / "red.png", 1500, 600, "red")}))
    result, document = published(book, tmp_path / "out.pdf", printer=printer, **THICK)
    assert 150 < len(document) <= 300 and len(document) % 2 == 0
    assert {inches(page) for page in document} == {size}
    for number in (*range(1, 13), len(document) - 2):
        page = document[number - 1]
        left, foot, right, head = page.get_trimbox()
        assert (right - left, head - foot) == (432, 648)
        assert (page.get_width() - right if number % 2 else left) == 9
        if ink := ink_of(page):
            assert min(ink) >= safe and ink[0 if number % 2 else 2] >= gutter
        assert pypdfium2.raw.FPDFPage_GetAnnotCount(page) == 0
    (picture,) = [each for page in document for each in pictures_on(page)]
    assert len(set(picture.get_bitmap().to_pil().convert("RGB").getpixel((0, 0)))) == 1
    assert not any("safe area" in notice or "dpi" in notice or "too " in notice for notice in result.notices)
    assert any("PDF/X" in notice for notice in result.notices) == (printer == "ingram")
    assert printer != "ingram" or not ink_of(document[len(document) - 1])


@pytest.mark.parametrize(
    ("settings", "size"),
    [
        ({"bleed": "0.125in"}, (6.25, 9.25)),
        ({"printer": "kdp", "bleed": "0"}, (6, 9)),
        ({"printer": "kdp", "bleed": "3mm"}, (6.125, 9.25)),
    ],
)
def test_bleed_is_on_four_sides_unless_a_printer_wants_three(write, tmp_path, settings, size):
    assert (
        inches(published(write(SHORT, "book.txt"), tmp_path / "out.pdf", trim="6x9in", **settings)[1][0])
        == size
    )


def test_margins_can_be_set(write, tmp_path):
    document = published(write(story(12)), tmp_path / "out.pdf", margins="1in", margin_inside="1.5in")[1]
    assert ink_of(document[2])[::2] == pytest.approx((1.5, 1), abs=0.05)
    assert ink_of(document[3])[::2] == pytest.approx((1, 1.5), abs=0.05)


def test_notices_name_what_would_go_wrong(write, run_json, tmp_path):
    book = write(story(3, pictures={2: art(tmp_path / "small.png", 200, 100)}))
    settings = ("--set", "printer=lulu", "--set", "margin_outside=5mm", "--set", "trim=b-format")
    notices = "\n".join(run_json("publish", book, "-o", tmp_path / "out.pdf", *settings)["notices"])
    for words in (
        "no fewer than 32",
        "96 dpi on page 3 (section 2)",
        "outside the safe area",
        "not a trim size",
    ):
        assert words in notices


@pytest.mark.parametrize(
    ("settings", "thickness", "extra"),
    [
        ({"printer": "kdp", "paper": "cream"}, 0.0025, 0),
        ({"printer": "lulu"}, 1 / 444, 0.06),
    ],
)
def test_the_cover_fits_the_pages_and_its_barcode_reads(write, tmp_path, settings, thickness, extra):
    book = write(story(130))
    settings |= THICK | {
        "title": "Salt Road",
        "isbn": ISBN,
        "blurb": "#Will you wade?",
        "cover": art(tmp_path / "art.png", 184, 278, "red"),
    }
    pages = len(published(book, tmp_path / "pages.pdf", **settings)[1])
    result, (cover,) = published(book, tmp_path / "cover.pdf", is_cover=True, **settings)
    spine = pages * thickness + extra
    assert inches(cover) == pytest.approx((12.25 + spine, 9.25), abs=0.001)
    image = cover.render(scale=2.5).to_pil()
    (code,) = zxingcpp.read_barcodes(image)
    assert code.text == ISBN.replace("-", "") and code.position.top_right.x < 2.5 * 72 * 5.875
    assert image.getpixel((image.width - 2, 1))[:3] == (255, 0, 0)
    assert box_of(cover, "#Will you wade?")[2] < 6 * 72
    left, _, right, _ = box_of(cover, "Salt Road")
    assert 6.125 + 0.0625 <= left / 72 < right / 72 <= 6.125 + spine - 0.0625
    assert any("30 dpi" in notice for notice in result.notices)


def test_a_thin_book_has_no_spine_text_and_an_old_isbn_is_converted(write, run, tmp_path):
    settings = ("--set", "printer=ingram", "--set", "isbn=0-306-40615-2", "--set", "blurb=" + "Long. " * 1500)
    result = run("publish", write(SHORT, "book.txt"), "--cover", "-o", tmp_path / "cover.pdf", *settings)
    assert all(
        words in result.stderr
        for words in ("spine has no text", "is an estimate", "CMYK", "blurb is too long")
    )
    assert texts_of(tmp_path / "cover.pdf")[0].count("book") == 1
    image = pypdfium2.PdfDocument(tmp_path / "cover.pdf")[0].render(scale=2.5).to_pil()
    assert [code.text for code in zxingcpp.read_barcodes(image)] == ["9780306406157"]


def test_a_design_is_set_once(write, run, tmp_path):
    book, output = write(SHORT, "book.txt"), tmp_path / "out.pdf"
    run("publish", book, "-o", output, "--set", "trim=a5")
    assert not (tmp_path / "book.design.toml").exists()
    run("publish", book, "-o", output, "--set", "trim=6x9in", "--set", "title=Salt Road", "--save-design")
    assert inches(published(book, output)[1][0]) == (6, 9) and texts_of(output)[0] == "Salt Road"
    assert inches(published(book, output, trim="5x8in")[1][0]) == (5, 8)


def test_the_first_version_of_the_design_file_opens(write, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "frozen/version-1.design.toml", tmp_path / "book.design.toml")
    cover = published(write(SHORT, "book.txt"), tmp_path / "out.pdf", is_cover=True)[1][0]
    assert inches(cover) == (11.26, 8.75)
    assert all(words in texts_of(tmp_path / "out.pdf")[0] for words in ("Will you wade", "Ann Example", ISBN))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("version = 2", "not version 1"),
        ("trim = 6x9in", "cannot be read"),
        ('printr = "kdp"', "Did you mean printer?"),
        ('printer = "acme"', "kdp, ingram, lulu"),
        ('margins = "3in"', "no room"),
        ('cover_colour = "murk"', "navy"),
    ],
)
def test_a_design_file_that_cannot_be_followed_is_reported(write, run, tmp_path, text, complaint):
    write(text, "book.design.toml")
    result = run("publish", write(SHORT, "book.txt"), "-o", tmp_path / "out.pdf")
    assert result.exit_code == 2 and complaint in result.stderr


def test_a_shuffled_proof_leaves_the_kept_numbers_alone(write, tmp_path):
    book = write(story(20))
    turnto.publish(book, tmp_path / "out.epub", shuffle=True)
    kept = (tmp_path / "book.numbers.toml").read_bytes()
    turnto.publish(
        write(story(20).replace("Turn to 7.", "Turn to 70.")), tmp_path / "proof.md", shuffle=True, proof=True
    )
    assert (tmp_path / "book.numbers.toml").read_bytes() == kept
