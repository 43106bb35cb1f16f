"""`turnto publish`"""

from pathlib import Path
from typing import Any

import click

from turnto.api.book import read
from turnto.api.publish import publish
from turnto.cli.options import print_json, reading_options
from turnto.control_codes import harmless
from turnto.findings.phrasing import counted
from turnto.publish.refusal import Refused
from turnto.report.as_json import finding_json

_MOST_SHOWN = 12


@click.command()
@click.argument("sources", metavar="BOOK...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    metavar="FILE",
    help="What to write: .pdf, .epub, .docx, .md, .html, or .zip for a game to upload.",
)
@click.option("--shuffle", is_flag=True, help="Scatter the sections, and rewrite every reference.")
@click.option(
    "--seed", type=int, metavar="N", help="Shuffle in another order; the same N gives the same one."
)
@click.option(
    "--keep-layout", is_flag=True, help="Renumber a copy of your own Word file, and change nothing else."
)
@click.option("--proof", is_flag=True, help="Publish in spite of errors, with the findings in the margins.")
@click.option("--cover", is_flag=True, help="Make the paperback's cover, in place of its pages.")
@click.option("--save-design", is_flag=True, help="Keep the design given with --set beside the book.")
@reading_options
def command(
    sources: tuple[str, ...], output: Path, reading: dict[str, Any], as_json: bool, **options: Any
) -> None:
    """Make a PDF, an e-book, a Word file or a game in one page.

    Several books are bound as one. The front matter gives the design, or use --set: for example
    --set printer=kdp --set trim=6x9in --set design=antique --set isbn=NUMBER --set cover=FILE.

    Exits with 1 if the book is refused for its errors.
    """
    # Where to start, and a file of answers, can only be about one book.
    others = {**reading, "answers": None, "start": None}
    books = [read(source, **(others if at else reading)) for at, source in enumerate(sources)]
    try:
        published = publish(books, output, **options)
    except Refused as refusal:
        for finding in refusal.findings[:_MOST_SHOWN]:
            line = f"line {finding.place.line}: " if finding.place.line else ""
            _complain(f"{line}error [{finding.code}] {finding.message}")
        _complain(str(refusal))
        if as_json:
            findings = list(map(finding_json, refusal.findings))
            print_json(
                {"numbers": {}, "pages": {}, "notices": [], "refused": str(refusal), "findings": findings}
            )
        raise SystemExit(1) from refusal
    for note in (*published.notes, *published.notices):
        _complain(note)
    if as_json:
        files = list(map(str, published.files))
        print_json(
            {
                "numbers": published.numbers,
                "pages": published.pages,
                "files": files,
                "notes": published.notes,
                "notices": published.notices,
            }
        )
        return
    click.echo(
        f"Wrote {output}: {'the cover' if options['cover'] else counted(len(published.numbers), 'section')}."
    )
    for path in published.files[1:]:
        click.echo(f"Wrote {path}.")


def _complain(text: str) -> None:
    click.echo("\n".join(map(harmless, text.split("\n"))), err=True)
