"""Read scanned pages through Tesseract: on every core, with progress, and once only."""

import json
import math
import os
import re
import warnings
from base64 import b64decode
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import platformdirs
from PIL import Image, ImageOps

from turnto.errors import BookError
from turnto.files import write_atomically
from turnto.manuscript.manuscript import Repair
from turnto.manuscript.text import Picture, Place
from turnto.progress import status_line
from turnto.read.document.document import Document
from turnto.read.language import detect_language
from turnto.read.pages.ocr.mend_headings import mend_headings
from turnto.read.pages.ocr.read_page import UNREAD, Reading, read_image
from turnto.read.pages.ocr.straighten import MOST_SIDE
from turnto.read.pages.ocr.tesseract import LANGUAGES, Tesseract, find_tesseract
from turnto.read.pages.page import Page, Word, phrases_of
from turnto.read.pages.page_lines import arrange, parts_of
from turnto.read.source import limits
from turnto.read.source.files import Source, open_source

_SUFFIXES = {
    ".png",
    ".jpg",
    ".jpeg",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
    ".webp",
    ".pbm",
    ".pgm",
    ".ppm",
    ".jp2",
}
# A speck in the space before a number: "to.75".
_SPECKED = re.compile(r"([a-z]{2,})[.,:;'‘’_·°-](\d{1,6}\W*)")
_CACHE_VERSION = 1  # Raise it whenever a page would be read differently.


@dataclass(frozen=True, slots=True)
class _Sheet:
    key: str  # The same for the same picture.
    load: Callable[[], Image.Image]


def read_folder(folder: Path) -> Document:
    try:
        files = [
            each for each in folder.iterdir() if each.suffix.lower() in _SUFFIXES and each.name[0] != "."
        ]
    except OSError as error:
        raise BookError(f"{folder} could not be opened: {error.strerror or error}.") from error
    if not files:
        raise BookError(f"{folder} is a folder with no scanned pages in it, so name the book's own file.")
    limits.refuse_over(limits.PAGES, len(files), folder, "pages")
    # So that page2 comes before page10.
    files.sort(key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name.lower()))
    sheets = [sheet for file in files for sheet in _frames(file, partial(_content_of, file))]
    return _read(folder, sheets)


def read_scan(source: Source) -> Document:
    """One picture, or a TIFF of many."""
    return _read(source.path, list(_frames(source.path, lambda: source.content)))


def read_rendered(source: Source, document: Any) -> Document:
    def render(index: int) -> Image.Image:
        with closing(document[index]) as page:
            scale = min(300 / 72, MOST_SIDE / max(*page.get_size(), 1))
            image: Image.Image = page.render(scale=scale, grayscale=True).to_pil().convert("L")
            return image

    key = sha256(source.content).hexdigest()
    return _read(source.path, [_Sheet(f"{key} {at}", partial(render, at)) for at in range(len(document))])


def _content_of(file: Path) -> bytes:
    return open_source(file, limit=limits.PICTURE_BYTES).content


@contextmanager
def _opened(path: Path, content: bytes, frame: int = 0) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(content)) as image:
            image.seek(frame)
            limits.refuse_over(limits.PICTURE_PIXELS, math.prod(image.size), path, "pixels")
            yield image
    except Image.DecompressionBombError:
        raise limits.refusal(limits.PICTURE_PIXELS, path, "pixels") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise BookError(f"{path} is damaged or cut short, so scan or copy it again.") from None


def _frames(path: Path, content: Callable[[], bytes]) -> Iterator[_Sheet]:
    def load(frame: int) -> Image.Image:
        with _opened(path, content(), frame) as opened:
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith("I;16"):
                image = image.convert("I").point(lambda value: value / 256)
            elif image.has_transparency_data:
                image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
            return image.convert("L")

    held = content()
    with _opened(path, held) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    key = sha256(held).hexdigest()
    return (_Sheet(f"{key} {frame}", partial(load, frame)) for frame in range(count))


