"""Read the rules that stand before the first section: skills, starting scores and ready-made characters."""

import re
from dataclasses import dataclass, field

from turnto.compile.sentences.holding import KEYWORD
from turnto.compile.sentences.lexicon import number
from turnto.compile.sentences.rolling import DICE, dice_of
from turnto.compile.sentences.scene import Draft, Step, Vocabulary
from turnto.compile.sentences.wordings import Wording, wording_at

_NAME = r"(?-i:[A-Z][\w'-]*(?: (?:of |over )?[A-Z][\w'-]*){0,3})"
_PICK = (
    r"\b(?:choose|pick|select|choosing|choice of which|(?:may|can) have(?= @n of))(?: any| exactly"
    r"| just)? (?P<count>@n)"
    r"(?: (?:of|from|out of)(?: (?:the|these|this|following|@n|list of))*)?(?P<kind>(?: \w+){0,2}? @skill)?"
)
_STARTS = (
    r"\byou (?:(?:will |also |always )?(?:start|begin|set out)(?: (?:out|off|play|(?:the|your|this) \w+))? with"
    r"|have|are carrying|carry|are (?:armed|equipped) with) |^your (?:equipment|gear) (?:consists of|is) "
)
_STATED = (
    r"(?:your )?(?:initial |starting )?§(?P<score>\w+)(?::| =| (?:starts?|begins?) at| is| are)? "
    r"(?:(?P<dice>[1-9]?d[1-9][0-9]?)(?: ?\+ ?(?P<added>[0-9]{1,3}))?|(?P<count>@n))"
)
_BETWEEN = r",? and (?=your )|[,;] (?=your )"
_ADDED_TO_DICE = (
    r"(?:to (?:find|get|determine)|for) (?:your )?(?:initial |starting )?§(?P<score>\w+), add (?P<count>@n) to "
    r"(?:the|a) (?:roll|throw|total) of (?P<dice>one|two|three|[1-3]) (?:die|dice)\."
)
_MOST_SKILLS = 100


@dataclass(slots=True)
class Character:
    name: str
    skills: list[str]
    things: list[Wording] = field(default_factory=list)
    scores: dict[str, int] = field(default_factory=dict)


@dataclass(slots=True)
class Opening:
    count: int | None = None  # Of skills to pick.
    skills: dict[str, None] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)
    characters: list[Character] = field(default_factory=list)
    limit: int | None = None
    series: Draft | None = None  # The sentence that speaks of earlier books.
    said: list[tuple[Draft, str]] = field(
        default_factory=list
    )  # Each sentence that was read, and what it declares.

    @property
    def has_build(self) -> bool:
        return (
            self.count is not None
            and 0 < self.count <= len(self.skills) <= _MOST_SKILLS
            and self.series is None
        )


