"""Read what a clause does. What has the cue of a rule and fits no form is left unread."""

import re

from turnto.compile.sentences import fights
from turnto.compile.sentences.acts import Act, Clause
from turnto.compile.sentences.changes import read_changes, read_exception
from turnto.compile.sentences.doubts import suspect
from turnto.compile.sentences.giving import read_keywords, read_things
from turnto.compile.sentences.holding import KEYWORD
from turnto.compile.sentences.rolling import read_dice, read_ticks, read_trials
from turnto.compile.sentences.scene import TOTAL, Roll, Trial, words_in
from turnto.compile.sentences.supplies import read_supplies
from turnto.compile.sentences.writing import unread

_DICE_WORDS = frozenset(["roll", "throw", "cast", "random"])
_SCORE_CUE = (
    r"(?:@n|[0-9]|\b(?:@lose|@gain|@pay|los[st]|losing|loses|much|reduc\w+|increas\w+|restor\w+|doubl\w+"
    r"|treble|halve|eat|many|test))"
    r"(?: [\w'-]+){0,5} \(?§"
    r"|§\w+:?(?: [\w'-]+){0,4} ?(?:[-+]?[0-9]|(?!one of)@n|\b(?:restored|reduced|increased|halved|doubled"
    r"|stolen|initial|original|back to|you (?:have )?(?:lose|lost|gain))\b)"
)
_SHEET_CUE = (
    r"\b(?:(?:adventure|character) sheet|action chart|adventure log|cross(?:ed)? (?:\w+ ){0,4}off\b"
    r"|(?:@note|@erase|adding|take)\b[^.;]{0,70} (?:to|on|in|from|off) your (?:\w+ )?@sheet|make a note\b"
    r"(?! of (?:this|that|the|these)(?: (?:number|paragraph|section|reference)s?\b|[.!]))"
    r"|(?:@erase|lose|lost)\b[^.;]{0,30}\b(?:possessions?|items?|equipment|belongings|all your money"
    r"|(?:one|all|all your) weapons?)\b"
    r"|^\W*(?:note|record|write(?: down)?) that you|\b(?:take|keep) (?:it|them|this|these)"
    r"(?: with you)? ?[.,]? ?$|(?:stripped|robbed) of (?:all|your)"
    r"|you (?:may|can)(?: \w+)? (?:take|keep|buy|purchase|sell)\b[^.;]{0,30}\b(?:items?|this weapon|following"
    r"|above|these)\b|^\W*(?:erase|delete|deduct) (?:@n|the following)\b(?![^.;]* (?:from|off|on) (?!your)))"
)
_POINTS_CUE = (
    r"\b(?:increase|reduce|raise) (?:it|that|this) by @n|\b(?:add|subtract|deduct|gain|lose|take|suffer) "
    r"(?:@n (?:points?|damage)\b|@n (?:to|from)\b)"
)
_STANDING_CUE = (
    r"\b(?:attack strength|attack rounds?|automatically (?:win|lose)|points? of damage|how (?:much|many) §)"
)
_LOSS_CUE = r"\b(?:@erase|lose|lost|stolen|stripped|robbed|confiscated|sell|exchange|swap)\b"
_DICE_CUE = (
    r"\b(?:(?:roll|throw)(?:ing|s)? (?:\w+ ){0,3}(?:die|dice)\b|roll again|^(?:toss|flip) a coin"
    r"|random number|[0-9]d[0-9]+\b"
    r"|test your (?:§|luck|skill|(?-i:[A-Z]))|§\w+ roll\b|\bdifficulty (?:of )?\w?[0-9])"
)
_TOLD_CHANGE = (
    r"\byour (?:(?P<money>money|purse)|(?P<food>food|supplies)) (?:is|are|has been|have been) (?:all )?"
    r"(?:stolen|gone|spoiled|spoilt|ruined)\b|\byour (?:wounds|injuries) (?:are|have been) (?:\w+ly |all )?healed"
    r"|\brestored to full (?:health|strength)"
)
_SKILL_CHANGE = (
    r"(?:^|\byou (?:have |now )?)(?:learnt?|gain|acquire|lose|forget|add|can no longer use) "
    r"(?:(?:the|your) )?(?:@skill of )?(?-i:[A-Z][\w-]+(?: [A-Z][\w-]+){0,3})"
)
_TOTAL_CUE = (
    r"\b(?:add|subtract|deduct|minus|plus|doubl|halv|multipl|divid|modif|count|treat|re-?roll"
    r"|ignore)\w*\b[^.;]{0,60}(?:@n|\b(?:to it|bonus(?:es)?|number|total|result|roll|score|dice|die)\b)"
    r"|\bre-?roll|\bmultiply them"
)


