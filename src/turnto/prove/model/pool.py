"""Make equal parts of edges one object, so that whatever is worked out for one serves for all.

A book with a hundred things adds them all up in a thousand guards. Parts are told apart by identity, since a
hash would go through the whole of each.
"""

from collections.abc import Iterable
from typing import Any, TypeVar

from turnto.program.expression import Binary, Cond, Const, Expr, Not, Var, names_in
from turnto.prove.model.graph import Assign, Draw, Edge

Parts = TypeVar("Parts", tuple[Assign, ...], tuple[Draw, ...])


class Pool:
    def __init__(self) -> None:
        self._met: dict[int, tuple[Any, Any]] = {}  # The part itself is held, or its id might be used again.
        self._equal: dict[Any, Any] = {}
        self._names: dict[int, frozenset[str]] = {}
        self._facts: dict[tuple[int, int, int], dict[str, Any]] = {}

    def edges(self, edges: Iterable[Edge]) -> list[Edge]:
        return list(map(self._edge, edges))

    def _edge(self, edge: Edge) -> Edge:
        guard, assigns, draws = self._expr(edge.guard), self._parts(edge.assigns), self._parts(edge.draws)
        if (shape := (id(guard), id(assigns), id(draws))) not in self._facts:
            self._facts[shape] = {"shape": shape, **self._names_of(guard, assigns, draws)}
        sure = guard if edge.sure is edge.guard else self._expr(edge.sure)
        return edge.but(guard=guard, sure=sure, assigns=assigns, draws=draws, **self._facts[shape])

    def _names_of(self, guard: Expr, assigns: tuple[Assign, ...], draws: tuple[Draw, ...]) -> dict[str, Any]:
        bounds = (self._names_in(bound) for draw in draws for bound in (draw.low, draw.high))
        stored = (self._names_in(value) for each in assigns for value in each.values)
        indexed = (each.reads() for each in assigns if each.index is not None)
        tests = self._names_in(guard)
        writes = frozenset([*(each.name for each in assigns), *(each.name for each in draws)])
        return {"tests": tests, "writes": writes, "reads": tests.union(*stored, *indexed, *bounds)}

    def _names_in(self, expr: Expr) -> frozenset[str]:
        if (names := self._names.get(id(expr))) is None:
            if type(expr) is Binary:
                names = self._names_in(expr.left) | self._names_in(expr.right)
            else:
                names = frozenset(names_in(expr))
            self._names[id(expr)] = names
        return names

    def _parts(self, parts: Parts) -> Parts:
        if not parts:
            return parts
        if id(parts) not in self._met:
            each = tuple(map(self._part, parts))
            self._met[id(parts)] = parts, self._equal.setdefault(tuple(map(id, each)), each)
        found: Parts = self._met[id(parts)][1]
        self._met[id(found)] = found, found
        return found

    def _part(self, part: Assign | Draw) -> Any:
        if isinstance(part, Draw):
            low, high = self._expr(part.low), self._expr(part.high)
            if (key := (Draw, part.name, id(low), id(high))) not in self._equal:
                self._equal[key] = Draw(part.name, low, high)
            return self._equal[key]
        values, index = tuple(map(self._expr, part.values)), part.index and self._expr(part.index)
        if (other := (Assign, part.name, id(index), *map(id, values))) not in self._equal:
            self._equal[other] = Assign(part.name, values, index)
        return self._equal[other]

    def _expr(self, expr: Expr) -> Expr:
        found: Expr
        if type(expr) is Var:
            found = self._equal.setdefault(expr.name, expr)
        elif type(expr) is Const:
            found = self._equal.setdefault(expr.value, expr)
        elif met := self._met.get(id(expr)):
            found = met[1]
        else:
            found = self._compound(expr)
            self._met[id(expr)] = expr, found
        return found

    def _compound(self, expr: Expr) -> Expr:
        parts: tuple[Any, ...]
        if type(expr) is Binary:
            parts = expr.op, self._expr(expr.left), self._expr(expr.right)
            key: object = (expr.op, id(parts[1]), id(parts[2]))
        elif isinstance(expr, (Not, Cond)):
            operands = (expr.operand,) if isinstance(expr, Not) else (expr.test, expr.yes, expr.no)
            parts = tuple(map(self._expr, operands))
            key = (type(expr), *map(id, parts))
        else:
            whole: Expr = self._equal.setdefault(expr, expr)
            return whole
        if key not in self._equal:
            made = self._equal[key] = type(expr)(*parts)
            self._met[id(made)] = made, made
        found: Expr = self._equal[key]
        return found
