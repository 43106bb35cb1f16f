"""What the parts of the compiler share."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from turnto.compile.compiled import Setting, Use
from turnto.compile.lower.emitter import Emitter, Gap, Label
from turnto.compile.lower.values import Function, Stored, Value
from turnto.compile.syntax.mistakes import AlreadyReported, RuleError, TooBig
from turnto.compile.syntax.parse import Rule, Source
from turnto.compile.syntax.scopes import Scope, scope_of
from turnto.compile.telling.state import Bout, Telling
from turnto.findings.finding import Finding
from turnto.links.graph import Way
from turnto.manuscript.manuscript import EndingKind, Manuscript, Section
from turnto.manuscript.text import Place
from turnto.program.constructors import binary, negation
from turnto.program.expression import TRUE, Expr
from turnto.program.program import Build, Option, Require

MOST_STEPS = 400_000  # For one section.
MOST_VALUES = 100_000

T = TypeVar("T")
U = TypeVar("U")


@dataclass(slots=True)
class Frame:
    """One running of a function, a section or the setup."""

    scope: Scope
    source: Source
    opening: Gap  # Where its variables are set to 0.
    names: dict[str, Value] = field(default_factory=dict)
    loops: list[tuple[Label, Label]] = field(default_factory=list)  # Where `continue` and `break` lead.
    returns: list[tuple[int, Value]] | None = (
        None  # Each block that returns, left open. None outside a function.
    )
    is_setup: bool = False
    escapes: int = 0  # How many `return` and `break` have been met.
    rules: Sequence[ast.AST] = ()  # All that it runs.
    bout: Bout | None = None
    unknown: set[str] = field(default_factory=set)  # Local names that a sentence was to set, and could not.


@dataclass(frozen=True, slots=True)
class Stat:
    low: int
    high: Expr
    start: Value  # Where that is kept, or the number if it never changes.
    dies: str | None


@dataclass(eq=False, slots=True)
class Limit:
    """On what can be carried."""

    most: ast.expr
    source: Source
    of: tuple[str, ...] | None  # Groups, things and scores; None for all things.
    reads: frozenset[str] | None = None  # The variables on which `most` depends, once the setup is done.
    shown: Expr | None = None  # For the sheet, unless it takes several steps to work out, or is hidden.


@dataclass(eq=False, slots=True)
class Standing:
    """A function that is marked to run by itself."""

    mark: str
    name: str
    function: Function
    given: Mapping[str, ast.expr]  # What is in the mark's brackets.
    reads: frozenset[str] | None = None  # The variables on which `test` depends, once the setup is done.

    @property
    def test(self) -> ast.expr | None:
        return self.given.get("test") or self.given.get("only_if")


@dataclass(slots=True)
class StandingRules:
    rules: list[Standing] = field(default_factory=list)
    busy: list[Limit | Standing] = field(default_factory=list)  # A store does not set these off.
    running: int = 0
    has_fight: Callable[[str | None], bool] = bool  # For a section.
    on_entering: bool = True  # False where one rule is tried alone.
    copies: dict[Hashable, Any] = field(default_factory=dict)  # For `copying.py`.

    def marked(self, mark: str) -> list[Standing]:
        return [rule for rule in self.rules if rule.mark == mark]

    @contextmanager
    def busy_with(self, more: Sequence[Limit | Standing]) -> Iterator[None]:
        before, self.busy = self.busy, [*self.busy, *more]
        try:
            yield
        finally:
            self.busy = before


@dataclass(slots=True)
class Belongings:
    """Things, keywords and skills, by their variables' names."""

    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)
    group_labels: dict[str, str] = field(default_factory=dict)
    needs: dict[str, list[str]] = field(default_factory=dict)
    stand_ins: dict[str, list[str]] = field(default_factory=dict)
    limits: dict[tuple[str, ...] | None, Limit] = field(default_factory=dict)
    weightless: frozenset[str] = frozenset()  # No limit counts these.
    shops: dict[str | None, list[ast.Call]] = field(default_factory=dict)  # Those with a stock, by section.
    # Room after each store for what `had()` must remember. None stands for a change to anything.
    changes: list[tuple[Collection[str] | None, Gap]] = field(default_factory=list)
    uses: dict[Use, None] = field(default_factory=dict)
    # How many there were when a rule first needed them all. If more turn up, the book is compiled again.
    known: int | None = None


@dataclass(frozen=True, slots=True)
class ReadyCharacter:
    name: str
    skills: tuple[str, ...]
    things: tuple[str, ...]
    stats: Mapping[str, ast.expr]
    source: Source
    node: ast.Call


class Entries(dict[str, int]):
    """Each section's first block. It notes the names that are looked for, since a section depends on those."""

    def __init__(self) -> None:
        self.asked: set[str] = set()
        self.askings = 0

    def __contains__(self, name: object) -> bool:
        self.asked.add(str(name))
        self.askings += 1
        return super().__contains__(name)


@dataclass(slots=True)
class Travel:
    """How the sections are left."""

    entries: Entries = field(default_factory=Entries)
    twins: dict[str, list[Section]] = field(default_factory=dict)  # Later sections that use a name again.
    inside: list[str] = field(default_factory=list)  # The section being compiled, then those that it visits.
    later: dict[str, Option] = field(default_factory=dict)  # Links for later, by their targets.
    leavings: list[tuple[str, Gap]] = field(default_factory=list)
    ways: dict[str | None, list[Way]] = field(default_factory=dict)
    endings: dict[str | None, set[EndingKind]] = field(default_factory=dict)
    visited_by_rule: set[str] = field(default_factory=set)
    spoilt: set[str | None] = field(default_factory=set)  # Sections with a mistake in their rules.
    never_finished: set[str] = field(default_factory=set)  # Sections whose rules never reach the foot.


