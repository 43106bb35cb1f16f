"""Dice, chances and draws."""

import ast
from collections.abc import Mapping

from turnto.compile.builtins.showing import filled
from turnto.compile.lower.calls import Builtin, argument_values, arguments
from turnto.compile.lower.context import Context
from turnto.compile.lower.operands import amount, known_text, length_of, listed, loaded, whole_list
from turnto.compile.lower.selecting import element, indexed, merged
from turnto.compile.lower.values import Dictionary, Pile, Span, Value, number, repeated, truth
from turnto.compile.piles.decks import drawn_from, kept_pile
from turnto.compile.syntax.dice_in_rules import DiceSum, parse_dice
from turnto.compile.syntax.mistakes import RuleError
from turnto.compile.telling.rolls import tell_chance
from turnto.compile.telling.state import Thrown
from turnto.program.constructors import all_of, between, binary
from turnto.program.expression import FALSE, TRUE, Const, Expr
from turnto.program.program import Chance, Roll
from turnto.program.showing import Text

_MOST_OUTCOMES = 2**31  # The generator gives 32 bits at a time.


def rolled(c: Context, dice: DiceSum, label: Text = ()) -> Expr:
    total: Expr = FALSE
    throws = []
    for throw in dice.throws:
        into = c.emit.local("number", c.place, span=throw.span)
        then = c.emit.new_block()
        c.emit.end(
            Roll(into.name, throw.count, Const(throw.sides), then, throw.keep, throw.lowest, throw.text), then
        )
        total = binary("+" if throw.sign > 0 else "-", total, into)
        throws.append((into, throw.sign, throw.text))
    c.telling.thrown = Thrown(tuple(throws), dice.bonus, label)
    return binary("+", total, Const(dice.bonus))


def _roll(c: Context, call: ast.Call) -> Value:
    given = argument_values(c, call, "dice", "label", needed=1)
    return number(rolled(c, parse_dice(known_text(c, given["dice"], "The dice")), _label(c, given)))


def _label(c: Context, given: Mapping[str, Value]) -> Text:
    return filled(c, given["label"]) if "label" in given else ()


def _chance(c: Context, call: ast.Call) -> Value:
    given = argument_values(c, call, "times", "of", "label", needed=1)
    out_of = amount(given.get("of", number(100)))
    c.require(between(1, out_of, _MOST_OUTCOMES), f"In {c.words}, of= must be from 1 to 2^31.")
    if c.emit.here is None:
        return truth(FALSE)
    tell_chance(c, arguments(call, "times", "of", "label", needed=1)["times"], _label(c, given))
    yes, no = c.emit.new_block(), c.emit.new_block()
    c.emit.end(Chance(amount(given["times"]), out_of, yes, no))
    return merged(c, [(yes, truth(TRUE)), (no, truth(FALSE))])


def _weighted(c: Context, given: Mapping[str, Value]) -> Value:
    weights = given["weights"]
    if "values" not in given and not isinstance(weights, Dictionary):
        raise RuleError(
            'Write draw(["rain", "sun"], weights=[1, 3]), or draw(weights={"rain": 1, "sun": 3}).'
        )
    entries = listed(c, given.get("values", weights)).counted()
    if isinstance(weights, Dictionary):
        amounts = [amount(loaded(c, indexed(c, weights, value))) for _, value in entries]
    else:
        amounts = list(map(amount, whole_list(c, weights)))
    if len(amounts) != len(entries):
        raise RuleError(f"There are {len(amounts)} weights here for {len(entries)} values.")
    c.require(all_of(binary("<=", FALSE, one) for one in amounts), f"{c.words} has a weight below 0.")
    return repeated(
        [(binary("*", times, weight), one) for (times, one), weight in zip(entries, amounts, strict=True)]
    )


def _draw(c: Context, call: ast.Call) -> Value:
    given = argument_values(c, call, "values", "weights", "refill", needed=0)
    values = _weighted(c, given) if "weights" in given else given.get("values")
    if values is None:
        raise RuleError("draw() needs its values.")
    if "refill" in given or (isinstance(values, Pile) and values.home):
        return drawn_from(c, kept_pile(values, "What is refilled"), given.get("refill"))
    if isinstance(values, Span):
        rounding = Const(values.step - (1 if values.step > 0 else -1))
        count = binary(
            "//", binary("+", binary("-", values.stop, values.start), rounding), Const(values.step)
        )
    else:
        count = length_of(c, values)
    c.require(
        between(1, count, _MOST_OUTCOMES), f"{c.words} has nothing to draw from, or more than 2^31 values."
    )
    into = c.emit.local("number", c.place)
    then = c.emit.new_block()
    c.emit.end(Roll(into.name, 1, binary("max", count, TRUE), then), then)
    return loaded(c, element(c, values, binary("-", into, TRUE)))


LUCK: dict[str, Builtin] = {"chance": _chance, "draw": _draw, "roll": _roll}
