"""Weigh each fight of a book, and the starting scores that its readers roll."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Literal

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
_SHARES = 3  # Of the time that is left, for one fight, where each that is still to come has one.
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
    weighings = []
    for fight in listed:
        rules = unmatched[fight.section, fight.foe]
        weighings.append(_Weighing(book, fight, rules.pop(0) if rules else None))
    # No easy fight waits behind a hard one, which has its second try once all have had their first.
    for step in ("best", "weakest") * 2:
        waiting = [one for one in weighings if one.step == step]
        for position, one in enumerate(waiting):
            if progress:
                progress(position / len(waiting), one.fight.foe)
            one.advance((deadline - monotonic()) * _SHARES / (len(waiting) - position - 1 + _SHARES))
    weighed = (one.result for one in weighings)
    return tuple(
        sorted(weighed, key=lambda one: (one.as_read is None or one.is_taken_as_won, one.as_read or 0))
    )


def by_rolled_start(
    book: Book, *, time: float = 30, progress: Progress | None = None
) -> tuple[TieredRow, ...]:
    """The whole book's odds for each value of each rolled score, the others being rolled as usual."""
    deadline, premises = monotonic() + time, premises_for(book, Goal()) if time > 0 else None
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


class _Weighing:
    """One fight: first for the best character, and then, where there are several, for the weakest."""

    def __init__(self, book: Book, fight: Fight, proved_rule: str | None) -> None:
        self.book, self.fight, self._proved_rule = book, fight, proved_rule
        self.step: Literal["best", "weakest"] | None = "best"
        self.result = TieredFight(fight.section, fight.foe, None)
        self._rules = _once_for_each_tier(self._rules_in)
        self._too_short = 0.0  # The seconds in which this step has failed.
        if fight.rule is None:
            won = tuple(
                one for one in assumptions_of(book) if (one.section, one.kind) == (fight.section, "fight")
            )
            self.result = replace(self.result, unread=True, as_read=1.0 if won else None, rests_on=won)
            self.step = None

    def advance(self, seconds: float) -> None:
        if seconds > self._too_short:
            self._too_short = seconds
            (self._weigh_best if self.step == "best" else self._weigh_weakest)(seconds)

    def _rules_in(self, tier: Book) -> Program:
        rule = self.fight.rule if tier is self.book.as_read else self._proved_rule
        if rule is None:
            raise BookError("This fight is read only by a system that is not confirmed.")
        return _trial(tier, self.fight.section, rule)

    def _weigh_best(self, seconds: float) -> None:
        book, section, foe = self.book, self.fight.section, self.fight.foe
        try:
            premises = Premises(book, self._rules(book.as_read), Goal(), trial=section)
            odds = in_both_tiers(book, premises, self._rules, _solved, seconds)
        except BookError:  # It needs something that only its section has worked out.
            self.result, self.step = replace(self.result, unread=True), None
            return
        unread = odds.value is None and odds.unread
        varies = odds.as_read is not None and bool(book.program().build)
        self.result = TieredFight(
            section, foe, odds.value, odds.lower, odds.upper, unread, odds.as_read, odds.rests_on, varies
        )
        # An estimate may be had though the proof ran out of time.
        if "time" not in (odds.stopped, odds.estimate and odds.estimate.stopped):
            self.step, self._too_short = "weakest" if varies else None, 0.0

    def _weigh_weakest(self, seconds: float) -> None:
        from turnto.odds.every import solve_every

        try:
            table = solve_every(with_exits_closed(as_read(self._rules(self.book.as_read)), ()), time=seconds)
        except BookError:  # There are too many characters.
            self.step = None
            return
        if table.stopped == "interrupt":
            raise KeyboardInterrupt
        weakest = table.builds()[-1].odds
        if weakest.upper - weakest.lower <= _UNSEEN:
            varies = (self.result.as_read or 0) - weakest.upper > _UNSEEN
            self.result = replace(self.result, varies=varies, weakest=weakest.lower if varies else None)
        if weakest.upper - weakest.lower <= _UNSEEN or table.stopped != "time":
            self.step = None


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