@dataclass(frozen=True, slots=True)
class Names:
    """What the text of all the rules says of the names declared at the top."""

    state: frozenset[str]
    of_kits: frozenset[str]
    changing: frozenset[str]  # Stored more than once, or under a condition.
    ranges: Mapping[str, ast.expr]
    constants: frozenset[str]  # Names in capitals that, unless they are declared, stand for themselves.
    starts: frozenset[str]  # The stats whose `.start` is used.
    shared: frozenset[str]  # The stats that get a share of some points.
    scores: frozenset[str]  # The stats that can be named where a thing can, since no thing has their name.


class Context(ABC):
    def __init__(self, manuscript: Manuscript, names: Names, settings: Mapping[str, Setting]) -> None:
        self.manuscript = manuscript
        self.names = names
        self.settings = settings
        self.emit = Emitter()
        self.findings: dict[tuple[str, Place, str], Finding] = {}
        self.from_prose: set[str | None] = set()
        self.frames: list[Frame] = []
        self.top: dict[str, Value] = {}
        self.spoilt: set[str] = set()  # Names whose declarations have a mistake.
        self.stats: dict[str, Stat] = {}
        self.bases: dict[str, Expr] = {}  # What a stat's share is added to.
        self.standing = StandingRules()
        self.settable: dict[str, Setting | None] = {}
        self.counters: list[str] = []
        self.belongings = Belongings()
        self.travel = Travel()
        self.telling = Telling()
        self.build: Build | None = None
        self.characters: list[ReadyCharacter] = []
        self.players: dict[str, Function] = {}
        self.player: str | None = None  # The one who makes every choice.
        self.in_player = False
        self.has_piles = False  # From then on, a draw may store.
        self.calling: list[Function] = []
        self.tables: dict[
            int, tuple[Value, Stored | None]
        ] = {}  # Lists that never change, by their identity.
        self.assuming: Expr = TRUE  # Within `a and b`, b's checks apply only if a holds.
        self.node: ast.AST = ast.Pass()
        self.sentence = ""  # The one whose reading is being compiled.
        self.steps = 0
        self.copies = 1  # How many times the loops around the present rule write it out.
        self.rounds: tuple[tuple[str, int], ...] = ()  # Of those loops, where they go through numbers.

    @abstractmethod
    def value(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def each_of(self, node: ast.expr) -> Value:
        """Like `value`, but whatever a comprehension's `if` leaves out keeps its place."""

    @abstractmethod
    def test(self, node: ast.expr) -> Expr: ...

    @abstractmethod
    def run(self, statements: Sequence[ast.stmt]) -> None: ...

    @abstractmethod
    def visit(self, section: Section) -> None: ...

    @abstractmethod
    def attempt(self, rule: Rule, work: Callable[[], T], otherwise: U, sentence: str = "") -> T | U:
        """Do some work on a rule. If it has a mistake, report that and carry on as if it were not there."""

    @abstractmethod
    def changing(self, names: Collection[str]) -> AbstractContextManager[None]:
        """Goes round stores to the state. What they set off is compiled after the outermost that names them."""

    @abstractmethod
    def store_carried(self, name: str, value: Expr) -> bool:
        """Store a stat that takes up room. For any other, do nothing and give False."""

    def report(self, error: RuleError) -> None:
        if not isinstance(error, AlreadyReported):
            self.note(
                Finding("rule-error", "error", self.emit.section, error.message, error.place or self.place)
            )
        self.travel.spoilt.add(self.emit.section)

    def note(self, finding: Finding) -> None:
        """A function's mistake is met at every call, and reported at the first."""
        self.findings.setdefault((finding.code, finding.place, finding.message), finding)

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def place(self) -> Place:
        return self.frame.source.place_of(self.node)

    @property
    def book_place(self) -> Place:
        """The present place or, within a kit, that of the book's rule that led there."""
        if not self.frame.source.in_kit:
            return self.place
        return next(
            (frame.source.place for frame in reversed(self.frames) if not frame.source.in_kit), self.place
        )

    @property
    def words(self) -> str:
        """The present part of the rule, for a message."""
        return ast.unparse(self.node).partition("\n")[0][:80]

    @contextmanager
    def within(self, frame: Frame) -> Iterator[None]:
        node = self.node
        self.frames.append(frame)
        try:
            yield
        finally:
            self.frames.pop()
            self.node = node

    @contextmanager
    def apart(self, source: Source) -> Iterator[None]:
        """For a rule of the setup, which must not see the names of the place where it is compiled."""
        sentence = self.sentence
        try:
            with self.within(Frame(scope_of([]), source, [])):
                yield
        finally:
            self.sentence = sentence

    @contextmanager
    def given(self, test: Expr) -> Iterator[None]:
        before = self.assuming
        self.assuming = binary("and", before, test)
        try:
            yield
        finally:
            self.assuming = before

    def require(self, test: Expr, message: str) -> None:
        test = binary("or", negation(self.assuming), test)
        if test != TRUE:
            self.emit.add(Require(test, message, self.place))

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise TooBig(
                f"With every function written out where it is called, this section passes {MOST_STEPS:,} steps. "
                "Move what many rules call into a section of its own, and goto it."
            )

    def only_in_rules(self, what: str) -> None:
        if self.in_player:
            raise RuleError(f"A player cannot {what}: it can only look, keep notes and return a choice.")
