"""From a save to what the studio posts for its page, at 1,330 sections with rules in their prose.

The studio watches the file and has its workers, as in use. Only the drawing of the page is left out.
"""

import asyncio
import gc
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import docx

from benchmarks.measure import show, turnto
from benchmarks.prose_books import prose_book
from turnto.studio.open_book import Subject
from turnto.studio.watcher import Desk

# Each is made on top of the last, in or after section 600: a pattern, and what takes its place.
EDITS = {
    "story is reworded": (r"^", "The wind drops. "),
    "a paragraph of story is added": (r"^", "The reeds stand still.\n\n"),
    "a choice is reworded": (r"If you wish to \w+", "If you decide to leave"),
    "a rule is added": (r"^", "Lose 2 STAMINA. "),
    "a link is broken": (r"urn to \d+", "urn to 9000"),
}


def main(scratch: Path) -> None:
    gc.set_threshold(1_000_000, 5, 100)  # As the command line does.
    for path, write in ((scratch / "book.txt", _write_text), (scratch / "book.docx", _write_word)):
        write(path, prose_book(1330))
        show(f"{path.suffix}: a cold check --time 0", turnto("check", path, "--time", 0, repeats=3))
        with patch("turnto.studio.watcher.note_opened"):
            asyncio.run(_saves(path, write))


async def _saves(path: Path, write: Callable[[Path, str], None]) -> None:
    desk, text, posts = Desk(path.parent), prose_book(1330), list[tuple[float, dict[str, Any]]]()
    post, problems = desk.board.post, list[str]()

    def timed(**parts: Any) -> None:
        post(**parts)
        if parts.get("problem"):
            problems.append(parts["problem"]["message"])
        if "check" in parts:
            posts.append((time.monotonic(), parts["check"]))

    async def until_proved(began: float) -> list[float]:
        while not any(check["proved"] for _, check in posts):
            if problems:
                raise RuntimeError(problems[0])
            await asyncio.sleep(0.05)
        times = [at - began for at, _ in posts]
        proved = next(at for at, (_, check) in enumerate(posts) if check["proved"])
        # A writer's next edit is not made at once. The odds are still being worked out.
        await asyncio.sleep(4)
        posts.clear()
        return times[: proved + 1]

    with patch.object(desk.board, "post", timed):
        began = time.monotonic()
        await desk.open(Subject("watched", path.name, path))
        watching = asyncio.create_task(desk.watch())
        opening, *_, whole = await until_proved(began)
        print(f"  opening: findings at {opening:.2f} s, proofs at {whole:.1f} s", flush=True)
        for label, (pattern, new) in EDITS.items():
            head, heading, tail = text.partition("\n## 600\n\n")
            text = head + heading + re.sub(pattern, new, tail, count=1)
            write(path, text)
            links, *between, proofs = await until_proved(time.monotonic())
            stages = zip(("rules", "untouched proofs"), between, strict=False)
            said = "".join(f", {name} at {at:.2f} s" for name, at in stages)
            print(
                f"  {label}: links at {links:.2f} s ({links / opening:.2f} of opening){said},"
                f" all proofs at {proofs:.2f} s ({proofs / whole:.2f} of opening)",
                flush=True,
            )
        watching.cancel()
    desk.close()


def _write_text(path: Path, markdown: str) -> None:
    path.write_text(markdown.replace("\n## ", "\n"), encoding="utf-8")


def _write_word(path: Path, markdown: str) -> None:
    document = docx.Document()
    heading, end = document.styles["Heading 2"].style_id, document.add_paragraph()
    for block in markdown.split("\n\n"):
        paragraph = end.insert_paragraph_before(" ".join(block.removeprefix("## ").split()))
        if block.startswith("## "):
            paragraph._p.style = heading
    document.save(str(path))
