"""Keep what a book's sentences were read as, for the next reading of that book.

A sentence's reading depends only on its words, on what stands near it, on the language with its system, and on the
vocabulary. So after an edit only the changed sentences are matched again, unless the edit changed the vocabulary.
"""

from collections.abc import Hashable
from typing import Any

from turnto.sentences.vocabulary import Vocabulary

# A book has four: for its introduction, for each pass over its sentences, and for its sections.
_MOST_KEPT = 10

Known = dict[Hashable, Any]
_kept: dict[Hashable, Known] = {}


def remembered(vocabulary: Vocabulary, stage: str) -> tuple[Known, Known]:
    """An empty table for this reading to fill, and that of the last reading with the same vocabulary.

    The new one takes the old one's place, so sentences that have been edited away are let go.
    """
    # A thing's own wording is left out of its equality, but not of its repr.
    key = (
        stage,
        vocabulary.words,
        repr([value for name, value in vars(vocabulary).items() if name != "words"]),
    )
    earlier = _kept.pop(key, {})
    known = _kept[key] = {}
    for oldest in list(_kept)[:-_MOST_KEPT]:
        _kept.pop(oldest, None)
    return known, earlier


def forget_all() -> None:
    _kept.clear()
