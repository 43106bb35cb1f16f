"""The `turnto` command: find the subcommand, and turn failures into messages and exit codes."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click

from turnto.errors import BookError

# The summaries stand here so that `--help` imports none of the commands.
COMMANDS = {
    "check": "Find what is wrong with a book.",
    "map": "Draw a book's flowchart.",
    "explain": "Show how each sentence was read.",
    "system": "Show the rules that a book teaches its reader.",
    "questions": "List what only the author knows, or write a worksheet.",
    "answer": "Check and keep the answers on a worksheet, or a language model's.",
    "builds": "Show which characters can win.",
    "play": "Play a book.",
    "solve": "Work out the exact odds.",
    "simulate": "Play many games and count the wins.",
    "sweep": "Work out the odds for a range of values.",
    "fights": "Give the odds of each fight, worst first.",
    "publish": "Make a PDF, an e-book, a Word file or a game in one page.",
    "studio": "Open a page that follows your manuscript as you save it.",
    "roll": "Roll dice, or give their odds.",
    "games": "List the bundled games.",
    "new": "Start a book.",
}


class UnusableInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Each command is the `command` of the module in this folder that bears its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"turnto.cli.commands.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BookError as error:
            raise UnusableInput(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="turnto")
def turnto() -> None:
    """Check, solve, play and publish gamebooks and solo dice games.

    BOOK is a manuscript as you saved it, or the name of a bundled game.
    """


def main() -> None:
    # A book is a great many small values that all stay alive, and the collector would keep walking them.
    gc.set_threshold(1_000_000, 5, 100)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A legacy Windows code page lacks many of a manuscript's characters.
            stream.reconfigure(errors="replace")
    # Either is None if it was closed, or if the program was started with no console.
    nowhere = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    try:
        try:
            turnto(prog_name="turnto")
        finally:
            sys.stdout.flush()
    except OSError as error:
        # Or Python would try again as it exits, and complain.
        sys.stdout = nowhere
        with suppress(OSError):
            subject = (
                f"{error.filename} could not be used" if error.filename else "The output could not be written"
            )
            click.echo(f"Error: {subject}: {error.strerror or error}.", err=True)
        sys.stderr = nowhere
        sys.exit(2)
