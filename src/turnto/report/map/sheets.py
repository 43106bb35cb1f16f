"""Cut the map into sheets of paper, and set them as a PDF."""

import json
import math
from dataclasses import dataclass

from turnto.report.map.chart import Chart
from turnto.report.map.shapes import TAGS
from turnto.report.map.svg import LEGEND_WIDTH, Canvas, Window, canvas_of, document, drawing, legend

# In the chart's pixels. This fits both A4 and Letter, with the numbers in type of about 6 points.
SHEET_WIDTH, SHEET_HEIGHT = 1120, 1460
OVERLAP = 70

# The book's words reach this only as data, so none of them can be read as Typst.
_SOURCE = """
#let map = json(bytes(sys.inputs.map))
#let picture(source, ..size) = image(bytes(source), format: "svg", ..size)
#set document(title: map.title)
#set page(paper: "a4", margin: 10mm)
#set text(size: 9pt)
#if map.overview != none {
  text(size: 18pt, strong(map.title))
  picture(map.legend, width: 100%)
  block(height: 1fr, align(center, picture(map.overview, width: 100%, height: 100%, fit: "contain")))
  pagebreak()
}
#for sheet in map.sheets {
  pagebreak(weak: true)
  block[#text(size: 12pt, strong(sheet.name)) #h(1em) #map.title #h(1fr) #sheet.neighbours]
  block(stroke: 0.3pt + gray, clip: true, picture(sheet.picture, width: 100%))
  picture(map.legend, width: 100%)
}
#if map.overview != none {
  set page(columns: map.columns)
  place(top, scope: "parent", float: true, text(size: 12pt)[*The sheet on which each section is drawn*])
  set par(spacing: 0.55em)
  for (section, sheet) in map.index [#section #box(width: 1fr, repeat(text(gray)[.])) #sheet #parbreak()]
}
"""


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str  # Its column as a letter, and its row.
    window: Window
    neighbours: str


def sheets_of(canvas: Canvas) -> tuple[list[Sheet], dict[str, str]]:
    """The sheets that have something on them, and the one on which each section is drawn."""
    width, height = SHEET_WIDTH, SHEET_HEIGHT
    # A map that only just overflows is better a little smaller than with a strip on sheets of its own.
    columns = max(1, math.ceil((canvas.width - OVERLAP) / (width - OVERLAP) - 0.2))
    width = max(width, math.ceil((canvas.width - OVERLAP) / columns) + OVERLAP)
    height = height * width // SHEET_WIDTH
    rows = max(1, math.ceil((canvas.height - OVERLAP) / (height - OVERLAP)))

    def cell(x: float, y: float) -> tuple[int, int]:
        row, column = (y - OVERLAP / 2) // (height - OVERLAP), (x - OVERLAP / 2) // (width - OVERLAP)
        return min(max(int(row), 0), rows - 1), min(max(int(column), 0), columns - 1)

    used, index = {cell(0, top + 20) for top, _ in canvas.titles}, {}
    for x, y, piece in canvas.pieces:
        for box in piece.boxes:
            used.add(place := cell(x + box.x, y + box.y))
            if box.kind not in (*TAGS, "missing"):
                index[box.section] = _name(*place)
        for left, top, right, bottom in (line.bounds for line in piece.lines):
            first, last = cell(x + left, y + top), cell(x + right, y + bottom)
            used.update((r, c) for r in range(first[0], last[0] + 1) for c in range(first[1], last[1] + 1))
    sheets = []
    for row, column in sorted(used):
        sides = {"above": (row - 1, column), "left": (row, column - 1)}
        sides |= {"right": (row, column + 1), "below": (row + 1, column)}
        neighbours = ", ".join(f"{side} {_name(*place)}" for side, place in sides.items() if place in used)
        window = (column * (width - OVERLAP), row * (height - OVERLAP), width, height)
        sheets.append(Sheet(_name(row, column), window, neighbours))
    return sheets, index


def chart_pdf(chart: Chart, order: list[str]) -> bytes:
    """With more than one sheet, a key to them comes first, and an index of the sections, in `order`, last."""
    import typst

    canvas = canvas_of(chart)
    sheets, index = sheets_of(canvas)
    content = {
        "title": chart.title,
        "legend": document((0, 0, LEGEND_WIDTH, 32), legend()),
        "overview": _overview(canvas, sheets) if sheets[1:] else None,
        "sheets": [
            {
                "name": sheet.name if sheets[1:] else "",
                "neighbours": sheet.neighbours,
                "picture": document(sheet.window, *drawing(canvas, sheet.window)),
            }
            for sheet in sheets
        ],
        "index": [(name, index[name]) for name in order],
        "columns": 8 if max(map(len, order)) <= 5 else 3,
    }
    pdf = typst.compile(_SOURCE.encode(), sys_inputs={"map": json.dumps(content)})
    assert isinstance(pdf, bytes)
    return pdf


def _overview(canvas: Canvas, sheets: list[Sheet]) -> str:
    parts = []
    for x, y, piece in canvas.pieces:
        lines = "".join(line.path for line in piece.lines)
        boxes = "".join(f"M{box.x - 18} {box.y - 9}h36v18h-36z" for box in piece.boxes)
        parts.append(
            f'<g transform="translate({x} {y})">'
            f'<path class="lines" d="{lines}"/><path class="heads" d="{boxes}"/></g>'
        )
    for sheet in sheets:
        left, top, width, height = sheet.window
        parts.append(
            f'<rect x="{left + OVERLAP // 2}" y="{top + OVERLAP // 2}" width="{width - OVERLAP}"'
            f' height="{height - OVERLAP}" fill="none" stroke="#000" stroke-width="4"/>'
            f'<text x="{left + width // 2}" y="{top + height // 2}"'
            f' style="font-size:260px">{sheet.name}</text>'
        )
    right = max(sheet.window[0] + sheet.window[2] for sheet in sheets)
    bottom = max(sheet.window[1] + sheet.window[3] for sheet in sheets)
    return document((0, 0, right, bottom), *parts)


def _name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{row + 1}"
