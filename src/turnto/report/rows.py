"""A sweep's rows and a book's fights: as tables for the terminal, as JSON and as CSV."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import groupby
from operator import attrgetter

from turnto.compile.compiled import Setting
from turnto.control_codes import harmless
from turnto.odds.rows import nearest
from turnto.report.certainty import entries, in_brief, premises_json
from turnto.report.columns import columns
from turnto.report.odds import percent
from turnto.report.result import TieredFight, TieredRow
from turnto.report.terminal import premise_list

_BAR = 30
_MOST_PREMISES = 5
_ESTIMATES = "The figures as read are estimates: turnto solve lists what they rest on."


def typed(value: Setting) -> str:
    """As `--set` takes it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def row_json(row: TieredRow) -> dict[str, object]:
    return {**row.varied, "value": row.value, "lower": row.lower, "upper": row.upper, "as_read": row.as_read}


def needs_as_read(rows: Sequence[TieredRow | TieredFight]) -> bool:
    return any(row.value is None and row.as_read is not None for row in rows)


def sweep_json(rows: tuple[TieredRow, ...], target: float | None) -> dict[str, object]:
    near = () if target is None else nearest(rows, target)
    found = {} if target is None else {"nearest": [row_json(row) for row in rows if row in near]}
    return {"rows": [row_json(row) for row in rows], **found}


def sweep_text(rows: tuple[TieredRow, ...], target: float | None) -> str:
    lines = _table(rows)
    if target is not None:
        is_read = needs_as_read(rows)
        near = nearest(tuple(replace(row, value=row.as_read) for row in rows) if is_read else rows, target)
        names = (
            " and ".join(f"{name}={typed(value)}" for name, value in row.varied.items()) for row in near[:5]
        )
        found = (
            f"{'; '.join(names)}, at {percent(near[0].value or 0)}" if near else "no row has an exact value"
        )
        lines += ["", harmless(f"Nearest to {percent(target)}{', as read' * is_read}: {found}.")]
    return "\n".join([*lines, "", _ESTIMATES] if needs_as_read(rows) else lines)


def sweep_csv(rows: Sequence[TieredRow]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    figures = ["value", "lower", "upper", *["as_read"] * needs_as_read(rows)]
    writer.writerow([*map(cell, rows[0].varied), *figures])
    writer.writerows([*map(cell, row.varied.values()), *attrgetter(*figures)(row)] for row in rows)
    # Without a byte order mark, Excel reads the names in a legacy code page.
    return ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue()


def fight_json(fight: TieredFight) -> dict[str, object]:
    return asdict(replace(fight, rests_on=())) | {"rests_on": premises_json(fight.rests_on)}


def fights_json(fights: Sequence[TieredFight], starts: Sequence[TieredRow]) -> dict[str, object]:
    return {"fights": list(map(fight_json, fights)), "starts": list(map(row_json, starts))}


def fights_text(fights: Sequence[TieredFight], starts: Sequence[TieredRow], width: int = 80) -> str:
    lines = ["No stat block or fight was found in this book."]
    if fights:
        head = ["section", "foe", *(["proved", "as read"] if needs_as_read(fights) else ["wins"])]
        rows = [[one.section, one.foe, _fight_odds(one), _fight_as_read(one)][: len(head)] for one in fights]
        lines = ["A fresh character's chance of winning each fight, with best play:", ""]
        lines += columns(head, rows, left=[1])
    if any("no time" in (_fight_odds(one), _fight_as_read(one)) for one in fights):
        lines += ["", "The time ran out. A longer --time would weigh the rest."]
    if any(fight.unread and not fight.rests_on for fight in fights) or any(
        one.is_taken_as_won for one in fights
    ):
        lines += ["", "An unread fight's rules were not understood: turnto explain shows why."]
    assumed = list(
        dict.fromkeys(one for fight in fights if not fight.is_taken_as_won for one in fight.rests_on)
    )
    if assumed:
        title = f"The figures as read are estimates, which rest on {in_brief(assumed)}:"
        lines += ["", *premise_list(title, entries(assumed), width, _MOST_PREMISES)]
    if starts and all(row.upper - row.lower > 0.999 and row.as_read is None for row in starts):
        lines += [
            "",
            "The whole book's odds by starting score were not worked out. A longer --time",
            "may do it, and turnto solve shows what is in the way.",
        ]
    elif starts:
        lines += ["", "The chance of winning the whole book, by rolled starting score:"]
        for _, group in groupby(starts, key=lambda row: list(row.varied)):
            lines += ["", *_table(list(group))]
        lines += ["", _ESTIMATES] * needs_as_read(starts)
    return "\n".join(lines)


def _fight_odds(fight: TieredFight) -> str:
    if fight.upper - fight.lower <= 0.999:
        odds = percent(fight.lower, fight.upper)
        return odds if fight.value is None else _over_characters(fight, odds)
    if fight.rests_on and not fight.is_taken_as_won:
        return "not proved"
    return "unread" if fight.unread else "no time"


def _fight_as_read(fight: TieredFight) -> str:
    if fight.is_taken_as_won:
        return "taken as won"
    if fight.as_read is None:
        return "no time" if fight.rests_on else ""
    return _over_characters(fight, percent(fight.as_read))


def _over_characters(fight: TieredFight, best: str) -> str:
    if not fight.varies:
        return best
    return f"{best} at best" if fight.weakest is None else f"{percent(fight.weakest)} to {best} by character"


def _table(rows: Sequence[TieredRow]) -> list[str]:
    is_read = needs_as_read(rows)
    head = [*rows[0].varied, *(["proved", "as read"] if is_read else ["wins"]), ""]
    cells = [
        [
            *map(typed, row.varied.values()),
            percent(row.lower, row.upper),
            *["not known" if row.as_read is None else percent(row.as_read)] * is_read,
            # The part of the bar that is only as read is drawn lighter.
            ("#" * round(_BAR * row.lower)).ljust(round(_BAR * (row.as_read or 0)), "~"),
        ]
        for row in rows
    ]
    worded = [at for at, value in enumerate(rows[0].varied.values()) if isinstance(value, str)]
    return columns(head, cells, left=[*worded, len(head) - 1])


def cell(value: Setting) -> str:
    """A spreadsheet would run text that begins like a formula."""
    return (
        f"'{value}"
        if isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r"))
        else typed(value)
    )
