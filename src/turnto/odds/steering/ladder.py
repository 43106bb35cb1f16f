"""A ladder of relaxed books, each remembering more than the last, and the searches that climb it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from turnto.odds.model.model import Model, relaxed_model
from turnto.odds.native.llvm import signed
from turnto.odds.reduce.relax import DataFlow
from turnto.odds.search.budget import Budget
from turnto.odds.search.search import Engine, Words
from turnto.odds.steering.steered import Steered


@dataclass(frozen=True, slots=True)
class Rung:
    engine: Engine
    forgotten: frozenset[str]
    stops: tuple[int, ...]  # For each of the real game's stops, its own at that point.
    from_real: Words  # The projections onto its keys.
    to_last: Words | None  # And from them, onto those of the rung below.


class Ladder:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.rungs: list[Rung] = []

    @cached_property
    def flow(self) -> DataFlow:
        return DataFlow(self.engine.model.program, self.engine.model.pruned.order)

    def add(self, forgotten: frozenset[str]) -> None:
        real = self.engine.model
        model, stops = relaxed_model(real, forgotten)
        to_last = None
        if self.rungs:
            # Where several real stops are one here, they are worth the same, so any of them will do.
            below = dict(zip(stops, self.rungs[-1].stops, strict=True))
            to_last = _projection(
                model, self.rungs[-1].engine.model, map(below.get, range(len(model.stops.blocks)))
            )
        self.rungs.append(Rung(Engine(model), forgotten, stops, _projection(real, model, stops), to_last))


def _projection(source: Model, target: Model, stops: Iterable[int | None]) -> Words:
    """In the form that `kernel/steer.py` reads."""
    first = len(source.stops.blocks) + 1
    tables: list[int] = []
    places = {}
    for name, classes in target.classes.items():
        places[name] = first + len(tables)
        tables += (value - target.program.variables[name].low for value in classes.table)
    parts = [[0] if to is None else _part(source, stop, target, to, places) for stop, to in enumerate(stops)]
    starts = accumulate(map(len, parts), initial=first + len(tables))
    return np.array([*starts, *tables, *(word for part in parts for word in part)], np.int64)


def _part(source: Model, stop: int, target: Model, to: int, tables: Mapping[str, int]) -> list[int]:
    """Fields that go equally far, from one word to one word, go in one move."""
    masks: defaultdict[tuple[int, int, int, int, int], int] = defaultdict(int)
    for name in set(source.layout.live[stop]).intersection(target.layout.live[to]):
        old, new = source.layout.fields[name], target.layout.fields[name]
        table = (
            tables[name] if name in tables and target.stops.blocks[to] in target.classes[name].blocks else 0
        )
        for index in range(old.length or 1):
            (word, shift), (to_word, to_shift) = (divmod(one.position(index), 64) for one in (old, new))
            both = 0 if table else min(shift, to_shift)
            masks[word, shift - both, table, to_word, to_shift - both] |= (2**old.bits - 1) << both
    return [to + 1, *(word for move, mask in masks.items() for word in (*move[:2], signed(mask), *move[2:]))]


class Climber:
    """One thread's searches of the rungs, each steered by the one below."""

    def __init__(self, ladder: Ladder, budget: Budget, may_win: float) -> None:
        self.engine, self.rungs, self.budget, self.may_win = ladder.engine, ladder.rungs, budget, may_win
        self._probes: list[Steered] = []

    def probe(self, height: int) -> Steered:
        """A search of the real game, to ask what that rung hopes for."""
        for rung in self.rungs[len(self._probes) : height + 1]:
            below = self._probes[-1].relaxed if self._probes else None
            steering = (below, rung.to_last) if below and rung.to_last is not None else None
            relaxed = Steered(rung.engine, self.budget, self.may_win, steering)
            self._probes.append(Steered(self.engine, self.budget, self.may_win, (relaxed, rung.from_real)))
        return self._probes[height]

    def forget_from(self, height: int) -> None:
        del self._probes[height:]

    def real(self, tolerance: float) -> Steered:
        top = self.probe(len(self.rungs) - 1).relaxed
        assert top
        return Steered(self.engine, self.budget, self.may_win, (top, self.rungs[-1].from_real), tolerance)

    def searches(self) -> list[Steered]:
        return [probe.relaxed for probe in self._probes if probe.relaxed]
