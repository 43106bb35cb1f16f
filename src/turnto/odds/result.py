"""What solving and simulating give."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

AGREEMENT = 1e-9
Progress = Callable[[float | None, str], None]  # The share that is done, if it is known, and some words.
Stop = Literal["time", "memory", "interrupt"]


@dataclass(frozen=True, slots=True)
class ChoiceOdds:
    """The chance of winning after taking one choice, and playing as well as possible from there."""

    section: str | None
    choice: str
    lower: float
    upper: float


@dataclass(frozen=True, slots=True)
class Mistake:
    """A choice that is worse than another wherever it is open and the game can still be won."""

    section: str | None
    choice: str


@dataclass(frozen=True, slots=True)
class EndingShare:
    """One way for a game to finish, and the share of all games that do so.

    `outcome` is "win", "lose" or "end"; "dead-end", "fault" or "endless"; or one that may yet win: "unread",
    "missing", "stub", "computed", "elsewhere" or, in a simulated game that ran too long, "unfinished".
    """

    outcome: str
    section: str | None
    text: str
    share: float


@dataclass(frozen=True, slots=True)
class Odds:
    """The chance of winning, or a counter's mean. The truth is never outside `lower` to `upper`."""

    lower: float
    upper: float  # Infinite for a mean that nothing is known to bound.
    value: float | None  # None unless the bounds agree to 1e-9.
    states: int
    fraction: Fraction | None = None  # With `exact`, unless the bounds differ.
    build: str | None = None  # The best one, where none was named.
    stopped: Stop | None = None  # What cut the work short.
    unread: bool = False  # Play can meet something unread, computed or missing.
    first_choices: tuple[ChoiceOdds, ...] = ()  # Best first.
    never_worth_taking: tuple[Mistake, ...] = ()
    losses: tuple[EndingShare, ...] = ()  # Commonest first. Their shares come from a sample of games.


@dataclass(frozen=True, slots=True)
class Simulation:
    """A game that meets something unread counts in `undecided`, and not in `wins`.

    For `visits` and the means it plays on: an unread condition falls either way, and an unread effect does nothing.
    """

    games: int
    wins: int
    undecided: int
    endings: tuple[EndingShare, ...]  # Commonest first.
    visits: Mapping[str, float]  # For each section, the share of games that entered it.
    mean_sections: float  # Entered in one game.
    mean_rolls: float
    counters: Mapping[str, float] = field(default_factory=dict)  # Their means.
    player: str = "random"
    seed: int = 0
    build: str | None = None  # The best one, where the player is `best` and none was named.

    @property
    def rate(self) -> float:
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for `rate`."""
        z = 1.959963984540054
        middle = (self.wins + z * z / 2) / (self.games + z * z)
        reach = z * math.sqrt(self.wins * (1 - self.rate) + z * z / 4) / (self.games + z * z)
        return (middle - reach if self.wins else 0.0, middle + reach if self.wins < self.games else 1.0)
