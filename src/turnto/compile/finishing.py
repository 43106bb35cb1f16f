"""Give a freshly compiled Program its ranges, and make it small.

Only the ranges of the state depend on the whole book. The steps before and after them take each section alone, so
a section that an edit left as it was keeps its results.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from turnto.compile.syntax.mistakes import RuleError
from turnto.manuscript.moved_lines import MovedLines
from turnto.program.flow import Reads, remembered_reads
from turnto.program.liveness import Liveness
from turnto.program.program import Program, Variable
from turnto.program.ranges import Flow, with_ranges
from turnto.program.secrets import with_secrets
from turnto.program.simplify import simplified
from turnto.program.splicing import spliced
from turnto.program.tidy import (
    local_names,
    with_fewer_blocks,
    with_first_locals,
    with_first_state,
    without_dead_locals,
    without_unused_locals,
)


@dataclass(frozen=True, slots=True)
class Stages:
    tidied: Program
    simplified: Program
    finished: Program


@dataclass(frozen=True, slots=True)
class Unchanged:
    """The sections that were not compiled again. Each has only its first block."""

    sections: Collection[str]
    locals: Collection[str]
    stages: Stages
    moved: MovedLines

    def put_into(self, program: Program, earlier: Program, order: Sequence[str]) -> Program:
        """`order` is that in which the variables were declared."""
        old = {name: self.moved(one) for name, one in earlier.variables.items() if name in self.locals}
        known = {**program.variables, **old}
        variables = {name: known[name] for name in order if name in known}
        return spliced(program, earlier, self.sections, variables, self.moved.place if self.moved else None)


def finished(program: Program, inferred: set[str]) -> Program:
    """Raises `RuleError` where a range cannot be worked out."""
    return stages_of(program, inferred).finished


def stages_of(program: Program, inferred: set[str], unchanged: Unchanged | None = None) -> Stages:
    order, reads = list(program.variables), remembered_reads()
    last_word, left_out = len(program.words) - 1, unchanged.locals if unchanged else ()
    variables = {
        name: replace(variable, high=last_word) if variable.kind == "word" else variable
        for name, variable in program.variables.items()
        if name not in left_out
    }
    part = tidied = _tidied(replace(program, variables=variables), reads)
    if unchanged:
        tidied = unchanged.put_into(part, unchanged.stages.tidied, order)
    state = inferred & variables.keys() - local_names(program)
    whole = with_first_state(tidied, state, reads)
    live = None
    if state:
        live = _live_locals(whole, reads)
        flow = Flow(whole, inferred & whole.variables.keys(), live, whole=True)
        whole, unbounded = with_ranges(whole, state, flow)
        _refuse(unbounded)
    if unchanged and _has_same_ranges(whole, unchanged.stages.simplified, state):
        setup = replace(part.blocks[0], statements=whole.blocks[0].statements)
        narrowed = {name: whole.variables[name] for name in part.variables}
        part = replace(part, blocks=(setup, *part.blocks[1:]), variables=narrowed)
        part = _simplified(part, inferred, _live_locals(part, reads), reads)
        whole = unchanged.put_into(part, unchanged.stages.simplified, order)
    else:
        whole = _simplified(whole, inferred, live or _live_locals(whole, reads), reads)
    return Stages(tidied, whole, with_secrets(whole))


def _tidied(program: Program, reads: Reads) -> Program:
    program = without_dead_locals(with_fewer_blocks(program), reads)
    return with_first_locals(without_unused_locals(program, reads), reads)


def _live_locals(program: Program, reads: Reads) -> dict[int, frozenset[str]]:
    liveness = Liveness(program, local_names(program), reads, alone=True)
    return {index: frozenset(liveness.at_start(index)) for index in range(len(program.blocks))}


def _has_same_ranges(program: Program, earlier: Program, names: Collection[str]) -> bool:
    pairs = ((program.variables[name], earlier.variables[name]) for name in names)
    return all((now.low, now.high) == (then.low, then.high) for now, then in pairs)


def _simplified(
    program: Program, inferred: set[str], live: Mapping[int, Collection[str]], reads: Reads
) -> Program:
    wanted = inferred & local_names(program)
    flow = Flow(program, wanted, live, whole=False)
    narrowed, unbounded = with_ranges(program, wanted, flow)
    _refuse(unbounded)
    program = replace(simplified(program, flow), variables=narrowed.variables)
    program = with_fewer_blocks(without_dead_locals(with_fewer_blocks(program), reads))
    return without_unused_locals(program, reads)


def _refuse(unbounded: list[Variable]) -> None:
    if not unbounded:
        return
    # The first with a name: the others most likely take their values from it.
    variable = next((variable for variable in unbounded if variable.label), unbounded[0])
    name = variable.label.partition(".")[0]
    if not name:
        raise RuleError(
            "A number here seems able to grow without end. Keep it in a name with a range.", variable.place
        )
    raise RuleError(
        f"{name} seems able to grow or shrink without end, and turnto must know its limits. "
        f"Say its range where it is declared, as in {name}: range(0, 100) = 0.",
        variable.place,
    )
