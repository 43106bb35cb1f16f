"""Read the sentences of a whole book."""

from turnto.compile.sentences.reading import Exit, Readings, Sentence
from turnto.compile.sentences.splitting import plain, sentences_of
from turnto.compile.sentences.written import condition_and_effect, meanings_in
from turnto.manuscript.manuscript import Manuscript
from turnto.manuscript.text import Block, Paragraph, paragraphs_in


def read_sentences(manuscript: Manuscript) -> Readings:
    sections = {name: _blocks(section.body) for name, section in manuscript.named.items()}
    return Readings(sections, _blocks(manuscript.introduction))


def _blocks(blocks: tuple[Block, ...]) -> tuple[tuple[Sentence, ...], ...]:
    return tuple(_paragraph(paragraph) for paragraph in paragraphs_in(blocks))


def _paragraph(paragraph: Paragraph) -> tuple[Sentence, ...]:
    spans = sentences_of(paragraph, plain(paragraph))
    meanings = meanings_in(paragraph)
    if meanings and not spans:
        spans = [(0, 0)]
    links = list(paragraph.links)
    sentences = []
    for number, (start, end) in enumerate(spans):
        last = number == len(spans) - 1
        given = [
            m
            for m in meanings
            if (not number or m.offset >= start) and (last or m.offset < spans[number + 1][0])
        ]
        own = [link for link in links if link.end <= end]
        links = links[len(own) :]
        source = "\n".join(meaning.source for meaning in given)
        condition, effect = condition_and_effect(source) if own else ("", source)
        exits = []
        for link in own:
            label = paragraph.prose(link.start, link.end)
            text = label if label and not label.isdigit() else paragraph.prose(start, end)
            exits.append(Exit(link, text, "free", condition, effect))
        sentences.append(
            Sentence(
                start,
                end,
                "rule" if source else "story",
                "" if own else effect,
                tuple(exits),
                given[0].place if given else None,
            )
        )
    return tuple(sentences)
