"""Generate a successor function whose every leaf says what was earned on the way to it."""

from dataclasses import dataclass, replace

import numpy as np

from turnto.odds.kernel.graph import Indices, Reals
from turnto.odds.model.goal import MAY_WIN, Site
from turnto.odds.model.model import Model
from turnto.odds.native.entries import KEY
from turnto.odds.native.llvm import Operand
from turnto.odds.native.successors import Expander, _Writer

# The words that follow a leaf's key: all that was earned; the part of it that came before any luck; and room for
# the number of the state, or for one of the endings below.
AMOUNT, AT_ONCE, TARGET, EXTRA_WORDS = range(4)
ENDED, WON, FAILED, OPEN = -1, -2, -3, -4


@dataclass(frozen=True, slots=True)
class Leaves:
    """Where some states lead. An action is one option of a state, or all that follows a state with no choice."""

    owner: Indices  # By action: its state's place among those that were asked for.
    option: Indices
    at_once: Indices
    action: Indices  # By leaf.
    weight: Reals
    amount: Indices
    target: Indices  # A state, or an ending.

    def summed(self, values: Reals | Indices) -> Reals:
        """Each action's mean of a value that is given by leaf."""
        return np.asarray(np.bincount(self.action, self.weight * values, len(self.owner)), np.float64)


def tightened(model: Model) -> Model:
    """Without the spare bits, of which a table of scores has no need."""
    layout = model.layout
    bits = max((field.mask.bit_length() for field in layout.fields.values()), default=1)
    return replace(model, layout=replace(layout, words=(bits + 63) // 64))


def leaves_of(model: Model) -> Expander:
    return _EarningWriter(model).expander()


class _EarningWriter(_Writer):
    """What is earned rides with the state, so each fork saves it, and only leaves that earned alike are merged."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.words += EXTRA_WORDS
        self.stride = KEY + self.words
        self.counts = False

    def _earn(self, amount: Operand) -> None:
        code, first = self.code, self.model.layout.words
        code.add_to(amount, "%state", first + AMOUNT)
        is_sure = code.let(f"fcmp oeq double {self._weight()}, 1.0")
        code.add_to(code.let(f"select i1 {is_sure}, i64 {amount}, i64 0"), "%state", first + AT_ONCE)

    def _finish(self, site: Site) -> None:
        kind = OPEN if site.outcome in MAY_WIN else {"win": WON, "fault": FAILED}.get(site.outcome, ENDED)
        for word in range(self.model.layout.words):
            self.code.put(0, "%state", word)
        self.code.put(kind, "%state", self.model.layout.words + TARGET)
        self.code.jump("leaf")
