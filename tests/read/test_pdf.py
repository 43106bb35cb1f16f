import pytest

from benchmarks.manuscripts import write_manuscript
from tests.read.files import first_paragraph, graph, marked, pdf_file, tables, texts
from turnto.read.manuscript import read_manuscript

PROSE = "The road winds on over the empty moor"


def column(x, first, count=4):
    """Sections from `first` on, each with a link that wraps onto a line of its own."""
    lines = []
    for number in range(first, first + count):
        top = 80 + (number - first) * 90
        words = (
            PROSE,
            PROSE.lower(),
            "until you see a light ahead of you. Turn to",
            f"{number + 1}.",
        )
        lines += [
            (x + 80, top, str(number)),
            *((x, top + 18 + 12 * at, text) for at, text in enumerate(words)),
        ]
    return lines


def chain(count):
    return {str(number): [str(number + 1)] for number in range(1, count + 1)}


@pytest.mark.parametrize(
    "furniture",
    [
        lambda page, first: [(205, 560, str(page))],
        lambda page, first: [(40 if page % 2 else 370, 40, str(page + 7))],
        lambda page, first: [(190, 560, f"Page {page} of 6"), (180, 40, "LOW TIDE")],
        lambda page, first: [(40, 40, f"{first}-{first + 3}")],
        lambda page, first: [(40, 40, str(first)), (205, 560, f"- {page} -")],
        lambda page, first: [(40, 40, str(first) if page % 2 else f"{first}-{first + 3}")],
        lambda page, first: [],
    ],
)
def test_page_numbers_and_running_heads_are_no_part_of_the_text(tmp_path, furniture):
    pages = [column(50, 4 * at + 1) + furniture(at + 1, 4 * at + 1) for at in range(6)]
    book = read_manuscript(pdf_file(tmp_path / "a.pdf", pages))
    assert [section.name for section in book.sections] == list(chain(24))
    assert [" ".join(texts(section)) for section in book.sections] == [
        f"{PROSE} {PROSE.lower()} until you see a light ahead of you. Turn to {number + 1}."
        for number in range(1, 25)
    ]
    assert first_paragraph(book.named["9"]).place.page == 3


@pytest.mark.parametrize("foot", [False, True])
def test_a_section_to_each_page_keeps_its_numbers(tmp_path, foot):
    pages = [
        [(200, 80, str(page)), (50, 100, f"Rain falls. Turn to {page + 1}.")] + [(205, 560, str(page))] * foot
        for page in range(1, 7)
    ]
    assert graph(pdf_file(tmp_path / "a.pdf", pages)) == chain(6)


@pytest.mark.parametrize(
    "order",
    [lambda line: 0, lambda line: line[1], lambda line: line[2].isdecimal(), lambda line: -line[1]],
    ids=["by column", "across", "numbers last", "upwards"],
)
def test_two_columns_are_read_in_turn_however_they_are_drawn(tmp_path, order):
    pages = [sorted(column(30, 8 * at + 1) + column(225, 8 * at + 5), key=order) for at in range(2)]
    assert list(graph(pdf_file(tmp_path / "a.pdf", pages)).items()) == list(chain(16).items())


@pytest.fixture
def typeset(tmp_path):
    import typst

    def read(source):
        (tmp_path / "a.pdf").write_bytes(typst.compile(source.encode(), ignore_system_fonts=True))
        return read_manuscript(tmp_path / "a.pdf")

    return read


def test_emphasis_tables_and_split_words(typeset):
    book = typeset("""#set page(width: 60mm, margin: 5mm); #set text(hyphenate: true); #set par(justify: true)
        = 1
        A _very_ *old*, unquestionably uncharacteristically difficult lighthouse.
        #table(columns: 2, inset: 7pt, [d6], [Result],
            [1-3], [Gulls rise from the rocks. Turn to 2.], [4-6], [Rain.])
        = 2
        THE END""")
    section = book.named["1"]
    assert texts(section)[0] == "A very old, unquestionably uncharacteristically difficult lighthouse."
    assert marked(section) == [("very", "emphasis"), ("old", "strong")]
    assert tables(section) == [
        [["d6", "Result"], ["1-3", "Gulls rise from the rocks. Turn to 2."], ["4-6", "Rain."]]
    ]


def test_internal_links_lead_where_they_point(typeset):
    book = typeset("""= 1 <a>
        Take the #link(<c>)[stair], or turn to #link(<b>)[2].
        = 2 <b>
        Turn to #link(<c>)[3], or turn to #link(<a>)[1], or turn to #link(<d>)[3].
        = 3 <c>
        THE END #pagebreak()
        = 4 <d>
        THE END""")
    assert graph(book) == {"1": ["3", "2"], "2": ["3", "1", "4"], "3": [], "4": []}


@pytest.mark.parametrize(("suffix", "columns"), [(".pdf", 1), (".pdf", 2), (".epub", 1), (".docx", 1)])
def test_what_turnto_publishes_reads_back_the_same(tmp_path, run_json, suffix, columns):
    book = write_manuscript(tmp_path / "book.md", 30)
    output = tmp_path / f"out{suffix}"
    numbers = run_json("publish", book, "-o", output, "--shuffle", "--set", f"columns={columns}")["numbers"]
    assert graph(output) == {
        numbers[name]: [numbers[each] for each in to] for name, to in graph(book).items()
    }
