"""Written rules, as they are printed."""

import pytest

import turnto
from tests.generated import random_book
from turnto.publish.refusal import Refused

SETUP = '''
```rules
toll = parameter(5)
life = stat("Life Points", start=6, high=6, dies="You die.")
gold = stat("gold", start=4)
skills = build(1, of=[AGILITY, CHARMS])
keywords(Heron)
group(weapons, of=[sword, bow])
act = 1
alarm = False
doors = [0, 0]
moves = counter()
JUMPS = {1: 38, 4: 14}
HOME = "top"

def pay(price):
    gold -= price

def flee(where):
    life -= 1
    goto(where)

def fight(foe, skill, stamina, damage=2, rounds=0):
    """print: {foe} SKILL {skill} STAMINA {stamina}
    Each of its hits costs you {damage} Life Points."""
    life -= damage

def lucky():
    """print: Test your Luck.
    you are Lucky / you are Unlucky"""
    return chance(50)

def meddle():
    act, alarm, doors[0] = 2, True, 1
```
'''


def book(section):
    return f"{SETUP}\n## 1\n{section}\n\n[On](#top).\n\n## top\n`meddle()` `gain(rope, sword)` `win()`\n"


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("life -= 1", "Lose 1 Life Point."),
        ("life += -2", "Lose 2 Life Points."),
        ("pay(toll + 1)", "Lose 6 gold."),
        ("act += 1", "Add 1 to your Act."),
        ("life = life.start", "Restore your Life Points to their starting value."),
        ("life -= roll('2d6')", "Roll two dice and lose that many Life Points."),
        (
            "gold = roll('4d6kh3+1')",
            "Roll four dice (keeping the highest three) and add 1: this is your gold.",
        ),
        ("life -= 0 if has(CHARMS) else 2", "If you do not have CHARMS, lose 2 Life Points."),
        ("gain(rope, Heron)", "Add the rope to your possessions. Note the keyword Heron."),
        ("drop(weapons)", "Cross off the sword. Cross off the bow."),
        ("alarm = False", "Erase the keyword Alarm."),
        ("doors[1] = gold", "Set your Doors 1 to your gold."),
        ("gold = JUMPS[act]", "Set your gold to the entry for your Act in the table “Jumps”."),
        ("if gold > toll: gold -= 1", "If your gold is 6 or more, lose 1 gold."),
        ("if not 2 < life: gold += 1", "If your Life Points are 2 or less, gain 1 gold."),
        (
            "if not (has(rope) and alarm): act = 2",
            "If you do not have the rope or you do not have the keyword Alarm, set your Act to 2.",
        ),
        ("if chance(50): goto(HOME)", "Roll one die. If you roll 3 or less, turn to 2 at once."),
        (
            "if not chance(30): flee('top')",
            "Roll one ten-sided die. If you roll 4 or more, lose 1 Life Point and turn to 2 at once.",
        ),
        ("if not lucky(): lose('You fall')", "Test your Luck."),
        ("if toll > 9: life -= 1", "On: turn to 2."),
        ("moves += 1; assert act > 0", "On: turn to 2."),
        ("fight('eel', 6, 9)", "Eel SKILL 6 STAMINA 9"),
        ("life -= 1` `print: It stings.", "It stings."),
        ("if alarm: goto(top)` `print: If it rings, turn to {top}.", "If it rings, turn to 2."),
    ],
)
def test_a_rule_is_put_into_words(printed, rule, words):
    assert printed(book(f"`{rule}`"))["1"][0] == words


def test_the_setup_is_put_into_words_with_a_sheet_and_keywords(printed):
    front = " ".join(printed(book("`gain(Heron)`"), settings={"gold": "9"})[""])
    assert "You start with 6 Life Points." in front
    assert "If your Life Points fall to 0, you die." in front
    assert "Your gold starts at 9." in front
    assert "Choose one of these skills: AGILITY and CHARMS." in front
    assert all(
        words in front for words in ("Character Sheet", "Possessions", "Doors 1", "☐ Alarm", "☐ Heron")
    )


def test_a_choice_has_its_condition_and_its_cost_before_its_number(printed):
    section = "- `if gold >= toll` [Pay him](#top). `gold -= toll`\n- `else` [Beg!](#top)"
    assert printed(book(section), settings={"toll": "3"})["1"][:2] == [
        "Pay him: if your gold is 3 or more, you may lose 3 gold and turn to 2.",
        "Beg! If your gold is 2 or less, you may turn to 2.",
    ]


def test_a_rule_after_a_link_is_printed_before_its_number(printed):
    assert printed(book("They [drag you off](#top), roughly. `life -= 1`"))["1"][0] == (
        "They drag you off, roughly: lose 1 Life Point and turn to 2."
    )


