"""Every command in the docs runs, and prints what the docs say.

A fenced block with `file=NAME` is saved under that name. In a `console` block, each `$ turnto` line is run, and the
lines below it must be in its output, in order.
"""

import re
import shlex
import shutil
from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from turnto.findings.finding import SEVERITIES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fences(page):
    return [token for token in MarkdownIt().parse(page.read_text(encoding="utf-8")) if token.type == "fence"]


@cache
def anchors(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    headings = (words.content for opening, words in pairwise(tokens) if opening.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(fence.info == "console" for fence in fences(page))],
    ids=lambda page: page.name,
)
def test_the_commands_print_what_is_shown(page, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for fence in fences(page):
        if name := re.search(r"file=(\S+)", fence.info):
            Path(name[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(name[1]).write_text(fence.content, encoding="utf-8")
        elif fence.info == "console":
            for sample in re.split(r"^\$ ", fence.content, flags=re.MULTILINE)[1:]:
                command, *shown = sample.splitlines()
                program, *words = shlex.split(command)
                assert program == "turnto", command
                result = run(*words)
                assert result.exit_code != 2 or any(line.startswith("Error:") for line in shown), (
                    result.output
                )
                rest = squeezed(result.output)
                for line in (squeezed(line) for line in shown if line.strip() not in ("", "...")):
                    assert line in rest, f"{command}\n{result.output}"
                    rest = rest.partition(line)[2]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_its_heading(page):
    tokens = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    targets = [
        child.attrs.get("href") or child.attrs.get("src")
        for token in tokens
        for child in token.children or ()
    ]
    local = [target.partition("#")[::2] for target in targets if target and "://" not in target]
    assert [file for file, _ in local if not (page.parent / file).exists()] == []
    for file, anchor in local:
        assert not anchor or anchor in anchors(page.parent / file if file else page), f"{file}#{anchor}"


def test_the_python_sample_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    (sample,) = fences(ROOT / "docs/library.md")
    exec(sample.content, {})
    assert "error missing-section" in capsys.readouterr().out


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_finding_has_an_entry_with_an_example():
    page = ROOT / "docs/findings.md"
    shown = "".join(fence.content for fence in fences(page) if fence.info == "console")
    text = page.read_text(encoding="utf-8")
    assert [code for code in SEVERITIES if f"[{code}]" not in shown or f"### {code}\n" not in text] == []
