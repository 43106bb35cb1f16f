"""Build small Word, OpenDocument, EPUB and PDF files by hand, and say briefly what was read from one."""

import io
import subprocess
import zipfile

from PIL import Image

from turnto.manuscript.text import Paragraph, Picture, Table, paragraphs_in
from turnto.read.manuscript import read_manuscript

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:r="{RELATIONSHIPS}" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
# Headings that take their numbers from their style, as Word's "multilevel list" makes them.
NUMBERED_STYLES = """
<w:style w:type="paragraph" w:styleId="Titre2"><w:name w:val="heading 2"/>
<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
<w:style w:type="paragraph" w:styleId="Entry"><w:name w:val="Entry"/><w:basedOn w:val="Titre2"/></w:style>
<w:style w:type="paragraph" w:styleId="Part"><w:name w:val="heading 1"/></w:style>
<w:style w:type="character" w:styleId="Loud"><w:name w:val="Loud"/><w:rPr><w:b/></w:rPr></w:style>"""
NUMBERING = """
<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/>
<w:pStyle w:val="Titre2"/><w:lvlText w:val="%1"/></w:lvl></w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/>
<w:lvlOverride w:ilvl="0"><w:startOverride w:val="10"/></w:lvlOverride></w:num>"""


def graph(book):
    """Each section's targets, in order."""
    book = book if hasattr(book, "sections") else read_manuscript(book)
    return {section.name: [link.target for _, link in section.links()] for section in book.sections}


def texts(section):
    return [paragraph.text for paragraph in paragraphs_in(section.body)]


def marked(section):
    return [
        (paragraph.text[mark.start : mark.end], mark.style)
        for paragraph in paragraphs_in(section.body)
        for mark in paragraph.marks
    ]


def tables(section):
    return [
        [[cell.text for cell in row] for row in each.rows] for each in section.body if isinstance(each, Table)
    ]


def pictures(section):
    return [block for block in section.body if isinstance(block, Picture)]


def first_paragraph(section):
    return next(block for block in section.body if isinstance(block, Paragraph))


def png(size=(120, 90)):
    saved = io.BytesIO()
    Image.linear_gradient("L").resize(size).save(saved, "PNG")
    return saved.getvalue()


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def converted(soffice, path, suffix):
    """By LibreOffice, with a profile of its own so that runs side by side do not meet."""
    folder = path.parent / "converted"
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", suffix, "--outdir", folder, path]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return folder / f"{path.stem}.{suffix.partition(':')[0]}"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def para(*contents, style=None, properties=""):
    """Contents that are not XML are words."""
    styled = f'<w:pStyle w:val="{style}"/>' if style else ""
    inside = "".join(each if each.startswith("<") else run(each) for each in contents)
    return f"<w:p><w:pPr>{styled}{properties}</w:pPr>{inside}</w:p>"


def bookmark(name):
    number = sum(name.encode())
    return f'<w:bookmarkStart w:id="{number}" w:name="{name}"/><w:bookmarkEnd w:id="{number}"/>'


def field(instruction, *results):
    """A complex field, with its instruction split in two as Word often leaves it."""
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    halves = (instruction[:6], instruction[6:])
    codes = "".join(f'<w:r><w:instrText xml:space="preserve">{half}</w:instrText></w:r>' for half in halves)
    return begin + codes + separate + "".join(map(run, results)) + end


def tracked(kind, text):
    inner = (
        run(text) if kind in ("ins", "moveTo", "moveFrom") else f"<w:r><w:delText>{text}</w:delText></w:r>"
    )
    return f'<w:{kind} w:id="{900 + len(text)}" w:author="Editor">{inner}</w:{kind}>'


def table(*rows):
    cells = (
        "".join(f"<w:tc>{cell if cell[0] == '<' else para(cell)}</w:tc>" for cell in row) for row in rows
    )
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def text_box(content):
    box = (
        f"<w:pict><v:shape><v:textbox><w:txbxContent>{content}</w:txbxContent></v:textbox></v:shape></w:pict>"
    )
    both = f'<mc:Choice Requires="v">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    return f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"


def word_file(path, *body, **parts):
    """`parts` are such as footnotes="<w:footnote>...</w:footnote>"."""
    parts = {"styles": NUMBERED_STYLES, "numbering": NUMBERING} | parts
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    overrides = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{kind}.{name}+xml"/>' for name in parts
    )

    def listed(targets):
        entries = (
            f'<Relationship Id="{name}" Type="{RELATIONSHIPS}/{name}" Target="{to}"/>'
            for name, to in targets.items()
        )
        return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{"".join(entries)}</Relationships>'

    return zipped(
        path,
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Override PartName="/word/document.xml" '
            f'ContentType="{kind}.document.main+xml"/>{overrides}</Types>',
            "_rels/.rels": listed({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": listed({name: f"{name}.xml" for name in parts}),
            "word/document.xml": (
                f"<w:document {NAMESPACES}><w:body>{''.join(body)}<w:sectPr/></w:body></w:document>"
            ),
            **{
                f"word/{name}.xml": f"<w:{name} {NAMESPACES}>{inner}</w:{name}>"
                for name, inner in parts.items()
            },
        },
    )


def epub_file(path, pages, **others):
    """`pages` gives each file's body, in the order of the spine."""
    items = "".join(f'<item id="p{at}" href="{name}"/>' for at, name in enumerate(pages))
    spine = "".join(f'<itemref idref="p{at}"/>' for at in range(len(pages)))
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    return zipped(
        path,
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/package.opf"/></container>',
            "book/package.opf": (
                f"<package><title>Low Tide</title><manifest>{items}</manifest><spine>{spine}</spine>"
                "</package>"
            ),
            **{f"book/{name}": page.format(body) for name, body in sorted(pages.items())},
            **others,
        },
    )


def pdf_file(path, pages, trailer=""):
    """Each page is a list of (x, y down the page, text), drawn in that order in 10-point type on A5."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>"]
    for words in pages:
        drawn = "\n".join(f"BT /F 10 Tf {x} {595 - y} Td ({text}) Tj ET" for x, y, text in words)
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
        resources = "/MediaBox[0 0 420 595]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    content, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, start=1):
        index += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{each}\nendobj\n"
    ending = f"trailer<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(content)}\n%%EOF\n"
    path.write_bytes((content + index + ending).encode("latin-1"))
    return path
