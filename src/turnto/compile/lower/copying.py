"""Copy the blocks of a standing rule from the last section, where compiling it again would give the same."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import TypeVar

from turnto.compile.lower.context import Context

T = TypeVar("T")


def copied_if_alike(c: Context, rule: Hashable, work: Callable[[], T]) -> T:
    """`work` must name no block and no place of the section. It is redone if it declares, travels or wins."""
    emit, section = c.emit, c.emit.section
    if c.player or emit.here is None:
        return work()
    key = rule, c.standing.has_fight(section), emit.variables.lasting
    if key not in c.standing.copies:
        return _first(c, key, work)
    if (copy := c.standing.copies[key]) is None:
        return work()
    result: T
    lay_again, uses, is_from_prose, result = copy
    lay_again()
    c.belongings.uses |= {replace(use, section=section): None for use in uses}
    c.from_prose.update([section] * is_from_prose)
    return result


def _first(c: Context, key: Hashable, work: Callable[[], T]) -> T:
    emit, travel = c.emit, c.travel

    def marks() -> object:
        return emit.variables.stores, travel.entries.askings, len(c.findings), len(travel.spoilt)

    before, outer = marks(), (c.belongings.uses, c.from_prose, travel.endings)
    c.belongings.uses, c.from_prose, travel.endings = {}, set(), {}
    uses, from_prose, endings = c.belongings.uses, c.from_prose, travel.endings
    try:
        with emit.recorded() as recording:
            result = work()
    finally:
        c.belongings.uses, c.from_prose, travel.endings = outer
        c.belongings.uses |= uses
        c.from_prose |= from_prose
        for name, kinds in endings.items():
            travel.endings.setdefault(name, set()).update(kinds)
    is_alike = marks() == before and not endings
    c.standing.copies[key] = (recording[0], uses, bool(from_prose), result) if is_alike else None
    return result
