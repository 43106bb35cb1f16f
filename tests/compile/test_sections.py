"""How a section runs: guards, choices, tables, visits and endings."""

import pytest

import turnto
from tests.playing import offered, outcome, said, started, take
from turnto.program.program import Ask, Unread

END = "\n## end\n`win()`\n"


def test_a_guard_is_tested_where_it_stands(write):
    game = started(
        write(
            (
                "```rules\ngold = 1\n```\n## a\n- `if gold == 1` [Early](#end)\n"
                "\n`gold = 2`\n\n- `if gold == 1` [Late](#end)\n"
            )
            + END
        )
    )
    assert offered(game) == ["Early"]


@pytest.mark.parametrize(("face", "words"), [(1, "One."), (2, "Two."), (3, "More.")])
def test_only_one_paragraph_of_a_chain_runs_even_if_it_changes_the_test(write, face, words):
    book = (
        '```rules\nn = roll("d3")\n```\n## a\n`if n == 1` One. `n = 2`\n'
        "\n`elif n == 2` Two. `n = 3`\n\n`else` More.\n\n`win()`"
    )
    assert said(started(write(book), rolls=[face])) == [words]


def test_a_once_paragraph_goes_when_shown_and_a_once_choice_when_taken(write):
    game = started(write("## a\n`once` Hello.\n\n`else` Again.\n\n- `once` [Look](#a)\n- [Wait](#a)\n"))
    assert said(game) == ["Hello."]
    assert (said(take(game, "Wait")), offered(game)) == (["Again."], ["Look", "Wait"])
    assert offered(take(game, "Look")) == ["Wait"]


def test_a_list_items_rules_run_only_when_its_link_is_taken(write):
    game = started(
        write(
            '```rules\ngold = stat("gold", start=5)\n```\n## a\n- [Pay](#end) `gold -= 2`\n- [Run](#end)\n'
            + END
        )
    )
    assert game.state["gold"] == 5
    assert take(game.copy(), "Run").state["gold"] == 5
    assert take(game, "Pay").state["gold"] == 3


def test_values_are_shown_as_they_are_at_their_place(write):
    book = '```rules\ngold = stat("gold", start=5)\n```\n## a\nFrom `{gold}` `gold += 2` to `{gold}`. `win()`'
    assert said(started(write(book))) == ["From 5 to 7."]


def test_an_open_compulsory_choice_skips_the_effects_below_and_closes_the_rest(write):
    book = """
        ```rules
        life = stat("Life Points", start=5)
        skills = build(1, of=[AGILITY, CHARMS])
        ```
        ## 1
        If you have AGILITY, turn to 2.

        `life -= 3`

        Turn to 3.
        ## 2
        `win()`
        ## 3
        `lose()`
    """
    agile, charmed = (started(write(book), build=skill) for skill in ("AGILITY", "CHARMS"))
    assert (agile.state["life"], [option.link for option in agile.choices]) == (5, ["2"])
    assert (charmed.state["life"], [option.link for option in charmed.choices]) == (2, ["3"])


TABLE = """
    ## a
    | 2d6 | |
    |---|---|
    | 4 or less | [Fall](#pit) |
    | 5, 7 or 9 | Odd. [Left](#end) or [right](#pit). |
    | 6, 8, 10+ | Nothing. |

    [On](#end)
    ## pit
    `lose()`
    ## end
    `win()`
"""


@pytest.mark.parametrize(
    ("rolls", "section", "choices"),
    [((1, 2), "pit", []), ((3, 4), "a", ["Left", "right", "On"]), ((6, 6), "a", ["On"])],
)
def test_a_dice_table_runs_one_row_and_follows_its_only_link(write, rolls, section, choices):
    game = started(write(TABLE), rolls=rolls)
    assert (game.section, offered(game)) == (section, choices)


