"""Count the ways of rolling each total."""

from collections import Counter
from functools import lru_cache
from itertools import accumulate
from math import comb

from turnto.errors import BookError

_MOST_WORK = 30_000_000


@lru_cache(maxsize=256)
def ways_to_roll(count: int, sides: int, keep: int = 0, lowest: int = 1) -> dict[int, int]:
    """By total, lowest first. The arguments are as in a `Roll`, and the ways add up to `sides ** count`."""
    kept = abs(keep) or count
    work = count * count * sides // 2 if kept == count else (kept**3 * sides * sides) // 4 + sides * count
    if work > _MOST_WORK:
        raise BookError(f"{count}d{sides} can fall in too many ways for its exact odds to be worked out.")
    ways = _of_all(count, sides) if kept == count else _of_highest(count, sides, kept)
    return dict(enumerate(ways[::-1] if keep < 0 else ways, kept * lowest))


def _of_all(count: int, sides: int) -> list[int]:
    ways = [1]
    for _ in range(count):
        under = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [high - low for high, low in zip(under[sides:], under, strict=False)]
    return ways


def _of_highest(count: int, sides: int, kept: int) -> list[int]:
    """Deals out the faces from the highest down. Once enough dice are kept, the rest may show any lower one."""
    ways = [0] * (kept * (sides - 1) + 1)
    dealt: list[Counter[int]] = [Counter() for _ in range(kept)]  # By the number of dice, and their total.
    dealt[0][0] = 1
    for face in reversed(range(sides)):
        for used in reversed(range(kept)):
            left, wanted = count - used, kept - used
            too_few = sum(comb(left, same) * face ** (left - same) for same in range(wanted))
            enough = (face + 1) ** left - too_few
            for total, so_far in dealt[used].items():
                ways[total + wanted * face] += so_far * enough
                for same in range(1, wanted):
                    dealt[used + same][total + same * face] += so_far * comb(left, same)
    return ways
