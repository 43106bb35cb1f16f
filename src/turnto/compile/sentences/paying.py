"""A choice that costs money needs the money, even if the text does not say so."""

from turnto.compile.sentences.lexicon import number
from turnto.compile.sentences.scene import Scene
from turnto.compile.sentences.writing import unread
from turnto.manuscript.text import Link, paragraphs_in

_PAYS = (
    r"(?<!not )(?<!not to )(?<!n't )(?<!refuse to )(?<!than )\b"
    r"(?:(?:(?P<only_offers>offer|bet|stake|bribe|bribing)|@pay|give|buy|purchase|place)\b[^§,.;]{0,40}?"
    r"(?P<count>@n) §(?P<score>\w+)|pay\b(?! (?:a visit|(?:\w+ )?(?:attention|heed|respects?|homage)|\w+ a visit)))"
)


def payment(text: str, link: Link | None, scene: Scene) -> tuple[str, str] | None:
    """What the choice needs, and what taking it does."""
    words, scores = scene.book.words, scene.book.scores
    marked = scores.marked(text)
    found = words(_PAYS).search(marked)
    fee = None if found else words(r"\bfor (?P<count>@n) §(?P<score>\w+)").search(marked)
    if (
        fee
        and link
        and scores.all[fee["score"]].is_money
        and not words(r"\b(?:sell|ask|not)|n't").search(marked)
    ):
        # "Take the ferry for 5 gold" may be a price, but so may be a wage.
        name, amount = scores.use(fee["score"]), number(fee["count"])
        if is_charged_there(link, name, amount, scene):
            return f"{name} >= {amount}", ""
        return "", unread(scene.draft.text, [name])
    if not found or words(r"\b(?:not|cannot|unable|unwilling|refuse|decline|without)\b|n't").search(
        marked, 0, found.start()
    ):
        return None
    price = (found["score"], number(found["count"])) if found["score"] else scene.price
    if price is None:
        before = scores.marked(scene.text_before(12))
        named = [name for name in scene.book.currencies if f"§{name}" in before]
        return ("", unread(scene.draft.text, map(scores.use, named))) if named else None
    name, amount = price
    if not scores.all[name].is_money:
        return None
    is_spent = not found["only_offers"] and not (link and is_charged_there(link, name, amount, scene))
    return f"{scores.use(name)} >= {amount}", f"{name} -= {amount}" if is_spent else ""


def is_charged_there(link: Link, name: str, amount: int, scene: Scene) -> bool:
    """Many books take the money at the start of the next section."""
    book = scene.book
    target = book.manuscript.named.get(link.target)
    paragraphs = (
        [paragraph.text for paragraph in paragraphs_in(target.body) if not paragraph.links] if target else []
    )
    text = book.scores.marked(
        " ".join(paragraphs[:2]) or " ".join(p.text for p in paragraphs_in(target.body if target else ()))
    )
    charges = book.words(r"\b(?:@lose|@pay|give|hand)\b[^§.;]{0,30}?(?P<count>@n) §(?P<score>\w+)").finditer(
        text
    )
    if any((found["score"], number(found["count"])) == (name, amount) for found in charges):
        return True
    return (
        book.words(
            r"\b(?:deduct|erase|cross off) (?:th(?:is|ese|em)|it|the (?:money|amount|sum|fee))\b"
        ).search(text)
        is not None
    )
