"""Choose, from everything that looks like a section's number, those that best fit the whole book."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from turnto.manuscript.text import Paragraph
from turnto.read.damage import as_number
from turnto.read.document import Heading, Line, Part
from turnto.read.language import Phrases, plain
from turnto.read.names import HEADING_ID, TICKBOX
from turnto.read.wording import awaits_number

_OPENING = re.compile(r"[\s*_=~\-–—\[(<{•#§]{0,12}+")
_NUMBER = re.compile(r"[0-9lIOSB|][0-9lIOoSB|]{0,5}+(?![^\W_])")
_CLOSING = re.compile(rf"(?:{TICKBOX.pattern}|[\s*_=~\-–—\])>}}•.:]){{0,40}}+")
_SENTENCE_CLOSE = tuple(".!?…\"'”’»)]*`0123456789")


@dataclass(frozen=True, slots=True)
class Candidate:
    index: int  # Among the document's parts.
    number: int
    written: str  # The number as it stands.
    style: str  # Headings that are typed alike share a style.
    body_from: int | None  # Where the section's words begin, if they run on from the number.
    weight: float = 1.0

    @property
    def damaged(self) -> bool:
        return not self.written.isdecimal()

    @property
    def is_marked(self) -> bool:
        """The format itself calls it a heading."""
        return self.style.startswith("heading")

    @property
    def runs_in(self) -> bool:
        """The section's words follow on the same line, as they do in a list."""
        return self.style.endswith("words")


@dataclass(frozen=True, slots=True)
class Numbering:
    headings: tuple[Candidate, ...] = ()
    page_numbers: frozenset[int] = frozenset()  # Indexes of parts.


def paragraph_of(part: Part) -> Paragraph | None:
    if isinstance(part, Line | Heading):
        return part.paragraph
    return part if isinstance(part, Paragraph) else None


def find_numbering(parts: Sequence[Part], phrases: Phrases, linked: Set[str]) -> Numbering:
    """`linked` holds the names that the book's links lead to."""
    written = [
        (index, words) for index, part in enumerate(parts) if (words := paragraph_of(part)) and words.text
    ]
    candidates = [
        found for index, words in written if (found := _candidate(index, parts[index], words, phrases))
    ]
    folios = _page_numbers(candidates, written)
    written = [(index, words) for index, words in written if index not in folios]
    candidates = list(_weighed(candidates, written, phrases))
    styles = defaultdict(list)
    for candidate in candidates:
        if not candidate.damaged:
            styles[candidate.style].append(candidate)
    if not styles:
        return Numbering((), frozenset(folios))
    usual = max(styles.values(), key=lambda alike: _fit(alike, linked))
    chain = _rising(usual)
    # What is numbered after "Appendix" or "Solutions" is no section.
    matter = phrases.forwards("matter")
    after = (
        index
        for index, words in written
        if index > chain[-1].index and matter.fullmatch(plain(words.text[:100]))
    )
    end = next(after, len(parts))
    usual, candidates = ([found for found in each if found.index < end] for each in (usual, candidates))
    strays, more_folios = _strays(usual, chain, linked)
    taken = {heading.number for heading in (*chain, *strays)}
    others = [other for other in candidates if other.number not in taken and other.index not in more_folios]
    headings = sorted(
        (*chain, *strays, *_gap_fillers(chain, others, linked)), key=lambda heading: heading.index
    )
    return Numbering(tuple(headings), frozenset(folios | more_folios))


