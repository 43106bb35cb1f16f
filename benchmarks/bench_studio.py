"""How soon a save shows in the studio at 1,330 sections, and how smoothly its map moves. Needs Chromium."""

import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.manuscripts import as_text, sections
from benchmarks.measure import turnto

# Turns the wheel once a frame, and gives each frame's milliseconds.
_FRAMES = """async ([deltaX, deltaY]) => {
    const map = document.querySelector(".flowchart");
    const times = [];
    for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < 120; frame++) {
        const way = frame < 60 ? 1 : -1;
        const turn = { deltaX: way * deltaX, deltaY: way * deltaY, clientX: 900, clientY: 400 };
        map.dispatchEvent(new WheelEvent("wheel", turn));
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
    }
    return times;
}"""


def main(scratch: Path) -> None:
    book, text = scratch / "book.txt", as_text(sections(1330))
    book.write_text(text, encoding="utf-8")
    links = turnto("check", book, "--time", 0, repeats=2).seconds
    command = [sys.executable, "-m", "turnto", "studio", str(book), "--no-browser", "--json"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as studio,
        sync_playwright() as playwright,
    ):
        try:
            flags = ["--disable-quic", "--disable-gpu", "--disable-background-networking"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
            page = browser.new_page(viewport={"width": 1366, "height": 850})
            page.set_default_timeout(180_000)
            page.goto(json.loads(studio.stdout.readline())["url"])
            page.wait_for_selector(".box")
            wait = statistics.median(_wait_after_save(page, book, text, 9000 + save) for save in range(5))
            print(f"From a save to its finding: {wait:.2f} s; {wait / links:.2g} times checking the links")
            page.wait_for_selector(".activity[data-state=resting]")
            _frames(page)
        finally:
            studio.terminate()


def _wait_after_save(page: Page, book: Path, text: str, missing: int) -> float:
    began = time.perf_counter()
    book.write_text(text.replace("You have won.", f"To go back, turn to {missing}."), encoding="utf-8")
    page.wait_for_function(
        "number => document.querySelector('[data-code=missing-section]')?.textContent.includes(number)",
        arg=missing,
    )
    return time.perf_counter() - began


def _frames(page: Page) -> None:
    def show(label: str, turn: list[int]) -> None:
        times = page.evaluate(_FRAMES, turn)
        mean, slow = statistics.mean(times), statistics.quantiles(times, n=20)[-1]
        print(
            f"{label}: {mean:.0f} ms a frame, 95% within {slow:.0f} ms; {mean / idle:.2g} times an idle frame"
        )

    idle = page.evaluate(
        "async () => { const frame = () => new Promise(requestAnimationFrame); const first = await frame();"
        " for (let count = 1; count < 30; count++) await frame(); return (await frame() - first) / 30; }"
    )
    show("Panning", [40, 0])
    show("Zooming out and in", [0, 14])
    page.get_by_label("Show the whole map").click()
    show("Panning the whole map", [4, 0])
