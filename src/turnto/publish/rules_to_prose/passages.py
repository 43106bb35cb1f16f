"""Turn the blocks of a section, or of the introduction, into blocks with no written rules."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from turnto.compile.syntax.dice_in_rules import parse_dice
from turnto.compile.syntax.mistakes import RuleError
from turnto.compile.syntax.parse import parse_rule
from turnto.manuscript.text import Block, Paragraph, Rules, Table, paragraphs_in
from turnto.publish.edition.edition import Printed, Step
from turnto.publish.edition.paragraphs import Piece, composed
from turnto.publish.numbering.rule_targets import GOTO
from turnto.publish.refusal import Unspelt
from turnto.publish.rules_to_prose.choices import (
    lacks_number,
    leading_to,
    turning,
    with_numbers,
    without_links,
)
from turnto.publish.rules_to_prose.expressions import roll_in_words
from turnto.publish.rules_to_prose.guards import Chain, Guard, expression
from turnto.publish.rules_to_prose.paragraph_parts import Typed, Written, typed
from turnto.publish.rules_to_prose.setup import setup_in_words
from turnto.publish.rules_to_prose.speller import Speller
from turnto.publish.rules_to_prose.steps import (
    Do,
    Part,
    Say,
    Unspellable,
    all_of,
    blocks_of,
    capitalised,
    clauses_of,
    is_finished,
    line_block,
    lines_of,
    one_line,
    sentence,
    to_section,
    with_references,
)
from turnto.publish.rules_to_prose.terms import keyword_called
from turnto.read.document.splice import cut
from turnto.sentences.grammar.printer import phrase
from turnto.sentences.meanings import Call, Change


class PassageSpeller:
    """`speller` is None where the rules do not compile. `leaving` is done on taking any link."""

    def __init__(
        self,
        speller: Speller | None,
        language: str,
        section: str | None = None,
        *,
        ticks_once: bool = False,
        leaving: Sequence[Part] = (),
    ) -> None:
        self.speller = speller
        self.language = language
        self.section = section
        self.ticks_once = ticks_once
        self.leaving = leaving
        self.unspelt: list[Unspelt] = []
        self.unfilled: list[str] = []  # Values that paper cannot show.
        self._chain = Chain()
        self._linked: set[str] = set()  # Where the prose leads.
        self._has_left = False  # With the parameters as they are set, no reader gets this far.

    def blocks(self, body: Sequence[Block]) -> list[Printed]:
        printed: list[Printed] = []
        worded = False
        self._linked = {link.target for paragraph in paragraphs_in(tuple(body)) for link in paragraph.links}
        for at, block in enumerate(body):
            if self._has_left and not any(paragraph.links for paragraph in paragraphs_in((block,))):
                continue
            if isinstance(block, Rules):
                after = body[at + 1] if at + 1 < len(body) else None
                words = typed(after).opening_words if isinstance(after, Paragraph) else None
                printed += blocks_of(self._effect(Written("effect", block.source, block.place, words)))
                worded = words is not None
                continue
            if isinstance(block, Paragraph):
                printed += self._paragraph(typed(block, skip_opening=worded))
            elif isinstance(block, Table):
                printed += self._table(block, printed[-1] if printed else None)
            else:
                printed.append(block)
            worded = False
        return printed

    def _attempt(self, rule: Written, spell: Callable[[Speller], list[Part]]) -> list[Part]:
        """What cannot be spelt out is noted, and stands as it was written."""
        try:
            if self.speller is None:
                raise Unspellable("the rules have an error")
            parts = spell(self.speller)
            if parts and self.language != "en" and rule.words is None:
                raise Unspellable("turnto spells rules out only in English")
        except (Unspellable, RuleError) as problem:
            self.unspelt.append(Unspelt(self.section, rule.place, rule.source.strip(), str(problem)))
            return [Say(f"[{rule.source.strip()}]")]
        return parts

    def _effect(self, rule: Written) -> list[Part]:
        if rule.words is not None:
            return self._own_words(rule)

        def spell(speller: Speller) -> list[Part]:
            body = parse_rule(rule.source, rule.place).body
            return speller.statements(body) if self.section else setup_in_words(speller, body)

        return self._attempt(rule, spell)

    def _own_words(self, rule: Written) -> list[Part]:
        """The author's words stand for a `goto` too, so they must say where it leads."""
        ways = list(dict.fromkeys(GOTO.findall(rule.source)))
        words = self._filled(rule.words or "")
        for way in ways:
            words, found = re.subn(rf"(?i)(?<=\bto ){way}(?!\d)|\{{{way}\}}", to_section(way), words)
            # Before the sections a rule only defines where it will lead, and sends nobody there.
            if not found and len(ways) == 1 and self.section and (rule.words or way not in self._linked):
                words = f"{words} Turn to {to_section(way)}.".strip()
        return [Say(words)] if words else []

    def _filled(self, words: str) -> str:
        constants = self.speller.terms.constants if self.speller else {}
        return re.sub(
            r"\{(\w+)\}", lambda slot: str(getattr(constants.get(slot[1]), "value", slot[0])), words
        )

    def _value(self, rule: Written) -> str:
        if rule.words is not None:
            return rule.words

        def spell(speller: Speller) -> list[Part]:
            value = speller.fold(expression(rule.source.strip()[1:-1]))
            if not isinstance(value, ast.Constant):
                self.unfilled.append(rule.source)
            return [Say(speller.phrases(value).text(value))]

        return one_line(self._attempt(replace(rule, words=""), spell))

    def _once(self, paragraph: Typed) -> tuple[list[ast.expr], list[Part]]:
        """Its test, and what marks it."""
        rule = next((guard for guard in paragraph.guards if guard.kind == "once"), None)
        if rule is None or rule.words is not None or self.speller is None:
            return [], []
        if self.ticks_once:
            return [expression("ticks == 0")], [Do(phrase(Call("tick")))]
        keyword = self.speller.terms.new_keyword()
        return [expression(f"not has({keyword})")], [Do(phrase(Change(keyword_called(keyword), 1)))]

    def _guard(self, paragraph: Typed, once: list[ast.expr], only_offers: bool) -> Guard:
        rule = next((guard for guard in paragraph.guards if guard.kind != "once"), None)
        guard = Guard()
        if paragraph.guards:
            if rule is None or rule.kind == "if":
                self._chain = Chain()
            if words := [each.words for each in paragraph.guards if each.words is not None and not once]:
                self._chain.add_unspoken()
                return Guard(opening=self._filled(" ".join(words)).rstrip(" ,:"))

            def spell(speller: Speller) -> list[Part]:
                nonlocal guard
                guard = self._chain.guard(
                    speller, [*([expression(rule.test)] if rule and rule.test else []), *once]
                )
                return [Say(guard.opening)] if guard.opening else []

            opening = one_line(self._attempt(rule or paragraph.guards[0], spell))
            guard = replace(guard, opening=opening)
        self._chain.only_offers &= only_offers
        return guard

    def _paragraph(self, paragraph: Typed) -> list[Printed]:
        source = paragraph.source
        if not paragraph.has_rules and not (self.leaving and source.links):
            return [with_numbers(source, self.language)] if source.text or source.links else []
        once, marking = self._once(paragraph)
        is_choice = source.kind == "item" and bool(source.links)
        guard = self._guard(paragraph, once, only_offers=is_choice or paragraph.is_only_a_link)
        if paragraph.guards and not (guard.opening or guard.depth or guard.is_closed or is_choice):
            self._has_left |= paragraph.leaves
        if guard.is_closed and not source.links:
            return []
        opening = "(Closed in this edition.)" if guard.is_closed else guard.opening
        taking = [*marking, *self.leaving] if source.links else []
        items: list[Paragraph | list[Part]] = []
        for item in paragraph.items:
            if isinstance(item, Paragraph):
                items.append(item)
            elif item.kind == "value":
                items.append(Paragraph(self._value(item)))
            elif is_choice:
                taking += self._effect(item)
            else:
                items.append(self._unsaid(self._effect(item), source))
        if not source.links:
            # Before any rule that might take the reader away.
            items.insert(
                next((at for at, item in enumerate(items) if isinstance(item, list)), len(items)), marking
            )
        lines = self._set_out(items, opening, taking, source)
        return [*guard.first, *(_indented(line, guard.depth) for line in lines)]

    def _unsaid(self, parts: list[Part], source: Paragraph) -> list[Part]:
        """An author may have written the rule in words as well."""
        said = source.prose().casefold()
        return [part for part in parts if not (isinstance(part, Do) and f"{part.clause.casefold()}." in said)]

    def _set_out(
        self, items: list[Paragraph | list[Part]], opening: str, taking: list[Part], source: Paragraph
    ) -> list[Printed]:
        prose = cut(composed([item for item in items if isinstance(item, Paragraph)], source), 0)
        links = prose.links
        last = max(
            (at for at, item in enumerate(items) if isinstance(item, Paragraph) and item.links), default=0
        )
        # A reader who met the number first would turn to it, and never see these.
        late = [part for item in items[last:] if isinstance(item, list) for part in item]
        is_label = len(links) == 1 and lacks_number(prose, links[0])
        if is_label and (late or source.kind == "item" or not prose.text[links[0].end :].strip(" .")):
            items = [item for at, item in enumerate(items) if at < last or isinstance(item, Paragraph)]
            is_alone = source.kind == "item" or (
                links[0].start == 0 and not any(isinstance(item, list) and item for item in items)
            )
            return self._choice(
                items, opening, [*late, *taking], turning(links[0].target, self.language), source, is_alone
            )
        clauses = clauses_of(taking)
        is_inline = clauses is not None and all(lacks_number(prose, link) for link in links)
        if taking and not is_inline:
            words = (
                sentence(f"if you take this choice, first {all_of(clauses)}")
                if clauses
                else "If you take this choice, first do this:"
            )
            items.append([Say(words), *([] if clauses else taking)])
        lines = _flowed(items, opening, source)
        inline = clauses if clauses and is_inline else ()
        return [
            with_numbers(line, self.language, inline) if isinstance(line, Paragraph) else line
            for line in lines
        ]

    def _choice(
        self,
        items: list[Paragraph | list[Part]],
        opening: str,
        taking: list[Part],
        turn: str,
        source: Paragraph,
        is_alone: bool,
    ) -> list[Printed]:
        """A paragraph that ends in its only link. One that is nothing else has its condition after its label."""
        items = [without_links(item) if isinstance(item, Paragraph) else item for item in items]
        *above, label = _flowed(items, "" if is_alone else opening, source) or [Paragraph("")]
        label = label.paragraph if isinstance(label, Step) else label
        assert isinstance(label, Paragraph)
        lead = f"{opening}, you may " if opening and is_alone else ""
        if (clauses := clauses_of(taking)) is not None:
            return [*above, leading_to(label, lead + all_of([*clauses, turn]))]
        steps = [*taking, Say(f"Then {turn}.")]
        if lead:
            return [*above, *_flowed([leading_to(label, f"{lead}choose this"), steps], "", source)]
        stop = "" if is_finished(label.text) else "."
        return [*above, *_flowed([composed([label, stop]), steps], "", source)]

    def _table(self, table: Table, above: Printed | None) -> Iterator[Printed]:
        width = max(map(len, table.rows), default=0)
        rows = [[*map(self._cell, row), *[Paragraph("")] * (width - len(row))] for row in table.rows if row]
        if not rows:
            return
        dice = re.fullmatch(r"(?i)(\d*d\d+)\s*(?:([+-])\s*(\w+))?", rows[0][0].text.strip())
        is_told = isinstance(above, Paragraph) and re.search(r"(?i)\b(roll|throw)", above.text)
        if dice and not is_told and self.language == "en" and self.section and _are_dice(dice[1]):
            bonus = (
                self._value(Written("value", f"{{{dice[3]}}}", table.place)).strip("[]") if dice[3] else ""
            )
            change = f" and {'add' if dice[2] == '+' else 'subtract'} {bonus}" if bonus else ""
            self.unfilled = [each for each in self.unfilled if each != f"{{{dice[3]}}}"]
            yield Paragraph(capitalised(f"{roll_in_words(dice[1])}{change}:"))
        yield replace(table, rows=tuple(map(tuple, rows)))

    def _cell(self, cell: Paragraph) -> Paragraph:
        pieces: list[Piece] = []
        for block in self._paragraph(typed(cell)):
            line = block.paragraph if isinstance(block, Step) else block
            if isinstance(line, Paragraph):
                indent = "\u2003" * block.depth if isinstance(block, Step) else ""
                pieces += ["\n" * bool(pieces) + indent, line]
            else:
                self.unspelt.append(
                    Unspelt(self.section, cell.place, cell.text, "a board does not fit in a table")
                )
        return composed(pieces, cell)


