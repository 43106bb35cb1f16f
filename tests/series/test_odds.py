"""`solve`, `simulate` and `fights` on a series, against odds that were worked out by hand."""

from fractions import Fraction

import pytest

import turnto
from turnto.api.series.book import read_books
from turnto.errors import BookError

# Swimming to the isle wins the pearl 4 times in 5, and costs 2 Life. Wading is safe.
FORD = """
    # The Ford

    ```rules
    skills = build(1, of=[Swimming, Climbing])
    life = stat("Life", start=4, high=START, dies="You are spent.")
    steps = counter()

    @fight
    def brawl(name, foe_life):
        while foe_life > 0:
            if chance(50): foe_life -= 1
            else: life -= 2

    @player
    def careful(options):
        return options[-1]
    ```

    ## bank
    `steps += 1`

    - `if has(Swimming)` [Swim](#isle)
    - [Wade](#far)

    ## isle
    `if chance(20): lose("You drown.")` `gain(pearl)` `life -= 2` [On](#far)

    ## far
    `if False: brawl("eel", 1)` You have won.
"""
# The pearl opens the gate 9 times in 10. To force it is 10% for each point of Life.
GATE = """
    # The Gate

    ```rules
    skills = build(1, of=[Swimming, Climbing])
    life = stat("Life", start=9, high=START, dies="You are spent.")
    fame = stat("Fame", start=roll("d2"), high=20)
    steps = counter()

    @fight
    def brawl(name, foe_life):
        while foe_life > 0:
            if chance(25 * fame): foe_life -= 1
            else: life -= 4

    @player
    def careful(options):
        return options[-1]
    ```

    ## gate
    `steps += 2`

    - `if has(pearl)` [Pay](#porter)
    - [Force it](#bars)

    ## porter
    `if chance(10): lose("He keeps it.")` `fame += 3` [In](#hall)

    ## bars
    `if not chance(10 * life): lose("They hold.")` [In](#hall)

    ## hall
    `if False: brawl("troll", 1)` You have won.
"""
MARSH = """
    The Marsh

    Roll one die and add 6: this is your SKILL. Roll two dice and add 12: this is your STAMINA.
    Roll one die and add 6: this is your LUCK.

    1
    Something heaves itself out of the water.

    MARSH EEL SKILL 9 STAMINA 2

    If you win, turn to 1 in The Tower.
"""
TOWER = """
    The Tower

    1
    It bars the stair.

    GARGOYLE SKILL 10 STAMINA 2

    If you win, turn to 2.

    2
    The tower is yours. You have won.
"""


@pytest.fixture
def books(saga):
    return saga(FORD, GATE)


@pytest.mark.parametrize(
    ("options", "odds"),
    [
        ({}, Fraction(4, 5) * Fraction(9, 10)),
        ({"build": "Climbing"}, Fraction(4, 10)),
        ({"player": "careful"}, Fraction(4, 10)),
        # Half wade. Of those who swim and live, half pay, and half force the gate with 2 Life.
        ({"player": "random", "build": "Swimming"}, Fraction(1, 5) + Fraction(2, 5) * Fraction(11, 20)),
        ({"goal": turnto.Goal(("isle",))}, 1),
        ({"goal": turnto.Goal(("gate:porter",))}, Fraction(4, 5)),
        ({"goal": turnto.Goal(via=("isle",), avoid=("gate:porter",))}, Fraction(4, 5) * Fraction(2, 10)),
        ({"expect": "steps"}, 1 + Fraction(4, 5) * 2),
    ],
)
def test_a_sequel_is_solved_with_what_its_reader_brings(books, options, odds):
    assert turnto.solve(books, exact=True, **options).fraction == odds


def test_the_advice_names_sections_by_their_books(books, run_json):
    odds = run_json("solve", *books)
    assert odds["build"] == "Swimming"
    assert [(one["section"], one["choice"], round(one["lower"], 9)) for one in odds["first_choices"]] == [
        ("ford:bank", "Swim", 0.72),
        ("ford:bank", "Wade", 0.4),
    ]
    assert {one["section"] for one in odds["losses"]} == {"ford:isle", "gate:porter"}


