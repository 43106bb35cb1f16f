"""`solve`: published answers, hard loops, doubts, budgets and advice."""

import math
import os
import signal
from fractions import Fraction

import pytest

from tests.odds.books import rules_book
from turnto.api.book import read
from turnto.api.solve import solve
from turnto.errors import BookError
from turnto.odds.model.goal import aim
from turnto.odds.model.model import model_of
from turnto.odds.result import Mistake
from turnto.program.goal import Goal

BIG_DUEL = {"skill": 10, "stamina": 600, "foe_stamina": 600, "luck": 12}
BIG_DUEL_VALUE = 0.580582474215346

FORK = """
    ```rules
    skills = build(1, of=[AGILITY, CHARMS, CUNNING])
    ```
    ## fork
    - [Swim](#river)
    - [Climb](#cliff)
    - [Give up](#grave)

    ## river
    `if chance(40): lose("You drown.")` [On](#town)

    ## cliff
    `if chance(10 if has(AGILITY) else 70): lose("You fall.")` [On](#town)

    ## grave
    `lose()`

    ## town
    `win()`
"""


@pytest.mark.parametrize(
    ("game", "settings", "player", "digits"),
    [
        ("duel", {}, None, "0.4562804861"),
        ("duel", {"luck": 0}, None, "0.1826736423"),
        ("duel", {"skill": 10, "stamina": 24, "foe_stamina": 24, "luck": 12}, None, "0.8609716532"),
        ("atlantasia", {}, None, "0.5296936734"),
        ("atlantasia", {}, "attack", "0.3735732278"),
        ("atlantasia", {"life": 40, "foe_life": 10}, None, "0.9530101724"),
        ("atlantasia", {"life": 40, "foe_life": 10}, "wait", "0.9523022298"),
        ("ogroids", {"board": "PTP/FPW/SLS", "hours": 6, "vigour": 40, "pouch": False}, None, "0.9614683960"),
        ("ogroids", {"board": "T/P/L", "hours": 3, "vigour": 20}, None, "0.9463662420"),
    ],
)
def test_the_reference_values_hold(game, settings, player, digits):
    odds = solve(read(game, settings=settings), player=player)
    assert f"{odds.value:.10f}" == digits
    if game == "atlantasia" and not player:
        assert odds.never_worth_taking == (() if settings else (Mistake("pit", "Attack"),))


def test_shut_the_box_has_its_published_fraction(run_json):
    assert run_json("solve", "shut-the-box", "--exact")["fraction"] == "956177159/9795520512"


def test_ladders_takes_its_published_number_of_moves(run):
    assert "The mean of moves: 39.2251223082." in run("solve", "ladders", "--expect", "moves").stdout


@pytest.mark.parametrize(
    ("build", "fraction"),
    [("CUNNING,SWORDPLAY", Fraction(7687, 9375)), ("CHARMS,CUNNING", Fraction(3667, 6250))],
)
def test_the_language_sample_has_its_stated_odds(shared, write, build, fraction):
    sample = (shared / "language.md").read_text(encoding="utf-8").split("````")[1].removeprefix("markdown\n")
    assert solve(write(sample), build=build, exact=True).fraction == fraction


def walk(size, start, step):
    return rules_book(
        f"x: range(-2, {size + 3}) = {start}\nmoves = counter()",
        f"while 0 < x < {size}:\n    moves += 1\n    {step}\nif x >= {size}: win()\nlose()",
    )


@pytest.mark.parametrize(
    "step",
    [
        "x += 1 if chance(50) else -1",
        # Standing still ties with walking on.
        "if choose([False, True]): x += 1 if chance(50) else -1",
    ],
)
def test_a_fair_walk_on_ten_thousand_states_is_right(write, step):
    odds = solve(write(walk(10_000, 3333, step)))
    assert odds.value == pytest.approx(0.3333, abs=1e-13)
    assert 0.3333 - 1e-11 < odds.lower <= Fraction(3333, 10_000) <= odds.upper < 0.3333 + 1e-11


def test_a_long_walk_has_its_mean_length(write):
    odds = solve(write(walk(2000, 700, "x += 1 if chance(50) else -1")), expect="moves")
    assert odds.value == pytest.approx(700 * 1300, rel=1e-12)


