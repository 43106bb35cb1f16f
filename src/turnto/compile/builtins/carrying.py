"""Add to what the reader holds and take from it, within the limits on what can be carried."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby

from turnto.compile.builtins.holdings import (
    all_of_role,
    is_held,
    members,
    members_of,
    note_use,
    total_of,
    variable_of,
)
from turnto.compile.builtins.offers import Answer, ask_among
from turnto.compile.lower.context import Context, Limit
from turnto.compile.lower.emitter import Label
from turnto.compile.lower.operands import amount
from turnto.compile.lower.storing import copied, put
from turnto.compile.lower.values import number
from turnto.compile.syntax.mistakes import RuleError
from turnto.findings.phrasing import listed
from turnto.program.constructors import any_of, binary, joined
from turnto.program.drops import drop_name
from turnto.program.expression import FALSE, TRUE, Binary, Const, Expr, Var
from turnto.program.program import MOST_DROPS, Group, Store

# Past this many things, one option stands for dropping any of them, or the Program would grow with their square.
MOST_LISTED = 32


def counted_by(c: Context, limit: Limit) -> list[str]:
    names = all_of_role(c, "thing") if limit.of is None else _carried(c, limit.of)
    return [name for name in names if name not in c.belongings.weightless]


def most_of(c: Context, limit: Limit) -> Expr:
    with c.apart(limit.source):
        return amount(c.value(limit.most))


def limits_on(c: Context, name: str) -> list[Limit]:
    """The narrowest first, since room made there is made in the wider ones too."""
    counting = [(counted_by(c, limit), limit) for limit in c.belongings.limits.values()]
    return [limit for names, limit in sorted(counting, key=lambda pair: len(pair[0])) if name in names]


def groups_of(c: Context) -> tuple[Group, ...]:
    """For the sheet, once every thing is known."""
    labels, limits = c.belongings.group_labels, c.belongings.limits

    def label(names: tuple[str, ...]) -> str:
        return listed([labels.get(name) or c.emit.variables[name].label for name in names])

    limited = [Group(label(of or ()), tuple(counted_by(c, one)), one.shown) for of, one in limits.items()]
    others = [Group(labels[name], tuple(_carried(c, [name]))) for name in labels if (name,) not in limits]
    return tuple(group for group in (*limited, *others) if group.members)


def _carried(c: Context, names: Sequence[str]) -> list[str]:
    return [name for name in members_of(c, names) if c.emit.variables[name].role in ("thing", "stat")]


def has_space(c: Context, name: str) -> Expr:
    """Whether it is below its own cap."""
    return binary("<", Var(name), _cap(c, name))


def give(c: Context, name: str, count: Expr = TRUE, *, chosen: bool = False) -> None:
    """What the setup gives needs no room, unless the reader has `chosen` it."""
    variable = variable_of(c, name)
    if variable.kind == "truth" and count not in (TRUE, FALSE):
        raise RuleError(
            f"A reader has the {variable.label} or has not. To keep a number of them, "
            f'write counted("{variable.label}") before the first section.'
        )
    note_use(c, name, "given")
    limits = limits_on(c, name) if chosen or c.emit.section is not None else []
    if count == TRUE:
        give_one(c, name, limits)
    elif not limits:
        _add(c, name, binary("max", count, FALSE))
    elif count != FALSE:
        _give_many(c, name, count, limits)


def give_one(
    c: Context, name: str, limits: Sequence[Limit], then: Callable[[], object] | None = None
) -> None:
    """`then` runs unless the reader leaves it."""
    with c.changing(_touched(c, name, limits)):
        refused = Label()
        _fit_one(c, name, limits, refused)
        if then:
            then()
        c.emit.land(refused)


def store_carried(c: Context, name: str, value: Expr) -> bool:
    """A score that takes up room rises as things are gained. Gives False if no limit counts it."""
    if c.emit.section is None or not any(
        limit.of and name in counted_by(c, limit) for limit in c.belongings.limits.values()
    ):
        return False
    match value:
        case Const(0):
            put(c, name, value)
        case Binary("-", Var(own), Const(loss)) if own == name and loss >= 0:
            put(c, name, value)
        case Binary("+", Var(own), Const(rise) as count) if own == name and rise > 0:
            give(c, name, count)
        case _:
            rise_by = copied(c, number(binary("-", value, Var(name)))).expr
            c.emit.when(
                binary("<", FALSE, rise_by),
                lambda: give(c, name, rise_by),
                lambda: put(c, name, binary("+", Var(name), rise_by)),
            )
    return True


def take_away(c: Context, name: str, count: Expr | None = None) -> None:
    """From the thing itself and then from what serves as it. A group is emptied, or the reader picks from it."""
    everything = members(c, name)
    for member in everything:
        note_use(c, member, "lost", name)
    with c.changing(everything):
        if name not in c.belongings.groups:
            _take_in_turn(c, everything, count or TRUE)
        elif count is None:
            empty(c, everything)
        else:
            _count_down(c, count, lambda _: drop_one_of(c, everything, "Which do you lose?"))


def empty(c: Context, names: Sequence[str]) -> None:
    with c.changing(names):
        for name in names:
            put(c, name, FALSE)


def take_one(c: Context, name: str) -> None:
    _take_in_turn(c, [name], TRUE)


def drop_one_of(c: Context, names: Sequence[str], question: str) -> None:
    with c.changing(names):
        c.emit.when(
            any_of(is_held(c, name) for name in names), lambda: ask_among(c, drops(c, names), question)
        )


def shed(c: Context, limit: Limit) -> None:
    """After a limit may have fallen, the reader drops what no longer fits."""
    names, top, after = counted_by(c, limit), Label(), Label()
    with c.changing(names):
        c.emit.jump(top)
        c.emit.land(top)
        most = most_of(c, limit)
        fits = c.emit.fork(binary("<", binary("max", most, FALSE), total_of(c, names)))
        c.emit.when(
            binary("<", FALSE, most),
            lambda: ask_among(c, drops(c, names), "You have more than you can carry."),
            lambda: empty(c, names),
        )
        c.emit.jump(top)
        c.emit.here = fits
        c.emit.land(after)


def _cap(c: Context, name: str) -> Expr:
    return c.stats[name].high if name in c.stats else Const(c.emit.variables[name].high)


def _add(c: Context, name: str, count: Expr) -> None:
    if c.emit.variables[name].kind != "truth":
        put(c, name, binary("+", Var(name), count))
    elif count == TRUE:
        put(c, name, TRUE)


def _touched(c: Context, name: str, limits: Sequence[Limit]) -> list[str]:
    return [name, *(other for limit in limits for other in counted_by(c, limit))]


def _give_many(c: Context, name: str, count: Expr, limits: Sequence[Limit]) -> None:
    """All that fit at once, and the rest one by one."""
    with c.changing(_touched(c, name, limits)):
        wanted = copied(c, number(binary("min", count, binary("-", _cap(c, name), Var(name))))).expr
        rooms = [binary("-", most_of(c, limit), total_of(c, counted_by(c, limit))) for limit in limits]
        fitting = copied(c, number(binary("max", joined("min", [wanted, *rooms], wanted), FALSE))).expr
        _add(c, name, fitting)
        _count_down(c, binary("-", wanted, fitting), lambda refused: _fit_one(c, name, limits, refused))


def _count_down(c: Context, count: Expr, work: Callable[[Label], object]) -> None:
    """`work` may stop the count by jumping to the label that it is given."""
    left, top, after = c.emit.local("number", c.place), Label(), Label()
    c.emit.add(Store(left.name, binary("max", count, FALSE)))
    c.emit.jump(top)
    c.emit.land(top)
    done = c.emit.fork(binary("<", FALSE, left))
    c.emit.add(Store(left.name, binary("-", left, TRUE)))
    work(after)
    c.emit.jump(top)
    c.emit.here = done
    c.emit.land(after)


def _fit_one(c: Context, name: str, limits: Sequence[Limit], refused: Label) -> None:
    variable = c.emit.variables[name]
    what = f"more {variable.label}" if variable.role == "stat" else f"the {variable.label}"
    is_full = Var(name) if variable.kind == "truth" else binary("<=", _cap(c, name), Var(name))
    for limit in limits:
        names = counted_by(c, limit)
        answers = [
            Answer(f"Leave the {variable.label}", lambda: c.emit.jump(refused)),
            *drops(c, names, {name: FALSE}),
        ]
        c.emit.when(
            binary("or", is_full, binary("<", total_of(c, names), most_of(c, limit))),
            lambda: None,
            lambda: ask_among(c, answers, f"You have no room for {what}."),  # noqa: B023
        )
    _add(c, name, TRUE)


def drops(c: Context, names: Sequence[str], only_if: Mapping[str, Expr] | None = None) -> list[Answer]:
    """To be asked while all of `names` are `changing`. One of a kind that has a test in `only_if` is not held."""
    variables, tests = c.emit.variables, only_if or {}
    is_long = len(names) > MOST_LISTED and c.player is None
    caps = {stat.high.name for stat in c.stats.values() if isinstance(stat.high, Var)}

    def is_plain(name: str) -> bool:
        one = variables[name]
        return (
            is_long
            and one.role == "thing"
            and name not in caps
            and (one.kind == "truth" or name not in tests)
        )

    answers = []
    for are_plain, each in groupby(names, is_plain):
        run = tuple(each)
        if are_plain and len(run) > 1:
            for part in (run[at : at + MOST_DROPS] for at in range(0, len(run), MOST_DROPS)):
                answers.append(Answer("Drop something", partial(c.emit.written.extend, part), drops=part))
            continue
        for name in run:
            if (test := binary("and", is_held(c, name), tests.get(name, TRUE))) != FALSE:
                answers.append(Answer(drop_name(variables[name]), partial(take_one, c, name), test))
    return answers


def _take_in_turn(c: Context, names: Sequence[str], count: Expr) -> None:
    count = copied(c, number(count)).expr if len(names) > 1 else count
    for position, name in reversed(list(enumerate(names))):
        before = names[:position]
        if c.emit.variables[name].kind != "truth":
            owed = binary("max", binary("-", count, total_of(c, before)), FALSE)
            put(c, name, binary("-", Var(name), owed))
        elif count == TRUE:
            put(c, name, binary("and", Var(name), any_of(is_held(c, other) for other in before)))
        else:
            put(c, name, binary("and", Var(name), binary("<=", count, total_of(c, before))))
