"""`offer`, where the reader takes what they like, and `shop`, where they buy and sell."""

import ast
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

from turnto.compile.builtins.buying import Purchases
from turnto.compile.builtins.carrying import give, has_space, take_one
from turnto.compile.builtins.holdings import belonging, is_held, members_of, named_by, note_use, variable_of
from turnto.compile.builtins.offers import Answer, ask_among
from turnto.compile.builtins.showing import text_of
from turnto.compile.lower.calls import Builtin, arguments, is_plain, several
from turnto.compile.lower.context import Context
from turnto.compile.lower.emitter import Label
from turnto.compile.lower.operands import amount, known_number, known_text
from turnto.compile.lower.storing import frozen, put, store
from turnto.compile.lower.values import NOTHING, Dictionary, Stored, Value, number
from turnto.compile.syntax.mistakes import RuleError
from turnto.findings.phrasing import listed
from turnto.manuscript.nouns import plural, quantity
from turnto.program.constructors import all_of, any_of, binary
from turnto.program.expression import TRUE, Const, Expr, Var
from turnto.program.program import Deal, Store, Variable
from turnto.program.showing import Words

Prices = Mapping[
    str, Callable[[], Value]
]  # Worked out afresh for each deal, since they may depend on the state.


def _offer(c: Context, call: ast.Call) -> Value:
    """Each ware is asked about once, in order, so that there is only one way to take any set of them."""
    c.only_in_rules("take anything")
    nodes, named = several(call, "most")
    wares = Counter(ware for node in nodes for name in named_by(c, node) for ware in _wares(c, name))
    for ware in wares:
        wares[ware] = 1 if variable_of(c, ware).kind == "truth" else wares[ware]
    most = amount(c.value(named["most"])) if named else Const(wares.total())
    everything = listed([_some(c, ware, count) for ware, count in wares.items()], most=len(wares))
    if most == TRUE and len(wares) > 1:
        answers = [_taking(c, ware, 1, None) for ware in wares]
        c.emit.when(
            any_of(answer.test for answer in answers),
            lambda: ask_among(c, [*answers, Answer("Take nothing")], "You may take one of these."),
        )
        return NOTHING
    left, question = None, f"You may take {everything}."
    if not isinstance(most, Const) or most.value < wares.total():
        left = c.emit.local("number", c.place)
        c.emit.add(Store(left.name, most))
        question = f"You may take {most.value if isinstance(most, Const) else 'some'} of these: {everything}."
    for ware, count in wares.items():
        answers = [_taking(c, ware, taken, left) for taken in range(count, 0, -1)]
        answers.append(Answer(f"Leave the {c.emit.variables[ware].label}"))
        c.emit.when(answers[-2].test, partial(ask_among, c, answers, question))
    return NOTHING


def _wares(c: Context, name: str) -> list[str]:
    return members_of(c, [name]) if name in c.belongings.groups else [name]


def _some(c: Context, ware: str, count: int) -> str:
    variable = c.emit.variables[ware]
    if variable.kind == "truth":
        return f"the {variable.label}"
    return quantity(
        str(count), plural(variable.label) if variable.role == "thing" and count > 1 else variable.label
    )


def _taking(c: Context, ware: str, count: int, left: Var | None) -> Answer:
    def take() -> None:
        if left:
            c.emit.add(Store(left.name, binary("-", left, Const(count))))
        give(c, ware, Const(count), chosen=True)

    allowed = binary("<=", Const(count), left) if left else TRUE
    return Answer(f"Take {_some(c, ware, count)}", take, binary("and", allowed, has_space(c, ware)))


