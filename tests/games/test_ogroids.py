"""Ogroids against values from solvers that were written for this game alone, and its rules one by one."""

import pytest

import turnto
from tests.playing import offered, outcome, started, take, value, with_rules


@pytest.mark.parametrize(
    ("board", "hours", "vigour", "pouch", "expected"),
    [
        ("T/P/L", 30, 95, False, 0.9593908585),
        ("PTP/FMW/SSS/SLS", 10, 95, False, 0.8869684855),
        ("PTP/FMW/SLS", 5, 25, True, 0.9221094803),
    ],
)
@pytest.mark.slow
def test_best_play_has_the_reference_value(board, hours, vigour, pouch, expected):
    book = turnto.read("ogroids", settings={"board": board, "hours": hours, "vigour": vigour, "pouch": pouch})
    assert turnto.solve(book).value == pytest.approx(expected, abs=1e-9)


@pytest.mark.slow
def test_a_round_of_combat_uses_the_scores_that_the_first_blow_left():
    book = with_rules(
        "ogroids", 'weapon = "sword"\nfight("warrior", 25, 20, strikes_first=True)\nwin()', vigour=30
    )
    # He hits on 25, leaving 10; with the sword she hits on 20 for 20, leaving him 5.
    game = take(started(book, rolls=[25, 20, 6, 21, 5]), "Fight")
    assert (game.state["combat_skill"], game.state["hit_strength"]) == (10, 10)
    assert offered(take(game, "Fight")) == ["Fight", "Flee"]
    assert outcome(take(game, "Fight")) == "lose"


@pytest.mark.slow
def test_derek_charges_an_hour_and_the_usual_wear_for_each_square_crossed():
    book = with_rules("ogroids", "y = 6\ngoto(derek)", board="T/P/M/W/M/F/F/L")
    game = take(started(book, rolls=[1]), "South", "North", "North", "North", "North", "North")
    # The forest that she starts in, then Lendra for nothing, two forests, mountains and marsh.
    assert (game.state["y"], 30 - game.state["hours_left"], 95 - game.state["combat_skill"]) == (2, 6, 12)


def test_the_poisoned_dagger_wins_once():
    book = with_rules(
        "ogroids", 'weapon = "poisoned dagger"\nfight("bear", 15, 30, strikes_first=True)\nwin()', board="T/L"
    )
    game = take(started(book), "Fight")
    assert (outcome(game), value(game, "weapon"), game.state["combat_skill"]) == ("win", "dagger", 95)


@pytest.mark.parametrize("board", ["PP/PL", "T/X/L", "TT/PL", "TP/L"])
def test_a_bad_board_is_refused(board):
    with pytest.raises(turnto.BookError, match=r"board|grid"):
        turnto.read("ogroids", settings={"board": board}).program()


@pytest.mark.slow
def test_the_runner_wins_seven_games_in_ten():
    assert turnto.simulate("ogroids", player="runner", games=2000).interval[0] > 0.7
