"""`turnto roll`"""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest


@pytest.mark.parametrize(
    ("dice", "sides", "result"),
    [
        ("2d6+1", (6, 6), lambda a, b: a + b + 1),
        ("4d4kh3", (4, 4, 4, 4), lambda *faces: sum(faces) - min(faces)),
        ("2D10 / 2", (10, 10), lambda a, b: (a + b) // 2),
        ("d6 x 10 − d4", (6, 4), lambda a, b: 10 * a - b),
        ("max(d8, 2d4kl1)", (8, 4, 4), lambda a, b, c: max(a, min(b, c))),
        ("2d6 <= 8", (6, 6), lambda a, b: int(a + b <= 8)),
        ("d% = 100", (100,), lambda a: int(a == 100)),
    ],
)
def test_the_odds_match_counting_every_roll(run_json, dice, sides, result):
    rolls = list(product(*(range(1, count + 1) for count in sides)))
    counted = {
        value: Fraction(ways, len(rolls)) for value, ways in Counter(result(*roll) for roll in rolls).items()
    }
    odds = run_json("roll", dice, "--odds")["odds"]
    assert {row["result"]: Fraction(row["fraction"]) for row in odds} == counted


def test_a_roll_shows_its_dice_and_follows_its_seed(run_json):
    rolled = run_json("roll", "3d6", "+", "2", "--seed", 4)
    assert rolled["result"] == sum(rolled["faces"]) + 2
    assert rolled == run_json("roll", "3d6 + 2", "--seed", 4)


@pytest.mark.parametrize(
    "dice", ["banana", "2d", "d0", "9999d6", "d6/(d2-1)", "open('x')", "2**d6", "1" * 300, "1000d1000000"]
)
def test_bad_dice_are_refused(run, dice):
    result = run("roll", dice, "--odds")
    assert (result.exit_code, result.stdout, result.stderr.startswith("Error: ")) == (2, "", True)
