"""Charts of the chance of each score, and of a mean score as a value is varied."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from turnto.odds.scores.score import Spread
from turnto.report.scores.result import ScoreRow
from turnto.report.scores.text import estimate
from turnto.report.sweep_chart import MOST_BARS, MOST_NAMED_LINES, label_of, saved, styled, sweep_figure

_TAIL = 0.0001  # So few results at either end are left off.
_MOST_BARS = 600


def chances_chart(series: Mapping[str, Mapping[int, float]], title: str, of: str, suffix: str) -> bytes:
    """Each result's chance above, and below it that of so much or more."""
    spreads = {name: Spread(chances) for name, chances in series.items()}
    low = min(spread.quantile(_TAIL) for spread in spreads.values())
    high = max(spread.quantile(1 - _TAIL) for spread in spreads.values())
    with styled():
        figure = Figure(figsize=(8, 6), layout="constrained")
        each, or_more = figure.subplots(2, sharex=True, height_ratios=(3, 2))
        each.set_title(title)
        handles, step = [], 1
        for colour, (spread, marker) in enumerate(zip(spreads.values(), cycle("os^Dv<>P"))):
            scores = [score for score in spread.chances if low <= score <= high]
            chances, shade = [spread.chances[score] for score in scores], f"C{colour}"
            step = min((b - a for a, b in pairwise(scores)), default=1)
            if len(series) > 1:
                handles += each.plot(
                    scores, chances, marker=marker * (len(scores) < 60), markersize=4, color=shade
                )
            elif len(scores) <= _MOST_BARS:
                handles.append(
                    each.bar(scores, chances, step * (0.8 if high - low < 100 * step else 1), color=shade)
                )
            else:
                handles.append(each.vlines(scores, 0, chances, color=shade))
            left = sum(chance for score, chance in spread.chances.items() if score >= low)
            tails = [(left := left - chance) + chance for chance in chances]
            or_more.step(
                scores, tails, where="pre", color=shade, marker=marker * (len(scores) < 60), markersize=3
            )
            each.axvline(spread.mean, color=shade if len(series) > 1 else "0.2", linestyle=":", linewidth=1)
        each.legend(
            handles, [f"{name} (mean {one.mean:.4g})" for name, one in spreads.items()], frameon=False
        )
        for axes, label in ((each, "chance"), (or_more, "chance of so much or more")):
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.set(ylabel=label, ylim=(0, None))
            axes.grid(alpha=0.3)
            axes.set_axisbelow(True)
        or_more.set_xlabel(of)
        or_more.xaxis.set_major_locator(MaxNLocator(integer=True))
        return saved(figure, suffix)


def means_chart(rows: Sequence[ScoreRow], title: str, name: str, target: float | None, suffix: str) -> bytes:
    """Lines along the first value that is a number; with none, bars."""
    with styled():
        figure, axes, along = sweep_figure(rows[0].varied, len(rows), title)
        if along:
            _lines(axes, rows, along)
        else:
            ranked = sorted(rows, key=lambda row: estimate(row) or 0)[-MOST_BARS:]
            axes.barh(range(len(ranked)), [estimate(row) or 0 for row in ranked])
            axes.set_yticks(
                range(len(ranked)), [label_of(row, None).removeprefix("build ")[:60] for row in ranked]
            )
        means = axes.yaxis if along else axes.xaxis
        as_read = ", as read" * any(row.value is None for row in rows)
        means.set_label_text(f"mean of {name}{as_read}" + " (shaded: 8 games in 10)" * bool(along))
        means.grid(alpha=0.3)
        if target is not None:
            (axes.axhline if along else axes.axvline)(target, color="0.3", linestyle=":")
        return saved(figure, suffix)


def _lines(axes: Axes, rows: Sequence[ScoreRow], along: str) -> None:
    series: dict[str, list[ScoreRow]] = {}
    for row in sorted(rows, key=lambda row: int(row.varied[along])):
        series.setdefault(label_of(row, along), []).append(row)
    lines = []
    for points, marker in zip(series.values(), cycle("os^Dv<>P")):
        places = [int(row.varied[along]) for row in points]
        means = [math.nan if (mean := estimate(row)) is None else mean for row in points]
        lines += axes.plot(places, means, marker=marker * (len(points) < 50), markersize=4)
        low, high = (
            [row.spread.quantile(share) if row.spread.chances else math.nan for row in points]
            for share in (0.1, 0.9)
        )
        axes.fill_between(places, low, high, color=lines[-1].get_color(), alpha=0.12, linewidth=0)
    axes.set_xlabel(along)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if 1 < len(series) <= MOST_NAMED_LINES:
        axes.legend(lines, series, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
