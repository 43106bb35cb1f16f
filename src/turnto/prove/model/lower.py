"""Lower a Program to the proofs' graph."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice

from turnto.program.constructors import all_of, any_of, binary, given, negation
from turnto.program.expression import FALSE, TRUE, Const, Expr, Var, names_in, parts_of
from turnto.program.goal import Goal
from turnto.program.program import (
    Ask,
    Branch,
    Chance,
    Choice,
    Count,
    End,
    Ending,
    Enter,
    Fill,
    Jump,
    Option,
    Pick,
    Program,
    Require,
    Roll,
    Show,
    Statement,
    Store,
    Unread,
    Variable,
)
from turnto.prove.model.doubt import closure, with_doubts
from turnto.prove.model.dropping import PICKED, Dropping, dropping
from turnto.prove.model.graph import (
    OVER,
    START,
    WIN,
    Assign,
    Draw,
    Dropped,
    Edge,
    Face,
    Mark,
    Model,
    choice_of,
    failure_of,
    numbered,
)
from turnto.prove.model.pool import Pool
from turnto.prove.model.shared_locals import with_shared_locals
from turnto.prove.queries.time_budget import Clock

ANYWHERE = 2  # Where a computed link leads, and from there to every section.
STRAYED = "goal:strayed"
_LONGEST_RUN = 40  # Stores gathered into one edge.
_LARGEST_VALUE = 60  # Parts in an expression that has earlier stores written into it.

Position = tuple[int, int]  # A block, and a statement in it; one past the last is its end.


def lower(program: Program, goal: Goal, clock: Clock, brought: Collection[str] = ()) -> Model:
    """`brought` is what a reader may bring from another book."""
    lowering = _Lowering(program, goal, clock)
    pool = Pool()
    edges = pool.edges(_needed(pool.edges(lowering.edges(brought))))
    edges, shared = with_shared_locals(edges, program.variables)
    edges, flags = with_doubts(pool.edges(edges))
    edges = pool.edges(edges) if flags else edges
    kinds = {(edge.shape, id(edge.sure)): edge for edge in edges}.values()
    used = {name for edge in kinds for name in edge.needs | edge.writes} | flags.keys()
    if program.build:
        used.update(program.build.flags, ["character"])
    known = {**program.variables, **shared, **lowering.flags, **flags}
    variables = {name: variable for name, variable in known.items() if name in used}
    return numbered(variables, edges, lowering.size)


def narrowed(model: Model) -> Model:
    edges = (
        edge.but(guard=edge.sure, draws=() if edge.unread else edge.draws, unread=False)
        if edge.doubtful
        else edge
        for edge in model.edges
        if edge.sure != FALSE
    )
    return model.with_edges(Pool().edges(edges))


def _needed(edges: list[Edge]) -> list[Edge]:
    """Without the stores on which no guard depends. Rolls stay, since a route must say how they fell."""
    fed_by: dict[str, set[str]] = {}
    tested: set[str] = set()
    kinds = {(edge.shape, id(edge.sure), edge.unread): edge for edge in edges}
    for edge in kinds.values():
        tested |= edge.tests if edge.sure is edge.guard else edge.tests | names_in(edge.sure)
        for assign in edge.assigns:
            fed_by.setdefault(assign.name, set()).update(assign.reads())
        for draw in edge.draws:
            (fed_by.setdefault(draw.name, set()) if edge.unread else tested).update(names_in(draw.high))
    needed = closure(tested, fed_by)
    changes: dict[object, dict[str, object]] = {}
    for kind, edge in kinds.items():
        assigns = tuple(assign for assign in edge.assigns if assign.name in needed)
        draws = tuple(draw for draw in edge.draws if draw.name in needed or not edge.unread)
        if len(assigns) < len(edge.assigns) or edge.unread:
            changes[kind] = {"assigns": assigns, "draws": draws, "unread": edge.unread and bool(draws)}
    return [
        edge.but(**own) if (own := changes.get((edge.shape, id(edge.sure), edge.unread))) else edge
        for edge in edges
    ]


class _Lowering:
    def __init__(self, program: Program, goal: Goal, clock: Clock) -> None:
        self._program, self._goal, self._clock = program, goal, clock
        self._nodes: dict[Position, int] = {}
        self._waiting: list[Position] = []
        self._via = {section: f"goal:via:{section}" for section in goal.via}
        self.flags = {name: Variable(name, 0, 1, "local", "truth") for name in (*self._via.values(), STRAYED)}
        self.flags[PICKED.name] = PICKED
        self._droppings: dict[tuple[str, ...], Dropping] = {}
        self._drawn: dict[tuple[str, ...], tuple[Draw, ...]] = {}
        self.size = ANYWHERE + 1
        self._computed = False

    def edges(self, brought: Collection[str]) -> list[Edge]:
        """The character is picked before the start."""
        equipped = self._fresh()
        edges = [Edge(START, equipped), *self._run(Edge(equipped, OVER), (0, 0))]
        if brought:
            edges.append(Edge(START, equipped, draws=self._any_values(brought), sure=FALSE, unread=True))
        edges += self._explored()
        if self._computed:
            for index in self._program.sections.values():
                edges += self._run(Edge(ANYWHERE, OVER, sure=FALSE), (index, 0))
            edges += self._explored()
        return [edge for edge in edges if edge.guard != FALSE]

    def _explored(self) -> Iterator[Edge]:
        while self._waiting:
            self._clock.tick()
            yield from self._leaving(self._waiting.pop())

    def _fresh(self) -> int:
        self.size += 1
        return self.size - 1

    def _at(self, position: Position) -> Statement | End:
        block = self._program.blocks[position[0]]
        return block.statements[position[1]] if position[1] < len(block.statements) else block.end

    def _settled(self, position: Position) -> Position:
        """Past whatever changes nothing."""
        jumped: set[int] = set()
        while True:
            part = self._at(position)
            if isinstance(part, Show | Count):
                position = position[0], position[1] + 1
            elif isinstance(part, Jump | Pick) and part.then not in jumped:
                jumped.add(part.then)
                position = part.then, 0
            else:
                return position

    def _node(self, position: Position) -> int:
        position = self._settled(position)
        if position not in self._nodes:
            self._nodes[position] = self._fresh()
            self._waiting.append(position)
        return self._nodes[position]

    def _run(self, edge: Edge, position: Position) -> Iterator[Edge]:
        """Extends the edge through the stores that follow, up to the next test or the next section."""
        stored: dict[str, Expr] = {}
        for _ in range(_LONGEST_RUN):
            position = self._settled(position)
            part = self._at(position)
            if isinstance(part, Enter):
                assigns = tuple(Assign(name, (value,)) for name, value in stored.items())
                yield from self._entering(edge.but(assigns=assigns), part.section, position)
                return
            if not isinstance(part, Store) or part.index is not None:
                break
            value = _written_in(part.value, stored)
            if value is not part.value and next(islice(parts_of(value), _LARGEST_VALUE, None), None):
                break
            stored[part.name] = value
            position = position[0], position[1] + 1
        assigns = tuple(Assign(name, (value,)) for name, value in stored.items())
        yield edge.but(target=self._node(position), assigns=assigns)

    def _entering(self, edge: Edge, section: str, position: Position) -> Iterator[Edge]:
        inside = self._node((position[0], position[1] + 1))
        noted = [self._via[section]] if section in self._via else []
        noted += [STRAYED] if section in self._goal.avoid else []
        assigns = (*edge.assigns, *(Assign(name, (TRUE,)) for name in noted))
        if section in self._goal.sections:
            # The book goes on past a goal, and what lies there is checked like the rest.
            threshold = self._fresh()
            yield Edge(threshold, inside, section)
            yield self._winning(threshold, section, None, certain=True)
            inside = threshold
        yield edge.but(target=inside, assigns=assigns, enters=section)

    def _winning(self, node: int, section: str | None, target: str | None, certain: bool) -> Edge:
        passed = (Var(flag) for name, flag in self._via.items() if name != target)
        guard = all_of([*passed, negation(Var(STRAYED)) if self._goal.avoid else TRUE])
        guard = FALSE if target in self._goal.avoid else guard
        return Edge(node, OVER, section, guard, guard if certain else FALSE, mark=WIN, unwritten=target)

    def _leaving(self, position: Position) -> Iterator[Edge]:
        node, part = self._nodes[position], self._at(position)
        section = self._program.blocks[position[0]].section
        edge = Edge(node, OVER, section)
        after = position[0], position[1] + 1
        match part:
            case Require(test):
                yield _guarded(edge, negation(test)).but(mark=failure_of(part))
                yield from self._run(_guarded(edge, test), after)
            case Store(name, value, index) if index is not None:
                yield edge.but(target=self._node(after), assigns=(Assign(name, (value,), index),))
            case Fill(name, values):
                yield edge.but(target=self._node(after), assigns=(Assign(name, values),))
            case Store() | Enter():
                yield from self._run(edge, position)
            case Jump() | Pick():
                yield edge.but(target=node)
            case Branch(test, yes, no):
                yield from self._run(_guarded(edge, test), (yes, 0))
                yield from self._run(_guarded(edge, negation(test)), (no, 0))
            case Roll():
                yield edge.but(target=self._node((part.then, 0)), draws=(_total(part),), act=part)
            case Chance(times, out_of, yes, no):
                lucky, unlucky = binary("<", Const(0), times), binary("<", times, out_of)
                yield from self._run(_guarded(edge, lucky).but(act=Face(Const(1))), (yes, 0))
                yield from self._run(_guarded(edge, unlucky).but(act=Face(out_of)), (no, 0))
            case Choice(options):
                yield from self._choosing(edge, options)
            case Ask(yes=yes, no=no):
                for then in (yes, no):
                    yield from self._run(edge.but(sure=FALSE, asked=True), (then, 0))
            case Unread(names=names, then=then):
                yield edge.but(target=self._node((then, 0)), draws=self._any_values(names), unread=True)
            case Ending():
                yield from self._ending(edge, part)

    def _choosing(self, edge: Edge, options: tuple[Option, ...]) -> Iterator[Edge]:
        for option in options:
            sure = option.sure if option.offered else FALSE
            mark = choice_of(option, edge.section)
            taken = edge.but(guard=option.open, sure=sure, act=option, mark=mark)
            yield from self._dropping(taken, option) if option.drops else self._run(taken, (option.then, 0))
        # A link to be taken later is a way out that may win, so it saves a reader from being stuck for certain.
        may_be_stuck = negation(any_of(option.sure for option in options if option.offered))
        is_stuck = negation(any_of(option.open for option in options))
        yield edge.but(guard=may_be_stuck, sure=is_stuck, mark=Mark("stuck", edge.section))

    def _dropping(self, edge: Edge, option: Option) -> Iterator[Edge]:
        if option.drops not in self._droppings:
            self._droppings[option.drops] = dropping([self._program.variables[name] for name in option.drops])
        parts, picked, then = self._droppings[option.drops], self._fresh(), self._node((option.then, 0))
        yield edge.but(target=picked, draws=parts.draws, act=None, mark=None)
        yield Edge(picked, then, edge.section, parts.held, parts.held, parts.taken, act=Dropped(option.drops))
        yield Edge(picked, edge.source, edge.section, parts.not_held, parts.not_held, parts.left)

    def _ending(self, edge: Edge, ending: Ending) -> Iterator[Edge]:
        named = self._goal.sections
        yield edge.but(mark=Mark("end", edge.section))
        if ending.outcome == "win" and not named:
            yield self._winning(edge.source, edge.section, None, certain=True)
        elif ending.outcome == "missing":
            if not named or ending.target in named:
                yield self._winning(edge.source, edge.section, ending.target, certain=bool(named))
        elif ending.outcome in ("stub", "elsewhere", "computed"):
            yield self._winning(edge.source, edge.section, None, certain=False)
        if ending.outcome == "computed":
            self._computed = True
            left = f"visited:{edge.section}"
            assigns = (Assign(left, (TRUE,)),) if left in self._program.variables else ()
            yield edge.but(target=ANYWHERE, sure=FALSE, assigns=assigns)

    def _any_values(self, names: Collection[str]) -> tuple[Draw, ...]:
        if (key := tuple(names)) in self._drawn:
            return self._drawn[key]
        draws = []
        for name in dict.fromkeys(names):
            variable = self._program.variables[name]
            high: Expr = Const(variable.high)
            if variable.ceiling and variable.ceiling not in names:
                high = binary("max", Const(variable.low), binary("min", Var(variable.ceiling), high))
            draws.append(Draw(name, Const(variable.low), high))
        return self._drawn.setdefault(key, tuple(draws))


def _guarded(edge: Edge, test: Expr) -> Edge:
    return edge.but(guard=test, sure=test)


def _total(roll: Roll) -> Draw:
    kept = min(abs(roll.keep), roll.count) or roll.count
    highest = binary("+", roll.sides, Const(roll.lowest - 1))
    return Draw(roll.into, Const(kept * roll.lowest), binary("*", highest, Const(kept)))


def _written_in(expr: Expr, stored: Mapping[str, Expr]) -> Expr:
    return expr if names_in(expr).isdisjoint(stored) else given(expr, stored)
