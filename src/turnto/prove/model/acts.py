"""Find the variables that mark a book's acts, and fold them into the location.

Where a master hub routes the reader by the act, every act seems to lead to every other, and the searches drown.
With a copy of the graph for each act, they do not.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from turnto.links.reach import loops_in
from turnto.program.constructors import given
from turnto.program.expression import FALSE, Binary, Const, Expr, names_in, parts_of
from turnto.prove.model.graph import START, UNSURE, WIN, Edge, Model, numbered
from turnto.prove.queries.time_budget import Clock

MOST_ACTS = 12
_TRIALS = 8

Known = tuple[tuple[str, int], ...]
Spot = tuple[int, Known, Known]  # A node, the act, and what is known of the routing section's own locals.
Walk = list[tuple[Spot, Edge, Spot]]


@dataclass(frozen=True, slots=True)
class Acts:
    names: tuple[str, ...]  # In order of play.
    of_node: Mapping[int, str]


def fold_acts(model: Model, clock: Clock) -> tuple[Model, Acts | None]:
    for router, names in _routers(model)[:_TRIALS]:
        clock.tick()
        walk = _walk(model, router, names)
        if walk and (order := _acts_in(walk)):
            return _folded(model, walk, order)
    return model, None


def _markers(model: Model) -> set[str]:
    """Keywords and small numbers whose changes depend on nothing else."""
    markers = {
        name
        for name, each in model.variables.items()
        if each.role in ("keyword", "state", "stat") and each.length is None
    }
    edges = model.kinds
    for edge in edges:
        markers -= {draw.name for draw in edge.draws}
        markers -= {assign.name for assign in edge.assigns if not assign.reads() <= {assign.name}}
    # What is counted both up and down is a supply.
    moves = {
        (assign.name, (part.op == "+") == (part.right.value > 0))
        for edge in edges
        for assign in edge.assigns
        if assign.name in markers
        for part in parts_of(assign.values[0])
        if isinstance(part, Binary) and part.op in "+-" and isinstance(part.right, Const)
    }
    return {name for name in markers if not {(name, True), (name, False)} <= moves}


def _routers(model: Model) -> list[tuple[str, tuple[str, ...]]]:
    """Sections on a loop that test markers which the loop changes, the likeliest first."""
    markers = _markers(model)
    ways_in = Counter(enters for enters, _ in {(edge.enters, edge.section) for edge in model.edges})
    scored = []
    for loop in model.loops:
        inside = set(loop)
        edges = [edge for node in loop for edge in model.leaving[node]]
        if not any(edge.enters is not None and edge.target in inside for edge in edges):
            continue
        changed = markers.intersection(frozenset().union(*{edge.writes for edge in edges}))
        tests: dict[str, Counter[str]] = {}
        for edge in edges:
            if edge.section is not None:
                own = tests.get(edge.section) or tests.setdefault(edge.section, Counter())
                if read := changed & edge.reads:
                    own.update(sorted(read - edge.writes))
        for section, tested in tests.items():
            keywords = [name for name in tested if model.variables[name].role == "keyword"]
            for names in (
                keywords,
                *([name] for name in tested if name not in keywords or len(keywords) > 1),
            ):
                if names:
                    score = sum(tested[name] for name in names) * min(ways_in[section], 5)
                    scored.append((score, section, tuple(sorted(names))))
    best: dict[tuple[str, ...], str] = {}
    for _, section, chosen in sorted(scored, key=lambda entry: -entry[0]):
        best.setdefault(chosen, section)
    return [(section, names) for names, section in best.items()]


def _walk(model: Model, router: str, names: tuple[str, ...]) -> Walk | None:
    first = tuple((name, first) for name in names if isinstance(first := model.variables[name].first, int))
    spots: list[Spot] = [(START, first, ())]
    seen, acts, walk = set(spots), {first}, []
    for spot in spots:
        for edge in model.leaving[spot[0]]:
            is_plain = (
                edge.section != router and edge.reads.isdisjoint(names) and edge.writes.isdisjoint(names)
            )
            if following := (edge.target, spot[1], ()) if is_plain else _following(model, router, spot, edge):
                walk.append((spot, edge, following))
                if following not in seen:
                    seen.add(following)
                    spots.append(following)
                    acts.add(following[1])
        if len(acts) > MOST_ACTS or len(spots) > 5 * model.size:
            return None
    return walk


def _following(model: Model, router: str, spot: Spot, edge: Edge) -> Spot | None:
    act, local = dict(spot[1]), dict(spot[2])
    known = {**act, **local}

    def value(expr: Expr) -> Expr:
        return expr if names_in(expr).isdisjoint(known) else given(expr, known)

    if value(edge.guard) == FALSE:
        return None
    local = {name: each for name, each in local.items() if name not in edge.writes}
    for assign in edge.assigns:
        variable = model.variables[assign.name]
        if variable.length is None and isinstance(result := value(assign.values[0]), Const):
            if assign.name in act:
                act[assign.name] = result.value
            elif (
                variable.role == "local" and variable.kind == "truth" and not variable.name.startswith(UNSURE)
            ):
                local[assign.name] = result.value
    within = edge.section == router and edge.enters is None
    return edge.target, tuple(act.items()), tuple(sorted(local.items())) if within else ()


def _acts_in(walk: Walk) -> list[Known]:
    """Acts follow one another for good, two at least have hubs of their own, and the first cannot be won."""
    onward: dict[Known, list[Known]] = {}
    ways: dict[str | None, set[str]] = {}
    acts_of: dict[str | None, set[Known]] = {}
    for (_, act, _), edge, (_, following, _) in walk:
        onward.setdefault(act, [])
        onward.setdefault(following, [])
        if following != act and following not in onward[act]:
            onward[act].append(following)
        if edge.enters is not None:
            ways.setdefault(edge.section, set()).add(edge.enters)
            acts_of.setdefault(edge.enters, set()).add(following)
    groups = list(loops_in(onward))
    own = {
        min(acts) for section, acts in acts_of.items() if len(acts) == 1 and len(ways.get(section, ())) > 1
    }
    order = [group[0] for group in groups if any(group[0] in acts for acts in acts_of.values())]
    won_at_once = any(
        edge.mark == WIN and edge.sure != FALSE and spot[1] in order[:1] for spot, edge, _ in walk
    )
    return order if len(groups) == len(onward) and len(own) > 1 and not won_at_once else []


def _folded(model: Model, walk: Walk, order: list[Known]) -> tuple[Model, Acts]:
    # The nodes that have fixed meanings keep their numbers; a finished game is in no act.
    numbers: dict[Spot, int] = {walk[0][0]: START}
    size = model.size

    def number(spot: Spot) -> int:
        nonlocal size
        if not model.leaving[spot[0]]:
            return spot[0]
        if spot not in numbers:
            numbers[spot], size = size, size + 1
        return numbers[spot]

    edges = [edge.moved(source=number(source), target=number(target)) for source, edge, target in walk]
    looping = {spot[1] for loop in loops_in(_onward(walk)) if len(loop) > 1 for spot in loop}
    names = dict(zip(order, _names(model, order, order[0] in looping), strict=True))
    of_node = {node: names[spot[1]] for spot, node in numbers.items() if spot[1] in names}
    return numbered(model.variables, edges, size), Acts(tuple(names.values()), of_node)


def _onward(walk: Walk) -> dict[Spot, list[Spot]]:
    onward: dict[Spot, list[Spot]] = {}
    for source, _, target in walk:
        onward.setdefault(source, []).append(target)
        onward.setdefault(target, [])
    return onward


def _names(model: Model, order: list[Known], first_is_an_act: bool) -> Iterator[str]:
    before: dict[str, int] = {}
    for number, act in enumerate(order, first_is_an_act):
        news = [(model.variables[name], value) for name, value in act if value != before.get(name, 0)]
        keywords = [variable.label for variable, value in news if variable.role == "keyword" and value]
        yield (f"Act {number}" if number else "Prologue") + (f" ({', '.join(keywords)})" if keywords else "")
        before = dict(act)
