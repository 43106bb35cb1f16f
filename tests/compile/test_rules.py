"""The declarations and built-in functions, one behaviour at a time."""

from textwrap import dedent

import pytest

import turnto
from tests.playing import offered, outcome, said, started, take, value
from turnto.play.events import Drawn
from turnto.play.game import Fault


@pytest.fixture
def book(write):
    return lambda setup, rules="pass": write(
        f"```rules\n{dedent(setup)}\n```\n\n## only\n```rules\n{dedent(rules)}\nwin()\n```\n"
    )


def test_a_stat_is_clamped_at_each_store(book):
    game = started(
        book(
            'gold = stat("gold", start=4, low=-1, high=6)', "gold += 9\ngold -= 1\nsay('{gold}')\ngold -= 20"
        )
    )
    assert (said(game), game.state["gold"]) == (["5"], -1)


def test_a_stats_own_high_is_its_range_however_large(book):
    game = started(
        book('n = stat("n", start=2, high=2**53)', "while chance(50):\n    n += n"), rolls=[1, 1, 99]
    )
    assert game.state["n"] == 8


def test_a_stat_that_dies_ends_the_game_at_once(book):
    game = started(book('life = stat("Life", start=2, dies="Gone.")', "life -= 2\nlife += 5"))
    assert (outcome(game), game.pause.text) == ("lose", "Gone.")


def test_a_rolled_start_is_the_ceiling_until_it_is_changed(book):
    path = book(
        'luck = stat("LUCK", start=roll("d6+6"), high=START)', "luck += 5\nsay('{luck}')\nluck.start -= 2"
    )
    game = started(path, rolls=[3])
    assert (said(game), game.state["luck"]) == (["9"], 7)


def test_setting_a_start_replaces_its_roll(book):
    path = book('a = stat("A", start=roll("d6"), high=START)\nb = stat("B", start=roll("d6"))')
    game = started(path, rolls=[2], a=50)
    assert (game.state["a"], game.state["b"]) == (50, 2)


def test_a_stat_follows_another_that_caps_it(book):
    game = started(
        book('most = stat("Most", start=5)\nnow = stat("Now", start=9, high=most)', "say('{now}')\nmost = 3")
    )
    assert (said(game), game.state["now"]) == (["5"], 3)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"tol": 3}, "Did you mean toll?"),
        ({"toll": "many"}, "whole number"),
        ({"hard": "perhaps"}, "true or false"),
        ({"life": 7}, "from 0 to 6"),
        ({"toll": -1}, "No debts."),
    ],
)
def test_a_setting_that_does_not_fit_is_refused(book, settings, words):
    path = book(
        'toll = parameter(5)\nhard = parameter(False)\nlife = stat("L", start=6, high=6)\nassert toll >= 0, "No debts."'
    )
    with pytest.raises(turnto.BookError, match=words):
        started(path, **settings)


def test_things_have_their_own_names_in_any_case(book):
    game = started(
        book(
            'gold = stat("gold", start=3)',
            "gain(Brass_Key, gold)\nsay(f\"{has('brass key')} {has(GOLD)} {gold}\")",
        )
    )
    assert said(game) == ["yes yes 3"]


def test_needs_serves_and_groups(book):
    setup = """
        group(weapons, of=[sword, bow])
        skills = build(1, of=[SWORDPLAY, CHARMS])
        needs(SWORDPLAY, sword)
        serves(cleaver, sword)
    """
    rules = """
        say("{has(SWORDPLAY)} {can(SWORDPLAY)} {has(weapons)}")
        gain(cleaver, bow)
        say("{can(SWORDPLAY)} {has(weapons)}")
        drop(weapons)
        say("{has(cleaver)} {has(bow)}")
    """
    assert said(started(book(setup, rules), build="swordplay")) == ["yes no no", "yes yes", "no no"]


