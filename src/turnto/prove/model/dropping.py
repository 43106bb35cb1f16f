"""Let two edges stand for dropping any one of many things, where the Program written out has an edge for each.

The first edge draws a thing's number. The second takes it away; or, if it is not held, the reader picks again.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from turnto.program.constructors import binary, cond, negation
from turnto.program.drops import any_held, one_fewer
from turnto.program.expression import FALSE, Const, Expr, Var
from turnto.program.program import MOST_DROPS, Variable
from turnto.prove.model.graph import Assign, Draw

PICKED = Variable("drop:picked", 0, MOST_DROPS - 1, "local")


@dataclass(frozen=True, slots=True)
class Dropping:
    draws: tuple[Draw, ...]
    held: Expr
    not_held: Expr
    taken: tuple[Assign, ...]
    left: tuple[Assign, ...]


def dropping(things: Sequence[Variable]) -> Dropping:
    picked, cleared = Var(PICKED.name), Assign(PICKED.name, (FALSE,))

    def is_held(first: int, last: int) -> Expr:
        if first == last:
            return any_held(things[first])
        middle = (first + last) // 2
        return cond(binary("<=", picked, Const(middle)), is_held(first, middle), is_held(middle + 1, last))

    taken = (
        Assign(one.name, (cond(binary("==", picked, Const(at)), one_fewer(one), Var(one.name)),))
        for at, one in enumerate(things)
    )
    held, draw = is_held(0, len(things) - 1), Draw(PICKED.name, FALSE, Const(len(things) - 1))
    return Dropping((draw,), held, negation(held), (*taken, cleared), (cleared,))
