"""`turnto map`, in each of its formats."""

import pypdfium2
import pytest
from lxml import etree

from benchmarks.manuscripts import write_manuscript

FERRY = """
    1
    To wade across, turn to 2. To wait for the ferry, turn to 3.

    2
    The current takes you. You are dead.

    3
    If you pay, turn to 4. If you haggle, turn to 9.

    4
    You reach the far bank. You have won!
"""
ODD_NAME = 'a <b> & "c" #d \\'
ODD = """
    :: StoryTitle
    </title> #panic("x") *&amp;*

    :: Start
    [[On->a <b> & "c" #d \\]]

    :: a <b> & "c" #d \\\\
    THE END
"""


def boxes_in(path):
    groups = etree.parse(path).iterfind(".//{*}g[@class]")
    return {group.findtext("{*}text"): group for group in groups if group.get("class").startswith("box")}


def pages_of(path):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def test_endings_and_faults_are_marked(run, write, tmp_path):
    result = run("map", write(FERRY, "ferry.txt"), "-o", tmp_path / "ferry.SVG")
    assert result.exit_code == 0 and "4 sections" in result.stdout
    kinds = {label: box.get("class") for label, box in boxes_in(tmp_path / "ferry.SVG").items()}
    assert [kinds[label] for label in ("1", "2", "3", "4", "9?")] == [
        f"box {kind}" for kind in ("start", "lose", "section", "win", "missing")
    ]
    # One in the legend, and one on section 3.
    assert len(etree.parse(tmp_path / "ferry.SVG").findall(".//{*}path[@class='error']")) == 2


def test_dot_has_every_link(run_json, write, tmp_path):
    assert run_json("map", write(FERRY, "ferry.txt"), "-o", tmp_path / "ferry.dot")["links"] == 4
    lines = (tmp_path / "ferry.dot").read_text().splitlines()
    assert [line.strip() for line in lines if "->" in line] == [
        '"1" -> "2";',
        '"1" -> "3";',
        '"3" -> "4";',
        '"3" -> "9";',
    ]


def test_a_short_book_prints_on_one_sheet(run, write, tmp_path):
    run("map", write(FERRY, "ferry.txt"), "-o", tmp_path / "ferry.pdf")
    (page,) = pages_of(tmp_path / "ferry.pdf")
    assert "9?" in page


def test_a_long_book_prints_on_sheets_between_a_key_and_an_index(run, tmp_path):
    run("map", write_manuscript(tmp_path / "long.txt", 150), "-o", tmp_path / "long.pdf")
    key, *sheets, index = pages_of(tmp_path / "long.pdf")
    assert len(sheets) > 1 and "A2" in key and "The sheet on which" in index
    assert set(" ".join(sheets).split()) >= {str(number) for number in range(1, 151)}


def test_a_books_words_stay_words(run, write, tmp_path):
    book = write(ODD, "odd.twee")
    for suffix in ("svg", "pdf", "dot"):
        assert run("map", book, "-o", tmp_path / f"odd.{suffix}").exit_code == 0
    assert ODD_NAME in boxes_in(tmp_path / "odd.svg")
    assert '#panic("x")' in pages_of(tmp_path / "odd.pdf")[0]
    assert r'"Start" -> "a <b> & \"c\" #d \\";' in (tmp_path / "odd.dot").read_text()


@pytest.mark.parametrize(
    ("output", "words"), [("map.png", ".svg, .pdf or .dot"), ("no/map.svg", "not be written")]
)
def test_a_file_that_cannot_be_made_is_refused(run, write, tmp_path, output, words):
    result = run("map", write(FERRY, "ferry.txt"), "-o", tmp_path / output)
    assert result.exit_code == 2 and words in result.stderr


def test_the_book_is_never_written_over(run, write):
    book = write(FERRY, "ferry.dot")
    assert run("map", book, "-o", book).exit_code == 2
    assert "ferry" in book.read_text()