def test_a_full_pack_asks_what_to_drop(book):
    game = started(
        book("carry(2)\nkeywords(Heron)", "gain(rope, Heron, lamp, rope)\ngain(key)\nsay('{carried()}')")
    )
    assert offered(game) == ["Leave the key", "Drop the rope", "Drop the lamp"]
    take(game, "Drop the lamp")
    assert (said(game), game.state["has:lamp"], game.state["has:key"]) == (["2"], 0, 1)


def test_drop_all_reaches_things_named_later_in_the_book(write):
    game = started(
        write("## a\n`goto(c)`\n## b\n`drop_all(lamp)` `win()`\n## c\n`gain(rope, lamp)` `goto(b)`")
    )
    assert (game.state["has:rope"], game.state["has:lamp"]) == (0, 1)


def test_a_thing_may_be_chosen_as_the_game_runs(book):
    game = started(book("", "gain(rope, lamp)\ndrop(choose(thing for thing in [rope, lamp] if has(thing)))"))
    assert (take(game, "lamp").state["has:lamp"], game.state["has:rope"]) == (0, 1)


def test_a_ready_made_character_overrides_later_declarations(book):
    setup = """
        skills = build(1, of=[AGILITY, CHARMS])
        character("The Thief", skills=[AGILITY], things=[rope], life=9)
        life = stat("Life", start=5, high=START)
    """
    thief, other = (started(book(setup, "life += 1"), build=name) for name in ("thief", "AGILITY"))
    assert (thief.state["life"], thief.state["has:rope"], other.state["life"], other.state["has:rope"]) == (
        9,
        1,
        5,
        0,
    )


def test_arguments_and_assignments_are_copies(book):
    setup = """
        foes = [record(hp=3, at=[1, 2]), record(hp=5, at=[0, 0])]
        def hurt(foe):
            foe.hp = 0
            foes[0].hp = 1
            return foe.at[1]
    """
    rules = """
        first = foes[0]
        say("{hurt(foes[1])} {foes[1].hp} {first.hp} {foes[0].hp}")
        foes[roll("d2") - 1] = record(hp=foes[0].at[0], at=[foes[0].hp + 6, 4])
        say("{foes[0].at} {foes[0].hp}")
    """
    assert said(started(book(setup, rules), rolls=[1])) == ["0 5 3 1", "7, 4 1"]


def test_grids_tables_and_boards(book):
    setup = 'board = parameter("PW/PP")\nland = grid(board)\nCOST = {"P": 1, "W": 4}'
    rules = (
        'x = roll("d2") - 1\nsay("{COST[land[x, 0]]} {land.width} {find(land, \'W\')}")\n'
        'show(land, marks=[("@", x, 1), ("!", 9, 9)])'
    )
    game = started(book(setup, rules), rolls=[2])
    assert said(game) == ["4 2 1, 0"]
    assert Drawn((("P", "W"), ("P", "P")), (("@", 1, 1),), ()) in game.events


def test_listed_names_in_capitals_can_be_chosen_among(book):
    game = started(book("ways = [NORTH, EAST, WEST]", "choose(d for d in ways if d != WEST)"))
    assert offered(game) == ["NORTH", "EAST"]


def test_a_name_in_capitals_stands_for_itself(book):
    game = started(book("mood = CALM", "if mood == CALM:\n    mood = ANGRY\nassert mood == ANGRY"))
    assert (outcome(game), value(game, "mood")) == ("win", "ANGRY")


@pytest.mark.parametrize(
    ("dice", "rolls", "total"),
    [
        ("4d6kh3", [1, 5, 2, 6], 13),
        ("2d20kl1+1", [9, 4], 5),
        ("d6-d4", [1, 4], -3),
        ("z10", [0], 0),
        ("3d6 keep lowest 2", [6, 1, 2], 3),
        ("d%", [100], 100),
    ],
)
def test_dice(book, dice, rolls, total):
    assert said(started(book("", f'say(roll("{dice}"))'), rolls=rolls)) == [str(total)]


