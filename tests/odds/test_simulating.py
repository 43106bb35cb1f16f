"""`simulate`, and the odds that `play --hints` shows."""

import pickle
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

from tests.odds.books import rules_book
from tests.odds.test_solving import FORK
from turnto.api.book import read
from turnto.api.hints import choice_odds
from turnto.api.simulate import simulate
from turnto.errors import BookError
from turnto.play.characters import character_named
from turnto.play.dice import Dice, seeded
from turnto.play.game import Game


def far_away(function, *given):
    """Does the work at once, on copies, as another machine would."""
    future = Future()
    future.set_result(pickle.loads(pickle.dumps(function(*pickle.loads(pickle.dumps(given))))))
    return future


@pytest.mark.parametrize("player", ["random", "best"])
def test_the_result_depends_on_the_seed_and_not_on_the_workers(player):
    book = read("duel")
    here = simulate(book, player=player, games=3001, seed=7)
    with ThreadPoolExecutor(5) as pool:
        assert simulate(book, player=player, games=3001, seed=7, submit=pool.submit) == here
    assert simulate(book, player=player, games=3001, seed=7, submit=far_away) == here
    assert simulate(book, player=player, games=3001, seed=8).mean_rolls != here.mean_rolls


def test_best_play_wins_as_often_as_solved(run_json):
    result = run_json("simulate", "duel", "--player", "best", "--games", 200_000)
    assert result["rate"] == result["wins"] / result["games"] == pytest.approx(0.45628, abs=0.004)
    assert result["interval"] == pytest.approx([result["rate"] - 0.00218, result["rate"] + 0.00218], abs=1e-5)


def test_best_play_does_not_circle_on_a_tie(write):
    book = write(
        "## a\n- [Stay](#a)\n- [East](#b)\n\n## b\n- [West](#a)\n- [Stay](#b)\n- [Leave](#c)\n\n"
        "## c\n`if chance(50): win()` `lose()`\n"
    )
    assert simulate(book, player="best", games=100).mean_sections == 3


def test_visits_endings_and_builds_are_counted(write):
    book = write(FORK)
    result = simulate(book, games=40_000)
    third = pytest.approx(1 / 3, abs=0.01)
    town = pytest.approx((0.6 + 0.5) / 3, abs=0.01)
    assert result.visits == {"fork": 1, "river": third, "cliff": third, "grave": third, "town": town}
    assert sum(ending.share for ending in result.endings) == pytest.approx(1)
    best = simulate(book, player="best", games=100)
    assert (best.build, best.visits["cliff"], best.visits["river"]) == ("AGILITY", 1, 0)


def test_a_counters_mean_is_given():
    assert simulate("ladders", games=50_000).counters["moves"] == pytest.approx(39.2251, abs=0.4)


def test_games_that_cannot_be_played_out_are_no_wins(write, run):
    book = write("## a\n- [Trap](#b)\n- [Doubt](#c)\n\n## b\n[Round](#b)\n\n## c\n`unread('Odd.')` `win()`\n")
    result = simulate(book, games=1000)
    assert {ending.outcome for ending in result.endings} == {"endless", "unread"}
    assert (result.wins, result.undecided) == (0, round(1000 * result.visits["c"]))
    assert "a sentence was not understood" in run("simulate", book).stdout


def test_one_game_has_a_wide_interval_and_none_is_refused(write):
    book = write(rules_book("", "win()"))
    assert simulate(book, games=1).interval == pytest.approx((0.2065, 1), abs=1e-4)
    with pytest.raises(BookError, match="number of games"):
        simulate(book, games=0)


def test_hints_give_each_open_choices_odds(write):
    program = read(write(FORK)).program()
    for build, climbing in (("AGILITY", 0.9), ("CHARMS", 0.3)):
        game = Game(program, Dice(seeded(1)))
        assert choice_odds(game) == []
        game.pick(character_named(program, build))
        assert choice_odds(game) == [pytest.approx((odds, odds)) for odds in (0.6, climbing, 0)]


def test_hints_carry_on_past_an_unread_sentence(write):
    book = write(
        "## a\n- [On](#b)\n- [Off](#c)\n\n## b\n`unread('Odd.')`\n\n- [Up](#c)\n- [Down](#d)\n\n"
        "## c\n`lose()`\n\n## d\n`win()`\n"
    )
    game = Game(read(book).program(), Dice(seeded(1)))
    assert choice_odds(game) == [(0, 1), (0, 0)]
    game.choose(1)
    game.adjust({})
    assert choice_odds(game) == [(0, 0), (1, 1)]


def test_following_the_hints_through_a_duel_keeps_them_in_step():
    game = Game(read("duel", settings={"skill": 10}).program(), Dice(seeded(3)))
    while game.choices:
        odds = choice_odds(game)
        assert all(0 < lower <= upper < lower + 1e-10 for lower, upper in odds)
        game.choose(1 + odds.index(max(odds)))
