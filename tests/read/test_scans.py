import io
import re
import shutil

import pytest
from PIL import Image

from benchmarks.bench_scans import scan, score
from benchmarks.manuscripts import sections
from tests.read.files import graph, pictures
from turnto.errors import BookError
from turnto.manuscript.manuscript import Repair
from turnto.manuscript.text import Paragraph, Place
from turnto.read.document.document import Document
from turnto.read.manuscript import read_manuscript
from turnto.read.pages.ocr import scan as scanning
from turnto.read.pages.ocr.mend_headings import mend_headings
from turnto.read.pages.ocr.read_page import Reading
from turnto.read.pages.page import Page, Row, Word
from turnto.read.sections.structure import manuscript_of


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TURNTO_CACHE", str(tmp_path / "cache"))


def test_a_published_book_survives_a_poor_scan_and_is_read_only_once(
    tmp_path, write, run, tool, capsys, monkeypatch
):
    tool("tesseract")
    book = write("\n".join(f"## {number}\n{paragraphs[-1]}\n" for number, paragraphs in sections(24)))
    assert run("publish", book, "-o", tmp_path / "book.pdf", "--set", "trim=a-format").exit_code == 0
    pages = scan(tmp_path / "book.pdf", tmp_path / "pages")
    monkeypatch.setattr("turnto.progress._LOG_SECONDS", 0)
    read = read_manuscript(pages)
    result = score(read_manuscript(book), read)
    assert (result.wrong_sections, result.lost, result.made_up) == (set(), set(), set())
    assert re.match(r"Reading the scan \(\d+ s\): page 1 of", capsys.readouterr().err)
    monkeypatch.setattr(scanning, "read_image", None)
    assert read_manuscript(pages).sections == read.sections


@pytest.fixture
def picture_pdf(tmp_path):
    import typst

    source = """#set page(width: 80mm, height: 100mm, margin: 8mm)
        #align(center)[*1*]
        The tide is out, and the boats lie on their sides in the mud. To walk across, turn to 2.
        #align(center, circle(radius: 12mm, fill: black))
        #align(center)[*2*]
        You reach the far bank. You have won."""
    drawn = typst.compile(source.encode(), format="png", ppi=200, ignore_system_fonts=True)
    page = Image.open(io.BytesIO(drawn)).convert("L").rotate(3, Image.Resampling.BICUBIC, fillcolor=255)
    page.save(tmp_path / "scan.pdf", resolution=200)
    return tmp_path / "scan.pdf"


def test_a_pdf_of_pictures_is_read_with_its_illustration(picture_pdf, tool):
    tool("tesseract")
    book = read_manuscript(picture_pdf)
    assert graph(book) == {"1": ["2"], "2": []}
    assert [each.media_type for each in pictures(book.named["1"])] == ["image/jpeg"]


def test_without_tesseract_the_message_says_how_to_get_it(picture_pdf, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *names, **options: None)
    with pytest.raises(BookError, match=r"only pictures of pages.*winget.*brew.*apt"):
        read_manuscript(picture_pdf)


def test_a_blank_page_is_refused(tmp_path, tool):
    tool("tesseract")
    Image.new("L", (400, 600), 255).save(tmp_path / "blank.png")
    with pytest.raises(BookError, match="No words could be read"):
        read_manuscript(tmp_path / "blank.png")


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ("1 2 8 4 5", "1 2 3 4 5"),
        ("? 2 3 a S 6 7", "1 2 3 4 5 6 7"),
        ("1 2 ** 8 4 5", "1 2 ** 3 4 5"),
        ("1 2 4 5", "1 2 4 5"),
        ("1 2 9 9 4 5", "1 2 9 9 4 5"),
    ],
)
def test_headings_are_mended_by_their_order_only_where_one_reading_fits(read, meant):
    lines = [line for number in read.split() for line in (number, "Rain falls.")]
    page = Page(7, 400, 600, [Row([Word(line, 0, 50, 30 * at, 10)]) for at, line in enumerate(lines)])
    repairs = [(repair.found, repair.read_as, repair.place.page) for _, repair in mend_headings([page])]
    assert [row.text for row in page.rows[::2]] == meant.split()
    assert repairs == [
        (old, new, 7) for old, new in zip(read.split(), meant.split(), strict=True) if old != new
    ]


def test_a_speck_before_a_number_is_read_as_a_space_with_a_note(tmp_path, tool, monkeypatch):
    tool("tesseract")
    lines = ("1", "Rain. Turn to.2.", "2", "THE END")
    words = [
        (text, 50 + 40 * across, 85 + 40 * across, 200.0 + 30 * down, None)
        for down, line in enumerate(lines)
        for across, text in enumerate(line.split())
    ]
    monkeypatch.setattr(scanning, "read_image", lambda *_: Reading(400, 600, 10, words))
    Image.new("L", (400, 600), 255).save(tmp_path / "page.png")
    book = read_manuscript(tmp_path / "page.png")
    assert graph(book) == {"1": ["2"], "2": []}
    assert book.repairs == (Repair("to.2", "2", Place(page=1), "1"),)


def test_a_doubtful_link_is_noted_in_its_section_and_a_doubtful_price_is_not(tmp_path):
    place = Place(page=1)
    parts = tuple(Paragraph(text, place) for text in ("1", "Pay 40 coins. Turn to 2.", "2", "THE END"))
    doubts = (Repair("Z", "2", place), Repair("?", "40", place))
    book = manuscript_of(Document(parts, scanned=True, repairs=doubts), tmp_path / "scan.pdf")
    assert book.repairs == (Repair("Z", "2", place, "1"),)
    assert [link.repaired for _, link in book.named["1"].links()] == [True]
