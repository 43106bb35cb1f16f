"""Notice counted supplies, which no rule keeps count of, so that they are unread and not story."""

from turnto.compile.sentences.acts import Act, Clause
from turnto.compile.sentences.scene import Scene
from turnto.compile.sentences.wordings import Wording, wording_at
from turnto.compile.sentences.writing import unread

_COUNT = r"(?:(?:@n|an?(?= (?:round|shot)s? of))(?: ?x)? (?:(?:more|further) )?(?:of your |(?:round|shot)s? of )?)?"
_SPENDS = (
    r"\b(?:(?P<plain>erase|delete|deduct|subtract|expend|use up|(?:cross|strike|tick|mark|knock) off"
    r"|(?:cross|rub) out)|lose|remove|discard|spend|add|gain) (?=@n |an? (?:round|shot) of )"
)
_TIMES = ("second", "minute", "hour", "day", "night", "week", "month", "year")
_OF_THE_STORY = r" (?:from|off|on|to|in) (?!your\b)"


def supply_at(text: str, start: int, scene: Scene) -> tuple[Wording, int] | None:
    """The thing in "six rounds of ammunition" or "three arrows", without its count."""
    count = scene.book.words(_COUNT).match(text, start)
    assert count
    return wording_at(text, count.end(), scene.book.words)


def names_for(thing: Wording, scene: Scene) -> list[str]:
    """What the book tests for that it may be, or else the thing itself."""
    book = scene.book
    alike = list(book.things.sought.get(thing.noun, ())) if thing.is_plural else book.things_in(thing.text)
    return [book.things.token(one, "named") for one in alike or [thing]]


def read_supplies(clause: Clause) -> None:
    scene = clause.scene
    for verb in () if scene.draft.is_spoken else clause.orders(_SPENDS):
        found = supply_at(clause.text, verb.end(), scene)
        if not found or scene.book.words(r" ?§|,? (?:and|or) (?:an?|the|your|all|@n)\b|, (?:an?|@n) ").match(
            clause.text, found[1]
        ):
            continue
        thing, end = found
        is_plain = verb["plain"] and not scene.book.words(_OF_THE_STORY).match(clause.text, end)
        if thing.noun in _TIMES:
            continue
        if is_plain or thing.noun in scene.book.things.sought:
            sheet = scene.book.words(r" (?:from|off|on|to) your (?:\w+ )?@sheet").match(clause.text, end)
            source = unread(scene.draft.text, names_for(thing, scene))
            clause.add(
                verb.start(), sheet.end() if sheet else end, Act(source, kind="unread", is_unread=True)
            )
