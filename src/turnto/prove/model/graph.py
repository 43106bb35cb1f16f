"""The form in which proofs see a book: a graph whose edges each test the state and then change it.

One graph holds two readings. In the wide one, whatever is unread may fall any way, and it is used to prove
"no". In the narrow one, a route may depend on nothing unread, and it is used to prove "yes".
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal

from turnto.links.reach import by_finish, loops_in, reached_from
from turnto.manuscript.text import Place
from turnto.program.expression import TRUE, Expr, names_in
from turnto.program.program import Option, Require, Roll, Variable

START = 0
OVER = 1  # The node at which every game finishes.
UNSURE = "unsure:"  # Before a variable's name: its value depends on something unread.


@dataclass(frozen=True, slots=True)
class Assign:
    """One value; or all those of a list; or, with `index`, one of a list's."""

    name: str
    values: tuple[Expr, ...]
    index: Expr | None = None

    def reads(self) -> set[str]:
        own = set() if self.index is None else {self.name, *names_in(self.index)}
        return own.union(*map(names_in, self.values))


@dataclass(frozen=True, slots=True)
class Draw:
    """The variable takes any value from `low` to `high`."""

    name: str
    low: Expr
    high: Expr


@dataclass(frozen=True, slots=True)
class Face:
    """The die that decides a chance."""

    value: Expr


@dataclass(frozen=True, slots=True)
class Dropped:
    """The reader drops the one of these things that they have just picked."""

    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Mark:
    """What an edge stands for. The question "can this happen?" is about all the edges that bear one mark."""

    kind: Literal["enter", "choice", "stuck", "fail", "win", "end"]
    section: str | None = None
    name: str = ""
    place: Place | None = None


WIN = Mark("win")


def choice_of(option: Option, section: str | None) -> Mark:
    """The same for each copy of an option within a rule, and for all the values of one `choose`."""
    if option.link is None:
        return Mark("choice", place=option.place)
    return Mark("choice", section, option.name, option.place)


def failure_of(requirement: Require) -> Mark:
    return Mark("fail", None, requirement.message, requirement.place)


@dataclass(frozen=True, eq=False)
class Edge:
    """Its assignments and draws all see the state as it was before it."""

    source: int
    target: int
    section: str | None = None
    guard: Expr = TRUE
    sure: Expr = TRUE  # The guard in the narrow reading.
    assigns: tuple[Assign, ...] = ()
    draws: tuple[Draw, ...] = ()
    unread: bool = False  # Its draws stand for an unread effect.
    asked: bool = False  # It is one of the two answers to an unread condition.
    tainted: bool = False  # It is in doubt only through values that something unread may have changed.
    act: Option | Roll | Face | Dropped | None = None  # What the reader or the dice do.
    mark: Mark | None = None
    enters: str | None = None  # The section at which it arrives.
    unwritten: str | None = None  # The missing section at which it wins.
    number: int = 0  # The same in both readings.
    stated: Expr | None = None  # The guard in the Program's own names, where locals were renamed.

    @cached_property
    def shape(self) -> tuple[int, int, int]:
        """The same for edges of one model that test and do the same, so that they can share their work."""
        return id(self.guard), id(self.assigns), id(self.draws)

    @cached_property
    def tests(self) -> frozenset[str]:
        return frozenset(names_in(self.guard))

    @cached_property
    def writes(self) -> frozenset[str]:
        return frozenset([*(each.name for each in self.assigns), *(each.name for each in self.draws)])

    @cached_property
    def reads(self) -> frozenset[str]:
        bounds = (names_in(bound) for draw in self.draws for bound in (draw.low, draw.high))
        return self.tests.union(*(assign.reads() for assign in self.assigns), *bounds)

    @cached_property
    def needs(self) -> frozenset[str]:
        """What it reads in either reading. In the narrow one, an unread effect leaves its values as they were."""
        needs = self.reads if self.sure is self.guard else self.reads | names_in(self.sure)
        return needs | self.writes if self.unread else needs

    def moved(self, **changes: int) -> "Edge":
        """With another source, target or number. Unlike `replace`, it keeps what was worked out."""
        twin = object.__new__(Edge)
        twin.__dict__.update(self.__dict__, **changes)
        return twin

    def but(self, **changes: Any) -> "Edge":
        """As `replace` does, in a quarter of the time."""
        twin = object.__new__(Edge)
        own = twin.__dict__
        own.update(self.__dict__)
        if len(own) > _FIELDS:
            for name in _WORKED_OUT:
                own.pop(name, None)
        own.update(changes)
        return twin

    @property
    def is_action(self) -> bool:
        return isinstance(self.act, Option) and self.act.action

    @property
    def doubtful(self) -> bool:
        return self.unread or self.sure is not self.guard


