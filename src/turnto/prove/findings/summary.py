"""Say what was proved, and what was left."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from turnto.findings.finding import Finding
from turnto.findings.phrasing import counted, listed
from turnto.prove.findings.wording import sections_listed
from turnto.prove.model.lower import ANYWHERE
from turnto.prove.proofs import Builds, Proofs, Tally, Verdict
from turnto.prove.queries.both_readings import Answer, Doubt, Inquiry
from turnto.prove.queries.questions import Questions
from turnto.prove.queries.winning import Winning

Open = tuple[str, str | None, Doubt]  # The kind of question, its section, and why it is open.

_ASKED = {
    "enter": ("section", "can be reached"),
    "choice": ("choice", "can be taken"),
    "stuck": ("section", "can leave a reader with no way on"),
    "fail": ("assertion", "can fail"),
    "loop": ("loop", "can trap a reader"),
    "build": ("character", "can win"),
}
_WHY: dict[Doubt, str] = {
    "unread": "That depends on sentences that were not understood (`turnto explain` shows them), "
    "or on links whose ends are not known.",
    "too rich": "The rules there are too intricate to settle; nothing wrong was found in them.",
    "overran": "The time ran out; give it longer with --time.",
}


def summed_up(
    findings: Sequence[Finding],
    questions: Questions,
    inquiry: Inquiry | None,
    winning: Winning | None,
    builds: Builds | None,
    out_of_time: bool,
) -> Proofs:
    still_open = [
        (kind, section, "too rich" if doubt == "overran" and not out_of_time else doubt)
        for kind, section, doubt in _open(questions, winning, builds)
    ]
    reached: dict[str, Verdict] = {
        mark.section or "": each.verdict for mark, each in questions.of_kind("enter").items()
    }
    acts: dict[str, list[str]] = {}
    act_names = inquiry.acts.names if inquiry and inquiry.acts else ()
    for (section, act), answer in questions.acts.items():
        if answer.verdict != "no":
            acts.setdefault(section, []).append(act)
    sections, choices = (_tally(questions.of_kind(kind).values()) for kind in ("enter", "choice"))
    return Proofs(
        findings=(*findings, *_notes(still_open)),
        undecided=len(still_open),
        proved=tuple(_proved(questions, sections, choices, builds, findings)),
        left=tuple(_left(questions, still_open, out_of_time)),
        sections=sections,
        choices=choices,
        reached=reached | dict.fromkeys(questions.islands, "no" if not _has_riddle(inquiry) else "undecided"),
        builds=builds,
        act_names=act_names,
        acts={name: tuple(sorted(acts[name], key=act_names.index)) for name in reached if name in acts},
        out_of_time=out_of_time,
        shown=questions.shown(),
    )


def _has_riddle(inquiry: Inquiry | None) -> bool:
    return inquiry is None or bool(inquiry.unfolded.leaving[ANYWHERE])


def _open(questions: Questions, winning: Winning | None, builds: Builds | None) -> Iterator[Open]:
    for mark, section in questions.where.items():
        if doubt := questions.answers[mark].doubt:
            yield mark.kind, section, doubt
    yield from (("loop", section, doubt) for section, doubt in questions.loops)
    if winning and builds:
        ready = (
            sum(one.can_win is None for one in builds.ready_made)
            if builds.builds != len(builds.ready_made)
            else 0
        )
        unread = winning.unread.bit_count()
        for at in range(builds.undecided + ready):
            yield "build", None, "unread" if at < unread else "overran"


def _tally(answers: Iterable[Answer]) -> Tally:
    verdicts = Counter(answer.verdict for answer in answers)
    return Tally(verdicts["yes"], verdicts["no"], verdicts["undecided"])


def _notes(still_open: Sequence[Open]) -> Iterator[Finding]:
    """One for each reason."""
    for doubt, why in _WHY.items():
        clauses = []
        for kind, (noun, question) in _ASKED.items():
            where = [section for own, section, reason in still_open if (own, reason) == (kind, doubt)]
            if where:
                sections = [name for name in dict.fromkeys(where) if name is not None]
                places = (
                    f" ({'' if noun == 'section' else 'in '}{sections_listed(sections, most=5)})"
                    if sections
                    else ""
                )
                clauses.append(f"whether {counted(len(where), noun)}{places} {question}")
        if clauses:
            yield Finding("undecided", "note", None, f"Not decided: {'; '.join(clauses)}. {why}")


def _proved(
    questions: Questions, sections: Tally, choices: Tally, builds: Builds | None, findings: Sequence[Finding]
) -> Iterator[str]:
    def share(count: int, tally: Tally, noun: str) -> str:
        total = tally.yes + tally.no + tally.undecided
        return (
            f"{'at least ' * bool(tally.undecided)}{count:,} of the {counted(total, noun)}"
            if count < total
            else f"every {noun}"
        )

    claims = []
    if sections.yes:
        linked = " with a route to it" if questions.islands and sections == Tally(sections.yes) else ""
        claims.append(f"{share(sections.yes, sections, 'section')}{linked} can be reached")
    if choices.yes:
        claims.append(f"{share(choices.yes, choices, 'choice')} can be taken")
    # A section that just stops is an ending to the proofs, and a dead end to the links.
    where = " except at a dead end" if any(one.code == "dead-end" for one in findings) else ""
    for kind, claim in (
        ("stuck", f"no reader is left without a choice{where}"),
        ("fail", "no assertion can fail"),
    ):
        if {answer.verdict for answer in questions.of_kind(kind).values()} == {"no"}:
            claims.append(claim)
    if not questions.loops and not questions.traps:
        claims.append("no loop traps a reader")
    if builds and builds.can_win:
        everyone = (
            "the book can be won" if builds.builds == 1 else f"all {builds.builds:,} characters can win"
        )
        some = f"{builds.can_win:,} of the {builds.builds:,} characters can win"
        some = f"at least {some} ({builds.undecided:,} undecided)" if builds.undecided else some
        claims.append(everyone if builds.can_win == builds.builds else some)
    if claims:
        yield f"Proved: {listed(claims)}."


def _left(questions: Questions, still_open: Sequence[Open], out_of_time: bool) -> Iterator[str]:
    if still_open:
        yield f"Left undecided: {counted(len(still_open), 'question')}."
    hanging = (each for each in questions.of_kind("enter").values() if each.possible and each.doubt)
    if count := sum(1 for _ in hanging):
        yield f"{counted(count, 'more section')} can be reached if what was not understood allows it."
    if out_of_time:
        yield "The time ran out before all the work was done; give it longer with --time."
    if count := len(questions.islands):
        verb = "was" if count == 1 else "were"
        yield f"{counted(count, 'section')} that no route reaches {verb} left unproved."
