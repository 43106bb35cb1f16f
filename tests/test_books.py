"""Each book under books/ carries its own expected findings.

`// expect: CODE [TARGET]` stands on the line where the finding is reported; several are parted by commas.
A finding with no line in the book may be expected on any line. Every error and warning must be expected,
and so must the notes that the book's folder is named after. `// check: OPTIONS` adds to the command.
Files that share the book's name, such as NAME.answers.toml, go with it.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

BOOKS = Path(__file__).parent / "books"
COMMENT = re.compile(r"[ \t]*// (expect|check): (.*)")


def books():
    paths = sorted(path for path in BOOKS.glob("*/*") if path.suffix != ".toml" and ".kit." not in path.name)
    return [pytest.param(path, id=f"{path.parent.name}/{path.stem}") for path in paths]


@pytest.mark.parametrize("book", books())
def test_a_book_gives_exactly_the_findings_that_it_expects(book, tmp_path, run_json):
    text = book.read_text(encoding="utf-8")
    expected, options = [], []
    for number, line in enumerate(text.split("\n"), start=1):
        if comment := COMMENT.search(line):
            if comment[1] == "check":
                options += shlex.split(comment[2])
            else:
                expected += [(number, *entry.strip().partition(" ")[::2]) for entry in comment[2].split(",")]
    for companion in (*book.parent.glob(f"{book.stem}.*"), *book.parent.glob("*.kit.md")):
        shutil.copy(companion, tmp_path)
    (tmp_path / book.name).write_text(COMMENT.sub("", text), encoding="utf-8")

    codes = {book.parent.name, *(code for _, code, _ in expected)}
    surplus = []
    for finding in run_json("check", tmp_path / book.name, *options)["findings"]:
        if match := next((entry for entry in expected if fits(finding, *entry)), None):
            expected.remove(match)
        elif finding["severity"] != "note" or finding["code"] in codes:
            surplus.append((finding["line"], finding["code"], finding["message"]))
    assert {"missing": expected, "surplus": surplus} == {"missing": [], "surplus": []}


def fits(finding, line, code, target):
    is_there = finding["line"] in (line, None) or finding["file"]
    return finding["code"] == code and is_there and target in ("", finding["target"])
