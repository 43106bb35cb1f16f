"""What must be unread, or left as story, once the whole book is known."""

import pytest

from tests.sentences.books import around, failures, in_short
from turnto import check, read

FIGHT = "## 1\nRAT SKILL 5 STAMINA 4\n\nIf you win, turn to 2.\n\n## 2\nYou have won.\n"


@pytest.mark.parametrize(
    ("opening", "unread"),
    [
        ("Your SKILL is seven more than half the throw of a die.", ["skill"]),
        ("Deal out 30 points as you see fit to SKILL, STAMINA and LUCK.", ["skill", "stamina", "luck"]),
        ("First comes your Stamina. Three dice will settle it.", ["stamina"]),
        ("| SKILL | LUCK |\n|---|---|\n| 9 | 7 |", ["skill", "luck"]),
        ("Your SKILL is 9. Fate has dealt you a LUCK worth 5.", ["luck"]),
        ("A hit makes you lose 2 STAMINA. To Test your Luck, roll two dice.", []),
        ("Your SKILL shows how well you fence.", []),
        ("Three kings have ruled here, none with much skill.", []),
    ],
)
def test_a_start_in_unknown_words_is_not_left_to_the_kit(write, opening, unread):
    book = read(write(f"{opening}\n\n{FIGHT}"))
    asked = [name for name in ("skill", "stamina", "luck") if f'?", {name})' in book.readings.setup]
    kinds = {sentence.kind for paragraph in book.readings.introduction for sentence in paragraph}
    assert (asked, "unread" in kinds) == (unread, bool(unread))
    assert not failures(book)


@pytest.mark.parametrize("loss", [3, 10])
def test_a_link_for_a_score_of_zero_is_no_dead_choice(write, loss):
    path = write(f"""
        You start with 10 Life Points.

        ## 1
        Lose {loss} Life Points. If your Life Points are now zero, turn to 2. Otherwise turn to 3.

        ## 2
        A hermit revives you. Regain 4 Life Points. Turn to 3.

        ## 3
        You have won.
    """)
    assert [one.code for one in check(path).findings if one.severity != "note"] == []


def test_a_thing_that_the_story_may_also_give_is_not_required(write):
    given = "Add the oar to your possessions. If you give him the oar, turn to 2. To swim, turn to 3."
    assert "free 2 if has(oar)" in in_short(read(write(around(given))))
    told = "An oar lies in the bilge. If you give him the oar, turn to 2. To swim, turn to 3."
    book = around(told).replace("## 2\n", "## 2\nAdd the oar to your possessions.\n")
    assert "?free 2 if has(oar) or unread()" in in_short(read(write(book)))


def test_a_roll_that_cannot_be_compiled_leaves_its_rows_open(write):
    path = write("""
        ```rules
        skill = stat("SKILL", start="fair")
        ```

        ## 1
        Roll two dice and add your SKILL. If the total is 3 or less, turn to 2. If it is 4 or more, turn to 3.

        ## 2
        You are dead.

        ## 3
        You have won.
    """)
    book = read(path)
    assert "rolled = " in in_short(book)
    report = check(book)
    assert [one.code for one in report.findings if one.code not in ("unread", "undecided")] == []
    assert report.proofs.reached == {"1": "yes", "2": "undecided", "3": "undecided"}


@pytest.mark.parametrize(
    "text",
    [
        "You must make either a SKILL or a LUCK roll at Difficulty 14 to slay him. If you are lucky, turn to 2 "
        "immediately. If you are unlucky, read on. // Note the keyword Heron. Turn to 3.",
        "Roll one die. // Score 1-2\tYou die of thirst\tturn to 2 // Score 3-4\tHelp arrives\tturn to 3 // "
        "Score 5-6\tYou drift clear\tturn to 4",
        "Roll two dice. (You can add 2 to the dice roll for a tall hat, and 1 if you have the rope.) If you "
        "roll 7 or less, turn to 2. If you roll 8 or more, turn to 3.",
    ],
)
def test_an_unread_roll_closes_no_link_as_read(write, text):
    report = check(write(around(text)))
    assert [one.message for one in report.findings if one.code == "dead-choice" and one.section == "1"] == []
    as_read = report.as_read.proofs
    assert as_read.reached["2"] == as_read.reached["3"] == "yes"


def test_a_reader_who_declines_an_unread_roll_can_still_leave(write):
    text = (
        "If you want to gamble, decide how much you want to bet, to a maximum of 20 gold, and roll two dice. // "
        "Score 2-4\twin twice your bet // Score 5-12\tlose your bet // When you are ready to leave, put a tick in "
        "the box and turn to 2, unless the box is already ticked, in which case turn to 3.☐"
    )
    sentences = read(write(around(text))).as_read.readings.sections["1"]
    assert [way.condition for own in sentences for one in own for way in one.exits] == ["unread()"] * 2
