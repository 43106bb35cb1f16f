"""Compile a whole book."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from turnto.compile.builtins.belongings import mark_holdings
from turnto.compile.builtins.carrying import groups_of
from turnto.compile.builtins.holdings import ROLES
from turnto.compile.builtins.offers import Offer, present
from turnto.compile.builtins.standing_rules import check_standing_rules
from turnto.compile.builtins.travel import leave_for, mark_leavings
from turnto.compile.compiled import Compiled, Setting
from turnto.compile.compiler import Compiler
from turnto.compile.finishing import stages_of
from turnto.compile.lower.unread import ANYTHING
from turnto.compile.lower.values import Word
from turnto.compile.reuse import Diverged, Inputs, Record, Reuse
from turnto.compile.sections.flowchart import rule_ways
from turnto.compile.sections.later_links import declare_later_links
from turnto.compile.sections.script import Effect, Script, script_of
from turnto.compile.sections.section import compile_section
from turnto.compile.sections.setup import Setup, run_setup, setup_of
from turnto.compile.sections.written_fights import FightFunctions
from turnto.compile.sharing import ALONE, BROUGHT, Sharing
from turnto.compile.syntax.misspelt_names import misspellings
from turnto.compile.syntax.mistakes import RuleError, TooBig, did_you_mean
from turnto.compile.syntax.name_usage import names_of
from turnto.compile.syntax.parse import Source
from turnto.compile.syntax.scopes import mark_of
from turnto.errors import BookError
from turnto.findings.finding import Finding
from turnto.findings.phrasing import listed
from turnto.manuscript.manuscript import Manuscript, Section
from turnto.manuscript.text import Place
from turnto.program.program import Block, Jump, Option, Program, Unread, Variable
from turnto.program.showing import Words
from turnto.sentences.readings import Readings
from turnto.sentences.systems.files import bundled_names

_DECLARED = re.compile(r"^\s*(?:def\s+)?([^\W\d]\w*)\s*[=:(]", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class _Parsed(Inputs):
    is_trial: bool
    fights: frozenset[str]
    sharing: Sharing = ALONE


def compile_book(
    manuscript: Manuscript,
    readings: Readings,
    settings: Mapping[str, Setting],
    *,
    player: str | None = None,
    trial: str | None = None,
    sharing: Sharing = ALONE,
) -> Compiled:
    """See `Book.program` for `player` and `trial`. Raises `BookError` for a setting or a player that does not fit."""
    parsed = _parse(manuscript, readings, settings, trial)
    parsed = replace(parsed, names=sharing.names(parsed.names), sharing=sharing)
    return Lowered(parsed, player).finished()[0]


def lower_book(
    manuscript: Manuscript,
    readings: Readings,
    settings: Mapping[str, Setting],
    records: Sequence[Record] = (),
) -> "Lowered":
    """The first half of compiling. Sections that stand the same in one of `records` are taken from it."""
    return Lowered(_parse(manuscript, readings, settings, None), None, records)


class Lowered:
    """A book whose rules have been made into blocks, but whose ranges are still to be worked out."""

    def __init__(self, parsed: _Parsed, player: str | None, records: Sequence[Record] = ()) -> None:
        self._parsed, self._reuse = parsed, Reuse(parsed, records)
        try:
            c = _run(parsed, player, self._reuse)
        except Diverged:
            self._reuse = Reuse(parsed)
            c = _run(parsed, player, self._reuse)
        self._c = c
        if not _has_errors(c):
            _check_settings(c)
        if player is None and not parsed.is_trial:
            for name in c.players if not _has_errors(c) else ():
                found = _run(parsed, name, Reuse(parsed)).findings
                c.findings |= {key: finding for key, finding in found.items() if key not in c.findings}
            _proofread(c, parsed)

    @cached_property
    def outline(self) -> Compiled | None:
        """All but the Program. None if the ranges may yet show a mistake, which only an author's own rule can make."""
        manuscript, bundled = self._parsed.manuscript, bundled_names()
        scripts = (self._parsed.setup.introduction, *self._parsed.scripts.values())
        if (
            manuscript.kits
            or any(kit.name not in bundled for kit in self._parsed.readings.system)
            or any(script.mistakes or any(rule.source.written for rule in script.rules) for script in scripts)
        ):
            return None
        return self._compiled(None)

    def finished(self) -> tuple[Compiled, Record | None]:
        c, parsed, reuse = self._c, self._parsed, self._reuse
        if _has_errors(c):
            return self._compiled(None), None
        try:
            if parsed.sharing is not ALONE:
                return self._compiled(parsed.sharing.finished(_program(c), c)), None
            stages = stages_of(_program(c), c.emit.inferred, reuse.unchanged())
        except RuleError as error:
            c.emit.section = _section_at(parsed.manuscript, error.place)
            c.note(Finding("rule-error", "error", c.emit.section, error.message, error.place or Place()))
            return self._compiled(None), None
        return self._compiled(stages.finished), Record(parsed, reuse.passes, stages)

    def _compiled(self, program: Program | None) -> Compiled:
        c, parsed = self._c, self._parsed
        return Compiled(
            program,
            (*c.findings.values(), *parsed.readings.findings),
            parsed.readings,
            rule_ways(c, parsed.scripts, parsed.setup.scripts),
            tuple(c.belongings.uses),
            frozenset(c.from_prose),
            c.settable,
            tuple(c.players),
        )


