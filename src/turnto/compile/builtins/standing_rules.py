"""Rules that nothing calls: they run in every section, when a test comes true, or when the reader likes."""

import ast
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

from turnto.compile.builtins.carrying import most_of, shed
from turnto.compile.builtins.offers import Offer
from turnto.compile.builtins.showing import filled, spelling
from turnto.compile.lower.calls import Builtin, arguments
from turnto.compile.lower.context import Context, Limit, Standing
from turnto.compile.lower.copying import copied_if_alike
from turnto.compile.lower.emitter import Label
from turnto.compile.lower.functions import returns_of
from turnto.compile.lower.operands import known_text
from turnto.compile.lower.storing import copied
from turnto.compile.lower.unread import ANYTHING, leave_unread, may_and_must
from turnto.compile.lower.values import Function, Value, Word, truth
from turnto.compile.syntax.mistakes import RuleError
from turnto.compile.syntax.parse import Rule, Source
from turnto.program.constructors import binary, negation
from turnto.program.expression import FALSE, TRUE, Expr, Var, names_in
from turnto.program.flow import reads
from turnto.program.program import Branch, Fill, Jump, Option, Require, Store

T = TypeVar("T")


def check_standing_rules(c: Context) -> None:
    """Once the setup is done. Finds what each test and limit reads, and sets aside any that has a mistake."""
    for of, limit in list(c.belongings.limits.items()):
        limit.reads = _looked_at(c, limit.most, limit.source, partial(_most_shown, c, limit))
        if limit.reads is None:
            del c.belongings.limits[of]
    for rule in list(c.standing.rules):
        if rule.test is not None:
            rule.reads = _looked_at(c, rule.test, rule.function.source, partial(_checked_test, c, rule))
            if rule.reads is None:
                c.standing.rules.remove(rule)


def enter_section(c: Context) -> None:
    for rule in c.standing.marked("every_section"):
        _in_each(c, rule, "run", partial(_run, c, rule))


@contextmanager
def changing(c: Context, names: Collection[str]) -> Iterator[None]:
    """See `Context.changing`. A test is worked out before and after, so that it costs the game no state."""
    standing = c.standing
    capped = (
        name for name, stat in c.stats.items() if isinstance(stat.high, Var) and stat.high.name in names
    )
    changed = {*names, *capped}
    remembered = [f"had:{name}" for name in changed]

    def is_touched(one: Limit | Standing) -> bool:
        if c.emit.section is None or not one.reads or one in standing.busy:
            return False
        return ANYTHING in changed or not one.reads.isdisjoint((*changed, *remembered))

    limits = list(filter(is_touched, c.belongings.limits.values()))
    rules = list(filter(is_touched, standing.marked("when")))
    before = [copied(c, truth(_test(c, rule))).expr for rule in rules]
    with standing.busy_with([*limits, *rules]):
        yield
        c.belongings.changes.append((None if ANYTHING in changed else changed, c.emit.gap()))
        c.emit.written.extend(remembered)
        for limit in limits:
            shed(c, limit)
    fired = [
        copied(c, truth(binary("and", negation(was), _test(c, rule)))).expr
        for rule, was in zip(rules, before, strict=True)
    ]
    for rule, test in zip(rules, fired, strict=True):
        c.emit.when(test, partial(_run, c, rule))


class Actions:
    """Those of one section. They are compiled first, so that its links know what may change under them."""

    def __init__(self, c: Context, *, wanted: bool) -> None:
        self._c, self._foot, here = c, Label(), c.emit.here
        self._blocks = {rule: c.emit.new_block() for rule in c.standing.marked("any_time") if wanted}
        for rule, block in self._blocks.items():
            c.emit.here = block
            _in_each(c, rule, "run", partial(_run, c, rule))
            c.emit.jump(self._foot)
        c.emit.here = here

    def offers(self, may_leave: Expr, can_leave: Expr) -> list[Offer]:
        """They are closed to a reader with no open link, who is at a dead end whatever they do."""
        c, offers = self._c, []
        c.emit.land(self._foot)
        for rule, block in self._blocks.items():
            if found := _in_each(c, rule, "offer", partial(_tried, c, rule)):
                may, must = binary("and", found.open, may_leave), binary("and", found.sure, can_leave)
                offers.append(Offer(replace(found, then=block, open=may, sure=must), Word(rule.name)))
        return offers


