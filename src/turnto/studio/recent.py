"""The manuscripts that were last watched, and their series, kept from one run of the studio to the next."""

import contextlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import platformdirs

from turnto.errors import BookError
from turnto.files import write_atomically

VERSION = 2
_MOST = 8


def _store() -> Path:
    return platformdirs.user_state_path("turnto", appauthor=False) / "recent.json"


def recent_books() -> list[str]:
    """The latest first, and only those that are still there."""
    return _still_there(_stored("books"))


def series_around(path: Path) -> tuple[Path, ...]:
    """All the books of the series that it was last in, in order. None, if no other is still there."""
    for books in map(_still_there, _stored("series")):
        if str(path) in books and books[1:]:
            return tuple(map(Path, books))
    return ()


def note_opened(path: Path, series: Sequence[Path] = ()) -> None:
    """A book is in one series at most."""
    own = list(map(str, series))
    _keep([str(path), *recent_books()], [own, *_series_without(own)] if own else _stored("series"))


def forget_series(path: Path) -> None:
    _keep(recent_books(), _series_without([str(path)]))


def _series_without(paths: Sequence[str]) -> list[Any]:
    return [one for one in _stored("series") if isinstance(one, list) and not any(map(one.count, paths))]


def _stored(key: str) -> list[Any]:
    try:
        found = json.loads(_store().read_bytes())[key]
    except (OSError, ValueError, LookupError, TypeError):
        return []
    return found if isinstance(found, list) else []


def _still_there(paths: object) -> list[str]:
    named = (path for path in (paths if isinstance(paths, list) else ()) if isinstance(path, str))
    return list(filter(os.path.isfile, named))  # Unlike `Path.is_file`, it never raises.


def _keep(books: Sequence[str], series: Sequence[Any]) -> None:
    kept = {"version": VERSION, "books": list(dict.fromkeys(books))[:_MOST], "series": series[:_MOST]}
    # A list that cannot be kept is no reason not to open the book.
    with contextlib.suppress(OSError, BookError):
        _store().parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_store(), json.dumps(kept, indent=1))