def _read(path: Path, sheets: list[_Sheet]) -> Document:
    limits.refuse_over(limits.PAGES, len(sheets), path, "pages")
    tesseract = find_tesseract(path)
    language = tesseract.languages[0]
    if len(tesseract.languages) > 1:
        sample = _readings(sheets[len(sheets) // 2 :][:2], tesseract, language, lambda done: None)
        detected = LANGUAGES.get(detect_language(word[0] for reading in sample for word in reading.words))
        language = detected if detected in tesseract.languages else language
    pages: list[Page] = []
    doubts: dict[int, str] = {}
    with status_line("Reading the scan") as tell:
        readings = list(
            _readings(sheets, tesseract, language, lambda done: tell(None, f"page {done} of {len(sheets)}"))
        )
    every_word = []
    for number, reading in enumerate(readings, start=1):
        seen = list(_words_of(reading))
        words = [word for word, _ in seen]
        doubts |= {id(word): other for word, other in seen if other}
        every_word += words  # Kept alive, since the doubts go by their identities.
        pictures = [
            (float(x), y, Picture(b64decode(content), "image/jpeg", "", Place(page=number)))
            for x, y, content in reading.pictures
        ]
        pages.append(
            Page(number, reading.width, reading.height, phrases_of(words), pictures, is_scanned=True)
        )
    if all(word.text == UNREAD for word in every_word):
        raise BookError(f"No words could be read in {path}: its pages may be blank, sideways or too faint.")
    arrange(pages)
    mended = dict(mend_headings(pages))
    repairs = list(mended.values())
    for page in pages:
        for row in page.rows:
            row.words = [word for word in row.words if word.text != UNREAD]
            for word in row.words if row not in mended else ():
                if other := doubts.get(id(word)):
                    found = _bare(other) + "?" * (_bare(other) == _bare(word.text))
                    repairs.append(Repair(found, _bare(word.text), Place(page=page.number)))
        page.rows = [row for row in page.rows if row.words]
    left_out = tuple(each for page in pages for each in page.left_out)
    return Document(parts_of(pages), scanned=True, repairs=tuple(repairs), omissions=left_out)


def _words_of(reading: Reading) -> Iterator[tuple[Word, str | None]]:
    """Each with its other reading, if it is in doubt."""
    for text, left, right, base, other in reading.words:
        if specked := _SPECKED.fullmatch(text):
            middle = left + (right - left) * specked.start(2) // len(text)
            yield Word(specked[1], left, middle, base, reading.size), None
            text, left, other = specked[2], middle, text
        yield Word(text, left, right, base, reading.size), other


def _bare(number: str) -> str:
    return number.strip("([.,;:)]") or number


def _readings(
    sheets: list[_Sheet], tesseract: Tesseract, language: str, progress: Callable[[int], None]
) -> Iterator[Reading]:
    """Pages are loaded in this thread, as PDFium needs, and only just ahead of the workers."""
    cores = os.cpu_count() or 1
    folder = Path(
        os.environ.get("TURNTO_CACHE") or platformdirs.user_cache_path("turnto", appauthor=False), "scans"
    )
    waiting: deque[Future[Reading] | Reading] = deque()
    with ThreadPoolExecutor(cores) as pool:
        for at in range(len(sheets) + cores):
            if at < len(sheets):
                key = f"{_CACHE_VERSION} {tesseract.version} {language} {sheets[at].key}"
                file = folder / f"{sha256(key.encode()).hexdigest()}.json"
                waiting.append(
                    _cached(file) or pool.submit(_read_and_keep, sheets[at].load(), tesseract, language, file)
                )
            if at >= cores:
                first = waiting.popleft()
                yield first if isinstance(first, Reading) else first.result()
                if not isinstance(first, Reading):
                    progress(at - cores + 1)


def _cached(file: Path) -> Reading | None:
    try:
        return Reading(**json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _read_and_keep(image: Image.Image, tesseract: Tesseract, language: str, file: Path) -> Reading:
    reading = read_image(image, tesseract, language)
    with suppress(OSError, BookError):  # With no cache the next run is slower, and no worse.
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, json.dumps(asdict(reading)))
    return reading
