"""What a typesetter would do with choices, stat blocks, verse, notes and pictures."""

import zipfile

import pypdfium2
import pytest

import turnto
from tests.publish.paper import art, box_of, ink_of, pictures_on, story, texts_of
from turnto.manuscript.layout import Layout
from turnto.manuscript.text import Link, Paragraph
from turnto.publish.edition.edition import StatBlock
from turnto.publish.edition.roles import role_of, with_roles
from turnto.publish.edition.stat_blocks import stat_block
from turnto.publish.formats import pdf
from turnto.publish.formats.measure_pdf import links_in_sight


@pytest.mark.parametrize(
    ("text", "name", "scores"),
    [
        ("MARSH EEL SKILL 6 STAMINA 9", "MARSH EEL", "SKILL 6|STAMINA 9"),
        ("Bog Hound: CLOSE COMBAT SKILL 16 ENDURANCE 24", "Bog Hound", "CLOSE COMBAT SKILL 16|ENDURANCE 24"),
        ("Pirate, COMBAT 5, Defence 7, Stamina 12", "Pirate", "COMBAT 5|Defence 7|Stamina 12"),
        ("Ogre (Might: 3d6+1, Hit Points: 20)", "Ogre", "Might 3d6+1|Hit Points 20"),
        ("Guard 2 SKILL 6 STAMINA 7", "Guard 2", "SKILL 6|STAMINA 7"),
        ("LOUP HABILETÉ 7 ENDURANCE 6", "LOUP", "HABILETÉ 7|ENDURANCE 6"),
        ("SKILL 6 STAMINA 9", "", "SKILL 6|STAMINA 9"),
        ("You pass Room 4 and Room 5", None, ""),
        ("Lose 2 STAMINA and 1 LUCK.", None, ""),
        ("It was June 5, Year 12 of the war.", None, ""),
    ],
)
def test_a_stat_block_of_any_system_is_known(text, name, scores):
    assert stat_block(Paragraph(text)) == (
        None if name is None else StatBlock(name, tuple(scores.split("|")))
    )


def choice(text, **layout):
    end = len(text.rstrip("."))
    return Paragraph(text, links=(Link(end - 1, end, text[end - 1]),), layout=Layout(**layout))


@pytest.mark.parametrize(
    ("body", "roles"),
    [
        ([choice("Wait turn to 2", tabs=(1,))], ["choice"]),
        ([choice("Wait ........ 2"), choice("Run turn to 3")], ["choice", "choice"]),
        ([choice("Wait and then turn to 2")], [""]),
        (
            [Paragraph("Well?"), choice("To wait, turn to 2."), choice("To run, turn to 3.")],
            ["", "option", "option"],
        ),
        (
            [Paragraph(line, layout=Layout(indented=True)) for line in ("One for sorrow,", "Two for joy.")],
            ["verse"] * 2,
        ),
        ([Paragraph("“No.”"), Paragraph("“Yes.”")], ["", ""]),
    ],
)
def test_each_paragraph_is_given_its_role(body, roles):
    assert list(map(role_of, with_roles(body))) == roles


