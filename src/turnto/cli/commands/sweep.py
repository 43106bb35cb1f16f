"""`turnto sweep`"""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import click

from turnto.api.book import Book
from turnto.api.sweep import sweep
from turnto.cli.cluster import cluster_option, submitting_to
from turnto.cli.options import book_argument, goal_options, output_option, print_json, score_options
from turnto.compile.compiled import Setting
from turnto.errors import BookError
from turnto.files import write_atomically
from turnto.odds.scores.score import score_in
from turnto.program.goal import Goal
from turnto.progress import status_line
from turnto.report.rows import sweep_csv, sweep_json, sweep_text
from turnto.report.scores.files import score_sweep_csv
from turnto.report.scores.result import ScoreRow
from turnto.report.scores.text import score_sweep_json, score_sweep_text

_NUMBER = r"[+-]?[0-9]{1,15}"
_RANGE = re.compile(rf"({_NUMBER})\s*\.\.\s*({_NUMBER})(?:\s*(?:\.\.|:)\s*([1-9][0-9]{{0,14}}))?")


@click.command()
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar="NAME=1..12",
    help="Or NAME=10..100..5 in steps of 5, NAME=a,b,c, or build.",
)
@click.option(
    "--target", type=float, metavar="RATE", help="Name the values nearest to this win rate, or mean score."
)
@output_option("Write a .csv, .svg or .png.")
@score_options
@click.option("--player", metavar="NAME", help="random, or one of the book's own, in place of best play.")
@click.option(
    "--time", type=click.FloatRange(0), metavar="SECONDS", help="The most for each row; past it, bounds."
)
@cluster_option
@goal_options
@book_argument
def command(
    book: Book,
    goal: Goal,
    vary: tuple[str, ...],
    target: float | None,
    output: Path | None,
    maximise: str | None,
    minimise: str | None,
    player: str | None,
    time: float | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Work out the odds for a range of values."""
    suffix = output.suffix.lower() if output else ""
    if output and suffix not in (".csv", ".svg", ".png"):
        raise BookError(f"A sweep can be written as .csv, .svg or .png, but not as {output.name}.")
    is_for_score = maximise is not None or minimise is not None
    score = score_in(book.as_read.program(), maximise, minimise) if is_for_score else None
    if target is not None and not (math.isfinite(target) if score else 0 <= target <= 1):
        raise click.BadParameter(
            "A win rate is from 0 to 1, and a mean score any number.", param_hint="--target"
        )
    values = dict(_values(text) for text in vary if text != "build")
    if len(values) + ("build" in vary) < len(vary):
        raise BookError("Each name can be varied only once.")
    with submitting_to(cluster) as submit, status_line("Sweeping") as progress:
        rows = sweep(
            book,
            values,
            builds="build" in vary,
            goal=goal,
            player=player,
            score=score,
            time=time,
            submit=submit,
            progress=progress,
        )
    scored = [row for row in rows if isinstance(row, ScoreRow)]
    if as_json:
        print_json(score_sweep_json(scored, target) if score else sweep_json(rows, target))
    else:
        click.echo(score_sweep_text(scored, score.name, target) if score else sweep_text(rows, target))
    if output and suffix == ".csv":
        table = score_sweep_csv(scored) if score else sweep_csv(rows)
        write_atomically(output, table, sources=book.manuscript.sources)
    elif output and score:
        from turnto.report.scores.charts import means_chart

        picture = means_chart(scored, book.title, score.name, target, suffix)
        write_atomically(output, picture, sources=book.manuscript.sources)
    elif output:
        from turnto.report.sweep_chart import chart

        write_atomically(output, chart(rows, book.title, target, suffix), sources=book.manuscript.sources)


def _values(text: str) -> tuple[str, Sequence[Setting]]:
    name, _, values = (part.strip() for part in text.partition("="))
    if not name or not values:
        raise BookError(
            f'--vary takes a name and its values, as in luck=1..12, or just "build". "{text}" is neither.'
        )
    if span := _RANGE.fullmatch(values):
        first, last, step = int(span[1]), int(span[2]), int(span[3] or 1)
        return name, range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    return name, [_value(part.strip()) for part in values.split(",")]


def _value(text: str) -> Setting:
    return (
        int(text) if re.fullmatch(_NUMBER, text) else {"true": True, "false": False}.get(text.lower(), text)
    )
