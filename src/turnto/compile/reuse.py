"""Compile only the sections that differ from those of an earlier save, or of another tier.

A section's blocks depend on its own text and readings, on the setup, on which of the sections that it names exist,
and on what the sections declare between them: things, marks and words. Each section leaves a trace of all that it
added, which can stand in for compiling it. If an edit turns out to change what is declared, all is compiled anew.
"""

import ast
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace

from turnto.compile.compiled import Setting, Use
from turnto.compile.finishing import Stages, Unchanged
from turnto.compile.lower.context import Context, Names
from turnto.compile.sections.script import Script
from turnto.compile.sections.setup import Setup
from turnto.findings.finding import Finding
from turnto.links.graph import Way
from turnto.manuscript.manuscript import EndingKind, Manuscript
from turnto.manuscript.moved_lines import MovedLines
from turnto.manuscript.text import Place
from turnto.program.program import Option, Variable
from turnto.sentences.readings import Readings

# Each foe in the prose has these, so the setup changes whenever one does.
_PARAMETER = re.compile(r"^(\w+) = parameter\(-?[0-9]+\)$\n?", re.MULTILINE)


class Diverged(Exception):
    """The sections no longer declare what they did."""


@dataclass(frozen=True, slots=True)
class Inputs:
    manuscript: Manuscript
    readings: Readings
    setup: Setup
    scripts: Mapping[str, Script]
    names: Names
    settings: Mapping[str, Setting]
    has_fight: Callable[[str | None], bool]


@dataclass(frozen=True, slots=True)
class _Trace:
    variables: tuple[Variable, ...]
    findings: tuple[Finding, ...]
    uses: tuple[Use, ...]
    ways: tuple[Way, ...]
    # The rest hold no places.
    inferred: frozenset[str]
    words: tuple[str, ...]
    endings: frozenset[EndingKind]
    from_prose: bool
    never_finished: bool
    has_piles: bool
    known: int | None
    named: frozenset[str]  # The sections that it looked for.
    is_alone: bool  # It neither visits another, nor had been visited.
    declares: object  # All that a later section could notice. None if there is nothing.


@dataclass(slots=True)
class _Pass:
    setup: object
    later: tuple[Option, ...]  # Every section offers these, each with the place at which it is first told.
    traces: dict[str, _Trace] = field(default_factory=dict)

    def declared(self) -> list[tuple[str, object]]:
        return [(name, trace.declares) for name, trace in self.traces.items() if trace.declares]


@dataclass(frozen=True, slots=True)
class Record:
    """What one compiling leaves for the next."""

    inputs: Inputs
    passes: Sequence[_Pass]
    stages: Stages


class Reuse:
    def __init__(self, inputs: Inputs, records: Sequence[Record] = ()) -> None:
        """It follows the first of `records` that has the same setup."""
        self.inputs = inputs
        self.passes: list[_Pass] = []
        self._earlier = next((one for one in records if _same_setup(inputs, one.inputs)), None)
        self._moved, self._same = MovedLines(()), set[str]()
        self._come_or_gone: Collection[str] = ()
        self._replayed: dict[str, _Trace] = {}
        if self._earlier:
            old, new = self._earlier.inputs.manuscript.named, inputs.manuscript.named
            self._moved = MovedLines((old[name].place, new[name].place) for name in old.keys() & new.keys())
            self._come_or_gone = old.keys() ^ new.keys()
            self._same = set(_same_sections(inputs, self._earlier.inputs, self._moved))

    def begin(self, c: Context) -> None:
        """Each time that the setup has been compiled."""
        later = tuple(c.travel.later.values())
        setup = (_placeless(c.emit.variables.values()), set(c.emit.inferred), list(c.emit.words))
        self.passes.append(_Pass((setup, c.has_piles, c.belongings.known), later))
        self._replayed = {}
        if self._earlier and (
            [one.setup for one in self._earlier.passes[: len(self.passes)]]
            != [one.setup for one in self.passes]
            or not self._moved.gives(self._before.later, later)
        ):
            raise Diverged

    def section(self, c: Context, name: str, compile_it: Callable[[], None]) -> None:
        trace = self._before.traces.get(name) if name in self._same else None
        if (
            trace
            and trace.is_alone
            and trace.named.isdisjoint(self._come_or_gone)
            and name not in c.travel.visited_by_rule
        ):
            trace = self._replayed[name] = self._moved_trace(trace)
            _replay(c, name, trace)
        else:
            trace = _traced(c, name, compile_it)
        self.passes[-1].traces[name] = trace

    def end(self, c: Context) -> None:
        """Each time that every section has been compiled."""
        if self._earlier and (c.spoilt or self._before.declared() != self.passes[-1].declared()):
            raise Diverged

    def unchanged(self) -> Unchanged | None:
        if not self._earlier or not self._replayed:
            return None
        variables = (one for trace in self._replayed.values() for one in trace.variables)
        local = {one.name for one in variables if one.role == "local"}
        return Unchanged(self._replayed.keys(), local, self._earlier.stages, self._moved)

    @property
    def _before(self) -> _Pass:
        assert self._earlier
        return self._earlier.passes[len(self.passes) - 1]

    def _moved_trace(self, trace: _Trace) -> _Trace:
        parts = trace.variables, trace.findings, trace.uses, trace.ways
        variables, findings, uses, ways = moved = self._moved(parts)
        if moved is parts:
            return trace
        return replace(trace, variables=variables, findings=findings, uses=uses, ways=ways)


