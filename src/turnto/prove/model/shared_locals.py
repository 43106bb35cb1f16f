"""Let locals that are never in use together share one variable, and clear each when it is done with.

The compiler gives every fight and every roll locals of its own, hundreds in all. Once they are shared, states
are short, equal states look equal, and what a search learns of one fight holds for the next.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from turnto.program.constructors import remade
from turnto.program.expression import Const, Expr, Item, Var, names_in
from turnto.program.program import Variable
from turnto.prove.model.graph import OVER, START, Assign, Draw, Edge, Face


def with_shared_locals(
    edges: Sequence[Edge], variables: Mapping[str, Variable]
) -> tuple[list[Edge], dict[str, Variable]]:
    """The edges in terms of the shared variables, and those variables."""
    own = {name for name, each in variables.items() if each.role == "local"}
    live = _live(edges, own)
    own -= live.get(START, set())
    renamed, shared = _shared(edges, live, own, variables)
    changed = []
    for edge in edges:
        if not live.get(edge.source) and own.isdisjoint(edge.writes):
            changed.append(edge)
            continue
        before, after = live.get(edge.source, set()), live.get(edge.target, set())
        assigns = tuple(each for each in edge.assigns if each.name not in own or each.name in after)
        written = {renamed.get(each.name) for each in assigns} | {
            renamed.get(each.name) for each in edge.draws
        }
        ending = set() if edge.target == OVER else before - after - _held(edge)
        done = sorted({renamed[name] for name in ending & own} - written)
        if done or not own.isdisjoint(edge.needs | edge.writes):
            edge = _renamed(edge.but(assigns=assigns), renamed)
            edge = edge.but(assigns=(*edge.assigns, *(_cleared(shared[name]) for name in done)))
        changed.append(edge)
    return changed, shared


def _held(edge: Edge) -> frozenset[str]:
    """What sets the bounds of a draw stays as it is, since a diagram cannot tell its old value from its new."""
    return edge.needs if edge.draws else frozenset()


def _live(edges: Sequence[Edge], own: set[str]) -> dict[int, set[str]]:
    """The locals that may yet be read, at each node."""
    live: dict[int, set[str]] = {}
    arriving: dict[int, list[Edge]] = {}
    waiting = []
    for edge in edges:
        arriving.setdefault(edge.target, []).append(edge)
        waiting += [(edge.source, name) for name in edge.needs & own]
    while waiting:
        node, name = waiting.pop()
        if name not in live.setdefault(node, set()):
            live[node].add(name)
            waiting += [(edge.source, name) for edge in arriving.get(node, ()) if name not in edge.writes]
    return live


def _shared(
    edges: Sequence[Edge], live: Mapping[int, set[str]], own: set[str], variables: Mapping[str, Variable]
) -> tuple[dict[str, str], dict[str, Variable]]:
    """Each local takes the first variable of its own range that none of its rivals has."""
    rivals: dict[str, set[str]] = {}
    for edge in edges:
        together = own & live.get(edge.target, set()) | own & edge.writes | own & _held(edge)
        for name in together:
            rivals.setdefault(name, set()).update(together)
    renamed: dict[str, str] = {}
    shared: dict[str, Variable] = {}
    for name, each in variables.items():
        if name in rivals:
            taken = {renamed.get(other) for other in rivals[name]}
            names = (
                f"local:{each.kind}:{each.low}:{each.high}:{each.length}:{at}" for at in range(len(taken) + 1)
            )
            free = renamed[name] = next(one for one in names if one not in taken)
            shared.setdefault(free, replace(each, name=free))
    return renamed, shared


def _cleared(variable: Variable) -> Assign:
    first = variable.first
    return Assign(variable.name, tuple(map(Const, first if isinstance(first, tuple) else (first,))))


def _renamed(edge: Edge, names: Mapping[str, str]) -> Edge:
    def inside(expr: Expr) -> Expr:
        if isinstance(expr, Var):
            return Var(names[expr.name]) if expr.name in names else expr
        if isinstance(expr, Item):
            return Item(names.get(expr.name, expr.name), inside(expr.index))
        return remade(expr, inside)

    def changed(expr: Expr) -> Expr:
        return expr if names.keys().isdisjoint(names_in(expr)) else inside(expr)

    guard = changed(edge.guard)
    return edge.but(
        guard=guard,
        sure=guard if edge.sure is edge.guard else changed(edge.sure),
        stated=edge.guard,
        act=Face(changed(edge.act.value)) if isinstance(edge.act, Face) else edge.act,
        assigns=tuple(
            Assign(
                names.get(each.name, each.name),
                tuple(map(changed, each.values)),
                each.index and changed(each.index),
            )
            for each in edge.assigns
        ),
        draws=tuple(
            Draw(names.get(each.name, each.name), changed(each.low), changed(each.high))
            for each in edge.draws
        ),
    )
