"""Put a rule's statements into words."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from turnto.publish.edition import Board
from turnto.publish.spelling.folding import Bindings, folded
from turnto.publish.spelling.phrases import Phrases, quantity, roll_in_words
from turnto.publish.spelling.terms import Terms, name_in, option
from turnto.publish.spelling.wording import (
    Do,
    Part,
    Say,
    Under,
    Unspellable,
    all_of,
    capitalised,
    in_words,
    lines_of,
    sentence,
    to_section,
)

_SLOT = re.compile(r"\{([^\W\d]\w*(?:\.\w+)?)\}")
_ENDINGS = {"win": "You have won.", "lose": "Your adventure ends here.", "end": "The end."}
_SHORT = 160  # Letters: a longer function is set out once, in the front of the book.
_MOST_PASSES = 6


@dataclass(frozen=True, slots=True)
class Speller:
    terms: Terms
    remembered: dict[str, str]  # For each section that `visited` asks about, its keyword.
    procedures: dict[str, list[Part]] = field(default_factory=dict)  # By title, as they come to be needed.
    boxes: int = 0  # In the heading of the section being spelt.
    arguments: Bindings = field(default_factory=dict)
    in_procedure: bool = False

    def fold(self, node: ast.expr) -> ast.expr:
        node = folded(node, self.terms.constants, self.arguments)
        for call in ast.walk(node):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "visited":
                call.func, call.args = ast.Name("has"), [ast.Constant(self.remembered[name_in(call.args[0])])]
        return node

    def phrases(self, *nodes: ast.expr) -> Phrases:
        return Phrases(self.terms, self._asked, self.boxes, nodes)

    def statements(self, body: Sequence[ast.stmt]) -> list[Part]:
        return [part for statement in body for part in self._statement(statement)]

    def _statement(self, statement: ast.stmt) -> list[Part]:
        match statement:
            case ast.Pass() | ast.Assert() | ast.FunctionDef() | ast.Expr(ast.Constant()):
                return []
            case ast.Expr(ast.Call() as call):
                return self._call(self.fold(call))
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                return self.stored(target, self.fold(value))
            case ast.AugAssign(target, op, value):
                return self.stored(target, ast.BinOp(target, op, self.fold(value)))
            case ast.If(test, yes, no):
                return self._either(self.fold(test), self.statements(yes), self.statements(no))
            case ast.While(test, body, []):
                return self._while(self.fold(test), self.statements(body))
            case ast.For(ast.Name(name), values, body, []):
                return self._for(name, self.fold(values), body)
            case ast.Match(ast.Call(ast.Name("choose"), []) as call, cases):
                asked = option(call, "ask")
                question = [Say(self._text(asked))] if asked else []
                return [*question, Under("choose one", list(self._offers(cases)))]
            case ast.Match(subject, cases):
                return self._match(self.fold(subject), cases)
            case ast.Break():
                return [Do("stop repeating")]
            case ast.Continue():
                return [Do("begin the next repeat")]
            case ast.Return(value) if self.in_procedure:
                return self._returned(value and self.fold(value))
        raise Unspellable(f"turnto has no words for {ast.unparse(statement).splitlines()[0][:60]}")

    def _text(self, node: ast.expr) -> str:
        """Values in braces are named, since paper cannot fill them in."""

        def named(slot: re.Match[str]) -> str:
            try:
                value = self.fold(ast.parse(slot[1].strip(), mode="eval").body)
            except SyntaxError:
                return slot[0]
            return self.phrases().text(value)

        return re.sub(r"\{([^{}]+)\}", named, self.phrases().text(self.fold(node)))

    def _either(self, test: ast.expr, yes: list[Part], no: list[Part]) -> list[Part]:
        if isinstance(test, ast.Constant):
            return yes if test.value else no
        phrases = self.phrases(test)
        opening = f"if {phrases.condition(test, holds=bool(yes))}"
        if not (yes and no):
            return [*phrases.first, Under(opening, yes or no)] if yes or no else phrases.first
        match no:
            case [Under(further, parts), *rest] if further.startswith("if ") and all(
                map(_is_otherwise, rest)
            ):
                no = [Under(f"otherwise, {further}", parts), *rest]
            case _:
                no = [Under("otherwise", no)]
        return [*phrases.first, Under(opening, yes), *no]

    def _while(self, test: ast.expr, body: list[Part]) -> list[Part]:
        if isinstance(test, ast.Constant):
            return [Under("repeat this", body)] if test.value else []
        phrases = self.phrases(test)
        condition = phrases.condition(test)
        if phrases.first:
            return [Under("repeat this", [*self._either(test, [], [Do("stop repeating")]), *body])]
        return [Under(f"repeat this for as long as {condition}", body, is_case=True)]

    def _for(self, name: str, values: ast.expr, body: list[ast.stmt]) -> list[Part]:
        inner = [part for statement in body for part in ast.walk(statement)]
        is_used = any(getattr(part, "id", "") == name for part in inner)
        leaves = any(isinstance(part, ast.Break | ast.Continue) for part in inner)
        match values:
            case ast.Call(ast.Name("range"), [times]) if not is_used:
                phrases = self.phrases(times)
                count = phrases.amount(times)
                often = f"{in_words(int(count))} times" if count.isdecimal() else f"as many times as {count}"
                return [*phrases.first, Under(f"repeat this {often}", self.statements(body), is_case=True)]
            case ast.List(items) | ast.Tuple(items) if len(items) <= _MOST_PASSES and not leaves:
                passes = (replace(self, arguments={**self.arguments, name: item}) for item in items)
                return [part for each in passes for part in each.statements(body)]
        raise Unspellable(f"it goes through {ast.unparse(values)[:60]} one by one")

    def _offers(self, cases: Sequence[ast.match_case]) -> Iterator[Part]:
        for case in cases:
            label = self._text(_values_in(case.pattern)[0]).rstrip(".")
            test = self.fold(case.guard or ast.Constant(True))
            if not isinstance(test, ast.Constant):
                phrases = self.phrases(test)
                label += f" (only if {phrases.condition(test)})"
                yield from phrases.first
            elif not test.value:
                continue
            yield Under(label, self.statements(case.body) or [Say("Nothing happens.")], is_case=True)

    def _match(self, subject: ast.expr, cases: Sequence[ast.match_case]) -> list[Part]:
        first: list[Part] = []
        if any(isinstance(part, ast.Call) for part in ast.walk(subject)):
            first, subject = self.stored(ast.Name("result"), subject), ast.Name("result")
        parts: list[Part] = []
        for case in reversed(cases):
            tests = [self.fold(case.guard)] if case.guard else []
            if values := _values_in(case.pattern):
                is_one = ast.Compare(subject, [ast.Eq()], values)
                tests.insert(
                    0, is_one if len(values) == 1 else ast.Compare(subject, [ast.In()], [ast.List(values)])
                )
            test = folded(ast.BoolOp(ast.And(), [*tests, ast.Constant(True)]), {}, {})
            parts = self._either(test, self.statements(case.body), parts)
        return first + parts

    def _returned(self, value: ast.expr | None) -> list[Part]:
        if value is None:
            return [Do("go back to the story")]
        if _is_test(value):
            return self._either(
                value, self._returned(ast.Constant(True)), self._returned(ast.Constant(False))
            )
        phrases = self.phrases(value)
        result = phrases.amount(value)
        return [*phrases.first, Do(f"stop here: the result is {result}")]

    def stored(self, target: ast.expr, value: ast.expr) -> list[Part]:
        name = ast.unparse(target)
        if name in self.terms.counters:
            return []
        if not isinstance(target, ast.Name | ast.Attribute):
            raise Unspellable(f"it changes {name[:60]}, which is not a single score")
        if self.terms.is_flag(name):
            keyword = f"the keyword {self.terms.label(name)}"
            return self._either(value, [Do(f"note {keyword}")], [Do(f"erase {keyword}")])
        phrases = self.phrases(value)
        score = phrases.amount(target)
        match value:
            case ast.IfExp(test, yes, no):
                return self._either(test, self.stored(target, yes), self.stored(target, no))
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, change) if ast.unparse(left) == name:
                return self._changed(target, isinstance(op, ast.Add), change)
            case ast.Call(ast.Name("roll"), [ast.Constant(str(dice))]):
                return [Say(sentence(f"{roll_in_words(dice)}: this is {score}"))]
            case ast.Attribute(ast.Name(own), "start") if own == name:
                return [Do(f"restore {score} to {'their' if score.endswith('s') else 'its'} starting value")]
            case _ if _is_test(value):
                return self._either(value, [Do(f"set {score} to 1")], [Do(f"set {score} to 0")])
            case ast.Constant(bool(truth)) if not self.terms.variable(name):
                value = ast.Constant(int(truth))
        amount = phrases.amount(value)
        return [*phrases.first, Do(f"set {score} to {amount}")]

    def _changed(self, target: ast.expr, rises: bool, change: ast.expr) -> list[Part]:
        phrases = self.phrases(change)
        score = phrases.amount(target)
        variable = self.terms.variable(ast.unparse(target))
        match change:
            case ast.IfExp(test, yes, no):
                return self._either(test, self._changed(target, rises, yes), self._changed(target, rises, no))
            case ast.Constant(int(number)) if number <= 0:
                return self._changed(target, not rises, ast.Constant(-number)) if number else []
            case ast.Constant(int(number)) if variable and variable.role == "stat":
                label = self.terms.label(variable.name)
                return [Do(f"{'gain' if rises else 'lose'} {quantity(str(int(number)), label)}")]
            case ast.Call(ast.Name("roll"), [ast.Constant(str(dice))]) if (
                variable and variable.role == "stat"
            ):
                label = self.terms.label(variable.name)
                return [Do(f"{roll_in_words(dice)} and {'gain' if rises else 'lose'} that many {label}")]
        amount = phrases.amount(change)
        return [
            *phrases.first,
            Do(f"add {amount} to {score}" if rises else f"subtract {amount} from {score}"),
        ]

    def _call(self, call: ast.expr) -> list[Part]:
        if not isinstance(call, ast.Call):
            return []
        name = getattr(call.func, "id", "")
        if name in self.terms.functions:
            return self._performed(self.terms.functions[name], call)
        match name, call.args:
            case "gain" | "drop", things:
                return [part for thing in things for part in self._carried(name == "gain", name_in(thing))]
            case "drop_all", kept:
                but = all_of([self.terms.possession(name_in(thing))[1] for thing in kept])
                return [Do("cross off all your possessions" + (f" except {but}" if but else ""))]
            case "goto", [ast.IfExp(test, yes, no)]:
                return self._either(test, *(self._call(ast.Call(call.func, [way], [])) for way in (yes, no)))
            case "goto", [section]:
                return [Do(f"turn to {to_section(name_in(section))} at once")]
            case "visit", [section]:
                number = to_section(name_in(section))
                return [Say(f"Keep your place here and turn to {number}; when you come back, read on.")]
            case "win" | "lose" | "end", why:
                return [Say(" ".join([*(sentence(self._text(each)) for each in why), _ENDINGS[name]]))]
            case "say" | "unread", [words, *_]:
                return [Say(self._text(words))]
            case "tick", []:
                return [Do("tick the box above" if self.boxes == 1 else "tick a box above")]
            case "show", [land, *_]:
                return self._shown(land, option(call, "marks", 1), option(call, "legend", 2))
            case "bell", []:
                return []
        phrases = self.phrases(call)
        phrases.amount(call)
        return phrases.first

    def _carried(self, gains: bool, name: str) -> Iterator[Part]:
        for member in self.terms.groups.get(name.lower(), [name]):
            role, words = self.terms.possession(member)
            wordings = {
                "keyword": ("erase {}", "note {}"),
                "skill": ("cross {} off your skills", "add {} to your skills"),
            }.get(role, ("cross off {}", "add {} to your possessions"))
            yield Do(wordings[gains].format(words))

    def _shown(self, land: ast.expr, marks: ast.expr | None, legend: ast.expr | None) -> list[Part]:
        match land:
            case ast.Call(ast.Name("grid"), [ast.Constant(str(squares))]):
                rows = [list(row.strip()) for row in re.split(r"[/\n]", squares.strip())]
            case _:
                raise Unspellable("its board changes during the game")
        notes: list[Part] = []
        if marks and not isinstance(marks, ast.List | ast.Tuple):
            raise Unspellable("the marks on its board are worked out")
        for mark in getattr(marks, "elts", []):
            match mark:
                case ast.Tuple([ast.Constant(symbol), ast.Constant(int(x)), ast.Constant(int(y))]):
                    if 0 <= y < len(rows) and 0 <= x < len(rows[y]):
                        rows[y][x] = str(symbol)
                case ast.Tuple([sign, across, down, *when]):
                    piece, column, row = map(self.phrases().amount, (sign, across, down))
                    place = Do(f"mark {piece} in the column for {column} and the row for {row}")
                    notes += self._either(when[0], [place], []) if when else [place]
                case _:
                    raise Unspellable("the marks on its board are worked out")
        if notes:
            rows = [["", *map(str, range(len(rows[0])))], *([str(y), *row] for y, row in enumerate(rows))]
        if isinstance(legend, ast.Dict):
            pairs = zip(legend.keys, legend.values, strict=True)
            notes.insert(
                0, Say("; ".join(f"{self._text(k)} is {self._text(v)}" for k, v in pairs if k) + ".")
            )
        return [Board(tuple(map(tuple, rows))), *notes]

    def _performed(self, function: ast.FunctionDef, call: ast.Call) -> list[Part]:
        if (lines := self._template(function, call)) is not None:
            return lines
        arguments = self._bound(function, call)
        inner = [part for statement in function.body for part in ast.walk(statement)]
        changed = {
            part.id for part in inner if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
        }
        # An argument that is worked out, or that the function changes, has to be written down.
        noted = {name for name, value in arguments.items() if name in changed or not _is_fixed(value)}
        first = [
            part
            for name in arguments
            if name in noted
            for part in self.stored(ast.Name(name), arguments[name])
        ]
        fixed = {name: value for name, value in arguments.items() if name not in noted}
        if any(isinstance(part, ast.Return) for part in inner):
            return self._referred(function, arguments)
        parts = first + replace(self, arguments=fixed).statements(function.body)
        text = "".join(str(line) for _, line, _ in lines_of(parts))
        if len(text) <= _SHORT or to_section("")[0] in text:
            return parts
        try:
            return self._referred(function, arguments)
        except Unspellable:
            return parts  # It can be spelt out only once its arguments are known.

    def _referred(self, function: ast.FunctionDef, arguments: Bindings) -> list[Part]:
        title = capitalised(function.name.replace("_", " ").strip())
        if title not in self.procedures:
            own = replace(self, arguments={name: ast.Name(name) for name in arguments}, in_procedure=True)
            self.procedures[title] = own.statements(function.body)
        phrases = self.phrases(*arguments.values())
        given = [
            f"{phrases.amount(ast.Name(name))} at {phrases.amount(_as_number(value))}"
            for name, value in arguments.items()
        ]
        return [
            *phrases.first,
            Do(f"follow the rule “{title}”" + (f" (with {all_of(given)})" if given else "")),
        ]

    def _asked(self, call: ast.Call, is_test: bool) -> tuple[list[Part], str, str]:
        function = self.terms.functions[ast.unparse(call.func)]
        if lines := self._template(function, call):
            last = lines.pop()
            phrase, _, opposite = getattr(last, "sentence", "").partition(" / ")
            return lines, phrase, opposite or f"it is not so that {phrase}"
        arguments = self._bound(function, call)
        match [
            each
            for each in function.body
            if not isinstance(each, ast.Expr) or not isinstance(each.value, ast.Constant)
        ]:
            case [ast.Return(ast.expr() as result)] if not any(map(_has_call, arguments.values())):
                value = replace(self, arguments=arguments).fold(result)
                phrases = self.phrases(value)
                if is_test:
                    return (
                        phrases.first,
                        phrases.condition(value),
                        self.phrases(value).condition(value, False),
                    )
                return phrases.first, f"({phrases.amount(value)})", ""
        first = self._referred(function, arguments)
        name = f"the result of “{capitalised(function.name.replace('_', ' ').strip())}”"
        return first, f"{name} is yes" if is_test else name, f"{name} is no"

    def _bound(self, function: ast.FunctionDef, call: ast.Call, defaults: bool = True) -> dict[str, ast.expr]:
        parameters = function.args
        names = [each.arg for each in (*parameters.args, *parameters.kwonlyargs)]
        usual = [
            *[None] * (len(parameters.args) - len(parameters.defaults)),
            *parameters.defaults,
            *parameters.kw_defaults,
        ]
        bound = {
            name: option(call, name, at) or (defaults and value and folded(value, self.terms.constants, {}))
            for at, (name, value) in enumerate(zip(names, usual, strict=True))
        }
        return {name: value for name, value in bound.items() if isinstance(value, ast.expr)}

    def _template(self, function: ast.FunctionDef, call: ast.Call) -> list[Part] | None:
        """The words that the function's docstring gives, if it begins with `print:`."""
        words = ast.get_docstring(function) or ""
        if not words.startswith("print:"):
            return None
        given = self._bound(function, call, defaults=False)
        left_out = self._bound(function, call).keys() - given.keys()
        phrases = self.phrases(*given.values())

        def filled(slot: re.Match[str]) -> str:
            value = folded(ast.parse(slot[1], mode="eval").body, self.terms.constants, given)
            if slot[1] in _destinations(function):
                return to_section(name_in(value))
            return phrases.amount(value)

        lines = [
            _SLOT.sub(filled, line.strip())
            for line in words.removeprefix("print:").splitlines()
            if line.strip() and left_out.isdisjoint(slot.partition(".")[0] for slot in _SLOT.findall(line))
        ]
        return [*phrases.first, *(Say(line, alone=not re.search(r"[.!?]\W*$", line)) for line in lines)]


