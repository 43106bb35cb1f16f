"""Read a change to a score: "lose 2 STAMINA", "eat a Meal or lose 3 ENDURANCE"."""

import re

from turnto.compile.sentences.acts import Act, Clause
from turnto.compile.sentences.giving import gain, the
from turnto.compile.sentences.lexicon import number
from turnto.compile.sentences.wordings import wordings_at

_FILLER = r"(?:(?:a further|an extra|an additional|a total of|another|only|just|up to|the|this|these) )?"
AMOUNT = (
    r"(?:[0-9]{0,2}d[0-9]{1,3}(?: ?[+-] ?[0-9]{1,3})?\b|[0-9]{1,2}-[0-9]{1,2}\b|@n|an?\b|another\b|that many"
    r"|that number of|this many)"
)
_ITEM = (
    rf"{_FILLER}(?P<amount>{AMOUNT})(?: (?:more|further|extra|additional|lost))?(?: points?)?"
    r"(?: (?:of|from|to|off|on))?(?: your)?(?: current| lost)? §(?P<score>\w+)(?P<lasting> permanently)?"
)
_VERB = (
    r"\b(?:(?P<down>@lose|losing|costs? you|costing you|(?:the|a) loss of|have lost)"
    r"|(?P<up>@gain|gaining|regaining|restoring|(?:(?<=rest )|(?<=sleep ))restores|recovering)"
    r"|(?P<pays>(?:@pay|give)(?: (?:him|her|them|the \w+))?)"
    r"|(?P<finds>@find|@take|(?:gives|hands|pays|tosses|they give|they hand) you(?: over)?"
    r"|(?:rewards?|presents?) you with)) "
)
# With one of these, the sum or the moment may not be the plain one.
_HEDGE = (
    r"\b(?:each|every|per|until|next (?:time|fight|combat|battle|@n)|later|future|doses?|maximum|half|halve"
    r"|double|twice|apiece|duration|temporar\w+"
    r"|times|whichever|any time|this (?:fight|combat|battle)|rounds?|when(?! you (?:hit|land|fall))|would|except"
    r"|however many|depending|by (?:eating|drinking|swallowing)|as if|minimum|cannot kill|plus @n)\b|\b(?:his"
    r"|her|its|their|enemy's|opponent's) §"
    r"|\b(?:initial|original) (?:§|score|level|total)"
)
_EVERY_TIME = (
    r"\b(?:(?:each|every) (?:time|round|day|section|turn|second)|whenever|for (?:each|every)|first (?:visit"
    r"|time you)|once only|only once)\b"
)
_RESTORED = (
    r"\b(?:restore|regain|recover|heal|raise|return) (?:all(?: of)?(?: your| the)?(?: lost)?|any(?: lost)?"
    r"|your(?= §\w+(?:, §\w+)?(?:,? and §\w+)? (?:back )?to)) "
    r"§(?P<score>\w+)(?:, §(?P<second>\w+))?(?:,? and §(?P<other>\w+))?(?: (?:that )?you (?:may )?have"
    r" lost(?: so far)?)?"
    r"(?: (?:back )?to (?:its|their|your|the) (?:initial|original|starting|maximum|full|normal|unwounded)"
    r"(?: \w+){0,2}| to full)?"
    r"|\byour §(?P<passive>\w+) (?:is|are) (?:fully )?restored(?: to (?:its|their) (?:initial|original|starting) \w+)?"
)
_PRICE = (
    r"(?:\b(?:costs?|price(?: is| of)?|fee(?: is| of)?|fare(?: is| of)?|toll(?: is| of)?|demands?|charges?"
    r"|asks?(?: for)?|wants?|for|at|(?:must|to|you) pay(?: a \w+ of| him| her| them)?|demands that you give "
    r"(?:him|her|them))"
    r"(?: only| just| you| a fee of)? )(?P<count>@n) §(?P<score>\w+)"
)
_RESULT = (
    r"(?:the|this|that) (?:result|number|total|amount|score|roll)(?: (?:you )?(?:rolled|roll|picked|get))?"
)
_LESSER = (
    r"\b(?:lose(?: only| just| another| a further)? (?P<count>@n)(?: points?)?"
    r"(?: instead)?|you (?:are|escape) un(?:harmed|hurt|scathed)|ignore (?:this|the|that) (?:loss|damage)"
    r"|lose (?:nothing|none))(?= ?(?:[.;)!]|$))"
)
_AT_A_COST = r"\bat (?:the|a) (?:cost|expense) of (?P<amount>@n) §(?P<score>\w+)(?! and @n)"
_BY_THE_DICE = (
    rf"\b(?:(?:(?P<adds>add)|subtract|deduct) {_RESULT}|{_RESULT} is the (?:amount|number) you must "
    r"(?:subtract|deduct)) (?:from|to) your (?:current )?§(?P<score>\w+)"
    rf"|\blose §(?P<lost>\w+) equal to {_RESULT}(?! of)"
)
_OWED = (
    r"\b(?:(?:cross off|deduct|erase|pay) the (?:money|fee|fare|price|toll|cost)|cross the (?:money|fee) off)"
    r"(?: (?:from )?your @sheet)?"
)


