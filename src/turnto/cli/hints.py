"""Word each open choice's chance of winning."""

from turnto.play.game import Game
from turnto.play.moves import choice_texts


def hints_for(game: Game) -> list[str]:
    return [""] * len(choice_texts(game))
