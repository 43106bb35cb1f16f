"""Files are written whole or not at all, and output survives poor terminals."""

import errno
import os
import subprocess
import sys

import pytest

from turnto.errors import BookError
from turnto.files import write_atomically

BOOK = "1\nThe “Ōkami” waits → turn to 9.\n\n2\nYou have won.\n"


def turnto(*words, env=None, **options):
    command = [sys.executable, "-m", "turnto", *map(str, words)]
    return subprocess.run(command, env={**os.environ, **(env or {})}, stderr=subprocess.PIPE, **options)


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "save.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BookError, match="No space left"):
        write_atomically(path, "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("save.json", "old")]


def test_a_kill_during_a_write_leaves_the_old_file_whole(tmp_path):
    (path := tmp_path / "save.json").write_text("old")
    script = (
        "import os, pathlib, sys; from turnto.files import write_atomically; "
        "os.fsync = lambda _: os._exit(9); write_atomically(pathlib.Path(sys.argv[1]), 'new')"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.read_text() == "old"


def test_the_source_is_never_written_over_under_another_name(write, tmp_path):
    source = write(BOOK, "book.txt")
    os.link(source, tmp_path / "alias.txt")
    with pytest.raises(BookError, match="never writes over it"):
        write_atomically(tmp_path / "alias.txt", "new", sources=[source])
    assert source.read_text(encoding="utf-8") == BOOK


@pytest.mark.parametrize(
    "command", [["check", "--time", 0], ["explain"], ["play", "--plain"]], ids=lambda words: words[0]
)
def test_output_survives_a_legacy_code_page(write, command):
    result = turnto(
        *command,
        write(BOOK, "book.txt"),
        env={"PYTHONIOENCODING": "cp437"},
        stdout=subprocess.PIPE,
        input=b"",
    )
    assert (b"kami" in result.stdout, b"Traceback" in result.stderr) == (True, False)


def test_a_closed_pipe_is_no_error(write):
    reading, writing = os.pipe()
    os.close(reading)
    result = turnto("explain", write(BOOK, "book.txt"), stdout=writing)
    os.close(writing)
    assert result.stderr == b""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_no_color_is_set(write, no_color):
    screen, terminal = os.openpty()
    turnto(
        "check",
        write(BOOK, "book.txt"),
        "--time",
        0,
        env={"NO_COLOR": no_color, "TERM": "xterm"},
        stdout=terminal,
    )
    shown = os.read(screen, 100_000)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[" in shown, b"missing-section" in shown) == (not no_color, True)


def test_help_loads_no_heavy_library():
    script = "import sys, turnto.cli.main; print(sorted({'numpy', 'lxml', 'rich', 'turnto.api'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
