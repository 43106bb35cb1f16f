"""Send characters along the route of an earlier game, many at once and with the best of luck.

They go in groups that share a state but for their skills. A group parts where a skill is tested, and groups
join again when they enter a section alike. Each may roll differently, and leave the route to rejoin it later.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import chain, compress, pairwise

from turnto.prove.concrete.functions import State
from turnto.prove.concrete.luck import Luck
from turnto.prove.concrete.run import MOST_OUTCOMES, Move, Runner, Visit
from turnto.prove.model.characters import first_of
from turnto.prove.model.graph import OVER, WIN
from turnto.prove.queries.time_budget import Allowance

_DETOUR = 400  # Steps that a group may take from one section of the route to another, beyond the leader's.

Group = tuple[
    int, Visit
]  # Characters, and the visit of one of them. Its trail is true only of a group of one.
Advance = tuple[int, Visit, int]  # A group, and how far along the leader's trail it has come.


class Guide:
    def __init__(
        self,
        runner: Runner,
        luck: Luck,
        leader: Visit,
        closed: Container[int] = (),
        starting: Callable[[range], int] | None = None,
    ) -> None:
        """The route ends where the leader won, or else at the last section that they entered.

        `closed` holds the numbers of edges not to use. `starting` picks the rolls that set the game up.
        """
        self._runner, self._luck, self._closed, self._starting = runner, luck, closed, starting
        model, trail = runner.model, leader.trail()
        self._stops = [0, *(at for at, visit in enumerate(trail) if _enters(visit))]
        if leader.node == OVER:
            self._stops.append(len(trail) - 1)
        self._trail = trail[: self._stops[-1] + 1]
        self._places: dict[int, list[int]] = {}
        for at, visit in enumerate(self._trail):
            self._places.setdefault(visit.node, []).append(at)
        self._distance = model.distances_to(self._places.keys() - {OVER})
        picked = runner.cast.starts.keys() & model.slots.keys()
        self._changing, self._fixed = sorted(picked & model.written), picked - model.written
        self._is_other = [name not in self._fixed for name in model.slots]
        self._read: dict[int, list[str]] = {}

    def followers(self, who: int, allowance: Allowance) -> Iterator[Group]:
        """Those of `who` that come to the end of the route."""
        waiting: dict[int, dict[State, Group]] = {stop: {} for stop in self._stops}
        for part in self._parts(who, self._changing):
            visit = self._runner.start(first_of(part))
            waiting[0][self._key(visit)] = part, visit
        for stop, following in pairwise(self._stops):
            for group in waiting.pop(stop).values():
                for part, visit, at in self._crossing(
                    group, stop, _DETOUR + 4 * (following - stop), allowance
                ):
                    if at == self._stops[-1]:
                        yield part, visit
                    else:
                        others, first = waiting[at].get(key := self._key(visit), (0, visit))
                        waiting[at][key] = others | part, first

    def _crossing(self, group: Group, stop: int, most: int, allowance: Allowance) -> Iterator[Advance]:
        """Depth first, to a later stop on the route."""
        left, seen = group[0], dict[tuple[int, State], int]()
        stack = [self._advances(*group, stop)]
        while stack and left and most:
            if not (advance := next(stack[-1], None)):
                stack.pop()
                continue
            who, visit, at = advance
            if not (who := who & left):
                continue
            most -= 1
            allowance.spend()
            if rejoined := self._rejoined(visit, stop):
                left &= ~who
                yield who, visit, rejoined
            elif who := who & ~seen.get(key := (visit.node, self._key(visit)), 0):
                seen[key] = seen.get(key, 0) | who
                stack.append(self._advances(who, visit, at))

    def _rejoined(self, visit: Visit, stop: int) -> int | None:
        """The next stop at which the leader did as this visit has just done: entered its section, or won."""
        places = self._places.get(visit.node, ()) if _enters(visit) or visit.node == OVER else ()
        later = places[bisect_right(places, stop) :]
        return next((at for at in later if visit.node == OVER or _enters(self._trail[at])), None)

    def _advances(self, who: int, visit: Visit, at: int) -> Iterator[Advance]:
        """What the leader did here comes first, and then whatever leads soonest back to the route."""
        runner, distance, done = self._runner, self._distance, None
        if places := self._places.get(visit.node):
            at = min(places[min(bisect_left(places, at), len(places) - 1)] + 1, len(self._trail) - 1)
            done = self._trail[at]
        if visit.node not in self._read:
            edges = runner.model.leaving[visit.node]
            self._read[visit.node] = sorted(self._fixed & {name for edge in edges for name in edge.reads})
        for part in self._parts(who, self._read[visit.node]):
            own = visit if part >> visit.who & 1 else self._recast(visit, first_of(part))
            moves = [
                move
                for move in runner.open_steps(own)
                if (move.edge.target in distance or move.edge.mark == WIN)
                and move.edge.number not in self._closed
            ]
            moves.sort(
                key=lambda move: -1 if done and move.edge is done.edge else distance.get(move.edge.target, -2)
            )
            for move in moves:
                yield from ((part, outcome, at) for outcome in self._outcomes(move, own, done))

    def _outcomes(self, move: Move, visit: Visit, done: Visit | None) -> Iterable[Visit]:
        if not move.draws:
            return [self._runner.taking(move, visit)]
        ranges = move.ranges(visit.state)
        if self._starting and move.edge.section is None:
            first = list(map(self._starting, ranges))
        else:
            first = self._runner.unchanged(move, visit.state, done.state if done else None)
        # What is unread may touch hundreds of variables, each of a million values.
        others = zip(ranges[0][:MOST_OUTCOMES]) if len(ranges) == 1 else ()
        return self._luck.best_first(move, visit, chain([first], others))

    def _parts(self, who: int, names: Iterable[str]) -> list[int]:
        parts = [who]
        for name in names:
            alike = self._runner.cast.starts[name].values()
            parts = [part & those for part in parts for those in alike if part & those]
        return parts

    def _key(self, visit: Visit) -> State:
        return tuple(compress(visit.state, self._is_other)) if self._fixed else visit.state

    def _recast(self, visit: Visit, who: int) -> Visit:
        start, slots = self._runner.start(who).state, self._runner.model.slots
        state = self._runner.changed(visit.state, {name: start[slots[name]] for name in self._fixed})
        return Visit(visit.node, state, who, visit.before, visit.edge)


def _enters(visit: Visit) -> bool:
    return visit.edge is not None and visit.edge.enters is not None
