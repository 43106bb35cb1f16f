"""Say why nobody can take a choice."""

from collections.abc import Sequence
from itertools import permutations

from turnto.findings.phrasing import called, listed
from turnto.links.reach import reached_from
from turnto.program.expression import FALSE, TRUE, Expr, Not, Var, names_in
from turnto.prove.findings.evidence import Case
from turnto.prove.findings.wording import (
    BELONGINGS,
    as_flag,
    capitalised,
    comparison,
    named,
    sections_listed,
    split,
)
from turnto.prove.model.graph import Mark
from turnto.prove.queries.questions import Offered


class Reasons:
    def __init__(self, case: Case) -> None:
        self._inquiry, self._belongings, self._locals = case.inquiry, case.belongings, case.locals
        self._program, self._onward = case.inquiry.program, case.questions.onward

    def reason(self, offered: Offered) -> str:
        inquiry = self._inquiry
        if offered.option.action:
            return "Its condition never holds at the foot of a section."
        marks = (*offered.beside, Mark("stuck", offered.section))
        nodes = {edge.source for each in marks for edge in inquiry.model.marked.get(each, ())}
        if inquiry.never(nodes, TRUE):
            return "Every reader has left the section, or finished the game, before coming to it."
        test = self._locals.written_out(offered.option.open)
        if test == FALSE:
            return "Its condition can never hold."
        parts = [part for part in split(test, "and") if names_in(part) <= inquiry.model.variables.keys()]
        for part in parts:
            if inquiry.never(nodes, part) and (why := self._why_never(part, offered.section)):
                return why
        wanted = [words for part in parts if (words := self._wanted(part))]
        if len(wanted) == len(parts) > 1:
            if all(words.startswith("with ") for words in wanted):
                wanted[1:] = (words.removeprefix("with ") for words in wanted[1:])
            return f"No reader gets here {listed(wanted)} at the same time.{self._trade(parts)}"
        return "Its condition never holds when a reader gets here."

    def _trade(self, parts: Sequence[Expr]) -> str:
        """Where getting one thing that is needed costs another."""
        variables, given, lost = self._program.variables, self._belongings.given, self._belongings.lost
        needed = [flag.name for part in parts if isinstance(flag := as_flag(part, variables), Var)]
        for one, other in permutations(needed, 2):
            sources = dict.fromkeys(use.section for use in given.get(one, ()))
            # The price is often paid on the link, in the section before.
            losses = {use.section for use in lost.get(other, ())}
            paid = losses.union(*(self._onward[section] for section in losses if section))
            if sources and paid.issuperset(sources):
                gift, price = capitalised(named(variables[one])), named(variables[other])
                return f" {gift} is given only in {sections_listed(sources)}, and costs {price}."
        return ""

    def _why_never(self, test: Expr, section: str | None) -> str | None:
        variables = self._program.variables
        either = list(split(test, "or"))
        if len(either) > 1:
            reasons = [self._why_never(part, section) for part in either]
            return " ".join(filter(None, reasons)) if all(reasons) and len(reasons) < 4 else None
        match as_flag(test, variables):
            case Var(name) if variables[name].role in BELONGINGS:
                return self._never_held(name, section)
            case Not(Var(name)) if variables[name].role in BELONGINGS:
                return f"Every reader who gets here has {named(variables[name])}."
            case Var(name) if variables[name].role == "visited":
                return f"No reader who gets here has been to {called(variables[name].label)}."
            case Not(Var(name)) if variables[name].role == "visited":
                return f"Every reader who gets here has already been to {called(variables[name].label)}."
        wanted = self._wanted(test)
        return f"No reader gets here {wanted}." if wanted else None

    def _never_held(self, name: str, section: str | None) -> str:
        variable = self._program.variables[name]
        sources = list(dict.fromkeys(use.section for use in self._belongings.given.get(name, ())))
        if not sources:
            return f"No {'character' if variable.role == 'skill' else 'reader'} who gets here has {named(variable)}."
        plural = (
            variable.role == "thing" and variable.label.endswith("s") and not variable.label.endswith("ss")
        )
        verb = f"{'are' if plural else 'is'} {'found' if variable.role == 'thing' else 'given'}"
        found = f"{capitalised(named(variable))} {verb} only in {sections_listed(sources)}"
        it, here = "them" if plural else "it", called(section or "")
        if None not in sources and section not in reached_from(filter(None, sources), self._onward):
            return f"{found}, {_none_of(sources)} back to {here}."
        marked, wide = self._inquiry.model.marked, self._inquiry.wide
        if not any(source is None or wide.live(marked.get(Mark("enter", source), ())) for source in sources):
            return f"{found}, which no reader can reach."
        if losses := dict.fromkeys(use.section for use in self._belongings.lost.get(name, ())):
            return f"{found} and lost in {sections_listed(losses)}, and no reader gets to {here} with {it}."
        return f"{found}, and no reader who gets {it} can come to {here} afterwards."

    def _wanted(self, test: Expr) -> str | None:
        variables = self._program.variables
        match flag := as_flag(test, variables):
            case Var(name) | Not(Var(name)) if variables[name].role in BELONGINGS:
                return f"{'with' if isinstance(flag, Var) else 'without'} {named(variables[name])}"
            case Var(name) | Not(Var(name)) if variables[name].role == "visited":
                return f"{'after' if isinstance(test, Var) else 'before'} {called(variables[name].label)}"
            case Var(name) | Not(Var(name)) if variables[name].role in ("stat", "state"):
                return f"with {named(variables[name])} {isinstance(test, Var)}"
        if all(variables[name].role in ("stat", "state", "ticks", "thing") for name in names_in(test)):
            return (words := comparison(self._program, test)) and f"with {words}"
        return None


def _none_of(sources: Sequence[str | None]) -> str:
    return {1: "which does not lead", 2: "and neither of those leads"}.get(
        len(sources), "and none of those leads"
    )
