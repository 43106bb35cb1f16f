"""Reductions keep the odds and save states, and a steered search keeps its bounds."""

import random

import pytest

from tests.generated import random_book, system_book
from tests.odds.books import dice_book, maze_book, rules_book
from tests.odds.packs import pack_book
from tests.odds.slow import Slow
from tests.odds.test_agreement import characters, seeds
from turnto.odds.model.goal import aim, first_state
from turnto.odds.model.model import model_of
from turnto.odds.search.budget import Budget, Halt
from turnto.odds.search.search import Engine, Search
from turnto.odds.solve import solve_program
from turnto.odds.steering.ladder import Climber, Ladder
from turnto.program.goal import Goal

INFINITE = float("inf")


def in_full(program, may_win=0):
    """Each character's odds, with nothing reduced and nothing dropped."""
    model = model_of(aim(program, Goal()))
    search = Search(Engine(model), Budget(None, None), may_win=may_win)
    keys = [model.key(first_state(model.program, one)) for one in characters(program)]
    return [search.solve(key, INFINITE) and search.bounds(key).value for key in keys]


@seeds(4)
def test_a_reduced_book_equals_the_slow_solver(program_of, seed):
    program = program_of(pack_book(seed, sections=3))
    character = characters(program)[seed % 3]
    truth = Slow(program, character=character).chance()
    assert solve_program(program, character=character, exact=True).fraction == truth


@seeds(16)
def test_a_reduced_book_equals_the_whole_one(program_of, seed):
    program = program_of(pack_book(100 + seed))
    assert solve_program(program).value == pytest.approx(max(in_full(program)), abs=1e-11)


@pytest.mark.parametrize("maker", [pack_book, random_book, system_book, maze_book, dice_book])
@seeds(5)
@pytest.mark.slow
def test_whatever_is_forgotten_the_bounds_hold(program_of, maker, seed):
    program, rng, may_win = program_of(maker(200 + seed)), random.Random(seed), seed % 2
    model = model_of(aim(program, Goal()), reduced=True)
    ladder, names = Ladder(Engine(model)), sorted(model.layout.fields)
    rng.shuffle(names)
    for kept in sorted(rng.choices(range(len(names) + 1), k=2)):
        ladder.add(ladder.flow.forgotten(names[:kept]))
    climber = Climber(ladder, Budget(None, None), may_win)
    for character, truth in zip(characters(program), in_full(program, may_win), strict=True):
        key = model.key(first_state(model.program, character))
        coarse, fine = (climber.probe(height).hope(key, INFINITE) for height in (0, 1))
        assert truth - 1e-9 <= fine <= coarse + 1e-9
        for tolerance in (1, 0.05, 0):
            search = climber.real(tolerance)
            assert search.solve(key, INFINITE)
            found = search.bounds(key)
            assert found.lower - 1e-12 <= truth <= found.upper + 1e-12
            assert found.upper - found.lower <= tolerance + 1e-9


def test_a_relaxed_search_that_is_cut_short_in_a_loop_goes_on_rightly(program_of, monkeypatch):
    rules = "while 0 < x < 9:\n    x += 1 if chance(50) else -1\nif x > 0 and choose([True, False]): win()\nlose()"
    model = model_of(aim(program_of(rules_book("x: range(10) = 3", rules)), Goal()))
    monkeypatch.setattr("turnto.odds.search.search._MOST_SMALL", 0)
    ladder, key = Ladder(Engine(model)), model.key(first_state(model.program, None))
    ladder.add(frozenset())
    probe = Climber(ladder, Budget(None, None), 0).probe(0)
    with pytest.raises(Halt):
        probe.hope(key, until=0)
    assert probe.relaxed.s["component"] >= 0
    assert probe.hope(key, INFINITE) == pytest.approx(1 / 3)


@pytest.mark.parametrize("maker", [pack_book, random_book])
@seeds(4)
def test_a_steered_search_equals_the_full_one(program_of, request, maker, seed):
    program = program_of(maker(300 + seed))
    full = solve_program(program, advice=True)
    request.getfixturevalue("steering")
    odds = solve_program(program, advice=True)
    assert (odds.lower, odds.upper) == pytest.approx((full.lower, full.upper), abs=1e-9)
    assert odds.stopped is None
    if odds.build == full.build:
        for one in odds.first_choices:
            truths = [truth.lower for truth in full.first_choices if truth.choice == one.choice]
            assert any(one.lower - 1e-9 <= truth <= one.upper + 1e-9 for truth in truths)


def chain(setup, rules, last):
    sections = "".join(
        f"## s{number}\n`{rule}` [On](#s{number + 1})\n\n" for number, rule in enumerate(rules)
    )
    return (
        f"```rules\n{setup}\n```\n\n{sections}## s{len(rules)}\n`if {last} and chance(50): win()` `lose()`\n"
    )


def test_gold_that_cannot_be_spent_takes_no_states(program_of):
    text = chain('gold = stat("Gold", start=0, high=5000)', ['gold += roll("d100")'] * 40, "gold >= 10")
    odds = solve_program(program_of(text))
    assert odds.value == pytest.approx(0.5)
    assert odds.states < 20


def test_things_that_only_take_room_are_counted_together(program_of):
    finds = [f"if chance(50): gain(bauble_{letter})" for letter in "abcdefghijklmnop"]
    odds = solve_program(program_of(chain("carry(6)", ["gain(torch)", *finds], "has(torch)")), advice=True)
    assert odds.value == pytest.approx(0.5)
    assert odds.states < 200
    assert {one.choice for one in odds.never_worth_taking} == {"Drop the torch"}


def test_a_trade_that_no_test_asks_about_is_one_value(program_of):
    rules = ['trade = roll("d20")', *['if trade == 7 or trade == 15: luck += 1` `luck -= roll("d2") - 1'] * 6]
    program = program_of(
        chain('trade: range(21) = 0\nluck = stat("Luck", start=3, high=3)', rules, "luck > 0")
    )
    odds = solve_program(program)
    assert odds.value == pytest.approx(Slow(program).chance())
    assert odds.states < 40