@pytest.mark.parametrize(
    ("head", "rows", "found"),
    [
        ("d6", ["1-2", "4-6"], [("table-gap", "no row for 3")]),
        ("d6", ["1–4", "3+"], [("table-overlap", "two rows for 3 to 4")]),
        ("2d6", ["1-6", "7-11"], [("table-gap", "no row for 12")]),
        ("d100", ["01-50", "51-00"], []),
        ("`d6`", ["odd", "even"], []),
        ("d6+1", ["<4", ">=4"], []),
        ("d6 + Luck", ["3 or less", "5+"], [("table-gap", "no row for 4")]),
    ],
)
def test_gaps_and_overlaps_are_each_reported_once(write, head, rows, found):
    table = f"| {head} | |\n|---|---|\n" + "".join(f"| {row} | So. |\n" for row in rows)
    report = turnto.check(
        write(f'```rules\nluck = stat("LUCK", start=1)\n```\n## a\n{table}\n[On](#end)\n{END}')
    )
    faults = [finding for finding in report.findings if finding.severity != "note"]
    assert [finding.code for finding in faults] == [code for code, _ in found]
    assert all(words in finding.message for finding, (_, words) in zip(faults, found, strict=True))


def test_a_visit_comes_back_and_counts_as_visited(write):
    path = write(
        "## a\n`visit(shop)` \n\n`if visited(shop) and not visited(a)` Back. `win()`\n## shop\nShop."
    )
    game = started(path)
    assert (said(game), game.trail, outcome(game)) == (["Shop.", "Back."], ("a", "shop"), "win")
    assert [finding.code for finding in turnto.check(path).findings if finding.severity != "note"] == []


def test_a_section_is_visited_only_once_it_has_been_left(write):
    game = started(write("## a\n`if visited(a)` Again.\n\n[Round](#a)"))
    assert (said(game), said(take(game, "Round"))) == ([], ["Again."])


def test_ticks_stop_at_the_number_of_boxes(write):
    game = started(write("## a ☐ [ ]\n`tick()` `{ticks}`\n\n[Round](#a)"))
    assert [said(game), said(take(game, "Round")), said(take(game, "Round"))] == [["1"], ["2"], ["2"]]


def test_a_goto_to_nowhere_is_a_missing_section(write):
    findings = turnto.check(write("## a\n`goto(celar)`\n## cellar\n`win()`"), time=0).findings
    assert ("missing-section", "celar") in [(finding.code, finding.target) for finding in findings]


def test_an_unread_condition_leaves_its_choice_open_but_not_sure(write):
    game = started(write("## 1\nYou wait. Turn to 2. `means: if has(rope) or unread()`\n## 2\n`win()`"))
    (option,) = game.choices
    assert option.sure != option.open


def test_the_reader_is_asked_about_what_is_unread(write):
    book = (
        '```rules\nlife = stat("Life", start=2, high=2, dies="Dead.")\n'
        '```\n## a\n`if unread("Kind?")` `unread("Hurt.", life)`\n\n`win()`'
    )
    game = started(write(book))
    assert isinstance(game.pause, Ask)
    game.choose(1)
    assert isinstance(game.pause, Unread)
    game.adjust({"life": 0})
    assert outcome(game) == "lose"


def test_state_that_only_an_unread_rule_changes_is_no_constant(write):
    game = started(write('```rules\nn: range(9) = 0\n```\n## a\n`unread("Count.", n)`\n\n`{n}` `win()`'))
    game.adjust({"n": 4})
    assert said(game) == ["4"]


def test_an_answered_riddle_becomes_a_choice(write):
    path = write("1\nAdd up the digits and turn to that section.\n\n2\nYou have won.\n", "book.txt")
    assert outcome(take(started(path), *offered(started(path)))) == "computed"
    write('[links]\n1 = ["2"]\n', "book.answers.toml")
    assert outcome(take(started(path), *offered(started(path)))) == "win"


def test_a_link_for_later_is_taken_where_the_answers_say_by_those_who_were_told(write):
    sections = [
        "1\nTo listen, turn to 2. To go on, turn to 3.",
        "2\nWhen you are next offered wine, turn to 4. Now turn to 3.",
        "3\nWine comes. Turn to 1.",
        "4\nYou have won.",
    ]
    path = write("\n\n".join(sections), "book.txt")
    write('[links]\n3 = ["4"]\n', "book.answers.toml")
    told, untold = started(path), started(path)
    told.choose(1)
    told.choose(1)
    untold.choose(2)
    assert [[option.link for option in game.choices] for game in (told, untold)] == [["1", "4"], ["1"]]


def test_a_declared_death_is_an_ending_for_a_reader_with_no_way_on(write):
    path = write("## a\n`if has(rope)` [Climb](#end) \n" + END)
    assert outcome(started(path)) is None
    write('deaths = ["a"]\n', "book.answers.toml")
    assert outcome(started(path)) == "lose"
