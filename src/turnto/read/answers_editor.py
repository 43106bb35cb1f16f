"""Change a book's answers file: first bring it up to today's numbers, then note what its sections are known by."""

import re
from collections.abc import Callable, Iterable, MutableMapping, Sequence
from dataclasses import replace
from typing import Any

import tomlkit

from turnto.files import write_atomically
from turnto.findings.finding import Suggestion
from turnto.manuscript.answers import Answers, Rewording
from turnto.manuscript.manuscript import Manuscript
from turnto.read.answers import (
    INTRODUCTION,
    answers_path,
    edited,
    parse_answers,
    text_of,
    with_answer,
    without_answer,
)
from turnto.read.answers_renumbered import Sections, moves, named_in, renamed, renaming, signs_of

Document = MutableMapping[str, Any]


def change_answers(
    manuscript: Manuscript,
    *,
    add: Iterable[Suggestion | Rewording] = (),
    remove: Iterable[Suggestion | Rewording] = (),
) -> None:
    """A rewording takes the place of any that has the same text."""
    path = manuscript.answers.path or answers_path(manuscript.path)
    sections, add, remove = manuscript.named, list(add), list(remove)
    text = text_of(path)

    def change(step: Callable[[Document, Answers], None]) -> str:
        return edited(text, path, lambda document: step(document, parse_answers(text, path)))

    text = change(lambda document, old: _renumber(document, old, sections))
    for one in remove:
        text = without_answer(text, path, one) if isinstance(one, Suggestion) else text
    for one in add:
        text = with_answer(text, path, one) if isinstance(one, Suggestion) else text
    said = [[one for one in each if isinstance(one, Rewording)] for each in (add, remove)]
    text = change(lambda document, old: _reword(document, old, *said))
    text = change(lambda document, old: _sign(document, old, sections))
    # tomlkit sets a new table close under the last.
    text = re.sub(r"(?<=\S\n)(?=\[\[says\]\]\nsection = |\[sections\]\n#)", "\n", text)
    write_atomically(path, text, sources=manuscript.sources)


def _renumber(document: Document, old: Answers, sections: Sections) -> None:
    new = renamed(old, renaming(moves(old, sections)), sections)
    for key in ("start", "wins", "deaths", "accept"):
        if (value := getattr(new, key)) != getattr(old, key):
            document[key] = value if key == "start" else list(value)
    for key in ("links", "means", "sections"):
        before, after = getattr(old, key), getattr(new, key)
        for name in before.keys() - after.keys():
            del document[key][name]
        for name, value in after.items():
            if before.get(name) != value:
                document[key][name] = value if isinstance(value, str) else list(value)
    for entry, was, now in zip(document.get("says", ()), old.says, new.says, strict=True):
        if now.section != was.section:
            entry["section"] = now.section


def _subject(one: Rewording) -> object:
    return (one.section, one.text, one.nth) if one.text else one.means.strip()


def _reword(document: Document, old: Answers, add: Sequence[Rewording], remove: Sequence[Rewording]) -> None:
    going = {_subject(one) for one in (*add, *remove)}
    for at in reversed(range(len(old.says))):
        if _subject(old.says[at]) in going:
            del document["says"][at]
    for one in add:
        document.setdefault("says", tomlkit.aot()).append(_entry(one))
    if not document.get("says", True):
        del document["says"]


def _entry(one: Rewording) -> dict[str, Any]:
    means = tomlkit.string(one.means, multiline="\n" in one.means.strip())
    fields = {"text": one.text, "nth": one.nth * (one.nth > 1), "links": list(one.links)}
    return {
        "section": one.section or INTRODUCTION,
        **{name: value for name, value in fields.items() if value},
        **({} if one.standing == "aside" else {"means": means}),
        **({} if one.standing == "own" else {one.standing: True}),
    }


def _sign(document: Document, answers: Answers, sections: Sections) -> None:
    names = dict.fromkeys(named_in(answers, sections))
    signs = {name: sign for name, sign in answers.sections.items() if name in names}
    signs |= signs_of(sections, iter(names))
    if signs != answers.sections:
        document.pop("sections", None)
        if signs:
            table = tomlkit.table()
            table.add(tomlkit.comment("The words that each section is known by, if it is renumbered."))
            table.update(signs)
            document["sections"] = table


def rewordings_text(says: Iterable[Rewording]) -> str:
    """As they stand in the file."""
    return tomlkit.dumps({"says": [_entry(one) for one in says]})


def confirmed(one: Rewording) -> Rewording:
    return replace(one, standing="own")
