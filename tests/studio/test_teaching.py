"""An author teaches the studio a book, in Chromium, by clicks and plain English alone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.studio.test_browser import DROP, tab
from turnto.studio import recent
from turnto.studio.routes import application
from turnto.studio.watcher import Desk

GANNET = Path(__file__).with_name("books") / "gannet-stack.md"
STORY = "It is only story"


@pytest.fixture(autouse=True)
def patient():
    expect.set_options(timeout=90_000)
    yield
    expect.set_options(timeout=5_000)


class Author:
    """Each drop, click, typed field and Enter is one action."""

    def __init__(self, page, studio, name, content):
        self.page, self.actions = page, 1
        page.goto(studio.address)
        page.locator(".games button").first.wait_for(state="attached")
        page.evaluate(DROP, [name, list(content)])
        expect(page.locator(".book-name")).to_contain_text(name)

    def open(self, name):
        tab(self.page, name)
        self.actions += 1

    def click(self, within, name):
        # Never twice on one spot, which would be a double click.
        within.get_by_role("button", name=name).click(
            delay=10, position={"x": 4 + self.actions % 2 * 8, "y": 8}
        )
        self.actions += 1

    def type(self, field, words, *, enter=False):
        field.fill(words)
        if enter:
            field.press("Enter")
        self.actions += 1 + enter

    def editor(self, quote):
        return self.page.locator(".pane:visible .editor", has=self.page.locator("blockquote", has_text=quote))

    def reword(self, quote, words):
        self.type(self.editor(quote).first.get_by_role("textbox").first, words, enter=True)
        expect(self.editor(quote)).to_have_count(0)

    def sees(self, *faults):
        expect(self.page.locator(".unread-count")).to_have_text("No sentence is left to explain.")
        self.open("Findings")
        for code, words in faults:
            expect(self.page.locator(f".finding[data-code={code}]", has_text=words).first).to_be_visible()
        expect(self.page.locator(".finding[data-code=unread]")).to_have_count(0)


@pytest.mark.slow
def test_the_drowned_bell_shows_its_five_faults(page, studio, shared, serious_faults):
    author = Author(page, studio, "bell.docx", (shared / "cases/bell/drowned-bell.docx").read_bytes())
    author.open("Questions")
    author.reword("you lose your stake", "if you roll 5 or 6, gain 6 shillings")
    riddle = page.locator("[data-kind=riddle]")
    author.type(riddle.get_by_role("textbox"), "31")
    expect(riddle).to_contain_text("Annis sent you")
    assert not serious_faults(page)
    author.click(riddle, "Answer")
    author.sees(
        ("never-given", "Did you mean the keyword Heron"),
        ("repeatable-reward", "Sell the rope"),
        ("dead-end", "section 10"),
        ("unreachable", "section 33"),
        ("dead-choice", "turn to 45"),
    )
    assert author.actions == 7

    tab(page, "Rules")
    page.get_by_role("group", name="Try a fight").get_by_role("button").click()
    expect(page.locator(".sample:visible")).to_contain_text("FONT EEL")
    page.get_by_role("button", name="A table of results").click()
    assert not serious_faults(page)
    shown = " ".join(page.locator(".pane").all_text_contents())
    assert not [code for code in ("has(", "unread(", "most=", " --", "turnto system") if code in shown]


@pytest.mark.slow
def test_a_book_of_another_system_shows_its_three_faults(page, studio):
    author = Author(page, studio, GANNET.name, GANNET.read_bytes())
    author.open("Questions")
    author.click(author.editor("Wicks."), STORY)
    author.click(author.editor("told to burn a wick"), "the next")
    expect(author.editor("told to burn a wick")).to_contain_text("none to burn")
    for quote, words in {
        "told to burn a wick": '"Burn a wick" means if you have a wick, cross it off; otherwise add 2 to your Murk',
        "take up no room": "You can carry at most 3 things, not counting wicks",
        "leave it hanging": "if you have a coil of rope, cross it off",
        "Far below your boots": "the drowned bell tolls",
        "half your groats": "Lose 2 Marrow. Lose half your groats, rounding down",
        "Without one": "otherwise add 1 to your Murk",
        "one blast": "if you have a tin whistle, reduce his Guard by 1",
        "swap you one": "You may buy a flask of oil for 3 groats. You may swap a tin whistle for a flask of oil",
        "adding 1": "make a Knack roll at Difficulty 8, adding 1 if you have a boathook",
        "hardly tell it": "if your Murk is 4 or more, its Guard is 7 for this fight",
    }.items():
        author.reword(quote, words)
    author.click(author.editor("holds out a rope"), STORY)
    author.sees(("repeatable-reward", "groats"), ("never-given", "VESPER"), ("dead-end", "section 30"))
    assert author.actions == 26


def test_a_new_supply_is_counted_and_the_pane_stays_steady(page, studio):
    ends = "".join(f"\n\n{name}\nYou sit down by the {thing}" for name, thing in ((2, "well"), (3, "gate")))
    text = (
        "You start with 6 Life Points.\n\n1\nYour bandolier is the better by 4 points of lead. "
        "To rest, turn to 2. To wait, turn to 3. To go on, turn to 4."
        f"{ends}\n\n4\nYour bandolier is the better by 7 points of lead. You have won."
    )
    author = Author(page, studio, "lead.txt", text.encode())
    author.open("Questions")
    editor = author.editor("better by 4")
    field = editor.get_by_label("Say it in other words")
    field.fill("be bettered by 4, up to a point")
    expect(editor).to_contain_text("Words like these work")
    field.fill("bullets += 4")
    expect(editor).to_contain_text('"bullets" is not on the sheet')

    # A double click answers one question, and what was typed in another stays.
    deaths = page.get_by_role("button", name="It is a death")
    deaths.first.click()
    expect(deaths).to_have_count(1)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(field).to_have_value("bullets += 4")

    author.click(editor, "Count this")
    expect(editor).to_contain_text("It will mean: Gain 4 bullets.")
    expect(editor).to_contain_text("Gain 7 bullets.")
    author.click(editor, "Save")
    expect(page.locator(".unread-count")).to_have_text("No sentence is left to explain.")
    author.click(page, "It is unfinished")
    author.open("Findings")
    expect(page.locator(".changes")).to_contain_text("0 mended, 1 set aside")


def test_a_worksheet_comes_back_and_is_confirmed(page, studio, serious_faults):
    text = (
        "You start with 4 gold.\n\n1\nThe troll mulcts you of up to 3 gold, as he sees fit. You have won.\n"
    )
    author = Author(page, studio, "troll.txt", text.encode())
    author.open("Questions")
    page.get_by_text("Get help from").click()
    with page.expect_download() as download:
        author.click(page, "Download a worksheet")
    sheet = download.value.path().read_text(encoding="utf-8")
    page.get_by_label("The filled worksheet").fill(sheet.replace("fit.\nMeans:", "fit.\nMeans: Lose 3 gold."))
    author.click(page, "Check these answers")
    proposals = page.locator("[data-kind=proposal]")
    expect(proposals).to_contain_text("Lose 3 gold.")
    assert not serious_faults(page)
    proposals.get_by_role("checkbox").check()
    author.click(proposals, "Confirm the ticked ones")
    expect(page.get_by_text("There is nothing to ask.")).to_be_visible()


def test_a_watched_book_is_among_the_recent_ones(studio, write):
    book = write("1\nYou have won.\n", "recent.txt")
    studio.watch(book)
    assert studio.get("/recent").json()[0] == str(book)


def test_no_two_routes_share_a_path(tmp_path):
    desk = Desk(tmp_path)
    paths = [(route.path, method) for route in application(desk).routes for method in route.methods]
    desk.close()
    assert len(paths) == len(set(paths))


@pytest.mark.parametrize(("version", "series"), [(1, []), (2, ["save-1.md", "version-2.txt"])])
def test_the_frozen_list_of_recent_books_still_opens(monkeypatch, version, series):
    frozen = Path(__file__).parents[1] / "frozen"
    monkeypatch.chdir(frozen)
    monkeypatch.setattr(recent, "_store", lambda: frozen / f"version-{version}.recent.json")
    assert recent.recent_books() == ["version-2.txt"]
    assert [path.name for path in recent.series_around(Path("version-2.txt"))] == series
