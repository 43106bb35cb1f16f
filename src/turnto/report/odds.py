"""Odds and simulations, as text for the terminal and as JSON."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from decimal import Decimal
from fractions import Fraction

from turnto.control_codes import harmless
from turnto.findings.phrasing import called, counted
from turnto.odds.result import AGREEMENT, EndingShare, Odds, Simulation
from turnto.report.certainty import premises_json
from turnto.report.result import TieredOdds
from turnto.report.terminal import grounds

_MOST_ROWS = 8
_OUTCOMES = {
    "win": "won",
    "lose": "lost",
    "end": "ended",
    "dead-end": "no way on",
    "fault": "a rule failed",
    "endless": "never ends",
    "unfinished": "still going when stopped",
    "unread": "a sentence was not understood",
    "missing": "a missing section",
    "stub": "not finished",
    "computed": "a computed link",
    "elsewhere": "into another book",
}
STOPS = {
    "time": "The time ran out{}. A longer --time may finish the work.",
    "memory": "The memory ran out{}. A larger --memory may finish the work, and turnto simulate needs none.",
    "interrupt": "You stopped the work{}.",
}
UNREAD_BOUNDS = (
    "Play can reach something that is missing, computed or not understood. The lower figure counts that as"
    " a loss, and the upper as a win. turnto explain shows how each sentence was read."
)


def percent(lower: float, upper: float | None = None, places: int = 2) -> str:
    """A chance, or bounds on one, rounded outwards. Only certainty reads as 0% or 100%."""
    if upper is not None and upper - lower > 0.5 * 10 ** -(places + 2):
        scale = 10 ** (places + 2)
        least, most = math.floor(lower * scale + 1e-6) / scale, math.ceil(upper * scale - 1e-6) / scale
        return f"{_trimmed(least, places)} to {_trimmed(most, places)}"
    chance = lower if upper is None else (lower + upper) / 2
    step = 10 ** -(places + 2)
    if 0 < chance < step / 2:
        return f"under {_trimmed(step, places)}"
    return (
        f"over {_trimmed(1 - step, places)}"
        if 1 - step / 2 < chance < 1 - AGREEMENT
        else _trimmed(chance, places)
    )


def _trimmed(chance: float, places: int) -> str:
    text = f"{100 * chance:.{places}f}"
    return f"{text.rstrip('0').rstrip('.') if places else text}%"


def fraction_text(fraction: Fraction) -> str:
    # Through Decimal, since Python refuses to print a whole number of more than 4,300 digits.
    return f"{Decimal(fraction.numerator):f}/{Decimal(fraction.denominator):f}"


def odds_json(odds: TieredOdds) -> dict[str, object]:
    return _tier_json(odds) | {
        "as_read": odds.as_read if odds.as_read is not None and math.isfinite(odds.as_read) else None,
        "rests_on": premises_json(odds.rests_on),
        "to_prove": premises_json(odds.to_prove),
        "estimate": odds.estimate and _tier_json(odds.estimate),
    }


def _tier_json(odds: Odds) -> dict[str, object]:
    """JSON has no infinity, so a mean's missing bound is null."""
    return {
        "lower": odds.lower if math.isfinite(odds.lower) else None,
        "upper": odds.upper if math.isfinite(odds.upper) else None,
        "value": odds.value,
        "states": odds.states,
        "fraction": None if odds.fraction is None else fraction_text(odds.fraction),
        "build": odds.build,
        "stopped": odds.stopped,
        "unread": odds.unread,
        "first_choices": [asdict(one) for one in odds.first_choices],
        "never_worth_taking": [asdict(one) for one in odds.never_worth_taking],
        "losses": [asdict(one) for one in odds.losses],
    }


def simulation_json(result: Simulation) -> dict[str, object]:
    return {"rate": result.rate, "interval": result.interval, **asdict(result)}


def odds_text(
    odds: TieredOdds, *, player: str | None = None, expect: str | None = None, width: int = 80
) -> str:
    who = "best play" if player in (None, "best") else f"the player {player}"
    head = [_mean(odds, expect) if expect else _chance(odds, who)]
    if odds.fraction is not None:
        head.append(fraction_text(odds.fraction))
    if odds.build is not None and (odds.lower or not odds.estimate):
        head.append(f"The best build: {odds.build}.")
    passages = [head, wrapped(_doubts(odds), width)]
    if odds.rests_on:
        passages += [wrapped(_as_read(odds, expect), width), grounds(odds.rests_on, odds.to_prove, width)]
    if odds.estimate:
        advice = _advice(odds.estimate, width)
        passages += ([f"As read, {title[0].lower()}{title[1:]}", *rows] for title, *rows in advice)
    else:
        passages += _advice(odds, width)
    return paragraphs(passages)


