"""What `check` and `builds` say as read."""

import shlex

import pytest
from playwright.sync_api import expect

import turnto
from turnto.api import book as book_module

PURSE = """
    ```rules
    gold = stat("Gold", start=5, high=99)
    life = stat("Life", start=5)
    luck = stat("Luck", start=5)
    wits = stat("Wits", start=5)
    ```

    ## 1
    `gain(pebble)` `unread("The fairy does as fairies do.")`

    - `if gold >= 50` [Buy the boat](#2)
    - [Walk](#3)

    ## 2
    [Sail](#3)

    ## 3
    `unread("Too late to matter.", gold)` `win()`
"""
ONE_OF_THREE = """
    ```rules
    skills = build(1, of=[SWIM, CLIMB, FLY])
    ```

    ## 1
    - `if has(SWIM)` [Swim](#2)
    - `if has(CLIMB) and unread()` [Climb](#2)
    - `if has(FLY) and unread()` [Fly](#2)
    - [Give up](#3)

    ## 2
    `win()`

    ## 3
    `lose()`
"""


def as_read(report):
    return [finding for finding in report["findings"] if finding["as_read"]]


def test_a_fault_found_only_as_read_is_the_first_note_and_names_what_it_rests_on(write, run, run_json):
    report = run_json("check", write(PURSE))
    (fault,) = as_read(report)
    assert (fault["code"], fault["severity"], fault["target"]) == ("dead-choice", "note", "2")
    assert [(one["section"], one["text"]) for one in fault["rests_on"]] == [
        ("1", "The fairy does as fairies do.")
    ]
    assert report["findings"][0] == fault and len(report["findings"]) > 1
    assert run("check", write(PURSE), "--strict").exit_code == 0


def test_a_proved_fault_is_not_told_again(write, run_json):
    report = run_json(
        "check", write(PURSE.replace("gold >= 50", "gold >= 500").replace("[Walk]", "`if unread()` [Walk]"))
    )
    faults = [one for one in report["findings"] if one["code"] == "dead-choice"]
    assert [(one["severity"], one["as_read"]) for one in faults] == [("warning", False)]
    assert report["as_read"]


def test_a_fault_that_comes_of_the_assumption_is_told_once_and_as_such(write, run_json):
    book = PURSE.replace("does as fairies do", "doubles your gold").replace(
        "- [Walk]", "- `if gold >= 40` [Hire one](#2)\n    - [Walk]"
    )
    (fault,) = as_read(run_json("check", write(book)))
    assert "depends on what is said of Gold in section 1, which was not understood" in fault["message"]
    assert "no reader can" not in fault["message"]


def test_a_book_is_not_called_unwinnable_for_want_of_an_unread_gift(write, run_json):
    report = run_json(
        "check", write(PURSE.replace("- [Walk](#3)", "- [Walk](#4)") + "\n    ## 4\n    `lose()`\n")
    )
    assert {one["code"] for one in as_read(report)} == {"dead-choice", "undecided"}


def test_a_fault_behind_an_unread_condition_has_a_route_that_can_be_played(write, run, run_json):
    book = write("""
        ## 1
        - `if unread()` [Bluff](#2)
        - [Go round](#4)

        ## 2
        - `if has(rope)` [Climb](#4)

        ## 4
        `gain(rope)` `if visited(4): win()`

        [Back](#1)
    """)
    (fault,) = (one for one in as_read(run_json("check", book)) if one["code"] == "dead-end")
    assert (fault["route"], [one["text"] for one in fault["rests_on"]]) == (["1", "2"], ["Bluff"])
    replay = next(line for line in run("check", book).stdout.splitlines() if "Replay:" in line)
    assert run_json(*shlex.split(replay)[2:])["section"] == "2"


def test_answering_no_to_every_unread_question_is_no_dead_end(write, run_json):
    book = write("## 1\n`if unread()` [Left](#2)\n\n`if unread()` [Right](#2)\n\n## 2\n`win()`\n")
    assert as_read(run_json("check", book)) == []


def test_an_accepted_fault_as_read_is_neither_told_nor_stale(write, run_json):
    write('accept = ["dead-choice 1 2"]', "book.answers.toml")
    codes = {one["code"] for one in run_json("check", write(PURSE))["findings"]}
    assert codes.isdisjoint({"dead-choice", "stale-answer"})


