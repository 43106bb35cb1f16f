"""A sweep's rows and a book's fights: as tables for the terminal, as JSON and as CSV."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby

from turnto.compile.compiled import Setting
from turnto.odds.rows import FightOdds, Row, nearest
from turnto.report.columns import columns
from turnto.report.odds import percent
from turnto.report.terminal import harmless

_BAR = 30


def typed(value: Setting) -> str:
    """As `--set` takes it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def row_json(row: Row) -> dict[str, object]:
    return {**row.varied, "value": row.value, "lower": row.lower, "upper": row.upper}


def sweep_json(rows: tuple[Row, ...], target: float | None) -> dict[str, object]:
    near = {} if target is None else {"nearest": [row_json(row) for row in nearest(rows, target)]}
    return {"rows": [row_json(row) for row in rows], **near}


def sweep_text(rows: tuple[Row, ...], target: float | None) -> str:
    lines = _table(rows)
    if target is not None:
        near = nearest(rows, target)
        names = (
            " and ".join(f"{name}={typed(value)}" for name, value in row.varied.items()) for row in near[:5]
        )
        found = (
            f"{'; '.join(names)}, at {percent(near[0].lower, near[0].upper)}"
            if near
            else "no row has an exact value"
        )
        lines += ["", harmless(f"Nearest to {percent(target)}: {found}.")]
    return "\n".join(lines)


def sweep_csv(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*map(_cell, rows[0].varied), "value", "lower", "upper"])
    writer.writerows([*map(_cell, row.varied.values()), row.value, row.lower, row.upper] for row in rows)
    # Without a byte order mark, Excel reads the names in a legacy code page.
    return ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue()


def fights_json(fights: Sequence[FightOdds], starts: Sequence[Row]) -> dict[str, object]:
    return {"fights": [asdict(fight) for fight in fights], "starts": [row_json(row) for row in starts]}


def fights_text(fights: Sequence[FightOdds], starts: Sequence[Row]) -> str:
    rows = [[fight.section, fight.foe, _fight_odds(fight)] for fight in fights]
    lines = ["No stat block or fight was found in this book."]
    if fights:
        lines = ["A fresh character's chance of winning each fight, with best play:", ""]
        lines += columns(["section", "foe", "wins"], rows, left=[1])
    if any(fight.unread for fight in fights):
        lines += ["", "An unread fight's rules were not understood: turnto explain shows why."]
    if starts and all(row.upper - row.lower > 0.999 for row in starts):
        lines += [
            "",
            "The whole book's odds by starting score are not known: turnto solve shows what is in the way.",
        ]
    elif starts:
        lines += ["", "The chance of winning the whole book, by rolled starting score:"]
        for _, group in groupby(starts, key=lambda row: list(row.varied)):
            lines += ["", *_table(list(group))]
    return "\n".join(lines)


def _fight_odds(fight: FightOdds) -> str:
    if fight.upper - fight.lower > 0.999:
        return "unread" if fight.unread else "no time"
    return percent(fight.lower, fight.upper)


def _table(rows: Sequence[Row]) -> list[str]:
    head = [*rows[0].varied, "wins", ""]
    cells = [
        [*map(typed, row.varied.values()), percent(row.lower, row.upper), "#" * round(_BAR * row.lower)]
        for row in rows
    ]
    worded = [at for at, value in enumerate(rows[0].varied.values()) if isinstance(value, str)]
    return columns(head, cells, left=[*worded, len(head) - 1])


def _cell(value: Setting) -> str:
    """A spreadsheet would run text that begins like a formula."""
    return (
        f"'{value}"
        if isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r"))
        else typed(value)
    )
