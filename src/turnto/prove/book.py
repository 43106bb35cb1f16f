"""Prove what can be proved about a book in the time given."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from turnto.compile.compiled import Compiled
from turnto.findings.finding import Finding
from turnto.links.graph import Graph
from turnto.manuscript.manuscript import Manuscript
from turnto.play.characters import Character
from turnto.program.goal import Goal
from turnto.program.program import Program
from turnto.prove.builds import (
    Doomed,
    causes_of,
    counted_builds,
    ready_made_verdicts,
    walkthrough,
    with_mandatory,
)
from turnto.prove.findings.belongings import Belongings
from turnto.prove.findings.caps import Caps
from turnto.prove.findings.dead_choices import DeadChoices
from turnto.prove.findings.dead_ends import stops
from turnto.prove.findings.evidence import Case
from turnto.prove.findings.no_return import points_of_no_return
from turnto.prove.findings.rewards import repeatable_rewards
from turnto.prove.findings.summary import summed_up
from turnto.prove.findings.traps import Traps
from turnto.prove.findings.uncovered_cases import uncovered_cases
from turnto.prove.findings.unwinnable import losers
from turnto.prove.findings.wording import Locals
from turnto.prove.model.characters import Cast
from turnto.prove.proofs import Builds, Proofs, Walkthrough
from turnto.prove.queries.both_readings import Effort, Inquiry
from turnto.prove.queries.questions import Questions
from turnto.prove.queries.time_budget import Clock, Progress
from turnto.prove.queries.winning import Winning


def prove_book(
    manuscript: Manuscript,
    graph: Graph,
    compiled: Compiled,
    findings: Sequence[Finding],
    goal: Goal,
    time: float,
    progress: Progress | None = None,
    effort: Effort = Effort(),  # noqa: B008
    surer: Proofs | None = None,
) -> Proofs:
    """`findings` are those of the links and the rules. The result has them all, and no mistake twice.

    `surer` are the proofs of the same rules with less assumed. What those showed need not be searched for again.
    """
    assert compiled.brief
    clock = Clock(time, progress)
    questions = Questions(compiled.brief, graph, surer.shown if surer else ())
    belongings = Belongings(compiled.brief, compiled, questions.onward, manuscript.answers.series)
    found = [*findings, *belongings.findings(questions.linked)]
    caps, builds, winning = Caps(compiled.brief, belongings, questions.onward), None, None
    with _opened(compiled.brief, manuscript.answers.series, goal, clock, effort) as inquiry:
        if inquiry:
            locals_ = Locals(compiled.brief)
            case = Case(manuscript, graph, compiled, belongings, questions, inquiry, locals_, found)
            winning = Winning(inquiry) if has_goal(graph, goal) else None
            builds = _prove_case(case, winning, caps)
        found += caps.findings()
        return summed_up(found, questions, inquiry, winning, builds, clock.ran_out)


def _prove_case(case: Case, winning: Winning | None, caps: Caps) -> Builds | None:
    """Every question has a turn with a little work before any has a turn with more."""
    inquiry, questions, builds = case.inquiry, case.questions, None
    clock, effort = inquiry.clock, inquiry.effort
    dead, loops = DeadChoices(case), Traps(case)
    with clock.part("Following the winners", 0.3, share=0.3, resumed=True):
        if winning:
            winning.follow_play()
    with clock.part("Trying each section and choice", 0.4, share=0.5, resumed=True):
        questions.settle(inquiry, effort.glance)
    for work, until, resumed in ((effort.work[0], 0.6, True), (effort.work[-1], 0.8, False)):
        with clock.part("Looking for traps", until - 0.15, share=0.3, resumed=resumed):
            case.add(loops.findings(work))
        with clock.part("Finding who can win", until - 0.1, share=0.4, resumed=resumed):
            if winning:
                winning.sort_out(work)
        with clock.part("Trying the harder choices", until, share=0.7, resumed=resumed):
            questions.settle(inquiry, work)
    if winning:
        builds, doomed = _builds(winning, case.compiled, None, 0.85, share=0.4)
        case.add(losers(case, winning, doomed))
    with clock.part("Giving reasons", 0.9):
        case.add(stops(case))
        dead.find_reasons()
    case.add(dead.findings())
    with clock.part("Looking for points of no return", 0.95, share=0.6):
        caps.settle(inquiry)
        case.add(uncovered_cases(case))
        case.add(repeatable_rewards(case))
        faulty = {each.section for each in case.found if each.code in ("dead-end", "trap", "assertion")}
        case.add(points_of_no_return(winning, faulty) if winning else ())
    return _mandatory(winning, builds, 2 * effort.work[0]) if winning and builds else None


def prove_builds(
    manuscript: Manuscript,
    graph: Graph,
    compiled: Compiled,
    goal: Goal,
    time: float,
    progress: Progress | None = None,
    character: Character | None = None,
    effort: Effort = Effort(),  # noqa: B008
) -> Builds:
    """Only who can win. The walkthrough is for `character`, if one is given."""
    program = compiled.brief
    assert program
    clock = Clock(time, progress)
    if has_goal(graph, goal):
        with _opened(program, manuscript.answers.series, goal, clock, effort) as inquiry:
            if inquiry:
                winning = Winning(inquiry)
                with clock.part("Finding who can win", 0.75, share=0.8):
                    for work in effort.work:
                        winning.sort_out(work)
                builds = _builds(winning, compiled, character, 0.85, share=0.8)[0]
                return _mandatory(winning, builds, 4 * effort.work[-1])
    cast = Cast(program)
    return Builds(cast.count, 0, cast.count, ready_made=ready_made_verdicts(program, cast, 0, 0))


def find_win(
    program: Program, goal: Goal, time: float, character: Character | None = None
) -> Walkthrough | None:
    """One winning route, for the character or else for anyone, as soon as there is one."""
    clock, effort = Clock(time), Effort()
    with _opened(program, False, goal, clock, effort) as inquiry, clock.part("Looking for a win", 1):
        if inquiry:
            winning = Winning(inquiry)
            for work in effort.work:
                winning.find_one(work)
            return walkthrough(winning, character)
    return None


@contextmanager
def _opened(
    program: Program, series: bool, goal: Goal, clock: Clock, effort: Effort
) -> Iterator[Inquiry | None]:
    """With the book played through. None if the time runs out first."""
    inquiry = None
    loose = [name for name, each in program.variables.items() if each.role in ("thing", "keyword")]
    with clock.part("Reading the rules", 0.1, share=0.9):
        inquiry = Inquiry(program, goal, clock, effort, loose if series else ())
    with clock.part("Playing", 0.25, share=0.5, resumed=True):
        if inquiry:
            inquiry.explore()
    with clock.part("Playing past what was not understood", 0.27, share=0.3):
        if inquiry:
            inquiry.explore_every_way()
    try:
        yield inquiry
    finally:
        if inquiry:
            inquiry.close()


def _builds(
    winning: Winning, compiled: Compiled, character: Character | None, until: float, share: float
) -> tuple[Builds, list[Doomed]]:
    builds = counted_builds(winning, compiled)
    doomed: list[Doomed] = []
    with winning.inquiry.clock.part("Finding why the others cannot", until, share):
        builds = replace(builds, walkthrough=walkthrough(winning, character))
        for each in causes_of(winning, compiled):
            doomed.append(each)
    cast = winning.inquiry.cast.characters
    named = 1 << cast.index(character) if character and character in cast else 0
    causes = tuple(replace(each.cause, is_of_named=bool(each.who & named)) for each in doomed)
    return replace(builds, causes=causes), doomed


def _mandatory(winning: Winning, builds: Builds, work: int) -> Builds:
    with winning.inquiry.clock.part("Finding what every winner passes", 1):
        winning.find_mandatory(work)
    return with_mandatory(builds, winning)


def has_goal(graph: Graph, goal: Goal) -> bool:
    return bool(goal.sections) or any("win" in kinds for kinds in graph.endings.values())
