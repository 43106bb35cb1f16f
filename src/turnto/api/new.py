"""Start a book from a template."""

import json
import re
from io import BytesIO
from pathlib import Path

from turnto.errors import BookError
from turnto.files import write_atomically

_INTRODUCTION = ("You start with 10 Life Points. If they fall to 0, your adventure is over.",)
_SECTIONS = {
    "Quay": (
        "The lighthouse has been dark for three nights, and the fishing fleet is due home at dawn.",
        "To look in the boathouse, turn to [Boathouse].",
        "To cross the causeway, turn to [Causeway].",
    ),
    "Boathouse ☐": (
        "If the box is ticked, turn to [Empty shelves]. If not, tick it now and read on.",
        "Under a heap of nets you find a lantern. Add the lantern to your possessions.",
        "Turn to [Quay].",
    ),
    "Empty shelves": ("There is nothing left here but nets and the smell of tar.", "Turn to [Quay]."),
    "Causeway": (
        "The tide is over the stones, and a wave throws you against the rail. Lose 2 Life Points.",
        "If you have the lantern, turn to [Lamp room].",
        "Otherwise, turn to [Dark stair].",
    ),
    "Dark stair": ("You climb without a light, and never see the missing step. You are dead.",),
    "Lamp room": ("You put your flame to the great wick. Far out, the boats turn for home. You have won.",),
}
_LINK = re.compile(r"\[(.+?)\]")
_WORD_ADVICE = (
    "Each section starts with a heading. To link to one, write its name, select it, and choose"
    " Insert > Link > Place in This Document. A box in a heading is a tickbox."
    " turnto numbers the sections when you publish."
)


def new(folder: Path, *, word: bool = False) -> Path:
    """Gives the book's path. It never writes over a file."""
    name = folder.resolve().name or "book"
    path = folder / f"{name}.{'docx' if word else 'md'}"
    if path.exists() or path.is_symlink():
        raise BookError(f"{path} is already there, and has been left as it is. Choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BookError(f"The folder {folder} could not be made: {error.strerror or error}.") from error
    title = " ".join(part[:1].upper() + part[1:] for part in re.split(r"[-_\s]+", name)).strip() or "My Book"
    write_atomically(path, _word(title) if word else _markdown(title))
    return path


def _anchor(heading: str, space: str) -> str:
    return space.join(re.findall(r"\w+", heading.lower()))


def _markdown(title: str) -> str:
    parts = [f"---\ntitle: {json.dumps(title, ensure_ascii=False)}\n---", *_INTRODUCTION]
    for heading, paragraphs in _SECTIONS.items():
        parts.append(f"## {heading}")
        parts += [_LINK.sub(lambda link: f"{link[0]}(#{_anchor(link[1], '-')})", text) for text in paragraphs]
    return "\n\n".join(parts) + "\n"


def _word(title: str) -> bytes:
    from docx import Document
    from docx.enum.style import WD_STYLE_TYPE
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import RGBColor

    document = Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title, "", ""
    link_style = document.styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER)
    link_style.font.color.rgb, link_style.font.underline = RGBColor(0x1F, 0x5C, 0x78), True
    # A comment, so that the advice is no part of the book.
    document.add_comment(document.add_heading(title, 0).runs, _WORD_ADVICE, author="turnto", initials="")
    for text in _INTRODUCTION:
        document.add_paragraph(text)
    for number, (heading, paragraphs) in enumerate(_SECTIONS.items(), 1):
        element = document.add_heading(heading, 1)._p
        mark = {qn("w:id"): str(number)}
        element.insert(1, OxmlElement("w:bookmarkStart", {**mark, qn("w:name"): _anchor(heading, "_")}))
        element.append(OxmlElement("w:bookmarkEnd", mark))
        for text in paragraphs:
            paragraph = document.add_paragraph()
            for at, piece in enumerate(_LINK.split(text)):
                run = paragraph.add_run(piece, "Hyperlink" if at % 2 else None)
                if at % 2:
                    link = OxmlElement("w:hyperlink", {qn("w:anchor"): _anchor(piece, "_")})
                    link.append(run._r)
                    paragraph._p.append(link)  # type: ignore[arg-type]  # lxml's stubs want one class of element.
    content = BytesIO()
    document.save(content)
    return content.getvalue()
