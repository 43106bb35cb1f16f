"""Read the getting and losing of things and keywords."""

import re

from turnto.compile.sentences.acts import Act, Clause
from turnto.compile.sentences.holding import KEYWORD, in_full
from turnto.compile.sentences.lexicon import number
from turnto.compile.sentences.scene import Scene
from turnto.compile.sentences.wordings import Wording, wording_at, wordings_at
from turnto.compile.sentences.writing import offer, unread

_SHEET = r"(?: down| off)?(?: as [^,.;()]{1,40}?)? (?:to|on|in|onto|from|off|among) your (?:[\w']+ )?@sheet"
_IT = (
    r"(?:it|them|this|these|that|both)(?: (?:special |backpack )?items?| weapon)?"
    r"(?= (?:down|off|out|to|on|in|from|as|with|if|and|now|too)\b| ?(?:[,.;:)!]|$))"
)
_LISTED = (
    r"(?:(?P<one>one)|any(?: or all)?|all|either or both|some or all)(?: (?:item|thing))?"
    r"(?: of (?:these|the following|them)(?: \w+)?)?(?: with you)? ?[:-] ?"
)


def read_keywords(clause: Clause) -> None:
    book = clause.scene.book
    for found in clause.orders(rf"\b(?:replace|swap|exchange|change) {KEYWORD} (?:with|for|to) "):
        if new := book.words(rf"{KEYWORD}|(?P<bare>(?-i:[A-Z][\w-]+))").match(clause.text, found.end()):
            old, fresh = (
                book.spelt(book.keywords.setdefault(name.lower(), name))
                for name in (found["name"], new["name"] or new["bare"])
            )
            clause.add(found.start(), new.end(), Act(f"drop({old})\ngain({fresh})"))
    for found in clause.orders(
        r"\b(?:(?P<erase>@erase|lose)|@note|get|gain|acquire|receive|take|tick|earn|are given|remember|learn"
        rf"|now have) (?:of )?{KEYWORD}"
    ):
        names, end = [found["name"]], found.end()
        while more := book.words(rf"(?:,? and |, )(?:{KEYWORD}|(?P<bare>(?-i:[A-Z][\w-]+)))").match(
            clause.text, end
        ):
            names.append(more["name"] or more["bare"])
            end = more.end()
        if clause.text.startswith(" or ", end):
            continue
        sheet = book.words(_SHEET).match(clause.text, end)
        spelt = ", ".join(book.spelt(book.keywords.setdefault(name.lower(), name)) for name in names)
        clause.scene.handled_at = clause.scene.at
        clause.add(
            found.start(),
            sheet.end() if sheet else end,
            Act(f"{'drop' if found['erase'] else 'gain'}({spelt})"),
        )


def read_things(clause: Clause) -> None:
    _stripped(clause)
    _serving(clause)
    for verb in clause.orders(
        r"\b(?:(?P<erase>@erase)|(?P<loses>lose|(?<=must )drop|hand over|give up|throw away|part with)"
        r"|(?P<note>@note)|@take) "
    ):
        if clause.text[verb.start()] == "·":
            continue
        if verb["erase"] or verb["loses"]:
            _lost(clause, verb)
        elif verb["note"]:
            _noted(clause, verb)
        else:
            _taken(clause, verb)
    if not clause.has_link or not clause.is_wished:
        _told(clause)
    _bought(clause)
    _reminder(clause)


def is_sought(thing: Wording, scene: Scene) -> bool:
    return thing.noun in scene.book.things.sought


def gain(things: list[Wording], scene: Scene) -> str:
    things = [in_full(thing, scene) for thing in things]
    scene.gained += things
    scene.handled_at = scene.at
    return f"gain({', '.join(scene.book.things.token(thing, 'given') for thing in things)})"


def _gains(things: list[Wording], joiner: str, is_optional: bool, scene: Scene) -> list[Act]:
    if joiner == "or":
        cases = [(f"Take {the(thing)}", "", gain([thing], scene)) for thing in things]
        return [Act(offer(cases + [("Take nothing", "", "")] * is_optional))]
    if is_optional:
        return [Act(gain([thing], scene), label=f"Take {the(thing)}") for thing in things]
    return [Act(gain(things, scene))]


def the(thing: Wording) -> str:
    return thing.name if thing.is_counted else f"the {thing.name}"


