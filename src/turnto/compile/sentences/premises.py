"""Keep track of a section's tests, so that "If so" and "Otherwise" can point back to them."""

import re
from dataclasses import dataclass, field

from turnto.compile.sentences.condition import NOT_UNDERSTOOD, WISH, Test
from turnto.compile.sentences.scene import WON, Scene, Step, Way
from turnto.compile.sentences.testing import question_test
from turnto.compile.sentences.writing import UNREAD, negated, offer

_NAMES = re.compile("ticks?|\ue000|has|[a-z_]+")
_THINGS_CHANGE = re.compile(r"\b(?:gain|drop|drop_all|unread)\(")


@dataclass(slots=True)
class Asked:
    """A test where it stands. It is made there once, however often it is pointed back to."""

    test: Test
    source: str
    at: int  # Its sentence.
    steps_before: int  # In that sentence.
    uses: int = 0
    way: Way | None = None  # The last choice that it opened.
    taking: tuple[Step, list[tuple[str, str, str]]] | None = None  # For a wish, the offer that settled it.


@dataclass(slots=True)
class Premise:
    """All that an arm depends on."""

    parts: list[tuple[Asked, bool]] = field(default_factory=list)  # Each with whether it must hold.
    is_voluntary: bool = False
    is_else: bool = False  # It is what is left once the choices above are passed over.
    label: str = ""
    said: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.parts or self.is_else or self.is_voluntary)

    @property
    def wish(self) -> Asked | None:
        """The reader's decision, if it has still to be asked for."""
        return next(
            (asked for asked, holds in self.parts if asked.test is WISH and holds and not asked.taking), None
        )

    def has(self, kind: str) -> bool:
        return any(asked.test.kind == kind for asked, _ in self.parts)

    def joined(self, other: "Premise") -> "Premise":
        return Premise(
            self.parts + other.parts,
            self.is_voluntary or other.is_voluntary,
            self.is_else or other.is_else,
            other.label or self.label,
            f"{self.said} {other.said}".strip(),
        )


