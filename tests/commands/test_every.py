"""`solve --every`."""

import pytest

BOOK = """
    ```rules
    skills = build(1, of=[SWIM, CLIMB])
    luck = stat("Luck", start=roll("d2"))
    ```

    ## 1
    `if roll("d8") <= luck + 4 * has(SWIM): win()`

    `lose()`
"""


@pytest.mark.slow
def test_each_build_and_each_skill_is_weighed(write, run, run_json):
    table = run_json("solve", write(BOOK), "--every")
    odds = {(one["build"], one["rolled"]["luck"]): one["lower"] for one in table["characters"]}
    assert odds == pytest.approx(
        {("SWIM", 1): 5 / 8, ("SWIM", 2): 6 / 8, ("CLIMB", 1): 1 / 8, ("CLIMB", 2): 2 / 8}
    )
    assert (table["skills"][0]["skill"], table["skills"][0]["gain_lower"]) == ("SWIM", pytest.approx(0.5))
    assert not table["as_read"]
    said = " ".join(run("solve", write(BOOK), "--every").stdout.split())
    assert said.startswith("1 of the 2 builds has a fair chance (50% or more).")
    assert "68.8% 100% SWIM" in said and "-50.0 18.8% 68.8% 68.8% CLIMB" in said


def test_one_build_has_a_row_for_each_roll(write, run):
    said = " ".join(run("solve", write(BOOK), "--every", "--build", "climb").stdout.split())
    assert said.endswith("odds rolled by luck 25% 50% 2 12.5% 50% 1")


def test_a_table_behind_an_unread_sentence_says_that_it_is_as_read(write, run, run_json):
    book = write(BOOK.replace("## 1\n", '## 1\n    `unread("Eh?", luck)`\n\n'))
    assert run("solve", book, "--every").stdout.startswith("As read, 1 of the 2 builds")
    table = run_json("solve", book, "--every")
    assert (table["as_read"], [one["text"] for one in table["rests_on"]]) == (True, ["Eh?"])


def test_it_gives_no_mean_and_no_fraction(write, run):
    assert run("solve", write(BOOK), "--every", "--exact").exit_code == 2