def read_changes(clause: Clause) -> None:
    scene = clause.scene
    _meal(clause)
    for found in clause.orders(_RESTORED):
        names = [name for name in found.group("score", "second", "other", "passive") if name]
        if all(scene.book.scores.all[name].high for name in names):
            clause.add(
                *found.span(), *(Act(f"{scene.book.scores.use(name)} = {name}.start") for name in names)
            )
    for found in clause.orders(r"\bset your §(?P<score>\w+) to (?P<count>@n)"):
        clause.add(*found.span(), Act(f"{scene.book.scores.use(found['score'])} = {number(found['count'])}"))
    for found in clause.orders(
        r"\b(?:add (?P<count>@n)(?: points?)? to|(?:increase|raise)) your initial §(?P<score>\w+)"
        r"(?(count)| by (?P<by>@n)(?: points?)?)(?= ?[.;)]| ?$)"
    ):
        if scene.book.scores.all[found["score"]].high == "START":
            clause.add(
                *found.span(),
                Act(
                    f"{scene.book.scores.use(found['score'])}.start += {number(found['count'] or found['by'])}"
                ),
            )
    for found in clause.orders(
        r"\b(?:reduce|lower) your initial §(?P<score>\w+) by (?P<by>@n)(?: points?)?(?= ?[.;)]| ?$)"
    ):
        if scene.book.scores.all[found["score"]].high == "START":
            name = scene.book.scores.use(found["score"])
            lowered = f"{name}.start -= {number(found['by'])}\n{name} = min({name}, {name}.start)"
            clause.add(*found.span(), Act(lowered))
    before = len(clause.acts)
    text = clause.text
    for found in clause.orders(
        r"\b(?P<verb>reduce|lower|decrease|increase|raise) your (?:current )?§(?P<score>\w+) by "
        rf"(?P<amount>{AMOUNT})(?: points?)?"
    ):
        _change(
            clause,
            found.start(),
            [found],
            -1 if found["verb"].lower() in ("reduce", "lower", "decrease") else 1,
        )
    for found in scene.book.words(
        r"\byour §(?P<score>\w+) (?:(?P<down>drops?|falls?|(?:is|are) reduced)|rises?"
        rf"|(?:is|are) increased) by (?P<amount>{AMOUNT})(?: points?)?"
    ).finditer(clause.text):
        _change(clause, found.start(), [found], -1 if found["down"] else 1)
    for found in scene.book.words(
        r"(?:^|(?<=\())(?P<sign>[-+])(?P<amount>[0-9]{1,3}) §(?P<score>\w+)(?=\)|\.?$)"
    ).finditer(clause.text):
        if (
            found.start()
            and not clause.says(r"\b(?:you|your)\b")
            and clause.text[: found.start()].strip("( ")
        ):
            continue  # "A fine sword (+1 SKILL)" tells what the thing does.
        if found["sign"] == "-" and not scene.battle and not clause.says(r"@take|@find|@note|wear"):
            _change(clause, found.start(), [found], -1)
    if (cost := clause.says(_AT_A_COST)) and not (
        clause.has_link or clause.heads or scene.draft.is_spoken or clause.says(r"\b(?:@may|will|or)\b")
    ):
        _change(clause, cost.start(), [cost], -1, is_story=True)
    wounded = [
        name
        for name, score in scene.book.scores.all.items()
        if score.is_deadly and (score.start or score.is_declared)
    ]
    for found in (
        clause.orders(r"\b(?:take|suffer) (?P<count>@n) (?:points? of )?damage") if len(wounded) == 1 else ()
    ):
        loss = (scene.book.scores.use(wounded[0]), number(found["count"]))
        clause.add(*found.span(), Act(f"{loss[0]} -= {loss[1]}", loss=loss))
    for found in clause.orders(_BY_THE_DICE) if scene.roll else ():
        sign = "+" if found["adds"] else "-"
        scene.rolls.clear()
        clause.add(
            *found.span(), Act(f"{scene.book.scores.use(found['score'] or found['lost'])} {sign}= rolled")
        )
    for verb in list(scene.book.words(_VERB).finditer(clause.text)):
        _verb(clause, verb)
    clause.is_doubtful |= any(_is_hedged(text, act.at, clause) for act in clause.acts[before:])
    if scene.price and (owed := next(clause.orders(_OWED), None)):
        name, amount = scene.price
        act = Act(f"{scene.book.scores.use(name)} -= {amount}", needs=f"{name} >= {amount}", loss=scene.price)
        is_paid = any(told[:2] == (name, -amount) for told in scene.told)
        clause.add(*owed.span(), Act("") if is_paid else act)
    if price := clause.says(_PRICE):
        # What is got for a price is not got by all.
        clause.is_doubtful |= not clause.has_link and any(
            " += " in act.source or ".start" in act.source for act in clause.acts
        )
        note_price(clause, price)