def _objects(clause: Clause, at: int) -> tuple[list[Wording], str, int] | None:
    """What a verb is done to. "It" may be something just gained, which gives an empty list."""
    words = clause.scene.book.words
    if words(r"which you (?:can|may) (?:take|keep) $").search(clause.text, max(0, at - 30), at):
        things = _meant(clause, at)
        return (things, "", at) if things else None
    if pronoun := words(_IT).match(clause.text, at):
        things = _meant(clause, at)
        return None if things is None else (things, "", pronoun.end())
    things, joiner, end = wordings_at(clause.text, at, words)
    names = clause.scene.book.keywords.keys() | clause.scene.book.skills.keys()
    if not things or any(
        thing.determiner == "no" or thing.name in names or clause.scene.book.scores.name_of(thing.name)
        for thing in things
    ):
        return None
    return (
        (things, joiner, end)
        if not words(r",? (?:and|or) (?:an?|the|some|@n)\b|, (?:an?|@n) ").match(clause.text, end)
        else None
    )


def _meant(clause: Clause, at: int) -> list[Wording] | None:
    scene = clause.scene
    words = scene.book.words
    own = f"{clause.heads}, {clause.text[:at]}"
    if scene.handled_at == scene.at:
        return []
    for back in range(min(scene.at, 3) + 1):
        text = scene.drafts[scene.at - back].text if back else own
        if back and scene.handled_at == scene.at - back:
            return []
        if back and words(r"\b(?:it|they) would (?:serve|do|count)").search(text):
            continue
        leads = list(
            words(
                r"\b(?:@take|@find|notice|see|spot|spy|perceive|(?:gives|hands|offers|tosses) you"
                r"|(?:there|inside|it|here) (?:is|lies)|contains|holds) (?=an? |the |this |these |some |his "
                r"|her |@n )"
            ).finditer(text)
        )
        found = [things for lead in leads if (things := wordings_at(text, lead.end(), words))[0]]
        sought = {thing.noun for thing in scene.book.things_in(text)}
        if "§" in scene.book.scores.marked(text):
            return None
        if len(found) == 1 and found[0][1] != "or" and sought <= {thing.noun for thing in found[0][0]}:
            is_plural = words(r"them|these|both").match(clause.text, at) is not None
            return found[0][0] if is_plural or len(found[0][0]) == 1 else None
        if (
            not found
            and len(named := scene.book.things_in(text)) == 1
            and (not back or named[0].name in text.lower())
        ):
            return named
        if found or sought:
            return None
    return None


def _noted(clause: Clause, verb: re.Match[str]) -> None:
    scene = clause.scene
    objects = _objects(clause, verb.end())
    if objects is None:
        return
    things, joiner, end = objects
    sheet = scene.book.words(_SHEET + r"(?: as [^,.;()]{1,40})?").match(clause.text, end)
    if sheet and scene.book.words(r"\b(?:off|from)\b").search(sheet[0]):
        return
    is_plain = scene.book.words(r"note|make a note|record").match(verb[0]) and (
        all(is_sought(thing, scene) for thing in things)
        or (not verb.start() and all(thing.determiner in ("the", "a", "an") for thing in things))
    )
    if not sheet and not (
        is_plain and scene.book.words(r" ?(?:$|[,.;:)!]|and\b|down\b|before\b)").match(clause.text, end)
    ):
        return
    fresh = [thing for thing in things if not any(_is_same(thing, other) for other in scene.gained)]
    is_optional = clause.is_offered(verb.start()) or (
        clause.is_wished and not clause.has_link and len(fresh) == 1
    )
    acts = _gains(fresh, joiner, is_optional, scene) if fresh else []
    clause.add(verb.start(), sheet.end() if sheet else end, *acts)


def _is_same(thing: Wording, other: Wording) -> bool:
    return thing.noun == other.noun and thing.details <= other.details


