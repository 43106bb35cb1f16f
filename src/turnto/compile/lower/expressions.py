"""Work out what an expression stands for."""

import ast
from collections.abc import Callable, Iterator, Sequence

from turnto.compile.builtins.declarations import DECLARATIONS
from turnto.compile.builtins.registry import BUILTINS
from turnto.compile.builtins.showing import phrase
from turnto.compile.lower.arithmetic import calculated, compared
from turnto.compile.lower.calls import is_call_of, is_plain, may_store, values_of
from turnto.compile.lower.context import Context
from turnto.compile.lower.functions import called
from turnto.compile.lower.names import looked_up
from turnto.compile.lower.operands import (
    amount,
    field_of,
    holds,
    length_of,
    listed,
    loaded,
    make_room,
    whole_list,
)
from turnto.compile.lower.selecting import branching, element, indexed
from turnto.compile.lower.storing import frozen
from turnto.compile.lower.values import (
    Counter,
    Dictionary,
    Function,
    Items,
    ListShape,
    Pile,
    Record,
    RecordShape,
    Scalar,
    Stored,
    Value,
    described,
    gathered,
    is_constant,
    literal,
    number,
    repeated,
    truth,
)
from turnto.compile.syntax.mistakes import AlreadyReported, RuleError, did_you_mean
from turnto.compile.syntax.python_habits import in_place_of, in_place_of_method
from turnto.program.constructors import binary, cond, negation
from turnto.program.expression import FALSE, LARGEST, TRUE, Const, Expr, Var
from turnto.program.program import Store


def value_of(c: Context, node: ast.expr) -> Value:
    match node:
        case ast.Constant(value):
            assert isinstance(value, int | str | None)
            if isinstance(value, int) and value > LARGEST:
                raise RuleError("This number is above 2^53, which is the largest that the rules can hold.")
            return literal(value)
        case ast.Name() | ast.Attribute() | ast.Subscript():
            found = location_of(c, node)
            if isinstance(found, Counter):
                raise RuleError(
                    f"{found.name} is a counter, which can only be added to, as in {found.name} += 1."
                )
            return loaded(c, found)
        case ast.Call():
            return _call(c, node)
        case ast.BinOp(left, operator, right):
            return calculated(c, operator, *values_of(c, [left, right]))
        case ast.UnaryOp(ast.Not(), operand):
            return truth(negation(c.test(operand)))
        case ast.UnaryOp(sign, operand):
            return number(binary("-" if isinstance(sign, ast.USub) else "+", FALSE, amount(c.value(operand))))
        case ast.Compare(left, operators, rights):
            return _comparison(c, None, left, operators, rights)
        case ast.BoolOp(operator, operands):
            return _short_circuit(c, operator, operands, c.value)
        case ast.IfExp(test, yes, no):
            plain = is_plain(c, yes) and is_plain(c, no)
            return branching(c, c.test(test), lambda: c.value(yes), lambda: c.value(no), plain=plain)
        case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
            return Items(tuple(values_of(c, parts)))
        case ast.ListComp(part, generators) | ast.GeneratorExp(part, generators):
            return comprehension(c, part, generators)
        case ast.Dict(keys, entries):
            return _dictionary(c, keys, entries)
        case ast.JoinedStr(parts):
            return phrase(c, parts)
        case ast.Lambda():
            return Function(node, c.frame.source, dict(c.frame.names))
    raise RuleError(f'"{c.words}" is not part of the rules language.')


def test_of(c: Context, node: ast.expr) -> Expr:
    if isinstance(node, ast.BoolOp):
        return holds(c, _short_circuit(c, node.op, node.values, lambda operand: truth(c.test(operand))))
    return holds(c, c.value(node))


def location_of(c: Context, node: ast.expr) -> Value:
    """Its value or, if it is stored, where."""
    match node:
        case ast.Name(name):
            return looked_up(c, name)
        case ast.Attribute(ast.Name(name), "start") if name in c.stats and name not in c.frame.names:
            looked_up(c, name)
            return c.stats[name].start
        case ast.Attribute(owner, name):
            return _attribute(c, location_of(c, owner), name)
        case ast.Subscript(container, key):
            return indexed(c, location_of(c, container), c.value(key))
    return c.value(node)


