"""Give each paragraph its links: the format's own, resolved to sections, and those found in the words."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from turnto.manuscript.manuscript import Repair
from turnto.manuscript.text import Block, Link, Paragraph, Table
from turnto.read.damage import as_number
from turnto.read.document import Document
from turnto.read.language import Phrases, plain
from turnto.read.outline import slug
from turnto.read.splice import Rewrite, with_links
from turnto.read.wording import Found, Wording, awaits_number


class Linker:
    def __init__(
        self, names: Iterable[str], anchors: Mapping[str, str | None], phrases: Phrases, document: Document
    ) -> None:
        self.names = set(names)
        self.anchors = anchors
        self.slugs = {slug(anchor): name for anchor, name in reversed(list(anchors.items()))}
        self.phrases = phrases
        self.document = document
        self.reads_words = not document.links_are_marked and any(name.isdecimal() for name in self.names)
        self.repairs: list[Repair] = []

    def resolve(self, target: str) -> str | None:
        """The section that an anchor stands for; None if it lies in the introduction or the appendix."""
        if target in self.names or not target:
            return target
        if target.isdecimal() and (number := as_number(target)) in self.names:
            return number
        if target in self.anchors:
            return self.anchors[target]
        return target if self.document.links_are_marked else self.slugs.get(slug(target), target)

    def linked(self, blocks: Iterable[Block], section: str | None, eager: bool = False) -> tuple[Block, ...]:
        """`eager` takes fainter signs of a link, for a section that would otherwise have none."""
        return tuple(
            self._paragraph(block, section, eager)
            if isinstance(block, Paragraph)
            else self._table(block, section)
            if isinstance(block, Table)
            else block
            for block in blocks
        )

    def _table(self, table: Table, section: str | None) -> Table:
        """Under a head such as "Turn to", a bare number is a link."""
        head = table.rows[0] if table.rows and self.reads_words else ()
        columns = {
            at
            for at, cell in enumerate(head)
            if awaits_number(cell.text, self.phrases)
            or (
                at
                and self.phrases.forwards("section").fullmatch(plain(cell.text))
                and not self.phrases.forwards("page").match(plain(cell.text))
            )
        }

        def linked(at: int, cell: Paragraph) -> Paragraph:
            if (
                at in columns
                and not cell.links
                and cell.text.isdecimal()
                and (target := as_number(cell.text))
            ):
                return with_links(cell, [Link(0, len(cell.text), target)])
            return self._paragraph(cell, section, eager=False)

        return replace(
            table, rows=tuple(tuple(linked(*cell) for cell in enumerate(row)) for row in table.rows)
        )

    def _paragraph(self, paragraph: Paragraph, section: str | None, eager: bool) -> Paragraph:
        marked = self._marked(paragraph)
        found: list[Found] = []
        if self.reads_words and paragraph.kind != "verbatim":
            wording = Wording(paragraph, self.phrases, eager)
            found = [
                each
                for each in wording.numbered(self.names, self.document.scanned)
                if not each.doubtful or (each.link.target in self.names and each.link.target != section)
            ]
            marked, found = _narrowed(marked, found)
            if unnumbered := list(wording.unnumbered()):
                taken = sorted([*marked, *(each.link for each in found)], key=_start)
                for link in sorted(unnumbered, key=_start):
                    if _overlapping(taken, link) is None and (
                        not found or found[-1].link.end <= link.start or found[-1].link.target
                    ):
                        found.append(Found(link))
        if not found and not paragraph.links:
            return paragraph
        paragraph = with_links(paragraph, sorted([*marked, *(each.link for each in found)], key=_start))
        mends = [mend for each in found for mend in each.mends]
        for start, end, words in mends:
            self.repairs.append(Repair(paragraph.text[start:end], words, paragraph.place_of(start), section))
        return Rewrite(paragraph, mends).result() if mends else paragraph

    def _marked(self, paragraph: Paragraph) -> list[Link]:
        marked = []
        for link in paragraph.links:
            target = link.target if link.kind == "elsewhere" else self.resolve(link.target)
            # An editor's empty link, with the number typed after it and not inside.
            is_litter = link.start == link.end and paragraph.text[link.end : link.end + 1].isdecimal()
            if target is not None and not is_litter:
                marked.append(link if target == link.target else replace(link, target=target))
        return marked


def _narrowed(marked: list[Link], found: Sequence[Found]) -> tuple[list[Link], list[Found]]:
    """Where the format's link covers "turn to 12", its label is the 12; the format says where it goes."""
    rest = []
    covered: dict[int, Link] = {}
    for each in found:
        at = _overlapping(marked, each.link)
        if at is None:
            rest.append(each)
        elif marked[at].target.isdecimal() and (
            each.link.target == marked[at].target or not (each.doubtful or at in covered)
        ):
            covered[at] = each.link
    for at, link in covered.items():
        kind = "later" if link.kind == "later" else marked[at].kind
        marked[at] = replace(marked[at], start=link.start, end=link.end, kind=kind)
    return marked, rest


def _overlapping(links: Sequence[Link], link: Link) -> int | None:
    at = bisect_right(links, link.end - 1, key=_start) - 1
    return at if at >= 0 and links[at].end > link.start else None


def _start(link: Link) -> int:
    return link.start
