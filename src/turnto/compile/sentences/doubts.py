"""Find the story that may be a rule after all, once more is known of its section or its book."""

import re

from turnto.compile.sentences.acts import Clause
from turnto.compile.sentences.scene import Draft, Scene, Step, Vocabulary, Way, words_in
from turnto.compile.sentences.wordings import Wording, singular, wordings_at
from turnto.compile.sentences.writing import UNREAD, unread

_GETS = (
    r"\b(?:you(?: \w+){0,2} (?:@find|@take|lift|retrieve|accept|recover|steal|wear|prise|pry)"
    r"|(?:gives?|gave|hands?|offers?|throws?|tosses|leaves?) you|(?:presents?|rewards?) you with|contains?|containing"
    r"|(?:^|[,;] |and )@take|pocketing|, taking|, grabbing)(?: up)? (?=an? |the |his |her |some |its |their |this |@n )"
    r"|\b(?=the [\w -]{1,30} (?:is|are) (?:now )?yours\b)|(?:(?<=swap )|(?<=exchange ))[\w -]{1,30}? for (?=an? |the )"
)
_COULD_GIVE = (
    r"\b(?:(?:tak|giv|receiv|acquir|retriev|remov|seiz|purchas)(?:e|es|en|ed|ing)|took|gave|found|got|bought|you have"
    r"|(?:snatch|grab|pick|pocket|find|get|hand|keep|wear|steal|buy|put|slip|tuck|add|discover|carry|collect"
    r"|contain|stuff|reward)(?:s|es|.?ed|.?ing)?)\b"
    r"(?=(?P<what>(?: [\w'-]+){1,7}))|\b(?:is|are) (?:now )?yours\b"
)
_ROLLS = re.compile(r"\b(?:lucky|passed|rolled) = ")
_USES_ROLL = re.compile(r"\b(?:lucky|passed|rolled|unread|answer\w*)\b")
_PARTS = (
    r"\byou(?: \w+){0,2} (?:give|hand|drop|throw|toss|leave|abandon|surrender|sell|trade)"
    r"(?: (?:him|her|them|over|away|up))? (?=the |your )"
    r"|\b(?:no longer have|swap|exchange) (?=the |your )|^leave (?=(?:the|your) [\w -]{1,30} behind)"
    r"|\b(?:takes|steals|snatches|confiscates|smashes) (?=your )"
    r"|\b(?=your [\w -]{1,30} (?:(?:is|are|has been) (?:smashed|broken|lost|gone|stolen|destroyed|ruined)"
    r"|snaps|shatters|breaks)\b)"
)


def suspect(clause: Clause) -> None:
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
        things, _, end = wordings_at(clause.text, found.end(), book.words)
        is_certain = not (
            clause.conditions or clause.is_wished or clause.text.endswith("that ", 0, found.start())
        ) and book.words(r"you (?:find|discover) ").fullmatch(found[0])
        if (
            is_certain
            and len(things) == 1
            and things[0].determiner in ("a", "an")
            and book.words(r"(?: (?:in|on|under|among|beneath|behind|inside) [\w' ]+)?[.!]").fullmatch(
                clause.text, end
            )
        ):
            scene.finds.append((scene.draft, things[0]))
        for thing in things:
            for sought in book.things.sought.get(thing.noun, ()):
                if _may_be(thing, sought):
                    scene.suspects.append((scene.draft, sought, found["parts"] is None))


def _may_be(thing: Wording, sought: Wording) -> bool:
    return thing.details <= sought.details or sought.details <= thing.details


def require_used(book: Vocabulary, drafts: list[Draft]) -> None:
    """A choice that uses a thing needs it, in a book that gives such a thing."""
    ways = [way for draft in drafts for way in draft.ways if way.uses]
    given: dict[str, list[Wording]] = {}
    for thing in book.things.given if ways else ():
        given.setdefault(thing.noun, []).append(thing)
    # Story that gives a thing was looked into only if the book tests for it.
    unsure = {thing.noun for way in ways for thing in way.uses} & given.keys() - book.things.sought.keys()
    told = {
        singular(word)
        for draft in (drafts if unsure else ())
        if not (draft.steps or draft.ways or unsure.isdisjoint(map(singular, words_in(draft.text))))
        for found in book.words(_COULD_GIVE).finditer(draft.text)
        for word in words_in(found["what"] or draft.text)
    }
    for way in ways:
        things = [one for one in way.uses if any(_may_be(one, other) for other in given.get(one.noun, ()))]
        if not things:
            continue
        is_plain = len(way.uses) == 1 and not way.is_at_hand and things[0].noun not in unsure & told
        test = f"has({book.things.token(things[0], 'doubted')})" if is_plain else UNREAD
        if not (is_plain and any("has(" in other for other in way.conditions)):
            way.conditions = [*way.conditions, test]


