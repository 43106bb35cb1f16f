"""On generated books, the solver equals its slow twin, and native code plays as the interpreter does."""

import os
import random
from itertools import product

import pytest

from tests.generated import random_book, system_book
from tests.odds.books import dice_book, maze_book
from tests.odds.slow import Slow, totals
from turnto.odds.model.goal import MAY_WIN, at_random
from turnto.odds.search import cycles, search
from turnto.odds.simulate import Runner, job_for, run_job, summary
from turnto.odds.solve import solve_program
from turnto.play.characters import every_build
from turnto.play.dice import Dice, seeded
from turnto.play.game import Fault, Game
from turnto.program.expression import evaluate
from turnto.program.fold import fold
from turnto.program.goal import Goal
from turnto.program.program import Ask, Choice, Ending, Pick, Unread
from turnto.program.totals import ways_to_roll

MORE = int(os.environ.get("TURNTO_TEST_SCALE", 1))


def seeds(count):
    return pytest.mark.parametrize("seed", range(count * MORE))


def characters(program):
    return list(every_build(program)) or [None]


def assert_agrees(program, goal=None):
    twins = [Slow(program, goal, character) for character in characters(program)]
    lower, upper = (max(twin.chance(may_win) for twin in twins) for may_win in (0, 1))
    odds = solve_program(program, goal=goal, advice=True)
    assert lower - 1e-10 <= odds.lower <= lower
    assert upper <= odds.upper <= upper + 1e-10
    assert solve_program(program, goal=goal, exact=True).fraction == (lower if lower == upper else None)


@seeds(15)
def test_best_play_equals_the_slow_solver(program_of, seed):
    assert_agrees(program_of(random_book(10 + seed)))


@seeds(5)
def test_packs_shops_and_standing_rules_equal_the_slow_solver(program_of, seed):
    assert_agrees(program_of(system_book(seed)))


@seeds(10)
def test_any_goal_equals_the_slow_solver(program_of, seed):
    rng = random.Random(seed)
    goal = Goal(*(tuple(rng.sample(["s1", "s2", "s3", "grave"], rng.randint(0, 1))) for _ in range(3)))
    assert_agrees(program_of(random_book(1000 + seed)), goal)


@seeds(14)
def test_circles_and_ties_equal_the_slow_solver(program_of, seed):
    assert_agrees(program_of(maze_book(seed)))


@pytest.mark.parametrize("maker", [maze_book, random_book])
@pytest.mark.parametrize("sweeping", [True, False])
@seeds(3)
@pytest.mark.slow
def test_the_way_for_large_components_equals_the_slow_solver(program_of, monkeypatch, maker, sweeping, seed):
    monkeypatch.setattr(search, "_MOST_SMALL", 0)
    if not sweeping:
        monkeypatch.setattr(cycles._Solver, "_swept", lambda *_, patient: False)
    assert_agrees(program_of(maker(100 + seed)))


@seeds(15)
def test_folding_keeps_the_odds(program_of, seed):
    program = program_of(dice_book(seed))
    truth = Slow(program).chance()
    assert Slow(fold(program)).chance() == truth
    assert solve_program(program).value == pytest.approx(truth, abs=1e-13)


@seeds(8)
def test_a_mean_equals_the_slow_solver(program_of, seed):
    # A small risk in each section makes sure that the game ends.
    text = random_book(seed, unread=False).replace("`steps += 1`", "`steps += gold` `if chance(5): end()`")
    program = at_random(program_of(text))
    character = characters(program)[0]
    truth = Slow(program, character=character, counter="steps").mean()
    odds = solve_program(program, character=character, expect="steps")
    assert odds.lower <= truth <= odds.upper
    assert odds.value == pytest.approx(truth, rel=1e-12)
    assert solve_program(program, character=character, expect="steps", exact=True).fraction == truth


@pytest.mark.parametrize("maker", [random_book, maze_book, dice_book])
@seeds(5)
def test_the_best_strategy_achieves_the_value(program_of, maker, seed):
    # The rarest events are made common, so that games end.
    program = program_of(maker(seed).replace("1000000", "20"))
    character = characters(program)[0]
    odds = solve_program(program, character=character)
    games = 4000 if odds.lower > 0 else 10
    result = summary(
        run_job(job_for(program, Goal(), character, best=True, seed=1, games=10**6), games), "best", 1
    )
    assert result.rate == pytest.approx(odds.lower, abs=0.035)


def interpreted(program, character, seed, number):
    """The outcome and its section, and the game. The first is None if it is still going after many choices."""
    game = Game(program, Dice(seeded(seed, number)))
    doubts = []
    for _ in range(200):
        match game.pause:
            case Pick():
                game.pick(character)
            case Choice() if game.choices:
                number = game.dice.face(len(game.choices))
                if not evaluate(game.choices[number - 1].sure, game.state):
                    doubts.append(("unread", game.section))
                game.choose(number)
            case Ask():
                doubts.append(("unread", game.section))
                game.choose(game.dice.face(2))
            case Unread():
                doubts.append(("unread", game.section))
                game.adjust({})
            case _:
                return [*doubts, (outcome_of(game.pause), game.section)][0], game
    return None, game


def outcome_of(pause):
    if isinstance(pause, Fault):
        return "fault" if pause.cause == "assertion" else "endless"
    return pause.outcome if isinstance(pause, Ending) else "dead-end"


@pytest.mark.parametrize("maker", [random_book, dice_book, system_book])
@seeds(12)
def test_native_games_agree_with_the_interpreter(program_of, maker, seed):
    program = program_of(maker(seed))
    character = characters(program)[-1]
    luck = seed * 3**30 - 5
    runner = Runner(job_for(program, Goal(), character, best=False, seed=luck, games=10**6))
    for number in range(12):
        if number == 6 and seed % 3 == 0:
            runner.machine.tune()
        outcome, game = interpreted(program, character, luck, number)
        memory = runner.opening[:]
        tally = runner.play_in(memory, number, number + 1)
        if outcome is None:
            continue
        (site,) = tally.finishes
        assert (site.outcome, site.section) == outcome
        assert (tally.entered, set(+tally.visits), tally.counters) == (
            len(game.trail),
            set(game.trail),
            game.counters,
        )
        assert (site.outcome in MAY_WIN) == bool(summary(tally, "random", luck).undecided)
        for name, value in game.state.items():
            values, slot = value if isinstance(value, tuple) else (value,), runner.playout.slots[name]
            assert tuple(memory[slot : slot + len(values)]) == values, name


def test_the_ways_to_roll_match_counting_every_roll():
    for count, sides, lowest in product(range(1, 5), (1, 2, 6), (0, 1)):
        for keep in range(-count, count + 1):
            assert ways_to_roll(count, sides, keep, lowest) == totals(count, sides, keep, lowest)
