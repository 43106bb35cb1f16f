"""Carry the places in a result over to a save in which the same things stand on other lines."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass, replace
from functools import cache
from operator import attrgetter, is_, itemgetter
from typing import Any, TypeVar

from turnto.manuscript.text import Place

T = TypeVar("T")


class MovedLines:
    def __init__(self, pairs: Iterable[tuple[Place, Place]]) -> None:
        """Each pair is where something began and where it now begins. What follows it has moved as far."""
        self._steps: dict[str | None, list[tuple[int, int]]] = {}
        known = ((old.file, old.line, new.line - old.line) for old, new in pairs if old.line and new.line)
        for file, line, by in sorted(known, key=itemgetter(1)):
            if by != (self._steps[file][-1][1] if file in self._steps else 0):
                self._steps.setdefault(file, []).append((line, by))

    def __bool__(self) -> bool:
        return bool(self._steps)

    def place(self, place: Place) -> Place:
        steps = self._steps.get(place.file, ())
        at = bisect_right(steps, place.line or 0, key=itemgetter(0))
        by = steps[at - 1][1] if at else 0
        return Place(place.line + by, place.page, place.column, place.file) if by and place.line else place

    def gives(self, old: object, new: object) -> bool:
        """Whether `old` becomes `new`. It is much quicker than moving it."""
        if not self._steps:
            return old is new or old == new
        if type(old) is not type(new):
            return False
        if isinstance(old, Place):
            return self.place(old) == new
        kind: Any = type(old)
        if isinstance(old, tuple) and isinstance(new, tuple):
            if len(old) != len(new):
                return False
        elif names := _fields(kind):
            old, new = _parts(names)(old), _parts(names)(new)
        else:
            return bool(self._moved(old) == new)
        for was, now in zip(old, new, strict=True):
            if not (was == now if type(was) in _PLAIN or was == () else self.gives(was, now)):
                return False
        return True

    def __call__(self, value: T) -> T:
        """The value with every place in it moved, however deep it lies."""
        return self._moved(value) if self._steps else value

    def _moved(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind is Place:
            return self.place(value)
        if isinstance(value, dict):
            return {self._moved(key): self._moved(each) for key, each in value.items()}
        names = _fields(kind)
        if not names and not isinstance(value, tuple | list | frozenset):
            return value
        parts = [getattr(value, name) for name in names] if names else value
        moved = [part if type(part) in _PLAIN else self._moved(part) for part in parts]
        if all(map(is_, parts, moved)):
            return value
        if names:
            return replace(value, **dict(zip(names, moved, strict=True)))
        return getattr(kind, "_make", kind)(moved)


_PLAIN = frozenset({str, int, bool, type(None)})


@cache
def _parts(names: tuple[str, ...]) -> Callable[[object], tuple[object, ...]]:
    return attrgetter(names[0], *names)  # With one name, it would give no tuple.


@cache
def _fields(kind: type) -> tuple[str, ...]:
    """Not those that are left out of comparisons, such as a paragraph's layout."""
    return tuple(one.name for one in fields(kind) if one.compare) if is_dataclass(kind) else ()
