"""Read "4 or less", "1, 4 or 5" and "higher than your SKILL" as tests of a number."""

import re
from dataclasses import dataclass

from turnto.compile.sentences.lexicon import Lexicon, number

FAR = 999  # Beyond any total of dice.

_MORE = r"(?:more|higher|greater|above|over|better|larger|bigger|up)"
_LESS = r"(?:less|lower|fewer|below|under|smaller|worse)"
_SAME = r"(?:equal(?: to)?|equals|the same(?: as)?)"
_VALUE = r"(?:an? )?(?:(?P<number>-[0-9]{1,6}|@n)|(?:your )?(?:current )?§(?P<score>\w+))"
_OPERATORS = (
    (
        ">=",
        rf"(?:at least|no {_LESS} than|{_SAME},? or {_MORE}(?: than)?,?|{_MORE}(?: than)?,? or {_SAME},?"
        rf"|equals or exceeds) {_VALUE}",
    ),
    (
        "<=",
        rf"(?:at most|up to|no {_MORE} than|{_SAME},? or {_LESS}(?: than)?,?"
        rf"|{_LESS}(?: than)?,? or {_SAME},?) {_VALUE}",
    ),
    (">=", rf"{_VALUE}(?: ?\+| (?:or|and) {_MORE})"),
    ("<=", rf"{_VALUE} (?:or|and) {_LESS}"),
    (">", rf"(?:{_MORE}(?: than)?|exceeds|exceeded|beats) {_VALUE}"),
    ("<", rf"{_LESS}(?: than)? {_VALUE}"),
    ("!=", rf"(?:not|anything but|anything other than) {_VALUE}"),
    ("==", rf"(?:(?:exactly|{_SAME}) )?{_VALUE}"),
)
_SPAN = (
    r"(?:(?:between|from|in the range(?: of)?) )?(?:an? )?(?P<low>-?[0-9]{1,6}|@n)(?: ?- ?| to | and | through )"
    r"(?:an? )?\+?(?P<high>[0-9]{1,6}|@n)(?: \(?inclusive\)?)?"
)


@dataclass(frozen=True, slots=True)
class Bounds:
    source: str
    numbers: frozenset[int] | None  # Those that pass, where that is fixed.
    score: str | None = None  # The one that it is compared with.


def bounds_of(subject: str, text: str, words: Lexicon) -> Bounds | None:
    text = re.sub(r"^(?i:either )", "", text.strip())
    if re.search(r"\b0[0-9]", text):
        return None  # "03" may be "0-3" with its dash lost.
    if parity := words(r"(?:an )?(odd|even)(?: number| result| total)?").fullmatch(text):
        odd = int(parity[1].lower() == "odd")
        return Bounds(f"{subject} % 2 == {odd}", frozenset(range(odd - 100, FAR, 2)))
    if span := words(_SPAN).fullmatch(text):
        low, high = _signed(span["low"]), number(span["high"])
        if " and " not in text or text.lower().startswith("between"):
            return Bounds(f"{low} <= {subject} <= {high}", _between(low, high)) if low <= high else None
    for operator, form in _OPERATORS:
        if found := words(form).fullmatch(text):
            if found["score"]:
                return Bounds(f"{subject} {operator} {found['score']}", None, found["score"])
            value = _signed(found["number"])
            return Bounds(f"{subject} {operator} {value}", _passing(operator, value))
    parts = re.split(r",? or |, ?", text)
    if not 1 < len(parts) <= 12:
        return None
    listed = [bounds_of(subject, part, words) for part in parts]
    sets = [part.numbers for part in listed if part and part.numbers and len(part.numbers) <= 20]
    if len(sets) < len(parts):
        return None
    numbers = frozenset[int]().union(*sets)
    return Bounds(f"{subject} in {sorted(numbers)}", numbers)


def _signed(word: str) -> int:
    return -number(word[1:]) if word.startswith("-") else number(word)


def _between(low: int, high: int) -> frozenset[int]:
    # Only totals that dice can give matter, and they are few.
    return frozenset(range(max(low, -20), min(high, 120) + 1))


def _passing(operator: str, value: int) -> frozenset[int]:
    if operator == "!=":
        return _between(-FAR, FAR) - {value}
    low = {">=": value, ">": value + 1, "==": value}.get(operator, -FAR)
    high = {"<=": value, "<": value - 1, "==": value}.get(operator, FAR)
    return _between(low, high)