def test_bold_play_is_found_in_an_unfair_game(write):
    step = "stake = choose([1, 2]) if x > 1 else 1\n    x += stake if chance(499, of=1000) else -stake"
    ratio = 501 / 499
    assert solve(write(walk(2000, 1000, step))).value == pytest.approx(
        (ratio**500 - 1) / (ratio**1000 - 1), rel=1e-11
    )


@pytest.mark.parametrize("length", [60, 700])
def test_a_loop_that_all_but_never_ends_is_not_taken_for_settled(write, length):
    """Only a long run of heads leaves it. Each sweep of value iteration moves by less than a double can show."""
    rules = f"""\
run: range({length + 1}) = 0
while run < {length}:
    if run == 0 and choose([True, False]):
        if chance(50): win()
        lose()
    run = run + 1 if chance(50) else 0
if chance(90): win()
lose()"""
    assert solve(write(rules_book("", rules))).value == pytest.approx(0.9, abs=1e-12)


def test_a_state_may_be_many_words_wide(write):
    setup = "cells: range(1000) = [0] * 50"
    rules = """\
for turn in range(4):
    at = 12 * draw(range(5))
    cells[at] = min(cells[at] + 400, 999)
if max(cells) == 400: win()
lose()"""
    assert solve(write(rules_book(setup, rules)), exact=True).fraction == Fraction(5 * 4 * 3 * 2, 5**4)


def test_what_is_only_shown_makes_no_states(write):
    setup = 'gold = stat("gold", high=1000)'
    rules = """\
for turn in range(5):
    gold += roll("d100")
    if gold > 200: say("You have {gold} gold.")
    if choose(["Run with {gold}", "Hide"]) == "Hide" and chance(50): win()
lose()"""
    odds = solve(write(rules_book(setup, rules)))
    assert (odds.value, odds.states < 12) == (31 / 32, True)


def test_two_dice_against_two_are_folded_into_one_stop():
    assert len(model_of(aim(read("duel").program(), Goal())).stops.blocks) == 2


@pytest.mark.parametrize(
    "rules",
    [
        "assert chance(25), 'No.'\nwin()",
        "if chance(25): win()\nwhile True:\n    if choose([1, 2]) == 3: win()",
        "if chance(25): win()\nn: range(9) = 0\nwhile n < 5:\n    n = (n + 2) % 4\nwin()",
    ],
)
def test_failed_assertions_and_endless_play_are_losses(write, rules):
    odds = solve(write(rules_book("", rules)), exact=True)
    assert (odds.lower, odds.upper, odds.fraction) == (0.25, 0.25, Fraction(1, 4))


@pytest.mark.parametrize(
    "doubt",
    [
        "`unread('Odd.')` `lose()`",
        "`if unread(): lose()` `lose()`",
        "[On](#nowhere)",
        "- `if unread()` [On](#end)",
    ],
)
def test_what_is_unread_or_missing_parts_the_bounds(write, run_json, doubt):
    book = write(f"## start\n`if chance(20): win()` `if chance(50): lose()`\n\n{doubt}\n\n## end\n`lose()`\n")
    odds = run_json("solve", book, "--exact")
    assert (odds["lower"], odds["upper"]) == pytest.approx((0.2, 0.6))
    assert (odds["value"], odds["fraction"], odds["unread"]) == (None, None, True)


def test_the_best_build_is_named_and_the_advice_is_for_it(write):
    odds = solve(write(FORK))
    assert (odds.build, odds.value) == ("AGILITY", pytest.approx(0.9))
    assert [(one.choice, round(one.lower, 9)) for one in odds.first_choices] == [
        ("Climb", 0.9),
        ("Swim", 0.6),
        ("Give up", 0),
    ]
    # Swimming is best for the other builds.
    assert odds.never_worth_taking == (Mistake("fork", "Give up"),)
    assert [(one.section, one.text, round(one.share, 9)) for one in odds.losses] == [
        ("cliff", "You fall.", 0.1)
    ]


@pytest.mark.parametrize(
    ("flags", "value"),
    [
        (["--build", "charms"], 0.6),
        (["--build", "charms", "--via", "cliff"], 0.3),
        (["--avoid", "cliff"], 0.6),
        (["--goal", "grave"], 1),
        (["--player", "random", "--build", "agility"], 0.5),
        (["--from", "river"], 0.6),
    ],
)
def test_the_goal_the_build_and_the_player_can_be_named(write, run_json, flags, value):
    assert run_json("solve", write(FORK), *flags)["value"] == pytest.approx(value)


