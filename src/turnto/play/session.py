"""A game as a person plays it: moves can be taken back, and what a save needs is written down."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from turnto.play.dice import Dice, GeneratorState
from turnto.play.events import Event
from turnto.play.game import Arrival, Game
from turnto.play.moves import Move, make
from turnto.program.program import Enter, Program

UNDO_LIMIT = 500
LEGS_KEPT = 10  # Sections to fall back on, should the present one be cut from the book.


@dataclass(frozen=True, slots=True)
class Step:
    move: Move
    rolls: tuple[int, ...] = ()  # The scripted faces that it used, which the generator cannot repeat.


@dataclass(frozen=True, slots=True)
class Leg:
    """The game as a section was entered, or as it began, and all that the reader did there."""

    arrival: Arrival | None
    generator: GeneratorState
    rolls: tuple[int, ...] = ()
    passed: int = 0  # How much of the trail came before.
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True, slots=True)
class Turn:
    """One pause in the game. Its `game` is never played on."""

    game: Game
    taken: str  # The words of the move that led here.
    setup: Leg
    legs: tuple[Leg, ...]  # The present one last; none while the game is set up.

    @property
    def events(self) -> list[Event]:
        return self.game.events


class Session:
    def __init__(self, first: Turn) -> None:
        self.turns = deque([first], maxlen=UNDO_LIMIT + 1)

    @classmethod
    def begin(cls, program: Program, generator: GeneratorState, rolls: Iterable[int] = ()) -> "Session":
        rolls = tuple(rolls)
        game = Game(program, Dice(generator, rolls))
        return cls(Turn(game, "", Leg(None, generator, _used(rolls, game)), with_arrival((), game)))

    @property
    def game(self) -> Game:
        return self.turns[-1].game

    @property
    def program(self) -> Program:
        return self.game.program

    def do(self, move: Move) -> None:
        """Nothing changes if it raises."""
        before = self.turns[-1]
        game = before.game.copy()
        taken = make(move, game)
        step = Step(move, _used(before.game.dice.scripted, game))
        setup, legs = before.setup, before.legs
        if not legs:
            setup = replace(setup, steps=(*setup.steps, step))
        if game.arrival is not before.game.arrival:
            legs = with_arrival(legs, game)
        elif legs:
            legs = (*legs[:-1], replace(legs[-1], steps=(*legs[-1].steps, step)))
        self.turns.append(Turn(game, taken, setup, legs))

    def undo(self) -> bool:
        """The dice go back too, so the same choice meets the same luck."""
        if len(self.turns) == 1:
            return False
        self.turns.pop()
        return True

    def in_this_section(self) -> list[Turn]:
        """The turn that entered the present section, and those since."""
        found = []
        for turn in reversed(self.turns):
            if turn.game.arrival is not self.game.arrival:
                break
            found.append(turn)
        return found[::-1]


def with_arrival(legs: tuple[Leg, ...], game: Game) -> tuple[Leg, ...]:
    """Adds the section that the game has just entered."""
    arrival = game.arrival
    if arrival is None:
        return legs
    entries = [event for event in reversed(game.events) if isinstance(event, Enter)]
    since = next((count for count, entry in enumerate(entries, 1) if not entry.visiting), 0)
    leg = Leg(arrival, arrival.generator, _used(arrival.scripted, game), len(game.trail) - since)
    others = [
        replace(old, steps=()) for old in legs if old.arrival and old.arrival.section != arrival.section
    ]
    return (*others, leg)[-LEGS_KEPT:]


def _used(scripted: tuple[int, ...], game: Game) -> tuple[int, ...]:
    return scripted[: len(scripted) - len(game.dice.scripted)]
