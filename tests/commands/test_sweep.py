"""`turnto sweep` and `turnto fights`"""

import csv
from fractions import Fraction
from itertools import product
from xml.etree import ElementTree

import pytest

from turnto.api import fights as api
from turnto.api.book import read
from turnto.odds.result import Odds

BOOK = """
    ---
    title: The $5 <Wager>$
    ---
    ```rules
    odds = parameter(1)
    name = parameter("x")
    skills = build(1, of=[CHARMS, CUNNING, FOLKLORE])
    ```
    ## bet
    `if chance(odds + has(CHARMS), of=10)` `win()`

    `lose()`
"""

MANUSCRIPT = """
    Roll one die and add 6: this is your SKILL. Roll two dice and add 12: this is your STAMINA.
    Roll one die and add 6: this is your LUCK.

    1
    A rat bars the way.

    RAT SKILL 4 STAMINA 2

    If you win, turn to 2.

    2
    An ogre bars the way.

    OGRE SKILL 10 STAMINA 4

    If you win, turn to 3.

    3
    You have won.
"""


def test_a_row_for_each_combination_and_the_nearest_to_a_target(run_json, write):
    swept = run_json("sweep", write(BOOK), "--vary", "odds=2..6..2", "--vary", "build", "--target", 0.52)
    expected = [
        (odds, skill, (odds + (skill == "CHARMS")) / 10)
        for odds, skill in product((2, 4, 6), ("CHARMS", "CUNNING", "FOLKLORE"))
    ]
    assert [(row["odds"], row["build"], round(row["value"], 9)) for row in swept["rows"]] == expected
    assert [(row["odds"], row["build"]) for row in swept["nearest"]] == [(4, "CHARMS")]


def test_a_csv_keeps_text_from_becoming_a_formula(run, write, tmp_path):
    run("sweep", write(BOOK), "--vary", "name==1+1,é", "--vary", "odds=-1", "-o", tmp_path / "odds.csv")
    with (tmp_path / "odds.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[:2] for row in csv.reader(file)] == [["name", "odds"], ["'=1+1", "-1"], ["é", "-1"]]


@pytest.mark.parametrize("vary", ["odds=1..3", "build"])
def test_a_chart_shows_the_title_as_it_is(run, write, tmp_path, vary):
    run("sweep", write(BOOK), "--vary", vary, "--target", 0.2, "-o", tmp_path / "odds.svg")
    assert ElementTree.parse(tmp_path / "odds.svg").getroot().tag.endswith("svg")
    assert "The $5 &lt;Wager&gt;$" in (tmp_path / "odds.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--vary", "odds"], "luck=1..12"),
        (["--vary", "ods=1..2"], "Did you mean odds?"),
        (["--vary", "odds=1..99999999999"], "rows"),
        (["--vary", "odds=1", "--vary", "odds=2"], "only once"),
        (["--vary", "odds=1", "-o", "odds.xlsx"], ".csv"),
    ],
)
def test_a_bad_sweep_is_refused(run, write, options, words):
    result = run("sweep", write(BOOK), *options)
    assert (result.exit_code, words in result.stderr) == (2, True)


def duel_without_luck(lead, stamina, foe_stamina):
    rolls = [a + b - c - d + lead for a, b, c, d in product(range(1, 7), repeat=4)]
    won = Fraction(sum(roll > 0 for roll in rolls), sum(roll != 0 for roll in rolls))

    def chance(ours, theirs):
        if min(ours, theirs) <= 0:
            return Fraction(theirs <= 0)
        return won * chance(ours, theirs - 2) + (1 - won) * chance(ours - 2, theirs)

    return float(chance(stamina, foe_stamina))


def test_fights_are_weighed_worst_first_and_the_book_by_its_rolled_score(run_json, write):
    result = run_json(
        "fights", write(MANUSCRIPT, "book.txt"), "--set", "stamina=4", "--set", "luck=0", "--time", 600
    )
    assert [(fight["section"], fight["foe"]) for fight in result["fights"]] == [("2", "OGRE"), ("1", "RAT")]
    against_ogre = [duel_without_luck(skill - 10, 4, 4) for skill in range(7, 13)]
    assert result["fights"][0]["value"] == pytest.approx(sum(against_ogre) / 6)
    assert [row["skill"] for row in result["starts"]] == list(range(7, 13))
    unhurt = duel_without_luck(8, 2, 2)
    through_both = unhurt * against_ogre[-1] + (1 - unhurt) * unhurt * duel_without_luck(2, 2, 4)
    assert result["starts"][-1]["value"] == pytest.approx(through_both)


def test_a_stat_blocks_numbers_can_be_swept(run_json, write):
    fixed = ["--set", "skill=12", "--set", "stamina=4", "--set", "luck=0", "--set", "rat_skill=1"]
    rows = run_json("sweep", write(MANUSCRIPT, "book.txt"), "--vary", "ogre_skill=11,13", *fixed)["rows"]
    assert [row["value"] for row in rows] == pytest.approx(
        [duel_without_luck(lead, 4, 4) for lead in (1, -1)]
    )


def test_a_written_fight_is_weighed_too(run_json):
    (fight,) = run_json("fights", "duel")["fights"]
    assert (fight["foe"], fight["value"]) == ("champion", pytest.approx(0.4562805, abs=5e-8))


@pytest.mark.parametrize(("needs", "long_fight"), [(100, None), (23, 1 - 1 / 2**9)])
def test_a_long_fight_gets_only_the_time_that_the_others_leave(write, monkeypatch, needs, long_fight):
    """By a pretended clock, on which only the first fight takes any time."""
    book = """
        ```rules
        life = stat("Life", start=1, high=9, dies="You fall.")

        @fight
        def brawl(name, second_wind):
            life += second_wind
            while chance(50): life -= 1
        ```
        ## 1
        `brawl("giant", 8)` `brawl("rat", 0)` `brawl("dog", 1)` `win()`
    """
    clock, solved = [0.0], api._solved

    def slowly(program, time):
        odds = solved(program, None)
        if odds.value < 0.99:
            return odds
        clock[0] += min(time, needs)
        return odds if time >= needs else Odds(0, 1, None, 0, stopped="time")

    monkeypatch.setattr(api, "monotonic", lambda: clock[0])
    monkeypatch.setattr(api, "_solved", slowly)
    monkeypatch.setattr(api, "_SHARES", 1)
    weighed = {one.foe: one.value for one in api.fights(read(write(book)), time=60)}
    assert weighed == pytest.approx({"giant": long_fight, "rat": 1 / 2, "dog": 3 / 4})
