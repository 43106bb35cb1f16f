"""The rules that set a game up: the kits', the book's, and those read from its introduction."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from turnto.compile.builtins.declarations import DECLARATIONS, finish_characters
from turnto.compile.lower.context import Context, Frame
from turnto.compile.sections.script import Cells, Effect, Passage, Script, script_of
from turnto.compile.syntax.parse import Rule, Source
from turnto.compile.syntax.scopes import bound_whole, scope_of, walk
from turnto.manuscript.manuscript import Manuscript
from turnto.manuscript.text import Place, Rules
from turnto.read.manuscript import bundled_kit
from turnto.sentences.readings import Readings


@dataclass(frozen=True, slots=True)
class Setup:
    statements: tuple[Effect, ...]  # One statement each, so that a mistake in one hides none in the next.
    scripts: tuple[Script, ...]
    state: frozenset[str]
    of_kits: frozenset[str]

    @property
    def introduction(self) -> Script:
        return self.scripts[-1]


def setup_of(manuscript: Manuscript, readings: Readings) -> Setup:
    used = {kit.name for kit in manuscript.kits}
    kits = [*(bundled_kit(name) for name in readings.kits if name not in used), *manuscript.kits]
    kit_scripts = [script_of(kit.body, in_kit=True) for kit in kits]
    introduction = script_of(manuscript.introduction, readings.introduction)
    effects = list(_effects(introduction))
    declared = introduction.parse(readings.setup, Place(), written=False) if readings.setup else None
    system = [script_of([block for block in kit.body if isinstance(block, Rules)]) for kit in readings.system]
    own = _one_by_one(effect for effect in effects if not effect.sentence)
    hidden = {name for effect in own for name in declared_by(effect.rule.body)}
    of_system = [
        effect
        for script in system
        for effect in _one_by_one(_effects(script))
        if hidden.isdisjoint(declared_by(effect.rule.body))
    ]
    # The system's rules use the scores and skills that its sentences declare.
    written = [
        *own,
        *(effect for effect in of_system if _is_declaration(effect.rule.body[0])),
        *_one_by_one([Effect(0, declared)] if declared else ()),
        *(effect for effect in of_system if not _is_declaration(effect.rule.body[0])),
    ]
    read = _one_by_one(effect for effect in effects if effect.sentence)
    hiding = {name for effect in written for name in declared_by(effect.rule.body)}
    hiding |= {
        name
        for effect in read
        if _is_declaration(effect.rule.body[0])
        for name in declared_by(effect.rule.body)
    }
    of_kits: set[str] = set()
    from_kits: list[Effect] = []
    for script in reversed(kit_scripts):
        statements = _one_by_one(_effects(script))
        named = {name for effect in statements for name in declared_by(effect.rule.body)}
        from_kits[:0] = [
            effect for effect in statements if (hiding | of_kits).isdisjoint(declared_by(effect.rule.body))
        ]
        of_kits |= named
    return Setup(
        (*from_kits, *written, *read),
        (*kit_scripts, *system, introduction),
        frozenset(hiding | of_kits),
        frozenset(of_kits),
    )


def run_setup(c: Context, setup: Setup) -> None:
    scope = scope_of([[effect.rule.body[0] for effect in setup.statements]])
    with c.within(Frame(scope, Source("", Place()), c.emit.gap(), is_setup=True)):
        # Functions first, so that the setup may call one that stands below it.
        for effect in sorted(
            setup.statements, key=lambda effect: not isinstance(effect.rule.body[0], ast.FunctionDef)
        ):
            c.attempt(effect.rule, partial(c.run, effect.rule.body), None, effect.sentence)
        c.attempt(Rule((), Source("", Place())), partial(finish_characters, c), None)


def _effects(script: Script) -> Iterator[Effect]:
    for part in script.parts:
        cells = [cell for row in part.rows for cell in row] if isinstance(part, Cells) else [part]
        for step in (
            step for cell in cells for step in (cell.steps if isinstance(cell, Passage) else [cell])
        ):
            if isinstance(step, Effect):
                yield step


def _one_by_one(effects: Iterable[Effect]) -> list[Effect]:
    return [
        replace(effect, rule=Rule((statement,), effect.rule.source))
        for effect in effects
        for statement in effect.rule.body
    ]


def declared_by(statements: Sequence[ast.stmt]) -> Iterator[str]:
    for node in walk(statements):
        if isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            yield from bound_whole(node)


def _is_declaration(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(_, ast.Call(ast.Name(name))):
            return name in DECLARATIONS
    return False
