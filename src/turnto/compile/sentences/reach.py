"""Tell whether a condition reaches past its own sentence, to a link in a later one."""

from functools import lru_cache

from turnto.compile.sentences.lexicon import Lexicon
from turnto.compile.sentences.premises import Premise
from turnto.compile.sentences.scene import Scene
from turnto.compile.sentences.survey import arms

_CONTRARY = (
    r"(?:@otherwise|if not|(?:if you (?:are|were) )?(?:un)?lucky|if you (?:do|did|have|are|can|were)"
    r"(?: not|n't|not| no| neither| none)|if you (?:fail|lose|lack))\b"
)
INSTEAD = (
    r"\W*(?:instead\b|(?:you (?:must|should) )?(?:(?:instead,? @turn|\w+ instead to )\x01|@turn\x01 instead))"
)
_FARTHEST = 12


@lru_cache(maxsize=256)
def is_bare(text: str, words: Lexicon) -> bool:
    """ "Now turn to 12", and no more."""
    return (
        words(r"[\W_]*?(?:(?:and|now|then|so|please) )*(?:@turn|to )?\x01(?: @at_once| now)?\W*").fullmatch(
            text
        )
        is not None
    )


def reaches_link(scene: Scene, premise: Premise, has_effect: bool) -> int | None:
    """The sentence whose link the condition governs: "If you have AGILITY, you can jump. Turn to 32."."""
    words, drafts = scene.book.words, scene.drafts
    for at in range(scene.at + 1, min(len(drafts), scene.at + _FARTHEST)):
        draft = drafts[at]
        if draft.is_ruled or draft.meaning or draft.foe or draft.row != scene.draft.row:
            return None
        arms(draft, scene.book)
        first = (draft.arms or [])[0]
        if (first.heads and not draft.is_spoken) or (
            draft.is_first
            and not (first.link and (is_bare(first.body, words) or words(INSTEAD).match(first.body)))
        ):
            return None
        if not draft.links and words(r"\b(?:test your|roll|throw|random number)\b").search(draft.text):
            return None
        if draft.links:
            return at if first.link and _governs(scene, premise, has_effect, at) else None
    return None


def _governs(scene: Scene, premise: Premise, has_effect: bool, at: int) -> bool:
    words, draft = scene.book.words, scene.drafts[at]
    first = (draft.arms or [])[0]
    later = scene.drafts[at + 1 :]
    following = next(
        (
            other
            for other in later
            if other.links or words(r"\W*(?:but |however, )?(?:@if|@otherwise)").match(other.text)
        ),
        None,
    )
    is_rivalled = following is not None and words(
        rf"\W*(?:but |however, )?(?:{_CONTRARY}|if (?:the (?:number|total|result)|you roll|it is))"
    ).match(following.text)
    has_earlier = any(other.links for other in scene.drafts[: scene.at + 1])
    if words(
        r"\W*(?:either way|in either case|in any (?:case|event)|whatever|whichever|regardless|whether|now\b)"
    ).match(draft.text):
        return False
    if words(INSTEAD).match(first.body):
        return True
    if draft.paragraph.kind == "item" and draft.paragraph is scene.draft.paragraph:
        return True
    if is_rivalled or (has_earlier and (premise.is_else or (premise.has("chance") and not draft.is_first))):
        return True
    is_single = len(draft.links) == 1 and (
        is_bare(first.body, words) or words(r".*\b(?:and|then) @turn\x01\W*").fullmatch(first.body)
    )
    if not is_single:
        return False
    if following is not None and following.links:
        return not has_effect or following.is_first or words("@if").match(following.text) is not None
    return has_earlier and not has_effect and not draft.is_first
