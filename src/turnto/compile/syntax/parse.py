"""Parse a rule, and say where each part of it stands in the author's file."""

import ast
import re
import warnings
from dataclasses import dataclass, replace
from functools import lru_cache
from textwrap import dedent

from turnto.compile.syntax.mistakes import RuleError
from turnto.compile.syntax.python_habits import SYNTAX
from turnto.manuscript.text import Place
from turnto.read.document.typed_rules import AS_TYPED

MOST_NESTING = 60
TOO_DEEP = f"This rule is nested more than {MOST_NESTING} deep. Break it into smaller ones."

_STRING = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*)""")

_IN_THE_LANGUAGE = frozenset(
    """Module FunctionDef Lambda arguments arg keyword Return Assign AugAssign AnnAssign For While If Match
    match_case MatchValue MatchSingleton MatchOr MatchAs Assert Expr Pass Break Continue BoolOp BinOp UnaryOp IfExp
    Dict Set List Tuple ListComp GeneratorExp comprehension Compare Call JoinedStr FormattedValue Constant Attribute
    Subscript Name Load Store And Or Add Sub Mult FloorDiv Mod Pow Not UAdd USub Eq NotEq Lt LtE Gt GtE Is IsNot
    In NotIn""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Source:
    text: str
    place: Place
    written: bool = True  # False for a rule read from a sentence, every part of which is at that sentence.
    in_kit: bool = False

    def place_of(self, node: ast.AST) -> Place:
        if not self.written:
            return self.place
        line, offset = getattr(node, "lineno", 1), getattr(node, "col_offset", 0)
        # The parser counts bytes, where an editor counts characters.
        text = _lines_of(self.text)[line - 1 : line] or [""]
        return self.at(line, len(text[0].encode()[:offset].decode(errors="ignore")))

    def at(self, line: int, offset: int) -> Place:
        first = self.place
        column = (first.column or 1) + offset
        return Place(None if first.line is None else first.line + line - 1, first.page, column, first.file)


@lru_cache(maxsize=64)
def _lines_of(text: str) -> list[str]:
    return text.split("\n")


@dataclass(frozen=True, slots=True)
class Rule:
    body: tuple[ast.stmt, ...]
    source: Source

    @property
    def expression(self) -> ast.expr | None:
        """The whole rule, if it is one expression."""
        return self.body[0].value if len(self.body) == 1 and isinstance(self.body[0], ast.Expr) else None


def parse_rule(text: str, place: Place, *, written: bool = True, in_kit: bool = False) -> Rule:
    """Raises `RuleError` for anything that is not in the language."""
    flush = _flush(text)
    if indent := len(text.partition("\n")[0]) - len(flush.partition("\n")[0]):
        place = replace(place, column=(place.column or 1) + indent)
    source = Source(flush, place, written, in_kit)
    try:
        return Rule(_statements(flush), source)
    except SyntaxError as error:
        where = source.at(error.lineno or 1, max(0, (error.offset or 1) - 1)) if written else place
        raise RuleError(_in_plain_words(error), where) from error
    except (RecursionError, MemoryError) as error:
        raise RuleError(TOO_DEEP, place) from error
    except ValueError as error:
        raise RuleError("This rule holds a character that cannot be read.", place) from error
    except _Foreign as foreign:
        raise RuleError(foreign.message, source.place_of(foreign.node)) from foreign


_flush = lru_cache(maxsize=4096)(dedent)


class _Foreign(Exception):
    def __init__(self, message: str, node: ast.AST) -> None:
        self.message, self.node = message, node


@lru_cache(maxsize=4096)
def _statements(text: str) -> tuple[ast.stmt, ...]:
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(text)
        except SyntaxError:
            try:
                tree = ast.parse(_straightened(text))
            except SyntaxError:
                # An apostrophe outside any straight quotes may have been taken for the start of a text.
                tree = ast.parse(text.translate(AS_TYPED))
    _vet(tree, tree, 0)
    return tuple(tree.body)


def _straightened(text: str) -> str:
    """Curly quotes inside straight ones are the author's own, and stay."""
    pieces = _STRING.split(text)
    return "".join(
        piece if position % 2 else piece.translate(AS_TYPED) for position, piece in enumerate(pieces)
    )


def _vet(node: ast.AST, placed: ast.AST, depth: int) -> None:
    placed = node if hasattr(node, "lineno") else placed
    if depth > MOST_NESTING:
        raise _Foreign(TOO_DEEP, placed)
    if type(node).__name__ not in _IN_THE_LANGUAGE:
        words = ast.unparse(placed).partition("\n")[0][:60]
        raise _Foreign(SYNTAX.get(type(node), f'"{words}" is not part of the rules language.'), placed)
    if isinstance(node, ast.Constant) and not isinstance(node.value, int | str | None):
        raise _Foreign("Rules work in whole numbers and text. For a fraction, write chance(1, of=4).", node)
    if (
        isinstance(node, ast.Constant)
        and isinstance(node.value, str)
        and re.search("[\ud800-\udfff]", node.value)
    ):
        raise _Foreign("This text holds a character that cannot be shown.", node)
    for child in ast.iter_child_nodes(node):
        # A run of `elif` is nested in the tree, but not on the page.
        is_elif = isinstance(node, ast.If) and node.orelse == [child] and isinstance(child, ast.If)
        _vet(child, placed, depth + (not is_elif))


def _in_plain_words(error: SyntaxError) -> str:
    said = error.msg
    if ("too many" in said and "nested" in said) or "levels of indentation" in said:
        return TOO_DEEP
    if "expected an indented block" in said:
        return "The line after a colon must be indented, and this one is not."
    if isinstance(error, IndentationError):
        return "This line's indentation does not match the lines around it."
    if "never closed" in said or "unmatched" in said or "does not match opening" in said:
        return "The brackets here do not pair up."
    if "unterminated" in said:
        return "This text has no closing quotation mark."
    if "expected ':'" in said:
        return "A colon is missing at the end of this line."
    if "'=='" in said:
        return "One = stores a value. To compare two, write ==."
    if "forgot a comma" in said:
        return "Something is missing here, perhaps a comma. A name of two words is written with _, as in brass_key."
    return (
        f'"{(error.text or "").strip()[:60]}" cannot be read as a rule. '
        "If it is not meant as one, put it in double backticks."
    )
