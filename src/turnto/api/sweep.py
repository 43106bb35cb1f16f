"""Work out a book's odds for each of a range of values."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import product

from turnto.api.book import Book
from turnto.api.solve import played_by
from turnto.compile.compiled import Setting
from turnto.errors import BookError
from turnto.odds.result import Odds
from turnto.odds.rows import Row
from turnto.odds.simulate import Submit
from turnto.play.characters import Character, every_build, ready_made
from turnto.program.goal import Goal
from turnto.program.program import Program

MOST_ROWS = 100_000


def sweep(
    book: Book,
    vary: Mapping[str, Sequence[Setting]],
    *,
    builds: bool = False,
    goal: Goal | None = None,
    player: str | None = None,
    time: float | None = None,
    submit: Submit | None = None,
    progress: Callable[[float | None, str], None] | None = None,
) -> tuple[Row, ...]:
    """A row for each combination of the values and, with `builds`, for each character. `time` is for one row."""
    goal = book.known(goal or Goal())
    characters = _characters(book.program()) if builds else [None]
    count = math.prod(map(len, vary.values())) * len(characters)
    if count > MOST_ROWS:
        raise BookError(f"That would be {count:,} rows, and a sweep may have {MOST_ROWS:,}.")
    tested = {use.name for use in book.compiled.uses if use.how == "tested"}

    def started() -> Iterator[tuple[dict[str, Setting], Callable[[], Odds]]]:
        for values in product(*vary.values()):
            settings = dict(zip(vary, values, strict=True))
            program = played_by(book, player, settings)
            solving: dict[object, Callable[[], Odds]] = {}
            for character in characters:
                # Characters who differ only in skills that no rule tests have the same odds.
                sort = character and (
                    character.number,
                    character.skills if vary or player else frozenset(tested.intersection(character.skills)),
                )
                if sort not in solving:
                    work = (program, goal, character, time)
                    solving[sort] = (
                        submit(odds_of, *work).result if submit else cache(partial(odds_of, *work))
                    )
                yield settings | ({"build": character.name} if character else {}), solving[sort]

    rows = []
    for varied, result in list(started()) if submit else started():
        odds = result()
        if odds.stopped == "interrupt":
            raise KeyboardInterrupt
        rows.append(Row(varied, odds.lower, odds.upper, odds.value))
        if progress:
            progress(len(rows) / count, f"{len(rows):,} of {count:,} rows")
    return tuple(rows)


def odds_of(program: Program, goal: Goal, character: Character | None, time: float | None) -> Odds:
    """What a worker is asked to do."""
    from turnto.odds.solve import solve_program

    return solve_program(program, goal=goal, character=character, time=time)


def _characters(program: Program) -> Sequence[Character | None]:
    if program.build is None:
        raise BookError("This book has no skills or characters to pick, so its build cannot be varied.")
    if math.comb(len(program.build.skills), program.build.picks) > MOST_ROWS:
        raise BookError(f"This book has more builds than the {MOST_ROWS:,} rows that a sweep may have.")
    return [*every_build(program), *ready_made(program)]
