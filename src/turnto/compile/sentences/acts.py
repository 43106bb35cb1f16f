"""What a clause does, and the clause as the forms see it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from turnto.compile.sentences.scene import Scene

# What stands before a verb that tells the reader what to do, or what befalls them.
_ADDRESSED = (
    r"(?:^|[,:;(.!\"'-]|\b(?:and|then|so|but|now|please|also|first|way|anyway)|\b(?:and|but) (?:must|may)"
    r"(?: now)?|\b(?:you|remember|forget|sure) to"
    r"|\byou(?:'ll)?(?: (?:must|may|can|will|should|also|now|then|have to|have time to|need to|manage to"
    r"|are free to|are able to|still|(?!nearly)\w+ly|at once|do)){0,4}) ?$"
)
_SUPPOSED = (
    "in case ",
    "lest ",
    "until ",
    "whether ",
    "allow ",
    "allows ",
    "enable ",
    "enables ",
    "tells ",
    "asks ",
)


@dataclass(slots=True)
class Act:
    source: str  # Empty for a rule that changes nothing, such as a reminder.
    at: int = 0
    kind: Literal["plain", "chance", "ending", "unread"] = "plain"
    label: str = ""  # Set where the reader may decline it.
    needs: str = ""  # What it cannot be done without.
    is_unread: bool = False
    loss: tuple[str, int] | None = None


@dataclass(slots=True)
class Clause:
    """`text` has its scores marked. Each form blanks out what it has read."""

    scene: Scene
    text: str
    heads: str  # The words of its conditions.
    conditions: list[str]
    is_wished: bool
    has_link: bool
    acts: list[Act] = field(default_factory=list)
    is_doubtful: bool = False  # A form fits, but other words may change its sense.

    def says(self, template: str) -> re.Match[str] | None:
        return self.scene.book.words(template).search(self.text)

    def orders(self, template: str) -> Iterator[re.Match[str]]:
        """Each match whose first word is said to the reader."""
        for found in list(self.scene.book.words(template).finditer(self.text)):
            if self.text[found.start()] != "·" and self.is_addressed(found.start()):
                yield found

    def is_addressed(self, at: int) -> bool:
        found = self.scene.book.words(_ADDRESSED).search(self.text, max(0, at - 48), at)
        return found is not None and not self.text.endswith(_SUPPOSED, 0, found.start())

    def is_offered(self, at: int) -> bool:
        words = self.scene.book.words
        return (
            words(r"\byou(?: \w+)? (?:@may|are able to|have time to)\b[^.;]{0,40}$").search(
                self.text, max(0, at - 64), at
            )
            is not None
        )

    def add(self, start: int, end: int, *acts: Act) -> None:
        self.text = f"{self.text[:start]}{'·' * (end - start)}{self.text[end:]}"
        for act in acts or (Act(""),):
            act.at = start
            self.acts.append(act)
