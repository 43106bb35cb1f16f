"""Declare what the sentences use and the book's own rules lack."""

import re
from collections.abc import Iterable

from turnto.compile.sentences.introduction import Opening
from turnto.compile.sentences.scene import TOTAL, Draft, Step, Vocabulary
from turnto.compile.sentences.scores import Score
from turnto.compile.sentences.wordings import named
from turnto.compile.sentences.writing import identifier, indented, quoted, unread
from turnto.findings.phrasing import listed

_DUEL_SCORES = ("skill", "stamina", "luck")
_AMOUNT = r"@n|[0-9]|\b(?:die|dice|dozen)\b"
_OF_START = r"\b(?:start|begin|set out|initial|determin|generat|distribut|divid|shar|allocat|split)"
_OF_LIMIT = r"\b(?:restor|exceed|never|regain|potion|(?:go|rise) above)"
_OF_PLAY = (
    rf"{_OF_LIMIT}|\b(?:@lose|@gain(?<!add)(?<!get)|loses|reduc\w+|test\w*|(?:un)?lucky|attack\w*|rounds?|wound\w*"
    r"|damage|opponent|enemy|creature|monster|foe|zero|0|dead|meals?|provisions?)\b"
)
_UNSTATED = 99  # A wound's score until the reader is asked for it, unless `--set` has given another.
_TEXTS = re.compile(r'"[^"\n]*"')
_NOT_TESTS = re.compile(r"\bunread\([^()]*\)|\b\w+ [-+]?= ")


def use_opening(book: Vocabulary, opening: Opening) -> None:
    """Before the sections are read."""
    declared = book.declared
    book.has_build = bool(declared.skills) or opening.has_build
    for name in declared.skills or opening.skills:
        book.skills[name.lower()] = name
    known = set(book.skills)
    opening.characters = [
        one for one in opening.characters if {skill.lower() for skill in one.skills} <= known
    ]
    if not book.has_build or "character" in declared.calls:
        opening.characters = []
    for name, score in book.scores.all.items():
        starts = {character.scores.get(name) for character in opening.characters}
        if score.start is None and not score.is_money and len(starts) == 1 and None not in starts:
            score.start = str(starts.pop())
    for character in opening.characters:
        for thing in character.things:
            book.things.token(thing, "given")


def doubt_starts(book: Vocabulary, opening: Opening, drafts: list[Draft]) -> None:
    """The kit's rolls are only for a book that says nothing of how a score starts."""
    words = book.words
    said = {id(draft) for draft, _ in opening.said}
    for name in _DUEL_SCORES if book.suits_duel else ():
        score = book.scores.all[name]
        if score.start is not None or score.is_declared or not (score.is_used or book.uses_duel):
            continue
        for at, draft in enumerate(drafts):
            text = draft.text
            is_named = re.search(
                rf"\b(?:{name.upper()}|{name.title()}|(?:[Yy]our|for|initial|starting) {name}"
                rf"|{name} (?:score|points?))\b",
                text,
            )
            if not is_named or draft.is_ruled or draft.meaning or draft.is_spoken:
                continue
            is_of_start = words(_OF_START).search(text) and not words(_OF_LIMIT).search(text)
            if not is_of_start and words(_OF_PLAY).search(text):
                continue
            # The amount may be in the next sentence, or in another cell of a table.
            reach = 4 if len(text) < 20 else 1
            near = [
                other.text
                for other in drafts[max(0, at - 1) : at + reach + 1]
                if other is draft or not (id(other) in said or words(_OF_PLAY).search(other.text))
            ]
            if words(_AMOUNT).search(" ".join(near)):
                score.is_start_unread = draft.is_unread = True


def doubt_opening(book: Vocabulary, opening: Opening, drafts: list[Draft]) -> None:
    """An introduction that names a thing may give it, in words that were not read."""
    if book.declared.has_setup:
        return
    said = {id(draft) for draft, _ in opening.said}
    doubted = set()
    for draft in drafts:
        if draft is opening.series:
            names = [
                book.things.token(thing, "named")
                for sought in book.things.sought.values()
                for thing in sought
            ]
            names += [book.spelt(name) for name in book.keywords.values()]
            names += [
                name
                for name, score in book.scores.all.items()
                if score.is_money and score.is_used and score.start
            ]
        elif id(draft) in said or draft.steps or draft.meaning or draft.is_ruled or opening.series:
            continue
        elif (
            book.words(r"\b(?:you|your)\b").search(draft.text)
            and not book.words(r"\b(?:must find|in search of|quest|seek)").search(draft.text)
        ) or len(draft.text) < 60:
            things = [
                thing
                for thing in book.things_in(draft.text)
                if thing not in doubted and thing.name in draft.text.lower()
            ]
            doubted.update(things)
            names = [book.things.token(thing, "named") for thing in things]
        else:
            continue
        if names:
            draft.steps.append(Step([], unread(draft.text, names)))


