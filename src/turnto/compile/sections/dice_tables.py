"""Tables headed by dice: which results each row is for, and which have no row or two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from turnto.compile.builtins.luck import rolled
from turnto.compile.lower.context import Context
from turnto.compile.lower.operands import amount
from turnto.compile.lower.storing import copied
from turnto.compile.lower.unread import leave_unread
from turnto.compile.lower.values import number
from turnto.compile.sections.script import Cells, Passage, is_dice
from turnto.compile.syntax.dice_in_rules import DiceSum, parse_dice
from turnto.compile.syntax.mistakes import RuleError
from turnto.compile.syntax.parse import Rule, parse_rule
from turnto.compile.telling.names import label_for
from turnto.compile.telling.rolls import tell_table_roll
from turnto.findings.finding import Finding
from turnto.findings.phrasing import called, listed
from turnto.manuscript.text import Place
from turnto.program.constructors import all_of, any_of, between, binary, negation
from turnto.program.expression import FALSE, LARGEST, Const, Expr, Var
from turnto.program.program import Ending, Require
from turnto.program.showing import Term

Results = tuple[tuple[int, int], ...]

NO_ROW = "This table has no row for that roll."

_NUMBER = r"[-−]?[0-9]{1,9}"
_RESULT = re.compile(
    rf"(?P<low>{_NUMBER})\s*(?:(?:-|–|—|−|\.\.|to)\s*(?P<high>{_NUMBER})"
    r"|(?P<up>\+|(?:or|and) (?:more|higher|over|above|up))"
    rf"|(?P<down>-|(?:or|and) (?:less|fewer|lower|under|below)))?|(?P<sign>[<>]=?|[≤≥])\s*(?P<bound>{_NUMBER})"
)
_SEPARATOR = re.compile(r"\s*(?:,\s*or\b|[,;/&]|\b(?:or|and)\b(?!\s+[a-z]))\s*")
_MODIFIER = re.compile(r"[+−–-]\s*(?![dDzZ][0-9%])[^\W\d]")


@dataclass(frozen=True, slots=True)
class DiceTable:
    dice: DiceSum
    modifier: Rule | None  # As in "2d6 + luck".
    rows: tuple[tuple[Results, Sequence[Passage]], ...]
    place: Place
    label: str = ""  # What heads its second column.

    def rolled(self, c: Context) -> Iterator[tuple[Expr, Sequence[Passage]]]:
        """Rolls, then gives each row with its test. Where two rows share a result, the first has it."""
        total, added = rolled(c, self.dice), None
        thrown = c.telling.thrown
        if self.modifier and (expression := self.modifier.expression):
            extra = c.attempt(self.modifier, lambda: amount(c.value(expression)), FALSE)
            total = binary("+", total, extra)
            added = Term(extra, label_for(c, getattr(expression, "operand", expression)))
        tell_table_roll(c, thrown, added, self.label)
        total = total if isinstance(total, Var) else copied(c, number(total)).expr
        earlier: list[tuple[int, int]] = []
        for results, cells in self.rows:
            taken = [
                span for span in earlier if any(span[0] <= high and low <= span[1] for low, high in results)
            ]
            yield all_of([_among(total, results), negation(_among(total, taken))]), cells
            earlier += results

    def no_row(self, c: Context) -> None:
        if self.modifier and not _gaps(self):
            c.emit.add(Require(FALSE, NO_ROW, self.place))
        # The gap is reported already, so it must cause no further finding.
        c.emit.end(Ending("stub", NO_ROW, place=self.place))


def dice_table(c: Context, cells: Cells) -> DiceTable | None:
    if len(cells.rows) < 2 or not cells.rows[0] or not is_dice(head := cells.rows[0][0].paragraph):
        return None
    written = re.sub(r"(?i)^roll ", "", head.text.strip())
    cut = found.start() if (found := _MODIFIER.search(written)) else len(written)
    try:
        dice = parse_dice(written[:cut])
        modifier = (
            parse_rule(_by_names(c, written[cut:]), head.place_of(head.text.index(written) + cut))
            if found
            else None
        )
    except RuleError as error:
        c.report(RuleError(error.message, error.place or head.place))
        return None
    rows = []
    for first, *rest in (row for row in cells.rows[1:] if any(cell.paragraph.text.strip() for cell in row)):
        results = _results(first.paragraph.text, dice.span)
        if results is None:
            message = f'This table is headed by dice, but "{first.paragraph.text[:40]}" cannot be read as a result. '
            message += "Write it like 3, 1-3 or 9+."
            c.note(
                Finding(
                    "unread",
                    "note",
                    c.emit.section,
                    message,
                    first.paragraph.place,
                    quote=first.paragraph.text,
                )
            )
            leave_unread(c, f"Roll {written} on the table.", [], cells.place)
            return None
        rows.append((results, rest))
    table = DiceTable(
        dice, modifier, tuple(rows), head.place, "".join(one.paragraph.prose() for one in cells.rows[0][1:2])
    )
    _report(
        c,
        table,
        written,
        [
            row[0].paragraph.place
            for row in cells.rows[1:]
            if any(cell.paragraph.text.strip() for cell in row)
        ],
    )
    return table


def _by_names(c: Context, modifier: str) -> str:
    """A stat may be called by its label, in any letter case."""
    for name in c.stats:
        label = c.emit.variables[name].label
        if modifier[1:].strip().casefold() in (name.casefold(), label.casefold()):
            return modifier[0] + name
    return modifier


def _results(text: str, span: tuple[int, int]) -> Results | None:
    text = text.strip().rstrip(".:").lower()
    if text in ("odd", "even") and span[1] - span[0] <= 1000:
        return tuple((face, face) for face in range(span[0], span[1] + 1) if face % 2 == (text == "odd"))

    def face(digits: str) -> int:
        return 100 if digits == "00" and span == (1, 100) else int(digits.replace("−", "-"))

    results = []
    for part in _SEPARATOR.split(text):
        found = _RESULT.fullmatch(part)
        if found is None:
            return None
        if sign := found["sign"]:
            bound, strict = face(found["bound"]), sign in "<>"
            results.append((-LARGEST, bound - strict) if sign[0] in "<≤" else (bound + strict, LARGEST))
        else:
            low = face(found["low"])
            high = LARGEST if found["up"] else face(found["high"] or found["low"])
            results.append((-LARGEST, low) if found["down"] else (min(low, high), max(low, high)))
    return tuple(results)


def _among(total: Expr, results: Sequence[tuple[int, int]]) -> Expr:
    return any_of(
        binary("<=", total, Const(high))
        if low == -LARGEST
        else binary("<=", Const(low), total)
        if high == LARGEST
        else between(low, total, high)
        for low, high in results
    )


def _reach(table: DiceTable) -> tuple[int, int]:
    """What a modifier adds is not known here, so only the results between the rows are sure to matter."""
    if table.modifier is None or not table.rows:
        return table.dice.span
    ends = [end for results, _ in table.rows for span in results for end in span]
    return min(ends), max(ends)


def _gaps(table: DiceTable) -> list[tuple[int, int]]:
    low, high = _reach(table)
    gaps = []
    for first, last in [*sorted(span for results, _ in table.rows for span in results), (high + 1, high + 1)]:
        if low < first and low <= high:
            gaps.append((low, min(first - 1, high)))
        low = max(low, last + 1)
    return gaps


def _report(c: Context, table: DiceTable, written: str, places: Sequence[Place]) -> None:
    section = c.emit.section
    where = f"The {written} table in section {called(section or '')}"
    if gaps := _gaps(table):
        message = (
            f"{where} has no row for {_spelt(gaps)}, so a reader who rolls that is not told what happens. "
            "Add a row, or widen one."
        )
        c.note(Finding("table-gap", "error", section, message, table.place))
    low, high = _reach(table)
    spans = sorted(
        (max(first, low), min(last, high), at)
        for at, (results, _) in enumerate(table.rows)
        for first, last in results
        if first <= high and low <= last
    )
    shared, covered = [], low - 1
    for first, last, at in spans:
        if first <= covered:
            shared.append((first, min(last, covered), at))
        covered = max(covered, last)
    if shared:
        message = (
            f"{where} has two rows for {_spelt([span[:2] for span in shared])}, "
            "so a reader who rolls that cannot tell which is meant. Narrow one of them."
        )
        c.note(Finding("table-overlap", "error", section, message, places[shared[0][2]]))


def _spelt(spans: Sequence[tuple[int, int]]) -> str:
    return listed(
        [str(low) if low == high else f"{low} to {high}" for low, high in dict.fromkeys(spans)], "or"
    )
