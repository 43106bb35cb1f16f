"""Read a test of what the reader has: things, skills, keywords and money."""

import re
from dataclasses import replace
from functools import lru_cache

from turnto.compile.sentences.bounds import bounds_of
from turnto.compile.sentences.condition import NOT_UNDERSTOOD, Test
from turnto.compile.sentences.lexicon import Lexicon
from turnto.compile.sentences.scene import Scene, Vocabulary
from turnto.compile.sentences.wordings import Wording, wording_at, wordings_at
from turnto.compile.sentences.writing import UNREAD, all_of, any_of
from turnto.manuscript.text import Link

_HOLDS = (
    r"(?:you@now(?: do)?(?P<no> not|n't| no longer| have not got| haven't got| are not carrying"
    r"| aren't carrying| are not wearing| lack| are without)?"
    r"(?: yet)?@now(?: ?(?:@have|(?P<knows>@know))|(?<=got)|(?<=ing)|(?<=lack)|(?<=without))"
    r"|you(?: did(?P<not_taken> not|n't)? (?:take|keep)| (?:took|kept)| have(?P<never> not|n't)? "
    r"(?:taken|kept))(?P<took>)"
    r"|(?P<terse>with|(?P<without>without|lacking))) (?P<what>.+)"
)
_POINTS_BACK = (
    r"(?:(?P<none>neither|none)(?: of)?|(?:any|either|both|all|one) of|any|either|both)? ?"
    r"(?:it|one|them|(?:this|that|these|those|such(?: an?)?|the above|the required|the necessary)(?: \w+){0,3}"
    r"|(?:the )?(?:(?:(?-i:[A-Z]\w+ ){0,2}(?:disciplines?|skills?)|@skill(?: of this \w+)?)|items?"
    r"|special items?|@keyword))?(?: nor .*)?"
)
_AT_HAND = (
    r"(?: (?:with you|on you|to hand|at all|already|still|left|yet|now|any more"
    r"|(?:(?:noted|written|recorded|marked|listed)(?: down)? )?(?:in|on|among) your (?:[\w]+ )?"
    r"(?:@sheet|possession|backpack|pack|bag|pocket|person)|noted|written down|recorded))+$"
)
_NAME = r"(?-i:[A-Z][\w-]*(?:'[a-z]+)?(?: (?:of |the |of the |over )?[A-Z][\w-]*(?:'[a-z]+)?){0,4})"
SKILL_LEAD = r"(?:(?:the|your|a) )?(?:[\w-]+ ){0,3}?@skill (?:of |in )?(?:either )?(?=(?-i:[A-Z]))"
KEYWORD = (
    rf"(?:the )?@keyword:? ['\"]?(?P<name>{_NAME}|(?<=word )[a-z]+\b(?<!and)(?<!you)(?<!that)"
    r"(?=$|[,.;]| (?:and|or|on|to|from)\b))['\"]?"
)
_NEEDS_THING = (
    r"(?:^\W*(?:with|when you have|having|owners of|you (?:will )?need)|\bwho (?:has|have|carries|carry)"
    r"|\b(?:anyone|those) (?:carrying|with)|\b(?:requires|needs|only with|(?:in case|only once) you have)) "
    r"(?=an? |the )|(?:^[ ,)]*(?:or )?|\bto )use (?=an? |your )"
)
_USES_THING = (
    r"\W*(?:(?:or|and|but) )?(?:(?:@if|will|do) (?:you )?@now ?"
    r"(?:(?!refuse|decline|won|are unwilling|have)(?:would )?@wish (?:to )?)?|you @may |to )?"
    r"(?:use|(?:give|hand|offer|show)(?: (?:him|her|them|it|over|the \w+(?: \w+)?(?= (?:the|your) )))?) (?=the |your )"
)
_MAY_NEED_THING = r"\bwithout (?:an?|the|your) [\w -]{1,30}|\([\w -]{1,30} (?:required|needed|only)\)"


