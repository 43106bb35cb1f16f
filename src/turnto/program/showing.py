"""What a Program shows its reader."""

from dataclasses import dataclass
from typing import Literal

from turnto.program.expression import TRUE, Expr

Kind = Literal["number", "truth", "word"]


@dataclass(frozen=True, slots=True)
class Words:
    text: str
    emphasis: bool = False
    strong: bool = False
    code: bool = False


@dataclass(frozen=True, slots=True)
class Shown:
    """A value within a text: a number's digits, "yes" or "no", or the word."""

    value: Expr
    kind: Kind


Text = tuple[Words | Shown, ...]


@dataclass(frozen=True, slots=True)
class Prose:
    text: Text
    kind: Literal["prose", "item", "heading", "quote", "verbatim"] = "prose"


@dataclass(frozen=True, slots=True)
class Rows:
    """A table; its first row is the head."""

    rows: tuple[tuple[Text, ...], ...]


@dataclass(frozen=True, slots=True)
class Image:
    base64: str
    media_type: str
    description: str


@dataclass(frozen=True, slots=True)
class Marker:
    """Drawn over a board's square, counted from 0 at the top left. One that is off the board is not drawn."""

    symbol: Shown
    x: Expr
    y: Expr
    visible: Expr = TRUE


@dataclass(frozen=True, slots=True)
class Board:
    rows: tuple[tuple[Shown, ...], ...]
    markers: tuple[Marker, ...] = ()
    legend: tuple[tuple[str, str], ...] = ()  # Each symbol, and what it stands for.


@dataclass(frozen=True, slots=True)
class Bell:
    pass


Content = Prose | Rows | Image | Board | Bell
