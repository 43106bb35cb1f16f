"""Find the variables whose values may yet be read."""

from collections.abc import Collection, Sequence

from turnto.links.reach import by_finish
from turnto.program.flow import Reads, reads, successors
from turnto.program.program import Block, Ending, Fill, Program, Roll, Statement, Store


class Liveness:
    """Sets of variables are bits in an integer: a book has hundreds of flags, and they are live everywhere.

    Only the variables in `tracked` are followed; all of them, if that is None.
    """

    def __init__(
        self,
        program: Program,
        tracked: Collection[str] | None = None,
        reads: Reads = reads,
        *,
        alone: bool = False,
    ) -> None:
        """With `alone`, nothing is live across the entry to a section, as no local variable is."""
        self._reads = reads
        self._successors = {index: successors(block.end) for index, block in enumerate(program.blocks)}
        if alone:
            starts = frozenset(program.sections.values())
            for index, following in self._successors.items():
                if not starts.isdisjoint(following):
                    self._successors[index] = tuple([one for one in following if one not in starts])
        self._names = [name for name in program.variables if tracked is None or name in tracked]
        self._bits = {name: 1 << position for position, name in enumerate(self._names)}
        self._blocks = program.blocks
        self._section_starts = () if alone else tuple(program.sections.values())
        self._at_any_section = 0
        self._at_start = [0] * len(program.blocks)
        if self._names:
            self._settle(program.blocks)

    def at_start(self, index: int) -> list[str]:
        """Before the block's first statement."""
        return self._named(self._at_start[index])

    def at_end(self, index: int) -> list[str]:
        """After its last statement, and before its end acts."""
        return self._named(self._before_end(index))

    def _settle(self, blocks: Sequence[Block]) -> None:
        order = by_finish(self._successors)
        effects = [self._effect(block) for block in blocks]
        changed = True
        while changed:
            changed = False
            for index in order:
                used, stored = effects[index]
                live = used | self._after(index) & ~stored
                if live != self._at_start[index]:
                    self._at_start[index] = live
                    changed = True
            for index in self._section_starts:
                if self._at_start[index] & ~self._at_any_section:
                    self._at_any_section |= self._at_start[index]
                    changed = True

    def _after(self, index: int) -> int:
        end = self._blocks[index].end
        if isinstance(end, Ending):
            return self._at_any_section if end.outcome == "computed" else 0
        live = 0
        for successor in self._successors[index]:
            live |= self._at_start[successor]
        return live

    def _before_end(self, index: int) -> int:
        used, stored = self._effect(Block((), self._blocks[index].end))
        return used | self._after(index) & ~stored

    def _effect(self, block: Block) -> tuple[int, int]:
        """What the block reads before storing it, and what it replaces."""
        used = self._mask(self._reads(block.end))
        stored = self._bits.get(block.end.into, 0) if isinstance(block.end, Roll) else 0
        for statement in reversed(block.statements):
            replaced = self._bits.get(replaced_by(statement) or "", 0)
            used = used & ~replaced | self._mask(self._reads(statement))
            stored |= replaced
        return used, stored

    def _mask(self, names: set[str]) -> int:
        return sum(map(self._bits.__getitem__, self._bits.keys() & names))

    def _named(self, mask: int) -> list[str]:
        names = []
        while mask:
            names.append(self._names[(mask & -mask).bit_length() - 1])
            mask &= mask - 1
        return names


def replaced_by(statement: Statement) -> str | None:
    """The variable whose whole value the statement replaces."""
    if type(statement) is Store:
        return statement.name if statement.index is None else None
    return statement.name if type(statement) is Fill else None
