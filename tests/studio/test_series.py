"""A series in the studio: one book in front, checked and played with the rest."""

import pytest
from playwright.sync_api import expect

from tests.series.books import MOOR, SHORE


def faults(parts):
    return [(one["code"], one["section"]) for one in parts["check"]["findings"] if one["severity"] != "note"]


@pytest.mark.slow
def test_a_save_of_any_book_is_followed_and_answers_go_to_the_one_in_front(studio, write):
    shore, moor = write(SHORE, "shore.txt"), write(MOOR, "moor.txt")
    studio.watch(moor)
    assert ("unreachable", "3") in faults(studio.parts)
    assert studio.post("/series", json={"path": str(moor)}).status_code == 422
    assert studio.post("/series", json={"path": str(shore.with_name("none.txt"))}).status_code == 422
    studio.post("/series", json={"path": str(shore)}).raise_for_status()
    parts = studio.follow(lambda parts: len(parts["series"]["titles"]) == 2 and parts["check"]["proved"])
    assert faults(parts) == []
    assert parts["check"]["reached"]["4"] == "yes"

    write(SHORE.replace("3 in The High", "33 in The High"), "shore.txt")
    parts = studio.follow(lambda parts: ("unreachable", "3") in faults(parts))
    assert any(
        one["message"].startswith("The Grey Shore: In section 1") for one in parts["check"]["findings"]
    )

    studio.post("/series", json={"front": 1}).raise_for_status()
    parts = studio.follow(lambda parts: parts["book"]["title"] == "The Grey Shore")
    assert ("missing-section", "1") in faults(parts)
    studio.post(
        "/answer", json={"answers": [{"key": "accept", "value": "unwritten-book 1"}]}
    ).raise_for_status()
    assert "unwritten-book" in shore.with_name("shore.answers.toml").read_text(encoding="utf-8")
    assert studio.post("/series", json={"front": 2}).status_code == 422

    studio.post("/series", json={"remove": True}).raise_for_status()
    assert studio.follow()["series"] == {"titles": ["The High Moor"], "front": 0}


def test_a_series_is_remembered_until_its_books_are_parted(studio, write):
    shore, moor = write(SHORE, "kept-shore.txt"), write(MOOR, "kept-moor.txt")
    other = write("1\nYou have won.\n", "other.txt")

    def reopened(path):
        studio.watch(other)
        studio.watch(path)
        return studio.parts["series"]

    studio.watch(shore)
    studio.post("/series", json={"path": str(moor)}).raise_for_status()
    assert reopened(moor) == {"titles": ["The Grey Shore", "The High Moor"], "front": 1}
    shore.write_bytes(b"")
    assert reopened(moor)["titles"] == ["The High Moor"]
    write(SHORE, shore.name)
    assert reopened(shore) == {"titles": ["The Grey Shore", "The High Moor"], "front": 0}
    studio.post("/series", json={"remove": True}).raise_for_status()
    assert reopened(shore)["titles"] == ["The Grey Shore"]


@pytest.mark.slow
def test_a_book_is_added_and_the_reader_crosses_into_it(page, studio, write, serious_faults):
    shore, moor = write(SHORE, "shore.txt"), write(MOOR.replace("turn to 5.", "turn to 55."), "moor.txt")
    studio.watch(shore)
    page.goto(studio.address)
    page.get_by_role("button", name="Add a book…").click()
    page.get_by_label("Or paste the next book's path").fill(str(moor))
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("[data-code=missing-section]")).to_contain_text("The High Moor:", timeout=60_000)
    assert not serious_faults(page)
    page.locator("[data-code=missing-section]").get_by_role("button", name="Play from here").click()
    page.locator(".turnto-player").get_by_role("button", name="The Grey Shore").last.click(timeout=60_000)
    expect(page.locator(".turnto-player")).to_contain_text("You are at the cairn.", timeout=60_000)
    page.get_by_role("button", name="The High Moor", exact=True).first.click()
    expect(page.locator(".book-name h1")).to_have_text("The High Moor", timeout=60_000)
