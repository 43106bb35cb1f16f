"""Read a section from top to bottom, and settle what each condition governs."""

import re
from dataclasses import dataclass, field

from turnto.compile.sentences import fights
from turnto.compile.sentences.acts import Act, Clause
from turnto.compile.sentences.clauses import LINK, Arm
from turnto.compile.sentences.condition import WISH, Test
from turnto.compile.sentences.effects import read_effects
from turnto.compile.sentences.gates import Gates
from turnto.compile.sentences.holding import needed_by
from turnto.compile.sentences.labels import label_of, wish_label
from turnto.compile.sentences.listing import is_listed, listed_act
from turnto.compile.sentences.paying import is_charged_there, payment
from turnto.compile.sentences.premises import Asked, Premise, Premises
from turnto.compile.sentences.reach import is_bare, reaches_link
from turnto.compile.sentences.reading import Cases
from turnto.compile.sentences.rivals import Rivals
from turnto.compile.sentences.scene import WON, Draft, Foe, Scene, Step, Way, words_in
from turnto.compile.sentences.survey import arms
from turnto.compile.sentences.testing import test_of
from turnto.compile.sentences.writing import UNREAD, all_of, guarded, offer
from turnto.compile.sentences.written import condition_and_effect

_CHOOSES = r"\b(?:@may|will you|would you|do you|choose|decide|options?|choices?)\b|\?"


@dataclass(slots=True)
class Scope:
    """A condition with no link, which may govern the sentences after it."""

    premise: Premise
    at: int
    until: int | None  # The sentence with the link that it leads to.
    is_done: bool = False  # It has had its effect, and governs no other.
    effects: list[str] = field(default_factory=list)  # To run on taking that link.


