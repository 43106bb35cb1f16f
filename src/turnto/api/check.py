"""Find what is wrong with a book."""

from collections.abc import Callable, Sequence

from turnto.api.book import Book
from turnto.api.series.book import Series, Source, opened_together
from turnto.api.series.in_front import InFront
from turnto.findings.finding import Finding
from turnto.findings.order import settle
from turnto.links.build import count_links
from turnto.links.check import link_findings
from turnto.program.goal import Goal
from turnto.report.result import Report


def check(
    book: Source | Sequence[Source],
    *,
    goal: Goal | None = None,
    time: float = 30,
    progress: Callable[[float, str], None] | None = None,
) -> Report:
    """Check the links and the rules, and prove what can be proved in `time` seconds.

    `progress` is told the share of the proofs that is done, and what is being worked on. Several books are one
    series, in which a reader may begin with any.
    """
    book = opened_together(book)
    if isinstance(book, InFront):
        return book.own_part(check(book.whole, goal=goal, time=time, progress=progress))
    book = book.for_check if isinstance(book, Series) else book
    goal = book.known(goal or Goal())
    manuscript, compiled, graph = book.manuscript, book.compiled if time > 0 else book.outline, book.graph
    findings = (*_link_findings(book, goal), *_rule_findings(book))
    proofs = as_read = None
    if time > 0 and compiled.brief:
        from turnto.api.certainty.proofs import check_both

        if isinstance(book, Series):  # Or compiling it would use up the time that is meant for the proofs.
            _ = book.proved.compiled, book.as_read.compiled
        proofs, as_read = check_both(book, findings, goal, time, progress)
        findings = proofs.findings
    is_whole = bool(proofs and not proofs.out_of_time and not (as_read and as_read.proofs.out_of_time))
    return Report(
        sections=len(book.sections),
        links=count_links(graph),
        undecided=proofs.undecided if proofs else 0,
        unread=sum(finding.code == "unread" for finding in compiled.findings),
        findings=_settled(book, findings, is_whole),
        manuscript=manuscript,
        graph=graph,
        proofs=proofs,
        as_read=as_read,
    )


def _link_findings(book: Book, goal: Goal) -> Sequence[Finding]:
    if isinstance(book, Series):
        return book.link_findings(goal)
    return link_findings(book.manuscript, book.graph, goal.sections)


def _settled(book: Book, findings: Sequence[Finding], proved: bool) -> tuple[Finding, ...]:
    if isinstance(book, Series):
        return tuple(book.homes.settled(findings, proved))
    return settle(findings, book.manuscript.answers, proved)


def _rule_findings(book: Book) -> Sequence[Finding]:
    """A fault in the sentences that only an unconfirmed system or answer shows is found only as read."""
    findings = book.outline.findings
    faults = {finding for finding in book.readings.findings if finding.severity != "note"}
    if not faults or not book.tiers.assumptions:
        return findings
    from turnto.api.certainty.faults import softened
    from turnto.api.certainty.premises import assumptions_of

    faults.difference_update(book.tiers.proved.findings)
    unconfirmed = [one for one in assumptions_of(book) if one.kind in ("system", "answer")]
    return [
        softened(finding, [one for one in unconfirmed if one.section in (None, finding.section)])
        if finding in faults
        else finding
        for finding in findings
    ]
