"""What a book's written rules declare, so that its sentences speak of the same things."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import dedent
from typing import Any

from turnto.manuscript.manuscript import Kit, Manuscript
from turnto.manuscript.text import Block, Rules, paragraphs_in
from turnto.sentences.written import parsed, stored_by, straightened

_USE = re.compile(r"\b(has|can|gain|drop)\(([^()\n]{1,300})\)")
_NAME = re.compile(r"""\s*(?:"([^"]+)"|'([^']+)'|(\w+))\s*""")


@dataclass(frozen=True, slots=True)
class Signature:
    required: tuple[str, ...]
    defaults: Mapping[str, Any]
    names: frozenset[str]  # All that its body mentions.


@dataclass(slots=True)
class Declared:
    functions: dict[str, Signature] = field(default_factory=dict)
    stores: set[str] = field(default_factory=set)  # The names that its functions change.
    mentions: set[str] = field(default_factory=set)  # Every name in the setup's rules.
    names: set[str] = field(default_factory=set)  # All that the setup and the kits declare.
    stats: dict[str, str] = field(default_factory=dict)  # Each one's label.
    word_stats: set[str] = field(default_factory=set)  # Those that hold a word, and so are no scores.
    skills: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    needy: list[str] = field(default_factory=list)  # Skills that need a thing.
    calls: set[str] = field(default_factory=set)  # The functions that the setup calls.
    tests: set[str] = field(default_factory=set)  # Functions that give a value.
    given: list[str] = field(default_factory=list)
    tested: list[str] = field(default_factory=list)
    has_setup: bool = False


def declared_by(kits: Iterable[Kit], blocks: tuple[Block, ...] = ()) -> Declared:
    declared = Declared()
    for source in (source for body in (*(kit.body for kit in kits), blocks) for source in _sources(body)):
        for statement in _statements(source):
            _scan(statement, declared)
    return declared


def declared_in(manuscript: Manuscript, system: Sequence[Kit] = ()) -> Declared:
    declared = declared_by([*manuscript.kits, *system], manuscript.introduction)
    own = list(_sources(manuscript.introduction))
    declared.has_setup = bool(own)
    setup = [*(source for kit in (*manuscript.kits, *system) for source in _sources(kit.body)), *own]
    elsewhere = [source for section in manuscript.sections for source in _sources(section.body)]
    answered = [*manuscript.answers.means.values(), *(one.means for one in manuscript.answers.says)]
    for call, arguments in _USE.findall("\n".join([*setup, *elsewhere, *answered])):
        names = [_NAME.fullmatch(argument) for argument in arguments.split(",")]
        words = [(name[1] or name[2] or name[3]).replace("_", " ") for name in names if name]
        (declared.given if call == "gain" else declared.tested).extend(words)
    return declared


def _sources(blocks: tuple[Block, ...]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Rules):
            yield straightened(block.source)
    for paragraph in paragraphs_in(blocks):
        for mark in paragraph.marks:
            if mark.style == "rule":
                source = straightened(paragraph.text[mark.start : mark.end]).strip()
                yield source.removeprefix("means:").strip()


def _statements(source: str) -> list[ast.stmt]:
    """Where the whole does not parse, those of its lines that do."""
    if whole := parsed(dedent(source)):
        return whole.body
    return [statement for line in source.split("\n") if (tree := parsed(line)) for statement in tree.body]


def _scan(statement: ast.stmt, declared: Declared) -> None:
    mentions = frozenset(node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
    declared.mentions |= mentions
    if isinstance(statement, ast.FunctionDef):
        declared.names.add(statement.name)
        declared.stores |= stored_by(ast.unparse(statement))
        names, usual = [one.arg for one in statement.args.args], statement.args.defaults
        split = len(names) - len(usual)
        defaults = {
            name: getattr(value, "value", None) for name, value in zip(names[split:], usual, strict=True)
        }
        declared.functions[statement.name] = Signature(tuple(names[:split]), defaults, mentions)
        if any(isinstance(node, ast.Return) and node.value for node in ast.walk(statement)):
            declared.tests.add(statement.name)
        return
    nodes = list(ast.walk(statement))
    stored = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    declared.names.update(stored)
    for node in nodes:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            declared.calls.add(node.func.id)
            _scan_call(node.func.id, node, stored, declared)


def _scan_call(function: str, call: ast.Call, stored: list[str], declared: Declared) -> None:
    named = {argument.arg: argument.value for argument in call.keywords}
    first = _words(call.args[0]) if call.args else []
    if function == "stat" and stored:
        start = named.get("start")
        if (
            isinstance(start, ast.Constant)
            and isinstance(start.value, str)
            and not re.search(r"\d", start.value)
        ):
            declared.word_stats.add(stored[0])
        else:
            declared.stats[stored[0]] = first[0] if first else stored[0]
    elif function == "build":
        declared.skills += [name for node in (*call.args[1:], *named.values()) for name in _words(node)]
    elif function == "gain":
        declared.given += first
    elif function == "keywords":
        declared.keywords += [name for node in call.args for name in _words(node)]
    elif function == "group":
        declared.groups += first
    elif function == "needs":
        declared.needy += first
    elif function == "character" and "things" in named:
        declared.given += _words(named["things"])


def _words(node: ast.expr) -> list[str]:
    match node:
        case ast.Name(id=name) | ast.Constant(value=str(name)):
            return [name.replace("_", " ")]
        case ast.List(elts=parts) | ast.Tuple(elts=parts):
            return [name for part in parts for name in _words(part)]
    return []
