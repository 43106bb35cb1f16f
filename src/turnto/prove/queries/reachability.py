"""Answer "can this be reached?" in one reading of a book: by play if so, and by a backward search if not.

The search starts with only the variables that the target tests. If it cannot reach the start, that is a proof.
If it can, it guides a concrete search, and where that is blocked, the variable that blocked it is added.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random
from typing import Literal

from oxidd.bcdd import BCDDFunction as Set
from oxidd.util import DDMemoryError

from turnto.program.constructors import any_of
from turnto.program.expression import Const, Expr, names_in, parts_of
from turnto.prove.concrete.explore import Explorer
from turnto.prove.concrete.follow import Guide
from turnto.prove.concrete.hardiest import hardiest
from turnto.prove.concrete.luck import Luck, thrown
from turnto.prove.concrete.run import Runner, Visit
from turnto.prove.model.characters import Cast, members
from turnto.prove.model.graph import START, Edge, Model
from turnto.prove.model.value_sets import Fields, value_sets
from turnto.prove.queries.descent import Descent
from turnto.prove.queries.time_budget import Allowance, Clock, Overrun
from turnto.prove.symbolic.backward import Backward
from turnto.prove.symbolic.slices import Slice, Steps
from turnto.prove.symbolic.state_sets import Space

# "overran" might be settled by more work; "too rich" would not be.
Miss = Literal["no", "overran", "too rich"]
_WORTH_SEEKING = 10_000  # With this much work to spend, play is aimed at the target first,
_MOST_SOUGHT = 30_000  # for at most this many steps.
_SEEDS = 4
_PROBES = 4  # Known states tried against a set, each time that it grows.


@dataclass(frozen=True, slots=True)
class Target:
    names: frozenset[str]
    sets: Callable[[], Mapping[int, Set]]  # For each node; they may hold more than the target does.
    holds: Callable[[Visit], bool]


class Prover:
    def __init__(
        self, model: Model, cast: Cast, clock: Clock, space: Callable[[], Space], vital: dict[str, int]
    ) -> None:
        self.cast, self.clock, self._space = cast, clock, space
        self.fields = Fields(model)
        self.sets, edges = value_sets(model, cast, self.fields, clock)
        self.whole_model, self.model = model, model.with_edges(edges)
        self.numbered = {edge.number: edge for edge in edges}
        self.runner = Runner(self.model, cast, clock)
        self.luck = Luck(self.runner, vital)
        self.explorer = Explorer(self.runner, self.luck, clock)
        self.dead: set[int] = set()  # Numbers of edges that no game takes.
        self._punishing: set[Edge] = set()  # A search for these has been lost among the numbers of a fight.

    @cached_property
    def steps(self) -> Steps:
        return Steps(self._space(), self.fields, self.sets)

    @cached_property
    def large(self) -> dict[str, int]:
        """For each wide variable, a value well above any that the book tests it against."""
        variables = self.model.variables
        most = {name: 0 for name, each in variables.items() if each.high > 255 and each.length is None}
        for edge in self.model.kinds:
            for name in edge.tests & most.keys():
                values = (abs(part.value) for part in parts_of(edge.guard) if isinstance(part, Const))
                most[name] = max([most[name], *(value for value in values if value < variables[name].high)])
        return {name: 2 * value + 64 for name, value in most.items()}

    @cached_property
    def all_names(self) -> frozenset[str]:
        return frozenset().union(*(edge.reads for edge in self.model.kinds))

    @cached_property
    def costly(self) -> frozenset[str]:
        """The numbers of fights. They depend on each other, and together soon fill the diagrams."""
        looping = (edge for loop in self.model.loops for node in loop for edge in self.model.leaving[node])
        variables, rolled = self.model.variables, any(edge.draws for edge in looping)
        wide = (name for name, each in variables.items() if each.role == "local" and each.high - each.low > 3)
        return frozenset((*wide, *self.luck.vital) if rolled else ())

    def live(self, edges: Iterable[Edge]) -> list[Edge]:
        """This reading's own copies, less those known to be dead."""
        numbers = (edge.number for edge in edges)
        return [self.numbered[each] for each in numbers if each in self.numbered and each not in self.dead]

    def seen(self, edges: Iterable[Edge]) -> Visit | None:
        taken = self.explorer.taken
        return next((taken[edge] for edge in self.live(edges) if edge in taken), None)

    def where(self, tests: Iterable[tuple[int, Expr]]) -> Target:
        """Being at one of these nodes while its test holds."""
        gathered: dict[int, list[Expr]] = {}
        for node, test in tests:
            gathered.setdefault(node, []).append(test)
        joined = {node: any_of(each) for node, each in gathered.items() if self.sets[node]}
        functions = {node: self.runner.function(test) for node, test in joined.items()}
        return Target(
            frozenset().union(*map(names_in, joined.values())),
            lambda: {node: self.steps.space.test(test) for node, test in joined.items()},
            lambda visit: visit.node in functions and bool(functions[visit.node](visit.state)),
        )

    def before(self, edges: Iterable[Edge]) -> Target:
        return self.where((edge.source, edge.guard) for edge in self.live(edges))

    def through(self, edges: Iterable[Edge], visit: Visit) -> Visit:
        """Takes whichever of the edges is open."""
        own = set(self.live(edges))
        step = next(step for step in self.runner.open_steps(visit) if step.edge in own)
        return next(self.runner.outcomes(step, visit))

    def take(self, edges: Iterable[Edge], work: int) -> Visit | Miss:
        """A visit that came by one of the edges."""
        edges = self.live(edges)
        if seen := self.seen(edges):
            return seen
        if not edges or self.explorer.complete:
            return "no"
        if work >= _WORTH_SEEKING and (seen := self.explorer.seek(edges, min(work // 8, _MOST_SOUGHT))):
            return seen
        if not self._punishing.isdisjoint(edges):
            with suppress(Overrun):
                allowance = Allowance(self.clock, work // 3)
                if seen := hardiest(self.runner, self.luck, self.explorer.kept, edges, allowance):
                    return self._played_on(seen)
        found = (hunt := Hunt(self, self.before(edges), work)).find()
        if isinstance(found, Visit):
            return self._played_on(self.through(edges, found))
        if (
            found == "overran"
            and work >= _WORTH_SEEKING
            and hunt.names & self.costly & self.luck.vital.keys()
        ):
            self._punishing.update(edges)
        elif found == "no":
            self.dead.update(edge.number for edge in edges)
            self.dead.update(
                edge.number for node in hunt.backward.filled() for edge in self.model.leaving[node]
            )
        return found

    def _played_on(self, found: Visit) -> Visit:
        for visit in found.trail():
            self.explorer.note(visit)
        for _ in range(2):
            self.explorer.wander(found, 300)
        return found


class Hunt:
    """One target. Its slice only grows, so asking again for other characters costs little."""

    def __init__(
        self,
        prover: Prover,
        target: Target,
        work: int,
        keep: Iterable[str] = (),
        closed: Collection[int] = (),
    ) -> None:
        """`closed` holds the numbers of edges that a route must not use."""
        self._prover, self._target, self._closed = prover, target, closed
        self.allowance = Allowance(prover.clock, work)
        self._names = target.names.union(keep)
        self._backward: Backward | None = None
        self._random = Random(work)

    @property
    def backward(self) -> Backward:
        if self._backward is None:
            prover = self._prover
            view = Slice(prover.steps, self._names)
            hidden = view.space.cube(self._names - view.kept)
            sets = {
                node: each.exists(hidden & view.space.loose) for node, each in self._target.sets().items()
            }
            self._backward = Backward(prover.model, view, sets, prover.dead.union(self._closed), prover.large)
        return self._backward

    def find(self, who: int | None = None, whole: bool = False) -> Visit | Miss:
        """For any of the characters `who`. With `whole`, the backward search is never cut short."""
        try:
            while True:
                seeds = self._seeds(who, whole)
                if not seeds:
                    cast, start = self._prover.cast, self.backward.at(START)
                    return "no" if cast.whole or not self.backward.view.space.may_start(start) else "too rich"
                found = self._descend_or_retry(seeds, who)
                if isinstance(found, Visit):
                    return found
                if found:
                    self._names, self._backward = self._names.union(found, self._packed_with(found)), None
                elif self.backward.finished:
                    return "too rich"
                else:
                    self.backward.finish(self.allowance)
        except Overrun:
            return "overran"
        except DDMemoryError:
            self._backward = None
            self._prover.steps.space.manager.gc()
            return "too rich"

    @property
    def names(self) -> frozenset[str]:
        return self._names

    @property
    def is_finished(self) -> bool:
        return self._backward is not None and self._backward.finished

    def starters(self) -> int:
        """The characters that the search has not ruled out, if it has finished."""
        return self.backward.view.space.characters(self.backward.at(START))

    def _seeds(self, who: int | None, whole: bool) -> list[Visit]:
        """Known states from which the target might be reached."""
        prover, backward = self._prover, self.backward
        kept = None if self._closed else prover.explorer.kept
        who = prover.cast.everyone if who is None else who
        seeds: list[Visit] = []
        for turn, node in enumerate(backward.grow(self.allowance)):
            if kept and len(seeds) < 4 * _SEEDS and (visits := kept[node]):
                stride = 1 + len(visits) // _PROBES
                probes = visits[turn % stride :: stride]
                probes = [visit for visit in probes if who >> visit.who & 1 and backward.holds(visit)]
                if probes and prover.costly:
                    others = (visit for visit in visits if who >> visit.who & 1 and backward.holds(visit))
                    probes.insert(0, self._fittest(others))
                seeds += probes[:2]
            if not whole and (len(seeds) >= _SEEDS or (node == START and self.starters() & who)):
                break
        return [*seeds[: 4 * _SEEDS], *map(prover.runner.start, islice(members(self.starters() & who), 2))]

    def _packed_with(self, more: set[str]) -> Iterator[str]:
        """A search that is stopped by a third count in one pack will be stopped by the rest, one by one."""
        for tally in self._prover.fields.totals.values():
            counts = {name for name in tally.weights if self._prover.model.variables[name].high > 1}
            if counts & more and len(counts & self._names) > 1:
                yield from counts

    def _descend_or_retry(self, seeds: Sequence[Visit], who: int | None) -> Visit | set[str]:
        """Before following a fight's numbers: other characters and other luck often get past what stopped these."""
        prover, allowance, random, descent = self._prover, self.allowance, self._random, self._descent()
        if isinstance(nearest := descent.best_first(seeds), Visit):
            return nearest
        hindrances = descent.hindrances(nearest)
        if not hindrances & prover.costly or allowance.left < _WORTH_SEEKING:
            return hindrances
        leader = nearest[0][1]
        for champion in self._retraced(leader, leader.who, max):
            if isinstance(found := self.descend([champion]), Visit) or (found and not found & prover.costly):
                return found
        self.backward.finish(allowance)
        starters = list(islice(members(self.starters() & (who or prover.cast.everyone)), 1000)) or [
            leader.who
        ]
        # The costlier the next slice, the more is spent on doing without it.
        share = {1: 0, 2: 1 / 32, 3: 1 / 8}.get(len(prover.costly & (self._names | hindrances)), 2 / 3)
        least, kept = allowance.left * (1 - share), prover.explorer.kept
        nodes = [node for node in self.backward.nodes if kept[node] and not self._closed]
        while allowance.left > least:
            way, one = random.random(), random.choice(starters)
            if way < 0.5:
                seeds = list(self._retraced(leader, one, lambda values: thrown(values, random, extreme=True)))
            else:
                seeds = kept[nodes[int(len(nodes) ** random.random()) - 1]] if nodes and way < 0.8 else []
                seeds = [seed for seed in seeds if who is None or who >> seed.who & 1]
            allowance.spend(1 + len(seeds))
            seeds = list(filter(self.backward.holds, seeds)) or [prover.runner.start(one)]
            if winner := descent.by_chance(self._fittest(random.choices(seeds, k=2)), random):
                return winner
        return hindrances

    def _retraced(self, leader: Visit, who: int, starting: Callable[[range], int]) -> Iterator[Visit]:
        """The character in the last section that the leader entered, or as near to it as there is hope."""
        guide = Guide(self._prover.runner, self._prover.luck, leader, self._closed, starting)
        for _, visit in guide.followers(1 << who, self.allowance):
            yield from islice(filter(self.backward.holds, reversed(visit.trail())), 1)

    def _fittest(self, visits: Iterable[Visit]) -> Visit:
        return max(visits, key=lambda visit: self._prover.luck.health(visit.state))

    def descend(self, seeds: Sequence[Visit]) -> Visit | set[str]:
        """Gives the target, or else the dropped variables that stood in the way."""
        descent = self._descent()
        found = descent.best_first(seeds)
        return found if isinstance(found, Visit) else descent.hindrances(found)

    def _descent(self) -> Descent:
        prover = self._prover
        return Descent(
            prover.runner, prover.luck, self.backward, self._target.holds, self._closed, self.allowance
        )
