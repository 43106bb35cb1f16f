"""Read a book, and compile it when its rules are first needed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path

from turnto.compile.book import Lowered, compile_book, lower_book
from turnto.compile.compiled import Compiled, Setting
from turnto.compile.reuse import Record
from turnto.errors import BookError
from turnto.links.build import graph_of
from turnto.links.graph import Graph
from turnto.manuscript.answers import Answers
from turnto.manuscript.manuscript import Manuscript
from turnto.program.goal import Goal
from turnto.program.program import Program
from turnto.read.manuscript import read_manuscript
from turnto.read.sections.closing_words import with_ending_words
from turnto.sentences.book import draft_of, tiers_from
from turnto.sentences.readings import Readings
from turnto.sentences.source.readings import Draft
from turnto.sentences.systems.endings import ending_words, may_name_endings
from turnto.sentences.tiers import Tier, Tiers


@dataclass(frozen=True)
class Book:
    """A book that has been read. `title` and `sections` are for callers; the rest is for turnto's own use."""

    manuscript: Manuscript
    settings: Mapping[str, Setting] = field(default_factory=dict)
    system: str | None = None  # A bundled system's name, or a file's path.
    tier: Tier = "shown"  # Which of its readings `compiled`, `graph` and `program` are of.

    @property
    def title(self) -> str:
        return self.manuscript.title

    @property
    def sections(self) -> tuple[str, ...]:
        """Their names, in the author's order."""
        return tuple(dict.fromkeys(section.name for section in self.manuscript.sections))

    @cached_property
    def draft(self) -> Draft:
        return draft_of(self.manuscript, self.system)

    @cached_property
    def tiers(self) -> Tiers:
        return tiers_from(self.draft, self.system)

    @property
    def readings(self) -> Readings:
        readings: Readings = getattr(self.tiers, self.tier)
        return readings

    @cached_property
    def proved(self) -> "Book":
        """The book with only the readings that a proof may rest on."""
        return self._in_tier("proved")

    @cached_property
    def as_read(self) -> "Book":
        """The book with its unread rolls, fights and starts assumed. `program.as_read` settles the rest."""
        return self._in_tier("as_read")

    def _in_tier(self, tier: Tier) -> "Book":
        """Itself where the readings are the same, so that nothing is compiled twice."""
        other = replace(self, tier=tier)
        vars(other).update(tiers=self.tiers, records=self.records)
        return self if other.readings is self.readings or other.readings == self.readings else other

    @cached_property
    def records(self) -> dict[Tier, Record]:
        """What each tier's last compiling left for the next. The studio hands them on from save to save."""
        return {}

    def with_answers(self, answers: Answers) -> "Book":
        """The same book, of which only the sections that these answers change need be compiled."""
        other = replace(self, manuscript=replace(self.manuscript, answers=answers))
        other.records.update(self.records)
        return other

    @cached_property
    def _lowered(self) -> Lowered:
        own_first = sorted(self.records, key=lambda tier: tier != self.tier)
        return lower_book(
            self.manuscript, self.readings, self.settings, [self.records[one] for one in own_first]
        )

    @cached_property
    def compiled(self) -> Compiled:
        compiled, record = self._lowered.finished()
        del vars(self)["_lowered"]
        if record:
            self.records[self.tier] = record
        return compiled

    @property
    def outline(self) -> Compiled:
        """The same, but perhaps with no Program, which takes as long again to finish."""
        return self.compiled if "compiled" in vars(self) else self._lowered.outline or self.compiled

    @cached_property
    def graph(self) -> Graph:
        return graph_of(self.manuscript, self.outline.rule_ways)

    def program(
        self,
        *,
        player: str | None = None,
        settings: Mapping[str, Setting] | None = None,
        trial: str | None = None,
    ) -> Program:
        """The rules, ready to run, or a `BookError` that says why they cannot be.

        With `player`, that player's code stands in place of every choice. `settings` add to the book's own.
        With `trial`, those rules run in the first section's place, and whoever comes through them wins.
        """
        compiled = self.compiled
        if player or settings or trial:
            merged = {**self.settings, **(settings or {})}
            compiled = compile_book(self.manuscript, self.readings, merged, player=player, trial=trial)
        if compiled.program is None:
            error = next(finding for finding in compiled.findings if finding.code == "rule-error")
            where = [error.place.file or self.manuscript.path, error.place.line, error.place.column]
            raise BookError(f"{':'.join(str(part) for part in where if part)}: {error.message}")
        return compiled.program

    def known(self, goal: Goal) -> Goal:
        """The goal with its sections named as the book names them. They may be ones not yet written."""
        linked = [way.target for ways in self.graph.ways.values() for way in ways if way.target]
        names = [*self.sections, *linked]
        sections, via, avoid = (
            tuple(_section(name, names) for name in part) for part in (goal.sections, goal.via, goal.avoid)
        )
        return Goal(sections, via, avoid)


def read(
    source: str | PathLike[str],
    *,
    settings: Mapping[str, Setting] | None = None,
    language: str | None = None,
    encoding: str | None = None,
    answers: str | PathLike[str] | None = None,
    start: str | None = None,
    system: str | PathLike[str] | None = None,
) -> Book:
    """Read a manuscript in any format, or a bundled game by its name."""
    manuscript = read_manuscript(
        source if isinstance(source, str) else Path(source),
        language=language,
        encoding=encoding,
        answers=None if answers is None else Path(answers),
    )
    if start is not None:
        manuscript = replace(manuscript, start=_section(start, list(manuscript.named)))
    book = Book(manuscript, dict(settings or {}), None if system is None else fspath(system))
    return _with_own_endings(book) if may_name_endings(manuscript, book.system) else book


def _with_own_endings(book: Book) -> Book:
    """Endings are judged before any sentence is read, so they are judged again once the system is known."""
    try:
        words = ending_words(book.draft.trust.system)
    except BookError:  # It is raised again by whatever needs the sentences.
        return book
    return replace(book, manuscript=with_ending_words(book.manuscript, words)) if words else book


def opened(book: Book | str | PathLike[str]) -> Book:
    return book if isinstance(book, Book) else read(book)


def _section(name: str, names: list[str]) -> str:
    name = str(name)
    if name in names:
        return name
    for known in names:
        if known.casefold() == name.casefold():
            return known
    raise BookError(f"This book has no section {name}.")
