"""Links and endings, as people write them."""

from pathlib import Path

import pytest

from turnto.errors import BookError
from turnto.manuscript.text import Paragraph
from turnto.read.document.document import Document, Heading
from turnto.read.language import languages, phrases_of
from turnto.read.manuscript import read_manuscript
from turnto.read.sections.structure import manuscript_of


def section(words, language="en", scanned=False):
    """Section 1 of a book that has sections 1 to 12."""
    parts = [Heading(Paragraph("1"), 2), *map(Paragraph, words.split("\n"))]
    for number in range(2, 13):
        parts += [Heading(Paragraph(str(number)), 2), Paragraph("Nothing.")]
    return manuscript_of(Document(tuple(parts), scanned=scanned), Path("book.txt"), language).sections[0]


def targets(words, language="en"):
    found = list(section(words, language).links())
    assert all(paragraph.text[link.start : link.end] == link.target for paragraph, link in found)
    return " ".join(link.target for _, link in found)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Turn to 58.", "58"),
        ("TURN TO 58", "58"),
        ("Turn to58.", "58"),
        ("Turn to #58, or go to §59.", "58 59"),
        ("Turn 8.", "8"),
        ("Leave by going to 58.", "58"),
        ("Turn immediately to paragraph number 58.", "58"),
        ("Turn to page 58.", "58"),
        ("Turn to [58].", "58"),
        ("Row across → 58", "58"),
        ("Either turn to 4 or 5.", "4 5"),
        ("Turn to 4, 5 or 6.", "4 5 6"),
        ("Turn to 4 if it rains, 5 if it snows, or 6 if it is fine.", "4 5 6"),
        ("On 1-3 turn to 5, on 4-6 turn to 86.", "5 86"),
        ("On a 1, turn to 5, 2 or 3, turn to 6.", "5 6"),
        ("Will you knock (4), or wait (5)?", "4 5"),
        ("You may climb (4) or turn to 5.", "4 5"),
        ("Turn to 4, or see section 5 first.", "4 5"),
        ("Take the left door 4\nTake the right door 5", "4 5"),
        ("Turn to\n7", "7"),
        ("If you fight, turn to 7; if you run, to 8.", "7 8"),
        ("If you win, turn to 7. If not, 8.", "7 8"),
        ("Turn to 7 to fight or 8 to flee.", "7 8"),
        ("Turn to either 7 or 8.", "7 8"),
        ("Turn, with a heavy heart, to 7. Or turn quietly to 8. Or turn to 9.", "7 8 9"),
        ("Turn to <7>, or turn to '8', or turn to 9.", "7 8 9"),
        ("If you win, turn to 0.", "0"),
        ("Turn to 1888.", "1888"),
        ("If he hits you turn to 7 unless you duck.", "7"),
        ("Turn to 7. If you roll 4, 5, or 6, turn to 8.", "7 8"),
        ("Turn to 4 STAMINA is restored there.", "4"),
    ],
)
def test_a_link_is_found(words, expected):
    assert targets(words) == expected


@pytest.mark.parametrize(
    "words",
    [
        "Return to step 1.",
        "You turn to 3 guards.",
        "You go to 3 different shops.",
        "Your SKILL will go back to 12.",
        "Should your points go to 0, you faint.",
        "The legends go back to 1066.",
        "He had nobody to turn to.",
        "Whom will you turn to?",
        "Your STAMINA will return to 12.",
        "Go to 5 feet from the edge.",
        "The hands turn to 12 o'clock.",
        "Go to 10 Cable Street.",
        "Go to 3.5 on the dial, then go to 10:30, then go to 1,000.",
        "Go to the 3rd floor, and turn to 2d6.",
        "He sells a Lamp (2) and a Rope (4), if you can meet his prices.",
        "If you have a Dagger (2), so much the better.",
        "The map is on page 8.",
        "The levers are numbered from 1 to 12.",
        "The key bears the number 7.",
        "EEL SKILL 6 STAMINA 9",
        "`say('turn to 5')`",
        "``turn to 5``",
    ],
)
def test_other_numbers_are_not_links(words):
    assert targets(f"{words}\nTurn to 2.") == "2"


@pytest.mark.parametrize("words", ["EEL SKILL 6 STAMINA 9", "The key bears a 7.", "You have 3 coins"])
def test_a_section_with_no_link_is_not_given_one(words):
    assert targets(words) == ""


