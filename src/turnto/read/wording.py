"""Find the links in one paragraph's words."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property

from turnto.manuscript.text import Link, LinkKind, Paragraph
from turnto.read.damage import as_number, shape
from turnto.read.language import Phrases, plain
from turnto.read.splice import Edit

# A number, or letters that OCR may have made of one. The leading class lets the search skip along quickly.
_NUMBER = re.compile(r"[0-9lIOSB](?:(?<=[0-9])|(?<!\w.)(?=[lIOSB]{0,2}(?:[0-9]|[.,;)]|$)))[0-9lIOoSB]*+")
_PART_OF_MORE = re.compile(r"[.,:/][0-9]|[-–][0-9]|d[0-9]|(?:st|nd|rd|th|er|ème|e|s|h|m)\b|['’]s\b|-[a-z]{3}")
_CLAUSE_END = re.compile(r"[ *_]*+(?:[.,;:!?)\]\n…–—]|$)")
_SENTENCE_END = re.compile(r"[.!?…]++[\"'”’»)]*+\s++(?![a-z0-9(])|\n")
_FILLER = re.compile(r"[\s*_\[(\"“«:]{0,6}+")
_BLANK = re.compile(r"(?:\?{2,}|X{2,}|x{3,}|_{2,}|TODO|TBD)(?!\w)")
_TITLE = re.compile(r"[A-Z][a-z'’-]++(?: (?:(?:of|the|and|in|de|du|del|di|der) ){0,2}[A-Z][a-z'’-]++){1,8}")
_TITLE_BEFORE = re.compile(rf"(?::|\bto) ({_TITLE.pattern}),? $")
_SPLIT_NUMBER = re.compile(r" [0-9]{1,2}(?=[.,;)]|$)")
_SHOUTED = re.compile(r"[A-Z]{2}:? *$|[0-9][^a-z]{0,3}$")  # A score, or a row of figures.
_REACH = 80  # How far before a number its phrase can begin.
_SENTENCE_REACH = 400


@dataclass(frozen=True, slots=True)
class Found:
    link: Link
    mends: tuple[Edit, ...] = ()  # Damage to put right.
    doubtful: bool = False  # A link only if the book has that section.


class Wording:
    """A paragraph, ready to be searched. Rules and code are blanked out."""

    def __init__(self, paragraph: Paragraph, phrases: Phrases, eager: bool = False) -> None:
        """`eager` takes fainter signs of a link, for a section that would otherwise have none."""
        self.eager = eager
        self.paragraph = paragraph
        self.phrases = phrases
        self.text = paragraph.text
        if hidden := [mark for mark in paragraph.marks if mark.style in ("rule", "code")]:
            letters = list(self.text)
            for mark in hidden:
                letters[mark.start : mark.end] = "\0" * (mark.end - mark.start)
            self.text = "".join(letters)
        self.plain = plain(self.text)

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *(end.end() for end in _SENTENCE_END.finditer(self.text)), len(self.text) + 1]

    def sentence_at(self, offset: int) -> tuple[int, int]:
        after = bisect_right(self._sentence_starts, offset)
        start, end = self._sentence_starts[after - 1 : after + 1]
        return max(start, offset - _SENTENCE_REACH), min(end, offset + _SENTENCE_REACH)

    def says(self, name: str, start: int, end: int) -> bool:
        return self.phrases.forwards(name).search(self.plain, start, end) is not None

    def plainly_linked(self) -> set[str]:
        """The numbers that follow a link's phrase: quick, and not exact."""
        return {
            target
            for number in _NUMBER.finditer(self.text)
            if (target := as_number(number[0]))
            and awaits_number(self.text[max(0, number.start() - _REACH) : number.start()], self.phrases)
        }

    def numbered(self, sections: Container[str], scanned: bool = False) -> Iterator[Found]:
        """Links to a number that is printed."""
        last_end = -1
        for number in _NUMBER.finditer(self.text):
            start, end = number.span()
            if start < last_end or _PART_OF_MORE.match(self.plain, end):
                continue
            if scanned and (rest := _SPLIT_NUMBER.match(self.text, end)):
                end = rest.end() if as_number(self.text[start : rest.end()]) in sections else end
            written = self.text[start:end]
            target = as_number(written)
            damaged = not written.isdecimal()
            if target is None or (damaged and not self._could_be_damage(start, end, target, sections)):
                continue
            if found := self._link_at(start, end, target, sections, last_end):
                last_end = end
                yield found

    def _could_be_damage(self, start: int, end: int, target: str, sections: Container[str]) -> bool:
        written = self.text[start:end]
        if self.text[end : end + 1].isalpha() or written in ("O", "S", "B"):
            return False
        return target in sections or any(map(str.isdecimal, written))

    def _link_at(
        self, start: int, end: int, target: str, sections: Container[str], last_end: int
    ) -> Found | None:
        behind = self.plain[max(0, start - _REACH) : start][::-1]
        at, called_section = _past_section_word(behind, self.phrases)
        backwards = self.phrases.backwards
        mends: list[Edit] = [] if self.text[start:end].isdecimal() else [(start, end, target)]
        is_amount = self.phrases.forwards("unit").match(self.plain, end + (self.plain[end : end + 1] == " "))
        closes = _CLAUSE_END.match(self.text, end) is not None
        doubtful = False
        if backwards("link").match(behind, at):
            if is_amount and not called_section and not self.text[end + 1 : end + 2].isupper():
                return None
        elif is_amount:
            return None
        elif lead := backwards("likely_link").match(behind, at):
            if not called_section and backwards("score").search(behind, lead.end(), lead.end() + 16):
                return None
            doubtful = not (closes or called_section)
        elif mend := self._damaged_phrase(start - at):
            mends.insert(0, mend)
        elif closes and last_end >= 0 and self._follows_link(last_end, start):
            pass
        elif title := self._title_before(start, closes):
            return Found(Link(start, end, target, "elsewhere", title))
        elif target in sections and not mends and self._is_hinted(start, end, behind, at, called_section):
            doubtful = True
        else:
            return None
        book = None if closes else self._book_after(end)
        kind: LinkKind = "elsewhere" if book else "later" if self._is_for_later(start) else "plain"
        repaired = not self.text[start:end].isdecimal()
        return Found(Link(start, end, target, kind, book, repaired), tuple(mends), doubtful and not book)

    def _is_hinted(self, start: int, end: int, behind: str, at: int, called_section: bool) -> bool:
        backwards = self.phrases.backwards
        closes = _CLAUSE_END.match(self.text, end) is not None
        if called_section:
            if backwards("page").match(behind.lstrip()):
                return self.eager and closes
            return backwards("link_to_section").match(behind, at) is not None or (self.eager and closes)
        if self.text[start - 1 : start] + self.text[end : end + 1] in ("()", "[]"):
            first, last = self.sentence_at(start)
            offers = self.eager or "?" in self.text[end:last] or self.says("choice", first, last)
            return offers and not self.says("price", first, last)
        if closes and backwards("weak_link").match(behind, at):
            return True
        if backwards("score").match(behind, at) or not self.text[:start].strip():
            return False
        is_bold = any(
            mark.style == "strong" and start - 2 < mark.start <= start < mark.end < end + 3
            for mark in self.paragraph.marks
        )
        ends_line = self.text[end : end + 1] in ("", "\n")
        if is_bold and closes and self.text[end : end + 1] not in (",", ":"):
            return self.eager or ends_line or self.says("choice", self.sentence_at(start)[0], start)
        return self.eager and (
            (ends_line and not _SHOUTED.search(self.text, max(0, start - 12), start))
            or (closes and backwards("faint_link").match(behind, at) is not None)
        )

    def _follows_link(self, last_end: int, start: int) -> bool:
        between = self.plain[last_end:start].lstrip() if start - last_end < 20 else ""
        if between == ", ":
            # The middle of "12, 13 or 14".
            return (
                re.match(r"[0-9]++(?:, [0-9]++){0,8},? \w{1,6} [0-9]++(?:[.;)]|$)", self.plain[start:][:80])
                is not None
            )
        return self.phrases.forwards("joiner").fullmatch(between) is not None

    def _damaged_phrase(self, end: int) -> Edit | None:
        """ "tum to" and "Tu rn to" are "turn to"."""
        start = max(0, end - 24)
        words = list(re.finditer(r"[^\s(,;]+", self.plain[start:end]))
        for first in reversed(words[-4:]):
            found = self.plain[start + first.start() : end].rstrip()
            if meant := self.phrases.by_shape.get(shape(found)):
                at = start + first.start()
                return at, at + len(found), meant.capitalize() if self.text[at].isupper() else meant
        return None

    def _is_for_later(self, offset: int) -> bool:
        return self.says("later", self.sentence_at(offset)[0], offset)

    def _title_before(self, start: int, closes: bool) -> str | None:
        """ "Sail east: The Salt Isles 200." """
        title = closes and _TITLE_BEFORE.search(self.text, max(0, start - _REACH), start)
        if not title or self.says("score", *title.span(1)) or self.says("unit", *title.span(1)):
            return None
        return (
            title[1]
            if title[1].startswith("The ") or self._is_italic(title.start(1)) or title[1].count(" ") > 1
            else None
        )

    def _book_after(self, end: int) -> str | None:
        joiner = self.phrases.forwards("other_book").match(self.plain, end + 1)
        if not joiner:
            return None
        start = joiner.end()
        if self.phrases.forwards("book").match(self.plain, start) or self._is_italic(start):
            return re.split(r"[.,;:!?()\n]", self.text[start : start + _REACH])[0].strip()
        title = _TITLE.match(self.text, start)
        return title[0] if title else None

    def _is_italic(self, offset: int) -> bool:
        return any(
            mark.style == "emphasis" and mark.start <= offset < mark.end for mark in self.paragraph.marks
        )

    def noted(self) -> Iterator[str]:
        """The numbers that the reader is told to write down."""
        for number in re.finditer("[0-9]+", self.text):
            if self.phrases.backwards("note").match(
                self.plain[max(0, number.start() - _REACH) : number.start()].rstrip()[::-1]
            ):
                yield number[0]

    def unnumbered(self) -> Iterator[Link]:
        """Links that print no number: computed ones, ways back, and those left blank."""
        for blank in _BLANK.finditer(self.text) if any(sign in self.text for sign in _BLANK_SIGNS) else ():
            if awaits_number(self.plain[max(0, blank.start() - _REACH) : blank.start()], self.phrases):
                yield Link(*blank.span(), "")
        clues = [clue for clue in self.phrases.lists.get("clue", ()) if clue in self.plain]
        spans = {
            self.sentence_at(found.start())
            for clue in clues
            for found in re.finditer(re.escape(clue), self.plain)
        }
        done = 0
        for start, end in sorted(spans):
            kinds: tuple[LinkKind, ...] = ("return", "computed")
            for kind in kinds if end > done else ():
                found = self.phrases.forwards(kind).search(self.plain, max(start, done), end)
                if found and not self.text[found.end() : found.end() + 1].isdecimal():
                    yield Link(found.start(), found.start() + len(found[0].rstrip()), "", kind)
                    done = end
                    break


_BLANK_SIGNS = ("??", "XX", "xxx", "__", "TODO", "TBD")


def _past_section_word(behind: str, phrases: Phrases) -> tuple[int, bool]:
    """In reversed text: where the phrase would begin, and whether a word such as "section" came first."""
    filler = _FILLER.match(behind)
    at = filler.end() if filler else 0
    word = phrases.backwards("section").match(behind, at)
    return (word.end(), True) if word else (at, False)


def awaits_number(text: str, phrases: Phrases) -> bool:
    """Whether the text stops in the middle of a link, as "... turn to" does."""
    behind = plain(text[-_REACH:])[::-1]
    at, called_section = _past_section_word(behind, phrases)
    names = ("link", "likely_link", "link_to_section") if called_section else ("link", "likely_link")
    return any(phrases.backwards(name).match(behind, at) for name in names)
