"""What sweeping a book's values, and weighing its fights, give."""

from collections.abc import Mapping
from dataclasses import dataclass

from turnto.compile.compiled import Setting


@dataclass(frozen=True, slots=True)
class Row:
    """The chance of winning with these values. `value` is None unless the bounds agree."""

    varied: Mapping[str, Setting]
    lower: float
    upper: float
    value: float | None


@dataclass(frozen=True, slots=True)
class FightOdds:
    """A fight that is unread, or that there was no time for, has no `value`."""

    section: str
    foe: str
    value: float | None
    lower: float = 0.0
    upper: float = 1.0
    unread: bool = False


def nearest(rows: tuple[Row, ...], target: float) -> tuple[Row, ...]:
    """All that are equally near. A row with only bounds might be anywhere between them, so it is passed over."""
    gaps = [(abs(row.value - target), row) for row in rows if row.value is not None]
    least = min((gap for gap, _ in gaps), default=0.0)
    return tuple(row for gap, row in gaps if gap <= least + 1e-9)
