"""`turnto solve`"""

from pathlib import Path

import click

from turnto.api.book import Book
from turnto.api.every import every_character
from turnto.api.solve import solve
from turnto.cli.options import (
    books_argument,
    goal_options,
    output_option,
    print_json,
    score_options,
    text_width,
)
from turnto.errors import BookError
from turnto.files import write_atomically
from turnto.odds.scores.score import Score
from turnto.program.goal import Goal
from turnto.progress import status_line
from turnto.report.every import table_json, table_text
from turnto.report.odds import odds_json, odds_text
from turnto.report.result import TieredOdds
from turnto.report.scores.files import chances_file, check_output
from turnto.report.scores.result import AdvisedOdds, TiedMean, TieredScore
from turnto.report.scores.strategy import strategy_csv, strategy_json, strategy_text
from turnto.report.scores.text import score_json, score_text, tie_json, tie_text


@click.command()
@click.option(
    "--build", metavar="SKILLS", help='Skills ("A,B") or a ready-made character. By default, the best.'
)
@click.option("--player", metavar="NAME", help="One of the book's players, or random, in place of best play.")
@click.option(
    "--expect", metavar="COUNTER", help="Give this counter's mean, in place of the chance of winning."
)
@score_options
@output_option("With a score, write the chance of each result as .csv, .svg or .png.")
@click.option(
    "--strategy",
    type=click.Path(path_type=Path),
    metavar="FILE.csv",
    help="Write what to do when, and sum it up.",
)
@click.option("--every", is_flag=True, help="Give a table of every build, and of every roll of its scores.")
@click.option("--exact", is_flag=True, help="Also give the answer as a fraction.")
@click.option(
    "--time", "seconds", type=click.FloatRange(min=0), metavar="SECONDS", help="Give bounds after this long."
)
@click.option(
    "--memory",
    type=click.FloatRange(min=0, min_open=True),
    metavar="GB",
    help="Give bounds rather than use more. By default, half of what is free.",
)
@goal_options
@books_argument
def command(
    book: Book,
    goal: Goal,
    build: str | None,
    player: str | None,
    expect: str | None,
    maximise: str | None,
    minimise: str | None,
    output: Path | None,
    strategy: Path | None,
    every: bool,
    exact: bool,
    seconds: float | None,
    memory: float | None,
    as_json: bool,
) -> None:
    """Work out the exact odds, or the best score.

    Several books are one series, which the reader begins with the first.
    Ctrl-C stops the work, and gives the bounds found so far.
    """
    is_for_score = maximise is not None or minimise is not None
    check_output(output)
    if output and not is_for_score:
        raise click.UsageError("-o writes the chance of each score, so it needs --maximise or --minimise.")
    if strategy and strategy.suffix.lower() != ".csv":
        raise BookError(f"A strategy is written as .csv, and not as {strategy.name}.")
    if every:
        if is_for_score or strategy:
            raise click.UsageError(
                "--every gives chances of winning. For each build's score, use sweep --vary build."
            )
        if expect or exact:
            raise click.UsageError(
                "--every gives chances of winning, so it takes neither --expect nor --exact."
            )
        with status_line("Solving") as progress:
            table = every_character(
                book, goal=goal, build=build, player=player, time=seconds, memory=memory, progress=progress
            )
        if as_json:
            print_json(table_json(table))
        else:
            click.echo(table_text(table, text_width()))
        return
    with status_line("Solving") as progress:
        odds = solve(
            book,
            goal=goal,
            build=build,
            player=player,
            expect=expect,
            maximise=maximise,
            minimise=minimise,
            strategy=bool(strategy),
            exact=exact,
            time=seconds,
            memory=memory,
            progress=progress,
        )
    _show(odds, player, expect, strategy, as_json)
    sources = book.manuscript.sources
    if output and isinstance(odds, TieredScore):
        chances = chances_file(output, {"chance": odds.distribution}, book.title, odds.score.name)
        write_atomically(output, chances, sources=sources)
    if strategy:
        if not isinstance(odds, AdvisedOdds) or odds.strategy is None:
            raise BookError(f"{strategy} was not written: that needs every state of the game to be solved.")
        write_atomically(strategy, strategy_csv(odds.strategy, _score(odds)), sources=sources)


def _score(odds: TieredOdds) -> Score | None:
    return odds.score if isinstance(odds, TieredScore) else None


def _show(odds: TieredOdds, player: str | None, expect: str | None, file: Path | None, as_json: bool) -> None:
    width = text_width()
    if isinstance(odds, TieredScore):
        figures, passages = score_json(odds), [score_text(odds, player, width)]
    else:
        figures, passages = odds_json(odds), [odds_text(odds, player=player, expect=expect, width=width)]
    if isinstance(odds, TiedMean) and expect:
        figures |= tie_json(odds)
        passages.append(tie_text(odds, expect, width))
    if isinstance(odds, AdvisedOdds) and odds.strategy:
        figures["strategy"] = strategy_json(odds.strategy)
        passages.append(strategy_text(odds.strategy, _score(odds), str(file), width))
    if as_json:
        print_json(figures)
    else:
        click.echo("\n\n".join(passages))
