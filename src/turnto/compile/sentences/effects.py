"""Read what a clause does. What has the cue of a rule and fits no form is left unread."""

from turnto.compile.sentences import fights
from turnto.compile.sentences.acts import Act, Clause
from turnto.compile.sentences.changes import read_changes
from turnto.compile.sentences.giving import read_keywords, read_things
from turnto.compile.sentences.holding import KEYWORD
from turnto.compile.sentences.rolling import read_dice, read_ticks, read_trials
from turnto.compile.sentences.scene import Scene, words_in
from turnto.compile.sentences.wordings import Wording, singular, wordings_at
from turnto.compile.sentences.writing import unread

_DICE_WORDS = frozenset(["roll", "throw", "cast", "random"])
_SCORE_CUE = (
    r"(?:@n|[0-9]|\b(?:@lose|@gain|@pay|los[st]|losing|loses|reduc\w+|increas\w+|restor\w+|doubl\w+|treble"
    r"|halve|eat|many|test|drain\w*))"
    r"(?: [\w'-]+){0,5} \(?§"
    r"|§\w+:?(?: [\w'-]+){0,4} ?(?:[-+]?[0-9]|(?!one of)@n|\b(?:restored|reduced|increased|halved|doubled"
    r"|stolen|initial|original)\b)"
)
_SHEET_CUE = (
    r"\b(?:(?:adventure|character) sheet|action chart|adventure log|cross(?:ed)? (?:\w+ ){0,4}off\b"
    r"|(?:@note|@erase|adding|take)\b[^.;]{0,70} (?:to|on|in|from|off) your (?:\w+ )?@sheet|make a note\b"
    r"|(?:@erase|lose|lost)\b[^.;]{0,30}\b(?:possessions?|items?|equipment|belongings|all your (?:money|weapons))\b"
    r"|you (?:may|can)(?: \w+)? (?:take|keep|buy|purchase|sell)\b[^.;]{0,30}\b(?:items?|following|above|these)\b)"
)
_LOSS_CUE = r"\b(?:@erase|lose|lost|stolen|confiscated|sell|exchange|swap)\b"
_DICE_CUE = (
    r"\b(?:(?:roll|throw)(?:ing|s)? (?:\w+ ){0,3}(?:die|dice)\b|roll again|random number|[0-9]d[0-9]+\b"
    r"|test your (?:§|luck|skill|(?-i:[A-Z]))|§\w+ roll\b)"
)
_TOTAL_CUE = (
    r"\b(?:add|subtract|deduct|minus|plus|doubl|halv|multipl|divid|modif|count|treat|re-?roll"
    r"|ignore)\w*\b[^.;]{0,60}(?:@n|\b(?:number|total|result|roll|score|dice|die)\b)"
)
_GETS = (
    r"\b(?:you(?: \w+){0,2} (?:@find|@take|lift|retrieve|remove|pull out|put|slip|tuck|accept|recover|steal"
    r"|wear|prise|pry)"
    r"|(?:gives?|gave|hands?|offers?|throws?|tosses|leaves?) you|(?:presents?|rewards?) you with|contains?|containing"
    r"|(?:^|[,;] |and )(?:@take|put|slip|tuck)|pocketing|, taking|, grabbing)(?: up)? (?=an? |the |his |her "
    r"|some |its |their |this |@n )"
)
_PARTS = (
    r"\byou(?: \w+){0,2} (?:give|hand|drop|throw|toss|leave|abandon|surrender|sell|trade)"
    r"(?: (?:him|her|them|over|away|up))? (?=the |your )"
)


def read_effects(clause: Clause) -> list[Act]:
    scene = clause.scene
    book = scene.book
    said = set(words_in(clause.text))
    if scene.battle:
        fights.read_terms(clause, scene.battle)
    if scene.roll or not said.isdisjoint(_DICE_WORDS):
        read_dice(clause)
    if "test" in said or "difficulty" in said:
        read_trials(clause)
    read_ticks(clause)
    if not said.isdisjoint(book.keyword_cues):
        read_keywords(clause)
    if "§" in clause.text:
        read_changes(clause)
    if not said.isdisjoint(book.thing_cues):
        read_things(clause)
    elif (
        not scene.battle
        and not scene.roll
        and not clause.acts
        and "§" not in clause.text
        and said.isdisjoint(book.rule_cues)
    ):
        return []
    acts = sorted(clause.acts, key=lambda act: act.at)
    if clause.is_doubtful:
        return [left_unread(clause, whole=True)]
    if _has_cue(clause):
        return [*acts, left_unread(clause)]
    _suspect(clause)
    return acts


