import re

import pytest

import turnto
from tests.play.books import CARAVAN, FERRY, RIDDLE

BUILD = ("--build", "CUNNING,SWORDPLAY")


@pytest.fixture
def ferry(write):
    return write(FERRY)


def test_the_languages_own_sample_plays_as_written(shared, write):
    sample = re.search(r"````markdown\n(.*?)````", (shared / "language.md").read_text("utf-8"), re.DOTALL)
    game = turnto.play(write(sample[1]), build="AGILITY,CUNNING", rolls=[6, 3, 4])
    assert (game.section, len(game.choices), game.sheet["gold"]) == ("gate", 3, 4)
    game.choose(2)
    assert (game.section, game.sheet["gold"]) == ("ditch", 6)
    game.choose(1)
    assert len(game.choices) == 3  # The toll can now be paid, and the ditch is searched.
    game.choose(2)
    assert (game.ending, game.sheet["life"], game.choices) == ("lose", 0, [])
    assert game.undo()
    game.choose(1)
    assert (game.section, game.ending, game.sheet["gold"]) == ("top", "win", 1)


def test_the_jailbreak_manuscript_plays_unedited(shared):
    game = turnto.play(shared / "manuscripts/jailbreak.txt", build="ROGUERY,SWORDPLAY,CHARMS,FOLKLORE")
    assert game.sheet["ROGUERY"] is True and game.sheet["SPELLS"] is False

    def take(words):
        (number,) = (at for at, text in enumerate(game.choices, 1) if re.search(words, text))
        game.choose(number)

    assert len(game.choices) == 1  # With ROGUERY, its choice is compulsory.
    for section in (2, 29, 10, 12):
        take(rf"\b{section}\b")
    # SWORDPLAY is no help in the kitchen without a sword.
    assert (game.section, game.sheet["life"], game.sheet["sword"]) == ("12", 4, False)
    for section in (18, 33, 35):
        take(rf"\b{section}\b")
    assert (game.prompt, game.ending, game.unread) == ("Section 35 is not written yet.", None, [])


def test_json_gives_the_place_the_choices_and_the_sheet(ferry, run_json):
    result = run_json("play", ferry, *BUILD, "--choices", "1", "--rolls", "4")
    assert (result["section"], result["ending"], result["choices"]) == ("shed", None, ["Return to the jetty"])
    skills = {"AGILITY": False, "CHARMS": False, "CUNNING": True, "SWORDPLAY": True}
    assert result["sheet"] == {"life": 6, "gold": 4, "pepper": True, **skills}


def test_the_sheet_has_words_lists_truths_and_counters_but_nothing_hidden(write):
    sheet = turnto.play(write(CARAVAN), build="scout", choices=[1], rolls=[2]).sheet
    assert (sheet["mount"], sheet["packs"], sheet["days"], sheet["water"]) == ("camel", [1, 2, 0], 2, 8)
    assert sheet["rested"] is False and sheet["compass"] is True
    assert "raider" not in sheet


def test_choices_left_at_the_ending_are_ignored(ferry, run_json):
    result = run_json("play", ferry, *BUILD, "--set", "fare=1", "--choices", "1,9,9")
    assert (result["section"], result["ending"], result["sheet"]["gold"]) == ("shore", "win", 3)


def test_the_same_seed_gives_the_same_game_and_another_may_not(ferry):
    def fight(seed):
        return turnto.play(ferry, build="CHARMS,CUNNING", seed=seed, choices=[2, 1, 1]).text

    assert fight(1) == fight(1)
    assert len({fight(seed) for seed in range(5)}) > 1


def test_undo_brings_back_the_same_luck(ferry):
    game = turnto.play(ferry, build="CHARMS,CUNNING", choices=[2, 1])
    first = game.text
    assert game.undo()
    game.choose(1)
    assert game.text == first
    assert [game.undo() for _ in range(3)] == [True, True, False]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((*BUILD, "--choices", "7"), "no choice 7 in section jetty"),
        ((*BUILD, "--choices", "x"), "not the number of a choice"),
        ((*BUILD, "--choices", "1", "--rolls", "7"), "from 1 to 6"),
        ((*BUILD, "--rolls", "a"), "numbers with commas"),
        (("--build", "CUNING,CHARMS"), "Did you mean CUNNING"),
        (("--choices", "1"), "--build"),
    ],
)
def test_unusable_input_is_named(ferry, run, words, message):
    result = run("play", ferry, *words)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize("mode", [("--json",), ("--plain",), ("--choices", "")])
