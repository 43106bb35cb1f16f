"""Publish a book, scan it badly, and count what is read back. The peer is Tesseract alone."""

import os
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter

from benchmarks.manuscripts import write_manuscript
from benchmarks.measure import measure, show, turnto
from turnto.manuscript.manuscript import Manuscript
from turnto.read.manuscript import read_manuscript

_DPI = 200


def scan(pdf: Path, folder: Path, seed: int = 1) -> Path:
    """Each page up to a degree askew, off centre, blurred, grainy and specked, as a JPEG."""
    luck, grain = random.Random(seed), np.random.default_rng(seed)
    folder.mkdir()
    document = pypdfium2.PdfDocument(pdf)
    for number, page in enumerate(document, start=1):
        image = page.render(scale=_DPI / 72, grayscale=True).to_pil().convert("L")
        shift = (luck.randint(-6, 6), luck.randint(-6, 6))
        image = image.rotate(luck.uniform(-1, 1), Image.Resampling.BICUBIC, translate=shift, fillcolor=255)
        shades = 25 + 0.83 * np.asarray(image.filter(ImageFilter.GaussianBlur(0.5)))
        shades += grain.normal(0, 10, shades.shape)
        shades[grain.random(shades.shape) < 0.0002] = 40
        Image.fromarray(shades.clip(0, 255).astype(np.uint8)).save(folder / f"page{number}.jpg", quality=80)
    document.close()
    return folder


@dataclass(frozen=True)
class Score:
    sections: int
    wrong_sections: set[str]  # Lost, made up or doubled.
    links: int
    lost: set[tuple[str, str]]
    made_up: set[tuple[str, str]]
    unnoted: set[tuple[str, str]]  # Those of both kinds with no repair note in their section.
    notes: int


def links_of(book: Manuscript) -> set[tuple[str, str]]:
    return {
        (section.name, link.target) for section in book.sections for _, link in section.links() if link.target
    }


def score(original: Manuscript, read: Manuscript) -> Score:
    names = [section.name for section in read.sections]
    wrong = (set(names) ^ original.named.keys()) | {name for name in names if names.count(name) > 1}
    lost, made_up = links_of(original) - links_of(read), links_of(read) - links_of(original)
    noted = {repair.section for repair in read.repairs}
    unnoted = {(section, target) for section, target in lost | made_up if section not in noted}
    return Score(
        len(original.named), wrong, len(links_of(original)), lost, made_up, unnoted, len(read.repairs)
    )


def main(scratch: Path) -> None:
    book = write_manuscript(scratch / "scanned.md", 200)
    os.environ["TURNTO_CACHE"] = str(scratch / "cache")
    for columns, trim in ((1, "b-format"), (2, "royal")):
        pdf = scratch / f"columns{columns}.pdf"
        turnto("publish", book, "-o", pdf, "--set", f"columns={columns}", "--set", f"trim={trim}")
        pages = scan(pdf, scratch / f"pages{columns}")
        listing = scratch / "pages.txt"
        listing.write_text("\n".join(map(str, pages.iterdir())))
        peer = measure("env", "OMP_THREAD_LIMIT=1", "tesseract", listing, "stdout")
        label = f"{len(list(pages.iterdir()))} scanned pages in {columns} column{'s' * (columns > 1)}"
        show(label, turnto("check", pages, "--time", 0), peer, "Tesseract alone on one core")
        show("  again, from the cache", turnto("check", pages, "--time", 0))
        result = score(read_manuscript(book), read_manuscript(pages))
        print(
            f"  {len(result.wrong_sections)} of {result.sections} sections wrong;"
            f" {1 - len(result.lost) / result.links:.1%} of {result.links} links found,"
            f" {len(result.made_up)} made up, {len(result.unnoted)} wrong without a note;"
            f" {result.notes} notes"
        )
