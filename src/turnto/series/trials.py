"""Try some rules of one book of a series on the character who begins it, as `Book.program` does with `trial`."""

from collections.abc import Mapping
from dataclasses import replace

from turnto.compile.book import compile_book
from turnto.compile.compiled import Compiled, Setting
from turnto.compile.finishing import finished
from turnto.compile.syntax.mistakes import RuleError
from turnto.errors import BookError
from turnto.program.drops import written_out
from turnto.program.program import Block, Jump, Program
from turnto.sentences.tiers import Tier
from turnto.series.common import Joining
from turnto.series.compiling import Plan
from turnto.series.linking import Beginning, Linker, Part
from turnto.series.shelf import qualified


class Trials:
    """Each book's setup is compiled once, for all the trials. `lead` is the book in which the reader begins."""

    def __init__(self, plan: Plan, tier: Tier, settings: Mapping[str, Setting], lead: int) -> None:
        self._plan, self._tier, self._lead = plan, tier, lead
        self._settings = plan.settings_for_each(settings)
        self._parts: list[Part] = []
        for book, own in enumerate(self._settings):
            words = self._parts[-1].program.words if self._parts else ()
            compiled, part = plan.part(book, tier, own, None, words, trial="pass")
            if part is None:
                raise _first_error(compiled)
            self._parts.append(replace(part, arrival=None))

    def program(self, book: int, trial: str) -> Program:
        plan, parts = self._plan, list(self._parts)
        joining = Joining(plan.common, book, parts[-1].program.words)
        compiled = compile_book(
            *plan.source(book, self._tier), self._settings[book], trial=trial, sharing=joining
        )
        if compiled.brief is None:
            raise _first_error(compiled)
        parts[book] = replace(parts[book], program=compiled.brief, inferred=joining.inferred)
        linker = Linker(plan.shelf, plan.common, parts)
        whole = linker.program([Beginning(self._lead)])
        blocks = list(whole.blocks)
        if book != self._lead:
            onward = whole.sections[qualified(plan.shelf.keys[book], compiled.brief.start)]
            blocks[whole.sections[whole.start]] = Block((), Jump(onward), whole.start)
        whole = replace(whole, blocks=tuple(blocks), words=compiled.brief.words)
        try:
            return written_out(finished(whole, linker.inferred))
        except RuleError as error:
            raise BookError(error.message) from error


def _first_error(compiled: Compiled) -> BookError:
    return BookError(next(one.message for one in compiled.findings if one.code == "rule-error"))