_FIELDS = len(fields(Edge))
_WORKED_OUT = [name for name, each in vars(Edge).items() if isinstance(each, cached_property)]


@dataclass(frozen=True, eq=False)
class Model:
    variables: Mapping[str, Variable]
    edges: tuple[Edge, ...]
    size: int  # Nodes are numbered from 0, and the game starts at 0.

    @cached_property
    def slots(self) -> dict[str, int]:
        """Where each variable stands in a state."""
        return {name: slot for slot, name in enumerate(self.variables)}

    @cached_property
    def leaving(self) -> list[list[Edge]]:
        leaving: list[list[Edge]] = [[] for _ in range(self.size)]
        for edge in self.edges:
            leaving[edge.source].append(edge)
        return leaving

    @cached_property
    def arriving(self) -> list[list[Edge]]:
        arriving: list[list[Edge]] = [[] for _ in range(self.size)]
        for edge in self.edges:
            arriving[edge.target].append(edge)
        return arriving

    @cached_property
    def onward(self) -> dict[int, list[int]]:
        return {node: [edge.target for edge in edges] for node, edges in enumerate(self.leaving)}

    @cached_property
    def backward(self) -> dict[int, list[int]]:
        return {node: [edge.source for edge in edges] for node, edges in enumerate(self.arriving)}

    @cached_property
    def written(self) -> frozenset[str]:
        return frozenset().union(*(edge.writes for edge in self.kinds))

    @cached_property
    def kinds(self) -> list[Edge]:
        """One edge of each shape."""
        return list({edge.shape: edge for edge in self.edges}.values())

    def distances_to(self, nodes: Iterable[int]) -> dict[int, int]:
        """In edges, blind to the rules, for each node that leads to one of these."""
        distance: dict[int, int] = {}
        for node, nearer in reached_from(nodes, self.backward).items():
            distance[node] = 0 if nearer is None else distance[nearer] + 1
        return distance

    @cached_property
    def lateness(self) -> list[int]:
        """Each node's place in an order that, loops aside, runs from the start to the endings."""
        order = by_finish(self.onward)
        lateness = [0] * self.size
        for at, node in enumerate(order):
            lateness[node] = self.size - at
        return lateness

    @cached_property
    def loops(self) -> list[list[int]]:
        """The largest sets of nodes that all lead to each other."""
        return [loop for loop in loops_in(self.onward) if len(loop) > 1 or loop[0] in self.onward[loop[0]]]

    @cached_property
    def marked(self) -> dict[Mark, list[Edge]]:
        marked: dict[Mark, list[Edge]] = {}
        for edge in self.edges:
            if edge.mark:
                marked.setdefault(edge.mark, []).append(edge)
            if edge.enters is not None:
                marked.setdefault(Mark("enter", edge.enters), []).append(edge)
        return marked

    def with_edges(self, edges: Iterable[Edge]) -> "Model":
        return Model(self.variables, tuple(edges), self.size)


def numbered(variables: Mapping[str, Variable], edges: Iterable[Edge], size: int) -> Model:
    return Model(variables, tuple(edge.moved(number=at) for at, edge in enumerate(edges)), size)
