"""Full-size gamebooks in plain prose, with faults planted in them.

Four skills of twelve, Life Points, gold, some 70 keywords and things that are given early and tested late.
"""

from dataclasses import dataclass, field
from itertools import product
from random import Random

SKILLS = (
    *("ARCHERY", "SWORDPLAY", "UNARMED COMBAT", "CUNNING", "AGILITY", "ROGUERY"),
    *("SPELLS", "CHARMS", "FOLKLORE", "STREETWISE", "WILDERNESS LORE", "SEAFARING"),
)
KEYWORDS = tuple(
    start + end
    for start, end in product(
        ("Bel", "Cor", "Dun", "Fal", "Gim", "Hox", "Jas", "Lum"), ("adar", "emon", "ith", "oval", "urk")
    )
)
THINGS = tuple(
    f"{stuff} {thing}"
    for stuff, thing in zip(
        ("brass", "ivory", "jade", "oaken", "pewter") * 8,
        [
            "amulet",
            "anvil",
            "basin",
            "bell",
            "bottle",
            "bracelet",
            "brooch",
            "buckle",
            "candle",
            "casket",
            "chain",
            "chalice",
            "comb",
            "compass",
            "crown",
            "dagger",
            "drum",
            "fan",
            "flask",
            "flute",
            "goblet",
            "hammer",
            "harp",
            "helmet",
            "horn",
            "idol",
            "lantern",
            "locket",
            "mask",
            "mirror",
            "needle",
            "pipe",
            "ring",
            "sceptre",
            "seal",
            "spindle",
            "staff",
            "tablet",
            "wand",
            "whistle",
        ],
        strict=True,
    )
)
ACTS = (None, "Libation", "Proteus", "Kindly")
_STORY = (
    "Rain drums on the slates as you pick your way along the lane.",
    "A heron lifts from the reeds, and the mist closes behind it.",
    "The market is emptying, and the last stallholders watch you pass.",
    "Somewhere below, a door bangs in the wind.",
    "The road climbs between walls of weathered stone.",
)
_WAYS = ("To press on", "If you wish to bear left", "If you wish to bear right")
_INTRODUCTION = f"""The Long Road

Choose four skills from this list: {", ".join(SKILLS)}.

You start with 12 Life Points. Your Life Points can never rise above 12. If they fall to 0, you are dead.

You start with 20 gold pieces. You can never carry more than 100 gold pieces.
"""


@dataclass
class _Section:
    effects: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    exits: list[int] = field(default_factory=list)
    ahead: list[int] = field(default_factory=list)  # Where its further choices may lead.
    needs: str | None = None  # The skill without which its plain exits are closed.
    closed: bool = False  # Its plain exits are for those whom no compulsory choice takes.
    boxes: int = 0


@dataclass
class Planted:
    """The text of a book, and the sections that leave some characters with no way on."""

    text: str
    dead_ends: list[str]


def _holding(flag: str) -> str:
    return (
        f"the codeword {flag}"
        if flag in KEYWORDS or flag in ACTS
        else flag
        if flag in SKILLS
        else f"the {flag}"
    )


def _all_of(flags: list[str]) -> str:
    return " and ".join(map(_holding, flags))


class _Writer:
    def __init__(self, seed: int, size: int) -> None:
        self.random = Random(seed)
        self.sections = {number: _Section() for number in range(1, size + 1)}
        self.linked: set[int] = set()

    def fill(self, number: int, ahead: list[int]) -> None:
        random, section = self.random, self.sections[number]
        section.ahead = ahead
        for odds, words in (
            (0.10, f"Lose {random.randint(1, 3)} Life Points."),
            (0.04, f"Regain {random.randint(2, 6)} Life Points."),
            (0.06, f"Gain {random.randint(1, 20)} gold pieces."),
        ):
            if random.random() < odds:
                section.effects.append(words)
        for _ in range(random.choice((1, 1, 2, 2, 3))):
            unlinked = [target for target in ahead if target not in self.linked]
            is_aimed = unlinked and (random.random() < 0.6 or unlinked[0] == number + 1)
            section.exits.append(unlinked[0] if is_aimed else random.choice(ahead))
            self.linked.add(section.exits[-1])
        if random.random() < 0.2:
            skill = random.choice(SKILLS)
            section.choices.append(f"If you have {skill} and wish to use it, turn to {random.choice(ahead)}.")
            if random.random() < 0.03:
                section.needs = random.choice([other for other in SKILLS if other != skill])
        if random.random() < 0.06:
            section.choices.append(
                f"If you wish to pay {random.randint(1, 20)} gold pieces, turn to {random.choice(ahead)}."
            )

    def give(self, flag: str, number: int) -> None:
        words = (
            f"Write down the codeword {flag}."
            if flag not in THINGS
            else f"Add the {flag} to your possessions."
        )
        self.sections[number].effects.append(words)

    def test(self, flags: list[str], number: int) -> None:
        random, section = self.random, self.sections[number]
        target = random.choice(section.ahead)
        if len(flags) == 1 and flags[0] in THINGS and random.random() < 0.4:
            section.choices.append(
                f"If you have the {flags[0]} and wish to use it, cross it off and turn to {target}."
            )
        elif len(flags) == 1 and random.random() < 0.5:
            section.choices.append(f"If you have {_holding(flags[0])}, turn to {target}.")
            section.closed = True
        else:
            section.choices.append(f"If you have {_all_of(flags)}, you may turn to {target}.")

    def harden(self, flags: list[str], late: list[int]) -> None:
        random = self.random
        for at in range(40):
            section = self.sections[random.choice(late)]
            more = (
                "",
                f" and at least {random.randint(8, 12)} Life Points",
                f" and at least {random.randint(40, 100)} gold pieces",
            )
            needed = _all_of(random.sample(flags, random.randint(3, 8))) + more[at % 3]
            section.choices.append(f"If you have {needed}, you may turn to {random.choice(section.ahead)}.")

    def finale(self, number: int, flags: list[str], each: int) -> None:
        """It takes a skill and `each` flags, in three ways, or another skill and two flags more."""
        random = self.random
        section, win, death = (self.sections[number + at] for at in range(3))
        for skill, count in zip(random.sample(SKILLS, 4), (each, each, each, each + 2), strict=True):
            section.choices.append(
                f"If you have {_all_of([skill, *random.sample(flags, count)])}, turn to {number + 1}."
            )
        section.exits, section.closed = [number + 2], True
        win.effects.append("The gates swing open. You have won.")
        death.effects.append("The gates stay shut. You are dead.")

    def book(self) -> Planted:
        parts = [_INTRODUCTION]
        for number, section in self.sections.items():
            story = " ".join(self.random.sample(_STORY, 3))
            exits = list(dict.fromkeys(section.exits))
            if section.needs:
                ways = [
                    f"If you have {section.needs} and wish to use it, turn to {target}." for target in exits
                ]
            elif section.closed:
                ways = [f"Otherwise, {' or '.join(f'turn to {target}' for target in exits)}."]
            else:
                ways = [f"{_WAYS[at % 3]}, turn to {target}." for at, target in enumerate(exits)]
            heading = f"{number}{' ☐' * section.boxes}"
            parts.append(
                "\n\n".join([heading, " ".join([story, *section.effects]), *section.choices, *ways]) + "\n"
            )
        return Planted(
            "\n".join(parts), [str(number) for number, each in self.sections.items() if each.needs]
        )


