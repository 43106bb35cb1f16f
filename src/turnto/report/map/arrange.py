"""Order each layer so that few lines cross, and space it so that lines run straight."""

from bisect import bisect_right, insort
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter

_SWEEPS = 10
_SETTLING_ROUNDS = 12
_BOX_GAP = 14
_LINE_GAP = 10


@dataclass(eq=False, slots=True)
class Slot:
    """A place in a layer: for a box or, with no width, for a line that passes through."""

    layer: int
    width: int = 0
    above: list["Slot"] = field(default_factory=list)
    below: list["Slot"] = field(default_factory=list)
    x: float = 0  # Its rank in the layer, until the layer is spaced.

    def join(self, lower: "Slot") -> None:
        if lower not in self.below:
            self.below.append(lower)
            lower.above.append(self)


def arrange(slots: Sequence[Slot]) -> list[list[Slot]]:
    """Set each slot's `x`, and give the layers from the top down."""
    rows = min((_untangled(_first_order(slots, down), down) for down in (True, False)), key=lambda it: it[0])[
        1
    ]
    _space(rows)
    return rows


def _first_order(slots: Sequence[Slot], downwards: bool) -> list[list[Slot]]:
    """Depth first, which draws a tree with no crossing."""
    top = min(slot.layer for slot in slots)
    rows: list[list[Slot]] = [[] for _ in range(max(slot.layer for slot in slots) - top + 1)]
    stack = [slot for slot in reversed(slots) if not (slot.above if downwards else slot.below)]
    seen = set()
    while stack:
        slot = stack.pop()
        if slot not in seen:
            seen.add(slot)
            slot.x = len(rows[slot.layer - top])
            rows[slot.layer - top].append(slot)
            stack += reversed(slot.below if downwards else slot.above)
    return rows


def _untangled(rows: list[list[Slot]], downwards: bool) -> tuple[int, list[list[Slot]]]:
    best = (_crossings(rows), [row[:] for row in rows])
    for sweep in range(_SWEEPS):
        if not best[0]:
            break
        for row in rows if downwards else reversed(rows):
            _sort(row, downwards)
        for row in (*reversed(rows), *rows) if downwards else (*rows, *reversed(rows)):
            _swap_neighbours(row, even_ties=sweep % 4 >= 2)
        if (crossings := _crossings(rows)) < best[0]:
            best = (crossings, [row[:] for row in rows])
        downwards = not downwards
    return best


def _sort(row: list[Slot], downwards: bool) -> None:
    """By the mean rank of their neighbours. Those with none stay beside the slot to their left."""
    mean = -1.0
    for slot in row:
        if neighbours := slot.above if downwards else slot.below:
            mean = sum([other.x for other in neighbours]) / len(neighbours)
        slot.x = mean
    row.sort(key=attrgetter("x"))
    for rank, slot in enumerate(row):
        slot.x = rank


def _swap_neighbours(row: list[Slot], even_ties: bool) -> None:
    """Swapping at a tie gains nothing now, but lets a later sweep out of a rut."""
    for rank in range(len(row) - 1):
        left, right = row[rank], row[rank + 1]
        now = swapped = 0
        for ours, theirs in ((left.above, right.above), (left.below, right.below)):
            for one in ours:
                for other in theirs:
                    if one.x > other.x:
                        now += 1
                    elif one.x < other.x:
                        swapped += 1
        if now > swapped or (even_ties and now and now == swapped):
            row[rank], row[rank + 1] = right, left
            left.x, right.x = rank + 1, rank


def _crossings(rows: list[list[Slot]]) -> int:
    count = 0
    for row in rows:
        ends: list[float] = []
        for slot in row:
            for lower in slot.below:
                count += len(ends) - bisect_right(ends, lower.x)
            for lower in slot.below:
                insort(ends, lower.x)
    return count


def _space(rows: list[list[Slot]]) -> None:
    offsets = [_packed(row) for row in rows]
    for row, packed in zip(rows, offsets, strict=True):
        for slot, offset in zip(row, packed, strict=True):
            slot.x = offset - packed[-1] / 2
    order = list(zip(rows, offsets, strict=True))
    # Heeding one side at a time carries a shift through every layer in one pass.
    for above, below in ((1, 0), (0, 1), (1, 0), (0, 1), *[(1, 1)] * _SETTLING_ROUNDS):
        for row, packed in order:
            _settle(row, packed, above, below)
        order.reverse()
    _straighten(rows, offsets)


def _packed(row: list[Slot]) -> list[float]:
    """The centres, with the slots as close as they may be."""
    offsets = [0.0]
    for left, right in pairwise(row):
        gap = _BOX_GAP if left.width or right.width else _LINE_GAP
        offsets.append(offsets[-1] + (left.width + right.width) / 2 + gap)
    return offsets


def _settle(row: list[Slot], offsets: list[float], above: int, below: int) -> None:
    """Move each slot towards its neighbours, by least squares, keeping order and distance.

    Slots that would collide are pooled and move as one, as in isotonic regression.
    """
    pools: list[tuple[float, float, int]] = []  # Weighted sum of wishes, weight, size.
    for slot, offset in zip(row, offsets, strict=True):
        weight = 0.001
        pull = weight * slot.x
        for other in slot.above * above + slot.below * below:
            # A long line that wobbles is harder to follow than a short one that slants.
            tension = 1 if slot.width or other.width else 3
            weight += tension
            pull += tension * other.x
        pull, size = pull - weight * offset, 1
        while pools and pools[-1][0] * weight > pull * pools[-1][1]:
            earlier = pools.pop()
            pull, weight, size = pull + earlier[0], weight + earlier[1], size + earlier[2]
        pools.append((pull, weight, size))
    shifts = [pull / weight for pull, weight, size in pools for _ in range(size)]
    for slot, offset, shift in zip(row, offsets, shifts, strict=True):
        slot.x = shift + offset


def _straighten(rows: list[list[Slot]], offsets: list[list[float]]) -> None:
    """Put a slot right below the one that it follows from, if there is room."""
    for row, packed in zip(rows, offsets, strict=True):
        for rank in (*range(len(row)), *reversed(range(len(row)))):
            slot = row[rank]
            ahead = [
                other for other in slot.above if not (other.width or slot.width) or len(other.below) == 1
            ]
            if not ahead or (slot.width and len(slot.above) > 1):
                continue
            wish = min((other.x for other in ahead), key=lambda x: abs(x - slot.x))
            low = row[rank - 1].x + packed[rank] - packed[rank - 1] if rank else wish
            high = row[rank + 1].x + packed[rank] - packed[rank + 1] if rank + 1 < len(row) else wish
            if low - 0.01 <= wish <= high + 0.01 and abs(wish - slot.x) < 60:
                slot.x = wish
