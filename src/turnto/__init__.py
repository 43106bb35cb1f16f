"""Check, solve, play and publish gamebooks and solo dice games."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from turnto.api.book import Book, read
    from turnto.api.builds import builds
    from turnto.api.check import check
    from turnto.api.play import play
    from turnto.api.publish import publish
    from turnto.api.simulate import simulate
    from turnto.api.solve import solve
    from turnto.errors import BookError
    from turnto.findings.finding import Finding
    from turnto.program.goal import Goal

__all__ = [
    "Book",
    "BookError",
    "Finding",
    "Goal",
    "builds",
    "check",
    "play",
    "publish",
    "read",
    "simulate",
    "solve",
]

# Each name is loaded on first use, so that no command pays for another's libraries.
_HOMES = {
    "Book": "api.book",
    "BookError": "errors",
    "Finding": "findings.finding",
    "Goal": "program.goal",
    "builds": "api.builds",
    "check": "api.check",
    "play": "api.play",
    "publish": "api.publish",
    "read": "api.book",
    "simulate": "api.simulate",
    "solve": "api.solve",
}

# Python binds a folder to its name here when it first imports it, which would hide the function of that name.
for _folder in ("play", "publish", "read"):
    import_module(f"turnto.{_folder}")
    del globals()[_folder]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'turnto' has no attribute {name!r}")
    return getattr(import_module(f"turnto.{_HOMES[name]}"), name)