@pytest.mark.parametrize(("seed", "settings"), [(1, {}), (2, {"design": "modern", "printer": "kdp"})])
@pytest.mark.slow
def test_full_page_pictures_share_a_spread_with_their_sections_and_leave_no_hole(
    write, tmp_path, seed, settings
):
    pictures = {
        number: art(tmp_path / f"{number}.png", 600 + number, 1000) for number in (1, 14, 27, 41, 44, 58)
    }
    pictures |= {number: art(tmp_path / f"{number}.png", 600 + number, 400) for number in (8, 20, 35, 51)}
    book = turnto.read(write(story(64, seed, pictures)), settings=settings)
    starts = turnto.publish(book, tmp_path / "out.pdf").pages
    document = pypdfium2.PdfDocument(tmp_path / "out.pdf")
    found = {
        each.get_px_size()[0] - 600: at for at, page in enumerate(document, 1) for each in pictures_on(page)
    }
    assert found.keys() == pictures.keys()
    for number in (1, 14, 27, 41, 44, 58):
        assert starts[str(number)] // 2 <= found[number] // 2 <= starts[str(number + 1)] // 2
    assert sum(starts[str(number)] // 2 == found[number] // 2 for number in (1, 14, 27, 41, 44, 58)) >= 5
    for page in range(starts["1"], starts["64"]):
        assert ink_of(document[page - 1])[3] < 2.2, page


def test_a_picture_can_run_to_the_edge(write, tmp_path):
    book = write(story(2, pictures={1: art(tmp_path / "plate.png", 600, 1000, "red")}))
    turnto.publish(turnto.read(book, settings={"plates": "bleed", "bleed": "3mm"}), tmp_path / "out.pdf")
    image = pypdfium2.PdfDocument(tmp_path / "out.pdf")[1].render().to_pil()
    assert (
        image.getpixel((0, 0))[:3] == image.getpixel((image.width - 2, image.height - 2))[:3] == (255, 0, 0)
    )


def test_a_stat_block_is_never_parted_from_its_text(write, tmp_path):
    sections = story(50, words=(10, 60)).replace(
        ". Turn to", ".\n\nIt attacks.\n\nEEL Might 6 Wounds 9\n\nAfterwards turn to"
    )
    turnto.publish(write(sections), tmp_path / "out.pdf")
    for page in texts_of(tmp_path / "out.pdf"):
        assert page.count("It attacks.") == page.count("Wounds 9") == page.count("Afterwards")


def test_the_three_designs_have_their_own_fonts_and_the_same_book(same_graph, write, tmp_path):
    fonts = set()
    for design in ("classic", "modern", "antique"):
        same_graph(write(f"---\ndesign: {design}\n---\n{story(12)}"), tmp_path / "out.pdf")
        page = pypdfium2.PdfDocument(tmp_path / "out.pdf")[2]
        texts = list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT]))
        fonts.add(texts[-1].get_font().get_base_name().partition("+")[2].partition("-")[0])
    assert len(fonts) == 3


def test_notes_breaks_and_addresses_are_set(write, tmp_path):
    book = write(
        "## 1\nH<sub>2</sub>O[^a] is <u>wet</u>: [see](https://example.org/a).\n\n* * *\n\nTurn to 2.\n\n"
        "[^a]: Plain water.\n\n## 2\nYou have won.\n"
    )
    turnto.publish(book, tmp_path / "out.pdf")
    page = pypdfium2.PdfDocument(tmp_path / "out.pdf")[2]
    assert box_of(page, "Plain water")[1] < 60 < box_of(page, "You have won")[1]
    assert box_of(page, "example.org/a")[1] < 60
    assert b"https://example.org/a" in (tmp_path / "out.pdf").read_bytes()
    turnto.publish(book, tmp_path / "out.epub")
    html = zipfile.ZipFile(tmp_path / "out.epub").read("book/sections-1.xhtml").decode()
    assert all(
        part in html
        for part in ('"noteref"', '"footnote"', "<hr/>", "<u>wet</u>", "<sub>2</sub>", "example.org")
    )


def test_a_book_set_in_stretches_has_the_pages_of_one_set_whole(write, tmp_path, monkeypatch):
    book = turnto.read(write(story(130, pictures={70: art(tmp_path / "plate.png", 600, 1000)})))
    whole = turnto.publish(book, tmp_path / "whole.pdf")
    monkeypatch.setattr(pdf, "_MOST_AT_ONCE", 10)
    monkeypatch.setattr(pdf, "STRETCH", 80)
    joined = turnto.publish(book, tmp_path / "joined.pdf")
    assert joined.pages == whole.pages
    assert texts_of(joined.files[0]) == texts_of(whole.files[0])
    assert links_in_sight(joined.files[0].read_bytes()) == links_in_sight(whole.files[0].read_bytes())


@pytest.mark.parametrize(("description", "is_enough"), [("A map", True), ("", False)])
def test_an_e_book_says_truly_whether_its_text_is_enough(write, tmp_path, description, is_enough):
    book = write(f"## 1\n![{description}]({art(tmp_path / 'map.png', 30, 20)})\n\nYou have won.\n")
    published = turnto.publish(book, tmp_path / "out.epub")
    package = zipfile.ZipFile(tmp_path / "out.epub").read("book/package.opf").decode()
    for name in ('accessMode">visual', "accessibilityFeature", "accessibilityHazard", "accessibilitySummary"):
        assert f"schema:{name}" in package
    assert ('accessModeSufficient">textual<' in package) == ("alternativeText" in package) == is_enough
    assert any("no description" in notice for notice in published.notices) != is_enough
