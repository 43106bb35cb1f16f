"""Feed damaged saves to the loader: each must load and play on, or be refused with a `BookError`.

Needs atheris. Run: python fuzz/saves.py CORPUS_FOLDER -max_total_time=300
"""

import json
import random
import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["turnto.play"]):
    from turnto.api.book import read
    from turnto.errors import BookError
    from turnto.play.moves import choice_texts, numbered
    from turnto.play.resume import resume
    from turnto.play.saves import parse_save, save_text
    from turnto.play.sheet import sheet_of, sheet_values
    from turnto.play.transcript import paragraphs

FROZEN = Path(__file__).parents[1] / "tests/frozen"
SAMPLE = (FROZEN / "save-1.json").read_bytes()
PROGRAM = read(FROZEN / "save-1.md").program()
ODD_VALUES = [None, True, -1, 0, 7, 2**53, 1.5, "", "\ud800", [], {}, *PROGRAM.sections, *PROGRAM.words]
ODD_VALUES += [{"answer": True}, {"turn": "gate"}, {"changes": {"water": -5}}, {"choice": "Sleep"}]


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from slots(value[key])


def mutate(data, most, seed):
    """Random bytes are seldom JSON, so most changes move, drop or replace a value."""
    luck = random.Random(seed)
    try:
        plain = json.loads(data)
    except (ValueError, RecursionError):
        return SAMPLE
    found = list(slots(plain))
    if not found or luck.random() < 0.2:
        return atheris.Mutate(data, most)
    (holder, key), (other, other_key) = luck.choice(found), luck.choice(found)
    value = json.loads(json.dumps(luck.choice([other[other_key], luck.choice(ODD_VALUES)])))
    if luck.random() < 0.2:
        del holder[key]
    elif isinstance(holder[key], list) and luck.random() < 0.5:
        holder[key].append(value)
    else:
        holder[key] = value
    return json.dumps(plain).encode()[:most]


def load(data):
    session = None
    with suppress(BookError):
        session = resume(PROGRAM, parse_save(data)).session
    for _ in range(3 if session else 0):
        game = session.game
        sheet_of(game), sheet_values(game), paragraphs(game.events, PROGRAM)
        parse_save(save_text(session, {}))
        if choice_texts(game):
            session.do(numbered(game, 1))


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=16000", "-len_control=0"], load, custom_mutator=mutate)
    atheris.Fuzz()
