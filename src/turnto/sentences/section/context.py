"""What the steps of the section pass share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from turnto.findings.finding import Finding
from turnto.sentences.declared import Signature
from turnto.sentences.meanings import Foe, Node, Perk, Score, Value
from turnto.sentences.section.items import Branch, Item, Meant
from turnto.sentences.sentence import SentenceReader
from turnto.sentences.text.lines import Line
from turnto.sentences.tiers import Assumption, Tier


@dataclass(frozen=True, slots=True)
class Rulebook:
    """The system, as one tier trusts it."""

    tier: Tier
    fight: Signature | None = None  # None where fights are not understood.
    fights_together: bool = False
    test: tuple[Value, Value] | None = (
        None  # The roll, in terms of SCORE; and a success, of ROLL and DIFFICULTY.
    )
    untrusted: frozenset[str] = frozenset()  # Functions that rest on an unconfirmed system.
    adrift: frozenset[Node] = frozenset()  # Scores and things that a rule which is not trusted may change.
    things_adrift: bool = False
    fight_scores: tuple[Score, ...] = ()  # What an unread fight may change.
    groups: Mapping[str, frozenset[str]] = field(default_factory=dict)  # The nouns of each.
    has_own_test: bool = False
    word_stats: frozenset[str] = frozenset()  # Such as the kind of one's ship.


@dataclass(slots=True)
class Bout:
    """A fight, for `turnto fights`."""

    foes: list[Foe]
    steps: list[Node] | None  # None where it is unread.


@dataclass(slots=True)
class Scene:
    name: str | None
    lines: Sequence[Line]
    reader: SentenceReader
    rulebook: Rulebook
    tickboxes: int = 0
    has_ending: bool = False
    has_written_rules: bool = False
    items: list[Item] = field(default_factory=list)
    branches: list[Branch] = field(default_factory=list)
    meant: dict[Line, Meant] = field(default_factory=lambda: defaultdict(Meant))
    perks: list[tuple[Line, Perk]] = field(default_factory=list)  # Things that can be used at any time.
    bouts: list[Bout] = field(default_factory=list)
    assumptions: list[Assumption] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    rival_losses: list[tuple[Line, tuple[Value, ...]]] = field(default_factory=list)

    @property
    def links(self) -> list[Item]:
        return [item for item in self.items if item.is_link]

    def swap(self, item: Item, steps: Iterable[Node]) -> list[Item]:
        """Puts others in an item's place. Its sentence is a rule even if there are none."""
        new = [Item(item.line, step, item.branch, item.link) for step in steps]
        for items in (self.items, *(branch.items for branch in item.branches)):
            if item in items:
                at = items.index(item)
                items[at : at + 1] = new
        self.meant[item.line].is_rule = True
        return new

    def forget(self, item: Item) -> None:
        """It was only story."""
        was_rule = self.meant[item.line].is_rule
        self.swap(item, ())
        self.meant[item.line].is_rule = was_rule
