"""Dice expressions, each beside the same in icepool. Run as a program, it prints one side's odds and CPU times."""

import json
import sys
from collections.abc import Callable
from fractions import Fraction
from time import process_time
from typing import Any


def peers() -> dict[str, Callable[[], Any]]:
    from icepool import Die, Pool, d, highest, lowest, z

    def counting(die: Any, success: int, failure: int = 0) -> Any:
        return die.map(lambda face: (face >= success) - (face <= failure))

    def runs(sides: int) -> Any:
        """The dice that one exploding die leaves."""
        left = d(sides).map(lambda face: (face,), star=False)
        for _ in range(9):
            longer = left.map(lambda rest: (sides, *rest), star=False)
            left = Die([*((face,) for face in range(1, sides)), longer])
        return left

    return {
        "d20": lambda: d(20),
        "2d6+1": lambda: 2 @ d(6) + 1,
        "3d6 - 2d4": lambda: 3 @ d(6) - 2 @ d(4),
        "d%": lambda: d(100),
        "3z10": lambda: 3 @ z(10),
        "4dF": lambda: 4 @ Die([-1, 0, 1]),
        "3d{2,3,3,4,4,5}": lambda: 3 @ Die([2, 3, 3, 4, 4, 5]),
        "30d20": lambda: 30 @ d(20),
        "100d6": lambda: 100 @ d(6),
        "4d6kh3": lambda: d(6).highest(4, 3),
        "2d20kl1": lambda: d(20).lowest(2, 1),
        "d20adv+5": lambda: d(20).highest(2, 1) + 5,
        "5d8dl2": lambda: d(8).highest(5, 3),
        "6d10dh1": lambda: d(10).lowest(6, 5),
        "20d6k3": lambda: d(6).highest(20, 3),
        "30d10kh10": lambda: d(10).highest(30, 10),
        "4d6r1kh3": lambda: d(6).reroll([1], depth="inf").highest(4, 3),
        "2d6ro<3": lambda: 2 @ d(6).reroll([1, 2], depth=1),
        "3d8r1r8": lambda: 3 @ d(8).reroll([1, 8], depth="inf"),
        "4d10ro<=4kl2": lambda: d(10).reroll([1, 2, 3, 4], depth=1).lowest(4, 2),
        "8d6min2": lambda: 8 @ d(6).clip(2),
        "3d10max7": lambda: 3 @ d(10).clip(None, 7),
        "d6!": lambda: d(6).explode(depth=9),
        "3d6!-1": lambda: 3 @ d(6).explode(depth=9) - 1,
        "2d10!>=9": lambda: 2 @ d(10).explode([9, 10], depth=9),
        "2d8!o": lambda: 2 @ d(8).explode(depth=1),
        "d6!p": lambda: d(6).map({6: 6 + (d(6) - 1).explode(depth=8)}),
        "7d10!!kh4": lambda: d(10).explode(depth=9).highest(7, 4),
        "2d4!kh2": lambda: (runs(4) + runs(4)).map(lambda dice: sum(sorted(dice)[-2:]), star=False),
        "2d4!dl1": lambda: (runs(4) + runs(4)).map(lambda dice: sum(dice) - min(dice), star=False),
        "2d6r1!": lambda: 2 @ d(6).reroll([1], depth="inf").explode(depth=9),
        "{d8!!, d6!!}kh1": lambda: highest(d(8).explode(depth=9), d(6).explode(depth=9)),
        "{d12, d10, d8, d6}kh2": lambda: Pool([d(12), d(10), d(8), d(6)]).highest(2).sum(),
        "12d6cs>=5": lambda: 12 @ counting(d(6), 5),
        "8d10cs>7f1": lambda: 8 @ counting(d(10), 8, 1),
        "6d10!cs>=8": lambda: 6 @ runs(10).map(lambda dice: sum(face >= 8 for face in dice), star=False),
        "5d6kh3cs>=4": lambda: d(6).pool(5).highest(3).keep_outcomes([4, 5, 6]).size(),
        "(d4)d6": lambda: d(4) @ d(6),
        "2d10/2": lambda: (2 @ d(10)) // 2,
        "ceil(3d6/2)": lambda: (3 @ d(6) + 1) // 2,
        "d6 x d6 % 7": lambda: d(6) * d(6) % 7,
        "abs(d10 - d10)": lambda: abs(d(10) - d(10)),
        "min(d20, 3d6)": lambda: lowest(d(20), 3 @ d(6)),
        "2d6+3 >= d12+2": lambda: 2 @ d(6) + 3 >= d(12) + 2,
    }


def by_icepool(make: Callable[[], Any]) -> dict[int, Fraction]:
    die = make()
    return {int(result): Fraction(ways, die.denominator()) for result, ways in die.items() if ways}


def by_turnto(text: str) -> dict[int, Fraction]:
    from turnto.odds.dice.roller_notation import dice_expressions
    from turnto.odds.dice.ways import odds_of

    (expression,) = dice_expressions(text)
    return odds_of(expression)


if __name__ == "__main__":
    found = {}
    by_turnto("d2")  # Neither side's imports are timed.
    for text, make in peers().items():
        began = process_time()
        odds = by_icepool(make) if sys.argv[1] == "icepool" else by_turnto(text)
        found[text] = process_time() - began, {result: str(chance) for result, chance in odds.items()}
    json.dump(found, sys.stdout)
