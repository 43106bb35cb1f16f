"""Play a book many times, and count how the games end."""

from collections.abc import Callable, Sequence

from turnto.api.scores import score_of
from turnto.api.series.book import Source, opened_together
from turnto.api.solve import played_by
from turnto.errors import BookError
from turnto.odds.result import Odds, Simulation
from turnto.odds.scores.score import score_in
from turnto.odds.simulate import Submit, job_for, run_job, summary
from turnto.play.characters import character_named
from turnto.program.goal import Goal
from turnto.report.result import tiered
from turnto.report.scores.result import ScoredSimulation

GAMES = 10_000
MOST_GAMES = 10**12


def simulate(
    book: Source | Sequence[Source],
    *,
    goal: Goal | None = None,
    player: str | None = None,
    maximise: str | None = None,
    minimise: str | None = None,
    games: int = GAMES,
    seed: int = 0,
    build: str | None = None,
    submit: Submit | None = None,
    progress: Callable[[float | None, str], None] | None = None,
) -> Simulation:
    """`player` is `random`, `best` or one of the book's own. The result depends on the seed, not on the workers.

    By default it is `random` or, with a score to `maximise` or `minimise`, `best`.
    Without `build`, `best` takes the best, and any other player draws one for each game. `submit` sends the
    work elsewhere: it is that of a `concurrent.futures` executor, or of a Dask client.
    """
    if not 1 <= games <= MOST_GAMES:
        raise BookError(f"The number of games must be from 1 to {MOST_GAMES:,}.")
    book = opened_together(book)
    goal = book.known(goal) if goal and goal != Goal() else Goal()
    player = player or ("random" if maximise is None and minimise is None else "best")
    program = played_by(book, player)
    score = score_in(program, maximise, minimise)
    is_best = player == "best" and player not in book.compiled.players
    chosen = None
    if is_best and build is None and program.build:
        from turnto.odds.solve import solve_program

        if score:
            odds: Odds = score_of(program, goal, None, None, score)
        else:
            odds = solve_program(program, goal=goal, progress=progress)
        if odds.stopped == "interrupt":
            raise KeyboardInterrupt
        build = chosen = odds.build
    character = None if build is None else character_named(program, build)
    job = job_for(program, goal, character, best=is_best, seed=seed, games=games, score=score)
    tally = run_job(job, games, submit, progress)
    result = summary(tally, player, seed, chosen)
    if score is None:
        return result
    shares = {points: count / tally.games for points, count in sorted(tally.scores.items())}
    return tiered(ScoredSimulation, result, score=score.name, distribution=shares)
