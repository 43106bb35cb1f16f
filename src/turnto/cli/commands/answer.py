"""`turnto answer`"""

import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

import click

from turnto.api.book import Book
from turnto.api.check import check
from turnto.api.teaching.endpoint import KEY, Endpoint, Outcome, ask
from turnto.api.teaching.passages import Passages
from turnto.api.teaching.proposals import Judged, judge, keep
from turnto.api.teaching.questions import questions_of
from turnto.api.teaching.worksheet import proposals_in, returned, sheets_of, worksheet
from turnto.cli.options import book_argument, print_json, text_width
from turnto.control_codes import harmless
from turnto.errors import BookError
from turnto.files import write_atomically
from turnto.findings.phrasing import counted
from turnto.progress import status_line
from turnto.read.answers import text_of
from turnto.read.answers_editor import change_answers, confirmed
from turnto.read.source.files import open_source
from turnto.sentences.remarks import shortened


@click.command(epilog=f"A key for the endpoint is read from the environment variable {KEY}.")
@book_argument
@click.argument("sheet", metavar="[FILE.md]", required=False, type=click.Path(path_type=Path))
@click.option(
    "--endpoint", "url", metavar="URL", help="Ask a language model at this OpenAI-compatible address."
)
@click.option("--model", default="", metavar="NAME", help="The model to ask there.")
@click.option("--yes", is_flag=True, help="Agree to send the book's text there, without being asked.")
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 86400),
    default=120,
    metavar="SECONDS",
    help="How long to wait for a reply.",
)
@click.option(
    "--confirm", is_flag=True, help="Make the answers your own. With no file, all those already proposed."
)
def command(
    book: Book,
    sheet: Path | None,
    url: str | None,
    model: str,
    yes: bool,
    timeout: float,
    confirm: bool,
    as_json: bool,
) -> None:
    """Check the answers on a worksheet, or a language model's, and keep those that pass.

    They count only as read until they are confirmed.
    """
    if url and (sheet or confirm):
        raise click.UsageError(
            "--endpoint takes no worksheet, and its answers are confirmed after you have seen them."
        )
    if not (url or sheet or confirm):
        raise click.UsageError("Name a worksheet that has been filled in, or --endpoint and --model.")
    if not url and not sheet:
        proposed = [one for one in book.manuscript.answers.says if one.standing == "proposed"]
        if proposed:
            change_answers(book.manuscript, add=map(confirmed, proposed))
        result = {"accepted": len(proposed), "refused": 0}
        print_json(result) if as_json else click.echo(f"{counted(len(proposed), 'answer')} confirmed.")
        return
    passages = Passages(book)
    outcome = (
        _from_sheet(passages, sheet, confirm)
        if sheet
        else _from_model(passages, Endpoint(url or "", model, timeout), yes)
    )
    refused = [one for one in outcome.judged if one.refusal]
    accepted = len(outcome.judged) - len(refused)
    back = _send_back(passages, sheet, refused) if sheet else None
    if as_json:
        reasons = [
            {"section": one.proposal.section, "text": one.proposal.quote, "reason": one.refusal}
            for one in refused
        ]
        counts = {"accepted": accepted, "refused": len(refused), "unanswered": outcome.unanswered}
        print_json({**counts, "reasons": reasons, "trouble": outcome.trouble or None})
    else:
        _tell(book, outcome, refused, back, confirm)
    if outcome.unanswered and not accepted:
        sys.exit(1)


def _from_sheet(passages: Passages, sheet: Path, confirm: bool) -> Outcome:
    proposals = list(proposals_in(open_source(sheet).text()))
    if not proposals:
        raise BookError(f'{sheet} has no answers in it. Each stands after "Means:", below its quotation.')
    with status_line("Checking") as progress:
        judged = judge(passages, proposals, lambda doing: progress(None, doing))
    keep(passages, judged, confirm=confirm)
    return Outcome(judged)


def _from_model(passages: Passages, endpoint: Endpoint, has_agreed: bool) -> Outcome:
    sheets = sheets_of(passages, questions_of(passages, check(passages.book, time=0)))
    if not sheets:
        return Outcome()
    if not (has_agreed or endpoint.is_here):
        sending = f"This sends the book's rules, and text from {counted(len(sheets), 'section')}, to {endpoint.host}."
        if not sys.stdin.isatty():
            raise BookError(f"{sending} Nothing was sent. Add --yes to agree.")
        click.confirm(f"{sending} Send it?", abort=True, err=True)
    with status_line("Answering") as progress:
        return ask(passages, sheets, endpoint, progress)


def _send_back(passages: Passages, sheet: Path, refused: Sequence[Judged]) -> Path | None:
    """An answer is returned only once, and a sheet that somebody has begun on is left alone."""
    path = sheet.with_name(f"{sheet.stem}.returned.md")
    sheets = returned(passages, refused)
    if not sheets or sheet.stem.endswith(".returned") or next(proposals_in(text_of(path)), None):
        return None
    write_atomically(path, worksheet(passages, sheets), sources=passages.book.manuscript.sources)
    return path


def _tell(book: Book, outcome: Outcome, refused: Sequence[Judged], back: Path | None, confirm: bool) -> None:
    def say(text: str) -> None:
        click.echo(
            textwrap.fill(harmless(text), text_width(), subsequent_indent="  ", break_on_hyphens=False)
        )

    for one in refused:
        say(
            f'Refused, in {one.proposal.section}: "{shortened(one.proposal.quote or one.proposal.means)}" {one.refusal}'
        )
    accepted = len(outcome.judged) - len(refused)
    say(f"{counted(accepted, 'answer')} accepted, and {len(refused)} refused.")
    if outcome.unanswered:
        say(
            f"{counted(outcome.unanswered, 'section')} had no answer. {outcome.trouble} Run this again to go on."
        )
    if back:
        say(f"To have the refused ones tried again, hand back {back}.")
    if accepted and not confirm:
        say(
            f"They are kept in {book.manuscript.answers.path}, and count only as read. Look them over in the studio "
            "or with turnto questions, and confirm them there or with turnto answer --confirm."
        )
