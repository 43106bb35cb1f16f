"""Several books as one `Book`, whose sections have names such as "hills:3"."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import Any

from turnto.api.book import Book, opened, read
from turnto.compile.compiled import Compiled, Setting
from turnto.errors import BookError
from turnto.findings.finding import Finding
from turnto.links.graph import Graph
from turnto.links.reach import onward_in, reached_from
from turnto.manuscript.manuscript import Manuscript
from turnto.program.goal import Goal
from turnto.program.program import Program
from turnto.sentences.readings import Readings
from turnto.sentences.tiers import Tier, Tiers
from turnto.series.compiling import Plan
from turnto.series.findings import Homes
from turnto.series.linking import Beginning
from turnto.series.links import series_link_findings
from turnto.series.places import in_files
from turnto.series.shelf import Shelf, qualified
from turnto.series.trials import Trials
from turnto.series.volumes import read_volumes
from turnto.series.whole import whole_graph, whole_manuscript, whole_readings

Source = Book | str | PathLike[str]


@dataclass(frozen=True)
class _Tiers(Tiers):
    """The tiers of a book share one `Tiers`, so the plan is kept in it."""

    plan: Plan | None = None


@dataclass(frozen=True)
class Series(Book):
    """`manuscript` holds the sections of all, and is for showing: each book is compiled from its own."""

    books: tuple[Book, ...] = ()
    beginnings: tuple[Beginning, ...] = (Beginning(0),)  # Where there are several, the reader picks one.
    is_bound: bool = False  # These two are as in `Shelf`.
    front: int | None = None
    is_for_check: bool = False

    @cached_property
    def tiers(self) -> Tiers:
        return _tiers(_plan(self.books, self.is_bound, self.front), self.beginnings[0].book)

    @property
    def plan(self) -> Plan:
        assert isinstance(self.tiers, _Tiers) and self.tiers.plan
        return self.tiers.plan

    @cached_property
    def homes(self) -> Homes:
        return Homes(self.plan)

    @cached_property
    def compiled(self) -> Compiled:
        # Where the proofs have tiers of their own, a check uses this one only to replay their routes.
        is_spare = (
            self.is_for_check
            and self.tier == "shown"
            and self.proved is not self
            and self.as_read is not self
        )
        return self.plan.compiled(self.tier, self.beginnings, self.settings, may_be_rough=is_spare)

    @property
    def outline(self) -> Compiled:
        return self.compiled

    @cached_property
    def graph(self) -> Graph:
        plan, keys = self.plan, self.plan.shelf.keys
        starts = [
            qualified(keys[one.book], name)
            for one in self.beginnings
            for own in [plan.volumes[one.book].graph]
            for name in ([one.section] if one.section else [own.start, *own.entrances])
        ]
        arrivals = {book: one.arrival for book, one in enumerate(plan.volumes) if plan.has_arrival(book)}
        return whole_graph(
            plan.shelf,
            [one.graph for one in plan.volumes],
            starts,
            arrivals,
            [one.finales for one in plan.volumes],
        )

    @cached_property
    def begun_anywhere(self) -> "Series":
        """With a choice of every book that has a start of its own, unless a beginning has been named."""
        if self.beginnings != (Beginning(0),):
            return self
        books = (book for book in range(len(self.books)) if not book or self.plan.can_be_begun(book))
        other = replace(self, beginnings=tuple(map(Beginning, books)))
        vars(other)["tiers"] = self.tiers
        return other if other.beginnings[1:] else self

    @cached_property
    def for_check(self) -> "Series":
        other = replace(self.begun_anywhere, is_for_check=True)
        vars(other)["tiers"] = self.tiers
        return self if self.is_for_check else other

    @cached_property
    def trials(self) -> Trials:
        return Trials(self.plan, self.tier, self.settings, self.beginnings[0].book)

    def link_findings(self, goal: Goal) -> list[Finding]:
        return [*series_link_findings(self.plan, self.graph, goal.sections), *self._left_to_the_reader()]

    def _left_to_the_reader(self) -> Iterator[Finding]:
        """What no book gives, though the reader is told to bring it. The proofs see only that it may be had."""
        if self.manuscript.answers.series or not any(one.is_declared for one in self.plan.volumes):
            return
        from turnto.prove.findings.belongings import Belongings

        if program := self.compiled.brief:
            onward = onward_in(self.graph)
            alone = Belongings(program, self.compiled, onward, series=False).never_given
            brought = Belongings(program, self.compiled, onward, series=True)
            brought.never_given = [name for name in brought.never_given if name not in alone]
            yield from brought.findings(
                {None, *reached_from((self.graph.start, *self.graph.entrances), onward)}
            )

    def program(
        self,
        *,
        player: str | None = None,
        settings: Mapping[str, Setting] | None = None,
        trial: str | None = None,
    ) -> Program:
        if trial:
            return self.trials.program(self.beginnings[0].book, trial)
        if not (player or settings):
            return super().program()
        other = replace(self)
        merged = {**self.settings, **(settings or {})}
        vars(other)["compiled"] = self.plan.compiled(self.tier, self.beginnings, merged, player)
        return other.program()

    def known(self, goal: Goal) -> Goal:
        """A bare section is one of the book in which the reader begins."""
        shelf, lead = self.plan.shelf, self.beginnings[0].book

        def whole(name: str) -> str:
            book, section = _place_called(shelf, str(name), lead)
            return qualified(shelf.keys[book], section or shelf.manuscripts[book].start)

        return super().known(
            Goal(*(tuple(map(whole, part)) for part in (goal.sections, goal.via, goal.avoid)))
        )


def series_of(
    books: Sequence[Book], start: str | None = None, *, is_bound: bool = False, front: int | None = None
) -> Series:
    """`start` is a book, a section of the first, or both, as in "hills:3". The first book's settings hold for all."""
    plan = _plan(books, is_bound, front)
    lead, section = _place_called(plan.shelf, start, 0) if start else (0, None)
    volume = plan.volumes[lead]
    if section is not None:
        # Alone, it would refuse a setting that only another book has.
        (section,) = replace(books[lead], settings={}).known(Goal((section,))).sections
        if section not in volume.manuscript.named:
            raise BookError(f"{plan.shelf.titles[lead]} has no section {section}.")
    section = None if section == volume.manuscript.start else section
    manuscripts: list[Manuscript] = [plan.source(book, "shown")[0] for book in range(len(books))]
    is_declared = any(one.is_declared for one in plan.volumes)
    whole = whole_manuscript(plan.shelf, manuscripts, lead, section or volume.manuscript.start, is_declared)
    # Copies leave behind what the books have cached, so that the series can be sent to another process.
    own = tuple(map(replace, books))
    series = Series(
        whole,
        books[0].settings,
        books[0].system,
        books=own,
        beginnings=(Beginning(lead, section),),
        is_bound=is_bound,
        front=front,
    )
    vars(series)["tiers"] = _tiers(plan, lead)
    return series


