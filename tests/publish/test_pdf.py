"""The pages, measured from the PDF itself."""

import re

import pypdfium2
import pytest
from PIL import Image

import turnto
from benchmarks.manuscripts import write_manuscript
from turnto.publish.formats.measure_pdf import links_in_sight

SHORT = "1\nA door. Turn to 2.\n2\nYou have won.\n"


def lines_on(path):
    return [page.get_textpage().get_text_range().splitlines() for page in pypdfium2.PdfDocument(path)]


@pytest.fixture(scope="module")
def long_book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    book = turnto.read(write_manuscript(folder / "book.txt", 400), settings={"title": "The Long Road"})
    return book, turnto.publish(book, folder / "out.pdf", shuffle=True), lines_on(folder / "out.pdf")


@pytest.mark.slow
def test_at_most_one_link_in_a_hundred_stays_on_its_spread(long_book):
    _, published, pages = long_book
    spreads = [
        (number // 2, published.pages[target] // 2)
        for number, lines in enumerate(pages, start=1)
        for target in re.findall(r"(?:turn|go)\sto\s(\d+)", " ".join(lines))
    ]
    near = sum(here == there for here, there in spreads)
    assert len(spreads) > 600
    assert near <= len(spreads) / 100
    assert links_in_sight(published.files[0].read_bytes())[0] == near


def test_links_in_sight_are_counted(write, tmp_path):
    turnto.publish(write(SHORT, "book.txt"), tmp_path / "out.pdf")
    assert links_in_sight((tmp_path / "out.pdf").read_bytes()) == (1, 1)


def test_each_heading_is_on_the_page_reported_and_never_last_on_it(long_book):
    _, published, pages = long_book
    for number, page in published.pages.items():
        lines = [line for line in pages[page - 1] if "Long Road" not in line]
        assert number in lines[:-1]


def test_running_heads_give_the_range_of_the_spread(long_book):
    _, published, pages = long_book
    for page in range(min(published.pages.values()) + 1, len(pages)):
        own = [int(number) for number, first in published.pages.items() if first // 2 == page // 2]
        assert any(f"{min(own)}–{max(own)}" in line for line in pages[page - 1])


def test_margins_are_mirrored(long_book):
    document = pypdfium2.PdfDocument(long_book[1].files[0])
    verso, recto = ([each.get_bounds() for each in document[at].get_objects()] for at in (9, 10))
    width = document[9].get_width()
    assert min(box[0] for box in verso) == pytest.approx(width - max(box[2] for box in recto), abs=3)
    assert min(box[0] for box in recto) > min(box[0] for box in verso) + 8


def test_trim_bleed_cover_and_isbn_come_from_settings(write, run, tmp_path):
    Image.new("RGB", (60, 90), "red").save(tmp_path / "cover.png")
    settings = ["trim=6x9in", "bleed=0.125in", "cover=cover.png", "isbn=978-0-306-40615-7", "copyright=2026"]
    words = [word for setting in settings for word in ("--set", setting)]
    assert run("publish", write(SHORT, "book.txt"), "-o", tmp_path / "out.pdf", *words).exit_code == 0
    cover = pypdfium2.PdfDocument(tmp_path / "out.pdf")[0]
    assert cover.get_mediabox() == (0, 0, 450, 666)
    assert cover.get_trimbox() == (9, 9, 441, 657)
    assert cover.render().to_pil().getpixel((1, 1))[:3] == (255, 0, 0)
    assert lines_on(tmp_path / "out.pdf")[3] == ["Copyright © 2026", "ISBN 978-0-306-40615-7"]


def test_two_columns_read_back_in_order(same_graph, tmp_path):
    book = write_manuscript(tmp_path / "book.txt", 60)
    book.write_text("---\ncolumns: 2\ntrim: a4\n---\n" + book.read_text("utf-8"), "utf-8")
    assert max(same_graph(book, tmp_path / "out.pdf").pages.values()) < 20


def test_filler_art_stands_in_gaps_and_moves_no_text(write, tmp_path):
    Image.new("RGB", (120, 90), "blue").save(tmp_path / "art.png")
    book = write("## 1\nA door. Turn to 2.\n\n## 2\nYou have won.\n")
    bare = turnto.publish(book, tmp_path / "bare.pdf")
    filled = turnto.publish(turnto.read(book, settings={"filler": "art.png"}), tmp_path / "out.pdf")
    assert bare.pages == filled.pages
    page = pypdfium2.PdfDocument(tmp_path / "out.pdf")[filled.pages["1"] - 1].render().to_pil()
    assert page.getpixel((page.width // 2, page.height * 3 // 5))[:3] == (0, 0, 255)


def test_letters_that_no_font_has_are_named(write, tmp_path):
    with pytest.raises(turnto.BookError, match="cannot print 龍"):
        turnto.publish(write(SHORT.replace("door", "龍 ☐ → Ж λ"), "book.txt"), tmp_path / "out.pdf")


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("isbn=978-0-306-40615-8", "no ISBN"),
        ("trim=huge", "6x9in"),
        ("columns=3", "1 or 2"),
        ("bleed=3", "3mm"),
        ("font_size=200", "11pt"),
        ("cover=../cover.png", "no picture"),
        ("font=book.txt", "TrueType"),
        ("pinned=9", "no section 9"),
    ],
)
def test_a_design_that_cannot_be_followed_is_reported(write, run, tmp_path, setting, complaint):
    result = run("publish", write(SHORT, "book.txt"), "-o", tmp_path / "out.pdf", "--set", setting)
    assert result.exit_code == 2
    assert complaint in result.stderr