def _flowed(items: Sequence[Paragraph | Sequence[Part]], opening: str, source: Paragraph) -> list[Printed]:
    """Prose and short rules run on. Whatever needs a line of its own is indented under the opening."""
    lines: list[Printed] = []
    pieces: list[Piece] = []
    base = 1 if opening or source.kind == "item" else 0

    def end_line() -> None:
        line = cut(composed(pieces, source), 0)
        pieces.clear()
        if opening and not lines:
            line = composed(
                [capitalised(opening), "" if is_finished(opening) else ":", " " * bool(line.text), line],
                source,
            )
        if line.text or line.links:
            lines.append(Step(replace(line, kind="prose"), base) if lines and base else line)

    for item in items:
        if isinstance(item, Paragraph):
            is_gap = pieces and item.text.startswith(" ") and composed(pieces[-1:]).text.endswith(" ")
            pieces.append(composed([cut(item, 0), " " * item.text.endswith(" ")]) if is_gap else item)
            continue
        for depth, line, runs_on in lines_of(item):
            if runs_on and isinstance(line, str):
                pieces[:] = [cut(composed(pieces), 0), " ", with_references(line), " "]
            else:
                end_line()
                lines += [line_block(depth + base, line)] if line else []
    end_line()
    return lines


def _indented(line: Printed, depth: int) -> Printed:
    if isinstance(line, Step):
        return replace(line, depth=line.depth + depth)
    return Step(replace(line, kind="prose"), depth) if depth and isinstance(line, Paragraph) else line


def _are_dice(text: str) -> bool:
    try:
        return bool(parse_dice(text).throws)
    except RuleError:
        return False
