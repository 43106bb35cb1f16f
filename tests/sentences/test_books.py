"""What is read from a book as a whole: its opening rules, its things, and the author's answers."""

import pytest

from tests.sentences.books import around, failures, in_short
from turnto import check, play, read
from turnto.errors import BookError


def codes(path, severity="warning"):
    return [(one.code, one.section) for one in check(path).findings if one.severity == severity]


def test_the_opening_gives_skills_scores_characters_and_a_limit(write):
    path = write("""
        Pick two skills from this list:

        - CHARMS: small magic.
        - SWORDPLAY: big knives. You need a sword to use this skill.
        - TRACKING

        Roll one die and add 6: this is your SKILL. Your Health starts at 7. You begin with 3 gold and a lamp. You can
        carry no more than two possessions.

        The Scout

        Skills: CHARMS and TRACKING

        Possessions: a sword and 9 gold pieces.

        ## 1
        Lose 1 Health point. If you have TRACKING, turn to 2. Otherwise turn to 2.

        ## 2
        You have won.
    """)
    setup = read(path).readings.setup.splitlines()
    assert "skills = build(2, of=[CHARMS, SWORDPLAY, TRACKING])" in setup
    assert {"needs(SWORDPLAY, sword)", "carry(2)"} <= set(setup)
    sheet = play(path, build="The Scout", rolls=[4]).sheet
    assert (sheet["skill"], sheet["health"], sheet["gold"]) == (10, 6, 9)


def test_a_score_that_is_never_stated_proves_nothing_until_it_is_set(write):
    path = write("""
        ## 1
        If you have 5 or more Life Points, turn to 2. Otherwise turn to 3.

        ## 2
        You have won.

        ## 3
        You have won.
    """)
    report = check(path)
    assert report.undecided and not codes(path)
    assert any("Life Points a reader starts with" in one.message for one in report.findings)
    assert play(read(path, settings={"life": 3}), choices=[1]).section == "3"


def test_sentences_use_the_stats_and_things_that_rules_declare(write):
    path = write("""
        ```rules
        hp = stat("Life Points", start=6)
        ```

        ## 1
        `gain(brass_key)`

        Lose 2 Life Points. If you have the key, turn to 2.

        ## 2
        `win()`
    """)
    assert "stat(" not in read(path).readings.setup
    game = play(path, choices=[1])
    assert (game.sheet["hp"], game.ending) == (4, "win")


@pytest.mark.parametrize(
    ("given", "tested", "is_same"),
    [
        ("his keys", "a bunch of keys", True),
        ("the small brass key", "the brass key", True),
        ("the Potion of Healing", "a healing potion", True),
        ("the iron key", "the brass key", False),
    ],
)
def test_a_thing_keeps_its_identity_when_its_wording_drifts(write, given, tested, is_same):
    path = write(f"""
        ## 1
        Add {given} to your possessions. Turn to 2.

        ## 2
        If you have {tested}, turn to 3. Otherwise turn to 4.

        ## 3
        You have won.

        ## 4
        You have won.
    """)
    assert play(path, choices=[1, 1]).section == ("3" if is_same else "4")
    assert (("never-given", "2") in codes(path)) != is_same


@pytest.mark.parametrize(
    ("story", "warns"), [("Snatching her amulet as proof you run.", False), ("An amulet glints.", True)]
)
def test_a_thing_is_never_given_only_if_no_sentence_could_be_giving_it(write, story, warns):
    path = write(
        f"## 1\n{story} Turn to 2.\n\n## 2\nIf you have the amulet, turn to 3. If not, turn to 3.\n\n## 3\nThe end."
    )
    assert (("never-given", "2") in codes(path)) == warns


def test_means_stands_for_the_sentence_before_it(write):
    book = read(
        write(
            around(
                "It stings. `means: life -= 1` Lose 1 gold. If he is your friend, turn to 2. `means: if has(“ring”)`"
            )
        )
    )
    assert in_short(book) == 'life -= 1 | gold -= 1 | compulsory 2 if has("ring")'


def test_a_mistake_in_means_is_reported_at_its_column(write):
    book = read(write("## 1\nIt stings. `means: lyfe -= 1` You have won.\n"))
    (error,) = [one for one in book.compiled.findings if one.code == "rule-error"]
    assert (error.place.line, error.place.column) == (2, 20)


def test_a_paragraph_with_written_rules_is_not_read(write):
    assert (
        in_short(read(write(around("Lose 2 Life Points. `life -= 1` If you have CHARMS, turn to 2."))))
        == "free 2"
    )


def test_answers_give_meanings_and_wordings_and_go_stale(write):
    path = write(
        around("Lose 2 gold at cards. The ale is strong. Add the lamp to your possessions. Turn to 2.")
    )
    write(
        """
        [means]
        "1 Lose 2 gold" = ""
        "1 The ale" = "life -= 1"
        "1 The mead" = ""

        [same]
        lantern = ["lamp"]
        rope = ["hawser"]
        """,
        "book.answers.toml",
    )
    book = read(path)
    assert in_short(book) == "life -= 1 | gain(lantern) | otherwise 2"
    assert [one.place.line for one in book.readings.findings if one.code == "stale-answer"] == [4, 8]


