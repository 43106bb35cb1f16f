"""`turnto check`"""

import os
from pathlib import Path

import click

from turnto.api.book import Book
from turnto.api.check import check
from turnto.api.series.book import Series
from turnto.api.series.check import check_series
from turnto.cli.options import books_argument, goal_options, print_json, text_width, time_option, typed_books
from turnto.files import write_atomically
from turnto.program.goal import Goal
from turnto.progress import status_line
from turnto.report.as_json import report_json
from turnto.report.result import Report
from turnto.report.series import series_json, series_text
from turnto.report.terminal import report_text

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@time_option("How long to spend on proofs. With 0, only links and rules are checked.")
@click.option(
    "--html", type=_FILE, metavar="FILE", help="Also write a page with the findings beside the map."
)
@click.option(
    "--comments",
    type=_FILE,
    metavar="FILE.docx",
    help="Also write a Word copy with each finding as a comment.",
)
@click.option("--strict", is_flag=True, help="Exit with 1 for a warning, as well as for an error.")
@goal_options
@books_argument
def command(
    book: Book,
    goal: Goal,
    seconds: float,
    html: Path | None,
    comments: Path | None,
    strict: bool,
    as_json: bool,
) -> None:
    """Find what is wrong with a book, or with several as one series.

    Exits with 1 if there is an error, and with 2 if a book cannot be read.
    """
    if comments and isinstance(book, Series):
        raise click.UsageError("--comments makes a copy of one book, so name only that one.")
    typed, width = typed_books(), text_width()
    with status_line("Checking") as progress:
        if isinstance(book, Series):
            series = check_series(book, goal, seconds, progress, as_one=bool(html))
            whole, findings, book = series.whole, series.findings, book.begun_anywhere
        else:
            whole = check(book, goal=goal, time=seconds, progress=progress)
            series, findings = None, whole.findings
    if whole:
        _write(book, whole, html, comments)
    if as_json:
        print_json(series_json(series) if series else whole and report_json(whole))
    else:
        text = series_text(series, typed, width) if series else whole and report_text(whole, typed[0], width)
        click.echo(text, color=False if os.environ.get("NO_COLOR") else None)
    for path in filter(None, (html, comments)):
        click.echo(f"Wrote {path}.", err=True)
    failing = ("error", "warning") if strict else ("error",)
    if any(finding.severity in failing for finding in findings):
        raise SystemExit(1)


def _write(book: Book, report: Report, html: Path | None, comments: Path | None) -> None:
    manuscript = report.manuscript
    sources = (*manuscript.sources, *filter(None, [manuscript.answers.path]))
    if html:
        from turnto.api.map import visits_in
        from turnto.report.page import report_page

        page = report_page(report, visits_in(book) if report.proofs else None)
        write_atomically(html, page, sources=sources)
    if comments:
        from turnto.publish.word_in_place.comments import commented_word

        write_atomically(comments, commented_word(manuscript, report.findings), sources=sources)
