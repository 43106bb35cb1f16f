"""`turnto roll`"""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from benchmarks.dice_expressions import by_icepool, by_turnto, peers
from turnto.odds.dice.roller_notation import dice_expressions
from turnto.odds.dice.rolling import rolled
from turnto.play.dice import Dice, seeded


@pytest.mark.parametrize(
    ("dice", "sides", "result"),
    [
        ("2d6+1", (6, 6), lambda a, b: a + b + 1),
        ("4d4kh3", (4, 4, 4, 4), lambda *faces: sum(faces) - min(faces)),
        ("2D10 / 2", (10, 10), lambda a, b: (a + b) // 2),
        ("d6 x 10 − d4", (6, 4), lambda a, b: 10 * a - b),
        ("max(d8, 2d4kl1)", (8, 4, 4), lambda a, b, c: max(a, min(b, c))),
        ("2d6 <= 8", (6, 6), lambda a, b: int(a + b <= 8)),
        ("d6!=3", (6,), lambda a: int(a != 3)),
        ("round(d6/4)", (6,), lambda a: int(a / 4 + 0.5)),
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
    "dice",
    [
        "banana",
        "2d",
        "d0",
        "9999d6",
        "d6/(d2-1)",
        "open('x')",
        "2**d6",
        "1" * 300,
        "1000d1000000",
        *("d6r<7", "4d6dl4", "2 d6", "(d4-2)d6", "1000d100!", "(" * 90 + "d6" + ")" * 90, "ceil(d6)", "d6cs"),
    ],
)
def test_bad_dice_are_refused(run, dice):
    result = run("roll", dice, "--odds")
    assert (result.exit_code, result.stdout, result.stderr.startswith("Error: ")) == (2, "", True)


def test_the_notations_agree_exactly_with_icepool():
    expressions = peers()
    assert len(expressions) >= 40
    assert [text for text, make in expressions.items() if by_turnto(text) != by_icepool(make)] == []


@pytest.mark.parametrize("text", ["3d4ro1!kh2", "3d4r2!pdl1", "(d2)d4!!cs>=4f1", "{d4min2, 2dF}kl1"])
def test_rolls_fall_as_their_odds_say(text):
    (expression,), dice = dice_expressions(text), Dice(seeded(1))
    results = Counter(rolled(expression, dice)[0] for _ in range(3000))
    odds = by_turnto(text)
    assert results.keys() <= odds.keys()
    assert max(abs(results[result] / 3000 - chance) for result, chance in odds.items()) < 0.03


def test_several_expressions_are_compared(run, run_json, tmp_path):
    found = run_json("roll", "2d6", "+", "1", "d12", "vs", "d4", "--odds", "-o", tmp_path / "odds.csv")
    assert [(one["dice"], one["mean"]) for one in found["expressions"]] == [
        ("2d6 + 1", 8),
        ("d12", 6.5),
        ("d4", 2.5),
    ]
    assert (tmp_path / "odds.csv").read_text().splitlines()[0] == "result,2d6 + 1,d12,d4"
    assert "d4 is higher in 62.5% of rolls, and d2 in 12.5%." in run("roll", "d4", "d2", "--odds").output
