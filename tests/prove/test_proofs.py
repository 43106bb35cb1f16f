"""What a check and `builds` promise: replayable routes, honest doubt, and the time kept."""

from itertools import count

import pytest

import turnto
from benchmarks.pack_books import pack_book
from benchmarks.proving_books import forward_book, hub_book
from turnto.program.goal import Goal
from turnto.prove.model import characters as cast
from turnto.prove.queries import time_budget as clock

FORK = """
    ```rules
    skills = build(1, of=[AGILITY, CHARMS, CUNNING])
    character("The Acrobat", skills=[AGILITY])
    ```

    ## fork
    - [Take the road](#inn).
    - `if has(AGILITY)` [Take the cliff](#gate).

    ## inn
    `if roll("2d6") == 11` A pass! `gain(pass_)`

    [Go on](#gate).

    ## gate
    - `if has(pass_) and not has(CHARMS) or has(AGILITY)` [Go in](#home).
    - [Give up](#grave).

    ## grave
    `lose("It is over.")`

    ## home
    `win()`
"""


def codes(report):
    return [finding.code for finding in report.findings if finding.severity != "note"]


def test_a_walkthrough_wins_when_it_is_played(write, run_json):
    path = write(FORK)
    way = run_json("builds", path, "--build", "cunning")["walkthrough"]
    assert way["route"] == ["fork", "inn", "gate", "home"]
    choices, rolls = (",".join(map(str, way[key])) for key in ("choices", "rolls"))
    assert (
        run_json("play", path, "--build", way["build"], "--choices", choices, "--rolls", rolls)["ending"]
        == "win"
    )


def test_a_build_that_cannot_win_has_no_walkthrough(write, run):
    shown = " ".join(run("builds", write(FORK), "--build", "charms").stdout.split())
    assert "2 of 3 characters can win (1 cannot)." in shown
    assert 'who has CHARMS cannot (1 build), and is stopped in section "gate"' in shown
    assert "The Acrobat (AGILITY): can win" in shown
    assert "No winning route was found for charms." in shown


@pytest.mark.parametrize(
    ("goal", "can_win", "mandatory"),
    [
        (Goal(), 2, ("fork", "gate")),
        (Goal(avoid=("inn",)), 1, ("fork", "gate")),
        (Goal(via=("inn",)), 2, ("fork", "inn", "gate")),
        (Goal(via=("grave",)), 0, ()),
        (Goal(("grave",)), 3, ("fork", "gate")),
    ],
)
def test_via_and_avoid_change_who_can_win(write, goal, can_win, mandatory):
    found = turnto.builds(write(FORK), goal=goal)
    assert (found.can_win, found.undecided, found.mandatory) == (can_win, 0, mandatory)


def test_a_goal_that_cannot_be_met_is_unwinnable(write):
    assert codes(turnto.check(write(FORK), goal=Goal(avoid=("gate",)))) == ["unwinnable"]


def test_skills_are_weighed_by_the_builds_that_they_save(write):
    weights = {
        each.skill: (each.sections, each.can_win, each.decisive) for each in turnto.builds(write(FORK)).skills
    }
    assert weights == {"AGILITY": (2, 1, 1), "CHARMS": (1, 0, 0), "CUNNING": (0, 1, 1)}


def test_builds_too_many_to_list_are_left_undecided(write, monkeypatch):
    monkeypatch.setattr(cast, "MOST_BUILDS", 1)
    report = turnto.check(write(FORK.replace("or has(AGILITY)", "and has(CUNNING)")))
    assert (report.proofs.builds.builds, report.proofs.builds.can_win) == (3, 0)
    assert codes(report) == [] and report.undecided


def test_a_route_may_pass_an_unread_effect_on_which_it_does_not_depend(write):
    book = """
        ```rules
        gold = stat("gold", start=0, high=9)
        ```

        ## toll
        `unread("Pay what you think fair.", gold)`

        - `if gold > 3` [Ride](#ditch).
        - [Walk](#home).

        ## ditch
        `assert False, "Thrown."`

        ## home
        `win()`
    """
    report = turnto.check(write(book))
    assert report.proofs.reached == {"toll": "yes", "ditch": "undecided", "home": "yes"}
    assert "assertion" not in codes(report) and report.proofs.builds.can_win == 1


def test_in_a_series_anything_may_come_from_another_book(write):
    path = write("""
        ## door
        - `if has(key)` [Unlock it](#home).
        - `if has(seal)` [Show the seal](#home).
        - [Walk round](#home).

        ## home
        `gain(key)` `win()`
    """)
    assert codes(turnto.check(path)) == ["dead-choice", "never-given"]
    write("version = 1\nseries = true\n", "book.answers.toml")
    report = turnto.check(path)
    assert codes(report) == [] and "never-given" in [finding.code for finding in report.findings]