class Premises:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.last: tuple[Asked, bool] | None = None
        self.recent: list[Asked] = []  # Those since the last "otherwise".
        self.are_rivals = False  # "Otherwise" denies all of the recent ones.
        self.question: int | None = None
        self.has_ways = False
        self._locals: dict[str, int] = {}

    def local(self, stem: str) -> str:
        count = self._locals[stem] = self._locals.get(stem, 0) + 1
        name = stem if count == 1 else f"{stem}_{count}"
        return name if name not in self.scene.book.declared.names else self.local(stem)

    def asked(self, test: Test, at: int | None = None) -> Asked:
        at = self.scene.at if at is None else at
        return Asked(test, test.source, at, len(self.scene.drafts[at].steps))

    def of(self, tests: list[Test], is_remembered: bool = True) -> Premise:
        premise = Premise()
        for test in tests:
            if test.refers_back:
                premise = premise.joined(self._pointed_to(test))
                continue
            asked = self.asked(test)
            premise.parts.append((asked, True))
            premise.is_voluntary |= test.is_voluntary
            if is_remembered and (test is not WISH or len(tests) == 1):
                self.last, self.question = (asked, True), None
                self.recent.append(asked)
        premise.is_voluntary |= any(test.is_voluntary for test in tests)
        return premise

    def _pointed_to(self, test: Test) -> Premise:
        if self.question is not None:
            draft = self.scene.drafts[self.question]
            asked = self.asked(question_test(draft.text, self.scene), self.question)
            if asked.test.refers_back:
                asked = self.asked(NOT_UNDERSTOOD, self.question)
            draft.is_rule = True
            self.last, self.question = (asked, True), None
            self.recent = [asked]
        if self.last is None:
            if test.kind in ("no", "otherwise") and self.has_ways:
                return Premise(is_else=True)
            return self._not_understood()
        asked, held = self.last
        if (test.is_history and not asked.test.is_history) or (
            test.is_of_things and asked.test.kind in ("chance", "outcome")
        ):
            return self._not_understood()
        if test.kind == "otherwise":
            holds = not held
        elif test.kind == "then":
            holds = held != asked.test.is_negative or asked.way is not None
        else:
            holds = (test.kind == "yes") != (asked.test.is_negative and not test.is_bare)
        self.last = (asked, holds)
        if asked.test.kind == "alive":
            return Premise() if holds else self._not_understood()
        if asked.source == WON and not holds:
            return self._not_won(asked)
        if asked.way is not None and holds != held:
            return Premise(is_else=True)
        if asked.test is WISH and not asked.taking:
            return Premise([(asked, True)], True) if holds else Premise([(self.asked(WISH), True)], True)
        denied = [one for one in self.recent if one.test is not WISH]
        if not holds and (test.is_of_all or self.are_rivals or asked.test.totals) and len(denied) > 1:
            self.recent = []
            if any(one.way for one in denied):
                return Premise([(one, False) for one in denied if not one.way], is_else=True)
            return Premise([(one, False) for one in denied])
        return Premise([(asked, holds)])

    def _not_understood(self) -> Premise:
        self.last = (self.asked(NOT_UNDERSTOOD), True)
        return Premise([self.last])

    def _not_won(self, asked: Asked) -> Premise:
        battle = self.scene.battle
        if asked.way is not None and asked.way.is_voluntary:
            return Premise([(asked, True)], True)
        outcome = "time" if battle and "time" in battle.outcomes else "lost"
        return Premise([(self.asked(Test(f'fought == "{outcome}"', "outcome")), True)])

    def conditions(self, premise: Premise) -> list[str]:
        found = []
        for asked, holds in premise.parts:
            if asked.taking and not asked.source:
                self._remember_taking(asked)
            if asked.source:
                if self._is_stale(asked, holds):
                    self._pin(asked)
                asked.uses += 1
                self.scene.drafts[asked.at if asked.at >= 0 else self.scene.at].is_rule = True
                found.append(asked.source if holds else negated(asked.source))
        return found

    def hold(self, premise: Premise) -> None:
        """Ask any unread part of it just once."""
        for asked, _ in premise.parts:
            if UNREAD in asked.source and asked.at >= 0:
                self._pin(asked)

    def _remember_taking(self, asked: Asked) -> None:
        assert asked.taking
        step, cases = asked.taking
        asked.source = self.local("chosen")
        asked.at = -1
        label, needs, body = cases[0]
        step.source = offer([(label, needs, f"{asked.source} = True\n{body}".strip()), *cases[1:]])

    def _is_stale(self, asked: Asked, holds: bool) -> bool:
        if asked.at < 0 or asked.test.kind in ("outcome", "alive"):
            return False
        if UNREAD in asked.source:
            return asked.uses > 0 or not holds
        names = set(_NAMES.findall(asked.source)) - {"not", "and", "or", "in"}
        steps = [step for draft in self.scene.drafts[asked.at : self.scene.at + 1] for step in draft.steps]
        for step in steps[asked.steps_before :]:
            if ("has" in names and _THINGS_CHANGE.search(step.source)) or (
                "ticks" in names and "tick()" in step.source
            ):
                return True
            if names & set(re.findall(r"\b([a-z_]+)(?= [-+]?= |[,)])", step.source)):
                return True
        return False

    def _pin(self, asked: Asked) -> None:
        """Keep its answer, which what has happened since would change."""
        name, source = self.local("answer"), asked.source
        drafts = self.scene.drafts[asked.at : self.scene.at + 1]
        spelt = {negated(source): f"not {name}", source: name}
        for number, draft in enumerate(drafts):
            users: list[Step | Way] = [*draft.steps[0 if number else asked.steps_before :], *draft.ways]
            for user in users:
                user.conditions = [spelt.get(test, test) if asked.uses else test for test in user.conditions]
        drafts[0].steps.insert(asked.steps_before, Step([], f"{name} = {source}"))
        asked.source, asked.at = name, -1
