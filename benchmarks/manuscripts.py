"""Make faultless manuscripts of any size, for benchmarks and tests."""

import random
import textwrap
from pathlib import Path

_THINGS = "lantern ferry gate stair tower marsh bridge cellar orchard harbour chapel quarry mill road".split()  # noqa: SIM905
_LOOKS = "cold narrow ruined silent crooked flooded distant ancient smoky pale".split()  # noqa: SIM905
_SENTENCES = (
    "You follow the {look} {thing} until the light begins to fail.",
    "Beyond the {thing}, a {look} {other} leans into the wind.",
    "“Nobody has crossed the {thing} in {number} years,” says the keeper of the {other}.",
    "Rain drums on the {thing}, and you think of the {look} {other} that you left behind.",
    "It is {number} paces from the {thing} to the {look} {other}, and you count every one.",
    "There is a smell of tar and wet rope about the {look} {thing}.",
)
_CHOICES = (
    "If you wish to try the {thing}, turn to {target}.",
    "To make for the {look} {thing} instead, go to {target}.",
    "You may also search the {thing} (turn to {target}).",
)

Sections = list[tuple[int, list[str]]]


def sections(count: int, seed: int = 1) -> Sections:
    """Each number with its paragraphs, of about 150 words in all. Every one is reached, and the last wins."""
    luck = random.Random(seed)

    def filled(sentence: str, target: int = 0) -> str:
        thing, other = luck.sample(_THINGS, 2)
        return sentence.format(
            thing=thing, other=other, look=luck.choice(_LOOKS), number=luck.randint(2, 90), target=target
        )

    order = [1, *luck.sample(range(2, count), count - 2), count]
    book = {}
    for at, number in enumerate(order):
        prose = [" ".join(filled(luck.choice(_SENTENCES)) for _ in range(3)) for _ in range(3)]
        onward = order[at + 1 : at + 20]
        targets = dict.fromkeys([*onward[:1], *luck.sample(onward, min(len(onward), luck.randint(0, 2)))])
        choices = " ".join(filled(choice, target) for choice, target in zip(_CHOICES, targets, strict=False))
        book[number] = [*prose, choices or "You have won."]
    return sorted(book.items())


def as_text(book: Sections, width: int | None = 78) -> str:
    """With no `width`, each paragraph has one line."""
    blocks = [block for number, paragraphs in book for block in (str(number), *paragraphs)]
    return "\n\n".join(textwrap.fill(block, width) if width else block for block in blocks) + "\n"


def as_markdown(book: Sections) -> str:
    return "\n\n".join(block for number, paragraphs in book for block in (f"## {number}", *paragraphs)) + "\n"


def write_manuscript(path: Path, count: int, seed: int = 1) -> Path:
    """As text, Markdown or Word, by the suffix of `path`."""
    book = sections(count, seed)
    if path.suffix == ".docx":
        _write_word(book, path)
    else:
        path.write_text(as_markdown(book) if path.suffix == ".md" else as_text(book), encoding="utf-8")
    return path


def _write_word(book: Sections, path: Path) -> None:
    import docx

    document = docx.Document()
    heading = document.styles["Heading 2"].style_id
    # add_paragraph() searches the whole body each time, which is slow for a long book.
    end = document.add_paragraph()
    for number, paragraphs in book:
        end.insert_paragraph_before(str(number))._p.style = heading
        for paragraph in paragraphs:
            end.insert_paragraph_before(paragraph)
    document.save(str(path))
