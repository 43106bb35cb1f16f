"""`turnto explain`"""

import pytest

BOOK = """
    You start with 5 Life Points.

    ## 1
    The wind howls. Add the coil of rope to your possessions. Lose 2 Life Points. Turn to 2.

    ## 2
    `life += 1`

    If you have the rope, cross it off and turn to 3. If you were kind to the goat, turn to 3.

    ## 3
    You have won.
"""


def test_each_sentence_stands_beside_its_rule(write, run):
    rows = [" ".join(line.split()) for line in run("explain", write(BOOK)).stdout.splitlines()]
    assert "Lose 2 Life Points. = life -= 2" in rows
    assert "If you were kind to the goat, turn to 3. ? must turn to 3 if unread()" in rows
    assert "` life += 1" in rows
    assert 'rope (thing): given in 1; tested in 2; lost in 2; also called "the coil of rope".' in rows
    assert "The wind howls." not in rows


def test_one_section_shows_its_story_too(write, run):
    shown = run("explain", write(BOOK), 1).stdout
    assert "The wind howls." in shown and "goat" not in shown


def test_json_has_the_sentences_and_the_index(write, run_json):
    result = run_json("explain", write(BOOK))
    assert [part["section"] for part in result["sections"]] == [None, "1", "2", "3"]
    written, tested, unread = result["sections"][2]["sentences"]
    assert (written["kind"], written["effect"]) == ("written", "life += 1")
    assert (tested["choices"][0]["condition"], tested["choices"][0]["effect"]) == ("has(rope)", "drop(rope)")
    assert (unread["kind"], unread["answer_key"], result["unread"]) == ("unread", "2 If you were kind to", 1)
    assert [(entry["name"], entry["given"], entry["lost"]) for entry in result["index"]] == [
        ("rope", ["1"], ["2"])
    ]


@pytest.mark.parametrize("section", ["9", "8"])
def test_a_section_that_is_not_there_is_refused(write, run, section):
    result = run("explain", write("## 1\nTurn to 8.\n\n## 2\nThe end."), section)
    assert result.exit_code == 2 and section in result.stderr


def test_a_book_with_a_mistake_is_still_explained(write, run):
    result = run("explain", write("## 1\n`gain(`\n\nNote the keyword Owl, \u202eplease. You have won."))
    assert (
        "gain(Owl)" in result.stdout
        and "1 mistake" in " ".join(result.stdout.split())
        and "\u202e" not in result.stdout
    )


def test_only_a_way_that_has_a_rival_is_shown_as_otherwise(write, run):
    book = "## 1\nProceed to 2.\n\n## 2\nIf you have a rope, turn to 3. If not, turn to 1.\n\n## 3\nThe end."
    rows = [" ".join(line.split()) for line in run("explain", write(book)).stdout.splitlines()]
    assert "Proceed to 2. = turn to 2" in rows
    assert "If not, turn to 1. = otherwise turn to 1" in rows