def test_a_failed_assertion_is_an_error_with_its_place(write, run, mode):
    book = write('```rules\nn = roll("d2")\n```\n\n## a\n`assert n > 2, "Too few."`\n\n`win()`\n')
    result = run("play", book, *mode)
    assert result.exit_code == 2
    assert re.search(r"book\.md:6.*section a.*Too few", result.stderr)


def test_scripted_play_reports_an_unread_effect_and_answers_an_unread_condition(write):
    book = write(CARAVAN)
    game = turnto.play(book, build="HAGGLING", seed=1, choices=[2, 1, 1, 1, 1])
    assert (game.choices, game.unread) == (["Yes", "No"], ["Drink as the omens allow."])
    game.choose(1)
    assert game.sheet["gold"] == 4
    game.undo()
    game.choose(2)
    assert game.sheet["gold"] == 3


def test_scripted_play_reports_every_unread_effect(write, run):
    rules = '```rules\nn = stat("n", start=1)\n```\n\n## a\n`unread("One.", n); unread("Two.", n); win()`\n'
    assert re.search(r'"One\.".*"Two\.".*won', run("play", write(rules), "--choices", "").stdout, re.DOTALL)


def test_a_computed_link_takes_a_section_and_a_later_link_can_be_turned_to(write):
    book = write(RIDDLE, "riddle.txt")
    assert turnto.play(book, choices=[1, 1, 4]).ending == "win"
    assert turnto.play(book, choices=[1, 2, "turn to 4"]).ending == "win"
    with pytest.raises(turnto.BookError, match="cannot turn to 5"):
        turnto.play(book, choices=[1, "turn to 5"])


def test_plain_play_asks_for_a_character_and_stops_when_input_ends(ferry, run):
    result = run("play", ferry, "--plain", "--rolls", "6", typed="1 3\nnonsense\n2\nsheet\nundo\n")
    assert result.exit_code == 0
    for words in (
        "2 of these skills",
        "Type the number",
        "[Roll d6: 6]",
        "gold: 6",
        "Skills: AGILITY, CUNNING",
    ):
        assert words in result.stdout
    assert result.stdout.count("2. Rummage in the shed") == 2


def test_plain_play_takes_hot_keys_and_changes_to_the_sheet(write, run):
    typed = "2\ns\nu\nu\nu\n1\nwater = 2, -compass\n2\nsheet\n1\n"
    result = run("play", write(CARAVAN), "--plain", "--build", "The Scout", "--seed", "1", typed=typed)
    for words in ("Cross the waste", "@ . ~ .", "Water: 2 of", "Lost: compass", "You have won."):
        assert words in result.stdout


def test_a_piped_number_passes_over_an_unread_effect(write, run):
    typed = "2\n1\n1\n1\n1\n2\n1\n"
    assert (
        "You have won."
        in run("play", write(CARAVAN), "--build", "HAGGLING", "--seed", "1", typed=typed).stdout
    )


def test_dice_that_go_into_hidden_state_are_not_shown(write):
    game = turnto.play(write(CARAVAN), build="HAGGLING", choices=[2])
    assert "Roll" not in game.text
    game.choose(1)
    assert "Roll 2d2" in game.text


def test_a_book_cannot_command_the_terminal(write, run):
    book = write('## a\n`say("Red \\x1b]0;x\\x07 \\x9b31m [bold]ink")`\n\n`win()`\n')
    shown = run("play", book, "--plain").stdout
    assert "[bold]ink" in shown
    assert not re.search("[\x07\x1b\x9b]", shown)


def test_hints_give_each_choices_odds(ferry, run):
    shown = run("play", ferry, "--build", "AGILITY,CHARMS", "--hints", "--choices", "").stdout
    assert "1. Cross by the weir (100% to win)" in shown
