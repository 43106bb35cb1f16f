import random
import shlex

import pytest

import turnto
from tests.series.books import FIRST, MOOR, SECOND, SHORE, told
from turnto.api.series.book import opened_together
from turnto.series import ranging


def test_the_reference_series_has_its_three_faults_and_no_other(shared, run_json):
    report = run_json("check", *(shared / f"cases/series/{name}.txt" for name in ("amber", "hills")))
    assert told(report, "error", "warning") == [
        ("amber.txt", "missing-section", "4"),
        ("hills.txt", "never-given", "2"),
    ]
    missing, *_, never = report["findings"]
    assert (missing["target"], missing["line"], missing["file"]) == ("40", 19, None)
    assert "Anvil" in never["message"]
    assert ("amber.txt", "unwritten-book", "4") in told(report)
    assert not any(finding["code"] == "unreachable" for finding in report["findings"])


def test_entrances_and_shared_keywords_are_no_fault(world, run_json):
    report = run_json("check", *world())
    assert told(report) == [("shore.txt", "unwritten-book", "1")]
    assert "It will need section 12." in report["findings"][0]["message"]
    assert (report["sections"], report["undecided"]) == (9, 0)
    assert [book["title"] for book in report["books"]] == ["The Grey Shore", "The High Moor"]
    assert "the book can be won" in " ".join(report["proved"])


@pytest.mark.parametrize("title", ["the High Moor", "High Moor", "Book 2", "Book Two"])
def test_a_book_is_known_by_its_title_its_file_or_its_number(world, title):
    report = turnto.check(world(shore=SHORE.replace("The High Moor", title.replace("the", "The"))), time=0)
    assert "moor:3" in [way.target for way in report.graph.ways["shore:1"]]


def test_a_misspelt_title_is_asked_about(world, run_json):
    report = run_json("check", *world(shore=SHORE.replace("High Moor", "Hihg Moor")), "--time", 0)
    assert any("Did you mean The High Moor?" in finding["message"] for finding in report["findings"])


def test_a_slip_in_another_books_number_is_guessed(world, run):
    result = run("check", *world(moor=MOOR.replace("4 in The Grey", "44 in The Grey")), "--time", 0)
    assert result.exit_code == 1
    assert "The Grey Shore has no section 44" in " ".join(result.stdout.split())
    assert "Did you mean 4? Nothing leads there yet." in " ".join(result.stdout.split())


def test_an_island_that_spans_books_is_reported_once(world, run_json):
    shore = SHORE + "\n    5\n    A cave. Turn to 6 in The High Moor.\n"
    moor = MOOR + "\n    6\n    A shaft. Turn to 5 in The Grey Shore.\n"
    report = run_json("check", *world(shore, moor), "--time", 0)
    assert told(report, "warning") == [("shore.txt", "unreachable", "5")]


def test_a_trap_that_spans_books_is_found_from_the_links(world, run_json):
    shore = SHORE.replace("Gain 5 Stamina. Turn to 1.", "Turn to 6 in The High Moor.")
    report = run_json(
        "check", *world(shore, MOOR + "\n    6\n    Turn to 4 in The Grey Shore.\n"), "--time", 0
    )
    assert told(report, "warning") == [("shore.txt", "trap", "4")]
    assert "4 and 6 of The High Moor" in next(
        finding["message"] for finding in report["findings"] if finding["code"] == "trap"
    )


def test_each_book_accepts_findings_by_its_own_names(world, write, run_json):
    books = world(moor=MOOR + "\n    6\n    A shaft. Turn to 1.\n")
    (finding,) = (one for one in run_json("check", *books)["findings"] if one["code"] == "unreachable")
    write('accept = ["unreachable 6"]\n', "shore.answers.toml")
    assert told(run_json("check", *books), "warning") == [("moor.txt", "unreachable", "6")]
    write(finding["answers"][0]["line"], "moor.answers.toml")
    assert told(run_json("check", *books), "warning") == []


