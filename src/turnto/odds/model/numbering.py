"""Number all the states that a game with few variables could have, so that each has a slot of its own.

States that differ a little then lie side by side. In a hashed table, each new one is a wait for main memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from turnto.odds.model.model import Model
from turnto.program.expression import clamp
from turnto.program.intervals import Interval, Intervals, hull
from turnto.program.program import Fill, Roll, Store

_MOST_STATES = 2**40


@dataclass(frozen=True, slots=True)
class Numbering:
    """`recipe` holds where each stop's part begins. A part is a number to start from, terms to add, and 0.

    A term is a mask, a shift and a multiplier, for one field of the key.
    """

    count: int
    recipe: tuple[int, ...]


def numbering_of(model: Model) -> Numbering | None:
    """None if there are far too many."""
    layout = model.layout
    if layout.words > 1:
        return None
    spans, count, parts = _spans(model), 0, []

    def rank(name: str) -> tuple[bool, int]:
        """The first is counted fastest. A function's own variables change most often."""
        return model.program.variables[name].role != "local", spans[name][1] - spans[name][0]

    for live in layout.live:
        first, size, terms = count, 1, list[int]()
        for name in sorted(live, key=rank):
            field, (low, high) = layout.fields[name], spans[name]
            for index in range(field.length or 1) if low < high else ():
                terms += 2**field.bits - 1, field.position(index), size
                first -= (low - field.low) * size
                size *= high - low + 1
        count += size
        if count > _MOST_STATES or -first > _MOST_STATES:
            return None
        parts.append([first, *terms, 0])
    starts = accumulate(map(len, parts[:-1]), initial=len(parts))
    return Numbering(count, (*starts, *(word for part in parts for word in part)))


def _spans(model: Model) -> dict[str, Interval]:
    """What each variable is ever given, which is often far less than it could hold."""
    intervals = Intervals(model.program.variables)
    spans = {name: intervals.ranges[name] for name in model.layout.live[0]}
    for name, given in _stores(model, intervals):
        low, high = (clamp(end, *intervals.ranges[name]) for end in given)
        spans[name] = hull(spans.get(name, (low, high)), (low, high))
    return intervals.ranges | spans


def _stores(model: Model, intervals: Intervals) -> Iterator[tuple[str, Interval]]:
    for block in (model.program.blocks[index] for index in model.pruned.order):
        if isinstance(block.end, Roll):
            yield block.end.into, intervals.ranges[block.end.into]
        for one in block.statements:
            if isinstance(one, Store | Fill) and one.name in model.layout.fields:
                values = (one.value,) if isinstance(one, Store) else one.values
                yield from ((one.name, intervals.of(value, {})) for value in values)
