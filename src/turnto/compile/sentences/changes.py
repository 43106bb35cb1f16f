"""Read a change to a score: "lose 2 STAMINA", "eat a Meal or lose 3 ENDURANCE"."""

import re

from turnto.compile.sentences.acts import Act, Clause
from turnto.compile.sentences.lexicon import number

_FILLER = r"(?:(?:a further|an extra|an additional|a total of|another|only|just|up to|the|this|these) )?"
AMOUNT = (
    r"(?:[0-9]{0,2}d[0-9]{1,3}(?: ?[+-] ?[0-9]{1,3})?\b|[0-9]{1,2}-[0-9]{1,2}\b|@n|an?\b|that many|that number of"
    r"|this many)"
)
_ITEM = (
    rf"{_FILLER}(?P<amount>{AMOUNT})(?: (?:more|further|extra|additional|lost))?(?: points?)?"
    r"(?: (?:of|from|to|off|on))?(?: your)?(?: current| lost)? §(?P<score>\w+)"
)
_VERB = (
    r"\b(?:(?P<down>@lose|losing|costs? you|costing you|(?:the|a) loss of|have lost|take(?= @n points? of damage))"
    r"|(?P<up>@gain|gaining|regaining|restoring|recovering)|(?P<pays>(?:@pay|give)(?: (?:him|her|them|the \w+))?)"
    r"|(?P<finds>@find|@take|(?:gives|hands|pays|tosses) you|(?:rewards|presents) you with)) "
)
# With one of these, the sum or the moment may not be the plain one.
_HEDGE = (
    r"\b(?:each|every|per|whenever|until|next|later|future|doses?|initial|maximum|permanent(?:ly)?|half|halve"
    r"|double|twice"
    r"|apiece|duration|temporar\w+|times|whichever|any time|this (?:fight|combat|battle)|rounds?"
    r"|when(?! you (?:hit|land|fall))|would|except|exception(?!:)"
    r"|however many|depending|between|never|cannot|can't|(?:do|need|will) not|don't|no need"
    r"|by (?:eating|drinking|swallowing))\b"
    r"|\b(?:his|her|its|their|enemy's|opponent's) §"
)
_RESTORED = (
    r"\b(?:restore|regain|recover|heal|raise|return) (?:all(?: of)?(?: your| the)?(?: lost)?|any lost"
    r"|your(?= §\w+(?: and §\w+)? (?:back )?to)) "
    r"§(?P<score>\w+)(?: and §(?P<other>\w+))?(?: (?:that )?you (?:may )?have lost(?: so far)?)?"
    r"(?: (?:back )?to (?:its|their|your|the) (?:initial|original|starting|maximum|full|unwounded)(?: \w+)?| to full)?"
    r"|\byour §(?P<passive>\w+) (?:is|are) (?:fully )?restored(?: to (?:its|their) (?:initial|original|starting) \w+)?"
)
_PRICE = (
    r"(?:\b(?:costs?|price(?: is| of)?|fee(?: is| of)?|fare(?: is| of)?|toll(?: is| of)?|demands?|charges?"
    r"|asks?(?: for)?|wants?|for|at)"
    r"(?: only| just| you| a fee of)? )(?P<count>@n) §(?P<score>\w+)"
)


def read_changes(clause: Clause) -> None:
    scene = clause.scene
    _meal(clause)
    for found in clause.orders(_RESTORED):
        names = [name for name in found.group("score", "other", "passive") if name]
        if all(scene.book.scores.all[name].high for name in names):
            clause.add(
                *found.span(), *(Act(f"{scene.book.scores.use(name)} = {name}.start") for name in names)
            )
    for found in clause.orders(r"\bset your §(?P<score>\w+) to (?P<count>@n)"):
        clause.add(*found.span(), Act(f"{scene.book.scores.use(found['score'])} = {number(found['count'])}"))
    before = len(clause.acts)
    is_hedged = clause.says(_HEDGE) is not None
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
    for verb in list(scene.book.words(_VERB).finditer(clause.text)):
        _verb(clause, verb)
    if len(clause.acts) > before and (
        is_hedged
        or (
            clause.says(r"· ?,? or (?!more|less|@turn)|\bor (?:else )?(?:you (?:will |must )?)?·")
            and not clause.has_link
        )
    ):
        clause.is_doubtful = True
    if price := clause.says(_PRICE):
        note_price(clause, price)


def note_price(clause: Clause, price: re.Match[str]) -> None:
    scene = clause.scene
    if scene.book.scores.all[price["score"]].is_money:
        is_alone = scene.price is None and clause.text.count("§") == 1
        scene.price = (price["score"], number(price["count"])) if is_alone else None
        if not clause.says(r"\b(?:buy|purchase|pay|sell|deduct|spend)\b"):
            clause.text = clause.text.replace(price[0], "·" * len(price[0]))


def _verb(clause: Clause, verb: re.Match[str]) -> None:
    words, scores = clause.scene.book.words, clause.scene.book.scores
    items = []
    at = verb.end()
    while len(items) < 6 and (item := words(_ITEM).match(clause.text, at)):
        items.append(item)
        joiner = words(r",? and |, ").match(clause.text, item.end())
        if not joiner:
            break
        at = joiner.end()
    if not items:
        return
    is_told = words(r"\w+ing\b|costs?|the loss|a loss|\w+s you").match(verb[0]) is not None
    if (
        is_told
        and words(r"\b(?:not|no|without|avoid|risk|it|him|her|them) (?:\w+ )?$").search(
            clause.text, max(0, verb.start() - 16), verb.start()
        )
        and not verb["down"].startswith("cost")
        if verb["down"]
        else False
    ):
        return
    if not is_told and not clause.is_addressed(verb.start()):
        return
    is_goods = all(scores.all[item["score"]].is_money or item["score"] == "meals" for item in items)
    if (verb["pays"] or verb["finds"]) and not is_goods and not words(r"spend|receive").match(verb[0]):
        return
    if (verb["pays"] or verb["finds"]) and (
        clause.scene.draft.is_spoken or (verb["finds"] and clause.has_link and clause.is_wished)
    ):
        return
    is_paying = bool(verb["pays"]) or (
        is_goods and clause.has_link and bool(verb["down"]) and clause.is_wished
    )
    if (
        verb["pays"]
        and not clause.has_link
        and (clause.is_offered(verb.start()) or clause.says(r"\bmust (?:pay|give)|\bto (?:pay|give)"))
    ):
        return
    sign = -1 if verb["down"] or verb["pays"] else 1
    _change(
        clause, verb.start(), items, sign, is_story=bool(verb["pays"] or verb["finds"]), is_paying=is_paying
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
        return "rolled" if roll and not roll.is_spoilt else None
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
    return str(number(text))


def _meal(clause: Clause) -> None:
    scores = clause.scene.book.scores
    for found in clause.orders(
        r"\b(?:eat|consume) (?P<count>an?|one) §meals(?: here| now)*,? or(?: else)?(?: you)?"
        r"(?: will| must)? @lose (?P<amount>@n) §(?P<score>\w+)"
    ):
        scores.use("meals")
        loss = f"{scores.use(found['score'])} -= {number(found['amount'])}"
        clause.add(*found.span(), Act(f"if meals > 0: meals -= 1\nelse: {loss}"))