def test_what_no_book_gives_is_only_a_note_once_the_author_says_that_there_are_more(saga, write, run_json):
    books = saga(second=SECOND.replace("has(letter)", "has(letter) and has(seal)"))
    assert ("gate.md", "never-given", "gate") in told(run_json("check", *books), "warning")
    write("series = true\n", "gate.answers.toml")
    report = run_json("check", *books)
    assert [one for one in told(report, "warning") if one[0] == "gate.md"] == []
    assert [one for one in told(report) if one[1] == "never-given"] == [("gate.md", "never-given", "gate")]


def test_a_proof_spans_the_books(saga, run_json):
    """The pearl is only for swimmers, and the door only for climbers."""
    report = run_json("check", *saga(second=SECOND.replace("has(letter)", "has(Climbing)")))
    assert ("gate.md", "dead-choice", "gate") in told(report, "warning")


def test_a_replay_that_begins_in_a_later_book_says_so(saga, run, run_json):
    second = SECOND.replace("- [Knock]", "- `if life < 9` [Knock]")
    result = run("check", *saga(second=second))
    block = result.stdout[result.stdout.index("[dead-end]") :]
    words = shlex.split(block.partition("Replay: turnto ")[2].partition("\n")[0].replace("\\", "/"))
    assert words[3:5] == ["--from", "gate"]
    played = run_json(*words)
    assert (played["section"], played["choices"], played["ending"]) == ("gate:gate", [], None)


def test_a_rule_error_is_placed_in_its_own_book(saga, run_json):
    report = run_json("check", *saga(second=SECOND.replace("gain(letter)", "gain(letter")))
    assert {(book, code) for book, code, _ in told(report, "error")} == {("gate.md", "rule-error")}


def test_a_book_with_no_rules_of_its_own_follows_the_first_ones(saga, run_json):
    second = "# The Gate\n\n## gate\n`life -= 5` [On](#hall)\n\n## hall\nYou have won.\n"
    books = saga(second=second)
    assert told(run_json("check", *books), "error", "warning") == []
    assert turnto.play(books, build="Climbing", choices=[1, 1]).sheet["life"] == 1


def test_a_thing_that_only_a_later_book_asks_for_is_read_where_it_is_found(write, run_json):
    one = write("One\n\n1\nYou pick up the brass lantern. Turn to 1 in The Deep Mine.\n", "one.txt")
    mine = "The Deep Mine\n\n1\nIf you have the lantern, turn to 2. If not, turn to 3.\n\n"
    two = write(mine + "2\nYou have won.\n\n3\nYou are dead.\n", "two.txt")
    assert "never-given" not in [code for _, code, _ in told(run_json("check", one, two))]
    assert turnto.play([one, two], choices=[1, 1]).ending == "win"


def test_unrelated_books_are_each_checked_as_they_are_alone(write, run, run_json):
    books = [write(FIRST, "ford.md"), write(SECOND.replace("pearl", "ruby"), "gate.md")]
    together = run_json("check", *books)
    assert together["findings"] == [one for book in books for one in run_json("check", book)["findings"]]
    assert ("gate.md", "never-given", "gate") in told(together)
    assert "each was checked alone" in " ".join(run("check", *books).stdout.split())


def test_bad_lists_of_books_are_refused(world, run, tmp_path):
    shore, moor = world()
    assert "named twice" in run("check", shore, moor, shore).stderr
    assert "one book" in run("check", shore, moor, "--comments", tmp_path / "out.docx").stderr
    assert "None of these books" in run("check", shore, moor, "--set", "toll=3").stderr
    assert run("check", shore, moor, "--from", "moor:9").exit_code == 2
    assert run("check", shore, moor, "--html", moor).exit_code == 2


def test_builds_follow_a_character_from_the_first_book_to_the_last(saga, run_json):
    found = run_json("builds", *saga())
    assert (found["builds"], found["can_win"]) == (2, 1)
    assert found["mandatory"] == ["ford:bank", "ford:isle", "ford:far", "gate:introduction", "gate:gate"]


