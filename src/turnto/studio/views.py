"""The studio's own parts of the page, as data."""

import json
from dataclasses import replace

from turnto.api.book import Book
from turnto.api.explain import explain
from turnto.api.series.in_front import as_played
from turnto.api.teaching.of_findings import questions_about
from turnto.publish.formats.playable import player_data
from turnto.report.result import Report
from turnto.report.view import View, finding_view, findings_view, suggestion_view
from turnto.studio.changes import Standing, identity
from turnto.studio.one_click_answers import given


def check_view(report: Report, standing: Standing) -> View:
    manuscript = report.manuscript
    view = findings_view(replace(report, findings=standing.findings))
    for shown, finding in zip(view["findings"], standing.findings, strict=True):
        shown |= {"new": identity(finding) in standing.new, "waiting": identity(finding) in standing.waiting}
    index = {finding: at for at, finding in enumerate(standing.findings)}
    return view | {
        "mended": [finding_view(finding, manuscript) for finding in standing.mended],
        "setAside": len(standing.set_aside),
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


def player_view(book: Book) -> str:
    book = as_played(book)
    data = player_data(book.program(), book.manuscript, settings=book.settings)
    return json.dumps({**data, "path": str(book.manuscript.path)})


def readings_view(book: Book, section: str) -> list[View]:
    (passage,) = explain(book, section).passages
    return [{"text": line.text, "kind": line.kind, "rule": line.rule} for line in passage.lines]
