"""The values that each small variable can have at each node, taken one variable at a time.

All the sets at a node make one integer, with a bit for each value of each variable. 0 is an unreachable node.
A total that the book limits is followed like a variable, so that a pack of eight is never thought to hold nine.
"""

from collections.abc import Callable, Iterator
from functools import cache
from heapq import heappop, heappush

from turnto.program.constructors import negation
from turnto.program.expression import Binary, Cond, Const, Expr, Not, Var, evaluate, names_in
from turnto.prove.model.characters import Cast
from turnto.prove.model.graph import START, Assign, Edge, Model
from turnto.prove.model.totals import Limit, Total, by_cases, limit_in, totals_in
from turnto.prove.queries.time_budget import Clock

MOST_VALUES = 128
_REACHED = 1
_MANY = 8  # Variables on an edge, past which it is quicker to look its result up.
_SPARE = 8  # How far above its limit a total is followed.
Sets = int
Transfer = Callable[[Sets], Sets]


class Fields:
    """Which bits stand for which values."""

    def __init__(self, model: Model) -> None:
        self.variables = variables = model.variables
        self.shift: dict[str, int] = {}
        self.mask: dict[str, int] = {}
        at = 1
        for name, variable in variables.items():
            count = variable.high - variable.low + 1
            if variable.length is None and count <= MOST_VALUES:
                self.shift[name], self.mask[name] = at, ((1 << count) - 1) << at
                at += count
        # By a test's identity, and whether it holds. The test is kept, or its id might be used again.
        self.restrictions: dict[tuple[int, bool], tuple[Expr, Transfer]] = {}
        self._steps: dict[tuple[Expr, str], dict[int, int]] = {}
        self.totals: dict[Total, _Tally] = {}
        for total, limit in totals_in(model).items():
            if limit + _SPARE < MOST_VALUES and all(name in self.mask for name, _ in total):
                self.totals[total] = _Tally(self, total, at, limit + _SPARE)
                at += limit + _SPARE + 1

    def bit(self, name: str, value: int) -> int:
        """0 for a value out of range, which no game stores."""
        offset = value - self.variables[name].low
        return 1 << self.shift[name] + offset & self.mask[name] if 0 <= offset < MOST_VALUES else 0

    def steps(self, value: Expr, name: str) -> dict[int, int]:
        """For each amount that an expression adds to its one variable, a bit for each value at which it does."""
        if (key := (value, name)) not in self._steps:
            steps = self._steps[key] = {}
            for at, old in enumerate(self.values(name, -1)):
                step = evaluate(value, {name: old}) - old
                steps[step] = steps.get(step, 0) | 1 << at
        return self._steps[key]

    def values(self, name: str, sets: Sets) -> Iterator[int]:
        variable, field = self.variables[name], (sets & self.mask[name]) >> self.shift[name]
        return (variable.low + offset for offset in range(field.bit_length()) if field >> offset & 1)


class _Tally:
    """The bits of a total. The last of them stands for `top` or more."""

    def __init__(self, fields: Fields, total: Total, shift: int, top: int) -> None:
        self._fields, self.weights, self._shift, self._top = fields, dict(total), shift, top
        self.zero, self._mask = 1 << shift, ((2 << top) - 1) << shift
        self._members = sum(fields.mask[name] for name in self.weights)
        self.bits = self._mask | self._members
        # For each highest total, the values of its members that would not fit in it.
        self._too_many = [
            sum(
                fields.bit(name, value)
                for name, weight in total
                for value in fields.values(name, -1)
                if value * weight > most and most < top
            )
            for most in range(top + 1)
        ]
        self._reach: dict[Sets, int] = {}

    def restriction(self, limit: Limit) -> Transfer:
        under = ((1 << max(limit.most + 1, 0)) - 1) << self._shift
        barred = under if limit.over else self._mask & ~under
        return lambda sets: self.agreeing(sets & ~barred)

    def agreeing(self, sets: Sets) -> Sets:
        """The total is no more than its members can add up to, and no member is more than the total."""
        if not sets & self._mask:
            return 0
        if (members := sets & self._members) not in self._reach:
            fields = self._fields
            self._reach[members] = sum(
                weight * (((members & fields.mask[name]) >> fields.shift[name]).bit_length() - 1)
                for name, weight in self.weights.items()
            )
        sets &= ~self._mask | ((2 << min(max(self._reach[members], 0), self._top)) - 1) << self._shift
        values = (sets & self._mask) >> self._shift
        return sets & ~self._too_many[values.bit_length() - 1] if values else 0

    def change(self, edge: Edge) -> Callable[[Sets, Sets], Sets]:
        """Takes the sets from before the edge and from after it, and puts the total right in the second."""
        stored = {assign.name: assign for assign in edge.assigns}
        names = sorted(edge.writes & self.weights.keys())
        gains = [(self.weights[name], _gains(name, stored.get(name), self._fields)) for name in names]

        def changed(before: Sets, after: Sets) -> Sets:
            least = most = 0
            for weight, gain in gains:
                low, high = gain(before)
                least, most = least + weight * low, most + weight * high
            old, new, top = (before & self._mask) >> self._shift, 0, self._top
            for step in range(max(least, -top), min(most, top) + 1):
                new |= old << step if step >= 0 else old >> -step
            if old >> top:
                new |= (2 << top) - (1 << min(max(top + least, 0), top))
            if new >> top or most >= top:
                new = new & (1 << top) - 1 | 1 << top
            return self.agreeing(after & ~self._mask | new << self._shift)

        return changed


