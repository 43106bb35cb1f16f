"""How a book's sentences were read, and that as text and as JSON."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

import click

from turnto.control_codes import harmless
from turnto.findings.phrasing import called, counted, listed
from turnto.manuscript.text import Place
from turnto.report.terminal import wrapped
from turnto.sentences.readings import Exit

Kind = Literal["story", "rule", "unread", "written"]

_MARKS = {"story": " ", "rule": "=", "unread": "?", "written": "`"}
_MODES = {"free": "may", "compulsory": "must", "otherwise": "otherwise"}
_AWAY = {"computed": "a number worked out", "return": "the section noted"}


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence, or a written rule."""

    text: str
    kind: Kind
    place: Place
    effect: str = ""
    exits: tuple[Exit, ...] = ()
    answer_key: str | None = None  # What `[means]` calls it.
    is_meant: bool = False  # The author gave its meaning.
    has_only_exit: bool = False  # Of its section.

    @property
    def rule(self) -> str:
        choices = (_choice(way, self.has_only_exit) for way in self.exits)
        return "\n".join(filter(None, (self.effect, *choices)))


@dataclass(frozen=True, slots=True)
class Passage:
    section: str | None  # None is the introduction.
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class Entry:
    """Where a keyword, a thing or a skill is used. None is the introduction."""

    name: str
    kind: str
    wordings: tuple[str, ...]
    given: tuple[str | None, ...]
    tested: tuple[str | None, ...]
    lost: tuple[str | None, ...]


@dataclass(frozen=True, slots=True)
class Explanation:
    passages: tuple[Passage, ...]
    setup: str  # What was declared for the sentences' sake.
    index: tuple[Entry, ...]
    is_whole: bool  # Of the book, and not of one section.
    mistakes: int = 0  # Written rules that do not compile.
    system: tuple[
        tuple[str, str], ...
    ] = ()  # The name and the rules of each kit or file that the system adds.

    def count(self, kind: Kind) -> int:
        return sum(line.kind == kind for passage in self.passages for line in passage.lines)


def _choice(way: Exit, is_only: bool) -> str:
    link = way.link
    target = (
        _AWAY.get(link.kind) or (f"{link.target} of {link.book}" if link.book else link.target) or "nowhere"
    )
    if link.kind == "later":
        return f"later, turn to {target}"
    is_plain = way.mode == "otherwise" and not way.condition and (is_only or _is_bare(way))
    mode = "" if is_plain else f"{_MODES[way.mode]} "
    choice = f"{mode}turn to {target}" + (f" if {way.condition}" if way.condition else "")
    return f"{choice}, and then:\n{textwrap.indent(way.effect, '    ')}" if way.effect else choice


def _is_bare(way: Exit) -> bool:
    return way.text.lower().startswith(("turn to", "now turn", "then turn", "go to", "return to"))


def explanation_json(explanation: Explanation) -> dict[str, object]:
    return {
        "sections": [
            {"section": passage.section, "sentences": [_line_json(line) for line in passage.lines]}
            for passage in explanation.passages
        ],
        "setup": explanation.setup,
        "system": [{"name": name, "rules": rules} for name, rules in explanation.system],
        "index": [
            {
                "name": entry.name,
                "kind": entry.kind,
                "wordings": entry.wordings,
                "given": entry.given,
                "tested": entry.tested,
                "lost": entry.lost,
            }
            for entry in explanation.index
        ],
        "unread": explanation.count("unread"),
    }


def _line_json(line: Line) -> dict[str, object]:
    return {
        "text": line.text,
        "kind": line.kind,
        "line": line.place.line,
        "page": line.place.page,
        "rule": line.rule,
        "effect": line.effect,
        "choices": [
            {
                "target": way.link.target,
                "text": way.text,
                "mode": way.mode,
                "condition": way.condition,
                "effect": way.effect,
            }
            for way in line.exits
        ],
        "answer_key": line.answer_key,
        "meant": line.is_meant,
    }


def explanation_text(explanation: Explanation, width: int = 100) -> str:
    """For a whole book, story is left out. The text holds colours, which click strips for a pipe."""
    width = max(width, 50)
    blocks = [list(_passage(passage, explanation.is_whole, width)) for passage in explanation.passages]
    for name, rules in reversed(explanation.system):
        lines = [f"  {line}" for line in _rule_lines(rules, width - 2)]
        blocks.insert(0, [click.style(harmless(f"Added by the system ({name})"), bold=True), *lines])
    if explanation.setup:
        lines = [f"  {line}" for line in _rule_lines(explanation.setup, width - 2)]
        blocks.insert(0, [click.style("Set up from the sentences", bold=True), *lines])
    if explanation.index:
        entries = [line for entry in explanation.index for line in wrapped(_entry(entry), width, "  ")]
        blocks.append([click.style("Index", bold=True), *entries])
    blocks.append(wrapped(_summary(explanation), width))
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _passage(passage: Passage, without_story: bool, width: int) -> Iterator[str]:
    lines = [
        line
        for line in passage.lines
        if not without_story or line.kind != "story" or line.exits or line.is_meant
    ]
    if lines or not without_story:
        name = "Before the first section" if passage.section is None else f"Section {called(passage.section)}"
        yield click.style(harmless(name), bold=True)
    left = (width - 5) // 2
    for line in lines:
        words = textwrap.wrap(harmless(line.text), left) or [""]
        rule = _rule_lines(line.rule or _nothing(line), width - left - 5)
        for number, (said, meant) in enumerate(zip_longest(words, rule, fillvalue="")):
            row = f"  {said:<{left}} {' ' if number else _MARKS[line.kind]} {meant}".rstrip()
            yield click.style(row, fg="yellow" if line.kind == "unread" else None, dim=line.kind == "story")


def _nothing(line: Line) -> str:
    if line.kind == "unread":
        return "not understood"
    return "read with the rules around it" if line.kind == "rule" else "only story" if line.is_meant else ""


def _rule_lines(rule: str, width: int) -> list[str]:
    lines = []
    for line in rule.split("\n") if rule else ():
        indent = " " * min(len(line) - len(line.lstrip()) + 2, width // 2)
        lines += textwrap.wrap(harmless(line), width, subsequent_indent=indent, break_on_hyphens=False)
    return lines


def _entry(entry: Entry) -> str:
    def places(verb: str, sections: tuple[str | None, ...]) -> str:
        names = ["the introduction" if section is None else called(section) for section in sections]
        return f"{verb} in {listed(names, most=40)}" if names else f"never {verb}"

    parts = [places("tested", entry.tested)]
    if entry.given or entry.kind != "skill":
        parts.insert(0, places("given", entry.given))
    if entry.lost:
        parts.append(places("lost", entry.lost))
    if entry.wordings:
        parts.append("also called " + listed([f'"{wording}"' for wording in entry.wordings]))
    return f"{entry.name} ({entry.kind}): {'; '.join(parts)}."


def _summary(explanation: Explanation) -> str:
    unread = explanation.count("unread")
    summary = (
        f"{counted(explanation.count('rule'), 'sentence')} read as rules (=), {unread:,} not understood (?), "
        f"and {counted(explanation.count('written'), 'written rule')} (`)."
    )
    if unread:
        summary += " To say what a sentence means, reword it in the studio, or put `means: ...` after it."
    if explanation.mistakes:
        summary += f" The rules have {counted(explanation.mistakes, 'mistake')}, which `turnto check` shows."
    return summary
