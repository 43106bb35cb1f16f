"""The solver's slow twin: every die of the Program as written, every state a node, and all in fractions."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

from turnto.program.expression import clamp, evaluate
from turnto.program.goal import Goal
from turnto.program.liveness import Liveness
from turnto.program.program import (
    Branch,
    Chance,
    Choice,
    Count,
    Ending,
    Enter,
    Fill,
    Jump,
    Pick,
    Require,
    Roll,
    Store,
)

WIN, LOSS, OPEN = "win", "loss", "open"


@cache
def totals(count, sides, keep=0, lowest=1):
    rolls = product(range(lowest, lowest + sides), repeat=count)
    return Counter(sum(sorted(faces, reverse=keep > 0)[: abs(keep) or None]) for faces in rolls)


class Slow:
    """A node is a block about to run, the live variables, and the sections of `via` that were entered."""

    def __init__(self, program, goal=None, character=None, counter=None):
        self.program, self.goal, self.character, self.counter = program, goal or Goal(), character, counter
        self.live = cache(Liveness(program).at_start)
        self.start = self.node(0, {name: one.first for name, one in program.variables.items()}, frozenset())
        self.actions, self.earned = {}, Counter()
        waiting = [self.start]
        while waiting:
            node = waiting.pop()
            if node not in self.actions and node not in (WIN, LOSS, OPEN):
                self.actions[node] = self.step(node)
                waiting += [onward for action in self.actions[node] for _, onward in action]

    def node(self, index, state, via):
        return index, tuple((name, state[name]) for name in self.live(index)), via

    def step(self, node):
        """A list of actions, each a list of chances and the nodes that they lead to."""
        index, held, via = node
        state = {name: one.first for name, one in self.program.variables.items()} | dict(held)
        block, goal = self.program.blocks[index], self.goal
        for statement in block.statements:
            match statement:
                case Store(name, value, None):
                    state[name] = evaluate(value, state)
                case Store(name, value, at):
                    items = list(state[name])
                    items[clamp(evaluate(at, state), 0, len(items) - 1)] = evaluate(value, state)
                    state[name] = tuple(items)
                case Fill(name, values):
                    state[name] = tuple(evaluate(value, state) for value in values)
                case Count(counter, amount) if counter == self.counter:
                    self.earned[node] += evaluate(amount, state)
                case Require(test) if not evaluate(test, state):
                    return [[(1, LOSS)]]
                case Enter(section):
                    via |= {section} & set(goal.via)
                    if section in goal.avoid:
                        return [[(1, LOSS)]]
                    if section in goal.sections and via == set(goal.via):
                        return [[(1, WIN)]]

        def to(way, **changes):
            return self.node(way, state | changes, via)

        match block.end:
            case Jump(then):
                return [[(1, to(then))]]
            case Branch(test, yes, no):
                return [[(1, to(yes if evaluate(test, state) else no))]]
            case Chance(times, out_of, yes, no):
                chance = clamp(Fraction(evaluate(times, state), evaluate(out_of, state)), 0, 1)
                return [[(share, to(way)) for share, way in ((chance, yes), (1 - chance, no)) if share]]
            case Roll(into, count, sides, then, keep, lowest):
                ways = totals(count, evaluate(sides, state), keep, lowest)
                return [[(Fraction(n, ways.total()), to(then, **{into: total})) for total, n in ways.items()]]
            case Choice(options):
                ways = [one for one in options if evaluate(one.open, state)]
                return [[(1, to(one.then) if evaluate(one.sure, state) else OPEN)] for one in ways] or [
                    [(1, LOSS)]
                ]
            case Pick(then):
                skills = dict.fromkeys(self.character.skills, 1)
                return [[(1, to(then, **skills, character=self.character.number))]]
            case Ending("win"):
                return [[(1, WIN if not goal.sections and via == set(goal.via) else LOSS)]]
            case Ending("lose" | "end"):
                return [[(1, LOSS)]]
        return [[(1, OPEN)]]

    def chance(self, may_win=0):
        """Policy iteration, from the first option everywhere."""
        ends = {WIN: 1, LOSS: 0, OPEN: may_win}
        policy = {node: actions[0] for node, actions in self.actions.items()}
        while True:
            values = solved(policy, ends, Counter())

            def worth(action, values=values):
                return sum(share * values[onward] for share, onward in action)

            best = {
                node: max(actions, key=worth) for node, actions in self.actions.items() if len(actions) > 1
            }
            better = {node: action for node, action in best.items() if worth(action) > values[node]}
            if not better:
                return values[self.start]
            policy |= better

    def mean(self):
        """For a game with no choices that surely ends."""
        policy = {node: action for node, (action,) in self.actions.items()}
        return solved(policy, dict.fromkeys((WIN, LOSS, OPEN), 0), self.earned)[self.start]


def solved(policy, ends, earned):
    """Gaussian elimination. What can only go round in a circle is worth 0."""
    rows, users = {}, {node: set() for node in policy}
    for node, action in policy.items():
        rows[node] = Counter({None: Fraction(earned[node])})
        for share, onward in action:
            if onward in ends:
                rows[node][None] += share * ends[onward]
            else:
                rows[node][onward] += share
                users[onward].add(node)
    done = {}
    for node in [
        node for many in (False, True) for node in reversed(policy) if (len(policy[node]) > 1) == many
    ]:
        row = done[node] = rows.pop(node)
        if again := row.pop(node, 0):
            for onward in row:
                row[onward] = row[onward] / (1 - again) if again < 1 else 0
        for user in users[node] & rows.keys():
            share = rows[user].pop(node)
            for onward, weight in row.items():
                rows[user][onward] += share * weight
                users.get(onward, set()).add(user)
    values = {None: 1, **ends}
    for node, row in reversed(done.items()):
        values[node] = sum(weight * values[onward] for onward, weight in row.items())
    return values
