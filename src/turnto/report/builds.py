"""Who can win, as JSON and as text for the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import click

from turnto.control_codes import harmless
from turnto.findings.phrasing import called, counted, listed
from turnto.program.goal import Goal
from turnto.prove.proofs import Builds, Walkthrough
from turnto.report.certainty import is_playable, premises_json, who_can
from turnto.report.result import TieredBuilds
from turnto.report.terminal import grounds, replay_command, wrapped

_VERDICTS = {True: "can win", False: "cannot win", None: "undecided"}
_WHY_UNDECIDED = (
    "What is undecided depends on sentences that were not understood, or on sections that are not "
    "written, or else needs more --time. `turnto check` says which."
)
_WHY_UNDECIDED_AS_READ = (
    "What is undecided even as read depends on links whose ends are not known, or else needs more --time."
)


def builds_json(result: TieredBuilds) -> dict[str, object]:
    return _tier_json(result) | {
        "as_read": _tier_json(result.as_read or result),
        "rests_on": premises_json(result.rests_on),
        "to_prove": premises_json(result.to_prove),
    }


def _tier_json(builds: Builds) -> dict[str, object]:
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
                "undecided": each.undecided,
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


def builds_text(
    result: TieredBuilds, book: str | Sequence[str], *, goal: Goal | None, build: str | None, width: int = 80
) -> str:
    """`goal` is None where the book has no known win. `build` is the character whose walkthrough was asked for."""
    headline, as_read = _headline(result, goal), result.as_read
    passages = [_bold(headline[0].upper() + headline[1:], width)]
    if result.undecided and goal and not as_read:
        passages.append(wrapped(_WHY_UNDECIDED, width))
    if not as_read:
        passages += _details(result, book, width)
    else:
        # Tables that are full of "undecided" would only be in the way of those as read.
        proved = _details(replace(result, skills=(), ready_made=(), mandatory_undecided=()), book, width)
        more = _details(replace(as_read, walkthrough=None) if result.walkthrough else as_read, book, width)
        passages += [
            *proved,
            _bold(f"As read, {_headline(as_read, goal)} That is no proof.", width),
            grounds(result.rests_on, result.to_prove, width),
            wrapped(_WHY_UNDECIDED_AS_READ if as_read.undecided else "", width),
            *(passage for passage in more if passage not in proved),
        ]
    if build and not (result.walkthrough or (as_read and as_read.walkthrough)):
        passages.append(wrapped(f"No winning route was found for {build}.", width))
    return "\n\n".join("\n".join(lines) for lines in passages if lines)


def _bold(text: str, width: int) -> list[str]:
    return [click.style(line, bold=True) for line in wrapped(text, width)]


def _details(builds: Builds, book: str | Sequence[str], width: int) -> list[list[str]]:
    way = [_walkthrough(builds.walkthrough, book, width)] if builds.walkthrough else []
    return [*(wrapped(text, width) for text in _remarks(builds)), _ready_made(builds), _skills(builds), *way]


def _names(sections: tuple[str, ...], last: str = "and") -> str:
    return listed([called(name) for name in sections], last, most=60)


def _headline(builds: Builds, goal: Goal | None) -> str:
    if goal is None:
        return "No section reads as a win, so nobody can be shown to win. Name one with --goal, or in the answers."
    aim = f"reach {_names(goal.sections, 'or')}" if goal.sections else "win"
    aim += f" by way of {_names(goal.via)}" if goal.via else ""
    aim += f" without entering {_names(goal.avoid, 'or')}" if goal.avoid else ""
    return f"{who_can(builds, aim)}."


def _remarks(builds: Builds) -> Iterator[str]:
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
        share = f"{each.can_win:,} of {each.builds:,}" + f" ({each.undecided:,} undecided)" * bool(
            each.undecided
        )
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
    if builds.undecided:
        lines.append("(Builds that are undecided may add to the last column.)")
    return [*lines, "(A skill is decisive for a winning build if some other skill in its place would lose.)"]


def _walkthrough(way: Walkthrough, book: str | Sequence[str], width: int) -> list[str]:
    lines = wrapped(f"Walkthrough for {way.build}:" if way.build else "Walkthrough:", width)
    for section, steps in groupby(way.steps, key=lambda step: step.section):
        texts = (step.text if step.text.endswith((".", "!", "?")) else f"{step.text}." for step in steps)
        lines += wrapped(f"{'Setting up' if section is None else section}: {' '.join(texts)}", width, "  ")
    lines += wrapped(f"Route: {' > '.join(way.route)}", width, "  ")
    if not is_playable(way):
        return lines
    return [*lines, harmless(f"  Replay: {replay_command(book, way.replay)}")]