def _taken(clause: Clause, verb: re.Match[str]) -> None:
    scene = clause.scene
    words = scene.book.words
    is_optional = clause.is_offered(verb.start())
    if listed := words(_LISTED).match(clause.text, verb.end()):
        things, _, end = wordings_at(clause.text, listed.end(), words)
        if things and words(r" ?(?:$|[.;)])").match(clause.text, end):
            is_optional = not listed["one"] or (is_optional and not clause.is_wished)
            clause.add(
                verb.start(), end, *_gains(things, "or" if listed["one"] else "and", is_optional, scene)
            )
        return
    objects = _objects(clause, verb.end())
    if objects is None or not objects[0] or scene.draft.is_spoken:
        return
    things, joiner, end = objects
    if words(
        r" (?:out|from your|off|away|down|back|to|for|by|as|in your stride|in both hands|at|on|close|ready"
        r"|raised|hidden)\b"
    ).match(clause.text, end):
        return
    if any(thing.determiner == "your" for thing in things):
        return
    is_optional |= words(r"if you (?:wish|want|like)\b(?! to)").search(clause.heads) is not None
    is_free = is_optional or (clause.is_wished and not clause.has_link)
    if clause.has_link and not words(r"(?: with you)?,? ?,? (?:and |then )+@turn\x01").match(
        clause.text, end
    ):
        return
    is_plain = any(is_sought(thing, scene) for thing in things) or words(r"pocket|stow").match(verb[0])
    is_wanted = words(r"if you @wish").search(clause.heads)
    if not is_plain and not all(
        thing.determiner or thing.text[0].isupper() or thing.is_counted for thing in things
    ):
        return
    is_noted = clause.says(r"@sheet") or words(r" with you").match(clause.text, end)
    if (
        is_plain
        or (is_free and (is_noted or is_wanted or words(r"keep").match(verb[0])))
        or (is_optional and words(r" ?(?:$|[.;])").match(clause.text, end))
    ):
        clause.add(verb.start(), end, *_gains(things, joiner, is_optional, scene))


def _told(clause: Clause) -> None:
    """A thing that the book tests for, got in the story's own words."""
    scene = clause.scene
    words = scene.book.words
    for found in list(
        words(
            r"^(?P<doing>snatching|taking|grabbing|seizing|pocketing|picking)(?: up)? (?=an? |the )"
            r"|\b(?:(?<!not )(?<!never )(?<!to )(?:gives|hands) you|(?:presents|rewards) you with"
            r"|you (?:now have|receive|are given|are handed|acquire|obtain|gain|get)) (?=an? |the |his |her "
            r"|some )"
            r"|(?P<just>)\b(?=the [\w -]{1,30} you(?:'ve| have) just (?:found|taken|picked up)\b)"
        ).finditer(clause.text)
    ):
        things, joiner, end = wordings_at(clause.text, found.end(), words)
        if any(thing.name.split()[0] in words.words("keyword") for thing in things):
            continue
        if not things or joiner == "or" or not any(is_sought(thing, scene) for thing in things):
            continue
        if found["doing"] and not words(r"(?: (?:from|off) (?:(?!your)[^,.;]){1,40}?)?,? you\b").match(
            clause.text, end
        ):
            continue
        if found["just"] is not None or not scene.draft.is_spoken:
            clause.add(found.start(), end, Act(gain(things, scene)))


def _lost(clause: Clause, verb: re.Match[str]) -> None:
    scene = clause.scene
    words = scene.book.words
    is_pronoun = words(_IT).match(clause.text, verb.end()) is not None
    objects = _objects(clause, verb.end())
    if is_pronoun and objects and not objects[0] and scene.gained:
        return
    if objects is None or objects[1] == "or" or scene.draft.is_spoken:
        return
    things, _, end = objects
    sheet = words(rf"{_SHEET}| (?:off|out)\b(?! of)").match(clause.text, end)
    is_plain = bool(verb["erase"]) and (
        (sheet and ("your" in sheet[0] or verb[0].lower() == "cross ")) or " off " in verb[0].lower()
    )
    is_told = (
        bool(things)
        and all(is_sought(thing, scene) for thing in things)
        and not words(r"strike |cross |remove ").fullmatch(verb[0])
        and not is_pronoun
    )
    if not (is_plain or is_told) or any(
        thing.determiner in ("one", "any") or thing.is_counted or thing.noun == "weapon" for thing in things
    ):
        return
    if clause.is_offered(verb.start()) and not clause.has_link:
        return
    is_story = not is_plain and (verb["loses"] or verb[0].lower() == "discard ") and verb.start() > 0
    if is_story and any(thing.determiner != "your" and scene.brings_in(thing) for thing in things):
        names = [scene.book.things.token(thing, "named") for thing in things]
        clause.add(verb.start(), end, Act(unread(scene.draft.text, names), kind="unread", is_unread=True))
        return
    tokens = [
        scene.book.things.token(in_full(thing, scene), "shed" if is_story else "lost") for thing in things
    ]
    scene.handled_at = scene.at
    clause.add(verb.start(), sheet.end() if sheet else end, *(Act(f"drop({token})") for token in tokens))


