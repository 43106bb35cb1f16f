"""The bundled stories, and the manuscript whose system they share."""

import random
import re

import docx
import pytest

from turnto import check, play, read
from turnto.manuscript.text import paragraphs_in


@pytest.mark.parametrize(("name", "least"), [("jailbreak", 40), ("forest-contest", 15), ("city-hub", 80)])
def test_a_story_has_no_unread_rule(name, least):
    report = check(name, time=0)
    assert report.sections >= least
    assert not report.findings


def test_jailbreak_is_faultless():
    report = check("jailbreak")
    assert not report.undecided and all(one.severity == "note" for one in report.findings)


@pytest.mark.parametrize(("revised", "winners"), [("false", 369), ("true", 480)])
def test_the_revised_contest_lets_more_characters_win(run_json, revised, winners):
    assert run_json("builds", "forest-contest", "--set", f"revised={revised}")["can_win"] == winners


@pytest.mark.parametrize(("goal", "winners", "passed"), [("37", 285, ["1"]), ("35", 45, ["1", "33"])])
def test_the_manuscript_gives_its_reference_answers(run_json, shared, goal, winners, passed):
    result = run_json("builds", shared / "manuscripts/jailbreak.txt", "--goal", goal)
    assert (result["can_win"], [name for name in result["mandatory"] if name != goal]) == (winners, passed)


def test_the_manuscript_plays_unedited(shared):
    book = read(shared / "manuscripts/jailbreak.txt")
    assert not book.compiled.findings

    def life_after_the_kitchen(takes_sword):
        # Fight the guards bare-handed, then push through the kitchen.
        game = play(book, build="SWORDPLAY,UNARMED COMBAT,ARCHERY,AGILITY")
        for words in ("14", "7", "24", "sword" if takes_sword else "Leave", "29", "10", "12"):
            game.choose(
                1 + next(at for at, text in enumerate(game.choices) if re.search(rf"\b{words}\b", text))
            )
        return game.sheet["life"]

    assert (life_after_the_kitchen(True), life_after_the_kitchen(False)) == (6, 4)


def test_city_hub_typed_in_word_plays_the_same(tmp_path):
    book, document = read("city-hub"), docx.Document()
    for paragraph in paragraphs_in(book.manuscript.introduction):
        document.add_paragraph(paragraph.prose())
    for section in book.manuscript.sections:
        document.add_paragraph(section.name + " ☐" * section.tickboxes)
        for paragraph in paragraphs_in(section.body):
            document.add_paragraph(paragraph.prose().replace("'", "’"))
    document.save(tmp_path / "vell.docx")
    typed = read(tmp_path / "vell.docx")
    skills = [
        name.strip("[] ").replace("_", " ")
        for name in re.search(r"of=(.*?\])", book.readings.setup)[1].split(",")
    ]
    luck, seen = random.Random(1), set()
    for _ in range(40):
        build = ",".join(luck.sample(skills, 4))
        games = [play(book, build=build), play(typed, build=build)]
        while games[0].choices:
            choice = luck.randint(1, len(games[0].choices))
            for game in games:
                game.choose(choice)
            first, second = (
                (g.section, g.sheet, g.ending, [text.replace("’", "'") for text in g.choices]) for g in games
            )
            assert first == second
            seen.add(games[0].section)
    assert len(seen) > 70
