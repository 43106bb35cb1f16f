"""Turn the blocks of a section, or of the introduction, into blocks with no written rules."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from turnto.compile.dice import parse_dice
from turnto.compile.mistakes import RuleError
from turnto.compile.source import parse_rule
from turnto.manuscript.text import Block, Paragraph, Place, Rules, Table
from turnto.publish.edition import Printed, Step
from turnto.publish.pieces import Piece, composed
from turnto.publish.refusal import Unspelt
from turnto.publish.spelling.choices import lacks_number, leading_to, turning, with_numbers, without_links
from turnto.publish.spelling.instructions import Speller
from turnto.publish.spelling.phrases import roll_in_words
from turnto.publish.spelling.setup import setup_in_words
from turnto.publish.spelling.typed import Typed, Written, typed
from turnto.publish.spelling.wording import (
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
from turnto.read.splice import cut


@dataclass(frozen=True, slots=True)
class _Guard:
    """How a paragraph opens."""

    first: Sequence[Part] = ()  # Such as rolling the dice that it tests.
    opening: str = ""  # "if you have the rope"
    is_closed: bool = False  # For good, in this edition.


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
        self._passed: list[ast.expr] = []  # The tests above, in this run of if, elif and else.
        self._chain_is_plain = True  # So far, it has only offered choices.

    def blocks(self, body: Sequence[Block]) -> list[Printed]:
        printed: list[Printed] = []
        worded = False
        for at, block in enumerate(body):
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
        ways = list(dict.fromkeys(re.findall(r"\b(?:goto|visit)\s*\(\s*(\d+)", rule.source)))
        words = self._filled(rule.words or "")
        for way in ways:
            words, found = re.subn(rf"(?i)(?<=\bto ){way}(?!\d)|\{{{way}\}}", to_section(way), words)
            if not found and len(ways) == 1:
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
            value = speller.fold(_expression(rule.source.strip()[1:-1]))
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
            return [_expression("ticks == 0")], [Do("tick the box above")]
        keyword = self.speller.terms.new_keyword()
        return [_expression(f"not has({keyword})")], [Do(f"note the keyword {keyword}")]

    def _guard(self, paragraph: Typed, once: list[ast.expr], is_choice: bool) -> _Guard:
        rule = next((guard for guard in paragraph.guards if guard.kind != "once"), None)
        if rule is None or rule.kind == "if":
            self._passed, self._chain_is_plain = [], True
        if not paragraph.guards:
            return _Guard()
        guard = _Guard()

        def spell(speller: Speller) -> list[Part]:
            nonlocal guard
            own = [*([_expression(rule.test)] if rule and rule.test else []), *once]
            test = speller.fold(_all(own))
            passed = [each for each in self._passed if not isinstance(each, ast.Constant) or each.value]
            # After "you may", "otherwise" could be taken for "if you would rather not".
            is_spelt = self._chain_is_plain or any(isinstance(each, ast.Constant) for each in passed)
            whole = speller.fold(_all([*(ast.UnaryOp(ast.Not(), each) for each in passed if is_spelt), *own]))
            lead = "otherwise" if passed and not is_spelt else ""
            self._passed.append(test)
            if isinstance(whole, ast.Constant):
                guard = _Guard(opening=lead, is_closed=not whole.value)
                return []
            if any(each.words is not None for each in paragraph.guards) and not once:
                self._chain_is_plain = False
                return []
            phrases = speller.phrases(whole)
            guard = _Guard(phrases.first, f"{lead}{', ' * bool(lead)}if {phrases.condition(whole)}")
            self._chain_is_plain &= is_choice and not phrases.first
            return [Say(guard.opening)]

        worded = [each.words for each in paragraph.guards if each.words is not None]
        before = len(self.unspelt)
        failed = self._attempt(rule or paragraph.guards[0], spell)
        if worded and not once:
            del self.unspelt[before:]
            return _Guard(opening=self._filled(" ".join(worded)).rstrip(" ,:"), is_closed=guard.is_closed)
        return _Guard(opening=one_line(failed)) if len(self.unspelt) > before else guard

    def _paragraph(self, paragraph: Typed) -> list[Printed]:
        source = paragraph.source
        if not paragraph.has_rules and not (self.leaving and source.links):
            self._passed = []
            return [with_numbers(source, self.language)] if source.text or source.links else []
        once, marking = self._once(paragraph)
        is_choice = source.kind == "item" and bool(source.links)
        guard = self._guard(paragraph, once, is_choice)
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
            items.append(marking)
        return [*blocks_of(guard.first), *self._set_out(items, opening, taking, source)]

    def _unsaid(self, parts: list[Part], source: Paragraph) -> list[Part]:
        """An author may have written the rule in words as well."""
        said = source.prose().casefold()
        return [part for part in parts if not (isinstance(part, Do) and f"{part.clause.casefold()}." in said)]

    def _set_out(
        self, items: list[Paragraph | list[Part]], opening: str, taking: list[Part], source: Paragraph
    ) -> list[Printed]:
        prose = cut(composed([item for item in items if isinstance(item, Paragraph)], source), 0)
        links = prose.links
        is_label = len(links) == 1 and lacks_number(prose, links[0])
        if is_label and (source.kind == "item" or not prose.text[links[0].end :].strip(" .")):
            last = max(at for at, item in enumerate(items) if isinstance(item, Paragraph) and item.links)
            late = [part for item in items[last:] if isinstance(item, list) for part in item]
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
            first = (
                [Say(sentence(f"if you do, first {all_of(clauses)}"))]
                if clauses
                else [Say("If you do:"), *taking]
            )
            items.append(first)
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
        yield Table(tuple(map(tuple, rows)), table.place)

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
            lines.append(
                Step(replace(line, kind="prose"), base + (source.kind == "item")) if lines and base else line
            )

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
                lines += [line_block(depth + base + (source.kind == "item"), line)] if line else []
    end_line()
    return lines


def _expression(source: str) -> ast.expr:
    expression = parse_rule(source.strip(), Place()).expression
    if expression is None:
        raise Unspellable("it is not a single test")
    return expression


def _all(tests: Sequence[ast.expr]) -> ast.expr:
    return ast.BoolOp(ast.And(), [*tests, ast.Constant(True)])


def _are_dice(text: str) -> bool:
    try:
        return bool(parse_dice(text).throws)
    except RuleError:
        return False
