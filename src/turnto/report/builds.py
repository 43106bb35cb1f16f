"""Who can win, as JSON and as text for the terminal."""

from collections.abc import Iterator
from itertools import groupby

import click

from turnto.findings.phrasing import called, counted, listed
from turnto.program.goal import Goal
from turnto.prove.proofs import Builds, Walkthrough
from turnto.report.terminal import harmless, replay_command, wrapped

_VERDICTS = {True: "can win", False: "cannot win", None: "undecided"}


def builds_json(builds: Builds) -> dict[str, object]:
    way = builds.walkthrough
    return {
        "builds": builds.builds,
        "can_win": builds.can_win,
        "undecided": builds.undecided,
        "causes": [
            {"text": cause.text, "builds": cause.builds, "section": cause.section, "route": list(cause.route)}
            for cause in builds.causes
        ],
        "mandatory": list(builds.mandatory),
        "mandatory_undecided": list(builds.mandatory_undecided),
        "ready_made": [{"name": one.name, "can_win": one.can_win} for one in builds.ready_made],
        "skills": [
            {
                "skill": each.skill,
                "sections": each.sections,
                "builds": each.builds,
                "can_win": each.can_win,
                "decisive": each.decisive,
            }
            for each in builds.skills
        ],
        "walkthrough": way
        and {
            "build": way.build,
            "route": list(way.route),
            "choices": list(way.replay.choices),
            "rolls": list(way.replay.rolls),
        },
    }


def builds_text(builds: Builds, book: str, *, goal: Goal | None, build: str | None, width: int = 80) -> str:
    """`goal` is None where the book has no known win. `build` is the character whose walkthrough was asked for."""
    passages = [
        [click.style(line, bold=True) for line in wrapped(_headline(builds, goal), width)],
        *(wrapped(text, width) for text in _remarks(builds, goal)),
        _ready_made(builds),
        _skills(builds),
    ]
    if builds.walkthrough:
        passages.append(_walkthrough(builds.walkthrough, book, width))
    elif build:
        passages.append(wrapped(f"No winning route was found for {build}.", width))
    return "\n\n".join("\n".join(lines) for lines in passages if lines)


def _names(sections: tuple[str, ...], last: str = "and") -> str:
    return listed([called(name) for name in sections], last, most=60)


def _headline(builds: Builds, goal: Goal | None) -> str:
    if goal is None:
        return "No section reads as a win, so nobody can be shown to win. Name one with --goal, or in the answers."
    aim = f"reach {_names(goal.sections, 'or')}" if goal.sections else "win"
    aim += f" by way of {_names(goal.via)}" if goal.via else ""
    aim += f" without entering {_names(goal.avoid, 'or')}" if goal.avoid else ""
    if builds.builds == 1:
        undecided = f"It was not decided whether a reader can {aim}."
        return undecided if builds.undecided else f"{'A' if builds.can_win else 'No'} reader can {aim}."
    if builds.can_win == builds.builds:
        return f"All {builds.builds:,} characters can {aim}."
    rest = [
        f"{count:,} {words}"
        for count, words in ((builds.cannot_win, "cannot"), (builds.undecided, "undecided"))
        if count
    ]
    return f"{builds.can_win:,} of {builds.builds:,} characters can {aim} ({', '.join(rest)})."


def _remarks(builds: Builds, goal: Goal | None) -> Iterator[str]:
    if builds.undecided and goal:
        yield (
            "What is undecided depends on sentences that were not understood, or on sections that are not "
            "written, or else needs more --time. `turnto check` says which."
        )
    for cause in builds.causes:
        text = f"A character who {cause.text} cannot"
        text += f" ({counted(cause.builds, 'build')})" if cause.builds else ""
        yield text + (f", and is stopped in section {called(cause.section)}." if cause.section else ".")
    if builds.mandatory:
        yield f"Every winner passes {_names(builds.mandatory)}."
    if builds.mandatory_undecided:
        yield f"It was not decided whether every winner passes {_names(builds.mandatory_undecided)}."


def _ready_made(builds: Builds) -> list[str]:
    lines = ["Ready-made characters:"] if builds.ready_made else []
    for one in builds.ready_made:
        verdict = click.style(_VERDICTS[one.can_win], fg="red" if one.can_win is False else None)
        lines.append(harmless(f"  {one.name}{f' ({listed(one.skills)})' if one.skills else ''}: ") + verdict)
    return lines


def _skills(builds: Builds) -> list[str]:
    if not builds.skills:
        return []
    rows = [("Skill", "Tested in", "Can win with it", "Decisive for")]
    for each in sorted(builds.skills, key=lambda each: (-each.decisive, -each.sections)):
        share = f"{each.can_win:,} of {each.builds:,}"
        rows.append(
            (harmless(each.skill), counted(each.sections, "section"), share, counted(each.decisive, "build"))
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            [
                name.ljust(widths[0]),
                *(cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True)),
            ]
        )
        for name, *rest in rows
    ]
    return [*lines, "(A skill is decisive for a winning build if some other skill in its place would lose.)"]


def _walkthrough(way: Walkthrough, book: str, width: int) -> list[str]:
    lines = wrapped(f"Walkthrough for {way.build}:" if way.build else "Walkthrough:", width)
    for section, steps in groupby(way.steps, key=lambda step: step.section):
        texts = (step.text if step.text.endswith((".", "!", "?")) else f"{step.text}." for step in steps)
        lines += wrapped(f"{'Setting up' if section is None else section}: {' '.join(texts)}", width, "  ")
    lines += wrapped(f"Route: {' > '.join(way.route)}", width, "  ")
    return [*lines, harmless(f"  Replay: {replay_command(book, way.replay)}")]
