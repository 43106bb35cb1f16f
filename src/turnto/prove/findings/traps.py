"""Report the loops that hold some reader for ever."""

from collections.abc import Iterator
from dataclasses import replace

from turnto.findings.finding import Finding
from turnto.findings.phrasing import called
from turnto.program.program import Option
from turnto.prove.concrete.routes import replayed
from turnto.prove.findings.evidence import Case
from turnto.prove.findings.wording import acceptable, facts, quoted, sections_listed
from turnto.prove.queries.both_readings import Doubt
from turnto.prove.queries.loops import Trap, traps_in
from turnto.prove.queries.plain_loops import loops_of
from turnto.prove.queries.questions import is_standing


class Traps:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._waiting: list[tuple[list[int], str | None]] | None = None
        self._doubts: list[tuple[str | None, Doubt]] = []

    def findings(self, work: int) -> Iterator[Finding]:
        """It can be called again, for the loops that need more work or more time."""
        inquiry, questions = self._case.inquiry, self._case.questions
        if self._waiting is None:
            found = (
                (loop, inquiry.wide.model.leaving[loop[0]][0].section) for loop in loops_of(inquiry.wide)
            )
            self._waiting = [(loop, section) for loop, section in found if section in questions.linked]
        try:
            for done, (loop, section) in enumerate(loops := list(self._waiting)):
                inquiry.clock.report(done / len(loops))
                results = list(traps_in(inquiry, loop, work))
                if "overran" not in results or work == inquiry.effort.work[-1]:
                    self._waiting.remove((loop, section))
                    for each in results:
                        if isinstance(each, Trap):
                            questions.traps += 1
                            yield from _reported(self._case, each, self._doubts)
                        else:
                            self._doubts.append((section, each))
        finally:
            questions.loops = [*self._doubts, *((section, "overran") for _, section in self._waiting)]


def _reported(case: Case, trap: Trap, doubts: list[tuple[str | None, Doubt]]) -> Iterator[Finding]:
    inquiry, entrance = case.inquiry, trap.entrance
    sections = list(dict.fromkeys((entrance, *(edge.section for edge in trap.edges))))
    has_decisions = any(edge.act for edge in trap.edges)
    if case.is_reported(sections, "rule-error") or (has_decisions and case.is_reported(sections, "trap")):
        return
    if not (route := replayed(inquiry.playable, inquiry.narrow.runner, trap.witness)):
        doubts.append((entrance, "too rich"))
        return
    here = f"section {called(entrance)}" if entrance else "the setup"
    if has_decisions:
        message = _why_held(case, trap, here, sections)
        finding = acceptable(Finding("trap", "warning", entrance, message, case.place(entrance)))
    else:
        message = f"The rules can go round in a circle in {here}, with no choice and no luck to stop them."
        finding = Finding("rule-error", case.severity(route), entrance, message, case.place(entrance))
        case.withdraw(sections, "trap")
    yield replace(finding, route=route.sections, replay=route.replay)


def _why_held(case: Case, trap: Trap, here: str, sections: list[str | None]) -> str:
    taken = {edge.number for edge in trap.edges}
    nodes = dict.fromkeys(edge.source for edge in trap.edges)
    leaving = (edge for node in nodes for edge in case.inquiry.model.leaving[node])
    closed = [edge for edge in leaving if edge.number not in taken and (edge.act or not edge.mark)]
    closed = [e for e in closed if not (isinstance(e.act, Option) and is_standing(e.act))]
    tested = case.tested_by((edge.stated or edge.guard for edge in closed), trap.entrance)
    who = facts(case.inquiry.program, case.values(trap.witness.state, tested))
    message = f"A reader who comes to {here}{f' and {who}' if who else ''} can never finish: "
    message += f"they can only go round {sections_listed(sections)}"
    quotes = (edge.act.quote for edge in closed if isinstance(edge.act, Option))
    if quote := next(filter(None, quotes), None):
        message += f", and {quoted(quote)} is closed to them"
    return f"{message}. Add a way out, or an ending."
