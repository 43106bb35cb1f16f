"""Judge the answers that a helper proposes, and keep those that pass."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from turnto.api.book import Book
from turnto.api.teaching.accounting import doubts_about
from turnto.api.teaching.passages import Passages, Run
from turnto.api.teaching.trial import Trial, tried, verdict
from turnto.findings.finding import Finding
from turnto.findings.phrasing import listed, where_in_book
from turnto.manuscript.answers import Rewording
from turnto.manuscript.text import Place
from turnto.read.answers import INTRODUCTION
from turnto.read.answers_editor import change_answers
from turnto.sentences.remarks import quote_of
from turnto.sentences.rewording.locate import words_in
from turnto.sentences.rewording.stand_ins import LONGEST, Reworded

_ROUNDS = 5  # Of reading the book, each without those that the last one refused.
_GAP = re.compile(r"\[?(?:\.\.\.|…)\]?")
_FILE = "proposal"


@dataclass(frozen=True, slots=True)
class Proposal:
    """As a helper wrote it."""

    section: str
    quote: str
    means: str
    why: str = ""


@dataclass(slots=True, eq=False)
class Judged:
    proposal: Proposal
    run: Run | None = None
    answer: Rewording | None = None
    refusal: str = ""

    def refuse(self, trial: Trial) -> None:
        hints = listed([f'"{hint}"' for hint in trial.hints], "or")
        self.refusal = trial.refusal + f" Wordings such as {hints} are understood." * bool(hints)


def judge(
    passages: Passages, proposals: Iterable[Proposal], progress: Callable[[str], None] = lambda _: None
) -> list[Judged]:
    """Those with no refusal have been read and compiled together."""
    judged = list(_placed(passages, proposals))
    system = [one for one in judged if one.answer and one.answer.section is None]
    for one in system:
        assert one.answer
        beside = [other.answer for other in system if other.answer and other is not one and not other.refusal]
        trial = tried(passages, one.answer, one.run, beside)
        _weigh(one, trial, passages.book)
    for number in range(_ROUNDS):
        if not (passing := [one for one in judged if not one.refusal]):
            return judged
        progress(f"Reading the book with the answers{' again' * bool(number)}")
        if _all_hold(passages, passing):
            return judged
    for one in (one for one in judged if not one.refusal):
        one.refusal = "It could not be checked, because so many others failed. Give it again."
    return judged


def keep(passages: Passages, judged: Iterable[Judged], *, confirm: bool = False) -> None:
    passed = [one for one in judged if not one.refusal]
    if passed:
        answers = [
            replace(one.answer, standing="own" if confirm else "proposed") for one in passed if one.answer
        ]
        change_answers(passages.book.manuscript, add=answers, remove=_replaced(passages, passed))


def _replaced(passages: Passages, judged: Iterable[Judged]) -> list[Rewording]:
    return [old for one in judged if one.run for old in passages.answers_in(one.run)]


def _placed(passages: Passages, proposals: Iterable[Proposal]) -> Iterator[Judged]:
    names = {name.casefold(): name for name in passages.book.sections}
    taken: set[tuple[str | None, int]] = set()
    for number, proposal in enumerate(proposals, start=1):
        one, name = Judged(proposal), proposal.section.casefold()
        section = names.get(name)
        # Each has lines of its own, so that a mistake in a written rule can be traced to it.
        place = Place(number * LONGEST, file=_FILE)
        if section is None and name != INTRODUCTION:
            one.refusal = (
                f"The book has no section {proposal.section}." if name else "It stands under no section."
            )
        elif section is None and not words_in(proposal.quote):
            one.answer = Rewording(None, "", proposal.means, place=place)
        elif (run := _quoted(passages, section, proposal.quote, taken)) is None:
            one.refusal = (
                f"It quotes no sentence of {where_in_book(section)}. Quote the book's own words after >."
            )
        elif any((section, at) in taken for at in run.span):
            one.run, one.refusal = run, "Another answer covers the same sentence."
        elif any(_is_settled(old, proposal) for old in passages.answers_in(run)):
            one.run, one.refusal = run, "The author has already answered for this sentence."
        else:
            taken.update((section, at) for at in run.span)
            one.run, one.answer = run, replace(passages.rewording(run, proposal.means), place=place)
        yield one


def _is_settled(old: Rewording, proposal: Proposal) -> bool:
    return old.standing == "own" and old.means.strip() != proposal.means.strip()


def _quoted(
    passages: Passages, section: str | None, quote: str, taken: set[tuple[str | None, int]]
) -> Run | None:
    """A quotation may leave out its middle or its end. Where it fits twice, an unread place comes first."""
    said = passages[section]
    places = [(word, at) for at, one in enumerate(said) for word in words_in(one.line.text)]
    words = [word for word, _ in places]
    pieces = [piece for piece in map(words_in, _GAP.split(quote)) if piece]

    def find(piece: Sequence[str], start: int) -> Iterator[int]:
        return (
            at
            for at in range(start, len(words))
            if words[at] == piece[0] and words[at : at + len(piece)] == piece
        )

    runs = []
    for start in find(pieces[0], 0) if pieces else ():
        end: int | None = start + len(pieces[0])
        for piece in pieces[1:]:
            end = None if end is None else next((at + len(piece) for at in find(piece, end)), None)
        opens = start == 0 or places[start - 1][1] != places[start][1]
        if end is not None and (opens or end - start > 3):
            runs.append((not opens, Run(section, range(places[start][1], places[end - 1][1] + 1))))

    def rank(found: tuple[bool, Run]) -> tuple[bool, ...]:
        first = found[1].span.start
        return (section, first) in taken, said[first].kind != "unread", found[0]

    return min(runs, key=rank)[1] if runs else None


def _weigh(one: Judged, trial: Trial, book: Book) -> None:
    if trial.reworded is None:
        one.refuse(trial)
        return
    if doubts := doubts_about(trial.reworded, book.draft, one.proposal.why):
        one.refusal = " ".join([*doubts[:8], "If that is meant, name it in a line that begins Why:"])


def _with(old: Book, new: Sequence[Rewording], going: Sequence[Rewording]) -> Book:
    kept = (
        one
        for one in old.manuscript.answers.says
        if one not in going and replace(one, standing="own") not in new
    )
    return old.with_answers(replace(old.manuscript.answers, says=(*kept, *new)))


def mistake_in(book: Book, new: Sequence[Rewording], going: Sequence[Rewording]) -> str:
    """The first that these answers' written rules would bring, if any."""
    known = {one.message for one in book.compiled.findings}
    findings = _with(book, new, going).compiled.findings
    return next(
        (one.message for one in findings if one.code == "rule-error" and one.message not in known), ""
    )


