"""Read lists and tables of wares, and turn each taking into the choices that the reader is given."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from turnto.sentences.meanings import (
    IT,
    LIST,
    Case,
    Change,
    Choose,
    Dice,
    Found,
    If,
    Local,
    Node,
    Score,
    Set,
    Shop,
    Take,
    Thing,
    Unread,
    Ware,
    When,
    found_in,
    op,
    walk,
)
from turnto.sentences.sentence import SentenceReader
from turnto.sentences.text.lines import Line
from turnto.sentences.vocabulary import Vocabulary


def read_lists(lines: Sequence[Line], reader: SentenceReader, *, only_offered: bool = False) -> None:
    """A list's entries are wares that lie there, and a "take any of these" above them is moved to the last."""
    at = 0
    while at < len(lines):
        head = lines[at - 1] if at else None
        end = _end_of_list(lines, at, is_offered=head is not None and _offers_list(head))
        if end > at:
            offers = [line for line in lines[max(0, at - 4) : at] if _offers_list(line)]
            below = [
                line
                for line in lines[end : end + 3]
                if not {IT, LIST}.isdisjoint(walk(found_in(line.steps, Take)))
            ]
            is_headed = bool(offers or below) or (head is not None and _announces(head, reader))
            is_priced = any(
                Unread() in line.steps
                and not reader.vocabulary.words["payment"].isdisjoint(line.text.lower().split())
                for line in lines[max(0, at - 3) : at]
            )
            # An offer is moved below its list, which its links cannot be.
            is_head_unread = bool(head and Unread() in head.steps) or any(line.links for line in offers[-1:])
            if (is_head_unread and is_headed) or (is_priced and not offers and _are_bare(lines[at:end])):
                for line in lines[at:end]:
                    line.steps = (Unread(),)
            elif (offers or not only_offered) and _read_entries(lines[at:end], reader, is_headed) and offers:
                offer = offers[-1]
                if any(ware.price for line in lines[at:end] for ware in found_in(line.steps, Ware)):
                    offer.steps = tuple(  # What has a price is not there for the taking.
                        replace(step, how="buy") if isinstance(step, Take) else step for step in offer.steps
                    )
                offer.steps, lines[end - 1].steps = (
                    (Found((), "named"),),
                    (*lines[end - 1].steps, *offer.steps),
                )
                offer.signs |= {"listing"}
        at = max(end, at + 1)


def _are_bare(lines: Sequence[Line]) -> bool:
    """Names of things, with no price of their own."""
    return len(lines) > 1 and all(
        line.column is None and line.tokens and all("marked" in token.classes for token in line.tokens)
        for line in lines
    )


def _end_of_list(lines: Sequence[Line], start: int, *, is_offered: bool) -> int:
    """ "2 = Helmet" is a row of a table of results, unless things are on offer."""
    end = start
    while end < len(lines):
        line = lines[end]
        is_entry = line.column is not None or (line.is_short and not line.text.endswith((":", "?")))
        is_more = end > start and not line.opens and line.paragraph is lines[end - 1].paragraph
        is_rule = (
            line.links
            or line.foe
            or line.is_ruled
            or line.meaning
            or (
                line.opens
                and found_in(line.steps, If)
                and not (is_offered and line.tokens[0].kind == "number")
            )
        )
        if is_rule or not (is_entry or is_more):
            break
        end += 1
    return end


def _offers_list(line: Line) -> bool:
    return any(LIST in walk(step) for step in line.steps if isinstance(step, Take) and step.how != "note")


def _announces(line: Line, reader: SentenceReader) -> bool:
    """ "In the locker you find:" """
    words = reader.vocabulary.words
    said = set(line.text.lower().rstrip(":").replace(",", " ").split())
    return line.text.endswith(":") and (Unread() in line.steps or not said.isdisjoint(words["announce"]))


def _read_entries(lines: Sequence[Line], reader: SentenceReader, is_headed: bool) -> bool:
    found = False
    heads = [line for line in lines if line.column == ""]
    is_market = any(_column_kind(line.text, reader.vocabulary) for line in heads)
    rows: list[list[Line]] = []
    for line in lines:
        if line.opens or not rows:
            rows.append([])
        rows[-1].append(line)
    for row in rows:
        if row[0].column == "":
            for line in row if is_market else ():
                line.steps = ()
        elif (ware := _entry(row, reader, is_headed or is_market)) and not (is_headed or _is_priced(ware[0])):
            row[0].steps = (Unread(tuple(found_in(ware, Thing))),)  # Nothing says what the list is of.
        elif ware:
            found = True
            row[0].steps, row[0].signs = (Found((ware[0],), "listed"), *ware[1:]), frozenset(["listing"])  # type: ignore[arg-type]
            for line in (line for line in row[1:] if row[0].column or reader.parse(line, "price_line")):
                line.steps, line.signs = (), frozenset(["listing"])
        elif is_headed or is_market:
            row[0].steps = row[0].steps if found_in(row[0].steps, Change) else (Unread(),)
    return found


