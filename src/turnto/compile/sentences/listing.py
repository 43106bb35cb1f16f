"""Read the lines of a list of things to take or to buy."""

from turnto.compile.sentences.acts import Act
from turnto.compile.sentences.giving import gain, the
from turnto.compile.sentences.lexicon import number
from turnto.compile.sentences.scene import Scene
from turnto.compile.sentences.supplies import names_for, supply_at
from turnto.compile.sentences.wordings import wording_at
from turnto.compile.sentences.writing import unread

_WHICH = r"(?: (?:any|all|either|some|one or more|any or all|either or both|as many|whichever|what(?:ever)?)(?: of)?)"
_TAKES = (
    rf"\b(?:take|keep){_WHICH} (?:the |these|them|you)|\b(?:take|keep) (?:these|the following|the above)"
    rf"|\b(?:find|discover)[^.]{{0,30}} the following"
)
_BUYS = rf"\byou (?:may|can|wish to|want to)(?: \w+)? (?:buy|purchase){_WHICH}?(?: the| these|:)"
_LIMITED = (
    r"\b(?:take|keep|choose) (?:only |up to |any )?@n(?! or more)|\bsell|\bpay you|\b(?:will|also) "
    r"(?:buy|purchase)|exchange"
)
_HEADS_LOSSES = (
    r"\b(?:erase|delete|deduct|discard|lose|have lost|(?:cross|strike|rub) (?:\w+ )?(?:off|out))\b"
)
_HEADS_FINDS = (
    r"\b(?:(?:@take|@find|@note|contains?|containing|holds|(?:gives|hands|offers) you)(?: (?:these|the following))?"
    r"|(?:these|following)(?: \w+)? (?:items|supplies|things|weapons|equipment)\b.*|for sale|@sheet) ?:$"
)
_AFTER_ENTRY = r"(?: ?\([^()]*\)| ?x ?[0-9]+|(?:[,:]| -) .{0,60}| (?:and|with|containing|for) .{0,60})*"
_ASIDE = r"(?: ?\([^()0-9§]*\))?"
_LONGEST_LINE = 200


def is_listed(scene: Scene) -> bool:
    """A short line with no link, in a list or in a run of them after a colon."""
    draft = scene.draft
    if (
        draft.paragraph.links
        or not draft.is_first
        or len(draft.paragraph.text) > _LONGEST_LINE
        or draft.text.endswith(":")
    ):
        return False
    if draft.paragraph.kind == "item":
        return True
    follows = scene.at > 0 and (
        scene.drafts[scene.at - 1].text.endswith(":") or scene.listed_at == scene.at - 1
    )
    return follows and len(draft.text) < 50


def listed_act(scene: Scene) -> Act | None:
    """None for a line that names nothing to be had."""
    book = scene.book
    words = book.words
    if scene.list_is_of is None:
        text = " ".join(draft.text for draft in scene.drafts)
        is_open = not words(_LIMITED).search(text)
        scene.list_is_of = (
            "wares"
            if is_open and words(_BUYS).search(text)
            else "finds"
            if is_open and words(_TAKES).search(text)
            else ""
        )
    line = book.scores.marked(scene.draft.text.replace("—", " - ").rstrip(" .,;"))
    thing = wording_at(line, 0, words)
    rest = line[thing[1] :] if thing else line
    act = None
    if scene.at and scene.drafts[scene.at - 1].text.endswith(":"):
        scene.list_head = scene.drafts[scene.at - 1].text
    elif scene.at and scene.listed_at != scene.at - 1 and scene.drafts[scene.at - 1].paragraph.kind != "item":
        scene.list_head = ""
    if words(_HEADS_LOSSES).search(scene.list_head) and not words(r"@take|@find|buy").search(scene.list_head):
        act = _unread_entry(line, scene)
    elif scene.list_is_of == "wares" and thing:
        price = words(rf"{_ASIDE}[ .,:-]*\(?(?P<count>@n) §(?P<score>\w+)(?: each)?\)?").fullmatch(
            line, _name_end(line, thing[1])
        )
        if (
            price
            and book.scores.all[price["score"]].is_money
            and (ware := wording_at(line[: price.start()], 0, words))
        ):
            name, amount = book.scores.use(price["score"]), number(price["count"])
            act = Act(
                f"{name} -= {amount}\n{gain([ware[0]], scene)}",
                label=f"Buy {the(ware[0])}",
                needs=f"{name} >= {amount}",
            )
    elif scene.list_is_of == "finds":
        if found := words(
            rf"(?:(?:enough|sufficient) [\w ]+? for )?(?P<count>@n) §(?P<score>\w+){_ASIDE}"
        ).fullmatch(line):
            if book.scores.all[found["score"]].is_money or found["score"] == "meals":
                act = Act(f"{book.scores.use(found['score'])} += {number(found['count'])}")
        elif thing and words(_ASIDE).fullmatch(rest):
            act = Act(gain([thing[0]], scene), label=f"Take {the(thing[0])}")
    things = book.things_in(line)
    if (
        act is None
        and thing
        and things
        and thing[0].noun == things[0].noun
        and (scene.list_is_of or "§" not in line)
    ):
        names = [*book.scores.named_in(line), *(book.things.token(one, "named") for one in things)]
        is_offered = scene.list_is_of or words(r"@take|@find|buy|@sheet").search(
            " ".join(draft.text for draft in scene.drafts)
        )
        act = Act(unread(scene.draft.text, names), kind="unread") if is_offered else None
    if act is None and (scene.list_is_of or words(_HEADS_FINDS).search(scene.list_head)):
        act = _unread_entry(line, scene)
    if act:
        scene.handled_at = scene.listed_at = scene.at
    return act


def _unread_entry(line: str, scene: Scene) -> Act | None:
    """For a line that is a thing's name, with perhaps a count or a remark."""
    book = scene.book
    names = []
    found = supply_at(line, 0, scene)
    if found and book.words(_AFTER_ENTRY).fullmatch(line, found[1]):
        others = [thing for thing in book.things_in(line) if thing.noun != found[0].noun]
        names = [*names_for(found[0], scene), *(book.things.token(thing, "named") for thing in others)]
    elif not book.words(r"@n §\w+").fullmatch(line):
        return None
    return Act(unread(scene.draft.text, [*book.scores.named_in(line), *names]), kind="unread")


def _name_end(line: str, end: int) -> int:
    """In "Sword 4 §gold", the number is no part of the name."""
    name = line[:end].rstrip("0123456789")
    return len(name.rstrip())
