"""A roll, or its odds, for the terminal and as JSON."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from turnto.odds.dice_expression import DiceExpression
from turnto.play.events import Rolled
from turnto.report.columns import columns
from turnto.report.odds import fraction_text, percent

_BAR = 30
_LONGEST_FRACTION = 24


def roll_text(expression: DiceExpression, result: int, rolls: Sequence[Rolled]) -> str:
    faces = "; ".join(f"{roll.text}: {' '.join(map(str, roll.faces))}" for roll in rolls)
    return f"{('no', 'yes')[result] if expression.is_test else result}{f'  ({faces})' if faces else ''}"


def roll_json(expression: DiceExpression, result: int, rolls: Sequence[Rolled]) -> dict[str, object]:
    faces = [face for roll in rolls for face in roll.faces]
    return {"dice": expression.text, "result": bool(result) if expression.is_test else result, "faces": faces}


def odds_text(expression: DiceExpression) -> str:
    odds = expression.odds()
    if expression.is_test:
        chance = odds.get(1, Fraction(0))
        return f"{expression.text}: {percent(float(chance))} ({fraction_text(chance)})"
    fractions = {result: fraction_text(chance) for result, chance in odds.items()}
    is_short = max(map(len, fractions.values())) <= _LONGEST_FRACTION
    rows, at_most, likeliest = [], Fraction(0), max(odds.values())
    for result, chance in odds.items():
        at_least, at_most = 1 - at_most, at_most + chance
        shares = [percent(float(share)) for share in (chance, at_most, at_least)]
        rows.append(
            [str(result), *[fractions[result]] * is_short, *shares, "#" * round(_BAR * chance / likeliest)]
        )
    head = ["result", *["exactly"] * is_short, "chance", "or less", "or more", ""]
    return "\n".join(
        [*columns(head, rows, left=[len(head) - 1]), "", f"The mean is {float(_mean(odds)):.6g}."]
    )


def odds_json(expression: DiceExpression) -> dict[str, object]:
    odds = expression.odds()
    listed = [
        {"result": result, "fraction": fraction_text(chance), "chance": float(chance)}
        for result, chance in odds.items()
    ]
    return {"dice": expression.text, "odds": listed, "mean": float(_mean(odds))}


def _mean(odds: Mapping[int, Fraction]) -> Fraction:
    return sum((result * chance for result, chance in odds.items()), Fraction(0))
