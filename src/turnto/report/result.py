"""The result of checking a book."""

from dataclasses import dataclass

from turnto.findings.finding import Finding
from turnto.links.graph import Graph
from turnto.manuscript.manuscript import Manuscript
from turnto.prove.proofs import Proofs


@dataclass(frozen=True, slots=True)
class Report:
    sections: int
    links: int
    undecided: int  # Questions that the proofs left open.
    unread: int  # Sentences that look like rules, and were not understood.
    findings: tuple[Finding, ...]
    manuscript: Manuscript
    graph: Graph
    proofs: Proofs | None  # None with no time for them, or where the rules do not compile.
