"""One option for dropping any of many things means just what an option for each does, in play and in proofs."""

from collections import Counter
from random import Random

import pytest

import turnto
from tests.generated import system_book
from tests.prove.agreement import compare_seed
from turnto.compile.builtins import carrying
from turnto.play.characters import every_build
from turnto.play.dice import Dice, seeded
from turnto.play.game import Game
from turnto.program.program import Ask, Choice, Pick, Unread

THINGS = ["rope", "lamp", "key", "bell", "arrow"]


def packed_book(seed):
    """Things are gained, bought, lost and tested, with room for few of them."""
    random = Random(seed)

    def thing():
        return random.choice(THINGS)

    def rule():
        return random.choice(
            [
                f"gain({thing()})",
                f"gain({thing()})\ngain({thing()})\nif not has({thing()}): goto(s{random.randint(1, 6)})",
                f'because("The hermit insists")\ngain({thing()})',
                "gain(arrow, count=2)",
                f"shop(gold, buy={{arrow: 1, {random.choice(THINGS[:4])}: 1}})",
                "drop(pack, count=1)",
                "might -= 1",
            ]
        )

    setup = 'gold = stat("Gold", start=2)\nmight = stat("Might", start=2)\ncounted(arrow, most=2)\n'
    setup += f"group(pack, of=[{', '.join(THINGS)}])\ncarry({random.choice([1, 2, 'might'])})\ngain(rope)"
    text = f"```rules\n{setup}\n```\n"
    for at in range(1, 6):
        text += f"\n## s{at}\n```rules\n{rule()}\n```\n\n"
        text += f"- `if has({thing()}) and has({thing()})` [Try](#s{random.randint(1, 6)})\n"
        text += (
            f"- `if {random.choice(['True', f'has({thing()})', f'not has({thing()})'])}` [On](#s{at + 1})\n"
        )
    return text + "\n## s6\n`win()`\n"


def drops_in(program):
    ends = (block.end for block in program.blocks if isinstance(block.end, Choice))
    return sum(bool(option.drops) for end in ends for option in end.options)


def transcript(program, seed):
    game, random, told = Game(program, Dice(seeded(seed))), Random(seed), []
    for _ in range(40):
        lasting = {
            name: value for name, value in game.state.items() if program.variables[name].role != "local"
        }
        told.append((game.events, lasting, [(one.name, game.text_of(one)) for one in game.choices]))
        if isinstance(game.pause, Pick):
            game.pick(next(every_build(program)))
        elif isinstance(game.pause, Unread):
            game.adjust({})
        elif isinstance(game.pause, Ask) or game.choices:
            game.choose(random.randint(1, len(game.choices) or 2))
        else:
            break
    return told


@pytest.mark.parametrize("write_book", [packed_book, system_book])
def test_play_is_the_same_as_with_an_option_for_each_thing(write_book, tmp_path, monkeypatch):
    path, gathered = tmp_path / "book.md", 0
    for seed in range(10):
        path.write_text(write_book(seed), encoding="utf-8")
        monkeypatch.setattr(carrying, "MOST_LISTED", 99)
        listed = turnto.read(path).program()
        monkeypatch.setattr(carrying, "MOST_LISTED", 0)
        book = turnto.read(path)
        assert drops_in(book.program()) == drops_in(listed) == 0
        gathered += drops_in(book.compiled.brief)
        for game in range(5):
            assert transcript(book.program(), game) == transcript(listed, game), seed
    assert gathered


def test_verdicts_equal_an_explicit_search_of_the_book_written_out(tmp_path, monkeypatch):
    monkeypatch.setattr(carrying, "MOST_LISTED", 0)
    counts = sum((compare_seed(packed_book, seed, tmp_path) for seed in range(24)), Counter())
    assert all(counts[kind, verdict] for kind in ("enter", "choice", "stuck") for verdict in ("yes", "no"))


def test_a_route_that_must_drop_one_of_hundreds_of_things_is_found_and_replayed(tmp_path):
    hoard = ", ".join(f"curio{number}" for number in range(200))
    (path := tmp_path / "book.md").write_text(
        f"```rules\ngroup(curios, of=[{hoard}])\ncarry(2)\ngain(curio7, curio150)\n```\n\n"
        "## 1\n`gain(key)` [On](#2)\n\n## 2\n- `if has(key) and has(curio7)` [Unlock](#3)\n"
        "- `if not has(key) or not has(curio7)` [Give up](#4)\n"
        "- `if has(key) and has(curio7) and has(curio150)` [Boast](#4)\n\n"
        "## 3\n`win()`\n\n## 4\n`lose()`\n",
        encoding="utf-8",
    )
    book = turnto.read(path)
    assert len(book.compiled.brief.blocks) < 30
    report = turnto.check(book)
    assert report.undecided == 0
    assert [one.quote for one in report.findings if one.code == "dead-choice"] == ["Boast"]
    assert "Drop the curio150" in [step.text for step in turnto.builds(book).walkthrough.steps]
