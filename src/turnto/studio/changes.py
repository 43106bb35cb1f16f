"""Tell which findings a save brought, and which it mended."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from turnto.findings.finding import Finding
from turnto.findings.order import settle
from turnto.manuscript.answers import Answers

Identity = tuple[str, str | None, str | None, str]

# One section may have several of these, and only their words tell them apart.
_BY_QUOTE = ("unread", "repair", "rule-error")
_NONE = Answers()


def identity(finding: Finding) -> Identity:
    """The same through an edit that only moves it, or rewords the story about it."""
    return finding.code, finding.section, finding.target, finding.quote if finding.code in _BY_QUOTE else ""


@dataclass(frozen=True, slots=True)
class Standing:
    """The findings to show for one save."""

    findings: tuple[Finding, ...]
    of_links: frozenset[Identity]  # Those found before any proof.
    waiting: frozenset[Identity]  # Proved of an earlier save, and shown until the proofs have run again.
    ever_proved: bool
    new: frozenset[Identity] = frozenset()
    mended: tuple[Finding, ...] = ()
    set_aside: tuple[Finding, ...] = ()  # Gone only because the author has accepted them.


def after_reading(
    sure: Sequence[Finding], is_settled: Callable[[Finding], bool], before: Standing, answers: Answers
) -> Standing:
    """Before the rules are compiled. What `sure` cannot speak for stands as it was, and waits."""
    of_links = _identities(sure)
    held = [
        each
        for each in before.findings
        if identity(each) not in of_links and not (is_settled(each) and identity(each) in before.of_links)
    ]
    waiting = _identities(held)
    wanted = of_links | waiting
    shown = [each for each in settle([*sure, *held], answers) if identity(each) in wanted]
    return _compared(tuple(dict.fromkeys(shown)), of_links, waiting, before, answers, before.ever_proved)


def after_links(findings: Sequence[Finding], before: Standing | None, answers: Answers) -> Standing:
    of_links = _identities(findings)
    if before is None:
        return Standing(tuple(findings), of_links, frozenset(), ever_proved=False)
    waiting = _identities(before.findings) - before.of_links - of_links
    proved, wanted = [each for each in before.findings if identity(each) in waiting], of_links | waiting
    shown = [each for each in settle([*findings, *proved], answers) if identity(each) in wanted]
    return _compared(tuple(dict.fromkeys(shown)), of_links, waiting, before, answers, before.ever_proved)


def with_kept(standing: Standing, kept: Sequence[Finding]) -> Standing:
    """These were proved of an earlier save, and still hold."""
    current = _identities(kept) & standing.waiting
    waiting = [one for one in standing.findings if identity(one) not in current]
    findings = settle([*waiting, *(one for one in kept if identity(one) in current)], _NONE)
    return replace(standing, findings=findings, waiting=standing.waiting - current)


def after_proofs(
    findings: Sequence[Finding], links: Standing, before: Standing | None, answers: Answers = _NONE
) -> Standing:
    if before is None:
        return Standing(tuple(findings), links.of_links, frozenset(), ever_proved=True)
    return _compared(tuple(findings), links.of_links, frozenset(), before, answers, ever_proved=True)


def _compared(
    findings: tuple[Finding, ...],
    of_links: frozenset[Identity],
    waiting: frozenset[Identity],
    before: Standing,
    answers: Answers,
    ever_proved: bool,
) -> Standing:
    now = _identities(findings)
    # What the proofs find the first time that they finish may well have been there all along.
    comparable = now if before.ever_proved else now & of_links
    new = comparable - _identities(before.findings) - before.of_links
    gone = _identities(before.findings) - now - of_links
    left = [each for each in before.findings if identity(each) in gone and each.code != "undecided"]
    unaccepted = set(settle(left, answers))
    mended, aside = (
        tuple(each for each in left if (each in unaccepted) == wanted) for wanted in (True, False)
    )
    return Standing(findings, of_links, waiting, ever_proved, new, mended, aside)


def _identities(findings: Iterable[Finding]) -> frozenset[Identity]:
    return frozenset(map(identity, findings))
