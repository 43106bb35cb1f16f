"""One and many of what an author has named."""

import re

_IRREGULAR = {
    "knife": "knives",
    "leaf": "leaves",
    "loaf": "loaves",
    "staff": "staves",
    "tooth": "teeth",
    "fish": "fish",
}


def is_plural(label: str) -> bool:
    return label.lower().endswith("s") and not label.lower().endswith(("ss", "us", "is", "ics"))


def quantity(number: str, label: str) -> str:
    """For a score: "1 Life Point", "2 Life Points", "2 gold"."""
    is_simple = is_plural(label) and not label.lower().endswith(("ies", "ches", "shes", "ses", "xes"))
    return f"{number} {label[:-1] if number == '1' and is_simple else label}"


def plural(label: str) -> str:
    """For a thing: "arrows", "flasks of oil"."""
    head, of, rest = label.partition(" of ")
    before, space, noun = head.rpartition(" ")
    if noun.lower() in _IRREGULAR:
        noun = noun[0] + _IRREGULAR[noun.lower()][1:]
    elif not is_plural(noun):
        noun = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "e" * noun.endswith(("s", "x", "ch", "sh")) + "s"
    return before + space + noun + of + rest
