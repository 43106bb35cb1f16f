"""What is new and what is mended, the order of the questions, and stopping a worker."""

import asyncio
import json
import threading
import time

import psutil
import pytest

from turnto import BookError, check, read
from turnto.api.teaching.of_findings import questions_about
from turnto.findings.finding import Finding, Suggestion
from turnto.manuscript.answers import Answers
from turnto.manuscript.text import Place
from turnto.read.answers import add_answer, read_answers, remove_answer
from turnto.studio.changes import after_links, after_proofs, identity
from turnto.studio.one_click_answers import checked, given
from turnto.studio.open_book import Subject
from turnto.studio.watcher import Desk
from turnto.studio.worker import Worker

LINK = Finding("missing-section", "error", "1", "No 9.", Place(3), "9")
MOVED = Finding("missing-section", "error", "1", "Still no 9.", Place(8), "9")
PROVED = Finding("dead-choice", "warning", "2", "Never.", target="5")


def saved(before, links, proofs=None, accept=()):
    standing = after_links(links, before, Answers(accept=accept))
    return standing if proofs is None else after_proofs(proofs, standing, before)


def test_a_finding_that_only_moved_is_neither_new_nor_mended():
    standing = saved(saved(None, [LINK]), [MOVED])
    assert (standing.findings, standing.new, standing.mended) == ((MOVED,), set(), ())


def test_a_proved_finding_is_not_called_mended_until_the_proofs_say_so():
    first = saved(None, [LINK], [LINK, PROVED])
    waiting = saved(first, [])
    assert (waiting.findings, waiting.waiting, waiting.mended) == ((PROVED,), {identity(PROVED)}, (LINK,))
    assert saved(waiting, []).findings == (PROVED,)
    assert saved(first, [], []).mended == (LINK, PROVED)
    assert saved(first, [LINK], accept=("dead-choice 2 5",)).findings == (LINK,)


def test_a_proved_finding_is_new_only_if_earlier_proofs_lacked_it():
    assert saved(saved(None, []), [], [PROVED]).new == set()
    assert saved(saved(None, [], []), [], [PROVED]).new == {identity(PROVED)}


RIDDLE = """
    1
    To sit down, turn to 2. To read the door, turn to 3.

    2
    You sit and

    3
    Add the two numbers on the door together and turn to that section.

    4
    Turn to 5.

    5
    Turn to 6.

    6
    Turn to 7.

    7
    Daylight at last.
"""


def test_the_question_that_opens_most_comes_first(write):
    report = check(write(RIDDLE, "riddle.txt"), time=0)
    assert [question.text for question in questions_about(report.findings, report.graph)] == [
        "What does the riddle in 3 come to?",
        "Which section is the win?",
        "Is 2 a death, a win or unfinished?",
    ]


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("Add the lantern to your possessions.", "Are these the same thing?"),
        (
            "Add the lanturn to your possessions. Lose 2 STAMINA points for each moon that sings.",
            "Is this sentence a rule?",
        ),
    ],
)
def test_each_answer_offered_settles_its_question_and_can_be_taken_back(write, words, question):
    ways = "If you have the lanturn, turn to 2. Otherwise, turn to 3."
    book = write(f"1\n{words} {ways}\n\n2\nYou have won!\n\n3\nYou are dead.\n", "lamp.txt")
    answers = book.with_name("lamp.answers.toml")

    def asked():
        report = check(book)
        return {each.text: each.answers for each in questions_about(report.findings, report.graph)}

    # In a series a near spelling is still worth asking about.
    for answer in (each for each in asked()[question] if each.key != "series"):
        add_answer(answers, answer)
        assert question not in asked()
        (listed,) = given(read_answers(answers))
        remove_answer(answers, listed)
        assert question in asked()


def test_a_typed_rule_with_a_mistake_is_refused(write):
    book = read(write(RIDDLE, "riddle.txt"))
    with pytest.raises(BookError):
        checked(Suggestion("", "2 You sit and", "life -=", "means"), book)
    assert checked(Suggestion("", "2 You sit and", "gain(rope)", "means"), book).value == "gain(rope)"


def test_a_cancelled_job_ends_its_process():
    async def cancelled():
        worker = Worker()
        # A job that is sure to be at work: it tells "begun", and never returns.
        results = worker.run(_tell_then_wait)
        assert await anext(results) == "begun"
        waiting = asyncio.ensure_future(anext(results))
        await asyncio.sleep(0)
        waiting.cancel()
        await asyncio.gather(waiting, return_exceptions=True)
        return worker._process

    process = asyncio.run(cancelled())
    process.join(20)
    assert not process.is_alive() and not psutil.pid_exists(process.pid)


class Packed:
    """It notes the thread that packs it, and then cannot be packed."""

    def __reduce__(self):
        self.thread = threading.current_thread()
        raise RuntimeError("torn")


def test_a_book_is_packed_by_the_thread_that_reads_it_and_a_failure_is_shown(write, tmp_path):
    path, desk, packed = write(RIDDLE, "riddle.txt"), Desk(tmp_path), Packed()
    book = read(path)
    vars(book.manuscript)["stowaway"] = packed

    async def opened():
        await desk._take_up(Subject("watched", path.name, path), book)
        await desk._analysis
        return json.loads(await desk.board.since(0))["parts"], await desk.aside(threading.current_thread)

    parts, reader = asyncio.run(opened())
    desk.close()
    assert packed.thread is reader
    assert parts["work"] is None and "torn" in parts["problem"]["message"]


def _tell_then_wait(tell):
    tell("begun")
    time.sleep(600)


@pytest.mark.slow
def test_a_save_of_the_system_file_is_followed(studio, write):
    def codes(parts):
        return {finding["code"] for finding in parts["check"]["findings"]}

    book = "If your GRIT falls to zero, you are dead.\n\n1\nLose 12 GRIT. Turn to 2.\n\n2\nYou have won.\n"
    assert "unread" in codes(studio.watch(write(book, "grit.txt")))
    write("You start with 10 GRIT.\n", "grit.system.md")
    studio.follow(lambda parts: "unwinnable" in codes(parts))