def _candidate(index: int, part: Part, paragraph: Paragraph, phrases: Phrases) -> Candidate | None:
    text = paragraph.text
    given = HEADING_ID.search(text) if isinstance(part, Heading) else None
    if isinstance(part, Heading) and given and given[1].isdecimal() and as_number(given[1]):
        return Candidate(index, int(given[1]), given[1], f"heading {part.level}", None)
    number = _opening_number(paragraph, phrases)
    name = as_number(number[0]) if number else None
    if not number or not name:
        return None
    end = _end_of(_CLOSING, text, number.end())
    if isinstance(part, Heading):
        is_titled = number[0].isdecimal() and not re.match(r"[.:,-][0-9]", text[number.end() :])
        style = f"heading {part.level}"
        return Candidate(index, int(name), number[0], style, None) if end == len(text) or is_titled else None
    if any(link.start < number.end() for link in paragraph.links[:1]):
        return None  # An entry in a table of contents, or a link that wrapped.
    closing = text[number.end() : end]
    style = "".join(TICKBOX.sub("", plain(text[: number.start()]) + "N" + closing).split())
    if end == len(text) or "\n" in closing or _line_starts_at(paragraph, end):
        weight = 1.3 if _stands_out(part, paragraph) else 1.0
        return Candidate(index, int(name), number[0], style, end if end < len(text) else None, weight)
    is_amount = text[end].isdecimal() or (style == "N" and text[end].islower())
    if (
        not closing
        or not any(map(str.isdecimal, number[0]))
        or (is_amount and not closing.endswith((". ", ": ")))
    ):
        return None
    # The section's own first word may open with one of the marks that close a number.
    end = number.end() + len(closing.rstrip("*_"))
    return Candidate(
        index, int(name), number[0], f"{style} words", end, 1.3 if _stands_out(part, paragraph) else 1.0
    )


def _opening_number(paragraph: Paragraph, phrases: Phrases) -> re.Match[str] | None:
    text = paragraph.text
    start = _end_of(_OPENING, text, 0)
    number = _NUMBER.match(text, start)
    if not number and (word := phrases.forwards("section").match(plain(text[:40]), start)):
        number = _NUMBER.match(text, word.end())
    if (
        not number
        or paragraph.kind == "verbatim"
        or (text[:start] in ("-", "–") and number.end() == len(text))
    ):
        return None
    return (
        None
        if any(mark.style == "rule" and mark.start < number.end() for mark in paragraph.marks)
        else number
    )


def _line_starts_at(paragraph: Paragraph, offset: int) -> bool:
    return any(at == offset and place.line != paragraph.place.line for at, place in paragraph.origins)


def _stands_out(part: Part, paragraph: Paragraph) -> bool:
    is_bold = any(mark.style == "strong" and mark.start < 2 for mark in paragraph.marks)
    return is_bold or (isinstance(part, Line) and part.prominent)


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _page_numbers(candidates: Sequence[Candidate], written: Sequence[tuple[int, Paragraph]]) -> set[int]:
    """Numbers at the foot or head of their pages that keep step with the pages."""
    pages: dict[int, list[int]] = defaultdict(list)
    for index, paragraph in written:
        if paragraph.place.page:
            pages[paragraph.place.page].append(index)
    alone = {found.index: found for found in candidates if found.body_from is None and not found.is_marked}
    uses = Counter(found.number for found in candidates)
    folios: set[int] = set()
    for edge in (-1, 0):
        in_step = defaultdict(list)
        for page, indexes in pages.items():
            if (found := alone.get(indexes[edge])) and found.index not in folios:
                in_step[found.number - page].append(found)
        best = max(in_step.values(), key=len, default=[])
        # A book with one section to a page also has numbers in step at the head, but no others like them.
        needed = edge == 0 and 2 * sum(uses[found.number] > 1 for found in best) <= len(best)
        if len(best) >= max(2, len(pages) / 3) and not needed and not folios:
            folios.update(found.index for found in best)
    return folios


def _weighed(
    candidates: Sequence[Candidate], written: Sequence[tuple[int, Paragraph]], phrases: Phrases
) -> Iterator[Candidate]:
    """By how well each sits between its neighbours. A link's number that wrapped is left out."""
    position = {index: at for at, (index, _) in enumerate(written)}
    alone = {found.index for found in candidates if found.body_from is None}
    for found in candidates:
        at = position.get(found.index)
        if at is None:
            continue
        weight = found.weight
        if not found.is_marked:
            before = " ".join(words.text[-80:] for _, words in written[max(0, at - 2) : at])
            if awaits_number(before, phrases):
                continue
            weight -= 0.2 * (bool(before) and not before.endswith(_SENTENCE_CLOSE))
            if found.body_from is None:
                index, after = written[at + 1] if at + 1 < len(written) else (found.index, Paragraph(""))
                weight -= 0.4 * (index in alone) + 0.3 * after.text[:1].islower()
        yield Candidate(found.index, found.number, found.written, found.style, found.body_from, weight)