def cut_book(seed, parts):
    """The same book, whatever the number of parts that it is cut into."""
    rng, titles = random.Random(seed), ["The Red Part", "The Blue Part", "The Green Part"]
    setup = '```rules\nkeywords(Ash, Elm, Oak)\ncoins = stat("Coins", start=1, high=3)\nturns = 0\n```'
    texts = [f"# {title}\n\n{setup}\n" for title in titles[:parts]]
    for number in range(1, 13):
        home, word = (number - 1) % parts, rng.choice(["Ash", "Elm", "Oak"])
        effect = rng.choice(
            [f"gain({word})", f"drop({word})", "coins += 1", "coins -= 1", "turns = 1 - turns"]
        )
        lines = [f"## {number}", f"`{effect}`"]
        for target in (number + 1, rng.randint(1, 12)):
            test = rng.choice(["True", "True", f"has({word})", "not has(Oak)", "coins > 1", "turns == 1"])
            there = (target - 1) % parts
            way = f"Turn to {target}{f' in {titles[there]}' * (there != home)}."
            lines.append(f"`if {test}` {way}" if target <= 12 else "`win()`")
        texts[home] += "\n" + "\n\n".join(lines) + "\n"
    return texts


@pytest.mark.parametrize("seed", range(4))
def test_a_book_cut_into_volumes_proves_as_it_does_whole(write, seed):
    whole = turnto.check(write(cut_book(seed, 1)[0], "whole.md")).proofs
    series = opened_together([write(text, f"part{at}.md") for at, text in enumerate(cut_book(seed, 3))])
    vars(series)["begun_anywhere"] = series  # The whole book has only the one start.
    cut = turnto.check(series).proofs
    reached = {name.partition(":")[2] for name, verdict in cut.reached.items() if verdict == "yes"}
    assert reached == {name for name, verdict in whole.reached.items() if verdict == "yes"}
    assert (cut.choices, cut.builds.can_win) == (whole.choices, whole.builds.can_win)


def test_a_book_that_only_says_the_end_leads_into_its_sequel(write, run_json):
    one = write("Dawn\n\n1\nGet the codeword Ash. Turn to 2.\n\n2\nTHE END\n", "dawn.txt")
    dusk = "Dusk\n\n1\nIf you have the codeword Ash, turn to 2. If not, turn to 3.\n\n"
    two = write(dusk + "2\nYou have won.\n\n3\nYou are dead.\n", "dusk.txt")
    assert told(run_json("check", one, two), "error", "warning") == []
    assert turnto.play([one, two], choices=[1, 1]).ending == "win"


def test_beginning_in_a_later_book_is_no_point_of_no_return(saga, run_json):
    assert ("ford.md", "point-of-no-return", None) not in told(run_json("check", *saga()))


def test_the_short_cuts_for_a_large_series_change_no_finding(world, run_json, monkeypatch):
    books = world(SHORE.replace("The hermit crowns you.", "Roll one die and ponder the omen."))
    usual = run_json("check", *books)
    monkeypatch.setattr(ranging, "LARGE", 0)
    assert run_json("check", *books) == usual


@pytest.mark.parametrize(
    ("name", "codes"), [("iron key", set()), ("brass key", {"stale-answer", "never-given"})]
)
def test_an_answer_joins_the_names_that_two_books_have_for_a_thing(write, world, run_json, name, codes):
    books = world(
        "The Grey Shore\n\n1\nYou may take the iron key. Turn to 1 in The High Moor.",
        "The High Moor\n\n1\nIf you have the picklock, turn to 2. If not, turn to 3.\n\n"
        "2\nYou have won.\n\n3\nYou are dead.",
    )
    write(f'[same]\n"{name}" = ["picklock"]\n', "moor.answers.toml")
    found = {finding["code"] for finding in run_json("check", *books)["findings"]}
    assert found & {"stale-answer", "never-given"} == codes
