"""`turnto fights`"""

from time import monotonic

import click

from turnto.api.book import Book
from turnto.api.fights import by_rolled_start, fights
from turnto.cli.options import book_argument, print_json
from turnto.cli.waiting import status_line
from turnto.report.rows import fights_json, fights_text


@click.command()
@click.option(
    "--time",
    type=click.FloatRange(0),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="Stop after this long.",
)
@book_argument
def command(book: Book, time: float, as_json: bool) -> None:
    """Give the odds of each fight, worst first, and the whole book's by rolled starting score."""
    from turnto.odds.budget import Budget
    from turnto.odds.search import load_kernels

    with status_line("Weighing") as progress:
        # The first run on a machine compiles the solver, which must not count against the time.
        load_kernels(Budget(None, None, progress))
        began = monotonic()
        weighed = fights(book, time=time, progress=progress)
        starts = by_rolled_start(book, time=time - (monotonic() - began), progress=progress)
    if as_json:
        print_json(fights_json(weighed, starts))
    else:
        click.echo(fights_text(weighed, starts))
