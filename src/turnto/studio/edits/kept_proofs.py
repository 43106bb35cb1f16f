"""Keep the proofs that an edit cannot have touched: all of them, if it changed no rule and no link."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace

from turnto.api.book import Book
from turnto.findings.finding import Finding
from turnto.links.build import graph_of
from turnto.links.check import link_findings
from turnto.links.reach import reached_from
from turnto.manuscript.text import Place
from turnto.report.result import Report
from turnto.studio.edits.differences import Differences

# Each says what readers can or cannot do on their way to one section, whatever lies beyond it.
_OF_THE_WAY_THERE = ("dead-choice", "dead-end", "assertion", "unreachable")
_OPENING = 30  # Characters. A message may cut a quotation short.


def kept_report(book: Book, proved: Book, report: Report, edit: Differences) -> Report | None:
    """What checking `book` would give, from the `report` on an earlier save. None if that cannot be told."""
    old, new, moved = proved.manuscript, book.manuscript, edit.moved
    if edit.changed or report.proofs is None or proved.sections != book.sections:
        return None
    results = report.findings, report.proofs, report.as_read
    if _is_outdated((results, proved.compiled.rule_ways), edit):
        return None
    if not moved.gives(_remarks(proved), _remarks(book)):
        return None
    graph = graph_of(new, moved(proved.compiled.rule_ways))
    # These quote the words with which a section opens or closes.
    if not moved.gives(link_findings(old, report.graph), link_findings(new, graph)):
        return None
    findings, proofs, as_read = moved(results)
    return replace(report, manuscript=new, graph=graph, findings=findings, proofs=proofs, as_read=as_read)


def kept_findings(book: Book, proved: Book, report: Report, edit: Differences) -> list[Finding]:
    """Those about sections to which no changed one leads. `book` is compiled for this."""
    if (in_play := _in_play(book)) is None or in_play != _in_play(proved):
        return []
    tiers = [one for each in (proved, book) for one in (each, each.proved, each.as_read)]
    graphs = [one.graph for one in tiers]
    visited = {name for one in tiers for name, rules in one.compiled.rule_ways.items() if rules.comes_back}
    onward: dict[str, list[str]] = {name: [] for graph in graphs for name in graph.ways}
    changed, come_or_gone = set(edit.changed), set(book.sections) ^ set(proved.sections)
    for graph in {id(one): one for one in graphs}.values():
        for name, ways in graph.ways.items():
            if any(way.kind in ("computed", "return", "later") for way in ways):
                return []  # A reader may get anywhere by it.
            onward[name] += (way.target for way in ways if way.target in graph.ways)
            for target in visited.intersection(way.target for way in ways):
                onward[target].append(name)  # The flowchart shows no way back from a visit.
            changed.update(name for way in ways if way.target in come_or_gone)
    touched = {None, *reached_from(changed, onward)}
    return [
        edit.moved(one)
        for one in report.findings
        if one.code in _OF_THE_WAY_THERE
        and one.section not in touched
        and one.target not in edit.changed
        and not _is_outdated(one, edit)
    ]


def _remarks(book: Book) -> object:
    """What the readings say of the sections, beside their sentences."""
    tiers = book.tiers
    each = tuple(
        (one.fights, one.findings, one.cases, one.wordings)
        for one in (tiers.shown, tiers.proved, tiers.as_read)
    )
    return each, tiers.assumptions


def _in_play(book: Book) -> object:
    """What a rule that was not read may change depends on these, wherever in the book they are named."""
    found = []
    for tier in (book, book.proved, book.as_read):
        if not tier.compiled.brief:
            return None
        lasting = {name for name, one in tier.compiled.brief.variables.items() if one.role != "local"}
        found.append((lasting, {use.name for use in tier.compiled.uses if use.how == "given"}))
    return found


def _is_outdated(result: object, edit: Differences) -> bool:
    """Whether it quotes words that have gone, or points into a paragraph whose words have shifted."""
    if not edit.reworded and not edit.shifted:
        return False
    openings = [words[:_OPENING] for words in edit.reworded if words]
    lines = {
        (place.file, place.line)
        for one in edit.shifted
        for place in (one.place, *(origin for _, origin in one.origins))
    }
    return any(
        (leaf.file, leaf.line) in lines if isinstance(leaf, Place) else any(one in leaf for one in openings)
        for leaf in set(_leaves(result))
    )


def _leaves(value: object) -> Iterator[str | Place]:
    if isinstance(value, str | Place):
        yield value
    elif isinstance(value, dict):
        yield from _leaves(tuple(value.values()))
    elif isinstance(value, tuple | list):
        for part in value:
            yield from _leaves(part)
    elif is_dataclass(value):
        yield from _leaves([getattr(value, one.name) for one in fields(value) if one.compare])
