"""The findings that come of reading sentences."""

from collections.abc import Iterator, Sequence

from turnto.compile.sentences.scene import Draft, Roll
from turnto.compile.sentences.splitting import PLAIN
from turnto.findings.finding import Finding, Suggestion
from turnto.findings.phrasing import called, listed
from turnto.manuscript.answers import Answers

INTRODUCTION = "introduction"  # What the answers call it.
_LONGEST_QUOTE = 160


def folded(text: str) -> str:
    return " ".join(text.translate(PLAIN).replace("—", "-").casefold().split())


def quote_of(draft: Draft) -> str:
    return draft.paragraph.text[draft.start : draft.end]


def _shortened(draft: Draft) -> str:
    text = (
        draft.paragraph.prose(draft.start, draft.end)
        if draft.paragraph.marks
        else " ".join(quote_of(draft).split())
    )
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE].rpartition(' ')[0]} …"


def answer_key(section: str | None, sentence: str, others: Sequence[str]) -> str:
    """Enough of its first words to tell it from the section's other sentences."""
    said = sentence.split()
    count = 5
    start = " ".join(said[:count])
    rivals = [other for other in others[:400] if other.startswith(start) and other != sentence]
    while count < min(len(said), 60) and any(other.startswith(" ".join(said[:count])) for other in rivals):
        count += 1
    return f"{section or INTRODUCTION} {' '.join(said[:count])}"


def unread_note(section: str | None, draft: Draft, drafts: list[Draft]) -> Finding:
    where = f"In section {called(section)}" if section else "Before the first section"
    message = (
        f'{where} you wrote "{_shortened(draft)}" It looks like a rule, but it was not understood, so nothing '
        "that depends on it is proved."
    )
    story = Suggestion(
        "It is only story",
        answer_key(section, draft.text, [other.text for other in drafts[:400]]),
        "",
        "means",
    )
    place = draft.paragraph.place_of(draft.start)
    return Finding("unread", "note", section, message, place, quote=quote_of(draft), suggestions=(story,))


def unstated_note(what: str) -> Finding:
    message = (
        f"Nothing before the first section was understood to say {what}, so nothing that depends on it is proved. "
        'Say it there in a plain sentence, such as "You start with 10 Life Points" or "Choose two of these '
        'skills: ...".'
    )
    return Finding("unread", "note", None, message)


def stale_note(table: str, key: str, why: str, answers: Answers) -> Finding:
    message = f'The answer "{key}" under [{table}] no longer fits the book: {why}. Change it or take it out.'
    return Finding("stale-answer", "note", None, message, answers.place_of(key))


def table_faults(section: str, roll: Roll) -> Iterator[Finding]:
    """Warnings, since they rest on a reading of prose."""
    if not roll.totals or len(roll.rows) < 2:
        return
    place, quote = roll.draft.paragraph.place_of(roll.draft.start), quote_of(roll.draft)
    counts = {total: sum(total in totals for _, totals in roll.rows) for total in sorted(roll.totals)}
    missing = [str(total) for total, count in counts.items() if not count]
    doubled = [str(total) for total, count in counts.items() if count > 1]
    lead = f'In section {called(section)} you wrote "{_shortened(roll.draft)}"'
    if missing and not roll.is_open_ended and not roll.is_modified:
        message = (
            f"{lead} Nothing says what happens on {listed(missing, 'or')}, so a reader with that result has "
            "nowhere to go."
        )
        yield Finding("table-gap", "warning", section, message, place, quote=quote)
    if doubled and not roll.is_open_ended:
        message = (
            f"{lead} A result of {listed(doubled, 'or')} sends the reader two ways. Give each result one."
        )
        yield Finding("table-overlap", "warning", section, message, place, quote=quote)