def read_books(sources: Sequence[str | PathLike[str]], **reading: Any) -> Book:
    """One book, or a series. `reading` is as for `read`, and a file of answers can only be the first book's."""
    if len(sources) == 1:
        return read(sources[0], **reading)
    return series_of(read_each(sources, 0, {**reading, "start": None}), reading.get("start"))


def read_each(sources: Sequence[str | PathLike[str]], main: int, reading: Mapping[str, Any]) -> list[Book]:
    """A file of answers, and where to start, can only be about one of them."""
    others = {**reading, "answers": None, "start": None}
    return [read(one, **(reading if at == main else others)) for at, one in enumerate(sources)]


def opened_together(source: Source | Sequence[Source]) -> Book:
    if isinstance(source, Book | str | PathLike):
        return opened(source)
    books = [opened(one) for one in source]
    if not books:
        raise BookError("No book was named.")
    return series_of(books) if books[1:] else books[0]


def _plan(books: Sequence[Book], is_bound: bool, front: int | None) -> Plan:
    shelf = in_files(Shelf([book.manuscript for book in books], is_bound, front))
    return Plan(shelf, read_volumes(shelf, [book.system for book in books]))


def _tiers(plan: Plan, lead: int) -> _Tiers:
    wholes: dict[tuple[int, ...], Readings] = {}

    def readings(tier: Tier) -> Readings:
        """The very same, where every book's are."""
        key = tuple(id(one.readings(tier)) for one in plan.volumes)
        if key not in wholes:
            each = [plan.source(book, tier)[1] for book in range(len(plan.volumes))]
            wholes[key] = whole_readings(plan.shelf, each, lead)
        return wholes[key]

    assumptions = (
        replace(one, section=one.section and qualified(key, one.section))
        for key, volume in zip(plan.shelf.keys, plan.volumes, strict=True)
        for one in volume.tiers.assumptions
    )
    return _Tiers(readings, tuple(dict.fromkeys(assumptions)), plan)


def _place_called(shelf: Shelf, name: str, usual: int) -> tuple[int, str | None]:
    """The book, and its section unless only the book is named."""
    if name in shelf.titles:
        return shelf.titles.index(name), None
    if name not in shelf.manuscripts[usual].named:
        for title, section in (name.rpartition(":")[::2], name.partition(":")[::2], (name, "")):
            book = shelf.keys.index(title) if title in shelf.keys else shelf.book_called(title)
            if book is not None and not name.isdecimal():
                return book, section.strip() or None
    return usual, name
