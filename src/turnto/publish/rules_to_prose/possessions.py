"""Put gaining, dropping, offers and shops into words."""

import ast
from collections import Counter
from collections.abc import Iterator

from turnto.manuscript.nouns import quantity
from turnto.publish.rules_to_prose.speller import Speller
from turnto.publish.rules_to_prose.steps import Do, Part, Say, Under, Unspellable, all_of, in_words, sentence
from turnto.publish.rules_to_prose.terms import Terms, name_in, names_in, option, score_called
from turnto.sentences.grammar.printer import phrase
from turnto.sentences.meanings import Change


def carried(speller: Speller, call: ast.Call, *, gains: bool) -> Iterator[Part]:
    terms, count = speller.terms, option(call, "count")
    phrases = speller.phrases(*([count] if count else []))
    number = phrases.amount(count) if count else "1"
    yield from phrases.first
    for node in call.args:
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "pick" and not count:
            yield Do(f"cross off {terms.one_of(names_in(node.args))}")
            continue
        for name in names_in([node]):
            if name.lower() not in terms.groups:
                yield Do(_moved(terms, name, number, gains))
            elif count:
                many = in_words(int(number)) if number.isdecimal() else f"as many as {number}"
                yield Do(f"cross off {terms.one_of([name], many)}")
            elif box := terms.box_of(name):
                yield Do(f"cross off everything in {box}")
            else:
                yield from (Do(_lost(terms, member)) for member in terms.members(name))


def _moved(terms: Terms, name: str, number: str, gains: bool) -> str:
    role, words = terms.possession(name)[0], terms.some(name, number)
    if role == "stat" and number.isdecimal() and int(number):
        return phrase(Change(score_called(terms.many(name)), int(number) if gains else -int(number)))
    if role == "stat":
        return f"{'gain' if gains else 'lose'} {words}"
    if gains and role == "thing" and (boxes := terms.boxes_for(name)):
        return f"add {words} to {all_of(boxes)}"
    return phrase(Change(terms.held(name, words), 1 if gains else -1))


def _lost(terms: Terms, name: str) -> str:
    many = terms.many(name)
    if many and terms.possession(name)[0] == "stat":
        return f"lose all your {many}"
    return phrase(Change(terms.held(name, many and f"all your {many}"), -1))


def offered(speller: Speller, call: ast.Call) -> list[Part]:
    terms, most = speller.terms, option(call, "most")
    wares = Counter(member for name in names_in(call.args) for member in terms.members(name))
    each = [_ware(terms, name, count) for name, count in wares.items()]
    phrases = speller.phrases(*([most] if most else []))
    number = phrases.amount(most) if most else str(wares.total())
    if not number.isdecimal():
        words = f"you may take any of these, up to as many as {number}: {all_of(each)}"
    elif int(number) >= wares.total():
        words = (
            f"you may take {each[0]}" if wares.total() == 1 else f"you may take any of these: {all_of(each)}"
        )
    elif number == "1":
        words = f"you may take one of these: {all_of([_ware(terms, name, 1) for name in wares], 'or')}"
    else:
        words = f"you may take up to {in_words(int(number))} of these: {all_of(each)}"
    return [*phrases.first, Say(sentence(words))]


def shop(speller: Speller, call: ast.Call) -> list[Part]:
    terms = speller.terms
    money, buy, sell, stock = (
        option(call, name, at) for at, name in enumerate(("money", "buy", "sell", "stock"))
    )
    assert money is not None
    coin, stocks = name_in(money), dict(_entries(terms, stock))

    def line(ware: str, price: ast.expr, left: ast.expr | None = None) -> Say:
        number = speller.phrases().amount(price)
        cost = (
            terms.some(coin, number)
            if terms.many(coin)
            else quantity(number, terms.label(ast.unparse(money)))
        )
        limit = f" (only {speller.phrases().amount(left)} to be had, however often you come)" if left else ""
        return Say(sentence(f"{ware}: {cost}{limit}"), alone=True)

    lists = {
        "you may buy any of these": [
            line(_ware(terms, name, 1), price, stocks.get(name)) for name, price in _entries(terms, buy)
        ],
        "you may sell any of these": [
            line(terms.some(name, "1"), price) for name, price in _entries(terms, sell)
        ],
    }
    return [Under(opening, lines, is_case=True) for opening, lines in lists.items() if lines]


def _ware(terms: Terms, name: str, count: int) -> str:
    boxes = terms.boxes_for(name) if terms.possession(name)[0] == "thing" else []
    return terms.some(name, str(count)) + f" (for {all_of(boxes)})" * bool(boxes)


def _entries(terms: Terms, table: ast.expr | None) -> Iterator[tuple[str, ast.expr]]:
    if table is None:
        return
    if not isinstance(table, ast.Dict):
        raise Unspellable("its prices are worked out")
    for key, value in zip(table.keys, table.values, strict=True):
        yield from ((member, value) for member in (terms.members(name_in(key)) if key else ()))
