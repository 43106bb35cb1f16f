"""Choose, from everything that looks like a section's number, those that best fit the whole book."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from turnto.read.candidates import Candidate, find_candidates
from turnto.read.document import Part, paragraph_of
from turnto.read.language import Phrases, plain


@dataclass(frozen=True, slots=True)
class Numbering:
    headings: Sequence[Candidate]
    page_numbers: Set[int]  # Indexes of parts.


def find_numbering(
    parts: Sequence[Part], phrases: Phrases, linked: Set[str], holders: Sequence[int]
) -> Numbering:
    """`linked` has the names that links lead to, and `holders` the indexes of the parts that hold links.

    The style whose numbers best answer the links gives a rising chain. To that are added strays in the same
    style, and headings in other styles that fill its gaps.
    """
    candidates, folios = find_candidates(parts, phrases, holders)
    styles = defaultdict(list)
    for found in candidates:
        if not found.damaged:
            styles[found.style].append(found)
    if not styles:
        return Numbering((), folios)
    usual = max(styles.values(), key=lambda alike: _fit(alike, linked))
    chain = rising(usual)
    end = _appendix_after(chain[-1].index, parts, phrases)
    strays, more_folios = _strays([found for found in usual if found.index < end], chain, linked)
    taken = {heading.number for heading in (*chain, *strays)}
    others = [
        found
        for found in candidates
        if found.number not in taken and found.index not in more_folios and found.index < end
    ]
    headings = sorted((*chain, *strays, *_gap_fillers(chain, others, linked)), key=lambda found: found.index)
    return Numbering(headings, folios | more_folios)


def _fit(alike: Sequence[Candidate], linked: Set[str]) -> float:
    trust = 3 if alike[0].is_marked else 1 if alike[0].runs_in else 1.5
    answered = {found.number for found in alike if str(found.number) in linked}
    return trust * (sum(found.worth for found in rising(alike)) / 4 + len(answered))


def _appendix_after(index: int, parts: Sequence[Part], phrases: Phrases) -> int:
    """What is numbered under "Appendix" or "Solutions" is no section."""
    for at in range(index + 1, len(parts)):
        words = paragraph_of(parts[at])
        if words and len(words.text) < 60 and phrases.forwards("matter").fullmatch(plain(words.text)):
            return at
    return len(parts)


def rising(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The worthiest run whose numbers rise, found with a Fenwick tree of the best run below each number."""
    numbers = sorted({found.number for found in candidates})
    ranks = {number: rank for rank, number in enumerate(numbers, start=1)}
    best = nothing = (0.0, 0)  # A run's worth, and its last candidate, counting from 1.
    tree = [nothing] * (len(ranks) + 1)
    previous = [0]
    for at, found in enumerate(candidates, start=1):
        below, rank = nothing, ranks[found.number] - 1
        while rank:
            below = tree[rank] if tree[rank][0] > below[0] else below
            rank -= rank & -rank
        previous.append(below[1])
        # Ties go to the later start, since lists in the rules come first, and then to a number's first use.
        tie_break = 1e-3 * (below[1] == at - 1) if below[1] else 1e-3 + 1e-9 * at
        run = (below[0] + found.worth + tie_break, at)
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
    # Numbers used again that count up by themselves are pages, or a list.
    doubles = pairwise(found for found in rest if found.number in taken)
    counting = {found.index for pair in doubles if pair[1].number == pair[0].number + 1 for found in pair}
    run = rising(rest)
    are_pages = chain[0].body_from is None and 2 < len(run) < 2 * len(counting)
    folios = {
        found.index
        for found in run
        if are_pages and (found.number in taken or str(found.number) not in linked)
    }
    rest = [found for found in rest if found.index not in counting and found.index not in folios]
    wanted = [found for found in rest if found.number not in taken and str(found.number) in linked]
    first = min(found.index for found in (*chain, *wanted))
    highest = max(found.number for found in (*chain, *wanted))
    must_stand_out = all(heading.stands_out for heading in chain)
    strays = []
    for found in sorted(rest, key=lambda found: -found.worth):
        is_sound = found.weight > 0.9 and (found.stands_out or not must_stand_out)
        if found.number in taken:
            is_heading = is_sound and found.index > first and not are_pages
        else:
            is_inside = found.index > first or (found.number == highest + 1 and not found.is_listed)
            is_heading = str(found.number) in linked or (
                is_sound and is_inside and found.number <= 2 * highest
            )
        if is_heading:
            strays.append(found)
            taken.add(found.number)
    return strays, folios


def _gap_fillers(
    chain: Sequence[Candidate], others: Sequence[Candidate], linked: Set[str]
) -> Iterator[Candidate]:
    """Headings typed in another style, or damaged, that stand just where their number is lacking."""
    gaps = defaultdict(list)
    misplaced = []
    after = 0
    for other in others:
        while after < len(chain) and chain[after].index < other.index:
            after += 1
        low = chain[after - 1].number if after else 0
        high = chain[after].number if after < len(chain) else None
        is_wanted = str(other.number) in linked
        is_next = other.number == low + 1 and (high == low + 2 or other.body_from is None)
        is_smudged = (
            other.damaged and other.style == chain[0].style and any(map(str.isdecimal, other.written))
        )
        is_alike = other.is_marked or (other.stands_out and not other.damaged and not other.runs_in)
        fits = low < other.number and (high is None or other.number < high)
        if fits and (is_wanted or is_next or is_smudged or (is_alike and (high or other.number <= low + 3))):
            gaps[after].append(other)
        elif is_wanted and (
            other.is_marked or (after and not other.runs_in and other.weight > 0.9 and other.written != "I")
        ):
            misplaced.append(other)
    taken = set()
    for filler in (*(filler for gap in gaps.values() for filler in rising(gap)), *misplaced):
        if filler.number not in taken:
            taken.add(filler.number)
            yield filler