def _parse(
    manuscript: Manuscript, readings: Readings, settings: Mapping[str, Setting], trial: str | None
) -> _Parsed:
    setup = setup_of(manuscript, readings)
    if trial is None:
        first = (section for section in manuscript.sections if manuscript.named[section.name] is section)
        scripts = {
            section.name: script_of(section.body, readings.sections.get(section.name, ()))
            for section in first
        }
    else:
        script = Script()
        script.parts += [Effect(0, rule) for rule in [script.parse(f"{trial}\nwin()", Place())] if rule]
        only = Section(
            manuscript.start,
            manuscript.start,
            Place(),
            (),
            tickboxes=manuscript.named[manuscript.start].tickboxes,
        )
        manuscript, scripts = replace(manuscript, sections=(only,), entrances=()), {only.name: script}
    names = names_of(setup, scripts.values())
    # `--set STAMINA=20` means `stamina`.
    spelt = {name.casefold(): name for name in names.state}
    settings = {
        name if name in names.state else spelt.get(name.casefold().replace(" ", "_"), name): value
        for name, value in settings.items()
    }
    functions, fought = FightFunctions(setup), {fight.section for fight in readings.fights}

    @cache
    def has_fight(name: str | None) -> bool:
        return name in fought or (name in scripts and any(functions.calls_in(scripts[name].rules)))

    return _Parsed(
        manuscript, readings, setup, scripts, names, settings, has_fight, trial is not None, functions.fights
    )


def _run(parsed: _Parsed, player: str | None, reuse: Reuse) -> Compiler:
    """Compiles again if a rule went through every thing before the last had been named."""
    belongings: list[Variable] = []
    while True:
        c = Compiler(parsed.manuscript, parsed.names, parsed.settings, parsed.scripts)
        c.player, c.telling.fights = player, parsed.fights
        c.standing.has_fight, c.standing.on_entering = parsed.has_fight, not parsed.is_trial
        parsed.sharing.before_setup(c)
        for variable in belongings:
            c.emit.declare(variable)
        try:
            _compile(c, parsed, reuse)
        except TooBig as error:
            c.note(Finding("rule-error", "error", c.emit.section, error.message, error.place or Place()))
            c.travel.spoilt.update(parsed.scripts)
            return c
        belongings = [variable for variable in c.emit.variables.values() if variable.role in ROLES]
        if c.belongings.known in (None, len(belongings)) or parsed.sharing.wants_only_names:
            return c


