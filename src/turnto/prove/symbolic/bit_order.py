"""Choose the order of the bits in the decision diagrams: skills, then numbers, then flags as they are first given."""

from collections.abc import Iterator

from turnto.links.reach import loops_in
from turnto.program.expression import Binary, Cond, Expr, Item, Not, Var, operands
from turnto.program.program import Variable
from turnto.prove.model.dropping import PICKED
from turnto.prove.model.graph import Edge, Model

MOST_LIST_BITS = 160  # A longer list is left out of the diagrams, and may hold anything.

Bit = tuple[str, int, int]  # A variable, an element of it, and a bit of that.


def width_of(variable: Variable) -> int:
    return (variable.high - variable.low).bit_length()


def bit_order(model: Model) -> list[Bit]:
    variables = {
        name: variable
        for name, variable in model.variables.items()
        if width_of(variable) * (variable.length or 1) <= MOST_LIST_BITS
    }
    given: dict[str, int] = {}
    # Numbers that are added or compared have their bits side by side, or the diagrams would list every pair.
    beside: dict[str, list[str]] = {name: [] for name, each in variables.items() if width_of(each) > 1}
    earliest: dict[object, Edge] = {}
    for edge in sorted(model.edges, key=lambda edge: model.lateness[edge.source]):
        earliest.setdefault(edge.shape, edge)
    for edge in earliest.values():
        for name in edge.writes:
            given.setdefault(name, model.lateness[edge.source])
        sums = list(_sums(edge.guard))
        stored = [(each.name, value) for each in edge.assigns for value in each.values]
        for name, value in (*stored, *((draw.name, draw.high) for draw in edge.draws)):
            first, *rest = _sums(value)
            sums += [[name, *first], *rest]
        for names in sums:
            numbers = [name for name in names if name in beside]
            for name in numbers[1:]:
                beside[name].append(numbers[0])
                beside[numbers[0]].append(name)
    groups = [sorted(group, key=model.slots.__getitem__) for group in loops_in(beside)]
    groups += [[name] for name in variables if name not in beside]

    def rank(group: list[str]) -> tuple[int, int, int]:
        picked = (
            variables[group[0]].role == "skill"
            or group[0] in ("character", PICKED.name)
            or group[0].startswith("share:")
        )
        kind = 0 if picked else 3 if variables[group[0]].length else 1 if group[0] in beside else 2
        return kind, given.get(group[0], 0), model.slots[group[0]]

    return [
        bit for group in sorted(groups, key=rank) for bit in _interleaved([variables[name] for name in group])
    ]


def _interleaved(group: list[Variable]) -> Iterator[Bit]:
    for at in reversed(range(max(map(width_of, group)))):
        for variable in group:
            if at < width_of(variable):
                yield from ((variable.name, item, at) for item in range(variable.length or 1))


def _sums(expr: Expr) -> Iterator[list[str]]:
    """The variables that make up its value, and then those of each test or index inside it."""
    names: list[str] = []
    apart: list[Expr] = []
    waiting = [expr]
    while waiting:
        match part := waiting.pop():
            case Var(name) | Item(name):
                names.append(name)
                apart.extend(operands(part))
            case Binary("and" | "or") | Not():
                apart.extend(operands(part))
            case Cond(test, yes, no):
                apart.append(test)
                waiting += [yes, no]
            case _:
                waiting.extend(operands(part))
    yield names
    for part in apart:
        yield from _sums(part)
