"""A mistake in the rules gives one finding, at its line and column, and never a traceback."""

import random

import pytest

import turnto
from tests.generated import random_book, system_book
from tests.playing import started
from turnto.compile.book import compile_book
from turnto.play.game import Fault
from turnto.program.program import Unread
from turnto.sentences.readings import Readings, Sentence

SETUP = 'life = stat("Life", start=3, high=3)\nsecret = hidden(roll("d2"))\nmoves = counter()\n'


def faults(path):
    return [finding for finding in turnto.check(path, time=0).findings if finding.severity != "note"]


def place_in(text, marker):
    before = text[: text.index(marker)]
    return before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1


@pytest.mark.parametrize(
    ("line", "at", "words"),
    [
        ("Déjà vu. `life -= lief`", "lief", "Did you mean life?"),
        ("`lfie -= 1`", "lfie", "Did you mean life?"),
        ('`say("é" + "é") or gian(rope)`', "gian", "Did you mean gain?"),
        ("- `if lfe > 1` [On](#a)", "lfe", "Did you mean life?"),
        ("You have `{lives}` left.", "lives", "Did you mean life?"),
        ("It hurts. `means: life -= harm`", "harm", "Nothing is called harm"),
        ("`life == 2`", "life ==", "write one ="),
        ("`life = life / 2`", "life / 2", "Write //"),
        ("`life = 0.5`", "0.5", "whole numbers"),
        ('`life = "full"`', 'life = "full"', "holds a number"),
        ("`gain(rope`", "(rope", "do not pair up"),
        ('`life -= roll("2x6")`', 'roll("2x6")', "cannot be read as dice"),
        ('`life -= roll("99999999d6")`', 'roll("9', "too many dice"),
        ("`life = moves`", "moves`", "only be added to"),
        ("`tick()`", "tick()", "no tickbox"),
        ("`if visited(bb)` So.", "visited", "no section bb"),
        ("So. `if life > 1` Then.", "if life", "must come first"),
        ("`else` So.", "else", "no `if` above"),
        ("`while life > 0: say('hm')`", "while", "never ends"),
        ("`while True: life = 3 - life`", "while", "never ends"),
        ("`chance(1, off=3)`", "chance", "Did you mean of?"),
        ("`life = [0] * 10**9`", "[0] *", "may hold"),
        ("`visit(a)`", "visit(a)", "visiting itself"),
        ("`n = stat('N')`", "stat('N')", "before the first section"),
        ("`life = " + "abs(" * 90 + "1" + ")" * 90 + "`", None, "nested"),
        ("`life = " + "(" * 5000 + "1" + ")" * 5000 + "`", None, "nested"),
        ("`life = " + "1 + " * 50_000 + "1`", None, "nested"),
        ("`import os`", "import", "cannot import"),
        ("`open('secrets.txt')`", "open", "no function called open"),
        ("`__import__('os').system('true')`", "__import__", "cannot be called"),
        ("`life = life.__class__`", "life.__", "has no __class__"),
        ("`eval('1')`", "eval", "no function called eval"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_in_a_section(write, line, at, words):
    text = f"```rules\n{SETUP}```\n\n## a\nFirst line,\nsecond line.\n\n{line}\n\n[On](#b)\n\n## b\n`win()`\n"
    (finding,) = faults(write(text))
    assert (finding.code, finding.section) == ("rule-error", "a")
    assert words in finding.message
    if at:
        assert (finding.place.line, finding.place.column) == place_in(text, at)


@pytest.mark.parametrize(
    ("rules", "at", "words"),
    [
        ("def f():\n    f()\nf()", "f()\nf()", "calls itself"),
        ("def never_called():\n    return lif", "lif\n", "Did you mean life?"),
        ("LIMIT = 3\nmost = LIMT", "LIMT", "Did you mean LIMIT?"),
        ("def f():\nreturn 1", "return", "must be indented"),
        ("gold = stat('gold', strat=3)", "gold =", "Did you mean start?"),
        ("n = 0\nwhile chance(50):\n    n += 1", "n = 0", "n: range(0, 100)"),
        ("@player\ndef cheat(choices):\n    return choices[secret]", "secret]", "hidden"),
        (
            "def peek():\n    return secret\n@player\ndef cheat(choices):\n    return choices[peek()]",
            "secret\n",
            "hidden",
        ),
        (
            "@player\ndef cheat(choices):\n    life = 3\n    return choices[0]",
            "life = 3\n",
            "cannot change Life",
        ),
        ("@player\ndef lazy(choices):\n    return 1", "def lazy", "must return one of the choices"),
        ("s = build(1, of=[CHARMS])\ncharacter('X', skills=[CHRAMS])", "character", "Did you mean CHARMS?"),
    ],
)
def test_a_mistake_in_the_setup(write, rules, at, words):
    text = f"```rules\n{SETUP}{rules}\n```\n\n## a\n`life -= 1`\n\n- [On](#b)\n- [Up](#b)\n\n## b\n`win()`\n"
    (finding,) = faults(write(text))
    assert (finding.code, words in finding.message) == ("rule-error", True), finding.message
    assert (finding.place.line, finding.place.column) == place_in(text, at)


def test_a_broken_declaration_is_not_reported_again_at_each_use(write):
    text = (
        "```rules\ngold = stat(oops)\n```\n## a\n`gold += 1` `{gold}` `goto(b)`\n## b\n`if gold > 1` `win()`"
    )
    assert [finding.place.line for finding in faults(write(text))] == [2]


def test_a_mistake_before_the_win_does_not_hide_it(write):
    assert [finding.code for finding in turnto.check(write("## a\n`oops(); win()`")).findings] == [
        "rule-error"
    ]


def test_sections_that_only_goto_each_other_are_an_error_and_no_trap(write):
    findings = turnto.check(
        write("## a\n[In](#b) or [out](#d)\n## b\n`goto(c)`\n## c\n`goto(b)`\n## d\n`win()`")
    ).findings
    assert [finding.code for finding in findings if finding.severity != "note"] == ["rule-error"]


def test_each_section_reports_its_own_mistake(write):
    assert [
        finding.section for finding in faults(write("## a\n`x += 1` [On](#b)\n## b\n`y += 1` `win()`"))
    ] == ["a", "b"]


def test_a_book_with_a_mistake_is_refused_with_its_place(write, run):
    result = run("play", write("## a\nSo. `gian(rope)` `win()`"), "--plain")
    assert (result.exit_code, "book.md:2:6: There is no function called gian" in result.stderr) == (2, True)


@pytest.mark.parametrize("reading", ["life -= (", "life -= nothing"])
def test_a_reading_that_cannot_be_compiled_is_unread_and_no_error(write, reading):
    manuscript = turnto.read(write("1\nIt stings.\n\n2\nYou have won.", "book.txt")).manuscript
    compiled = compile_book(manuscript, Readings({"1": ((Sentence(0, 10, "rule", reading),),)}), {})
    assert [(finding.code, finding.quote) for finding in compiled.findings] == [("unread", "It stings.")]
    assert any(isinstance(block.end, Unread) for block in compiled.program.blocks)


def test_curly_quotes_are_taken_as_straight_ones(write):
    assert not faults(write('## a\n`say(“Go on”)` `say("She said “go”.")` `win(‘Done’)`'))


@pytest.mark.slow
def test_calls_that_double_at_every_level_are_refused(write):
    functions = "".join(f"def f{n}():\n    f{n + 1}()\n    f{n + 1}()\n" for n in range(40))
    (finding,) = faults(
        write(f"```rules\n{functions}def f40():\n    pass\n```\n## a\n`f0()` [On](#b)\n## b\n`f0()` `win()`")
    )
    assert "steps" in finding.message


def test_an_expression_that_doubles_at_every_level_stays_small(write):
    game = started(write("## a\n`n = roll('d6')` `say(" + "abs(" * 40 + "n - 3" + ")" * 41 + "` `win()`"))
    assert game.pause.outcome == "win"


@pytest.mark.parametrize(
    ("rules", "cause"),
    [("while n > 0:\n    n = 3 - n", "repeats"), ("while chance(100):\n    pass", "step limit")],
)
def test_an_endless_loop_that_the_compiler_cannot_see_is_stopped_in_play(write, rules, cause):
    game = started(write(f"```rules\nn: range(4) = 1\n```\n## a\n```rules\n{rules}\nwin()\n```"))
    assert isinstance(game.pause, Fault) and game.pause.cause == cause


@pytest.mark.parametrize("maker", [random_book, system_book])
@pytest.mark.parametrize("seed", range(80))
@pytest.mark.slow
def test_a_damaged_book_compiles_or_is_refused_in_words(write, maker, seed):
    rng = random.Random(seed)
    text = maker(seed)
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(text)), rng.randrange(len(text))
        patch = rng.choice(["", text[other : other + rng.randint(1, 12)], rng.choice("()[]{}`\"',.:=-0\n")])
        text = text[:at] + patch + text[at + rng.randint(0, 6) :]
    try:
        compiled = turnto.read(write(text)).compiled
    except turnto.BookError as error:
        assert "book.md" in str(error)
    else:
        assert (compiled.program is None) == any(
            finding.code == "rule-error" for finding in compiled.findings
        )
