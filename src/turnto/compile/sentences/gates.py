"""Close the choices that a reader never comes to, because an earlier one has sent them elsewhere."""

from dataclasses import dataclass

from turnto.compile.sentences.premises import Premises
from turnto.compile.sentences.scene import WON, Draft, Scene, Step, Way
from turnto.compile.sentences.writing import all_of, negated, offer

_MOST_SPELT_OUT = 3


@dataclass(slots=True)
class Gate:
    way: Way
    at: int
    closes: str = ""  # "all" below it, all but "dice" results, or only other "keyword" tests.


class Gates:
    def __init__(self, scene: Scene, premises: Premises) -> None:
        self.scene = scene
        self.premises = premises
        self.compulsory: list[Gate] = []
        self.voluntary: list[tuple[int, Way]] = []
        self.rolls_made = 0
        self._flags: dict[int, str] = {}  # By the sentence of the last gate that each one stands for.

    def add(self, way: Way, kind: str, closes: str) -> None:
        """`kind` is "dice", "keyword" or empty, like `closes`."""
        gates = [gate for gate in self.compulsory if _shuts(gate.closes, kind)]
        if kind == "dice" and self.rolls_made == 1:
            gates = []  # The compiler closes whatever tests a roll that was skipped.
        if gates and way.mode == "free" and len(gates) == len(self.compulsory):
            way.mode = "otherwise"
        elif gates and way.mode != "otherwise":
            way.conditions = [*way.conditions, *self._passed(gates)]
        if way.mode == "compulsory":
            self.compulsory.append(Gate(way, self.scene.at, closes))
        elif way.is_voluntary:
            self.voluntary.append((self.scene.at, way))

    def shut(self) -> None:
        """From here on, the text is for those whom no choice above has claimed."""
        for gate in self.compulsory:
            gate.closes = "all"

    def _passed(self, gates: list[Gate]) -> list[str]:
        scene = self.scene
        first, last = gates[0].at, gates[-1].at
        tests = [all_of(test for test in gate.way.conditions if test != WON) for gate in gates]
        is_unchanged = not any(draft.steps for draft in scene.drafts[first + 1 : scene.at + 1])
        is_plain = len(gates) <= _MOST_SPELT_OUT and not any(
            "unread" in test or len(test) > 120 for test in tests
        )
        later = [draft for draft in scene.drafts[last + 1 : scene.at + 1] if _can_hold(draft)]
        holder = next((draft for draft in later if draft.is_rule or draft.ways or draft is scene.draft), None)
        if (is_unchanged and is_plain and last not in self._flags) or holder is None:
            return [negated(all_of(gate.way.own)) for gate in gates[-20:]]
        # Effects are skipped while a compulsory choice is open, so one that runs shows that none is.
        if last not in self._flags:
            self._flags[last] = self.premises.local("read_on")
            holder.steps.insert(0, Step([], f"{self._flags[last]} = True"))
        return [self._flags[last]]

    def fork(self, staying: str) -> None:
        """Ask now whether the reader takes a choice above, since what follows is only for those who do not."""
        scene, ways = self.scene, [way for _, way in self.voluntary]
        if not ways:
            return
        first = self.voluntary[0][0]
        holder = next((draft for draft in reversed(scene.drafts[: first + 1]) if _can_hold(draft)), None)
        if holder is None:
            return
        name = self.premises.local("chosen")
        cases = [
            (way.text, all_of(t for t in way.conditions if t != WON), f"{name} = {n}")
            for n, way in enumerate(ways, 1)
        ]
        labels = [label for label, _, _ in cases]
        cases = [
            (f"{label} ({n})" if labels.count(label) > 1 else label, test, body)
            for n, (label, test, body) in enumerate(cases, 1)
        ]
        is_after_fight = [WON] if WON in ways[0].conditions else []
        holder.steps.append(Step(is_after_fight, offer([*cases, (staying, "", "")])))
        for number, (at, way) in enumerate(self.voluntary, 1):
            way.mode, way.conditions = "compulsory", [f"{name} == {number}"]
            way.own = way.conditions
            self.compulsory.append(Gate(way, at, "all"))
        self.compulsory.sort(key=lambda gate: gate.at)
        self.voluntary = []


def _shuts(closes: str, kind: str) -> bool:
    return closes == "all" or (closes == "dice" and kind != "dice") or closes == kind == "keyword"


def _can_hold(draft: Draft) -> bool:
    """The effects of a list item with a link run only when it is taken."""
    is_deferred = draft.paragraph.kind == "item" and bool(draft.paragraph.links)
    return not (draft.is_ruled or draft.meaning or is_deferred)
