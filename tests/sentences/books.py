"""A small book around one section, and a short way to write what its sentences were read as."""

import re

OPENING = """Choose two of these skills: RIVERCRAFT, TRACKING, CHARMS and SWORDPLAY. You start with 10 Life Points and
8 gold. You start with 2 Meals.

"""
STORE = """Add the rope, the tin whistle and the lantern to your possessions. Note the keyword Heron. If you have the
rope or the tin whistle or the lantern, turn to 1. Test your Luck.
"""


def around(text, opening=OPENING):
    """In `text`, // parts paragraphs, / parts lines, and each ☐ is a box of the heading."""
    boxes = " ☐" * text.count("☐")
    body = text.replace("☐", "").replace(" // ", "\n\n").replace(" / ", "\n")
    others = "".join(f"## {number}\n\nGo on. Turn to 1.\n\n" for number in range(2, 20))
    return f"{opening}## 1{boxes}\n\n{body}\n\n{others}## 20\n\n{STORE}"


def in_short(book, section="1"):
    """Sentences are parted by |, and an unread one is marked with ?."""
    return " | ".join(
        "?" * (sentence.kind == "unread") + _rule(sentence)
        for paragraph in book.readings.sections[section]
        for sentence in paragraph
        if sentence.effect or sentence.exits or sentence.kind == "unread"
    )


def _rule(sentence):
    parts = [sentence.effect] if sentence.effect else []
    for way in sentence.exits:
        condition, effect = (
            f" if {way.condition}" * bool(way.condition),
            f" then {way.effect}" * bool(way.effect),
        )
        parts.append(f"{way.mode} {way.link.target}{condition}{effect}")
    return re.sub(r'unread\("[^"]*"', "unread(...", re.sub(r"\n *", " / ", "; ".join(parts)))


def failures(book):
    """Readings that did not compile."""
    findings = book.compiled.findings
    return [one.message for one in findings if one.code == "rule-error" or "could not be used" in one.message]
