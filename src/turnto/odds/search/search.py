"""Run the kernels on one model: own their memory, grow it within the budget, and watch the clock."""

import ctypes
import math
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from turnto.odds.kernel import component, explore, table, walk
from turnto.odds.kernel.machine import SEARCH, callback
from turnto.odds.kernel.tree import STACK_WORDS
from turnto.odds.model.goal import MAY_WIN
from turnto.odds.model.model import Model
from turnto.odds.model.numbering import Numbering, numbering_of
from turnto.odds.native.entries import COUNTING, KEY, ROUNDED
from turnto.odds.native.llvm import Machine
from turnto.odds.native.successors import expander_of
from turnto.odds.result import Stop
from turnto.odds.search.budget import Budget, Halt, free_memory, now

Key = Sequence[int]
Words = NDArray[np.int64]

EFFORT = 1_000_000  # Entries between looks at the clock.
_FIRST_SLOTS = 4096
_MOST_SMALL = 600
_LOAD, _LAST_LOAD = 0.75, 0.88  # The second is for a table that can grow no more.
_SPARSE, _SPARSE_IF_SMALL = 4, 16  # How many times the slots that it needs a numbered table may have.
_LONGEST_WALK = 50_000
_LEAST_WALKING = 0.1  # Seconds between sweeps.
_MB = 2**20
_CALLBACK = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)


@dataclass(frozen=True, slots=True)
class Bounds:
    lower: float
    upper: float
    value: float | None = None  # The best estimate, if the state was solved.


def _explore(search: int, root: int, effort: int) -> int:
    return int(_CALLBACK(callback(explore.explore))(search, root, effort, 0))


def load_kernels(budget: Budget) -> None:
    """For a caller with a clock of its own, which should not count the compiling on a first run."""
    record, row = np.zeros(1, SEARCH), np.ones(2, np.int64)
    # A table whose one state is the root, and is solved.
    for name, value in {
        "rows": row.ctypes.data,
        "slots": 1,
        "words": 1,
        "key_mask": -1,
        "current": -1,
        "component": -1,
    }.items():
        record[name] = value
    with budget.watching():
        _explore(record.ctypes.data, row.ctypes.data, 0)
        table.value_of(record[0], row.ctypes.data)
        table.spread(record[0], 0)
    if budget.interrupted:
        raise KeyboardInterrupt


