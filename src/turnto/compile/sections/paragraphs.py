"""A paragraph as the reader sees it: without its rules, and with each value where its braces stood."""

from collections.abc import Mapping
from dataclasses import replace

from turnto.manuscript.text import Paragraph
from turnto.program.showing import Shown, Text, Words, note_label, note_marks, words_like


def shown_text(
    paragraph: Paragraph, values: Mapping[int, Text], start: int = 0, end: int | None = None
) -> Text:
    """`values` are by their offsets."""
    if not paragraph.marks and end is None:
        return (Words(paragraph.text),)
    pieces: list[Words | Shown] = [] if start else [*note_label(paragraph)]
    for run in paragraph.runs(start, end):
        if "rule" in run.styles:
            value = values.get(run.start, ())
            pieces += (words_like(piece.text, run) if isinstance(piece, Words) else piece for piece in value)
            pieces += note_marks(run)
            continue
        # A rule that is not shown leaves two spaces together, or one at the start.
        last = pieces[-1] if pieces else Words(" ")
        after_space = isinstance(last, Words) and last.text.endswith(" ") and paragraph.kind != "verbatim"
        if text := run.text.lstrip(" ") if after_space else run.text:
            pieces.append(words_like(text, run))
        pieces += note_marks(run)
    if pieces and isinstance(last := pieces[-1], Words):
        pieces[-1] = replace(last, text=last.text.rstrip(" "))
    return tuple(pieces)


def says_more_than_its_links(paragraph: Paragraph, values: Mapping[int, Text]) -> bool:
    """If it does not, its choices say it all."""
    if not paragraph.links:
        return bool(values or paragraph.prose() if paragraph.marks else paragraph.text.strip())
    if not paragraph.marks and any(map(str.isalnum, paragraph.text[: paragraph.links[0].start])):
        return True
    outside = (run for run in paragraph.runs() if run.link is None or run.link.kind in ("computed", "return"))
    return any(
        run.start in values if "rule" in run.styles else any(map(str.isalnum, run.text)) for run in outside
    )
