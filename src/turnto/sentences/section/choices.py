"""Decide which steps belong to the taking of a link, and which links must be decided on before the section goes on."""

from collections.abc import Iterator, Sequence

from turnto.sentences.meanings import (
    Adjust,
    Call,
    Change,
    End,
    Fact,
    Foe,
    Outcome,
    Serves,
    Set,
    Shop,
    Take,
    Term,
    Thing,
    Turn,
    Unread,
    When,
    Wish,
    Written,
    found_in,
    is_bare_wish,
)
from turnto.sentences.section.clues import ROLLS
from turnto.sentences.section.items import Branch, Item

_MOVABLE = (Change, Set, Take, Call, Unread, Shop, Written)
_IDLE = (Turn, Fact, Serves)


def tie_steps_to_links(items: Sequence[Item]) -> None:
    links = [item for item in items if item.is_link]
    for link in links:
        at = items.index(link)
        for item in reversed(items[:at]):
            if isinstance(item.step, _IDLE):
                continue
            if item.link or not isinstance(item.step, _MOVABLE) or not _leads_to(item, link, links, items):
                break
            item.link = link
        for item in items[at + 1 :]:
            is_aside = (
                item.line.text.startswith("(")
                and item.line.paragraph is link.line.paragraph
                and not item.branch
            )
            is_trailing = item.line is link.line and (item.branch is None or link.branch in item.branches)
            is_last = not any(other.line is link.line for other in links[links.index(link) + 1 :])
            if not isinstance(item.step, _MOVABLE) or not is_last or not (is_aside or is_trailing):
                break
            if not any(branch.is_else and branch not in link.branches for branch in item.branches):
                item.link = link


def _leads_to(item: Item, link: Item, links: Sequence[Item], items: Sequence[Item]) -> bool:
    shared = [branch for branch in item.branches if branch in link.branches]
    own = (branch for branch in link.branches if branch not in shared and not branch.is_added)
    is_apart = any(not isinstance(branch.test, Wish) for branch in own)
    if is_apart or any(branch.wishes or branch.is_else for branch in item.branches if branch not in shared):
        return False
    if not shared and (item.line is not link.line or len(links) == 1):
        return False
    rivals = [one for one in links if (shared[0] in one.branches if shared else one.line is link.line)]
    if len(rivals) == 1 or any(one.line is link.line for one in rivals[: rivals.index(link)]):
        return True
    # "Lose 2 and go left or right", but "pay 3 gold and cross, or walk away".
    is_cost = isinstance(item.step, Change) and (item.step.is_paid or isinstance(item.step.what, Thing))
    return item.line is link.line and (is_cost or any(is_bare_wish(branch.test) for branch in link.branches))


def is_loose(item: Item) -> bool:
    """Whether it runs where it stands."""
    return not item.is_link and item.link is None and not isinstance(item.step, _IDLE)


def is_chosen(branches: Sequence[Branch]) -> bool:
    return any(branch.wishes or branch.is_optional for branch in branches)


def early_choices(items: Sequence[Item]) -> Iterator[tuple[list[Item], Item]]:
    """Free links above something that befalls only those who pass them by, with that something."""
    waiting: list[Item] = []
    exits = [at for at, item in enumerate(items) if item.is_link or found_in(item.step, End)]
    listed = {
        id(item.line.paragraph) for item in items if item.is_link and item.line.paragraph.kind == "item"
    }
    for at, item in enumerate(items):
        if item.is_link:
            tests = [branch.test for branch in item.branches]
            is_free = is_chosen(item.branches) or (not item.branches and "labelled" in item.line.signs)
            waiting += [item] if is_free and not found_in(tests, Outcome) else []
        elif is_loose(item) and waiting and at <= exits[-1] and id(item.line.paragraph) not in listed:
            is_risk = isinstance(item.step, (*ROLLS, Foe, End))
            is_own = any(branch in waiting[-1].branches for branch in item.branches)
            is_idle = isinstance(item.step, Term | Adjust | Unread | When | Written)
            if not is_own and (is_risk or not (is_idle or is_chosen(item.branches))):
                yield waiting, item
                waiting = []