@lru_cache(maxsize=4096)
def holdings_of(atom: str, words: Lexicon) -> tuple[re.Match[str], list[str], str] | None:
    """For "you have A or B": the lead, each of A and B, and the word that joins them."""
    lead = words(_HOLDS).fullmatch(atom)
    if not lead:
        return None
    what = words(_AT_HAND).sub("", lead["what"].rstrip(" ."))
    if lead["took"] is not None:
        what = words(r" (?:from|with you|earlier|before|when|in|at)\b.*").sub("", what)
    what = words(r"^(?:either|both|neither) (?!of\b)").sub("", what)
    parts = words(r",? (and|or|nor|&) |, ").split(what)
    if (
        len(parts) == 3
        and parts[1] == "and"
        and words(r"(?:the|an?) (?!.*@skill)(?-i:[a-z]+ of [A-Z]\w+ and [A-Z]\w+)").fullmatch(what)
    ):
        parts = [what.replace(" and ", "-and-")]  # "The blessing of Tam and Orrin" is one.
    if len(parts) > 4 and parts[-2:-1] == ["and"] and f", or {parts[-3]} and " in what:
        # "A Lantern, or a Torch and Tinderbox": the last is a pair.
        parts[-3:] = [" and ".join(parts[-3::2])]
    joiners = {"or" if joiner.lower() in ("or", "nor") else "and" for joiner in parts[1::2] if joiner}
    return lead, parts[::2], "" if len(joiners) > 1 else joiners.pop() if joiners else "and"


def skill_in(part: str, words: Lexicon, is_expected: bool) -> str | None:
    """The name in "the Kai Discipline of Tracking" or "the CHARMS skill"; where a skill is expected, a bare one."""
    found = words(
        rf"(?P<lead>{SKILL_LEAD})?(?:the )?(?P<name>{_NAME})(?P<tail> (?:skill|discipline|talent))?"
    ).fullmatch(part)
    return found["name"] if found and (found["lead"] or found["tail"] or is_expected) else None


def held(atom: str, scene: Scene, is_doubted: bool) -> Test | None:
    book = scene.book
    words = book.words
    found = holdings_of(atom, words)
    if not found:
        return None
    lead, parts, joiner = found
    what = lead["what"]
    is_denied = bool(lead["no"] or lead["not_taken"] or lead["never"] or lead["without"])
    if words(r"(?:no|neither|none)\b").match(what):
        is_denied = not is_denied
    if amount := _amount(words(_AT_HAND).sub("", what), scene):
        return amount.unless(is_denied)
    if what.lower() in book.skills:
        pass
    elif back := words(_POINTS_BACK).fullmatch(words(_AT_HAND).sub("", what)):
        if is_denied:
            return Test(
                kind="no", is_of_things=True, is_of_all=bool(back["none"] or words(r"any|either").match(what))
            )
        spoken_of = book.things_in(scene.text_before(2))
        if (
            len(spoken_of) == 1
            and spoken_of[0].name in scene.text_before(2).lower()
            and words(r"this (?:special )?item$").match(what)
        ):
            return Test(f"has({book.things.token(spoken_of[0], 'doubted')})")
        if not words(r"(?:this|that|these) \w+$").match(what) or not book.things_in(what):
            return (
                NOT_UNDERSTOOD
                if words(r"any |either|both|all").match(what)
                else Test(kind="yes", is_of_things=True)
            )
    # In "a good or excellent crew", "a good" is no thing.
    if (
        not joiner
        or len(parts) > 12
        or words(
            r"such as|^(?:any |at least |only |exactly )?(?:two|three|[23]) (?:or more )?of "
            r"|^an? (?-i:[a-z]+) or (?!an? |the |some )\w+ \w"
        ).search(what)
    ):
        return NOT_UNDERSTOOD
    is_doubted = is_doubted or lead["took"] is not None or bool(lead["terse"])
    tests = [_one(part, scene, is_doubted, bool(lead["knows"])) for part in parts]
    if all(test is NOT_UNDERSTOOD for test in tests):
        return NOT_UNDERSTOOD
    source = (any_of if joiner == "or" else all_of)(test.source for test in tests)
    if len(tests) == 2 and joiner == "and" and tests[0].are_skills:
        _note_need(parts, book)
    return Test(
        source, are_skills=tests[0].are_skills, is_keyword=all(test.is_keyword for test in tests)
    ).unless(is_denied)


