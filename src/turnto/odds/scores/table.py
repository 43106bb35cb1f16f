"""A game's states with their values: own the kernels' memory, grow it within the budget, and watch the clock."""

import weakref
from collections.abc import Sequence

import numpy as np

from turnto.odds.kernel.graph import Indices, Reals
from turnto.odds.model.model import Model
from turnto.odds.native.entries import KEY
from turnto.odds.native.llvm import Machine
from turnto.odds.scores import searching as k
from turnto.odds.scores.leaves import EXTRA_WORDS, Leaves, leaves_of, tightened
from turnto.odds.search.budget import Budget, Halt, now
from turnto.program.program import Choice, Option

EFFORT = 1_000_000  # Leaves between looks at the clock.
_LOAD = 0.72
_MOST_STATES = 2**31 - 2
_BYTES_FOR_LEAF = 200  # Once listed, with all that is worked out from it.


class Table:
    def __init__(self, model: Model, budget: Budget, *, for_winning: bool = False) -> None:
        """`for_winning` makes a win worth a point, and nothing else worth any."""
        self.model, self.budget = tightened(model), budget
        self.expander = leaves_of(self.model)
        self.machine = Machine(self.expander.text, "expand")
        self.has_loops = False
        self._settled = 0
        words = self.model.layout.words
        self.figures = s = np.zeros(k.FIGURES, np.int64)
        self.keys = np.zeros((1024, words), np.int64)
        self.known = k.Known(
            np.zeros((1024, 2)), *(np.zeros(shape, np.int32) for shape in ((1024, 2), 1024, 1024))
        )
        self._index = np.zeros(2048, np.int64)
        self._frames = np.zeros((256, k.FRAME_WORDS), np.int64)
        self._entries = np.zeros((1024, KEY + words + EXTRA_WORDS), np.int64)
        self._fixed = {
            k.SCRATCH: np.zeros(self.expander.scratch, np.int64),
            k.BUFFER: np.zeros(words + EXTRA_WORDS, np.int64),
            k.LIKES: np.zeros(len(self.expander.options) + 1, np.int64),
        }
        s[k.WORDS], s[k.FOR_WINNING] = words, for_winning
        self._liking: Machine | None = None
        weakref.finalize(self, budget.release, id(self))
        self._note_arrays()

    @property
    def address(self) -> int:
        return self.figures.ctypes.data

    @property
    def states(self) -> int:
        return int(self.figures[k.USED])

    @property
    def met_open(self) -> bool:
        return bool(self.figures[k.MET_OPEN])

    def follow(self, liking: Machine) -> None:
        """Before any solving: take the best liked option, not the best. Of equals, the one that earns most at once."""
        self._liking = liking
        self.figures[k.LIKING] = liking.address

    def solve(self, key: Sequence[int], until: float) -> int:
        """Gives the state's number. Raises `Halt` if it is cut short, and can then be called again."""
        root = np.array(key, np.int64)
        while True:
            began = now()
            status = k.explore(self.address, self.known, self._frames, root.ctypes.data, EFFORT)
            if status == k.DONE:
                break
            self.serve(status)
            self.machine.spent(now() - began, until - now())
            self._note_arrays()
            self.budget.check(until)
            self.budget.report(f"{self.states:,} states")
        fresh = self.known.order[self._settled : self.states]
        waiting = fresh[np.isnan(self.known.worth[self._settled : self.states, 0])[fresh - self._settled]]
        if len(waiting):
            self.has_loops = True
            try:
                self._settle_loops(waiting.astype(np.int64), until)
            except MemoryError:
                raise Halt("memory") from None
        self._settled = self.states
        return k.number_of(self.address, root.ctypes.data)

    def _settle_loops(self, states: Indices, until: float) -> None:
        from turnto.odds.scores.loops import NO_ACTION, best_values  # Only a game with loops needs SciPy.

        leaves, (worth, reach, picks, _) = self.leaves(states), self.known
        nodes = np.full(self.states, -1, np.int32)
        nodes[states] = np.arange(len(states))
        is_end = leaves.target < 0
        inside = np.where(is_end, -1, nodes[leaves.target])
        is_solved = ~is_end & (inside < 0)

        def check() -> None:
            self.budget.check(until)
            self.budget.report(f"{self.states:,} states; solving the loops of {len(states):,}")

        gains = np.asarray(leaves.amount + np.where(is_solved, worth[leaves.target, 0], 0), float)
        found = best_values(leaves, inside, gains, check)
        worth[states, 0] = found.values
        worth[states, 1] = found.errors + worth[leaves.target[is_solved], 1].max(initial=0)
        picks[states] = np.where(found.policy == NO_ACTION, k.STUCK, leaves.option[found.policy])
        further = np.where(is_solved[:, None], reach[leaves.target], 0)
        falls, rises = leaves.amount + further[:, 0], leaves.amount + further[:, 1]
        reach[states] = -k.FURTHEST * (falls < 0).any(), k.FURTHEST * (rises > 0).any()

    def leaves(self, states: Sequence[int] | Indices) -> Leaves:
        """Of states that have been explored."""
        wanted, done, parts = np.asarray(states, np.int64), 0, [np.zeros((0, len(k.LISTED)), np.int64)]
        while done < len(wanted):
            rows = np.empty((max(len(self._entries), min(8 * len(wanted), 200_000)), len(k.LISTED)), np.int64)
            done, used = k.list_leaves(self.address, wanted, done, rows)
            parts.append(rows[:used])
            self.make_room(_BYTES_FOR_LEAF * sum(map(len, parts)))
            if not used:
                self.serve(k.NEEDS_ENTRIES)
        owner, option, weight, amount, at_once, target = np.concatenate(parts).T
        opens = (np.diff(owner, prepend=-1) != 0) | (np.diff(option, prepend=0) != 0)
        return Leaves(
            owner[opens],
            option[opens],
            at_once[opens],
            opens.cumsum() - 1,
            weight.view(float),
            amount,
            target,
        )

    def worth_of(self, leaves: Leaves) -> Reals:
        """Each action's, with best play afterwards."""
        return leaves.summed(
            leaves.amount + np.where(leaves.target < 0, 0, self.known.worth[leaves.target, 0])
        )

    def make_room(self, size: int) -> None:
        if size > self.budget.spare():
            raise Halt("memory")

    def serve(self, status: int) -> None:
        if status == k.NEEDS_ENTRIES:
            self._grow([self._entries], 2)
        elif status == k.NEEDS_FRAMES:
            self._grow([self._frames], 2)
        elif status == k.NEEDS_STATES and self.states >= _MOST_STATES:
            raise Halt("memory")
        elif status == k.NEEDS_STATES and self.states == len(self.keys):
            self._grow([self.keys, *self.known], 4 if self.states < 100_000 else 1.25)
        elif status == k.NEEDS_STATES:
            self.make_room(2 * self._index.nbytes)
            old, self._index = self._index, np.zeros(2 * len(self._index), np.int64)
            k.reindex(old, self._index, int(self.figures[k.SHIFT]) - 1)
        self._note_arrays()

    def _grow(self, arrays: Sequence["np.ndarray"], times: float) -> None:
        self.make_room(int((times - 1) * sum(array.nbytes for array in arrays)))
        for array in arrays:
            array.resize((int(times * len(array)), *array.shape[1:]), refcheck=False)

    def _note_arrays(self) -> None:
        s = self.figures
        held: dict[int, np.ndarray] = {
            k.INDEX: self._index,
            k.KEYS: self.keys,
            k.PICKS: self.known.picks,
            k.ENTRIES: self._entries,
        }
        for place, array in (held | self._fixed).items():
            s[place] = array.ctypes.data
        s[k.EXPAND], s[k.ENTRY_ROOM] = self.machine.address, len(self._entries)
        s[k.SHIFT] = 33 - len(self._index).bit_length()
        s[k.MOST_USED] = min(len(self.keys), int(_LOAD * len(self._index)), _MOST_STATES)
        arrays = (self._index, self.keys, *self.known, self._entries, self._frames)
        self.budget.hold(id(self), sum(array.nbytes for array in arrays))


def option_numbered(table: Table, number: int) -> tuple[int, Option]:
    """With its block."""
    index, place = table.expander.options[number]
    choice = table.model.program.blocks[index].end
    assert isinstance(choice, Choice)
    return index, choice.options[place]
