"""Follow an unread effect to every value that depends on it, so that no "yes" rests on one."""

from collections.abc import Collection, Iterable

from turnto.program.constructors import all_of, any_of, cond, negation
from turnto.program.expression import FALSE, TRUE, Binary, Cond, Expr, Item, Var, operands
from turnto.program.program import Variable
from turnto.prove.model.graph import UNSURE, Assign, Edge


def with_doubts(edges: list[Edge]) -> tuple[list[Edge], dict[str, Variable]]:
    """Each variable that can be in doubt gets a flag, and an edge is sure only if its guard needs none such."""
    # The flags serve the narrow reading, so an edge that it never takes raises none.
    doubted = _spread({(edge.shape, edge.unread): edge for edge in edges if edge.sure != FALSE}.values())
    if not doubted:
        return edges, {}
    flags = {UNSURE + name: Variable(UNSURE + name, 0, 1, "local", "truth") for name in sorted(doubted)}
    done: dict[tuple[object, ...], Edge] = {}  # Edges that were alike stay so, and share the work.
    flagged, doubts = [], _Doubts(doubted)
    for edge in edges:
        if (key := (edge.shape, id(edge.sure), edge.unread)) not in done:
            done[key] = _flagged(edge, doubts)
        like = done[key]
        is_same = like.sure is edge.sure and like.assigns is edge.assigns
        flagged.append(
            edge if is_same else edge.but(sure=like.sure, assigns=like.assigns, tainted=like.tainted)
        )
    return flagged, flags


def _spread(edges: Iterable[Edge]) -> set[str]:
    doubted: set[str] = set()
    feeds: dict[str, set[str]] = {}
    for edge in edges:
        if edge.unread:
            doubted.update(draw.name for draw in edge.draws)
        for assign in edge.assigns:
            for name in assign.reads():
                feeds.setdefault(name, set()).add(assign.name)
    return closure(doubted, feeds)


def closure(names: Iterable[str], following: dict[str, set[str]]) -> set[str]:
    found = set(names)
    waiting = list(found)
    while waiting:
        fresh = following.get(waiting.pop(), set()) - found
        found |= fresh
        waiting.extend(fresh)
    return found


def _flagged(edge: Edge, doubts: "_Doubts") -> Edge:
    flags, doubted = [], doubts.doubted
    needed = [edge.sure]
    for assign in edge.assigns:
        if assign.name in doubted:
            parts = [doubts.of(value) for value in assign.values]
            if assign.index is not None:
                parts += [doubts.of(assign.index), Var(UNSURE + assign.name)]
            flags.append(Assign(UNSURE + assign.name, (any_of(parts),)))
    for draw in edge.draws:
        if not edge.unread:
            needed.append(draw.high)
        if draw.name in doubted:
            flags.append(Assign(UNSURE + draw.name, (TRUE if edge.unread else FALSE,)))
    doubt = any_of(doubts.of(expr) for expr in needed)
    if doubt == FALSE and not flags:
        return edge
    sure, is_read = all_of([edge.sure, negation(doubt)]), not edge.unread and edge.sure == edge.guard
    return edge.but(sure=sure, assigns=edge.assigns + tuple(flags), tainted=is_read)


class _Doubts:
    def __init__(self, doubted: Collection[str]) -> None:
        self.doubted = doubted
        self._known: dict[int, Expr] = {}  # By identity: the edges outlive this.

    def of(self, expr: Expr) -> Expr:
        """True where the value might be another, had the unread effects fallen otherwise."""
        if id(expr) not in self._known:
            self._known[id(expr)] = _doubt(expr, list(map(self.of, operands(expr))), self.doubted)
        return self._known[id(expr)]


def _doubt(expr: Expr, parts: list[Expr], doubted: Collection[str]) -> Expr:
    match expr:
        case Var(name) | Item(name) if name in doubted:
            return any_of([Var(UNSURE + name), *parts])
        case Binary("and" | "or" as op, left, right) if parts != [FALSE, FALSE]:
            # One sure side can settle it.
            yields = [side if op == "and" else negation(side) for side in (left, right)]
            return any_of([all_of(parts), all_of([parts[0], yields[1]]), all_of([parts[1], yields[0]])])
        case Cond(test):
            return any_of([parts[0], cond(test, parts[1], parts[2])])
    return any_of(parts)
