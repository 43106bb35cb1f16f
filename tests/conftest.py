"""Fixtures for all the tests."""

import gc
import json
import os
import shutil
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner
from hypothesis import settings

from turnto.cli.main import turnto

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Many tests start turnto in a process of its own, and each would compile all the source afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Books are made of many small objects that live long. The command line, too, collects them less often.
gc.set_threshold(100_000, 5, 100)


@pytest.hookimpl(tryfirst=True)  # Before `-m` picks by the marks.
def pytest_collection_modifyitems(items):
    """Whatever starts a browser or another outside program is slow."""
    for item in items:
        if "tool" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    gc.freeze()


def lacking(what):
    """A fresh machine may lack these; CI must not."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference manuscripts beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        lacking("../shared")
    return folder


@pytest.fixture(scope="session")
def tool():
    """`tool("soffice")` is the path of a program that a test needs."""
    return lambda name: shutil.which(name) or lacking(name)


@pytest.fixture
def write(tmp_path):
    """`write(text, name)` saves a book, without its indentation, and gives its path."""

    def save(text, name="book.md"):
        path = tmp_path / name
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return save


@pytest.fixture
def run():
    """`run("check", path)` runs a command and gives click's result. A traceback fails the test."""
    return lambda *words, typed=None: CliRunner().invoke(
        turnto, [str(word) for word in words], input=typed, env={"COLUMNS": None}, catch_exceptions=False
    )


@pytest.fixture
def run_json(run):
    def parsed(*words):
        result = run(*words, "--json")
        assert result.exit_code in (0, 1), result.stderr
        return json.loads(result.stdout)

    return parsed


@pytest.fixture(scope="module")
def browser(tool):
    # Not for the whole session: Playwright holds an event loop, which would stop tests that start their own.
    from playwright.sync_api import sync_playwright

    chromium = tool("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic", "--disable-gpu"])


@pytest.fixture
def page(browser):
    """A Chromium page. An error in its scripts fails the test."""
    context = browser.new_context(viewport={"width": 1366, "height": 850})
    page = context.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert not errors


@pytest.fixture(scope="session")
def serious_faults():
    """`serious_faults(page)` lists what axe-core holds to be serious or critical."""
    script = ROOT / "node_modules/axe-core/axe.min.js"
    if not script.is_file():
        lacking("axe-core (npm install --no-save axe-core)")

    def audit(page):
        page.evaluate(script.read_text(encoding="utf-8"))
        return [
            (fault["id"], [node["html"] for node in fault["nodes"][:3]])
            for fault in page.evaluate("axe.run()")["violations"]
            if fault["impact"] in ("serious", "critical")
        ]

    return audit