def read_exception(clause: Clause) -> None:
    """Just after a loss, "lose only 2" and "you are unharmed" speak of the same score."""
    scene = clause.scene
    name, change, _, at = scene.told[-1]
    if change >= 0 or scene.at - at > 1 or clause.has_link or "§" in clause.text:
        return
    found = clause.says(_LESSER)
    if found and clause.heads:
        amount = number(found["count"] or "0")
        clause.add(*found.span(), Act(f"{name} -= {amount}", loss=(name, amount)))
    elif (found and scene.book.names_in(clause.text, scene.book.skills)) or (
        clause.heads
        and clause.says(
            r"\b(?:halve[ds]?|double (?:it|this|that)|(?:this|the|that) (?:loss|damage|penalty))\b"
        )
    ):
        clause.text += f" lose §{name}"  # So that it is unread, and names the score.


def _is_hedged(text: str, at: int, clause: Clause) -> bool:
    """Only the words of its own part of the sentence count: "... his initial blow (lose 2 STAMINA)" is plain."""
    words, scene = clause.scene.book.words, clause.scene
    start = max(text.rfind(mark, 0, at) for mark in ("(", ":", ";", " - ")) + 1
    end = text.find(")", at) if text[start - 1 : start] == "(" else -1
    own = text[start : end if end > 0 else len(text)]
    if words(_EVERY_TIME).search(text) or words(_HEDGE).search(own):
        return True
    lead = words(r"\W*(?:without|lacking) (?:an?|the) [\w -]{1,30},").match(text)
    if lead and scene.book.things_in(lead[0]):
        return True
    if words(r"\(or @n").search(text) or (
        not clause.has_link and words(r"to \w+[^,]{0,60}, you (?:must|will)").match(text)
    ):
        return True
    if (
        scene.battle
        and not scene.has_won
        and words(r"§(?:combat_)?skill").search(own)
        and not words("permanent").search(text)
    ):
        # Beside a stat block, this is as likely to last for the one fight.
        return bool(scene.battle.foes or words(r"§combat_skill|reduce|subtract").search(own))
    is_one_of_two = clause.says(r"· ?,? or (?!more|less|@turn)|\bor (?:else )?(?:you (?:will |must )?)?·")
    return is_one_of_two is not None and not clause.has_link


