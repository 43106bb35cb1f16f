"""What the studio tells of a save before compiling it is what a cold check tells."""

import asyncio
import json
import pickle
import re
import textwrap
from random import Random

import pytest

from benchmarks.prose_books import prose_book
from turnto import check, read
from turnto.read.linking.remembered import forget_all
from turnto.sentences import remembered
from turnto.studio import watcher
from turnto.studio.changes import identity
from turnto.studio.edits.differences import differences
from turnto.studio.edits.for_worker import with_rules
from turnto.studio.edits.kept_proofs import kept_findings, kept_report
from turnto.studio.edits.sure_links import sure_links
from turnto.studio.open_book import Subject

STORY = "The wind drops, and the reeds stand still."
WRITTEN = """\
```rules
life = stat("LIFE", 3)
```

## 1

It is dark.

`life -= 1` To knock, turn to 2.

`if has("key")` To go in, turn to 3.

## 2

Is the owl watching you?

```rules
if unread():
    goto(4)
```

It is late.

Turn to 5.

## 3

It is warm.

You have won.

## 4

It is bright.

`win()`

## 5

It is cold.

`if has("rope")` To climb, turn to 3.

To wait, turn to 6.

## 6

It is over.

You are dead.

## 7

Nobody comes here.

Turn to 1.
"""
FORKED = """\
You start with 9 STAMINA and 2 gold. If your STAMINA falls to 0, you die.

## 1

To go left, turn to 2. To go right, turn to 3.

## 2

The left way.

If you have 20 gold or more, turn to 4. Otherwise, turn to 5.

## 3

The right way.

If you have 30 gold or more, turn to 4. Otherwise, turn to 6.

## 4

You have won.

## 5

You find 1 gold.

You slip and lose 1 STAMINA.

To go in, turn to 4.

## 6

To climb, turn to 4.

To wait, turn to 5.
"""


def edited(text, luck):
    blocks = text.split("\n\n")
    first = next(at for at, block in enumerate(blocks) if block.startswith("## 1"))
    at = luck.choice([at for at in range(first, len(blocks)) if not blocks[at].startswith(("#", "```"))])
    block, number = blocks[at].strip(), luck.randint(1, 12)
    blocks[at] = luck.choice(
        [
            *[f"{STORY} {block}", textwrap.fill(f"{block} {STORY} {STORY}", 30)] * 3,
            STORY,
            f"{block}\n\n{STORY}",
            block.replace("To ", "If you wish to ").replace("Turn to", "Now turn to"),
            f"{block} Lose 2 STAMINA.",
            f"{block} You are dead.",
            f"{block} `goto({number})`",
            f"{block} To run, turn to {number}.",
            f"{block}\n\n## {number % 7 + 1}\n\n{STORY}",
            f"Roll one die.\n\n1-3 {number}\n\n4-6 {number + 1}",
            re.sub(r"(?<=urn to )\d+", str(number), block),
        ]
    )
    return "\n\n".join(blocks)


def saved(path, text):
    path.write_text(text, encoding="utf-8")
    return read(path)


def cold(path):
    forget_all()
    remembered.forget_all()
    return read(path)


def kept_of(book, first, report):
    edit = differences(first, book)
    return edit and kept_report(book, first, report, edit)


@pytest.mark.parametrize("text", [WRITTEN, prose_book(8)], ids=["written", "prose"])
def test_a_kept_report_equals_a_cold_one_after_random_edits(tmp_path, text):
    luck, path, kept = Random(1), tmp_path / "book.md", 0
    first = saved(path, text)
    report = check(first)
    for _ in range(20):
        book = saved(path, edited(text, luck))
        if warm := kept_of(book, first, report):
            assert "compiled" not in vars(book)
            assert warm == check(cold(path))
            text, first, report, kept = path.read_text(encoding="utf-8"), book, warm, kept + 1
    assert 2 <= kept < 20


@pytest.mark.parametrize("text", [WRITTEN, prose_book(8)], ids=["written", "prose"])
def test_the_first_findings_are_neither_withdrawn_nor_incomplete_after_random_edits(tmp_path, text):
    luck, path, seen = Random(2), tmp_path / "book.md", set()
    last = saved(path, text)
    for _ in range(20):
        book = saved(path, edited(edited(text, luck), luck))
        links = sure_links(book, last)
        assert "draft" not in vars(book)
        whole = check(cold(path), time=0)
        assert book.manuscript == whole.manuscript
        by_rule = {
            (name, way.target) for name, rules in book.compiled.rule_ways.items() for way in rules.ways
        }
        sure = set(map(identity, links.findings))
        assert sure <= set(map(identity, whole.findings))
        assert sure >= {
            identity(one)
            for one in whole.findings
            if links.settles(one) and (one.section, one.target) not in by_rule
        }
        last, seen = book, seen | {one.code for one in links.findings}
    assert {"missing-section", "duplicate-section"} <= seen


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Is the owl watching you?", "Is the cat watching you?"),  # A premise quotes it.
        ("Nobody comes here.", "No one comes here."),  # A finding quotes it.
        ("It is cold.", "It is cold. You find a rope. Add the rope to your possessions."),
    ],
)
def test_proofs_are_not_kept_through_an_edit_that_shows_in_them(tmp_path, old, new):
    first = saved(tmp_path / "book.md", WRITTEN)
    report = check(first)
    assert kept_of(saved(tmp_path / "book.md", WRITTEN.replace(old, new)), first, report) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("To go in, turn to 4.", "It rains.\n\nTo go in, turn to 4."),
        ("You slip and lose 1 STAMINA.", "You slip on the stair and lose 1 STAMINA."),
        ("To wait, turn to 5.", "It is late. If you would rather wait, turn to 5."),
    ],
)
def test_proofs_are_kept_through_a_rewording_of_a_rule_or_a_choice(tmp_path, old, new):
    first = saved(tmp_path / "book.md", FORKED)
    book = saved(tmp_path / "book.md", FORKED.replace(old, new))
    assert kept_of(book, first, check(first)) == check(cold(tmp_path / "book.md"))


