"""Write pieces of the book language."""

import keyword
import re
from collections.abc import Iterable, Sequence

UNREAD = "unread()"
_LONGEST_TEXT = 300
_SIMPLE = re.compile(r"(?:not )?[\w.]+(?:\([^()]*\))?")
_COMPARISON = re.compile(r"([\w.]+) (<=|>=|==|!=|<|>) ([\w.]+|\"\w+\"|-\d+)")
_OPPOSITE = {"<=": ">", ">=": "<", "==": "!=", "!=": "==", "<": ">=", ">": "<="}
_UNQUOTABLE = str.maketrans({"{": "(", "}": ")", "\\": "/", '"': "'", "“": "'", "”": "'", "„": "'"})


def quoted(text: str) -> str:
    """A book's words as a text in a rule, where braces would show a value."""
    words = " ".join(text.translate(_UNQUOTABLE).split())
    if not words.isprintable():
        words = "".join(filter(str.isprintable, words))
    return f'"{words if len(words) <= _LONGEST_TEXT else words[: _LONGEST_TEXT - 3] + "..."}"'


def identifier(words: str) -> str:
    name = "_".join(re.findall(r"[a-z0-9]+", words.lower().replace("'", "")))[:60]
    return name if name[:1].isalpha() and not keyword.iskeyword(name) else f"the_{name}"


def spelt(name: str, taken: frozenset[str] = frozenset()) -> str:
    """A thing, a keyword or a skill, as `has` takes it."""
    bare = name.replace(" ", "_")
    is_plain = bare.isascii() and bare.isidentifier() and not keyword.iskeyword(bare) and bare[0] != "_"
    return bare if is_plain and bare not in taken else quoted(name)


def all_of(tests: Iterable[str]) -> str:
    parts = [test for test in tests if test]
    if len(parts) < 2:
        return parts[0] if parts else ""
    parts = list(dict.fromkeys(parts))
    return " and ".join(f"({test})" if _has_outer_or(test) else test for test in parts)


def any_of(tests: Iterable[str]) -> str:
    parts = list(dict.fromkeys(tests))
    return " or ".join(parts) if all(parts) else ""


def negated(test: str) -> str:
    if not test:
        return "False"
    if test == UNREAD:
        return test
    if _SIMPLE.fullmatch(test):
        return test[4:] if test.startswith("not ") else f"not {test}"
    if compared := _COMPARISON.fullmatch(test):
        return f"{compared[1]} {_OPPOSITE[compared[2]]} {compared[3]}"
    return f"not ({test})"


def _has_outer_or(test: str) -> bool:
    return any(
        test.count("(", 0, at.start()) == test.count(")", 0, at.start()) for at in re.finditer(" or ", test)
    )


def indented(source: str) -> str:
    return "    " + source.replace("\n", "\n    ")


def headed(head: str, body: str) -> str:
    is_short = "\n" not in body and not body.startswith(("if ", "match "))
    return f"{head}: {body}" if is_short else f"{head}:\n{indented(body)}"


def guarded(condition: str, body: str) -> str:
    return headed(f"if {condition}", body) if condition and body else body


def offer(cases: Sequence[tuple[str, str, str]]) -> str:
    """A choice among (label, condition, statements)."""
    lines = [
        headed(f"case {quoted(label)}{f' if {condition}' if condition else ''}", body or "pass")
        for label, condition, body in cases
    ]
    return "match choose():\n" + indented("\n".join(lines))


def unread(sentence: str, names: Iterable[str] = ()) -> str:
    return f"unread({', '.join([quoted(sentence), *dict.fromkeys(names)])})"