def _traced(c: Context, name: str, compile_it: Callable[[], None]) -> _Trace:
    emit, travel, belongings = c.emit, c.travel, c.belongings
    findings, uses, visited = c.findings, belongings.uses, travel.visited_by_rule
    c.findings, belongings.uses, travel.visited_by_rule = {}, {}, set()
    emit.variables.stored.clear()
    travel.entries.asked.clear()
    word_count, before = len(emit.words), (c.has_piles, belongings.known)
    try:
        compile_it()
        variables = tuple(map(emit.variables.__getitem__, emit.variables.stored))
        words = tuple(emit.words)[word_count:] if len(emit.words) > word_count else ()
        inferred = frozenset(emit.inferred.intersection(emit.variables.stored))
        lasting = [one for one in variables if one.role != "local"]
        after = c.has_piles, belongings.known
        declares = (_placeless(lasting), [one.name in inferred for one in lasting], words, after)
        return _Trace(
            variables,
            tuple(c.findings.values()),
            tuple(belongings.uses),
            tuple(travel.ways.get(name, ())),
            inferred,
            words,
            frozenset(travel.endings.get(name, ())),
            name in c.from_prose,
            name in travel.never_finished,
            *after,
            frozenset(travel.entries.asked),
            not travel.visited_by_rule and name not in visited,
            declares if lasting or words or after != before else None,
        )
    finally:
        for key, finding in c.findings.items():
            findings.setdefault(key, finding)
        uses |= belongings.uses
        visited |= travel.visited_by_rule
        c.findings, belongings.uses, travel.visited_by_rule = findings, uses, visited


def _replay(c: Context, name: str, trace: _Trace) -> None:
    for variable in trace.variables:
        c.emit.declare(variable, inferred=variable.name in trace.inferred)
    for word in trace.words:
        c.emit.word(word)
    for finding in trace.findings:
        c.note(finding)
    c.belongings.uses |= dict.fromkeys(trace.uses)
    c.travel.ways[name], c.travel.endings[name] = list(trace.ways), set(trace.endings)
    if trace.from_prose:
        c.from_prose.add(name)
    if trace.never_finished:
        c.travel.never_finished.add(name)
    c.has_piles, c.belongings.known = trace.has_piles, trace.known


def _placeless(variables: Collection[Variable]) -> list[Variable]:
    return [replace(one, place=Place()) for one in variables]


def _same_setup(now: Inputs, then: Inputs) -> bool:
    parameters = _changed_parameters(now, then)

    def essence(inputs: Inputs) -> object:
        manuscript, readings, names = inputs.manuscript, inputs.readings, inputs.names
        spans = {name: ast.dump(node) for name, node in names.ranges.items()}
        sets = [getattr(names, one.name) - parameters for one in fields(names) if one.name != "ranges"]
        return (
            (manuscript.introduction, manuscript.kits, manuscript.language),
            (
                readings.introduction,
                _PARAMETER.sub("", readings.setup).strip(),
                readings.kits,
                readings.system,
            ),
            (spans, sets, inputs.settings),
        )

    texts = (
        _PARAMETER.sub("", rule.source.text) if rule.source.text == now.readings.setup else rule.source.text
        for script in now.setup.scripts
        for rule in script.rules
    )
    return essence(now) == essence(then) and not any(name in text for text in texts for name in parameters)


def _changed_parameters(now: Inputs, then: Inputs) -> frozenset[str]:
    new, old = (
        {(one[1], one[0].strip()) for one in _PARAMETER.finditer(each.readings.setup)} for each in (now, then)
    )
    return frozenset(name for name, _ in new ^ old)


def _same_sections(now: Inputs, then: Inputs, moved: MovedLines) -> Iterator[str]:
    """Not those whose blocks also depend on the answers, or on the text of others."""
    new, old, parameters = now.manuscript, then.manuscript, _changed_parameters(now, then)
    twins = {one.name for book in (new, old) for one in book.sections if book.named[one.name] is not one}
    answered = {
        name
        for book in (new, old)
        for name in (*book.answers.links, *book.answers.wins, *book.answers.deaths)
    }
    for name in new.named.keys() & old.named.keys() - twins - answered:
        if (
            now.has_fight(name) == then.has_fight(name)
            and moved.gives(old.named[name], new.named[name])
            and moved.gives(then.readings.sections.get(name), now.readings.sections.get(name))
            and not any(one in rule.source.text for one in parameters for rule in now.scripts[name].rules)
        ):
            yield name
