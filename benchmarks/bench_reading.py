"""Check the links of a long manuscript, and of one ten times as long."""

import json
import sys
from pathlib import Path

from benchmarks.manuscripts import write_manuscript
from benchmarks.measure import measure, show, turnto

SECTIONS = 1330


def main(scratch: Path) -> None:
    click = measure(sys.executable, "-c", "import click", repeats=5)
    show("turnto --help", turnto("--help", repeats=5), click, "starting Python with click")
    for suffix in (".txt", ".md", ".docx"):
        usual = None
        for count in (SECTIONS, 10 * SECTIONS):
            book = write_manuscript(scratch / f"book-{count}{suffix}", count)
            cost = turnto("check", book, "--time", 0, "--json", repeats=1 if usual else 3)
            report = json.loads(cost.output)
            assert (report["sections"], report["findings"]) == (count, []), report
            label = f"check --time 0, {count:,} sections, {suffix}"
            if usual:
                show(label, cost, usual, f"{SECTIONS:,} sections")
            else:
                show(label, cost, click, "starting Python with click")
                usual = cost
