"""Every format holds the same book, and other people's tools open it."""

import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import docx
import pypdfium2
import pytest
from lxml import etree
from PIL import Image

import turnto
from benchmarks.manuscripts import write_manuscript
from turnto.api.explain import explain
from turnto.manuscript.text import Picture, paragraphs_in

FORMATS = ("pdf", "epub", "docx", "md", "html")
HOSTILE = [
    "<script>alert(1)</script> <b>bold</b> &amp; <!-- gone --> ]]>",
    '#panic("x") #read("book.json") $x^2$ @label <label> /* gone */ // gone',
    "*stars* _bars_ [label](x) ![picture](x.png) ~~out~~ \\n \\ | a | b |",
    "# hash = equals + plus",
    "> angle {#id} {{gold}} %s ${x}",
]


@pytest.fixture
def mill(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("mill.md"), tmp_path))


@pytest.fixture
def hostile(write):
    return write("1\n\n" + "\n\n".join(HOSTILE) + "\n\nTurn to 2.\n\n2\n\nYou have won.\n", "book.txt")


@pytest.mark.parametrize("kind", FORMATS)
def test_a_generated_book_reads_back_with_the_same_graph(same_graph, tmp_path, kind):
    same_graph(write_manuscript(tmp_path / "book.txt", 60), tmp_path / f"out.{kind}", shuffle=True)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_book_of_rules_reads_back_with_the_same_graph(same_graph, mill, kind):
    same_graph(mill, mill.with_name(f"out.{kind}"), shuffle=True)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("story", ["jailbreak", "forest-contest", "city-hub"])
@pytest.mark.slow
def test_the_bundled_stories_read_back_with_the_same_graph(same_graph, tmp_path, story, kind):
    same_graph(story, tmp_path / f"out.{kind}", shuffle=True)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_start_that_is_not_first_is_kept(same_graph, write, tmp_path, kind):
    book = write("1\nYou have won.\n2\nThe door opens. Turn to 1.\n3\nA door. Turn to 2.\n", "book.txt")
    same_graph(turnto.read(book, start="3"), tmp_path / f"out.{kind}")


@pytest.mark.parametrize("kind", FORMATS)
def test_text_that_looks_like_markup_stays_text(hostile, tmp_path, kind):
    book = turnto.read(hostile, settings={"title": HOSTILE[0], "author": HOSTILE[1]})
    turnto.publish(book, tmp_path / f"out.{kind}")
    copy = turnto.read(tmp_path / f"out.{kind}")
    text = "".join(paragraph.text for paragraph in paragraphs_in(copy.manuscript.sections[0].body))
    assert "".join(text.split()) == "".join("".join([*HOSTILE, "Turn to 2."]).split())


def test_text_that_looks_like_markup_stays_text_in_the_page(hostile, tmp_path, page):
    turnto.publish(hostile, tmp_path / "out.html")
    page.on("dialog", lambda dialog: pytest.fail("a script ran"))
    page.goto((tmp_path / "out.html").as_uri())
    page.get_by_role("button").filter(has_text=re.compile("Begin|Start|Play")).first.click()
    for line in HOSTILE:
        # Such lines may look like rules, which the reader is asked to apply.
        while not page.get_by_text(line).count():
            page.get_by_role("button", name="Go on").press("Enter")


def test_markdown_keeps_the_rules_and_so_the_odds(mill, run_json):
    turnto.publish(mill, mill.with_name("out.md"), shuffle=True)
    odds = [
        run_json("solve", book, "--build", "CHARMS,AGILITY")["value"]
        for book in (mill, mill.with_name("out.md"))
    ]
    assert odds[0] == pytest.approx(odds[1])
    assert 0 < odds[0] <= 1


def test_markdown_takes_its_pictures_and_kits_along(write, tmp_path):
    Image.new("RGB", (30, 20), "teal").save(tmp_path / "map.gif")
    write("```rules\ndef cheer():\n    win()\n```\n", "own.kit.md")
    book = write("---\nuse: [own]\ncover: map.gif\n---\n## 1\n![A map](map.gif)\n\n`cheer()`\n")
    (tmp_path / "new").mkdir()
    turnto.publish(book, tmp_path / "new/out.md")
    copy = turnto.read(tmp_path / "new/out.md")
    picture = next(block for block in copy.manuscript.sections[0].body if isinstance(block, Picture))
    assert (picture.content, picture.description) == ((tmp_path / "map.gif").read_bytes(), "A map")
    assert turnto.publish(copy, tmp_path / "new/out.pdf").pages == {"1": 5}


