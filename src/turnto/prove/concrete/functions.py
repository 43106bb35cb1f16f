"""The states that are played through, and the closures that test and change them."""

from collections.abc import Callable
from typing import Any

from turnto.program.closures import as_closure
from turnto.program.expression import Expr
from turnto.prove.model.graph import Assign, Model

State = tuple[Any, ...]  # For each variable a number, or a tuple of them.
Function = Callable[[State], Any]


def function(expr: Expr, model: Model) -> Function:
    return as_closure(expr, model.slots.__getitem__)


def assigned(assign: Assign, model: Model) -> Function:
    """Gives the variable's whole new value."""
    values = [function(value, model) for value in assign.values]
    if (length := model.variables[assign.name].length) is None:
        return values[0]
    if assign.index is None:
        return lambda state: tuple(value(state) for value in values)
    slot, index, last = model.slots[assign.name], function(assign.index, model), length - 1

    def with_item(state: State) -> tuple[int, ...]:
        items, at = state[slot], max(0, min(index(state), last))
        return (*items[:at], values[0](state), *items[at + 1 :])

    return with_item
