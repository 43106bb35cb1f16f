"""Hold the prover to the explicit search. `python -m tests.prove.agreement 0 2000` runs a range of seeds."""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from tests.prove.explicit import Search, TooLarge
from tests.prove.puzzles import puzzle_book
from turnto.api.book import read
from turnto.program.goal import Goal
from turnto.prove.model.characters import members
from turnto.prove.model.graph import WIN, Mark
from turnto.prove.queries.both_readings import Effort, Inquiry
from turnto.prove.queries.loops import Trap, traps_in
from turnto.prove.queries.plain_loops import loops_of
from turnto.prove.queries.questions import Questions
from turnto.prove.queries.time_budget import Clock
from turnto.prove.queries.winning import Winning

# Play alone settles most small books, so most are tried without it, to put the backward search to work.
SEARCH_ONLY = Effort(breadth=0, play=0)


def verdict(surely, possibly):
    return "yes" if surely else "undecided" if possibly else "no"


def goal_for(book, seed):
    random = Random(seed)
    return Goal(*(tuple(random.sample(book.sections, random.random() < 0.15)) for _ in range(3)))


def compare(book, goal, effort):
    """Asserts that every verdict agrees, and counts them."""
    program = book.program()
    sure, possible = Search(program, goal, sure=True).run(), Search(program, goal, sure=False).run()
    inquiry = Inquiry(book.compiled.brief, goal, Clock(600), effort)
    inquiry.explore()
    inquiry.explore_every_way()
    questions = Questions(book.compiled.brief, book.graph)
    for work in (effort.glance, effort.work[-1]):
        questions.settle(inquiry, work)
    counts = Counter({("totals", "followed"): len(inquiry.wide.fields.totals)})
    contrary = Search(program, goal, sure=False, contrary=True).run() if inquiry.regardless else None
    for mark, who in inquiry.regardless.items():
        if (mark not in sure.happens and mark.kind in ("enter", "choice")) or mark == WIN:
            assert all(contrary.always_meet(mark)[each] for each in members(who)), mark
            counts["regardless", "yes"] += mark not in sure.happens
    for mark, answer in questions.answers.items():
        is_sure = mark in sure.happens or (mark in inquiry.regardless and mark.kind not in ("stuck", "fail"))
        assert answer.verdict == verdict(is_sure, mark in possible.happens), (mark, answer.doubt)
        assert not answer.witness or inquiry.route(answer.witness), mark
        counts[mark.kind, answer.verdict] += 1

    winning = Winning(inquiry)
    for work in effort.work:
        winning.sort_out(work)
    winners = [wins or inquiry.regardless.get(WIN, 0) >> who & 1 for who, wins in enumerate(sure.winners())]
    for who, expected in enumerate(map(verdict, winners, possible.winners())):
        assert verdict(winning.won >> who & 1, not winning.lost >> who & 1) == expected, who
        counts["build", expected] += 1

    winning.find_mandatory(effort.work[-1])
    for section in book.sections if WIN in sure.happens else ():
        avoided = verdict(*(any(search.winners(Mark("enter", section))) for search in (sure, possible)))
        is_goal = any({WIN, Mark("enter", section)} <= marks for marks in sure.marks.values())
        if section in winning.mandatory or not (
            is_goal or section in goal.sections or "win" in book.graph.endings.get(section, ())
        ):
            assert (section in winning.mandatory) == (avoided == "no"), section
            assert avoided != "yes" or section not in winning.maybe_mandatory, section
            counts["avoidable", avoided] += 1

    found = [each for loop in loops_of(inquiry.wide) for each in traps_in(inquiry, loop, effort.work[-1])]
    is_trapped = any(isinstance(each, Trap) for each in found)
    if inquiry.narrow is inquiry.wide:
        assert is_trapped == possible.has_trap() and all(isinstance(each, Trap) for each in found), found
    else:
        assert found if possible.has_trap() else not is_trapped, found
        assert all(isinstance(each, Trap) or each == "unread" for each in found), found
    counts["trap", verdict(is_trapped, found)] += 1
    return counts


def compare_seed(write_book, seed, folder):
    """Counts nothing for a book with too many states to list."""
    path = folder / "book.md"
    path.write_text(write_book(seed), encoding="utf-8")
    book = read(path)
    try:
        return compare(book, goal_for(book, seed), SEARCH_ONLY if seed % 4 else Effort())
    except TooLarge:
        return Counter()


if __name__ == "__main__":
    from tests.generated import random_book, system_book

    for writer in (puzzle_book, random_book, system_book):
        total = Counter()
        with tempfile.TemporaryDirectory() as scratch:
            for number in range(int(sys.argv[1]), int(sys.argv[2])):
                counted = compare_seed(writer, number, Path(scratch))
                total += counted + Counter({("books", "compared" if counted else "too large"): 1})
        print(
            writer.__name__,
            *(f"{kind} {answer}: {count}" for (kind, answer), count in sorted(total.items())),
            sep="\n  ",
        )
