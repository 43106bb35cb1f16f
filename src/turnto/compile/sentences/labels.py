"""The words in which a choice is offered."""

import re
from bisect import bisect_left

from turnto.compile.sentences.clauses import LINK, number_start
from turnto.compile.sentences.lexicon import Lexicon
from turnto.compile.sentences.scene import Draft
from turnto.manuscript.text import Link

_LEADS_TO_NAME = re.compile(r"(?i)\b(?:turn|go back|return) to $")
_LONGEST = 200


def label_of(draft: Draft, link: Link, clause: str) -> str:
    """A link's own label, unless that is only a number or a name after "turn to"; then its clause."""
    paragraph = draft.paragraph
    label = (
        paragraph.prose(link.start, link.end)
        if paragraph.marks
        else paragraph.text[link.start : link.end].strip()
    )
    if (start := number_start(draft.plain, link)) > link.start:
        label = draft.plain[start : link.end]
    is_worded = label and not label.isdecimal() and link.kind not in ("computed", "return")
    if is_worded and not _LEADS_TO_NAME.search(paragraph.text, max(0, link.start - 12), link.start):
        return label
    if len(draft.links) == 1:
        text = (
            paragraph.prose(draft.start, draft.end)
            if paragraph.marks
            else " ".join(paragraph.text[draft.start : draft.end].split())
        )
    else:
        text = re.sub(
            r"^(?:[\s,;:)?.-]|(?i:or|and|but)\b(?! else))+",
            "",
            clause.replace(LINK, label) or _own_part(draft, link),
        )
    if len(text) > _LONGEST:
        text = "… " + text[-_LONGEST:].partition(" ")[2]
    text = text.rstrip(" .,;")
    return text[:1].upper() + text[1:]


def _own_part(draft: Draft, link: Link) -> str:
    at = bisect_left(draft.links, link.start, key=lambda other: other.start)
    start = draft.links[at - 1].end if at else draft.start
    text = (
        draft.paragraph.prose(start, link.end)
        if draft.paragraph.marks
        else " ".join(draft.paragraph.text[start : link.end].split())
    )
    return text + ")" * (text.rfind("(") > text.rfind(")"))


def wish_label(head: str, words: Lexicon) -> str:
    """ "If you wish to drink it" is offered as "Drink it"."""
    deed = words(r"\W*(?:@if )?(?:you@now (?:(?:would like|would rather|@wish|@may)(?: to)? )?)?").sub(
        "", head, count=1
    )
    deed = words(r",? if you @wish.*").sub("", deed).strip(" .,")
    is_deed = deed and not words(r"@wish$|so$|not\b|do not|don't|@otherwise").match(deed)
    return deed[:1].upper() + deed[1:80] if is_deed else ""
