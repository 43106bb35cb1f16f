"""Set aside the loops that plainly hold nobody, so that only the rest need a search."""

from collections.abc import Iterator

from turnto.links.reach import loops_in
from turnto.program.expression import TRUE
from turnto.prove.model.graph import Edge, Model
from turnto.prove.model.value_sets import gains_of
from turnto.prove.queries.reachability import Prover


def loops_of(prover: Prover) -> list[list[int]]:
    """Those that might hold a reader. The smallest come first."""
    model, loops = prover.model, []
    for loop in model.loops:
        prover.clock.tick()
        inside = _without_plain_exits(model, set(loop))
        edges = [
            edge for node in loop if node in inside for edge in model.leaving[node] if edge.target in inside
        ]
        for part, within in _loops_among(edges):
            is_one_section = all(edge.enters is None for edge in within)
            loops += (
                [rest for rest, _ in _loops_among(_repeatable(prover, within))] if is_one_section else [part]
            )
    return sorted(loops, key=len)


def _loops_among(edges: list[Edge]) -> Iterator[tuple[list[int], list[Edge]]]:
    leaving: dict[int, list[Edge]] = {node: [] for edge in edges for node in (edge.source, edge.target)}
    for edge in edges:
        leaving[edge.source].append(edge)
    for loop in loops_in({node: [edge.target for edge in own] for node, own in leaving.items()}):
        nodes = set(loop)
        if within := [edge for node in loop for edge in leaving[node] if edge.target in nodes]:
            yield loop, within


def _repeatable(prover: Prover, edges: list[Edge]) -> list[Edge]:
    """An edge that uses up something which none of them gives back is taken only so often, as in emptying a pack."""
    gains = [gains_of(edge, prover.sets[edge.source], prover.fields) for edge in edges]
    restored = {
        name
        for edge, own in zip(edges, gains, strict=True)
        for name in edge.writes
        if name not in own or own[name][1] > 0
    }
    return [
        edge
        for edge, own in zip(edges, gains, strict=True)
        if not any(most < 0 and name not in restored for name, (_, most) in own.items())
    ]


def _without_plain_exits(model: Model, inside: set[int]) -> set[int]:
    """A reader can leave from a node if one way out is always open, or if every way leads out.

    An action is open only while some link is, so it holds nobody.
    """
    ways = {node: [edge for edge in model.leaving[node] if not edge.is_action] for node in inside}
    staying = {node: len(own) for node, own in ways.items()}
    out = [edge for own in ways.values() for edge in own if edge.target not in inside]
    left = [node for node, count in staying.items() if not count]
    while out or left:
        if left:
            if (node := left.pop()) in inside:
                inside.remove(node)
                out += (edge for edge in model.arriving[node] if edge.source in inside and not edge.is_action)
        else:
            edge = out.pop()
            staying[edge.source] -= 1
            if not staying[edge.source] or edge.sure == TRUE:
                left.append(edge.source)
    return inside
