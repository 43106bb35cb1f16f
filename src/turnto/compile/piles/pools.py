"""Pools of dice: roll them, roll some again, let them explode, and keep the best."""

import ast
from functools import partial

from turnto.compile.lower.calls import Builtin, argument_values
from turnto.compile.lower.context import Context
from turnto.compile.lower.functions import called
from turnto.compile.lower.operands import amount, holds, known_number, listed, maybe_text, whole_list
from turnto.compile.lower.selecting import equal
from turnto.compile.lower.storing import copied, store
from turnto.compile.lower.values import Function, Pile, PileShape, Record, Scalar, Span, Value, Word, number
from turnto.compile.piles.counts import (
    added,
    as_list,
    as_pile,
    count_at,
    empty,
    first_ones,
    kept,
    less_by,
    only,
    pile_in,
    times_in,
    total,
)
from turnto.compile.piles.decks import ROOM, names_of, repeating, replace_all, sorted_kinds
from turnto.compile.syntax.dice_in_rules import EXPLOSIONS, parse_dice
from turnto.compile.syntax.mistakes import RuleError
from turnto.program.constructors import between, binary, lookup
from turnto.program.expression import FALSE, TRUE, Const, Expr
from turnto.program.program import Roll


def _die(c: Context, faces: tuple[Value, ...], text: str = "") -> PileShape:
    kinds = tuple(kind for _, kind in sorted_kinds(c, [(TRUE, face) for face in faces]))
    places = tuple(
        next(at for at, kind in enumerate(kinds) if equal(c, kind, face) == TRUE) for face in faces
    )
    return PileShape(kinds, names_of(c, kinds), ROOM, None, places, text)


def _pool(c: Context, call: ast.Call) -> Value:
    given = argument_values(c, call, "dice", "count", needed=1)
    count = amount(given.get("count", number(1)))
    if (text := maybe_text(c, given["dice"])) is None:
        shape = _die(c, whole_list(c, given["dice"]))
    else:
        dice = parse_dice(text)
        if len(dice.throws) != 1 or dice.bonus or dice.throws[0].keep or dice.throws[0].sign < 0:
            raise RuleError(
                'A pool is dice of one kind, as in pool("5d6"). To keep some, write highest(pool("4d6"), 3).'
            )
        (throw,) = dice.throws
        faces = listed(c, Span(Const(throw.lowest), Const(throw.lowest + throw.sides), 1)).values
        shape = _die(c, faces, f"{'zd'[throw.lowest]}{throw.sides}")
        count = binary("*", count, Const(throw.count))
    if between(0, count, ROOM) == FALSE:
        raise RuleError(f"A pool has from 0 to {ROOM} dice.")
    c.require(between(0, count, ROOM), f"A pool has from 0 to {ROOM} dice, and {c.words} would not.")
    size = copied(c, number(binary("max", binary("min", count, Const(ROOM)), FALSE))).expr
    return _rolled(c, Pile(shape, empty(shape).counts, size), size)


def _rolled(c: Context, standing: Pile, count: Expr) -> Pile:
    """Rolls so many dice into a pile whose size already counts them."""
    shape, pile = standing.shape, kept(c, standing)
    size = standing.size if isinstance(standing.size, Const) else pile.size
    lowest = shape.numbers[0] if shape.die else 1
    with repeating(c, count, "dice to roll"):
        into = c.emit.local("number", c.place, span=(lowest, lowest + len(shape.faces) - 1))
        then = c.emit.new_block()
        c.emit.end(Roll(into.name, 1, Const(len(shape.faces)), then, 0, lowest, shape.die, pooled=True), then)
        face = binary("-", into, Const(lowest))
        place, held = count_at(pile, face if shape.die else lookup(shape.faces, face))
        store(c, place, number(binary("min", binary("+", held, TRUE), size)))
    return Pile(shape, pile.counts, size)


def _pool_in(value: Value) -> Pile:
    if not isinstance(value, Pile) or not value.shape.faces:
        raise RuleError('Only a pool of dice can be rolled again. Make one with pool("5d6").')
    return value


def _meant(c: Context, dice: Pile, which: Value) -> Pile:
    """All that pass a test, or that show a face; or else just those that are listed, as far as they are there."""
    if isinstance(which, Function):
        return only(dice, [holds(c, called(c, which, [kind])) for kind in dice.shape.kinds])
    if isinstance(which, Scalar | Word | Record):
        return only(dice, [equal(c, kind, which) for kind in dice.shape.kinds])
    wanted = as_pile(c, dice.shape, which)
    counts = tuple(binary("min", *pair) for pair in zip(wanted.counts, dice.counts, strict=True))
    return Pile(dice.shape, counts, binary("min", total(counts), dice.size))


def _changed(c: Context, dice: Pile, new: Pile) -> Pile:
    if dice.home:
        replace_all(c, dice, new)
    return Pile(new.shape, new.counts, new.size)


def _reroll(c: Context, call: ast.Call) -> Value:
    given = argument_values(c, call, "dice", "which", needed=1)
    dice = _pool_in(given["dice"])
    which = _meant(c, dice, given["which"]) if "which" in given else dice
    staying = tuple(less_by(*pair) for pair in zip(dice.counts, which.counts, strict=True))
    return _changed(c, dice, _rolled(c, Pile(dice.shape, staying, dice.size), which.size))


def _explode(c: Context, call: ast.Call) -> Value:
    given = argument_values(c, call, "dice", "on", "times", needed=1)
    dice = _pool_in(given["dice"])
    on, times = (
        given.get("on", dice.shape.kinds[-1]),
        known_number(given.get("times", number(EXPLOSIONS)), "times="),
    )
    tests = [
        holds(c, called(c, on, [kind]))
        if isinstance(on, Function)
        else holds(c, number(times_in(c, as_list(c, on), kind)))
        for kind in dice.shape.kinds
    ]
    tests = [copied(c, Scalar(test, "truth")).expr for test in tests]
    whole, fresh = kept(c, dice), kept(c, dice)
    with repeating(c, Const(times), "explosions left") as only_while:
        # A pool that is full stops exploding, so that the longest run of luck is no fault in the book.
        count = binary("min", only(fresh, tests).size, less_by(Const(ROOM), whole.size))
        count = copied(c, number(count)).expr
        only_while(binary("<", FALSE, count))
        replace_all(c, fresh, _rolled(c, Pile(dice.shape, empty(dice.shape).counts, count), count))
        with c.given(FALSE):
            replace_all(c, whole, added(c, whole, fresh))
    return _changed(c, dice, whole)


def _kept_ones(c: Context, call: ast.Call, *, from_the_top: bool) -> Value:
    given = argument_values(c, call, "dice", "count")
    pile = pile_in(given["dice"], "What is kept from")
    return first_ones(c, pile, amount(given["count"]), from_the_top=from_the_top)


POOLS: dict[str, Builtin] = {
    "explode": _explode,
    "highest": partial(_kept_ones, from_the_top=True),
    "lowest": partial(_kept_ones, from_the_top=False),
    "pool": _pool,
    "reroll": _reroll,
}