def _all_hold(passages: Passages, passing: Sequence[Judged]) -> bool:
    old = passages.book
    book = _with(old, [one.answer for one in passing if one.answer], _replaced(passages, passing))
    draft = book.draft
    for one in passing:
        if one.answer and one.answer.section:
            _weigh(one, verdict(draft, one.answer, draft.answered, draft.shown[one.answer.section]), book)
    known = {(one.code, one.section, one.message) for one in old.compiled.findings if one.code != "unread"}
    reworded = {id(one.answer): one for one in draft.answered.every}
    for finding in book.compiled.findings:
        if (finding.code, finding.section, finding.message) not in known:
            for one in _to_blame(finding, passing, reworded):
                is_unread = finding.code == "unread"
                why = "It is not clear which thing or score is meant, or the book's rules lack it."
                one.refusal = one.refusal or (why if is_unread else finding.message)
    return not any(one.refusal for one in passing)


def _to_blame(finding: Finding, passing: Sequence[Judged], reworded: dict[int, Reworded]) -> list[Judged]:
    if finding.code == "rule-error" and finding.place.file == _FILE:
        first = (finding.place.line or 0) // LONGEST * LONGEST
        return [one for one in passing if one.answer and one.answer.place.line == first]
    here = [one for one in passing if one.answer and one.answer.section == finding.section]
    if finding.code == "unread":
        covered = ((one, reworded[id(one.answer)].covered) for one in here if id(one.answer) in reworded)
        return [
            one
            for one, lines in covered
            if any(
                finding.quote in (quote_of(line), line.paragraph.prose(line.start, line.end))
                for line in lines
            )
        ]
    if finding.code == "rule-error":
        return here or [one for one in passing if one.answer and one.answer.section is None]
    if finding.code in ("table-gap", "table-overlap"):
        # A slip of the book's own must be kept, to be found. The helper says so.
        return [one for one in here if re.search("[0-9]", one.proposal.means) and not one.proposal.why]
    return []
