"""Keep answers with their sections when the book is renumbered, by the words that each section is known by."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher

from turnto.manuscript.answers import Answers
from turnto.manuscript.manuscript import Section
from turnto.manuscript.text import Paragraph, paragraphs_in

Sections = Mapping[str, Section]
Renaming = Callable[[str], str]

_FIRST, _LAST = 14, 10  # Words.
_ALIKE = 0.6
_SHARED = " (like others)"
_GONE = "was "


def masked(paragraph: Paragraph, start: int = 0, end: int | None = None) -> str:
    """Its prose with # for each link's number, which renumbering changes."""
    runs = (run for run in paragraph.runs(start, end) if "rule" not in run.styles)
    return " ".join(
        "".join(re.sub("[0-9]+", "#", run.text) if run.link else run.text for run in runs).split()
    )


def _sign(section: Section) -> str:
    words = [word for paragraph in paragraphs_in(section.body) for word in masked(paragraph).split()]
    return " ".join(words if len(words) <= _FIRST + _LAST else [*words[:_FIRST], "...", *words[-_LAST:]])


def signs_of(sections: Sections, names: Iterator[str]) -> dict[str, str]:
    """One that other sections share cannot be followed to a new number, and says so."""
    every = {name: _sign(section) for name, section in sections.items()}
    all_signs = list(every.values())
    return {
        name: every[name] + _SHARED * (all_signs.count(every[name]) > 1) for name in names if name in every
    }


def moves(answers: Answers, sections: Sections) -> dict[str, str | None]:
    """Where each section that is no longer under its old name has gone, or None if that cannot be told."""
    now = {name: _sign(sections[name]) for name in answers.sections if name in sections}
    changed = {
        name: sign for name, sign in answers.sections.items() if now.get(name) != sign.removesuffix(_SHARED)
    }
    now = {name: _sign(section) for name, section in sections.items()} if changed else {}
    for name in answers.sections.keys() - changed.keys():
        now.pop(name, None)
    words = {name: sign.casefold().split() for name, sign in now.items()}
    found: dict[str, str | None] = {}
    for name, sign in changed.items():
        wanted = sign.removesuffix(_SHARED).casefold().split()
        wanted_set = set(wanted)
        scores = {
            other: SequenceMatcher(None, wanted, said, autojunk=False).ratio()
            for other, said in words.items()
            if other == name
            or (not sign.endswith(_SHARED) and 2 * len(wanted_set.intersection(said)) >= len(wanted_set))
        }
        most = max(scores.values(), default=0)
        best = [other for other, score in scores.items() if score == most >= _ALIKE]
        if name not in best:
            found[name] = best[0] if len(best) == 1 else None
    return found


def followed(answers: Answers, sections: Sections) -> Answers:
    """Under today's numbers. What is said of a section that cannot be found is left out."""
    moved = moves(answers, sections)
    if not moved:
        return answers
    gone = {gone_name(name): name for name, now in moved.items() if now is None}
    new = renamed(answers, renaming(moved), sections)
    lost = [gone[name] for name in dict.fromkeys(judged_in(new, sections, gone)) if name in gone]

    def is_kept(entry: str) -> bool:
        return not any(f" {name} " in f" {entry} " for name in gone)

    return replace(
        new,
        start=None if new.start in gone else new.start,
        wins=tuple(filter(is_kept, new.wins)),
        deaths=tuple(filter(is_kept, new.deaths)),
        accept=tuple(filter(is_kept, new.accept)),
        links={name: tuple(filter(is_kept, ways)) for name, ways in new.links.items() if name not in gone},
        sections={
            name: sign for name, sign in new.sections.items() if name not in gone or gone[name] in lost
        },
        lost=tuple(map(gone_name, lost)),
    )


def gone_name(name: str) -> str:
    """So that it is never taken for the section that has its number now."""
    return name if name.startswith(_GONE) else _GONE + name


def former_name(name: str) -> str:
    return name.removeprefix(_GONE)


def renaming(moved: Mapping[str, str | None]) -> Renaming:
    return lambda name: (moved[name] or gone_name(name)) if name in moved else name


def renamed(answers: Answers, name_of: Renaming, sections: Sections) -> Answers:
    """A sentence is known by its own words too, so its section is never given up for lost."""
    return replace(
        answers,
        start=answers.start and name_of(answers.start),
        wins=tuple(map(name_of, answers.wins)),
        deaths=tuple(map(name_of, answers.deaths)),
        accept=tuple(renamed_acceptance(entry, name_of, answers.sections) for entry in answers.accept),
        links={
            name_of(name): tuple(
                one if is_sum(name_of(name), one, sections) else name_of(one) for one in ways
            )
            for name, ways in answers.links.items()
        },
        means={renamed_key(key, name_of, answers.sections): rule for key, rule in answers.means.items()},
        says=tuple(
            replace(one, section=former_name(name_of(one.section))) if one.section else one
            for one in answers.says
        ),
        sections={name_of(name): sign for name, sign in answers.sections.items()},
    )


def is_sum(name: str, target: str, sections: Sections) -> bool:
    """A riddle comes to the same number wherever its answer is moved, and a check must find that out."""
    links = sections[name].links() if name in sections else ()
    return target.isdecimal() and any(link.kind == "computed" for _, link in links)


def _first_name(words: str, *names: Mapping[str, object]) -> tuple[str, str]:
    parts = words.split()
    known = (n for n in range(min(len(parts), 12), 1, -1) if any(" ".join(parts[:n]) in one for one in names))
    count = next(known, 1)
    return " ".join(parts[:count]), " ".join(parts[count:])


def renamed_acceptance(entry: str, name_of: Renaming, names: Mapping[str, object]) -> str:
    code, _, rest = entry.strip().partition(" ")
    return " ".join([code, *(name_of(name) for name in _first_name(rest, names) if name)])


def renamed_key(key: str, name_of: Renaming, names: Mapping[str, object]) -> str:
    name, words = _first_name(key, names)
    return key if name_of(name) == name else f"{former_name(name_of(name))} {words}"


def judged_in(answers: Answers, sections: Sections, others: Mapping[str, object]) -> Iterator[str]:
    """The sections that are answered for as wholes."""
    yield from (*[answers.start or ""], *answers.wins, *answers.deaths, *answers.links)
    for name, ways in answers.links.items():
        yield from (one for one in ways if not is_sum(name, one, sections))
    for entry in answers.accept:
        yield from _first_name(entry.strip().partition(" ")[2], sections, others)


def named_in(answers: Answers, sections: Sections) -> Iterator[str]:
    yield from judged_in(answers, sections, answers.sections)
    yield from (_first_name(key, sections)[0] for key in answers.means)
    yield from (one.section for one in answers.says if one.section)