def _fit(alike: Sequence[Candidate], linked: Set[str]) -> float:
    numbers = {found.number for found in alike}
    worth = 3 if alike[0].is_marked else 1 if alike[0].runs_in else 1.5
    return worth * (len(_rising(alike)) / 4 + sum(str(number) in linked for number in numbers))


def _rising(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The heaviest run whose numbers rise, found with a Fenwick tree of the best run below each number."""
    ranks = {
        number: rank for rank, number in enumerate(sorted({found.number for found in candidates}), start=1)
    }
    nothing = (0.0, 0)
    tree = [nothing] * (len(ranks) + 1)
    previous = [0]  # Counted from 1, like the second of each pair in the tree.
    best = nothing
    # Ties go to the later start, since lists in the rules come first, and then to a number's first use.
    for at, found in enumerate(candidates, start=1):
        below, rank = nothing, ranks[found.number] - 1
        while rank:
            below = tree[rank] if tree[rank][0] > below[0] else below
            rank -= rank & -rank
        previous.append(below[1])
        follows = below[1] == at - 1
        run = (below[0] + found.weight + (1e-3 * follows if below[1] else 1e-3 + 1e-9 * at), at)
        best = run if run[0] > best[0] else best
        rank = ranks[found.number]
        while rank < len(tree):
            tree[rank] = run if run[0] > tree[rank][0] else tree[rank]
            rank += rank & -rank
    chain, at = [], best[1]
    while at:
        chain.append(candidates[at - 1])
        at = previous[at]
    return chain[::-1]


def _strays(
    usual: Sequence[Candidate], chain: Sequence[Candidate], linked: Set[str]
) -> tuple[list[Candidate], set[int]]:
    """Of those in the usual style but out of order: the true headings, and the page numbers' indexes."""
    chosen = {heading.index for heading in chain}
    taken = {heading.number for heading in chain}
    rest = [found for found in usual if found.index not in chosen]
    if chain[0].is_marked:
        return rest, set()
    doubles = [found for found in rest if found.number in taken]
    # Numbers used again that count up by themselves are pages, or a list.
    counting = {
        found.index
        for first, second in pairwise(doubles)
        if second.number == first.number + 1
        for found in (first, second)
    }
    run = _rising(rest)
    are_pages = chain[0].body_from is None and len(run) > 2 and 2 * len(counting) > len(run)
    folios = (
        {found.index for found in run if found.number in taken or str(found.number) not in linked}
        if are_pages
        else set()
    )
    strays = []
    for found in rest:
        if found.index in counting or found.index in folios:
            continue
        is_inside = found.index > chain[0].index and found.weight > 0.9
        if found.number in taken:
            is_heading = is_inside and not are_pages
        else:
            is_heading = str(found.number) in linked or (is_inside and found.number <= 2 * chain[-1].number)
        if is_heading:
            strays.append(found)
            taken.add(found.number)
    return strays, folios


def _gap_fillers(
    chain: Sequence[Candidate], others: Sequence[Candidate], linked: Set[str]
) -> Iterator[Candidate]:
    """Headings typed in another style, or damaged, that stand just where their number is lacking."""
    gaps = defaultdict(list)
    after = 0
    for other in others:
        while after < len(chain) and chain[after].index < other.index:
            after += 1
        low = chain[after - 1].number if after else 0
        high = chain[after].number if after < len(chain) else None
        fits = low < other.number and (high is None or other.number < high)
        is_wanted = str(other.number) in linked or (
            other.damaged and other.style == chain[0].style and other.written[0].isdecimal()
        )
        is_next = other.number == low + 1 and (high == low + 2 or other.body_from is None)
        if (other.is_marked and is_wanted) or (fits and (is_wanted or is_next)):
            gaps[after].append(other)
        elif (
            is_wanted
            and other.body_from is None
            and after
            and (other.weight > 0.9 and other.written[0] != "I")
        ):
            gaps[-other.number].append(other)
    taken = set()
    for _, fillers in sorted(gaps.items(), reverse=True):
        for filler in _rising(fillers):
            if filler.number not in taken:
                taken.add(filler.number)
                yield filler
