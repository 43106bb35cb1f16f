"""A search that asks a relaxed book's search what each option can at most be worth."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from turnto.odds.kernel import explore, steer, walk
from turnto.odds.kernel.machine import callback
from turnto.odds.kernel.table import ROUNDING
from turnto.odds.native.entries import KEY, STATE
from turnto.odds.search.budget import Budget, Halt, now
from turnto.odds.search.search import EFFORT, Bounds, Engine, Key, Search, Words


class Steered(Search):
    """Its values are those of a strategy that can be played. The best is at most `excess` better."""

    def __init__(
        self,
        engine: Engine,
        budget: Budget,
        may_win: float,
        relaxed: "tuple[Steered, Words] | None" = None,
        tolerance: float = 0,
    ) -> None:
        """`relaxed` comes with the projection onto its keys. An option that may gain `tolerance` is still dropped."""
        super().__init__(engine, budget, may_win=may_win)
        s, layout = self.s, engine.model.layout
        self.is_frugal = True
        self._hold("asked", layout.words)
        self._counted = 0
        self.looking_until = 0.0
        self.relaxed = relaxed[0] if relaxed else None
        if relaxed:
            self._projection = relaxed[1]
            s["relaxed"], s["projection"] = relaxed[0].address, relaxed[1].ctypes.data
            s["steer"], s["explore"] = callback(steer.steer), callback(explore.explore)
            s["tolerance"] = tolerance

    def chain(self) -> Iterator["Steered"]:
        """This search, and each that is more relaxed."""
        yield self
        if self.relaxed:
            yield from self.relaxed.chain()

    @property
    def excess(self) -> float:
        return float(self.s["dropped"]) + self.relaxed.doubt if self.relaxed else 0.0

    @property
    def doubt(self) -> float:
        """By how much any value may fall short of the best."""
        return float(self.excess + self._slack + 1.01 * self.s["worst_note"] * self.s["unit"] * ROUNDING)

    def around(self, value: float, error: float | None = None) -> Bounds:
        found = super().around(value, error)
        return Bounds(found.lower, min(found.upper + self.excess, 1.0), found.value)

    def bounds(self, key: Key) -> Bounds:
        found = super().bounds(key)
        return self.between(found.lower, found.upper) if self.s["bounded"] else found

    def between(self, least: float, most: float) -> Bounds:
        doubt = self.relaxed.doubt if self.relaxed else 0
        return Bounds(super().around(least).lower, min(super().around(most).upper + doubt, 1.0))

    def narrow(self, key: Key, until: float) -> None:
        self.s["hope_of"] = callback(steer.hope_of)
        super().narrow(key, until)

    def look(self, key: Key) -> Words:
        """The search may have dropped the options. Until `looking_until`, they are solved after all."""
        self.s["hope_of"] = 0
        tree = super().look(key)[0]
        self.s["hope_of"] = callback(steer.hope_of)
        with suppress(Halt):
            for onward in tree[tree[:, 0] == STATE, KEY:].tolist():
                self.budget.check(self.looking_until)
                self.hope(onward, self.looking_until)
                self.solve(onward, self.looking_until)
        self.s["excess"], self.s["status"] = (
            self.excess,
            explore.DONE if now() < self.looking_until else explore.PAUSED,
        )
        return super().look(key)

    def sample(self, key: Key, games: int, effort: int) -> tuple[int, Words]:
        self.s["hope_of"] = 0
        return super().sample(key, games, effort)

    def hope(self, key: Key, until: float, most_states: float = math.inf) -> float:
        """The state's value in the relaxed book, which may take `most_states` there."""
        while True:
            began = now()
            status, hope = steer.hope_for(self.s, self._at_root(key), EFFORT)
            if status == explore.DONE:
                return hope
            self._help(status, began, until, most_states)

    def step(self, key: Key, until: float, most_states: float = math.inf) -> tuple[float, list[int] | None]:
        """The mean hope after one real step by the most hopeful options; and a state that it led to, if any."""
        while True:
            began = now()
            status, mean, goes_on = steer.step(self.s, self._at_root(key), EFFORT)
            if status == explore.DONE:
                return mean, self._arrays["path"][: len(key)].tolist() if goes_on else None
            self._help(explore.NEEDS_ENTRIES if status == walk.NO_ROOM else status, began, until, most_states)

    def _help(self, status: int, began: float, until: float, most_states: float) -> None:
        assert self.relaxed
        self._serve(status, until)
        self._after(began, until, "solving a simpler game, to steer by")
        if self.relaxed.states > most_states:
            raise Halt("memory")

    def _at_root(self, key: Key) -> int:
        if self.relaxed and not self.relaxed.s["expand"]:
            self._spend(0, 0)
        return super()._at_root(key)

    def _spend(self, seconds: float, left: float) -> None:
        """The time is shared out by the states that each search has gained."""
        gains = np.array([one.states - one._counted for one in self.chain()])
        for one, share in zip(self.chain(), gains / max(gains.sum(), 1), strict=True):
            Search._spend(one, seconds * share, left)
            one._counted = one.states

    def _serve(self, status: int, until: float) -> None:
        if status == explore.NEEDS_HOPE and self.relaxed:
            self.s["status"] = explore.DONE
            self.relaxed._serve(int(self.relaxed.s["status"]), until)
        else:
            super()._serve(status, until)
