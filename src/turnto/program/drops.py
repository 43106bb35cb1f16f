"""Write out each option that stands for dropping any one of many things."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from turnto.program.constructors import binary
from turnto.program.expression import FALSE, TRUE, Expr, Var
from turnto.program.program import Block, Choice, Jump, Option, Program, Show, Store, Variable
from turnto.program.showing import Caption, Words


def drop_name(variable: Variable) -> str:
    which = "the" if variable.kind == "truth" else "one of your" if variable.role == "stat" else "one"
    return f"Drop {which} {variable.label}"


def any_held(variable: Variable) -> Expr:
    return Var(variable.name) if variable.kind == "truth" else binary("<", FALSE, Var(variable.name))


def one_fewer(variable: Variable) -> Expr:
    return FALSE if variable.kind == "truth" else binary("max", binary("-", Var(variable.name), TRUE), FALSE)


def written_out(program: Program) -> Program:
    """With no option that has `drops`, as the runners need it. Blocks keep their numbers."""
    blocks = list(program.blocks)

    @cache
    def parts(name: str) -> tuple[str, tuple[Words], Expr, Store]:
        variable = program.variables[name]
        words = drop_name(variable)
        return words, (Words(words),), any_held(variable), Store(name, one_fewer(variable))

    def each_of(option: Option, section: str | None) -> Iterator[Option]:
        reason = [Show(Caption(option.text))] if option.text and section is not None else []
        onward = Jump(option.then)
        for words, text, held, store in map(parts, option.drops):
            blocks.append(Block((*reason, store), onward, section))
            yield Option(
                words, text, len(blocks) - 1, held, held, built_in=True, quote=words, place=option.place
            )

    for index, block in enumerate(program.blocks):
        if isinstance(end := block.end, Choice) and any(one.drops for one in end.options):
            options = (
                each for one in end.options for each in (each_of(one, block.section) if one.drops else [one])
            )
            blocks[index] = replace(block, end=replace(end, options=tuple(options)))
    return replace(program, blocks=tuple(blocks)) if len(blocks) > len(program.blocks) else program
