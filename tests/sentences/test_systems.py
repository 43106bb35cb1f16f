"""A book's system: recognised or drafted, confirmed, corrected in its own file, and trusted tier by tier."""

import re
import shutil
from pathlib import Path

import pytest

import turnto
from tests.sentences.books import failures, in_short
from turnto.errors import BookError
from turnto.sentences.systems.files import bundled_names

ROOT = Path(__file__).parents[2]
END = "\n\n## 2\n\nYou have won.\n\n## 3\n\nYou are dead.\n"
RATIOS = ["-11 or less", *(f"{low}/{low + 1}" for low in range(-10, 0, 2)), "0"]
RATIOS += [*(f"+{low}/+{low + 1}" for low in range(1, 11, 2)), "+11 or more"]
RESULTS = "\n".join(
    [
        f"| Random Number | {' | '.join(RATIOS)} |",
        "|---" * 14 + "|",
        *(
            f"| {pick} | "
            + " | ".join(f"{column + pick}/{(12 - column) // 3}" for column in range(13))
            + " |"
            for pick in (*range(1, 10), 0)
        ),
    ]
)
# For each bundled system: a book in our own words, and a call that its fight or its test must come to.
BOOKS = {
    "fighting-fantasy": (
        "Mind the eels. You start with 3 Provisions.\n\n## 1\n\nEEL SKILL 6 STAMINA 4\n\n"
        "If you win, Test your Luck. If you are Lucky, turn to 2. If you are Unlucky, turn to 3.",
        "fight(",
    ),
    "lone-wolf": (
        f"Keep the Random Number Table by you.\n\nCombat Results Table\n\n{RESULTS}\n\n## 1\n\n"
        "Marsh Cat: COMBAT SKILL 12 ENDURANCE 8\n\nIf you win the combat, turn to 4.\n\n## 4\n\n"
        "You must eat a Meal. If you have the Kai Discipline of Tracking, turn to 2. If not, turn to 3.",
        "fight(",
    ),
    "fabled-lands": (
        "You start with 9 Stamina and 16 Shards. You start at 1st Rank.\n\n"
        "Pilgrim: CHARISMA 3, COMBAT 4, MAGIC 2, SANCTITY 6, SCOUTING 3, THIEVERY 1\n\n## 1\n\n"
        "Footpad, COMBAT 2, Defence 5, Stamina 4\n\nIf you win, make a SANCTITY roll at Difficulty 10. "
        "If you succeed, turn to 2. If you fail, turn to 3.",
        "fight(",
    ),
    "virtual-reality": (
        "A Virtual Reality adventure.\n\n## 1\n\n"
        "Lose 2 Life Points. If you have CUNNING, turn to 2. If not, turn to 3.",
        "has(CUNNING)",
    ),
}
DRAFT = f"""Your Grit is as deep as two dice and six will make it. If your Grit falls to 0, you die.

## 1

Lose 9 Grit. Turn to 2.{END}"""
START = "To find your Grit, roll two dice and add 6."


def test_each_bundled_system_has_a_book_here():
    assert sorted(BOOKS) == bundled_names()


@pytest.mark.parametrize("name", BOOKS)
def test_a_bundled_system_is_recognised_and_its_book_compiles(write, run_json, name):
    text, call = BOOKS[name]
    path = write(text + END)
    report = run_json("system", path)
    assert (report["name"], report["confirmed"], report["unread"], report["unstated"]) == (
        name,
        False,
        [],
        [],
    )
    book = turnto.read(path, system=name)
    assert call in in_short(book)
    assert "?" not in in_short(book)
    assert not failures(book)
    assert book.proved.readings == book.readings
    assert book.program()


def test_what_a_recognised_system_adds_is_proved_only_once_it_is_confirmed(write, run):
    path = write(BOOKS["fabled-lands"][0] + END)

    def is_proved(**options):
        book = turnto.read(path, **options)
        assert "fight(" in in_short(book.as_read)
        is_assumed = any(one.kind == "system" for one in book.tiers.assumptions)
        assert ("fight(" in in_short(book.proved)) != is_assumed
        return not is_assumed

    assert not is_proved()
    assert "--write" in run("system", path).output
    assert is_proved(system="Fabled Lands")
    assert "This book follows the rules of Fabled Lands" in run("system", path, "--write").output
    assert is_proved()
    assert "confirm" not in run("system", path).output


