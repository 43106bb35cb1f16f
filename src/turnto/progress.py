"""Show how long work is going."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

import click

from turnto.control_codes import harmless

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 10.0  # Between lines, where standard error is no terminal.


@contextmanager
def status_line(doing: str) -> Iterator[Callable[[float | None, str], None]]:
    """Gives a function to tell the share done, if that is known, and how things stand. Quick work shows nothing."""
    on_terminal = sys.stderr.isatty()
    began = monotonic()
    due, shown = began + (_QUIET_SECONDS if on_terminal else _LOG_SECONDS), 0

    def tell(share: float | None, standing: str) -> None:
        nonlocal due, shown
        if monotonic() < due:
            return
        gone = f"{monotonic() - began:.0f} s{'' if share is None else f', {share:.0%}'}"
        line = f"{doing} ({gone}): {harmless(standing)}"
        if on_terminal:
            # A line that wrapped could not be written over.
            line = line[: shutil.get_terminal_size().columns - 3]
            due = monotonic() + _REDRAW_SECONDS
            click.echo(f"\r{line:{shown or 1}}", nl=False, err=True)
            shown = len(line)
        else:
            click.echo(line, err=True)
            due = monotonic() + _LOG_SECONDS

    try:
        yield tell
    finally:
        if shown:
            # Wide enough to cover the ^C that the terminal adds.
            click.echo(f"\r{'':{shown + 2}}\r", nl=False, err=True)
