"""Things and keywords that are tested and never given, given and never tested, or used in one section only."""

from collections.abc import Container, Iterator
from difflib import get_close_matches

from turnto.compile.compiled import Compiled, Use
from turnto.findings.finding import Finding, Suggestion
from turnto.findings.phrasing import called
from turnto.program.program import Program, Unread
from turnto.prove.wording import acceptable, capitalised, named, sections_listed


class Belongings:
    def __init__(self, program: Program, compiled: Compiled, series: bool) -> None:
        self._program, self._series = program, series
        self.given: dict[str, list[Use]] = {}
        self.tested: dict[str, list[Use]] = {}
        self.lost: dict[str, list[Use]] = {}
        for use in compiled.uses:
            if use.name in program.variables:
                {"given": self.given, "tested": self.tested, "lost": self.lost}[use.how].setdefault(
                    use.name, []
                ).append(use)
        picked = program.build.skills if program.build else ()
        # In a series, the setup asks the reader for all that the book never gives.
        ends = (block.end for block in program.blocks if block.section is not None or not series)
        unread = {name for end in ends if isinstance(end, Unread) for name in end.names}
        had = {*self.given, *picked, *unread}
        # A test for a sword, or for any weapon, is met by whatever serves as one.
        met = {_asked(use) for name in had for use in self.tested.get(name, ())}
        self.never_given = [
            name
            for name, uses in self.tested.items()
            if name not in had and any((_asked(use)) not in met for use in uses)
        ]

    def findings(self, read: Container[str | None]) -> Iterator[Finding]:
        """`read` holds the sections that links reach."""
        for name in self.never_given:
            if uses := [use for use in self.tested[name] if use.section in read]:
                yield self._never_given(name, uses)
        for name, uses in self.given.items():
            variable, first = self._program.variables[name], uses[0]
            if first.section not in read or self._series:
                continue
            where = {
                use.section for kind in (self.given, self.tested, self.lost) for use in kind.get(name, ())
            }
            if name not in self.tested and variable.role == "keyword":
                message = f"{capitalised(named(variable))} is given in {_where(uses)}, but nothing tests it. "
                message += "Test it somewhere, or spare the reader from noting it."
                yield acceptable(Finding("never-tested", "note", first.section, message, first.place))
            elif variable.role == "keyword" and first.section and len(where) == 1 and name not in self.lost:
                message = (
                    f"{capitalised(named(variable))} is given and tested only in {called(first.section)}. "
                )
                message += "A tickbox there would do the same, with one keyword fewer for the reader to look through."
                yield acceptable(Finding("could-be-tickbox", "note", first.section, message, first.place))
            elif name not in self.tested and variable.role == "thing" and first.section is not None:
                message = (
                    f"{capitalised(named(variable))} can be gained in {_where(uses)}, but nothing tests it."
                )
                yield acceptable(Finding("never-tested", "note", first.section, message, first.place))

    def _never_given(self, name: str, uses: list[Use]) -> Finding:
        variables, first = self._program.variables, uses[0]
        label = variables[name].label
        message = (
            f"{capitalised(named(variables[name]))} is tested in {_where(uses)}, but no section gives it"
        )
        had = [*self.given, *(self._program.build.skills if self._program.build else ())]
        labels = {variables[other].label.casefold(): other for other in had}
        near = get_close_matches(label.casefold(), labels, 1, cutoff=0.7)
        suggestions = []
        if self._series:
            message += ". It was taken to come from another book, so its tests may go either way."
        else:
            message += ", so no reader can ever have it."
        if near:
            other = labels[near[0]]
            message += f" Did you mean {named(variables[other])}"
            message += f", from {_where(self.given[other])}?" if other in self.given else "?"
            suggestions.append(Suggestion("They are the same", variables[other].label, label, "same"))
        if not self._series:
            suggestions.append(Suggestion("It comes from another book", "series", "true"))
        severity = "note" if self._series else "warning"
        return acceptable(
            Finding(
                "never-given", severity, first.section, message, first.place, suggestions=tuple(suggestions)
            )
        )


def _where(uses: list[Use]) -> str:
    return sections_listed(dict.fromkeys(use.section for use in uses))


def _asked(use: Use) -> str:
    return getattr(use, "asked", "") or use.name