class Flow:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.words = scene.book.words
        self.cases: list[Cases] = []
        self.last_link = max((at for at, draft in enumerate(scene.drafts) if draft.links), default=-1)
        self._begin()

    def _begin(self) -> None:
        self.premises = Premises(self.scene)
        self.gates = Gates(self.scene, self.premises)
        self.rivals = Rivals()
        self.scope: Scope | None = None
        self.paragraph_premise = Premise()  # From "If ...:" at the head of a paragraph.

    def read(self) -> None:
        scene, row = self.scene, 0
        for at, draft in enumerate(scene.drafts):
            scene.at = at
            if draft.row != row:
                row = draft.row
                self._begin()
            if draft.is_first:
                self._open_paragraph(draft)
            if draft.meaning:
                self._meant(draft)
            elif draft.is_ruled:
                scene.has_written_effect = True
                draft.ways = [Way(link, label_of(draft, link, "")) for link in draft.links]
            elif draft.foe:
                self._foe(draft)
            elif is_listed(scene) and (act := listed_act(scene)):
                draft.steps.append(Step(self._after_fight(), _optional(act)))
            elif draft.links or self.scope or self._may_hold_rule(draft):
                self._sentence(draft)
            if draft.text.endswith("?") and not draft.links and not draft.is_spoken:
                self.premises.question = scene.at
            elif self.premises.question is not None and scene.at - self.premises.question > 1:
                self.premises.question = None
        if cases := self.rivals.uncovered(scene):
            self.cases.append(cases)

    def _may_hold_rule(self, draft: Draft) -> bool:
        scene = self.scene
        if scene.battle or scene.roll or scene.trial or self.gates.compulsory:
            return True
        return not scene.book.cues.isdisjoint(words_in(draft.text))

    def _open_paragraph(self, draft: Draft) -> None:
        self.paragraph_premise = Premise()
        scope = self.scope
        if scope and scope.until is None:
            goes_on = draft.foe or self.scene.drafts[self.scene.at - 1].text.endswith(":")
            self.scope = scope if goes_on else None
        elif scope and scope.until is not None and scope.until < self.scene.at:
            self.scope = None

    def _meant(self, draft: Draft) -> None:
        assert draft.meaning
        source = draft.meaning.source
        self.scope = None
        self.scene.has_written_effect |= bool(source)
        if not draft.links:
            draft.steps.append(Step([], source))
            return
        condition, effect = condition_and_effect(source, frozenset(self.scene.book.declared.tests))
        arms(draft, self.scene.book)
        opening = draft.text.lstrip("( ")
        is_optional = self.words(r"\b(?:@may|@wish)").search(draft.text) or not self.words(
            r"@if|unless|with"
        ).match(opening)
        for arm in draft.arms or ():
            if arm.link:
                way = Way(
                    arm.link,
                    label_of(draft, arm.link, arm.label),
                    "free",
                    [condition],
                    [effect],
                    own=[condition],
                )
                if self.words("@otherwise|if not").match(opening) or (
                    not condition and is_bare(arm.label, self.words)
                ):
                    way.mode = "otherwise"
                elif condition and not is_optional:
                    way.mode = "compulsory"
                draft.ways.append(way)
                self.gates.add(way, "", "all" if self.words("@at_once").search(draft.text) else "")
                asked = self.premises.asked(Test(condition))
                asked.way, asked.at = way, -1
                self.premises.last, self.premises.has_ways = (asked, True), True

    def _foe(self, draft: Draft) -> None:
        battle = self.scene.battle
        assert battle and draft.foe
        scope = self.scope
        told = " ".join(other.text for other in self.scene.drafts[scope.at : self.scene.at]) if scope else ""
        leads_here = self.words(r"\b(?:fight|attack|combat|battle|defend|face)|:$").search(told)
        premise = scope.premise if scope and leads_here and not scope.is_done else Premise()
        draft.is_rule = True
        if battle.foes:
            conditions = (
                battle.foes[-1].conditions
                if self.scene.drafts[self.scene.at - 1].foe
                else self.premises.conditions(premise)
            )
            battle.is_spoilt |= self.scene.has_won
        else:
            self.gates.fork("Fight")
            conditions = self.premises.conditions(premise)
            if wish := premise.wish:
                self._offer(premise, wish, conditions, [])
                conditions = self.premises.conditions(premise)
            self.gates.shut()
        step = Step(list(conditions), "")
        draft.steps.append(step)
        battle.foes.append(Foe(*draft.foe, draft, conditions, step))
        self.scope, self.premises.last = None, None

    def _heads_list(self) -> bool:
        """ "You may take any of these:" says nothing that its lines do not."""
        return (
            self.words(
                r"[^§0-9]*\byou (?:may|can)(?: now| also)? (?:take|keep|buy|purchase) (?:any|all|as many"
                r"|whichever|what)\b(?!.*(?:@n|only|but))"
            ).match(self.scene.draft.text)
            is not None
        )

    def _sentence(self, draft: Draft) -> None:
        if draft.text.endswith(":") and self._heads_list():
            draft.is_rule = True
            return
        arms(draft, self.scene.book)
        found = draft.arms or []
        if (
            self.premises.question == self.scene.at - 1
            and len(found) > 1
            and not found[0].heads
            and found[0].link
        ):
            # "Is this box blank? Mark it and turn to 18; else turn to 95."
            found[0].heads = (
                ["if so"] if self.words("@otherwise|if not").match(next(iter(found[1].heads), "")) else []
            )
        inherited = Premise()
        for number, arm in enumerate(found):
            inherited = self._arm(draft, arm, inherited, found[number - 1] if number else None)

    def _lead(self, draft: Draft, arm: Arm, inherited: Premise, previous: Arm | None) -> Premise:
        scope = self.scope
        if not arm.heads or (draft.is_spoken and "§" not in self.scene.book.scores.marked(arm.body)):
            if previous is None:
                applies = scope and (scope.until is not None or not (scope.is_done or draft.links))
                return scope.premise if scope and applies else Premise()
            if previous.link and any(asked.test.is_history for asked, _ in inherited.parts):
                return Premise(
                    [part for part in inherited.parts if not part[0].test.is_history], True, inherited.is_else
                )
            is_shared = (
                not previous.link or inherited.is_voluntary or inherited.is_else or not inherited.has("state")
            )
            return inherited if is_shared or self.words(_CHOOSES).search(previous.body) else Premise()
        tests = [test_of(head, self.scene, arm.link) for head in arm.heads]
        if (
            tests == [WISH]
            and not arm.link
            and self.words(r"\b(?:not|cannot|refuse|decline)\b|n't").search(arm.heads[0])
        ):
            tests = [Test(kind="no")]  # What befalls those who decline is no offer.
        premise = self.premises.of(tests)
        premise.label = "" if arm.link else wish_label(arm.heads[-1], self.words)
        premise.said = " ".join(arm.heads)
        self.scope = None
        if (
            arm.is_nested
            and not (previous and previous.link)
            and not premise.has("chance")
            and not tests[0].refers_back
        ):
            return inherited.joined(premise)
        if (
            scope
            and tests == [WISH]
            and not scope.is_done
            and self.words(r"\b(?:do|try|use|attempt) (?:so|this|that|it)\b|@wish$").search(arm.heads[0])
        ):
            return scope.premise.joined(premise)
        return premise

    def _arm(self, draft: Draft, arm: Arm, inherited: Premise, previous: Arm | None) -> Premise:
        scene = self.scene
        lead = self._lead(draft, arm, inherited, previous)
        if arm.heads and previous is None and draft.is_first and re.match(r": [A-Z\"']", arm.body):
            self.paragraph_premise, lead = lead, Premise()
        riders = (
            []
            if draft.is_spoken
            else [test_of(head, scene, arm.link) for head in (*arm.riders, *arm.trailers)]
        )
        said = " ".join((*arm.heads, *arm.riders, *arm.trailers))
        battle = scene.battle
        if (
            battle
            and battle.foes
            and not lead.has("outcome")
            and (arm.link or reaches_link(scene, lead, False))
        ):
            if fights.escape_in(f"{said} {arm.body}".strip(), scene, scene.has_won):
                kept = [part for part in lead.parts if part[0].test is not WISH and part[0].source != UNREAD]
                lead = Premise([*kept, (self.premises.asked(Test('fought == "escaped"', "outcome")), True)])
                arm.heads = arm.heads or [""]
                battle.is_spoilt |= bool(kept)
        if (
            battle
            and said
            and not scene.has_won
            and not lead.has("outcome")
            and self.words(fights.CUE).search(said)
            and (arm.link or "§" not in scene.book.scores.marked(arm.body))
        ):
            battle.is_spoilt = True  # "If it wounds you twice, turn to 9."
        scene.has_won |= any(asked.source == WON for asked, _ in lead.parts)
        premise = self.paragraph_premise.joined(lead)
        is_wished = premise.wish is not None or WISH in riders
        known = [
            asked.source if holds else f"not ({asked.source})"
            for asked, holds in premise.parts
            if asked.source
        ]
        is_bare_link = arm.link is not None and is_bare(arm.body, self.words)
        clause = Clause(
            scene,
            arm.body if is_bare_link else scene.book.scores.marked(arm.body),
            said,
            known + [test.source for test in riders if test.source],
            is_wished,
            bool(arm.link),
        )
        acts = [] if is_bare_link else read_effects(clause)
        draft.is_rule |= bool(acts)
        draft.is_unread |= any(act.is_unread for act in acts)
        acts = [act for act in acts if act.source]
        if arm.link:
            self._way(draft, arm, premise, riders, acts, clause)
        else:
            acts += self._ending(draft, arm, premise)
            self._deed(draft, arm, lead, premise, riders, acts, previous)
        if scene.roll:
            totals = [asked.test.totals for asked, _ in lead.parts if asked.test.totals is not None]
            if (totals and arm.heads and not arm.is_nested) or (
                totals and arm.heads and len(lead.parts) == 1
            ):
                scene.roll.rows.append((draft, totals[0]))
                scene.roll.is_open_ended |= len(lead.parts) > 1 or arm.link is None
            elif arm.link and not totals:
                scene.roll.is_open_ended = True
        return lead

    def _ending(self, draft: Draft, arm: Arm, premise: Premise) -> list[Act]:
        """One branch of a section may end the game."""
        ways = (
            [way for other in self.scene.drafts for way in other.ways]
            if self.scene.at > self.last_link
            else []
        )
        is_left_over = bool(ways) and all(way.mode == "compulsory" for way in ways) and not self.scene.battle
        is_read = premise.is_else or any(
            asked.source and UNREAD not in asked.source for asked, _ in premise.parts
        )
        if (
            draft.is_spoken
            or premise.wish
            or any(way.mode == "otherwise" for way in ways)
            or not (is_read or (is_left_over and premise.is_empty))
        ):
            return []
        found = self.words(r"\b(?:(?P<win>@victory|you have won(?=[.!]))|@death)").search(arm.body)
        if (
            not found
            or (found["win"] and self.scene.battle)
            or self.words(r"\b(?:or|near\w*|almost|not|would|if|when|could|before|until)\b").search(
                arm.body, max(0, found.start() - 24), found.start()
            )
        ):
            return []
        return [Act("win()" if found["win"] else "lose()", len(arm.body), "ending")]

    def _after_fight(self) -> list[str]:
        return [WON] if self.scene.battle and self.scene.battle.foes else []

    def _conditions(self, premise: Premise) -> list[str]:
        found = self.premises.conditions(premise)
        return found if any("fought" in test for test in found) else self._after_fight() + found

    def _with_riders(self, premise: Premise, riders: list[Test], acts: list[Act]) -> Premise:
        if acts and all(act.source.startswith(("gain(", "drop(")) for act in acts):
            # "If you have one" and "if you haven't already" change nothing here.
            is_idle = self.words(
                r"\byou (?:have|had|do|did)(?: not|n't)?(?: (?:one|any|it|them|already|done so|got it))*\W*$"
            ).search(self.scene.draft.text)
            riders = [test for test in riders if test is WISH or not (test.refers_back or is_idle)]
        return (
            premise.joined(self.premises.of(riders, is_remembered=not premise.parts)) if riders else premise
        )

    def _deed(
        self,
        draft: Draft,
        arm: Arm,
        lead: Premise,
        premise: Premise,
        riders: list[Test],
        acts: list[Act],
        previous: Arm | None,
    ) -> None:
        """An arm with no link."""
        scene = self.scene
        if arm.heads and not draft.is_spoken and not lead.is_empty and not lead.has("alive"):
            is_of_reader = arm.heads == [""] or not self.words(
                r"\w+ (?:he|she|they|I|we|only|any\w*|some\w*)\b"
            ).match(arm.heads[0])
            if is_of_reader and (arm is (draft.arms or [arm])[-1]):
                self.scope = Scope(lead, scene.at, reaches_link(scene, lead, bool(acts)))
            if lead.is_else or self._is_contrary(lead):
                self.gates.shut()
                draft.is_rule = True
            draft.is_unread |= (
                not acts
                and any(a.source == UNREAD for a, _ in lead.parts)
                and self.words(r"if you (?:have|possess)\b").match(arm.heads[0]) is not None
            )
        scope = self.scope
        if not acts:
            return
        is_chance = any(act.kind == "chance" for act in acts)
        if scope and scope.until is not None and not is_chance and acts[-1].kind != "ending":
            own = self.premises.conditions(self._with_riders(Premise(), riders, acts))
            scope.effects += [guarded(all_of(own), _optional(act)) for act in acts]
            draft.is_rule = True
            return
        self._run(draft, self._with_riders(premise, riders, acts), acts)
        if scope and is_chance:
            scope.until = None
        if scope and not (is_chance or lead.is_else or lead.has("chance") or lead.has("outcome")):
            scope.is_done = True

    def _is_contrary(self, premise: Premise) -> bool:
        """It is for those whom a choice above has not claimed."""
        last = self.gates.compulsory[-1].way.own if self.gates.compulsory else []
        return bool(last) and any(
            asked.test.is_negative and all_of(last) in asked.source for asked, _ in premise.parts
        )

    def _run(self, draft: Draft, premise: Premise, acts: list[Act]) -> None:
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
        conditions = self._conditions(premise)
        if wish := premise.wish:
            self._offer(premise, wish, conditions, acts)
            conditions = self._conditions(premise) if is_chance else conditions
        else:
            step = Step(conditions, "\n".join(map(_optional, acts)))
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

    def _offer(self, premise: Premise, wish: Asked, conditions: list[str], acts: list[Act]) -> None:
        draft = self.scene.draft
        if (acts and all(act.label for act in acts) and len(acts) > 1) or (
            acts
            and acts[0].source.startswith("match ")
            and len(acts) == 1
            and "Take nothing" in acts[0].source
        ):
            draft.steps.append(Step(conditions, "\n".join(map(_optional, acts))))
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

    def _way(
        self, draft: Draft, arm: Arm, premise: Premise, riders: list[Test], acts: list[Act], clause: Clause
    ) -> None:
        scene, link = self.scene, arm.link
        assert link
        way = Way(link, label_of(draft, link, arm.label))
        draft.is_rule = True
        if link.kind == "later":
            draft.ways.append(way)
            return
        is_bare_way = premise.is_empty or (
            all(asked.test.kind == "alive" for asked, _ in premise.parts)
            and not (premise.is_else or premise.is_voluntary)
        )
        is_labelled = draft.paragraph.kind == "item" or (
            way.text == draft.plain[link.start : link.end] and not way.text[-1:].isdecimal()
        )
        is_told = (
            is_bare_way
            and len(draft.links) == 1
            and not is_labelled
            and self._is_told(clause.text, bool(acts))
        )
        is_last = scene.at == self.last_link
        if acts and (
            arm.riders
            or any(act.kind == "chance" for act in acts)
            or (is_told and is_last and not self.gates.voluntary)
            or (is_bare_way and self._come_first(acts, clause))
        ):
            own, riders = riders[: len(arm.riders)], riders[len(arm.riders) :]
            self._run(
                draft,
                self._with_riders(
                    Premise(list(premise.parts), is_else=premise.is_else) if not premise.wish else Premise(),
                    own,
                    acts,
                ),
                acts,
            )
            acts = []
        premise = self._with_riders(premise, riders, [])
        way.conditions = self._conditions(premise)
        if self.scope and self.scope.until == scene.at:
            way.effects = list(self.scope.effects)
        if (
            self.scope
            and link is draft.links[-1]
            and not any(self.scope.until == at and at > scene.at for at in (self.scope.until or 0,))
        ):
            self.scope = None
        for act in acts if not is_told and (is_bare_way or premise.is_voluntary) else ():
            if act.loss and scene.book.scores.all[act.loss[0]].is_money:
                act.needs = f"{act.loss[0]} >= {act.loss[1]}"
        needs = self._costs(way, f"{clause.heads if arm.heads else premise.said}, {arm.body}", acts)
        way.effects += [act.source if act.needs else _optional(act) for act in acts]
        if (premise.is_voluntary or not premise.parts) and not any(
            asked.test.are_skills for asked, _ in premise.parts
        ):
            needs.append(needed_by(f"{clause.heads} {arm.body}", scene))
        is_tested = any(test != WON for test in way.conditions) and not premise.has("outcome")
        way.conditions += filter(None, needs)
        way.own = [test for test in way.conditions if test != WON]
        may = self.words(r"\b@may").search(arm.body, 0, max(arm.body.find(LINK), 0)) is not None
        way.is_voluntary = (
            premise.is_voluntary
            or may
            or not (is_tested or is_told or premise.is_else or premise.has("outcome"))
        )
        is_dice = premise.has("chance")
        is_one_of_several = (len(draft.links) > 1 and not arm.heads) or self.words(_CHOOSES).search(
            arm.body
        ) is not None
        if premise.is_else and is_tested and not way.is_voluntary:
            self.gates.shut()
            way.mode = "compulsory"
        elif premise.is_else or (is_told and not riders and not any(needs)):
            way.mode = "otherwise"
        elif is_tested and (
            not way.is_voluntary or (is_dice and is_one_of_several and not premise.is_voluntary)
        ):
            way.mode = "compulsory"
        is_keyword = any(asked.test.is_keyword and not asked.test.is_negative for asked, _ in premise.parts)
        is_urgent = self.words(r"\b@at_once(?= (?:@turn|to ))|\x01 @at_once").search(arm.body)
        closes = "dice" if is_dice else "all" if is_urgent else "keyword" if is_keyword else ""
        draft.ways.append(way)
        self.gates.add(way, "dice" if is_dice else "keyword" if is_keyword else "", closes)
        self.premises.has_ways, self.premises.question = True, None
        for asked, _ in premise.parts:
            asked.way = way
        if not premise.parts and not premise.is_else:
            self.premises.last = None
        if scene.battle and 'fought == "lost"' in way.conditions:
            scene.battle.outcomes.add("lost")

    def _is_told(self, body: str, has_acts: bool) -> bool:
        """The story goes on there, with nothing to choose."""
        if is_bare(body.replace("·", ""), self.words):
            return True
        if self.words(_CHOOSES).search(body) or self.words(
            r"[ ,]*(?:to|or)\b|(?!you\b)[^:]{1,80}:|.*(?:…|\.\.\.) ?@turn\x01"
        ).match(body):
            return False
        return (
            has_acts
            or self.words(r"[ ,(]*(?:\w+ly,? |then |now |either way,? |when |once |after )?you\b").match(body)
            is not None
        )

    def _come_first(self, acts: list[Act], clause: Clause) -> bool:
        """ "You lose 2 STAMINA, and may go left or right"."""
        choosing = self.words(r"\b(?:@may|must (?:now )?(?:choose|decide))\b").search(clause.text)
        return choosing is not None and all(act.at < choosing.start() for act in acts)

    def _costs(self, way: Way, text: str, acts: list[Act]) -> list[str]:
        needs = [act.needs for act in acts]
        for act in acts:
            if act.needs and act.loss and is_charged_there(way.link, *act.loss, self.scene):
                act.source = ""
        is_paid = any(act.loss for act in acts) or any(" -= " in effect for effect in way.effects)
        if not is_paid and (self.scene.book.currencies or self.scene.price):
            if paid := payment(text, way.link, self.scene):
                needs.append(paid[0])
                way.effects.append(paid[1])
        return needs


def _optional(act: Act) -> str:
    if not act.label:
        return act.source
    return offer(
        [(act.label, act.needs, act.source), ("Leave it" if "gain(" in act.source else "Do not", "", "")]
    )