def test_findings_that_no_changed_section_leads_to_are_kept(tmp_path):
    first = saved(tmp_path / "book.md", FORKED)
    report = check(first)
    assert [one.section for one in report.findings if one.code == "dead-choice"] == ["2", "3"]
    book = saved(tmp_path / "book.md", FORKED.replace("The left way.", "It rains.\n\nGain 50 gold."))
    [kept] = kept_findings(book, first, report, differences(first, book))
    [found] = [one for one in check(cold(tmp_path / "book.md")).findings if one.section == "3"]
    assert (kept.section, kept.place, kept.message) == ("3", found.place, found.message)


def test_a_finding_is_not_kept_when_a_section_that_is_visited_on_the_way_changes(tmp_path):
    text = (
        '## 1\n\n`visit(4)` Turn to 2.\n\n## 2\n\n`if has("key")` To go in, turn to 3.\n\nTo wait, turn to 3.\n\n'
        '## 3\n\n`gain("key")` You have won.\n\n## 4\n\nA pedlar calls.\n'
    )
    first = saved(tmp_path / "book.md", text)
    report = check(first)
    assert [one.section for one in report.findings if one.code == "dead-choice"] == ["2"]
    book = saved(tmp_path / "book.md", text.replace("calls.", 'calls. `gain("key")`'))
    assert not kept_findings(book, first, report, differences(first, book))


def test_kept_findings_are_among_a_cold_checks_after_random_edits(tmp_path):
    luck, path, count = Random(3), tmp_path / "book.md", 0
    first = saved(path, FORKED)
    report = check(first)
    for _ in range(20):
        book = saved(path, edited(FORKED, luck))
        edit = differences(first, book)
        if kept := edit and kept_findings(book, first, report, edit):
            found = {(identity(one), one.place) for one in check(cold(path)).findings}
            assert {(identity(one), one.place) for one in kept} <= found
            count += 1
    assert count >= 5


def test_the_sentences_are_read_as_if_cold_after_random_edits(tmp_path):
    luck, path, text = Random(4), tmp_path / "book.md", prose_book(30)

    def tiers(book):
        return book.tiers.shown, book.tiers.proved, book.tiers.as_read, book.tiers.assumptions

    tiers(saved(path, text))
    for _ in range(10):
        text = edited(text, luck)
        assert tiers(saved(path, text)) == tiers(cold(path))


def test_a_worker_is_sent_the_rules_and_finds_the_same(tmp_path):
    book = saved(tmp_path / "book.md", prose_book(8))
    sent = pickle.loads(pickle.dumps(with_rules(book)))
    assert check(sent) == check(book)
    assert "draft" not in vars(sent)
    assert not sent.records


def test_a_save_shows_its_links_first_and_story_keeps_its_proofs(tmp_path, monkeypatch):
    monkeypatch.setattr(watcher, "_LONG_BOOK", 1)
    monkeypatch.setattr(watcher, "note_opened", lambda *paths: None)
    monkeypatch.setattr(watcher.Desk, "_apart", _proving_here)
    monkeypatch.setattr(watcher, "Worker", lambda: None)
    path, desk, posts = tmp_path / "book.md", watcher.Desk(tmp_path), []
    monkeypatch.setattr(desk.board, "post", lambda **parts: posts.append(json.loads(json.dumps(parts))))

    async def checks_after(text, taking_up):
        posts.clear()
        path.write_text(text, encoding="utf-8")
        await taking_up
        await desk._analysis
        return [post["check"] for post in posts if "check" in post]

    async def saves():
        *_, proved = await checks_after(WRITTEN, desk.open(Subject("watched", path.name, path)))
        _, kept, *rest = await checks_after(WRITTEN.replace("It is dark.", "It is dim."), desk.refresh())
        assert proved["proved"]
        assert all(one == proved for one in (kept, *rest))
        first, *_, final = await checks_after(WRITTEN.replace("Turn to 5.", "Turn to 50."), desk.refresh())
        assert [one["code"] for one in first["findings"] if not one["waiting"]] == ["missing-section"]
        assert first["mended"] == []
        assert not any(one["waiting"] for one in final["findings"])

    asyncio.run(saves())
    desk.close()


async def _proving_here(desk, job, book, proves):
    if proves:
        yield "proofs", watcher.jobs.proved_parts(check(book))
