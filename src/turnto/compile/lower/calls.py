"""Match a call's arguments to their names, and tell which calls only look."""

import ast
from collections.abc import Callable, Sequence
from typing import TypeVar

from turnto.compile.lower.context import Context
from turnto.compile.lower.storing import frozen
from turnto.compile.lower.values import Function, Pile, Scalar, Value
from turnto.compile.syntax.mistakes import RuleError, did_you_mean
from turnto.compile.syntax.scopes import parts_in
from turnto.program.expression import Var

Builtin = Callable[[Context, ast.Call], Value]
T = TypeVar("T")

_LOOKING = frozenset(
    """abs all any bool can carried count enumerate find grid had has has_fight int len list max min mix range record
    sum visited zip bag deck distinct highest longest_run lowest most_alike pile reversed sorted""".split()  # noqa: SIM905
)
_STORING_NOTHING = frozenset({"chance", "choose", "choose_any", "pool", "roll"})
_HARMLESS = _LOOKING | _STORING_NOTHING
_HARMLESS_WITHOUT_PILES = _HARMLESS | {"draw"}


def matched(
    name: str,
    given: Sequence[T],
    named: Sequence[tuple[str | None, T]],
    parameters: Sequence[str],
    needed: int,
) -> dict[str, T]:
    """The first `needed` of the parameters must be given."""
    if len(given) > len(parameters):
        takes = f"only {', '.join(parameters)}" if parameters else "nothing in its brackets"
        raise RuleError(f"{name}() takes {takes}, but here it is given {len(given)}.")
    found = dict(zip(parameters, given, strict=False))
    for keyword, argument in named:
        if keyword is None or keyword not in parameters:
            raise RuleError(
                f"{name}() takes nothing called {keyword or '**'}.{did_you_mean(keyword or '', parameters)}"
            )
        if keyword in found:
            raise RuleError(f"{name}() is given its {keyword} twice.")
        found[keyword] = argument
    if missing := [parameter for parameter in parameters[:needed] if parameter not in found]:
        raise RuleError(f"{name}() needs its {' and its '.join(missing)}.")
    return found


def arguments(call: ast.Call, *parameters: str, needed: int | None = None) -> dict[str, ast.expr]:
    named = [(keyword.arg, keyword.value) for keyword in call.keywords]
    return matched(
        _name_of(call), call.args, named, parameters, len(parameters) if needed is None else needed
    )


def _name_of(call: ast.Call) -> str:
    return call.func.id if isinstance(call.func, ast.Name) else ast.unparse(call.func)


def argument_values(
    c: Context, call: ast.Call, *parameters: str, needed: int | None = None
) -> dict[str, Value]:
    nodes = arguments(call, *parameters, needed=needed)
    return dict(zip(nodes, values_of(c, list(nodes.values())), strict=True))


def unnamed(call: ast.Call, least: int = 1) -> list[ast.expr]:
    """For a call that takes any number of arguments."""
    if call.keywords:
        raise RuleError(f"{ast.unparse(call.func)}() takes nothing called {call.keywords[0].arg or '**'}.")
    if len(call.args) < least:
        raise RuleError(f"{ast.unparse(call.func)}() needs something in its brackets.")
    return call.args


def several(call: ast.Call, *options: str, least: int = 1) -> tuple[list[ast.expr], dict[str, ast.expr]]:
    """For a call that takes any number of arguments, and then some by name."""
    named = [(keyword.arg, keyword.value) for keyword in call.keywords]
    nodes = unnamed(ast.Call(call.func, call.args, []), least)
    return nodes, matched(_name_of(call), (), named, options, 0)


def values_of(c: Context, nodes: Sequence[ast.expr]) -> list[Value]:
    """From left to right, each as it was before the later ones stored anything."""
    if len(nodes) < 2:
        return [c.value(node) for node in nodes]
    last_to_store = max((at for at, node in enumerate(nodes) if at and may_store(c, node)), default=0)
    if not last_to_store:
        return [c.value(node) for node in nodes]
    found = []
    for at, node in enumerate(nodes):
        value = c.value(node)
        found.append((value, len(c.emit.written), held_for_later(c, value) if at < last_to_store else value))
    return [value if unchanged(c, value, mark) else held for value, mark, held in found]


def held_for_later(c: Context, value: Value) -> Value:
    """A pile that has a name is passed as itself, so that it can be drawn from."""
    return value if isinstance(value, Pile) and value.home else frozen(c, value)


def unchanged(c: Context, value: Value, mark: int) -> bool:
    """Whether it is a name that has not been stored since. Then its copy is needless, and would hide from the
    solver that a score is only added to."""
    if not isinstance(value, Scalar) or not isinstance(value.expr, Var):
        return False
    is_own = c.emit.variables[value.expr.name].role in ("stat", "state", "local")
    return is_own and {value.expr.name, "*"}.isdisjoint(c.emit.written[mark:])


def is_call_of(c: Context, node: ast.AST, *names: str) -> bool:
    """Whether it calls one of these built-in names, which the book has not taken for its own."""
    called = node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None
    return called in names and not isinstance(
        c.frame.names.get(called or "", c.top.get(called or "")), Function
    )


def is_plain(c: Context, node: ast.AST) -> bool:
    """Whether working it out does nothing that a reader could notice."""
    return _calls_only(c, node, _LOOKING, ())


def may_store(c: Context, node: ast.AST) -> bool:
    return not _calls_only(c, node, _HARMLESS if c.has_piles else _HARMLESS_WITHOUT_PILES, ())


def only_expression(function: Function) -> ast.expr | None:
    """What the function returns, if that is all that it does."""
    if isinstance(function.node, ast.Lambda):
        return function.node.body
    body = function.node.body[ast.get_docstring(function.node) is not None :]
    return body[0].value if len(body) == 1 and isinstance(body[0], ast.Return) else None


def _calls_only(c: Context, node: ast.AST, harmless: frozenset[str], within: tuple[str, ...]) -> bool:
    if isinstance(node, ast.Name | ast.Constant):
        return True
    c.spend(len(parts := parts_in(node)))
    for part in parts:
        called = (
            part.func
            if isinstance(part, ast.Call)
            else part.value
            if isinstance(part, ast.keyword) and part.arg == "key"
            else None
        )
        if called is None or isinstance(called, ast.Lambda):
            continue
        if not isinstance(called, ast.Name) or called.id in within:
            return False
        function = c.frame.names.get(called.id, c.top.get(called.id))
        if isinstance(function, Function):
            body = only_expression(function)
            if body is None or not _calls_only(c, body, harmless, (*within, called.id)):
                return False
        elif called.id not in harmless:
            return False
    return True
