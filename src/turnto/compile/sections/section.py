"""Compile one section, from top to bottom."""

import ast
import base64
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from turnto.compile.builtins.showing import spelling, text_of
from turnto.compile.builtins.standing_rules import enter_section
from turnto.compile.lower.calls import is_plain
from turnto.compile.lower.context import Context, Frame
from turnto.compile.lower.emitter import Label
from turnto.compile.lower.operands import amount
from turnto.compile.lower.selecting import branching
from turnto.compile.lower.storing import frozen
from turnto.compile.lower.unread import leave_unread, may_and_must
from turnto.compile.lower.values import Value, truth
from turnto.compile.sections.dice_tables import dice_table
from turnto.compile.sections.duplicate_names import allow_for_twins
from turnto.compile.sections.later_links import tell
from turnto.compile.sections.links import Footer, Gathered, Held
from turnto.compile.sections.paragraphs import says_more_than_its_links, shown_text
from turnto.compile.sections.script import Cells, Departure, Display, Effect, Passage, Script
from turnto.compile.syntax.mistakes import RuleError
from turnto.compile.syntax.parse import Source
from turnto.compile.syntax.scopes import scope_of
from turnto.compile.telling.labels import clean_label, needless_tail
from turnto.manuscript.manuscript import Section
from turnto.manuscript.text import Picture
from turnto.program.constructors import all_of, any_of, binary, negation
from turnto.program.expression import FALSE, TRUE, Expr, Var
from turnto.program.program import Enter, Show, Store, Variable
from turnto.program.showing import Image, Prose, Rows, Text, Words


def compile_section(c: Context, section: Section, script: Script, *, visiting: bool = False) -> None:
    c.emit.add(Enter(section.name, visiting))
    scope = scope_of(rule.body for rule in script.rules)
    c.travel.inside.append(section.name)
    try:
        with c.within(Frame(scope, Source("", section.place, written=False), c.emit.gap())):
            c.frame.rules = [statement for rule in script.rules for statement in rule.body]
            if twins := c.travel.twins.get(section.name):
                allow_for_twins(c, twins)
            if c.standing.on_entering and not visiting:
                enter_section(c)
            runner = _Runner(c, section)
            for part in script.parts:
                runner.run(part)
            c.frame.source = Source("", section.place, written=False)
            if c.emit.here is None and not visiting:
                c.travel.never_finished.add(section.name)
            runner.footer.offer(visiting=visiting)
    finally:
        c.travel.inside.pop()


