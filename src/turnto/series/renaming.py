"""Give one book's blocks the numbers and names that they have in the whole series."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from turnto.program.expression import Binary, Cond, Const, Expr, Item, Lookup, Mix, Not, Var
from turnto.program.program import (
    Ask,
    Block,
    Branch,
    Chance,
    Choice,
    Count,
    Deal,
    End,
    Ending,
    Enter,
    Fill,
    Jump,
    Option,
    Pick,
    Require,
    Roll,
    Show,
    Statement,
    Store,
    Unread,
    Variable,
)
from turnto.program.showing import Account, Words
from turnto.series.shelf import qualified

_OF_A_SECTION = ("ticks", "once", "visited", "told", "sold")


def in_series(name: str, key: str) -> str:
    """A variable that is named after a section takes that section's whole name: "ticks:hills:3"."""
    role, colon, rest = name.partition(":")
    return f"{role}:{qualified(key, rest)}" if colon and role in _OF_A_SECTION else name


class Renaming:
    """`names` holds only the variables whose names change. Every block's number goes up by `offset`."""

    def __init__(self, names: Mapping[str, str], section: Callable[[str], str], offset: int) -> None:
        self._names, self._section, self._offset = names, section, offset

    def name(self, name: str) -> str:
        return self._names.get(name, name)

    def variable(self, variable: Variable) -> Variable:
        ceiling = variable.ceiling and self.name(variable.ceiling)
        return replace(variable, name=self.name(variable.name), ceiling=ceiling)

    def block(self, block: Block) -> Block:
        section = None if block.section is None else self._section(block.section)
        return Block(tuple(map(self._statement, block.statements)), self._end(block.end), section)

    def expr(self, expr: Expr) -> Expr:
        # Not `match`, which is slow, and most of a large book passes through here.
        if type(expr) is Var:
            return Var(self._names[expr.name]) if expr.name in self._names else expr
        if type(expr) is Const:
            return expr
        if type(expr) is Binary:
            left, right = self.expr(expr.left), self.expr(expr.right)
            return expr if left is expr.left and right is expr.right else Binary(expr.op, left, right)
        match expr:
            case Not(operand):
                return Not(self.expr(operand))
            case Cond(test, yes, no):
                return Cond(self.expr(test), self.expr(yes), self.expr(no))
            case Item(name, index):
                return Item(self.name(name), self.expr(index))
            case Lookup(table, index):
                return Lookup(table, self.expr(index))
            case Mix(values, below):
                return Mix(tuple(map(self.expr, values)), below)
        return expr

    def _statement(self, statement: Statement) -> Statement:
        match statement:
            case Store(name, value, index):
                return Store(self.name(name), self.expr(value), None if index is None else self.expr(index))
            case Show(content):
                return Show(self._within(content))
            case Enter(section):
                return replace(statement, section=self._section(section))
            case Fill(name, values):
                return Fill(self.name(name), tuple(map(self.expr, values)))
            case Count():
                return replace(statement, amount=self.expr(statement.amount))
            case Require():
                return replace(statement, test=self.expr(statement.test))

    def _end(self, end: End) -> End:
        offset = self._offset
        match end:
            case Jump(then):
                return Jump(then + offset)
            case Branch(test, yes, no):
                return Branch(self.expr(test), yes + offset, no + offset)
            case Choice(options):
                return replace(end, options=tuple(map(self._option, options)))
            case Roll():
                return replace(
                    end, into=self.name(end.into), sides=self.expr(end.sides), then=end.then + offset
                )
            case Chance(times, out_of, yes, no):
                return replace(
                    end, times=self.expr(times), out_of=self.expr(out_of), yes=yes + offset, no=no + offset
                )
            case Pick():
                return replace(end, then=end.then + offset)
            case Ask():
                return replace(end, yes=end.yes + offset, no=end.no + offset)
            case Unread():
                return replace(end, names=tuple(map(self.name, end.names)), then=end.then + offset)
            case Ending(outcome, target=target):
                is_own = target and outcome != "elsewhere"
                return replace(end, target=self._section(target)) if target and is_own else end

    def _option(self, option: Option) -> Option:
        may = self.expr(option.open)
        return replace(
            option,
            text=self._within(option.text),
            then=option.then + self._offset,
            open=may,
            sure=may if option.sure is option.open else self.expr(option.sure),
            drops=tuple(map(self.name, option.drops)),
            picks=option.picks and self._within(option.picks),
            deal=option.deal and self._within(option.deal),
            link=option.link and self._section(option.link),
        )

    def _within(self, shown: Any) -> Any:
        """Anything that is shown, with the expressions in it renamed."""
        if isinstance(shown, tuple):
            return tuple(one if type(one) is Words else self._within(one) for one in shown)
        if isinstance(shown, Expr):
            return self.expr(shown)
        if isinstance(shown, Account):
            shown = replace(shown, into=self.name(shown.into))
        elif isinstance(shown, Deal):
            shown = replace(shown, ware=self.name(shown.ware), money=self.name(shown.money))
        if is_dataclass(shown) and not isinstance(shown, type):
            return replace(
                shown, **{one.name: self._within(getattr(shown, one.name)) for one in fields(shown)}
            )
        return shown
