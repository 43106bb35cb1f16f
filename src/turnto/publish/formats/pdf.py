"""Set an edition in type, with Typst."""

import json
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from turnto.publish.edition.design import Design
from turnto.publish.edition.edition import Edition, paragraphs_of
from turnto.publish.edition.pictures import printed_plate
from turnto.publish.formats.measure_pdf import count_pages, for_the_printer, gaps_in, unsafe_pages
from turnto.publish.formats.typeset import notices
from turnto.publish.formats.typeset.galley import Galley, Spots, Start
from turnto.publish.formats.typeset.makeup import STRETCH, make_up
from turnto.publish.formats.typeset.parts import parts_of
from turnto.publish.formats.typeset.press import Data, Press
from turnto.publish.formats.typeset.running_heads_and_art import furniture_of, pictures_in

# Typst needs about 0.4 MB for each section that it holds, so a longer book is set in stretches.
_MOST_AT_ONCE = 3000
_LEAST_GAP = 6  # Lines.
_NARROWEST_LETTER = 0.42  # Ems, on average.


@dataclass(frozen=True, slots=True)
class Pages:
    pdf: bytes
    linked: bytes  # The same with its links, which a printer does not want.
    design: Design  # With the count of pages.
    first_pages: dict[str, int]  # Of each section. They count from 1, so the even ones are on the left.
    notices: tuple[str, ...]


def pages_of(edition: Edition) -> Pages:
    design = replace(edition.design, pages=_fewest_pages(edition))
    if edition.proof:
        design = replace(design, printer=None)
    while True:
        with TemporaryDirectory() as folder:
            setting = _Setting(replace(edition, design=design), Path(folder))
            linked = setting.pdf()
        count = count_pages(linked)
        if design.printer:
            count += design.printer.ends_blank
            count += count % 2
        narrower, design = design.inside, replace(design, pages=count)
        if design.inside <= narrower:
            break
    design = (
        replace(design, margins={**design.margins, "inside": narrower})
        if design.inside < narrower
        else design
    )
    pdf = for_the_printer(linked, design) if design.printer or design.bleed else linked
    if edition.proof:
        return Pages(pdf, linked, design, setting.first_pages(), ())
    told = (
        *notices.printer_notices(design),
        *notices.safe_area_notices(
            unsafe_pages(pdf, design) if design.printer or design.margins else (), design
        ),
        *notices.picture_notices(list(pictures_in(setting.parts, setting.spots)), design),
        *notices.upload_notices(design),
    )
    return Pages(pdf, linked, design, setting.first_pages(), told)


def _fewest_pages(edition: Edition) -> int:
    design = edition.design
    letters = sum(len(each.text) for each in paragraphs_of(tuple(edition.blocks())))
    area = design.font_size * _NARROWEST_LETTER * design.line_height
    return int(letters * area / (design.text_width * design.column_height))


class _Setting:
    def __init__(self, edition: Edition, folder: Path) -> None:
        self.edition = edition
        self.design = edition.design
        self.press = Press(self.design, edition.language, folder, "book.typ")
        self.parts = parts_of(edition, self.press)
        self.galley = Galley(self.press, self.design, self.parts)
        self.spots: Spots = {}
        plates = (printed_plate(picture, self.design) for picture in self.design.filler)
        self.filler = cycle(filter(None, plates))

    def pdf(self) -> bytes:
        if not self.edition.proof:
            self.press.refuse_missing_letters(json.dumps(self.parts, ensure_ascii=False))
            make_up(self.galley)
        if len(self.parts) > _MOST_AT_ONCE:
            return self._in_stretches()
        self.spots = self.galley.set(Start(), len(self.parts))
        return self._printed(Start(), is_tagged=not self.design.printer)

    def first_pages(self) -> dict[str, int]:
        sections = (part for part in self.parts if part["kind"] == "section" and not part["repeated"])
        return {part["number"]: self.spots[part["id"], "start", 0].page for part in sections}

    def _in_stretches(self) -> bytes:
        from turnto.publish.formats.typeset.join import Binding

        binding, start = Binding(), Start()
        while start.part + STRETCH < len(self.parts):
            following, spots = self.galley.next_start(start, start.part + STRETCH)
            self.spots |= spots
            binding.add(
                self._printed(start),
                slice(start.page - 1 - start.skipped, following.page - 1 - start.skipped),
            )
            start = following
        self.spots |= self.galley.set(start, len(self.parts))
        binding.add(self._printed(start), slice(start.page - 1 - start.skipped, None))
        outline = (
            (title, self.spots[part["id"], "start", 0].page)
            for part in self.parts
            if (title := part.get("chapter") or part.get("title"))
        )
        return binding.finished(self.first_pages(), outline, self.design.title, self.design.author)

    def _printed(self, start: Start, is_tagged: bool = False) -> bytes:
        """Heads and filler depend on where the text falls, and move none of it.

        Typst could find that out for itself, but at a cost that grows faster than the book.
        """
        pages, folios = furniture_of(self.edition, self.parts, self.spots)
        own = {page - start.skipped: each for page, each in pages.items() if page >= start.page}
        if self.design.filler and not self.edition.proof:
            self._fill(own)
        self.press.give("heads", {"pages": own, "folios": folios})
        return self.press.pdf(is_tagged)

    def _fill(self, pages: dict[int, Data]) -> None:
        line = self.design.line_height
        with_sections = [page for page, own in pages.items() if own.get("range", "")[:1].isdecimal()]
        gaps = gaps_in(self.press.pdf(is_tagged=False), self.design, with_sections)
        for gap, plate in zip(
            (each for each in gaps if each.height >= _LEAST_GAP * line), self.filler, strict=False
        ):
            width, height = plate.within(gap.width * 0.8, gap.height - 2 * line)
            x, y = gap.x + (gap.width - width) / 2, gap.y + (gap.height - height) / 2
            art = {"file": self.press.file(plate), "x": x, "y": y, "width": width, "height": height}
            pages[gap.page].setdefault("art", []).append(art)