def standing(text: str, scene: Scene, _link: Link | None) -> Test | None:
    """A class or a rank: "you are the Blacksmith". In a book with no way to pick one, the reader is asked."""
    book = scene.book
    found = book.words(
        rf"you(?: are(?P<no> not)? (?:an?|the) (?P<names>{_NAME}(?:(?:,? or|,) (?:an? |the )?{_NAME}){{0,8}})"
        r"|(?: have(?P<not_yet> not| yet to)?(?: yet)? (?:reach|attain)(?:ed)?| hold) the (?:\w+ )?rank of "
        rf"(?P<rank>{_NAME})(?: or (?:higher|above|more|better))?)"
    ).fullmatch(text)
    if not found:
        return None
    names = (
        [f"rank of {found['rank']}"]
        if found["rank"]
        else book.words(r"(?:,? or|,) (?:an? |the )?").split(found["names"])
    )
    tests = []
    for name in names:
        known = book.keywords.get(name.lower()) or book.skills.get(name.lower())
        if known is None and book.has_build and not found["rank"]:
            return NOT_UNDERSTOOD
        tests.append(has_name(known or book.standings.setdefault(name.lower(), name), book).source)
    return Test(any_of(tests)).unless(bool(found["no"] or found["not_yet"]))


def _note_need(parts: list[str], book: Vocabulary) -> None:
    """ "SWORDPLAY and a sword" shows that the book keeps the usual rule."""
    usual = book.words.table("needs").get(parts[0].lower(), ())
    if (thing := wording_at(parts[1], 0, book.words)) and thing[0].noun in usual:
        book.needs.setdefault(parts[0].lower(), thing[0])


def _amount(what: str, scene: Scene) -> Test | None:
    words, scores = scene.book.words, scene.book.scores
    if words(
        r"(?:enough|sufficient|that much|this much|that many|the)(?: (?:money|gold|cash|funds|§\w+))"
        r"(?: (?:for|to pay|to buy)\b.*)?|enough"
    ).fullmatch(what):
        return Test(f"{scores.use(scene.price[0])} >= {scene.price[1]}") if scene.price else Test(kind="yes")
    if words(r"(?:no|any|some) money").fullmatch(what) and len(scene.book.currencies) == 1:
        return Test(f"{scores.use(scene.book.currencies[0])} > 0")
    found = words(
        r"(?:the )?(?P<count>.{1,24}?) §(?P<score>\w+)(?P<more> or \w+)?(?: left| remaining| to spare"
        r"| to pay(?: \w+)?)?"
    ).fullmatch(what)
    if not found:
        return None
    name, count = found["score"], found["count"].lower()
    if count in ("a", "an", "any", "no", "some"):
        return Test(f"{scores.use(name)} > 0")
    bounds = bounds_of(name, count + (found["more"] or ""), words)
    if bounds is None:
        return None
    is_enough = not count.startswith("exactly") and (scores.all[name].is_money or name == "meals")
    scores.use(name)
    if scores.all[name].is_money and (price := re.fullmatch(r"\w+ [=>]= ([0-9]+)", bounds.source)):
        scene.price = (name, int(price[1]))
    return Test(bounds.source.replace("==", ">=") if is_enough else bounds.source)


