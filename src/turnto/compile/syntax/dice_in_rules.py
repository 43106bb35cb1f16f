"""Read dice as people write them: 2d6+1, 4d6kh3, d%."""

import re
from dataclasses import dataclass

from turnto.compile.syntax.mistakes import RuleError

MOST_DICE = 1000
MOST_SIDES = 1_000_000
EXPLOSIONS = 9  # How often one die may explode, unless another limit is given.

_TERM = re.compile(
    r"\s*(?P<sign>[+-]?)\s*(?:(?P<count>\d{0,15})\s*(?P<die>[dz])(?P<sides>\d{1,15}|%)"
    r"(?:\s*k(?:eep\s*)?(?P<end>highest|lowest|[hl]?)\s*(?P<kept>\d{0,15}))?|(?P<number>\d{1,15}))\s*",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Throw:
    """Dice of one kind. `keep` and `lowest` are as in a `Roll`."""

    text: str
    count: int
    sides: int
    keep: int = 0
    lowest: int = 1
    sign: int = 1

    @property
    def span(self) -> tuple[int, int]:
        """The least and the greatest total, before the sign."""
        kept = abs(self.keep) or self.count
        return kept * self.lowest, kept * (self.lowest + self.sides - 1)


@dataclass(frozen=True, slots=True)
class DiceSum:
    throws: tuple[Throw, ...]
    bonus: int

    @property
    def span(self) -> tuple[int, int]:
        ends = [sorted(throw.sign * end for end in throw.span) for throw in self.throws]
        return self.bonus + sum(low for low, _ in ends), self.bonus + sum(high for _, high in ends)


def parse_dice(text: str) -> DiceSum:
    throws, bonus, position = [], 0, 0
    typed = text.replace("−", "-").replace("–", "-")
    while position < len(typed) or not position:
        term = _TERM.match(typed, position)
        if not term or (position and not term["sign"]):
            raise RuleError(
                f'"{text[:40]}" cannot be read as dice. Write them like "d6", "2d6+1" or "4d6kh3".'
                + ' For more, use a pool, as in sum(explode(pool("3d6"))).'
                * bool(position and typed[position] in "!rR<>")
            )
        position = term.end()
        sign = -1 if term["sign"] == "-" else 1
        if term["number"]:
            bonus += sign * int(term["number"])
        else:
            throws.append(_throw(term, sign))
        if sum(throw.count for throw in throws) > MOST_DICE:
            raise RuleError(f"That is too many dice: one roll may have {MOST_DICE:,}.")
    return DiceSum(tuple(throws), bonus)


def _throw(term: re.Match[str], sign: int) -> Throw:
    count = int(term["count"] or 1)
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    if not count:
        raise RuleError("A roll needs at least one die.")
    if not 1 <= sides <= MOST_SIDES:
        raise RuleError(f"A die has from 1 to {MOST_SIDES:,} sides.")
    keep = 0
    if term["kept"] is not None:
        keep = int(term["kept"] or 1)
        if not 1 <= keep <= count:
            raise RuleError(f"You cannot keep {keep} of {count} dice.")
        keep *= -1 if term["end"].lower().startswith("l") else 1
    return Throw(term[0].strip(" +-"), count, sides, keep, int(term["die"].lower() == "d"), sign)
