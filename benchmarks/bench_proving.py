"""Prove full-size books, and compare with what random play would have shown."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.bench_solving import LONE_WOLF, has_lone_wolf
from benchmarks.measure import show, turnto
from benchmarks.pack_books import pack_book
from benchmarks.proving_books import Planted, forward_book, hub_book
from turnto.api.book import read
from turnto.program.goal import Goal
from turnto.prove.concrete.run import Runner
from turnto.prove.model.characters import Cast
from turnto.prove.model.graph import WIN, Mark
from turnto.prove.model.lower import lower
from turnto.prove.queries.time_budget import Clock

GAMES = 10_000
BOOKS: dict[str, tuple[Callable[[], Planted], int]] = {  # With the seconds that each may take.
    "forward": (forward_book, 30),
    "hub": (hub_book, 30),
    "forward, hard": (partial(forward_book, hard=True), 60),
    "hub, hard": (partial(hub_book, 2, hard=True), 60),
    "shared hub": (partial(hub_book, shared=True), 60),
    "shared hub, hard": (partial(hub_book, 2, hard=True, shared=True), 60),
}


def main(scratch: Path) -> None:
    for name in ("lw1.md", "lw2.md") if has_lone_wolf() else ():
        cost = turnto("check", LONE_WOLF / name, "--json")
        show(f"{name} ({json.loads(cost.output)['undecided']} undecided)", cost)
    for label, (write_book, seconds) in BOOKS.items():
        planted, path = write_book(), scratch / "book.txt"
        path.write_text(planted.text, encoding="utf-8")
        cost = turnto("check", path, "--time", seconds, "--json")
        report = json.loads(cost.output)
        show(
            f"{label} ({report['sections']:,} sections)",
            cost,
            turnto("check", path, "--time", 0),
            "no proofs",
        )
        codes = [finding["code"] for finding in report["findings"]]
        proved = {finding["section"] for finding in report["findings"] if finding["code"] == "dead-end"}
        print(f"  undecided: {report['undecided']}; unread: {report['unread']}")
        shown, untaken, losers = random_play(path)
        print(
            f"  of {len(planted.dead_ends)} planted dead ends, proofs show {len(proved & {*planted.dead_ends})}"
            f" and {GAMES:,} random games {len(shown & {*planted.dead_ends})}"
        )
        print(
            f"  {codes.count('dead-choice')} choices are proved dead, among {untaken} that no random game took"
        )
        print(
            f"  {losers} of 495 builds won no random game; {codes.count('doomed-build')} cause(s) proved",
            flush=True,
        )
    for size in (350, 1400):
        (path := scratch / "book.md").write_text(pack_book(size=size), encoding="utf-8")
        cost = turnto("check", path, "--time", 120, "--json")
        show(
            f"packs, shops and fights ({size:,} sections)",
            cost,
            turnto("check", path, "--time", 0),
            "no proofs",
        )
        print(f"  undecided: {json.loads(cost.output)['undecided']}", flush=True)


def random_play(path: Path) -> tuple[set[str | None], int, int]:
    """The dead ends met, the number of choices never taken, and the number of builds that never won."""
    program, random = read(path).program(), Random(1)
    clock, cast = Clock(3600), Cast(program)
    model = lower(program, Goal(), clock)
    runner = Runner(model, cast, clock)
    met: set[Mark | None] = set()
    winners = set()
    for _ in range(GAMES):
        visit = runner.start(random.randrange(len(cast.characters)))
        while ways := list(runner.following(visit)):
            visit = random.choice(ways)
            marks = [way.edge.mark for way in ways if way.edge]
            met.add(visit.edge and visit.edge.mark)
            if WIN in marks:
                winners.add(visit.who)
    untaken = sum(mark.kind == "choice" and mark not in met for mark in model.marked)
    return {mark.section for mark in met if mark and mark.kind == "stuck"}, untaken, cast.count - len(winners)