class _Shop:
    def __init__(self, c: Context, call: ast.Call) -> None:
        given = arguments(call, "money", "buy", "sell", "stock", needed=1)
        self._c = c
        self._money = _money(c, given["money"])
        self._purchases = Purchases(c)
        self._buy, self._sell, stock = (_table(c, given.get(name)) for name in ("buy", "sell", "stock"))
        calls = c.belongings.shops.setdefault(c.emit.section, [])
        if stock and call not in calls:
            calls.append(call)
        self._sold = {
            ware: self._tally(ware, count(), calls.index(call) + 1) for ware, count in stock.items()
        }

    def open(self) -> None:
        c, top, after = self._c, Label(), Label()
        c.emit.jump(top)
        c.emit.land(top)
        answers = [
            *(self._buying(ware, frozen(c, price())) for ware, price in self._buy.items()),
            *(self._selling(ware, frozen(c, price())) for ware, price in self._sell.items()),
            Answer("Leave", lambda: c.emit.jump(after)),
        ]
        deals = " or ".join(verb for verb, wares in (("buy", self._buy), ("sell", self._sell)) if wares)
        ask_among(c, answers, f"What will you {deals or 'do'}?")
        c.emit.jump(top)
        self._purchases.make_room(top)
        c.emit.land(after)

    def _tally(self, ware: str, stock: Value, rank: int) -> Variable:
        """How many have been sold. It is kept for the whole game."""
        c, label = self._c, variable_of(self._c, ware).label
        if ware not in self._buy:
            raise RuleError(f"{label} has a stock here, but no price to buy it at.")
        most = max(0, known_number(stock, "A shop's stock"))
        name = f"sold:{c.emit.section or ''}:{ware}:{rank}"
        c.emit.declare(Variable(name, 0, most, "memory", label=label, place=c.book_place))
        return c.emit.variables[name]

    def _buying(self, ware: str, price: Value) -> Answer:
        c, sold, money = self._c, self._sold.get(ware), self._money

        def pay() -> None:
            if sold:
                put(c, sold.name, binary("+", Var(sold.name), TRUE))
            self._change_money("-", amount(price))

        def buy() -> None:
            note_use(c, ware, "given")
            self._purchases.buy(ware, pay)

        spare = binary("-", Var(money), Const(c.stats[money].low if money in c.stats else 0))
        in_stock = binary("<", Var(sold.name), Const(sold.high)) if sold else TRUE
        answer = self._deal("Buy", ware, price, buy)
        return answer.only_if(all_of([binary("<=", amount(price), spare), in_stock, has_space(c, ware)]))

    def _selling(self, ware: str, price: Value) -> Answer:
        c = self._c

        def sell() -> None:
            note_use(c, ware, "lost")
            with c.changing([ware, self._money]):
                take_one(c, ware)
                self._change_money("+", amount(price))

        note_use(c, ware, "tested")
        return self._deal("Sell", ware, price, sell).only_if(is_held(c, ware))

    def _deal(self, verb: str, ware: str, price: Value, work: Callable[[], None]) -> Answer:
        c, label = self._c, variable_of(self._c, ware).label
        cost = amount(price)
        paid = _some(c, self._money, cost.value if isinstance(cost, Const) else 2).partition(" ")[2]
        text = (Words(f"{verb} {_some(c, ware, 1)} for "), *text_of(c, price), Words(f" {paid}"))
        deal = Deal("buy" if verb == "Buy" else "sell", ware, self._money, text[1:-1])
        return Answer(f"{verb} {label}", work, text=text, deal=deal)

    def _change_money(self, sign: str, price: Expr) -> None:
        c, money = self._c, self._money
        after = binary("+" if sign == "+" else "-", Var(money), price)
        if c.emit.variables[money].role != "thing":
            store(c, Stored(money, "number"), number(after))
        elif sign == "+":
            give(c, money, price)
        else:
            note_use(c, money, "tested")
            put(c, money, after)


def _money(c: Context, node: ast.expr) -> str:
    kept = c.top.get(node.id) if isinstance(node, ast.Name) else None
    names = [kept.name] if isinstance(kept, Stored) and kept.shape == "number" else named_by(c, node)
    variable = c.emit.variables.get(names[0]) if len(names) == 1 else None
    if variable is None or variable.kind != "number":
        raise RuleError(f"A shop's money is a stat or a counted thing, and {ast.unparse(node)} is neither.")
    return variable.name


def _table(c: Context, node: ast.expr | None) -> Prices:
    """A key is a thing's own name, so it needs no quotes. One for a group stands for each of its members."""
    if node is None:
        return {}
    if isinstance(node, ast.Dict):
        if not all(node.keys) or not all(is_plain(c, value) for value in node.values):
            raise RuleError(
                "A price is a number or a sum. Roll or choose first, and keep the result in a name."
            )
        return {
            ware: partial(c.value, value)
            for key, value in zip(node.keys, node.values, strict=True)
            for name in (named_by(c, key) if key else ())
            for ware in _wares(c, name)
        }
    table = None if isinstance(node, ast.List | ast.Tuple | ast.Set) else frozen(c, c.value(node))
    if not isinstance(table, Dictionary):
        raise RuleError('Wares and their prices are a table, as in {rope: 3, "flask of oil": 1}.')
    return {
        ware: partial(frozen, c, value)
        for key, value in zip(table.keys, table.entries.values, strict=True)
        for ware in _wares(c, belonging(c, known_text(c, key, "A ware's name")))
    }


def _shop(c: Context, call: ast.Call) -> Value:
    c.only_in_rules("buy or sell")
    _Shop(c, call).open()
    return NOTHING


TRADING: dict[str, Builtin] = {"offer": _offer, "shop": _shop}
