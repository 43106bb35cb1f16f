"""Lay down a Program's blocks and variables, one after another."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import quote

from turnto.manuscript.text import Place
from turnto.program.expression import LARGEST, Const, Expr, Var
from turnto.program.flow import redirected
from turnto.program.program import (
    Block,
    Branch,
    End,
    Ending,
    Fill,
    Jump,
    Roll,
    Show,
    Statement,
    Store,
    Unread,
    Variable,
)
from turnto.program.showing import Caption, Kind, Text

Gap = list[Statement]  # Room left in a block, for statements that may prove to be needed.


@dataclass(slots=True)
class _Draft:
    section: str | None
    statements: list[Statement | Gap] = field(default_factory=list)
    end: End | None = None


@dataclass(slots=True)
class Label:
    """A point where paths meet. It has no block unless some path leads to it."""

    block: int | None = None


class Variables(dict[str, Variable]):
    """It notes the names that are stored, so that what a section declared is known without a search."""

    def __init__(self) -> None:
        self.stored: dict[str, None] = {}
        self.stores = self.lasting = 0  # How often any was stored, and any that is no local.

    def __setitem__(self, name: str, variable: Variable) -> None:
        self.stored[name] = None
        self.stores += 1
        self.lasting += variable.role != "local"
        super().__setitem__(name, variable)


class Emitter:
    def __init__(self) -> None:
        self._drafts = [_Draft(None)]
        self.here: int | None = 0  # None where no path leads; whatever is added then is dropped.
        self.section: str | None = None
        self.variables = Variables()
        # The mark on the present section's local names, and how many variables came before.
        self._home = "", 0
        self.inferred: set[str] = set()  # Variables whose range is still to be worked out.
        self.words = {"": 0}
        self.written: list[str] = []  # Every variable stored so far, in order.
        self.reason: Text = ()  # For whatever changes on the sheet from here on.
        self.turns = (
            0  # Grows with everything that could take a loop out of its rut: luck, a choice, a way out.
        )

    def begin(self, section: str, block: int) -> None:
        """Its local names are numbered afresh, so that they do not change when another section does."""
        self.section, self.here = section, block
        self._home = quote(section, safe="").replace(".", "%2E") + ":", len(self.variables)
        self.written.clear()

    def new_block(self) -> int:
        self._drafts.append(_Draft(self.section))
        return len(self._drafts) - 1

    def add(self, statement: Statement) -> None:
        if self.here is not None:
            if self.reason and self.section is not None and isinstance(statement, Store):
                variable = self.variables.get(statement.name)
                if variable and variable.role in ("stat", "skill", "thing", "keyword"):
                    self._drafts[self.here].statements.append(Show(Caption(self.reason)))
            self._drafts[self.here].statements.append(statement)
            if isinstance(statement, Store | Fill):
                self.written.append(statement.name)

    def gap(self) -> Gap:
        gap: Gap = []
        if self.here is not None:
            self._drafts[self.here].statements.append(gap)
        return gap

    def end(self, end: End, then: int | None = None) -> None:
        """Close the present block, and go on in `then`."""
        if self.here is None:
            return
        self._drafts[self.here].end = end
        self.here = then
        self.turns += not isinstance(end, Jump | Branch)
        if isinstance(end, Roll | Unread):
            self.written.extend([end.into] if isinstance(end, Roll) else end.names)

    def jump(self, label: Label) -> None:
        if self.here is not None:
            if label.block is None:
                label.block = self.new_block()
            self.end(Jump(label.block))

    def land(self, label: Label) -> None:
        if label.block is not None:
            self.jump(label)
            self.here = label.block

    def fork(self, test: Expr) -> int | None:
        """Go on where `test` holds, and give the block for where it does not."""
        if isinstance(test, Const) or self.here is None:
            if test != Const(0):
                return None
            other, self.here = self.here, None
            return other
        yes, no = self.new_block(), self.new_block()
        self.end(Branch(test, yes, no), yes)
        return no

    def when(
        self, test: Expr, then: Callable[[], object], otherwise: Callable[[], object] | None = None
    ) -> None:
        after = Label()
        other = self.fork(test)
        if self.here is not None:
            then()
        if other is not None:
            self.jump(after)
            self.here = other
            if otherwise:
                otherwise()
            self.land(after)

    def bookmark(self) -> Callable[[], None]:
        """Gives a function that takes back whatever is added from now on."""
        here = self.here
        length = 0 if here is None else len(self._drafts[here].statements)

        def take_back() -> None:
            self.here = here
            if here is not None:
                del self._drafts[here].statements[length:]

        return take_back

    @contextmanager
    def aside(self) -> Iterator[list[Statement | End]]:
        """Nothing leads to what is added within. The list holds it afterwards."""
        here, parts = self.here, list[Statement | End]()
        self.here = first = self.new_block()
        try:
            yield parts
        finally:
            self.here = here
        for draft in self._drafts[first:]:
            parts += [part for part in (*draft.statements, draft.end) if part and not isinstance(part, list)]

    @contextmanager
    def recorded(self) -> Iterator[list[Callable[[], None]]]:
        """Afterwards the list holds a function that adds the same again, wherever the emitter then is."""
        assert self.here is not None
        here, first, stores, turns = self.here, len(self._drafts), len(self.written), self.turns
        length, recording = len(self._drafts[here].statements), list[Callable[[], None]]()
        yield recording
        # The copies share their gaps, so what is put in one stands in all.
        drafts = [(self._drafts[here].statements[length:], self._drafts[here].end)]
        drafts += [(list(draft.statements), draft.end) for draft in self._drafts[first:]]
        last, written, turned = self.here, self.written[stores:], self.turns - turns

        def lay_again() -> None:
            assert self.here is not None
            numbers = {here: self.here} | {first + at: self.new_block() for at in range(len(drafts) - 1)}
            for number, (statements, end) in zip(numbers.values(), drafts, strict=True):
                self._drafts[number].statements += statements
                self._drafts[number].end = end and redirected(end, numbers.__getitem__)
            self.here = None if last is None else numbers[last]
            self.written += written
            self.turns += turned

        recording.append(lay_again)

    def declare(self, variable: Variable, *, inferred: bool = False) -> None:
        self.variables[variable.name] = variable
        if inferred:
            self.inferred.add(variable.name)

    def local(self, kind: Kind, place: Place, label: str = "", span: tuple[int, int] | None = None) -> Var:
        name = self.local_name(label)
        low, high = span or widest(kind)
        self.declare(
            Variable(name, low, high, "local", kind, label, place=place),
            inferred=not span and kind != "truth",
        )
        return Var(name)

    def local_name(self, label: str) -> str:
        return f"{label}#{self._home[0]}{len(self.variables) - self._home[1]}"

    def is_copy_since(self, name: str, count: int) -> bool:
        """Whether it is a nameless local that was made after so many other variables."""
        number = name.removeprefix(f"#{self._home[0]}")
        return number != name and number.isdecimal() and int(number) + self._home[1] >= count

    def word(self, text: str) -> Const:
        return Const(self.words.setdefault(text, len(self.words)))

    def blocks(self) -> tuple[Block, ...]:
        return tuple(
            Block(
                tuple(
                    one for part in draft.statements for one in (part if isinstance(part, list) else (part,))
                ),
                draft.end or Ending("stub"),
                draft.section,
            )
            for draft in self._drafts
        )


def widest(kind: Kind) -> tuple[int, int]:
    return (0, 1) if kind == "truth" else (0 if kind == "word" else -LARGEST, LARGEST)
