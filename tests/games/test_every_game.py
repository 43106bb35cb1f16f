"""What holds for all the bundled games."""

import pytest

import turnto
from tests.playing import outcome, started, take
from turnto.read.source.bundled import bundled_games


@pytest.mark.parametrize("name", bundled_games())
@pytest.mark.slow
def test_a_bundled_game_has_no_error_and_nothing_unread(name):
    report = turnto.check(name, time=2)
    assert [finding.message for finding in report.findings if finding.severity == "error"] == []
    assert report.unread == 0


def test_the_fight_that_atlantasias_source_staged_replays():
    """Each attack is its chance to hit, then its tables in order, then its damage."""
    first = [99, 14, 6, 99, 31, 3, 99, 15, 4]
    second = [99, 25, 11, 1, 64, 28, 90, 2]
    third = [99, 94, 99, 92]
    fourth = [99, 10, 12]
    game = take(started("atlantasia", rolls=[*first, *second, *third, *fourth]), "Attack", "Wait", "Wait")
    assert (outcome(game), game.state["foe_life"]) == (None, 13)
    take(game, "Wait")
    assert (outcome(game), game.state["life"], game.state["durability"], game.dice.scripted) == (
        "win",
        1,
        8,
        (),
    )
