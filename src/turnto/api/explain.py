"""Show how each sentence of a book was read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike

from turnto.api.book import Book, opened
from turnto.compile.lower.names import belonging_name
from turnto.errors import BookError
from turnto.findings.finding import Finding
from turnto.manuscript.text import Block, Paragraph, Rules, paragraphs_in
from turnto.program.goal import Goal
from turnto.read.manuscript import bundled_kit
from turnto.report.explanation import Entry, Explanation, Line, Passage
from turnto.sentences.readings import Sentence
from turnto.sentences.remarks import answer_key
from turnto.sentences.text.splitting import plain
from turnto.sentences.written import is_alongside

_KINDS = ("keyword", "thing", "skill")


def explain(book: Book | str | PathLike[str], section: str | None = None) -> Explanation:
    """Every sentence beside its rule, and where each keyword and thing is used; or all that for one section."""
    book = opened(book)
    manuscript, readings, compiled = book.manuscript, book.readings, book.compiled
    names: Sequence[str | None] = (None, *book.sections) if section is None else (_known(book, section),)
    # A reading that the compiler could not use is unread, whatever the reader made of it.
    unused = {
        (finding.section, finding.quote): finding for finding in compiled.findings if finding.code == "unread"
    }
    passages = []
    for name in names:
        blocks = manuscript.introduction if name is None else manuscript.named[name].body
        sentences = readings.introduction if name is None else readings.sections[name]
        passages.append(Passage(name, tuple(_lines(name, blocks, sentences, unused))))
    index = [
        entry
        for entry in _index(book)
        if section is None or names[0] in (*entry.given, *entry.tested, *entry.lost)
    ]
    return Explanation(
        tuple(passage for passage in passages if passage.lines or passage.section is not None),
        readings.setup if section is None else "",
        tuple(index),
        is_whole=section is None,
        mistakes=sum(finding.code == "rule-error" for finding in compiled.findings),
        system=tuple(_system(book)) if section is None else (),
    )


def _system(book: Book) -> Iterator[tuple[str, str]]:
    """The written rules that the sentences call on, and that stand nowhere in the book."""
    for kit in (*map(bundled_kit, book.readings.kits), *book.readings.system):
        sources = [block.source.strip("\n") for block in kit.body if isinstance(block, Rules)]
        if rules := "\n".join(filter(None, sources)):
            yield kit.name, rules


def _known(book: Book, section: str) -> str:
    name = section if section in book.manuscript.named else book.known(Goal((section,))).sections[0]
    if name not in book.manuscript.named:
        raise BookError(f"Section {name} is linked to, but has not been written.")
    return name


def _lines(
    section: str | None,
    blocks: tuple[Block, ...],
    readings: Sequence[Sequence[Sentence]],
    unused: Mapping[tuple[str | None, str], Finding],
) -> Iterator[Line]:
    plains = [plain(paragraph) for paragraph in paragraphs_in(blocks)]
    said = [
        [" ".join(text[one.start : one.end].split()) for one in sentences]
        for text, sentences in zip(plains, readings, strict=True)
    ]
    everything = [text for texts in said for text in texts]
    exits = sum(len(one.exits) for sentences in readings for one in sentences)
    at = 0
    for block in blocks:
        if isinstance(block, Rules):
            yield Line("", "written", block.place, block.source.strip("\n"))
        for paragraph in paragraphs_in((block,)):
            lines = _written(paragraph)
            for sentence, text in zip(readings[at], said[at], strict=True):
                words = paragraph.prose(sentence.start, sentence.end)
                quotes = (words, paragraph.text[sentence.start : sentence.end])
                line = Line(
                    words,
                    "unread" if any((section, quote) in unused for quote in quotes) else sentence.kind,
                    paragraph.place_of(sentence.start),
                    "\n".join(filter(None, (sentence.declares, sentence.effect))),
                    sentence.exits,
                    answer_key(section, text, everything) if text else None,
                    sentence.written_at is not None,
                    has_only_exit=exits == 1,
                )
                lines.append((sentence.start, line))
            yield from (line for _, line in sorted(lines, key=lambda pair: pair[0]))
            at += 1


def _written(paragraph: Paragraph) -> list[tuple[int, Line]]:
    return [
        (
            mark.start,
            Line("", "written", paragraph.place_of(mark.start), paragraph.text[mark.start : mark.end]),
        )
        for mark in paragraph.marks
        if mark.style == "rule" and not is_alongside(paragraph, mark)
    ]


def _index(book: Book) -> list[Entry]:
    program = book.compiled.program
    variables = program.variables if program else {}
    wordings = {belonging_name(name): others for name, others in book.readings.wordings.items()}
    order = {name: at for at, name in enumerate((None, *book.sections))}
    uses: dict[str, dict[str, set[str | None]]] = defaultdict(lambda: defaultdict(set))
    for use in book.compiled.uses:
        uses[use.name][use.how].add(use.section)
    entries = []
    for name, places in uses.items():
        variable = variables.get(name)
        given, tested, lost = (
            tuple(sorted(places[how], key=order.__getitem__)) for how in ("given", "tested", "lost")
        )
        label = variable.label if variable else name.partition(":")[2].replace("_", " ")
        entries.append(
            Entry(label, variable.role if variable else "thing", wordings.get(name, ()), given, tested, lost)
        )
    return sorted(entries, key=lambda entry: (_KINDS.index(entry.kind), entry.name.casefold()))
