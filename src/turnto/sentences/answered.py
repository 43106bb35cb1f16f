"""Put the author's own meanings in place of the reader's: those of `means:`, and of the answers file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from textwrap import dedent

from turnto.findings.finding import Finding
from turnto.findings.phrasing import where_in_book
from turnto.manuscript.answers import Answers, Rewording
from turnto.manuscript.manuscript import Kit
from turnto.manuscript.text import Rules
from turnto.read.answers_renumbered import former_name
from turnto.sentences import remarks
from turnto.sentences.language import Language
from turnto.sentences.meanings import UNKNOWN, Go, If, Node, Turn, Unknown, Unread, Wish, Written, found_in
from turnto.sentences.readings import Sentence
from turnto.sentences.rewording.gather import gathered
from turnto.sentences.rewording.locate import Parts, locate
from turnto.sentences.rewording.stand_ins import Reworded, Unusable, is_story, reworded, split_functions
from turnto.sentences.section.items import Meant
from turnto.sentences.text.lines import Line
from turnto.sentences.tiers import Assumption
from turnto.sentences.written import Meaning, condition_and_effect, straightened

_OTHERWISE = (Turn("else"), Turn("not"))


@dataclass
class Answered:
    """A book's sentences, with the answers put in."""

    lines: dict[str | None, list[Line]]  # Those that are read: a rewording's, in place of the book's own.
    of_line: dict[Line, Reworded] = field(default_factory=dict)  # By each of the book's that has an answer.
    added: list[Reworded] = field(default_factory=list)  # Rules for the system, which reword nothing.
    stale: list[tuple[Rewording, str]] = field(default_factory=list)  # Each with the reason.
    setup: list[Rules] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def every(self) -> list[Reworded]:
        return [*self.added, *dict.fromkeys(self.of_line.values())]

    @property
    def kit(self) -> Kit | None:
        return Kit("answers", tuple(self.setup)) if self.setup else None

    def with_originals(self, lines: Sequence[Line], meant: Mapping[Line, Meant]) -> Mapping[Line, Meant]:
        """`lines` are a section's own."""
        found = dict.fromkeys(self.of_line[line] for line in lines if line in self.of_line)
        for number, one in enumerate(one for one in found if one.lines or one.setup):
            meant = {**meant, **gathered(one, meant, number)}
        return meant

    def leave_unread(self, lines: Sequence[Line]) -> None:
        """What is set aside is unread, whatever was made of it."""
        for one in dict.fromkeys(self.of_line[line] for line in lines if line in self.of_line):
            if one.answer.standing != "aside":
                continue
            for line in [line for line in one.covered if line.steps] or one.covered[:1]:
                if not found_in(line.steps, Unread) and not found_in(line.steps, Unknown):
                    ways = [(If(UNKNOWN), Turn("may"), Go(at)) for at in range(len(line.links))]
                    line.steps = (Unread(), *(step for way in ways for step in way))

    def original(self, line: Line) -> Line:
        return next((one.covered[0] for one in self.of_line.values() if line in one.lines), line)

    def marked(self, line: Line, sentence: Sentence) -> Sentence:
        """So that a mistake in an answer's written rule is reported there."""
        one = self.of_line.get(line)
        return replace(sentence, written_at=one.answer.place) if one and one.has_code else sentence

    def assumptions(self) -> Iterator[Assumption]:
        for one in (one for one in self.every if one.answer.standing == "proposed"):
            if one.covered:
                text = " ".join(line.text for line in one.covered)
                yield Assumption("answer", one.section, text, one.covered[0].place)
            else:
                yield Assumption("answer", None, one.answer.means, one.answer.place)


def apply_answers(answers: Answers, parts: Parts, words: Language) -> Answered:
    answered = Answered({name: list(lines) for name, lines in parts.items()})
    answered.findings += _apply_meanings(answers, parts, answered.setup)
    # Of two for one sentence, the author's own stands, and then the later.
    ranked = sorted(answers.says, key=lambda one: one.standing != "proposed")
    for answer in reversed(ranked):
        try:
            _put_in(answered, answer, parts, answers, words)
        except Unusable as error:
            answered.stale.append((answer, str(error)))
    answered.added.reverse()
    answered.setup += [rules for one in answered.every for rules in one.setup]
    for answer, why in answered.stale:
        said = remarks.shortened(answer.text or answer.means)
        message = (
            f'Your answer for "{said}" in {where_in_book(answer.section)} is not used: {why}. Give it again.'
        )
        answered.findings.append(Finding("stale-answer", "note", None, message, answer.place))
    for name in answers.lost:
        message = (
            f'You answered for section {former_name(name)}, which read "{answers.sections[name]}" No one section '
            "reads so now, so that answer is not used. Give it again if it still holds."
        )
        answered.findings.append(Finding("stale-answer", "note", None, message, answers.place_of("sections")))
    return answered


