"""The Lyre's fixed world and unfixed fights."""

from itertools import product

import pytest

import turnto
from tests.playing import offered, outcome, said, started, take, value, with_rules

RECORDED_SEED = 0
RECORDED_KEYS = (
    "wwdwdwwwdwdwwwwwwwfffpwwddddddwddddddddddsssaaaaaaaafsffffffpaaaaaaaaaaaasssffffsasffffdssasdfssasdss"
)


@pytest.mark.parametrize(("health", "strength", "expected"), [(10, 7, 0.7727508545), (3, 8, 0.0546875)])
@pytest.mark.slow
def test_a_stubborn_fight_has_the_reference_value(run_json, health, strength, expected):
    fight = ["--from", "fight", "--goal", "victory", "--player", "stubborn"]
    odds = run_json("solve", "lyre", *fight, "--set", f"health={health}", "--set", f"strength={strength}")
    assert odds["value"] == pytest.approx(expected, abs=5e-11)


@pytest.fixture(scope="module")
def book():
    return turnto.read("lyre", settings={"seed": 11})


def first_fight(book, seed):
    """The game as monsters are met, and the way that led to them."""
    game, ways = started(book, seed=seed), ["North", "East", "North", "West", "South"]
    while game.section != "fight":
        way = next(way for way in ways if way in offered(game))
        take(game, way)
    return game, way


def test_fleeing_and_returning_meets_the_same_monsters_with_different_luck(book):
    game, way = first_fight(book, 0)
    met = (game.state["x"], game.state["y"], game.state["strength"], game.state["world"])
    blows = []
    for _ in range(8):
        blows.append(take(game.copy(), "Fight").state["health"])
        game.dice.face(100)  # As if that blow had been struck, without winning the fight.
        take(game, "Flee")
        assert (game.state["x"], game.state["y"]) != met[:2]
        take(game, way)
        assert (game.state["x"], game.state["y"], game.state["strength"], game.state["world"]) == met
    assert len(set(blows)) == 2


def test_the_world_is_the_same_whatever_the_dice_and_changes_only_on_a_victory(book):
    (game, _), (other, _) = first_fight(book, 1), first_fight(book, 2)
    assert game.state == other.state
    world = game.state["world"]
    while game.section == "fight":
        assert game.state["world"] == world
        take(game, "Fight")
    assert game.state["world"] != world


@pytest.mark.slow
def test_the_lyre_and_the_army_start_far_away():
    book = turnto.read("lyre")
    for seed, name in product(range(30), ("lyre", "army")):
        state = started(book, seed=seed).state
        assert abs(state[f"{name}_x"] - state["x"]) + abs(state[f"{name}_y"] - state["y"]) >= 30


def test_monsters_and_villages_are_as_common_as_they_should_be():
    rules = """
        land, world = 7, 9
        monsters: range(6401) = 0
        villages: range(6401) = 0
        for square in range(6400):
            monsters += has_monsters(square % 80, square // 80)
            villages += is_village(square % 80, square // 80)
        say(monsters)
        say(villages)
        win()
    """
    monsters, villages = map(int, said(started(with_rules("lyre", rules))))
    assert (monsters / 6400, villages / 6400) == (
        pytest.approx(1 / 4, abs=0.02),
        pytest.approx(1 / 20, abs=0.01),
    )


@pytest.mark.parametrize(("potion", "army_x"), [("none", 19), ("stillness", 22)])
def test_the_army_comes_a_square_nearer_each_turn_unless_it_is_halted(potion, army_x):
    rules = f'army_x, army_y, potion = 22, y, "{potion}"\ndrink()\nfor _ in range(3):\n    pass_turn()\nwin()'
    assert started(with_rules("lyre", rules)).state["army_x"] == army_x


@pytest.mark.parametrize(
    ("rolls", "is_told", "potion"),
    [([11], True, "none"), ([10, 1, 3], False, "invisibility"), ([10, 2], False, "none")],
)
def test_a_victory_brings_directions_or_else_perhaps_a_potion(rolls, is_told, potion):
    game = started(with_rules("lyre", "lyre_x, lyre_y, health = 50, 50, 10\ngoto(victory)"), rolls=rolls)
    assert (game.state["sought_x"] == 50, value(game, "potion")) == (is_told, potion)


@pytest.mark.slow
def test_a_recorded_playthrough_brings_the_lyre_home(book):
    game = started(book, seed=RECORDED_SEED)
    for key in RECORDED_KEYS:
        game.choose([option.key for option in game.choices].index(key) + 1)
    assert (outcome(game), game.section) == ("win", "homecoming")
