"""A table with a slot for each state gives the odds that a hashed one does."""

import numpy as np
import pytest

from tests.generated import random_book
from tests.odds.books import dice_book, maze_book, rules_book
from tests.odds.test_agreement import assert_agrees, seeds
from turnto.api.book import read
from turnto.odds.model.goal import aim, first_state
from turnto.odds.model.model import model_of
from turnto.odds.search.budget import Budget
from turnto.odds.search.search import Engine, Search
from turnto.program.goal import Goal

INFINITE = float("inf")
CLIMB = """\
height = -3
while -40 < height < 40 and sum(ropes) < 6:
    if choose([True, False]):
        ropes[roll("d3") - 1] = roll("d3") - 1
    height += roll("d5") - 3 - floor
if height > 0: win()
lose()"""


def searched(program, *, numbered=True, pause_at=INFINITE):
    model = model_of(aim(program, Goal()))
    engine = Engine(model)
    if not numbered:
        engine.numbering = None
    search, key = Search(engine, Budget(None, None)), model.key(first_state(model.program, None))
    search.solve(key, INFINITE, pause_at)
    assert bool(search.s["numbering"]) == numbered
    return search, key


@pytest.fixture
def early(monkeypatch):
    """Numbers the table of even a tiny game, once a few states are in it."""
    monkeypatch.setattr("turnto.odds.search.search._FIRST_SLOTS", 8)
    monkeypatch.setattr("turnto.odds.search.search._SPARSE_IF_SMALL", 50_000)


@pytest.mark.parametrize("book", ["duel", "climb"])
def test_each_state_is_in_the_slot_that_its_number_gives(early, program_of, book):
    setup = 'ropes = [0] * 3\nfloor = stat("floor", start=1, high=9)'
    program = read(book).program() if book == "duel" else program_of(rules_book(setup, CLIMB))
    (search, root), (hashed, _) = searched(program), searched(program, numbered=False)
    assert (search.states, search.bounds(root).value) == (hashed.states, hashed.bounds(root).value)
    recipe, count = search.engine.numbering.recipe, search.engine.numbering.count
    keys = search._arrays["rows"][: 2 * count : 2] & search.s["key_mask"]
    assert np.count_nonzero(keys) == search.states
    for slot in np.flatnonzero(keys):
        key = int(keys[slot])
        first, *terms = recipe[recipe[(key & search.s["stop_mask"]) - 1] :]
        for mask, shift, step in zip(terms[::3], terms[1::3], terms[2::3], strict=False):
            if not mask:
                break
            first += (key >> shift & mask) * step
        assert first == slot


def test_a_score_that_never_changes_takes_no_slots():
    search, _ = searched(read("duel", settings={"stamina": 60, "foe_stamina": 50, "luck": 12}).program())
    assert search.engine.numbering.count <= 1 + 61 * 51 * 13


@pytest.mark.parametrize("maker", [random_book, maze_book, dice_book])
@seeds(4)
def test_a_numbered_table_equals_the_slow_solver(early, program_of, maker, seed):
    assert_agrees(program_of(maker(300 + seed)))


def test_a_numbered_search_that_is_cut_short_gives_true_bounds():
    settings = {"skill": 10, "stamina": 150, "foe_stamina": 150, "luck": 12}
    program = read("duel", settings=settings).program()
    (whole, root), (search, _) = searched(program, numbered=False), searched(program, pause_at=100_000)
    assert search.states < whole.states
    search.narrow(root, search.budget.began + 0.5)
    found = search.bounds(root)
    assert found.lower <= whole.bounds(root).value <= found.upper
