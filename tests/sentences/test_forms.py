"""Each form of sentence, and the rule that it is read as."""

from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sentences.books import around, failures, in_short
from turnto import read

LINES = Path(__file__).with_name("forms.txt").read_text(encoding="utf-8").splitlines()
FORMS = [(text[2:], reading.strip()) for text, reading in pairwise(LINES) if text.startswith("> ")]
WORDS = sorted({word for text, _ in FORMS for word in text.split()})


@pytest.mark.parametrize(("text", "reading"), FORMS, ids=[text[:50] for text, _ in FORMS])
def test_a_form_is_read_as_its_rule_and_compiles(write, text, reading):
    book = read(write(around(text)))
    assert in_short(book) == reading
    assert not failures(book)


def test_every_listed_example_is_read_or_is_only_story(write, shared):
    lines = (shared / "manuscripts/sentences.md").read_text(encoding="utf-8").splitlines()
    rows = [[cell.strip() for cell in line.split("|")] for line in lines if line.startswith("| ")][1:]
    fight = "EEL SKILL 6 STAMINA 9 // "
    before = {
        "Else": "If you have the rope, turn to 2. ",
        "Fight result": fight,
        "Escape": fight,
        "Tickbox": "☐",
    }
    before |= {"Fight modifier": fight, "Roll modifier": "Roll one die. "}
    assert len(rows) > 25
    for _, form, _, example, *_ in rows:
        book = read(write(around(before.get(form, "") + example)))
        assert "?" not in in_short(book), form
        assert in_short(book) or form == "Ending", form


@settings(max_examples=120)
@given(st.lists(st.one_of(st.sampled_from(WORDS), st.sampled_from([text for text, _ in FORMS])), max_size=8))
@pytest.mark.slow
def test_any_jumble_of_rules_compiles_and_gives_each_link_one_exit(tmp_path_factory, parts):
    path = tmp_path_factory.getbasetemp() / "jumble.md"
    path.write_text(around("Go. " + " ".join(parts)), encoding="utf-8")
    book = read(path)
    exits = [
        way.link
        for paragraph in book.readings.sections["1"]
        for sentence in paragraph
        for way in sentence.exits
    ]
    assert exits == [link for _, link in book.manuscript.named["1"].links()]
    assert not failures(book)


def test_a_list_that_is_offered_beside_a_link_is_unread_and_the_link_is_kept(write):
    book = read(write(around("Turn to 14, or you may take any of these: // - Sword // - Rope // Turn to 2.")))
    assert in_short(book).endswith("otherwise 14 | ?unread(...) | ?unread(..., rope) | otherwise 2")
