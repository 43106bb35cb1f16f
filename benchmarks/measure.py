"""Time a whole process, and print it beside a peer. Needs Linux or macOS."""

import subprocess
import sys
import tempfile
from dataclasses import dataclass

# A process's peak memory starts at its parent's, so the parent must be a small one.
_METER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as figures:
    print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=figures)
sys.exit(os.waitstatus_to_exitcode(status))
"""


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
    with tempfile.NamedTemporaryFile("r") as figures:
        meter = [sys.executable, "-S", "-c", _METER, figures.name, *command]
        result = subprocess.run(meter, capture_output=True, text=True)
        if result.returncode not in (0, 1) or "Traceback" in result.stderr:
            raise RuntimeError(f"{' '.join(command)} failed:\n{result.stderr}")
        seconds, cpu_seconds, peak = map(float, figures.read().split())
    # macOS counts bytes where Linux counts kilobytes.
    return Cost(seconds, cpu_seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), result.stdout)