@pytest.mark.parametrize(
    ("language", "words", "expected"),
    [
        ("fr", "Vous avez rendez-vous à 10h30. Revenez au 14 juillet. Rendez-vous au 8.", "8"),
        ("it", "La tua Resistenza torna a 20, per ora. Vai al 9.", "9"),
        ("it", "Se ottieni 7 o più vai all’8, altrimenti ti trovi al 9. Oppure raggiungi il 70.", "8 9 70"),
        ("fr", "Rendez-vous au 7, fuyez en vous rendant au 8, ou retournez au paragraphe 90.", "7 8 90"),
        ("es", "Si sacas un 5 o superior al 5, pasa al 7. Si no, ve a la sección 80.", "7 80"),
        ("de", "Lies weiter bei 7. Sonst gehe zu Abschnitt 80, oder lies bei 9 weiter.", "7 80 9"),
    ],
)
def test_other_languages_are_recognised_and_read(write, language, words, expected):
    assert targets(words, language) == expected
    assert read_manuscript(write(f"1\n{words}\n", "book.txt")).language == language


@pytest.mark.parametrize(
    ("language", "death", "win"),
    [
        ("it", "Qui finisce la tua avventura.", "Hai vinto!"),
        ("fr", "Votre aventure s’achève ici.", "Vous avez gagné !"),
        ("es", "Aquí acaba tu aventura.", "¡Has ganado!"),
        ("de", "Dein Abenteuer endet hier.", "Du hast gewonnen!"),
    ],
)
def test_endings_are_told_in_other_languages(language, death, win):
    assert (section(death, language).ending, section(win, language).ending) == ("lose", "win")


@pytest.mark.parametrize("language", languages())
def test_every_language_has_every_list(language):
    phrases = phrases_of(language)
    assert phrases.lists.keys() == phrases_of("en").lists.keys()
    assert not any(
        phrases.forwards(name).match("") or phrases.backwards(name).match("") for name in phrases.lists
    )


@pytest.mark.parametrize(
    ("words", "kind", "target", "book"),
    [
        ("When you are next offered soup, turn to 6.", "later", "6", None),
        ("You may flee at any time by turning to 6.", "plain", "6", None),
        ("Halve the number on the tag and turn to that section.", "computed", "", None),
        ("Add 20 to the paragraph you are reading.", "computed", "", None),
        ("Go back to the number you noted.", "return", "", None),
        ("Turn to 6 in The Amber Coast.", "elsewhere", "6", "The Amber Coast"),
        ("Turn to section 1 of Book 2.", "elsewhere", "1", "Book 2"),
        ("Ride north: The Amber Coast 200.", "elsewhere", "200", "The Amber Coast"),
        ("Turn to 6 in the morning.", "plain", "6", None),
        ("Turn to XX.", "plain", "", None),
        ("If you win, turn to .", "plain", "", None),
        ("If you win, turn to ?.", "plain", "", None),
        ("If you win, turn to X.", "plain", "", None),
        ("If you win, turn to [ ].", "plain", "", None),
        ("Turn to Error! Reference source not found..", "plain", "", None),
        ("If you have the key (12), turn to 8.", "plain", "8", None),
        ("If you know the answer, turn to it now.", "computed", "", None),
        ("Turn to Book 2, section 200.", "elsewhere", "200", "Book 2"),
    ],
)
def test_a_link_has_its_kind(words, kind, target, book):
    assert [(link.kind, link.target, link.book) for _, link in section(words).links()] == [
        (kind, target, book)
    ]


def test_damage_is_mended_in_the_text_and_noted(write):
    book = read_manuscript(
        write("1\nTum to l0, or tu rn\nlo 2.\n\n2\nTurn to IO.\n\n1O\nTHE END", "book.txt")
    )
    assert book.sections[0].body[0].text == "Turn to 10, or turn to 2."
    assert [(link.target, link.repaired) for _, link in book.sections[0].links()] == [
        ("10", True),
        ("2", False),
    ]
    assert {(repair.found, repair.read_as, repair.place.line) for repair in book.repairs} == {
        ("Tum to", "Turn to", 2),
        ("l0", "10", 2),
        ("tu rn lo", "turn to", 2),
        ("IO", "10", 6),
        ("1O", "10", 8),
    }


def scan(*sections):
    parts = [part for name, words in sections for part in (Heading(Paragraph(name), 2), Paragraph(words))]
    return manuscript_of(Document(tuple(parts), scanned=True), Path("scan.pdf"))


def test_a_scans_missing_target_becomes_the_one_orphan_a_digit_away():
    book = scan(("1", "Turn to 83, or turn to 2."), ("2", "THE END"), ("33", "THE END"))
    assert book.sections[0].body[0].text == "Turn to 33, or turn to 2."
    assert [(repair.found, repair.read_as, repair.section) for repair in book.repairs] == [("83", "33", "1")]


def test_a_scans_missing_target_stays_in_doubt_if_two_orphans_fit():
    book = scan(("1", "Turn to 83."), ("33", "THE END"), ("88", "THE END"))
    assert [(link.target, link.repaired) for _, link in book.sections[0].links()] == [("83", True)]
    assert not book.repairs


