"""Find the sentences that a rewording is of, though they have been moved or touched up."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from turnto.manuscript.answers import Answers, Rewording, Standing
from turnto.read.answers_renumbered import masked
from turnto.sentences.language import Language
from turnto.sentences.remarks import folded
from turnto.sentences.text.lines import Line
from turnto.sentences.text.tokens import NUMBERS

Parts = Mapping[str | None, Sequence[Line]]

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?|#|[+<>]|(?<!\w)-(?=[0-9])")
_ALIKE = 0.7
_WEIGHTY = ("change", "denial", "qualifier", "lose", "gain", "pay", "if", "otherwise", "may", "restriction")
_COMPARING = {
    "above",
    "below",
    "higher",
    "lower",
    "greater",
    "fewer",
    "least",
    "most",
    "over",
    "under",
    "and",
}


def words_in(text: str) -> list[str]:
    return _WORD.findall(folded(text))


def masked_text(lines: Sequence[Line]) -> str:
    return " ".join(masked(line.paragraph, line.start, line.end) for line in lines)


def rewording_of(
    section: str | None, lines: Sequence[Line], run: range, means: str, standing: Standing = "own"
) -> Rewording:
    """`run` is of the section's `lines`."""
    covered = lines[run.start : run.stop]
    text = masked_text(covered)
    starts = [one.start for one in exact_runs(lines, text)]
    nth = starts.index(run.start) + 1 if run.start in starts else 1
    links = tuple(link.target for line in covered for link in line.links)
    return Rewording(section, text, means, links, nth, standing)


def exact_runs(lines: Sequence[Line], text: str) -> Iterator[range]:
    """`text` may have its links' numbers, or # for them."""
    wanted = words_in(text)
    said = [words_in(masked_text([line]) if "#" in wanted else line.text) for line in lines]
    for start in range(len(lines)):
        at, end = 0, start
        while end < len(lines) and at < len(wanted) and wanted[at : at + len(said[end])] == said[end]:
            at, end = at + len(said[end]), end + 1
        if wanted and at == len(wanted) and said[start]:
            yield range(start, end)


def locate(one: Rewording, parts: Parts, answers: Answers, words: Language) -> tuple[str | None, range] | str:
    """Its section and sentences, or else why they cannot be found."""
    home = parts.get(one.section, ())
    if runs := list(exact_runs(home, one.text)):
        return one.section, runs[min(one.nth, len(runs)) - 1]
    near = _nearest(home, words_in(one.text))
    if near and _is_small_edit(one, masked_text(home[near.start : near.stop]), words):
        return one.section, near
    # Where its section is known to be here still, the same words elsewhere are another sentence.
    if one.section and one.section not in answers.sections:
        longest = max(words_in(one.text), key=len, default="")
        found = [
            (name, run)
            for name, lines in parts.items()
            if name and any(longest in line.text.casefold() for line in lines)
            for run in exact_runs(lines, one.text)
        ]
        if len(found) == 1:
            return found[0]
    if near:
        return f'it now reads "{" ".join(home[at].text for at in near)}", which may mean something else'
    return "those words are no longer there"


def _nearest(lines: Sequence[Line], wanted: list[str]) -> range | None:
    said = [words_in(masked_text([line])) for line in lines]
    best, most = None, _ALIKE
    for start in range(len(lines)):
        run: list[str] = []
        for end in range(start, len(lines)) if not set(said[start]).isdisjoint(wanted[:8]) else ():
            run = run + said[end]
            if len(run) > 2 * len(wanted):
                break
            matcher = SequenceMatcher(None, wanted, run, autojunk=False)
            if matcher.real_quick_ratio() > most and matcher.quick_ratio() > most and matcher.ratio() > most:
                best, most = range(start, end + 1), matcher.ratio()
    return best


def weigher(one: Rewording, text: str, language: Language) -> Callable[[str], bool]:
    """Tells whether a word, in small letters, may bear on the rule: a number, a name or a word of rules."""
    names = {name.casefold() for name in re.findall(r"(?<=[\w,] )[A-Z]\w+", f"{one.text} . {text}")}
    weighty = {word for name in _WEIGHTY for phrase in language[name] for word in phrase.split()[:1]}
    weighty |= _COMPARING | NUMBERS.keys() | names | {word for word in words_in(one.means) if len(word) > 3}
    return lambda word: (word in weighty and word != "your") or not word.removesuffix("'s").isalpha()


def _is_small_edit(one: Rewording, text: str, language: Language) -> bool:
    """No word that matters has changed, but to mend its spelling."""
    old, new, matters = words_in(one.text), words_in(text), weigher(one, text, language)
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        is_respelt = b - a == d - c == 1 and _is_respelt(old[a], new[c])
        if kind != "equal" and not is_respelt and any(map(matters, old[a:b] + new[c:d])):
            return False
    return True


def _is_respelt(old: str, new: str) -> bool:
    """ "Lucky" and "unlucky" are no two spellings of one word."""
    is_word = (old + new).isalpha() and NUMBERS.keys().isdisjoint((old, new)) and old[:2] == new[:2]
    return is_word and min(len(old), len(new)) > 3 and SequenceMatcher(None, old, new).ratio() >= 0.8
