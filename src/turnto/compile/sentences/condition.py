"""A condition, once it is read."""

from dataclasses import dataclass, replace
from typing import Literal

from turnto.compile.sentences.writing import UNREAD, negated

Kind = Literal[
    "state",  # Of the character, or of what has happened.
    "chance",  # Of the dice.
    "outcome",  # Of a fight.
    "alive",  # "If you survive", which holds for whoever reads on.
    "wish",
    # The rest point back to an earlier test.
    "yes",
    "no",
    "otherwise",
    "then",  # "In which case".
]


@dataclass(frozen=True, slots=True)
class Test:
    source: str = ""  # Empty if it always holds.
    kind: Kind = "state"
    is_voluntary: bool = False
    is_negative: bool = False
    are_skills: bool = False
    is_keyword: bool = False
    is_history: bool = False
    is_bare: bool = (
        False  # "If so" is the last test as it was put; "if you do" is that test without its "not".
    )
    is_of_things: bool = False  # "If you have it" cannot point back to dice.
    is_of_all: bool = False  # "Neither of these" denies every test before it.
    totals: frozenset[int] | None = None  # The results of the dice that pass it.

    @property
    def refers_back(self) -> bool:
        return self.kind in ("yes", "no", "otherwise", "then")

    def opposite(self) -> "Test":
        if self.kind == "wish":
            return self
        if self.kind in ("yes", "no"):
            return replace(self, kind="no" if self.kind == "yes" else "yes")
        if self.kind == "alive":
            return NOT_UNDERSTOOD
        return replace(self, source=negated(self.source), is_negative=not self.is_negative, totals=None)

    def unless(self, is_denied: bool) -> "Test":
        return self.opposite() if is_denied else self


WISH = Test(kind="wish", is_voluntary=True)
NOT_UNDERSTOOD = Test(UNREAD)
