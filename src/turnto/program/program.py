"""The Program: bounded variables, and blocks of statements that each end in one way of going on.

Functions and visited sections are written out where they are used, so there are no calls.
`play/game.py` defines what all of this means.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from turnto.manuscript.text import Place
from turnto.program.expression import TRUE, Expr, clamp
from turnto.program.showing import Content, Kind, Text

ASSUMED_MOST = 99  # Of a counted thing, where the book sets no cap.
MOST_DROPS = 128  # In one option. The proofs try every outcome of a draw that has no more.
BARE_QUESTION = "Does this apply to you?"  # The sentence of an `Ask` that was given none.

Role = Literal[
    "stat",  # Named as in the rules: "life".
    "state",  # Any other name declared at the top; a record's field is "foe.skill".
    "skill",  # These three are "has:" and the name in lower case: "has:unarmed combat".
    "thing",  # Its kind is "number" if it is counted.
    "keyword",
    "ticks",  # "ticks:" and the section.
    "once",  # "once:section:target:rank".
    "visited",  # "visited:" and the section.
    "memory",  # "had:has:rope"; "told:60", of a link for later; "sold:section:has:rope:rank", from a shop's stock.
    "setup",  # A stat's rolled start, "start:life"; "character", the ready-made one's number; a `share_flag`.
    "notes",  # An automatic player's memory.
    "local",  # Always stored before it is read, and never read across the entry to a section.
]


@dataclass(frozen=True, slots=True)
class Variable:
    """No store takes it outside `low` to `high`: the compiler clamps the value, or requires it to fit."""

    name: str
    low: int
    high: int
    role: Role
    kind: Kind = "number"
    label: str = ""  # In the author's words.
    length: int | None = None  # That of a list; None for a single value.
    hidden: bool = False  # From the reader, and from automatic players.
    ceiling: str | None = None  # The variable that a stat cannot pass.
    place: Place = Place()
    capped: bool = False  # `high` is a limit that the author gave, rather than one worked out or assumed.
    kinds: tuple[str, ...] = ()  # In a pile, what each element counts. It is only shown.

    @property
    def first(self) -> int | tuple[int, ...]:
        """Its value before anything is stored."""
        value = clamp(0, self.low, self.high)
        return value if self.length is None else (value,) * self.length


@dataclass(frozen=True, slots=True)
class Store:
    name: str
    value: Expr
    index: Expr | None = None  # Clamped, like any index.


@dataclass(frozen=True, slots=True)
class Fill:
    """Replaces a whole list. Every value is worked out before any is stored."""

    name: str
    values: tuple[Expr, ...]


@dataclass(frozen=True, slots=True)
class Count:
    """Adds to a counter, which is no variable and no part of the state."""

    counter: str
    amount: Expr


@dataclass(frozen=True, slots=True)
class Require:
    """An assertion. If it fails, the game stops with a fault, which is no win."""

    test: Expr
    message: str
    place: Place = Place()


@dataclass(frozen=True, slots=True)
class Enter:
    """The reader arrives. Unless `visiting`, this is the first statement of the section's first block."""

    section: str
    visiting: bool = False


@dataclass(frozen=True, slots=True)
class Show:
    content: Content


Statement = Store | Fill | Count | Require | Enter | Show


@dataclass(frozen=True, slots=True)
class Jump:
    then: int


@dataclass(frozen=True, slots=True)
class Branch:
    test: Expr
    yes: int
    no: int


@dataclass(frozen=True, slots=True)
class Roll:
    """Stores the sum of the dice that are kept. Each has `sides` faces, at least 1, counting up from `lowest`."""

    into: str
    count: int
    sides: Expr
    then: int
    keep: int = 0  # 2 keeps the two highest, -2 the two lowest, and 0 all.
    lowest: int = 1
    text: str = ""  # As written: "2d6". Empty for a draw among values, which shows no dice.
    secret: bool = False  # It would give hidden state away, so the reader is not shown it.
    pooled: bool = False  # One die of a pool: those that fall in a row are shown as one throw.


@dataclass(frozen=True, slots=True)
class Chance:
    """Draws from 1 to `out_of`, which is at least 1, and goes to `yes` on `times` or under."""

    times: Expr
    out_of: Expr
    yes: int
    no: int
    secret: bool = False


@dataclass(frozen=True, slots=True)
class Deal:
    """What one of a shop's options does. It is only shown."""

    kind: Literal["buy", "sell"]
    ware: str  # Variables, both.
    money: str
    price: Text  # As it stands in the option's text.


@dataclass(frozen=True, slots=True)
class Pickable:
    """One die or card in a choice of any of them. Its values also stand in the text of each option that picks it."""

    text: Text
    there: Expr = TRUE


