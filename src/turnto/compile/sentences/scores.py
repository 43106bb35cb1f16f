"""The scores that a book speaks of, and how each starts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from turnto.compile.sentences.declared import Declared
from turnto.compile.sentences.lexicon import Lexicon, either
from turnto.compile.sentences.writing import identifier

# In a marked text, "§life" stands for any wording of that score.
SCORE = r"§(?P<score>\w+)"
_AFTER_NUMBER = (
    r"(?:@n|[0-9]|\ban?|\bno|\bany|\benough|\bmany|\bmuch|\ball)(?: (?:more|further|extra|additional|lost))?"
    r"(?: points? (?:of|from))? $"
)
_AFTER_YOUR = (
    r"\byour(?: (?:own|current|initial|starting|original|maximum|basic|lost|total|present|remaining))* $"
)
_CLOSES = (
    r"(?! [a-z])| (?:and|or|but|to|from|for|in|on|if|is|are|by|as|unless|when|here|now|with|left|at|each|then"
    r"|starts?|score|that|which|you|back|before|after|has|have|falls?|drops?|can|will|because|due|instead"
    r"|towards?|into|as|off|apiece|a|the)\b"
)
_RESERVED = """rolled lucky passed fought answer chosen read_on roll has can gain drop win lose end tick ticks fight
    stat build group carry chance draw choose say show visit visited goto unread min max abs sum any all len int
    range record grid find mix bell notes hidden counter parameter character keywords needs serves carried"""


@dataclass(slots=True)
class Score:
    label: str
    is_declared: bool = False  # By the book's own rules.
    start: str | None = None  # As an expression.
    high: str | None = None
    is_deadly: bool = False
    is_money: bool = False
    is_used: bool = False
    is_start_unread: bool = False  # The introduction may state it, in words that were not read.


class Scores:
    def __init__(self, words: Lexicon, declared: Declared) -> None:
        self.words = words
        self.taken = declared.names | set(_RESERVED.split())
        self.all: dict[str, Score] = {}
        self._names: dict[str, str] = {}  # By wording.
        self._pattern: re.Pattern[str] | None = None
        self._cues: list[str] = []
        for name, label in declared.stats.items():
            self.all[name] = Score(label, is_declared=True)
            self._learn(name, (label, label.removesuffix("s"), name.replace("_", " ")))
        for usual, wordings in words.table("scores").items():
            known = (self._names[low] for wording in wordings if (low := wording.lower()) in self._names)
            name = next(known, usual)
            score = self.all.setdefault(name, Score(wordings[0], is_declared=name in declared.names))
            score.is_deadly = usual in words.words("kinds.deadly")
            score.is_money = usual in words.words("kinds.money")
            score.high = "START" if usual in words.words("kinds.capped") else None
            self._learn(name, wordings)

    def _learn(self, name: str, wordings: Iterable[str]) -> None:
        for wording in wordings:
            if len(wording) > 1 and wording.isascii() and wording[0].isalpha():
                self._names.setdefault(wording.lower(), name)
        self._pattern = None
        self._cues = list({wording[:4]: None for wording in self._names})

    def add(self, label: str) -> None:
        """A score of the book's own, such as Honour."""
        if label.lower() not in self._names:
            name = identifier(label)
            name += "_score" if name in self.taken or name in self.all else ""
            self.all[name] = Score(label)
            self._learn(name, (label,))

    def cues(self) -> set[str]:
        """Of each wording, the word that is least likely to be only story."""
        return {
            re.findall(r"\w+", wording)[-1 if wording.endswith(("point", "points", "gold")) else 0]
            for wording in self._names
        }

    def name_of(self, wording: str) -> str | None:
        return self._names.get(wording.lower())

    def use(self, name: str) -> str:
        self.all[name].is_used = True
        return name

    def named_in(self, marked: str) -> list[str]:
        return [self.use(name) for name in dict.fromkeys(re.findall(SCORE, marked)) if name in self.all]

    def marked(self, text: str) -> str:
        """With a mark for each score. "Your skill" is one, but not "that skill" or "a gold ring"."""
        low = text.lower()
        for cue in self._cues:
            if cue in low:
                break
        else:
            return text
        if self._pattern is None:
            self._pattern = self.words(
                rf"\b(?P<name>{either(self._names)})(?![-'])(?P<unit>(?: points?\b)?(?: (?:score|total|level)s?\b)?)"
            )
        return self._pattern.sub(self._mark, text)

    def _mark(self, found: re.Match[str]) -> str:
        text, start, wording = found.string, found.start(), found["name"]
        name = self._names[wording.lower()]
        is_plain = bool(found["unit"]) or " " in wording or (wording.isupper() and not _is_in_a_name(found))
        if not is_plain:
            lead = max(0, start - 40)
            is_counted = self.words(_AFTER_NUMBER).search(text, lead, start)
            if is_counted and name == "meals":
                is_plain = (
                    wording[0].isupper()
                    or not is_counted[0].lower().startswith("a ")
                    or "eat " in text[lead:start].lower()
                )
            elif is_counted and not is_counted[0].lower().startswith(("a ", "an ")):
                # "Three gold rings" and "one gold ring" are things.
                is_many = not is_counted[0].lower().startswith(("one", "1 ")) and not re.match(
                    r" \w+s\b", text[found.end() :][:30]
                )
                is_plain = (
                    is_many or self.words(_CLOSES).match(text, found.end()) is not None
                ) and not _is_in_a_name(found)
            elif wording != "life" and self.words(_AFTER_YOUR).search(text, lead, start):
                is_plain = self.words(_CLOSES).match(text, found.end()) is not None and not _is_in_a_name(
                    found
                )
            else:
                is_plain = (
                    wording[0].isupper()
                    and re.match(r" ?:? ?[0-9]", text[found.end() : found.end() + 4]) is not None
                )
        return f"§{name}" if is_plain else found[0]


def _is_in_a_name(found: re.Match[str]) -> bool:
    """ "GOLD KEY", and "STAMINA potion"."""
    return re.match(
        r" (?:[A-Z][A-Za-z]+\b(?! ?:? ?[0-9])|potion)", found.string[found.end() : found.end() + 24]
    ) is not None and (
        not re.match(r" (?:If|You|Turn|The|Roll|Throw|Add)\b", found.string[found.end() : found.end() + 8])
    )
