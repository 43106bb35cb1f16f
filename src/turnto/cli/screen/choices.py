"""The choices: a list, or a pad of three columns where a board leaves little room."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.widgets import Static

from turnto.cli.screen.drawing import ACCENT, GOOD, HIGHLIGHT, MUTED, hanging, plain

_COLUMNS = 3
_SHORT = 24  # Letters in a choice that can share its line.
_KEYBOARD = "qweasdzxc"


@dataclass(frozen=True, slots=True)
class Offer:
    text: str
    action: Callable[[], object]
    number: str = ""
    key: str = ""


def rows_of(offers: Sequence[Offer], hints: Sequence[str]) -> list[Table]:
    digits = max((len(offer.number) for offer in offers), default=0)
    keys = max((len(offer.key) for offer in offers), default=0)
    return [
        hanging(
            plain(f" {offer.number:>{digits}}", MUTED if offer.key else f"bold {ACCENT}")
            + plain(f" {offer.key:<{keys}}" if keys else "", f"bold {ACCENT}"),
            plain(offer.text),
            plain(hints[at] if at < len(hints) else "", GOOD),
        )
        for at, offer in enumerate(offers)
    ]


def suits_a_pad(offers: Sequence[Offer], all_keys: set[str]) -> bool:
    least = 1 if set("wad") <= all_keys else 4
    return least <= len(offers) <= 15 and all(len(offer.text) <= _SHORT for offer in offers)


class Pad(Static, can_focus=True):
    """Keys that make a compass on the keyboard lie the same way here."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("right,down", "step(1)"),
        ("left,up", "step(-1)"),
        ("enter", "take"),
    ]

    def offer(self, offers: Sequence[Offer], all_keys: set[str]) -> None:
        """`all_keys` includes those of closed choices, so that the open ones keep their places."""
        keyed = {offer.key: offer for offer in offers}
        cells = [
            keyed.get(key)
            for key in _KEYBOARD
            if set("wad") <= all_keys and (key in "qweasd" or "x" in all_keys)
        ]
        self.cells = [*cells, *(offer for offer in offers if offer not in cells)]
        self.offers, self.at = [cell for cell in self.cells if cell], 0
        self.action_step(0)

    def action_step(self, step: int) -> None:
        self.at = (self.at + step) % len(self.offers)
        grid = Table.grid(expand=True)
        for _ in range(_COLUMNS):
            grid.add_column(ratio=1, no_wrap=True)
        for start in range(0, len(self.cells), _COLUMNS):
            grid.add_row(*map(self._cell, self.cells[start : start + _COLUMNS]))
        self.update(grid)

    def action_take(self) -> None:
        self.offers[self.at].action()

    def on_click(self, event: events.Click) -> None:
        at = event.y * _COLUMNS + event.x * _COLUMNS // self.size.width
        if at < len(self.cells) and (cell := self.cells[at]):
            cell.action()

    def _cell(self, offer: Offer | None) -> Text:
        if offer is None:
            return Text()
        text = plain(f" {offer.key or offer.number} ", f"bold {ACCENT}") + plain(f"{offer.text} ")
        text.stylize(f"on {HIGHLIGHT}" if offer is self.offers[self.at] else "")
        return text