def test_a_draw_is_among_the_values_that_are_present(book):
    path = book('ban = roll("d4")', "say(draw(n for n in [1, 2, 3, 4] if n != ban))")
    assert [said(started(path, rolls=[2, face]))[0] for face in (1, 2, 3)] == ["1", "3", "4"]


def test_hot_keys_stay_with_their_values(book):
    game = started(book("", 'choose((n for n in range(3) if n != 1), keys="abc", label="Take {value}")'))
    assert [(game.text_of(option), option.key) for option in game.choices] == [
        ("Take 0", "a"),
        ("Take 2", "c"),
    ]


def test_a_counter_is_no_part_of_the_state(book):
    game = started(book("moves = counter()", "moves += 2\nmoves += 1"))
    assert (game.counters, "moves" in game.state) == ({"moves": 3}, False)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("say(6 // (n - 2))", "divides by 0"),
        ("say([1, 2][n])", "outside the list"),
        ("say([1, 2][n - 3])", "outside the list"),
        ("say({1: 1}[n])", "no such entry"),
        ("small: range(2) = n", "left its range"),
        ("say(n * 2**52 * 2)", "2^53"),
        ("say(2**53 + n)", "2^53"),
        ('assert n == 1, "Not two."', "Not two."),
        ("say(draw(v for v in [1, 2] if v > n))", "nothing to draw"),
    ],
)
def test_a_failed_assertion_stops_the_game(book, rules, words):
    game = started(book('n = roll("d3")', rules), rolls=[2])
    assert isinstance(game.pause, Fault) and words in game.pause.message


def test_a_check_applies_only_where_its_value_is_wanted(book):
    game = started(
        book('n = roll("d3")', "say(n < 2 and [5, 6][n] > 0)\nsay(6 // (n - 2) if n != 2 else 0)"), rolls=[2]
    )
    assert (said(game), outcome(game)) == (["no", "0"], "win")


@pytest.mark.parametrize(
    ("setup", "rules", "span"),
    [
        ("n = 35", 'while n > 0:\n    n -= roll("d2")', (-1, 35)),
        ("n = 0", "while n != 500:\n    n += 1", (0, 500)),
        ("n = 0", "while chance(50):\n    n += 3\n    if n > 30:\n        lose()", (0, 33)),
        ("n = 0", "while chance(50):\n    n = (n + 1) % 12", (0, 11)),
        ("n = 0\nm = 0", "while m < 90:\n    m += 1\n    n = m * 2", (0, 180)),
    ],
)
def test_ranges_are_inferred(book, setup, rules, span):
    variable = turnto.read(book(setup, rules)).program().variables["n"]
    assert (variable.low, variable.high) == span


def test_a_books_name_hides_a_kits_and_a_kits_locals_stay_its_own(write):
    write("```rules\nbonus = 1\ndef total():\n    spare = 5\n    return spare + bonus\n```", "maths.kit.md")
    game = started(
        write(
            "---\nuse: [maths]\n---\n```rules\nbonus = 2\nspare = 0\n```\n## a\n`{total()}` `{spare}` `win()`"
        )
    )
    assert said(game) == ["7 0"]


def test_a_player_takes_every_choice_and_keeps_notes(write):
    path = write("""
        ```rules
        rounds = notes(0)
        def ask():
            return choose([3, 8, 5], ask="Which?")
        @player
        def greedy(choices):
            if choices[0].question == "Which?":
                return max(choices, key=lambda choice: choice.value)
            if rounds == 2:
                return choices[len(choices) - 1]
            rounds += 1
            return choices[0]
        ```
        ## a
        `say(ask())`

        - [Again](#a)
        - [Stop](#b)
        ## b
        `win()`
    """)
    game = started(path, player="greedy")
    assert (said(game), outcome(game)) == (["8", "8", "8"], "win")
