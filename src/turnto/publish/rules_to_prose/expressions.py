"""Put a rule's numbers and conditions into words."""

import ast
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import gcd
from typing import Literal

from turnto.compile.syntax.dice_in_rules import Throw, parse_dice
from turnto.manuscript.nouns import is_plural
from turnto.publish.rules_to_prose.steps import Part, Say, Unspellable, all_of, in_words, sentence
from turnto.publish.rules_to_prose.terms import CHOSEN, Terms, keyword_called, name_in, names_in, option
from turnto.sentences.grammar import printer
from turnto.sentences.grammar.printer import Worded
from turnto.sentences.meanings import Has, Local, Not, Op, Ref

_ARITHMETIC = {ast.Add: "plus", ast.Sub: "minus", ast.Mult: "times", ast.Pow: "to the power of"}
_SYMBOLS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.Is: "=="}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_COMPARED, _TICKS = Ref("X"), Local("ticks")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_REAL_DICE = (6, 10, 4, 8, 12, 20, 100)
_MOST_ENTRIES_IN_A_SENTENCE = 6
_LUCK = ("roll", "chance", "draw")

# Words a call of one of the book's functions: what must be done first, and then a phrase and its opposite.
Calling = Callable[[ast.Call, bool], tuple[list[Part], str, str]]


def dice_in_words(throw: Throw) -> str:
    kind = "" if throw.sides == 6 else f"{in_words(throw.sides)}-sided "
    words = f"{in_words(throw.count)} {kind}{'die' if throw.count == 1 else 'dice'}"
    if not throw.lowest:
        words += f" (numbered from 0 to {throw.sides - 1})"
    if throw.keep:
        kept = "" if abs(throw.keep) == 1 else f" {in_words(abs(throw.keep))}"
        words += f" (keeping the {'highest' if throw.keep > 0 else 'lowest'}{kept})"
    return words


def roll_in_words(text: str) -> str:
    """ "roll two dice and add 6" """
    dice = parse_dice(text)
    terms = [(throw.sign, dice_in_words(throw)) for throw in dice.throws]
    if not terms or terms[0][0] < 0:
        raise Unspellable(f'"{text}" does not begin with dice to roll')
    terms += [(dice.bonus, str(abs(dice.bonus)))] if dice.bonus else []
    steps = [f"{'add' if sign > 0 else 'subtract'} {words}" for sign, words in terms[1:]]
    return all_of([f"roll {terms[0][1]}", *steps])


def _relation(symbol: str, other: Worded | int) -> str:
    """ "5 or more" """
    return printer.phrase(Op(symbol, _COMPARED, other))