def _has_cue(clause: Clause) -> bool:
    scene = clause.scene
    if scene.draft.is_spoken and not clause.says(r"\([^()]*(?:§|@sheet)|@sheet"):
        return False
    if scene.battle and not clause.has_link and clause.says(fights.CUE):
        return True
    if scene.roll and not scene.roll.rows and clause.says(_TOTAL_CUE):
        return True
    if "§" in clause.text and clause.says(_SCORE_CUE) and not _is_only_a_sum(clause):
        return True
    return bool(
        clause.says(rf"{_SHEET_CUE}|{_DICE_CUE}|\b(?:put a tick|tick (?:the|a|one) (?:\w+ ){{0,2}}box)")
        or clause.says(r"\b(?:code|key) ?words?\b")
    )


def _is_only_a_sum(clause: Clause) -> bool:
    """A price or a sum in the story changes nothing, and a choice that pays is read with its link."""
    scores = clause.scene.book.scores
    if not all(
        scores.all[word[1:]].is_money
        for word in words_in(clause.text)
        if word[0] == "§" and word[1:] in scores.all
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
    says = lambda template: book.words(template).search(text) is not None  # noqa: E731
    names = book.scores.named_in(text)
    is_of_dice = says(_DICE_CUE)
    if scene.roll and (is_of_dice or says(_TOTAL_CUE) or says(r"\b(?:number|result|total)\b")):
        scene.roll.is_spoilt = True
    if is_of_dice or (scene.trial and says(_TOTAL_CUE)):
        scene.has_unread_dice = True
        if scene.trial:
            scene.trial.is_spoilt = True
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
        if not things and not names and says(_LOSS_CUE):
            return Act(unread(scene.draft.text), kind="unread")
        if not things and (not names or says(r"\b(?:items?|these|them|above|following)\b")):
            whole_section = " ".join(draft.text for draft in scene.drafts)
            things = book.things_in(whole_section)
            marked = book.scores.marked(whole_section)
            names += [
                name for name in (*book.currencies, "meals") if f"§{name}" in marked and book.scores.use(name)
            ]
    elif not names and says(r"\b(?:code|key) ?words?\b"):
        names += map(book.spelt, book.keywords.values())
    elif is_of_fight or is_of_dice:
        things = []
    names += [book.things.token(thing, "named") for thing in things]
    # With no names it would be taken to change anything, but it bears only on what is already in doubt or never tested.
    return Act(unread(scene.draft.text, names) if names else "", kind="unread")


def _suspect(clause: Clause) -> None:
    """Story that may give or take a thing that the book tests for."""
    scene = clause.scene
    book = scene.book
    if (
        scene.draft.is_spoken
        or clause.has_link
        or not any(singular(word) in book.things.sought for word in words_in(clause.text))
    ):
        return
    for found in book.words(rf"{_GETS}|(?P<parts>{_PARTS})").finditer(clause.text):
        for thing in wordings_at(clause.text, found.end(), book.words)[0]:
            for sought in book.things.sought.get(thing.noun, ()):
                if _may_be(thing, sought):
                    scene.suspects.append((scene.draft, sought, found["parts"] is None))


def _may_be(thing: Wording, sought: Wording) -> bool:
    return thing.details <= sought.details or sought.details <= thing.details


def settle_suspects(scene: Scene) -> None:
    """Such story is unread, unless a rule in its section says what became of the thing."""
    book = scene.book
    for draft, thing, is_gain in scene.suspects:
        is_settled = any(other.noun == thing.noun for other in scene.gained) or (
            not is_gain and scene.handled_at >= 0
        )
        if not is_settled and not any(step.source.startswith("unread(") for step in draft.steps):
            named = [other for of, other, _ in scene.suspects if of is draft]
            scene.leave_unread(draft, [book.things.token(other, "named") for other in named])
