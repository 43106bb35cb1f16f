"""`turnto builds`"""

import os

import click

from turnto.api.book import Book
from turnto.api.builds import builds
from turnto.cli.options import books_argument, goal_options, print_json, text_width, time_option, typed_books
from turnto.program.goal import Goal
from turnto.progress import status_line
from turnto.prove.book import has_goal
from turnto.report.builds import builds_json, builds_text


@click.command()
@click.option(
    "--build",
    metavar="SKILLS",
    help='Give the walkthrough for these skills ("A,B") or this ready-made character.',
)
@time_option("How long to spend on proofs.")
@goal_options
@books_argument
def command(book: Book, goal: Goal, build: str | None, seconds: float, as_json: bool) -> None:
    """Show which characters can win, why the others cannot, and how to do it.

    Several books are one series, which the reader begins with the first.
    """
    with status_line("Proving") as progress:
        result = builds(book, goal=goal, build=build, time=seconds, progress=progress)
    if as_json:
        print_json(builds_json(result))
        return
    text = builds_text(
        result,
        typed_books(),
        goal=book.known(goal) if has_goal(book.graph, goal) else None,
        build=build,
        width=text_width(),
    )
    click.echo(text, color=False if os.environ.get("NO_COLOR") else None)
