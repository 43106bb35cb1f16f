"""Name each count that the book leaves unlimited, if a reader might reach the limit that was assumed for it."""

from collections.abc import Iterator

from turnto.findings.finding import Finding
from turnto.links.reach import Onward, loops_in
from turnto.manuscript.nouns import plural
from turnto.program.expression import Binary, Const, Var
from turnto.program.program import ASSUMED_MOST, Choice, Program
from turnto.prove.concrete.run import Visit
from turnto.prove.findings.belongings import Belongings
from turnto.prove.findings.wording import acceptable, is_counted
from turnto.prove.queries.both_readings import Inquiry
from turnto.prove.queries.reachability import Hunt


class Caps:
    """A cap is named unless it is proved out of reach, so running out of time hides none."""

    def __init__(self, program: Program, belongings: Belongings, onward: Onward[str]) -> None:
        self._variables, self._given = program.variables, belongings.given
        looping = {
            name for loop in loops_in(onward) for name in loop if len(loop) > 1 or name in onward[name]
        }
        ends = ((block.section, block.end) for block in program.blocks)
        self._repeatable = looping | {
            section
            for section, end in ends
            if isinstance(end, Choice) and any(each.built_in for each in end.options)
        }
        self._verbs = {
            name: "may"
            for name, each in program.variables.items()
            if is_counted(each) and not each.capped and each.high == ASSUMED_MOST and name in self._given
        }

    def settle(self, inquiry: Inquiry) -> None:
        """In the narrow reading, since an unread effect might give any number of anything."""
        narrow = inquiry.narrow
        # The proofs do not follow a count that nothing tests. It gets far only by a loop or a shop.
        for name in self._verbs.keys() - narrow.model.variables.keys():
            if self._repeatable.isdisjoint(use.section for use in self._given[name]):
                del self._verbs[name]
        for name in [name for name in self._verbs if name in narrow.model.variables]:
            nodes = [edge.target for edge in narrow.model.edges if name in edge.writes]
            # Most counts stop far short of the cap, which is much quicker to prove.
            for least in (ASSUMED_MOST // 8, ASSUMED_MOST):
                target = narrow.where((node, Binary("<=", Const(least), Var(name))) for node in nodes)
                if not isinstance(found := Hunt(narrow, target, inquiry.effort.work[0]).find(), Visit):
                    break
            if found == "no":
                del self._verbs[name]
            elif isinstance(found, Visit):
                self._verbs[name] = "can"

    def findings(self) -> Iterator[Finding]:
        for name, verb in self._verbs.items():
            variable, use = self._variables[name], self._given[name][0]
            message = f"The book sets no limit on {plural(variable.label)}, so turnto assumed "
            message += f"{ASSUMED_MOST}, and a reader {verb} reach that. To set your own, write "
            message += f'counted("{variable.label}", most=N) before the first section.'
            yield acceptable(Finding("assumed-cap", "note", use.section, message, use.place))