def test_epubcheck_reports_nothing(mill, tool, tmp_path):
    Image.new("RGB", (300, 450), "teal").save(tmp_path / "cover.jpg")
    mill.write_text(
        mill.read_text("utf-8") + "\n![A map](cover.jpg)\n\n\\" + "\n\n\\".join(HOSTILE[:2]) + "\x01\n",
        "utf-8",
    )
    book = turnto.read(
        mill, settings={"cover": "cover.jpg", "ebook_isbn": "978-0-306-40615-7", "author": "A & <B>"}
    )
    turnto.publish(book, tmp_path / "out.epub", proof=True)
    # Debian's command is the jar itself, which runs only where the kernel has been told how.
    command = (
        [tool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar"]
        if zipfile.is_zipfile(tool("epubcheck"))
        else []
    )
    command += [tool("epubcheck"), tmp_path / "out.epub"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert "No errors or warnings detected" in result.stdout, result.stdout + result.stderr


def test_word_has_named_styles_and_a_cross_reference_for_each_link(mill, tmp_path):
    turnto.publish(mill, tmp_path / "out.docx")
    document = docx.Document(tmp_path / "out.docx")
    assert {"Title", "Heading 2", "Choice", "Stat Block"} <= {each.style.name for each in document.paragraphs}
    assert "Normal" not in {each.style.name for each in document.paragraphs}
    xml = etree.tostring(document.element, encoding="unicode")
    headings = dict(re.findall(r'w:name="(_Ref\d+)"/><w:r><w:t[^>]*>(\d+)<', xml))
    references = re.findall(r"REF (_Ref\d+) .*?<w:t>(\d+)<", xml)
    assert len(references) > 8
    assert all(headings[bookmark] == shown for bookmark, shown in references)


def test_libreoffice_opens_the_word_file(mill, tool, tmp_path):
    turnto.publish(mill, tmp_path / "out.docx", proof=True)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        tool("soffice"),
        profile,
        "--headless",
        "--convert-to",
        "pdf",
        "--outdir",
        tmp_path,
        tmp_path / "out.docx",
    ]
    subprocess.run(command, capture_output=True, timeout=300, check=True)
    text = " ".join(
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "out.pdf")
    )
    assert "Go back: turn to 1." in text


@pytest.mark.parametrize(("story", "kind"), [("city-hub", "pdf"), ("forest-contest", "docx")])
@pytest.mark.slow
def test_a_printed_story_gives_the_same_verdicts(tmp_path, story, kind):
    def verdicts(book, numbers):
        # Points of no return are looked for only on the routes that were tried, which numbering changes.
        findings = [
            each
            for each in turnto.check(book, time=120).findings
            if each.code not in ("undecided", "left-out", "point-of-no-return")
        ]
        found = sorted((each.code, numbers.get(each.section, each.section)) for each in findings)
        return found, turnto.builds(book, time=120).can_win

    numbers = turnto.publish(story, tmp_path / f"out.{kind}", shuffle=True).numbers
    assert verdicts(tmp_path / f"out.{kind}", {}) == verdicts(story, numbers)


def test_a_printed_story_is_read_back_with_the_same_rules(tmp_path):
    def rules(book, numbers):
        def renumbered(link):
            return str(numbers.get(link[0], link[0]))

        return {
            numbers.get(passage.section, passage.section): [
                re.sub(r'(?:(?<=turn to )|(?<=visited\(")|(?<=visited\())\d+', renumbered, line.rule)
                for line in passage.lines
                if line.rule and not line.rule.startswith("assert")  # Those are not printed.
            ]
            for passage in explain(turnto.read(book)).passages
        }

    numbers = turnto.publish("city-hub", tmp_path / "out.pdf", shuffle=True).numbers
    assert rules(tmp_path / "out.pdf", {}) == rules("city-hub", numbers)
