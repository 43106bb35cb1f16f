"""Solve a Program for a score: the best mean, the chance of each result, and the worth of each first choice."""

import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import numpy as np

from turnto.compile.builtins.declarations import HIGHEST
from turnto.errors import BookError
from turnto.odds.result import AGREEMENT, ChoiceOdds, Progress
from turnto.odds.scores.score import Contest, ScoreOdds, Spread
from turnto.odds.scores.solver import Solved, Solver
from turnto.odds.scores.spreading import passage
from turnto.odds.scores.table import option_numbered
from turnto.odds.search.budget import Budget, Halt
from turnto.play.characters import Character
from turnto.program.showing import Words

_MOST_LOOKS = 60  # Steps of luck, in looking for the first choice.


def solve_for(
    contest: Contest,
    character: Character | None = None,
    *,
    exact: bool = False,
    strategy: bool = False,
    time: float | None = None,
    memory: float | None = None,
    progress: Progress | None = None,
) -> ScoreOdds:
    """Where the work is cut short, or play can meet something unread, only the score's range bounds the mean."""
    program, score = contest.program, contest.score
    variable = program.variables.get(score.name)
    low, high = (variable.low, variable.high) if variable else (0, math.inf)
    high = math.inf if variable and high == HIGHEST and not variable.capped else high
    if not variable and score.name not in program.counters:  # Only an unconfirmed system declares it.
        return ScoreOdds(-math.inf, math.inf, None, 0, unread=True)
    budget = Budget(time, memory, progress)
    with budget.watching():
        solver = Solver(program, contest.goal, score, budget)
        try:
            solved, build = solver.best_start(character)
        except Halt as halt:
            return ScoreOdds(low, high, None, solver.table.states, stopped=halt.cause)
        table = solved.table
        if table.met_open:
            return ScoreOdds(low, high, None, table.states, unread=True)
        if solved.points == -math.inf:
            raise BookError(f"There is no mean of {score.name}: some games go on changing it for ever.")
        mean, error = solved.shown(solved.points), float(table.known.worth[solved.root, 1])
        error += math.ulp(mean) * bool(error)
        value = mean if 2 * error <= AGREEMENT * max(1, abs(mean)) else None
        odds = ScoreOdds(mean - error, mean + error, value, table.states, build=build)
        try:
            odds = replace(odds, first_choices=tuple(first_choices(solved)))
            odds = replace(odds, spread=spread_of(solved, budget.deadline))
            if strategy:
                from turnto.odds.strategy.summary import strategy_of

                odds = replace(odds, strategy=strategy_of(solved, program))
            if exact:
                from turnto.odds.scores.exact import fraction_of

                odds = replace(odds, fraction=fraction_of(solved))
        except Halt as halt:
            odds = replace(odds, stopped=halt.cause)
    return odds


def spread_of(solved: Solved, until: float) -> Spread:
    found = passage(solved.table, solved.root, until)
    chances = {round(solved.shown(points)): chance for points, chance in found.points.items()}
    return Spread(dict(sorted(chances.items())), found.rest, found.failing)


def first_choices(solved: Solved) -> list[ChoiceOdds]:
    """Where luck comes first, this is the likeliest first choice, with its means averaged over how that falls."""
    table = solved.table
    states = np.array([solved.root])
    masses: np.ndarray = np.ones(1)
    earned: np.ndarray = np.zeros(1)
    met: defaultdict[int, np.ndarray] = defaultdict(
        lambda: np.zeros(2)
    )  # By option: its chance, and its points.
    blocks: defaultdict[int, float] = defaultdict(float)
    with suppress(Halt):
        for _ in range(_MOST_LOOKS):
            leaves = table.leaves(states)
            worth = table.worth_of(leaves)
            is_choice = np.bincount(leaves.owner)[leaves.owner] > 1
            owners, options = leaves.owner[is_choice], leaves.option[is_choice]
            points = earned[owners] + masses[owners] * worth[is_choice]
            for option in np.unique(options).tolist():
                met[option] += masses[owners[options == option]].sum(), points[options == option].sum()
                block = table.expander.options[option][0]
                blocks[block] = max(blocks[block], met[option][0])
            goes_on = ~is_choice[leaves.action] & (leaves.target >= 0)
            owners, weights = leaves.owner[leaves.action[goes_on]], leaves.weight[goes_on]
            states, into = np.unique(leaves.target[goes_on], return_inverse=True)
            earned = np.bincount(into, weights * (earned[owners] + masses[owners] * leaves.amount[goes_on]))
            masses = np.bincount(into, weights * masses[owners])
            if masses.sum() < 1e-9:
                break
    if not blocks or masses.sum() >= 1e-9:
        return []
    likeliest = max(blocks, key=blocks.__getitem__)
    found = []
    for number, (mass, points) in sorted(met.items(), key=lambda pair: -round(pair[1][1] / pair[1][0], 9)):
        index, option = option_numbered(table, number)
        if index == likeliest and option.offered and math.isfinite(points):
            text = "".join(piece.text for piece in option.text if isinstance(piece, Words))
            mean = solved.shown(points / mass)
            found.append(ChoiceOdds(table.model.program.blocks[index].section, text, mean, mean))
    # A choice among things that luck dealt is no one choice.
    return [] if any(one.choice.count("…") for one in found) else found
