"""Run the proofs in both tiers, and share the time between them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from time import monotonic

from turnto.api.book import Book
from turnto.api.certainty.faults import Faults, with_readings, without_echoes
from turnto.api.certainty.premises import EXITS, Premises, character_in, premises_for
from turnto.api.certainty.routes import first_to_settle, with_playable_replay, with_playable_walkthrough
from turnto.findings.finding import Finding, Premise
from turnto.play.characters import Character
from turnto.program.goal import Goal
from turnto.prove.book import has_goal, prove_book, prove_builds
from turnto.prove.proofs import Builds, Proofs
from turnto.report.result import AsRead, TieredBuilds, tiered

Progress = Callable[[float, str], None]

_FOR_PROVED = 0.55  # Of the time, where the book has to be gone through as read too.
_FOR_ROUTE = 0.08


def check_both(
    book: Book, findings: Sequence[Finding], goal: Goal, time: float, progress: Progress | None
) -> tuple[Proofs, AsRead | None]:
    """The findings of the proofs include `findings`, and those found only as read."""
    premises = premises_for(book, goal, brief=True)
    assumed = _assumed(premises.met() if premises else ())
    deadline = _deadline(book, time)
    share, tier = _FOR_PROVED if assumed else 1, book.proved
    proofs = Proofs(tuple(findings), 1, left=("Nothing is proved until the book's system is confirmed.",))
    if tier.compiled.brief:
        part = _part(progress, 0, share)
        proofs = prove_book(book.manuscript, tier.graph, tier.compiled, findings, goal, time * share, part)
        proofs = proofs if tier is book else _playable(proofs, book)
    if not premises:
        return proofs, None
    told = list(with_readings(proofs.findings, tier, premises))
    if not assumed or not (proofs.undecided or premises.whole_book):
        return replace(proofs, findings=tuple(told)), None
    tier = book.as_read
    compiled = replace(tier.compiled, brief=premises.as_read)
    left = max(0, deadline - monotonic()) * (1 - _FOR_ROUTE)
    part = _part(progress, share, 1, "As read: ")
    # A system or an answer brings rules of its own, which may close a way that was open without them.
    surer = None if any(one.kind in ("system", "answer") for one in assumed) else proofs
    found = prove_book(book.manuscript, tier.graph, compiled, proofs.findings, goal, left, part, surer=surer)
    faults = Faults(book, premises).only_as_read(found.findings, told)
    found = replace(found, findings=tuple(with_readings(faults, tier, premises)))
    to_prove = _to_prove(premises, proofs.builds, found.builds, min(time * _FOR_ROUTE, 3))
    found = _playable(found, book)
    return replace(proofs, findings=(*without_echoes(told, found.findings), *found.findings)), AsRead(
        found, assumed, to_prove
    )


def builds_both(
    book: Book, goal: Goal, character: Character | None, time: float, progress: Progress | None
) -> TieredBuilds:
    premises = premises_for(book, goal, brief=True)
    assumed = _assumed(premises.bearing_on_a_win() if premises and has_goal(book.graph, goal) else ())
    deadline = _deadline(book, time)
    share = _FOR_PROVED if assumed else 1
    # With no time, the prover only counts the characters, which the rules as shown will do for.
    tier, seconds = (book.proved, time * share) if book.proved.compiled.brief else (book, 0)
    part = _part(progress, 0, share)
    walker = character_in(tier.compiled.brief or tier.program(), character)
    proved = prove_builds(book.manuscript, tier.graph, tier.compiled, goal, seconds, part, walker)
    proved = proved if tier is book else with_playable_walkthrough(proved, book)
    is_open = proved.undecided or any(one.can_win is None for one in proved.ready_made)
    if not premises or not assumed or not is_open:
        return tiered(TieredBuilds, proved)
    tier = book.as_read
    compiled = replace(tier.compiled, brief=premises.as_read)
    left = max(0, deadline - monotonic()) * (1 - _FOR_ROUTE)
    part = _part(progress, share, 1, "As read: ")
    found = prove_builds(book.manuscript, tier.graph, compiled, goal, left, part, character)
    to_prove = _to_prove(premises, proved, found, min(time * _FOR_ROUTE, 3))
    found = with_playable_walkthrough(found, book)
    return tiered(TieredBuilds, proved, as_read=found, rests_on=assumed, to_prove=to_prove)


def _deadline(book: Book, time: float) -> float:
    """The clock starts once both tiers are compiled, or a large book would leave the second no time at all."""
    _ = book.proved.graph
    return monotonic() + time


def _assumed(premises: Sequence[Premise]) -> tuple[Premise, ...]:
    """The proofs take nothing for granted about an exit: in both tiers, it may win."""
    return tuple(one for one in premises if one.kind not in EXITS)


def _to_prove(
    premises: Premises, proved: Builds | None, as_read: Builds | None, time: float
) -> tuple[Premise, ...]:
    if (proved and proved.can_win) or not as_read or not as_read.walkthrough:
        return ()
    return first_to_settle(premises, time, as_read.walkthrough)


def _playable(proofs: Proofs, book: Book) -> Proofs:
    findings = tuple(with_playable_replay(finding, book) for finding in proofs.findings)
    builds = proofs.builds and with_playable_walkthrough(proofs.builds, book)
    return replace(proofs, findings=findings, builds=builds)


def _part(progress: Progress | None, begin: float, end: float, lead: str = "") -> Progress | None:
    if progress is None:
        return None
    return lambda share, doing: progress(begin + (end - begin) * share, lead + doing)
