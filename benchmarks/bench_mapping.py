"""What drawing the map adds to checking the links, and how that grows with the book."""

from pathlib import Path

from benchmarks.manuscripts import write_manuscript
from benchmarks.measure import show, turnto
from benchmarks.proving_books import hub_book


def main(scratch: Path) -> None:
    hub = scratch / "hub.txt"
    hub.write_text(hub_book().text, encoding="utf-8")
    books = {
        "1,330 sections, text": write_manuscript(scratch / "book.txt", 1330),
        "1,330 sections, Word": write_manuscript(scratch / "book.docx", 1330),
        "a hub book": hub,
    }
    maps = []
    for label, book in books.items():
        links = turnto("check", book, "--time", 0, repeats=2)
        maps.append(turnto("map", book, "-o", scratch / "map.svg", repeats=2))
        show(f"{label}, SVG", maps[-1], links, "checking its links")
        show(f"{label}, PDF", turnto("map", book, "-o", scratch / "map.pdf"), links, "checking its links")
        page = turnto("check", book, "--time", 0, "--html", scratch / "report.html")
        show(f"{label}, report page", page, links, "checking its links")
    longer = write_manuscript(scratch / "longer.txt", 13300)
    show("13,300 sections, SVG", turnto("map", longer, "-o", scratch / "map.svg"), maps[0], "1,330")
