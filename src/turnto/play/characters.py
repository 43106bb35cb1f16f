"""The characters that a book allows."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import combinations

from turnto.errors import BookError
from turnto.program.program import Program


@dataclass(frozen=True, slots=True)
class Character:
    name: str  # As `--build` takes it.
    skills: tuple[str, ...]  # Names of variables.
    number: int = 0  # Among the ready-made characters, from 1.


def ready_made(program: Program) -> list[Character]:
    listed = program.build.ready_made if program.build else ()
    return [Character(one.name, one.skills, number) for number, one in enumerate(listed, 1)]


def every_build(program: Program) -> Iterator[Character]:
    """Each way of picking the skills; none, in a book with no skills to pick."""
    if program.build and program.build.picks:
        for skills in combinations(program.build.skills, program.build.picks):
            yield with_skills(program, skills)


def with_skills(program: Program, skills: tuple[str, ...]) -> Character:
    return Character(",".join(program.variables[skill].label for skill in skills), skills)


def character_named(program: Program, text: str) -> Character:
    """`text` is a ready-made character's name, or skills with commas between."""
    build = program.build
    if build is None:
        raise BookError("This book has no skills or characters to pick, so it takes no --build.")
    listed = {_plain(one.name).removeprefix("the "): one for one in ready_made(program)}
    if found := listed.get(_plain(text).removeprefix("the ")):
        return found
    skills = {_plain(program.variables[skill].label): skill for skill in build.skills}
    picked = [_plain(word) for word in text.split(",") if word.strip()]
    for word in picked:
        if word not in skills:
            known = [
                *(program.variables[skill].label for skill in build.skills),
                *(one.name for one in listed.values()),
            ]
            near = get_close_matches(word, [*skills, *listed], 1)
            hint = f"Did you mean {near[0].upper()}?" if near else f"It has: {', '.join(known)}."
            raise BookError(f'This book has no skill or character called "{word}". {hint}')
    if len(set(picked)) != build.picks or not picked:
        raise BookError(
            f"A character in this book has {build.picks} of its skills, and you named {len(set(picked))}."
        )
    return with_skills(program, tuple(skill for word, skill in skills.items() if word in picked))


def _plain(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())