@pytest.mark.parametrize("system", [None, "fabled-lands"])
def test_no_choice_is_proved_dead_by_a_ship_that_is_bought_in_unread_words(write, system):
    book = BOOKS["fabled-lands"][0].replace("succeed, turn to 2", "succeed, turn to 4") + (
        "\n\n## 4\n\nIf you buy a ship, write it on the Ship's Manifest.\n\n"
        "If your ship is a galleon, turn to 2. If not, turn to 3."
    )
    report = turnto.check(turnto.read(write(book + END), system=system))
    assert {finding.severity for finding in report.findings} == {"note"}
    assert report.proofs.reached["2"] == "undecided"


def test_an_unread_sentence_may_change_the_authors_own_word(write):
    setup = '```rules\ngold = stat("Gold", start=9)\nmood = stat("Mood", start="calm")\n```\n\n'
    first = "## 1\n\nLose as much Gold as suits you, and write down a new mood. Turn to 4.\n\n"
    test = '## 4\n\n- `if mood == "wild"` [Leap](#2).\n- [Wait](#3).'
    assert turnto.check(write(setup + first + test + END)).proofs.reached["2"] == "undecided"


def test_a_book_can_disown_the_system_that_it_seems_to_follow(write, run_json):
    path = write(BOOKS["virtual-reality"][0] + END)
    assert run_json("system", path, "--system", "none", "--write")["name"] is None
    assert run_json("system", path)["name"] is None


def test_the_books_words_win_over_a_bundled_system_and_its_own_file_over_both(write):
    path = write("You start with 14 Life Points. " + BOOKS["virtual-reality"][0] + END)
    assert "start=14" in turnto.read(path).readings.setup
    write("You start with 7 Life Points.", "book.system.md")
    assert "start=7" in turnto.read(path).readings.setup


def test_a_draft_says_what_it_read_and_what_it_did_not(write, run_json):
    report = run_json("system", write(DRAFT))
    assert (report["name"], report["scores"], report["unstated"]) == (None, ["grit"], ["Grit"])
    assert report["rules"]["book"] == ["If your Grit falls to 0, you die."]
    assert report["unread"] == ["Your Grit is as deep as two dice and six will make it."]


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
@pytest.mark.parametrize("lead", ["", "\uf0b7 ", "1\\) ", "\\- ", "\\*Note\\*: "])
def test_a_sentence_typed_below_a_quotation_replaces_it(write, run, run_json, lead, gap):
    path = write(lead + DRAFT)
    assert len(run_json("system", path, "--write")["unread"]) == 1
    file = path.with_name("book.system.md")
    file.write_bytes(re.sub(r"(?m)^> .*", rf"\g<0>{gap}{START}", file.read_text(encoding="utf-8")).encode())
    report = run_json("system", path)
    assert (report["unread"], report["unstated"], report["rules"]["own"]) == ([], [], [START])


def test_a_rule_added_at_the_end_of_the_file_answers_no_quotation(write, run_json):
    path = write(DRAFT)
    unread = run_json("system", path, "--write")["unread"]
    with path.with_name("book.system.md").open("a", encoding="utf-8") as file:
        file.write("You start with a rope.\n")
    assert run_json("system", path)["unread"] == unread


def test_writing_never_replaces_a_file(write, run):
    path, file, other = write(DRAFT), write(START, "book.system.md"), write(START, "other.md")
    for words in ([], ["--system", "lone-wolf"], ["--system", other]):
        result = run("system", path, "--write", *words)
        assert result.exit_code == 2
        assert "is already there" in " ".join(result.stderr.split())
    assert file.read_text(encoding="utf-8") == START