class Engine:
    """A model's successor function, as machine code."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.expander = expander_of(model)
        self.machine = Machine(self.expander.text, "expand")
        self.may_win = any(site.outcome in MAY_WIN for site in self.expander.sites)  # It has an open ending.

    @cached_property
    def numbering(self) -> Numbering | None:
        return numbering_of(self.model)


class Search:
    """The values of a model's states, worked out as they are asked for, and kept."""

    def __init__(
        self,
        engine: Engine,
        budget: Budget,
        *,
        mean: bool = False,
        may_win: float = 0,
        picks: bool = False,
        judging: bool = False,
        guide: "Search | None" = None,
    ) -> None:
        """The values are chances, or with `mean` the counter's. `may_win` is what an open ending is worth.

        With `picks` it keeps each state's best option, and with a `guide` it takes that search's.
        """
        self.engine, self.budget, self.guide = engine, budget, guide
        self.stopped: Stop | None = None
        self._slack = 0.0  # What large components may add to the error of any value.
        self._sweep_seconds = 0.0
        self.is_spent = False  # More walks can do no good.
        self.is_frugal = False  # Among several, so it must not set all the memory aside for itself.
        weakref.finalize(self, budget.release, id(self))
        layout, expander = engine.model.layout, engine.expander
        self._record = np.zeros(1, SEARCH)
        self._arrays: dict[str, Words] = {}
        self._root = np.zeros(layout.words, np.int64)
        s = self.s = self._record[0]
        s["words"], s["row"], s["picks"] = layout.words, layout.words + 1 + picks, picks
        s["note_shift"], s["key_mask"] = 64 - layout.spare, (1 << 64 - layout.spare) - 1
        s["stop_mask"] = 2**layout.stop_bits - 1
        # A full note then stands for about as much error as an exact answer may have.
        s["unit"] = max(2**22 >> layout.spare, 1)
        s["win"], s["open"], s["current"], s["component"] = not mean, may_win, -1, -1
        s["most_small"] = _MOST_SMALL
        s["unjudged"] = len(expander.options) * judging
        s["address"], s["guide"] = self.address, guide.address if guide else 0
        s["slots"], s["most_used"] = _FIRST_SLOTS, _FIRST_SLOTS * _LOAD
        s["entry_room"], s["member_room"], s["path_room"] = 1024, 128, 2
        self._hold("rows", _FIRST_SLOTS * s["row"])
        self._hold("entries", s["entry_room"] * (KEY + layout.words))
        self._hold("members", s["member_room"] * table.MEMBER_WORDS)
        self._hold("path", s["path_room"] * layout.words)
        self._hold("scratch", expander.scratch)
        self._arrays["scratch"][COUNTING] = mean
        self._hold("stack", (engine.model.stops.depth + 1) * STACK_WORDS)
        self._hold("marks", len(expander.options) + 1)

    @property
    def address(self) -> int:
        return self._record.ctypes.data

    @property
    def states(self) -> int:
        return int(self.s["used"])

    @property
    def met_open(self) -> bool:
        return bool(self.s["met_open"])

    @property
    def marks(self) -> Words:
        return self._arrays["marks"][:-1]

    def solve(self, key: Key, until: float, pause_at: float = math.inf) -> bool:
        """False if the work was cut short, now or earlier. From then on there are only bounds to be had.

        It is also false with `pause_at` states, and can then be called again.
        """
        root = self._at_root(key)
        try:
            while not self.stopped and self.states < pause_at:
                began = now()
                status = _explore(self.address, root, EFFORT)
                if status == explore.DONE:
                    return True
                self._serve(status, until)
                self._after(began, until, f"{self.states:,} states")
        except Halt as halt:
            self.stopped = halt.cause
        except MemoryError:
            self.stopped = "memory"
        return False

    def narrow(self, key: Key, until: float) -> None:
        """Spends the time on better bounds for a state that could not be solved.

        Walks add the states that matter most, and sweeps, which get a fifth of the time, pass their news on.
        """
        if not self.s["bounded"]:
            self._turn_to_bounds()
        with suppress(Halt, MemoryError):
            while self._walked(key, until, max(4 * self._sweep_seconds, _LEAST_WALKING)):
                self._sweep(key, until)
            self._sweep(key, until)

    def release(self) -> None:
        """Frees the table. The search is left as one that knows nothing, and has run out of memory."""
        s = self.s
        s["slots"], s["most_used"], s["used"] = _FIRST_SLOTS, _FIRST_SLOTS * _LOAD, 0
        s["numbering"] = 0
        self._hold("rows", _FIRST_SLOTS * s["row"])
        self.stopped = "memory"

    def _turn_to_bounds(self) -> None:
        s = self.s
        is_cramped = not s["numbering"] and self._most_slots() < 2 * s["slots"]
        table.turn_to_bounds(
            s, self._slack, min(0.3 * s["slots"] / (s["used"] + 1), 1) if is_cramped else 1.0
        )
        s["path_room"] = max(
            min(_LONGEST_WALK, int(self.budget.room * self.budget.share) // 400 // s["words"]), 2
        )
        self._hold("path", s["path_room"] * s["words"])
        s["member_room"] = s["path_room"]
        self._hold("members", s["member_room"] * table.MEMBER_WORDS)

    def _walked(self, key: Key, until: float, seconds: float) -> bool:
        """False if more walks can do no good: the bounds have met, the table is full, or time is short."""
        last = until - 1.5 * self._sweep_seconds
        end = min(now() + seconds, last)
        while True:
            began = now()
            status = walk.narrow(self.s, self._at_root(key), EFFORT)
            try:
                self._serve(status, until)
            except Halt as halt:
                self.is_spent = halt.cause == "memory"
                return False
            self._after(began, until, self._standing(key))
            self.is_spent = status == explore.DONE
            if status == explore.DONE or now() > end:
                return status != explore.DONE and now() < last

    def _sweep(self, key: Key, until: float) -> None:
        self.s["members_used"], first = 0, now()
        while walk.sweep(self.s, self._at_root(key), EFFORT) != explore.DONE:
            self._after(now(), until, self._standing(key))
        self._sweep_seconds = now() - first

    def _standing(self, key: Key) -> str:
        found = self.bounds(key)
        return f"between {found.lower:.2%} and {found.upper:.2%} so far"

    def bounds(self, key: Key) -> Bounds:
        low, high, error = table.value_of(self.s, self._at_root(key))
        if self.s["bounded"] or low != high:
            return Bounds(low, high)
        return self.around(low, error)

    def around(self, value: float, error: float | None = None) -> Bounds:
        """Bounds for a value that was worked out from the table, and may be out by the share `error`."""
        if error is None:
            error = (
                self.s["worst_note"] * self.s["unit"] + 2 * self._arrays["scratch"][ROUNDED]
            ) * table.ROUNDING
        if value in (0, math.inf) and not self._slack:
            return Bounds(value, value, value)
        reach = value * error * 1.01 + self._slack + (1e10 * table.LEAST if error else 0)
        most = 1.0 if self.s["win"] else math.inf
        return Bounds(max(float(value - reach), 0.0), min(float(value + reach), most), min(value, most))

    def between(self, least: float, most: float) -> Bounds:
        """Bounds for an option, from its worth by the table's lower bounds and by its upper."""
        return Bounds(least, most) if self.stopped else self.around(least)

    def look(self, key: Key) -> Words:
        """The three copies of a state's tree that `walk.look` makes."""
        while (count := walk.look(self.s, self._at_root(key))[0]) == walk.NO_ROOM:
            self._serve(explore.NEEDS_ENTRIES, math.inf)
        width = KEY + int(self.s["words"])
        return self._arrays["entries"][: 3 * count * width].reshape(3, count, width).copy()

    def pick(self, key: Key) -> int:
        return table.picked(self.s, self._at_root(key))

    def sample(self, key: Key, games: int, effort: int) -> tuple[int, Words]:
        """The number of games played, and of those that finished at each site."""
        while True:
            finishes = np.zeros(len(self.engine.expander.sites), np.int64)
            played = walk.sample(self.s, self._at_root(key), games, effort, finishes)
            if played != walk.NO_ROOM:
                return played, finishes
            self._serve(explore.NEEDS_ENTRIES, math.inf)

    def _at_root(self, key: Key) -> int:
        self._root[:] = key
        self.s["expand"] = self.engine.machine.address
        return self._root.ctypes.data

    def _after(self, began: float, until: float, doing: str) -> None:
        self.budget.check(until)
        self.budget.report(doing)
        self._spend(now() - began, until - now())

    def _spend(self, seconds: float, left: float) -> None:
        self.engine.machine.spent(seconds, left)
        self.s["expand"] = self.engine.machine.address

    def _serve(self, status: int, until: float) -> None:
        if status == explore.NEEDS_ROWS:
            self._grow_table()
        elif status == explore.NEEDS_ENTRIES:
            self._grow("entries", "entry_room")
        elif status == explore.NEEDS_MEMBERS:
            self._grow("members", "member_room")
        elif status == explore.NEEDS_SOLVING and not self._solved_first_small():
            self._solve_component(until)

    def _solved_first_small(self) -> bool:
        if self.s["solve_small"]:
            return False
        self.s["solve_small"] = callback(component.settle_if_small)
        return bool(_CALLBACK(int(self.s["solve_small"]))(self.address, int(self.s["component"]), 0, 0))

    def _solve_component(self, until: float) -> None:
        from turnto.odds.search.cycles import BYTES_FOR_ENTRY, Limits, solve_component

        s, first = self.s, int(self.s["component"])
        entries = s["entries_used"] - self._arrays["members"][first * table.MEMBER_WORDS + table.START]
        room = self._spare() - BYTES_FOR_ENTRY * int(entries)
        if room < 0:
            raise Halt("memory")

        def check() -> None:
            self.budget.check(until)
            self.budget.report(f"{self.states:,} states; solving a loop of {s['members_used'] - first:,}")

        graph, options = component.flatten(s, first)
        found = solve_component(graph, *component.roundings_in(s, first), Limits(room, check, bool(s["win"])))
        self._slack += found.slack
        component.settle(s, first, found.values, found.policy, options, found.roundings)

    def _hold(self, name: str, words: int, kept: int = 0) -> None:
        array = np.zeros(words, np.int64)
        array[:kept] = self._arrays[name][:kept] if kept else 0
        self._arrays[name] = array
        self.s[name] = array.ctypes.data
        self._count_held()

    def _count_held(self) -> None:
        """The table's array is far larger than its slots, but the system lends only what is touched."""
        others = sum(array.nbytes for name, array in self._arrays.items() if name != "rows")
        self.budget.hold(id(self), others + 8 * int(self.s["slots"] * self.s["row"]))

    def _spare(self) -> int:
        """Other programs may have taken memory since the budget was set."""
        spare = self.budget.spare()
        return spare if self.budget.room - spare < 16 * _MB else min(spare, int(free_memory() * 0.8))

    def _grow(self, name: str, room: str) -> None:
        old = self._arrays[name]
        each = len(old) // int(self.s[room])
        count = min(2 * int(self.s[room]), self._spare() // (8 * each))
        if count < 1.1 * self.s[room]:
            raise Halt("memory")
        self._hold(name, count * each, len(old))
        self.s[room] = count

    def _most_slots(self) -> int:
        """Some room is always left for the stacks."""
        return int(
            self.s["slots"]
            + (self._spare() - int(self.budget.room * self.budget.share) // 25) // (8 * self.s["row"])
        )

    def _grow_table(self) -> None:
        s = self.s
        old, row, most = int(s["slots"]), int(s["row"]), self._most_slots()
        size = 8 * old * row
        slots = min(int(old * self._growth(size)), most)
        numbering = None if self.is_frugal or s["numbering"] else self.engine.numbering
        if numbering:
            # Each row may have to wait elsewhere for its new slot.
            fitting = min(slots * (_SPARSE_IF_SMALL if size < 8 * _MB else _SPARSE), most - 2 * old)
            if numbering.count < fitting:
                self._number_table(numbering)
                return
        if slots < 1.05 * old:
            if s["most_used"] >= int(old * _LAST_LOAD):
                raise Halt("memory")
            s["most_used"] = int(old * _LAST_LOAD)
            return
        if self.is_frugal and size > 32 * _MB:
            self._arrays["rows"].resize(slots * row, refcheck=False)
            s["rows"] = self._arrays["rows"].ctypes.data
        elif slots * row > len(self._arrays["rows"]):
            self._reserve(slots * row, (slots if size < _MB // 4 or self.is_frugal else most) * row)
        s["slots"], s["most_used"] = slots, int(slots * _LOAD)
        self._count_held()
        table.spread(s, old)

    def _growth(self, size: int) -> float:
        if size < 20 * _MB:
            return 4
        return 2 if size < (100 if self.is_frugal else 400) * _MB else 1.25 + self.is_frugal / 4

    def _number_table(self, numbering: Numbering) -> None:
        s = self.s
        old, row = int(s["slots"]), int(s["row"])
        slots = max(numbering.count + 1, old)  # A look for a key must end at an empty one.
        if slots * row > len(self._arrays["rows"]):
            self._reserve(slots * row, slots * row)
        s["slots"], s["most_used"] = slots, slots - 1
        self._hold("numbering", len(numbering.recipe))
        self._arrays["numbering"][:] = numbering.recipe
        table.spread(s, old)

    def _reserve(self, least: int, wanted: int) -> None:
        kept = int(self.s["slots"] * self.s["row"])
        if 8 * kept > self._spare() - 8 * (least - kept) and kept > _MB:
            raise Halt("memory")
        while True:
            try:
                return self._hold("rows", wanted, kept)
            except MemoryError:
                if wanted == least:
                    raise
                wanted = max(wanted * 2 // 3, least)
