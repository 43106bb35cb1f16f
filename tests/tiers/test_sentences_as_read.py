"""Books in plain prose, whose sentences read differently in each tier."""

import pytest

import turnto
from turnto.api import book as book_module

CARD = """
    Your STAMINA is written on the card in the box. If your STAMINA falls to zero, you are dead.

    1
    A bramble catches you. Lose 1 STAMINA point. To climb, turn to 2. To dig, turn to 3.

    2
    You have won.

    3
    Your adventure ends here.
"""
DICE = """
    1
    Roll as many dice as you have told lies. If any shows a six, turn to 2. If none does, turn to 3.

    2
    You have won.

    3
    Your adventure ends here.
"""


def test_an_unread_start_is_the_doubt_and_not_the_sentences_that_use_it(write, run_json):
    book = write(CARD, "book.txt")
    odds = run_json("solve", book)
    assert (odds["as_read"], [one["kind"] for one in odds["rests_on"]]) == (1, ["start"])
    report = run_json("check", book)
    assert "a reader can win" in report["as_read"][0]
    assert [one["kind"] for one in report["to_prove"]] == ["start"]


def test_the_links_behind_an_unread_roll_are_equally_likely(write):
    odds = turnto.solve(write(DICE, "book.txt"))
    assert (odds.lower, odds.upper, odds.as_read) == (0, 1, pytest.approx(0.5))
    assert {(one.kind, one.section) for one in odds.rests_on} >= {("roll", "1")}


def test_a_check_with_no_time_compiles_only_the_tier_that_is_shown(write, monkeypatch):
    calls, lower_book = [], book_module.lower_book
    monkeypatch.setattr(book_module, "lower_book", lambda *given: calls.append(1) or lower_book(*given))
    turnto.check(write(CARD, "book.txt"), time=0)
    assert len(calls) == 1


def test_a_system_that_does_not_exist_is_refused(write, run):
    result = run("check", write(CARD, "book.txt"), "--system", "no-such-system")
    assert (result.exit_code, "no-such-system" in result.stderr) == (2, True)
