"""Read one sentence: pass it through the gate, and then the grammar."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from turnto.sentences.gate import Gate
from turnto.sentences.grammar.loader import Grammar
from turnto.sentences.grammar.matcher import Matcher, Parse
from turnto.sentences.grammar.terminals import Terminals
from turnto.sentences.meanings import (
    UNKNOWN,
    Change,
    Go,
    If,
    Node,
    Price,
    Provided,
    Set,
    Take,
    Thing,
    Turn,
    Unread,
    walk,
)
from turnto.sentences.remembered import Known, remembered
from turnto.sentences.text.lines import Line
from turnto.sentences.text.tokens import Token
from turnto.sentences.vocabulary import Vocabulary

LONGEST_SENTENCE = 2000  # Characters.
_MOST_TOKENS = 140
_VERBS = ("lose", "gain", "erase", "note", "pay")
_LENIENT = frozenset(["lenient"])

Reading = tuple[Sequence[Token], tuple[Node, ...], tuple[tuple[Node, ...], ...], frozenset[str]]


@dataclass
class SentenceReader:
    vocabulary: Vocabulary
    grammar: Grammar
    gate: Gate = field(init=False)
    _tables: tuple[Known, Known] | None = None
    _stage: str = "first"

    def __post_init__(self) -> None:
        self.gate = Gate(self.vocabulary, self.grammar)

    def forget(self) -> None:
        """The vocabulary has grown."""
        self._tables, self._stage = None, "again"

    def read(self, line: Line, near: frozenset[str]) -> None:
        """`near` names what stands in its section, such as a fight."""
        if line.foe or line.is_ruled or not self.gate.may_matter(line, near):
            return
        near |= {"link" if line.links else "nolink", *self._shape(line)}
        known, earlier = self._tables = self._tables or remembered(self.vocabulary, self._stage)
        key = self._key(line, near)
        if (found := known.get(key)) is None:
            found = known[key] = earlier.get(key) or (line.plain, self._reading(line, near))
        line.tokens_in, (line.tokens, line.steps, line.rival, line.signs) = found

    def _key(self, line: Line, near: frozenset[str]) -> tuple[object, ...]:
        """All that `_reading` looks at. Where its links lead is not."""
        start = line.start
        if not (line.links or line.speech or line.paragraph.marks):
            return line.plain[start : line.end], near, line.quotes_link
        edges = [start, *(edge for link in line.links for edge in (link.start, link.end)), line.end]
        parts = [line.plain[first:last] for first, last in itertools.pairwise(edges)]
        marks = line.paragraph.marks if self.vocabulary.marks == "bold" else ()
        bold = (
            mark for mark in marks if mark.style == "strong" and start < mark.end and mark.start < line.end
        )
        spans = [(mark.start - start, mark.end - start, "bold") for mark in bold]
        spans += [
            (max(first - start, -1), min(last, line.end) - start, "speech") for first, last in line.speech
        ]
        if not spans:
            parts[1::2] = ["" if label.isdecimal() else label for label in parts[1::2]]
        return (*parts, near, *[link.kind for link in line.links], *spans, line.quotes_link)

    def parse(self, line: Line, rule: str, near: frozenset[str] = frozenset()) -> Parse | None:
        """The whole of a line that has been read, by another rule."""
        if not 0 < len(line.tokens) <= _MOST_TOKENS:
            return None
        parse = Matcher(self.grammar, self._terminals(line, line.tokens), near).whole(rule)
        return None if parse is None or parse.rival else parse

    def things_in(self, line: Line, *, every: bool = False, before_pronoun: bool = False) -> Iterator[Thing]:
        """Those that it names which the book tests for, or marks as things."""
        tokens = line.tokens or self.gate.tokens(line)
        terminals, at = self._terminals(line, tokens), 0
        pronouns = (
            at for at, token in enumerate(tokens) if before_pronoun and token.word in ("it", "them", "one")
        )
        end = min(pronouns, default=len(tokens))
        while at < end:
            found = terminals.thing(at) if "spoken" not in tokens[at].classes else None
            if found and (
                (every and found[1].determiner) or found[1].is_marked or self.vocabulary.knows(found[1])
            ):
                yield found[1]
                at = found[0]
            else:
                at += 1

    def marked_in(self, line: Line) -> Iterator[Thing]:
        """The things that the book marks as such, each with its bonus."""
        tokens = line.tokens or self.gate.tokens(line)
        passed = 0
        for start, end in self._matcher(line, tokens).reaches("any_thing"):
            if start >= passed and any("marked" in token.classes for token in tokens[start:end]):
                passed = end
                if parse := self._matcher(line, tokens[start:end]).whole("any_thing"):
                    yield parse.value

    def _matcher(self, line: Line, tokens: Sequence[Token]) -> Matcher:
        return Matcher(self.grammar, self._terminals(line, tokens), frozenset())

    def _terminals(self, line: Line, tokens: Sequence[Token]) -> Terminals:
        return Terminals(
            tokens, line.tokens_in if line.tokens and line.tokens_in else line.plain, self.vocabulary
        )

    def _shape(self, line: Line) -> Iterator[str]:
        last = line.text.rstrip(")\"' ")[-1:]
        shapes = {
            "question": last == "?",
            "colon": last == ":",
            "opening": line.opens,
            "short": line.is_short,
        }
        return (name for name, holds in shapes.items() if holds)

    def _reading(self, line: Line, near: frozenset[str]) -> Reading:
        tokens = line.tokens = self.gate.tokens(line)
        prices = tuple(self._spoken_prices(tokens))
        terminals = Terminals(tokens, line.plain, self.vocabulary)
        if len(tokens) > _MOST_TOKENS or len(line.text) > LONGEST_SENTENCE:
            is_rule = any(token.kind in ("score", "link", "dice") for token in tokens)
            return tokens, _given_up(line, (), near, {"cue", "if"}) if is_rule else (), (), frozenset(["cue"])
        signs = self.gate.mark(terminals, near)
        if line.quotes_link:
            return tokens, _given_up(line, (), near, set()), (), signs
        is_story = not (
            line.links
            or signs & {"cue", "if", "hint"}
            or near & {"question", "introduction"}
            or line.is_short
        )
        parse = (
            Parse(0, ())
            if is_story or not tokens
            else Matcher(self.grammar, terminals, near).whole("sentence")
        )
        if parse is None and (line.links or signs & {"cue", "if"} or "question" in near):
            parse = Matcher(self.grammar, terminals, near | _LENIENT).whole("sentence")
        steps: tuple[Node, ...] = parse.value if parse else (Unread(),)
        has_unknown = bool(steps) and UNKNOWN in walk(steps)
        rival = parse.rival[0] if parse and parse.rival and not has_unknown else None
        if has_unknown and self._hides_effect(tokens, steps):
            steps = (Unread(),)
        rivals = () if rival is None else (steps, rival)
        if rivals or Unread() in steps:
            is_effect = any(isinstance(step, Take | Change | Set) for step in walk(rivals))
            steps = _given_up(line, () if rivals else steps, near, signs | {"cue"} if is_effect else signs)
        if line.links and all(link.kind == "later" for link in line.links):
            steps = (
                *[Unread()] * any(token.kind == "score" for token in tokens),
                *map(Go, range(len(line.links))),
            )
            signs |= {"labelled"}
        return tokens, prices + steps, rivals, signs

    def _hides_effect(self, tokens: Sequence[Token], steps: Sequence[Node]) -> bool:
        """With no comma to end it, a condition that was not understood may have swallowed what it governs."""
        words = self.vocabulary.words
        has_verb = any(
            "cue" in token.classes and any(token.word in words[name] for name in _VERBS)
            for token in tokens[3:]
        )
        return has_verb and all(isinstance(step, If | Provided | Turn | Go) for step in steps)

    def _spoken_prices(self, tokens: Sequence[Token]) -> Iterator[Price]:
        for amount, money in itertools.pairwise(tokens):
            is_sum = "spoken" in money.classes and amount.kind == "number" and money.kind == "score"
            if is_sum and self.vocabulary.is_score(money.value, "money"):
                yield Price(amount.value, money.value)


def _given_up(
    line: Line, steps: Sequence[Node], near: frozenset[str], signs: frozenset[str] | set[str]
) -> tuple[Node, ...]:
    """What is left of a sentence with a part that fits no form: that part may alter any other."""
    effect = (Unread(),) * ("cue" in signs)
    lead: list[Node] = []
    for step in steps:
        if not isinstance(step, If | Turn):
            break
        lead.append(step)
    # "If you have a rope, <not understood> or a ladder": the condition itself may go on.
    is_open = any(one.word in ("or", "nor") for one in line.tokens) and any(
        isinstance(step, If) for step in lead
    )
    if (
        is_open
        or len(line.links) > 1
        or any(step in (Turn("else"), Turn("not")) for step in steps[len(lead) :])
    ):
        lead = []
    if not line.links:
        opens_condition = not lead and line.tokens[:1] and "if" in line.tokens[0].classes
        return (*lead, *effect, *[If(UNKNOWN)] * bool(opens_condition))
    if all(link.kind in ("computed", "return") for link in line.links):
        effect = effect * any(
            token.kind == "score" for token in line.tokens
        )  # The rest is how to find the number.
        return (*lead, *effect, *map(Go, range(len(line.links))))
    doubt = (If(UNKNOWN), *[Turn("may")] * ("if" not in signs)) if "choice" in near else ()
    return (*lead, *(step for at in range(len(line.links)) for step in (*doubt, *effect, Go(at))))