@pytest.mark.parametrize(
    ("words", "ending"),
    [
        ("Dawn breaks. You have won.", "win"),
        ("Congratulations!\nTHE END\nWith thanks to\nmy\nlong\nsuffering\ncat.", "win"),
        ("Your life and your quest end here.", "lose"),
        ("The second arrow kills you.\nThe End", "lose"),
        ("You are dead. To try again, turn to 1.", "lose"),
        ("You sail away THE END", "end"),
        ("Your tale is told.", "end"),
        ("You walk to the end.", None),
        ("You died.", "lose"),
        ("BAD END", "lose"),
        ("Death is swift.", "lose"),
        ("Crows find your frozen corpse.", "lose"),
        ("THE END?", "end"),
        ("The End (3 of 7)", "end"),
        ("Ending 4: The Hermit", "end"),
        ("You live happily ever after.", "end"),
        ("You herd goats for the rest of your days.", "end"),
        ("He nearly kills you. You get up.", None),
        ("The troll is dead. You wipe your blade.", None),
        ("“You have won!” cries the barker.", None),
        ("If you have no rope, your adventure ends here.", None),
        ("You have won a goose. Turn to 2.", None),
        ("You have won a goose.", None),
    ],
)
def test_an_ending_is_told_by_its_words(words, ending):
    assert section(words).ending == ending


@pytest.mark.parametrize(
    ("words", "stub"),
    [
        ("TODO", True),
        ("A bar. [TODO: fight]", True),
        ("To be written.", True),
        ("To do this is hard.", False),
    ],
)
def test_a_stub_is_marked(words, stub):
    assert section(words).stub == stub


def test_an_author_can_add_phrases_and_languages(write):
    book = write("1\nGa naar 20.\n\n2\nEinde", "book.txt")
    with pytest.raises(BookError, match=r"book\.phrases\.toml"):
        read_manuscript(book, language="nl")
    write('link = ["(ga|loop) [terug] naar"]\nthe_end = ["einde"]', "book.phrases.toml")
    for language in ("nl", "en"):
        first, second = read_manuscript(book, language=language).sections
        assert ([link.target for _, link in first.links()], second.ending) == (["20"], "end")


@pytest.mark.parametrize(
    "text", ['links = ["x"]', 'link = "x"', 'link = ["(x"]', 'link = ["[x]"]', "link = ["]
)
def test_a_mistake_in_the_phrases_is_refused(write, text):
    write(text, "book.phrases.toml")
    with pytest.raises(BookError, match=r"book\.phrases\.toml"):
        read_manuscript(write("1\nTHE END", "book.txt"))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("You may try the ford, 2, or keep to the bank, 3.", "2 3"),
        ("You may try the ford, 2, or the bank, 3. To rest, turn to 4.", "2 3 4"),
        ("You may\xa0try the ford,\xa02, or the bank,\xa03.", "2 3"),
        ("Go to section 4 or section 5.", "4 5"),
        ("Your provisions begin at 3. Arrows start at 5, and Nerve and Guile both start at 6.", ""),
        ("Begin at 3. If you are ready, start at 5, or else you may begin again from 6.", "3 5 6"),
        ("Fight – 2. Flee – 3.", "2 3"),
        ("Her son, 12, or so she says, is out. Turn to 4.", "4"),
        ("You may buy rope, 2, or oil, 3, at these prices. Turn to 4.", "4"),
        ("For a visitor, go to page 40 of the rule book.", ""),
        ("You turn to page 9 of the captain's diary. Turn to page 4 in haste.", "4"),
        ("The tide rises, and you go back to 10.", "10"),
    ],
)
def test_a_number_is_judged_by_the_sentence_around_it(words, expected):
    assert targets(words) == expected


@pytest.mark.parametrize(
    ("words", "title"),
    [
        (
            "You need *Under the Glass Sea* to go to Copper Island. Turn to 99 in that book.",
            "Under the Glass Sea",
        ),
        ("The tale goes on in The High Moor. If you own it, turn to 99 in that volume.", "The High Moor"),
        ("You sail for Copper Island. Turn to 99 in that book.", "that book"),
    ],
)
def test_that_book_is_the_one_just_named(write, words, title):
    book = read_manuscript(write(f"# The Isles\n\n## 1\n\n{words} To stay, turn to 2.\n\n## 2\n\nMud."))
    assert [link.book for _, link in book.named["1"].links()] == [title, None]


def test_a_link_into_a_book_of_the_same_title_stays_in_this_one(write):
    words = """Turn to 2 in *The Salt-Worn Isles*. For the hills, turn to 40 in that book.

Go east *Hills & Dales* **77**

Go west *The Salt-Worn Isles* **3**"""
    book = read_manuscript(
        write(f"# The Salt-Worn Isles\n\n## 1\n\n{words}\n\n## 2\n\nMud.\n\n## 3\n\nSand.")
    )
    assert [(link.target, link.book) for _, link in book.named["1"].links()] == [
        ("2", None),
        ("40", "that book"),
        ("77", "Hills & Dales"),
        ("3", None),
    ]
