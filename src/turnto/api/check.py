"""Find what is wrong with a book."""

from collections.abc import Callable
from os import PathLike

from turnto.api.book import Book, opened
from turnto.findings.order import settle
from turnto.links.build import count_links
from turnto.links.check import link_findings
from turnto.program.goal import Goal
from turnto.report.result import Report


def check(
    book: Book | str | PathLike[str],
    *,
    goal: Goal | None = None,
    time: float = 30,
    progress: Callable[[float, str], None] | None = None,
) -> Report:
    """Check the links and the rules, and prove what can be proved in `time` seconds.

    `progress` is told the share of the proofs that is done, and what is being worked on.
    """
    book = opened(book)
    goal = book.known(goal or Goal())
    manuscript, compiled, graph = book.manuscript, book.compiled, book.graph
    findings = (*link_findings(manuscript, graph, goal.sections), *compiled.findings)
    proofs = None
    if time > 0 and compiled.program:
        from turnto.prove.book import prove_book

        proofs = prove_book(manuscript, graph, compiled, findings, goal, time, progress)
        findings = proofs.findings
    return Report(
        sections=len(book.sections),
        links=count_links(graph),
        undecided=proofs.undecided if proofs else 0,
        unread=sum(finding.code == "unread" for finding in compiled.findings),
        findings=tuple(settle(findings, manuscript.answers, proved=bool(proofs and not proofs.out_of_time))),
        manuscript=manuscript,
        graph=graph,
        proofs=proofs,
    )