def _destinations(function: ast.FunctionDef) -> set[str]:
    calls = (part for part in ast.walk(function) if isinstance(part, ast.Call))
    return {ast.unparse(call.args[0]) for call in calls if ast.unparse(call.func) in ("goto", "visit")}


def _values_in(pattern: ast.pattern) -> list[ast.expr]:
    match pattern:
        case ast.MatchValue(value):
            return [value]
        case ast.MatchSingleton(truth):
            return [ast.Constant(truth)]
        case ast.MatchOr(patterns):
            return [value for each in patterns for value in _values_in(each)]
        case ast.MatchAs(None, str(name)):
            return [ast.Name(name)]
    return []


def _is_otherwise(part: Part) -> bool:
    return isinstance(part, Under) and part.opening.startswith("otherwise")


def _is_test(node: ast.expr) -> bool:
    match node:
        case (
            ast.Compare()
            | ast.BoolOp()
            | ast.UnaryOp(ast.Not())
            | ast.Call(ast.Name("has" | "can" | "chance"))
        ):
            return True
    return False


def _has_call(node: ast.expr) -> bool:
    return any(isinstance(part, ast.Call) and ast.unparse(part.func) != "record" for part in ast.walk(node))


def _is_fixed(node: ast.expr) -> bool:
    return not _has_call(node) and not isinstance(node, ast.BinOp | ast.IfExp)


def _as_number(node: ast.expr) -> ast.expr:
    return (
        ast.Constant(int(node.value))
        if isinstance(node, ast.Constant) and isinstance(node.value, bool)
        else node
    )