def read_effects(clause: Clause) -> list[Act]:
    scene = clause.scene
    book = scene.book
    said, handled_at = set(words_in(clause.text)), scene.handled_at
    if scene.battle:
        fights.read_terms(clause, scene.battle)
    if scene.roll or not said.isdisjoint(_DICE_WORDS):
        read_dice(clause)
    if "test" in said or "difficulty" in said:
        read_trials(clause)
    read_ticks(clause)
    if not said.isdisjoint(book.keyword_cues):
        read_keywords(clause)
    if scene.told:
        read_exception(clause)
    if "§" in clause.text or scene.price or "damage" in said:
        read_changes(clause)
    if not said.isdisjoint(book.thing_cues):
        read_things(clause)
        read_supplies(clause)
    elif (
        not scene.battle
        and not scene.roll
        and not clause.acts
        and "§" not in clause.text
        and not clause.conditions
        and said.isdisjoint(book.rule_cues)
    ):
        return []
    acts = sorted(clause.acts, key=lambda act: act.at)
    if clause.is_doubtful:
        scene.handled_at = handled_at
        return [left_unread(clause, whole=True)]
    if _has_cue(clause):
        return [*acts, left_unread(clause)]
    if not acts and (names := _changed_in_story(clause)):
        return [Act(unread(scene.draft.text, names), kind="unread", is_unread=True)]
    suspect(clause)
    return acts


def _has_cue(clause: Clause) -> bool:
    scene = clause.scene
    if scene.draft.is_spoken and not clause.says(r"\([^()]*(?:§|@sheet)|@sheet"):
        return False
    if scene.battle and not clause.has_link and clause.says(fights.CUE) and clause.says(fights.IS_EXACT):
        return True
    is_tried = any(act.kind == "chance" for act in clause.acts)
    if (is_tried or (scene.roll and not scene.roll.rows)) and clause.says(_TOTAL_CUE):
        return True
    for act in clause.acts:
        # "He hands over 2 Gold Crowns (add these 2 Gold Crowns)" speaks twice of one change.
        if change := re.fullmatch(r"(\w+) [-+]= ([0-9]+)", act.source):
            clause.text = clause.text.replace(f"{change[2]} §{change[1]}", "·")
    if "§" in clause.text and clause.says(_SCORE_CUE) and not _is_only_a_sum(clause):
        return True
    if (
        clause.conditions
        and not clause.has_link
        and not clause.acts
        and clause.heads
        and _has_consequence(clause)
    ):
        return True
    if clause.says(r"\b(?:remember|forget) to (?:deduct|subtract)\b(?!.*·)[^.;]{1,80} from your "):
        return True
    if not scene.battle and clause.says(_STANDING_CUE):
        return True
    if clause.says(r"\byou (?:could|would|might)\b") and not clause.says(r"@sheet|@n"):
        return False
    if scene.book.rule_cues.isdisjoint(words_in(clause.text)) and not clause.says(
        r"may|can|money|weapon|luck|skill|take|keep|ed of|add|record|write"
    ):
        return False
    return bool(
        clause.says(
            rf"{_SHEET_CUE}|{_DICE_CUE}|{_POINTS_CUE}|\b(?:put a tick|tick (?:the|a|one) (?:\w+ ){{0,2}}box)"
        )
        or clause.says(r"\b(?:code|key) ?words?\b")
    )


def _changed_in_story(clause: Clause) -> list[str]:
    """What "all your money is stolen", "your wounds are healed" or "you learn CHARMS" may change."""
    scene, book = clause.scene, clause.scene.book
    if scene.draft.is_spoken:
        return []
    if not clause.has_link and (taught := clause.says(_SKILL_CHANGE)):
        return [book.spelt(name) for name in book.names_in(taught[0], book.skills)]
    found = clause.says(_TOLD_CHANGE)
    if not found:
        return []
    scores = scene.book.scores
    later = scores.marked(" ".join(draft.text for draft in scene.drafts[scene.at : scene.at + 4]))
    names = [
        name
        for name, score in scores.all.items()
        if (score.is_used or score.start or score.is_declared)
        and (score.is_money if found["money"] else name == "meals" if found["food"] else score.is_deadly)
    ]
    # A sentence close by that names the score says exactly what happens.
    return [] if any(f"§{name}" in later for name in names) else [scores.use(name) for name in names]


def _has_consequence(clause: Clause) -> bool:
    """What follows from a test is seldom only story, if it is a bare name or speaks of getting or losing."""
    is_entry = clause.scene.book.words(r"(?:score )?[0-9]").match(clause.heads) and clause.says(
        r"^:? ?[\w' +()%-]{1,30}$"
    )
    return bool(
        is_entry
        or clause.says(
            r"\b(?:(?:is|are) (?:lost|gone|ruined|destroyed|stolen)|you (?:\w+ )?(?:lose|gain|receive|have wounded))\b"
        )
    )


