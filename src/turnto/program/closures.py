"""Turn an expression into a closure over a state, which is far quicker than working through it each time."""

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

Closure = Callable[[Any], Any]
SlotOf = Callable[[str], int | str]

# A comparison gives True or False, which serve as 1 and 0.
_OPERATIONS: Mapping[Operator, Callable[[int, int], int]] = {
    **OPERATIONS,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
}


def as_closure(expr: Expr, slot_of: SlotOf = str) -> Closure:
    """It gives what `evaluate` does. `slot_of` says where a variable stands in a state that is not keyed by name."""
    match expr:
        case Const(constant):
            return lambda _: constant
        case Var(name):
            return operator.itemgetter(slot_of(name))
        case Binary():
            return _binary(expr, slot_of)
        case Not(operand):
            inner = as_closure(operand, slot_of)
            return lambda state: 1 - inner(state)
        case Cond(test, yes, no):
            holds, one, other = (as_closure(part, slot_of) for part in (test, yes, no))
            return lambda state: one(state) if holds(state) else other(state)
        case Item(name, index):
            slot, at = slot_of(name), as_closure(index, slot_of)
            return lambda state: (items := state[slot])[max(0, min(at(state), len(items) - 1))]
        case Lookup(table, index):
            at, last = as_closure(index, slot_of), len(table) - 1
            return lambda state: table[max(0, min(at(state), last))]
        case Mix(values, below):
            parts = [as_closure(value, slot_of) for value in values]
            return lambda state: mixed(part(state) for part in parts) % below


def _binary(expr: Binary, slot_of: SlotOf) -> Closure:
    operation = _OPERATIONS[expr.op]
    if expr.op in ("+", "or") and (names := _joined(expr, expr.op)):
        terms = operator.itemgetter(*(slot_of(name) for name in names))
        return (lambda state: sum(terms(state))) if expr.op == "+" else (lambda state: any(terms(state)))
    match expr:
        case Binary(_, Var(name), Const(constant)):
            slot = slot_of(name)
            return lambda state: operation(state[slot], constant)
        case Binary(_, Const(constant), Var(name)):
            slot = slot_of(name)
            return lambda state: operation(constant, state[slot])
    left, right = as_closure(expr.left, slot_of), as_closure(expr.right, slot_of)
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
