"""Every finding that needs only the links."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from turnto.findings.finding import Finding, Suggestion
from turnto.findings.phrasing import acceptance, called, counted, listed
from turnto.links.errors import duplicate_sections, label_mismatches, missing_sections
from turnto.links.graph import Graph, Way
from turnto.links.notes import no_win, repairs, stale_answers
from turnto.links.reach import Island, Onward, Routes, closed_loops_in, islands_in, onward_in, reached_from
from turnto.manuscript.manuscript import Manuscript, Section
from turnto.manuscript.text import Paragraph, Place, paragraphs_in

_QUOTED = 120  # Characters of a section's opening or close.
_MOST_OFFERED = 8


def link_findings(
    manuscript: Manuscript, graph: Graph, goal_sections: Collection[str] = ()
) -> tuple[Finding, ...]:
    onward = onward_in(graph)
    before = reached_from((graph.start, *graph.entrances), onward)
    routes = Routes(before)
    islands = islands_in(onward, before, manuscript.noted)
    riddles = _riddles(graph, before, any(island.entrance in manuscript.noted for island in islands))
    asking = list(riddles)
    finishes = {*graph.endings, *graph.open_ended, *goal_sections}
    return (
        *(() if goal_sections else no_win(manuscript, graph)),
        *missing_sections(manuscript, graph, routes, [island.entrance for island in islands]),
        *duplicate_sections(manuscript, graph, routes),
        *label_mismatches(manuscript, routes),
        *(_unreachable(manuscript, graph, island, asking) for island in islands),
        *_secret_links(manuscript, riddles, islands, routes),
        *(
            _dead_end(manuscript.named[name], routes)
            for name in before
            if not graph.ways[name] and name not in finishes
        ),
        *_traps(manuscript, graph, onward, before, routes, finishes),
        *repairs(manuscript),
        *stale_answers(manuscript),
    )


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


def _unreachable(manuscript: Manuscript, graph: Graph, island: Island, riddles: Sequence[str]) -> Finding:
    name, behind = island.entrance, len(island.sections) - 1
    section = manuscript.named[name]
    opening = _opening(section)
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
        sections = listed([called(riddle) for riddle in riddles[: _MOST_OFFERED + 2]], most=_MOST_OFFERED + 2)
        message += f"Computed links (in {sections}) were not followed: if one leads here, say so."
    else:
        message += "Add a link to it, or cut it."
    finding = Finding("unreachable", "warning", name, message, section.place, quote=opening)
    answers = [
        Suggestion(f"Section {riddle} leads here", riddle, name, "links")
        for riddle in riddles[:_MOST_OFFERED]
    ]
    if (
        manuscript.sections[0].name == graph.start
        and 2 * len(island.sections) > len(graph.ways)
        and not riddles
    ):
        answers.append(Suggestion("The book starts here", "start", name))
    return replace(finding, suggestions=(*answers, acceptance(finding)))


def _secret_links(
    manuscript: Manuscript, riddles: dict[str, Way], islands: Sequence[Island], routes: Routes
) -> Iterator[Finding]:
    largest = sorted(islands, key=lambda island: -len(island.sections))
    noted = [island for island in largest if island.entrance in manuscript.noted]
    for name, way in riddles.items():
        entrances = [
            island.entrance for island in (noted if way.kind == "return" else largest)[:_MOST_OFFERED]
        ]
        message = f'In section {called(name)} you wrote "{way.words}". '
        message += "Only you know where that takes the reader, so it was not followed. "
        message += (
            f"Does it lead to {listed(entrances, 'or')}? No other route gets there."
            if entrances
            else "Say in the answers where it leads."
        )
        finding = Finding(
            "secret-link", "warning", name, message, way.place, None, routes.to(name), quote=way.words
        )
        answers = (Suggestion(f"It leads to {entrance}", name, entrance, "links") for entrance in entrances)
        yield replace(finding, suggestions=(*answers, acceptance(finding, "Leave it unknown")))


def _dead_end(section: Section, routes: Routes) -> Finding:
    name = section.name
    close, place = _close(section)
    stops = f'stops at "{"..." * close[:1].islower()}{close}"' if close else "is empty"
    message = (
        f"Section {called(name)} {stops}, with no link onward and no words of an ending, "
        "so a reader is left stranded. Add a link, mark it TODO, or confirm that it is an ending."
    )
    suggestions = (Suggestion("It is a death", "deaths", name), Suggestion("It is a win", "wins", name))
    return Finding(
        "dead-end", "warning", name, message, place, None, routes.to(name), None, close, suggestions
    )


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


def _stretches(section: Section) -> list[tuple[Paragraph, int, str]]:
    """The section's words between its rules, each stretch with its paragraph and offset."""
    stretches = []
    for paragraph in paragraphs_in(section.body):
        rules = sorted((mark.start, mark.end) for mark in paragraph.marks if mark.style == "rule")
        edges = [0, *(edge for rule in rules for edge in rule), len(paragraph.text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if any(map(str.isalpha, words := paragraph.text[start:end])):
                stretches.append((paragraph, start, words))
    return stretches


def _opening(section: Section) -> str:
    words = next((words.strip().partition("\n")[0] for _, _, words in _stretches(section)), "")
    sentence, stop, _ = words.partition(". ")
    words = sentence + stop.strip()
    return words if len(words) <= _QUOTED // 2 else words[: _QUOTED // 2].rpartition(" ")[0].rstrip(",;:")


def _close(section: Section) -> tuple[str, Place]:
    for paragraph, start, words in _stretches(section)[-1:]:
        words = words.rstrip()
        tail = words[-_QUOTED:].rpartition("\n")[2]
        if len(tail) == _QUOTED:
            tail = tail.partition(". " if ". " in tail[:-20] else " ")[2]
        tail = tail.lstrip()
        return tail, paragraph.place_of(start + len(words) - len(tail))
    return "", section.place
