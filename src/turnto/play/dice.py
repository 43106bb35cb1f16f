"""Where luck comes from: xoshiro128** (Blackman and Vigna), which every runner shares."""

from collections.abc import Iterable

from turnto.errors import BookError
from turnto.program.expression import mixed

GeneratorState = tuple[int, int, int, int]
_WORD = 0xFFFFFFFF


def seeded(seed: int, game: int = 0) -> GeneratorState:
    """A simulation gives each game its own number, so that the result does not depend on who plays it."""
    a, b, c, d = (mixed((part, seed, seed >> 32, game, game >> 32)) for part in range(4))
    return a, b, c, d | 1  # A state of all zeros would stay so.


class Dice:
    """Gives the scripted faces first, and leaves the generator untouched until they run out."""

    def __init__(self, state: GeneratorState, scripted: Iterable[int] = ()) -> None:
        self.state = state
        self.scripted = tuple(scripted)

    def face(self, sides: int, lowest: int = 1) -> int:
        if self.scripted:
            face, self.scripted = self.scripted[0], self.scripted[1:]
            if not lowest <= face < lowest + sides:
                raise BookError(
                    f"The roll {face} cannot fall here: it must be from {lowest} to {lowest + sides - 1}."
                )
            return face
        # The last, incomplete run of `sides` numbers would favour the low faces.
        while (word := self._next()) >= 2**32 - 2**32 % sides:
            pass
        return lowest + word % sides

    def _next(self) -> int:
        a, b, c, d = self.state
        result = _rotated(b * 5 & _WORD, 7) * 9 & _WORD
        c ^= a
        d ^= b
        self.state = (a ^ d, b ^ c, c ^ (b << 9 & _WORD), _rotated(d, 11))
        return result


def _rotated(word: int, places: int) -> int:
    return (word << places | word >> 32 - places) & _WORD


def kept_total(faces: Iterable[int], keep: int) -> int:
    """`keep` is as in a `Roll`."""
    return sum(sorted(faces, reverse=keep > 0)[: abs(keep) or None])
