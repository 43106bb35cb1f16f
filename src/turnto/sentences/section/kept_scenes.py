"""Spare the section pass where a section stands as it did at the book's last reading."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

from turnto.sentences.remembered import remembered
from turnto.sentences.section.context import Scene
from turnto.sentences.section.items import Item, Meant
from turnto.sentences.text.lines import Line
from turnto.sentences.vocabulary import Vocabulary

# All of a sentence but its place. The rest of a `Line` follows from these and the vocabulary.
_SAID = attrgetter(
    *("paragraph.text", "paragraph.marks", "paragraph.kind", "start", "end", "links", "opens", "is_ruled"),
    *("foe", "column", "meaning", "steps", "signs"),
)


class KeptScenes:
    def __init__(self, vocabulary: Vocabulary) -> None:
        """The vocabulary must be complete."""
        self._known, self._earlier = remembered(vocabulary, "scenes")

    def read(self, blank: Scene, work: Callable[[Scene], Scene]) -> Scene:
        key, lines = (blank.name, blank.rulebook.tier), blank.lines
        given = (
            blank.rulebook,
            blank.tickboxes,
            blank.has_ending,
            blank.has_written_rules,
            [*map(_SAID, lines)],
        )
        then, old_lines, old = self._earlier.get(key) or (None, (), blank)
        scene = _on_other_lines(old, old_lines, blank) if then == given else work(blank)
        self._known[key] = given, lines, scene
        return scene


def _on_other_lines(old: Scene, lines: Sequence[Line], scene: Scene) -> Scene:
    """Its branches are left behind, since nothing after the pass looks at them."""
    now = dict(zip(lines, scene.lines, strict=True))
    scene.lines = [now[line] for line in old.lines]
    scene.items = [Item(now[item.line], item.step) for item in old.items]
    scene.meant = defaultdict(Meant, {now[line]: meant for line, meant in old.meant.items()})
    scene.perks = [(now[line], perk) for line, perk in old.perks]
    scene.rival_losses = [(now[line], tests) for line, tests in old.rival_losses]
    scene.bouts = old.bouts
    if old.assumptions or old.findings:
        places = {line.place: new.place for line, new in now.items()}
        scene.assumptions = [replace(one, place=places[one.place]) for one in old.assumptions]
        scene.findings = [replace(one, place=places[one.place]) for one in old.findings]
    return scene
