"""Tell the numbers that are links from all the other numbers in a paragraph."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from turnto.manuscript.text import Link, LinkKind
from turnto.read.document.searchable_text import CLAUSE_END, REACH, Lead, Wording
from turnto.read.document.splice import Edit
from turnto.read.pages.ocr.damage import as_number, shape
from turnto.read.sections.names import slug

# A number, or letters that OCR may have made of one. The leading class lets the search skip along quickly.
_NUMBER = re.compile(r"[0-9lIOSB](?:(?<=[0-9])|(?<!\w.)(?=[lIOSB]{0,2}(?:[0-9]|[.,;)]|$)))[0-9lIOoSB]*+")
_PART_OF_MORE = re.compile(
    r"[.,:/][0-9]|[-–][0-9]|d[0-9]|(?:st|nd|rd|th|er|ème|e|s|h[0-9]*|m)\b|['’]s\b|-[a-z]{3}"
)
_SPLIT_NUMBER = re.compile(r" [0-9]{1,2}(?=[.,;)]|$)")
_REST_OF_LIST = re.compile(r"[0-9]++(?:, [0-9]++){0,8},? \w{1,6} [0-9]++(?:[.;)]|$)")
_NUMBERS = re.compile(r"[0-9]++(?:(?:, |,? [^\W\d]{1,6} )[0-9]++){1,12}")
_CAPITALISED = r"[A-Z](?:[a-z'’]|-[A-Z]?)++"
_TITLE = re.compile(
    rf"{_CAPITALISED}(?: (?:(?:of|the|and|&|a|in|de|du|del|di|der) ){{0,2}}{_CAPITALISED}){{1,8}}"
)
_TITLE_BEFORE = re.compile(rf"(?::|\bto) ({_TITLE.pattern}),? $")
_NAME_BEFORE = re.compile(r"[A-Z][\w'’-]*+ ?.$")  # "a Lantern (2)"
_FIGURES_BEFORE = re.compile(r"[A-Z]{2}:? *$|[0-9][^a-z]{0,3}$")  # A score, or a row of them.
_THOUSANDS = re.compile(r"(?<=(?<![0-9])[1-9])[,.][0-9]{3}(?![0-9])")
_YEAR = re.compile(r"(?:1[0-9]|20)[0-9]{2}")
_PLURAL = re.compile(r" (?:[a-z]+ )?[a-z]{3,}(?<![su])s\b")
_SET_OFF = re.compile(r"[^\W\d](?:[,:]| [-–—]|—) ([0-9]{1,6}+)(?= ?[.,;?!)\n]|$)")
_SET_OFF_AMOUNT = re.compile(r", [0-9]")  # A list of numbers.
# Between the links of "on a 1 or 2 turn to 45; 3 or 4, 46".
_NEXT_RESULT = re.compile(
    r"[;,] (?:[^\W\d]{1,4} ){0,4}[0-9]{1,2}(?:(?:[-–]| [^\W\d]{1,3} )[0-9]{1,2})?(?:[,:] |,? [^\W\d]{1,2} )"
)
_LAST_CASE = re.compile(r"[.;)]|$")
_BOOK_BEFORE = re.compile(r"\b([^\W\d]+ (?:[0-9]+|[IVX]+)), $")
LETTERED = re.compile(r"[0-9]{1,6}+[a-hA-H]\b")  # A section that was put in later, such as 12a.
BRACKETED = re.compile(r"[(\[{][0-9]{1,6}+[)\]};]")
_NEXT_SENTENCE = 4  # Characters between a link and the sentence after it.
HABIT = 10  # Fewer numbers in brackets than this are no habit.


@dataclass(frozen=True, slots=True)
class Book:
    """What is known of the whole book."""

    sections: Container[str]
    scanned: bool = False
    links_in_brackets: bool = False  # Its habit is "Do you wade in (5) or go back (1)?"
    title: str = ""


@dataclass(frozen=True, slots=True)
class Found:
    link: Link
    mends: tuple[Edit, ...] = ()  # Damage to put right.
    doubtful: bool = False  # No phrase vouches for it, only the book having a section of that number.


def plainly_linked(wording: Wording) -> Iterator[tuple[int, str]]:
    """The numbers that follow a link's phrase, with their offsets: quick, and not exact."""
    for number in _NUMBER.finditer(wording.text):
        if wording.before(number.start()).is_link and (target := as_number(number[0])):
            yield number.start(), target


