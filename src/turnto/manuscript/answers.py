"""What only the author knows, as said in the answers file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from turnto.manuscript.text import Place


@dataclass(frozen=True, slots=True)
class Answers:
    path: Path | None = None  # Where they stand, or would stand.
    start: str | None = None
    series: bool = False
    wins: tuple[str, ...] = ()
    deaths: tuple[str, ...] = ()
    accept: tuple[str, ...] = ()  # "code section target"
    links: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    same: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    means: Mapping[str, str] = field(
        default_factory=dict
    )  # "section first words" to a rule; "" is only story.
    lines: Mapping[str, int] = field(default_factory=dict, compare=False)  # Of each key.

    def place_of(self, key: str) -> Place:
        return Place(self.lines.get(key), file=str(self.path.absolute()) if self.path else None)
