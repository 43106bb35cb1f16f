"""The result of compiling a book."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from turnto.findings.finding import Finding
from turnto.links.graph import RuleWays
from turnto.manuscript.text import Place
from turnto.program.drops import written_out
from turnto.program.program import Program
from turnto.sentences.readings import Readings

Setting = int | bool | str


@dataclass(frozen=True, slots=True)
class Use:
    """One place where a thing, a keyword or a skill is given, tested or lost."""

    name: str  # The variable's.
    how: Literal["given", "tested", "lost"]
    section: str | None
    place: Place
    asked: str = ""  # What the author named, where that is a group, or a thing that this one serves as.


@dataclass(frozen=True)
class Compiled:
    brief: Program | None  # With its `drops` not yet written out. None if there is a rule-error.
    findings: tuple[Finding, ...]
    readings: Readings
    rule_ways: Mapping[str, RuleWays]
    uses: tuple[Use, ...]
    from_prose: frozenset[str | None]  # Sections with a rule read from a sentence; None is the introduction.
    settings: Mapping[str, Setting | None]  # What `--set` can name, and its value unless it is rolled.
    players: tuple[str, ...]

    @cached_property
    def program(self) -> Program | None:
        return self.brief and written_out(self.brief)