class Phrases:
    """For one statement, whose expressions are already folded. `first` gathers what the reader must do
    before the phrases make sense, such as rolling dice."""

    def __init__(self, terms: Terms, calling: Calling, boxes: int, whole: Sequence[ast.expr]) -> None:
        self.terms = terms
        self.first: list[Part] = []
        self._calling = calling
        self._boxes = boxes
        calls = [
            getattr(part.func, "id", "")
            for node in whole
            for part in ast.walk(node)
            if isinstance(part, ast.Call)
        ]
        self._rolls_in_all = sum(name in _LUCK for name in calls)
        self._rolls = 0
        self._is_conditional = False  # Within a part that may never be worked out.

    def amount(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(bool(value)):
                return str(int(value))
            case ast.Constant(value):
                return "nothing" if value in (None, "") else str(value)
            case ast.Name("ticks"):
                return "the number of ticked boxes above"
            case ast.Name(name) if name in self.terms.picked:
                return CHOSEN
            case ast.Name(name) if name.isupper() and name not in self.terms.variables:
                return name
            case ast.Attribute(ast.Name(name), "start") if name in self.terms.variables:
                return f"your starting {self.terms.label(name)}"
            case ast.Name() | ast.Attribute(ast.Name()):
                return self.score(node)
            case ast.Subscript(ast.Name(name) as whole, at) if self.terms.items(whole):
                which = self.amount(at) if isinstance(at, ast.Constant) else f"number ({self.amount(at)})"
                return f"your {self.terms.label(name)} {which}"
            case ast.Subscript(ast.Dict() | ast.List() | ast.Tuple() as table, key):
                return f"the entry for {self.operand(key)} in {self._table(table)}"
            case ast.UnaryOp(ast.USub(), operand):
                return f"minus {self.operand(operand)}"
            case ast.BinOp(left, ast.FloorDiv(), right):
                return f"{self.operand(left)} divided by {self.operand(right)} (rounded down)"
            case ast.BinOp(left, ast.Mod(), right):
                return f"the remainder of {self.operand(left)} divided by {self.operand(right)}"
            case ast.BinOp(left, op, right):
                is_sum = isinstance(op, ast.Add | ast.Sub) and not isinstance(left, ast.IfExp)
                first = self.amount(left) if is_sum else self.operand(left)
                return f"{first} {_ARITHMETIC[type(op)]} {self.operand(right)}"
            case ast.IfExp(test, yes, no):
                when = self.condition(test)
                self._is_conditional = True
                return f"{self.operand(yes)} if {when}, or else {self.amount(no)}"
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return f"(1 if {self.condition(node)}, or else 0)"
            case ast.Call(ast.Name(name)):
                return self._value_of(name, node)
        raise self._too_hard(node)

    def score(self, node: ast.expr) -> str:
        name = ast.unparse(node)
        if self.terms.items(node):
            raise Unspellable(f"it uses the whole of the list {name}")
        label = self.terms.label(name)
        if self.terms.is_flag(name):
            return f"(1 if you have the keyword {label}, or else 0)"
        return f"your {label}" if self.terms.variable(name) else label

    def _table(self, node: ast.Dict | ast.List | ast.Tuple) -> str:
        """One with a name and fixed entries is printed in the front of the book."""
        name = next(
            (name for name, value in self.terms.constants.items() if ast.dump(value) == ast.dump(node)), None
        )
        keys = node.keys if isinstance(node, ast.Dict) else map(ast.Constant, range(len(node.elts)))
        entries = list(zip(keys, node.values if isinstance(node, ast.Dict) else node.elts, strict=True))
        if name is None and len(entries) <= _MOST_ENTRIES_IN_A_SENTENCE:
            cases = (f"{self.amount(value)} for {self.amount(key)}" for key, value in entries if key)
            return f"this list ({', '.join(cases)})"
        if name is None or not all(isinstance(part, ast.Constant) for entry in entries for part in entry):
            raise self._too_hard(node)
        title = name.replace("_", " ").capitalize()
        self.terms.tables[title] = [(self.amount(key), self.amount(value)) for key, value in entries if key]
        return f"the table “{title}”"

    def operand(self, node: ast.expr) -> str:
        words = self.amount(node)
        return f"({words})" if isinstance(node, ast.BinOp | ast.IfExp) else words

    def _value_of(self, name: str, call: ast.Call) -> str:
        if name in self.terms.functions:
            return self._called(call, is_test=False)[0]
        match name, call.args:
            case "roll", [ast.Constant(str(dice))]:
                return self._rolled(roll_in_words(dice))
            case "draw" | "choose", [
                ast.GeneratorExp(ast.Name(own), [ast.comprehension(ast.Name(each), values, tests)])
            ] if own == each:
                result = self._value_of(name, ast.Call(call.func, [values], call.keywords))
                # The condition speaks of the value under the name that the author gave it.
                only = self._joined(tests, needs_all=True, holds=True)
                only = re.sub(rf"\b{re.escape(self.terms.label(own))}\b", result, only)
                again = "Roll again until" if name == "draw" else "Make sure that"
                self.first += [Say(f"{again} {only}.")] if tests else []
                self._is_conditional = False
                return result
            case "draw", [values] if not call.keywords:
                return self._drawn(self._values(values))
            case "choose", [values]:
                asked = option(call, "ask")
                self._do_first([Say(self.text(asked))] if asked else [])
                self._do_first([Say(f"Choose {self._offered(values)}.")])
                return "your choice"
            case "min" | "max", [_, _, *_]:
                most = ("lower", "lowest") if name == "min" else ("higher", "highest")
                return f"the {most[len(call.args) > 2]} of {all_of(list(map(self.operand, call.args)))}"
            case "abs", [ast.BinOp(left, ast.Sub(), right)]:
                return f"the difference between {self.operand(left)} and {self.operand(right)}"
            case "abs", [value]:
                return f"{self.operand(value)}, without any minus sign"
            case "sum", [ast.Name(whole) as values] if self.terms.items(values):
                return f"the total of your {self.terms.label(whole)} boxes"
            case "sum", [ast.List(items)]:
                return f"({' plus '.join(map(self.operand, items))})"
            case "carried", []:
                return "the number of things you carry"
            case "count", [things]:
                return self._counted(names_in([things]))
            case "pick", things:
                self._do_first(
                    [Say(f"Choose {self.terms.one_of(names_in(things)).replace(' of your choice', '', 1)}.")]
                )
                return CHOSEN
            case "int", [test]:
                return f"(1 if {self.condition(test)}, or else 0)"
            case "has" | "had" | "has_fight" | "can" | "visited" | "chance", _:
                return f"(1 if {self.condition(call)}, or else 0)"
        raise self._too_hard(call)

    def _counted(self, names: list[str]) -> str:
        if len(names) == 1 and (box := self.terms.box_of(names[0])):
            return f"the number of things in {box}"
        members = [member for name in names for member in self.terms.members(name)]
        if len(members) == 1 and (many := self.terms.many(members[0])):
            return f"the number of {many} you have"
        return (
            f"how many of these you have ({', '.join(map(self.terms.kind_of, members))})" if members else "0"
        )

    def _values(self, node: ast.expr) -> list[str]:
        match node:
            case ast.List(items) | ast.Tuple(items):
                return list(map(self.amount, items))
            case ast.Call(ast.Name("range"), ends) if all(isinstance(end, ast.Constant) for end in ends):
                return list(map(str, range(*map(ast.literal_eval, ends))))
        raise self._too_hard(node)

    def _offered(self, node: ast.expr) -> str:
        values = self._values(node)
        if len(values) > 3 and isinstance(node, ast.Call) and len(node.args) < 3:
            return f"a number from {values[0]} to {values[-1]}"
        return all_of(values, "or")

    def _drawn(self, values: list[str]) -> str:
        sides = next((sides for sides in _REAL_DICE if sides % len(values) == 0), None)
        sides = sides or min((sides for sides in _REAL_DICE if sides > len(values)), default=None)
        if sides is None:
            raise Unspellable(f"no die can pick one of {len(values)} things")
        each = sides // len(values)
        faces = [
            f"{at * each + 1}" + (f"–{(at + 1) * each}" if each > 1 else "") for at in range(len(values))
        ]
        cases = [f"{face} gives {value}" for face, value in zip(faces, values, strict=True)]
        again = "; on anything else, roll again" if sides % len(values) else ""
        return self._rolled(f"{roll_in_words(f'd{sides}')}: {', '.join(cases)}{again}", "result")

    def _rolled(self, clause: str, noun: str = "roll") -> str:
        self._rolls += 1
        if self._rolls_in_all < 2:
            self.first.append(Say(sentence(clause)))
            return "the number rolled" if noun == "roll" else "the result"
        if self._rolls > len(_ORDINALS):
            raise Unspellable("it has too many rolls")
        name = f"the {_ORDINALS[self._rolls - 1]} {noun}"
        self.first.append(Say(sentence(f"for {name}, {clause}")))
        return name

    def _do_first(self, parts: Sequence[Part]) -> None:
        if parts and self._is_conditional:
            raise Unspellable("a part of it is done only if another part holds")
        self.first += parts

    def _called(self, call: ast.Call, is_test: bool) -> tuple[str, str]:
        first, phrase, opposite = self._calling(call, is_test)
        self._do_first(first)
        return phrase, opposite

    def text(self, node: ast.expr) -> str:
        """What `say` shows. Paper cannot fill in a value, so it names it."""
        match node:
            case ast.Constant(str(text)):
                return text
            case ast.JoinedStr(parts):
                return "".join(
                    self.text(getattr(part, "value", part) if isinstance(part, ast.FormattedValue) else part)
                    for part in parts
                )
        return self.amount(node) if isinstance(node, ast.Constant) else f"[{self.amount(node)}]"

    def condition(self, node: ast.expr, holds: bool = True) -> str:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self.condition(operand, not holds)
            case ast.BoolOp(op, values):
                return self._joined(values, isinstance(op, ast.And) == holds, holds)
            case ast.Compare(left, [_, _, *_] as ops, rest):
                pairs = zip(ops, pairwise([left, *rest]), strict=True)
                if any(isinstance(part, ast.Call) for middle in rest[:-1] for part in ast.walk(middle)):
                    raise Unspellable("it compares one result twice")
                return self._joined([ast.Compare(a, [op], [b]) for op, (a, b) in pairs], holds, holds)
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [values]):
                negation = "" if isinstance(op, ast.In) == holds else "not "
                if isinstance(values, ast.Dict):
                    return f"{self._subject(left)} {negation}listed in {self._table(values)}"
                return f"{self._subject(left)} {negation}{all_of(self._values(values), 'or')}"
            case ast.Compare(left, [op], [right]):
                symbol = _SYMBOLS.get(type(op), "!=")
                return self._compared(left, symbol if holds else _OPPOSITES[symbol], right)
            case ast.Call(ast.Name(name)) if name in self.terms.functions:
                return self._called(node, is_test=True)[not holds]
            case ast.Call(ast.Name("has" | "had" | "can" as verb), [thing]):
                return self._having(name_in(thing), verb, holds)
            case ast.Call(ast.Name("has_fight")):
                return f"the section has {'a' if holds else 'no'} fight in it"
            case ast.Call(ast.Name("any" | "all" as how), [values]) if items := self.terms.items(values):
                return self._joined(items, (how == "all") == holds, holds)
            case ast.Call(ast.Name("chance")):
                return self._chance(node, holds)
            case ast.Call(ast.Name("unread"), [ast.Constant(str(words)), *_]):
                return words if holds else f"it is not so that {words}"
            case ast.Name() | ast.Attribute() if self.terms.is_flag(ast.unparse(node)):
                has = Has(keyword_called(self.terms.label(ast.unparse(node))))
                return printer.phrase(has if holds else Not(has))
        variable = self.terms.variables.get(ast.unparse(node))
        nothing = "" if variable and variable.kind == "word" else 0
        return self._compared(node, "!=" if holds else "==", ast.Constant(nothing))

    def _joined(self, values: Sequence[ast.expr], needs_all: bool, holds: bool) -> str:
        phrases = []
        for value in values:
            phrase = self.condition(value, holds)
            self._is_conditional = True
            is_mixed = (" or you" in phrase or " or the " in phrase) if needs_all else " and " in phrase
            phrases.append(f"({phrase})" if is_mixed else phrase)
        return (" and " if needs_all else " or ").join(phrases)

    def _having(self, name: str, verb: str, holds: bool) -> str:
        terms = self.terms
        members = [
            f"any {many}" if (many := terms.many(each)) else terms.possession(each)[1]
            for each in terms.members(name)
        ]
        if box := terms.box_of(name):
            members = [f"anything in {box}"]
        # Paper tells whatever is only "had" as it does a thing, and whatever can be used as it does a skill.
        how: Literal["has", "had", "can"] = "had" if verb == "had" else "can" if verb == "can" else "has"
        words = all_of(members or [f"any {name}"], "or")
        has = Has(Worded("skill" if how == "can" else "thing", words, is_phrase=True), how)
        return printer.phrase(has if holds else Not(has))

    def _chance(self, call: ast.Call, holds: bool) -> str:
        times, out_of = call.args[0], option(call, "of", 1) or ast.Constant(100)
        if not (isinstance(out_of, ast.Constant) and isinstance(sides := out_of.value, int)):
            raise Unspellable("the die that it needs changes size")
        cases = [times.orelse, times.body] if isinstance(times, ast.IfExp) else [times]
        counts = [
            each.value for each in cases if isinstance(each, ast.Constant) and isinstance(each.value, int)
        ]
        if is_fixed := len(counts) == len(cases):
            least = sides // gcd(sides, *counts)
            fewer = next((each for each in _REAL_DICE if each % least == 0), least)
            cases, sides = [ast.Constant(count * fewer // sides) for count in counts], fewer
        real = min((each for each in _REAL_DICE if each >= sides), default=None)
        if real is None:
            raise Unspellable(f"no die gives one chance in {sides}")
        again = f", again and again until you roll {sides} or less" if real > sides else ""
        subject, symbol = self._rolled(roll_in_words(f"d{real}") + again) + " is", "<=" if holds else ">"
        words = self._stated(subject, symbol, cases[0] if is_fixed else times)
        if is_fixed and isinstance(times, ast.IfExp):
            words += f" ({self._stated('', symbol, cases[1]).strip()} if {self.condition(times.test)})"
        return words

    def _compared(self, left: ast.expr, symbol: str, right: ast.expr) -> str:
        if isinstance(left, ast.Constant):
            left, symbol, right = right, _MIRRORED[symbol], left
        match left, right:
            case ast.Name("ticks"), ast.Constant(int(count)):
                return self._ticked(symbol, count)
            case _, ast.Constant(bool(value)) if self.terms.is_flag(ast.unparse(left)):
                return self.condition(left, value == (symbol == "=="))
        return self._stated(self._subject(left), symbol, right)

    def _subject(self, node: ast.expr) -> str:
        words = self.operand(node) if isinstance(node, ast.IfExp) else self.amount(node)
        return f"{words} {'are' if isinstance(node, ast.Name) and is_plural(words) else 'is'}"

    def _stated(self, subject: str, symbol: str, right: ast.expr) -> str:
        if not isinstance(right, ast.Constant):
            words = self.operand(right) if isinstance(right, ast.IfExp) else self.amount(right)
            return f"{subject} {_relation(symbol, Worded('value', words))}"
        subject = "you roll" if subject == "the number rolled is" and symbol != "!=" else subject
        if symbol in ("==", "!=") or not isinstance(number := right.value, int):
            return f"{subject} {_relation('!=' if symbol == '!=' else '==', Worded('number', self.amount(right)))}"
        return f"{subject} {_relation(f'{symbol[0]}=', number + {'<': -1, '>': 1}.get(symbol, 0))}"

    def _ticked(self, symbol: str, count: int) -> str:
        if symbol in ("<=", ">"):
            symbol, count = {"<=": "<", ">": ">="}[symbol], count + 1
        if (symbol, count) in (("==", 0), ("!=", 0)):
            symbol, count = {"==": "<", "!=": ">="}[symbol], 1
        if self._boxes == 1 and count == 1:
            return printer.phrase(Op(">" if symbol in ("==", ">=") else "==", _TICKS, 0))
        if count == 1 and symbol in ("<", ">="):
            return f"{'none' if symbol == '<' else 'any'} of the boxes above is ticked"
        how_many = {
            "<": "fewer than {}",
            ">=": "{} or more",
            "==": "exactly {}",
            "!=": "more or fewer than {}",
        }
        return f"{how_many[symbol].format(count)} of the boxes above {'is' if count == 1 else 'are'} ticked"

    def _too_hard(self, node: ast.expr) -> Unspellable:
        return Unspellable(f"turnto has no words for {ast.unparse(node)[:50]}")
