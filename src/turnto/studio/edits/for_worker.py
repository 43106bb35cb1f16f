"""Hand a worker the book with its rules compiled, since only the studio can compile just what a save changed."""

from dataclasses import replace
from typing import get_args

from turnto.api.book import Book
from turnto.sentences.tiers import Tier, Tiers


def compile_tiers(book: Book) -> None:
    """So that the next save finds each tier's sections ready."""
    for tier in (book, book.proved, book.as_read):
        _ = tier.compiled


def with_rules(book: Book) -> Book:
    """A copy that holds only what can be sent."""
    readings = {tier: getattr(book.tiers, tier) for tier in get_args(Tier)}
    tiers = Tiers(readings.__getitem__, book.tiers.assumptions)
    owns = {id(one): one for one in (book, book.proved, book.as_read)}
    copies = {key: replace(one) for key, one in owns.items()}
    for key, copy in copies.items():
        vars(copy).update(tiers=tiers, compiled=replace(owns[key].compiled))
    vars(copies[id(book)]).update(proved=copies[id(book.proved)], as_read=copies[id(book.as_read)])
    return copies[id(book)]
