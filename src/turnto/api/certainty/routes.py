"""Walk the routes that proofs give: to see what they assume, and whether `play` can repeat them."""

from collections.abc import Sequence
from dataclasses import replace
from time import monotonic

from turnto.api.book import Book
from turnto.api.certainty.premises import Premises
from turnto.errors import BookError
from turnto.findings.finding import Finding, Premise, Replay
from turnto.play.characters import character_named
from turnto.play.dice import Dice, seeded
from turnto.play.game import Game
from turnto.program.as_read import granting_only, option_premise, pause_premise
from turnto.program.expression import evaluate
from turnto.program.program import Ask, Block, Ending, Pick, Program, Unread
from turnto.prove.proofs import Builds, Walkthrough


def walked(program: Program, replay: Replay, route: Sequence[str]) -> list[Premise] | None:
    """The doubts that the replay passes. None if it does not follow the route in this Program."""
    passed = []
    try:
        game = Game(program, Dice(seeded(0), replay.rolls))
        for number in (*replay.choices, None):
            while isinstance(game.pause, Unread) or (isinstance(game.pause, Pick) and replay.build):
                if isinstance(game.pause, Unread):
                    passed.append(pause_premise(game.pause, game.section))
                    game.adjust({})
                else:
                    game.pick(character_named(program, replay.build or ""))
            if number is None:
                break
            if isinstance(game.pause, Ask):
                passed.append(pause_premise(game.pause, game.section))
            elif number <= len(game.choices) and _is_doubtful(game, number):
                passed.append(option_premise(game.choices[number - 1], game.section))
            game.choose(number)
    except BookError:
        return None
    written = tuple(name for name in route if name in program.sections)
    return passed if game.trail[: len(written)] == written and not game.dice.scripted else None


def _is_doubtful(game: Game, number: int) -> bool:
    return not evaluate(game.choices[number - 1].sure, game.state)


def passed_on(premises: Premises, replay: Replay | None, route: Sequence[str]) -> tuple[Premise, ...]:
    """What a route through the book as read takes for granted."""
    sections = {None, *route}
    passed = walked(premises.playable, replay, route) if replay else None
    if passed is None:
        passed = [one for one in premises.met() if one.section in sections]
    return premises.in_order([*(one for one in premises.of_sentences if one.section in sections), *passed])


def first_to_settle(premises: Premises, time: float, known: Walkthrough | None = None) -> tuple[Premise, ...]:
    """As few assumptions as can be found in the time that, between them, let a reader win as read."""
    from turnto.prove.book import find_win

    deadline, goal, character = monotonic() + time, premises.goal, premises.character
    fewest = premises.fewest()
    if fewest is None:
        return ()
    # The links alone may promise a route that the rules forbid, so it has to be played.
    granted = {*fewest, *premises.whole_book}
    barred = {one.section for one in premises.of_sentences if one not in granted}
    narrow = granting_only(premises.program, granted)
    blocks = (
        Block((), Ending("lose"), one.section) if one.section in barred else one for one in narrow.blocks
    )
    if find_win(replace(narrow, blocks=tuple(blocks)), goal, time if known else time / 2, character):
        return premises.in_order(granted)
    way = known or find_win(premises.as_read, goal, max(0, deadline - monotonic()), character)
    return passed_on(premises, way.replay, way.route) if way else ()


def with_playable_replay(finding: Finding, book: Book) -> Finding:
    """Play follows the sentences as shown, where another tier may have rolled other dice."""
    if finding.replay and walked(book.program(), finding.replay, finding.route) is None:
        return replace(finding, replay=None)
    return finding


def with_playable_walkthrough(builds: Builds, book: Book) -> Builds:
    way = builds.walkthrough
    if way and walked(book.program(), way.replay, way.route) is None:
        return replace(builds, walkthrough=replace(way, replay=Replay(way.build)))
    return builds
