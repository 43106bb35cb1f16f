"""Word each open choice's chance of winning."""

from turnto.play.game import Game


def hints_for(game: Game) -> list[str]:
    """One for each open choice, with best play from there on. Raises `BookError` if none can be given."""
    if not game.choices:
        return []
    from turnto.api.hints import choice_odds
    from turnto.report.odds import percent

    return [f"{percent(lower, upper, places=1)} to win" for lower, upper in choice_odds(game)]
