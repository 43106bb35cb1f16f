"""`turnto check`, from the file to what is printed."""

import json
import shutil
from pathlib import Path

import pytest

import turnto

LIGHTHOUSE = Path(__file__).parents[2] / "examples/lighthouse.txt"
REFERENCES = [
    "jailbreak.txt",
    "pdf-dump.txt",
    "windows-draft.txt",
    "riddle.txt",
    "scan.txt",
    "ponte.it.md",
    "links.twee",
]


def faults(report):
    return [
        (each["code"], each["section"], each["target"])
        for each in report["findings"]
        if each["severity"] != "note"
    ]


def notes(report, code):
    return [each for each in report["findings"] if each["code"] == code]


@pytest.mark.parametrize("name", REFERENCES)
def test_a_reference_manuscript_gives_exactly_its_counts_and_findings(shared, run_json, name):
    expected = json.loads((shared / "manuscripts/expected.json").read_text(encoding="utf-8"))[name]
    report = run_json("check", shared / "manuscripts" / name)
    assert (report["sections"], report["links"]) == (expected["sections"], expected["links"])
    wanted = [(each["code"], each["section"], each.get("target")) for each in expected["findings"]]
    assert sorted(faults(report), key=str) == sorted(wanted, key=str)


def test_the_example_shows_its_planted_faults(run_json):
    report = run_json("check", LIGHTHOUSE, "--time", 0)
    assert faults(report) == [
        ("missing-section", "4", "41"),
        ("trap", "6", None),
        ("dead-end", "13", None),
        ("unreachable", "14", None),
    ]
    missing = report["findings"][0]
    assert (missing["line"], missing["page"], missing["route"]) == (34, None, ["1", "5", "4"])
    assert "Did you mean 14?" in missing["message"]


def test_the_library_finds_the_same(run_json):
    printed = run_json("check", LIGHTHOUSE, "--time", 0)["findings"]
    report = turnto.check(turnto.read(LIGHTHOUSE), time=0)
    assert [finding.message for finding in report.findings] == [finding["message"] for finding in printed]


def test_every_quote_stands_in_the_book(run_json):
    words = " ".join(LIGHTHOUSE.read_text(encoding="utf-8").split())
    assert all(
        each["quote"] and each["quote"] in words
        for each in run_json("check", LIGHTHOUSE, "--time", 0)["findings"]
    )


@pytest.mark.parametrize(
    ("last", "options", "code"),
    [
        ("You have won.", ["--strict"], 0),
        ("Hm.", [], 0),
        ("Hm.", ["--strict"], 1),
        ("Turn to 9.", [], 1),
        ("Hm.", ["--from", "7"], 2),
    ],
)
def test_the_exit_code_says_how_bad_it_is(write, run, last, options, code):
    assert run("check", write(f"1\nTurn to 2.\n2\n{last}", "a.txt"), "--time", 0, *options).exit_code == code


def test_an_error_that_rests_on_a_repair_is_a_warning(write, run_json):
    (missing,) = notes(run_json("check", write("1\nTurn to l9.", "a.txt"), "--time", 0), "missing-section")
    assert (missing["target"], missing["severity"]) == ("19", "warning")


def test_the_printed_answers_settle_their_findings(tmp_path, run_json):
    book = Path(shutil.copy(LIGHTHOUSE, tmp_path))
    (tmp_path / "lighthouse.answers.toml").write_text(
        'deaths = [13]\naccept = ["trap 6", "unreachable 14", "missing-section 4 41"]'
    )
    assert run_json("check", book, "--time", 0)["findings"] == []


def test_an_answered_link_counts_and_is_followed(write, run_json):
    book = write("1\nAdd the bells and turn to that section.\n5\nTurn to 6.\n6\nYou have won.", "a.txt")
    answers = write("[links]\n1 = 5", "other.toml")
    assert run_json("check", book, "--time", 0)["links"] == 1
    report = run_json("check", book, "--time", 0, "--answers", answers)
    assert (report["links"], report["findings"]) == (2, [])


def test_answers_that_no_longer_fit_are_reported_at_their_lines(write, run_json):
    write(
        'start = 8\nwins = [9]\naccept = ["missing-section 1 4", "dead-choice 1 2"]\n[links]\n1 = [7]',
        "a.answers.toml",
    )
    stale = notes(
        run_json("check", write("1\nTurn to 2.\n2\nYou have won.", "a.txt"), "--time", 0), "stale-answer"
    )
    assert [each["line"] for each in stale] == [1, 2, 3, 5]


def test_a_goal_is_no_dead_end(write, run_json):
    assert (
        run_json("check", write("1\nTurn to 2.\n2\nHm.", "a.txt"), "--time", 0, "--goal", 2)["findings"] == []
    )


def test_dead_ends_are_printed_as_one_list_with_one_answer(write, run):
    printed = run("check", write("1\nTurn to 2 or 3.\n2\nMud.\n3\nSand.", "a.txt"), "--time", 0).stdout
    assert printed.count("[dead-end]") == 1
    assert printed.index("[no-win]") < printed.index("[dead-end]")
    assert 'deaths = ["2", "3"]' in printed


def test_a_books_escape_codes_never_reach_the_terminal(write):
    from turnto.report.terminal import report_text

    report = turnto.check(write("1\nIf \x1b]0;x\x07 \x9b2J \u202e so, turn to 9.", "a.txt"), time=0)
    printed = report_text(report, "a.txt")
    assert "]0;x" in printed
    assert not any(code in printed for code in ("\x1b]", "\x07", "\x9b", "\u202e"))


def test_no_report_is_written_over_the_book(write, run):
    book = write("1\nYou have won.", "a.txt")
    assert run("check", book, "--time", 0, "--html", book).exit_code == 2
    assert book.read_text() == "1\nYou have won."