def _stripped(clause: Clause) -> None:
    """ "They strip you of your weapons and money"."""
    book = clause.scene.book
    for all_but in clause.orders(
        r"\b(?:lose|@erase) (?:all (?:of )?your (?:possessions|belongings|equipment)|everything),? "
        r"(?:except|but|apart from|save)(?: for)? "
    ):
        kept, joiner, end = wordings_at(clause.text, all_but.end(), book.words)
        if kept and joiner != "or" and book.words(r" ?(?:$|[.;)!])").match(clause.text, end):
            clause.add(
                all_but.start(),
                end,
                Act(f"drop_all({', '.join(book.things.token(thing, 'named') for thing in kept)})"),
            )
    kind = (
        r"(?:all )?(?:of )?(?:your |the )?(?:weapons|money|cash|gold|§\w+|possessions|belongings|equipment)"
        r"(?! [a-z]+ing\b)"
    )
    found = clause.says(
        r"\b(?:(?P<told>(?:strips?|robs?|relieves?) you of|are (?:stripped|robbed) of"
        r"|(?:takes?|confiscates?|steals?)(?= all))|lose|@erase) "
        rf"(?=all |your )(?P<what>{kind}(?:(?:,? and |, ){kind})*)(?:{_SHEET})?(?=[.;:)!]|$"
        r"|,? (?:and|but|then|before)\b|, (?!your|all|an? |the )\w)"
    )
    if (
        not found
        or clause.scene.draft.is_spoken
        or clause.says(
            r"\b(?:except|apart from|save|other than|but (?:for|one|your|the)|will|would|threaten)"
        )
    ):
        return
    if not found["told"] and not clause.is_addressed(found.start()):
        return
    acts = []
    for what in re.findall(
        r"§\w+|weapons|money|cash|gold|possessions|belongings|equipment", found["what"].lower()
    ):
        if what == "weapons":
            book.uses_weapons = True
            acts.append(Act("drop(weapons)"))
        elif what in ("possessions", "belongings", "equipment"):
            acts.append(Act("drop_all()"))
        elif what[0] == "§" and not (book.scores.all[what[1:]].is_money or what == "§meals"):
            return
        else:
            names = [what[1:]] if what[0] == "§" else book.currencies
            acts += [Act(f"{book.scores.use(name)} = 0") for name in names]
    clause.scene.handled_at = clause.scene.at
    clause.add(*found.span(), *acts)


def _serving(clause: Clause) -> None:
    scene = clause.scene
    words = scene.book.words
    found = clause.says(
        r"\b(?P<what>it|(?:the|this|an?)(?: (?!it\b)[\w-]+){1,3}?) (?:(?:would|will|can|could|may) "
        r"(?:serve|do|count|be used)|serves|counts) as (?=an? )"
    )
    use = wording_at(clause.text, found.end(), words) if found else None
    if not found or not use or not is_sought(use[0], scene):
        return
    if found["what"].lower() == "it":
        things = _meant(clause, found.start())
        things = scene.gained[-1:] if things == [] else things
    else:
        things = wordings_at(found["what"], 0, words)[0]
    if things and len(things) == 1:
        scene.book.things.serves(in_full(things[0], scene), use[0])
        clause.add(found.start(), use[1])


def _bought(clause: Clause) -> None:
    scene = clause.scene
    words, scores = scene.book.words, scene.book.scores
    for verb in clause.orders(r"\b(?:buy|purchase) "):
        thing = wording_at(clause.text, verb.end(), words)
        cost = thing and words(r"(?: here| from \w+)? for (?P<count>@n) §(?P<score>\w+)").match(
            clause.text, thing[1]
        )
        if (
            thing
            and cost
            and scores.all[cost["score"]].is_money
            and not clause.has_link
            and not scene.draft.is_spoken
        ):
            name, price = scores.use(cost["score"]), number(cost["count"])
            scene.told.append((name, -price, True, scene.at))
            act = Act(f"{name} -= {price}\n{gain([thing[0]], scene)}")
            if clause.is_offered(verb.start()):
                act.label, act.needs = f"Buy {the(thing[0])}", f"{name} >= {price}"
            clause.add(verb.start(), cost.end(), act)


def _reminder(clause: Clause) -> None:
    """ "Remember to make a note of anything you keep", after what is kept has been read."""
    if clause.scene.at - clause.scene.handled_at <= 1 + (clause.scene.listed_at >= 0) and (
        found := clause.says(
            r"\b(?:(?:make a note of|note|record) (?:anything|whatever|what|which(?:ever)?(?: one)?) you "
            rf"(?:keep|take)(?:{_SHEET})?"
            rf"|(?:mark|record|note) (?:them|it|these|your choices?|(?:all )?(?:the|these) items){_SHEET}"
            r"|(?:adjust|amend|update) your @sheet(?: accordingly)?|make the (?:necessary|appropriate) "
            r"(?:adjustments?|changes?) (?:to|on) your @sheet)"
        )
    ):
        clause.add(*found.span())
