"""Word each open choice's chance of winning."""

from turnto.play.game import Game


def hints_for(game: Game) -> list[str]:
    """One for each open choice, with best play from there on. Raises `BookError` if none can be given."""
    if not game.choices:
        return []
    from turnto.api.hints import choice_odds

    return [_words(_percent(lower), _percent(upper)) for lower, upper in choice_odds(game)]


def _percent(chance: float) -> str:
    """Never rounded to certainty."""
    if 1e-12 < chance < 0.0005:
        return "under 0.1%"
    return "over 99.9%" if 0.9995 <= chance < 1 - 1e-9 else f"{100 * chance:.1f}%".replace(".0%", "%")


def _words(lower: str, upper: str) -> str:
    return f"{lower} to win" if lower == upper else f"{lower} to {upper}"
