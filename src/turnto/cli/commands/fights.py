"""`turnto fights`"""

from time import monotonic

import click

from turnto.api.book import Book
from turnto.api.fights import by_rolled_start, fights
from turnto.cli.options import books_argument, print_json, text_width, time_option
from turnto.progress import status_line
from turnto.report.rows import fights_json, fights_text


@click.command()
@time_option("Stop after this long.")
@books_argument
def command(book: Book, seconds: float, as_json: bool) -> None:
    """Give the odds of each fight, worst first, and the whole book's by rolled starting score.

    Several books are one series, whose every fight is met by the character who begins it.
    """
    from turnto.odds.search.budget import Budget
    from turnto.odds.search.search import load_kernels

    with status_line("Weighing") as progress:
        # The first run on a machine compiles the solver, which must not count against the time.
        load_kernels(Budget(None, None, progress))
        began = monotonic()
        weighed = fights(book, time=seconds, progress=progress)
        starts = by_rolled_start(book, time=seconds - (monotonic() - began), progress=progress)
    if as_json:
        print_json(fights_json(weighed, starts))
    else:
        click.echo(fights_text(weighed, starts, text_width()))