def forward_book(seed: int = 1, size: int = 1330, hard: bool = False) -> Planted:
    """Exits go up to 12 sections ahead, and now and then back."""
    writer, last = _Writer(seed, size), size - 2
    random, keywords = writer.random, list(KEYWORDS[:30])
    for number in range(1, last):
        writer.fill(number, list(range(number + 1, min(number + 12, last) + 1)))
        if number > 1 and random.random() < 0.02:
            writer.sections[number].exits.append(max(1, number - random.randint(1, 15)))
    late = list(range(2 * size // 3, last))
    for keyword in keywords:
        for number in random.sample(range(1, size // 3), random.randint(1, 2)):
            writer.give(keyword, number)
        for number in random.sample(late, random.randint(1, 3)):
            writer.test(
                list(dict.fromkeys([keyword, *random.sample(keywords, random.random() < 0.25)])), number
            )
    for thing in THINGS:
        given = random.sample(range(1, 3 * size // 4), random.randint(1, 2))
        for number in given:
            writer.give(thing, number)
        for number in random.sample(range(min(given) + 1, last), random.randint(1, 4)):
            writer.test([thing], number)
    if hard:
        writer.harden([*keywords, *THINGS], late)
    writer.finale(last, keywords, 1)
    return writer.book()


def hub_book(seed: int = 1, hard: bool = False, shared: bool = False) -> Planted:
    """Four acts, each ended by four subquests. With `shared`, each subquest is twice as long and open in two acts."""
    length, count = (40, 24) if shared else (20, 48)
    hubs, counters, curtains, first = [2, 3, 4, 5], [6, 7, 8, 9], [10, 11, 12], 13 + shared
    writer, finale = _Writer(seed, 969), 967
    random, sections = writer.random, writer.sections
    quests = [list(range(start, min(start + length, finale))) for start in range(first, finale, length)]
    acts_of = [(at % 3, at % 3 + 1) if shared else (at // 12,) for at in range(count)]
    for router, targets in ((1, hubs), (13, counters))[: 1 + shared]:
        sections[router].choices = [
            f"If you have the codeword {ACTS[act]}, turn to {targets[act]}." for act in (1, 2, 3)
        ]
        sections[router].exits, sections[router].closed = targets[:1], True
    for act, (counter, after) in enumerate(zip(counters, [*curtains, finale], strict=True)):
        sections[counter].boxes, sections[counter].exits, sections[counter].closed = 3, [after], True
        sections[counter].choices = [
            f"If any of the boxes is empty, put a tick in it and turn to {hubs[act]}."
        ]
        if after != finale:
            sections[after].effects = [f"Erase the codeword {ACTS[act]}."] * bool(act)
            writer.give(ACTS[act + 1] or "", after)
            sections[after].exits = [1]
    for quest, acts in zip(quests, acts_of, strict=True):
        for act in acts:
            sections[hubs[act]].choices.append(
                f"If you have not previously done so, you can follow that lead: turn to {quest[0]}."
            )
        for number in quest[:-1]:
            writer.fill(number, list(range(number + 1, min(number + 5, quest[-1]) + 1)))
        sections[quest[-1]].exits = [13 if shared else counters[acts[0]]]
    flags = [*KEYWORDS, *THINGS[:30]]
    for flag in flags:
        givers = random.sample(range(count), 1 + (random.random() < 0.3))
        for giver in givers:
            writer.give(flag, random.choice(quests[giver][:-1]))
        later = [at for at in range(count) if at not in givers and acts_of[at][-1] >= acts_of[givers[0]][0]]
        for tester in random.sample(later, random.randint(1, 3)):
            needed = dict.fromkeys([flag, *random.sample(flags, random.random() < 0.25)])
            writer.test(list(needed), random.choice(quests[tester][:-1]))
    if hard:
        writer.harden(flags, [number for quest in quests[2 * count // 3 :] for number in quest[:-1]])
    writer.finale(finale, flags, 2)
    return writer.book()
