"""Find the fights in a book's written rules: the calls of functions that are marked `@fight`, or work like one."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from turnto.compile.sections.script import script_of
from turnto.compile.sections.setup import Setup, setup_of
from turnto.compile.syntax.parse import Rule
from turnto.compile.syntax.scopes import calls_in, mark_of, scope_of, stored_by
from turnto.manuscript.manuscript import Manuscript
from turnto.sentences.readings import Fight, Readings

_LUCK = frozenset({"chance", "draw", "roll"})
_OF_PILES = frozenset({"deal", "explode", "pool", "reroll"})


def written_fights(manuscript: Manuscript, readings: Readings | None = None) -> Iterator[Fight]:
    """`readings` may bring in further kits."""
    functions = FightFunctions(setup_of(manuscript, readings or Readings({})))
    for section in manuscript.sections:
        for call, function in functions.calls_in(script_of(section.body).rules):
            yield Fight(section.name, _foe(call), _trial(call, function))


class FightFunctions:
    def __init__(self, setup: Setup) -> None:
        statements = [effect.rule.body[0] for effect in setup.statements]
        self._functions = {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}
        self._vital = {name for node in statements if _declares_death(node) for name in stored_by(node)}

    def calls_in(self, rules: Iterable[Rule]) -> Iterator[tuple[ast.Call, ast.FunctionDef]]:
        """Each fight that the rules lead to, with the function that is called."""
        return self._calls([statement for rule in rules for statement in rule.body], ())

    @cached_property
    def fights(self) -> frozenset[str]:
        return frozenset(name for name, function in self._functions.items() if self._is_fight(function))

    def _calls(
        self, statements: Sequence[ast.stmt], within: tuple[str, ...]
    ) -> Iterator[tuple[ast.Call, ast.FunctionDef]]:
        for call in (node for statement in statements for node in calls_in(statement)):
            name = _called(call)
            if name not in self._functions or name in within:
                continue
            function = self._functions[name]
            if name in self.fights:
                yield call, function
            elif any(other.name in self.fights for other in self._reached([function])):
                own = {*scope_of([function.body]).stores, *(one.arg for one in function.args.args)}
                inner = list(self._calls(function.body, (*within, name)))
                # A call that needs the helper's own names can be made only through the helper.
                stand_alone = all(own.isdisjoint(_names(one)) for one, _ in inner)
                yield from inner if stand_alone else [(call, function)]

    def _is_fight(self, function: ast.FunctionDef) -> bool:
        """An unmarked one has a loop, with luck in it, that wears down both a foe and the reader."""
        if function.decorator_list:
            return mark_of(function) == "fight"
        own = {*scope_of([function.body]).stores, *(one.arg for one in function.args.args)} - self._vital
        luck = _LUCK | (_OF_PILES - self._functions.keys())
        for loop in (node for node in ast.walk(function) if isinstance(node, ast.While)):
            run = [node for part in (loop, *self._reached([loop])) for node in ast.walk(part)]
            tests = [node.test for node in ast.walk(loop) if isinstance(node, ast.While | ast.If)]
            foes = own & _lowered(ast.walk(loop)) & {name for test in tests for name in _names(test)}
            hurt = _lowered(run) & self._vital or any(_called(node) == "lose" for node in run)
            if foes and hurt and any(_called(node) in luck for node in run):
                return True
        return False

    def _reached(self, nodes: Sequence[ast.AST]) -> list[ast.FunctionDef]:
        found: dict[str, ast.FunctionDef] = {}
        waiting = list(nodes)
        for node in waiting:
            for name in map(_called, ast.walk(node)):
                if name in self._functions and name not in found:
                    found[name] = self._functions[name]
                    waiting.append(found[name])
        return list(found.values())


def _called(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _declares_death(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(_, ast.Call(ast.Name("stat"), _, keywords)):
            return any(keyword.arg == "dies" for keyword in keywords)
    return False


def _lowered(nodes: Iterable[ast.AST]) -> set[str]:
    stores = (node for node in nodes if isinstance(node, ast.Assign | ast.AugAssign))
    falling = (node for node in stores if any(isinstance(part, ast.Sub) for part in ast.walk(node)))
    return {name for node in falling for name in stored_by(node)}


def _foe(call: ast.Call) -> str:
    texts = [part.value for part in ast.walk(call) if isinstance(part, ast.Constant)]
    return " and ".join(text for text in texts if isinstance(text, str)) or "a foe"


def _trial(call: ast.Call, function: ast.FunctionDef) -> str:
    """Statements that lose the game unless the fight is won. Where it gives no outcome, to live is to win."""
    returned = [
        part.value
        for node in ast.walk(function)
        if isinstance(node, ast.Return)
        for part in ast.walk(node)
        if isinstance(part, ast.Constant)
    ]
    text = ast.unparse(call)
    if mark_of(function) == "fight" or "won" in returned:
        return f'if {text} not in ("won", None):\n    lose()'
    if returned and all(isinstance(value, bool) for value in returned):
        return f"if not {text}:\n    lose()"
    return text
