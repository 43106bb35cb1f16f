import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import turnto
from tests.generated import random_book
from tests.play.books import CARAVAN, FERRY
from tests.play.test_golden import reloaded
from tests.play.walk import Walker, lasting_state
from turnto.play.dice import seeded
from turnto.play.resume import resume
from turnto.play.saves import parse_save
from turnto.play.session import Session

FROZEN = Path(__file__).parents[1] / "frozen"


@pytest.fixture
def saved(write, tmp_path):
    """In the waste, on a camel, one step out."""
    path = tmp_path / "game.json"
    turnto.play(write(CARAVAN), build="The Scout", rolls=[3, 2, 2, 1], choices=[1, 1, 1]).save(path)
    return path


def test_the_frozen_save_still_loads():
    game = turnto.play(FROZEN / "save-1.md", load=FROZEN / "save-1.json")
    assert (game.section, game.notice, game.choices) == ("waste", "", ["Push on", "Sleep"])
    assert [game.sheet[name] for name in ("water", "mount", "packs", "x", "days")] == [
        8,
        "camel",
        [1, 2, 0],
        1,
        2,
    ]


def test_a_save_is_keyed_by_names(saved):
    place = json.loads(saved.read_text())["place"]
    assert (place["state"]["mount"], place["state"]["character"]) == ("camel", "The Scout")
    assert place["moves"] == [{"choice": "Push on", "rolls": [2, 1]}]


def test_a_game_saved_halfway_ends_as_one_played_through(write, tmp_path, run_json):
    book, save = write(FERRY), tmp_path / "half.json"
    start = ("play", book, "--build", "CHARMS,CUNNING", "--seed", "4", "--set", "fare=9")
    whole = run_json(*start, "--choices", "1,1,1,1,1,1")
    run_json(*start, "--choices", "1,1,1,1", "--save", save)
    rest = run_json("play", book, "--load", save, "--choices", "1,1")
    assert all(rest[key] == whole[key] for key in ("section", "ending", "sheet", "choices", "route"))


def test_a_save_keeps_its_settings(write, tmp_path):
    book, save = write(FERRY), tmp_path / "cheap.json"
    turnto.play(turnto.read(book, settings={"fare": 1}), build="CHARMS,CUNNING").save(save)
    assert turnto.play(book, load=save).choices[0] == "Hand over the fare"


def test_a_save_survives_new_prose_sections_choices_words_and_variables(saved, write):
    edited = (
        CARAVAN.replace('mount = "mule"', 'hat = "fez"\nluck = stat("Luck", start=gold + 6)\nmount = "horse"')
        .replace("[1, 0, 0]", "[1, 0, 0, 7]")
        .replace(
            'keys="us"):', '):\n        case "Turn back":\n            hat = "cap"\n            goto(oasis)'
        )
        .replace("## gate", "## oasis\nPalms. `luck -= 1`\n\n`if visited(camp)` [Home](#camp).\n\n## gate")
        .replace("Cross the waste", "Brave the desert")
    )
    game = turnto.play(write(edited), load=saved)
    assert not game.notice
    kept = [game.sheet[name] for name in ("x", "water", "mount", "packs", "hat")]
    assert kept == [1, 8, "camel", [1, 2, 0, 7], "fez"]
    assert game.sheet["luck"] == turnto.play(write(edited), build="The Scout").sheet["luck"] >= 7
    game.choose(1)
    assert game.choices == ["Home"]
    game.choose(1)
    assert game.choices == ["Set out"]


def test_a_choice_that_is_gone_must_be_made_again(saved, write):
    game = turnto.play(write(CARAVAN.replace("Push on", "Trudge")), load=saved)
    assert "made again" in game.notice
    assert (game.section, game.sheet["x"]) == ("waste", 0)


def test_a_section_that_is_gone_gives_way_to_the_last_that_survives(saved, write, run):
    book = write(CARAVAN.replace("# waste", "# dunes").replace("#waste", "#dunes"))
    game = turnto.play(book, load=saved)
    assert (game.section, game.sheet["mount"], game.sheet["days"]) == ("camp", "camel", 2)
    assert "waste is no longer in the book" in run("play", book, "--load", saved, "--json").stderr


def test_a_book_under_a_new_title_takes_its_saves_and_another_book_does_not(write, tmp_path):
    save = tmp_path / "ferry.json"
    turnto.play(write(FERRY), build="CHARMS,CUNNING").save(save)
    assert turnto.play(write(FERRY.replace("Night Ferry", "Crossing")), load=save).section == "jetty"
    with pytest.raises(turnto.BookError, match='for "The Night Ferry", not for "The Caravan"'):
        turnto.play(write(CARAVAN), load=save)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"generator"', '"x"'), '"generator" is missing'),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer turnto"),
    ],
)
def test_a_damaged_save_is_refused_and_left_untouched(saved, write, run, damage, message):
    saved.write_text(damaged := damage(saved.read_text()))
    result = run("play", write(CARAVAN), "--load", saved, "--save", saved, "--json")
    assert (result.exit_code, saved.read_text()) == (2, damaged)
    assert message in result.stderr


def test_saving_never_writes_over_what_is_not_a_save(write, run):
    book, notes = write(FERRY), write("Chapter two.", "notes.txt")
    assert [run("play", book, "--json", "--save", path).exit_code for path in (book, notes)] == [2, 2]
    assert (book.read_text("utf-8"), notes.read_text()) == (FERRY, "Chapter two.")


@pytest.fixture(scope="module")
def frozen_program():
    return turnto.read(FROZEN / "save-1.md").program()


@given(st.data())
def test_any_value_anywhere_in_a_save_loads_or_is_refused(frozen_program, data):
    holder = plain = json.loads((FROZEN / "save-1.json").read_text())
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not holder[key] or not isinstance(holder[key], dict | list) or data.draw(st.integers(0, 4)) == 0:
            break
        holder = holder[key]
    holder[key] = data.draw(st.sampled_from([None, -1, 2**60, 1.5, True, "", "camp", [], [[]], [9], {}]))
    try:
        game = resume(frozen_program, parse_save(json.dumps(plain))).session.game
    except turnto.BookError as error:
        assert "This file" in str(error)
    else:
        assert lasting_state(game)["water"] in range(13)


@pytest.mark.parametrize("seed", range(10))
def test_a_generated_game_is_the_same_after_saving_and_loading(write, seed):
    session, walker = (
        Session.begin(turnto.read(write(random_book(seed))).program(), seeded(seed)),
        Walker(seed),
    )
    for _ in range(25):
        twin = reloaded(session)
        assert (lasting_state(twin.game), twin.game.pause) == (
            lasting_state(session.game),
            session.game.pause,
        )
        if (move := walker.move(session.game)) is None:
            break
        session.do(move)
