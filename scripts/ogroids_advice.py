"""What best play does in Ogroids, for docs/games.md: python scripts/ogroids_advice.py [NAME=VALUE...]"""

import re
import sys
from collections import Counter

import turnto
from turnto.odds.hints import Adviser
from turnto.play.dice import Dice, seeded
from turnto.play.events import Said
from turnto.play.game import Game
from turnto.program.program import Choice

GAMES = 2000
CLEARLY = 1e-8


def texts(game: Game) -> list[str]:
    return [game.text_of(option) for option in game.choices]


def best_odds(game: Game) -> list[float]:
    assert isinstance(game.pause, Choice)
    odds = adviser.odds(game.pause, game.state)
    bounds = [odds.get(game.pause.options.index(option), (0.0, 0.0)) for option in game.choices]
    assert all(upper - lower < CLEARLY for lower, upper in bounds), "This game is too large to solve."
    return [lower for lower, _ in bounds]


def show_openings(game: Game, taken: tuple[str, ...] = ()) -> None:
    for number, (text, lower) in enumerate(zip(texts(game), best_odds(game), strict=True), 1):
        following = game.copy()
        following.choose(number)
        if following.section == game.section:
            show_openings(following, (*taken, text))
        else:
            print(f"{', '.join((*taken, text))}: {lower:.2%}")


def show_fleeing(opening: Game) -> None:
    met: Counter[str] = Counter()
    fled: Counter[str] = Counter()
    for number in range(GAMES):
        game = opening.copy()
        game.dice = Dice(seeded(1, number))
        while game.choices:
            odds = best_odds(game)
            if texts(game)[:2] == ["Fight", "Flee"] and max(odds) > 0:
                said = "".join(
                    words.text for event in game.events if isinstance(event, Said) for words in event.text
                )
                skill = game.state["combat_skill"]
                assert isinstance(skill, int)
                for kind in (
                    re.findall("You face the (.+?):", said)[-1],
                    f"Combat Skill {skill // 20 * 20} and up",
                ):
                    met[kind] += 1
                    fled[kind] += odds[1] > odds[0] + CLEARLY
            game.choose(odds.index(max(odds)) + 1)
    for kind in sorted(met):
        print(f"{kind}: fleeing is better in {fled[kind]} of {met[kind]} rounds")


if __name__ == "__main__":
    book = turnto.read("ogroids", settings=dict(setting.split("=", 1) for setting in sys.argv[1:]))
    start = Game(book.program(), Dice(seeded(0)))
    adviser = Adviser(start.program, seconds=3600)
    show_openings(start)
    show_fleeing(start)
