"""`turnto simulate`"""

from pathlib import Path

import click

from turnto.api.book import Book
from turnto.api.simulate import GAMES, simulate
from turnto.cli.cluster import cluster_option, submitting_to
from turnto.cli.options import (
    books_argument,
    goal_options,
    output_option,
    print_json,
    score_options,
    text_width,
)
from turnto.files import write_atomically
from turnto.program.goal import Goal
from turnto.progress import status_line
from turnto.report.odds import simulation_json, simulation_text
from turnto.report.scores.files import chances_file, check_output
from turnto.report.scores.result import ScoredSimulation
from turnto.report.scores.text import scored_simulation_json, scored_simulation_text


@click.command()
@click.option(
    "--player",
    metavar="NAME",
    help="random, best, or one of the book's own. By default random or, with a score, best.",
)
@click.option("--games", type=int, default=GAMES, show_default=True, metavar="N", help="How many to play.")
@click.option("--seed", type=int, default=0, show_default=True, metavar="N", help="Another seed, other luck.")
@click.option("--build", metavar="SKILLS", help='Skills ("A,B") or a ready-made character.')
@score_options
@output_option("With a score, write the share of each result as .csv, .svg or .png.")
@cluster_option
@goal_options
@books_argument
def command(
    book: Book,
    goal: Goal,
    player: str | None,
    games: int,
    seed: int,
    build: str | None,
    maximise: str | None,
    minimise: str | None,
    output: Path | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Play many games and count the wins.

    Several books are one series, which the reader begins with the first.
    Without --build, the player best takes the best build, and any other draws one for each game.
    """
    check_output(output)
    if output and maximise is None and minimise is None:
        raise click.UsageError("-o writes the share of each score, so it needs --maximise or --minimise.")
    with submitting_to(cluster) as submit, status_line("Playing") as progress:
        result = simulate(
            book,
            goal=goal,
            player=player,
            maximise=maximise,
            minimise=minimise,
            games=games,
            seed=seed,
            build=build,
            submit=submit,
            progress=progress,
        )
    if isinstance(result, ScoredSimulation):
        if as_json:
            print_json(scored_simulation_json(result))
        else:
            click.echo(scored_simulation_text(result, text_width()))
        if output:
            shares = chances_file(output, {"share": result.distribution}, book.title, result.score)
            write_atomically(output, shares, sources=book.manuscript.sources)
    elif as_json:
        print_json(simulation_json(result))
    else:
        click.echo(simulation_text(result, width=text_width()))