def forget_idle_drops(book: Vocabulary, drafts: list[Draft]) -> None:
    """ "You discard the tube" is story, in a book that gives no tube."""
    idle = book.things.idle_drops()
    for draft in drafts if idle else ():
        kept = [step for step in draft.steps if step.source not in idle]
        if len(kept) < len(draft.steps):
            draft.steps, draft.is_rule = kept, bool(kept or draft.ways)


def doubt_never_given(book: Vocabulary, drafts: list[Draft]) -> None:
    """Before a thing is called never given, any sentence that could be giving it counts as unread."""
    missing = {
        thing for sought in book.things.sought.values() for thing in sought if not book.things.is_given(thing)
    } - book.things.doubted()
    nouns = {thing.noun for thing in missing}
    for draft in drafts if missing else ():
        if draft.is_ruled or draft.meaning or nouns.isdisjoint(map(singular, words_in(draft.text))):
            continue
        text = " ".join(arm.body for arm in draft.arms) if draft.arms else draft.text
        things = [thing for thing in book.things_in(text) if thing in missing]
        is_test = text.endswith("?") or book.words(r"\b(?:not|no|never|cannot|need|without)\b|n't").search(
            text
        )
        got = [found["what"] or text for found in book.words(_COULD_GIVE).finditer(text)]
        things = [
            thing
            for thing in things
            if any(thing.noun in words.lower() and "your " not in words[:6] for words in got)
        ]
        if things and not is_test:
            draft.is_unread = True
            draft.steps.append(
                Step([], unread(draft.text, [book.things.token(thing, "named") for thing in things]))
            )


def doubt_unused_dice(scene: Scene) -> None:
    """If no choice tests a roll, those after it depend on it in words that were not read."""
    rolled = [
        at for at, draft in enumerate(scene.drafts) if any(_ROLLS.search(step.source) for step in draft.steps)
    ]
    if not rolled:
        return
    later = scene.drafts[rolled[-1] :]
    ways = [way for draft in later for way in draft.ways]
    users: list[Step | Way] = [*ways, *(step for draft in later for step in draft.steps)]
    is_used = any(_USES_ROLL.search(test) for user in users for test in user.conditions)
    if (
        len(ways) > 1
        and not is_used
        and not any(draft.is_unread or "= rolled" in step.source for draft in later for step in draft.steps)
    ):
        for way in ways:
            way.conditions = [*way.conditions, UNREAD]


def settle_suspects(scene: Scene) -> None:
    """Such story is unread, unless a rule in its section says what became of the thing."""
    book = scene.book
    for draft, thing in scene.finds:
        # "You find a rope" gives it, if the section then says no more about it.
        later = " ".join(other.text for other in scene.drafts[scene.drafts.index(draft) + 1 :])
        is_dropped = (
            not book.words(r"\b(?:@take|leave|it|but)\b").search(later) and thing.noun not in later.lower()
        )
        if is_dropped and any(_may_be(thing, sought) for sought in book.things.sought.get(thing.noun, ())):
            scene.gained.append(thing)
            draft.steps.append(Step([], f"gain({book.things.token(thing, 'given')})"))
    for draft, thing, is_gain in scene.suspects:
        is_settled = any(other.noun == thing.noun for other in scene.gained) or (
            not is_gain and scene.handled_at >= 0
        )
        if not is_settled and not any(step.source.startswith("unread(") for step in draft.steps):
            named = [other for of, other, _ in scene.suspects if of is draft]
            scene.leave_unread(draft, [book.things.token(other, "named") for other in named])