class Setup:
    def __init__(self, book: Vocabulary, opening: Opening, rules: str) -> None:
        """`rules` is the source of every reading."""
        self.book = book
        self.opening = opening
        self.rules = _TEXTS.sub('""', rules)
        self.lines: dict[str, str] = {}  # By what each declares.
        self.unstated: list[str] = []  # What the book uses and never states, in words.
        self._asking: list[str] = []

    def source(self, parameters: dict[str, int]) -> str:
        self._skills()
        self._scores()
        self._things()
        self._characters()
        numbers = [f"{name} = parameter({value})" for name, value in parameters.items()]
        return "\n".join([*numbers, *self.lines.values(), *self._asking])

    def _list(self, names: Iterable[str]) -> str:
        return ", ".join(
            dict.fromkeys(self.book.spelt(self.book.skills.get(name.lower(), name)) for name in names)
        )

    def _skills(self) -> None:
        book, opening = self.book, self.opening
        keywords = [
            name
            for name in book.keywords.values()
            if name.lower() not in map(str.lower, book.declared.keywords)
        ]
        if opening.has_build and not book.declared.skills:
            self.lines["build"] = (
                f"{'skills' if 'skills' not in book.declared.names else 'picks'} = build({opening.count}, "
                f"of=[{self._list(opening.skills)}])"
            )
            for group, members in opening.groups.items():
                self.lines[f"group {group}"] = f"group({identifier(group)}, of=[{self._list(members)}])"
        elif not book.has_build and (
            tested := [name for name in book.skills.values() if name in book.tested_names]
        ):
            # As keywords, so that they are never lost with the possessions.
            keywords += tested
            self.unstated.append("which skills a reader starts with")
            self._asking.append(unread("Which of these skills do you have?", map(book.spelt, tested)))
        if book.standings:
            keywords += book.standings.values()
            self.unstated.append(f"which of these a reader is: {listed(list(book.standings.values()))}")
            self._asking.append(unread("Which of these are you?", map(book.spelt, book.standings.values())))
        if book.asks_for_totals:
            self.lines["total"] = f"{TOTAL}: range(-20, 101) = 0"
        if keywords:
            self.lines["keywords"] = f"keywords({self._list(keywords)})"

    def _scores(self) -> None:
        book = self.book
        tests = _NOT_TESTS.sub(" ", self.rules)
        stated = {name for character in self.opening.characters for name in character.scores}
        for name, score in book.scores.all.items():
            is_wanted = (
                score.is_used or name in stated or (score.start is not None and not book.declared.has_setup)
            )
            if book.suits_duel and name in _DUEL_SCORES and (score.is_used or book.uses_duel):
                book.uses_duel = True
                is_wanted = score.start is not None or score.is_start_unread
            if not is_wanted or score.is_declared:
                continue
            if score.start is not None:
                self.lines[f"score {name}"] = _stat(name, score, score.start)
            elif score.is_deadly or score.high or re.search(rf"\b{name}\b", tests):
                start = _UNSTATED if score.is_deadly or score.high == "START" else 0
                self.lines[f"score {name}"] = _stat(name, score, str(start))
                asking = unread(f"What is your starting score for {score.label}?", [name])
                asking += f"\n{name}.start = {name}" * (score.high == "START")
                self._asking.append(f"if {name} == {start}:\n{indented(asking)}")
                self.unstated.append(f"what score for {score.label} a reader starts with")
            else:
                # Nothing depends on it, so it only counts what is gained.
                self.lines[f"score {name}"] = _stat(name, score, "0")

    def _things(self) -> None:
        book, things = self.book, self.book.things
        for thing, use in things.stand_ins():
            self.lines[f"serves {thing} {use}"] = f"serves({thing}, {use})"
        needs = dict(book.needs)
        for skill, usual in book.words.table("needs").items():
            if (
                things.is_given(named(usual[0], book.words))
                and f"can({book.spelt(book.skills.get(skill, skill))})" in self.rules
            ):
                needs.setdefault(skill, named(usual[0], book.words))
        for skill, needed in needs.items():
            if skill in book.skills and skill not in map(str.lower, book.declared.needy):
                self.lines[f"needs {skill}"] = f"needs({self._list([skill])}, {things.spelling(needed)})"
        if book.uses_weapons and "weapons" not in book.declared.groups:
            weapons = [
                things.spelling(thing) for thing in things.met if thing.noun in book.words.words("weapon")
            ]
            self.lines["group weapons"] = (
                f"group(weapons, of=[{', '.join(dict.fromkeys(weapons or ['weapon']))}])"
            )
        if self.opening.limit and "carry" not in book.declared.calls:
            self.lines["carry"] = f"carry({self.opening.limit})"

    def _characters(self) -> None:
        for character in self.opening.characters:
            parts = [quoted(character.name), f"skills=[{self._list(character.skills)}]"]
            if character.things:
                parts.append(
                    f"things=[{', '.join(dict.fromkeys(map(self.book.things.spelling, character.things)))}]"
                )
            parts += [
                f"{name}={value}"
                for name, value in character.scores.items()
                if str(value) != self.book.scores.all[name].start
            ]
            self.lines[f"character {character.name}"] = f"character({', '.join(parts)})"


def _stat(name: str, score: Score, start: str) -> str:
    parts = [quoted(score.label), f"start={start}"]
    if score.high and not (score.high == "START" and start == "0"):
        parts.append(f"high={score.high}")
    if score.is_deadly and start != "0":
        parts.append(f"dies={quoted(f'You have no {score.label} left.')}")
    return f"{name} = stat({', '.join(parts)})"
