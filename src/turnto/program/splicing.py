"""Put the blocks of some sections, from an earlier Program, into one that has only their first blocks."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from turnto.manuscript.text import Place
from turnto.program.flow import redirected, successors
from turnto.program.program import Ask, Block, Choice, End, Ending, Program, Require, Unread, Variable

Move = Callable[[Place], Place]


def own_blocks(program: Program, section: str | None) -> list[int]:
    """Those that a reader can be in between entering it and entering another, in order. None is the setup."""
    starts, blocks = program.sections, program.blocks
    found = [0 if section is None else starts[section]]
    seen = set(found)
    for index in found:
        for following in successors(blocks[index].end):
            if following not in seen and starts.get(blocks[following].section or "") != following:
                seen.add(following)
                found.append(following)
    return sorted(found)


def spliced(
    program: Program,
    earlier: Program,
    sections: Collection[str],
    variables: Mapping[str, Variable],
    move: Move | None,
) -> Program:
    """The blocks stand as the compiler lays them: each part's first, and then the rest, part by part."""
    parts = [(name in sections, name) for name in (None, *program.sections)]
    owned = [(is_old, own_blocks(earlier if is_old else program, name)) for is_old, name in parts]
    order = [
        *((is_old, own[0]) for is_old, own in owned),
        *((is_old, index) for is_old, own in owned for index in own[1:]),
    ]
    starts = {name: at for at, name in enumerate(program.sections, 1)}
    new, old = (
        {source.sections[name]: at for name, at in starts.items() if name in source.sections}
        for source in (program, earlier)
    )
    for at, (is_old, index) in enumerate(order):
        (old if is_old else new)[index] = at
    blocks = (
        _relaid(earlier.blocks[index], old, move) if is_old else _relaid(program.blocks[index], new, None)
        for is_old, index in order
    )
    return replace(program, blocks=tuple(blocks), sections=starts, variables=variables)


def _relaid(block: Block, numbers: Mapping[int, int], move: Move | None) -> Block:
    statements, end = block.statements, block.end
    if any(numbers[following] != following for following in successors(end)):
        end = redirected(end, numbers.__getitem__)
    if move:
        end = _moved(end, move)
        if Require in map(type, statements):
            statements = tuple(
                replace(one, place=move(one.place)) if type(one) is Require else one for one in statements
            )
    return (
        block
        if end is block.end and statements is block.statements
        else Block(statements, end, block.section)
    )


def _moved(end: End, move: Move) -> End:
    if isinstance(end, Choice):
        options = tuple(
            one if (place := move(one.place)) is one.place else replace(one, place=place)
            for one in end.options
        )
        return Choice(options, end.question, end.of_links, end.rounds)
    if isinstance(end, Ask | Unread | Ending) and (place := move(end.place)) is not end.place:
        return replace(end, place=place)
    return end
