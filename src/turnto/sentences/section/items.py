"""The working form of a section: its steps in order, each under the condition that governs it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from turnto.sentences.meanings import Go, Node, Value, Wish, found_in
from turnto.sentences.readings import Mode
from turnto.sentences.text.lines import Line


@dataclass(slots=True, eq=False)
class Branch:
    """The readers that a condition picks out."""

    line: Line
    test: Value = True
    parent: "Branch | None" = None
    rivals: list["Branch"] = field(default_factory=list)  # It is the "otherwise" of these.
    reach: Literal["sentence", "weak", "paragraph"] = "sentence"
    is_else: bool = False
    is_optional: bool = False  # A "may" stands in it.
    is_answered: bool = False  # An "otherwise" follows it.
    is_added: bool = False  # It is in doubt because of another sentence, and has no words of its own.
    is_inherited: bool = False  # That doubt is asked about where it arose.
    is_distrusted: bool = False  # It was read, but this tier cannot rely on it.
    items: list["Item"] = field(default_factory=list)  # Those of the branches inside it too.

    def outwards(self) -> Iterator["Branch"]:
        branch: Branch | None = self
        while branch:
            yield branch
            branch = branch.parent

    @property
    def wishes(self) -> list[Wish]:
        return found_in(self.test, Wish)

    @property
    def is_past_links(self) -> bool:
        """An "otherwise" whose rivals have all left by links."""
        return self.is_else and self.rivals[0].has_link

    @property
    def has_link(self) -> bool:
        return any(item.is_link for item in self.items)


@dataclass(slots=True, eq=False)
class Item:
    line: Line
    step: Node
    branch: Branch | None = None
    link: "Item | None" = None  # The link on whose taking it runs.

    @property
    def is_link(self) -> bool:
        return isinstance(self.step, Go)

    @property
    def branches(self) -> list[Branch]:
        """The innermost first."""
        return list(self.branch.outwards()) if self.branch else []


@dataclass(slots=True)
class Way:
    """A link as a choice."""

    link: int
    mode: Mode = "free"
    test: Value = True
    steps: tuple[Node, ...] = ()


@dataclass(slots=True)
class Meant:
    """What one sentence comes to. Its steps run before its ways are tested."""

    steps: list[Node] = field(default_factory=list)
    ways: list[Way] = field(default_factory=list)
    is_rule: bool = False  # Even with neither: it was read with the rules around it.
    is_unread: bool = False
