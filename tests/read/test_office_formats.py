"""OpenDocument and RTF, in forms that LibreOffice's own export does not show."""

import pytest

from tests.read.files import first_paragraph, graph, marked, pictures, png, tables, texts
from turnto.read.manuscript import read_manuscript

ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "style")
)
NUMBERS = (
    '<text:list-style style:name="L"><text:list-level-style-number text:level="1" '
    'style:num-format="1" style:num-suffix="."/></text:list-style>'
)


@pytest.fixture
def odt(write):
    def read(body):
        styles = f"<office:automatic-styles>{NUMBERS}</office:automatic-styles>"
        namespaces = f'{ODF} xmlns:xlink="http://www.w3.org/1999/xlink"'
        flat = (
            f"<office:document {namespaces}>{styles}<office:body><office:text>{body}</office:text>"
            "</office:body></office:document>"
        )
        return read_manuscript(write(flat, "book.fodt"))

    return read


def item(text, carries_on="true", start=""):
    return (
        f'<text:list text:style-name="L" text:continue-numbering="{carries_on}">'
        f"<text:list-item {start}><text:p>{text}</text:p></text:list-item></text:list>"
    )


def test_an_odt_list_may_number_the_sections(odt):
    book = odt(
        item("Turn to 2.", "false")
        + item("Turn to 9.")
        + "<text:p>Rain.</text:p>"
        + item("THE END", start='text:start-value="9"')
    )
    assert graph(book) == {"1": ["2"], "2": ["9"], "9": []}


def test_odt_comments_and_contents_are_left_out_and_links_may_name_a_heading(odt):
    book = odt(
        "<text:table-of-content><text:index-body><text:p>1</text:p><text:p>2</text:p></text:index-body></text:table-of-content>"
        '<text:h text:outline-level="1">Gate</text:h>'
        '<text:p><text:a xlink:href="#2.The%20Top|outline">Climb</text:a><text:s/>up.'
        "<office:annotation><text:p>Turn to 9?</text:p></office:annotation></text:p>"
        '<text:h text:outline-level="1">The Top</text:h><text:p>THE END</text:p>'
    )
    gate, top = book.sections
    assert (texts(gate), graph(book)[gate.name]) == (["Climb up."], [top.name])


@pytest.fixture
def rtf(write):
    ends = r"\pard 2\par You have won.\par 3\par You are dead.\par"
    return lambda first, head="": read_manuscript(
        write(rf"{{\rtf1\ansi{head} 1\par {first}\par {ends}}}", "book.rtf")
    ).named["1"]


@pytest.mark.parametrize(
    ("source", "head", "text"),
    [
        (r"Caf\'e9 \ldblquote Anna\rdblquote", "", "Café “Anna”"),
        (r"Caf\u233\'e9 {\uc2\u8212--} \u-10179?\u-8704?", "", "Café — 😀"),
        ("Café \\'e9", "", "Café é"),
        (r"\'c4\'e0", r"\ansicpg1251", "Да"),
        (r"{\f1 \'c4\'e0} \'c4", r"{\fonttbl{\f0 A;}{\f1\fcharset204 B;}}", "Да Ä"),
        ("one wo\nrd \\{x\\}", "", "one word {x}"),
        (r"Seen{\v hidden}{\deleted gone}{\*\unknown odd}{\header 12}.", "", "Seen."),
        (r"a{\*\data\bin3 }{\}b", "", "ab"),
    ],
)
def test_rtf_text(rtf, source, head, text):
    assert texts(rtf(source, head)) == [text]


def test_rtf_emphasis_links_and_places(rtf):
    section = rtf(r'A {\i very} \b old\b0  bell: {\field{\*\fldinst HYPERLINK \\l "3"}{\fldrslt ring it}}.')
    assert marked(section) == [("very", "emphasis"), ("old", "strong")]
    assert [link.target for _, link in section.links()] == ["3"]
    assert first_paragraph(section).place.line == 2


def test_rtf_tables_and_pictures(rtf):
    rows = r"\trowd\intbl d6\cell Result\cell\row\trowd\intbl 1-6\cell Turn to 2.\cell\row\pard"
    section = rtf(
        rf"{rows} {{\*\shppict{{\pict\pngblip {png().hex()}}}}}{{\nonshppict{{\pict\wmetafile8 00}}}}"
    )
    assert tables(section) == [[["d6", "Result"], ["1-6", "Turn to 2."]]]
    assert [(each.content, each.media_type) for each in pictures(section)] == [(png(), "image/png")]
