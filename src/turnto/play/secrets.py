"""Keep the dice from giving away hidden state."""

from dataclasses import replace

from turnto.program.flow import reads, successors
from turnto.program.program import Branch, Fill, Jump, Program, Roll, Store

_FOLLOWED = 200  # Blocks after a roll in which its result is looked for.


def has_secrets(program: Program) -> bool:
    return any(variable.hidden for variable in program.variables.values())


def veiled(program: Program) -> Program:
    """The same game, in which a roll that goes into hidden state is a draw, and so shows no dice."""
    if not has_secrets(program):
        return program
    blocks = tuple(
        replace(block, end=replace(block.end, text=""))
        if isinstance(block.end, Roll) and block.end.text and _is_secret(block.end, program)
        else block
        for block in program.blocks
    )
    return replace(program, blocks=blocks)


def _is_secret(roll: Roll, program: Program) -> bool:
    waiting = [(roll.then, frozenset([roll.into]))]
    seen = set(waiting)
    while waiting and len(seen) < _FOLLOWED:
        index, holders = waiting.pop(0)
        block = program.blocks[index]
        for statement in block.statements:
            if isinstance(statement, Store | Fill):
                if reads(statement) & holders:
                    holders |= {statement.name}
                elif program.variables[statement.name].length is None:
                    holders -= {statement.name}
            if any(program.variables[name].hidden for name in holders):
                return True
        if isinstance(block.end, Roll):
            holders -= {block.end.into}
        # Once the result stands on the sheet, it is no secret.
        holders = frozenset(name for name in holders if program.variables[name].role == "local")
        if holders and isinstance(block.end, Jump | Branch | Roll):
            following = {(successor, holders) for successor in successors(block.end)} - seen
            seen |= following
            waiting += sorted(following, key=lambda pair: pair[0])
    return program.variables[roll.into].hidden