def _gains(name: str, assign: Assign | None, fields: Fields) -> Callable[[Sets], tuple[int, int]]:
    """The least and the most that a store, or else a draw, can add to a variable."""
    value = assign.values[0] if assign and names_in(assign.values[0]) <= {name} else None

    variable, mask, shift = fields.variables[name], fields.mask[name], fields.shift[name]
    steps = {} if value is None else fields.steps(value, name)

    @cache
    def of_field(field: int) -> tuple[int, int]:
        if value is None:
            least, most = (variable.low + bits.bit_length() - 1 for bits in (field & -field, field))
            return -most, variable.high - least
        gains = [step for step, olds in steps.items() if olds & field]
        return min(gains), max(gains)

    return lambda sets: of_field((sets & mask) >> shift or 1)


def gains_of(edge: Edge, sets: Sets, fields: Fields) -> dict[str, tuple[int, int]]:
    """The least and the most that the edge adds to each variable whose new value depends on its old one alone."""
    sets = _restriction(edge.guard, fields)(sets)
    gains = {}
    for each in edge.assigns:
        variable = fields.variables[each.name]
        match each.values:
            case [_] if each.name in fields.mask and each.reads() <= {each.name}:
                gains[each.name] = _gains(each.name, each, fields)(sets)
            case [Binary("-", Var(each.name), Const(loss))]:
                gains[each.name] = -loss, -loss
            case [Const(value)] if variable.length is None:
                gains[each.name] = value - variable.high, value - variable.low
    return gains


def value_sets(model: Model, cast: Cast, fields: Fields, clock: Clock) -> tuple[list[Sets], list[Edge]]:
    """The sets at each node, and the edges that they do not rule out."""
    sets = [0] * model.size
    sets[START] = _at_start(cast, fields)
    transfers: dict[tuple[int, int, int], Transfer] = {}
    possible: set[Edge] = set()
    waiting, queued = [(0, 0, START)], {START}
    while waiting:
        sweep, place, node = heappop(waiting)
        queued.remove(node)
        clock.tick()
        for edge in model.leaving[node]:
            if edge.shape not in transfers:
                transfers[edge.shape] = _transfer(edge, fields)
            if after := transfers[edge.shape](sets[node]):
                possible.add(edge)
                if after & ~sets[edge.target]:
                    sets[edge.target] |= after
                    if edge.target not in queued:
                        queued.add(edge.target)
                        later = model.lateness[edge.target]
                        heappush(waiting, (sweep + (later <= place), later, edge.target))
    return sets, [edge for edge in model.edges if edge in possible]


def _at_start(cast: Cast, fields: Fields) -> Sets:
    sets = _REACHED + sum(tally.zero for tally in fields.totals.values())
    for name in fields.mask:
        first = fields.variables[name].first
        assert isinstance(first, int)
        starts = cast.starts.get(name, {first: cast.everyone})
        values = [value for value, who in starts.items() if who or not cast.whole]
        sets |= sum(fields.bit(name, value) for value in values)
    return sets