@pytest.mark.parametrize(
    ("flags", "odds"),
    [
        (["--from", "gate"], 0.9),
        (["--set", "life=8"], 0.8),
        (["--from", "far"], 0.4),
        (["--from", "far", "--set", "fame=2"], 0.4),
    ],
)
def test_where_and_how_the_reader_begins_can_be_named(books, run_json, flags, odds):
    assert run_json("solve", *books, *flags)["value"] == pytest.approx(odds)


def test_every_character_includes_the_rolls_of_a_later_book(books, run_json):
    table = run_json("solve", *books, "--every")
    assert {one["build"]: round(one["lower"], 9) for one in table["builds"]} == {
        "Swimming": 0.72,
        "Climbing": 0.4,
    }


def test_a_score_of_the_later_book_can_be_played_for(books, run_json, tmp_path):
    found = run_json("solve", *books, "--maximise", "fame", "--strategy", tmp_path / "plan.csv")
    assert found["mean"] == pytest.approx(1.5 + 0.72 * 3)
    assert "Swim" in (tmp_path / "plan.csv").read_text(encoding="utf-8")


def test_links_back_and_forth_are_followed_and_an_unwritten_book_may_win(world):
    assert turnto.solve(world()).value == 1
    odds = turnto.solve(world(), goal=turnto.Goal(avoid=("moor:4",)))
    assert (odds.lower, odds.upper) == (0, 1)


@pytest.mark.parametrize(("player", "odds"), [("best", 0.72), ("careful", 0.4), ("random", 0.41)])
def test_simulated_games_go_on_into_the_sequel(books, player, odds):
    """At random, a swimmer wins 42% and a climber 40%."""
    played = turnto.simulate(books, player=player, games=200_000)
    assert played.rate == pytest.approx(odds, abs=0.004)


def test_a_simulation_counts_the_visits_of_each_book(books, run_json):
    visits = run_json("simulate", *books, "--player", "best", "--games", 100_000)["visits"]
    assert (visits["ford:isle"], visits["gate:bars"]) == (1, 0)
    assert visits["gate:porter"] == pytest.approx(0.8, abs=0.005)


@pytest.mark.parametrize(
    ("flags", "eel", "troll"),
    [
        # With 4 Life, the eel must hit twice and the troll once. The troll is hit 25% or 50% of the time.
        ([], 1 - 1 / 2**2, (1 / 4 + 1 / 2) / 2),
        (["--from", "gate"], 1 - 1 / 2**5, 1 - ((3 / 4) ** 3 + 1 / 2**3) / 2),
    ],
)
def test_each_fight_has_its_own_books_rules_and_the_first_character(books, run_json, flags, eel, troll):
    fights = run_json("fights", *books, *flags)["fights"]
    assert [(one["section"], one["foe"], one["value"]) for one in fights] == [
        ("gate:hall", "troll", pytest.approx(troll)),
        ("ford:far", "eel", pytest.approx(eel)),
    ]


def test_the_series_odds_are_given_by_each_rolled_score(saga, run_json):
    starts = run_json("fights", *saga(FORD, GATE.replace("10 * life", "10 * life * fame")))["starts"]
    assert [(row["fame"], round(row["value"], 9)) for row in starts] == [(1, 0.72), (2, 0.8)]


def test_a_book_with_no_rules_fights_by_the_first_ones(write, run_json):
    """One wound decides each fight. Of the 1,296 throws, 575 win at equal Skill, and 435 at one less."""
    words = write(MARSH, "marsh.txt"), write(TOWER, "tower.txt"), "--set=skill=9", "--set=stamina=2"
    eel, gargoyle = 575 / (575 + 575), 435 / (435 + 721)
    fights = run_json("fights", *words, "--set=luck=0")["fights"]
    assert [(one["section"], one["as_read"]) for one in fights] == [
        ("tower:1", pytest.approx(gargoyle)),
        ("marsh:1", pytest.approx(eel)),
    ]
    assert run_json("solve", *words, "--set=luck=0")["as_read"] == pytest.approx(eel * gargoyle)


@pytest.mark.parametrize("command", ["solve", "simulate", "fights"])
def test_a_mistake_in_a_later_book_is_placed_in_its_file(saga, run, command):
    result = run(command, *saga(FORD, GATE.replace("fame += 3", "fame += nothing(3)")))
    assert result.exit_code == 2
    assert "gate.md:" in result.stderr


def test_no_book_of_the_series_is_written_over(books):
    assert set(books) <= set(read_books(books).manuscript.sources)
    with pytest.raises(BookError, match="No book"):
        turnto.solve([])
