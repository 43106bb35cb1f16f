"""Fuzz the reading and editing of the answers file.

python fuzz/answers.py CORPUS -max_total_time=300, with a copy of tests/frozen/*.answers.toml in CORPUS.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["turnto", "tomllib", "tomlkit"]):
    import tomlkit  # noqa: F401 (so that it is instrumented)

    from turnto.errors import BookError
    from turnto.findings.finding import Suggestion
    from turnto.read.answers import parse_answers, with_answer, without_answer

PATH = Path("book.answers.toml")
DEATH, LINK = Suggestion("", "deaths", "77"), Suggestion("", "5", "77", "links")


def check_one(content: bytes) -> None:
    text = content.decode(errors="replace")
    try:
        before = parse_answers(text, PATH)
        added = with_answer(with_answer(text, PATH, DEATH), PATH, LINK)
        removed = without_answer(added, PATH, LINK)
    except BookError:
        return
    after = parse_answers(added, PATH)
    assert "77" in after.deaths and "77" in after.links["5"]
    assert (after.same, after.means, after.start) == (before.same, before.means, before.start)
    assert "77" not in parse_answers(removed, PATH).links.get("5", ())


if __name__ == "__main__":
    atheris.Setup(sys.argv, check_one)
    atheris.Fuzz()
