"""Keep track of a section's dice: what was rolled, what it is compared with, and whether every result has a row."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from turnto.sentences.meanings import (
    PASSED,
    ROLL,
    UNKNOWN,
    Adjust,
    Attempt,
    Call,
    Check,
    Dice,
    Local,
    Node,
    Op,
    Ref,
    Roll,
    Set,
    Unread,
    Value,
    When,
    Written,
    all_of,
    found_in,
    op,
    rewritten,
    walk,
    with_value,
)
from turnto.sentences.remarks import table_faults
from turnto.sentences.section.clues import OF_ROLL, ROLLS, depends_on_roll
from turnto.sentences.section.context import Scene
from turnto.sentences.section.items import Branch, Item
from turnto.sentences.tiers import Assumption
from turnto.sentences.written import stored_by

_FACES = (Ref("DIE_1"), Ref("DIE_2"))


@dataclass(slots=True)
class Rolls:
    scene: Scene
    names: dict[str, int]  # How often each local name has been taken.
    values: dict[Node, Value]  # What each of OF_ROLL stands for.
    guard: Value = True  # Who has rolled.
    dice: Value = None
    has_rolled: bool = False

    def local(self, name: str) -> Local:
        self.names[name] = count = self.names.get(name, 0) + 1
        return Local(name if count == 1 else f"{name}_{count}")

    def note_written(self, rule: Written) -> None:
        """An author's rule may roll for the sentences after it, under the names that readings use."""
        for name in stored_by(rule.source) & {"rolled", "lucky", "passed"}:
            self.has_rolled = True
            self.values[ROLL if name == "rolled" else PASSED] = Local(name)

    def resolved(self, value: Value) -> Value:
        """A comparison with a roll that is unknown is unknown."""

        def settled(node: Node) -> Value:
            if isinstance(node, Ref):
                return self.values.get(node, UNKNOWN) if node in OF_ROLL else UNKNOWN
            is_spoilt = (
                isinstance(node, Op) and node.op not in ("and", "or") and UNKNOWN in (node.left, node.right)
            )
            return UNKNOWN if is_spoilt else node

        return rewritten(value, settled)

    def steps(self, item: Item, guard: Value) -> Iterator[Node]:
        step = item.step
        if isinstance(step, Attempt):
            value, passes = self.scene.rulebook.test or (UNKNOWN, UNKNOWN)
            step = Roll(
                with_value(value, Ref("SCORE"), step.score),
                with_value(passes, Ref("DIFFICULTY"), step.difficulty),
            )
        if isinstance(step, Adjust):
            yield from self._adjusted(step)
            return
        assert isinstance(step, Roll | Check)
        self.has_rolled = True
        if isinstance(step, Check) or step.whose == "ROLL":
            self.values, self.guard = {}, guard
        if isinstance(step, Check):
            if not any(isinstance(other.step, Adjust) for other in self._until_next(item)):
                self.values[PASSED] = local = self.local(step.name)
                yield Set(local, step.test)
                return
            self.scene.meant[item.line].is_unread = True
            yield Unread(tuple(self.scene.rulebook.fight_scores[1:]))
            yield from self._unread(item)
        elif UNKNOWN in walk(step.value) or Adjust(UNKNOWN) in [
            other.step for other in self._until_next(item)
        ]:
            yield from self._unread(item)
        else:
            yield from self._rolled(item, step)

    def _until_next(self, item: Item) -> Iterator[Item]:
        for other in self.scene.items[self.scene.items.index(item) + 1 :]:
            if isinstance(other.step, ROLLS) and getattr(other.step, "whose", "ROLL") == "ROLL":
                return
            yield other

    def _tests(self, item: Item) -> list[Branch]:
        """The conditions between this roll and the next."""
        lines, later = self.scene.lines, list(self._until_next(item))
        following = self.scene.items[self.scene.items.index(item) + len(later) + 1 :]
        end = lines.index(following[0].line) if following else len(lines)
        return [
            branch
            for branch in self.scene.branches
            if lines.index(item.line) <= lines.index(branch.line) <= end and branch not in item.branches
        ]

    def _rolled(self, item: Item, roll: Roll) -> Iterator[Node]:
        local = self.local("rolled" if roll.whose == "ROLL" else "foe_rolled")
        value = self.dice = self.resolved(roll.value)
        tests = self._tests(item)
        if any(face in walk(branch.test) for branch in tests for face in _FACES) and found_in(
            value, Dice
        ) == [Dice(2)]:
            faces = [self.local("die") for _ in _FACES]
            self.values |= dict(zip(_FACES, faces, strict=True))
            yield from (Set(face, Dice(1)) for face in faces)
            value = with_value(value, Dice(2), op("+", *faces))
        self.values[Ref(roll.whose)] = local
        if roll.passes is not None:
            self.values[PASSED] = self.resolved(roll.passes)
        yield Set(local, value)
        for branch in tests:
            if [other.step for other in branch.items] == [Adjust(again=True)] and depends_on_roll(branch):
                yield When(self.resolved(branch.test), (Set(local, self.dice),), repeats=True)
                self.scene.swap(branch.items[0], ())
                branch.is_answered = True
        self._check_rows(item, roll, [branch for branch in tests if depends_on_roll(branch)])

    def _adjusted(self, step: Adjust) -> Iterator[Node]:
        local = self.values.get(ROLL)
        if isinstance(local, Local):
            yield Set(local, self.dice if step.again else self.resolved(step.value))

    def _unread(self, item: Item) -> Iterator[Node]:
        rows = [branch for branch in self._tests(item) if branch.test == UNKNOWN or depends_on_roll(branch)]
        # No roll falls on both a row and one within it.
        rows = [
            row
            for row in rows
            if not row.is_else and not any(one in rows for one in list(row.outwards())[1:])
        ]
        stated = list(filter(depends_on_roll, rows))
        if stated and not any(row.has_link for row in stated) and self.guard is not True:
            rows = [row for row in rows if not row.has_link]  # Those who do not roll must go on too.
        if rows:
            self.scene.assumptions.append(
                Assumption("roll", self.scene.name, item.line.text, item.line.place)
            )
        if rows and self.scene.rulebook.tier == "as_read":
            local = self.local("rolled")
            has_rest = len(rows) == 1 or any(branch.is_answered for branch in rows)
            yield Set(local, Call("draw", (Call("range", (len(rows) + has_rest,)),)))
            for at, branch in enumerate(rows):
                branch.test = all_of(op("==", local, at), self.guard)

    def _check_rows(self, item: Item, roll: Roll, rows: list[Branch]) -> None:
        dice = roll.value
        rows = [row for row in rows if not row.is_else]
        if not isinstance(dice, Dice) or dice.keep or dice.count * dice.sides > 200 or len(rows) < 2:
            return
        totals = range(dice.count * dice.lowest, dice.count * (dice.lowest + dice.sides - 1) + 1)
        holds = {(row, total): with_value(row.test, ROLL, total) for row, total in product(rows, totals)}
        if not all(isinstance(value, bool) for value in holds.values()) or self.scene.name is None:
            return
        later = list(self._until_next(item))
        is_open = any(row.is_answered for row in rows) or any(
            (other.is_link and not any(row in other.branches for row in rows))
            or isinstance(other.step, Adjust)
            for other in later
        )
        missing = [total for total in totals if not is_open and not any(holds[row, total] for row in rows)]
        doubled = [
            total for total in totals if sum(holds[row, total] is True for row in rows if row.has_link) > 1
        ]
        self.scene.findings += table_faults(self.scene.name, item.line, missing, doubled)
