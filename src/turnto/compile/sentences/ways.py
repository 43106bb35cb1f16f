"""Make a link into a choice: when it is open, whether it is forced, and what taking it does."""

from turnto.compile.sentences.acts import Act, Clause
from turnto.compile.sentences.clauses import LINK, Arm
from turnto.compile.sentences.condition import Test
from turnto.compile.sentences.holding import needed_by, used_by
from turnto.compile.sentences.labels import label_of
from turnto.compile.sentences.paying import is_charged_there, payment
from turnto.compile.sentences.premises import Premise
from turnto.compile.sentences.reach import is_bare
from turnto.compile.sentences.scene import WON, Draft, Way
from turnto.compile.sentences.steps import Steps, optional
from turnto.compile.sentences.writing import UNREAD

CHOOSES = r"\b(?:@may|will you|would you|do you|choose|decide|options?|choices?)\b|\?"


def add_way(
    steps: Steps,
    draft: Draft,
    arm: Arm,
    premise: Premise,
    riders: list[Test],
    acts: list[Act],
    clause: Clause,
) -> None:
    scene, link = steps.scene, arm.link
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
        is_bare_way and len(draft.links) == 1 and not is_labelled and _is_told(steps, clause.text, bool(acts))
    )
    is_last = scene.at == steps.last_link
    if acts and (
        arm.riders
        or any(act.kind == "chance" for act in acts)
        or (is_told and is_last and not steps.gates.voluntary)
        or (is_bare_way and _come_first(steps, acts, clause))
    ):
        own, riders = riders[: len(arm.riders)], riders[len(arm.riders) :]
        steps.run(
            draft,
            steps.with_riders(
                Premise(list(premise.parts), is_else=premise.is_else) if not premise.wish else Premise(),
                own,
                acts,
            ),
            acts,
        )
        acts = []
    premise = steps.with_riders(premise, riders, [])
    way.conditions = steps.conditions(premise)
    if steps.scope and steps.scope.until == scene.at:
        way.effects = list(steps.scope.effects)
    if steps.scope and link is draft.links[-1] and (steps.scope.until or 0) <= scene.at:
        steps.scope = None
    for act in acts if not is_told and (is_bare_way or premise.is_voluntary) else ():
        if act.loss and scene.book.scores.all[act.loss[0]].is_money:
            act.needs = f"{act.loss[0]} >= {act.loss[1]}"
    needs = _costs(steps, way, f"{clause.heads if arm.heads else premise.said}, {arm.body}", acts)
    way.effects += [act.source if act.needs else optional(act) for act in acts]
    if (premise.is_voluntary or not premise.parts) and not any(
        asked.test.are_skills for asked, _ in premise.parts
    ):
        needs.append(needed_by(f"{clause.heads} {arm.body}", scene))
        if not needs[-1] and not is_told:
            way.uses = used_by(f"{clause.heads} {arm.body}", scene)
            way.is_at_hand = any(map(scene.brings_in, way.uses))
    if not any(needs) and steps.words(r"\byou can,? and (?:you )?@wish").search(clause.heads):
        needs.append(UNREAD)
    is_tested = any(test != WON for test in way.conditions) and not premise.has("outcome")
    way.conditions += filter(None, needs)
    way.own = [test for test in way.conditions if test != WON]
    may = steps.words(r"\b@may").search(arm.body, 0, max(arm.body.find(LINK), 0)) is not None
    way.is_voluntary = (
        premise.is_voluntary or may or not (is_tested or is_told or premise.is_else or premise.has("outcome"))
    )
    is_dice = premise.has("chance")
    is_one_of_several = (len(draft.links) > 1 and not arm.heads) or steps.words(CHOOSES).search(
        arm.body
    ) is not None
    if premise.is_else and is_tested and not way.is_voluntary:
        steps.gates.shut()
        way.mode = "compulsory"
    elif premise.is_else or (is_told and not riders and not any(needs)):
        way.mode = "otherwise"
    elif is_tested and (not way.is_voluntary or (is_dice and is_one_of_several and not premise.is_voluntary)):
        way.mode = "compulsory"
    is_keyword = any(asked.test.is_keyword and not asked.test.is_negative for asked, _ in premise.parts)
    is_urgent = steps.words(r"\b@at_once(?= (?:@turn|to ))|\x01 @at_once").search(arm.body)
    closes = "dice" if is_dice else "all" if is_urgent else "keyword" if is_keyword else ""
    draft.ways.append(way)
    steps.gates.add(way, "dice" if is_dice else "keyword" if is_keyword else "", closes)
    steps.premises.has_ways, steps.premises.question = True, None
    for asked, _ in premise.parts:
        asked.way = way
    if not premise.parts and not premise.is_else:
        steps.premises.last = None
    if scene.battle and 'fought == "lost"' in way.conditions:
        scene.battle.outcomes.add("lost")


def _is_told(steps: Steps, body: str, has_acts: bool) -> bool:
    """The story goes on there, with nothing to choose."""
    if is_bare(body.replace("·", ""), steps.words):
        return True
    if steps.words(CHOOSES).search(body) or steps.words(
        r"[ ,]*(?:to|or)\b|(?!you\b)[^:]{1,80}:|.*(?:…|\.\.\.) ?@turn\x01"
    ).match(body):
        return False
    return (
        has_acts
        or steps.words(r"[ ,(]*(?:\w+ly,? |then |now |either way,? |when |once |after )?you\b").match(body)
        is not None
    )


def _come_first(steps: Steps, acts: list[Act], clause: Clause) -> bool:
    """ "You lose 2 STAMINA, and may go left or right"."""
    choosing = steps.words(r"\b(?:@may|must (?:now )?(?:choose|decide))\b").search(clause.text)
    return choosing is not None and all(act.at < choosing.start() for act in acts)


def _costs(steps: Steps, way: Way, text: str, acts: list[Act]) -> list[str]:
    needs = [act.needs for act in acts]
    for act in acts:
        if act.needs and act.loss and is_charged_there(way.link, *act.loss, steps.scene):
            act.source = ""
    is_paid = any(act.loss for act in acts) or any(" -= " in effect for effect in way.effects)
    has_money = steps.scene.book.currencies or steps.scene.price
    if not is_paid and has_money and (paid := payment(text, way.link, steps.scene)):
        needs.append(paid[0])
        way.effects.append(paid[1])
    return needs
