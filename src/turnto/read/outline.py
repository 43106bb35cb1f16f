"""Divide a document into its introduction, its sections and its appendix."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace

from turnto.manuscript.manuscript import EndingKind, Repair
from turnto.manuscript.text import Block, Paragraph, Place, Rules, Table, paragraphs_in
from turnto.read.damage import as_number
from turnto.read.document import Anchor, AppendixStart, Flag, Heading, Line, Part, SectionStart
from turnto.read.language import Phrases, plain
from turnto.read.numbering import HEADING_ID, TICKBOX, Candidate, find_numbering, paragraph_of
from turnto.read.splice import cut
from turnto.read.wording import Wording

_CHAPTER_NUMBER = re.compile(r"(?:[0-9]+|[IVX]+|[A-Z][A-Za-z]+)(?:$|\s*[:.–—-])")


@dataclass(slots=True)
class Draft:
    """A section whose lines are still to be joined, and whose links are still to be found."""

    name: str
    heading: str
    place: Place
    parts: list[Block | Line] = field(default_factory=list)
    chapter: str | None = None
    ending: EndingKind | None = None
    stub: bool = False
    pinned: bool = False
    tickboxes: int = 0


@dataclass(slots=True)
class Outline:
    title: str = ""
    introduction: list[Block | Line] = field(default_factory=list)
    sections: list[Draft] = field(default_factory=list)
    appendix: list[Block | Line] = field(default_factory=list)
    anchors: dict[str, str | None] = field(
        default_factory=dict
    )  # To the section that each stands in, if any.
    repairs: list[Repair] = field(default_factory=list)


def slug(heading: str) -> str:
    """As GitHub makes one, but for runs of hyphens: "The Old Gate" is the-old-gate."""
    return "-".join(re.sub(r"[^\w\s-]", "", heading.lower()).replace("-", " ").split())


def outline_of(parts: Sequence[Part], phrases: Phrases) -> Outline:
    if any(isinstance(part, SectionStart) for part in parts):
        return _Builder(parts, phrases).build()
    linked = _linked(parts, phrases)
    numbering = find_numbering(parts, phrases, linked)
    numbers = {found.index: found for found in numbering.headings}
    named = {
        index: part for index, part in enumerate(parts) if isinstance(part, Heading) and index not in numbers
    }
    wanted = {index for index in named if not linked.isdisjoint(_aliases(parts, index))}
    if not _is_numbered(numbering.headings, named, wanted, linked, parts):
        numbers = {index: found for index, found in numbers.items() if found.is_marked}
        starts = _named_starts(parts, named, wanted, phrases) | numbers.keys()
    else:
        starts = _starts_among_numbers(parts, numbers, named, wanted, phrases)
    return _Builder(parts, phrases, numbers, starts, numbering.page_numbers).build()


def _linked(parts: Sequence[Part], phrases: Phrases) -> set[str]:
    """A first look at where links lead, before lines are joined or sections known."""
    linked: set[str] = set()
    texts = []
    for part in parts:
        for paragraph in paragraphs_in((part,)) if isinstance(part, Table) else (paragraph_of(part),):
            if paragraph:
                texts.append(paragraph.text)
                if paragraph.links:
                    linked.update(as_number(link.target) or slug(link.target) for link in paragraph.links)
        if isinstance(part, Rules):
            texts.append(part.source)
    text = " ".join(texts)
    linked.update(slug(name) for name in re.findall(r"(?:goto|visit)\(\s*+[\"'“‘]?([^\"'”’()]{1,80})", text))
    return linked | Wording(Paragraph(text), phrases).plainly_linked()


def _aliases(parts: Sequence[Part], index: int) -> list[str]:
    """What a link may call the heading at `index`."""
    heading = parts[index]
    assert isinstance(heading, Heading)
    name, words = _name_and_words(heading.paragraph.text)
    aliases = [slug(name), slug(words)]
    while index and isinstance(anchor := parts[index - 1], Anchor):
        aliases.append(slug(anchor.name))
        index -= 1
    return aliases


def _name_and_words(heading: str) -> tuple[str, str]:
    given = HEADING_ID.search(heading)
    words = " ".join(TICKBOX.sub("", heading[: given.start()] if given else heading).split())
    return (given[1].strip() if given else slug(re.sub(r"\bTODO\b", "", words)) or words), words


def _is_numbered(
    numbers: Sequence[Candidate],
    named: dict[int, Heading],
    wanted: Set[int],
    linked: Set[str],
    parts: Sequence[Part],
) -> bool:
    if not numbers:
        return False
    if any(found.is_marked for found in numbers):
        return len(numbers) >= len(wanted) or (len(numbers) > 1 and numbers[0].number == 1)
    if support := sum(str(found.number) in linked for found in numbers):
        return support >= len(wanted) or len(numbers) > len(named)
    # With no links to go by, a numbered list is not a book.
    is_list = all(found.runs_in for found in numbers)
    has_links = any(name.isdecimal() for name in linked)
    return not wanted and (has_links or (not is_list and numbers[0].number <= 1))


def _has_way_on(parts: Sequence[Part], index: int, phrases: Phrases) -> bool:
    """Whether what stands under this heading holds a link or a rule."""
    end = next((at for at in range(index + 1, len(parts)) if isinstance(parts[at], Heading)), len(parts))
    below = parts[index + 1 : end]
    has_rule = any(
        isinstance(part, Rules)
        or ((words := paragraph_of(part)) and any(mark.style == "rule" for mark in words.marks))
        for part in below
    )
    return has_rule or bool(_linked(below, phrases))


def _is_matter(heading: str, phrases: Phrases) -> bool:
    return phrases.forwards("matter").fullmatch(plain(_name_and_words(heading)[1]).rstrip(":")) is not None


def _has_body(parts: Sequence[Part], index: int) -> bool:
    following = (parts[at] for at in range(index + 1, len(parts)) if not isinstance(parts[at], Anchor))
    return not isinstance(next(following, None), Heading | None)


def _named_starts(
    parts: Sequence[Part], named: dict[int, Heading], wanted: Set[int], phrases: Phrases
) -> set[int]:
    if not named:
        return set()
    levels = Counter(named[index].level for index in wanted or named)
    level = max(levels, key=lambda level: (levels[level], level))
    starts = [
        index
        for index, heading in named.items()
        if heading.level == level or (index in wanted and _has_body(parts, index))
    ]
    if len(named) == 1 and level == 1 and not _has_way_on(parts, starts[0], phrases):
        return set()  # Only a title.
    for edge in (0, -1):
        while len(starts) > 1 and _is_matter(named[starts[edge]].paragraph.text, phrases):
            if starts[edge] in wanted and _has_way_on(parts, starts[edge], phrases):
                break
            if edge == 0 and _linked(parts[starts[0] : starts[1]], phrases):
                break
            starts.pop(edge)
    return set(starts)


def _starts_among_numbers(
    parts: Sequence[Part],
    numbers: dict[int, Candidate],
    named: dict[int, Heading],
    wanted: Set[int],
    phrases: Phrases,
) -> set[int]:
    levels = Counter(part.level for index in numbers if isinstance(part := parts[index], Heading))
    level = max(levels, key=levels.__getitem__, default=None)
    first, last = min(numbers), max(numbers)
    starts = set(numbers)
    for index, heading in named.items():
        if index < first or not _has_body(parts, index) or _is_matter(heading.paragraph.text, phrases):
            continue
        if heading.level == level:
            is_section = index in wanted or index < last or _has_way_on(parts, index, phrases)
        else:
            is_section = index in wanted and level is not None and heading.level > level
        if is_section:
            starts.add(index)
    return starts


class _Builder:
    """Deals the parts out, once it is known which of them start sections."""

    def __init__(
        self,
        parts: Sequence[Part],
        phrases: Phrases,
        numbers: dict[int, Candidate] | None = None,
        starts: Set[int] = frozenset(),
        page_numbers: Set[int] = frozenset(),
    ) -> None:
        self.parts = parts
        self.phrases = phrases
        self.numbers = numbers or {}
        self.starts = starts
        self.page_numbers = page_numbers
        self.first, self.last = min(starts, default=len(parts)), max(starts, default=len(parts))
        levels = Counter(part.level for index in starts if isinstance(part := parts[index], Heading))
        self.level = max(levels, key=levels.__getitem__, default=None)
        self.outline = Outline()
        self.into = self.outline.introduction
        self.section: Draft | None = None
        self.chapter: str | None = None
        self.waiting: list[str] = []  # Anchors for whatever comes next.
        self.preamble: list[Block | Line] = []  # Between a chapter's heading and its first section.

    def build(self) -> Outline:
        for index, part in enumerate(self.parts):
            if index in self.page_numbers:
                continue
            if index in self.starts:
                self._start(index, part)
            elif isinstance(part, Anchor):
                self.waiting.append(part.name)
            elif isinstance(part, SectionStart):
                heading = " ".join(TICKBOX.sub("", part.heading).split())
                draft = Draft(part.name, heading, part.place, [], part.chapter, part.ending, part.stub)
                self._open(draft, len(TICKBOX.findall(part.heading)))
            elif isinstance(part, AppendixStart):
                self.section, self.into = None, self.outline.appendix
            elif isinstance(part, Flag):
                self._flag(part)
            elif isinstance(part, Heading):
                self._heading(index, part)
            else:
                self._block(index, part)
        self._settle_anchors()
        return self.outline

    def _start(self, index: int, part: Part) -> None:
        paragraph = paragraph_of(part)
        assert paragraph
        number = self.numbers.get(index)
        written = paragraph.text[: number.body_from if number else None]
        name, words = _name_and_words(written)
        if isinstance(part, Heading):
            self.waiting += [name, words]
        if number:
            name = str(number.number)
            if number.damaged:
                self.outline.repairs.append(Repair(number.written, name, paragraph.place, name))
                words = words.replace(number.written, name, 1)
        draft = Draft(name, words, paragraph.place, self.preamble, self.chapter, stub="TODO" in words)
        self.preamble = []
        self._open(draft, len(TICKBOX.findall(written)))
        if number and number.body_from is not None:
            rest = replace(cut(paragraph, number.body_from), kind="prose")
            self.into.append(Line(rest) if isinstance(part, Line) else rest)

    def _open(self, draft: Draft, tickboxes: int) -> None:
        draft.tickboxes = tickboxes
        self.outline.sections.append(draft)
        self.section, self.into = draft, draft.parts
        self._settle_anchors()

    def _settle_anchors(self) -> None:
        if self.into is not self.preamble:
            for anchor in self.waiting:
                name = self.section.name if self.section else None
                if self.outline.anchors.get(anchor) is None:
                    self.outline.anchors[anchor] = name
            self.waiting = []

    def _flag(self, flag: Flag) -> None:
        if not self.section:
            return
        if flag.name == "chapter":
            self.section.chapter = flag.value
        elif flag.name == "todo":
            self.section.stub = True
        elif flag.name == "fixed":
            self.section.pinned = True
        else:
            self.section.ending = "lose" if flag.name == "death" else self.section.ending or "win"

    def _heading(self, index: int, heading: Heading) -> None:
        name, words = _name_and_words(heading.paragraph.text)
        self.waiting += [name, words]
        is_higher = self.level is not None and heading.level < self.level
        is_first = not self.outline.title and not any(map(_is_written, self.outline.introduction))
        if (
            not self.outline.sections
            and is_first
            and not _is_matter(words, self.phrases)
            and not self._is_chapter(words)
        ):
            self.outline.title = words
            self._settle_anchors()
        elif index > self.last and self.section and (self.level is None or heading.level <= self.level):
            self.section, self.into = None, self.outline.appendix
            self._subheading(heading)
        elif index < self.last and (is_higher or self.level is None) and self._leads_to_section(index, words):
            self.chapter, self.into = words, self.preamble
        else:
            self._subheading(heading)

    def _leads_to_section(self, index: int, words: str) -> bool:
        if index > self.first and self.level is not None:
            return True
        following = next(at for at in range(index + 1, len(self.parts)) if _is_written(self.parts[at]))
        return following in self.starts and not _is_matter(words, self.phrases)

    def _is_chapter(self, words: str) -> bool:
        found = len(words) < 60 and self.phrases.forwards("chapter").match(plain(words))
        return bool(found and _CHAPTER_NUMBER.match(words, found.end()))

    def _subheading(self, heading: Heading) -> None:
        given = HEADING_ID.search(heading.paragraph.text)
        self._settle_anchors()
        self.into.append(replace(cut(heading.paragraph, 0, given.start() if given else None), kind="heading"))

    def _block(self, index: int, block: Block | Line) -> None:
        paragraph = paragraph_of(block)
        if paragraph and 0 < len(paragraph.text) < 60 and self.starts and not paragraph.links:
            # Formats without styles have only their words to show a chapter or an appendix.
            if index < self.last and self._is_chapter(paragraph.text) and self._leads_straight_on(index):
                self.chapter = paragraph.text
                return
            if (
                index > self.last
                and any(map(_is_written, self.into))
                and _is_matter(paragraph.text, self.phrases)
            ):
                self.section, self.into = None, self.outline.appendix
        if self.waiting and _is_written(block):
            self._settle_anchors()
        self.into.append(block)

    def _leads_straight_on(self, index: int) -> bool:
        return (
            next(at for at in range(index + 1, len(self.parts)) if _is_written(self.parts[at])) in self.starts
        )


def _is_written(part: Part) -> bool:
    paragraph = paragraph_of(part)
    return bool(paragraph.text) if paragraph else not isinstance(part, Anchor | Flag)
