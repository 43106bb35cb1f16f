"""Write what a sentence does, under the conditions that govern it."""

import re
from dataclasses import dataclass, field

from turnto.compile.sentences.acts import Act
from turnto.compile.sentences.condition import WISH, Test
from turnto.compile.sentences.gates import Gates
from turnto.compile.sentences.labels import wish_label
from turnto.compile.sentences.paying import payment
from turnto.compile.sentences.premises import Asked, Premise, Premises
from turnto.compile.sentences.rivals import Rivals
from turnto.compile.sentences.scene import WON, Draft, Scene, Step
from turnto.compile.sentences.writing import UNREAD, all_of, offer


@dataclass(slots=True)
class Scope:
    """A condition with no link, which may govern the sentences after it."""

    premise: Premise
    at: int
    until: int | None  # The sentence with the link that it leads to.
    is_done: bool = False  # It has had its effect, and governs no other.
    effects: list[str] = field(default_factory=list)  # To run on taking that link.


class Steps:
    """For one section, or one row of a table that is rolled."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.words = scene.book.words
        self.premises = Premises(scene)
        self.gates = Gates(scene, self.premises)
        self.rivals = Rivals()
        self.scope: Scope | None = None
        self.last_link = max((at for at, draft in enumerate(scene.drafts) if draft.links), default=-1)

    def after_fight(self) -> list[str]:
        return [WON] if self.scene.battle and self.scene.battle.foes else []

    def conditions(self, premise: Premise) -> list[str]:
        found = self.premises.conditions(premise)
        if any(test.startswith("fought ==") and test != WON for test in found):
            return [test for test in found if test != WON]  # "You may escape, if you are still alive."
        return found if any("fought" in test for test in found) else self.after_fight() + found

    def with_riders(self, premise: Premise, riders: list[Test], acts: list[Act]) -> Premise:
        if acts and all(act.source.startswith(("gain(", "drop(")) for act in acts):
            # "If you have one" and "if you haven't already" change nothing here.
            is_idle = self.words(
                r"\byou (?:(?:do|did)(?: not|n't) )?(?:have|had)(?: not|n't)?"
                r"(?: (?:one|any|it|them|already|done so|got it))*\W*$"
            ).search(self.scene.draft.text)
            riders = [
                test
                for test in riders
                if test is WISH or not (test.is_of_things or test.is_history or is_idle)
            ]
        return (
            premise.joined(self.premises.of(riders, is_remembered=not premise.parts)) if riders else premise
        )

    def run(self, draft: Draft, premise: Premise, acts: list[Act]) -> None:
        scene = self.scene
        is_chance = any(act.kind == "chance" for act in acts)
        if is_chance or premise.is_else:
            self.gates.fork((premise.label if premise.wish else "") or "Read on")
            if premise.wish and self.gates.compulsory and self.gates.compulsory[-1].way.is_voluntary:
                premise.parts = [part for part in premise.parts if part[0].test is not WISH]
            self.gates.shut()
        if all(act.is_unread for act in acts):
            # It may do nothing in any case, so there is no need to ask first.
            premise = Premise(
                [part for part in premise.parts if part[0].source and UNREAD not in part[0].source]
            )
        if is_chance:
            self.premises.hold(premise)
        conditions = self.conditions(premise)
        if wish := premise.wish:
            self.offer(premise, wish, conditions, acts)
            conditions = self.conditions(premise) if is_chance else conditions
        else:
            step = Step(conditions, "\n".join(map(optional, acts)))
            draft.steps.append(step)
            if len(acts) == 1 and acts[0].loss and not premise.has("chance") and not premise.is_else:
                is_skill = any(
                    asked.test.are_skills and holds != asked.test.is_negative
                    for asked, holds in premise.parts
                )
                if is_skill or not any(holds is False for _, holds in premise.parts):
                    self.rivals.add(scene, step, acts[0].loss, is_skill)
                    self.premises.are_rivals = len(self.rivals.cases) > 1
                else:
                    self.rivals = Rivals()
        if is_chance:
            self.gates.rolls_made += 1
            self.premises.recent, self.premises.last = [], None
            for made in (scene.roll, scene.trial):
                if made and any(
                    re.search(rf"\b{getattr(made, 'name', 'rolled')}(?: =|,)", act.source) for act in acts
                ):
                    made.conditions = [test for test in conditions if test != WON]
            self.scope = None

    def offer(self, premise: Premise, wish: Asked, conditions: list[str], acts: list[Act]) -> None:
        draft = self.scene.draft
        if (acts and all(act.label for act in acts) and len(acts) > 1) or (
            acts
            and acts[0].source.startswith("match ")
            and len(acts) == 1
            and "Take nothing" in acts[0].source
        ):
            draft.steps.append(Step(conditions, "\n".join(map(optional, acts))))
            return
        label = (acts[0].label if acts else "") or premise.label or wish_label(draft.text, self.words)
        if not any(act.loss for act in acts) and (paid := payment(f"{premise.label}.", None, self.scene)):
            acts = [Act(paid[1], needs=paid[0]), *acts]
        is_taking = bool(acts) and acts[0].source.startswith("gain(")
        cases = [
            (label, all_of(act.needs for act in acts), "\n".join(act.source for act in acts if act.source)),
            ("Leave it" if is_taking else "Do not", "", ""),
        ]
        wish.taking = (Step(conditions, offer(cases)), cases)
        draft.steps.append(wish.taking[0])


def optional(act: Act) -> str:
    if not act.label:
        return act.source
    return offer(
        [(act.label, act.needs, act.source), ("Leave it" if "gain(" in act.source else "Do not", "", "")]
    )
