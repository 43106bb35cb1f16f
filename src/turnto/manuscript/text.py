"""Paragraphs, tables and pictures, each with its place in the source."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, get_args

from turnto.manuscript.layout import Layout, TableLayout


@dataclass(frozen=True, slots=True)
class Place:
    """Lines, columns and pages count from 1. In a word processor's file, `line` counts paragraphs."""

    line: int | None = None
    page: int | None = None
    column: int | None = None
    file: str | None = None  # Set only where the book spans several files.


# "rule" is a written rule, without its backticks: it is compiled, not printed. "code" is ordinary code.
# Raised figures are Unicode's own (²), so "superscript" is only on other text. "small-caps" is on capitals that
# were typed as small letters. An "equation" is written on one line: (a + b)/2.
Style = Literal[
    "emphasis", "strong", "code", "rule", "underline", "subscript", "superscript", "small-caps", "equation"
]
_STYLES: frozenset[Style] = frozenset(get_args(Style))
Tag = Literal[
    "web",  # A link out of the book, to the address in `value`.
    "cites",  # On the last letter before a footnote's mark, which is no part of the text. `value` is its label.
    "note",  # Over a footnote's own paragraph, with the same label.
    "mention",  # Words that the format says are about the section in `value`, or another book if it is empty.
]


@dataclass(frozen=True, slots=True)
class Mark:
    start: int
    end: int
    style: Style | Tag
    value: str = ""

    def at(self, start: int, end: int) -> "Mark":
        return Mark(start, end, self.style, self.value)


LinkKind = Literal[
    "plain",  # An empty `target` is a link that was left blank.
    "maybe",  # Under a condition of another system's, such as a Twine macro: it may be open or not.
    "later",  # "When you are next offered wine, turn to 60": a link, but no choice here.
    "computed",  # The reader works out the number, so `target` is empty.
    "return",  # "Go back to the section you noted": `target` is empty.
    "elsewhere",  # Into the book named by `book`.
]


@dataclass(frozen=True, slots=True)
class Link:
    """`start` and `end` bound the label: in "turn to 12", just the "12"."""

    start: int
    end: int
    target: str
    kind: LinkKind = "plain"
    book: str | None = None
    repaired: bool = False  # The target is a reading of damaged text, so nothing resting on it is certain.
    secret: bool = False  # A puzzle's answer: the format knows the target, but the reader must work it out.
    # No phrase such as "turn to" vouches for it, only the book having a section of that number.
    guessed: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Run:
    """A stretch of a paragraph in which neither style nor link changes."""

    text: str
    start: int
    styles: frozenset[Style]
    link: Link | None
    address: str = ""  # Of a web link.
    cites: tuple[str, ...] = ()  # The footnotes whose marks follow it.


# A "note" follows the block that cites it, and its label is its count in its section. A "break" is SCENE_BREAK.
Kind = Literal["prose", "item", "heading", "quote", "verbatim", "note", "caption", "break"]
SCENE_BREAK = "* * *"


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Wrapped lines are joined by a space; a newline is a break that the author meant."""

    text: str
    place: Place = Place()
    marks: tuple[Mark, ...] = ()
    links: tuple[Link, ...] = ()  # In order, and never overlapping.
    kind: Kind = "prose"
    origins: tuple[tuple[int, Place], ...] = ()  # Where later lines and each rule start, by offset.
    layout: Layout = field(default=Layout(), compare=False)

    @property
    def note(self) -> str:
        """Its label, if it is a footnote."""
        return next((mark.value for mark in self.marks if mark.style == "note"), "")

    @property
    def cites(self) -> list[str]:
        return [mark.value for mark in self.marks if mark.style == "cites"]

    def place_of(self, offset: int) -> Place:
        after = bisect_right(self.origins, offset, key=lambda origin: origin[0])
        start, place = self.origins[after - 1] if after else (0, self.place)
        if place.column is None or offset == start:
            return place
        return Place(place.line, place.page, place.column + offset - start, place.file)

    def runs(self, start: int = 0, end: int | None = None) -> Iterator[Run]:
        end = len(self.text) if end is None else end
        marks = [mark for mark in self.marks if mark.style != "cites"]
        cited = [mark for mark in self.marks if mark.style == "cites"]
        spans: tuple[Mark | Link, ...] = (*marks, *self.links)
        edges = {*(edge for span in spans for edge in (span.start, span.end)), *(mark.end for mark in cited)}
        for left, right in pairwise(sorted({start, end, *(edge for edge in edges if start < edge < end)})):
            over: dict[str, str] = {mark.style: mark.value for mark in marks if mark.start <= left < mark.end}
            yield Run(
                self.text[left:right],
                left,
                _STYLES.intersection(over),
                next((link for link in self.links if link.start <= left < link.end), None),
                over.get("web", ""),
                tuple(mark.value for mark in cited if mark.end == right),
            )

    def prose(self, start: int = 0, end: int | None = None) -> str:
        """The words that a reader sees, without the written rules."""
        if not self.marks and start <= (len(self.text) if end is None else end):
            return " ".join(self.text[start:end].split())
        return " ".join(
            "".join(run.text for run in self.runs(start, end) if "rule" not in run.styles).split()
        )


@dataclass(frozen=True, slots=True)
class Table:
    """The first row is the head, if there is one."""

    rows: tuple[tuple[Paragraph, ...], ...]
    place: Place = Place()
    layout: TableLayout = field(default=TableLayout(), compare=False)


@dataclass(frozen=True, slots=True)
class Picture:
    """`content` is empty where the picture is named but could not be had."""

    content: bytes
    media_type: str
    description: str = ""
    place: Place = Place()
    width: float = field(default=0, compare=False)  # In points, where the author gave it a size.


@dataclass(frozen=True, slots=True)
class Rules:
    """A fenced block of rules; `place` is that of its first line of rules."""

    source: str
    place: Place = Place()


Block = Paragraph | Table | Picture | Rules

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(text: str) -> str:
    """With its figures in superscript, so that a footnote's mark after "turn to 4" does not make it 41."""
    return text.translate(_RAISED)


def paragraphs_in(blocks: tuple[Block, ...]) -> Iterator[Paragraph]:
    """Every paragraph in reading order, table cells included."""
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        elif isinstance(block, Table):
            for row in block.rows:
                yield from row
