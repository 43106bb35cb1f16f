"""Solving and simulating, whole process. Set STORM_PYTHON to a Python that has stormpy 2, to run beside Storm."""

import json
import os
import shutil
from pathlib import Path
from unittest.mock import patch

from benchmarks.measure import Cost, measure, show, turnto
from benchmarks.pack_books import pack_book

STORM = Path(__file__).resolve().parents[2] / "shared/peers/storm.py"
LONE_WOLF = STORM.parents[1] / "games/lone-wolf"
WEAKEST = ["--set=cs=10", "--set=ep=20"]
FIVE_MINUTES = ["--time", 300, "--memory", 6]
# By an independent solver: as the book stands, and with section 1 leading only to 275.
LONE_WOLF_ODDS = {
    "CAMOUFLAGE,HUNTING,SIXTH_SENSE,HEALING,MINDBLAST": (0.88472705, 0.738524257456),
    "TRACKING,MINDSHIELD,MINDBLAST,KINSHIP,MATTER": (0.7694541, 0.452898364600),
}
DUELS = 20_000_000
WALK = """\
```rules
x: range(10001) = 3333
```
## walk
```rules
while 0 < x < 10000:
    x += 1 if chance(50) else -1
if x > 0: win()
lose()
```
"""


def duel(stamina: int) -> list[str]:
    settings = {"skill": 10, "foe_skill": 10, "luck": 12, "stamina": stamina, "foe_stamina": stamina}
    return ["duel", *(f"--set={name}={value}" for name, value in settings.items())]


def solved(label: str, *words: object, truth: float | None = None, repeats: int = 1) -> Cost:
    cost = turnto("solve", *words, "--json", repeats=repeats)
    odds = json.loads(cost.output)
    if truth is not None and (odds["value"] is None or abs(odds["value"] - truth) > 1e-9):
        raise RuntimeError(f"{label}: {odds['lower']} to {odds['upper']}, where it should be {truth}")
    show(f"{label} ({odds['states']:,} states, {odds['lower']:.10f} to {odds['upper']:.10f})", cost)
    return cost


def beside_storm(_scratch: Path) -> None:
    ours = {
        label: solved(label, *duel(600), *flags, truth=0.580582474215346, repeats=3)
        for label, flags in (("Duel, 600 v 600", []), ("The same with --memory 0.75", ["--memory", 0.75]))
    }
    python = os.environ.get("STORM_PYTHON")
    if not python or not STORM.is_file():
        print("Storm: skipped. It needs STORM_PYTHON, and ../shared/peers.")
        return
    storm = measure(python, STORM, "duel", "skill=10,foe_skill=10,luck=12,stamina=600,foe_stamina=600")
    show(f"Storm ({storm.output.splitlines()[0]})", storm)
    for label, cost in ours.items():
        show(label, cost, storm, "Storm")


def small_games(scratch: Path) -> None:
    walk = scratch / "walk.md"
    walk.write_text(WALK, encoding="utf-8")
    # The best of two, so that the kernels have been compiled.
    solved("A small game: the duel", "duel", truth=0.4562804861, repeats=2)
    solved("A fair walk on 10,000 states", walk, truth=0.3333, repeats=2)


def large_games(scratch: Path) -> None:
    solved("Duel, 2,930 v 2,930, with --memory 3", *duel(2930), "--memory", 3)
    solved("Ogroids without the pouch", "ogroids", "--set=pouch=false", truth=0.7459917501)
    solved("All of Ogroids, with --memory 2 --time 120", "ogroids", "--memory", 2, "--time", 120)
    packs = scratch / "packs.md"
    packs.write_text(pack_book(), encoding="utf-8")
    solved("A book with a pack, shops and fights, with --time 60", packs, "--time", 60)


def simulating(_scratch: Path) -> None:
    for player in ("random", "best"):
        cost = turnto("simulate", *duel(24), "--player", player, "--games", DUELS)
        show(
            f"Duels of 24 v 24 by {player} ({DUELS / cost.cpu_seconds / 1e6:.2f} million a CPU second)", cost
        )


def has_lone_wolf() -> bool:
    if not LONE_WOLF.is_dir():
        print("Lone Wolf: skipped. It needs ../shared/games/lone-wolf.")
    return LONE_WOLF.is_dir()


def by_275(scratch: Path) -> Path:
    """A copy of Lone Wolf 1 whose section 1 leads only to 275. Best play otherwise meets few dangers."""
    before, heading, rest = (LONE_WOLF / "lw1.md").read_text(encoding="utf-8").partition("\n## 1\n")
    section, following, after = rest.partition("\n## ")
    kept = (line for line in section.split("\n") if "](#" not in line or "](#275)" in line)
    shutil.copyfile(LONE_WOLF / "lw1.kit.md", scratch / "lw1.kit.md")
    book = scratch / "lw1.md"
    book.write_text(before + heading + "\n".join(kept) + following + after, encoding="utf-8")
    return book


def reference_values(scratch: Path) -> None:
    """The kernels have a new cache here, so the first run compiles them all, as on a new machine."""
    if not has_lone_wolf():
        return
    books = {"Lone Wolf 1": LONE_WOLF / "lw1.md", "Lone Wolf 1 by 275": by_275(scratch)}
    runs = [
        (f"{title}, {build}", book, build, truth)
        for build, truths in LONE_WOLF_ODDS.items()
        for (title, book), truth in zip(books.items(), truths, strict=True)
    ]
    first_run = f"A first run: {runs[-1][0]}", *runs[-1][1:]
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(scratch / "kernels")):
        for label, book, build, truth in (first_run, *runs):
            solved(label, book, *WEAKEST, "--build", build, "--memory", 2, truth=truth)


def every_build(_scratch: Path) -> None:
    if has_lone_wolf():
        cost = turnto("solve", LONE_WOLF / "lw1.md", *WEAKEST, *FIVE_MINUTES, "--every", "--json")
        gaps = [one["upper"] - one["lower"] for one in json.loads(cost.output)["characters"]]
        closed = sum(gap <= 0.001 for gap in gaps)
        show(f"Lone Wolf 1, every build ({closed:,} of {len(gaps):,} to within 0.001)", cost)


def best_build(_scratch: Path) -> None:
    if has_lone_wolf():
        solved("Lone Wolf 2, the best build", LONE_WOLF / "lw2.md", *WEAKEST, *FIVE_MINUTES)


PARTS = {
    "small": small_games,
    "duel": beside_storm,
    "large": large_games,
    "simulate": simulating,
    "lw1": reference_values,
    "lw1-every": every_build,
    "lw2": best_build,
}


def main(scratch: Path) -> None:
    for part in PARTS.values():
        part(scratch)
