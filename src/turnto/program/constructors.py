"""Make expressions, working out at once whatever is already known."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from turnto.program.expression import (
    FALSE,
    OPERATIONS,
    TRUE,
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
    clamp,
    mixed,
)


def binary(op: Operator, left: Expr, right: Expr) -> Expr:
    if isinstance(left, Const):
        if isinstance(right, Const):
            return Const(OPERATIONS[op](left.value, right.value))
        if op in ("+", "*", "min", "max", "==", "!=", "and", "or"):
            left, right = right, left
    if isinstance(right, Const):
        match op, right.value:
            case ("+" | "-" | "or", 0) | ("*" | "//" | "and", 1):
                return left
            case ("*" | "and", 0) | ("or", 1):
                return right
    return Binary(op, left, right)


def negation(operand: Expr) -> Expr:
    match operand:
        case Const(value):
            return Const(1 - value)
        case Not(inner):
            return inner
        case Binary("==", left, right):
            return Binary("!=", left, right)
        case Binary("!=", left, right):
            return Binary("==", left, right)
        case Binary("<", left, right):
            return Binary("<=", right, left)
        case Binary("<=", left, right):
            return Binary("<", right, left)
    return Not(operand)


def cond(test: Expr, yes: Expr, no: Expr) -> Expr:
    if isinstance(test, Const):
        return yes if test.value else no
    if yes == no:
        return yes
    return test if (yes, no) == (TRUE, FALSE) else Cond(test, yes, no)


def lookup(table: tuple[int, ...], index: Expr) -> Expr:
    if isinstance(index, Const):
        return Const(table[clamp(index.value, 0, len(table) - 1)])
    if isinstance(index, Lookup):
        return lookup(tuple(table[clamp(entry, 0, len(table) - 1)] for entry in index.table), index.index)
    return Const(table[0]) if min(table) == max(table) else Lookup(table, index)


def mix(values: tuple[Expr, ...], below: int) -> Expr:
    known = [value.value for value in values if isinstance(value, Const)]
    return Const(mixed(known) % below) if len(known) == len(values) else Mix(values, below)


def joined(op: Operator, terms: Sequence[Expr], empty: Expr) -> Expr:
    """As a balanced tree, so that a thousand terms are only ten deep."""
    if len(terms) <= 1:
        return terms[0] if terms else empty
    half = (len(terms) + 1) // 2
    return binary(op, joined(op, terms[:half], empty), joined(op, terms[half:], empty))


def all_of(tests: Iterable[Expr]) -> Expr:
    return joined("and", list(tests), TRUE)


def any_of(tests: Iterable[Expr]) -> Expr:
    return joined("or", list(tests), FALSE)


def between(low: int, value: Expr, high: int) -> Expr:
    if low == high:
        return binary("==", value, Const(low))
    return binary("and", binary("<=", Const(low), value), binary("<=", value, Const(high)))


def remade(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """The expression with each of its operands changed."""
    match expr:
        case Var() | Const():
            return expr
        case Binary(op, left, right):
            return binary(op, change(left), change(right))
        case Not(operand):
            return negation(change(operand))
        case Cond(test, yes, no):
            return cond(change(test), change(yes), change(no))
        case Item(name, index):
            return Item(name, change(index))
        case Lookup(table, index):
            return lookup(table, change(index))
        case Mix(values, below):
            return mix(tuple(map(change, values)), below)


def given(expr: Expr, values: Mapping[str, Expr | int]) -> Expr:
    """The expression with these written in for its variables, and worked out as far as they allow."""
    if isinstance(expr, Var):
        value = values.get(expr.name, expr)
        return Const(value) if isinstance(value, int) else value
    return remade(expr, lambda operand: given(operand, values))
