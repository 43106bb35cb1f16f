"""Turn expressions into closures over a state, which is far quicker than working through them each time."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from turnto.program.expression import (
    OPERATIONS,
    Binary,
    Cond,
    Const,
    Expr,
    Item,
    Lookup,
    Mix,
    Not,
    Operator,
    Var,
    mixed,
)
from turnto.prove.model.graph import Assign, Model

State = tuple[Any, ...]  # For each variable a number, or a tuple of them.
Function = Callable[[State], Any]

# A comparison gives True or False, which serve as 1 and 0.
_OPERATIONS: Mapping[Operator, Callable[[int, int], int]] = {
    **OPERATIONS,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
}


def function(expr: Expr, model: Model) -> Function:
    match expr:
        case Const(constant):
            return lambda _: constant
        case Var(name):
            return operator.itemgetter(model.slots[name])
        case Binary():
            return _binary(expr, model)
        case Not(operand):
            inner = function(operand, model)
            return lambda state: 1 - inner(state)
        case Cond(test, yes, no):
            holds, one, other = (function(part, model) for part in (test, yes, no))
            return lambda state: one(state) if holds(state) else other(state)
        case Item(name, index):
            slot, at, last = model.slots[name], function(index, model), _last(name, model)
            return lambda state: state[slot][max(0, min(at(state), last))]
        case Lookup(table, index):
            at, last = function(index, model), len(table) - 1
            return lambda state: table[max(0, min(at(state), last))]
        case Mix(values, below):
            parts = [function(value, model) for value in values]
            return lambda state: mixed(part(state) for part in parts) % below


def assigned(assign: Assign, model: Model) -> Function:
    """Gives the variable's whole new value."""
    values = [function(value, model) for value in assign.values]
    if model.variables[assign.name].length is None:
        return values[0]
    if assign.index is None:
        return lambda state: tuple(value(state) for value in values)
    slot, index, last = model.slots[assign.name], function(assign.index, model), _last(assign.name, model)

    def with_item(state: State) -> tuple[int, ...]:
        items, at = state[slot], max(0, min(index(state), last))
        return (*items[:at], values[0](state), *items[at + 1 :])

    return with_item


def _binary(expr: Binary, model: Model) -> Function:
    operation = _OPERATIONS[expr.op]
    if expr.op in ("+", "or") and (names := _joined(expr, expr.op)):
        terms = operator.itemgetter(*(model.slots[name] for name in names))
        return (lambda state: sum(terms(state))) if expr.op == "+" else (lambda state: any(terms(state)))
    match expr:
        case Binary(_, Var(name), Const(constant)):
            slot = model.slots[name]
            return lambda state: operation(state[slot], constant)
        case Binary(_, Const(constant), Var(name)):
            slot = model.slots[name]
            return lambda state: operation(constant, state[slot])
    left, right = function(expr.left, model), function(expr.right, model)
    if expr.op == "and":
        return lambda state: left(state) and right(state)
    if expr.op == "or":
        return lambda state: left(state) or right(state)
    if isinstance(expr.right, Const):
        constant = expr.right.value
        return lambda state: operation(left(state), constant)
    return lambda state: operation(left(state), right(state))


def _joined(expr: Expr, op: Operator) -> list[str] | None:
    """The variables, if it only joins some by this operator."""
    if isinstance(expr, Binary) and expr.op == op:
        left = _joined(expr.left, op)
        return left and (right := _joined(expr.right, op)) and left + right
    return [expr.name] if isinstance(expr, Var) else None


def _last(name: str, model: Model) -> int:
    return (model.variables[name].length or 1) - 1
