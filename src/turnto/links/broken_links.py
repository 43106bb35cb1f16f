"""Links to nowhere, names used twice, and links that show the wrong number."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from turnto.findings.finding import Finding, Severity
from turnto.findings.phrasing import called, listed
from turnto.links.build import clause_of
from turnto.links.graph import Graph, Way
from turnto.links.reach import Routes
from turnto.manuscript.manuscript import Manuscript, Section
from turnto.manuscript.text import Place, paragraphs_in
from turnto.read.pages.ocr.damage import slips_of

_WORD_BOOKMARK = re.compile(r"_(?:Ref|Toc|Hlk)\d+|__Ref\w+")
_MOST_NAME_SEARCHES = 20  # Each compares a name with every section's.


def missing_sections(
    manuscript: Manuscript, graph: Graph, routes: Routes, orphans: Sequence[str]
) -> Iterator[Finding]:
    guess = _Guesser(graph, orphans)
    for name, ways in graph.ways.items():
        broken: dict[str, Way] = {}
        for way in ways:
            if way.target not in graph.ways and way.kind in ("plain", "maybe", "later"):
                broken.setdefault(way.target, way)
        for way in broken.values():
            yield _missing(name, way, routes.to(name), guess)
    for paragraph in list(paragraphs_in(manuscript.introduction))[-1:]:
        for link in paragraph.links:
            if link.kind == "plain" and link.target and link.target not in graph.ways:
                way = Way(
                    link.target,
                    link.kind,
                    clause_of(paragraph, link),
                    paragraph.place_of(link.start),
                    link.repaired,
                )
                yield _missing(None, way, (), guess)


def _missing(section: str | None, way: Way, route: tuple[str, ...], guess: "_Guesser") -> Finding:
    where = f"In section {called(section)}" if section else "In the introduction"
    wrote = f'{where} you wrote "{way.words}"' if way.words else f"{where} there is a link"
    if not way.target:
        message = f"{wrote}, but the link is blank, so a reader who takes it has nowhere to go. Fill it in."
    elif _WORD_BOOKMARK.fullmatch(way.target):
        message = (
            f"{wrote}, but the place that this cross-reference points to has been deleted, "
            "so it leads nowhere. Insert the cross-reference again."
        )
    else:
        message = (
            f"{wrote}, but there is no section {called(way.target)}, "
            f"so a reader who goes that way finds nothing. {guess(way.target)}"
        )
    if way.repaired and way.target:
        message += " The number may have been misread."
    severity: Severity = "warning" if way.repaired else "error"
    return Finding(
        "missing-section", severity, section, message, way.place, way.target, route, quote=way.words
    )


class _Guesser:
    """Says where a broken link was probably meant to go."""

    def __init__(self, graph: Graph, orphans: Sequence[str]) -> None:
        self.names = {name.casefold(): name for name in graph.ways}
        self.orphans = set(orphans)
        self.searches = 0

    def __call__(self, target: str) -> str:
        if target.isdecimal():
            likely = sorted(self.orphans.intersection(slips_of(target)), key=int)
        else:
            self.searches += 1
            near = (
                get_close_matches(target.casefold(), self.names, 1, 0.7)
                if self.searches <= _MOST_NAME_SEARCHES
                else []
            )
            likely = [self.names[name] for name in near]
        if not likely:
            return "Write it, or change the link."
        question = f"Did you mean {listed([called(name) for name in likely], 'or')}?"
        return f"{question} Nothing leads there yet." if self.orphans.issuperset(likely) else question


def duplicate_sections(manuscript: Manuscript, graph: Graph, routes: Routes) -> Iterator[Finding]:
    doubtful = {repair.section for repair in manuscript.repairs if repair.read_as == repair.section}
    wanted = {way.target for ways in graph.ways.values() for way in ways} - graph.ways.keys()
    previous: Section | None = None
    for section in manuscript.sections:
        name, first = section.name, manuscript.named[section.name]
        if first is not section:
            following = str(int(previous.name) + 1) if previous and previous.name.isdecimal() else None
            if following in wanted:
                advice = f"Should this one be {following}? Links lead there, and it is missing."
            else:
                advice = f"Give one of them another {'number' if name.isdecimal() else 'name'}."
            message = (
                f"There is already a section {called(name)}{_at(first.place)}, "
                f"so a reader who is sent there cannot tell which to read. {advice}"
            )
            severity: Severity = "warning" if name in doubtful or manuscript.scanned else "error"
            yield Finding(
                "duplicate-section",
                severity,
                name,
                message,
                section.place,
                None,
                routes.to(name),
                quote=section.heading,
            )
        previous = section


def _at(place: Place) -> str:
    where = f", on page {place.page}" if place.page else f", at line {place.line}" if place.line else ""
    return f"{where} of {place.file}" if where and place.file else where


def label_mismatches(manuscript: Manuscript, routes: Routes) -> Iterator[Finding]:
    for section in manuscript.sections:
        for paragraph, link in section.links():
            label = paragraph.text[link.start : link.end]
            if label == link.target or link.kind == "elsewhere" or link.target not in manuscript.named:
                continue
            shown = label.strip(" .,;:()[]§#").lstrip("0")
            if shown.isdecimal() and link.target.isdecimal() and shown != link.target.lstrip("0"):
                quote = clause_of(paragraph, link)
                message = (
                    f'In section {section.name} you wrote "{quote}", but the link goes to {link.target}. '
                    f"A reader on paper turns to {shown}, and one who clicks lands on {link.target}. "
                    "Change whichever is wrong."
                )
                yield Finding(
                    "label-mismatch",
                    "warning" if link.repaired else "error",
                    section.name,
                    message,
                    paragraph.place_of(link.start),
                    link.target,
                    routes.to(section.name),
                    quote=quote,
                )