def numbered_links(wording: Wording, book: Book, eager: bool = False) -> Iterator[Found]:
    """`eager` takes fainter signs of a link, for a section that would otherwise have none."""
    last_end = None
    text = wording.text
    for number in _NUMBER.finditer(text):
        start, end = number.span()
        if (name := LETTERED.match(text, start)) and name[0].lower() in book.sections:
            if wording.before(start).is_link:
                last_end = name.end()
                yield Found(Link(start, last_end, name[0].lower()))
            continue
        if (rest := _THOUSANDS.match(text, end)) and text[start] + rest[0][1:] in book.sections:
            end = rest.end()
        if (last_end and start < last_end) or _PART_OF_MORE.match(wording.plain, end):
            continue
        if book.scanned and (rest := _SPLIT_NUMBER.match(text, end)):
            end = rest.end() if as_number(text[start : rest.end()]) in book.sections else end
        target = as_number(_figures(text[start:end]))
        if target and (found := _Number(wording, book, start, end, target).as_link(last_end, eager)):
            last_end = end
            yield found


def _figures(written: str) -> str:
    return written.replace(",", "").replace(".", "")


class _Number:
    def __init__(self, wording: Wording, book: Book, start: int, end: int, target: str) -> None:
        self.wording = wording
        self.text = wording.text
        self.book = book
        self.start, self.end, self.target = start, end, target
        self.lead: Lead = wording.before(start)
        self.damaged = not _figures(self.text[start:end]).isdecimal()
        self.closes = CLAUSE_END.match(self.text, end) is not None

    def as_link(self, last_end: int | None, eager: bool) -> Found | None:
        lead = self.lead
        if self.damaged and not self._could_be_damage():
            return None
        is_amount = not (
            self.text[self.end : self.end + 1] in ".)" or lead.names_section
        ) and self.wording.follows("unit", self.end)
        if self._is_story() or self._is_of_another_work():
            return None
        if sure := lead.ends_with("link"):
            if not self.closes and (self.wording.follows("street", self.end) or self._counts_things(sure)):
                return None
            # A capital is the start of the next line, which may be a foe's name or a score.
            return (
                None if is_amount and not self.text[self.end + 1 : self.end + 2].isupper() else self._found()
            )
        if is_amount:
            return None
        if likely := lead.ends_with("likely_link"):
            if not lead.names_section and (self._is_said_of_a_score(likely) or self._counts_a_score()):
                return None
            is_clear = self.wording.follows("small_words", self.end) is not None
            return self._found(doubtful=not (self.closes or lead.names_section), is_clear=is_clear)
        if mend := self._damaged_phrase():
            return self._found(mend=mend)
        if last_end and self._continues_list(last_end):
            return self._found()
        if (last_end and self._is_further_case(last_end)) or self._is_one_to_pick():
            return self._found(doubtful=True, is_clear=True)
        if self.closes and (title := self._title_before()):
            if self._is_this_book(title):
                return self._found(doubtful=True) if self.text[self.end : self.end + 1] != ")" else None
            return Found(Link(self.start, self.end, self.target, "elsewhere", title))
        if lead.names_section and (volume := self._volume_before()):
            return Found(Link(self.start, self.end, self.target, "elsewhere", volume))
        if self.damaged or self.text[self.start - 1 : self.start].isalpha():
            return None
        if self.start and BRACKETED.match(self.text, self.start - 1):
            return self._bracketed(eager)
        return (
            self._found(doubtful=True)
            if self.target in self.book.sections and self._is_hinted(eager)
            else None
        )

    def _is_story(self) -> bool:
        """The words of a link, said of something else: a score, a clock or a year."""
        is_year = self.target not in self.book.sections and _YEAR.fullmatch(self.target)
        return bool(self.lead.ends_with("not_link") or (is_year and self.lead.ends_with("back_in_time")))

    def _is_of_another_work(self) -> bool:
        """As in "go to page 40 of the rule book"."""
        joiner = self.lead.names_section and not self.closes and self.wording.follows("other_book", self.end)
        if not joiner or self.wording.follows("book", joiner.end()):
            return False
        return self.wording.follows("other_work", joiner.end()) is not None

    def _is_this_book(self, title: str) -> bool:
        return slug(title) == slug(self.book.title)

    def _is_said_of_a_score(self, phrase: re.Match[str]) -> bool:
        """As in "your Luck will return to 6", and "your provisions begin at 3"."""
        phrases, before = self.lead.phrases, self.lead.reversed
        if phrases.backwards("score").search(before, phrase.end(), phrase.end() + 16):
            return True
        start = self.start - phrase.end()
        if not self.wording.says("start", start, self.start):
            return False
        subject = self.wording.plain[self.wording.sentence_at(self.start)[0] : start]
        return bool(re.search(r"\w\s*$", subject)) and not phrases.backwards("traveller").match(
            before, phrase.end()
        )

    def _counts_a_score(self) -> bool:
        """As in "You return to 6 Life Points". A score with a number after it is the next line's."""
        score = (
            None
            if self.closes
            else self.wording.follows("score", self.end) or self.wording.follows("named_unit", self.end)
        )
        return bool(score and not self.text[score.end() : score.end() + 2].strip(": ")[:1].isdecimal())

    def _is_one_to_pick(self) -> bool:
        """As in "Pick one of 2, 3 or 4 at random"."""
        wording = self.wording
        first, last = wording.sentence_at(self.start)
        opening = wording.phrases.forwards("pick").search(wording.plain, first, self.start)
        numbers = opening and _NUMBERS.match(wording.plain, opening.end(), last)
        if not numbers or numbers.end() < self.end:
            return False
        closes = CLAUSE_END.match(self.text, numbers.end()) or wording.follows("at_random", numbers.end())
        return bool(closes) and all(each in self.book.sections for each in re.findall("[0-9]+", numbers[0]))

    def _counts_things(self, phrase: re.Match[str]) -> bool:
        """As in "You turn to 3 guards"."""
        wording = self.wording
        subject = wording.phrases.backwards("reader").match(self.lead.reversed, phrase.end())
        opens = subject and self.start - subject.end() <= wording.sentence_at(self.start)[0]
        return bool(opens and _PLURAL.match(self.text, self.end) and not self.lead.names_section)

    def _is_order(self) -> bool:
        """The link's phrase opens its clause, so nothing else is its subject."""
        phrase = self.lead.ends_with("link")
        return bool(phrase and not self.lead.reversed[phrase.end() : phrase.end() + 1].isalnum())

    def _found(
        self, doubtful: bool = False, mend: Edit | None = None, is_clear: bool = False
    ) -> Found | None:
        """A `doubtful` one needs its section to exist. If it does and the words are clear, it is no guess."""
        book = None if self.closes else self._book_after()
        book = None if book and self._is_this_book(book) else book
        doubtful = doubtful or (self.target == "0" and not self._is_order())
        if doubtful and not book and self.target not in self.book.sections:
            return None
        is_later = self.wording.says("later", self.wording.sentence_at(self.start)[0], self.start)
        kind: LinkKind = "elsewhere" if book else "later" if is_later else "plain"
        mends = [mend] if mend else []
        if self.damaged:
            mends.append((self.start, self.end, self.target))
        return Found(
            Link(
                self.start, self.end, self.target, kind, book, self.damaged, guessed=doubtful and not is_clear
            ),
            tuple(mends),
            doubtful,
        )

    def _could_be_damage(self) -> bool:
        written = self.text[self.start : self.end]
        if self.text[self.end : self.end + 1].isalpha() or written in ("O", "S", "B"):
            return False
        return self.target in self.book.sections or any(map(str.isdecimal, written))

    def _bracketed(self, eager: bool) -> Found | None:
        wording = self.wording
        first, last = wording.sentence_at(self.start)
        asks = "?" in self.text[self.end : last]
        offers = asks or wording.says("choice", first, last)
        is_priced = wording.says("price", first, last)
        is_of_thing = _NAME_BEFORE.search(self.text, max(0, self.start - 30), self.start)
        if self.book.links_in_brackets:
            return None if is_priced and is_of_thing else self._found(doubtful=is_priced or not offers)
        ends_option = CLAUSE_END.match(self.text, self.end + 1) or wording.follows("choice", self.end + 1)
        if self.text.startswith(",", self.end + 1) and wording.follows("link", self.end + 2):
            return None  # "If you have the key (12), turn to 8."
        is_link = eager or asks or (offers and ends_option and not is_of_thing)
        return self._found(doubtful=True) if is_link and not is_priced else None

    def _is_hinted(self, eager: bool) -> bool:
        lead, closes = self.lead, self.closes
        if lead.names_section:
            if not closes and self.wording.follows("of", self.end) and not self._book_after():
                return self.wording.follows("of_this_book", self.end) is not None
            return (eager and closes) or bool(not lead.names_page and lead.ends_with("link_to_section"))
        if lead.ends_with("weak_link"):
            return closes or self.wording.follows("choice", self.end) is not None
        if lead.ends_with("score") or not self.start:
            return False
        after = self.text[self.end : self.end + 1]
        bold = self.wording.mark_at(self.start, "strong")
        if bold and bold.end - bold.start <= self.end - self.start + 2 and closes and after not in (",", ":"):
            sentence_start = self.wording.sentence_at(self.start)[0]
            return eager or after in ("", "\n") or self.wording.says("choice", sentence_start, self.start)
        if closes and self._is_set_off(eager):
            return True
        if not eager:
            return False
        if after in ("", "\n"):
            return not _FIGURES_BEFORE.search(self.text, max(0, self.start - 12), self.start)
        return closes and lead.ends_with("faint_link") is not None

    def _is_set_off(self, eager: bool) -> bool:
        """As in "try the ford, 2, or keep to the bank, 3", or "Fight – 2. Flee – 3"."""
        first, last = self.wording.sentence_at(self.start)
        if not _SET_OFF.search(self.text, max(first, self.start - 6), self.end):
            return False
        if _SET_OFF_AMOUNT.match(self.text, self.end) or self.wording.says("price", first, last):
            return False
        others = sum(each[1] in self.book.sections for each in _SET_OFF.finditer(self.text, first, last)) > 1
        offers = self.wording.says("offer", first, last) or self.wording.follows("condition", first)
        is_dashed = self.text[self.start - 2] != "," and not _FIGURES_BEFORE.search(
            self.text, first, self.start
        )
        return bool((offers and (others or eager)) or (eager and is_dashed))

    def _continues_list(self, last_end: int) -> bool:
        """The 45 of "turn to 12 or 45", or the 13 of "12, 13 or 14"."""
        between = self.wording.plain[last_end : self.start].lstrip() if self.start - last_end < 20 else ""
        if between == ", ":
            return _REST_OF_LIST.match(self.text[self.start : self.start + REACH]) is not None
        joiner = self.wording.phrases.forwards("joiner").match(between)
        is_joined = joiner and (
            joiner.end() == len(between) or self.start - self.lead.at <= last_end + joiner.end() + 1
        )
        return bool(is_joined and (self.closes or self.wording.follows("condition", self.end)))

    def _is_further_case(self, last_end: int) -> bool:
        """The 45 of "turn to 12 if it rains, or 45 if not"."""
        wording = self.wording
        is_joined = self.lead.ends_with("joiner") or self.text.endswith(", ", 0, self.start)
        first = wording.sentence_at(self.start)[0]
        is_same_sentence = is_joined and first < last_end
        if is_same_sentence and all(wording.follows("purpose", end) for end in (last_end, self.end)):
            return bool(self.lead.ends_with("joiner")) and not any(
                map(str.isdecimal, self.text[last_end : self.start])
            )
        if first < last_end and self.closes and _NEXT_RESULT.fullmatch(wording.plain, last_end, self.start):
            return self.text[self.start - 2] in ",:" or self.lead.ends_with("faint_link") is not None
        if self._is_last_case(max(first, last_end)) and first < last_end + _NEXT_SENTENCE:
            return True
        cases = (wording.follows("condition", end) for end in (last_end, self.end))
        return bool(
            is_same_sentence and all(case and not wording.follows("joiner", case.start()) for case in cases)
        )

    def _is_last_case(self, start: int) -> bool:
        """The 45 of "turn to 12; if not, to 45." The verb is understood from the link before."""
        to = self.lead.ends_with("faint_link")
        before = self.lead.reversed[to.end() if to else 0 :].lstrip()
        opening = start + self.text.startswith((";", ","), start)
        return bool(
            before.startswith(",")
            and before[1:2].isalpha()
            and _LAST_CASE.match(self.text, self.end)
            and (
                self.wording.follows("condition", opening)
                or (to and self.wording.follows("purpose", opening))
            )
        )

    def _volume_before(self) -> str | None:
        """As in "turn to Book 2, section 200"."""
        end = self.start - self.lead.at
        found = _BOOK_BEFORE.search(self.text[max(0, end - REACH) : end].rstrip() + " ")
        return found[1] if found and self.wording.phrases.forwards("book").match(found[1].lower()) else None

    def _damaged_phrase(self) -> Edit | None:
        """Such as "tum to" or "Tu rn to"."""
        end = self.start - self.lead.at
        earliest = max(0, end - 24)
        words = self.wording.plain[earliest:end].rstrip()
        if earliest + len(words) == self.start:
            return None  # "prosegui a L1"
        for word in list(re.finditer(r"[^\s(,;]+", words))[-4:]:
            if meant := self.wording.phrases.by_shape.get(shape(words[word.start() :])):
                start = earliest + word.start()
                return (
                    start,
                    earliest + len(words),
                    meant.capitalize() if self.text[start].isupper() else meant,
                )
        return None

    def _title_before(self) -> str | None:
        """As in "Sail east: The Salt Isles 200"."""
        wording = self.wording
        stressed = self.start > 2 and wording.mark_at(self.start - 2, "emphasis")
        if stressed and stressed.end == self.start - 1 and _TITLE.match(self.text, stressed.start):
            words = self.text[stressed.start : stressed.end]
            if self.wording.mark_at(self.start, "strong") or wording.before(stressed.start).is_link:
                return words
        title = _TITLE_BEFORE.search(self.text, max(0, self.start - REACH), self.start)
        if not title or any(wording.says(name, *title.span(1)) for name in ("score", "unit", "section")):
            return None
        is_book = (
            title[1].startswith("The ")
            or title[1].count(" ") > 1
            or wording.mark_at(title.start(1), "emphasis")
        )
        return title[1] if is_book else None

    def _last_title(self) -> str | None:
        """The last other book that the paragraph has named: in italics, or else after "in"."""
        text, wording = self.text, self.wording
        marks = (one for one in wording.paragraph.marks if one.style == "emphasis" and one.end <= self.start)
        stressed = [
            text[one.start : one.end].strip(" .,;:") for one in marks if _TITLE.match(text, one.start)
        ]
        plain = [
            found[0]
            for found in _TITLE.finditer(text, 0, self.start)
            if wording.before(found.start()).ends_with("other_book")
        ]
        return next((one for one in reversed(stressed or plain) if not self._is_this_book(one)), None)

    def _book_after(self) -> str | None:
        """As in "turn to 200 in The Salt Isles", or "1 of Book 2"."""
        joiner = self.wording.follows("other_book", self.end)
        if not joiner:
            return None
        start = joiner.end()
        if stressed := self.wording.mark_at(start, "emphasis"):
            return self.text[start : min(stressed.end, start + REACH)].strip(" .,;:")
        if self.wording.follows("that_book", start) and (named := self._last_title()):
            return named
        if self.wording.follows("book", start):
            return re.split(r"[.,;:!?()\n]", self.text[start : start + REACH])[0].strip()
        title = _TITLE.match(self.text, start)
        return title[0] if title else None
