"""Put the rules that set a game up into words."""

import ast
from collections.abc import Iterator, Sequence

from turnto.manuscript.nouns import is_plural, quantity
from turnto.publish.rules_to_prose.constants import paired
from turnto.publish.rules_to_prose.speller import Speller
from turnto.publish.rules_to_prose.standing_rules import standing_rule
from turnto.publish.rules_to_prose.steps import Part, Say, all_of, capitalised, in_words
from turnto.publish.rules_to_prose.terms import name_in, names_in, option

_SILENT = ("parameter", "counter", "notes", "hidden", "keywords", "group")


def setup_in_words(speller: Speller, body: Sequence[ast.stmt]) -> list[Part]:
    return [part for statement in body for part in _statement(speller, statement)]


def _statement(speller: Speller, statement: ast.stmt) -> list[Part]:
    terms = speller.terms
    if isinstance(statement, ast.FunctionDef):
        return standing_rule(speller, statement)
    target = statement.targets[0] if isinstance(statement, ast.Assign) else getattr(statement, "target", None)
    value = getattr(statement, "value", None)
    if isinstance(value, ast.Call) and (function := ast.unparse(value.func)) not in terms.functions:
        if function == "parameter" and target and terms.is_state(name := ast.unparse(target)):
            return _start(speller, target, ast.Constant(terms.settings.get(name)))
        if function in _SILENT:
            return []
        if function == "stat" and target:
            is_hidden = terms.declared.get(ast.unparse(target)) != ast.dump(
                value
            )  # A kit's, by the book's own.
            return [] if is_hidden else list(_stat(speller, target, value))
        if words := _declared(speller, function, value):
            return [Say(words, alone=True)]
    if target and value and len(pairs := paired(target, value)) > 1:
        return [part for own, its in pairs for part in _statement(speller, ast.Assign([own], its))]
    if isinstance(target, ast.Name) and value and not isinstance(statement, ast.AugAssign):
        if target.id in terms.constants:
            return []
        start = speller.fold(value)
        if isinstance(start, ast.Call) and ast.unparse(start.func) == "record":
            fields = ((ast.Attribute(target, field.arg or ""), field.value) for field in start.keywords)
            return [part for field, own in fields for part in _start(speller, field, own)]
        return _start(speller, target, start)
    return speller.statements([statement])


def _start(speller: Speller, target: ast.expr, value: ast.expr) -> list[Part]:
    name = ast.unparse(target)
    if not isinstance(value, ast.Constant):
        return speller.stored(target, value)
    if speller.terms.is_flag(name):
        return speller.stored(target, value) if value.value else []
    label, amount = speller.terms.label(name), speller.phrases().amount(value)
    if is_plural(label) and amount.isdecimal():
        return [Say(f"You start with {quantity(amount, label)}.")]
    return [Say(f"Your {label} starts {'at' if isinstance(value.value, int) else 'as'} {amount}.")]


def _stat(speller: Speller, target: ast.expr, call: ast.Call) -> Iterator[Part]:
    name = ast.unparse(target)
    start, low, high, dies = (
        option(call, key, at) for at, key in enumerate(("start", "low", "high", "dies"), 1)
    )
    setting = speller.terms.settings.get(name)
    first = ast.Constant(setting) if setting is not None else speller.fold(start or ast.Constant(0))
    is_all_shared = name in speller.terms.shared and getattr(first, "value", None) == 0
    parts = [] if is_all_shared else _start(speller, target, first)
    label, amount = speller.terms.label(name), speller.phrases().amount
    plural = is_plural(label)
    if isinstance(high, ast.Name) and high.id == "START":
        parts.append(Say(f"Your {label} can never go above {'their' if plural else 'its'} starting value."))
    elif high:
        parts.append(Say(f"Your {label} can never go above {amount(speller.fold(high))}."))
    least = amount(speller.fold(low or ast.Constant(0)))
    if dies:
        parts.append(Say(f"If your {label} {'fall' if plural else 'falls'} to {least}, you die."))
    elif low:
        parts.append(Say(f"Your {label} can never go below {least}."))
    yield from parts
    yield Say("", alone=True)


