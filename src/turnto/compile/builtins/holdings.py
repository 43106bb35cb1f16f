"""Find the things, keywords, skills and scores that a rule names, and how much of each the reader holds."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from turnto.compile.compiled import Use
from turnto.compile.lower.context import Context
from turnto.compile.lower.names import belonging_name
from turnto.compile.lower.operands import known_text, loaded, maybe_text
from turnto.compile.lower.storing import copied
from turnto.compile.lower.values import (
    NOTHING,
    Items,
    Pile,
    PileShape,
    Scalar,
    Stored,
    Value,
    Word,
    described,
)
from turnto.compile.syntax.mistakes import RuleError
from turnto.program.constructors import any_of, binary, joined
from turnto.program.drops import any_held
from turnto.program.expression import FALSE, TRUE, Expr, Var
from turnto.program.program import Role, Variable

ROLES = ("thing", "keyword", "skill")


def belonging(c: Context, spelling: str, role: Role | None = None) -> str:
    """Its variable's name. It is a thing, unless it is declared to be something else or only a stat has the name."""
    name = belonging_name(spelling)
    if name == "has:":
        raise RuleError("A thing needs a name.")
    if name in c.belongings.groups:
        return name
    if name not in c.emit.variables:
        is_score = spelling in c.stats or spelling not in c.top  # Not a stat that holds text.
        if role is None and spelling in c.names.scores and is_score:
            return spelling
        label = " ".join(spelling.replace("_", " ").split())
        c.emit.declare(Variable(name, 0, 1, "thing", "truth", label, place=c.book_place))
    if role:
        c.emit.variables[name] = replace(c.emit.variables[name], role=role)
    return name


def named_by(c: Context, node: ast.expr, role: Role | None = None) -> list[str]:
    """The belongings that a name, some text or a list of them stands for."""
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        return [name for part in node.elts for name in named_by(c, part, role)]
    value = _meant(c, node)
    values = value.values if isinstance(value, Items) else (value,)
    return [belonging(c, known_text(c, one, "Its name"), role) for one in values]


def candidates(c: Context, node: ast.expr) -> list[tuple[Expr, str]]:
    """Each belonging that it may stand for, and when it does. None stands for nothing."""
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        return [candidate for part in node.elts for candidate in candidates(c, part)]
    value = _meant(c, node)
    if isinstance(value, Items):
        return [(test, belonging(c, known_text(c, one, "Its name"))) for test, one in value.guarded()]
    if value == NOTHING and not isinstance(node, ast.Constant):
        return []
    if (text := maybe_text(c, value)) is not None:
        return [(TRUE, belonging(c, text))]
    if not isinstance(value, Scalar) or value.kind != "word":
        raise RuleError(
            f"The name of a thing, a keyword or a skill is needed here, but this is {described(value)}."
        )
    known, word = all_of_role(c, *ROLES), copied(c, value).expr
    spellings = (*(c.emit.variables[name].label for name in known), *c.emit.words)
    meanings = {text: name for text in spellings if (name := belonging_name(text)) in known}
    for score in members_of(c, c.belongings.groups):
        meanings.setdefault(c.emit.variables[score].label, score)
    found = [(binary("==", word, c.emit.word(text)), name) for text, name in meanings.items()]
    c.require(
        any_of([binary("==", word, c.emit.word("")), *(test for test, _ in found)]),
        f"{ast.unparse(node)} is not a thing that the book names anywhere else.",
    )
    return found


def members(c: Context, name: str) -> list[str]:
    """Whatever counts as it: itself, its stand-ins and, for a group, all that is in it."""
    found = [name]
    for one in found:
        more = (*c.belongings.groups.get(one, ()), *c.belongings.stand_ins.get(one, ()))
        found.extend(other for other in more if other not in found)
    return [one for one in found if one in c.emit.variables]


def members_of(c: Context, names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(member for name in names for member in members(c, name)))


def all_of_role(c: Context, *roles: str) -> list[str]:
    everything = [variable for variable in c.emit.variables.values() if variable.role in ROLES]
    if c.belongings.known is None:
        c.belongings.known = len(everything)
    c.spend(len(everything))
    return [variable.name for variable in everything if variable.role in roles]


def variable_of(c: Context, name: str) -> Variable:
    """For a rule that needs one particular thing or score."""
    if name in c.belongings.groups:
        raise RuleError(f"{c.belongings.group_labels[name]} is a group. Say which of it is gained.")
    if name not in c.emit.variables:
        raise RuleError(f"{name} is used here before it is declared. Move its declaration up.")
    return c.emit.variables[name]


def is_held(c: Context, name: str) -> Expr:
    return any_held(c.emit.variables[name])


def total_of(c: Context, names: Iterable[str]) -> Expr:
    def held(variable: Variable) -> Expr:
        if variable.kind == "word":
            raise RuleError(f"{variable.label} holds text, so it cannot be counted.")
        return Var(variable.name) if variable.low >= 0 else binary("max", Var(variable.name), FALSE)

    return joined("+", [held(c.emit.variables[name]) for name in names], FALSE)


def note_use(c: Context, name: str, how: Literal["given", "tested", "lost"], asked: str = "") -> None:
    if c.emit.here is not None and not c.in_player and name not in c.stats:
        c.belongings.uses[Use(name, how, c.emit.section, c.book_place, "" if asked == name else asked)] = None


def _meant(c: Context, node: ast.expr) -> Value:
    """A bare name is a thing's own, unless it is a local name or a fixed list."""
    if isinstance(node, ast.Name):
        local = c.frame.names.get(node.id)
        local = None if local is None else loaded(c, local)
        if isinstance(local, Word | Items) or (isinstance(local, Scalar) and local.kind == "word"):
            return local
        fixed = c.top.get(node.id)
        if isinstance(local, Pile) or (isinstance(fixed, Stored) and isinstance(fixed.shape, PileShape)):
            raise RuleError(
                f"{node.id} is a pile, not a thing. Write len({node.id}), count({node.id}, 6) or 6 in {node.id}."
            )
        return (
            fixed
            if isinstance(fixed, Items) and all(isinstance(one, Word) for one in fixed.values)
            else Word(node.id)
        )
    return c.value(node)