def _compile(c: Compiler, parsed: _Parsed, reuse: Reuse) -> None:
    manuscript = parsed.manuscript
    for name in parsed.scripts:
        c.emit.section = name
        c.travel.entries[name] = c.emit.new_block()
    for section in manuscript.sections:
        if manuscript.named[section.name] is not section:
            c.travel.twins.setdefault(section.name, []).append(section)
    for home, scripts in [
        (None, parsed.setup.scripts),
        *((name, [script]) for name, script in parsed.scripts.items()),
    ]:
        c.emit.section = home
        for script in scripts:
            c.spoilt.update(found for text in script.unparsed for found in _DECLARED.findall(text))
            for mistake in script.mistakes:
                c.report(mistake)
    c.emit.section = None
    if c.player is not None and c.player not in _players_in(parsed.setup):
        known = listed(["random", "best", *_players_in(parsed.setup)])
        raise BookError(f"This book has no player called {c.player}. Its players are {known}.")
    run_setup(c, parsed.setup)
    parsed.sharing.after_setup(c)
    declare_later_links(c, parsed.scripts.values())
    with c.apart(Source("", Place())):
        check_standing_rules(c)
        _begin(c, manuscript)
    reuse.begin(c)
    for name, script in parsed.scripts.items():
        reuse.section(c, name, partial(_compile_section, c, manuscript.named[name], script))
    reuse.end(c)
    mark_leavings(c)
    mark_holdings(c)


def _compile_section(c: Compiler, section: Section, script: Script) -> None:
    c.emit.begin(section.name, c.travel.entries[section.name])
    c.steps = 0
    try:
        compile_section(c, section, script)
    except TooBig:
        raise
    except RuleError as error:  # A player's, met at the foot of the section.
        c.report(RuleError(error.message, error.place or section.place))


def _players_in(setup: Setup) -> list[str]:
    functions = (effect.rule.body[0] for effect in setup.statements)
    return [
        node.name for node in functions if isinstance(node, ast.FunctionDef) and mark_of(node) == "player"
    ]


def _begin(c: Compiler, manuscript: Manuscript) -> None:
    if manuscript.answers.series:
        with c.changing([ANYTHING]):
            then = c.emit.new_block()
            c.emit.end(Unread(BROUGHT, (), then), then)
    if len(manuscript.entrances) < 2 or manuscript.entrances[0] != manuscript.start:
        leave_for(c, manuscript.start, Place())
        return
    options = [
        Option(name, (Words(f"Turn to {name}"),), c.travel.entries[name], link=name)
        for name in manuscript.entrances
    ]
    present(c, [Offer(option, Word(option.name)) for option in options], "Where do you begin?")


def _program(c: Compiler) -> Program:
    manuscript, variables, c.steps = c.manuscript, dict(c.emit.variables), 0
    given = {use.name for use in c.belongings.uses if use.how == "given"}
    loose = [name for name, variable in variables.items() if variable.role in ("thing", "keyword")]
    plain = [
        name
        for name, variable in variables.items()
        if variable.role in ("state", "ticks") and variable.length is None and name not in c.emit.inferred
    ]

    def completed(block: Block) -> Block:
        end = block.end
        if not isinstance(end, Unread) or (end.names and end.names[-1] != ANYTHING):
            return block
        names = (
            (*end.names[:-1], *loose, *plain)
            if end.names
            else tuple(name for name in loose if name not in given)
        )
        return replace(block, end=replace(end, names=names) if names or end.names else Jump(end.then))

    return Program(
        manuscript.title,
        variables,
        tuple(map(completed, c.emit.blocks())),
        dict(c.travel.entries),
        manuscript.start,
        tuple(c.emit.words),
        c.build,
        tuple(c.counters),
        {name: heading for name in c.travel.entries if (heading := manuscript.named[name].heading) != name},
        groups_of(c),
    )


def _has_errors(c: Compiler) -> bool:
    return any(finding.code == "rule-error" for finding in c.findings.values())


def _check_settings(c: Compiler) -> None:
    for name in c.settings:
        if name not in c.settable:
            known = f" It has {listed(list(c.settable), most=12)}." if c.settable else ""
            raise BookError(
                f"This book has no parameter or stat called {name}.{did_you_mean(name, c.settable) or known}"
            )


def _proofread(c: Compiler, parsed: _Parsed) -> None:
    reported = {finding.place for finding in c.findings.values()}
    suites = [
        (None, [effect.rule for effect in parsed.setup.statements]),
        *((name, script.rules) for name, script in parsed.scripts.items()),
    ]
    for c.emit.section, rules in suites:
        for error in misspellings(c, rules):
            if error.place not in reported:
                c.report(error)


def _section_at(manuscript: Manuscript, place: Place | None) -> str | None:
    if place is None or place.line is None:
        return None
    above = [
        section
        for section in manuscript.sections
        if section.place.file == place.file and (section.place.line or 0) <= place.line
    ]
    return above[-1].name if above else None