def _transfer(edge: Edge, fields: Fields) -> Transfer:
    restrict = _restriction(edge.guard, fields)
    results = [
        _results(assign.name, assign.values[0], fields)
        for assign in edge.assigns
        if assign.name in fields.mask
    ]
    written = sum(fields.mask.get(name, 0) for name in edge.writes)
    drawn = 0
    for draw in edge.draws:
        if draw.name in fields.mask:
            variable = fields.variables[draw.name]
            low = draw.low.value if isinstance(draw.low, Const) else variable.low
            high = draw.high.value if isinstance(draw.high, Const) else variable.high
            values = range(max(low, variable.low), min(high, variable.high) + 1)
            drawn |= sum(fields.bit(draw.name, value) for value in values)
    tallies = fields.totals.values()
    # With none of its members left, a pack cannot be too full.
    tested = [
        tally for tally in tallies if len(edge.tests) > 1 and len(tally.weights.keys() & edge.tests) > 1
    ]
    changes = [tally.change(edge) for tally in tallies if not edge.writes.isdisjoint(tally.weights)]

    def transfer(sets: Sets) -> Sets:
        sets = restrict(sets)
        for tally in tested:
            sets = tally.agreeing(sets)
        if not sets:
            return 0
        after = sets & ~written | drawn
        for result in results:
            if not (values := result(sets)):
                return 0
            after |= values
        for change in changes:
            after = after and change(sets, after)
        return after

    if len(edge.reads) + len(edge.writes) > _MANY:
        return _remembering(transfer, edge.reads | edge.writes, fields)
    return transfer if written or tested else restrict


def _remembering(transfer: Transfer, names: frozenset[str], fields: Fields) -> Transfer:
    """Most of what changes from one sweep to the next is of no concern to one edge."""
    concern = _REACHED + sum(fields.mask.get(name, 0) for name in names)
    for tally in fields.totals.values():
        concern |= 0 if names.isdisjoint(tally.weights) else tally.bits
    remembered, rest = cache(transfer), ~concern
    return lambda sets: (after := remembered(sets & concern)) and after | sets & rest


def _only_variable(expr: Expr, fields: Fields) -> str | None:
    names = names_in(expr)
    return name if len(names) == 1 and (name := names.pop()) in fields.mask else None


def _restriction(test: Expr, fields: Fields, holds: bool = True) -> Transfer:
    """Takes away values with which the test fails, and gives 0 if it must fail."""
    if (key := (id(test), holds)) not in fields.restrictions:
        fields.restrictions[key] = test, _restricting(test if holds else negation(test), fields)
    return fields.restrictions[key][1]


def _restricting(test: Expr, fields: Fields) -> Transfer:
    if isinstance(test, Const):
        return (lambda sets: sets) if test.value else (lambda _: 0)
    if name := _only_variable(test, fields):
        values = fields.values(name, -1)
        allowed = sum(fields.bit(name, value) for value in values if evaluate(test, {name: value}))
        kept = ~fields.mask[name] | allowed
        return lambda sets: sets & kept if sets & allowed else 0
    if (limit := limit_in(test)) and limit.total in fields.totals:
        return fields.totals[limit.total].restriction(limit)
    match by_cases(test) or test:
        case Binary("and" | "or" as op, left, right):
            is_both, holds = op == "and", True
        case Not(Binary("and" | "or" as op, left, right)):
            is_both, holds = op == "or", False
        case _:
            return lambda sets: sets
    one, other = _restriction(left, fields, holds), _restriction(right, fields, holds)
    return (lambda sets: other(one(sets))) if is_both else (lambda sets: one(sets) | other(sets))


def _results(name: str, value: Expr, fields: Fields) -> Transfer:
    """The values that can be stored."""
    if isinstance(value, Const):
        return lambda _: fields.bit(name, value.value)
    if source := _only_variable(value, fields):
        steps, mask, shift = fields.steps(value, source), fields.mask[source], fields.shift[source]
        apart = fields.variables[source].low - fields.variables[name].low

        @cache
        def mapped(field: int) -> Sets:
            results = 0
            for step, olds in steps.items():
                if (some := olds & field) and (by := step + apart) < MOST_VALUES:
                    results |= some << by if by >= 0 else some >> -by
            return results << fields.shift[name] & fields.mask[name]

        return lambda sets: mapped((sets & mask) >> shift)
    if isinstance(value, Cond):
        yes, no = _restriction(value.test, fields), _restriction(value.test, fields, False)
        one, other = _results(name, value.yes, fields), _results(name, value.no, fields)
        return lambda sets: ((some := yes(sets)) and one(some)) | ((rest := no(sets)) and other(rest))
    if fields.variables[name].kind == "truth":
        yes, no = _restriction(value, fields), _restriction(value, fields, False)
        return lambda sets: (yes(sets) and fields.bit(name, 1)) | (no(sets) and fields.bit(name, 0))
    return lambda _: fields.mask[name]
