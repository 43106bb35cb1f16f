"""Take page numbers and running heads off the pages."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

from turnto.read.page import HEADING, RUN_IN, Page, Row
from turnto.read.page_order import level_groups

_MARGIN = 0.16  # Of the page's height. Nothing further in is furniture.
_NUMBER = re.compile(r"[^\w]*(?:\d{1,5}|[ivxlc]{1,6})[^\w]*")
_RANGE = re.compile(r"\d+ ?[-–—]+ ?\d+")


@dataclass(frozen=True, slots=True, eq=False)
class _Edge:
    """The highest or lowest line of a page."""

    page: Page
    phrases: list[Row]
    text: str
    inset: float  # From the page's edge, as a share of its height.
    clearance: float  # From the next line, in letter heights.

    @property
    def is_number(self) -> bool:
        return _NUMBER.fullmatch(self.text) is not None


def remove_furniture(pages: list[Page]) -> None:
    pages = [page for page in pages if page.rows]
    for page in pages:
        if not all(phrase.words[0].artifact for phrase in page.rows):
            page.rows = [
                phrase
                for phrase in page.rows
                if not (phrase.words[0].artifact and not _MARGIN < phrase.base / page.height < 1 - _MARGIN)
            ]
    for at_top in (False, True):
        # A running head may have two lines.
        for is_outermost in (True, False):
            edges = [edge for page in pages if (edge := _edge(page, at_top))]
            found = [
                edge for band in _bands(edges) for edge in _furniture_in(band, pages, at_top, is_outermost)
            ]
            for edge in found:
                edge.page.rows = [phrase for phrase in edge.page.rows if phrase not in edge.phrases]
            if not found:
                break


def _edge(page: Page, at_top: bool) -> _Edge | None:
    levels = level_groups(page.rows)[:: 1 if at_top else -1]
    if not levels:
        return None
    phrases = sorted(levels[0], key=lambda phrase: phrase.left)
    base, size = phrases[0].base, phrases[0].size
    inset = base / page.height if at_top else 1 - base / page.height
    clearance = abs(levels[1][0].base - base) / size if len(levels) > 1 else 99
    text = " ".join(phrase.text for phrase in phrases)
    return _Edge(page, phrases, text, inset, clearance) if inset < _MARGIN else None


def _bands(edges: list[_Edge]) -> list[list[_Edge]]:
    """Edges at one height."""
    bands: list[list[_Edge]] = []
    for edge in sorted(edges, key=lambda edge: edge.inset):
        slack = 0.008 if edge.page.is_scanned else 0.003
        if bands and edge.inset - bands[-1][-1].inset < slack:
            bands[-1].append(edge)
        else:
            bands.append([edge])
    return bands


def _furniture_in(band: list[_Edge], pages: list[Page], at_top: bool, is_outermost: bool) -> list[_Edge]:
    least = min(3, max(2, len(pages)))
    repeats = Counter(_letters(edge.text) for edge in band)
    steps = Counter(step for edge in band for step in _steps(edge))
    usual = {step for step, count in steps.most_common(2) if count >= max(least, len(band) / 3)}

    def is_furniture(edge: _Edge) -> bool:
        if edge.is_number or all(
            _RANGE.fullmatch(each.text) or each.text.isdecimal() for each in edge.phrases
        ):
            return is_outermost or (at_top and not edge.is_number)
        if re.search(r"[a-z] \d+[.?!)]+$", edge.text):
            return False  # A link, however regular.
        return bool(usual & _steps(edge)) or repeats[_letters(edge.text)] >= least

    found = [edge for edge in band if is_furniture(edge)]
    if len(found) < max(least, 0.6 * len(band)) or median(edge.clearance for edge in found) < 1.3:
        # The text reaches this far on some pages, so only the numbers in step are certain.
        return [edge for edge in found if not at_top and edge.is_number and usual & _steps(edge)]
    if at_top and _are_headings(found, pages):
        return []
    if len(found) < max(5, 0.75 * len(band)):
        return found
    # The rest at this height are chapters' names, or heads that OCR has mangled.
    return [edge for edge in band if edge in found or (edge.clearance > 1.6 and len(edge.text) < 12)]


def _letters(text: str) -> str:
    return re.sub(r"[\d\W]+", "", text)


def _are_headings(edges: list[_Edge], pages: list[Page]) -> bool:
    """As where each section starts a page. A running head repeats numbers that stand in the text."""
    numbered = [(edge, found[1]) for edge in edges if (found := HEADING.fullmatch(edge.text))]
    if len(numbered) < 0.8 * len(edges):
        return False
    heads = {id(phrase) for edge in edges for phrase in edge.phrases}
    below = {
        found[1]
        for page in pages
        for phrase in page.rows
        if id(phrase) not in heads and (found := HEADING.fullmatch(phrase.text) or RUN_IN.match(phrase.text))
    }
    numbers = {number for _, number in numbered}
    return (
        len(numbers) > 0.8 * len(numbered)
        and len(numbers & below) < 0.4 * len(numbers)
        and len(below) < 2 * len(numbers) + 5
    )


def _steps(edge: _Edge) -> set[tuple[int, int]]:
    """How each number in it may follow from the page's place in the file. A spread holds two pages."""
    numbers = [int(number) for number in re.findall(r"(?<!\d)\d{1,5}(?!\d)", edge.text)]
    return {(each, number - each * edge.page.number) for number in numbers for each in (1, 2)}
