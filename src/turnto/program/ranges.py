"""Work out the range of each variable by running the Program on intervals."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from turnto.links.reach import by_finish, loops_in
from turnto.program.expression import LARGEST, Binary, Const, Var, clamp, parts_of
from turnto.program.flow import expressions, successors
from turnto.program.intervals import Interval, Intervals, Known, hull, joined
from turnto.program.program import (
    Block,
    Branch,
    Choice,
    End,
    Ending,
    Fill,
    Program,
    Require,
    Roll,
    Statement,
    Store,
    Unread,
    Variable,
)

_PATIENCE = 3  # How often a store's result may grow before it is widened.
_PASSES = 5
_UNREACHED = (-9999, 9999)  # For a variable that no route stores to.

Site = tuple[int, int]  # A block, and a statement's position in it.


class Flow:
    """What is known at the start of each block.

    A loop is settled by widening its stores, not its head, so that a value that only passes through it stays
    exact. A further pass then widens each store only as far as the last pass showed that it can go.
    """

    def __init__(
        self, program: Program, wanted: Collection[str], live: Mapping[int, Collection[str]], *, whole: bool
    ) -> None:
        """`whole` follows the game from its setup. Otherwise each section is taken alone, entered in any state."""
        self.program = program
        self.intervals = Intervals(program.variables)
        self.known: dict[int, Known] = {}
        self.stored: dict[str, Interval] = {}  # Every value that each of `wanted` is given.
        self._wanted = wanted
        self._live = live
        self._whole = whole
        self._starts = frozenset(program.sections.values())
        self._locals = {name for name, variable in program.variables.items() if variable.role == "local"}
        self._anywhere = len(program.blocks)  # Stands between a computed link and every section.
        self._rank = _ranks({index: self._following(index) for index in range(self._anywhere + 1)})
        self._stops: Mapping[tuple[str | None, str], list[int]] | None = None
        self._results: dict[Site, tuple[str, Interval]] = {}
        self._caps: dict[Site, tuple[str, Interval]] = {}
        self._widened: dict[Site, tuple[Interval, int]] = {}
        for root in (0,) if whole else (0, *program.sections.values()):
            self._follow(root)

    def _follow(self, root: int) -> None:
        wanted, self._results = self._wanted, {}
        for _ in range(_PASSES):
            self._caps, self._results = self._results, {}
            found = self._settled(root)
            if not any(
                self._widened[site][0] != result
                for site, (name, result) in self._results.items()
                if name in wanted
            ):
                break
            if self._results == self._caps:
                break
        for index, known in found.items():
            self.known[index] = joined(self.known.get(index, known), known)
        for name, result in self._results.values():
            if name in wanted:
                self.stored[name] = hull(self.stored.get(name, result), result)

    def after(self, statement: Statement, known: Known, site: Site | None = None) -> Known | None:
        if isinstance(statement, Require):
            return self.intervals.given(statement.test, True, known)
        if not isinstance(statement, Store | Fill) or statement.name in self.intervals.ignored:
            return known
        values = (statement.value,) if isinstance(statement, Store) else statement.values
        results = [self.intervals.of(value, known) for value in values]
        result = self._fitted(
            statement.name, (min(low for low, _ in results), max(high for _, high in results)), site
        )
        if isinstance(statement, Store) and statement.index is not None:
            result = hull(result, self.intervals.of(Var(statement.name), known))
        return {**known, statement.name: result}

    def _following(self, index: int) -> tuple[int, ...]:
        if index == self._anywhere:
            return tuple(self._starts)
        end = self.program.blocks[index].end
        if not self._whole:
            return tuple(successor for successor in successors(end) if successor not in self._starts)
        return (*successors(end), self._anywhere) if self._leads_anywhere(end) else successors(end)

    def _leads_anywhere(self, end: End) -> bool:
        return isinstance(end, Ending) and end.outcome == "computed"

    def _settled(self, root: int) -> dict[int, Known]:
        self._widened = {}
        found: dict[int, Known] = {root: {}}
        waiting, queued = [(self._rank[root], root)], {root}
        while waiting:
            _, index = heapq.heappop(waiting)
            queued.remove(index)
            for successor, known in self._leaving(index, found[index]):
                if known is None or (successor in self._starts and not self._whole):
                    continue
                known = self._kept(successor, known)
                before = found.get(successor)
                merged = known if before is None else joined(before, known)
                if merged != before:
                    found[successor] = merged
                    if successor not in queued:
                        queued.add(successor)
                        heapq.heappush(waiting, (self._rank[successor], successor))
        return found

    def _kept(self, index: int, known: Known) -> Known:
        if index in self._starts or index == self._anywhere:
            return {
                name: span
                for name, span in known.items()
                if name in self._wanted and name not in self._locals
            }
        live = self._live[index]
        return {name: span for name, span in known.items() if name in live or name not in self._locals}

    def _leaving(self, index: int, known: Known) -> Iterator[tuple[int, Known | None]]:
        if index == self._anywhere:
            yield from ((start, known) for start in self._starts)
            return
        block = self.program.blocks[index]
        for position, statement in enumerate(block.statements):
            later = self.after(statement, known, (index, position))
            if later is None:
                return
            known = later
        site = index, len(block.statements)
        if self._whole and self._leads_anywhere(block.end):
            yield self._anywhere, known
        match block.end:
            case Branch(test, yes, no):
                yield yes, self.intervals.given(test, True, known)
                yield no, self.intervals.given(test, False, known)
            case Choice(options):
                for option in options:
                    kept = (
                        {name: known[name] for name in known.keys() - option.drops} if option.drops else known
                    )
                    yield option.then, self.intervals.given(option.open, True, kept)
            case Roll(into, count, sides, then, keep, lowest):
                dice, highest = abs(keep) or count, lowest + self.intervals.of(sides, known)[1] - 1
                yield then, {**known, into: self._fitted(into, (dice * lowest, dice * highest), site)}
            case Unread(_, names, then):
                known = dict(known)
                for position, name in enumerate(name for name in names if name not in self.intervals.ignored):
                    known[name] = self._fitted(name, self._anything(name, known), (index, site[1] + position))
                yield then, known
            case end:
                yield from ((successor, known) for successor in successors(end))

    def _anything(self, name: str, known: Known) -> Interval:
        variable = self.program.variables[name]
        if variable.ceiling is None:
            return variable.low, variable.high
        return variable.low, max(variable.low, self.intervals.of(Var(variable.ceiling), known)[1])

    def _fitted(self, name: str, result: Interval, site: Site | None) -> Interval:
        bounds = self.intervals.ranges[name]
        result = clamp(result[0], *bounds), clamp(result[1], *bounds)
        if site is None:
            return result
        self._results[site] = name, result
        before, growths = self._widened.get(site, (result, 0))
        low, high = grown = hull(before, result)
        if grown != before and growths >= _PATIENCE:
            least, most = self._caps.get(site, (name, bounds))[1]
            stops = self._stops_for(name, self.program.blocks[site[0]])
            if low < before[0]:
                low = max([min(least, low), *(stop for stop in stops if stop <= low)])
            if high > before[1]:
                high = min([max(most, high), *(stop for stop in stops if stop >= high)])
        self._widened[site] = (low, high), growths + (grown != before)
        return low, high

    def _stops_for(self, name: str, home: Block) -> list[int]:
        """`while n != 5` bounds n only if the widening happens to stop at 5."""
        if self._stops is None:
            stops = defaultdict(set)
            for block in self.program.blocks:
                for part in (part for test in expressions(block.end) for part in parts_of(test)):
                    match part:
                        case Binary("==" | "!=", Var(compared), Const(value)):
                            stops[None if self._whole else block.section, compared].add(value)
            self._stops = {compared: sorted(values) for compared, values in stops.items()}
        return self._stops.get((None if self._whole else home.section, name), [])


def _ranks(onward: Mapping[int, tuple[int, ...]]) -> dict[int, tuple[int, int]]:
    """Each loop is settled before what it leads to, so that a store outside every loop is never widened."""
    finish = {index: position for position, index in enumerate(by_finish(onward))}
    return {index: (rank, -finish[index]) for rank, loop in enumerate(loops_in(onward)) for index in loop}


def with_ranges(program: Program, names: Collection[str], flow: Flow) -> tuple[Program, list[Variable]]:
    """The Program with these variables narrowed to what they are given, and any that have no bound."""
    variables = dict(program.variables)
    for name in names:
        variable = variables[name]
        low, high = (clamp(end, variable.low, variable.high) for end in flow.stored.get(name, _UNREACHED))
        variables[name] = replace(variable, low=low, high=high)
    unbounded = [
        variables[name]
        for name in variables
        if name in names and (variables[name].low == -LARGEST or variables[name].high == LARGEST)
    ]
    return replace(program, variables=variables), unbounded
