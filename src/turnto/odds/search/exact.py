"""Work a solved game out again in fractions, following only the options that could be best."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from turnto.links.reach import loops_in
from turnto.odds.advice import branching
from turnto.odds.kernel.table import NO_PICK
from turnto.odds.model.goal import MAY_WIN
from turnto.odds.model.prune import loop_heads
from turnto.odds.search.search import Search
from turnto.play.game import STEP_LIMIT
from turnto.program.closures import Closure, as_closure
from turnto.program.expression import Expr, State, clamp
from turnto.program.program import Branch, Chance, Choice, Count, End, Ending, Fill, Jump, Roll, Store
from turnto.program.totals import ways_to_roll

Values = dict[str, int | tuple[int, ...]]
Node = tuple[int, tuple[int | tuple[int, ...], ...]]  # A stop, and the variables that matter there.
_ZERO, _ONE = Fraction(0), Fraction(1)


@dataclass(slots=True)
class _Action:
    gain: Fraction = _ZERO
    onward: dict[Node, Fraction] = field(default_factory=dict)


class Exact:
    """`search` has picks, and has solved the states to be asked for. With `mean`, they settle every choice."""

    def __init__(self, search: Search, check: Callable[[], None], *, mean: bool = False) -> None:
        self.search, self.check, self.mean = search, check, mean
        self.model = search.engine.model
        self.heads = loop_heads(self.model.program.blocks, self.model.pruned.order)
        self.laps = {head: self.model.aimed.lap(head) for head in self.heads}
        self._closures: dict[int, Closure] = {}  # By the id of an expression, which the model keeps alive.
        self.values: dict[Node, Fraction] = {}

    def value(self, state: State) -> Fraction:
        root = self._node(0, state)
        actions: dict[Node, list[_Action]] = {}
        onward: dict[Node, list[Node]] = {}
        waiting = [] if root in self.values else [root]
        while waiting:
            if (node := waiting.pop()) not in actions:
                self.check()
                actions[node] = self._actions(node)
                onward[node] = [
                    one for action in actions[node] for one in action.onward if one not in self.values
                ]
                waiting += onward[node]
        found = {node: place for place, node in enumerate(actions)}
        for loop in reversed(list(loops_in(onward))):
            # The last found go first, which makes for the least fill as they are taken out.
            self._solve(
                {node: actions.pop(node) for node in sorted(loop, key=found.__getitem__, reverse=True)}
            )
        return self.values[root]

    def work_out(self, expr: Expr, state: State) -> int:
        if id(expr) not in self._closures:
            self._closures[id(expr)] = as_closure(expr)
        return int(self._closures[id(expr)](state))

    def _solve(self, component: dict[Node, list[_Action]]) -> None:
        """Policy iteration. In fractions a tie is a tie, so it never changes to an option that only circles."""
        policy = {node: actions[0] for node, actions in component.items()}
        changed = True
        while changed:
            self._evaluate(policy)
            changed = False
            for node, actions in component.items():
                if (
                    len(actions) > 1
                    and self._worth(best := max(actions, key=self._worth)) > self.values[node]
                ):
                    policy[node], changed = best, True

    def _worth(self, action: _Action) -> Fraction:
        return sum((chance * self.values[node] for node, chance in action.onward.items()), action.gain)

    def _evaluate(self, policy: dict[Node, _Action]) -> None:
        """Takes the nodes out one by one, sending whatever led to each on to where it leads."""
        rows: dict[Node, _Action] = {}
        users: defaultdict[Node, set[Node]] = defaultdict(set)
        for node, action in policy.items():
            inside = {onward: chance for onward, chance in action.onward.items() if onward in policy}
            outside = {onward: chance for onward, chance in action.onward.items() if onward not in policy}
            rows[node] = _Action(self._worth(_Action(action.gain, outside)), inside)
            for onward in inside:
                users[onward].add(node)
        waiting = set(rows)
        for node, row in rows.items():
            self.check()
            waiting.remove(node)
            if again := row.onward.pop(node, _ZERO):
                row.gain = row.gain / (1 - again) if again < 1 else _ZERO
                row.onward = {onward: chance / (1 - again) for onward, chance in row.onward.items()}
            for user in users.pop(node, set()) & waiting:
                share = rows[user].onward.pop(node)
                rows[user].gain += share * row.gain
                for onward, chance in row.onward.items():
                    rows[user].onward[onward] = rows[user].onward.get(onward, _ZERO) + share * chance
                    users[onward].add(user)
        for node, row in reversed(rows.items()):
            self.values[node] = self._worth(row)

    def _node(self, stop: int, state: State) -> Node:
        return stop, tuple(state[name] for name in self.model.layout.live[stop])

    def _actions(self, node: Node) -> list[_Action]:
        stop, held = node
        state: Values = dict(zip(self.model.layout.live[stop], held, strict=True))
        end = self.model.program.blocks[self.model.stops.blocks[stop]].end
        if not isinstance(end, Choice):
            return [self._followed(list(self._ways(end, state, _ONE)))]
        key = self.model.key(state, stop)
        found = branching(self.search, key, fewest_options=1).choices
        options = found[0][1] if found else {}
        pick = self.search.pick(key)

        def start(number: int, chance: Fraction) -> tuple[int, Values, Fraction]:
            return end.options[self.search.engine.expander.options[number][1]].then, dict(state), chance

        if self.mean:
            taken = list(options) if pick == NO_PICK else [pick]
            return [self._followed([start(number, Fraction(1, len(taken))) for number in taken])]
        if pick == NO_PICK:
            return [_Action()]
        rivals = (
            number for number in options if number != pick and options[number].upper >= options[pick].lower
        )
        return [self._followed([start(number, _ONE)]) for number in (pick, *rivals)]

    def _followed(self, paths: list[tuple[int, Values, Fraction]]) -> _Action:
        action = _Action()
        while paths:
            index, state, chance = paths.pop()
            end, steps, landmark = None, 0, (-1, state)
            while (steps := steps + self.laps.get(index, 0)) <= STEP_LIMIT:
                if index in self.laps and steps > 64:
                    # Brent's method, as in the interpreter.
                    if landmark == (index, state):
                        break
                    if steps.bit_length() > (steps - self.laps[index]).bit_length():
                        landmark = index, dict(state)
                block = self.model.program.blocks[index]
                for statement in block.statements:
                    if isinstance(statement, Count):
                        action.gain += chance * self.work_out(statement.amount, state)
                    elif isinstance(statement, Store | Fill):
                        self._store(statement, state)
                if index in self.model.stop_at:
                    node = self._node(self.model.stop_at[index], state)
                    action.onward[node] = action.onward.get(node, _ZERO) + chance
                    break
                if isinstance(block.end, Jump):
                    index = block.end.then
                elif isinstance(block.end, Branch):
                    index = block.end.yes if self.work_out(block.end.test, state) else block.end.no
                else:
                    end = block.end
                    break
            if isinstance(end, Ending) and not self.mean:
                wins = end.outcome == "win" or (end.outcome in MAY_WIN and self.search.s["open"])
                action.gain += chance if wins else 0
            elif end:
                paths += self._ways(end, state, chance)
        return action

    def _ways(self, end: End, state: Values, chance: Fraction) -> Iterator[tuple[int, Values, Fraction]]:
        if isinstance(end, Jump):
            yield end.then, state, chance
        elif isinstance(end, Chance):
            out_of = self.work_out(end.out_of, state)
            times = clamp(self.work_out(end.times, state), 0, out_of)
            for way, count in ((end.yes, times), (end.no, out_of - times)):
                if count:
                    yield way, dict(state), chance * Fraction(count, out_of)
        elif isinstance(end, Roll):
            sides = self.work_out(end.sides, state)
            for total, count in ways_to_roll(end.count, sides, end.keep, end.lowest).items():
                yield end.then, {**state, end.into: total}, chance * Fraction(count, sides**end.count)

    def _store(self, statement: Store | Fill, state: Values) -> None:
        variable = self.model.program.variables[statement.name]
        exprs = statement.values if isinstance(statement, Fill) else (statement.value,)
        values = tuple(clamp(self.work_out(expr, state), variable.low, variable.high) for expr in exprs)
        if isinstance(statement, Store) and statement.index is not None:
            items = state[statement.name]
            assert isinstance(items, tuple)
            at = clamp(self.work_out(statement.index, state), 0, len(items) - 1)
            values = (*items[:at], *values, *items[at + 1 :])
        state[statement.name] = values[0] if variable.length is None else values
