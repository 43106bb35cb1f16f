"""Say what each unread sentence may change. A rule that it may alter is as doubtful as the sentence itself."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from turnto.sentences.meanings import (
    ROLL,
    UNKNOWN,
    Adjust,
    Change,
    End,
    Foe,
    Has,
    Local,
    Node,
    Outcome,
    Price,
    Roll,
    Score,
    Set,
    Take,
    Term,
    Thing,
    Turn,
    Unread,
    Value,
    When,
    Written,
    found_in,
    walk,
)
from turnto.sentences.section.clues import ROLLS, depends_on_roll, says
from turnto.sentences.section.context import Scene
from turnto.sentences.section.exceptions import is_loss
from turnto.sentences.section.items import Branch, Item
from turnto.sentences.text.lines import WORDS, Line

UNREAD_FIGHT = Term("unread")
_ENDS = ((End("lose"), "death"), (End("win"), "victory"))
_ORDERS = ("lose", "gain", "note", "erase", "pay")


def spread_doubts(scene: Scene) -> None:
    for branch in list(scene.branches):
        if _hides_rule(scene, branch):
            at = scene.lines.index(branch.line)
            below = (item for item in scene.items if scene.lines.index(item.line) > at)
            place = next(map(scene.items.index, below), len(scene.items))
            doubt = Item(branch.line, Unread(), branch if branch.is_answered else None)
            scene.items.insert(place, doubt)
            for outer in doubt.branches:
                outer.items.append(doubt)
    for item in [item for item in scene.items if item.step == Unread()]:
        if _is_settled_elsewhere(scene, item):
            scene.forget(item)
        else:
            _spread(scene, item)
    for item in scene.items:
        if isinstance(item.step, Unread):
            scene.meant[item.line].is_unread = True
    _doubt_unused_roll(scene)


def _hides_rule(scene: Scene, branch: Branch) -> bool:
    """A condition that governs nothing, such as "ignore this if you have a mask", where its words were not story."""
    line = branch.line
    if branch.items or scene.meant[line].is_rule or line.links or line.meaning:
        return False
    is_held = any(thing.kind == "thing" for thing in found_in(branch.test, Thing))
    is_lost = is_held and says(scene, line, "told_loss")
    if branch.is_answered:
        return is_lost and says(scene, line, "pointing")
    if UNKNOWN in walk(branch.test) or branch.wishes:
        return "firm" in line.signs and not any(isinstance(step, Price) for step in line.steps)
    earlier = scene.lines[max(0, scene.lines.index(line) - 2) : scene.lines.index(line)]
    follows_rule = any(item.line in earlier and not item.is_link for item in scene.items)
    is_amendment = follows_rule and says(scene, line, "amending") and not found_in(branch.test, Outcome)
    return is_lost or is_amendment or (says(scene, line, "only") and bool(found_in(branch.test, Has)))


def named_in(scene: Scene, line: Line) -> Iterator[Value]:
    vocabulary = scene.reader.vocabulary
    scores = [token.value for token in line.tokens if token.kind == "score"]
    yield from scores
    yield from scene.reader.things_in(line)
    if says(scene, line, "learn"):
        yield from (token.value for token in line.tokens if token.kind == "skill")
    for score, words in ((vocabulary.health, "harm"), (vocabulary.money, "payment")):
        if score and says(scene, line, words):
            yield score


def _is_settled_elsewhere(scene: Scene, item: Item) -> bool:
    """Story that tells of a thing won or lost, where a rule of the section says what became of it.

    Likewise what only describes the author's own rules beside it, and tells the reader to do nothing.
    """
    if (
        scene.has_written_rules
        and not item.line.links
        and not any(says(scene, item.line, name) for name in _ORDERS)
    ):
        return True
    if "firm" in item.line.signs or "narrated" not in item.line.signs:
        return False
    steps = [other.step for other in scene.items if isinstance(other.step, Change | Take | Set)]
    handled = {thing.noun for thing in found_in(steps, Thing)}
    return all(thing.noun in handled for thing in scene.reader.things_in(item.line))


def _spread(scene: Scene, item: Item) -> None:
    line, at = item.line, scene.items.index(item)
    names = list(named_in(scene, line))
    steps: list[Node] = []
    if any(isinstance(other.step, Foe) for other in scene.items) and _alters_fight(scene, item):
        steps.append(UNREAD_FIGHT)
    elif _alters_roll(scene, item):
        # What alters a roll for some readers leaves it a roll for all.
        has_rolled = any(isinstance(other.step, ROLLS) for other in scene.items[:at])
        steps.append(
            Adjust(UNKNOWN) if has_rolled and item.branch and not _rolls_anew(scene, item) else Roll(UNKNOWN)
        )
        for other in scene.items:
            other.step = Roll(UNKNOWN) if isinstance(other.step, ROLLS) else other.step
        names = [name for name in names if isinstance(name, Thing) or says(scene, line, "change")]
    earlier = next((other for other in reversed(scene.items[:at]) if not isinstance(other.step, Turn)), None)
    if earlier and isinstance(earlier.step, Change | Set | Take) and says(scene, line, "back_reference"):
        altered = [one for one in walk(earlier.step) if isinstance(one, Score | Thing)]
        is_near = scene.lines.index(line) - scene.lines.index(earlier.line) <= 2
        if (
            is_near
            and not steps
            and (
                not names
                or any(name in altered for name in names)
                or ("firm" in line.signs and not found_in(names, Score))
            )
        ):
            names = [*names, *altered] if names or says(scene, line, "undoing") else names
            # What follows may put any other change right, but not a wound that has already killed.
            is_wound = (
                isinstance(earlier.step, Change) and is_loss(earlier.step) and _is_deadly(scene, altered)
            )
            if is_wound or says(scene, line, "undoing"):
                earlier.step = Unread(tuple(altered))
    if says(scene, line, "restriction") and len(scene.links) > 1:
        for link in scene.links:
            if (
                link.line.paragraph is line.paragraph
                and abs(scene.lines.index(link.line) - scene.lines.index(line)) == 1
            ):
                doubt_link(scene, link)
    if line.text.endswith(("?", ":")):  # "Which of these do you have?" governs the links below it.
        below = takewhile(lambda other: other.links, scene.lines[scene.lines.index(line) + 1 :])
        for link in [
            link for other in below for link in scene.links if link.line is other and not link.branch
        ]:
            doubt_link(scene, link, is_inherited=True)
    ends = [When(UNKNOWN, (end,)) for end, words in _ENDS if _has(scene, line, words)]
    if names or steps or ends:  # Or it may change anything, and so these too.
        names += (
            Local(word) for word in WORDS.findall(line.text.lower()) if word in scene.rulebook.word_stats
        )
    if says(scene, line, "belongings"):
        steps.append(Unread())
    elif names or not (steps or ends):
        steps.append(Unread(tuple(dict.fromkeys(names))))
    scene.swap(item, [*steps, *ends])
    scene.meant[line].is_unread = True


def _is_deadly(scene: Scene, names: Sequence[Value]) -> bool:
    """Whether any is a score other than money or a supply, since a book's own may kill too."""
    vocabulary = scene.reader.vocabulary
    return any(
        isinstance(name, Score) and not any(vocabulary.is_score(name, kind) for kind in ("money", "supply"))
        for name in names
    )


