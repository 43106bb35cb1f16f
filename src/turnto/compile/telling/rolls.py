"""Say whose a roll is, what is added to it and what it has to beat, from the sum in which it stands."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from turnto.compile.lower.calls import is_call_of, may_store
from turnto.compile.lower.context import Context
from turnto.compile.lower.operands import loaded
from turnto.compile.lower.storing import frozen
from turnto.compile.lower.values import Scalar, Value
from turnto.compile.syntax.scopes import calls_in
from turnto.compile.telling.names import label_for, may_be_told, stat_named
from turnto.compile.telling.state import Thrown, Uses
from turnto.program.constructors import binary
from turnto.program.expression import FALSE, Const, Expr
from turnto.program.program import Show
from turnto.program.showing import Account, Caption, Relation, Term, Text, Words

Part = tuple[int, ast.expr]  # With its sign.

# As written, and with the sides changed over.
_RELATIONS: dict[type[ast.cmpop], tuple[Relation, Relation]] = {
    ast.Lt: ("<", ">"),
    ast.LtE: ("<=", ">="),
    ast.Gt: (">", "<"),
    ast.GtE: (">=", "<="),
    ast.Eq: ("==", "=="),
}


def accounted(c: Context, node: ast.expr, work: Callable[[Context, ast.expr], Value]) -> Value:
    """Works an expression out. If it is a sum or a comparison with dice in it, they get their account."""
    parts = c.telling.parts
    if node in parts:
        value = work(c, node)
        parts[node] = c.telling.thrown if is_call_of(c, node, "roll") else value
        return value
    if c.player or not isinstance(node, ast.BinOp | ast.Compare | ast.Call) or not _may_roll(node):
        return work(c, node)
    is_test = isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in _RELATIONS
    sums = [node.left, *node.comparators] if isinstance(node, ast.Compare) and is_test else [node]
    sides = [list(_parts(one, 1)) for one in sums]
    leaves = [part for side in sides for _, part in side]
    if not any(is_call_of(c, part, "roll") for part in leaves):
        return work(c, node)
    watched: dict[ast.AST, None] = dict.fromkeys([node, *(inner for one in sums for inner in _nodes(one))])
    parts.update(watched)
    try:
        value = accounted(c, node, work)
        found = {part: parts[part] for part in leaves}
    finally:
        for one in watched:
            del parts[one]
    _Sum(c, node, found).tell(sides)
    return value


@lru_cache(maxsize=4096)
def _may_roll(node: ast.expr) -> bool:
    return any(isinstance(call.func, ast.Name) and call.func.id == "roll" for call in calls_in(node))


def kept_for_account(c: Context, node: ast.expr, value: Value) -> Value:
    """A score in a sum with dice is told as it was added, though a later part may change it."""
    is_named = isinstance(node, ast.Name) and node in c.telling.parts and stat_named(c, node.id)
    if is_named and any(isinstance(one, ast.Call) and may_store(c, one) for one in c.telling.parts):
        return frozen(c, value)
    return value


def tell_table_roll(c: Context, thrown: Thrown | None, modifier: Term | None, label: str) -> None:
    if thrown and not c.player:
        added = [modifier] if modifier and may_be_told(c, modifier.value) else []
        _show(c, _account([thrown], (Words(label),) if label else (), added))


def tell_chance(c: Context, times: ast.expr, label: Text) -> None:
    if (whose := label or _whose(c, [times])) and not c.player:
        c.emit.add(Show(Caption(whose)))


def _parts(node: ast.expr, sign: int) -> Iterator[Part]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        yield from _parts(node.left, sign)
        yield from _parts(node.right, sign if isinstance(node.op, ast.Add) else -sign)
    else:
        yield sign, node


def _nodes(node: ast.expr) -> Iterator[ast.expr]:
    yield node
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        yield from (*_nodes(node.left), *_nodes(node.right))


class _Sum:
    def __init__(self, c: Context, node: ast.expr, found: dict[ast.expr, Value | Thrown | None]) -> None:
        self._c, self._node, self._found = c, node, found

    def tell(self, sides: Sequence[list[Part]]) -> None:
        accounts = [list(self._accounts(side)) for side in sides]
        every = [one for side in accounts for one in side]
        if len(every) == 1 and every[0][1]:
            every = [(self._aimed(every[0][0], sides, is_left=bool(accounts[0])), True)]
        for account, _ in every:
            _show(self._c, account)

    def _accounts(self, side: list[Part]) -> Iterator[tuple[Account, bool]]:
        """Dice that are taken away are a rival's, with all that is taken away. Each says if it is the whole."""
        signs = dict.fromkeys(sign for sign, part in side if isinstance(self._found[part], Thrown))
        for own in signs:
            is_whole = len(signs) == 1 and own > 0
            mine = [(sign * own, part) for sign, part in side if is_whole or sign == own]
            thrown = [one for _, part in mine if isinstance(one := self._found[part], Thrown)]
            # In `life - roll("d6")` nothing is added to the die.
            others = [one for one in mine if not isinstance(self._found[one[1]], Thrown)]
            terms = self._terms(others)
            label = next((one.label for one in thrown if one.label), ())
            label = label or _whose(self._c, [part for sign, part in others if sign > 0])
            yield _account(thrown, label, terms or []), is_whole and terms is not None

    def _terms(self, parts: Sequence[Part]) -> list[Term] | None:
        """None if any cannot be told, since the rest would not add up."""
        terms = []
        for sign, part in parts:
            value = self._found[part]
            if not isinstance(value, Scalar) or not may_be_told(self._c, value.expr):
                return None
            terms.append(Term(_signed(sign, value.expr), label_for(self._c, part)))
        return terms

    def _aimed(self, account: Account, sides: Sequence[list[Part]], *, is_left: bool) -> Account:
        if len(sides) == 1:
            return _aimed_by_name(self._c, self._node, account)
        assert isinstance(self._node, ast.Compare)
        terms = self._terms(sides[is_left])
        if terms is None:
            return account
        total: Expr = FALSE
        for term in terms:
            total = binary("+", total, term.value)
        target = Term(total, terms[0].label if len(terms) == 1 else "")
        return replace(account, relation=_RELATIONS[type(self._node.ops[0])][not is_left], target=target)