class _Runner:
    def __init__(self, c: Context, section: Section) -> None:
        self.c = c
        self.section = section
        self.footer = Footer(c, section)
        self._guards: tuple[Held, ...] = ()  # Those around the present point.
        self._chain: list[Held] | None = None  # The tests of the last `if` and its `elif`s.
        self._at_once: list[Gathered] = []  # The only link of the table row being run.
        self._ranks: Counter[str] = Counter()
        self._set_if: dict[
            str, Held
        ] = {}  # Local names whose rule is skipped while a compulsory choice is open.

    def run(self, part: Passage | Cells | Effect | Picture) -> None:
        if isinstance(part, Passage):
            self._passage(part)
        elif isinstance(part, Effect):
            self._effect(part)
        elif isinstance(part, Cells):
            self._table(part)
        else:
            self.c.emit.add(
                Show(Image(base64.b64encode(part.content).decode(), part.media_type, part.description))
            )

    def _under(self, test: Expr, work: Callable[[], None]) -> None:
        outer, self._guards = self._guards, (*self._guards, Held(self.c, test))
        here = self.c.emit.here
        if test == FALSE:
            self.c.emit.here = None  # Its links are still gathered, so that the prover can call them dead.
            work()
            self.c.emit.here = here
        elif here is None:
            work()
        else:
            self.c.emit.when(test, work)
        self._guards = outer

    def _passage(self, passage: Passage, *, shown: bool = True, at_once: bool = False) -> None:
        if not passage.guard and not passage.once:
            self._body(passage, None, shown, at_once)
            return
        c = self.c
        once = self._once(passage) if passage.once else None
        if passage.guard in ("elif", "else") and self._chain is None:
            c.report(
                RuleError(f"This `{passage.guard}` has no `if` above it.", passage.paragraph.place_of(0))
            )
        chain = self._chain if passage.guard in ("elif", "else") and self._chain else []
        rule = passage.test
        expression = rule.expression if rule else None

        def own_test() -> Value:
            return truth(c.attempt(rule, partial(c.test, expression), TRUE) if rule and expression else TRUE)

        untaken = all_of([negation(any_of(held.now() for held in chain)), negation(once) if once else TRUE])
        plain = expression is None or is_plain(c, expression)
        test = amount(branching(c, untaken, own_test, lambda: truth(FALSE), plain=plain))
        self._chain = None if passage.guard == "else" else [*chain, Held(c, test)]
        self._under(test, lambda: self._body(passage, once, shown, at_once))

    def _once(self, passage: Passage) -> Var:
        target = next((departure.exit.link.target for departure in passage.departures), "")
        self._ranks[target] += 1
        name = f"once:{self.section.name}:{target}:{self._ranks[target]}"
        self.c.emit.declare(
            Variable(
                name, 0, 1, "once", "truth", passage.paragraph.prose()[:60], place=passage.paragraph.place
            )
        )
        return Var(name)

    def _body(self, passage: Passage, once: Var | None, shown: bool, at_once: bool) -> None:
        c, paragraph, departures = self.c, passage.paragraph, passage.departures
        effects = [step for step in passage.steps if isinstance(step, Effect)]
        waiting = [effect for effect in effects if _waits(effect, passage)]
        now = [step for step in passage.steps if not isinstance(step, Effect) or step not in waiting]
        if once and not departures:
            c.emit.add(Store(once.name, TRUE))
        # The words come before the rules that they lead to, unless a value after those must first be worked out.
        last_display = max((at for at, step in enumerate(now) if isinstance(step, Display)), default=-1)
        values: dict[int, Text] = {}
        for step in now[: last_display + 1]:
            if isinstance(step, Display):
                values[step.offset] = self._display(step, keep=bool(effects))
            elif isinstance(step, Effect):
                self._effect(step)
        if shown and says_more_than_its_links(paragraph, values):
            prose = shown_text(paragraph, values)
            tail = needless_tail(spelling(prose), departures) if departures and not at_once else 0
            c.emit.add(Show(Prose(prose, paragraph.kind, tail)))

        def on_taking(departure: Departure) -> None:
            if once:
                c.emit.add(Store(once.name, TRUE))
            for effect in (
                *waiting,
                *([Effect(0, departure.effect, departure.sentence)] if departure.effect else ()),
            ):
                self._run(effect)

        passed = []
        for at, step in enumerate(now):
            if isinstance(step, Effect) and at > last_display:
                self._effect(step)
            elif isinstance(step, Departure):
                may, must = self._condition(step)
                tell(c, step, may)
                link = step.exit.link
                text = (
                    shown_text(paragraph, values, link.start, link.end)
                    if any(link.start <= offset < link.end for offset in values)
                    else (Words(step.exit.text),)
                )
                passed.append(
                    Gathered(
                        step,
                        text,
                        self._guards,
                        Held(c, may),
                        Held(c, must),
                        partial(on_taking, step),
                        passage.key,
                        "" if values else clean_label(paragraph, step, c.manuscript.language),
                    )
                )
                if may == must:
                    passed[-1].must = passed[-1].may
                if not at_once:
                    self.footer.links.append(passed[-1])
        if at_once:
            self._at_once.extend(passed)

    def _display(self, display: Display, *, keep: bool) -> Text:
        c, expression = self.c, display.rule.expression
        assert expression is not None
        return c.attempt(
            display.rule,
            lambda: text_of(c, frozen(c, c.value(expression)) if keep else c.value(expression)),
            (),
        )

    def _condition(self, departure: Departure) -> tuple[Expr, Expr]:
        c, rule = self.c, departure.condition
        if rule is None or rule.expression is None:
            return TRUE, TRUE
        expression = rule.expression
        names = [
            node.id for node in (ast.walk(expression) if self._set_if else ()) if isinstance(node, ast.Name)
        ]
        is_set = all_of(self._set_if[name].now() for name in dict.fromkeys(names) if name in self._set_if)
        may, must = c.attempt(rule, lambda: may_and_must(c, expression), (TRUE, FALSE), departure.sentence)
        return binary("and", is_set, may), binary("and", is_set, must)

    def _effect(self, effect: Effect) -> None:
        c = self.c
        free = negation(self.footer.compelled())
        if free == TRUE:
            self._run(effect)
            return
        held, known = Held(c, free), set(c.frame.names)
        self._under(free, lambda: self._run(effect))
        self._set_if.update(dict.fromkeys(c.frame.names.keys() - known, held))

    def _run(self, effect: Effect) -> None:
        c, rule = self.c, effect.rule
        failed = c.attempt(rule, partial(c.run, rule.body), True, effect.sentence)
        if failed and not rule.source.written:
            leave_unread(c, effect.sentence, [], rule.source.place)

    def _table(self, cells: Cells) -> None:
        c = self.c
        table = dice_table(c, cells)
        if table is None:
            values = [
                [
                    {
                        step.offset: self._display(step, keep=False)
                        for step in cell.steps
                        if isinstance(step, Display)
                    }
                    for cell in row
                ]
                for row in cells.rows
            ]
            rows = (
                tuple(shown_text(cell.paragraph, shown) for cell, shown in zip(row, found, strict=True))
                for row, found in zip(cells.rows, values, strict=True)
            )
            c.emit.add(Show(Rows(tuple(rows))))
            for cell in (cell for row in cells.rows for cell in row):
                self._passage(cell, shown=False)
            return

        def roll() -> None:
            after = Label()
            for test, row in table.rolled(c):
                self._row(test, row, after)
            table.no_row(c)
            c.emit.land(after)

        self._under(negation(self.footer.compelled()), roll)

    def _row(self, test: Expr, row: Sequence[Passage], after: Label) -> None:
        c = self.c
        outer, self._guards = self._guards, (*self._guards, Held(c, test))
        other = c.emit.fork(test)
        departures = [departure for cell in row for departure in cell.departures]
        at_once = len(departures) == 1 and departures[0].exit.link.kind in ("plain", "elsewhere")
        self._at_once = []
        for cell in row:
            self._passage(cell, at_once=at_once)
        for link in self._at_once:
            link.guards = link.guards[len(self._guards) :]
            may, must = link.bounds()
            if may == must:
                c.emit.when(may, partial(self.footer.follow, link, link.departure.exit.link.target))
            else:
                self.footer.links.append(replace(link, guards=(*self._guards, *link.guards)))
        self._guards = outer
        c.emit.jump(after)
        c.emit.here = other


def _waits(effect: Effect, passage: Passage) -> bool:
    """Whether the rule runs only when its list item's link is taken. A roll that decides the link cannot wait."""
    if passage.paragraph.kind != "item" or not passage.departures:
        return False
    tested = {
        node.id
        for departure in passage.departures
        if departure.condition
        for statement in departure.condition.body
        for node in ast.walk(statement)
        if isinstance(node, ast.Name)
    }
    return effect.rule.source.written or tested.isdisjoint(scope_of([effect.rule.body]).stores)