def note_price(clause: Clause, price: re.Match[str]) -> None:
    scene = clause.scene
    if scene.book.scores.all[price["score"]].is_money:
        is_alone = scene.price is None and clause.text.count("§") == 1
        scene.price = (price["score"], number(price["count"])) if is_alone else None
        is_all_money = all(
            scene.book.scores.all[name].is_money for name in re.findall(r"§(\w+)", clause.text)
        )
        if is_all_money and not clause.says(
            r"\b(?:buy|purchase|sell|deduct|spend|pays? you)\b|^\W*you must pay"
        ):
            clause.text = clause.text.replace(price[0], "·" * len(price[0]))


def _verb(clause: Clause, verb: re.Match[str]) -> None:
    words = clause.scene.book.words
    items: list[re.Match[str]] = []
    at = verb.end()
    while len(items) < 6 and (item := words(_ITEM).match(clause.text, at)):
        items.append(item)
        comma = words(r",? and |, ").match(clause.text, item.end())
        if not comma:
            break
        at = comma.end()
    if not items:
        return
    if words(r" and (?:your )?§\w+(?= ?[.;)]| ?$)").match(clause.text, items[-1].end()):
        clause.is_doubtful = True  # "Lose 1 SKILL and LUCK" may be one of each, or one in all.
    is_told = words(r"\w+ing\b|restores|costs?|the loss|a loss|\w+s? you|they").match(verb[0]) is not None
    is_averted = words(
        r"(?:\b(?:not|no|without|avoid\w*|risks?|prevents?|from|will|would|may|might)|n't) (?:\w+ )?$"
    )
    if is_told and is_averted.search(clause.text, max(0, verb.start() - 20), verb.start()):
        return
    if is_told and is_goods(items, clause) and verb[0].lower().startswith("cost") and not clause.has_link:
        return
    if not is_told and not clause.is_addressed(verb.start()):
        return
    are_goods = is_goods(items, clause)
    if (verb["pays"] or verb["finds"]) and not are_goods and not words(r"spend|receive").match(verb[0]):
        return
    if (verb["pays"] or verb["finds"]) and (
        clause.scene.draft.is_spoken or (verb["finds"] and clause.has_link and clause.is_wished)
    ):
        return
    is_paying = bool(verb["pays"]) or (
        are_goods and clause.has_link and bool(verb["down"]) and clause.is_wished
    )
    if (
        verb["pays"]
        and not clause.has_link
        and (clause.is_offered(verb.start()) or clause.says(r"\bmust (?:pay|give)|\bto (?:pay|give)"))
    ):
        return
    sign = -1 if verb["down"] or verb["pays"] else 1
    more = words(r"(?:,? and |, )(?=an? |some |@n )").match(clause.text, items[-1].end())
    things, joiner, end = (
        wordings_at(clause.text, more.end(), words) if more and verb["finds"] else ([], "", 0)
    )
    if more and things and joiner != "or" and words(r"[.!]?").fullmatch(clause.text, end):
        acts = [Act(gain([thing], clause.scene), label=f"Take {the(thing)}") for thing in things]
        clause.add(more.start(), end, *acts)
    elif more and (verb["finds"] or verb["pays"] or are_goods):
        clause.is_doubtful = True  # The list goes on, with what cannot be read.
    _change(
        clause, verb.start(), items, sign, is_story=bool(verb["pays"] or verb["finds"]), is_paying=is_paying
    )


