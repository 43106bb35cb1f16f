"""Make a route short, and have the interpreter walk it before anyone is shown it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count, islice, pairwise

from turnto.errors import BookError
from turnto.findings.finding import Replay
from turnto.play.dice import Dice, seeded
from turnto.play.game import Game
from turnto.program.drops import drop_name
from turnto.program.program import Choice, Option, Pick, Program, Roll, Unread
from turnto.prove.concrete.functions import State
from turnto.prove.concrete.run import Runner, Visit
from turnto.prove.model.dropping import PICKED
from turnto.prove.model.graph import Dropped, Face
from turnto.prove.proofs import Step

_MOST_TRIED = 4_000  # States, in looking for a new route.
_MOST_REDONE = 100_000  # Steps, in cutting down the old one.

Holds = Callable[[Visit], bool]


@dataclass(frozen=True, slots=True)
class Route:
    sections: tuple[str, ...]
    replay: Replay
    steps: tuple[Step, ...]
    game: Game  # As the interpreter left it.


def shortened(runner: Runner, visit: Visit, holds: Holds | None = None) -> Visit:
    """Another visit by the same character: one that `holds` at the same node, or else that came by the same edge."""
    if holds is None:
        assert visit.before and visit.edge
        before = shortened(runner, visit.before, lambda each: runner.again(visit, each) is not None)
        return runner.again(visit, before) or visit
    return _cut(runner, _direct(runner, visit, holds) or visit, holds)


def _direct(runner: Runner, visit: Visit, holds: Holds) -> Visit | None:
    """A* by the distance in the graph, which is blind to the rules."""
    distance = runner.model.distances_to([visit.node])
    length, order = len(visit.trail()), count()
    waiting = [(0.0, 0, 0, runner.start(visit.who))]
    seen: set[tuple[int, State]] = set()
    while waiting and len(seen) < _MOST_TRIED:
        _, _, steps, here = heappop(waiting)
        if here.node == visit.node and holds(here):
            return here
        for following in runner.following(here):
            left = distance.get(following.node, length)
            if steps + 2 + left < length and (following.node, following.state) not in seen:
                seen.add((following.node, following.state))
                heappush(waiting, (steps + 1.2 * left, -next(order), steps + 1, following))
    return None


def _cut(runner: Runner, visit: Visit, holds: Holds) -> Visit:
    """Leaves out each loop or detour that the rest of the route can do without."""
    trail, at, work = visit.trail(), 0, _MOST_REDONE
    places = _places(trail)
    while at < len(trail) and work > 0:
        hops = list(_nearby(runner, trail[at])) if len(runner.model.leaving[trail[at].node]) > 1 else []
        cuts = [
            (later - steps, later, hop)
            for steps, hop in hops
            for later in places.get(hop.node, ())
            if later > at + steps
        ]
        cuts.sort(key=lambda cut: -cut[0])
        work -= len(hops)
        for _, later, hop in (*cuts[:3], *cuts[3:][::-1][:6]):
            end: Visit | None = hop
            for done in trail[later + 1 :]:
                work -= 1
                if not end or not (end := runner.again(done, end)):
                    break
            if end and holds(end):
                trail = end.trail()
                places = _places(trail)
                break
        else:
            at += 1
    return trail[-1]


def _places(trail: list[Visit]) -> dict[int, list[int]]:
    places: dict[int, list[int]] = {}
    for at, visit in enumerate(trail):
        places.setdefault(visit.node, []).append(at)
    return places


def _nearby(runner: Runner, visit: Visit) -> Iterator[tuple[int, Visit]]:
    queue = [(0, visit)]
    for steps, here in islice(queue, 20):
        queue += ((steps + 1, following) for following in islice(runner.following(here), 12))
        yield steps, here


def replayed(program: Program, runner: Runner, visit: Visit) -> Route | None:
    """None if the interpreter does not go the same way. The Program is written out."""
    trail = visit.trail()
    character = runner.cast.characters[visit.who]
    rolls: list[int] = []
    steps: list[Step] = []
    options: list[tuple[int, Option | str]] = []  # What is dropped is known by its option's name.
    for before, after in pairwise(trail):
        assert after.edge
        match act := after.edge.act:
            case Face(value):
                rolls.append(runner.function(value)(before.state))
            case Roll():
                total = after.state[runner.model.slots[after.edge.draws[0].name]]
                rolls += _faces(act, total)
                if act.text:
                    steps.append(Step(after.edge.section, f"Roll {total} on {act.text}."))
            case Option():
                options.append((len(steps), act))
                steps.append(Step(after.edge.section, ""))
            case Dropped(names):
                dropped = names[before.state[runner.model.slots[PICKED.name]]]
                options.append((len(steps), drop_name(program.variables[dropped])))
                steps.append(Step(after.edge.section, ""))
    choices = []
    try:
        game = Game(program, Dice(seeded(0), rolls))
        for at, option in (*options, (0, None)):
            while isinstance(game.pause, Unread) or (isinstance(game.pause, Pick) and character):
                if character and isinstance(game.pause, Pick):
                    game.pick(character)
                else:
                    game.adjust({})
            if option:
                if not isinstance(game.pause, Choice):
                    return None
                numbered = enumerate(game.choices, 1)
                found = next((pair for pair in numbered if pair[1] is option or pair[1].name == option), None)
                if not found:
                    return None
                number, taken = found
                steps[at] = Step(steps[at].section, game.text_of(taken))
                game.choose(number)
                choices.append(number)
    except BookError:
        return None
    sections = tuple(each.edge.enters for each in trail if each.edge and each.edge.enters is not None)
    if game.trail[: len(sections)] != sections or game.dice.scripted:
        return None
    replay = Replay(character.name if character else None, tuple(choices), tuple(rolls))
    return Route(sections, replay, tuple(steps), game)


def _faces(roll: Roll, total: int) -> list[int]:
    """As even as they can be. The dice that are not kept tie with the nearest that is."""
    kept = min(abs(roll.keep), roll.count) or roll.count
    low, over = divmod(total, kept)
    faces = [low + (at < over) for at in range(kept)]
    return faces + [min(faces) if roll.keep > 0 else max(faces)] * (roll.count - kept)
