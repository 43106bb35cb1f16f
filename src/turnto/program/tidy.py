"""Drop the blocks, stores and local variables that make no difference."""

from collections import Counter
from dataclasses import replace

from turnto.program.expression import Const, evaluate, names_in
from turnto.program.flow import Reads, postorder, reads, redirected, successors
from turnto.program.liveness import Liveness, replaced_by
from turnto.program.program import Block, Branch, Fill, Jump, Program, Roll, Statement, Store, Variable

_STORES = (Store, Fill)


def with_fewer_blocks(program: Program) -> Program:
    """Jumps go straight to where they lead, and a block joins the only one that jumps to it."""
    roots = [0, *program.sections.values()]
    fixed = set(roots)
    final: dict[int, int] = {}

    def destination(index: int) -> int:
        passed = []
        while index not in final:
            final[index] = index
            passed.append(index)
            block = program.blocks[index]
            if block.statements or index in fixed or not isinstance(block.end, Jump):
                break
            index = block.end.then
        final.update(dict.fromkeys(passed, final[index]))
        return final[index]

    blocks = list(program.blocks)
    for index, block in enumerate(blocks):
        if isinstance(block.end, Jump) and block.statements:
            settled = _settled_by(block.statements[-1], program.blocks[destination(block.end.then)])
            if settled is not None:
                block = blocks[index] = Block(block.statements, Jump(settled), block.section)
        if any(destination(successor) != successor for successor in successors(block.end)):
            block = blocks[index] = Block(block.statements, redirected(block.end, destination), block.section)
        if isinstance(block.end, Branch) and block.end.yes == block.end.no:
            blocks[index] = Block(block.statements, Jump(block.end.yes), block.section)
    order = postorder(blocks, roots)[::-1]
    ways_in = Counter(successor for index in order for successor in successors(blocks[index].end))
    swallowed = set()
    for index in order:
        if index in swallowed:
            continue
        block = blocks[index]
        statements, end = list(block.statements), block.end
        while (
            isinstance(end, Jump)
            and ways_in[end.then] == 1
            and end.then not in fixed
            and blocks[end.then].section == block.section
        ):
            swallowed.add(end.then)
            statements += blocks[end.then].statements
            end = blocks[end.then].end
        if end is not block.end:
            blocks[index] = Block(tuple(statements), end, block.section)
    kept = sorted(set(order) - swallowed)
    if len(kept) == len(blocks):
        return replace(program, blocks=tuple(blocks))
    renumbered = {old: new for new, old in enumerate(kept)}
    return replace(
        program,
        blocks=tuple(
            Block(
                blocks[old].statements,
                redirected(blocks[old].end, renumbered.__getitem__),
                blocks[old].section,
            )
            for old in kept
        ),
        sections={name: renumbered[old] for name, old in program.sections.items()},
    )


def _settled_by(last: Statement, following: Block) -> int | None:
    """Where a branch leads that tests only what has just been stored, as `if chance(50)` does."""
    match last, following:
        case Store(name, Const(value), None), Block((), Branch(test, yes, no)) if names_in(test) == {name}:
            return yes if evaluate(test, {name: value}) else no
    return None


def local_names(program: Program) -> set[str]:
    return {name for name, variable in program.variables.items() if variable.role == "local"}


def without_dead_locals(program: Program, reads: Reads = reads) -> Program:
    local = local_names(program)
    again = bool(local)
    while again:
        again = False
        liveness = Liveness(program, local, reads, alone=True)
        blocks = list(program.blocks)
        for index, block in enumerate(blocks):
            if not any(
                isinstance(statement, _STORES) and statement.name in local for statement in block.statements
            ):
                continue
            live = set(liveness.at_end(index))
            kept = []
            for statement in reversed(block.statements):
                if isinstance(statement, _STORES) and statement.name in local and statement.name not in live:
                    continue
                live.discard(replaced_by(statement) or "")
                live |= reads(statement) & local
                kept.append(statement)
            if len(kept) < len(block.statements):
                blocks[index] = Block(tuple(reversed(kept)), block.end, block.section)
                # Stores in earlier blocks may have been needed only by those that have just gone.
                again |= len(live) < len(liveness.at_start(index))
        program = replace(program, blocks=tuple(blocks))
    return program


def without_unused_locals(program: Program, reads: Reads = reads) -> Program:
    used = {block.end.into for block in program.blocks if isinstance(block.end, Roll)}
    used.update(
        statement.name
        for block in program.blocks
        for statement in block.statements
        if isinstance(statement, _STORES)
    )
    unstored = local_names(program) - used
    if unstored:
        unstored -= {
            name
            for block in program.blocks
            for part in (*block.statements, block.end)
            for name in reads(part)
        }
    return replace(
        program,
        variables={name: variable for name, variable in program.variables.items() if name not in unstored},
    )


def with_first_locals(program: Program, reads: Reads = reads) -> Program:
    """Store, as its section begins, each local that some path reads before storing it."""
    liveness = Liveness(program, local_names(program), reads, alone=True)
    return _with_first(
        program, {index: liveness.at_start(index) for index in (0, *program.sections.values())}
    )


def with_first_state(program: Program, names: set[str], reads: Reads = reads) -> Program:
    """Store, in the setup, each of these that some path reads before storing it."""
    return _with_first(program, {0: Liveness(program, names, reads).at_start(0)}) if names else program


def _with_first(program: Program, starts: dict[int, list[str]]) -> Program:
    blocks = list(program.blocks)
    for index, unset in starts.items():
        if unset:
            block, after_entering = blocks[index], int(index != 0)
            stores = (_first(program.variables[name]) for name in unset)
            blocks[index] = replace(
                block,
                statements=(*block.statements[:after_entering], *stores, *block.statements[after_entering:]),
            )
    return replace(program, blocks=tuple(blocks))


def _first(variable: Variable) -> Statement:
    first = variable.first
    return (
        Store(variable.name, Const(first))
        if isinstance(first, int)
        else Fill(variable.name, tuple(map(Const, first)))
    )
