"""Read the sentences of a whole book."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from turnto.manuscript.answers import Answers
from turnto.manuscript.manuscript import Manuscript
from turnto.manuscript.text import Paragraph, Rules
from turnto.read.manuscript import bundled_kit
from turnto.sentences.answered import Answered, apply_answers, meant_steps, stale_wordings
from turnto.sentences.declared import Declared, declared_by, declared_in
from turnto.sentences.foreign import notice_rules
from turnto.sentences.grammar.loader import Grammar
from turnto.sentences.language import Language, bundled_language, own_phrases
from turnto.sentences.meanings import Call, Go, Has, Score, Take, Thing, Unread, found_in, walk
from turnto.sentences.readings import Readings
from turnto.sentences.section.context import Rulebook, Scene
from turnto.sentences.section.flow import read_scene
from turnto.sentences.section.items import Way
from turnto.sentences.section.kept_scenes import KeptScenes
from turnto.sentences.section.lists import read_lists
from turnto.sentences.section.narration import read_narration
from turnto.sentences.sentence import SentenceReader
from turnto.sentences.source.readings import Draft, tiers_of
from turnto.sentences.systems import results_table
from turnto.sentences.systems.files import SystemFile, Systems, find_systems
from turnto.sentences.systems.survey import find_scores, find_stats, main_score
from turnto.sentences.systems.system import System, sentences_of, skills_of, system_of
from turnto.sentences.systems.trust import Trust, doubts_of
from turnto.sentences.text.lines import Line, lines_of
from turnto.sentences.text.tokens import words_of
from turnto.sentences.things.wordings import thing_named
from turnto.sentences.tiers import Tier, Tiers
from turnto.sentences.vocabulary import Vocabulary, identifier
from turnto.sentences.written import has_written_rules

MOST_RULES = 500  # Rule-like sentences in one section.
_DICE = re.compile(  # In small letters.
    r"\b(?:dice|die|roll\w*|random|coin|[0-9]*d[0-9]+|luck|score [0-9]|pick an?\w* number|(?:total|final score) is)\b"
)


def read_sentences(manuscript: Manuscript, system: str | None = None) -> Tiers:
    """`system` is a bundled system's name, or a file's path."""
    return tiers_from(draft_of(manuscript, system), system)


def tiers_from(draft: Draft, system: str | None) -> Tiers:
    """Nothing is proved from a proposed answer, so for that tier the book is read again with those unread."""
    tiers, proposed, manuscript = tiers_of(draft), tuple(draft.answered.assumptions()), draft.manuscript
    if not proposed:
        return tiers

    def of_tier(tier: Tier) -> Readings:
        if tier != "proved":
            return tiers.readings(tier)
        own = tuple(
            replace(one, standing="aside") if one.standing == "proposed" else one
            for one in manuscript.answers.says
            if one.text or one.standing != "proposed"
        )
        without = replace(manuscript, answers=replace(manuscript.answers, says=own))
        proved = tiers_of(draft_of(without, system)).proved
        kept = (one for one in tiers.shown.findings if one.severity == "note" or one in proved.findings)
        return replace(proved, findings=tuple(kept))

    return Tiers(of_tier, (*tiers.assumptions, *proposed))


def draft_of(manuscript: Manuscript, system: str | None = None) -> Draft:
    return _Reader(manuscript, system).draft()


@cache
def _grammar(language: Language, bundled: SystemFile | None) -> Grammar:
    return Grammar(language.extended(bundled.words) if bundled else language)


class _Reader:
    def __init__(self, manuscript: Manuscript, asked: str | None) -> None:
        self.manuscript = manuscript
        language = bundled_language(manuscript.language)
        self.has_forms = bool(language.forms)
        self.paragraphs = {None: list(lines_of(manuscript.introduction, has_foes=False))} | {
            name: list(lines_of(manuscript.named[name].body, has_foes=self.has_forms))
            for name in dict.fromkeys(section.name for section in manuscript.sections)
        }
        own = {name: [line for lines in part for line in lines] for name, part in self.paragraphs.items()}
        self.answered = apply_answers(manuscript.answers, own, language)
        self.lines = self.answered.lines
        self.texts = {name: "\n".join(line.text for line in lines) for name, lines in self.lines.items()}
        self.text = "\n".join(self.texts.values())
        self.findings = list(self.answered.findings)
        self.findings += stale_wordings(
            manuscript.answers,
            " ".join(lines[0].paragraph.text for part in self.paragraphs.values() for lines in part if lines),
        )
        said = "\n".join([self.text, *(line.text for line in self.answered.of_line)])
        self.files = replace(
            find_systems(manuscript.path, asked, said) if self.has_forms else Systems(),
            added=tuple(line for one in self.answered.added for line in one.lines),
            answered=self.answered.kit,
        )
        grammar = _grammar(language, self.files.bundled)
        if phrases := own_phrases(manuscript.path, manuscript.language):
            grammar = Grammar(grammar.language.extended(phrases))
        self.declared = declared_in(manuscript, self.files.kits)
        self.vocabulary = Vocabulary(grammar.language, self.declared)
        self.reader = SentenceReader(self.vocabulary, grammar)
        self.table = results_table.results_table((*manuscript.introduction, *manuscript.appendix))

    def draft(self) -> Draft:
        foe_scores = self._learn_scores()
        system = system_of(self.files, self.lines[None] * self.has_forms, self.text, self.reader)
        self._learn(system)
        self._read_lines()
        trust = self._trust(system, foe_scores)
        kept = KeptScenes(self.vocabulary)

        def scene(name: str | None, lines: Sequence[Line], rulebook: Rulebook) -> Scene:
            blank = self._blank(name, lines, rulebook)
            return kept.read(blank, self._read_scene) if name else self._read_scene(blank)

        def reread(name: str, answers: Answers) -> tuple[Answered, Scene]:
            part = lines_of(self.manuscript.named[name].body, has_foes=self.has_forms)
            answered = apply_answers(
                answers, {name: [line for lines in part for line in lines]}, self.vocabulary.words
            )
            lines = answered.lines[name]
            near = self._near(name, lines)
            for line in lines if self.has_forms else ():
                self.reader.read(line, near)
            self._finish(lines, near, answered)
            return answered, self._read_scene(self._blank(name, lines, trust.rulebook("shown")))

        return Draft(
            self.manuscript,
            self.paragraphs,
            trust,
            self.reader,
            scene,
            self.findings,
            self.table,
            self.answered,
            reread,
        )

    def _learn_scores(self) -> tuple[str, ...]:
        vocabulary = self.vocabulary
        if not self.has_forms:
            return ()
        vocabulary.marks = next(iter(vocabulary.words["marks"]), "")
        own = [line.text for line in sentences_of(self.files.own)] if self.files.own else []
        own += [line.text for line in self.files.added]
        for name in vocabulary.words["own_scores"]:
            vocabulary.scores[name].is_own = True
        if not self.declared.has_setup:
            find_scores(vocabulary, "\n".join([self.texts[None], *own]), self.text[len(self.texts[None]) :])
        labels = find_stats(vocabulary, (line for lines in self.lines.values() for line in lines))
        return tuple(
            score.name if (score := vocabulary.score_called(label)) else identifier(label) for label in labels
        )

    def _learn(self, system: System) -> None:
        """What the system adds to the vocabulary and the grammar."""
        vocabulary = self.vocabulary
        for name in self.declared.skills or skills_of(system):
            vocabulary.add_skill(name)
        for rule in system.of("dies"):
            vocabulary.scores[found_in(rule.fact, Score)[0].name].is_deadly = True
        for name in self.declared.tested:
            if name.strip() and name.lower() not in vocabulary.skills and not vocabulary.score_called(name):
                vocabulary.add_thing(thing_named(name, vocabulary.words))
        for thing in found_in([rule.fact for rule in system.of("has")], Thing):
            vocabulary.add_thing(thing, is_given=True)
        vocabulary.marks = system.value("marks") or vocabulary.marks
        stated = [score for rule in system.of("start") for score in found_in(rule.fact.subject, Score)]
        text = self.text.lower()
        vocabulary.health, vocabulary.money = (
            main_score(vocabulary, kind, stated, text) for kind in ("deadly", "money")
        )
        grammar = self.reader.grammar
        phrases = dict.fromkeys(system.introduction.unread_phrases, (Unread(),))
        phrases |= {str(rule.fact.subject): rule.fact.value for rule in system.of("phrase")}
        if phrases:
            tokens = list({tuple(self._phrase(said)): value for said, value in phrases.items()}.items())
            added = {
                "phrase": [
                    {
                        "say": " ".join(f"'{word}'" if len(word) == 1 else word for word in words),
                        "value": value,
                    }
                    for words, value in tokens
                ],
                "hint_any": [max(words, key=len) for words, _ in tokens],
            }
            grammar = Grammar(grammar.language.extended(added))
            vocabulary.words = grammar.language
        self.reader = SentenceReader(vocabulary, grammar)

    def _phrase(self, text: str) -> list[str]:
        return [word for word in words_of(text) if word not in self.vocabulary.words["filler"]] or ["phrase"]

    def _near(self, name: str, lines: Sequence[Line]) -> frozenset[str]:
        text = "\n".join(line.text for line in lines).lower()
        holds = {
            "fight": any(line.foe for line in lines),
            "foes": sum(line.foe is not None for line in lines) > 1,
            "roll": _DICE.search(text) is not None,
            "loss": not all(self.vocabulary.cues.isdisjoint(line.words) for line in lines),
            "boxes": self.manuscript.named[name].tickboxes > 0,
            "choice": sum(len(line.links) for line in lines) > 1,
            "exits": any(line.links for line in lines),
        }
        return frozenset(name for name, is_near in holds.items() if is_near)

    def _read_lines(self) -> None:
        """Twice for those that name a thing, since what matters is known only from what the book tests for."""
        sections = {
            name: (lines, self._near(name, lines)) for name, lines in self.lines.items() if name is not None
        }
        for lines, near in sections.values() if self.has_forms else ():
            for line in lines:
                self.reader.read(line, near)
        tested = dict.fromkeys(
            self._tested([line.steps for lines, _ in sections.values() for line in lines if line.steps])
        )
        for thing in tested:
            if thing.kind == "skill":
                self.vocabulary.add_skill(thing.name)
            elif thing.kind == "thing":
                self.vocabulary.add_thing(thing)
        for take in (
            step
            for lines, _ in sections.values()
            for line in lines
            for step in line.steps
            if isinstance(step, Take)
        ):
            for thing in found_in(take.wares, Thing):
                self.vocabulary.add_thing(thing, is_given=True)
        for name, others in self.manuscript.answers.same.items():
            things = [thing_named(one, self.vocabulary.words) for one in (name, *others)]
            for thing in things if any(map(self.vocabulary.knows, things)) else ():
                self.vocabulary.add_thing(thing)
        self.reader.forget()
        for lines, near in sections.values():
            self._finish(lines, near, self.answered)

    def _finish(self, lines: Sequence[Line], near: frozenset[str], answered: Answered) -> None:
        for line in lines:
            if self.has_forms and self.reader.gate.names_known_thing(line, or_given=bool(line.steps)):
                self.reader.read(line, near)
            if line.meaning:
                line.steps, line.foe = meant_steps(line, frozenset(self.declared.tests)), None
            elif line.links and (line.is_ruled or not line.steps):
                line.steps, line.signs = tuple(map(Go, range(len(line.links)))), frozenset(["labelled"])
        if self.has_forms:
            read_lists(lines, self.reader)
            read_narration(lines, self.reader)
        answered.leave_unread(lines)

    def _tested(self, steps: object) -> Iterator[Thing]:
        for node in walk(steps):
            if isinstance(node, Has) and node.how != "uses" and isinstance(node.thing, Thing):
                yield node.thing
            elif isinstance(node, Call) and node.name == "count":
                yield from found_in(node.arguments, Thing)

    def _trust(self, system: System, foe_scores: tuple[str, ...]) -> Trust:
        bundled, vocabulary = self.files.bundled, self.vocabulary
        of_kits = declared_by(map(bundled_kit, bundled.kits if bundled else ()))
        of_bundled = declared_by([bundled.kit]) if bundled else Declared()
        for _ in range(len(of_bundled.functions) * (self.table is None)):
            # Without the book's table there is no fight.
            lost = results_table.NAMES | (of_bundled.names - of_bundled.functions.keys()) & self._were(
                bundled
            )
            of_bundled.functions = {
                name: one for name, one in of_bundled.functions.items() if one.names.isdisjoint(lost)
            }
        of_bundled.stores &= vocabulary.scores.keys()
        vocabulary.taken |= of_bundled.names
        doubts = doubts_of(system, self.lines[None] * self.has_forms, self.reader, self.declared.has_setup)
        stated = {
            one.name
            for kind in ("start", "share", "character")
            for rule in system.of(kind)
            for one in found_in(rule.fact, Score)
        }
        stated |= {name for name, words in vocabulary.scores.items() if words.is_declared} | set(
            of_kits.stats
        )
        unstated = frozenset(vocabulary.scores.keys() - stated) | doubts.starts
        groups = {name: frozenset(nouns) for name, nouns in vocabulary.words.table("groups").items()}
        groups["weapons"] = groups.get("weapons", frozenset()) | vocabulary.words["weapon"]
        return Trust(
            system,
            doubts,
            self.declared,
            of_kits,
            of_bundled,
            foe_scores,
            vocabulary.health,
            unstated,
            groups,
        )

    def _were(self, bundled: SystemFile | None) -> set[str]:
        return set(declared_by([bundled.kit]).functions) if bundled else set()

    def _blank(self, name: str | None, lines: Sequence[Line], rulebook: Rulebook) -> Scene:
        section = self.manuscript.named[name] if name else None
        scene = Scene(
            name,
            lines,
            self.reader,
            rulebook,
            section.tickboxes if section else 0,
            bool(section and section.ending),
        )
        scene.has_written_rules = bool(section) and any(
            isinstance(block, Rules) or (isinstance(block, Paragraph) and has_written_rules(block))
            for block in (section.body if section else ())
        )
        return scene

    def _read_scene(self, scene: Scene) -> Scene:
        lines = scene.lines
        if not self.has_forms:
            meant = [line for line in lines if line.meaning]
            scene.lines = meant
            scene.meant.update(notice_rules(lines, self.vocabulary.words) | read_scene(scene).meant)
            return scene
        rules = [at for at, line in enumerate(lines) if line.steps or line.foe]
        if len(rules) > MOST_RULES:
            scene.lines = lines[: rules[MOST_RULES]]
            for line in (lines[at] for at in rules[MOST_RULES:]):
                is_bare = all(isinstance(step, Go) for step in line.steps) and not line.foe
                rest = scene.meant[line]
                rest.steps, rest.ways = [Unread()] * (not is_bare), [Way(at) for at in range(len(line.links))]
                rest.is_rule, rest.is_unread = True, not is_bare
        return read_scene(scene) if rules else scene
