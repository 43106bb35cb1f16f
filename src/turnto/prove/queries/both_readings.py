"""Put a question to both readings of a book: "no" must hold in the wide one, and "yes" in the narrow."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from random import Random
from typing import Literal, TypeVar

from turnto.program.drops import written_out
from turnto.program.expression import Expr
from turnto.program.goal import Goal
from turnto.program.program import Program
from turnto.prove.concrete.boxes import Boxes
from turnto.prove.concrete.every_way import EveryWay, Met
from turnto.prove.concrete.luck import vital_scores
from turnto.prove.concrete.routes import Holds, Route, replayed, shortened
from turnto.prove.concrete.run import Visit
from turnto.prove.model.acts import fold_acts
from turnto.prove.model.characters import Cast
from turnto.prove.model.graph import Edge
from turnto.prove.model.lower import lower, narrowed
from turnto.prove.proofs import Verdict
from turnto.prove.queries.reachability import Hunt, Prover
from turnto.prove.queries.time_budget import Allowance, Clock, Overrun
from turnto.prove.symbolic.state_sets import Space

Key = TypeVar("Key", bound=Hashable)
_LOOKAHEAD = 30
Doubt = Literal["unread", "too rich", "overran"]


@dataclass(frozen=True, slots=True)
class Effort:
    breadth: int = 6_000  # States listed before any play.
    play: int = 10  # Steps for each edge.
    # What one search may do, at first and at most. A unit takes some 10 microseconds.
    work: tuple[int, int] = (40_000, 600_000)
    glance: int = 1_500  # What a search may do before every other question has had its turn.


@dataclass(frozen=True, slots=True)
class Answer:
    verdict: Verdict
    witness: Visit | None = (
        None  # In the narrow reading. None where the route depends on how the unread falls.
    )
    doubt: Doubt | None = None
    possible: bool = False  # It happens in some game, if what is unread falls the right way.


NO = Answer("no")
UNASKED = Answer("undecided", doubt="overran")


class Inquiry:
    def __init__(
        self, program: Program, goal: Goal, clock: Clock, effort: Effort, brought: Sequence[str] = ()
    ) -> None:
        self.program, self.goal, self.clock, self.effort = program, goal, clock, effort
        self.cast = Cast(program)
        self.unfolded = lower(program, goal, clock, brought)
        self.model, self.acts = fold_acts(self.unfolded, clock)
        # What can be met however the unread sentences fall, though not by one route, and by whom.
        self.regardless: Met = {}
        self._space = space = cache(partial(Space, self.model, self.cast, clock))
        vital = vital_scores(self.model)
        self.wide = self.narrow = Prover(self.model, self.cast, clock, space, vital)
        if any(edge.doubtful for edge in self.wide.model.edges):
            self.narrow = Prover(narrowed(self.wide.model), self.cast, clock, space, vital)

    @cached_property
    def playable(self) -> Program:
        return written_out(self.program)

    @property
    def readings(self) -> list[Prover]:
        return [self.narrow] if self.narrow is self.wide else [self.narrow, self.wide]

    def close(self) -> None:
        """Frees the diagrams, and their manager for the next inquiry."""
        if self._space.cache_info().currsize:
            self._space().close()
        self._space.cache_clear()
        for prover in self.readings:
            vars(prover).pop("steps", None)

    def explore(self) -> None:
        for prover in self.readings:
            prover.explorer.breadth_first(self.effort.breadth)
        for prover in self.readings:
            if not prover.explorer.complete:
                size = 500 + len(prover.model.edges)
                prover.explorer.play(self.effort.play * size, patience=3 * size)

    def explore_every_way(self) -> None:
        """Fills in `regardless`, going on from wherever something unread has stopped play."""
        wide, narrow = self.wide, self.narrow
        taken = {edge.number for edge in narrow.explorer.taken}
        stopped = {
            edge.source: None for edge in wide.model.edges if edge.doubtful and edge.number not in taken
        }
        if not stopped:
            return
        boxes, size = Boxes(wide.runner), 100 + len(wide.model.edges)
        games = EveryWay(
            boxes, wide.luck.vital, Allowance(self.clock, min(40 * size, self.effort.work[-1] // 6))
        )
        self.regardless = games.met
        count = len(self.cast.characters)
        starts = [boxes.start(who) for who in Random(0).sample(range(count), min(count, 200))]
        frontier = [boxes.around(visit) for node in stopped for visit in narrow.explorer.kept[node][:1]]
        with suppress(Overrun):
            games.play(starts, frontier, patience=6 * size)

    def ask(self, edges: Sequence[Edge], work: int) -> Answer:
        """Can a game take any of these edges?"""
        if witness := self.narrow.seen(edges):
            return Answer("yes", witness, possible=True)
        wide = self.wide.take(edges, work)
        if wide == "no":
            return NO
        narrow = wide if self.narrow is self.wide else self.narrow.take(edges, work)
        if isinstance(narrow, Visit):
            return Answer("yes", narrow, possible=True)
        if isinstance(wide, Visit):
            return Answer("undecided", doubt="unread" if narrow == "no" else narrow, possible=True)
        return Answer("undecided", doubt=wide)

    def settle(self, questions: Mapping[Key, Sequence[Edge]], answers: dict[Key, Answer], work: int) -> None:
        """Asks those that more work might settle. `answers` is filled in as it goes, in case time runs out."""
        waiting = []
        for key, edges in questions.items():
            if answers.setdefault(key, UNASKED).doubt == "overran":
                if self.narrow.seen(edges) or not self.wide.live(edges):
                    answers[key] = self.ask(edges, work)
                else:
                    waiting.append(key)
        # An early answer opens or closes the way to many later ones, and what play came close to is the easiest.
        waiting.sort(key=lambda key: min(self.model.lateness[edge.source] for edge in questions[key]))
        count, hard = len(waiting), dict[frozenset[int], Answer]()
        while waiting:
            self.clock.report(1 - len(waiting) / count)
            near = (at for at, key in enumerate(waiting[:_LOOKAHEAD]) if self._is_near(questions[key]))
            key = waiting.pop(next(near, 0))
            numbers = frozenset(edge.number for edge in self.wide.live(questions[key]))
            if numbers not in hard or self.narrow.seen(questions[key]):
                hard[numbers] = self.ask(questions[key], work)
            answers[key] = hard[numbers]

    def _is_near(self, edges: Sequence[Edge]) -> bool:
        return any(self.wide.explorer.kept[edge.source] for edge in edges)

    def route(self, witness: Visit, holds: Holds | None = None) -> Route | None:
        self.clock.tick()
        runner = self.narrow.runner
        return replayed(self.playable, runner, shortened(runner, witness, holds))

    def never(self, nodes: Iterable[int], test: Expr) -> bool:
        """True if it is proved that the test never holds at any of these nodes."""
        target = self.wide.where((node, test) for node in nodes)
        return Hunt(self.wide, target, self.effort.work[-1]).find() == "no"
