"""What counts as winning."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Goal:
    sections: tuple[str, ...] = ()  # Reaching any of these wins. With none, a winning ending does.
    via: tuple[str, ...] = ()  # A win must have entered all of these.
    avoid: tuple[str, ...] = ()  # And none of these.