def comprehension(
    c: Context, part: ast.expr, generators: Sequence[ast.comprehension], *, every: bool = False
) -> Items:
    """With `every`, a value that an `if` is known to leave out keeps its place in the list."""
    entries: list[tuple[Expr, Value]] = []
    counts: list[Expr | None] = []  # How often each stands, if it comes from a pile.
    plain = all(is_plain(c, node) for node in (part, *(test for one in generators for test in one.ifs)))
    outer = dict(c.frame.names)

    def under(present: Expr, work: Callable[[], Value]) -> Value:
        if plain:
            with c.given(present):
                return work()
        results, gap, older = [], c.emit.gap(), len(c.emit.variables)
        c.emit.when(present, lambda: results.append(frozen(c, work())))
        # Or else a value that is left out would keep what it last held, and the solver would have to remember that.
        if results and present != TRUE:
            gap += (Store(name, FALSE) for name in _copies_in(c, results[0], older))
        return results[0] if results else truth(FALSE)

    def expand(depth: int, present: Expr, times: Expr | None = None) -> None:
        if present == FALSE or depth == len(generators):
            entries.append(
                (present, truth(FALSE) if present == FALSE else under(present, lambda: c.value(part)))
            )
            counts.append(times)
        else:
            generator = generators[depth]
            items = listed(c, under(present, lambda: c.value(generator.iter)))
            items, mark = items if plain or not items.times else listed(c, frozen(c, items)), c.emit.turns
            for at, (inner, value) in enumerate(items.guarded()):
                _unpack(c, generator.target, value)
                kept = binary("and", present, inner)
                for test in generator.ifs:
                    if kept != FALSE:
                        kept = binary("and", kept, holds(c, under(kept, lambda: truth(c.test(test)))))  # noqa: B023
                expand(depth + 1, kept, binary("*", times or TRUE, items.times[at]) if items.times else times)
                if items.times and c.emit.turns != mark:
                    raise RuleError(
                        "Equal things in a pile are gone through together here, so they cannot each have their "
                        "own luck or choice. Use a for loop, or reroll()."
                    )
                make_room(c, 0 if len(entries) % 1000 else len(entries))

    try:
        expand(0, TRUE)
    finally:
        c.frame.names.clear()
        c.frame.names.update(outer)
    if any(counts):
        pairs = zip(entries, counts, strict=True)
        return repeated(
            [
                (cond(test, times or TRUE, FALSE), one)
                for (test, one), times in pairs
                if every or test != FALSE
            ]
        )
    return (
        Items(tuple(value for _, value in entries), tuple(test for test, _ in entries))
        if every
        else gathered(entries)
    )


def _copies_in(c: Context, value: Value, older: int) -> Iterator[str]:
    """The nameless copies that hold it, if they were made after so many other variables."""
    match value:
        case Scalar(Var(name)) if c.emit.is_copy_since(name, older):
            yield name
        case Record(fields):
            yield from (name for part in fields.values() for name in _copies_in(c, part, older))
        case Items(values):
            yield from (name for part in values for name in _copies_in(c, part, older))


def unpacked(c: Context, targets: Sequence[ast.expr], value: Value) -> list[tuple[ast.expr, Value]]:
    if isinstance(value, Pile) or (isinstance(value, Items) and value.times):
        c.require(
            binary("==", length_of(c, value), Const(len(targets))), f"The pile must hold {len(targets)} here."
        )
        value = Items(tuple(frozen(c, loaded(c, element(c, value, Const(at)))) for at in range(len(targets))))
    values = whole_list(c, value)
    if len(values) != len(targets):
        raise RuleError(f"There are {len(targets)} names here for {len(values)} values.")
    return list(zip(targets, values, strict=True))


