"""Tell which sections' rules an edit changed, and which it only reworded.

The compiler turns a paragraph of story into one `Show`, which the prover passes over. Of any other paragraph it takes
the readings, and words only to show or to quote. So where the readings stand as they did, so does what is proved.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeGuard, get_args

from turnto.api.book import Book
from turnto.manuscript.manuscript import Manuscript, Section
from turnto.manuscript.moved_lines import MovedLines
from turnto.manuscript.text import Block, Paragraph, Place, paragraphs_in
from turnto.sentences.readings import Readings, Sentence
from turnto.sentences.tiers import Tier

# In each tier, the sentences of each paragraph of a block.
Read = tuple[tuple[tuple[Sentence, ...], ...], ...]


@dataclass
class Differences:
    moved: MovedLines
    # Sections with other rules or links, or that came or went.
    changed: set[str] = field(default_factory=set)
    # Whatever quotes these words, or points into these paragraphs, is out of date. They are the old ones.
    reworded: set[str] = field(default_factory=set)
    shifted: list[Paragraph] = field(default_factory=list)


def differences(old: Book, new: Book) -> Differences | None:
    """None if anything outside the sections differs."""
    if not (type(old) is type(new) is Book and (old.settings, old.system) == (new.settings, new.system)):
        return None
    then, now = old.manuscript, new.manuscript
    pairs = [(getattr(old.tiers, tier), getattr(new.tiers, tier)) for tier in get_args(Tier)]
    olds, news = zip(*{(id(was), id(read)): (was, read) for was, read in pairs}.values(), strict=True)
    both = then.named.keys() & now.named.keys()
    places = [(then.named[name].place, now.named[name].place) for name in both]
    moved = MovedLines(places)
    found = Differences(moved, then.named.keys() ^ now.named.keys())
    if not moved.gives(_front(then), _front(now)) or not all(
        moved.gives(_setup(was), _setup(read)) for was, read in zip(olds, news, strict=True)
    ):
        return None
    for name in both:
        was, section = then.named[name], now.named[name]
        if not moved.gives(was, section) or not all(
            moved.gives(before.sections[name], after.sections[name])
            for before, after in zip(olds, news, strict=True)
        ):
            places += _compare(found, (was, olds), (section, news))
    found.moved = MovedLines(places)
    return found


def _front(manuscript: Manuscript) -> object:
    """The appendix follows the last paragraph, so nothing says how far it has moved. Its tables are in the readings."""
    twins = tuple(one for one in manuscript.sections if manuscript.named[one.name] is not one)
    return replace(manuscript, sections=twins, appendix=(), repairs=(), omissions=())


def _setup(readings: Readings) -> object:
    return readings.introduction, readings.setup, readings.kits, readings.system


def _compare(
    found: Differences, old: tuple[Section, Sequence[Readings]], new: tuple[Section, Sequence[Readings]]
) -> list[tuple[Place, Place]]:
    """Gives where each of its blocks that is no story stood, and now stands."""
    (was, _), (section, _) = old, new
    then, now = ([pair for pair in _blocks(*each) if not _is_story(*pair)] for each in (old, new))
    # A written `unread()` with no sentence of its own is known by the paragraph above it.
    is_rearranged = len(was.body) != len(section.body) and not all(map(_is_prose, section.body))
    if (
        is_rearranged
        or len(then) != len(now)
        or replace(was, place=section.place, body=section.body) != section
    ):
        found.changed.add(section.name)
        return []
    said = [[one.prose() for one in paragraphs_in(each.body)] for each in (was, section)]
    if not all(map(_is_prose, section.body)):
        found.reworded.update(before for before, after in zip(*said, strict=False) if before != after)
    for (before, read_before), (block, read) in zip(then, now, strict=True):
        if MovedLines([(before.place, block.place)]).gives((before, read_before), (block, read)):
            continue
        if _is_prose(before) and _is_prose(block) and _meaning(before, read_before) == _meaning(block, read):
            found.reworded |= set(_quotable(before, read_before)) - set(_quotable(block, read))
            found.shifted.append(before)
        else:
            found.changed.add(section.name)
    return [(before.place, block.place) for (before, _), (block, _) in zip(then, now, strict=True)]


def _blocks(section: Section, tiers: Sequence[Readings]) -> Iterator[tuple[Block, Read]]:
    at = 0
    for block in section.body:
        start, at = at, at + len(list(paragraphs_in((block,))))
        yield block, tuple(readings.sections[section.name][start:at] for readings in tiers)


def _is_prose(block: Block) -> TypeGuard[Paragraph]:
    return isinstance(block, Paragraph) and all(mark.style != "rule" for mark in block.marks)


def _is_story(block: Block, read: Read) -> bool:
    return _is_prose(block) and not any(_rules(read)) and not block.links


def _rules(read: Read) -> list[list[Sentence]]:
    return [[one for own in tier for one in own if one != Sentence(one.start, one.end)] for tier in read]


def _meaning(paragraph: Paragraph, read: Read) -> object:
    def of(one: Sentence) -> object:
        exits = [(paragraph.links.index(way.link), way.mode, way.condition, way.effect) for way in one.exits]
        return one.kind, one.effect, one.written_at, exits

    links = [replace(link, start=0, end=0) for link in paragraph.links]
    return paragraph.kind, links, [[of(one) for one in tier] for tier in _rules(read)]


def _quotable(paragraph: Paragraph, read: Read) -> Iterator[str]:
    yield paragraph.prose()
    for one in (one for tier in _rules(read) for one in tier):
        yield paragraph.prose(one.start, one.end)
        yield from (way.text for way in one.exits)
