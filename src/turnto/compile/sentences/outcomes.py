"""Read a test of how the dice fell, or of how a fight went."""

from turnto.compile.sentences.bounds import bounds_of
from turnto.compile.sentences.condition import NOT_UNDERSTOOD, Test
from turnto.compile.sentences.lexicon import number
from turnto.compile.sentences.scene import WON, Scene
from turnto.compile.sentences.writing import UNREAD, all_of
from turnto.manuscript.text import Link

_NOUN = r"(?:number|total|result|roll|score|throw|die|dice|sum|die roll|dice roll)"
_GOT = r"(?:rolled|picked|chosen|chose|thrown|threw|scored|got|roll|pick|throw|score|get)"
_ROLLED = (
    rf"(?:you(?: have|'ve)? {_GOT}(?: an? {_NOUN}(?: of| that is| which is)?)?"
    rf"|(?:(?:the|your|this|that) (?:(?:final|new|random|modified|total) )*{_NOUN}"
    rf"(?: (?:that |which )?(?:you(?: have|'ve)? )?{_GOT})?|it)"
    r"(?: now)?(?: (?:is|was|shows|comes to|comes up|totals|equals(?! or))(?: now)?)?"
    rf"|on(?: an? {_NOUN} of)?|score|with(?: an? {_NOUN} of)?)"
    r" (?P<bounds>.+)|(?P<bare>[-0-9].*|odd|even)"
)
_SUCCEEDS = (
    r"(?:an? |you(?: are|'re| were| have been)?(?P<no> not|n't| do not| don't)? )?"
    r"(?:(?P<luck>(?P<unlucky>un-?)?lucky)|(?P<failed>unsuccessful|fail|failed|have failed|failure)"
    r"|successful|succeed|succeeded|pass|passed|success|make the roll)"
    r"(?:(?: (?:in|at))?(?: (?:the|this|your))?(?: §?\w+)? (?:test|roll)| this time| again| this)?"
    r"|(?:the|your) (?:roll|test|result) (?:is|was) (?:(?P<bad>unsuccessful|a failure)|successful|a success)"
)
_ROUNDS = r"(?:(?:combat|attack) )?rounds?(?: of (?:combat|fighting|the fight))?"
_WINS = (
    r"you(?: have|'ve| manage to| eventually| finally| do)? (?:@beat|survive|succeed|are successful"
    r"|are still alive)(?P<rest>(?: .*)?)"
)


def outcome_test(text: str, scene: Scene, _link: Link | None) -> Test | None:
    return _trial(text, scene) or _dice(text, scene) or _fight(text, scene)


def _trial(text: str, scene: Scene) -> Test | None:
    found = scene.book.words(_SUCCEEDS).fullmatch(text)
    trial = scene.trial
    if not found or (trial is None and not found["luck"]):
        return None
    if trial is None:
        return Test(UNREAD, "chance", is_negative=bool(found["unlucky"] or found["failed"]))
    fails = bool(found["unlucky"] or found["failed"] or found["bad"]) != bool(found["no"])
    return Test(
        all_of([*trial.conditions, f"not {trial.name}" if fails else trial.name]), "chance", is_negative=fails
    )


def _dice(text: str, scene: Scene) -> Test | None:
    words, roll = scene.book.words, scene.roll
    found = words(_ROLLED).fullmatch(text)
    stated = found["bounds"] or found["bare"] if found else ""
    if (
        roll
        and roll.against
        and (short := words(r"(\w+er|more|less)(?: than (?:that|this))?").fullmatch(stated))
    ):
        stated = f"{short[1]} than §{roll.against}"
    bounds = bounds_of("rolled", stated, words) if found else None
    if not bounds:
        if roll:
            roll.is_open_ended |= bool(found)
        return None
    if roll is None or roll.is_used_up:
        return Test(UNREAD, "chance")  # It may be of a roll that is only implied.
    if bounds.score:
        roll.against = scene.book.scores.use(bounds.score)
        roll.is_open_ended = True
    elif not roll.is_modified and not roll.totals & (bounds.numbers or frozenset()):
        # No such result can be rolled, so the dice were not read as the author meant them.
        roll.is_open_ended = True
        return Test(UNREAD, "chance")
    return Test(all_of([*roll.conditions, bounds.source]), "chance", totals=bounds.numbers)


def _fight(text: str, scene: Scene) -> Test | None:
    words, battle = scene.book.words, scene.battle
    won = words(_WINS).fullmatch(text)
    if battle is None or not battle.foes:
        is_plain = won and not words(r"round|without|§").search(text)
        if (
            is_plain
            and scene.has_written_effect
            and not any(words(r"\bif you (?:lose|fail)|otherwise").search(d.text) for d in scene.drafts)
        ):
            return Test(kind="alive")
        return NOT_UNDERSTOOD if won and not words(r"you (?:survive|are still)").match(text) else None
    if won:
        rest = won["rest"]
        if limit := words(
            rf"(?: .*?)? (?:within|in) (?:the first )?(?P<count>@n) (?:or (?:less|fewer) )?{_ROUNDS}"
            r"(?: or (?:less|fewer))?"
        ).fullmatch(rest):
            battle.changes.append(("rounds", str(number(limit["count"])), ""))
            battle.outcomes.add("time")
        elif "time" in battle.outcomes and words(
            rf"(?: .*?)? (?:in @n {_ROUNDS} or (?:more|longer)|in (?:more|longer) than @n {_ROUNDS})"
        ).fullmatch(rest):
            battle.is_spoilt = True  # The kit would stop such a fight unfinished.
            return Test('fought == "time"', "outcome")
        elif words(
            r"round|without|§|@n (?:points|times)|\b(?:first|one of|either|any|before|earlier|previously|but|only)\b"
        ).search(rest):
            battle.is_spoilt = True
            return NOT_UNDERSTOOD
        return Test(WON, "outcome")
    if weakened := words(
        r"you (?:manage to )?reduce .{1,40}? §stamina to (?P<count>@n)(?: points?)?(?: or (?:less|fewer|below|lower))?"
    ).fullmatch(scene.book.scores.marked(words(r"\b(?:his|her|its|their) stamina").sub("its STAMINA", text))):
        battle.changes.append(("stop_at", str(number(weakened["count"])), ""))
        return Test(WON, "outcome")
    if lasting := words(
        r"(?:(?:the )?(?:fight|combat|battle) (?:lasts|takes|goes on|continues)(?: for)? (?:longer|more) than"
        rf"|(?:you are still fighting|.{{2,30}} is still (?:alive|standing|going|fighting)(?: on)?) after) "
        rf"(?P<count>@n) {_ROUNDS}"
    ).fullmatch(text):
        battle.changes.append(("rounds", str(number(lasting["count"])), ""))
        battle.outcomes.add("time")
        return Test('fought == "time"', "outcome")
    if words(
        r"you (?:lose|lost|fail|die|are (?:defeated|beaten|killed|slain))"
        r"(?: (?:the|this) (?:fight|combat|battle)| by .*)?|(?:he|she|it|they) (?:kills?|defeats?|beats?) you"
    ).fullmatch(text):
        return Test('fought == "lost"', "outcome", is_negative=True)
    return None
