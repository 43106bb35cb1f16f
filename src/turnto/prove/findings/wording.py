"""Put states and conditions into the author's words."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from turnto.findings.finding import Finding
from turnto.findings.phrasing import acceptance, called, listed
from turnto.manuscript.nouns import plural
from turnto.program.constructors import negation, remade
from turnto.program.expression import Binary, Const, Expr, Not, Var
from turnto.program.program import Program, Store, Variable

BELONGINGS = ("thing", "keyword", "skill")


def named(variable: Variable) -> str:
    label = variable.label or variable.name
    return {"thing": f"the {label}", "keyword": f"the keyword {label}"}.get(variable.role, label)


def is_counted(variable: Variable) -> bool:
    return variable.role == "thing" and variable.kind == "number"


def as_flag(test: Expr, variables: Mapping[str, Variable]) -> Expr:
    """A test for any at all of a counted thing, or for none, as if it were a thing that is not counted."""
    match test:
        case Binary("<", Const(0), Var(name) as held) if is_counted(variables[name]):
            return held
        case Binary("<=", Var(name) as held, Const(0)) if is_counted(variables[name]):
            return Not(held)
    return test


def sections_listed(sections: Iterable[str | None], last: str = "and", most: int = 8) -> str:
    return listed(["the introduction" if name is None else called(name) for name in sections], last, most)


def quoted(words: str) -> str:
    return f'"{words.rstrip(".")}"'


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def acceptable(finding: Finding) -> Finding:
    return replace(finding, suggestions=(*finding.suggestions, acceptance(finding)))


def facts(program: Program, values: Mapping[str, Any]) -> str:
    """Words to follow "a reader who": "has the rope and has neither CHARMS nor SPELLS"."""
    variables = [
        (program.variables[name], value) for name, value in values.items() if name in program.variables
    ]
    has, lacks = (
        [named(variable) for variable, value in variables if variable.role in BELONGINGS and value == side]
        for side in (1, 0)
    )
    parts = [f"has {listed(has)}"] if has else []
    if len(lacks) == 2:
        parts.append(f"has neither {lacks[0]} nor {lacks[1]}")
    elif lacks:
        parts.append(f"has none of {listed(lacks)}" if len(lacks) > 1 else f"lacks {lacks[0]}")
    if any(variable.role == "once" and value for variable, value in variables):
        parts.append("has used up the choices that can be taken only once")
    for variable, value in variables:
        if variable.role == "visited":
            parts.append(f"has {'' if value else 'not '}been to {called(variable.label)}")
        elif is_counted(variable) and value > 1:
            parts.append(f"has {value} {plural(variable.label)}")
        elif variable.name.startswith("had:"):
            parts.append(f"has {'' if value else 'never '}had the {variable.label}")
        elif variable.role == "ticks":
            parts.append(f"has ticked {value} of the boxes in {called(variable.name.partition(':')[2])}")
        elif variable.role in ("stat", "state") and variable.length is None:
            parts.append(f"has {named(variable)} at {_spelt(program, variable, value)}")
    return listed(parts)


def _spelt(program: Program, variable: Variable, value: int) -> str:
    if variable.kind == "word" and 0 <= value < len(program.words):
        return f'"{program.words[value]}"'
    return str(bool(value)) if variable.kind == "truth" else str(value)


def comparison(program: Program, test: Expr) -> str | None:
    """Words to follow "with": "gold at 50 or more"."""
    match test:
        case Binary("<" | "<=" as op, Const(least), Var(name)):
            return _amount(program.variables[name], f"{least + (op == '<')} or more")
        case Binary("<" | "<=" as op, Var(name), Const(most)):
            return _amount(program.variables[name], f"{most - (op == '<')} or less")
        case Binary("==" | "!=" as op, Var(name), Const(value)):
            variable = program.variables[name]
            return _amount(variable, f"{'anything but ' * (op == '!=')}{_spelt(program, variable, value)}")
    return None


def _amount(variable: Variable, amount: str) -> str:
    return f"{amount} {plural(variable.label)}" if is_counted(variable) else f"{named(variable)} at {amount}"


def split(test: Expr, op: str) -> Iterator[Expr]:
    """The parts that "and" or "or" joins."""
    match test:
        case Binary(own, left, right) if own == op:
            yield from (*split(left, op), *split(right, op))
        case Not(Binary("and" | "or" as own, left, right)) if own != op:
            yield from (*split(negation(left), op), *split(negation(right), op))
        case _:
            yield test


class Locals:
    """A condition is often worked out where it stands, and kept in a local until the foot of its section."""

    def __init__(self, program: Program) -> None:
        self._stores: dict[str, list[Expr]] = {}
        for block in program.blocks:
            for statement in block.statements:
                if isinstance(statement, Store) and program.variables[statement.name].role == "local":
                    self._stores.setdefault(statement.name, []).append(statement.value)

    def written_out(self, test: Expr, depth: int = 4) -> Expr:
        if not isinstance(test, Var):
            return remade(test, lambda part: self.written_out(part, depth))
        values = [value for value in self._stores.get(test.name, ()) if not isinstance(value, Const)]
        return self.written_out(values[0], depth - 1) if depth and len(values) == 1 else test