def test_a_loop_that_spends_a_wide_score_is_not_followed_through_every_value(write):
    book = """
        ```rules
        gold = stat("gold", start=90)
        ```

        ## gift
        - [Take the rope](#stall). `gain(rope)`
        - [Take the lamp](#stall). `gain(lamp)`

        ## stall
        - `if gold >= 1` [Buy a bun](#stall). `gold -= 1`
        - [Work](#stall). `gold += 1`
        - `if gold < 5 and has(rope) and has(lamp)` [Beg](#home).
        - `if gold < 5` [Borrow](#home).

        ## home
        `win()`
    """
    report = turnto.check(write(book))
    assert (codes(report), report.proofs.choices.undecided) == (["dead-choice"], 0)


def test_a_rule_read_from_prose_makes_an_error_a_warning(write):
    book = """
        You start with 3 Life Points.

        1
        The roof falls in. Lose 5 Life Points. If you survive, turn to 2.

        2
        You have won.
    """
    findings = turnto.check(write(book, "book.txt")).findings
    assert [each.severity for each in findings if each.code == "unwinnable"] == ["warning"]


def test_whenever_the_time_runs_out_nothing_false_is_said(write, monkeypatch):
    book = turnto.read(write(FORK))
    whole = turnto.check(book)
    assert (whole.undecided, whole.proofs.out_of_time) == (0, False)
    for ticks in (1, 10, 30, 60, 100, 150, 250, 400):
        monkeypatch.setattr(clock, "monotonic", count().__next__)
        report = turnto.check(book, time=ticks)
        assert set(codes(report)) <= set(codes(whole))
        assert all(verdict in ("undecided", "yes") for verdict in report.proofs.reached.values())
        assert report.undecided or report.proofs.builds.can_win == 2
        assert ticks > 1 or "The time ran out" in " ".join(report.proofs.left)


def test_progress_only_goes_forward(write):
    shares = []
    turnto.check(write(FORK), progress=lambda share, _: shares.append(share))
    assert shares == sorted(shares) and shares[-1] == 1


def test_a_book_with_packs_shops_and_fights_is_wholly_decided(write):
    proofs = turnto.check(write(pack_book(size=80)), time=300).proofs
    assert (proofs.undecided, proofs.sections.yes, proofs.builds.can_win) == (0, 80, 56)


def test_a_book_too_large_to_list_is_wholly_decided_with_short_routes(write):
    planted = forward_book(size=200)
    book = turnto.read(write(planted.text, "book.txt"))
    report = turnto.check(book, time=300)
    assert (report.undecided, report.unread) == (0, 0)
    dead_ends = [finding for finding in report.findings if finding.code == "dead-end"]
    assert dead_ends and {finding.section for finding in dead_ends} <= set(planted.dead_ends)
    assert all(len(set(finding.route)) == len(finding.route) < 60 for finding in dead_ends)


@pytest.mark.parametrize(
    ("way_out", "severity"), [("Turn to The Salt Coast 7.", "note"), ("Turn to 4.", "warning")]
)
def test_a_score_that_only_another_book_can_change_closes_no_choice_for_certain(write, way_out, severity):
    text = f"""
        ```rules
        rank = stat("Rank", start=1)
        ```
        ## 1
        `if rank > 1` [Command](#4)

        [Walk](#2) or [ride](#3).
        ## 2
        {way_out}
        ## 3
        {way_out}
        ## 4
        `win()`
        """
    findings = turnto.check(write(text)).findings
    assert [one.severity for one in findings if one.code == "dead-choice"] == [severity]


@pytest.mark.parametrize(
    ("last", "claim"), [("You are dead.", "a choice and"), ("A door opens.", "a choice except at a dead end")]
)
def test_the_summary_does_not_deny_a_dead_end(write, run_json, last, claim):
    book = f"## 1\nTo rest, turn to 2. To run, turn to 3.\n\n## 2\nYou have won.\n\n## 3\n{last}"
    assert f"no reader is left without {claim}" in run_json("check", write(book))["proved"][0].replace(
        ",", " and"
    )


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("has(arrow) and has(bow)", "with the arrow and the bow"),
        ("not has(arrow) and not has(bow)", "without the arrow and without the bow"),
    ],
)
def test_a_closed_choice_asks_for_a_counted_thing_the_right_way_round(write, test, words):
    book = write(
        "```rules\ncounted(arrow)\n```\n\n## 1\n- [Left](#2). `gain(arrow)`\n- [Right](#2). `gain(bow)`\n\n"
        f"## 2\n- `if {test}` [Shoot](#3)\n- [Run](#3)\n\n## 3\n`win()`\n"
    )
    [finding] = [one for one in turnto.check(book).findings if one.code == "dead-choice"]
    assert f"No reader gets here {words} at the same time." in finding.message


@pytest.mark.slow
@pytest.mark.parametrize("generated", [forward_book, hub_book])
def test_the_benchmarks_books_are_wholly_read(write, generated):
    assert turnto.check(write(generated().text, "book.txt"), time=0).unread == 0