def _is_only_a_sum(clause: Clause) -> bool:
    """A price or a sum in the story changes nothing, and a choice that pays is read with its link."""
    scores = clause.scene.book.scores
    if not all(
        scores.all[word[1:]].is_money for word in re.findall(r"§\w+", clause.text) if word[1:] in scores.all
    ):
        return False
    return clause.has_link or bool(
        clause.says(r"\b(?:worth|demands?|offers? (?!you)|reward of|bet|wager)\b")
        and not clause.says(r"@find|@take|@sheet|sell")
    )


def left_unread(clause: Clause, whole: bool = False) -> Act:
    """It may change what it names, and spoils any roll, test or fight that it may bear on."""
    scene = clause.scene
    book = scene.book
    text = book.scores.marked(scene.draft.text) if whole else f"{clause.text}"

    def says(template: str) -> bool:
        return book.words(template).search(text) is not None

    names = book.scores.named_in(text)
    is_of_dice = says(_DICE_CUE)
    is_of_fight = scene.battle is not None and (
        says(fights.CUE)
        or says(r"\b(?:fight|combat|battle|§skill|§combat_skill)\b")
        or (says("§") and not scene.has_won)
    )
    if scene.battle and is_of_fight:
        scene.battle.is_spoilt = True
    if "meals" in names and says(r"\beat"):
        names += [name for name, score in book.scores.all.items() if score.is_deadly and score.is_used]
    names += [book.spelt(name) for name in book.names_in(text, book.keywords)]
    names += [
        book.spelt(book.keywords.setdefault(found["name"].lower(), found["name"]))
        for found in book.words(KEYWORD).finditer(text)
    ]
    things = book.things_in(f"{clause.heads} {text}")
    if says(_SHEET_CUE):
        if says(_LOSS_CUE) and (
            (not things and not names)
            or says(r"\b(?:all|everything|choice|possessions|items)\b(?<!your possessions)|all your")
        ):
            return Act(unread(scene.draft.text), kind="unread", is_unread=True)
        if not things and (not names or says(r"\b(?:items?|these|them|above|following)\b")):
            whole_section = " ".join(draft.text for draft in scene.drafts)
            things = book.things_in(whole_section)
            marked = book.scores.marked(whole_section)
            names += [
                name for name in (*book.currencies, "meals") if f"§{name}" in marked and book.scores.use(name)
            ]
    elif not names and says(r"\b(?:code|key) ?words?\b"):
        names += map(book.spelt, book.keywords.values())
    elif not names and not scene.battle and book.suits_duel and says(_STANDING_CUE):
        names.append(book.scores.use("skill"))  # It makes later fights harder or easier.
    elif is_of_fight or is_of_dice:
        things = []
    elif not names and says(_POINTS_CUE) and not scene.roll:
        names += [name for name, score in book.scores.all.items() if score.is_used and not score.is_money]
    names += [book.things.token(thing, "named") for thing in things]
    return _with_dice(
        clause,
        names,
        is_of_dice or (says(_TOTAL_CUE) and not says(_SHEET_CUE) and not says(r"@n §")),
        is_of_dice,
    )


def _with_dice(clause: Clause, names: list[str], changes_dice: bool, are_new: bool) -> Act:
    """Later sentences can still be read, if the reader is asked how the dice came out."""
    scene = clause.scene
    later = " ".join(draft.text for draft in scene.drafts[scene.at : scene.at + 12])
    after = []
    if changes_dice and scene.book.words(
        r"\b(?:if you (?:are |were )?(?:(?:un)?(?:lucky|successful)|succeed|fail|pass)|(?:un)?successful|failed)\b"
    ).search(later):
        if are_new or scene.trial:
            scene.trial = Trial(
                "passed",
                list(clause.conditions) if are_new else scene.trial.conditions if scene.trial else [],
            )
            after.append('passed = unread("Did you succeed?")')
    elif (
        changes_dice
        and (are_new or scene.roll)
        and scene.book.words(r"(?:\bif|\bscore|\bon|^|\. )[^.]{0,50}\b[0-9]").search(later)
    ):
        scene.roll = Roll(
            scene.draft,
            frozenset(),
            [] if are_new or not scene.roll else scene.roll.conditions,
            is_modified=True,
        )
        scene.rolls.clear()
        scene.book.asks_for_totals = True
        names.append(TOTAL)
        after.append(f"rolled, {TOTAL} = {TOTAL}, 0")
    elif are_new:
        scene.roll = None
    # With no names it would be taken to change anything, but it bears only on what is in doubt or never tested.
    source = "\n".join([unread(scene.draft.text, names)] * bool(names) + after)
    return Act(source, len(clause.text), "chance" if after and are_new else "unread", is_unread=True)