def _one(part: str, scene: Scene, is_doubted: bool, is_known: bool) -> Test:
    book = scene.book
    words = book.words
    if " and " in part:
        return Test(all_of(_one(half, scene, is_doubted, is_known).source for half in part.split(" and ")))
    keyword = words(KEYWORD).fullmatch(part)
    name = (keyword["name"] if keyword else skill_in(part, words, is_expected=True) or part).lower()
    if keyword or (name in book.keywords and part[0].isupper()):
        return replace(has_name(book.keywords.get(name) or name, book), is_keyword=True)
    if name in book.skills:
        return replace(has_name(book.skills[name], book), are_skills=True)
    if "§" in part:
        return _amount(part, scene) or NOT_UNDERSTOOD
    if words(r"(?:an?|any|no) weapons?").fullmatch(part):
        return Test("has(weapons)") if "weapons" in book.declared.groups else NOT_UNDERSTOOD
    thing = thing_in(part, words)
    if thing is None or (is_known and not part.isupper()):
        return NOT_UNDERSTOOD
    is_bare = (not thing.determiner and part[0].islower()) or not part.endswith(thing.text)
    return Test(
        f"has({book.things.token(in_full(thing, scene), 'doubted' if is_doubted or is_bare else 'tested')})"
    )


def has_name(name: str, book: Vocabulary) -> Test:
    book.tested_names[name] = None
    return Test(f"has({book.spelt(name)})")


@lru_cache(maxsize=4096)
def thing_in(part: str, words: Lexicon) -> Wording | None:
    """Only if the words are nothing but its name."""
    if (
        words(
            r"(?:@past|[a-z]+[^e]ed|not|never|ever|already|just|previously|[a-z]+ly|to|more|less|fewer|enough|all)\b"
        ).match(part)
        and part[0].islower()
    ):
        return None
    found = wording_at(part, 0, words)
    return (
        found[0]
        if found
        and words(r"(?: (?:for|to) [\w ]+|(?<=(?-i:[A-Z])) (?:that|which) [\w ]+)?").fullmatch(part, found[1])
        else None
    )


def in_full(thing: Wording, scene: Scene) -> Wording:
    """ "The whistle", in a section that has just spoken of the tin whistle."""
    if thing.details or thing.determiner not in ("the", "this", "that", "these", "your"):
        return thing
    earlier = [other for other in scene.gained if other.noun == thing.noun]
    if earlier:
        return earlier[-1]
    text = f"{scene.text_before(12)} {scene.draft.text}".lower()
    fuller = [
        other
        for other in scene.book.things.sought.get(thing.noun, ())
        if other.details and other.name in text
    ]
    return fuller[0] if len(fuller) == 1 else thing


def needed_by(text: str, scene: Scene) -> str:
    """What a choice needs, though it has no "if": "To fight them, you will need SWORDPLAY"."""
    book = scene.book
    words = book.words
    if words(r"\bnot\b|n't").search(text.partition(", ")[0]) and not words(r"\bwant to use").search(text):
        return ""
    if skills := book.names_in(text, book.skills):
        name = re.escape(skills[0])
        is_used = words(
            r"(?:\b(?:use|using|need|with|try|employ|rely on|call on|draw on)(?: either)?(?: your)? "
            rf"|^[ ,)]*(?:or )?)(?:{SKILL_LEAD})?(?=\w)"
        ).finditer(text)
        if len(skills) == 1 and any(re.match(name, text[use.end() :], re.IGNORECASE) for use in is_used):
            return has_name(skills[0], book).source
        return UNREAD if words(r"\b(?:use|using|need|with|without|only|requires?)\b").search(text) else ""
    holder = words(_NEEDS_THING).search(text)
    if (
        holder
        and (held_thing := wording_at(text, holder.end(), words))
        and held_thing[0].noun in book.things.sought
    ):
        return f"has({book.things.token(held_thing[0], 'doubted')})"
    if (doubt := words(_MAY_NEED_THING).search(text)) and book.things_in(doubt[0]):
        return UNREAD
    used = words(r"\bto use (?=the\b)").search(text)
    thing = wording_at(text, used.end(), words) if used else None
    given = [other for other in scene.gained if thing and other.noun == thing[0].noun]
    return f"has({book.things.token(given[-1], 'tested')})" if given else ""


def used_by(text: str, scene: Scene) -> list[Wording]:
    """In "To use the rope" and "If you give him the rope". These may be only scenery."""
    words = scene.book.words
    found = words(_USES_THING).match(text)
    things = wordings_at(text, found.end(), words)[0] if found else []
    return [in_full(thing, scene) for thing in things]