def test_nothing_is_written_beside_a_bundled_game(run):
    result = run("system", "duel", "--write")
    assert (result.exit_code, "comes with turnto" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (
            f"{START}\n\nGrit ebbs by 3 with the moon.",
            r'book\.system\.md:3: "Grit ebbs by 3 with the moon\."',
        ),
        (f"> Quoted.\n{START}\nAll is well.", r'book\.system\.md:3: "All is well\."'),
        (f"{START}\n\n```rules\nluck = 3\nluck +=\n```", r"book\.system\.md:5"),
        ("---\nversion: 2\n---", "a later version of turnto"),
        ("---\nsystem: lone-fox\n---", 'follows the system "lone-fox", but turnto has only'),
    ],
)
def test_a_mistake_in_the_file_is_named_with_its_place(write, text, error):
    write(text, "book.system.md")
    with pytest.raises(BookError, match=error):
        turnto.read(write(DRAFT)).program()


@pytest.mark.parametrize(
    "words",
    [
        ["check", "--time", "0"],
        ["explain"],
        ["system"],
        ["map"],
        ["builds"],
        ["play"],
        ["solve"],
        ["simulate"],
        ["fights"],
        ["publish"],
        ["questions"],
    ],
    ids=lambda words: words[0],
)
def test_every_command_takes_a_system(write, run, tmp_path, words):
    output = ["-o", tmp_path / ("out.svg" if words[0] == "map" else "out.epub")] * (
        words[0] in ("map", "publish")
    )
    result = run(*words, write(DRAFT), *output, "--system", "lone-fox")
    assert result.exit_code == 2
    assert "There is no system called lone-fox" in result.stderr


@pytest.mark.parametrize("where", ["book.md", "book.system.md"])
def test_a_system_names_the_words_of_its_endings(write, where):
    said = '"The Grey has you" means a death. “The bells ring” means a victory.\n\n'
    sections = (
        "## 1\n\nTurn to 2 or turn to 3.\n\n## 2\n\nThe Grey has you.\n\n## 3\n\nAt last the bells ring!\n"
    )
    write(said, "book.system.md" if where != "book.md" else "unused.md")
    book = turnto.read(write(said * (where == "book.md") + sections))
    assert [section.ending for section in book.manuscript.sections] == [None, "lose", "win"]


def test_explain_shows_the_rules_that_a_system_adds(write, run, run_json):
    path = write(BOOKS["fabled-lands"][0] + END)
    (added,) = run_json("explain", path)["system"]
    assert (added["name"], "def fight(" in added["rules"]) == ("fabled-lands", True)
    assert "Added by the system (fabled-lands)" in run("explain", path).output


def test_every_sentence_that_the_manual_lists_can_stand_in_a_system(write, run_json):
    table = (
        (ROOT / "docs/systems.md").read_text(encoding="utf-8").split("| for | write |")[1].split("\n\n")[0]
    )
    said = [row.split("|")[2].strip() for row in table.splitlines()[2:]]
    write("\n\n".join(said), "book.system.md")
    path = write(f"## 1\n\nWRECKER: DEFENCE 9, DAMAGE 2, VIGOUR 6\n\nIf you win, turn to 2.{END}")
    assert " ".join(run_json("system", path)["rules"]["own"]) == " ".join(said)
    book = turnto.read(path)
    assert "fight(" in in_short(book.proved)
    assert not failures(book)


def test_the_frozen_system_file_still_means_the_same(tmp_path):
    for name in ("system-1.md", "system-1.system.md"):
        shutil.copy(ROOT / "tests/frozen" / name, tmp_path)
    book = turnto.read(tmp_path / "system-1.md").proved
    assert 'stat("Grit", start=roll("2d6") + 6, dies=' in book.readings.setup
    assert in_short(book) == "grit -= 3 | compulsory 2 if has(tin_whistle) | otherwise 3"
    assert [section.ending for section in book.manuscript.sections] == [None, None, "lose", "win"]
    assert {"lamp_oil", "has:tin whistle"} <= book.program().variables.keys()
    assert not book.readings.findings
