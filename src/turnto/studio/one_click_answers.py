"""The answers that one click gives: check them, and list those given so far."""

from collections.abc import Iterator
from dataclasses import replace

from turnto.api.book import Book
from turnto.errors import BookError
from turnto.findings.finding import Suggestion
from turnto.findings.phrasing import called
from turnto.manuscript.answers import Answers


def checked(answer: Suggestion, book: Book) -> Suggestion:
    """A typed answer is refused here, rather than written and then reported as a mistake."""
    if answer.table == "links" or (not answer.table and answer.key in ("start", "wins", "deaths")):
        names = {name.casefold(): name for name in book.sections}
        if answer.value.casefold() not in names:
            raise BookError(f"This book has no section {answer.value}.")
        return (
            answer if answer.value in book.sections else replace(answer, value=names[answer.value.casefold()])
        )
    if answer.table == "means" and answer.value and book.compiled.program:
        answers = book.manuscript.answers
        answers = replace(answers, means={**answers.means, answer.key: answer.value})
        for finding in book.with_answers(answers).compiled.findings:
            if finding.code == "rule-error":
                raise BookError(finding.message)
    return answer


def given(answers: Answers) -> Iterator[Suggestion]:
    """Each entry of the answers file, labelled with what it says."""
    if answers.start:
        yield Suggestion(f"The book starts at {called(answers.start)}", "start", answers.start)
    if answers.series:
        yield Suggestion("Things and keywords may come from other books", "series", "true")
    for name, targets in answers.links.items():
        yield from (Suggestion(f"{called(name)} leads to {called(to)}", name, to, "links") for to in targets)
    yield from (Suggestion(f"{called(name)} is a win", "wins", name) for name in answers.wins)
    yield from (Suggestion(f"{called(name)} is a death", "deaths", name) for name in answers.deaths)
    for thing, wordings in answers.same.items():
        yield from (Suggestion(f'"{other}" is "{thing}"', thing, other, "same") for other in wordings)
    for sentence, rule in answers.means.items():
        yield Suggestion(
            f'"{sentence}" {"has a written rule" if rule else "is only story"}', sentence, rule, "means"
        )
    yield from (Suggestion(f"Known, and not reported: {entry}", "accept", entry) for entry in answers.accept)
