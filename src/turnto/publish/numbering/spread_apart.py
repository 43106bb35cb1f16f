"""Order the sections at random, with each choice more than a spread away from its outcome."""

from collections.abc import Iterable, Mapping, Sequence, Set
from math import ceil
from random import Random

from turnto.manuscript.manuscript import Section
from turnto.manuscript.text import Paragraph, Picture, Table
from turnto.publish.edition.design import Design
from turnto.publish.edition.pictures import plate_of

# In spreads. Lengths are only estimates, which lets every format of a book have the same numbers.
_CLEARANCE = 1.2
_LETTER_WIDTH = 0.42  # Of the type size, on average.
_HEADING_LINES = 2.5
_TRIES = 40
_PATIENCE = 12  # Rounds without a better order.


def length_of(section: Section, design: Design) -> float:
    """About how much of a spread it fills. Rules count for nothing, since too short is the safe side."""
    letters = design.column_width / (design.font_size * _LETTER_WIDTH)
    lines = _HEADING_LINES
    for block in section.body:
        if isinstance(block, Paragraph):
            rules = sum(mark.end - mark.start for mark in block.marks if mark.style == "rule")
            lines += ceil((len(block.text) - rules) / letters)
        elif isinstance(block, Table):
            lines += len(block.rows)
        elif isinstance(block, Picture) and (plate := plate_of(block)):
            lines += plate.within(design.column_width, design.column_height * 0.8)[1] / design.line_height
    return lines * design.line_height / (2 * design.columns * design.column_height)


class Scatter:
    def __init__(
        self,
        order: Sequence[str],
        fixed: Set[str],
        lengths: Mapping[str, float],
        links: Iterable[tuple[str, str]],
        seed: int,
    ) -> None:
        self._order = list(order)
        self._lengths = lengths
        self._places = [at for at, name in enumerate(order) if name not in fixed]
        # Only random() is promised to give the same numbers in every version of Python.
        self._random = Random(str(seed)).random
        self._linked: dict[str, set[str]] = {name: set() for name in order}
        for source, target in links:
            if target in self._linked:
                self._linked[source].add(target)
                self._linked[target].add(source)

    def order(self) -> list[str]:
        for done, place in enumerate(self._places):
            self._swap(place, self._places[int(self._random() * (done + 1))])
        best, least, stale = list(self._order), float("inf"), 0
        while stale < _PATIENCE:
            costs = {place: cost for place in self._places if (cost := self._cost(place))}
            total = sum(costs.values())
            # In a short book some links must stay close, and the gains soon dwindle.
            stale = 0 if total < least * 0.98 else stale + 1
            if total < least:
                best, least = list(self._order), total
            if not costs:
                break
            for place in costs:
                self._move_away(place)
        return best

    def _move_away(self, place: int) -> None:
        for _ in range(_TRIES):
            if not (cost := self._cost(place)):
                return
            other = self._places[int(self._random() * len(self._places))]
            cost += self._cost(other)
            self._swap(place, other)
            if self._cost(place) + self._cost(other) > cost:
                self._swap(place, other)

    def _swap(self, one: int, other: int) -> None:
        self._order[one], self._order[other] = self._order[other], self._order[one]

    def _cost(self, place: int) -> float:
        """By how much the sections linked to this one fall short of the clearance."""
        order, linked = self._order, self._linked[self._order[place]]
        cost = 0.0
        for onwards in (range(place + 1, len(order)), range(place - 1, -1, -1)):
            short = _CLEARANCE
            for at in onwards:
                if order[at] in linked:
                    cost += short * short
                short -= self._lengths[order[at]]
                if short <= 0:
                    break
        return cost
