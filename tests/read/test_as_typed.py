"""Small books with the habits and accidents of real ones."""

import pytest

from tests.read.files import bookmark, field, graph, para, run, table, tables, texts, word_file
from turnto.links.build import graph_of
from turnto.links.check import link_findings
from turnto.read.manuscript import read_manuscript

TEXTS = ("Knock: turn to 2. To leave, turn to 3.", "It opens. Turn to 4.", "You die.", "You have won.")
GRAPH = {"1": ["2", "3"], "2": ["4"], "3": [], "4": []}


def typed(form="{n}\n\n{text}\n\n", second=TEXTS[1]):
    written = (TEXTS[0], second, *TEXTS[2:])
    return "".join(form.format(n=number, text=text) for number, text in enumerate(written, start=1))


def in_word(path, second):
    bodies = (para(TEXTS[0]), second, para(TEXTS[2]), para(TEXTS[3]))
    return word_file(
        path, *(para(bookmark(f"_Ref{at}"), style="Entry") + body for at, body in enumerate(bodies, 1))
    )


def faults(path):
    book = read_manuscript(path)
    return [finding for finding in link_findings(book, graph_of(book)) if finding.severity != "note"]


def assert_is_sound(path):
    assert graph(path) == GRAPH
    assert faults(path) == []


@pytest.mark.parametrize("name", ["book.txt", "book.md"])
@pytest.mark.parametrize(
    "form",
    [
        "=== {n} ===\n{text}\n",
        "{n}\t{text}\n",
        "Chapter {n}\n{text}\n\n",
        "Room {n}: The Hall\n\n{text}\n\n",
        "-------------------- {n} --------------------\n\n{text}\n\n",
        "\u200b{n}\u200b\n{text}\n",
        "{n}\u2028{text}\u2029",
        "{n}\v{text}\r",
    ],
)
def test_a_style_of_heading(write, name, form):
    assert_is_sound(write(typed(form), name))


@pytest.mark.parametrize(
    "form",
    [
        "<div><span class=number>{n}</span>{text}</div>",
        '<h2>{n}</h2>{text}<p><a href="#top">Top</a>',
        '<p><a href="#s{n}" id="s{n}"><b>{n}</b></a><p>{text}',
    ],
)
def test_a_style_of_web_page(write, form):
    assert_is_sound(write(typed(form), "book.html"))


def test_a_markdown_list_typed_as_all_ones_counts_up(write):
    assert_is_sound(write(typed("1. {text}\n")))


def test_a_table_of_dice_is_not_sections_that_are_typed_like_it(write):
    rows = "Roll a die.\n1. Turn to 4.\n2. Turn to 4.\n3. Turn to 4."
    assert graph(write(typed("{n}. {text}\n\n", rows), "book.txt")) == GRAPH | {"2": ["4"] * 3}


def test_a_year_after_the_last_section_is_not_one(write):
    assert_is_sound(write(typed() + "Copyright\n\n2024\n", "book.txt"))


def test_a_book_pasted_in_twice_is_reported(write):
    found = faults(write(typed() * 2, "book.txt"))
    assert [(each.code, each.section) for each in found] == [("duplicate-section", name) for name in GRAPH]


@pytest.mark.parametrize(
    ("name", "form"), [("book.txt", "{n}\n{text}\n\n"), ("book.md", "## {n}\n{text}\n\n")]
)
def test_a_section_put_in_later_has_a_letter(write, name, form):
    later = "Turn to 2a.\n\n" + form.format(n="2A", text="Turn to 4.")
    assert graph(write(typed(form, later), name)) == GRAPH | {"2": ["2a"], "2a": ["4"]}


def test_a_number_may_have_a_thousands_mark(write):
    assert graph(write("1\nTurn to 1,000.\n\n1000\nTHE END", "book.txt")) == {"1": ["1000"], "1000": []}


@pytest.mark.parametrize(
    "rule",
    ['You will meet orders like "turn to 123".', "If it says turn to 250, do so.", 'Obey each "turn to 2".'],
)
def test_an_example_in_the_introduction_is_neither_a_fault_nor_the_start(write, rule):
    assert_is_sound(write(f"{rule}\n\n{typed()}", "book.txt"))


@pytest.mark.parametrize(
    "drawn",
    [
        "| Roll | Turn to |\n|---|---|\n| 1-6 | 4 |",
        "Roll | Turn to\n---- | ----\n1-6 | 4",
        "+------+---------+\n| Roll | Turn to |\n+======+=========+\n| 1-6  | 4       |\n+------+---------+",
    ],
)
def test_a_table_drawn_in_plain_text(write, drawn):
    path = write(typed(second=drawn), "book.txt")
    assert_is_sound(path)
    assert tables(read_manuscript(path).named["2"]) == [[["Roll", "Turn to"], ["1-6", "4"]]]