def _unpack(c: Context, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        c.frame.names[target.id] = value
    elif isinstance(target, ast.Tuple | ast.List):
        for inner, part in unpacked(c, target.elts, value):
            _unpack(c, inner, part)
    else:
        raise RuleError("After `for` comes a name.")


def _call(c: Context, node: ast.Call) -> Value:
    if not isinstance(node.func, ast.Name):
        raise not_callable(node.func)
    name = node.func.id
    if is_call_of(c, node, name) and name in BUILTINS:
        return BUILTINS[name](c, node)
    function = c.frame.names.get(name, c.top.get(name))
    if isinstance(function, Function):
        values = values_of(c, [*node.args, *(keyword.value for keyword in node.keywords)])
        named = list(zip((keyword.arg for keyword in node.keywords), values[len(node.args) :], strict=True))
        return called(c, function, values[: len(node.args)], named)
    if name in c.spoilt:
        raise AlreadyReported(name)
    if name in DECLARATIONS:
        raise RuleError(
            f"{name}() is a declaration. It goes before the first section, as in: name = {name}(...)."
        )
    raise unknown_function(c, name)


def not_callable(node: ast.expr) -> RuleError:
    advice = in_place_of_method(node, node.attr in BUILTINS) if isinstance(node, ast.Attribute) else ""
    return RuleError(f'"{ast.unparse(node)[:60]}" cannot be called: only a function\'s own name can.{advice}')


def unknown_function(c: Context, name: str) -> RuleError:
    functions = [other for other, value in c.top.items() if isinstance(value, Function)]
    hint = in_place_of(name) or did_you_mean(name, [*functions, *BUILTINS, *DECLARATIONS])
    return RuleError(f"There is no function called {name}.{hint}")


def _attribute(c: Context, owner: Value, name: str) -> Value:
    shape = owner.shape if isinstance(owner, Stored) else None
    if isinstance(owner, Record) and name in owner.fields:
        return owner.fields[name]
    if isinstance(owner, Stored) and isinstance(shape, RecordShape) and name in shape.fields:
        return field_of(owner, name)
    if name in ("width", "height") and (isinstance(owner, Items) or isinstance(shape, ListShape)):
        return number(length_of(c, element(c, owner, FALSE) if name == "width" else owner))
    fields = (
        owner.fields if isinstance(owner, Record) else shape.fields if isinstance(shape, RecordShape) else {}
    )
    raise RuleError(f"This is {described(owner)}, which has no {name}.{did_you_mean(name, fields)}")


def _comparison(
    c: Context,
    first: Value | None,
    left: ast.expr,
    operators: Sequence[ast.cmpop],
    rights: Sequence[ast.expr],
) -> Value:
    if first is None:
        first, second = values_of(c, [left, rights[0]])
    else:
        first = frozen(c, first) if may_store(c, rights[0]) else first
        second = c.value(rights[0])
    test = compared(c, operators[0], first, second)
    if len(operators) == 1:
        return truth(test)
    plain = all(is_plain(c, right) for right in rights[1:])
    return branching(
        c,
        test,
        lambda: _comparison(c, second, rights[0], operators[1:], rights[1:]),
        lambda: truth(FALSE),
        plain=plain,
    )


def _short_circuit(
    c: Context, operator: ast.boolop, operands: Sequence[ast.expr], work: Callable[[ast.expr], Value]
) -> Value:
    if len(operands) == 1:
        return work(operands[0])
    half = len(operands) // 2
    first = _short_circuit(c, operator, operands[:half], work)
    test, is_or = holds(c, first), isinstance(operator, ast.Or)
    if isinstance(first, Scalar) and first.kind == "truth":
        first = truth(TRUE if is_or else FALSE)
    sides: list[Callable[[], Value]] = [
        lambda: first,
        lambda: _short_circuit(c, operator, operands[half:], work),
    ]
    yes, no = sides if is_or else reversed(sides)
    return branching(c, test, yes, no, plain=all(is_plain(c, operand) for operand in operands[half:]))


def _dictionary(c: Context, keys: Sequence[ast.expr | None], entries: Sequence[ast.expr]) -> Dictionary:
    known = tuple(c.value(key) for key in keys if key is not None)
    if len(known) < len(keys) or not all(map(is_constant, known)):
        raise RuleError("A table's keys must be fixed before the game begins.")
    if len(set(map(repr, known))) < len(known):
        raise RuleError("This table has the same key twice.")
    return Dictionary(known, Items(tuple(values_of(c, entries))))
