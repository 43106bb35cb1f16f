"""Decide each section's number."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import count

from turnto.findings.phrasing import called, listed
from turnto.links.graph import Graph
from turnto.manuscript.manuscript import Manuscript
from turnto.publish.edition.design import Design
from turnto.publish.numbering.spread_apart import Scatter, length_of
from turnto.publish.refusal import Refused


def unwritten(graph: Graph) -> set[str]:
    """The numbers that links lead to and no section has. Giving one out would hide the fault."""
    ways = (way for ways in graph.ways.values() for way in ways if way.kind != "elsewhere")
    return {way.target for way in ways if way.target.isdecimal() and way.target not in graph.ways}


def in_order(manuscript: Manuscript, graph: Graph) -> dict[str, str]:
    """Numbered sections keep their numbers. Named ones take those that are free, the start first."""
    numbers = {name: name for name in graph.ways if name.isdecimal()}
    free = free_numbers({*numbers, *unwritten(graph)})
    for name in (manuscript.start, *graph.ways):
        if name not in numbers:
            numbers[name] = next(free)
    return {name: numbers[name] for name in graph.ways}


def free_numbers(taken: Set[str], first: int = 1) -> Iterator[str]:
    return (str(number) for number in count(first) if str(number) not in taken)


def cannot_move(manuscript: Manuscript) -> set[str]:
    """The sections whose numbers a reader works out, works from, or is told to note."""
    ends = {name for source, targets in manuscript.answers.links.items() for name in (source, *targets)}
    for section in manuscript.sections:
        ends.update(
            name for _, link in section.links() if link.secret for name in (section.name, link.target)
        )
    return {*ends, *manuscript.noted} & manuscript.named.keys()


def unlinked(graph: Graph) -> list[str]:
    """Numbered sections that nothing leads to. A reader may be meant to work the number out."""
    targets = {way.target for name, ways in graph.ways.items() for way in ways if way.target != name}
    return [name for name in graph.ways if name.isdecimal() and name not in targets and name != graph.start]


def refuse_unsettled(manuscript: Manuscript) -> None:
    unsettled = {
        section.name: paragraph.text[link.start : link.end]
        for section in manuscript.sections
        for paragraph, link in section.links()
        if link.kind == "computed" and section.name not in manuscript.answers.links
    }
    if unsettled:
        file = manuscript.answers.path.name if manuscript.answers.path else "the answers file"
        raise Refused(
            f"{manuscript.path} cannot be renumbered yet. Its reader works out where to turn, and a new number "
            "there would break the puzzle:\n"
            + "".join(f'  section {name}: "{words}"\n' for name, words in unsettled.items())
            + f"Say where each leads in {file}, and those sections will keep their numbers:\n  [links]\n"
            + "\n".join(f'  "{name}" = ["the section that it leads to"]' for name in unsettled)
        )


def doubt_notices(manuscript: Manuscript, doubted: Mapping[str, tuple[str | None, str]]) -> Iterator[str]:
    """`doubted` is from `doubts`."""
    said: dict[tuple[str | None, str], list[str]] = defaultdict(list)
    for name, doubt in doubted.items():
        said[doubt] += [name] if name != manuscript.start else []
    if lines := [
        f'\n  {listed(names)}: "{words}", {f"in section {called(where)}" if where else "outside the sections"}'
        for (where, words), names in said.items()
        if names
    ]:
        yield (
            "These sections kept their numbers, because the text has a number that may or may not mean them. "
            'If it does, write "turn to" or "section" before it, and it will be renumbered too. '
            "A range cannot be, and the middle of a long one has moved." + "".join(lines)
        )


def shuffled(
    manuscript: Manuscript,
    graph: Graph,
    design: Design,
    seed: int,
    saved: Mapping[str, str],
    doubted: Iterable[str],
) -> dict[str, str]:
    """A section in `saved` keeps that number, unless one that cannot move needs it."""
    usual = in_order(manuscript, graph)
    pinned = {section.name for section in manuscript.sections if section.pinned}
    staying = {manuscript.start, *pinned, *cannot_move(manuscript), *unlinked(graph), *doubted}
    fixed = {name: usual[name] for name in staying}
    taken = {*fixed.values(), *unwritten(graph)}
    for name, number in saved.items():
        if name in usual and name not in fixed and number not in taken:
            fixed[name] = number
            taken.add(number)
    moving = [name for name in usual if name not in fixed]
    spare = sorted(set(usual.values()) - taken, key=int)[: len(moving)]
    numbers = {**fixed, **dict(zip(moving, spare, strict=True))}
    order = sorted(numbers, key=lambda name: int(numbers[name]))
    lengths = {name: length_of(section, design) for name, section in manuscript.named.items()}
    links = [
        (name, way.target) for name, ways in graph.ways.items() for way in ways if way.kind != "elsewhere"
    ]
    scattered = Scatter(order, fixed.keys(), lengths, links, seed).order()
    new = dict(zip(scattered, (numbers[name] for name in order), strict=True))
    return {name: new[name] for name in usual}
