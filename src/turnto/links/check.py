"""Every finding that needs only the links."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from turnto.findings.finding import Finding, Severity, Suggestion
from turnto.findings.phrasing import acceptance, answer_line, called, counted, listed
from turnto.links.broken_links import duplicate_sections, label_mismatches, missing_sections
from turnto.links.graph import Graph, Way
from turnto.links.hypertext import for_hypertext
from turnto.links.left_out import left_out
from turnto.links.notes import no_win, repairs, stale_answers
from turnto.links.quotes import opening_of
from turnto.links.reach import Island, Onward, Routes, closed_loops_in, islands_in, onward_in, reached_from
from turnto.links.stops import dead_ends
from turnto.manuscript.manuscript import Manuscript

OPEN_WORLD = 3  # So many links into the middle of other books show that those lead back into this one.
_MOST_OFFERED = 8


def link_findings(
    manuscript: Manuscript, graph: Graph, goal_sections: Collection[str] = (), open_world: bool | None = None
) -> tuple[Finding, ...]:
    """`open_world` says whether other books may link into this one. Its own links tell, if nothing else does."""
    open_world = _is_open_world(manuscript) if open_world is None else open_world
    onward = onward_in(graph)
    before = reached_from((graph.start, *graph.entrances), onward)
    routes = Routes(before)
    islands = islands_in(onward, before, manuscript.noted)
    riddles = _riddles(graph, before, any(island.entrance in manuscript.noted for island in islands))
    finishes = {*graph.endings, *graph.open_ended, *goal_sections}
    stopping = [name for name in before if not graph.leads_on(name) and name not in finishes]
    cut_off = [_unreachable(manuscript, graph, island, riddles) for island in islands]
    findings = (
        *(() if goal_sections else no_win(manuscript, graph)),
        *missing_sections(manuscript, graph, routes, [island.entrance for island in islands]),
        *duplicate_sections(manuscript, graph, routes),
        *label_mismatches(manuscript, routes),
        *(_maybe_entered_from_elsewhere(cut_off) if open_world else cut_off),
        *_secret_links(manuscript, riddles, islands, routes),
        *dead_ends(manuscript, graph, stopping, routes),
        *_traps(manuscript, graph, onward, before, routes, finishes),
        *repairs(manuscript),
        *left_out(manuscript),
        *stale_answers(manuscript),
    )
    return tuple(for_hypertext(findings, manuscript, graph))


def _riddles(graph: Graph, reached: Collection[str], ways_back_matter: bool) -> dict[str, Way]:
    """The first unanswered computed link of each section that a reader can reach."""
    kinds = ("computed", "return") if ways_back_matter else ("computed",)
    return {
        name: way
        for name, ways in graph.ways.items()
        if name in reached
        for way in reversed(ways)
        if way.kind in kinds
    }


def _unreachable(manuscript: Manuscript, graph: Graph, island: Island, riddles: dict[str, Way]) -> Finding:
    name, behind = island.entrance, len(island.sections) - 1
    section = manuscript.named[name]
    opening = opening_of(section)
    message = f"No route from the start leads to section {called(name)}"
    message += (
        f' ("{opening}{"" if opening.endswith((".", "!", "?")) or opening.isupper() else "..."}")'
        if opening
        else ""
    )
    message += (
        f", so no reader will see it, or the {counted(behind, 'section')} behind it. "
        if behind
        else ", so no reader will see it. "
    )
    if riddles:
        sections = listed(
            [called(riddle) for riddle in islice(riddles, _MOST_OFFERED + 2)], most=_MOST_OFFERED + 2
        )
        message += f"Computed links (in {sections}) were not followed: if one leads here, say so."
    else:
        message += "Add a link to it, or cut it."
    is_returned_to = name in manuscript.noted and any(way.kind == "return" for way in riddles.values())
    severity: Severity = "note" if is_returned_to else "warning"
    finding = Finding("unreachable", severity, name, message, section.place, quote=opening)
    answers = [
        Suggestion(f"Section {riddle} leads here", riddle, name, "links")
        for riddle, way in islice(riddles.items(), _MOST_OFFERED)
        if _may_be_offered(manuscript, way, name)
    ]
    if (
        manuscript.sections[0].name == graph.start
        and 2 * len(island.sections) > len(graph.ways)
        and not riddles
    ):
        answers.append(Suggestion("The book starts here", "start", name))
    return replace(finding, suggestions=(*answers, acceptance(finding)))


def _may_be_offered(manuscript: Manuscript, riddle: Way, orphan: str) -> bool:
    """Never a number that must be worked out: if the sum is wrong, taking the orphan on trust would hide it."""
    return orphan in manuscript.noted if riddle.kind == "return" else not orphan.isdecimal()


def _is_open_world(manuscript: Manuscript) -> bool:
    links = (link for section in manuscript.sections for _, link in section.links())
    return len({link.target for link in links if link.kind == "elsewhere"} - {"", "1"}) >= OPEN_WORLD


def _maybe_entered_from_elsewhere(cut_off: Sequence[Finding]) -> Iterator[Finding]:
    """Only the other books can tell, so there is nothing to warn of yet."""
    for finding in cut_off:
        said = finding.message.partition(", so no reader will see it")[0]
        message = f"{said}. This book leads into others, so it may be entered from one of them."
        yield replace(finding, severity="note", message=message)


def _secret_links(
    manuscript: Manuscript, riddles: dict[str, Way], islands: Sequence[Island], routes: Routes
) -> Iterator[Finding]:
    largest = sorted(islands, key=lambda island: -len(island.sections))
    offers = {
        way.kind: [island.entrance for island in largest if _may_be_offered(manuscript, way, island.entrance)]
        for way in {way.kind: way for way in riddles.values()}.values()
    }
    for name, way in riddles.items():
        entrances = offers[way.kind][:_MOST_OFFERED]
        message = f'In section {called(name)} you wrote "{way.words}". '
        message += "Only you know where that takes the reader, so it was not followed. "
        message += (
            f"Does it lead to {listed(entrances, 'or')}? No other route gets there."
            if entrances
            else "Work it out as a reader would, and put the section that you come to under [links] in the "
            f"answers: {answer_line(Suggestion('', name, '...', 'links'))}"
        )
        # A way back to a noted number is no fault, and is asked about only so that proofs can follow it.
        severity: Severity = "note" if way.kind == "return" else "warning"
        finding = Finding(
            "secret-link", severity, name, message, way.place, None, routes.to(name), quote=way.words
        )
        answers = (Suggestion(f"It leads to {entrance}", name, entrance, "links") for entrance in entrances)
        yield replace(finding, suggestions=(*answers, acceptance(finding, "Leave it unknown")))


def _traps(
    manuscript: Manuscript,
    graph: Graph,
    onward: Onward[str],
    before: Collection[str],
    routes: Routes,
    finishes: set[str],
) -> Iterator[Finding]:
    unknown = {
        name
        for name in before
        if any(way.target not in graph.ways or way.kind in ("elsewhere", "later") for way in graph.ways[name])
    }
    nearness = {name: at for at, name in enumerate(before)}
    for loop in closed_loops_in({name: onward[name] for name in before}, finishes | unknown):
        loop.sort(key=nearness.__getitem__)
        name, way = loop[0], graph.ways[loop[0]][0]
        circle = (
            f"Sections {listed([called(each) for each in loop])} lead only to each other"
            if len(loop) > 1
            else "It leads only to itself"
        )
        message = f"A reader who comes to section {called(name)} can never finish. {circle}"
        message += f' ("{way.words}"). ' if way.words else ". "
        message += "Add a way out, or an ending."
        finding = Finding(
            "trap",
            "warning",
            name,
            message,
            manuscript.named[name].place,
            None,
            routes.to(name),
            quote=way.words,
        )
        yield replace(finding, suggestions=(acceptance(finding),))
