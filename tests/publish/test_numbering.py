"""Numbers, the shuffle, the saved numbering and the copied answers."""

import shutil
from itertools import combinations
from pathlib import Path
from random import Random

import pytest

import turnto
from benchmarks.manuscripts import write_manuscript
from turnto.publish.numbering.saved_files import read_numbers
from turnto.publish.numbering.spread_apart import Scatter
from turnto.publish.refusal import Refused

FROZEN = Path(__file__).parent.parent / "frozen"

PUZZLE = """
1
To look at the dial, turn to 2. To leave, turn to 3.
2
Double the number on the dial and turn to that section. If you cannot, turn to 3.
3
Night falls. Turn to 5.
4
The safe opens. Turn to 7.
5
The wine is heady. Turn to 6.
6
The reeds close over you.
7
Section 5 was the worst of it. Turn to 8.
8
Dawn comes.
"""


def shuffled(book, name="out.md", **options):
    return turnto.publish(book, Path(book).with_name(name), shuffle=True, **options).numbers


def test_named_sections_are_numbered_from_the_start(write, tmp_path):
    book = write("---\nstart: gate\n---\n## top\n`win()`\n\n## gate\n[Climb](#top).\n")
    assert turnto.publish(book, tmp_path / "out.md").numbers == {"gate": "1", "top": "2"}
    assert "[Climb](#2)" in (tmp_path / "out.md").read_text(encoding="utf-8")


def test_a_numbered_book_keeps_its_numbers_and_its_gaps(write, tmp_path):
    book = write("1\nTurn to 5.\n5\nTurn to 9.\n9\nYou have won.\n", "book.txt")
    assert turnto.publish(book, tmp_path / "out.md").numbers == {"1": "1", "5": "5", "9": "9"}


def test_a_seed_gives_one_order_in_every_format_and_another_seed_another(tmp_path):
    orders = []
    for name, seed in (("a.md", 1), ("b.epub", 1), ("c.md", 2)):
        orders.append(shuffled(write_manuscript(tmp_path / f"{name}.txt", 40), name, seed=seed))
    assert orders[0] == orders[1] != orders[2]
    assert sorted(orders[0].values()) == sorted(orders[0])
    assert sum(name != number for name, number in orders[0].items()) > 30


def test_a_shuffle_waits_for_computed_links_to_be_settled(write, run, tmp_path):
    result = run("publish", write(PUZZLE, "book.txt"), "--shuffle", "-o", tmp_path / "out.md")
    assert result.exit_code == 1
    assert "section 2" in result.stderr
    assert "[links]" in result.stderr
    assert not (tmp_path / "out.md").exists()


@pytest.mark.parametrize("seed", range(4))
def test_the_start_pins_and_puzzles_stay(write, seed):
    book = write("---\npinned: [8]\n---\n" + PUZZLE, "book.txt")
    write('[links]\n2 = ["4"]\n', "book.answers.toml")
    numbers = shuffled(book, seed=seed)
    assert [numbers[name] for name in "1248"] == list("1248")


def test_a_later_edition_keeps_its_numbers(tmp_path):
    book = write_manuscript(tmp_path / "book.txt", 40)
    first = shuffled(book, seed=3)
    other = shuffled(book, seed=4)
    book.write_text(book.read_text("utf-8") + "\nOr turn to 41.\n\n41\n\nYou have won.\n", "utf-8")
    assert shuffled(book, "second.docx") == {**other, "41": "41"}
    assert shuffled(book, "third.md", seed=3) == {**first, "41": "41"}


def test_the_first_version_of_the_saved_numbering_still_serves(write, tmp_path):
    book = write("## gate\n[On](#old-wing).\n\n## Old Wing\n[On](#top).\n\n## top\n`win()`\n")
    shutil.copy(FROZEN / "version-1.numbers.toml", tmp_path / "book.numbers.toml")
    assert shuffled(book) == {"gate": "1", "old-wing": "3", "top": "2"}
    assert shuffled(book, seed=0) == {"gate": "1", "old-wing": "2", "top": "3"}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("version = 2", "not version 1"),
        ("version = ", "cannot be read"),
        ("version = 1\nseeds = 3", "cannot be read"),
        ("version = 1\n[seeds.0]\na = 2\nb = 2", "a whole number of its own"),
        ("version = 1\n[seeds.0]\na = 'x'", "a whole number of its own"),
    ],
)
def test_a_damaged_numbering_is_reported(write, text, complaint):
    with pytest.raises(turnto.BookError, match=complaint):
        read_numbers(write(text, "book.numbers.toml"))