def test_no_reader_can_names_the_readings_behind_it(write, run_json):
    book = """
        1
        If you have the rope, turn to 2. If not, turn to 3.

        2
        You have won.

        3
        Add the rope to your possessions. Add the lamp to your possessions. Turn to 2.
    """
    findings = run_json("check", write(book, "book.txt"))["findings"]
    (fault,) = (one for one in findings if one["code"] == "dead-choice")
    said = ["If you have the rope, turn to 2.", "Add the rope to your possessions."]
    assert [one["text"] for one in fault["readings"]] == said


def test_undecided_is_never_worded_as_no(write, run, run_json):
    said = " ".join(run("builds", write(ONE_OF_THREE)).stdout.split())
    assert said.startswith("At least 1 of 3 characters can win (2 undecided).")
    assert "As read, all 3 characters can win. That is no proof." in said
    assert "0 of 1" not in said
    builds = run_json("builds", write(ONE_OF_THREE))
    assert (builds["can_win"], builds["undecided"], builds["as_read"]["can_win"]) == (1, 2, 3)
    assert [one["text"] for one in builds["rests_on"]] == ["Climb", "Fly"]


@pytest.mark.parametrize("time", [0, 30])
def test_tiers_that_read_alike_are_compiled_once(write, monkeypatch, time):
    calls, lower_book = [], book_module.lower_book
    monkeypatch.setattr(book_module, "lower_book", lambda *given: calls.append(1) or lower_book(*given))
    turnto.check(write(PURSE), time=time)
    assert len(calls) == 1


@pytest.mark.parametrize(("suffix", "mark"), [("svg", 'class="as-read"'), ("dot", "fault as read")])
def test_a_map_marks_a_fault_as_read(write, run, tmp_path, suffix, mark):
    marks = []
    for time in (0, 30):
        run("map", write(PURSE), "-o", tmp_path / f"map.{suffix}", "--time", time)
        marks.append((tmp_path / f"map.{suffix}").read_text(encoding="utf-8").count(mark))
    assert marks[1] == marks[0] + 1


def test_the_report_page_tells_the_tiers_apart_without_colour(write, run, page, tmp_path, serious_faults):
    book = PURSE.replace("- [Walk](#3)", "- `if unread()` [Walk <b>on</b>](#3)")
    run("check", write(book), "--html", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    findings = page.locator(".pane-findings")
    expect(findings.locator(".tier-proved")).to_have_css("border-top-style", "solid")
    expect(findings.locator(".tier-as-read")).to_have_css("border-top-style", "dashed")
    expect(findings.locator(".tier-as-read")).to_contain_text("a reader can win")
    card = findings.locator(".finding.as-read")
    card.get_by_text("What it rests on").click()
    expect(card).to_contain_text("The fairy does as fairies do.")
    expect(page.locator(".flowchart .badge .as-read")).to_have_count(1)
    page.get_by_label("Shade the map by").select_option("Reached: proved or as read")
    expect(page.locator(".glow.reach-as-read")).not_to_have_css("stroke-dasharray", "none")
    page.locator(".flowchart .box[data-section='3']").first.click()
    expect(page.locator(".facts")).to_contain_text("Reachable as read")
    assert not serious_faults(page)
    page.get_by_role("navigation").get_by_role("button", name="Characters").click()
    expect(page.locator(".pane-characters .tier-proved")).to_contain_text("was not decided")
    expect(page.locator(".pane-characters .tier-as-read")).to_contain_text("The book can be won.")


def test_a_link_for_later_is_one_doubt_where_it_is_written(write, run):
    book = write("""
        ## 1
        When you are next offered wine, turn to 4.

        Turn to 2.

        ## 2
        `gain(key)` Turn to 3.

        ## 3
        `lose()`

        ## 4
        `if has(key): win()`

        `lose()`
    """)
    builds = turnto.builds(book)
    assert (builds.undecided, builds.as_read.can_win) == (1, 1)
    assert [one.section for one in builds.rests_on] == [one.section for one in builds.to_prove] == ["1"]
    assert "Replay" not in run("builds", book).stdout
