"""The studio's own parts of the page, as data."""

import json
from collections.abc import Mapping
from dataclasses import replace

from turnto.api.book import Book
from turnto.publish.playable import player_data
from turnto.report.result import Report
from turnto.report.view import View, finding_view, findings_view, suggestion_view
from turnto.studio.changes import Standing, identity
from turnto.studio.questions import given, questions_about


def check_view(report: Report, standing: Standing) -> View:
    manuscript = report.manuscript
    view = findings_view(replace(report, findings=standing.findings))
    for shown, finding in zip(view["findings"], standing.findings, strict=True):
        shown |= {"new": identity(finding) in standing.new, "waiting": identity(finding) in standing.waiting}
    index = {finding: at for at, finding in enumerate(standing.findings)}
    return view | {
        "mended": [finding_view(finding, manuscript) for finding in standing.mended],
        "questions": [
            {
                "text": question.text,
                "finding": index[question.finding],
                "answers": [suggestion_view(answer) for answer in question.answers],
                "typed": question.typed and suggestion_view(question.typed),
                "opens": question.opens,
            }
            for question in questions_about(standing.findings, report.graph)
        ],
        "answers": [suggestion_view(answer) for answer in given(manuscript.answers)],
    }


def index_view(book: Book) -> list[View] | None:
    """Where each keyword, thing and skill is given, tested and lost. None if the rules have an error."""
    if (program := book.compiled.program) is None:
        return None
    uses: dict[str, Mapping[str, dict[str | None, None]]] = {}
    for use in book.compiled.uses:
        uses.setdefault(use.name, {"given": {}, "tested": {}, "lost": {}})[use.how][use.section] = None
    entries = []
    for name, places in uses.items():
        variable = program.variables.get(name)
        label = (variable and variable.label) or name.removeprefix("has:")
        role = variable.role if variable else "thing"
        entries.append({"label": label, "role": role, **{how: list(found) for how, found in places.items()}})
    return sorted(entries, key=lambda entry: str(entry["label"]).casefold())


def player_view(book: Book) -> str:
    return json.dumps(player_data(book.program(), book.manuscript, settings=book.settings))


def readings_view(book: Book, section: str) -> list[View]:
    return []
