"""Roll a dice expression once."""

from turnto.compile.syntax.dice_in_rules import MOST_DICE
from turnto.errors import BookError
from turnto.odds.dice.expression import (
    DIVISIONS,
    OPERATORS,
    DiceExpression,
    Die,
    Group,
    Node,
    Operation,
    Reckoning,
)
from turnto.play.dice import Dice
from turnto.play.events import Rolled


def rolled(expression: DiceExpression, dice: Dice) -> tuple[int, list[Rolled]]:
    """The result, and each throw with the dice that it left on the table."""
    rolls = []

    def result(node: Node) -> int:
        match node:
            case int():
                return node
            case Group(parts, reckoning):
                return _reckoned(reckoning, [result(part) for part in parts])
            case Operation(operator, left, right):
                first, second = result(left), result(right)
                if operator in DIVISIONS and not second:
                    raise BookError(f'"{expression.text}" can divide by 0.')
                return OPERATORS[operator](first, second)
        count = checked_count(result(node.count))
        faces = [face for _ in range(count) for face in node.die.dice(_run(node.die, dice))]
        rolls.append(Rolled(node.text, tuple(faces), _reckoned(node.reckoning, faces)))
        return rolls[-1].total

    return result(expression.tree), rolls


def checked_count(count: int) -> int:
    if not 0 <= count <= MOST_DICE:
        raise BookError(f"One roll may have from 0 to {MOST_DICE:,} dice, and this can have {count:,}.")
    return count


def _reckoned(reckoning: Reckoning, dice: list[int]) -> int:
    return reckoning.result(sum(map(reckoning.worth, dice)), reckoning.ends(dice))


def _run(die: Die, dice: Dice) -> tuple[int, ...]:
    run: list[int] = []
    while True:
        face = die.faces[dice.face(len(die.faces), 0)]
        if die.is_rerolled(face):
            # Rolling until another face comes is one draw among the others.
            faces = die.faces if die.rerolled_once else [one for one in die.faces if not die.is_rerolled(one)]
            face = faces[dice.face(len(faces), 0)]
        run.append(die.counted(face, len(run)))
        if not die.explodes(face, len(run) - 1):
            return tuple(run)
