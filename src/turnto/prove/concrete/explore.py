"""Play before proving: most of what can happen is found by just playing, and the states met seed the searches."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from operator import ne
from random import Random

from turnto.prove.concrete.functions import State
from turnto.prove.concrete.luck import Luck, thrown
from turnto.prove.concrete.run import Move, Runner, Visit
from turnto.prove.model.graph import OVER, Edge, Mark
from turnto.prove.queries.time_budget import Clock

_ALWAYS_KEPT = 6  # At each node. Past these, a state must show some value that is new there.
_MOST_KEPT = 40
_GAME = 300  # Steps before play starts again from a state that was kept.
_LUCKY = 0.6  # The share of games in which a harmful roll is made again,
_REROLLS = 4  # up to this often.
_THRIFTY = 0.3  # The share of games in which all is taken, and nothing used that can be kept.
_AIMED = 0.6  # How often play that seeks an edge takes the shortest way.
_LINGER = 60  # Steps that it may take beyond twice the shortest way.
_UPSETS = (0, 1, 1, 4, 20)  # How many of the variables that an unread effect names are changed.
_BUCKETS = 64  # A wide variable's values count as new only by their remainder.


class Explorer:
    def __init__(self, runner: Runner, luck: Luck, clock: Clock) -> None:
        self._runner, self._luck, self._clock = runner, luck, clock
        model = runner.model
        self.kept: list[list[Visit]] = [[] for _ in range(model.size)]
        self.taken: dict[Edge, Visit] = {}  # The first visit that came by each edge.
        self._met: set[Mark | str | None] = set()  # What those edges stand for, and the sections they enter.
        self.complete = False  # Every state has been seen.
        self._random = Random(0)
        self._uses: Counter[Edge] = Counter()
        self._visits = [0] * model.size
        self._shown = [0] * model.size
        self._seen_nodes: list[int] = []
        self._fields: list[tuple[int, int]] = []  # The shift and the size of each variable's bits in a look.
        self._things = [
            model.slots[name]
            for name, each in model.variables.items()
            if each.role in ("thing", "state") and not each.length
        ]
        self._last_look: tuple[State, int] = (None,) * len(model.variables), 0  # Where play last began.
        self._is_playing = False
        shift = 0
        for variable in model.variables.values():
            size = _BUCKETS if variable.length else min(variable.high - variable.low + 1, _BUCKETS)
            self._fields.append((shift, size))
            shift += size

    def breadth_first(self, most: int) -> None:
        """Gives a small book the shortest routes, and often leaves nothing to prove."""
        runner, count = self._runner, len(self._runner.cast.characters)
        queue = [runner.start(who) for who in range(min(count, most))]
        seen = {(visit.node, visit.state) for visit in queue}
        for visit in queue:
            if len(queue) > most:
                return
            for following in runner.following(visit):
                self.note(following)
                if following.node != OVER and (following.node, following.state) not in seen:
                    seen.add((following.node, following.state))
                    queue.append(following)
                    if len(kept := self.kept[following.node]) < _MOST_KEPT and following not in kept[-1:]:
                        self.keep(following)
        self.complete = count < most and runner.cast.whole and not runner.sampled

    def play(self, most: int, patience: int) -> None:
        """Stops early once `patience` steps have brought no new section or choice."""
        random, runner = self._random, self._runner
        steps = last_news = 0
        self._is_playing = most > 0
        while steps < most and steps - last_news < patience and len(self.taken) < len(runner.model.edges):
            if self._seen_nodes and random.random() < 0.8:
                node = min(random.choices(self._seen_nodes, k=4), key=self._visits.__getitem__)
                visit = self._one_of(self.kept[node])
            else:
                visit = runner.start(random.randrange(len(runner.cast.characters)))
            known = len(self._met)
            steps += self.wander(visit, _GAME)
            if len(self._met) > known:
                last_news = steps

    def seek(self, edges: Sequence[Edge], most: int) -> Visit | None:
        """Plays toward the edges, from states both near them and far back, until one is taken."""
        distance = self._runner.model.distances_to(edge.source for edge in edges)
        before, random = [node for node in distance if self.kept[node]], self._random
        while before and most > 0 and self._is_playing:
            node = before[int(len(before) ** random.random()) - 1]
            most -= self.wander(self._one_of(self.kept[node]), 2 * distance[node] + _LINGER, distance)
            if found := next(filter(None, map(self.taken.get, edges)), None):
                return found
        return None

    def wander(self, visit: Visit, most: int, distance: Mapping[int, int] | None = None) -> int:
        """Prefers edges that were seldom used, or that shorten the `distance`. Gives the number of steps taken."""
        self._clock.tick()
        runner, taken, random = self._runner, self.taken, self._random.random
        state, look = self._last_look
        look = self._look(visit.state, compress(range(len(state)), map(ne, state, visit.state)), look)
        self._last_look = visit.state, look
        is_lucky, is_thrifty = random() < _LUCKY, random() < _THRIFTY
        for count in range(1, most + 1):
            steps = runner.open_steps(visit)
            for step in steps:
                if step.edge not in taken:
                    self.note(self._taking(step, visit))
            if not steps:
                return count
            step = steps[0] if len(steps) == 1 else self._chosen(steps, visit, is_thrifty, distance)
            if step.edge.target == OVER or (distance and step.edge.target not in distance):
                return count
            before = visit.state
            visit = self._taking(step, visit, is_lucky) if step.draws else runner.taking(step, visit)
            if changed := step.slots and [slot for slot in step.slots if visit.state[slot] != before[slot]]:
                look = self._look(visit.state, changed, look)
            self._visits[visit.node] += 1
            if look & ~self._shown[visit.node] or len(self.kept[visit.node]) < _ALWAYS_KEPT:
                self._shown[visit.node] |= look
                self.keep(visit)
        return most

    def _one_of(self, visits: list[Visit]) -> Visit:
        """The healthy are likelier, or play would go on from ever weaker states."""
        some = self._random.choices(visits, k=self._random.choice((1, 4)))
        return max(some, key=lambda visit: self._luck.health(visit.state))

    def _chosen(
        self, steps: Sequence[Move], visit: Visit, is_thrifty: bool, distance: Mapping[int, int] | None
    ) -> Move:
        uses, random = self._uses, self._random.random
        if distance:
            steps = [step for step in steps if step.edge.target in distance] or steps
        else:
            steps = [step for step in steps if not self._finishes(step.edge)] or steps
        if is_thrifty and all(step.edge.enters is None for step in steps):
            gains = [self._gain(step, visit) for step in steps]
            steps = [step for step, gain in zip(steps, gains, strict=True) if gain == max(gains)]
        if distance and random() < _AIMED:
            return min(steps, key=lambda step: distance.get(step.edge.target, 0) + 3 * random())
        step = min(steps, key=lambda step: (uses[step.edge] + 1) * random())
        uses[step.edge] += 1
        return step

    def _gain(self, step: Move, visit: Visit) -> int:
        """How many more things the reader has for taking it."""
        *_, last = self._runner.forced(self._taking(step, visit))
        return sum(map(last.state.__getitem__, self._things))

    def note(self, visit: Visit) -> None:
        if visit.edge and visit.edge not in self.taken:
            self.taken[visit.edge] = visit
            self._met.update((visit.edge.mark, visit.edge.enters))
            self.keep(visit)

    def keep(self, visit: Visit) -> None:
        kept = self.kept[visit.node]
        if not kept and visit.node != OVER:
            self._seen_nodes.append(visit.node)
        if len(kept) < _MOST_KEPT:
            kept.append(visit)
        else:
            kept[self._random.randrange(_ALWAYS_KEPT, _MOST_KEPT)] = visit

    def _finishes(self, edge: Edge) -> bool:
        return edge.target == OVER or (
            all(onward.target == OVER for onward in self._runner.model.leaving[edge.target])
            and bool(self._uses[edge])
        )

    def _taking(self, step: Move, visit: Visit, is_lucky: bool = False) -> Visit:
        if not step.draws:
            return self._runner.taking(step, visit)
        if is_lucky:
            return next(
                self._luck.best_first(step, visit, (self._drawn(step, visit) for _ in range(_REROLLS)))
            )
        return self._runner.taking(step, visit, self._drawn(step, visit))

    def _drawn(self, step: Move, visit: Visit) -> list[int]:
        state, random, is_start = visit.state, self._random, step.edge.section is None
        if not step.edge.unread:
            return [thrown(values, random, extreme=is_start) for values in step.ranges(state)]
        drawn = [state[slot] for slot, _, _ in step.draws]
        for at in random.sample(range(len(drawn)), min(len(drawn), random.choice(_UPSETS))):
            _, low, high = step.draws[at]
            drawn[at] = thrown(range(low(state), high(state) + 1), random, extreme=True)
        return drawn

    def _look(self, state: State, slots: Iterable[int], look: int) -> int:
        """A bit for the value of each variable."""
        for slot in slots:
            shift, size = self._fields[slot]
            look = look & ~((1 << size) - 1 << shift) | 1 << shift + hash(state[slot]) % size
        return look
