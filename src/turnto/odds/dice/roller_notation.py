"""Read dice in the notations of the common rollers. Where those differ, `docs/tuning.md` says which is followed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from turnto.compile.syntax.dice_in_rules import EXPLOSIONS, MOST_DICE, MOST_SIDES
from turnto.errors import BookError
from turnto.odds.dice.expression import DiceExpression, Die, Faces, Group, Node, Operation, Reckoning, Throw
from turnto.program.expression import LARGEST

_LONGEST = 200
_MOST_EXPRESSIONS = 10
_MOST_NESTING = 30
# One letter for one, so that places in the text stay as they are.
_AS_TYPED = str.maketrans("×÷−–ABCDEFGHIJKLMNOPQRSTUVWXYZ", "*/--abcdefghijklmnopqrstuvwxyz")
_SIGNS = {"": "==", "=": "==", "≤": "<=", "≥": ">=", "≠": "!="}
_POINT = r"(<=|>=|[<>=≤≥]|)(-?[0-9]+)"
_NUMBERS = r"\s*-?[0-9]+\s*(?:,\s*-?[0-9]+\s*)*"


def dice_expressions(text: str, explosions: int = EXPLOSIONS) -> list[DiceExpression]:
    """Several may stand side by side, or have commas or "vs" between them."""
    if len(text) > _LONGEST * _MOST_EXPRESSIONS:
        raise BookError(f"A dice expression may be {_LONGEST} characters long.")
    reader, found = _Reader(text, explosions), list[DiceExpression]()
    while not found or reader.at < len(text.rstrip()):
        if found and not reader.take(r"\s*(?:[,;]|vs\b\.?)|\s+"):
            raise reader.unreadable()
        start, tree = reader.at, reader.test()
        if reader.at - start > _LONGEST:
            raise BookError(f"A dice expression may be {_LONGEST} characters long.")
        found.append(DiceExpression(text[start : reader.at].strip(), tree))
        if sum(throw.count for throw in found[-1].throws if isinstance(throw.count, int)) > MOST_DICE:
            raise BookError(f"That is too many dice: one roll may have {MOST_DICE:,}.")
    # "2 d6" is more likely a slip than a wish to compare the two.
    if len(found) > 1 and not all(one.throws for one in found):
        raise reader.unreadable()
    if len(found) > _MOST_EXPRESSIONS:
        raise BookError(f"At most {_MOST_EXPRESSIONS} expressions can be compared at once.")
    return found


class _Reader:
    def __init__(self, text: str, explosions: int) -> None:
        self.typed, self.text, self.explosions = text, text.translate(_AS_TYPED), explosions
        self.at = self.depth = 0

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.compile(pattern).match(self.text, self.at):
            self.at = found.end()
        return found

    def unreadable(self) -> BookError:
        rest = self.typed[self.at :].strip()
        where = f' at "{rest[:20]}"' if rest and self.at else ""
        return BookError(
            f'"{self.typed[:_LONGEST]}" cannot be read as dice{where}.'
            ' Write them like 2d6+1, 4d6kh3, "3d6!", "5d10cs>=8", 2d10/2 or "2d6 <= 8".'
        )

    def test(self) -> Node:
        left = self._sum()
        if sign := self.take(r"\s*(<=|>=|==|!=|[<>=≤≥≠])"):
            return Operation(_SIGNS.get(sign[1], sign[1]), left, self._sum())
        return left

    def _sum(self) -> Node:
        return self._chain(r"\s*([+-])", lambda: self._chain(r"\s*(//|[*x/%])", self._signed))

    def _chain(self, signs: str, part: Callable[[], Node]) -> Node:
        node = part()
        while sign := self.take(signs):
            node = Operation({"x": "*", "//": "/"}.get(sign[1], sign[1]), node, part())
        return node

    def _signed(self) -> Node:
        minuses = self.take(r"[\s-]*")
        assert minuses
        self.depth += 1
        if self.depth > _MOST_NESTING:
            raise BookError(f"Brackets in dice may be {_MOST_NESTING} deep.")
        node = self._single()
        self.depth -= 1
        return Operation("-", 0, node) if minuses[0].count("-") % 2 else node

    def _single(self) -> Node:
        start = self.at
        if name := self.take(r"(min|max|abs|floor|ceil|round)\s*\("):
            return self._function(name[1], self._list(r"\)"))
        if self.take(r"\{"):
            parts = self._list(r"\}")
            return Group(tuple(parts), self._modified(None, len(parts))[1])
        count: Node | None = None
        if self.take(r"\("):
            count, *others = self._list(r"\)")
            if others:
                raise self.unreadable()
        elif digits := self.take("[0-9]+"):
            count = self._number(digits[0])
        if faces := self._faces():
            if count == 0:
                raise BookError("A roll needs at least one die.")
            return self._throw(start, 1 if count is None else count, Die(faces))
        if count is None:
            raise self.unreadable()
        return count

    def _list(self, closing: str) -> list[Node]:
        parts = [self.test()]
        while self.take(r"\s*,"):
            parts.append(self.test())
        if not self.take(rf"\s*{closing}"):
            raise self.unreadable()
        return parts

    def _function(self, name: str, parts: list[Node]) -> Node:
        node, *others = parts
        if others and name not in ("min", "max"):
            raise self.unreadable()
        for other in others:
            node = Operation(name, node, other)
        if name in ("ceil", "round"):
            if not isinstance(node, Operation) or node.operator != "/":
                raise BookError(f"{name}() goes round one division, as in {name}(3d6 / 2).")
            return replace(node, operator=name)
        return Operation(name, node, 0) if name == "abs" else node

    def _number(self, digits: str) -> int:
        if len(digits) > 17 or abs(int(digits)) > LARGEST:
            raise BookError("A number in dice may be as large as 2^53.")
        return int(digits)

    def _faces(self) -> Sequence[int] | None:
        if self.take("df"):
            return range(-1, 2)
        if listed := self.take(rf"d(?:\{{({_NUMBERS})\}}|\[({_NUMBERS})\])"):
            return tuple(self._number(face.strip()) for face in (listed[1] or listed[2]).split(","))
        if not (die := self.take("([dz])([0-9]+|%)")):
            return None
        sides, lowest = 100 if die[2] == "%" else self._number(die[2]), int(die[1] == "d")
        if not 1 <= sides <= MOST_SIDES:
            raise BookError(f"A die has from 1 to {MOST_SIDES:,} sides.")
        return range(lowest, lowest + sides)

    def _throw(self, start: int, count: Node, die: Die) -> Throw:
        if count == 1 and (edge := self.take(r"\s*(adv|dis)(?:antage|advantage)?\b")):
            return Throw(self.text[start : self.at], 2, die, Reckoning(1, edge[1] == "adv"))
        changed, reckoning = self._modified(die, count if isinstance(count, int) else MOST_DICE)
        assert changed
        if not changed.rerolled_once and changed.rerolled and all(map(changed.is_rerolled, die.faces)):
            raise BookError(f"{self.typed[start : self.at]} would be rerolled for ever.")
        return Throw(self.text[start : self.at], count, changed, reckoning)

    def _modified(self, die: Die | None, count: int) -> tuple[Die | None, Reckoning]:
        reckoning = Reckoning()
        while True:
            if die and (changed := self._of_a_die(die)):
                die = changed
            elif not reckoning.number and (ends := self.take("(kh|kl|k|dh|dl|d(?=[0-9]))([0-9]*)")):
                number, dropping = self._number(ends[2] or "1"), ends[1][0] == "d"
                if not 1 <= number <= (MOST_DICE if die and die.exploding else count - dropping):
                    raise BookError(f"You cannot {'drop' if dropping else 'keep'} {number} of {count} dice.")
                reckoning = replace(
                    reckoning, number=number, highest=ends[1] in ("kh", "k", "dh"), dropping=dropping
                )
            elif not reckoning.successes and self.take(f"cs(?!-)(?={_POINT})"):
                reckoning = replace(reckoning, successes=self._point())
            elif reckoning.successes and not reckoning.failures and self.take(f"[cd]?f(?!-)(?={_POINT})"):
                reckoning = replace(reckoning, failures=self._point())
            else:
                return die, reckoning

    def _of_a_die(self, die: Die) -> Die | None:
        if limit := self.take("(min?|max?)([0-9]+)"):
            number = self._number(limit[2])
            return replace(die, least=number) if limit[1][1] == "i" else replace(die, most=number)
        if again := self.take("r[ro]?"):
            if die.rerolled and die.rerolled_once != (again[0] == "ro"):
                raise BookError("A die is rerolled either once, with ro, or as often as it takes, with r.")
            faces = self._point() or Faces("==", min(die.faces))
            return replace(die, rerolled=(*die.rerolled, faces), rerolled_once=again[0] == "ro")
        # "d6!=3" is a comparison.
        if not die.exploding and (kind := self.take("!!|!p|!o|!(?!=)|e(?=[0-9<>])")):
            return replace(
                die,
                exploding=self._point() or Faces("==", max(die.faces)),
                explosion="compound" if kind[0] == "!!" else "penetrating" if kind[0] == "!p" else "another",
                explosions=1 if kind[0] == "!o" else self.explosions,
            )
        return None

    def _point(self) -> Faces | None:
        """In "d6!-1" the minus takes 1 away, so a face below 0 needs a sign before it."""
        point = self.take(f"(?!-){_POINT}")
        return Faces(_SIGNS.get(point[1], point[1]), self._number(point[2])) if point else None
