"""Give each finding back to its own book: its words, its answers and, for a report, its section's own name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from turnto.findings.finding import Finding, Premise
from turnto.findings.order import settle
from turnto.findings.phrasing import accept_key, called
from turnto.manuscript.answers import Answers
from turnto.manuscript.text import paragraphs_in
from turnto.sentences.answered import stale_wordings
from turnto.series.compiling import Plan
from turnto.series.shelf import qualified

_REWORDED = {
    "never-given": [("no section gives", "none of the books gives")],
    "unreachable": [
        (
            "This book leads into others, so it may be entered from one of them.",
            "Nor do the other books lead there, but one that is not here may.",
        )
    ],
}


class Homes:
    def __init__(self, plan: Plan) -> None:
        self._shelf, self._volumes = plan.shelf, plan.volumes
        keys = "|".join(re.escape(key) for key in plan.shelf.keys if key)
        self._mention = re.compile(rf'"((?:{keys}):[^"]+)"|(?<![\w-])((?:{keys}):[0-9]+)\b')

    def settled(self, findings: Iterable[Finding], proved: bool) -> Iterator[Finding]:
        """Book by book, without those that its answers accept."""
        each: list[list[Finding]] = [[] for _ in self._volumes]
        for finding in findings:
            # The choice of a book to begin with is ours, and no part of any book.
            if finding.code != "point-of-no-return" or finding.section:
                each[self._book_of(finding)].append(finding)
        for book, (own, volume) in enumerate(zip(each, self._volumes, strict=True)):
            own = self._with_wordings_rejudged(own, volume.manuscript.answers)
            wholes = {self._named(finding, book): finding for finding in own}
            for kept in settle(wholes, volume.manuscript.answers, proved):
                whole = wholes.get(kept, kept)
                accepting = (
                    replace(one, value=accept_key(kept))
                    if one.value == accept_key(whole) and one.key == "accept"
                    else one
                    for one in whole.suggestions
                )
                message = self.in_words(whole.message, book)
                for alone, together in _REWORDED.get(whole.code, ()):
                    message = message.replace(alone, together)
                yield replace(
                    whole, message=message, suggestions=tuple(accepting), book=str(volume.manuscript.path)
                )

    def at_home(self, finding: Finding) -> Finding:
        """As a check of its book alone would name and place it. What lies in another book keeps its whole name."""
        book = self._book_of(finding)
        named, place = self._named(finding, book), finding.place
        is_within = all(self._own(name, book) != name for name in finding.route)

        def premises(each: tuple[Premise, ...]) -> tuple[Premise, ...]:
            return tuple(replace(one, section=one.section and self._own(one.section, book)) for one in each)

        return replace(
            named,
            place=replace(place, file=None) if place.file == self._volumes[book].file else place,
            route=tuple(self._own(name, book) for name in finding.route) if is_within else finding.route,
            rests_on=premises(finding.rests_on),
            readings=premises(finding.readings),
        )

    def in_words(self, text: str, book: int | None = None) -> str:
        """ "hills:3" becomes "3 of The Broken Hills", or "3" if that is `book`."""

        def words(found: re.Match[str]) -> str:
            home, name = self._shelf.split(found[1] or found[2]) or (0, "")
            title = self._shelf.titles[home]
            if name == self._volumes[home].arrival:
                return f"the introduction to {title}"
            return called(name) if home == book else f"{called(name)} of {title}"

        return self._mention.sub(words, text).replace("section the introduction", "the introduction")

    def _with_wordings_rejudged(self, findings: list[Finding], answers: Answers) -> list[Finding]:
        """An answer under [same] may give a thing the name that only another book has for it."""
        if not answers.same:
            return findings
        bodies = (
            body
            for one in self._volumes
            for body in (one.manuscript.introduction, *(each.body for each in one.manuscript.sections))
        )
        text = " ".join(paragraph.text for body in bodies for paragraph in paragraphs_in(body))
        fitting = {answers.place_of(name) for name in answers.same}
        fitting -= {one.place for one in stale_wordings(answers, text)}
        return [one for one in findings if one.code != "stale-answer" or one.place not in fitting]

    def _named(self, finding: Finding, book: int) -> Finding:
        section, target = (name and self._own(name, book) for name in (finding.section, finding.target))
        if finding.code == "missing-section" and target and (found := self._shelf.split(target)):
            target = found[1]
        return replace(
            finding, section=None if section == self._volumes[book].arrival else section, target=target
        )

    def _own(self, name: str, book: int) -> str:
        return name.removeprefix(qualified(self._shelf.keys[book], ""))

    def _book_of(self, finding: Finding) -> int:
        if found := self._shelf.split(finding.section or ""):
            return found[0]
        for book, volume in enumerate(self._volumes):
            manuscript, file = volume.manuscript, finding.place.file
            others = [path.absolute() for path in (*manuscript.other_files, manuscript.answers.path) if path]
            is_here = file == volume.file or (
                file and (manuscript.path.parent / Path(file)).absolute() in others
            )
            if finding.book == str(manuscript.path) or (is_here and not finding.book):
                return book
        return 0
