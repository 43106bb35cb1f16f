"""Once a variable can change no more, make one value of all those that every later use treats alike.

A reader's trade may be one of ten, where the rest of the book asks only whether it is smith or sailor.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from turnto.odds.model.prune import members, settle_backwards
from turnto.program.constructors import binary, given, lookup
from turnto.program.expression import Const, Expr, Var, names_in
from turnto.program.flow import expressions, successors
from turnto.program.program import Program, Roll, Store

_MOST_VALUES = 64


@dataclass(frozen=True, slots=True)
class Classes:
    table: tuple[int, ...]  # For each value from the lowest, the one that stands for it.
    blocks: Collection[int]  # Where it does so, after the statements.


def with_classes(program: Program, order: Sequence[int]) -> tuple[Program, Mapping[str, Classes]]:
    """`order` is a postorder of the blocks in use."""
    blocks, variables = list(program.blocks), program.variables
    names = [
        name
        for name, one in variables.items()
        if one.role != "local" and one.length is None and 1 < one.high - one.low < _MOST_VALUES
    ]
    bits = {name: 1 << position for position, name in enumerate(names)}
    stored = {
        index: sum({bits.get(one.name, 0) for one in blocks[index].statements if isinstance(one, Store)})
        for index in order
    }
    changing = dict.fromkeys(order, 0)  # What may yet be stored, after each block's statements.

    def update(index: int) -> bool:
        end, old = blocks[index].end, changing[index]
        changing[index] |= bits.get(end.into, 0) if isinstance(end, Roll) else 0
        for way in successors(end):
            changing[index] |= changing[way] | stored[way]
        return changing[index] != old

    settle_backwards(blocks, order, update)
    uses: defaultdict[str, list[Expr]] = defaultdict(list)
    just_changed = dict(stored)
    for index in order:
        for way in successors(blocks[index].end):
            just_changed[way] |= changing[index]
        for part in (*blocks[index].statements, blocks[index].end):
            unsettled = changing[index] | (0 if part is blocks[index].end else stored[index])
            for expr in expressions(part) if unsettled != 2 ** len(names) - 1 else ():
                for name in names_in(expr):
                    if bits.get(name, 0) & ~unsettled:
                        uses[name].append(expr)
    found = {}
    for name, exprs in uses.items():
        if table := _table(name, range(variables[name].low, variables[name].high + 1), exprs):
            found[name] = Classes(table, {index for index in order if not changing[index] & bits[name]})
    for index in order:
        for name in (names[position] for position in members(just_changed[index] & ~changing[index])):
            if name in found:
                value = lookup(found[name].table, binary("-", Var(name), Const(variables[name].low)))
                blocks[index] = replace(
                    blocks[index], statements=(*blocks[index].statements, Store(name, value))
                )
    return replace(program, blocks=tuple(blocks)), found


def _table(name: str, values: range, uses: Iterable[Expr]) -> tuple[int, ...] | None:
    """Two values are alike if they leave the same expression of each use. None if no two are."""
    table = tuple(values[0] for _ in values)
    for expr in dict.fromkeys(uses):
        firsts: dict[tuple[int, Expr], int] = {}
        table = tuple(
            firsts.setdefault((first, given(expr, {name: value})), value)
            for first, value in zip(table, values, strict=True)
        )
        if len(firsts) == len(values):
            return None
    return table