def _aimed_by_name(c: Context, node: ast.expr, account: Account) -> Account:
    """A total that is kept in a name has a target if that name is only ever compared with one thing."""
    uses, stores = _uses_in(c), c.frame.scope.stores
    kept = uses.kept_in.get(node)
    if kept is None or stores[kept] != 1:
        return account
    tests = sorted(uses.tests.get(kept, ()), key=lambda one: isinstance(one.ops[0], ast.Eq))
    if not tests or any(len(one.ops) > 1 or ast.unparse(one.left) != kept for one in tests):
        return account
    other, relation = tests[0].comparators[0], _RELATIONS.get(type(tests[0].ops[0]))
    if not relation or len({ast.unparse(one.comparators[0]) for one in tests}) > 1:
        return account
    value: Value | None = None
    if isinstance(other, ast.Constant) and isinstance(other.value, int):
        value = Scalar(Const(other.value), "number")
    elif isinstance(other, ast.Name) and other.id not in stores:
        named = c.frame.names.get(other.id, c.top.get(other.id))
        value = named and loaded(c, named)
    if not isinstance(value, Scalar) or not may_be_told(c, value.expr):
        return account
    return replace(account, relation=relation[0], target=Term(value.expr, label_for(c, other)))


def _uses_in(c: Context) -> Uses:
    """Those of the present function or section, found once however many rolls it has."""
    rules = c.frame.rules
    if rules and rules[0] in c.telling.uses and c.telling.uses[rules[0]].rules is rules:
        return c.telling.uses[rules[0]]
    uses = Uses(rules)
    for node in (one for rule in rules for one in ast.walk(rule)):
        match node:
            case ast.Assign([ast.Name(name)], value):
                uses.kept_in[value] = name
            case ast.Compare():
                for name in {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}:
                    uses.tests.setdefault(name, []).append(node)
    c.telling.uses.update(dict.fromkeys(rules[:1], uses))
    return uses


def _whose(c: Context, added: Sequence[ast.expr]) -> Text:
    """In a fight, by whose scores are added. Otherwise it is known by what it is for."""
    if c.telling.subject:
        return (Words(c.telling.subject),)
    if bout := c.frame.bout:
        names = {one.id for part in added for one in ast.walk(part) if isinstance(one, ast.Name)}
        if any(name not in c.frame.names and stat_named(c, name) for name in names):
            return (Words("You"),)
        if not names.isdisjoint(bout.given):
            return bout.foe
    return c.emit.reason


def _account(thrown: Sequence[Thrown], label: Text, added: Sequence[Term]) -> Account:
    throws = [throw for one in thrown for throw in one.throws]
    last = max((at for at, (_, sign, _) in enumerate(throws) if sign > 0), default=None)
    if last is None:
        return Account("")
    others = [Term(_signed(sign, into), text) for at, (into, sign, text) in enumerate(throws) if at != last]
    terms = (*others, Term(Const(sum(one.bonus for one in thrown))), *added)
    return Account(throws[last][0].name, label, tuple(one for one in terms if one.value != FALSE))


def _show(c: Context, account: Account) -> None:
    if account.into and account != Account(account.into):
        c.emit.add(Show(account))


def _signed(sign: int, value: Expr) -> Expr:
    return value if sign > 0 else binary("-", FALSE, value)
