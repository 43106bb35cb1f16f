"""Find which of a book's assumptions an answer used."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from turnto.api.book import Book
from turnto.findings.finding import Premise
from turnto.links.reach import loops_in, reached_from, route_to
from turnto.manuscript.text import paragraphs_in
from turnto.play.characters import Character
from turnto.program.as_read import as_read, is_goal, premises_at, with_later_links_offered
from turnto.program.drops import written_out
from turnto.program.expression import FALSE, TRUE, Expr, Not, names_in
from turnto.program.flow import successors
from turnto.program.goal import Goal
from turnto.program.intervals import Intervals
from turnto.program.program import BARE_QUESTION, Block, Branch, Choice, Ending, Enter, Program, Store, Unread

EXITS = ("missing", "stub", "computed", "elsewhere")


class Premises:
    """`program` is compiled from the sentences as read, and still holds its unread effects and conditions."""

    def __init__(
        self,
        book: Book,
        program: Program,
        goal: Goal,
        character: Character | None = None,
        trial: str | None = None,
    ) -> None:
        """`trial` is the section whose rules are all that the program has, in its first section's place."""
        self.program, self.goal, self.character = program, goal, character
        self.of_sentences = [one for one in assumptions_of(book) if not trial or one.section is None]
        self._trial = trial
        self._book, self._manuscript = book, book.manuscript
        self._rank = {name: at for at, name in enumerate((None, *book.sections))}

    @cached_property
    def as_read(self) -> Program:
        """For the proofs."""
        return with_later_links_offered(as_read(self.program))

    @cached_property
    def playable(self) -> Program:
        return written_out(self.program)

    @cached_property
    def whole_book(self) -> tuple[Premise, ...]:
        return tuple(one for one in self.of_sentences if one.section is None)

    def in_order(self, premises: Iterable[Premise]) -> tuple[Premise, ...]:
        """The book's order, and each once."""
        copies: dict[object, list[Premise]] = defaultdict(list)
        for one in filter(self._is_a_doubt_of_its_own, premises):
            copies[_origin(one)].append(one)
        distinct = (self._quoted(self._at_home(each)) for each in copies.values())
        return tuple(sorted(distinct, key=lambda one: (self._rank.get(one.section, 0), one.place.line or 0)))

    def _is_a_doubt_of_its_own(self, premise: Premise) -> bool:
        """A sentence that was understood is left unread, as read, if it uses a score whose start is unread."""
        shown = self._shown_doubts
        return (
            shown is None
            or premise.kind not in ("effect", "condition", "question")
            or _origin(premise) in shown
        )

    @cached_property
    def _shown_doubts(self) -> set[object] | None:
        program = self._book.compiled.brief
        if self._trial or not program or all(one.kind != "start" for one in self.of_sentences):
            return None
        return {_origin(one) for block in program.blocks for one, _ in premises_at(block)}

    @cached_property
    def sections_in_doubt(self) -> set[str | None]:
        """Those with something unread in them."""
        blocks = self.program.blocks
        unread = {one.section for block in blocks for one, then in premises_at(block) if then is not None}
        return unread | {one.section for one in self.of_sentences if one.kind in ("roll", "fight")}

    def _at_home(self, copies: list[Premise]) -> Premise:
        """A standing rule, or a link for later, is met in many sections but written in one place."""
        first = copies[0]
        if all(one.section == first.section for one in copies):
            return first
        sections = (one for one in self._manuscript.sections if one.place.file == first.place.file)
        above = [one.name for one in sections if (one.place.line or 0) <= (first.place.line or 0)]
        return replace(first, section=above[-1] if above else None)

    def _quoted(self, premise: Premise) -> Premise:
        """A written `unread()` with no sentence is known by the paragraph that it stands in."""
        if self._trial and premise.section is not None:
            premise = replace(premise, section=self._trial)
        if premise.text != BARE_QUESTION or premise.section is None:
            return premise
        paragraphs = paragraphs_in(self._manuscript.named[premise.section].body)
        above = [one for one in paragraphs if (one.place.line or 0) <= (premise.place.line or 0)]
        return replace(premise, text=(above and above[-1].prose().strip()) or premise.text)

    def met(self) -> tuple[Premise, ...]:
        """All that play can come to."""
        return self._among(self._onward.keys())

    def bearing_on_a_win(self) -> tuple[Premise, ...]:
        """Those that play can come to, and that a win may lie beyond."""
        blocks = self.program.blocks
        before: dict[int, list[int]] = {index: [] for index in range(len(blocks))}
        for index, block in enumerate(blocks):
            for then in successors(block.end) if self._verdict(block) is None else ():
                before[then].append(index)
        ends = (index for index, block in enumerate(blocks) if self._verdict(block) or self._may_win(block))
        return self._among(reached_from(ends, before))

    def before(self, section: str | None, premises: Iterable[Premise]) -> list[Premise]:
        """Those that a reader may have passed on the way to the section, or in it."""
        earlier = self._earlier.get(section, -1)
        return [one for one in premises if earlier >> self._rank.get(one.section, 0) & 1]

    def changed_by(self, premise: Premise) -> set[str] | None:
        """The variables that an unread effect may change. None for any other premise."""
        return self._changes.get(_origin(premise))

    @cached_property
    def _changes(self) -> dict[object, set[str]]:
        found: dict[object, set[str]] = defaultdict(set)
        for block in (self.program.blocks[index] for index in self._onward):
            if isinstance(block.end, Unread):
                found[_origin(next(premises_at(block))[0])].update(block.end.names)
        return found

    def fewest(self) -> set[Premise] | None:
        """Those on the way to a win that passes fewest, going by the links. None if there is no way."""
        blocks = self.program.blocks
        on_entering = defaultdict(list)
        for one in self.of_sentences:
            on_entering[self.program.sections.get(one.section or "")].append(one)
        came: dict[int, int | None] = {}
        paid: dict[int, list[Premise]] = {}
        waiting: list[tuple[int, int, int, int | None, list[Premise]]] = [(0, 0, 0, None, [])]
        pushed = 0
        while waiting:
            cost, _, index, source, premises = heapq.heappop(waiting)
            if index in came:
                continue
            came[index], paid[index] = source, premises
            if self._verdict(blocks[index]):
                return {one for step in route_to(index, came) for one in paid[step]}
            doubts = {then: [premise] for premise, then in premises_at(blocks[index])}
            for then in self._onward[index]:
                price, pushed = doubts.get(then, []) + on_entering.get(then, []), pushed + 1
                heapq.heappush(waiting, (cost + len(price), pushed, then, index, price))
        return None

    def _among(self, wanted: Iterable[int]) -> tuple[Premise, ...]:
        blocks, kept = self.program.blocks, set(wanted)
        reached = [index for index in self._onward if index in kept]
        sections = {None, *(blocks[index].section for index in reached)}
        found = [one for one in self.of_sentences if one.section in sections]
        for index in reached:
            if self._verdict(blocks[index]) is None:
                found += (
                    premise
                    for premise, then in premises_at(blocks[index])
                    if (then in kept and then in self._onward[index])
                    or (then is None and self._may_win(blocks[index]))
                )
        return self.in_order(found)

    def _verdict(self, block: Block) -> bool | None:
        """Whether the goal is met or lost in the block. None if it is neither."""
        for statement in block.statements:
            if isinstance(statement, Enter) and statement.section in (*self.goal.avoid, *self.goal.sections):
                return statement.section not in self.goal.avoid
        end, goals = block.end, self.goal.sections
        return (isinstance(end, Ending) and (is_goal(end, goals) if goals else end.outcome == "win")) or None

    def _may_win(self, block: Block) -> bool:
        end = block.end
        if not isinstance(end, Ending) or end.outcome not in EXITS:
            return False
        return end.outcome != "missing" or not self.goal.sections

    @cached_property
    def _onward(self) -> dict[int, list[int]]:
        """Each block that play may come to, and those that follow. What nothing has given yet is not held."""
        program, build = self.program, self.program.build
        roles = ("thing", "keyword", "skill") if self.character else ("thing", "keyword")
        unheld = {
            name: (0, 0) for name, one in program.variables.items() if one.role in roles and one.first == 0
        }
        for name in self.character.skills if self.character else build.skills if build else ():
            unheld.pop(name, None)
        intervals = Intervals(program.variables)
        onward: dict[int, list[int]] = {}
        shut_by: dict[str, set[int]] = defaultdict(set)
        waiting = [0]
        while waiting:
            block = program.blocks[index := waiting.pop()]
            for store in block.statements:
                if isinstance(store, Store) and store.value != FALSE and store.name in unheld:
                    del unheld[store.name]
                    waiting += shut_by.pop(store.name, ())
            onward[index] = []
            for test, then in _ways(block) if self._verdict(block) is None else ():
                if intervals.of(test, unheld) == (0, 0):
                    for name in names_in(test):
                        shut_by[name].add(index)
                    continue
                onward[index].append(then)
                if then not in onward:
                    onward[then] = []
                    waiting.append(then)
        return onward

    @cached_property
    def _earlier(self) -> dict[str | None, int]:
        """For each section, a bit for it and for each that leads to it."""
        blocks = self.program.blocks
        onward: dict[str | None, list[str | None]] = {name: [] for name in self._rank}
        for block in blocks:
            onward[block.section] += {blocks[then].section for then in successors(block.end)}
        earlier = {name: 1 | 1 << rank for name, rank in self._rank.items()}
        for loop in loops_in(onward):
            mask = 0
            for name in loop:
                mask |= earlier[name]
            for later in {*loop, *(target for name in loop for target in onward[name])}:
                earlier[later] |= mask
        return earlier


def assumptions_of(book: Book) -> list[Premise]:
    """Those that the reading of its sentences has already made."""
    return [Premise(one.kind, one.section, one.text, one.place) for one in book.tiers.assumptions]


def premises_for(
    book: Book, goal: Goal, character: Character | None = None, *, brief: bool = False
) -> Premises | None:
    """None if the rules, as read, have errors. Only the proofs can take a `brief` Program."""
    compiled = book.as_read.compiled
    program = compiled.brief if brief else compiled.program
    return Premises(book, program, goal, character) if program else None


def character_in(program: Program, character: Character | None) -> Character | None:
    """None for a tier in which the picking of skills is unread."""
    return character if program.build else None


def _origin(premise: Premise) -> object:
    return premise.text, premise.place if premise.place.line else premise.section


def _ways(block: Block) -> Iterator[tuple[Expr, int]]:
    match block.end:
        case Branch(test, yes, no):
            yield from ((test, yes), (Not(test), no))
        case Choice(options):
            yield from ((option.open, option.then) for option in options)
        case end:
            yield from ((TRUE, then) for then in successors(end))
