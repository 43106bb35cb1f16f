"""`turnto questions`"""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from turnto.api.book import Book
from turnto.api.check import check
from turnto.api.teaching.passages import Passages
from turnto.api.teaching.questions import Question, questions_of
from turnto.api.teaching.worksheet import proposals_in, sheets_of, worksheet
from turnto.cli.options import book_argument, print_json, text_width, time_option
from turnto.control_codes import harmless
from turnto.errors import BookError
from turnto.files import write_atomically
from turnto.findings.phrasing import called, counted
from turnto.progress import status_line
from turnto.read.answers import text_of


@click.command()
@book_argument
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FILE.md", help="Write a worksheet.")
@click.option("--all", "every", is_flag=True, help="Put the rules that were read on it too, to be checked.")
@time_option("How long to look for the few answers that would prove a win.", 20)
def command(book: Book, output: Path | None, every: bool, seconds: float, as_json: bool) -> None:
    """List what only the author knows, the most useful first."""
    if output and output.resolve() not in map(Path.resolve, book.manuscript.sources):
        _refuse_to_lose(output)
    with status_line("Looking for a win") as progress:
        report = check(book, time=seconds, progress=progress)
    passages = Passages(book)
    questions = questions_of(passages, report)
    sheets = sheets_of(passages, questions, every=every) if output else {}
    if output:
        write_atomically(output, worksheet(passages, sheets), sources=book.manuscript.sources)
    if as_json:
        print_json({"questions": [_plain(one, passages) for one in questions]})
    elif output:
        click.echo(f"Wrote {output}, which asks about {counted(len(sheets), 'section')}.")
        click.echo(f"When it is filled in: turnto answer {book.manuscript.path} {output}")
    else:
        click.echo("\n".join(_lines(questions, passages)))


def _refuse_to_lose(output: Path) -> None:
    if output.suffix.lower() not in (".md", ".txt"):
        raise BookError(f"A worksheet is text, so name it {output.stem}.md.")
    if next(proposals_in(text_of(output)), None):
        raise BookError(f"{output} has answers in it, and is not written over. Choose another name.")


def _plain(question: Question, passages: Passages) -> dict[str, object]:
    return {
        "sections": question.sections,
        "text": question.text,
        "kind": question.kind,
        "proves": question.proves,
        "sentences": [{"section": run.section, "text": passages.text(run)} for run in question.runs],
    }


def _lines(questions: Sequence[Question], passages: Passages) -> Iterator[str]:
    def filled(lead: str, text: str) -> str:
        return textwrap.fill(harmless(text), text_width(), initial_indent=lead, subsequent_indent=" " * 7)

    proving = sum(one.proves for one in questions)
    for number, question in enumerate(questions, start=1):
        if proving and number in (1, proving + 1):
            these = f"These {proving}" if proving > 1 else "This one"
            yield f"{these} would prove that the book can be won:" if number == 1 else "\nThen:"
        lead = f"{number:3}. "
        if question.kind != "sentence":
            yield filled(lead, question.text)
            lead = " " * 5
        for run in question.runs:
            means = f" = {passages.of(run)[0].reading or 'Only story.'}" * (question.kind == "proposal")
            yield filled(lead, f'{_place(run.section)}: "{passages.text(run)}"{means}')
            lead = " " * 5
    advice = " Answer them in the studio, or add -o FILE.md for a worksheet."
    yield f"\n{counted(len(questions), 'question')}.{advice}" if questions else "There is nothing to ask."


def _place(section: str | None) -> str:
    return f"Section {called(section)}" if section else "Introduction"
