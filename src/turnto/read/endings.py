"""Tell from its words whether a section is an ending, or still to be written."""

import re
from collections.abc import Sequence

from turnto.manuscript.manuscript import EndingKind
from turnto.manuscript.text import Paragraph
from turnto.read.language import Phrases, plain

_SENTENCE = re.compile(r"[^.!?…\n]++[.!?…]*+")
_SPEECH = re.compile(r"“[^“”]*+”|«[^«»]*+»|\"[^\"]*+\"")
_DRESS = " \t\n.!*_-–—~=#()[]<>:…"
_CLOSING_WORDS = 500  # An ending is looked for in this many of a section's last characters.


def ending_of(paragraphs: Sequence[Paragraph], start: str, phrases: Phrases) -> EndingKind | None:
    """None for a section that leads on, unless only to begin again."""
    links = [link for paragraph in paragraphs for link in paragraph.links]
    if any(link.target != start and link.kind != "elsewhere" for link in links):
        return None
    text = "\n".join(paragraph.prose() for paragraph in paragraphs[-4:])[-_CLOSING_WORDS:]
    kinds: set[EndingKind] = set()
    for sentence in _SENTENCE.findall(_SPEECH.sub("", text)):
        words = plain(sentence).strip()
        if phrases.forwards("condition").match(words.lstrip(_DRESS)) or words.endswith("?"):
            continue
        words += "."
        names: tuple[EndingKind, ...] = ("win", "lose", "end")
        kinds.update(kind for kind in names if phrases.forwards(kind).search(words))
        if phrases.forwards("the_end").fullmatch(words.strip(_DRESS)) or _shouts_end(sentence, phrases):
            kinds.add("end")
    if kinds >= {"win", "lose"}:
        return "end"
    return "win" if "win" in kinds else "lose" if "lose" in kinds else "end" if kinds else None


def _shouts_end(sentence: str, phrases: Phrases) -> bool:
    """ "... and you sail home THE END" """
    capitals = re.search(r"\b[A-Z][A-Z ]{2,20}$", sentence.rstrip(_DRESS))
    return bool(capitals and phrases.forwards("the_end").fullmatch(plain(capitals[0])))


def is_stub(paragraphs: Sequence[Paragraph], phrases: Phrases) -> bool:
    """TODO in capitals anywhere; other words for it only where they open a paragraph and stand apart."""
    for paragraph in paragraphs:
        if "TODO" in paragraph.text and re.search(r"\bTODO\b(?! [A-ZÁÉÍÓÚ]{2})", paragraph.text):
            return True
    opening = plain(paragraphs[0].text[:40]).lstrip(_DRESS) if paragraphs else ""
    found = phrases.forwards("stub").match(opening)
    return bool(found and not opening[found.end() : found.end() + 1].isalnum())
