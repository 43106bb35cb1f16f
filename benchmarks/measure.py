"""Time a whole process, and print it beside a peer. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def measure(*command: object, repeats: int = 1) -> Cost:
    """The quickest of `repeats` runs. Exit 1 is a book with errors, and no failure."""
    return min(
        (_once([str(word) for word in command]) for _ in range(repeats)), key=lambda cost: cost.seconds
    )


def turnto(*words: object, repeats: int = 1) -> Cost:
    return measure(sys.executable, "-m", "turnto", *words, repeats=repeats)


def show(label: str, cost: Cost, peer: Cost | None = None, peer_label: str = "") -> None:
    line = f"{label}: {cost.seconds:.2f} s ({cost.cpu_seconds:.2f} s CPU), {cost.megabytes:.0f} MB"
    if peer:
        line += (
            f"; {cost.seconds / peer.seconds:.3g} times the time"
            f" and {cost.megabytes / peer.megabytes:.3g} times the memory of {peer_label}"
        )
    print(line, flush=True)


def _once(command: list[str]) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as complaints:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=complaints)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        complaints.seek(0)
        errors = complaints.read()
        if process.returncode not in (0, 1) or "Traceback" in errors:
            raise RuntimeError(f"{' '.join(command)} failed:\n{errors}")
        # macOS counts bytes where Linux counts kilobytes.
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes, output.read())
