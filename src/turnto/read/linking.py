"""Give each paragraph its links: the format's own, resolved to sections, and those found in the words."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from turnto.manuscript.manuscript import Repair
from turnto.manuscript.text import Link, Paragraph
from turnto.read.damage import as_number
from turnto.read.document import Document
from turnto.read.language import Phrases
from turnto.read.outline import slug
from turnto.read.splice import Rewrite
from turnto.read.wording import Found, Wording


class Linker:
    def __init__(
        self, names: Iterable[str], anchors: Mapping[str, str | None], phrases: Phrases, document: Document
    ) -> None:
        self.names = set(names)
        self.anchors = anchors
        self.slugs = {slug(anchor): name for anchor, name in reversed(list(anchors.items()))}
        self.phrases = phrases
        self.document = document
        self.has_numbers = any(name.isdecimal() for name in self.names)
        self.repairs: list[Repair] = []

    def resolve(self, target: str) -> str | None:
        """The section that an anchor stands for; None if it lies in the introduction or the appendix."""
        if target in self.names or not target:
            return target
        if target in self.anchors:
            return self.anchors[target]
        if target.isdecimal():
            return as_number(target) or target
        return target if self.document.links_are_marked else self.slugs.get(slug(target), target)

    def linked(self, paragraph: Paragraph, section: str | None) -> Paragraph:
        marked = [
            link if target == link.target else replace(link, target=target)
            for link in paragraph.links
            if (target := link.target if link.kind == "elsewhere" else self.resolve(link.target)) is not None
        ]
        found: list[Found] = []
        if not self.document.links_are_marked and self.has_numbers and paragraph.kind != "verbatim":
            wording = Wording(paragraph, self.phrases)
            found = [
                each
                for each in wording.numbered(self.names, self.document.scanned)
                if not each.doubtful or (each.link.target in self.names and each.link.target != section)
            ]
            marked, found = _narrowed(marked, found)
            if unnumbered := list(wording.unnumbered()):
                taken = sorted([*marked, *(each.link for each in found)], key=_start)
                found += [Found(link) for link in unnumbered if _overlapping(taken, link) is None]
        if not found and not paragraph.links:
            return paragraph
        links = tuple(sorted([*marked, *(each.link for each in found)], key=_start))
        paragraph = Paragraph(
            paragraph.text, paragraph.place, paragraph.marks, links, paragraph.kind, paragraph.origins
        )
        mends = [mend for each in found for mend in each.mends]
        for start, end, words in mends:
            self.repairs.append(Repair(paragraph.text[start:end], words, paragraph.place_of(start), section))
        return Rewrite(paragraph, mends).result() if mends else paragraph


def _narrowed(marked: list[Link], found: Sequence[Found]) -> tuple[list[Link], list[Found]]:
    """Where the format's link covers "turn to 12", its label is the 12; the format says where it goes."""
    rest = []
    for each in found:
        at = _overlapping(marked, each.link)
        if at is None:
            rest.append(each)
        elif marked[at].target.isdecimal() and (not each.doubtful or each.link.target == marked[at].target):
            kind = "later" if each.link.kind == "later" else marked[at].kind
            marked[at] = replace(marked[at], start=each.link.start, end=each.link.end, kind=kind)
    return marked, rest


def _overlapping(links: Sequence[Link], link: Link) -> int | None:
    at = bisect_right(links, link.end - 1, key=_start) - 1
    return at if at >= 0 and links[at].end > link.start else None


def _start(link: Link) -> int:
    return link.start
