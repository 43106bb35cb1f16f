"""Find the loops that give a gain again and again, at no cost."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from turnto.findings.finding import Finding
from turnto.findings.phrasing import called, listed
from turnto.manuscript.nouns import plural
from turnto.program.expression import Binary, Expr, parts_of
from turnto.program.program import Option, Variable
from turnto.prove.concrete.routes import Route
from turnto.prove.concrete.run import Visit
from turnto.prove.findings.evidence import Case
from turnto.prove.findings.wording import acceptable, is_counted, named, quoted, sections_listed
from turnto.prove.model.graph import Assign, Edge
from turnto.prove.queries.reachability import Prover

_MOST_TRIED = 300  # States, in looking for a way round to a reward.
_MOST_ROUNDS = 30  # Times that a way is gone round, to see whether it turns against the reader.


@dataclass(frozen=True, slots=True)
class _Gain:
    edge: Edge
    assign: Assign
    visit: Visit  # It has just come by the edge.
    loop: set[int]  # The nodes from which it can be come by again.


def repeatable_rewards(case: Case) -> Iterator[Finding]:
    """One for each loop, and one in all for a gain that the rules give in most sections."""
    narrow = case.inquiry.narrow
    gains = list(_gains(narrow))
    spread = Counter(
        each for each, _ in {(each, edge.section) for edge in narrow.model.edges for each in edge.assigns}
    )
    standing = {assign for assign, count in spread.items() if count > max(2, len(case.questions.linked) // 2)}
    settled: set[Assign | tuple[str | None, str]] = set()
    shops = set()
    for gain, way in _within_sections(narrow, gains):
        if route := case.inquiry.route(gain.visit):
            shops.add(gain.edge.section)
            yield _reward(case, gain, way, route, False)
    for gain in {(each.edge.section, each.assign): each for each in gains}.values():
        if (
            gain.edge.section in shops
            or gain.assign in settled
            or (gain.edge.section, gain.assign.name) in settled
        ):
            continue
        if (longer := _way_round(narrow, gain, within=False)) and (route := case.inquiry.route(gain.visit)):
            edges = [each.edge for each in longer if each.edge]
            if not any(edge.section in shops and edge.assigns for edge in edges):
                yield _reward(case, gain, longer, route, gain.assign in standing)
            settled.update((edge.section, each.name) for edge in edges for each in edge.assigns)
            settled.update(standing & {gain.assign})


def _within_sections(narrow: Prover, gains: list[_Gain]) -> Iterator[tuple[_Gain, list[Visit]]]:
    """The shortest in each section: free money buys all else that a shop sells, but it is one mistake."""
    found: dict[str | None, list[tuple[_Gain, list[Visit]]]] = {}
    for gain in {(each.edge.section, each.edge.shape, each.assign): each for each in gains}.values():
        if way := _way_round(narrow, gain, within=True):
            found.setdefault(gain.edge.section, []).append((gain, way))
    return (min(ways, key=lambda pair: len(pair[1])) for ways in found.values())


def _gains(narrow: Prover) -> Iterator[_Gain]:
    variables = narrow.model.variables
    looping = {node: loop for loop in map(set, narrow.model.loops) for node in loop}
    for edge in sorted(narrow.explorer.taken, key=lambda edge: narrow.model.lateness[edge.source]):
        if edge.section is not None and edge.target in (loop := looping.get(edge.source, set())):
            for assign in edge.assigns:
                if _is_wanted(narrow, variables[assign.name]) and _adds(assign.values[0]):
                    yield _Gain(edge, assign, narrow.explorer.taken[edge], loop)


def _is_wanted(narrow: Prover, variable: Variable) -> bool:
    is_deadly = narrow.luck.vital.get(variable.name, 0) < 0
    return (variable.role == "stat" or is_counted(variable)) and not is_deadly


def _adds(value: Expr) -> bool:
    return any(isinstance(part, Binary) and part.op == "+" for part in parts_of(value))


def _way_round(narrow: Prover, gain: _Gain, within: bool) -> list[Visit] | None:
    """From the edge back to it; with `within`, entering no section."""
    runner, visit, name = narrow.runner, gain.visit, gain.assign.name
    # From the least that the reader can have too, so that a full score does not hide the gain.
    least = min(visit.state[narrow.model.slots[name]], narrow.model.variables[name].low + 1)
    starts = (visit, Visit(visit.node, runner.changed(visit.state, {name: least}), visit.who))
    queue, seen, done = [visit], {(visit.node, visit.state)}, len(visit.trail())
    for here in islice(queue, _MOST_TRIED):
        for following in runner.following(here) if within else islice(runner.following(here), 12):
            assert following.edge
            if following.node not in gain.loop or (within and following.edge.enters is not None):
                continue
            if following.edge is gain.edge:
                way = following.trail()[done:]
                if _is_free_to_go(way) and any(_pays(narrow, start, way, name) for start in starts):
                    return way
            elif (following.node, following.state) not in seen:
                seen.add((following.node, following.state))
                queue.append(following)
    return None


def _is_free_to_go(way: list[Visit]) -> bool:
    """The reader chooses to go round. A round of a fight that happens to heal is no reward."""
    edges = [each.edge for each in way if each.edge]
    is_one_section = not any(edge.enters is not None for edge in edges)
    return any(isinstance(edge.act, Option) for edge in edges) and not (
        is_one_section and any(e.draws for e in edges)
    )


def _pays(narrow: Prover, visit: Visit, way: list[Visit], name: str) -> bool:
    """It gains, it costs nothing after the first time, and it stays open: a clock that runs out is no reward."""
    rounds = [visit]
    while len(rounds) < 3 or (len(rounds) < _MOST_ROUNDS and rounds[-1].state != rounds[-2].state):
        after: Visit | None = Visit(rounds[-1].node, rounds[-1].state, visit.who)
        for done in way:
            after = after and narrow.runner.again(done, after)
        if not after:
            return False
        rounds.append(after)
    slot = narrow.model.slots[name]
    return rounds[1].state[slot] > visit.state[slot] and all(
        variable.role == "local" or twice == once or (_is_wanted(narrow, variable) and twice > once)
        for variable, once, twice in zip(
            narrow.model.variables.values(), rounds[1].state, rounds[2].state, strict=True
        )
    )


def _reward(case: Case, gain: _Gain, way: list[Visit], route: Route, is_standing: bool) -> Finding:
    section, score = gain.edge.section or "", case.inquiry.model.variables[gain.assign.name]
    edges = [each.edge for each in way if each.edge]
    entered = list(dict.fromkeys(edge.enters for edge in edges if edge.enters is not None))
    gained = f"the reader's {plural(score.label)}" if is_counted(score) else named(score)
    if not entered:
        taken = [quoted(edge.act.quote or edge.act.name) for edge in edges if isinstance(edge.act, Option)]
        message = (
            f"In section {called(section)} a reader can choose {listed(taken, 'and then')} again and again, "
        )
        message += f"and each time it adds to {gained} at no cost. "
        message += "If that is not meant, mend the price or set a limit."
    elif is_standing:
        message = f"Most sections add to {gained}, and a reader can go round {sections_listed(entered)}, "
        message += "for one, to collect it again and again at no cost."
    else:
        message = f"Section {called(section)} adds to {gained}, and a reader can go round {sections_listed(entered)} "
        message += (
            "to collect it again and again at no cost. If that is not meant, give it a tickbox or a keyword."
        )
    place = case.place(section)
    return acceptable(
        Finding("repeatable-reward", "note", section, message, place, None, route.sections, route.replay)
    )