@pytest.mark.parametrize("output", ["new.md", "book.md"])
def test_the_answers_are_copied_under_the_new_numbers(write, tmp_path, output):
    book = write(PUZZLE, "book.txt")
    said = 'wins = ["8"]\ndeaths = ["6"]\naccept = ["dead-choice 3 5"]\n[links]\n2 = ["4"]\n'
    said += '[means]\n"3 Night falls. Turn to 5" = ""\n"5 The wine" = "if visited(3): goto(6)"\n'
    answers = write(said, "book.answers.toml")
    numbers = shuffled(book, output, seed=1)
    copy = turnto.read(tmp_path / output).manuscript.answers
    assert numbers["3"] != "3"
    assert (copy.wins, copy.deaths, copy.links) == ((numbers["8"],), (numbers["6"],), {"2": ("4",)})
    assert copy.accept == (f"dead-choice {numbers['3']} {numbers['5']}",)
    assert copy.means[f"{numbers['5']} The wine"] == f"if visited({numbers['3']}): goto({numbers['6']})"
    assert answers.read_text("utf-8") == said


def test_a_missing_section_is_not_given_away_in_a_proof(write, tmp_path):
    book = write("## 1\nTurn to 2, or [hide](#cellar).\n\n## cellar\n`win()`\n")
    assert turnto.publish(book, tmp_path / "out.md", proof=True).numbers["cellar"] == "3"


def test_italian_articles_follow_their_numbers(write, tmp_path):
    sections = "".join(
        f"{n}\nSe vuoi la spada, vai {'all’' if n == 7 else 'al '}{n + 1}.\n" for n in range(1, 10)
    )
    book = write(sections + "10\nHai vinto.\n", "libro.txt")
    shuffled(book, seed=1)
    text = (tmp_path / "out.md").read_text("utf-8")
    assert text.count("all’") == text.count("all’[8]") == 1


def test_a_change_to_the_graph_stops_the_writing(write, tmp_path):
    rules = "```rules\nif chance(50): goto(b)\ngoto(c)\n```\n`print: Toss a coin.`"
    book = write(f"## a\n{rules}\n\n## b\n`win()`\n\n## c\n`win()`\n")
    with pytest.raises(Refused, match="section a would no longer lead to section b"):
        turnto.publish(book, tmp_path / "out.docx")
    assert not (tmp_path / "out.docx").exists()


@pytest.mark.parametrize("seed", range(5))
def test_scattering_leaves_a_spread_between_linked_sections_by_adding_up_what_lies_between(seed):
    luck = Random(seed)
    names = [str(number) for number in range(150)]
    lengths = {name: luck.uniform(0.05, 0.5) for name in names}
    links = {(name, luck.choice(names)) for name in names for _ in range(2)} - {("0", "1"), ("1", "0")}
    order = Scatter(names, {"0"}, lengths, links, seed).order()
    assert order[0] == "0"
    assert sorted(order) == sorted(names)
    for one, other in combinations(range(len(order)), 2):
        if {(order[one], order[other]), (order[other], order[one])} & links:
            assert sum(lengths[name] for name in order[one + 1 : other]) >= 1


def test_another_books_answers_are_not_written_over(write, tmp_path):
    write('wins = ["2"]', "book.answers.toml")
    other = write('deaths = ["7"]', "out.answers.toml")
    for _ in range(2):
        turnto.publish(write("1\nTurn to 2.\n2\nDawn.\n", "book.txt"), tmp_path / "out.epub")
    assert other.read_text() == 'deaths = ["7"]'
    assert turnto.read(tmp_path / "out.epub").manuscript.answers.wins == ("2",)


def test_a_puzzle_whose_answer_the_format_knows_keeps_its_numbers_and_its_secret(write, tmp_path):
    bodies = {
        n: f'<choice idref="sect{n + 1}"><link-text>Turn to {n + 1}</link-text>.</choice>'
        for n in range(1, 9)
    }
    bodies |= {
        3: '<puzzle idref="sect4">If you know the code, turn to that section.</puzzle>',
        9: "<p>Dawn.</p>",
    }
    sections = "".join(
        f'<section class="numbered" id="sect{n}"><meta><title>{n}</title></meta><data>{body}</data></section>'
        for n, body in bodies.items()
    )
    numbers = shuffled(write(f"<gamebook>{sections}</gamebook>", "book.xml"))
    copy = turnto.read(tmp_path / "out.md").manuscript
    assert (numbers["3"], numbers["4"], copy.answers.links) == ("3", "4", {"3": ("4",)})
    assert "4" not in copy.named["3"].body[0].text
