"""Weigh each fight of a book, and the starting scores that its readers roll."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from time import monotonic

from turnto.api.book import Book
from turnto.api.certainty.odds import Rules, in_both_tiers
from turnto.api.certainty.premises import Premises, assumptions_of, premises_for
from turnto.api.series.book import Series
from turnto.api.sweep import odds_of
from turnto.compile.sections.written_fights import written_fights
from turnto.errors import BookError
from turnto.odds.result import Odds, Progress
from turnto.play.characters import every_build, ready_made
from turnto.play.dice import Dice, seeded
from turnto.play.game import Game
from turnto.program.as_read import as_read, with_exits_closed
from turnto.program.goal import Goal
from turnto.program.program import Pick, Program
from turnto.report.result import TieredFight, TieredRow
from turnto.sentences.readings import Fight
from turnto.series.shelf import qualified

_UNSEEN = 0.0005  # Less than is ever shown.
_MOST_SCORES = 40  # Of one stat.


def fights(book: Book, *, time: float = 30, progress: Progress | None = None) -> tuple[TieredFight, ...]:
    """The chance that a fresh character, playing as well as possible, wins each. The worst come first."""
    book.program()
    deadline = monotonic() + time
    written = list(_written_fights(book))
    listed, proved = ([*tier.readings.fights, *written] for tier in (book, book.proved))
    unmatched: dict[tuple[str, str], list[str | None]] = defaultdict(list)
    for fight in proved:
        unmatched[fight.section, fight.foe].append(fight.rule)
    weighed = []
    for position, fight in enumerate(listed):
        if progress:
            progress(position / len(listed), fight.foe)
        rules = unmatched[fight.section, fight.foe]
        weighed.append(_weighed(book, fight, rules.pop(0) if rules else None, deadline))
    if book.program().build:
        weighed = [_over_characters(book, *pair, deadline) for pair in zip(listed, weighed, strict=True)]
    return tuple(
        sorted(weighed, key=lambda one: (one.as_read is None or one.is_taken_as_won, one.as_read or 0))
    )


def by_rolled_start(
    book: Book, *, time: float = 30, progress: Progress | None = None
) -> tuple[TieredRow, ...]:
    """The whole book's odds for each value of each rolled score, the others being rolled as usual."""
    deadline, premises = monotonic() + time, premises_for(book, Goal())
    starts = [(name, value) for name, values in _rolled_starts(book) for value in values]
    rows = []
    for position, (name, value) in enumerate(starts):
        if progress:
            progress(position / len(starts), f"{name} {value}")
        share = (deadline - monotonic()) / (len(starts) - position)
        if share <= 0:
            rows.append(TieredRow({name: value}, 0.0, 1.0, None))
            continue
        rules = _once_for_each_tier(partial(type(book).program, settings={name: value}))
        odds = in_both_tiers(book, premises, rules, _solved, share)
        rows.append(TieredRow({name: value}, odds.lower, odds.upper, odds.value, as_read=odds.as_read))
    return tuple(rows)


def _written_fights(book: Book) -> Iterator[Fight]:
    if not isinstance(book, Series):
        yield from written_fights(book.manuscript, book.readings)
        return
    for key, volume in zip(book.plan.shelf.keys, book.plan.volumes, strict=True):
        for fight in written_fights(volume.manuscript, volume.readings(book.tier)):
            yield replace(fight, section=qualified(key, fight.section))


def _trial(book: Book, section: str, rule: str) -> Program:
    """In a series, a fight goes by the rules of the book that it is in."""
    if isinstance(book, Series) and (home := book.plan.shelf.split(section)):
        return book.trials.program(home[0], rule)
    return book.program(trial=rule)


def _weighed(book: Book, fight: Fight, proved_rule: str | None, deadline: float) -> TieredFight:
    section, foe = fight.section, fight.foe
    assumed = [one for one in assumptions_of(book) if one.section == section]
    if fight.rule is None:
        won = tuple(one for one in assumed if one.kind == "fight")
        return TieredFight(section, foe, None, unread=True, as_read=1.0 if won else None, rests_on=won)
    if monotonic() >= deadline:
        return TieredFight(section, foe, None)

    @_once_for_each_tier
    def rules(tier: Book) -> Program:
        rule = fight.rule if tier is book.as_read else proved_rule
        if rule is None:
            raise BookError("This fight is read only by a system that is not confirmed.")
        return _trial(tier, section, rule)

    try:
        premises = Premises(book, rules(book.as_read), Goal(), trial=section)
        odds = in_both_tiers(book, premises, rules, _solved, max(0, deadline - monotonic()))
    except BookError:  # It needs something that only its section has worked out.
        return TieredFight(section, foe, None, unread=True)
    unread = odds.value is None and odds.unread
    return TieredFight(
        section, foe, odds.value, odds.lower, odds.upper, unread, as_read=odds.as_read, rests_on=odds.rests_on
    )


def _over_characters(book: Book, fight: Fight, best: TieredFight, deadline: float) -> TieredFight:
    from turnto.odds.every import solve_every

    if fight.rule is None or best.as_read is None:
        return best
    if monotonic() >= deadline:
        return replace(best, varies=True)
    program = with_exits_closed(as_read(_trial(book.as_read, fight.section, fight.rule)), ())
    try:
        table = solve_every(program, time=max(0, deadline - monotonic()))
    except BookError:  # There are too many characters.
        return replace(best, varies=True)
    if table.stopped == "interrupt":
        raise KeyboardInterrupt
    weakest = table.builds()[-1].odds
    if weakest.upper - weakest.lower > _UNSEEN:
        return replace(best, varies=True)
    return (
        replace(best, varies=True, weakest=weakest.lower) if best.as_read - weakest.upper > _UNSEEN else best
    )


def _once_for_each_tier(rules: Rules) -> Rules:
    """Two tiers that read alike are one object, which need not be compiled twice."""
    made: dict[int, Program] = {}
    return lambda tier: made.get(id(tier)) or made.setdefault(id(tier), rules(tier))


def _solved(program: Program, time: float | None) -> Odds:
    odds = odds_of(program, Goal(), None, time)
    if odds.stopped == "interrupt":
        raise KeyboardInterrupt
    return odds


class _LoadedDice(Dice):
    def __init__(self, *, high: bool) -> None:
        super().__init__(seeded(0))
        self._high = high

    def face(self, sides: int, lowest: int = 1) -> int:
        return lowest + (sides - 1) * self._high


def _rolled_starts(book: Book) -> Iterator[tuple[str, range]]:
    """Each from what the lowest faces give it to what the highest do."""
    program = book.program(trial="pass")
    games = [Game(program, _LoadedDice(high=high)) for high in (False, True)]
    for game in games:
        if isinstance(game.pause, Pick):
            game.pick(next(every_build(program), None) or ready_made(program)[0])
    for name in (name for name, value in book.compiled.settings.items() if value is None):
        ends = sorted(value for game in games if isinstance(value := game.state.get(name), int))
        if ends and 0 < ends[-1] - ends[0] < _MOST_SCORES:
            yield name, range(ends[0], ends[-1] + 1)