def test_bars_in_rules_and_specks_make_no_table(write):
    second = "| It opens. | Turn to 4.\n\n```rules\n|a|b|\n|c|d|\n```"
    section = read_manuscript(write(typed(second=second), "book.txt")).named["2"]
    assert tables(section) == []
    assert section.body[-1].source == "|a|b|\n|c|d|\n"


@pytest.mark.parametrize("words", ["If you knock, turn to", "Knock on it"])
def test_choices_set_out_in_a_table(tmp_path, words):
    assert_is_sound(in_word(tmp_path / "a.docx", table([words, "4"])))


def test_struck_words_and_raised_marks_are_no_part_of_a_link(write, tmp_path):
    raised = run("1", '<w:vertAlign w:val="superscript"/>')
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "style")
    )
    styles = "".join(
        f'<style:style style:family="text" style:name="{name}"><style:text-properties style:{setting}/></style:style>'
        for name, setting in (("s", 'text-line-through-style="solid"'), ("up", 'text-position="super 58%"'))
    )
    spans = (
        'Turn to <text:span text:style-name="s">9</text:span> 4<text:span text:style-name="up">1</text:span>.'
    )
    open_document = (
        f"<office:document {spaces}>{styles}<office:body><office:text>"
        f"{typed('<text:p>{n}</text:p><text:p>{text}</text:p>', spans)}</office:text></office:body></office:document>"
    )
    rich = typed(r"{n}\par {text}\par ", r"Turn to {\strike 9} 4{\super 1}.")
    for path in (
        in_word(tmp_path / "a.docx", para("Turn to ", run("9", "<w:strike/>"), " 4", raised, ".")),
        write(typed("<h2>{n}</h2>{text}", "Turn to <s>9</s> 4<sup>1</sup>."), "a.html"),
        write(r"{\rtf1 " + rich + "}", "a.rtf"),
        write(open_document, "a.fodt"),
    ):
        assert_is_sound(path)
        assert texts(read_manuscript(path).named["2"]) == ["Turn to 4¹."]
    assert_is_sound(write(typed("## {n}\n{text}\n\n", "Turn to ~~9~~ 4.")))


def test_a_cross_reference_whose_heading_was_deleted_says_so(tmp_path):
    path = in_word(tmp_path / "a.docx", para("Turn to ", field(r" REF _Ref99 \r \h ", "4")))
    assert "points to has been deleted" in faults(path)[0].message


def test_a_link_that_breaks_off_is_only_a_warning(write):
    found = faults(write(typed(second="If you knock, turn to\n\nIf not, turn to 4."), "book.txt"))
    assert [(each.code, each.severity, each.quote) for each in found] == [
        ("missing-section", "warning", "If you knock, turn to")
    ]


@pytest.mark.parametrize("link", ["[[The Hall]]", "[[#The Hall|Go in]]", "[Go in](#The Hall)"])
def test_markdown_links_as_note_taking_programs_write_them(write, link):
    book = write(f"## Door\n{link} ``[[Code]]``\n\n## The Hall\nTHE END")
    assert graph(book) == {"door": ["the-hall"], "the-hall": []}


@pytest.mark.parametrize("between", [" ", "<w:r><w:br/></w:r>"])
def test_a_headings_style_may_run_on_over_the_words(tmp_path, between):
    body = (para(str(at), between, text, style="Part") for at, text in enumerate(TEXTS, 1))
    assert_is_sound(word_file(tmp_path / "a.docx", *body))


def test_a_paragraph_styled_as_a_heading_by_mistake_keeps_its_links(tmp_path):
    assert_is_sound(in_word(tmp_path / "a.docx", para(TEXTS[1], style="Part")))


def test_a_title_stays_in_its_heading(write):
    book = read_manuscript(write("## 1. Run!\nTurn to 2.\n\n## 2 (from section 1)\nTHE END"))
    assert [section.heading for section in book.sections] == ["1. Run!", "2 (from section 1)"]


@pytest.mark.parametrize(
    "second",
    [
        "If you dare, turn to\n\nsection 4.",
        "If you dare, turn to\nparagraph\n4.",
        "EEL\nSKILL\n6\nSTAMINA\n9\n\nIf you win, turn to 4.",
        "You turn to X. He nods. Turn to 4.",
        "You turn to . . . nothing. Turn to 4.",
        "The answer is a cave, so you go there. Turn to 4.",
    ],
)
def test_words_that_only_look_like_a_fault(write, second):
    assert_is_sound(write(typed(second=second), "book.txt"))


def test_speech_in_the_introduction_does_not_hide_the_start(write):
    assert read_manuscript(write(f'"Go," he says. Now turn to 2.\n\n{typed()}', "book.txt")).start == "2"


def test_accents_may_stand_apart_from_their_letters(write):
    text = "Seccio\u0301n 1\nPasa a la seccio\u0301n 2.\n\nSeccio\u0301n 2\nFIN"
    assert graph(write(text, "book.txt")) == {"1": ["2"], "2": []}
