"""What was not understood: effects that may change anything they name, and conditions that may go either way."""

import ast
from dataclasses import replace

from turnto.compile.builtins.holdings import members, named_by
from turnto.compile.lower.calls import argument_values, is_call_of, unnamed
from turnto.compile.lower.context import Context
from turnto.compile.lower.operands import amount, known_text
from turnto.compile.lower.selecting import merged
from turnto.compile.lower.storing import leaves, settle_stat
from turnto.compile.lower.values import Stored, Value, Word, truth
from turnto.compile.syntax.scopes import calls_in
from turnto.manuscript.text import Place
from turnto.program.constructors import all_of, any_of, binary, negation
from turnto.program.expression import FALSE, TRUE, Const, Expr, Item, Var
from turnto.program.program import BARE_QUESTION, Ask, Fill, Store, Unread

ANYTHING = "*"  # Stands for every thing and keyword, until the last section has named them all.
_FURTHEST = 999_999  # From 0, for a value in a list with no declared range.


def unread_effect(c: Context, call: ast.Call) -> None:
    c.only_in_rules("leave anything unread")
    sentence, *nodes = unnamed(call)
    names: list[str] = []
    for node in nodes:
        stored = c.top.get(node.id) if isinstance(node, ast.Name) else None
        if isinstance(stored, Stored):
            names.extend(name for name, _, _ in leaves(stored.name, stored.shape))
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) in c.stats:
            names.append(ast.unparse(node.value))
        else:
            names.extend(member for name in named_by(c, node) for member in members(c, name))
    leave_unread(c, known_text(c, c.value(sentence), "The sentence"), names, c.book_place)


def leave_unread(c: Context, sentence: str, names: list[str], place: Place) -> None:
    names = list(dict.fromkeys(names)) or [*(name for name in c.stats if name in c.top), ANYTHING]
    with c.changing(names):
        lists = {
            name: _taken_apart(c, name)
            for name in names
            if name != ANYTHING and c.emit.variables[name].length
        }
        singles = (single for name in names for single in lists.get(name, [name]))
        then = c.emit.new_block()
        c.emit.end(Unread(sentence, tuple(singles), then, place), then)
        for name, items in lists.items():
            c.emit.add(Fill(name, tuple(map(Var, items))))
        for name in names:
            if name in c.stats:
                settle_stat(c, name)


def _taken_apart(c: Context, name: str) -> list[str]:
    """Copies each of a list's values to a variable of its own, which an `Unread` can name."""
    whole = c.emit.variables[name]
    c.spend(whole.length or 0)
    if whole.kind == "number" and name in c.emit.inferred:
        whole = replace(whole, low=-_FURTHEST, high=_FURTHEST)
    stem = c.emit.local_name("unread")
    items = [f"{stem}.{at}" for at in range(whole.length or 0)]
    for at, item in enumerate(items):
        single = replace(whole, name=item, role="local", label=f"{whole.label}[{at}]", length=None)
        c.emit.declare(single, inferred=whole.kind == "word")
        fitted = binary("max", binary("min", Item(name, Const(at)), Const(whole.high)), Const(whole.low))
        c.emit.add(Store(item, fitted if whole.kind == "number" else Item(name, Const(at))))
    return items


def unread_condition(c: Context, call: ast.Call) -> Value:
    given = argument_values(c, call, "sentence", needed=0).get("sentence", Word(c.sentence))
    return truth(asked(c, known_text(c, given, "The sentence") or BARE_QUESTION, c.book_place))


def asked(c: Context, sentence: str, place: Place) -> Expr:
    if c.emit.here is None:
        return FALSE
    yes, no = c.emit.new_block(), c.emit.new_block()
    c.emit.end(Ask(sentence, yes, no, place))
    return amount(merged(c, [(yes, truth(TRUE)), (no, truth(FALSE))]))


def may_and_must(c: Context, node: ast.expr) -> tuple[Expr, Expr]:
    """Whether a choice's condition may hold and whether it must, so that nobody need be asked."""
    if is_call_of(c, node, "unread"):
        return TRUE, FALSE
    if any(is_call_of(c, part, "unread") for part in calls_in(node)):
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            may, must = may_and_must(c, node.operand)
            return negation(must), negation(may)
        if isinstance(node, ast.BoolOp):
            join = any_of if isinstance(node.op, ast.Or) else all_of
            bounds = [may_and_must(c, operand) for operand in node.values]
            return join(may for may, _ in bounds), join(must for _, must in bounds)
        return TRUE, FALSE
    test = c.test(node)
    return test, test