def test_a_section_not_yet_written_can_be_the_goal(write):
    book = write("## 1\n`if chance(30): goto(2)`\n\n[On](#8)\n\n## 2\n[On](#9)\n")
    assert solve(book, goal=Goal(("9",))).value == pytest.approx(0.3)


def test_best_play_is_refused_only_where_hidden_state_bears_on_the_result(write):
    setup = "cup = hidden(0)"
    shuffled = 'cup = roll("d3")\nguess = choose([1, 2, 3])\n'
    book = write(rules_book(setup, f"{shuffled}if guess == cup: win()\nlose()"))
    with pytest.raises(BookError, match=r"cannot see: cup\. Use turnto simulate"):
        solve(book)
    assert solve(book, player="random").value == pytest.approx(1 / 3)
    assert solve(write(rules_book(setup, f"{shuffled}if guess == cup: say('Yes.')\nwin()"))).value == 1


def test_a_mean_follows_best_play(write):
    rules = 'match choose():\n    case "Lose":\n        score += 100\n        lose()\n    case "Win":\n'
    rules += '        score += roll("d6")\n        win()'
    odds = solve(write(rules_book("score = counter()", rules)), expect="score", exact=True)
    assert (odds.value, odds.fraction) == (3.5, Fraction(7, 2))


def test_a_counter_that_grows_for_ever_has_no_mean(write, run, run_json):
    book = write(rules_book("n = counter()", "if chance(50): win()\nwhile True:\n    n += roll('d2')"))
    assert "There is no mean of n" in run("solve", book, "--expect", "n").stdout
    assert run_json("solve", book, "--expect", "n")["upper"] is None


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--expect", "moves"], 'no counter called "moves"'),
        (["--player", "bold"], 'no player called "bold". It has: best and random.'),
        (["--build", "A"], "takes no --build"),
        (["--memory", "0"], "--memory"),
        (["--time", "nan"], "time"),
    ],
)
def test_unusable_options_are_explained(run, flags, message):
    result = run("solve", "duel", *flags)
    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("budget", "cause"), [({"time": 0.1}, "time"), ({"memory": 0.001, "time": 5}, "memory")]
)
def test_past_its_budget_it_gives_true_bounds(budget, cause):
    odds = solve(read("duel", settings=BIG_DUEL), **budget)
    assert (odds.stopped, odds.value) == (cause, None)
    assert odds.lower <= BIG_DUEL_VALUE <= odds.upper


@pytest.mark.slow
def test_bounds_close_in_where_the_states_that_matter_fit(write):
    """Nearly all of this game's states lie behind one roll in a million."""
    rules = """\
if chance(1, of=1000000):
    for turn in range(300):
        far += roll("d100")
        near += roll("d100")
    if far > near: win()
for turn in range(5):
    if choose([True, False]) and chance(10): win()
lose()"""
    odds = solve(write(rules_book('far = stat("far")\nnear = stat("near")', rules)), memory=0.001)
    assert odds.stopped == "memory"
    assert 1 - 0.9**5 - 1e-5 < odds.lower < odds.upper < 1 - 0.9**5 + 1e-5


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send itself a Ctrl-C")
def test_ctrl_c_gives_the_bounds_so_far():
    signal.signal(
        signal.SIGINT, signal.default_int_handler
    )  # A job in the background starts with it ignored.

    def interrupt(_share, doing):
        if doing.endswith("states"):
            signal.raise_signal(signal.SIGINT)

    odds = solve(
        read("duel", settings={**BIG_DUEL, "stamina": 5000, "foe_stamina": 5000}), progress=interrupt
    )
    assert (odds.stopped, odds.value, math.isfinite(odds.upper)) == ("interrupt", None, True)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_books_words_cannot_steer_the_terminal(write, run):
    text = run("solve", write(FORK.replace("You fall.", "You \\x1b[31mfall."))).stdout
    assert "fall." in text
    assert "\x1b" not in text


def test_a_safe_route_settles_a_book_with_too_many_states(write):
    rules = """\
for room in range(40):
    seen[room] = choose([False, True])
if sum(seen) > 5: win()
lose()"""
    odds = solve(write(rules_book("seen = [False] * 40", rules)), exact=True)
    assert (odds.fraction, odds.stopped) == (1, None)