def _declared(speller: Speller, function: str, call: ast.Call) -> str:
    terms = speller.terms

    def names(node: ast.expr | None) -> list[str]:
        items = getattr(terms.constants.get(getattr(node, "id", ""), node), "elts", [])
        return [terms.possession(name_in(item))[1] for item in items]

    def one(node: ast.expr) -> str:
        return all_of(
            [terms.possession(name)[1] for name in terms.groups.get(name_in(node).lower(), [name_in(node)])],
            "or",
        )

    def number(node: ast.expr) -> str:
        return speller.phrases().amount(speller.fold(node))

    match function, call.args:
        case "build", [picks, *_]:
            return f"Choose {in_words(int(number(picks)))} of these skills: {all_of(names(option(call, 'of', 1)))}."
        case "character", [name, *_]:
            scores = [
                quantity(number(each.value), terms.label(each.arg))
                for each in call.keywords
                if each.arg and each.arg not in ("skills", "things")
            ]
            held = [*names(option(call, "skills", 1)), *names(option(call, "things", 2)), *scores]
            return f"Or play {name_in(name)}, a ready-made character who has {all_of(held)}."
        case "needs", [skill, thing]:
            return f"You can use {one(skill)} only while you have {one(thing)}."
        case "serves", [thing, other]:
            return f"{capitalised(one(thing))} counts as {one(other)}."
        case "carry", _:
            return _limit(speller, call)
        case "counted", things:
            most = option(call, "most")
            kinds = [
                terms.kind_of(each)
                for name in names_in(list(map(speller.fold, things)))
                for each in terms.members(name)
            ]
            cap = (
                f" You can never have more than {number(most)}{' of each' * (len(kinds) > 1)}."
                if most
                else ""
            )
            return f"Keep count of your {all_of(kinds)}.{cap}"
        case "share", _:
            return _share(speller, call)
    return ""


def _limit(speller: Speller, call: ast.Call) -> str:
    terms, of = speller.terms, option(call, "of", 1)
    limit = speller.fold(option(call, "most", 0) or ast.Constant(0))
    most, names = speller.phrases().amount(limit), names_in([speller.fold(of)]) if of else []
    members = [member for name in names for member in terms.members(name)]
    if of and not members:
        return ""
    box = (
        all_of([terms.box_of(name) for name in names])
        if len(names) == 1 and names[0].lower() in terms.groups
        else ""
    )
    where = (
        f" in {box}" if box else f" from among these ({', '.join(map(terms.kind_of, members))})" if of else ""
    )
    if isinstance(limit, ast.Constant):
        sentences = [f"You can carry at most {quantity(most, 'things')}{where}."]
    else:
        sentences = [
            f"The number of things that you can carry{where} is {most}.",
            "If that number falls, cross off whatever no longer fits.",
        ]
    scores = [terms.kind_of(member) for member in members if terms.possession(member)[0] == "stat"]
    if scores:
        sentences.append(f"Each of your {all_of(scores)} counts as one of them.")
    if of:
        sentences.append("With no room for something new, leave it, or cross off another to make room.")
    return " ".join(sentences)


def _share(speller: Speller, call: ast.Call) -> str:
    points, among, least, most = (
        option(call, key, at) for at, key in enumerate(("points", "among", "least", "most"))
    )
    assert points is not None
    total, low, high = (
        node and speller.phrases().amount(speller.fold(node)) for node in (points, least, most)
    )
    scores = all_of([speller.terms.label(ast.unparse(each)) for each in getattr(among, "elts", [])])
    bounds = f"from {low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
    each = f", giving each {bounds}" if low or high else ""
    return f"Share {total} points among your {scores}{each}. Add them in, and write down the starting value of each."
