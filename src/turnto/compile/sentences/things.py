"""Tell which wordings are one thing. That is known only at the end, so till then rules hold tokens."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal

from turnto.compile.sentences.lexicon import Lexicon
from turnto.compile.sentences.wordings import Wording, named
from turnto.compile.sentences.writing import UNREAD, spelt, unread

How = Literal["given", "tested", "lost", "shed", "doubted", "named"]

# Characters for private use, which `quoted` keeps out of every text.
_TOKEN = re.compile("(has\\(|drop\\()?\ue000([0-9]+)\ue001(?(1)\\))")
_MOST_OF_A_KIND = 60  # Past this many wordings with one noun, only equal ones are the same.


class Things:
    def __init__(self, words: Lexicon, same: Mapping[str, tuple[str, ...]], taken: frozenset[str]) -> None:
        self.words = words
        self.taken = taken
        self.sought: dict[str, dict[Wording, None]] = defaultdict(dict)  # By noun: what the book tests for.
        self.given: dict[Wording, None] = {}
        self.met: dict[Wording, Wording] = {}
        self.serving: dict[tuple[Wording, Wording], None] = {}
        self.texts: dict[Wording, dict[str, None]] = defaultdict(dict)
        self._tokens: list[tuple[Wording, How]] = []
        self._fixed: dict[Wording, str] = {}  # Those that the author has named.
        self._same = {
            named(other, words): named(name, words) for name, others in same.items() for other in others
        }
        self._stands_for: dict[Wording, Wording] = {}
        self._unclear: set[Wording] = set()
        self._given_nouns: dict[str, list[Wording]] = defaultdict(list)
        for wording in self._same.values():
            self._fixed[wording] = wording.name

    def declare(self, name: str, is_given: bool) -> None:
        wording = named(name, self.words)
        self._fixed.setdefault(wording, name)
        self.token(wording, "given" if is_given else "tested")
        if not is_given:
            self.seek(wording)

    def seek(self, wording: Wording) -> None:
        self.sought[wording.noun][wording] = None
        same = self._same.get(wording, wording)
        for other in (same, *(other for other, main in self._same.items() if main == same)):
            self.sought[other.noun][other] = None

    def token(self, wording: Wording, how: How) -> str:
        self.met.setdefault(wording, wording)
        self.texts[wording][wording.text] = None
        wording = self._same.get(wording, wording)
        self.met.setdefault(wording, wording)
        if how == "given":
            self.given[wording] = None
        self._tokens.append((wording, how))
        return f"\ue000{len(self._tokens) - 1}\ue001"

    def serves(self, thing: Wording, use: Wording) -> None:
        self.token(thing, "named")
        self.token(use, "named")
        self.serving[self._same.get(thing, thing), self._same.get(use, use)] = None

    def settle(self) -> None:
        """Once every sentence has been read."""
        for wording in self.given:
            self._given_nouns[wording.noun].append(wording)
        tested = dict.fromkeys(wording for wording, how in self._tokens if how in ("tested", "doubted"))
        used = dict.fromkeys(wording for wording, how in self._tokens if how != "given")
        for wording in tested:
            self.seek(wording)  # Any that the first look missed.
        served = {use for _, use in self.serving}
        for wording in used:
            given = self._given_nouns.get(wording.noun, [])
            if len(given) <= _MOST_OF_A_KIND and len(self.sought.get(wording.noun, ())) <= _MOST_OF_A_KIND:
                self._identify(wording, given, wording in tested, wording in served)

    def _identify(self, wording: Wording, given: list[Wording], is_tested: bool, is_served: bool) -> None:
        alike = [other for other in given if other.is_plural == wording.is_plural]
        if not any(wording.details <= other.details or other.details < wording.details for other in alike):
            alike = given
        fuller = [other for other in alike if wording.details <= other.details and other != wording]
        vaguer = [other for other in alike if other.details < wording.details]
        if wording.is_counted and wording not in self.given:
            self._unclear.add(wording)
        elif wording in self.given or len(fuller) > 1 or (fuller and is_served):
            if is_tested:
                self.serving.update({(other, wording): None for other in fuller})
            if fuller and wording not in self.given:
                self._unclear.update(() if is_tested else (wording,))
        elif fuller:
            self._stands_for[wording] = fuller[0]
        elif vaguer:
            rivals = [
                other
                for other in self.sought.get(wording.noun, ())
                if other not in self.given
                and vaguer[0].details < other.details
                and not (other.details <= wording.details or wording.details <= other.details)
            ]
            if len(vaguer) > 1 or rivals:
                self._unclear.add(wording)
            else:
                self._stands_for[wording] = vaguer[0]
                if vaguer[0] not in self.sought.get(wording.noun, ()):
                    self.met[vaguer[0]] = self.met[wording]

    def main(self, wording: Wording) -> Wording:
        wording = self._same.get(wording, wording)
        return self._stands_for.get(wording, wording) if wording not in self._fixed else wording

    def is_given(self, wording: Wording) -> bool:
        main = self.main(wording)
        return main in self.given or any(use == main for _, use in self.serving)

    def doubted(self) -> set[Wording]:
        """Those that some unread sentence may give."""
        return {wording for wording, how in self._tokens if how == "named"}

    def idle_drops(self) -> set[str]:
        """The rules for what the story sheds, where nothing could have given it."""
        doubted = {wording.noun for wording in self.doubted()}
        return {
            f"drop(\ue000{at}\ue001)"
            for at, (wording, how) in enumerate(self._tokens)
            if how == "shed" and not self.is_given(wording) and wording.noun not in doubted
        }

    def name(self, wording: Wording) -> str:
        main = self.main(wording)
        return self._fixed.get(main) or self.met.get(main, main).name

    def spelling(self, wording: Wording) -> str:
        return spelt(self.name(wording), self.taken)

    def filled(self, source: str, sentence: str) -> str:
        """A rule with names in place of its tokens."""

        def name(token: re.Match[str]) -> str:
            wording, how = self._tokens[int(token[2])]
            if token[1] == "has(" and (
                wording in self._unclear or (how == "doubted" and not self.is_given(wording))
            ):
                return UNREAD
            if token[1] == "drop(" and (
                self._is_unclear_loss(wording) or (how == "shed" and not self.is_given(wording))
            ):
                return unread(
                    sentence, map(self.spelling, [*self._given_nouns.get(wording.noun, ()), wording])
                )
            return f"{token[1]}{self.spelling(wording)})" if token[1] else self.spelling(wording)

        return _TOKEN.sub(name, source) if "\ue000" in source else source

    def _is_unclear_loss(self, wording: Wording) -> bool:
        """One of several, or of a kind that others serve for."""
        main = self.main(wording)
        return (
            wording in self._unclear
            or (main.is_plural and not wording.is_plural)
            or any(use == main and thing.noun == main.noun for thing, use in self.serving)
        )

    def stand_ins(self) -> Iterable[tuple[str, str]]:
        pairs = ((self.spelling(thing), self.spelling(use)) for thing, use in self.serving)
        return [pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1]]

    def other_wordings(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for wording, texts in self.texts.items():
            name = self.name(wording)
            for text in texts:
                if text and re.sub(r"(?i)^(?:an?|the|your|this) ", "", text).lower() != name.lower():
                    found[name][text] = None
        return {name: tuple(texts) for name, texts in found.items()}
