"""Find misspelt names in rules that the compiler never reached, such as a function that nothing calls yet."""

import ast
from collections.abc import Iterator, Sequence

from turnto.compile.builtins import BUILTINS
from turnto.compile.context import Context, Frame
from turnto.compile.declarations import DECLARATIONS
from turnto.compile.expressions import unknown_function
from turnto.compile.mistakes import RuleError
from turnto.compile.names import belonging_name, unknown_name
from turnto.compile.scopes import scope_of
from turnto.compile.source import Rule
from turnto.compile.values import NOTHING

# Their arguments are names of things or sections, which need no declaring.
_NAMING = frozenset(
    [
        "build",
        "can",
        "character",
        "drop",
        "drop_all",
        "gain",
        "goto",
        "group",
        "has",
        "keywords",
        "needs",
        "serves",
        "unread",
        "visit",
        "visited",
    ]
)


def misspellings(c: Context, rules: Sequence[Rule]) -> Iterator[RuleError]:
    """`rules` are all those of one section, or of the setup."""
    written = [rule for rule in rules if rule.source.written]
    local = (
        {name for rule in rules for statement in rule.body for name in _given_in(statement)}
        if written
        else set()
    )
    for rule in written:
        for statement in rule.body:
            for node, is_called in _names_used(statement):
                name = node.id
                if (
                    name in local
                    or name in c.names.state
                    or name in c.spoilt
                    or name in ("ticks", "START", "player")
                ):
                    continue
                if name in BUILTINS or name in DECLARATIONS:
                    continue
                if not is_called and (
                    belonging_name(name) in c.emit.variables
                    or (name.isupper() and c.names.mentions[name] > 1)
                    or name == "str"
                ):
                    continue
                with c.within(Frame(scope_of([]), rule.source, [], dict.fromkeys(local, NOTHING))):
                    error = unknown_function(c, name) if is_called else unknown_name(c, name)
                yield RuleError(error.message, rule.source.place_of(node))


def _given_in(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
                yield name


def _names_used(statement: ast.stmt) -> Iterator[tuple[ast.Name, bool]]:
    waiting: list[ast.AST] = [statement]
    while waiting:
        match node := waiting.pop():
            case ast.Call(ast.Name(name) as function, arguments, keywords):
                yield function, True
                if name not in _NAMING:
                    waiting += [*arguments, *keywords]
            case ast.Name():
                yield node, False
            case _:
                waiting.extend(ast.iter_child_nodes(node))