def _rolls_anew(scene: Scene, item: Item) -> bool:
    """Neither "add 2 to the dice" nor "you die" does."""
    words, tokens = scene.reader.vocabulary.words, item.line.tokens
    return any(
        token.word in words["dice_noun"]
        and not any(before.word in words["before_verb"] for before in tokens[max(0, at - 1) : at])
        and not any(before.word in words["adjusting"] for before in tokens[max(0, at - 5) : at])
        for at, token in enumerate(tokens)
    )


def _has(scene: Scene, line: Line, name: str) -> bool:
    text = line.text.lower()
    return any(phrase in text for phrase in scene.reader.vocabulary.words[name])


def _alters_fight(scene: Scene, item: Item) -> bool:
    if any(Outcome("won") in walk(branch.test) for branch in item.branches):
        return False
    foes = [at for at, other in enumerate(scene.items) if isinstance(other.step, Foe)]
    results = [
        at
        for at, other in enumerate(scene.items)
        if other.is_link or (other.branch and found_in(other.branch.test, Outcome))
    ]
    at = scene.items.index(item)
    is_amid = foes[0] < at and not any(foes[-1] < result < at for result in results)
    return (
        is_amid
        or says(scene, item.line, "of_fight")
        or any(token.kind == "stat" for token in item.line.tokens)
    )


def _alters_roll(scene: Scene, item: Item) -> bool:
    at = scene.items.index(item)
    has_rolled = any(isinstance(other.step, ROLLS) for other in scene.items[:at])
    is_used = any(depends_on_roll(branch) for other in scene.items[at:] for branch in other.branches)
    if Unread() not in item.line.steps and any(map(depends_on_roll, item.branches)):
        return False  # Its words were read, and the roll that it speaks of is its condition.
    if says(scene, item.line, "of_dice") or any(token.kind == "dice" for token in item.line.tokens):
        return is_used or not any(map(depends_on_roll, item.branches))
    return (
        has_rolled
        and is_used
        and (says(scene, item.line, "of_retry") or not any(map(depends_on_roll, item.branches)))
    )


def doubt_link(scene: Scene, link: Item, *, is_inherited: bool = False) -> None:
    """A doubt that `is_inherited` is asked about where it arose."""
    link.branch = Branch(link.line, UNKNOWN, link.branch, is_optional=True, items=[link])
    link.branch.is_inherited, link.branch.is_added = is_inherited, True
    scene.branches.append(link.branch)


def _doubt_unused_roll(scene: Scene) -> None:
    """If nothing tests a roll, the links after it depend on it in words that were not read."""
    rolls = [at for at, item in enumerate(scene.items) if isinstance(item.step, ROLLS)]
    if not rolls:
        return
    roll, later = scene.items[rolls[-1]], scene.items[rolls[-1] + 1 :]
    is_used = any(
        any(map(depends_on_roll, item.branches))
        or (ROLL in walk(item.step) and not isinstance(item.step, Adjust))
        or any(
            "rolled" in one.source for one in found_in([item.step, *(b.test for b in item.branches)], Written)
        )
        for item in later
    )
    links = [item for item in later if item.is_link and item.branch is roll.branch]
    if is_used or any(branch.test == UNKNOWN for item in later for branch in item.branches):
        return
    if len(links) > 1:
        scene.meant[roll.line].is_unread = True
        for link in links:
            doubt_link(scene, link, is_inherited=True)
    elif not any(isinstance(item.step, Unread) for item in later):
        scene.swap(
            roll, [Unread()] if roll.step == Roll(UNKNOWN) or isinstance(roll.step, Roll) else [roll.step]
        )
