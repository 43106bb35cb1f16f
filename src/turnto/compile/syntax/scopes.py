"""Work out, from the text of the rules alone, which names can change."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True, slots=True)
class Scope:
    """The names of a function, a section or the setup."""

    stores: Counter[str]  # How often each is stored, in whole or in part. A stat's start is "life.start".
    fixed: frozenset[str]  # Given a value just before every use, so they need no variable.
    ranges: dict[str, ast.expr]  # From annotations.


def scope_of(suites: Iterable[Sequence[ast.stmt]], parameters: Sequence[ast.arg] = ()) -> Scope:
    """Each suite may or may not run: they are a function's body, or the separate rules of a section."""
    return _scope_of(tuple(map(tuple, suites)), tuple(parameters))


# A book says the same few things again and again, and each text is parsed to the same nodes.
@lru_cache(maxsize=4096)
def _scope_of(suites: tuple[tuple[ast.stmt, ...], ...], parameters: tuple[ast.arg, ...]) -> Scope:
    stores: Counter[str] = Counter()
    mentions: Counter[str] = Counter()
    ranges = {parameter.arg: parameter.annotation for parameter in parameters if parameter.annotation}
    covered: Counter[str] = Counter()  # Mentions that come after the name's one store, in its reach.
    for suite in suites:
        for node in (node for statement in reversed(suite) for node in parts_in(statement)):
            if isinstance(node, ast.Name):
                mentions[node.id] += 1
            elif isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.For):
                stores.update(stored_by(node))
                if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
                    ranges[node.target.id] = node.annotation
        _cover(suite, covered)
    given = {parameter.arg for parameter in parameters}
    fixed = {name for name in stores if covered[name] == mentions[name]} - given | given - set(stores)
    return Scope(stores, frozenset(fixed - set(ranges)), ranges)


@lru_cache(maxsize=4096)
def mark_of(function: ast.FunctionDef) -> str:
    """The name after its @, or "" if it has none."""
    marks = (one.func if isinstance(one, ast.Call) else one for one in function.decorator_list)
    return next(map(ast.unparse, marks), "")


def walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Everything within the nodes, but for the insides of the functions that they define."""
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, ast.FunctionDef):
            waiting.extend(ast.iter_child_nodes(node))


@lru_cache(maxsize=4096)
def parts_in(node: ast.AST) -> tuple[ast.AST, ...]:
    """As `walk`, for a node that may be asked about again."""
    return tuple(walk([node]))


@lru_cache(maxsize=4096)
def calls_in(node: ast.AST) -> tuple[ast.Call, ...]:
    return tuple(part for part in ast.walk(node) if isinstance(part, ast.Call))


def stored_by(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Assign(targets) | ast.Tuple(targets) | ast.List(targets):
            for target in targets:
                yield from stored_by(target)
        case ast.AnnAssign(value=None):
            pass
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.For(target) | ast.comprehension(target):
            yield from stored_by(target)
        case ast.Attribute(ast.Name(name), "start"):
            yield from (name, f"{name}.start")
        case ast.Subscript(inner) | ast.Attribute(inner):
            yield from stored_by(inner)
        case ast.Name(name):
            yield name


def _cover(suite: Sequence[ast.stmt], covered: Counter[str]) -> None:
    """Count the mentions of each name that a plain store reaches with no other store in its reach."""
    reach: set[str] = set()
    for statement in suite:
        inside = parts_in(statement)
        stored = Counter(name for node in inside if isinstance(node, ast.stmt) for name in stored_by(node))
        mentioned = Counter(node.id for node in inside if isinstance(node, ast.Name))
        own = {name for name in bound_whole(statement) if stored[name] == 1}
        for name, count in mentioned.items():
            if name in stored:
                reach.discard(name)
            elif name in reach:
                covered[name] += count
            if name in own and isinstance(statement, ast.For):
                covered[name] += count
            elif name in own and count == 1:
                reach.add(name)
                covered[name] += 1
        for inner in _suites_in(statement):
            nested: Counter[str] = Counter()
            _cover(inner, nested)
            covered.update({name: count for name, count in nested.items() if name not in own})


def bound_whole(statement: ast.stmt) -> Iterator[str]:
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    waiting = [statement.target] if isinstance(statement, ast.For | ast.AnnAssign) else list(targets)
    while waiting:
        target = waiting.pop()
        if isinstance(target, ast.Name):
            yield target.id
        elif isinstance(target, ast.Tuple | ast.List):
            waiting.extend(target.elts)


def _suites_in(statement: ast.stmt) -> Iterator[Sequence[ast.stmt]]:
    if isinstance(statement, ast.If | ast.While | ast.For):
        yield from (statement.body, statement.orelse)
    elif isinstance(statement, ast.Match):
        yield from (case.body for case in statement.cases)
