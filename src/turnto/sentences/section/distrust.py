"""Leave unread whatever a tier cannot rely on."""

from turnto.sentences.meanings import (
    ROLL,
    UNKNOWN,
    Adjust,
    Attempt,
    Call,
    Change,
    Check,
    Dice,
    Fact,
    Foe,
    Has,
    Local,
    Node,
    Op,
    Ref,
    Roll,
    Score,
    Term,
    Thing,
    Unread,
    Value,
    all_of,
    found_in,
    rewritten,
    walk,
)
from turnto.sentences.section.clues import ROLLS
from turnto.sentences.section.context import Scene


def distrust(scene: Scene) -> None:
    """The sentences themselves were understood."""
    rulebook = scene.rulebook
    if not (rulebook.adrift or rulebook.untrusted or rulebook.things_adrift):
        return

    def is_loose(node: object) -> bool:
        if isinstance(node, Thing):
            return node.kind in ("thing", "group") and (
                rulebook.things_adrift or Ref(node.noun) in rulebook.adrift
            )
        if isinstance(node, Score):
            return node.of != "foe" and Score(node.name) in rulebook.adrift
        if isinstance(node, Local):
            return node in rulebook.adrift
        if isinstance(node, Dice | Check | Attempt):
            return ROLL in rulebook.adrift
        return isinstance(node, Call) and node.name in rulebook.untrusted

    def opened(node: Node) -> Value:
        is_test = isinstance(node, Has | Call) or (
            isinstance(node, Op) and node.op not in ("and", "or", "+", "-")
        )
        return UNKNOWN if is_test and any(map(is_loose, walk(node))) else node

    for branch in scene.branches:
        branch.is_distrusted = UNKNOWN not in walk(branch.test)
        branch.test = rewritten(branch.test, opened)
    for item in scene.items:
        if isinstance(item.step, Fact | Foe | Term) or not any(map(is_loose, walk(item.step))):
            continue
        if isinstance(item.step, (*ROLLS, Adjust)):
            item.step = Roll(UNKNOWN) if isinstance(item.step, ROLLS) else Adjust(UNKNOWN)
        elif any(call.name in rulebook.untrusted for call in found_in(item.step, Call)):
            item.step = Unread(tuple(sorted(found_in(tuple(rulebook.adrift), Score), key=str)))
        elif found_in(item.step, Score):
            is_paid = any(change.is_paid for change in found_in(item.step, Change))
            item.step = Unread(
                tuple(
                    Score(one.name) if isinstance(one, Score) else one
                    for one in walk(item.step)
                    if isinstance(one, Score | Thing)
                )
            )
            if is_paid and item.branch:
                item.branch.test = all_of(item.branch.test, UNKNOWN)
