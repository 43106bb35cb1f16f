"""Hand over what a reader buys in a shop, and ask them to make room for it where there is none.

All of a shop's wares share that question. With one each, a market of twenty wares in a book of a hundred things
would have two thousand options, and a few such markets would be most of the Program.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from turnto.compile.builtins.carrying import counted_by, drops, give_one, limits_on, most_of
from turnto.compile.builtins.holdings import total_of
from turnto.compile.builtins.offers import Answer, ask_among
from turnto.compile.lower.context import Context, Limit
from turnto.compile.lower.emitter import Label
from turnto.program.constructors import binary, negation
from turnto.program.expression import Const, Expr, Var
from turnto.program.program import Store


@dataclass(frozen=True, slots=True)
class _Purchase:
    ware: str
    is_wanted: Expr
    wider: Sequence[Limit]  # Those that it has yet to fit.
    pay: Callable[[], object]


@dataclass(frozen=True, slots=True)
class _Queue:
    """What may be waiting for room within one limit."""

    wanted: Var
    start: Label = field(default_factory=Label)
    purchases: list[_Purchase] = field(default_factory=list)


class Purchases:
    def __init__(self, c: Context) -> None:
        self._c = c
        self._queues: dict[Limit, _Queue] = {}

    def buy(self, ware: str, pay: Callable[[], object]) -> None:
        """`pay` runs unless the reader leaves it."""
        c, limits = self._c, limits_on(self._c, ware)
        for at, limit in enumerate(limits):
            if limit not in self._queues:
                self._queues[limit] = _Queue(c.emit.local("number", c.place))
            queue = self._queues[limit]
            number = Const(len(queue.purchases))
            queue.purchases.append(_Purchase(ware, binary("==", queue.wanted, number), limits[at + 1 :], pay))
            is_full = binary("<=", most_of(c, limit), total_of(c, counted_by(c, limit)))
            c.emit.when(is_full, partial(self._join, queue, number))
        give_one(c, ware, (), pay)

    def make_room(self, then: Label) -> None:
        """To be called once, where no path leads, after all the wares have been bought."""
        for limit, queue in self._queues.items():
            self._c.emit.land(queue.start)
            if self._c.emit.here is not None:
                self._ask(counted_by(self._c, limit), queue.purchases)
                self._c.emit.jump(then)

    def _join(self, queue: _Queue, number: Const) -> None:
        self._c.emit.add(Store(queue.wanted.name, number))
        self._c.emit.jump(queue.start)

    def _ask(self, names: Sequence[str], purchases: Sequence[_Purchase]) -> None:
        c, done = self._c, Label()
        leave = partial(c.emit.jump, done)
        answers = [
            Answer(f"Leave the {c.emit.variables[one.ware].label}", leave, one.is_wanted) for one in purchases
        ]
        # One of a kind is not given up for another of the same.
        counted = (one for one in purchases if c.emit.variables[one.ware].kind != "truth")
        answers += drops(c, names, {one.ware: negation(one.is_wanted) for one in counted})
        with c.changing(names):
            ask_among(c, answers, "You have no room for it.")
            for one in purchases:
                other = None if one is purchases[-1] else c.emit.fork(one.is_wanted)
                give_one(c, one.ware, one.wider, one.pay)
                c.emit.jump(done)
                c.emit.here = other
            c.emit.land(done)