def test_a_test_that_costs_something_is_made_only_if_those_above_it_fail(printed):
    section = "`if has(rope)` You swing. `drop(rope)`\n\n`elif lucky()` You leap.\n\n`else` You fall."
    assert printed(book(section))["1"][:4] == [
        "If you have the rope: You swing. Cross off the rope.",
        "Otherwise: Test your Luck.",
        "If you are Lucky: You leap.",
        "Otherwise: You fall.",
    ]


def test_one_once_is_a_tickbox_and_more_are_keywords(printed, tmp_path):
    assert (
        printed(book("`once` A crust."))["1"][0] == "If the box above is empty: A crust. Tick the box above."
    )
    assert turnto.read(tmp_path / "printed.epub").manuscript.sections[0].tickboxes == 1
    assert printed(book("`once` An alder.\n\n- `once` [Dig](#1)"))["1"][:2] == [
        "If you do not have the keyword Anvil: An alder. Note the keyword Anvil.",
        "Dig: if you do not have the keyword Arbour, you may note the keyword Arbour and turn to 1.",
    ]


def test_a_visit_is_remembered_by_a_keyword_only_once_the_reader_leaves(printed):
    assert printed(book("`if visited(top)` Again."))["2"][0] == "Note the keyword Alder."
    assert printed(book("`if visited(1)` Again."))["1"] == [
        "If you have the keyword Alder: Again.",
        "On: note the keyword Alder and turn to 2.",
    ]


def test_a_long_function_is_set_out_once_in_the_front(printed):
    brawl = """def brawl(foe):
    while foe > 0:
        match choose():
            case "Strike":
                if chance(60 if has(sword) else 40):
                    foe -= 1
                else:
                    life -= 2
            case "Bribe" if gold > 0:
                gold -= 1
                foe = 0

def meddle"""
    lines = printed(book("`brawl(3)` `brawl(1)`").replace("def meddle", brawl))
    assert (
        lines["1"][0] == "Follow the rule “Brawl” (with Foe at 3). Follow the rule “Brawl” (with Foe at 1)."
    )
    steps = lines[""][lines[""].index("The rule “Brawl”") + 1 :]
    assert steps[:4] == [
        "Repeat this for as long as Foe is 1 or more:",
        "Choose one:",
        "Strike: Roll one ten-sided die. If you roll 4 or less (6 or less if you have the sword), "
        "subtract 1 from Foe. Otherwise, lose 2 Life Points.",
        "Bribe (only if your gold is 1 or more): Lose 1 gold. Set Foe to 0.",
    ]


def test_words_for_a_function_leave_out_what_the_call_does(printed):
    assert (
        printed(book("`fight('eel', 6, 9, damage=3)`"))["1"][1] == "Each of its hits costs you 3 Life Points."
    )
    with pytest.raises(Refused, match="say nothing of its rounds"):
        printed(book("`fight('eel', 6, 9, rounds=3)`"))


def test_a_fenced_block_takes_the_words_after_it(printed):
    section = "```rules\ngold = mix(gold, below=4)\n```\n`print: Count again.` It rains."
    assert printed(book(section))["1"][:2] == ["Count again.", "It rains."]


def test_a_rule_that_cannot_be_spelt_out_is_named_and_a_sentence_is_asked_for(write, run, tmp_path):
    path = write(book("`gold = mix(gold, below=4)`"))
    result = run("publish", path, "-o", tmp_path / "out.pdf")
    line = path.read_text().splitlines().index("`gold = mix(gold, below=4)`") + 1
    assert result.exit_code == 1
    assert f"book.md:{line}: in section 1, `gold = mix(gold, below=4)`" in result.stderr
    assert "`print:" in result.stderr
    assert not (tmp_path / "out.pdf").exists()
    assert run("publish", path, "-o", tmp_path / "out.pdf", "--proof").exit_code == 0


def test_english_is_never_put_into_a_book_in_another_language(printed):
    with pytest.raises(Refused, match="only in English"):
        printed(book("`life -= 1`"), language="it")


def test_a_board_game_is_refused_in_print_and_published_as_a_page(run, tmp_path):
    refusal = run("publish", "lyre", "-o", tmp_path / "out.pdf")
    assert refusal.exit_code == 1
    assert ".html" in refusal.stderr
    assert run("publish", "lyre", "-o", tmp_path / "out.html").exit_code == 0


def test_rules_that_name_sections_are_renumbered(write, tmp_path):
    rules = "`if visited(“top”)` Née. `say('goto(top) é'); flee(where='top')`\n\n`if alarm: goto(HOME)`"
    turnto.publish(write(book(rules)), tmp_path / "out.md")
    text = (tmp_path / "out.md").read_text("utf-8")
    assert "`if visited(2)` Née. `say('goto(top) é'); flee(where=2)`\n\n`if alarm: goto(2)`" in text


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.slow
def test_generated_books_of_rules_keep_their_graph(same_graph, write, tmp_path, seed):
    text = random_book(seed)
    same_graph(write(text), tmp_path / "out.md", shuffle=True)
    if "mix(" not in text and "unread(" not in text:
        same_graph(write(text), tmp_path / "out.epub", shuffle=True)
