"""The most that a book may hold. Each limit is far above any real book."""

import re

from turnto.errors import BookError

MEGABYTE = 1_000_000

FILE_BYTES = 400 * MEGABYTE
TEXT_BYTES = 50 * MEGABYTE  # Text, Markdown, Twee and Project Aon files, which hold no pictures.
UNPACKED_BYTES = 1000 * MEGABYTE  # All that is in a Word, OpenDocument or EPUB file.
UNPACKED_TEXT_BYTES = 200 * MEGABYTE  # Its text, with the markup.
PACKED_FILES = 60_000
LINES = 2_000_000
TAGS = 10_000_000
PAGES = 20_000
SECTIONS = 50_000
NESTING = 100
HTML_NESTING = 2000  # Higher, since a tag that is never closed nests all that follows it.
PICTURE_BYTES = 100 * MEGABYTE
PICTURE_PIXELS = 150_000_000


def refusal(limit: int, subject: object, unit: str) -> BookError:
    """A `unit` that begins with "bytes" is shown in megabytes."""
    most = f"{limit / MEGABYTE:,g} MB" if unit.startswith("bytes") else f"{limit:,} "
    return BookError(f"{subject} has more than {most}{unit.removeprefix('bytes')}, which is turnto's limit.")


def refuse_over(limit: int, amount: int, subject: object, unit: str) -> None:
    if amount > limit:
        raise refusal(limit, subject, unit)


def refuse_vast_markup(content: bytes, subject: object) -> None:
    """Before it is parsed. So many different numbers, each alone between tags, can only be sections."""
    tags = content.count(b"<")
    refuse_over(TAGS, tags, subject, "tags")
    if tags > SECTIONS:
        numbers = {found[1] for found in re.finditer(rb">([0-9]{1,6})\.?<", content)}
        refuse_over(SECTIONS, len(numbers), subject, "sections")