def _put_in(answered: Answered, answer: Rewording, parts: Parts, answers: Answers, words: Language) -> None:
    if not answer.text:
        answered.added.append(reworded(answer, None, ()))
        return
    found = locate(answer, parts, answers, words)
    if isinstance(found, str):
        raise Unusable(found)
    section, run = found
    covered = parts[section][run.start : run.stop]
    if any(line in answered.of_line for line in covered):
        raise Unusable("another answer covers the same words")
    is_said = answer.standing != "aside" and not is_story(answer.means)
    one = reworded(answer, section, covered) if is_said else Reworded(answer, section, covered)
    for line in covered:
        answered.of_line[line] = one
        if answer.standing != "aside":
            line.meaning = None if is_said else Meaning("", answer.place)
    if is_said:
        lines = answered.lines[section]
        at = lines.index(covered[0])
        lines[at : at + len(covered)] = one.lines


def _apply_meanings(answers: Answers, parts: Parts, setup: list[Rules]) -> Iterator[Finding]:
    """Gives a note for each that no longer fits."""
    named = {remarks.folded(name or remarks.INTRODUCTION): lines for name, lines in parts.items()}
    for key, rule in answers.means.items():
        said = remarks.folded(key).split()
        splits = [(" ".join(said[:at]), " ".join(said[at:])) for at in range(1, min(len(said), 12))]
        known = [(named[name], start.rstrip(".…")) for name, start in splits if name in named]
        found = [
            line for lines, start in known for line in lines if remarks.folded(line.text).startswith(start)
        ]
        functions, source = split_functions(dedent(straightened(rule).expandtabs(4)))
        setup += [Rules(functions, answers.place_of(key))] * bool(functions and found)
        for line in found:
            line.meaning = Meaning(source, answers.place_of(key))
        if not found:
            why = (
                "no sentence of that section begins so"
                if known
                else "it should begin with a section, and then a sentence's first words"
            )
            yield remarks.stale_note("means", key, why, answers)


def stale_wordings(answers: Answers, text: str) -> Iterator[Finding]:
    text = remarks.folded(text).replace("_", " ") if answers.same else ""
    for name, others in answers.same.items():
        for wording in (name, *others):
            if remarks.folded(wording).replace("_", " ").removesuffix("s") not in text:
                yield remarks.stale_note("same", name, f'nothing in it is called "{wording}"', answers)
                break


def meant_steps(line: Line, tests: frozenset[str]) -> tuple[Node, ...]:
    """The sentence's own words still say whether its link is forced, and whether it is an "otherwise"."""
    assert line.meaning
    source = line.meaning.source
    if line.meaning.is_part:
        return _with_part(line.steps, source, line.meaning.test)
    if not line.links:
        return (Turn("anyway"), Written(source)) if source else ()
    condition, effect = condition_and_effect(source, tests)
    opens_with_test = bool(line.tokens) and ("if" in line.tokens[0].classes or line.tokens[0].word == "with")
    is_optional = not opens_with_test or Turn("may") in line.steps or bool(found_in(line.steps, Wish))
    is_otherwise = bool(line.steps) and line.steps[0] in _OTHERWISE
    lead = [Turn("else") if is_otherwise else Turn("anyway")] * (is_otherwise or not condition)
    lead += [If(Written(condition))] * bool(condition)  # type: ignore[list-item]
    lead += [Turn("may")] * (
        is_optional and not is_otherwise and (bool(condition) or "labelled" in line.signs or opens_with_test)
    )
    each = [(*[Written(effect)] * bool(effect), Go(at)) for at in range(len(line.links))]
    return (*lead, *(step for steps in each for step in steps))


def _with_part(steps: tuple[Node, ...], effect: str, test: str) -> tuple[Node, ...]:
    """The test comes after an "otherwise", and the effect before the first link."""
    lead = int(bool(steps) and steps[0] in _OTHERWISE)
    link = next((at for at, step in enumerate(steps) if isinstance(step, Go)), len(steps))
    tests, effects = [If(Written(test))] * bool(test), [Written(effect)] * bool(effect)
    return (*steps[:lead], *tests, *steps[lead:link], *effects, *steps[link:])