def is_goods(items: list[re.Match[str]], clause: Clause) -> bool:
    return all(
        clause.scene.book.scores.all[item["score"]].is_money or item["score"] == "meals" for item in items
    )


def _change(
    clause: Clause,
    start: int,
    items: list[re.Match[str]],
    sign: int,
    is_story: bool = False,
    is_paying: bool = False,
) -> None:
    scene = clause.scene
    acts = []
    for item in items:
        name, amount = item["score"], amount_of(item["amount"], clause)
        if amount is None:
            return
        act = Act(f"{scene.book.scores.use(name)} {'-' if sign < 0 else '+'}= {amount}")
        if amount.isdecimal():
            change = sign * int(amount)
            act.loss = (name, int(amount)) if sign < 0 else None
            act.needs = f"{name} >= {amount}" if is_paying and clause.has_link else ""
            if not clause.has_link or not clause.conditions:
                # "You find 8 gold. Add 8 gold to your sheet" is one gain.
                if any(told[:2] == (name, change) and (told[2] or is_story) for told in scene.told):
                    act = Act("")
                elif not (clause.has_link and clause.is_wished):
                    scene.told.append((name, change, is_story, scene.at))
            if sign < 0 and not clause.has_link and clause.is_offered(start):
                act.label, act.needs = (
                    f"Give up {amount} {scene.book.scores.all[name].label}",
                    f"{name} >= {amount}",
                )
        if act.source and item.groupdict().get("lasting") and scene.book.scores.all[name].high == "START":
            lasting = act.source.replace(name, f"{name}.start", 1)
            act.source, act.loss = (
                f"{lasting}\n{act.source}" if sign > 0 else f"{act.source}\n{lasting}",
                None,
            )
            if not amount.isdecimal():
                return
        acts.append(act)
    end = items[-1].end()
    if sheet := scene.book.words(r" (?:from|to|on|off) your (?:@sheet|total|score|purse|money)").match(
        clause.text, end
    ):
        end = sheet.end()
    scene.handled_at = scene.at
    clause.add(start, end, *acts)


def amount_of(text: str, clause: Clause) -> str | None:
    text = text.lower()
    if text.startswith(("that", "this")):
        roll = clause.scene.roll
        if roll:
            roll.is_open_ended = True
        return "rolled" if roll else None
    if dice := re.fullmatch(r"([0-9]*)d([0-9]+)(.*)", text):
        return f'roll("{text.replace(" ", "")}")' if int(dice[1] or 1) and int(dice[2]) else None
    if span := re.fullmatch(r"([0-9]+)-([0-9]+)", text):
        count = int(span[1])
        is_dice = count and int(span[2]) == 6 * count and not clause.says(r"\b(?:die|dice)\b.*\b(?:add|plus)")
        if is_dice and (
            aside := clause.says(r"\((?:the |i\.e\.,? )?(?:roll|score|throw)(?: of)? \w+ (?:die|dice)\)")
        ):
            clause.text = clause.text.replace(aside[0], "·" * len(aside[0]))
        return f'roll("{count}d6")' if is_dice else None
    return "1" if text == "another" else str(number(text))


def _meal(clause: Clause) -> None:
    scores = clause.scene.book.scores
    for found in clause.orders(
        r"\b(?:eat|consume) (?P<count>an?|one) §meals(?: here| now)*,? or(?: else)?(?: you)?"
        r"(?: will| must)? @lose (?P<amount>@n) §(?P<score>\w+)"
    ):
        scores.use("meals")
        loss = f"{scores.use(found['score'])} -= {number(found['amount'])}"
        clause.add(*found.span(), Act(f"if meals > 0: meals -= 1\nelse: {loss}"))