@dataclass(frozen=True, slots=True)
class Option:
    name: str  # Unique in its choice, and the same in later editions where possible: saves use it.
    text: Text
    then: int
    open: Expr = TRUE  # It may be taken, if whatever is unread in its condition falls the right way.
    sure: Expr = TRUE  # It may be taken however that falls. The same as `open` where nothing is unread.
    link: str | None = None  # The section that it names, which may be missing; None within a rule.
    key: str = ""  # A hot key.
    compulsory: bool = False
    # False for "when you are next offered wine, turn to 60". It has no number among the choices: the reader
    # names its `link`. It is never `sure`, and no automatic player takes it.
    offered: bool = True
    action: bool = False  # Open at any time. It is no link, comes last, and returns to this choice.
    built_in: bool = False  # A shop's, say, or for want of room: no fault, if nobody can take it.
    quote: str = ""  # The author's words.
    place: Place = Place()
    # In place of an option for each of these things, which is open if it is held and takes one away. `text` is then
    # the reason that is shown for the loss. No runner meets it: see `drops.written_out`.
    drops: tuple[str, ...] = ()
    # The rest are only shown.
    label: str = ""  # Its text for a screen, without "turn to 12", where that differs.
    deal: Deal | None = None
    step: tuple[int, int] | None = None  # How far it takes the piece that is to move, across and down.
    square: tuple[int, int] | None = None  # The square of the board that it picks.
    picks: tuple[Pickable, ...] | None = (
        None  # Where the choice has an option for each subset of some things.
    )


@dataclass(frozen=True, slots=True)
class Choice:
    """With no offered option open, the reader is at a dead end."""

    options: tuple[Option, ...]
    question: str = ""
    of_links: bool = False  # The choice at the foot of a section, rather than one within a rule.
    rounds: tuple[tuple[str, int], ...] = ()  # Which round it is of each loop that was written out around it.


@dataclass(frozen=True, slots=True)
class Pick:
    """Sets some of `Program.build.flags`, and "character": 1 for the first ready-made one, 0 for none."""

    then: int


@dataclass(frozen=True, slots=True)
class Ask:
    """An unread condition, which may go either way."""

    sentence: str
    yes: int
    no: int
    place: Place = Place()


@dataclass(frozen=True, slots=True)
class Unread:
    """An unread effect: each of `names`, none a list, may now hold anything in its range, up to its ceiling."""

    sentence: str
    names: tuple[str, ...]
    then: int
    place: Place = Place()


Outcome = Literal[
    "win",
    "lose",
    "end",
    # The rest are ways out that may win.
    "missing",  # `target` is not in the book, or is empty.
    "stub",  # The section is marked TODO.
    "computed",  # It may lead to any section, with the state as it stands. In play the reader is asked which.
    "elsewhere",  # Into another book.
]


@dataclass(frozen=True, slots=True)
class Ending:
    outcome: Outcome
    text: str = ""
    target: str | None = None
    guessed: bool = False  # Taken from the section's words, rather than from a rule or an answer.
    place: Place = Place()


End = Jump | Branch | Roll | Chance | Choice | Pick | Ask | Unread | Ending


@dataclass(frozen=True, slots=True)
class Block:
    statements: tuple[Statement, ...]
    end: End
    section: str | None = None  # Where the reader is; None while the game is set up.


@dataclass(frozen=True, slots=True)
class ReadyMade:
    name: str
    skills: tuple[str, ...]


def share_flag(stat: str, points: int) -> str:
    """The variable that is true for a character who gave the stat just so many points."""
    return f"share:{stat}:{points}"


@dataclass(frozen=True, slots=True)
class Share:
    """The reader gives each of `stats` from `least` to `most` points, and `points` in all."""

    points: int
    stats: tuple[str, ...]
    least: int
    most: int

    @property
    def flags(self) -> tuple[str, ...]:
        return tuple(share_flag(stat, n) for stat in self.stats for n in range(self.least, self.most + 1))


@dataclass(frozen=True, slots=True)
class Build:
    """A character is ready-made, or has exactly `picks` of `skills` and one way of making each of `shares`."""

    picks: int
    skills: tuple[str, ...]
    ready_made: tuple[ReadyMade, ...] = ()
    groups: tuple[tuple[str, tuple[str, ...]], ...] = ()
    shares: tuple[Share, ...] = ()

    @property
    def flags(self) -> tuple[str, ...]:
        """Every variable that a character's `skills` may name."""
        return (*self.skills, *(flag for share in self.shares for flag in share.flags))


@dataclass(frozen=True, slots=True)
class Group:
    """Things and scores that stand together on the sheet. It is only shown: the blocks keep its limit."""

    label: str  # Empty for all things.
    members: tuple[str, ...]
    most: Expr | None = None


@dataclass(frozen=True, slots=True)
class Program:
    """Block 0 sets the game up, and leads to `start`. Every section has its blocks, reachable or not."""

    title: str
    variables: Mapping[str, Variable]
    blocks: tuple[Block, ...]
    sections: Mapping[str, int]  # Each one's first block.
    start: str
    words: tuple[str, ...] = ("",)
    build: Build | None = None
    counters: tuple[str, ...] = ()
    headings: Mapping[str, str] = field(default_factory=dict)  # Where one differs from its section's name.
    groups: tuple[Group, ...] = ()  # Those with a limit first.
