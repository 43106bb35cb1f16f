"""Work out a book's exact odds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from time import monotonic

from turnto.api.book import Book
from turnto.api.certainty.odds import in_both_tiers
from turnto.api.certainty.premises import character_in, premises_for
from turnto.api.scores import best_score, winning_strategy, with_ties
from turnto.api.series.book import Source, opened_together
from turnto.compile.compiled import Setting
from turnto.errors import BookError
from turnto.findings.phrasing import listed
from turnto.odds.model.goal import at_random
from turnto.odds.result import Odds
from turnto.odds.scores.score import Contest, Score, ScoreOdds, score_in
from turnto.play.characters import character_named
from turnto.program.as_read import as_read, with_exits_closed
from turnto.program.goal import Goal
from turnto.program.program import Block, Ending, Program
from turnto.report.result import TieredOdds, tiered
from turnto.report.scores.result import AdvisedOdds

_FOR_ROUTE = 4.0  # Seconds, at most, to find the few answers that would prove a win.


def solve(
    book: Source | Sequence[Source],
    *,
    goal: Goal | None = None,
    build: str | None = None,
    player: str | None = None,
    expect: str | None = None,
    maximise: str | None = None,
    minimise: str | None = None,
    strategy: bool = False,
    exact: bool = False,
    time: float | None = None,
    memory: float | None = None,
    progress: Callable[[float | None, str], None] | None = None,
) -> TieredOdds:
    """The chance of winning with best play, or as `player` plays; or with `expect`, the mean of that counter.

    With `maximise` or `minimise` it is played for that score, and `value` is the score's mean. `strategy` adds what
    to do when. Past `time` seconds or `memory` GB, or on Ctrl-C, it gives the bounds that it has.
    `progress` is told the share of the time that is gone, if there is a limit, and what has been done.
    """
    from turnto.odds.solve import solve_program

    if (time is not None and not time >= 0) or (memory is not None and not memory > 0):
        raise BookError("The time cannot be below 0, and the memory must be above it.")
    book = opened_together(book)
    aim = book.known(goal) if goal and goal != Goal() else Goal()
    shown = rules_for(player, book)
    character = None if build is None else character_named(shown, build)
    score = score_in(shown, maximise, minimise)
    if expect and (score or strategy):
        raise BookError(
            "--expect is for a game that is played to win. It cannot go with a score or a strategy."
        )
    if strategy and player not in (None, "best"):
        raise BookError("--strategy writes out best play, so it cannot go with --player.")
    began = monotonic()

    def time_left() -> float | None:
        return time and max(0, time - (monotonic() - began))

    def for_score(program: Program, seconds: float | None) -> ScoreOdds:
        from turnto.odds.scores.solve import solve_for

        assert score
        contest, own = Contest(program, aim, score), character_in(program, character)
        return solve_for(
            contest, own, exact=exact, strategy=strategy, time=seconds, memory=memory, progress=progress
        )

    def solver(program: Program, seconds: float | None) -> Odds:
        return solve_program(
            at_random(program) if is_random(book, player) else program,
            goal=aim,
            character=character_in(program, character),
            expect=expect,
            exact=exact,
            time=seconds,
            memory=memory,
            progress=progress,
            advice=True,
        )

    premises = premises_for(book, aim, character)
    if score:
        return best_score(both_tiers(book, player, {}, aim, score), premises, for_score, score, time)
    for_route = _FOR_ROUTE if time is None else min(time / 20, _FOR_ROUTE)
    odds = in_both_tiers(book, premises, partial(rules_for, player), solver, time, of_winning=not expect)
    if (strategy or (expect and player in (None, "best"))) and not odds.stopped:
        plain = both_tiers(book, player, {}, aim)[-1]
        if expect:
            return with_ties(odds, plain, aim, character, expect, time_left(), memory)
        odds = tiered(
            AdvisedOdds, odds, strategy=winning_strategy(plain, aim, character, time_left(), memory, progress)
        )
    estimate = odds.estimate
    if (
        expect
        or odds.lower
        or not (premises and estimate and estimate.upper)
        or estimate.stopped == "interrupt"
    ):
        return odds
    from turnto.api.certainty.routes import first_to_settle

    return replace(odds, to_prove=first_to_settle(premises, for_route))


def played_by(book: Book, player: str | None, settings: Mapping[str, Setting] | None = None) -> Program:
    """The rules with that player in place of the reader. For `best`, or none, the choices stay."""
    program = rules_for(player, book, settings)
    return at_random(program) if is_random(book, player) else program


def rules_for(player: str | None, book: Book, settings: Mapping[str, Setting] | None = None) -> Program:
    """With the player compiled in, if it is one of the book's own."""
    if player is not None and player in book.compiled.players:
        return book.program(player=player, settings=settings)
    program = book.program(settings=settings)
    if player not in (None, "best", "random"):
        names = list(dict.fromkeys((*book.compiled.players, "best", "random")))
        raise BookError(f'This book has no player called "{player}". It has: {listed(names)}.')
    return program


def both_tiers(
    book: Book, player: str | None, settings: Mapping[str, Setting], goal: Goal, score: Score | None = None
) -> list[Program]:
    """The rules that can be proved from, and then those as read, if they differ.

    The lower bound on a win already takes a missing section as the end. A score needs rules that say so.
    """
    read = rules_for(player, book.as_read, settings)
    programs = [read]
    if book.proved is not book.as_read:
        try:
            programs = [rules_for(player, book.proved, settings)]
        except BookError:  # They need something that only an unconfirmed system declares.
            programs = [replace(read, blocks=(Block((), Ending("stub")),), sections={}, build=None)]
    settled = as_read(read)
    closed = with_exits_closed(settled, goal.sections)
    if (closed if score else settled) is not programs[0]:
        programs.append(closed)
    return list(map(at_random, programs)) if is_random(book, player) else programs


def is_random(book: Book, player: str | None) -> bool:
    return player == "random" and player not in book.compiled.players
