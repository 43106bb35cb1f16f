"""Work out what each tier can rely on, given the sentences of the introduction that were not read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from turnto.sentences.declared import Declared, Signature
from turnto.sentences.gate import WORDS
from turnto.sentences.meanings import ROLL, Change, Dice, Local, Node, Ref, Score, Thing, found_in, op
from turnto.sentences.section.context import Rulebook
from turnto.sentences.sentence import SentenceReader
from turnto.sentences.systems.system import System, named_by, sentences_of
from turnto.sentences.text.lines import Line
from turnto.sentences.tiers import Tier

# "Two dice plus the score must beat the Difficulty", in a book that does not say.
_USUAL_TEST = op("+", Dice(2), Ref("SCORE")), op(">", ROLL, Ref("DIFFICULTY"))
ROUND_TERMS = {"bonus": 0, "escape_after": None, "escape_cost": 0, "rounds": None, "spared": False}
_AMOUNTS = ("number", "dice", "range")


@dataclass(slots=True)
class Doubts:
    """What the introduction leaves open."""

    unread: list[Line] = field(default_factory=list)
    covered: list[Line] = field(
        default_factory=list
    )  # Not read, but taken to say what the bundled system says.
    gives: dict[Line, list[Thing]] = field(
        default_factory=dict
    )  # Things that a sentence may start the reader with.
    kills: list[Line] = field(default_factory=list)
    starts: set[str] = field(
        default_factory=set
    )  # Scores whose start may be stated in words that were not read.
    adrift: set[Node] = field(default_factory=set)
    about: set[str] = field(default_factory=set)  # Of "fight", "dice" and "carrying".


def doubts_of(system: System, lines: Sequence[Line], reader: SentenceReader, has_own_setup: bool) -> Doubts:
    doubts, words = Doubts(), reader.vocabulary.words
    taught = {line for lesson in system.introduction.lessons for line in lesson.lines}
    taught |= {*system.introduction.equipment, *system.reworded}
    doubtful, numbers = set(system.introduction.doubtful), _numbers_of(system)
    examples = {id(line.paragraph) for line in lines if _says(line, words["example"])}
    examples |= {
        id(line.paragraph)
        for head, line in pairwise(lines)
        if head.text.lower().rstrip(":") in words["example"]
    }
    for line, things in _left_out(system, reader) if not has_own_setup else ():
        doubts.unread.append(line)
        doubts.gives[line] = things
    for at, line in enumerate(lines):
        if (
            line in taught
            or line.meaning
            or line.is_ruled
            or line.paragraph.kind == "heading"
            or "listing" in line.signs
        ):
            continue
        scores = [
            token.value
            for before, token in zip([None, *line.tokens], line.tokens, strict=False)
            if token.kind == "score"
            and (token.is_capital or "cue" in token.classes or (before and before.word == "your"))
        ]
        unstated = [
            score.name
            for score in scores
            if system.value("start", score) is None or _is_bundled(system, score)
        ]
        is_start = (
            bool(unstated) and _may_be_start(lines, at, taught, reader) and id(line.paragraph) not in examples
        )
        things = [] if has_own_setup else _may_give(line, reader)
        about = {name for name in ("fight", "dice", "carrying") if _says(line, words[f"of_{name}"])}
        is_counted = any(token.kind in _AMOUNTS for token in line.tokens) or _says(line, words["of_dice"])
        is_rule = line in doubtful and (bool(scores) or (bool(about) and is_counted))
        # "If it ever falls to 0, turn to 39" holds everywhere.
        is_rule |= line in doubtful and bool(line.links) and _says(line, words["of_standing"])
        is_declared = [reader.vocabulary.scores[one.name].is_declared for one in scores]
        if (scores and all(is_declared)) or (has_own_setup and (not is_counted or all(is_declared))):
            continue  # It explains the author's own rules.
        is_known = {token.value for token in line.tokens if token.kind == "number"} <= numbers
        if (
            not is_start
            and system.files.bundled
            and (is_rule or things)
            and (is_known or id(line.paragraph) in examples)
        ):
            doubts.covered.append(line)
            if system.files.is_confirmed:
                continue
        elif is_start or is_rule or things:
            doubts.unread.append(line)
            doubts.gives |= {line: things} if things else {}
        else:
            continue
        if is_start:
            doubts.starts.update(unstated)
        elif is_rule:
            doubts.about |= about
            if "dice" in about and line not in doubts.covered and _says(line, words["of_every_roll"]):
                doubts.adrift.update(() if "fight" in about else [ROLL])
            doubts.adrift.update(() if "fight" in about else scores)
            doubts.adrift.update(Ref(thing.noun) for thing in things)
            if _says(line, words["ruin"]) and "fight" not in about and line not in doubts.covered:
                doubts.kills.append(line)
    return doubts


def _left_out(system: System, reader: SentenceReader) -> Iterator[tuple[Line, list[Thing]]]:
    """Things that a sentence about starting or carrying names in the part of it that was taken for story."""
    lessons = system.introduction.lessons
    named = {thing.noun for lesson in lessons for thing in found_in(lesson.fact, Thing)}
    lines = (line for lesson in lessons if lesson.fact.kind in ("carry", "has") for line in lesson.lines)
    for line in dict.fromkeys(lines) if not system.files.bundled else ():
        things = [
            one for one in _may_give(line, reader) if one.determiner in ("a", "an") and one.noun not in named
        ]
        if things:
            yield line, things


def _says(line: Line, words: frozenset[str]) -> bool:
    return not words.isdisjoint(WORDS.findall(line.text.lower()))


def _is_bundled(system: System, score: Score) -> bool:
    return any(rule.fact.subject == score and rule.source == "bundled" for rule in system.of("start"))


def _numbers_of(system: System) -> set[int]:
    """A sentence with any other number says something that the bundled system does not."""
    file = system.files.bundled
    said = " ".join(line.text for line in sentences_of(file)) if file else ""
    return {
        0,
        1,
        *map(int, re.findall("[0-9]+", said)),
        *map(int, file.words.get("numbers", ()) if file else ()),
    }


def _may_be_start(lines: Sequence[Line], at: int, taught: set[Line], reader: SentenceReader) -> bool:
    words, line = reader.vocabulary.words, lines[at]
    if _says(line, words["of_limit"]) or (
        _says(line, words["of_play"]) and not _says(line, words["of_start"])
    ):
        return False
    # The amount may be in the next sentence, or in another cell of a table.
    near = [
        line,
        *(one for one in lines[at + 1 : at + (5 if len(line.text) < 20 else 2)] if one not in taught),
    ]
    return any(
        _says(one, words["of_dice"]) or any(token.kind in _AMOUNTS for token in one.tokens)
        for one in near
        if one is line or not _says(one, words["of_play"])
    )


def _may_give(line: Line, reader: SentenceReader) -> list[Thing]:
    words = reader.vocabulary.words
    if not reader.gate.names_known_thing(line) or _says(line, words["sought"]):
        return []
    things = [thing for thing in reader.things_in(line) if reader.vocabulary.knows(thing)]
    return things if len(line.text) < 60 or _says(line, frozenset(("you", "your"))) else []


@dataclass(frozen=True, slots=True)
class Trust:
    system: System
    doubts: Doubts
    declared: Declared  # By the book's rules, and its own system's.
    of_kits: Declared  # By the kits that the bundled system uses, which are documented defaults.
    of_bundled: Declared
    foe_scores: tuple[str, ...]
    health: Score | None
    unstated: frozenset[str]
    groups: dict[str, frozenset[str]]

    @property
    def functions(self) -> dict[str, Signature]:
        return self.of_kits.functions | self.of_bundled.functions | self.declared.functions

    def rulebook(self, tier: Tier) -> Rulebook:
        functions = self.functions
        adrift: set[Node] = set(map(Score, self.unstated)) if tier == "as_read" else set()
        untrusted: set[str] = set()
        fight, test = self._fight(functions), self.system.value("test") or _USUAL_TEST
        is_proved = tier == "proved"
        unconfirmed = [rule for rule in self.system.rules if is_proved and not self.system.is_trusted(rule)]
        if is_proved:
            adrift |= self.doubts.adrift
            named = (one for rule in unconfirmed if rule.fact.kind != "needs" for one in named_by(rule))
            adrift.update(Score(one.name) for one in named if isinstance(one, Score))
            if not self.system.files.is_confirmed:
                untrusted |= self.of_bundled.functions.keys() - self.declared.functions.keys()
                adrift.update(Score(name) for name in self.of_bundled.stores)
                adrift.update(map(Local, self.of_bundled.word_stats - self.declared.names))
        names = {one.name for one in adrift if isinstance(one, Score)}
        for _ in functions:
            untrusted |= {
                name for name, one in functions.items() if not one.names.isdisjoint(names | untrusted)
            }
        is_in_doubt = is_proved and "fight" in self.doubts.about and "fight" not in self.declared.functions
        if fight and (
            is_in_doubt
            or not fight.names.isdisjoint(names)
            or ("fight" in untrusted and not self.system.of("round"))
        ):
            fight = None
        is_loaded = any(rule.fact.kind == "carry" for rule in unconfirmed) or (
            bool(untrusted) and "carry" in self.of_bundled.calls
        )
        is_test_in_doubt = "dice" in self.doubts.about and not self.system.files.bundled
        word_stats = self.of_bundled.word_stats | self.declared.word_stats
        return Rulebook(
            tier,
            fight,
            "fight_together" in functions,
            None
            if is_proved and (is_test_in_doubt or any(rule.fact.kind == "test" for rule in unconfirmed))
            else test,
            frozenset(untrusted),
            frozenset(adrift),
            is_proved and (is_loaded or "carrying" in self.doubts.about),
            tuple(self._fight_scores()),
            self.groups,
            self.system.value("test") is not None,
            frozenset(name for name in word_stats if Local(name) not in adrift),
        )

    def _fight(self, functions: dict[str, Signature]) -> Signature | None:
        steps = self.system.value("round")
        if steps is None or "fight" in self.declared.functions:
            return functions.get("fight")
        scores = found_in(steps, Score)
        wounded = {
            one.what
            for one in found_in(steps, Change)
            if isinstance(one.what, Score) and one.what.of == "foe"
        }
        if len(wounded) != 1 or not {one.name for one in scores if one.of == "foe"} <= set(self.foe_scores):
            return None
        names = frozenset(one.name for one in scores if one.of != "foe")
        return Signature(("name", *(f"foe_{name}" for name in self.foe_scores)), ROUND_TERMS, names)

    def _fight_scores(self) -> Iterable[Score]:
        """The foes' own deadly score, and whatever the usual fight uses up."""
        spent = [name for name in self.of_kits.stats if name in self.of_kits.stores]
        return map(Score, spent) if spent else [self.health] if self.health else []

    def differs(self, tier: Tier) -> bool:
        return replace(self.rulebook(tier), tier="shown") != self.rulebook("shown")
