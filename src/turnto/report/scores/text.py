"""A game's scores for the terminal, and as JSON."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from turnto.control_codes import harmless
from turnto.findings.phrasing import called, counted
from turnto.odds.rows import nearest
from turnto.odds.scores.score import Spread
from turnto.report.columns import columns
from turnto.report.odds import (
    STOPS,
    fraction_text,
    odds_json,
    paragraphs,
    percent,
    simulation_json,
    simulation_text,
    wrapped,
)
from turnto.report.rows import row_json, typed
from turnto.report.scores.result import ScoredSimulation, ScoreRow, TiedMean, TieredScore
from turnto.report.terminal import grounds

_BAR = 30
_MOST_ROWS = 24
_MOST_CHOICES = 8
_TAIL = 0.0005  # So few games at either end share the row next to them, where there are too many rows.


def spread_json(spread: Spread) -> dict[str, object]:
    return {"distribution": {str(score): chance for score, chance in spread.chances.items()} or None}


def score_json(odds: TieredScore) -> dict[str, object]:
    figures = {"mean": odds.mean, "failing": odds.spread.failing, "uncounted": odds.spread.rest}
    return odds_json(odds) | {"score": odds.score.name} | figures | spread_json(odds.spread)


def score_text(odds: TieredScore, player: str | None, width: int) -> str:
    name = odds.score.name.removeprefix("has:")
    if player in (None, "best"):
        what = f"The {'highest' if odds.score.sign > 0 else 'lowest'} mean of {name}, with best play"
    else:
        what = f"The mean of {name} with the player {player}"
    head = [f"{what}: {_figure(odds.lower, odds.upper, odds.value, '.10f')}."]
    head += [fraction_text(odds.fraction)] if odds.fraction is not None else []
    head += [f"The best build: {odds.build}."] if odds.build is not None else []
    passages = [head, wrapped(_doubts(odds, name), width)]
    if odds.rests_on:
        passages.append(grounds(odds.rests_on, (), width))
    passages += spread_passages(odds.spread, name, width)
    if choices := odds.first_choices[:_MOST_CHOICES]:
        where = "the setup" if choices[0].section is None else f"section {called(choices[0].section)}"
        rows = columns(
            ["mean", ""], [[f"{one.lower:.2f}", one.choice[: width - 14]] for one in choices], left=[1]
        )
        passages.append([f"The first choice, in {where}:", *(f"  {row}" for row in rows[1:])])
    return paragraphs(passages)


def _figure(lower: float, upper: float, value: float | None, style: str) -> str:
    if value is not None:
        return format(value, style).rstrip("0").rstrip(".").replace("-0", "-0" if value <= -1e-10 else "0")
    if math.isfinite(upper):
        return f"from {lower:.12g} to {upper:.12g}"
    return "not known"


def _doubts(odds: TieredScore, name: str) -> Iterator[str]:
    if odds.stopped:
        is_known = odds.value is not None or odds.as_read is not None
        yield STOPS[odds.stopped].format(
            " before the rest was worked out" if is_known else " before the mean was found"
        )
    if odds.unread:
        yield f"Play can reach something that is missing, computed or not understood. Then {name} may be anything."
    if odds.value is None and odds.as_read is not None:
        yield f"As read, the mean is {odds.as_read:.6g}. That is an estimate, and no bound, and so is all that follows."
    if odds.spread.failing:
        yield (
            f"A rule fails in {percent(odds.spread.failing)} of games, which count with the {name} that they had."
            " turnto check shows which."
        )
    if odds.spread.rest > 1e-9:
        yield f"{percent(odds.spread.rest)} of games go on too long to be counted in the table."


def spread_passages(spread: Spread, name: str, width: int) -> list[list[str]]:
    if not spread.chances:
        return []
    groups, at_least, rows = _grouped(spread), sum(spread.chances.values()), []
    for label, chance in groups:
        bar = "#" * round(_BAR * chance / max(other for _, other in groups))
        rows.append([label, percent(chance), percent(min(max(at_least, chance), 1)), bar])
        at_least -= chance
    summary = (
        f"The median is {spread.quantile(0.5)}, and the standard deviation {spread.deviation:.4g}."
        f" At least eight games in ten finish with {spread.quantile(0.1)} to {spread.quantile(0.9)}."
    )
    return [columns([name, "chance", "or more", ""], rows, left=[3]), wrapped(iter([summary]), width)]


def _grouped(spread: Spread) -> list[tuple[str, float]]:
    if len(spread.chances) <= _MOST_ROWS:
        return [(str(score), chance) for score, chance in spread.chances.items()]
    low, high = spread.quantile(_TAIL), spread.quantile(1 - _TAIL - spread.rest)
    sizes = (times * 10**power for power in range(17) for times in (1, 2, 5))
    size = next(size for size in sizes if high // size - low // size < _MOST_ROWS)
    groups: Counter[int] = Counter()
    for score, chance in spread.chances.items():
        groups[min(max(score, low), high) // size] += chance  # type: ignore[assignment]

    def label(group: int) -> str:
        first, last = group * size, group * size + size - 1
        if group == high // size and max(spread.chances) > last:
            return f"{first} or more"
        if group == low // size and min(spread.chances) < first:
            return f"up to {last}"
        first, last = max(first, min(spread.chances)), min(last, max(spread.chances))
        return f"{first} to {last}" if first < last else str(first)

    return [(label(group), chance) for group, chance in groups.items()]


def tie_json(odds: TiedMean) -> dict[str, object]:
    return {
        "mean_range": odds.mean_range and [end if math.isfinite(end) else None for end in odds.mean_range]
    }


def tie_text(odds: TiedMean, counter: str, width: int) -> str:
    if odds.mean_range is None:
        words = (
            "Other ways of playing may win as often, and give another mean: this game is too large to tell."
        )
    else:
        low, high = odds.mean_range
        means = (
            f"from {low:.6g} to {high:.6g}" if math.isfinite(high) else f"from {low:.6g} up, with no limit"
        )
        words = f"Best play does not decide this mean: ways of playing that win just as often give {means}."
    return paragraphs(
        [wrapped(iter([f"{words} To play for it, use --maximise {counter} or --minimise {counter}."]), width)]
    )


def scored_simulation_json(result: ScoredSimulation) -> dict[str, object]:
    figures = {"mean": result.mean, "mean_interval": result.mean_interval}
    return simulation_json(result) | figures | spread_json(Spread(result.distribution))


def scored_simulation_text(result: ScoredSimulation, width: int) -> str:
    low, high = result.mean_interval
    name = result.score.removeprefix("has:")
    head = (
        f"The mean of {name} in {counted(result.games, 'game')} of the player {result.player}: {result.mean:,.6g}"
        f" (95% interval: {low:,.6g} to {high:,.6g})."
    )
    spread = spread_passages(Spread(result.distribution), name, width)
    return f"{paragraphs([wrapped(iter([head]), width), *spread])}\n\n{simulation_text(result, width)}"


def estimate(row: ScoreRow) -> float | None:
    return row.as_read if row.value is None else row.value


def _nearest(rows: Sequence[ScoreRow], target: float) -> list[ScoreRow]:
    near = [row.varied for row in nearest(tuple(replace(row, value=estimate(row)) for row in rows), target)]
    return [row for row in rows if row.varied in near]


def score_sweep_json(rows: Sequence[ScoreRow], target: float | None) -> dict[str, object]:
    def of(row: ScoreRow) -> dict[str, object]:
        bounds = {
            name: end if math.isfinite(end) else None
            for name, end in (("lower", row.lower), ("upper", row.upper))
        }
        return row_json(row) | bounds | {"mean": row.value} | spread_json(row.spread)

    near = {} if target is None else {"nearest": list(map(of, _nearest(rows, target)))}
    return {"rows": list(map(of, rows)), **near}


def score_sweep_text(rows: Sequence[ScoreRow], name: str, target: float | None) -> str:
    means = [mean for row in rows if (mean := estimate(row)) is not None]
    floor = min([0, *means])
    scale = _BAR / (max([0, *means]) - floor or 1)
    cells = []
    for row in rows:
        mean, spread = estimate(row), row.spread
        figure = "not known" if mean is None else f"{mean:.4f}" + " as read" * (row.value is None)
        middle = f"{spread.quantile(0.1)} to {spread.quantile(0.9)}" if spread.chances else ""
        bar = "" if mean is None else "#" * round(scale * (mean - floor))
        cells.append([*map(typed, row.varied.values()), figure, middle, bar])
    head = [*rows[0].varied, f"mean of {name}", "8 games in 10", ""]
    worded = [at for at, value in enumerate(rows[0].varied.values()) if isinstance(value, str)]
    lines = columns(head, cells, left=[*worded, len(head) - 1])
    if target is not None:
        near = _nearest(rows, target)
        names = "; ".join(" and ".join(f"{k}={typed(v)}" for k, v in row.varied.items()) for row in near[:5])
        found = f"{names}, at {estimate(near[0]):.4f}" if near else "no row has a value"
        lines += ["", harmless(f"Nearest to {target:g}: {found}.")]
    return "\n".join(lines)
