"""Work a solved score out again in fractions, following only the options that could be best."""

from fractions import Fraction
from types import SimpleNamespace
from typing import cast

from turnto.odds.scores.searching import STUCK
from turnto.odds.scores.solver import Solved
from turnto.odds.scores.table import option_numbered
from turnto.odds.search.exact import Exact, Node, _Action
from turnto.odds.search.search import Search
from turnto.program.program import Choice


def fraction_of(solved: Solved) -> Fraction:
    assert solved.score
    return solved.base + solved.score.sign * _ExactScore(solved).value(solved.state)


class _ExactScore(Exact):
    def __init__(self, solved: Solved) -> None:
        self.table = solved.table
        # All that it asks of a search, but for the options, is the model.
        search = cast(Search, SimpleNamespace(engine=solved.table))
        super().__init__(search, self._check, mean=True)

    def _check(self) -> None:
        budget = self.table.budget
        budget.check(budget.deadline)
        budget.check_memory()
        budget.report("working out the fraction")

    def _actions(self, node: Node) -> list[_Action]:
        (stop, held), table = node, self.table
        state = dict(zip(self.model.layout.live[stop], held, strict=True))
        number = table.solve(self.model.key(state, stop), table.budget.deadline)
        pick = int(table.known.picks[number])
        is_choice = isinstance(self.model.program.blocks[self.model.stops.blocks[stop]].end, Choice)
        if pick == STUCK or (is_choice and pick < 0):
            return [_Action()]
        if not is_choice:
            return super()._actions(node)
        leaves, (value, error) = table.leaves([number]), table.known.worth[number]
        rivals = leaves.option[table.worth_of(leaves) >= value - 2 * error].tolist()
        ways = (option_numbered(table, one)[1].then for one in dict.fromkeys([pick, *rivals]))
        return [self._followed([(way, dict(state), Fraction(1))]) for way in ways]
