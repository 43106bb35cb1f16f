"""The layout draws every section and link once, with nothing on top of anything else."""

import random
import re
from itertools import combinations, pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnto.links.graph import Graph, Way
from turnto.manuscript.manuscript import Manuscript, Section
from turnto.manuscript.text import Place
from turnto.report.map.arrange import Slot, _crossings, arrange
from turnto.report.map.layout import chart_of
from turnto.report.map.shapes import TAGS, height_of
from turnto.report.map.sheets import sheets_of
from turnto.report.map.svg import canvas_of


def charted(links, chapter=lambda name: None):
    sections = tuple(Section(str(name), str(name), Place(), (), chapter=chapter(name)) for name in links)
    ways = {str(name): tuple(Way(str(to), "plain", "", Place()) for to in links[name]) for name in links}
    return chart_of(
        Manuscript(Path("book.txt"), sections, sections[0].name), Graph(sections[0].name, ways, {})
    )


def pieces(chart):
    return [piece for panel in chart.panels for piece in panel.pieces]


def section_boxes(chart):
    return [box for piece in pieces(chart) for box in piece.boxes if box.kind not in (*TAGS, "missing")]


def end_of(path):
    x = y = 0
    for command, numbers in re.findall(r"([MVC])([-\d ]+)", path):
        *rest, y = map(int, numbers.split())
        x = x if command == "V" else rest[-1]
    return x, y


def assert_sound(links, chart):
    assert sorted(box.section for box in section_boxes(chart)) == sorted(map(str, links))
    drawn = [(line.source, to) for each in pieces(chart) for line in each.lines for to in line.targets]
    assert sorted(pair for pair in drawn if pair[0]) == sorted(
        {(str(a), str(b)) for a in links for b in links[a]}
    )
    for piece in pieces(chart):
        for left, right in pairwise(sorted(piece.boxes, key=lambda box: (box.y, box.x))):
            assert right.y - left.y > 26 or right.x - left.x > (left.width + right.width) / 2
        assert all(box.width / 2 <= box.x <= piece.width - box.width / 2 for box in piece.boxes)
        for line in piece.lines:
            if line.targets != (line.source,):
                x, y = end_of(line.path)
                (box,) = [b for b in piece.boxes if abs(b.x - x) < b.width / 2 and abs(b.y - y) <= 19]
                assert abs(box.y - y) == height_of(box.kind) // 2 + 6
                assert box.section == (
                    line.source if box.kind == "missing" or line.targets[1:] else line.targets[0]
                )
    for panel in chart.panels:
        for a, b in combinations(panel.pieces, 2):
            assert a.x + a.width <= b.x or a.y + a.height <= b.y


@given(st.lists(st.lists(st.integers(0, 30), max_size=4), min_size=1, max_size=28), st.integers(1, 40))
def test_any_small_book_is_drawn_soundly(targets, chapter_length):
    links = dict(enumerate(targets))
    assert_sound(links, charted(links, lambda name: f"Part {name // chapter_length}"))


def forward(count):
    pick = random.Random(1)
    return {
        n: [min(n + step, count) for step in (1, pick.randint(1, 12))] * (n < count)
        for n in range(1, count + 1)
    }


def hub(quests):
    links = {0: [100 * quest for quest in range(1, quests + 1)]}
    for first in links[0]:
        links |= {first + n: [first + n + 1, first + min(n + 2, 9)] for n in range(9)} | {first + 9: [0]}
    return links


SHAPES = {
    "forward": forward(600),
    "hub": hub(60),
    "tree": {n: [to for to in (2 * n, 2 * n + 1) if to < 1000] for n in range(1, 1000)},
    "tangle": {n: random.Random(n).sample(range(600), 3) for n in range(600)},
    "star": {0: list(range(1, 300))} | {n: [0] for n in range(1, 300)},
    "corridor": {n: [max(n - 1, 0), min(n + 1, 1499)] for n in range(1500)},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_large_book_of_any_shape_is_drawn_soundly_and_is_no_ribbon(shape):
    chart = charted(SHAPES[shape])
    assert_sound(SHAPES[shape], chart)
    canvas = canvas_of(chart)
    assert 1 / 4 < canvas.width / canvas.height < 4


def test_a_longer_branch_that_rejoins_inside_a_loop_still_runs_down():
    chart = charted({1: [2, 5], 2: [3], 3: [4], 4: [5], 5: [1]})
    assert [box.section for box in sorted(section_boxes(chart), key=lambda box: box.y)] == list("12345")


def test_chapters_are_panels_unless_most_links_cross_them():
    links = {n: [n + 1] for n in range(9)} | {9: []}
    assert [panel.title for panel in charted(links, lambda n: "AB"[n // 5]).panels] == ["A", "B"]
    assert [panel.title for panel in charted(links, lambda n: "AB"[n % 2]).panels] == [""]


def test_islands_have_a_panel_of_their_own():
    chart = charted({1: [2], 2: [], 3: [4], 4: [1]})
    assert [(panel.title, panel.sections) for panel in chart.panels] == [
        ("The story", 2),
        ("Not reached from the start", 2),
    ]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1))
def test_crossings_match_comparing_every_pair_of_lines(pairs):
    upper, lower = ([Slot(layer, x=rank) for rank in range(6)] for layer in (0, 1))
    for a, b in pairs:
        upper[a].join(lower[b])
    assert _crossings([upper, lower]) == sum(
        (a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(set(pairs), 2)
    )


@given(st.lists(st.integers(0, 1000), max_size=40))
def test_a_tree_has_no_crossing(parents):
    slots = [Slot(0, 36)]
    for number in parents:
        parent = slots[number % len(slots)]
        slots.append(Slot(parent.layer + 1, 36))
        parent.join(slots[-1])
    assert _crossings(arrange(slots)) == 0


def test_each_section_is_whole_on_the_sheet_that_the_index_names():
    canvas = canvas_of(charted(SHAPES["forward"]))
    sheets, index = sheets_of(canvas)
    windows = {sheet.name: sheet.window for sheet in sheets}
    assert len(sheets) > 2 and len(index) == 600
    for x, y, piece in canvas.pieces:
        for box in (box for box in piece.boxes if box.kind not in TAGS):
            left, top, width, height = windows[index[box.section]]
            assert left + box.width / 2 <= x + box.x <= left + width - box.width / 2
            assert top + 13 <= y + box.y <= top + height - 13