def _as_read(odds: TieredOdds, expect: str | None) -> Iterator[str]:
    estimate, what = odds.estimate, f"the mean of {expect}" if expect else "the chance of winning"
    if odds.as_read is not None:
        figure = f"{odds.as_read:.6g}" if expect else percent(odds.as_read)
        yield f"As read, {what} is {figure}. That is an estimate, and no bound."
    elif estimate and not expect and estimate.upper - estimate.lower < 0.999:
        yield f"As read, {what} is {percent(estimate.lower, estimate.upper)}. That is an estimate, and no bound."
    else:
        yield f"As read, {what} was not worked out."
    is_finished = not (estimate and estimate.stopped and estimate.value is None)
    if estimate and estimate.stopped and not is_finished:
        reached = f" with the answer at {percent(estimate.lower, estimate.upper)}"
        yield STOPS[estimate.stopped].format(
            reached * (odds.as_read is not None) or " before it was narrowed"
        )
        if estimate.build is not None:
            yield "One character takes much less work than all of them: name one with --build."
    if estimate and estimate.build is not None and (is_finished or odds.as_read is not None):
        yield f"The best build as read: {estimate.build}."
    if odds.as_read == 0 and not expect and any(one.kind == "computed" for one in odds.rests_on):
        yield "The win may lie behind a link that has to be worked out: say in the answers where each one leads."


def _chance(odds: Odds, who: str) -> str:
    if odds.value is None:
        return f"The chance of winning with {who}: {percent(odds.lower, odds.upper, _places(odds))}."
    return f"The chance of winning with {who}: {percent(odds.value)} ({odds.value:.10g})."


def _places(odds: Odds) -> int:
    """Enough to show the two bounds apart."""
    return max(2, math.ceil(-math.log10(odds.upper - odds.lower)) - 1)


def _mean(odds: Odds, counter: str) -> str:
    if odds.value is not None:
        return f"The mean of {counter}: {odds.value:.12g}."
    if odds.lower == odds.upper:
        return f"There is no mean of {counter}: some games go on counting for ever."
    if odds.upper < math.inf:
        return f"The mean of {counter}: from {odds.lower:.12g} to {odds.upper:.12g}."
    return (
        f"The mean of {counter}: {f'at least {odds.lower:.6g}' if odds.lower > -math.inf else 'not known'}."
    )


def _doubts(odds: Odds) -> Iterator[str]:
    if odds.stopped:
        when = (
            " before the advice or the fraction was complete"
            if odds.value is not None
            else ", so these are only bounds"
        )
        yield STOPS[odds.stopped].format(when)
    if odds.unread and odds.value is None:
        yield UNREAD_BOUNDS
    elif odds.upper == 0 and not odds.first_choices and not odds.losses:
        yield "No winning ending can be reached."


def _advice(odds: Odds, width: int) -> Iterator[list[str]]:
    if odds.first_choices:
        rows = [(percent(one.lower, one.upper), one.choice) for one in odds.first_choices]
        yield _table(f"The first choice, {_where(odds.first_choices[0].section)}:", rows, width)
    if odds.never_worth_taking:
        rows = [(_where(one.section), one.choice) for one in odds.never_worth_taking]
        yield _table("Never worth taking:", rows, width, align="<")
    if odds.losses:
        yield _table("Where the other games end, from a sample:", _ending_rows(odds.losses, 1), width)


def simulation_text(result: Simulation, width: int = 80) -> str:
    head = [
        f"The player {result.player} won {result.wins:,} of {counted(result.games, 'game')}:"
        f" {percent(result.rate)} (95% interval: {percent(*result.interval)})."
    ]
    if result.build is not None:
        head.append(f"The best build: {result.build}.")
    notes = [f"An average game: {result.mean_sections:,.1f} sections, {result.mean_rolls:,.1f} rolls."]
    notes += (f"The mean of {name}: {mean:,.6g}." for name, mean in result.counters.items())
    if result.undecided:
        notes.append(f"Not counted as wins: {counted(result.undecided, 'game')} whose result is not known.")
    if any(ending.outcome == "unread" for ending in result.endings):
        notes.append(
            "For the lengths and the visits, a condition that was not understood fell either way, and an effect"
            " that was not understood did nothing."
        )
    passages = [
        head,
        wrapped(iter(notes), width),
        _table("How they ended:", _ending_rows(result.endings, 2), width),
    ]
    if len(result.visits) > 1:
        rarest = sorted(result.visits.items(), key=lambda visit: visit[1])
        rows = [(percent(share), f"section {called(section)}") for section, share in rarest if share < 1]
        passages.append(_table("Read in the fewest games:", rows, width) if rows else [])
    return paragraphs(passages)


def _where(section: str | None) -> str:
    return "in the setup" if section is None else f"in section {called(section)}"


def _ending_rows(endings: Sequence[EndingShare], places: int) -> list[tuple[str, str]]:
    return [
        (
            percent(one.share, places=places),
            f"{_OUTCOMES[one.outcome]}, {_where(one.section)}{': ' if one.text else ''}{one.text}",
        )
        for one in endings
    ]


def _table(title: str, rows: Sequence[tuple[str, str]], width: int, align: str = ">") -> list[str]:
    shown = rows if len(rows) <= _MOST_ROWS + 1 else rows[:_MOST_ROWS]
    column = max(len(left) for left, _ in shown)
    lines = [f"  {left:{align}{column}}  {' '.join(right.split())}" for left, right in shown]
    lines = [line if len(line) <= width else f"{line[: width - 3]}..." for line in lines]
    return [
        title,
        *lines,
        *([f"  and {len(rows) - len(shown):,} more, which --json lists"] if shown != rows else []),
    ]


def wrapped(sentences: Iterator[str], width: int) -> list[str]:
    return [line for sentence in sentences for line in textwrap.wrap(sentence, width, break_on_hyphens=False)]


def paragraphs(passages: Sequence[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(map(harmless, lines)) for lines in passages if lines)
