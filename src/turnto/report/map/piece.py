"""Draw one piece of the map: its boxes, its tags and the lines between them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from turnto.links.graph import Way
from turnto.report.map.arrange import Slot, arrange
from turnto.report.map.chart import Box, Line, Piece, TagKind
from turnto.report.map.layers import LONGEST_LINE
from turnto.report.map.shapes import HEIGHT, height_of, shortened, width_of

_LONGEST_WAY_BACK = 5
_MOST_WAYS_BACK = 3  # To one section. More than this is a hub, and the lines would bury it.
_MOST_TAGS = 12
_HEAD = 6
_MARGIN = 14  # For badges, and for a line from a section to itself.


@dataclass(frozen=True, slots=True)
class Whole:
    """All that a piece needs to know of the whole."""

    boxes: Mapping[str, Box]  # Not yet placed.
    ways: Mapping[str, Sequence[Way]]  # One for each target.
    sources: Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class _Wire:
    source: str
    targets: tuple[str, ...]
    slots: tuple[Slot, ...]  # From the source to the target.
    dashed: bool


def draw_piece(layers: Mapping[str, int], book: Whole) -> Piece:
    return _Wiring(layers, book).drawn()


class _Wiring:
    def __init__(self, layers: Mapping[str, int], book: Whole) -> None:
        self.book = book
        self.slot_of = {name: Slot(layer, book.boxes[name].width) for name, layer in layers.items()}
        self.boxes = {slot: book.boxes[name] for name, slot in self.slot_of.items()}
        self.passing: dict[tuple[Slot, int], Slot] = {}
        self.wires: list[_Wire] = []
        self.ways_back = Counter(
            way.target
            for name, layer in layers.items()
            for way in book.ways[name]
            if layers.get(way.target, layer) < layer
        )
        for name in layers:
            self._ways_out(name)
        for name, slot in self.slot_of.items():
            if not slot.above and self.boxes[slot].kind != "start":
                self._entry(name)

    def _ways_out(self, name: str) -> None:
        jumps = []
        for way in self.book.ways[name]:
            if not way.target or way.kind == "elsewhere":
                self._tag(name, [way], "unknown", name, unknown_label(way))
            elif way.target not in self.book.boxes:
                self._tag(name, [way], "missing", name, f"{shortened(way.target)}?")
            elif self._is_near(name, way.target):
                self._wire(name, [way], self.slot_of[way.target])
            else:
                jumps.append(way)
        if len(jumps) > _MOST_TAGS:
            self._tag(name, jumps, "jump", name, f"to {len(jumps)} sections")
        else:
            for way in jumps:
                self._tag(name, [way], "jump", way.target, f"to {shortened(way.target)}")

    def _is_near(self, name: str, target: str) -> bool:
        if target not in self.slot_of:
            return False
        drop = self.slot_of[target].layer - self.slot_of[name].layer
        farthest_back = _LONGEST_WAY_BACK if self.ways_back[target] <= _MOST_WAYS_BACK else 1
        return name == target or (drop != 0 and -farthest_back <= drop <= LONGEST_LINE)

    def _tag(self, name: str, ways: Sequence[Way], kind: TagKind, leads_to: str, label: str) -> None:
        self._wire(name, ways, self._tag_slot(self.slot_of[name].layer + 1, kind, leads_to, label))

    def _entry(self, name: str) -> None:
        if sources := [source for source in self.book.sources[name] if source not in self.slot_of]:
            label = f"from {shortened(sources[0])}" + (f" +{len(sources) - 1}" if sources[1:] else "")
            slot = self.slot_of[name]
            tag = self._tag_slot(slot.layer - 1, "entry", sources[0], label)
            tag.join(slot)
            self.wires.append(_Wire("", (name,), (tag, slot), dashed=False))

    def _tag_slot(self, layer: int, kind: TagKind, leads_to: str, label: str) -> Slot:
        slot = Slot(layer, width_of(kind, label))
        self.boxes[slot] = Box(kind, leads_to, label, 0, 0, slot.width)
        return slot

    def _wire(self, name: str, ways: Sequence[Way], end: Slot) -> None:
        """Lines to one section share the slots that they pass through, and so merge like streams."""
        start = self.slot_of[name]
        step = 1 if end.layer > start.layer else -1
        between = range(start.layer + step, end.layer, step)
        slots = (start, *(self.passing.setdefault((end, layer), Slot(layer)) for layer in between), end)
        if start is not end:
            for upper, lower in pairwise(slots[::step]):
                upper.join(lower)
        dashed = step < 0 or ways[0].kind in ("maybe", "later", "computed")
        self.wires.append(_Wire(name, tuple(way.target for way in ways), slots, dashed))

    def drawn(self) -> Piece:
        slots = [*self.boxes, *self.passing.values()]
        rows = arrange(slots)
        left = min(slot.x - slot.width / 2 for slot in slots) - _MARGIN
        for slot in slots:
            slot.x = round(slot.x - left)
        levels = accumulate((HEIGHT + _gap_below(row) for row in rows), initial=HEIGHT // 2 + _MARGIN)
        y = {slot: level for row, level in zip(rows, levels, strict=False) for slot in row}
        return Piece(
            x=0,
            y=0,
            width=round(max(slot.x + slot.width / 2 for slot in slots)) + _MARGIN,
            height=y[rows[-1][0]] + HEIGHT // 2 + _MARGIN,
            boxes=tuple(replace(box, x=int(slot.x), y=y[slot]) for slot, box in self.boxes.items()),
            lines=tuple(self._line(wire, y) for wire in self.wires),
        )

    def _line(self, wire: _Wire, y: Mapping[Slot, int]) -> Line:
        start, end = wire.slots[0], wire.slots[-1]
        xs = [int(slot.x) for slot in wire.slots]
        if start is end:
            side, level = xs[0] + start.width // 2, y[start]
            path, head = f"M{side} {level - 6}c14-8 14 13 5 12", f"M{side} {level + 5}l6-3v7z"
            return Line(wire.source, wire.targets, path, head, False, (side, level - 9, side + 12, level + 9))
        down = 1 if end.layer > start.layer else -1
        if down < 0:
            # Off centre, to keep clear of the lines that run down.
            aside = 11 if xs[-1] <= xs[-2] else -11
            xs[-1] += aside
            xs[0] += aside if len(xs) == 2 and abs(start.x - end.x) < 22 else (11 if xs[1] > xs[0] else -11)
        level = y[start] + down * height_of(self.boxes[start].kind) // 2
        tip = y[end] - down * height_of(self.boxes[end].kind) // 2
        steps = [f"M{xs[0]} {level}"]
        for (before, x), slot in zip(pairwise(xs), wire.slots[1:], strict=True):
            arrival = tip - down * _HEAD if slot is end else y[slot] - down * HEIGHT // 2
            if x != before:
                middle = (level + arrival) // 2
                steps.append(
                    f"V{level}" * (len(steps) > 1) + f"C{before} {middle} {x} {middle} {x} {arrival}"
                )
            elif slot is end:
                steps.append(f"V{arrival}")
            elif len(steps) == 1:
                steps.append("")
            level = y[slot] + down * HEIGHT // 2
        head = f"M{xs[-1]} {tip}l-3.5 {-down * (_HEAD + 1)}h7z"
        bounds = (min(xs) - 4, min(y[start], y[end]), max(xs) + 4, max(y[start], y[end]))
        return Line(wire.source, wire.targets, "".join(steps), head, wire.dashed, bounds)


def _gap_below(row: Sequence[Slot]) -> int:
    """Lines that run far sideways need more height, or they could not be told apart."""
    reach = max((abs(slot.x - lower.x) for slot in row for lower in slot.below), default=0)
    return round(min(20 + reach / 9, 110))


def unknown_label(way: Way) -> str:
    return {"return": "back", "elsewhere": "another book", "computed": "to ?"}.get(way.kind, "blank")
