"""Step through the graph with values that are known only to lie within bounds, as an unread effect leaves them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

from turnto.program.constructors import given
from turnto.program.expression import FALSE, Const, Expr, clamp, names_in, parts_of
from turnto.program.intervals import Interval, Intervals, Known, hull
from turnto.prove.concrete.functions import Function, State
from turnto.prove.concrete.run import Runner, Visit
from turnto.prove.model.graph import UNSURE, Edge


@dataclass(frozen=True, slots=True)
class Box:
    """All the states that agree with `state`, but for the `loose` variables. A list's bounds are for every item."""

    node: int
    state: State
    loose: Known
    who: int  # The characters who can all have come here alike,
    leader: int  # and the one whose skills the state holds.


@dataclass(frozen=True, slots=True)
class _Test:
    sure: Expr  # An edge's, as the Program has it: with no flag of doubt raised.
    names: frozenset[str]
    holds: Function


class Boxes:
    """For the wide reading."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._model = runner, runner.model
        self._intervals = Intervals(self._model.variables)
        self._intervals.ignored = set()
        self._flags = {name: slot for name, slot in self._model.slots.items() if name.startswith(UNSURE)}
        self._unraised = dict.fromkeys(self._flags, 0)
        self._weights: dict[int, int] = {}
        self._tests: dict[int, _Test] = {}

    def start(self, who: int) -> Box:
        """It stands for everyone, until a skill is tested."""
        visit = self._runner.start(who)
        return Box(visit.node, visit.state, {}, self._runner.cast.everyone, who)

    def around(self, visit: Visit) -> Box:
        """A visit of the narrow reading."""
        doubted = [name for name, slot in self._flags.items() if visit.state[slot]]
        loose = {own: self._intervals.ranges[own] for own in (name.removeprefix(UNSURE) for name in doubted)}
        state = self._runner.changed(visit.state, dict.fromkeys(doubted, 0))
        return Box(visit.node, state, loose, 1 << visit.who, visit.who)

    def weight(self, node: int) -> int:
        """How much work a step from here may take."""
        if node not in self._weights:
            edges = self._model.leaving[node]
            parts = sum(1 for edge in edges for _ in parts_of(self._test(edge).sure))
            self._weights[node] = 1 + parts // 3 + sum(len(edge.writes) // 4 for edge in edges)
        return self._weights[node]

    def open_edges(self, box: Box) -> list[Edge]:
        """Those that are open in every state of the box."""
        return [edge for edge in self._model.leaving[box.node] if self._is_sure(box, self._test(edge))]

    def cases(self, box: Box) -> list[tuple[Edge, Box]]:
        """Edges of which one is always open, each with a box that holds the states for it. Or none."""
        edges = self._model.leaving[box.node]
        box = self._agreeing(box, {name for edge in edges for name in edge.needs})
        if all(edge.asked for edge in edges):
            return [(edge, box) for edge in edges]
        cases: list[tuple[Edge, Box]] = []
        rest: Box | None = box
        for edge in edges:
            if rest and edge.sure != FALSE and not edge.is_action:
                if within := self._given(rest, self._test(edge), True):
                    cases.append((edge, within))
                rest = self._given(rest, self._test(edge), False)
        # The ways out of a branch leave no state out, even where bounds cannot show it.
        is_branch = not any(edge.act or edge.mark or edge.sure == FALSE for edge in edges)
        return cases if not rest or is_branch else []

    def after(self, box: Box, edge: Edge, random: Random) -> Box | None:
        """With one throw of its dice, if it has any. None if no throw is possible in every state."""
        slots, move = self._model.slots, self._runner.step(edge)
        box = self._agreeing(box, edge.needs)
        values, loose = (
            list(box.state),
            {name: each for name, each in box.loose.items() if name not in edge.writes},
        )
        for assign, (slot, value) in zip(edge.assigns, move.assigns, strict=True):
            if assign.name in self._flags:
                continue
            values[slot] = value(box.state)
            if box.loose and not assign.reads().isdisjoint(box.loose):
                bounds = [self._bounds(box, each) for each in assign.values]
                is_whole = self._model.variables[assign.name].length is None
                loose[assign.name] = bounds[0] if is_whole else self._intervals.ranges[assign.name]
        for draw in edge.draws:
            low, high = self._bounds(box, draw.low), self._bounds(box, draw.high)
            if edge.unread:
                loose[draw.name] = low[0], high[1]
            elif low[1] > high[0]:
                return None
            else:
                values[slots[draw.name]] = random.randint(low[1], high[0])
        return self._tidied(Box(edge.target, tuple(values), loose, box.who, box.leader), edge.writes)

    def joined(self, boxes: Sequence[Box]) -> Box:
        first, *others = boxes
        loose, who = dict(first.loose), first.who
        for other in others:
            who &= other.who
            for name, ours, theirs in zip(self._model.variables, first.state, other.state, strict=True):
                if ours != theirs or name in loose or name in other.loose:
                    loose[name] = hull(loose.get(name) or self._own(first, name), self._own(other, name))
        return Box(first.node, first.state, loose, who, first.leader)

    def health(self, box: Box, vital: dict[str, int]) -> int:
        """At the worst."""
        return sum(self._own(box, name)[sign < 0] * sign for name, sign in vital.items())

    def _agreeing(self, box: Box, names: Iterable[str]) -> Box:
        starts, own = self._runner.cast.starts, box.who
        for name in starts.keys() & names:
            own &= next(those for those in starts[name].values() if those >> box.leader & 1)
        return box if own == box.who else replace(box, who=own)

    def _own(self, box: Box, name: str) -> Interval:
        value = box.state[self._model.slots[name]]
        return box.loose.get(name) or (
            (min(value), max(value)) if isinstance(value, tuple) else (value, value)
        )

    def _test(self, edge: Edge) -> _Test:
        if id(edge.sure) not in self._tests:
            sure = given(edge.sure, self._unraised) if self._flags else edge.sure
            self._tests[id(edge.sure)] = _Test(sure, frozenset(names_in(sure)), self._runner.function(sure))
        return self._tests[id(edge.sure)]

    def _is_sure(self, box: Box, test: _Test) -> bool:
        return (
            bool(test.holds(box.state))
            if test.names.isdisjoint(box.loose)
            else not self._given(box, test, False)
        )

    def _known(self, box: Box, names: Iterable[str]) -> Known:
        return {name: self._own(box, name) for name in names}

    def _bounds(self, box: Box, expr: Expr) -> Interval:
        if isinstance(expr, Const):
            return expr.value, expr.value
        return self._intervals.of(expr, self._known(box, names_in(expr)))

    def _given(self, box: Box, test: _Test, holds: bool) -> Box | None:
        known = self._intervals.given(test.sure, holds, self._known(box, test.names))
        if known is None:
            return None
        narrower = {name: each for name, each in known.items() if name in box.loose}
        return self._tidied(replace(box, loose=box.loose | narrower), narrower)

    def _tidied(self, box: Box, names: Iterable[str]) -> Box:
        """No store leaves a variable's range, and a number with one value left is loose no longer."""
        if box.loose.keys().isdisjoint(names):
            return box
        loose, fixed = dict(box.loose), {}
        for name in box.loose.keys() & names:
            (low, high), (least, most) = loose[name], self._intervals.ranges[name]
            low, high = loose[name] = clamp(low, least, most), clamp(high, least, most)
            if low == high and self._model.variables[name].length is None:
                fixed[name] = loose.pop(name)[0]
        return replace(box, state=self._runner.changed(box.state, fixed) if fixed else box.state, loose=loose)