def test_the_suggested_answer_settles_an_unread_sentence(write):
    path = write(around("The salve will restore 4 Life Points some day. Turn to 2."))
    (note,) = [one for one in read(path).readings.findings if one.code == "unread"]
    write(f'[means]\n"{note.suggestions[0].key}" = ""', "book.answers.toml")
    assert not read(path).readings.findings


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        ("On 1-2 turn to 2; on 4-6 turn to 3.", ["table-gap"]),
        ("On 1-3 turn to 2; on 3-6 turn to 3.", ["table-overlap"]),
        ("On 1-2 turn to 2; on 4-5 turn to 3. Otherwise turn to 4.", []),
    ],
)
def test_gaps_and_overlaps_are_found_in_prose(write, rows, found):
    findings = read(write(around(f"Roll one die. {rows}"))).readings.findings
    assert [one.code for one in findings] == found


def test_a_stat_block_is_a_fight_whose_numbers_can_be_set(write):
    path = write("## 1\nCAVE RAT SKILL 5 STAMINA 4\n\nIf you win, turn to 2.\n\n## 2\nYou have won.")
    (fight,) = read(path).readings.fights
    assert (fight.section, fight.foe) == ("1", "CAVE RAT")
    book = read(path, settings={"cave_rat_stamina": 2, "skill": 12, "stamina": 9, "luck": 0})
    assert play(book, rolls=[6, 6, 1, 1], choices=[1]).ending == "win"


def test_a_book_can_add_phrases(write):
    path = write(around("Shed 2 Life Points. Gain 1 Vigour. Turn to 2."))
    write('[sentences]\nlose = ["shed"]\n\n[sentences.scores]\nvigour = ["Vigour"]', "book.phrases.toml")
    assert in_short(read(path)) == "life -= 2 | vigour += 1 | otherwise 2"


@pytest.mark.parametrize(
    "phrases", ['loose = ["shed"]', 'lose = "shed"', 'lose = [""]', 'scores = {"A b" = ["x"]}']
)
def test_bad_phrases_are_refused(write, phrases):
    path = write(around("Turn to 2."))
    write(f"[sentences]\n{phrases}", "book.phrases.toml")
    with pytest.raises(BookError, match=r"book\.phrases\.toml"):
        check(path, time=0)


def test_in_another_language_a_condition_is_unread_and_a_wish_is_free(write):
    text = "## 1\nSe hai la corda, vai al 2. Se vuoi, vai al 3. Altrimenti vai al 3.\n\n## 2\nFine.\n\n## 3\nFine."
    assert in_short(read(write(text), language="it")) == "?compulsory 2 if unread() | free 3 | otherwise 3"


def test_a_books_words_stay_text_in_its_rules(write):
    book = read(
        write(
            around(
                'If you wish to say "{gold}" \\ or win(), lose 1 gold. Each {life} \\" costs 2 gold to lose.'
            )
        )
    )
    assert not failures(book)
    assert play(book, build="CHARMS,TRACKING").choices[0].startswith("Say '(gold)'")


@pytest.mark.parametrize(
    ("opening", "rolls", "starts"),
    [
        (
            "Your SKILL is 9, your STAMINA is 20 and your LUCK is 8.",
            [],
            {"skill": 9, "stamina": 20, "luck": 8},
        ),
        ("SKILL: 5\n\nSTAMINA: 1d6+10\n\nLUCK: 4", [2], {"skill": 5, "stamina": 12, "luck": 4}),
        ("SKILL: 5\n\nLUCK: 4\n\nTo find your STAMINA, add 3 to the roll of one die.", [2], {"stamina": 5}),
        ("You are armed with a sword and have 3 Provisions and 5 Gold Pieces.", [], {"gold": 5, "meals": 3}),
        ("Your equipment consists of a sword and a purse of 4 gold.", [], {"gold": 4}),
    ],
)
def test_stated_starts_replace_the_usual_ones(write, opening, rolls, starts):
    sections = "## 1\nGo on. Turn to 2.\n\n## 2\nTest your Luck. Lose 1 STAMINA. You have won.\n"
    sheet = play(write(f"{opening}\n\n{sections}"), rolls=rolls).sheet
    assert {name: sheet[name] for name in starts} == starts


@pytest.mark.parametrize(
    "opening",
    [
        "There are three skills: CHARMS, SPELLS and TRACKING. Pick two.",
        "You may have two of the following skills:\n\n- CHARMS\n- SPELLS\n- TRACKING",
    ],
)
def test_the_number_of_skills_may_be_given_in_other_words(write, opening):
    setup = read(write(around("Turn to 2.", f"{opening}\n\n"))).readings.setup
    assert "skills = build(2, of=[CHARMS, SPELLS, TRACKING])" in setup


def test_a_character_with_no_possessions_has_none(write):
    opening = "Choose two skills from CHARMS, SPELLS and TRACKING.\n\nThe Witch\n\nSkills: CHARMS, SPELLS\n\n"
    setup = read(write(around("Turn to 2.", f"{opening}Possessions: none\n\n"))).readings.setup
    assert 'character("The Witch", skills=[CHARMS, SPELLS])' in setup