class IntroductionReader:
    def __init__(self, book: Vocabulary) -> None:
        self.book = book
        self.words = book.words
        self.opening = Opening()
        self.character: Character | None = None
        self.skill: str | None = None  # The one that is being described.
        self.heading = ""
        self.is_listing = False

    def read(self, paragraphs: list[list[Draft]], appendix: list[list[Draft]]) -> Opening:
        drafts = [
            draft
            for paragraph in paragraphs
            for draft in paragraph
            if not draft.is_ruled and not draft.meaning
        ]
        for previous, draft in zip(["", *(draft.text for draft in drafts)], drafts, strict=False):
            picks = self.words(_PICK).search(draft.text)
            if (
                picks
                and self.opening.count is None
                and (
                    picks["kind"]
                    or len(self._names(draft.text.partition(":")[2])) > 1
                    or (len(draft.text) - len(picks[0]) < 8 and self.words(r"\b@skill").search(previous))
                )
            ):
                self.opening.count = number(picks["count"])
                self._note(draft, "build")
            if self.opening.series is None and self.words(r"\b@series").search(draft.text):
                self.opening.series = draft
        self._read_each(drafts, is_appendix=False)
        self._read_each([draft for paragraph in appendix for draft in paragraph], is_appendix=True)
        for paragraph in paragraphs:
            if paragraph and not paragraph[0].is_ruled:
                self._rolled(paragraph)
        return self.opening

    def _read_each(self, drafts: list[Draft], is_appendix: bool) -> None:
        previous = ""
        for draft in drafts:
            if not self._character(draft, previous) and not is_appendix and not draft.is_spoken:
                self._skills(draft)
                self._scores(draft)
                self._belongings(draft)
            previous = draft.text

    def _note(self, draft: Draft, subject: str) -> None:
        self.opening.said.append((draft, subject))

    def _names(self, text: str) -> list[str]:
        parts = self.words(r",? (?:and|or|&) |[,;] ?").split(re.sub(r" ?\([^()]*\)", "", text).strip(" ."))
        return parts if all(self.words(_NAME).fullmatch(part) for part in parts) else []

    def _character(self, draft: Draft, previous: str) -> bool:
        text, opening = draft.text, self.opening
        found = self.words(
            rf"(?:(?P<name>{_NAME})(?: has|:| -|,) ?)?(?:(?:the )?skills:? )?(?P<list>[^:]+)"
        ).fullmatch(text)
        skills = self._names(found["list"]) if found and opening.count and len(text) < 200 else []
        if found and len(skills) == opening.count:
            is_listed = text.lower().startswith("skills")
            name = previous.strip(" .:") if is_listed else found["name"] or ""
            is_name = (is_listed or self.words(r"(?:the|an?) ").match(name)) and 0 < len(name.split()) <= 5
            is_new = all(name != other.name for other in opening.characters) and len(opening.characters) < 50
            if is_name and is_new and not self.words(r"skills?\b").search(name):
                self.character = Character(name, skills)
                opening.characters.append(self.character)
                self._note(draft, f"character {name}")
                return True
        character = self.character
        line = self.words(r"(?P<field>[\w ]{2,20}): (?P<value>.+)").fullmatch(text)
        if character is None or line is None:
            if draft.is_first:
                self.character = None
            return False
        score = self.book.scores.name_of(line["field"])
        if score and (value := self.words(r"@n").match(line["value"])):
            character.scores[score] = number(value[0])
        elif self.words(r"possessions|equipment|items|money|gear|carries").fullmatch(line["field"]):
            things, scores, _ = self._goods(line["value"])
            character.things += things
            character.scores |= scores
        else:
            return True
        self._note(draft, f"character {character.name}")
        return True

    def _goods(self, text: str) -> tuple[list[Wording], dict[str, int], list[str]]:
        things, scores, keywords = [], {}, []
        for part in self.words(
            r",? (?:and(?: have| carry)?|but|&|plus) |, | (?:containing|holding|with) |(?<=purse) of "
        ).split(self.book.scores.marked(text.strip(" .")))[:30]:
            if found := self.words(
                r"(?:(?P<count>@n) §(?P<score>\w+)|(?:an? )?§(?P<other>\w+):? (?:of )?(?P<value>@n))"
                r"(?: (?:in|to|at|for) .*)?"
            ).fullmatch(part):
                scores[found["score"] or found["other"]] = number(found["count"] or found["value"])
            elif found := self.words(r"no §(?P<score>\w+)").fullmatch(part):
                scores[found["score"]] = 0
            elif part.lower() == "none":
                continue
            elif keyword := self.words(KEYWORD).fullmatch(part):
                keywords.append(keyword["name"])
            elif (
                "§" not in part and (thing := wording_at(part, 0, self.words)) and thing[0].determiner != "no"
            ):
                things.append(thing[0])
        return things, scores, keywords

    def _skills(self, draft: Draft) -> None:
        text, opening = draft.text, self.opening
        lead, colon, rest = text.partition(":")
        names = self._names(rest)
        is_of_skills = self.words(rf"\b@skill|{_PICK}").search(lead) is not None
        if not colon and (listed := self.words(r"\b@skill (?:are|is|from|of) (?P<list>.+)").search(text)):
            names, is_of_skills = self._names(listed["list"]), True
        if is_of_skills and len(names) > 1:
            if group := self.words(r"(?!the\b|your\b|other\b|all\b)(\w+) skills").fullmatch(lead):
                opening.groups[f"{group[1].lower()} skills"] = names
                self._note(draft, f"group {group[1].lower()} skills")
        elif self.is_listing and draft.is_first:
            described = self.words(rf"(?P<name>{_NAME})(?:\.?$| ?[:(-]|\. )").match(text)
            name = described["name"] if described else ""
            is_entry = name.isupper() or (name and draft.paragraph.kind == "item")
            names = self._names(text) if "," in text and self._names(text) else [name] if is_entry else []
            names = [
                name
                for name in names
                if not self.book.scores.name_of(name)
                and not self.words(r"the\b|.*\b(?:skills|rules|characters|possessions)").match(name)
            ]
            if not names and draft.paragraph.kind == "heading" and opening.skills:
                self.is_listing = False
        else:
            names = []
        if draft.paragraph.kind == "heading":
            self.heading = text
        elif self.heading and self.words(r"if you choose this @skill").match(text):
            names = [self.heading]
        if names:
            opening.skills.update(dict.fromkeys(names))
            self.skill = names[-1]
            self._note(draft, "build")
        elif is_of_skills and (self.words(_PICK).search(text) or len(text) < 40 or text.endswith(":")):
            self.is_listing = True
        self._needs(draft)

    def _needs(self, draft: Draft) -> None:
        found = self.words(
            rf"(?P<skill>{_NAME}) \(?(?:needs|requires|works only with|can only be used with"
            r"|is useless without) (?P<thing>an? [\w -]+)"
            rf"|\byou (?:must (?:have|possess)|need) (?P<it>an? [\w -]+?) to use (?:this skill|it|(?P<named>{_NAME}))"
        ).search(draft.text)
        skill = found and (found["skill"] or found["named"] or self.skill)
        thing = found and wording_at(found["thing"] or found["it"], 0, self.words)
        if skill and thing:
            self.book.needs[skill.lower()] = thing[0]
            self.book.things.seek(thing[0])
            self._note(draft, f"needs {skill.lower()}")

    def _scores(self, draft: Draft) -> None:
        scores = self.book.scores
        text = scores.marked(draft.text)
        if "§" not in text:
            return
        stated = [
            self.words(_STATED).fullmatch(part) for part in self.words(_BETWEEN).split(text.rstrip("."))
        ]
        if all(stated):
            for one in filter(None, stated):
                rolled = f'roll("{one["dice"].lower()}")' if one["dice"] else ""
                count = str(number(one["count"] or one["added"])) if one["count"] or one["added"] else ""
                self._start(draft, one["score"], " + ".join(filter(None, (rolled, count))))
        elif found := self.words(_ADDED_TO_DICE).fullmatch(text):
            self._start(
                draft, found["score"], f'roll("{number(found["dice"])}d6") + {number(found["count"])}'
            )
        elif found := self.words(
            r"\b(?:your )?§(?P<score>\w+) (?:can|may|must) ?(?:never|not) (?:go above|rise above|exceed"
            r"|be more than) (?:(?P<count>@n)|(?:its|their|your) (?:initial|starting))"
        ).search(text):
            scores.all[found["score"]].high = str(number(found["count"])) if found["count"] else "START"
            self._note(draft, f"score {found['score']}")
        elif found := self.words(
            r"\b(?:if|when) (?:ever )?your §(?P<score>\w+) (?:ever )?(?:falls?|drops?|reach(?:es)?"
            r"|(?:is|are) reduced)(?: to)? (?:0|zero)\b.{0,30}\b(?:die|dead|killed|adventure (?:ends|is over))"
        ).search(text):
            scores.all[found["score"]].is_deadly = True
            self._note(draft, f"score {found['score']}")

    def _start(self, draft: Draft, name: str, start: str) -> None:
        score = self.book.scores.all[name]
        if score.start is None:
            score.start = start
            self._note(draft, f"score {name}")

    def _belongings(self, draft: Draft) -> None:
        book = self.book
        limit = self.words(
            r"\byou (?:can|may)(?: only| never)? carry (?:up to|no more than|at most|a maximum of|only"
            r"|more than)? ?(?P<count>@n) (?:things|items|possessions|objects)\b(?! in)"
        ).search(draft.text)
        if limit and number(limit["count"]):
            self.opening.limit = number(limit["count"])
            self._note(draft, "carry")
            return
        found = self.words(_STARTS).search(draft.text)
        if not found or self.words(
            r"\b(?:if|when|unless|may|choose|choice|either|or|suppose|example|once)\b"
        ).search(draft.text):
            return
        things, scores, keywords = self._goods(draft.text[found.end() :])
        is_start = self.words(r"(?!you are).*\bwith $|your ").match(found[0]) is not None
        for name, value in scores.items():
            if is_start or not found.start():
                self._start(draft, name, str(value))
        if is_start or (scores and not found.start()):
            names = [book.things.token(thing, "given") for thing in things if thing.determiner]
            names += [book.spelt(book.keywords.setdefault(name.lower(), name)) for name in keywords]
            if names:
                draft.steps.append(Step([], f"gain({', '.join(names)})"))

    def _rolled(self, paragraph: list[Draft]) -> None:
        """ "Roll one die. Add 6, and enter this total in the SKILL box"."""
        texts = [self.book.scores.marked(draft.text) for draft in paragraph]
        for at, text in enumerate(texts):
            for dice in self.words(
                rf"{DICE}|\bpick another number\b|\bnumber (?:that )?you pick from the random number table"
            ).finditer(text):
                after = " ".join([text[dice.end() :], *texts[at + 1 : at + 3]])
                after = self.words(rf"{DICE}|\bpick another number").split(after)[0]
                added = self.words(r"(?P<between>.{0,90}?)\badd (?P<count>@n)").match(after)
                thrown = dice_of(dice)
                before = re.findall(
                    r"§(\w+)", text[max(0, dice.start() - 40) : dice.start()].rpartition(" box")[2]
                )
                names = before or re.findall(r"§(\w+)", after[:200])[:1]
                if (
                    not added
                    or not thrown
                    or (dice[0].lower() == "pick another number" and "random" not in " ".join(texts).lower())
                    or self.words(
                        r"\b(?:if|opponent|enemy|doubl\w+|multipl\w+|divid\w+|subtract|twice)\b"
                    ).search(text[: dice.start()] + added["between"])
                ):
                    continue
                rolled = f'roll("{thrown[0]}")'
                if "halve" in added["between"].lower():
                    rolled = f"({rolled} + 1) // 2" if " up" in added["between"] else f"{rolled} // 2"
                for name in names:
                    self._start(paragraph[at], name, f"{rolled} + {number(added['count'])}")