def _in_each(c: Context, rule: Standing, part: str, work: Callable[[], T]) -> T:
    """What a kit's rule does is placed at the section, so that is never alike in two."""
    return work() if rule.function.source.in_kit else copied_if_alike(c, (rule, part), work)


def _tried(c: Context, rule: Standing) -> Option | None:
    with c.apart(rule.function.source):
        return c.attempt(_as_rule(rule), partial(_offered, c, rule), None)


def _offered(c: Context, rule: Standing) -> Option:
    words = rule.given.get("text")
    text = filled(c, c.value(words) if words else Word(rule.name.replace("_", " ").capitalize()))
    key = known_text(c, c.value(rule.given["key"]), "The key").lower() if "key" in rule.given else ""
    may, must = may_and_must(c, rule.test) if rule.test else (TRUE, TRUE)
    place = rule.function.source.place_of(rule.function.node)
    return Option(rule.name, text, 0, may, must, key=key, action=True, quote=spelling(text), place=place)


def _as_rule(rule: Standing) -> Rule:
    assert isinstance(rule.function.node, ast.FunctionDef)
    return Rule((rule.function.node,), rule.function.source)


def _run(c: Context, rule: Standing) -> None:
    """It does not set itself off. It may call the very function whose store did."""
    source, calling, c.calling = rule.function.source, c.calling, []
    c.standing.running += 1
    try:
        with c.apart(source), c.standing.busy_with([rule]):
            if c.attempt(_as_rule(rule), partial(_call, c, rule.function), True) and not source.written:
                leave_unread(c, rule.name.replace("_", " "), [], source.place)
    finally:
        c.calling = calling
        c.standing.running -= 1


def _call(c: Context, function: Function) -> None:
    after = Label()
    for block, _ in returns_of(c, function, []):
        c.emit.here = block
        c.emit.jump(after)
    c.emit.land(after)


def _most_shown(c: Context, limit: Limit) -> Expr:
    most = most_of(c, limit)
    variables = [c.emit.variables[name] for name in names_in(most)]
    limit.shown = None if any(one.role == "local" or one.hidden for one in variables) else most
    return most


def _test(c: Context, rule: Standing) -> Expr:
    assert rule.test is not None
    with c.apart(rule.function.source):
        return c.test(rule.test)


def _checked_test(c: Context, rule: Standing) -> Expr:
    assert rule.test is not None
    return _test(c, rule) if rule.mark == "when" else _action_test(c, rule.test)


def _action_test(c: Context, test: ast.expr) -> Expr:
    # What depends on the section cannot be worked out here, and is checked in each.
    own = any(isinstance(node, ast.Name) and node.id == "ticks" for node in ast.walk(test))
    return TRUE if own else may_and_must(c, test)[0]


def _looked_at(c: Context, node: ast.expr, source: Source, work: Callable[[], Expr]) -> frozenset[str] | None:
    """The variables that it reads, or None if it has a mistake."""

    def checked() -> frozenset[str]:
        with c.emit.aside() as parts:
            found = names_in(work())
        for part in parts:
            is_working = isinstance(part, Store | Fill) and c.emit.variables[part.name].role == "local"
            if not is_working and not isinstance(part, Jump | Branch | Require):
                raise RuleError(
                    "This is worked out again and again, so it may only look: it cannot roll, ask or change anything.",
                    source.place_of(node),
                )
            found |= reads(part)
        return frozenset(found)

    with c.apart(source), c.emit.aside():
        return c.attempt(Rule((ast.copy_location(ast.Expr(node), node),), source), checked, None)


def _has_fight(c: Context, call: ast.Call) -> Value:
    arguments(call)
    return truth(TRUE if c.standing.has_fight(c.emit.section) else FALSE)


STANDING: dict[str, Builtin] = {"has_fight": _has_fight}
