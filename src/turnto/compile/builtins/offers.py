"""Put a choice to the reader or, where there is one, to the automatic player."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from turnto.compile.builtins.showing import spelling
from turnto.compile.lower.context import Context
from turnto.compile.lower.emitter import Label
from turnto.compile.lower.functions import returns_of
from turnto.compile.lower.operands import amount
from turnto.compile.lower.values import Record, Value, Word, gathered, number
from turnto.compile.syntax.mistakes import RuleError
from turnto.program.constructors import any_of, binary
from turnto.program.expression import FALSE, TRUE, Const, Expr
from turnto.program.program import Ask, Choice, Deal, Ending, Jump, Option, Require
from turnto.program.showing import Text, Words

_POSITION = "#"  # A field that no rule can name.


@dataclass(frozen=True, slots=True)
class Offer:
    option: Option
    value: Value  # What a player sees as the choice's value.


@dataclass(frozen=True, slots=True)
class Answer:
    """One option of a question that a built-in function asks."""

    name: str
    work: Callable[[], object] | None = None
    test: Expr = TRUE
    text: Text = ()  # Where that is not just its name.
    deal: Deal | None = None
    drops: tuple[str, ...] = ()  # As in an `Option`.

    def only_if(self, test: Expr) -> "Answer":
        return replace(self, test=test)


def put_answers(c: Context, answers: Sequence[Answer], question: str) -> list[tuple[int, Answer]]:
    """Gives the block that each leads to, still open."""
    if c.emit.here is None:
        return []
    offers = []
    for one in answers:
        text, then = c.emit.reason if one.drops else one.text or (Words(one.name),), c.emit.new_block()
        option = Option(
            one.name,
            text,
            then,
            one.test,
            one.test,
            built_in=True,
            quote=one.name if one.drops else spelling(text),
            place=c.book_place,
            drops=one.drops,
            deal=one.deal,
        )
        offers.append(Offer(option, Word(one.name)))
    present(c, offers, question)
    return [(offer.option.then, answer) for offer, answer in zip(offers, answers, strict=True)]


def ask_among(c: Context, answers: Sequence[Answer], question: str) -> None:
    after = Label()
    for block, answer in put_answers(c, answers, question):
        c.emit.here = block
        if answer.work:
            answer.work()
        c.emit.jump(after)
    c.emit.land(after)


def present(c: Context, offers: Sequence[Offer], question: str = "", *, of_links: bool = False) -> None:
    c.only_in_rules("ask for a choice")
    if c.emit.here is None:
        return
    if c.player is None:
        c.emit.end(Choice(_named_apart([offer.option for offer in offers]), question, of_links, c.rounds))
        return
    c.emit.turns += 1
    offers = [offer for offer in offers if offer.option.offered and offer.option.open != FALSE]
    stuck = c.emit.fork(any_of(offer.option.open for offer in offers))
    if len(offers) == 1:
        _take(c, offers[0].option)
    elif offers:
        _ask_player(c, offers, question)
    c.emit.here = stuck
    c.emit.end(Choice((), question, of_links))


def _named_apart(options: Sequence[Option]) -> tuple[Option, ...]:
    seen: Counter[str] = Counter()
    named = []
    for option in options:
        seen[option.name] += 1
        named.append(
            option if seen[option.name] == 1 else replace(option, name=f"{option.name}:{seen[option.name]}")
        )
    return tuple(named)


def _ask_player(c: Context, offers: Sequence[Offer], question: str) -> None:
    assert c.player is not None
    player = c.players[c.player]
    place = player.source.place_of(player.node)
    where: dict[str, Value] = {"question": Word(question), "section": Word(c.emit.section or "")}
    choices = gathered(
        [
            (
                offer.option.open,
                Record(
                    {
                        "text": Word(spelling(offer.option.text)),
                        "value": offer.value,
                        **where,
                        _POSITION: number(at),
                    }
                ),
            )
            for at, offer in enumerate(offers)
        ]
    )
    # The player may call the very function that is asking it.
    calling, c.calling, c.in_player = c.calling, [], True
    try:
        returns = returns_of(c, player, [choices])
    finally:
        c.calling, c.in_player = calling, False
    for block, value in returns:
        c.emit.here = block
        if value == Word(""):
            c.emit.add(Require(FALSE, f"The player {c.player} returned no choice.", place))
            c.emit.end(Ending("lose"))
            continue
        if not isinstance(value, Record) or _POSITION not in value.fields:
            raise RuleError(f"The player {c.player} must return one of the choices that it was given.", place)
        for at, offer in enumerate(offers):
            is_last = at == len(offers) - 1
            other = c.emit.fork(TRUE if is_last else binary("==", amount(value.fields[_POSITION]), Const(at)))
            c.emit.add(
                Require(
                    offer.option.open, f"The player {c.player} returned a choice that is not open.", place
                )
            )
            _take(c, offer.option)
            c.emit.here = other


def _take(c: Context, option: Option) -> None:
    if option.sure != option.open and (doubtful := c.emit.fork(option.sure)) is not None:
        c.emit.end(Jump(option.then))
        c.emit.here, refused = doubtful, c.emit.new_block()
        c.emit.end(Ask(option.quote, option.then, refused, option.place), refused)
        c.emit.end(Choice(()))
    c.emit.end(Jump(option.then))
