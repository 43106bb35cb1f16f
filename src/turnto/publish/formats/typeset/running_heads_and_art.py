"""What stands round the text and behind it, once the pages are known: running heads, folios and art."""

from collections import defaultdict
from collections.abc import Iterator

from turnto.publish.edition.edition import Edition
from turnto.publish.formats.typeset.galley import Spots
from turnto.publish.formats.typeset.press import Data
from turnto.read.document.auto_numbering import spelt

_LONGEST_RUNNING_TITLE = 40


def pictures_in(parts: list[Data], spots: Spots) -> Iterator[tuple[Data, Data, int]]:
    """Each picture that has been set, with its part and its page."""
    for (part, what, at), spot in spots.items():
        if what == "top" and (block := parts[part]["body"][at])["kind"] == "picture":
            yield block, parts[part], spot.page


def furniture_of(edition: Edition, parts: list[Data], spots: Spots) -> tuple[dict[int, Data], dict[str, str]]:
    """That of each page, and what the contents gives for each heading."""
    design = edition.design
    starts = [(parts[part], spot.page) for (part, what, _), spot in spots.items() if what == "start"]
    title = "Proof copy" if edition.proof else _short(design.title)
    sections = [(part, page) for part, page in starts if part["kind"] == "section"]
    pages: dict[int, Data] = defaultdict(dict)
    if sections:
        last, begins = sections[-1]
        ends = max([begins, *(spot.page for (part, _, _), spot in spots.items() if part == last["id"])])
        for page, span in _ranges([(part["number"], page) for part, page in sections], ends).items():
            pages[page] = {"title": title, "range": span}
    folios = {part["chapter"].casefold(): part["number"] for part, _ in sections if part["chapter"]}
    has_folios = any(part.get("subject") == "contents" for part in parts)
    count = 0
    for part, first in starts:
        if part["kind"] != "leaf":
            continue
        # Roman, and on the leaves alone, so that none is taken for a section.
        count = count or first - 1
        for page in range(first, spots[part["id"], "end", 0].page + 1):
            count += 1
            if has_folios or page > first:
                shown = _short(part["title"]) * (page > first)
                pages[page] = {"title": shown, "range": spelt(count, "i") * has_folios}
        folios.setdefault(part["title"].casefold(), pages[first].get("range", ""))
        for at, block in enumerate(part["body"]):
            if block["kind"] == "heading":
                words = "".join(run if isinstance(run, str) else run.get("text", "") for run in block["runs"])
                folios.setdefault(
                    words.casefold(), pages[spots[part["id"], "after", at].page].get("range", "")
                )
    whole = [(part, page) for part, page in starts if part["kind"] == "art"]
    for picture, part, page in pictures_in(parts, spots):
        if picture["mode"] in ("plate", "before"):
            pages[page] = {"title": title, "range": part["number"]}  # Several sections may face it.
            whole += [(picture, page)] * picture["bleeds"]
    for picture, page in whole:
        size = {
            "width": design.width + design.bleed + design.inside_bleed,
            "height": design.height + 2 * design.bleed,
        }
        pages[page] = {"art": [{"file": picture["file"], "x": 0, "y": 0, **size}]}
    return pages, folios


def _ranges(sections: list[tuple[str, int]], last_page: int) -> dict[int, str]:
    """For each page, the sections that begin on its spread, or else the one that runs through it."""
    begun: dict[int, list[str]] = defaultdict(list)
    for number, page in sections:
        begun[page // 2].append(number)
    ranges, running = {}, ""
    for page in range(sections[0][1], last_page + 1):
        own = begun[page // 2] or [running]
        ranges[page], running = "–".join(dict.fromkeys((own[0], own[-1]))), own[-1]
    return ranges


def _short(title: str) -> str:
    short = title if len(title) <= _LONGEST_RUNNING_TITLE else title.split(":")[0]
    return short * (len(short) <= _LONGEST_RUNNING_TITLE)
