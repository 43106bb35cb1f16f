"""Tie the parts of the compiler together, and keep each mistake to its own rule."""

import ast
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from typing import TypeVar

from turnto.compile.builtins.carrying import store_carried
from turnto.compile.builtins.standing_rules import changing
from turnto.compile.builtins.travel import note_leaving
from turnto.compile.compiled import Setting
from turnto.compile.lower.context import Context, Names
from turnto.compile.lower.emitter import Label
from turnto.compile.lower.expressions import comprehension, test_of, value_of
from turnto.compile.lower.statements import run_statement
from turnto.compile.lower.storing import copied
from turnto.compile.lower.values import Scalar, Value
from turnto.compile.sections.script import Script
from turnto.compile.sections.section import compile_section
from turnto.compile.syntax.mistakes import AlreadyReported, RuleError, TooBig
from turnto.compile.syntax.parse import TOO_DEEP, Rule
from turnto.compile.syntax.scopes import scope_of
from turnto.compile.telling.rolls import accounted, kept_for_account
from turnto.findings.finding import Finding
from turnto.manuscript.manuscript import Manuscript, Section
from turnto.program.expression import Const, Expr, Var, parts_of

T = TypeVar("T")
U = TypeVar("U")
N = TypeVar("N", bound=ast.AST)

# An expression can double at each level, as abs(abs(...)) does, so one that is deep and big gets a variable.
_SHALLOW = 6
_BIG = 64


def _told_value(c: Context, node: ast.expr) -> Value:
    # Most are names or constants, which have no dice to tell of.
    if not c.telling.parts and type(node) in (ast.Name, ast.Constant):
        return value_of(c, node)
    return accounted(c, node, lambda c, node: kept_for_account(c, node, value_of(c, node)))


def _named_in(rule: Rule) -> set[str]:
    return {node.id for part in rule.body for node in ast.walk(part) if isinstance(node, ast.Name)}


class Compiler(Context):
    def __init__(
        self,
        manuscript: Manuscript,
        names: Names,
        settings: Mapping[str, Setting],
        scripts: Mapping[str, Script],
    ) -> None:
        super().__init__(manuscript, names, settings)
        self._scripts = scripts
        self._depth = 0

    def value(self, node: ast.expr) -> Value:
        self._depth += 1
        try:
            value = self._at(node, _told_value)
        finally:
            self._depth -= 1
        if (
            self._depth > _SHALLOW
            and isinstance(value, Scalar)
            and not isinstance(value.expr, Const | Var)
            and any(islice(parts_of(value.expr), _BIG, None))
        ):
            return copied(self, value)
        return value

    def each_of(self, node: ast.expr) -> Value:
        if isinstance(node, ast.ListComp | ast.GeneratorExp):
            return self._at(node, lambda c, _: comprehension(c, node.elt, node.generators, every=True))
        return self.value(node)

    def test(self, node: ast.expr) -> Expr:
        return self._at(node, test_of)

    def run(self, statements: Sequence[ast.stmt]) -> None:
        # What `because` says lasts to the end of its block.
        reason = self.emit.reason, self.telling.is_explained
        try:
            for statement in statements:
                if self.emit.here is not None:
                    self._at(statement, run_statement)
        finally:
            self.emit.reason, self.telling.is_explained = reason

    def visit(self, section: Section) -> None:
        home, calling, self.calling = self.emit.section, self.calling, []
        reason, self.emit.reason = self.emit.reason, ()
        try:
            self._move_to(section.name)
            compile_section(self, section, self._scripts[section.name], visiting=True)
            note_leaving(self, section.name)
        finally:
            self.calling, self.emit.reason = calling, reason
            self._move_to(home)

    def changing(self, names: Collection[str]) -> AbstractContextManager[None]:
        return changing(self, names)

    def store_carried(self, name: str, value: Expr) -> bool:
        return store_carried(self, name, value)

    def attempt(self, rule: Rule, work: Callable[[], T], otherwise: U, sentence: str = "") -> T | U:
        if self.emit.here is None:
            return otherwise
        take_back, self.frame.source, self.sentence = self.emit.bookmark(), rule.source, sentence
        self.node = rule.body[0] if rule.body else ast.Pass()
        if not rule.source.written:
            self.from_prose.add(self.emit.section)
            if self.frame.unknown and not self.frame.unknown.isdisjoint(_named_in(rule)):
                self._lose_track(rule)
                return otherwise
        try:
            return work()
        except TooBig:
            raise
        except RecursionError:
            error = RuleError(TOO_DEEP, rule.source.place)
        except RuleError as caught:
            error = caught
        take_back()
        if rule.source.written or isinstance(error, AlreadyReported) or self.in_player:
            self.report(error)
            self.spoilt.update(name for name in scope_of([rule.body]).stores if name not in self.top)
        else:
            message = f'"{sentence or rule.source.text}" looks like a rule, but it was not understood.'
            self.note(
                Finding("unread", "note", self.emit.section, message, rule.source.place, quote=sentence)
            )
            self._lose_track(rule)
        return otherwise

    def _lose_track(self, rule: Rule) -> None:
        """Or a roll that could not be compiled would be taken as 0 by the sentences that test it."""
        self.frame.unknown.update(name for name in scope_of([rule.body]).stores if name not in self.top)

    def _at(self, node: N, work: Callable[[Context, N], T]) -> T:
        outer, self.node = self.node, node
        try:
            self.spend(1)
            return work(self, node)
        except RuleError as error:
            # What goes wrong in a kit comes of how the book calls it, so the place is left for the book's rule.
            source = self.frame.source
            if error.place is None and not (
                source.in_kit and any(not frame.source.in_kit for frame in self.frames)
            ):
                error.place = source.place_of(self.node)
            raise
        finally:
            self.node = outer

    def _move_to(self, section: str | None) -> None:
        """A block is in one section only."""
        self.emit.section = section
        label = Label()
        self.emit.jump(label)
        self.emit.land(label)
