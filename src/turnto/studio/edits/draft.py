"""One save of the open book, and what the page is told of it at each stage."""

from dataclasses import dataclass, field, replace

from turnto.api.book import Book
from turnto.api.teaching.passages import Passages
from turnto.report.result import AsRead, Report
from turnto.report.view import View
from turnto.studio.changes import Standing, after_reading, identity
from turnto.studio.edits.sure_links import sure_links
from turnto.studio.open_book import Stamp, Subject
from turnto.studio.teaching.views import teaching_view
from turnto.studio.teaching.wording import for_the_page, with_english_readings
from turnto.studio.views import check_view


@dataclass(frozen=True, slots=True)
class Draft:
    subject: Subject
    book: Book
    report: Report
    standing: Standing
    systems_at: Stamp  # A system is read with the sentences, so a change to it does not show in `book`.
    passages: Passages
    teaching: View = field(default_factory=dict)  # As the page has it, with the findings of `standing`.


def full_views(draft: Draft, as_read: AsRead | None) -> View:
    """They go together, since a question names its finding by position."""
    check = with_english_readings(check_view(draft.report, draft.standing), draft.passages)
    report = replace(draft.report, findings=draft.standing.findings, as_read=as_read)
    return {"check": for_the_page(check), "teaching": teaching_view(draft.passages, report)}


def first_views(book: Book, last: Draft) -> View:
    """What the links alone make sure of, before any sentence is read."""
    links, manuscript = sure_links(book, last.book), book.manuscript
    standing = after_reading(links.findings, links.settles, last.standing, manuscript.answers)
    here = (one for one in standing.findings if one.section is None or one.section in manuscript.named)
    report = replace(last.report, manuscript=manuscript, graph=links.graph, proofs=None, as_read=None)
    return interim_views(report, replace(standing, findings=tuple(here)), last)


def interim_views(report: Report, standing: Standing, last: Draft) -> View:
    """New findings with the last save's questions, since asking anew needs the compiled rules."""
    check = with_english_readings(check_view(report, standing), last.passages)
    asked = {identity(standing.findings[one["finding"]]): one["finding"] for one in check["questions"]}
    questions = [
        one if one["finding"] is None else one | {"finding": asked[key]}
        for one in last.teaching["questions"]
        if one["finding"] is None or (key := identity(last.standing.findings[one["finding"]])) in asked
    ]
    return {"check": for_the_page(check), "teaching": last.teaching | {"questions": questions}}
