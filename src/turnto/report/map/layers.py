"""Give each section a layer, so that the story runs down the page, and cut the book into readable pieces."""

from collections import Counter
from collections.abc import Iterator

from turnto.links.reach import Onward, loops_in

LONGEST_LINE = 18  # In layers. This also keeps the work in step with the number of links.
_WIDEST = 40  # Sections side by side, past which hubs are cut loose from their spokes.
_HUB = 8
_REGION = 30
_TALLEST = 44
_SCRAP = 6  # A piece no larger than this is not worth cutting off.
_NESTED_LOOPS = 6


def pieces_of(links: Onward[str]) -> Iterator[dict[str, int]]:
    """Each piece's sections, with their layers. `links` must be in the order in which a reader meets them."""
    parts = _apart(_without_loops(links))
    for narrowed, widest in ((_without_hubs, _WIDEST), (_in_regions, 2 * _WIDEST)):
        parts = [
            smaller
            for part in parts
            for smaller in (_apart(narrowed(part)) if _width(part) > widest else [part])
        ]
    for part in parts:
        yield from _columns(part)


def _apart(forward: Onward[str]) -> list[Onward[str]]:
    return [{name: forward[name] for name in group} for group in _joined(forward)]


def _width(forward: Onward[str]) -> int:
    return max(Counter(_layers(forward).values()).values())


def _without_loops(links: Onward[str]) -> dict[str, list[str]]:
    """Drop the links back to each loop's entrance, from the outermost loop inwards.

    Dropping every link to a section met earlier would also drop those that merely rejoin a shorter path,
    so that is the last resort, for a real tangle.
    """
    met = {name: index for index, name in enumerate(links)}
    forward = {name: [target for target in targets if target != name] for name, targets in links.items()}
    for depth in range(_NESTED_LOOPS + 1):
        loops = [set(loop) for loop in loops_in(forward) if len(loop) > 1]
        if not loops:
            break
        for loop in loops:
            entrance = min(met[name] for name in loop)
            for name in loop:
                last = met[name] if depth == _NESTED_LOOPS else entrance
                forward[name] = [to for to in forward[name] if to not in loop or met[to] > last]
    return forward


def _reversed(links: Onward[str]) -> dict[str, list[str]]:
    sources: dict[str, list[str]] = {name: [] for name in links}
    for name, targets in links.items():
        for target in targets:
            sources[target].append(name)
    return sources


def _in_order(forward: Onward[str]) -> list[str]:
    """Each section before those that it leads to."""
    return [name for (name,) in loops_in(forward)]


def _layers(forward: Onward[str]) -> dict[str, int]:
    """As high as each section can stand, then lower where that shortens more lines than it stretches."""
    in_order, sources = _in_order(forward), _reversed(forward)
    layers = dict.fromkeys(forward, 0)
    for name in in_order:
        for target in forward[name]:
            layers[target] = max(layers[target], layers[name] + 1)
    for name in reversed(in_order):
        if len(forward[name]) > len(sources[name]):
            layers[name] = min(layers[target] for target in forward[name]) - 1
    return layers


def _joined(links: Onward[str]) -> list[list[str]]:
    """The groups that hang together, whichever way their links run, each in the order of `links`."""
    sources = _reversed(links)
    group_of: dict[str, list[str]] = {}
    groups: list[list[str]] = []
    for root in links:
        if root not in group_of:
            groups.append([])
            group_of[root] = groups[-1]
            queue = [root]
            for name in queue:
                for other in (*links[name], *sources[name]):
                    if other not in group_of:
                        group_of[other] = groups[-1]
                        queue.append(other)
        group_of[root].append(root)
    return groups


def _without_hubs(forward: Onward[str]) -> dict[str, list[str]]:
    sources = _reversed(forward)
    cut = {
        name: [to for to in targets if len(targets) < _HUB and len(sources[to]) < _HUB]
        for name, targets in forward.items()
    }
    return _with_scraps(cut, forward, sources)


def _in_regions(forward: Onward[str]) -> dict[str, list[str]]:
    """For a book that is wide without any hub: cut the tree of first ways in into branches of a fair size."""
    parent = {name: sources[0] for name, sources in _reversed(forward).items() if sources}
    in_order = _in_order(forward)
    size = dict.fromkeys(forward, 1)
    for name in reversed(in_order):
        if size[name] >= _REGION:
            parent.pop(name, None)
        elif name in parent:
            size[parent[name]] += size[name]
    region: dict[str, str] = {}
    for name in in_order:
        region[name] = region[parent[name]] if name in parent else name
    return {name: [to for to in targets if region[to] == region[name]] for name, targets in forward.items()}


def _with_scraps(
    cut: dict[str, list[str]], forward: Onward[str], sources: Onward[str]
) -> dict[str, list[str]]:
    """Hang each scrap back on a section that leads to it."""
    for group in _joined(cut):
        if len(group) <= _SCRAP:
            ways_in = ((source, name) for name in group for source in sources[name] if source not in group)
            source, name = next(ways_in, (None, ""))
            if source is not None and len(forward[source]) < 2 * _HUB:
                cut[source].append(name)
    return cut


def _columns(forward: Onward[str]) -> Iterator[dict[str, int]]:
    """A long story is cut where the fewest lines cross, into columns that can stand side by side."""
    layers = _layers(forward)
    crossing: list[set[str]] = [set() for _ in range(max(layers.values()) + 1)]
    for name, targets in forward.items():
        for target in targets:
            if forward[target] and layers[target] - layers[name] <= LONGEST_LINE:
                for layer in range(layers[name] + 1, layers[target] + 1):
                    crossing[layer].add(target)
    column_of: list[int] = []  # For each layer, the top layer of its column.
    while len(crossing) - (top := len(column_of)) > _TALLEST:
        cuts = range(top + _TALLEST // 2, min(top + _TALLEST, len(crossing) - _TALLEST // 3))
        column_of += [top] * (min(reversed(cuts), key=lambda layer: len(crossing[layer])) - top)
    column_of += [top] * (len(crossing) - top)

    def kept(name: str, target: str) -> bool:
        above, below = layers[name], layers[target]
        return column_of[above] == column_of[below] and below - above <= LONGEST_LINE

    cut = {name: [to for to in targets if kept(name, to)] for name, targets in forward.items()}
    cut = _with_scraps(cut, forward, _reversed(forward))
    return map(_layers, _apart(cut))
