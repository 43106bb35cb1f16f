"""Compiling only the sections that changed gives just what compiling them all gives."""

import re
import textwrap
from random import Random

import pytest

from benchmarks.prose_books import prose_book
from turnto import read
from turnto.compile import book as compiling
from turnto.compile.book import compile_book
from turnto.compile.builtins import standing_rules

WRITTEN = """\
```rules
life = stat("LIFE", 9, dies="You fall.")
gold = stat("GOLD", 3)
mood = "calm"
steps = 0
carry(2)

@any_time("Rest", only_if=life < 5)
def rest():
    life += 1

def brawl(foe):
    while foe > 0:
        if roll("d6") > 3: foe -= 2
        else: life -= 1
```

## 1

It is dark. `gain("rope")`

`once` To knock, turn to 2.

To wait, turn to 3.

## 2

An owl attacks. `brawl(4)`

`if has("key")` To go in, turn to 4.

Turn to 3.

## 3

It is late. `mood = "cross"`

`if visited(2)` To go back, turn to 1.

Turn to 5.

## 4

It is warm. `visit(7)`

You have won.

## 5

It is cold. `gain("key")` `steps = 2`

`if had("rope")` To climb, turn to 4.

To wait, turn to 6.

## 6

It is over. `assert gold // life < 9`

Turn to 8.

## 7

A pedlar calls. `shop(gold, buy={"lamp": 2}, stock={"lamp": 1})`

## 8

You are dead.
"""
STANDING = WRITTEN.replace(
    "def brawl",
    """\
@every_section
def mend():
    if has("rope") and not has_fight(): life += 1

@every_section
def tire():
    if gold > 8: win()

@when(gold == 0)
def starve():
    life -= 1

@any_time("Sell the rope", only_if=has("rope"))
def sell():
    drop("rope")
    gold += 1

@any_time("Flee", only_if=visited(2))
def flee():
    goto(6)

def brawl""",
)
STORY = "The wind drops, and the reeds stand still."
LATER = "When you next meet a monk, turn to 6."
RULES = [
    *("life -= 2", "brawl(3)", 'gain("rope")', 'drop("key")', 'gain("bell")', "drop_all()", "steps = 7"),
    *('mood = "glad"', "goto(9)", "visit(8)", "unread()", "lfie -= 1", "steps += 1", "if visited(9): win()"),
]
SENTENCES = [
    *("Lose 2 STAMINA.", "You are dead.", "Add the rope to your possessions.", "Note the keyword Yew."),
    *("Gain 3 gold.", "Halve your luck if the moon is out.", "\n\nWOLF SKILL 4 STAMINA 5\n\n"),
]


def edited(text, luck, rules):
    blocks = text.split("\n\n")
    first = next(at for at, block in enumerate(blocks) if block.startswith("## 1"))
    at = luck.choice([at for at in range(first, len(blocks)) if not blocks[at].startswith("#")])
    block, number, rule = blocks[at].strip(), luck.randint(1, 14), luck.choice(rules)
    blocks[at] = luck.choice(
        [
            *[f"{block} {rule}"] * 4,
            f"{block}\n\n{STORY}",
            textwrap.fill(f"{STORY} {STORY}", 30) + f" {block}",
            STORY,
            f"{block} To run, turn to {number}.",
            f"{block}\n\n## {number}\n\n{STORY} Turn to 2.",
            re.sub(r"\d+", str(number), block, count=1),
        ]
    )
    return "\n\n".join(blocks)


def saved(path, text, last=None):
    path.write_text(text, encoding="utf-8")
    book = read(path)
    book.records.update(last.records if last else {})
    return book


def tiers(book):
    return book, book.proved, book.as_read