def _column_kind(head: str, vocabulary: Vocabulary) -> str:
    said = set(head.lower().split())
    return next(
        (kind for kind in ("fetches", "price") if not said.isdisjoint(vocabulary.words[f"column_{kind}"])), ""
    )


def _entry(row: Sequence[Line], reader: SentenceReader, is_expected: bool) -> tuple[Node, ...] | None:
    parse = reader.parse(row[0], "entry", frozenset(["expected"] if is_expected else []))
    if parse is None:
        return None
    ware, *perks = parse.value
    if not is_expected and ware.price is None and row[0].text.isupper():
        return None  # The words on a sign.
    for cell in row[1:] if row[0].column else ():
        kind, price = _column_kind(cell.column or "", reader.vocabulary), reader.parse(cell, "price_cell")
        if kind and price:
            ware = replace(ware, **{kind: price.value})
        elif cell.tokens:
            return None
    for line in row[1:] if row[0].column is None else ():
        if price := reader.parse(line, "price_line"):
            ware = replace(ware, price=price.value)
    return (ware, *perks)


def _is_priced(ware: Node) -> bool:
    return isinstance(ware, Ware) and (ware.price, ware.fetches) != (None, None)


def taking(take: Take, is_optional: bool, vocabulary: Vocabulary) -> Iterator[Node]:
    if take.how == "buy":
        yield from _buying(take, is_optional, vocabulary)
    elif all(ware.face is not None for ware in take.wares):
        found, lowest = Local("found"), int(all(ware.face for ware in take.wares))
        yield Set(found, Dice(1, len(take.wares), lowest))
        yield from (When(op("==", found, ware.face), gaining(ware)) for ware in take.wares)
    elif take.most == 1 and len(take.wares) > 1:
        cases = [Case(f"Take {called(ware, vocabulary)}", gaining(ware)) for ware in take.wares]
        yield Choose((*cases, *[Case("Take nothing")] * is_optional))
    elif 1 < take.most < len(take.wares):
        yield from _up_to(take, vocabulary)
    else:
        for ware in take.wares:
            # Nobody is the worse for money, which takes no room.
            is_free = isinstance(ware.what, Score) and vocabulary.scores[ware.what.name].is_money
            if not is_optional or is_free:
                yield from gaining(ware)
            else:
                yield Choose((Case(f"Take {called(ware, vocabulary)}", gaining(ware)), Case("Leave it")))


def _up_to(take: Take, vocabulary: Vocabulary) -> Iterator[Node]:
    """Each is offered in turn, so that the same picks are never reached in two orders."""
    picked = Local("picked")
    yield Set(picked, 0)
    for ware in take.wares:
        steps = (*gaining(ware), Change(picked, 1))
        choice = Choose((Case(f"Take {called(ware, vocabulary)}", steps), Case("Leave it")))
        yield When(op("<", picked, take.most), (choice,))


def _buying(take: Take, is_optional: bool, vocabulary: Vocabulary) -> Iterator[Node]:
    money = vocabulary.money
    if money is None:
        yield Unread()
    elif any(ware.fetches is not None or isinstance(ware.what, Score) for ware in take.wares) and all(
        ware.count == 1 and not ware.perks for ware in take.wares
    ):
        yield Shop(take.wares, money)
    else:
        for ware in take.wares:
            steps = (Change(money, op("-", 0, ware.price), is_paid=True), *gaining(ware))
            if is_optional or len(take.wares) > 1:
                case = Case(f"Buy {called(ware, vocabulary)}", steps, op(">=", money, ware.price))
                yield Choose((case, Case("Leave it")))
            else:
                yield from steps


def gaining(ware: Ware) -> tuple[Node, ...]:
    return (Change(ware.what, ware.count), *ware.perks)


def called(ware: Ware, vocabulary: Vocabulary) -> str:
    what = ware.what
    name = (
        what.name
        if isinstance(what, Thing)
        else vocabulary.scores[what.name].label
        if isinstance(what, Score)
        else "it"
    )
    return (
        f"the {name}" if ware.count == 1 or not isinstance(ware.count, int) else f"the {name} ({ware.count})"
    )
