"""A sweep as a chart."""

import io
import math
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import cycle

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from turnto.report.result import TieredRow
from turnto.report.rows import needs_as_read, typed

MOST_BARS = 60
MOST_NAMED_LINES = 16


def chart(rows: Sequence[TieredRow], title: str, target: float | None, suffix: str) -> bytes:
    """Lines along the first value that is a number; with none, bars."""
    with styled():
        figure, axes, along = sweep_figure(rows[0].varied, len(rows), title)
        if along:
            _lines(axes, rows, along)
        else:
            _bars(axes, rows)
        chances = axes.yaxis if along else axes.xaxis
        chances.set_major_formatter(PercentFormatter(1))
        chances.set_label_text("chance of winning" + " (dashed: as read)" * needs_as_read(rows))
        chances.grid(alpha=0.3)
        if target is not None:
            (axes.axhline if along else axes.axvline)(target, color="0.3", linestyle=":")
        return saved(figure, suffix)


def sweep_figure(varied: Mapping[str, object], rows: int, title: str) -> tuple[Figure, Axes, str | None]:
    """An empty chart, and the first varied name whose value is a number."""
    along = next((name for name, value in varied.items() if type(value) is int), None)
    figure = Figure(figsize=(8, 5 if along else 1.5 + 0.22 * min(rows, MOST_BARS)), layout="constrained")
    axes = figure.subplots()
    axes.set_title(title)
    return figure, axes, along


def styled() -> AbstractContextManager[None]:
    # A book's dollar signs are not mathematics.
    return rc_context(
        {
            "text.parse_math": False,
            "svg.hashsalt": "turnto",
            "axes.spines.top": False,
            "axes.spines.right": False,
        }
    )


def saved(figure: Figure, suffix: str) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format=suffix.lstrip("."), dpi=150)
    return picture.getvalue()


def _lines(axes: Axes, rows: Sequence[TieredRow], along: str) -> None:
    series: dict[str, list[TieredRow]] = {}
    for row in rows:
        series.setdefault(label_of(row, along), []).append(row)
    lines = []
    for (label, points), marker in zip(series.items(), cycle("os^Dv<>P")):
        points.sort(key=lambda row: int(row.varied[along]))
        places, lower = [int(row.varied[along]) for row in points], [row.lower for row in points]
        (line,) = axes.plot(
            places, lower, marker=marker if len(points) < 50 else "", markersize=4, label=label
        )
        lines.append(line)
        axes.fill_between(
            places, lower, [row.upper for row in points], color=line.get_color(), alpha=0.15, linewidth=0
        )
        if needs_as_read(points):
            estimates = [math.nan if row.as_read is None else row.as_read for row in points]
            axes.plot(places, estimates, "--", color=line.get_color())
    axes.set(xlabel=along, ylim=(-0.02, 1.02))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if 1 < len(series) <= MOST_NAMED_LINES:
        axes.legend(lines, series, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def _bars(axes: Axes, rows: Sequence[TieredRow]) -> None:
    ranked = sorted(rows, key=lambda row: (row.lower, row.as_read or 0))
    if len(ranked) > MOST_BARS:
        axes.set_ylabel(f"the best and the worst {MOST_BARS // 2} of {len(ranked):,}")
        ranked = ranked[: MOST_BARS // 2] + ranked[-MOST_BARS // 2 :]
    places = range(len(ranked))
    axes.barh(places, [row.upper for row in ranked], color="C0", alpha=0.2)
    if needs_as_read(rows):
        axes.barh(places, [row.as_read or 0 for row in ranked], fill=False, edgecolor="C0", linestyle="--")
    axes.barh(places, [row.lower for row in ranked], color="C0")
    axes.set_yticks(places, [label_of(row, None).removeprefix("build ")[:60] for row in ranked], fontsize=8)
    axes.set(xlim=(0, 1), ylim=(-0.7, len(ranked) - 0.3))


def label_of(row: TieredRow, without: str | None) -> str:
    return ", ".join(f"{name} {typed(value)}" for name, value in row.varied.items() if name != without)
