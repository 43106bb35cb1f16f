"""Read dice, named tests and tickboxes."""

import re

from turnto.compile.sentences.acts import Act, Clause
from turnto.compile.sentences.lexicon import number
from turnto.compile.sentences.scene import Roll, Trial

DICE = (
    r"\b(?:(?:roll|throw|cast) (?:(?P<count>@n|an?|a single|a pair of)"
    r"(?: (?P<sides>six|ten|twenty|[0-9]{1,3})-sided)? (?:die|dice)\b"
    r"|(?:an? )?(?P<typed>[1-9]?d[1-9][0-9]{0,2})\b)"
    r"|(?:pick|take|choose|select|generate) (?:a|another) "
    r"(?:random number(?: from the (?:random number )?table)?|number from the random number table))"
)
_TOTAL = (
    r"(?:it|(?:the|this|that|your) (?:(?:dice|die|random) )?(?:number|total|result|roll|score|figure)(?: figure)?"
    r"(?: (?:that )?(?:you(?: have|'ve)? )?(?:picked|pick|rolled|roll|chosen|get))?)"
)
_MODIFIER = (
    r"\b(?:(?P<adds>add(?:ing)?)|subtract(?:ing)?|deduct|minus) (?:(?P<count>@n)(?: points?)?|your (?:current )?§"
    rf"(?P<score>\w+))(?: (?:to|from) {_TOTAL}\b|(?= ?(?:[.,;:)]|$|and\b)))"
)
_MOST_DICE = 20


def dice_of(found: re.Match[str]) -> tuple[str, range] | None:
    """As `roll` takes them, and their totals."""
    if found["typed"]:
        count, _, sides = found["typed"].lower().partition("d")
    elif found["count"]:
        count, sides = (
            {"a single": "1", "a pair of": "2"}.get(found["count"].lower(), found["count"]),
            found["sides"] or "6",
        )
    else:
        return "z10", range(10)
    dice, faces = number(count or "1"), number(sides)
    if not (0 < dice <= _MOST_DICE and 1 < faces <= 100):
        return None
    return f"{dice if dice > 1 else ''}d{faces}", range(dice, dice * faces + 1)


def read_dice(clause: Clause) -> None:
    scene = clause.scene
    for found in clause.orders(DICE):
        dice = dice_of(found)
        is_one_of_several = scene.book.words(r"\b(?:die|dice),? if\b.*\b(?:die|dice)\b").search(
            scene.draft.text
        )
        if scene.book.words(r"[0-9]-[0-9]+ §\w+ \($").search(clause.text, 0, found.start()):
            continue  # It only says how to roll "2-12".
        if (
            dice is None
            or is_one_of_several
            or clause.says(
                r"\b(?:take|keep|use|count|discard|drop|ignor)\w* (?:only )?the (?:\w+ )?(?:high|low|best)"
            )
            or clause.says(r"\b(?:each|every|twice|again|times|per|until|for (?:him|her|it|them|the|your))\b")
        ):
            continue
        if scene.roll and not scene.roll.rows and scene.roll.draft is not scene.draft:
            scene.roll.is_open_ended = True
        scene.roll = Roll(scene.draft, frozenset(dice[1]), list(clause.conditions))
        scene.rolls.append(scene.roll)
        clause.add(*found.span(), Act(f'rolled = roll("{dice[0]}")', kind="chance"))
    roll = scene.roll
    if roll is None:
        return
    if ten := clause.says(r"\b(?:0|zero) ?(?:=|equals|counts as|is) ?(?:10|ten)\b"):
        roll.totals = roll.totals - {0} | {10}
        clause.add(*ten.span(), Act("if rolled == 0: rolled = 10"))
    if roll.rows or clause.says(r"\b(?:each|every|per)\b"):
        return
    for found in scene.book.words(_MODIFIER).finditer(clause.text):
        amount = scene.book.scores.use(found["score"]) if found["score"] else number(found["count"])
        if isinstance(amount, int) and clause.conditions == roll.conditions:
            roll.totals = frozenset(total + (amount if found["adds"] else -amount) for total in roll.totals)
        else:
            roll.is_modified = True
        clause.add(*found.span(), Act(f"rolled {'+' if found['adds'] else '-'}= {amount}"))


def read_trials(clause: Clause) -> None:
    scene = clause.scene
    book = scene.book
    if "unless" in clause.heads or clause.says(
        r"\b(?:each|every|twice|times|until|unless|instead of|in place of)\b"
    ):
        return
    for found in clause.orders(r"\btest your §?(?P<score>luck|skill)\b(?! (?:and|or) (?:your )?§)"):
        name = found["score"].lower()
        function = f"test_{name}"
        if function not in book.declared.names:
            if not book.suits_duel:
                continue
            book.uses_duel = True
        scene.trial = Trial("lucky" if name == "luck" else "passed", list(clause.conditions))
        clause.add(*found.span(), Act(f"{scene.trial.name} = {function}()", kind="chance"))
    for found in clause.orders(
        r"\b(?:make|attempt|try) an? §(?P<score>\w+)(?: or (?:an? )?§(?P<other>\w+))? roll"
        r"(?: \(your choice\))?,? (?:at|against|with) (?:a )?difficulty(?: of)? (?P<count>@n)"
    ):
        scene.trial = Trial("passed", list(clause.conditions))
        names = [book.scores.use(name) for name in found.group("score", "other") if name]
        best = names[0] if len(names) == 1 else f"max({', '.join(names)})"
        test = f'roll("2d6") + {best} > {number(found["count"])}'
        clause.add(*found.span(), Act(f"passed = {test}", kind="chance"))


def read_ticks(clause: Clause) -> None:
    if not clause.scene.section.tickboxes:
        return
    box = (
        r"(?:it|there|(?:one of )?(?:the|this|a|one|another)(?: (?:first|next))?(?: empty| blank| unticked)? "
        r"(?:tick ?)?box(?:es)?(?: above)?)"
    )
    for found in clause.orders(
        rf"\b(?:(?:put|place|make) a (?:tick|mark)(?: (?:in )?{box})?|(?:tick|mark|check) {box}(?! (?:on|off|down)\b))"
    ):
        if clause.scene.book.words(r"tick|box").search(
            f"{found[0]} {clause.heads} {clause.scene.text_before(1)}"
        ):
            clause.add(*found.span(), Act("tick()"))
