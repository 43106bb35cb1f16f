"""Keep a whole check, proofs and all, through an edit that only rewords the story.

The compiler turns a paragraph of story into one `Show`, which the prover passes over. So if all else in the
manuscript and in each tier's readings is as it was, the same Program would be proved again.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import get_args

from turnto.api.book import Book
from turnto.links.check import link_findings
from turnto.manuscript.manuscript import Manuscript
from turnto.manuscript.text import Block, Paragraph, Place, paragraphs_in
from turnto.report.result import Report
from turnto.sentences.readings import Readings, Sentence
from turnto.sentences.tiers import Tier
from turnto.manuscript.moved_lines import MovedLines

# For each section with any, its reworded paragraphs as they were, by their positions in `paragraphs_in`.
Reworded = Mapping[str, Mapping[int, Paragraph]]


def kept_report(book: Book, proved: Book, report: Report) -> Report | None:
    """What checking `book` would give, from the `report` on an earlier save. None if that cannot be told."""
    old, new = proved.manuscript, book.manuscript
    is_alike = type(book) is type(proved) is Book and (book.settings, book.system) == (
        proved.settings,
        proved.system,
    )
    if not is_alike or report.proofs is None or _shape(old) != _shape(new):
        return None
    moved = MovedLines(zip(_places(old), _places(new), strict=True))
    reworded = _reworded(old, new, moved)
    if reworded is None or _is_quoted(reworded, report):
        return None
    graph = moved(report.graph)
    # These quote the words with which a section opens or closes.
    if moved(link_findings(old, report.graph)) != link_findings(new, graph):
        return None
    tiers = [(getattr(proved.tiers, tier), getattr(book.tiers, tier)) for tier in get_args(Tier)]
    distinct = {(id(then), id(now)): (then, now) for then, now in tiers}
    if moved(proved.tiers.assumptions) != book.tiers.assumptions or not all(
        _read_alike(then, now, reworded, moved) for then, now in distinct.values()
    ):
        return None
    findings, proofs, as_read = moved((report.findings, report.proofs, report.as_read))
    return replace(report, manuscript=new, graph=graph, findings=findings, proofs=proofs, as_read=as_read)


def _shape(manuscript: Manuscript) -> list[tuple[str, int]]:
    return [(section.name, len(section.body)) for section in manuscript.sections]


def _places(manuscript: Manuscript) -> Iterator[Place]:
    for section in manuscript.sections:
        yield section.place
        yield from (block.place for block in section.body)


def _reworded(old: Manuscript, new: Manuscript, moved: MovedLines) -> Reworded | None:
    """None if anything differs but the words of paragraphs that have no link and no written rule."""
    # The appendix follows the last paragraph, so nothing says how far it has moved. Its tables are in the readings.
    if moved(replace(old, sections=(), appendix=())) != replace(new, sections=(), appendix=()):
        return None
    reworded: dict[str, dict[int, Paragraph]] = {}
    for then, now in zip(old.sections, new.sections, strict=True):
        if then == now or (shifted := moved(then)) == now:
            continue
        if replace(shifted, body=now.body) != now or old.named[then.name] is not then:
            return None
        for at, (was, block) in enumerate(zip(shifted.body, now.body, strict=True)):
            if was == block:
                continue
            if not (isinstance(was, Paragraph) and _is_bare(was) and _is_bare(block)):
                return None
            reworded.setdefault(now.name, {})[len(list(paragraphs_in(now.body[:at])))] = was
    return reworded


def _is_bare(block: Block) -> bool:
    return (
        isinstance(block, Paragraph)
        and block.kind == "prose"
        and not block.links
        and all(mark.style != "rule" for mark in block.marks)
        and any(map(str.isalpha, block.text))
    )


def _is_quoted(reworded: Reworded, report: Report) -> bool:
    """A written `unread()` with no sentence of its own is known by the paragraph above it."""
    premises = [one for finding in report.findings for one in finding.rests_on]
    if report.as_read:
        premises += [*report.as_read.rests_on, *report.as_read.to_prove]
    quoted = {one.text for one in premises}
    return any(one.prose() in quoted for paragraphs in reworded.values() for one in paragraphs.values())


def _read_alike(then: Readings, now: Readings, reworded: Reworded, moved: MovedLines) -> bool:
    if moved(replace(then, sections={})) != replace(now, sections={}):
        return False
    if then.sections.keys() != now.sections.keys():
        return False
    for name, old in then.sections.items():
        new, edited = now.sections[name], reworded.get(name, ())
        if len(old) != len(new):
            return False
        for at, (was, read) in enumerate(zip(old, new, strict=True)):
            if at in edited:
                if any(one != Sentence(one.start, one.end) for one in (*was, *read)):
                    return False
            elif was != read and moved(was) != read:
                return False
    return True