@pytest.fixture
def compiled_sections(monkeypatch):
    names, compile_section = [], compiling.compile_section
    monkeypatch.setattr(
        compiling,
        "compile_section",
        lambda c, *given: (names.append(given[0].name), compile_section(c, *given)),
    )
    return names


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("text", "rules"),
    [(WRITTEN, [f"`{rule}`" for rule in RULES]), (prose_book(12, seed=4), SENTENCES)],
    ids=["written", "prose"],
)
def test_every_tier_equals_a_cold_compiling_after_random_edits(
    tmp_path, compiled_sections, text, rules, seed
):
    luck, path, spared = Random(seed), tmp_path / "book.md", 0
    last = saved(path, text)
    assert all(one.compiled.program for one in tiers(last))
    for _ in range(12):
        book = saved(path, draft := edited(text, luck, rules), last)
        compiled_sections.clear()
        warm = book.compiled
        spared += len(compiled_sections) < len(book.sections)
        for one in tiers(book):
            cold = compile_book(one.manuscript, one.readings, {})
            assert one.compiled == cold
            assert not cold.program or list(one.program().variables) == list(cold.program.variables)
        if warm.program:  # Otherwise the author takes the edit back.
            text, last = draft, book
    assert spared >= 3


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("\n## 9\n\n", "\n## 9\n\nIt rains.\n\nLose 1 STAMINA.\n\n", {"9"}),
        ("\n## 9\n\n", "\n## 41\n\nIt rains. Turn to 9.\n\n## 9\n\n", {"41"}),
        ("\n## 9\n\n", "\n## 9\n\nOGRE SKILL 8 STAMINA 9\n\n", {"9"}),
    ],
)
def test_only_the_edited_section_is_compiled(tmp_path, compiled_sections, old, new, changed):
    path, text = tmp_path / "book.md", prose_book(40)
    last = saved(path, text)
    assert last.program()
    compiled_sections.clear()
    book = saved(path, text.replace(old, new), last)
    assert book.program()
    assert set(compiled_sections) == changed
    assert book.compiled == compile_book(book.manuscript, book.readings, {})


@pytest.mark.parametrize(
    "answer",
    ['wins = ["9"]', 'deaths = ["9"]', '[links]\n"9" = ["3"]', '[means]\n"9 It rains" = "stamina -= 1"'],
)
def test_only_the_answered_section_is_compiled(write, compiled_sections, answer):
    path = write(prose_book(20).replace("\n## 9\n\n", "\n## 9\n\nIt rains. "))
    last = read(path)
    for text in (answer, ""):
        assert last.program()
        path.with_suffix(".answers.toml").write_text(f"version = 1\n{text}\n", encoding="utf-8")
        compiled_sections.clear()
        book = last.with_answers(read(path).manuscript.answers)
        assert book.program()
        assert set(compiled_sections) == {"9"}
        assert book.compiled == compile_book(book.manuscript, book.readings, {})
        last = book


@pytest.mark.parametrize(
    ("old", "new"),
    [("It is dark.", f"It is dark. {LATER}"), ("It is late.", f"{STORY}\n\nIt is late.")],
    ids=["told sooner", "moved within its section"],
)
def test_every_section_has_the_place_at_which_a_link_for_later_is_now_told(tmp_path, old, new):
    path, text = tmp_path / "book.md", WRITTEN.replace("It is late.", f"It is late. {LATER}")
    last = saved(path, text)
    assert "told:6" in last.program().variables
    book = saved(path, text.replace(old, new), last)
    assert book.compiled == compile_book(book.manuscript, book.readings, {})


@pytest.mark.parametrize("text", [WRITTEN, STANDING, prose_book(30)], ids=["written", "standing", "prose"])
def test_copied_standing_rules_are_as_if_compiled_in_each_section(write, monkeypatch, text):
    book = read(write(text))
    assert book.program()
    monkeypatch.setattr(standing_rules, "copied_if_alike", lambda c, rule, work: work())
    assert book.compiled == compile_book(book.manuscript, book.readings, {})


def test_only_a_book_with_written_rules_needs_its_ranges_to_show_its_mistakes(write):
    assert read(write(prose_book(12))).outline.program is None
    looping = read(write(WRITTEN.replace("`steps = 2`", "`steps += 1`").replace("Turn to 8.", "Turn to 5.")))
    assert "without end" in looping.outline.findings[0].message
