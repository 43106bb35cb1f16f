"""The Publish pane: the design, its preview, and what it refuses."""

import base64
import tomllib
from io import BytesIO

import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.publish.paper import SHORT, art

UNWINNABLE = "## 1\n`if has(key)` [Enter](#2).\n\n[Go](#3).\n\n## 2\n`win()`\n\n## 3\n`gain(key)` `lose()`\n"


@pytest.mark.slow
def test_a_change_of_design_is_kept_and_shown(page, studio, write, tmp_path, serious_faults):
    studio.watch(write(SHORT, "book.txt"))
    page.goto(studio.address)
    page.get_by_role("navigation").get_by_role("button", name="Publish").click()
    first = page.get_by_alt_text("Page 1")
    expect(first).to_be_visible(timeout=60_000)

    page.get_by_label("Page size").fill("huge")
    page.keyboard.press("Tab")
    expect(page.locator("#design-trim-fault")).to_contain_text("such as 6x9in")
    assert not (tmp_path / "book.design.toml").exists()
    page.get_by_label("Page size").fill("8x8in")
    page.keyboard.press("Tab")
    page.get_by_label("Printer").select_option("kdp")
    expect(page.locator(".notices")).to_contain_text("no fewer than 24", timeout=60_000)
    expect(page.locator(".stage")).to_have_attribute("aria-busy", "false", timeout=60_000)
    assert abs(first.evaluate("image => image.naturalWidth - image.naturalHeight")) <= 2
    assert not serious_faults(page)

    (tmp_path / "art").mkdir()
    art(tmp_path / "art/front.png", 80, 80)
    page.locator("[data-for=cover]").set_input_files(tmp_path / "art/front.png")
    expect(page.locator(".notices")).to_contain_text("front art will print at", timeout=60_000)
    expect(page.get_by_alt_text("The cover")).to_be_visible()
    kept = tomllib.loads((tmp_path / "book.design.toml").read_text("utf-8"))
    assert kept == {"version": 1, "trim": "8x8in", "printer": "kdp", "cover": "front.png"}
    made = studio.post("/publish", json={"kind": "cover"}).json()
    name, content = made["files"][0]
    assert (
        name == "book-cover.pdf" and pypdfium2.PdfDocument(base64.b64decode(content))[0].get_width() > 16 * 72
    )


def test_a_file_for_the_design_never_replaces_another(studio, write, tmp_path):
    studio.watch(write(SHORT, "book.txt"))
    mine = (tmp_path / art(tmp_path / "front.png", 9, 9)).read_bytes()
    other = BytesIO()
    Image.new("RGB", (5, 5)).save(other, "PNG")
    assert (
        studio.post("/design/file", params={"name": "front.png"}, content=other.getvalue()).json()
        == "front-2.png"
    )
    assert (tmp_path / "front.png").read_bytes() == mine
    for name in ("../front.png", "book.txt"):
        assert studio.post("/design/file", params={"name": name}, content=b"x").status_code == 422


@pytest.mark.slow
def test_a_book_that_cannot_be_won_gives_only_a_proof(studio, write):
    studio.watch(write(UNWINNABLE))
    studio.follow(lambda parts: any(each["code"] == "unwinnable" for each in parts["check"]["findings"]))
    refusal = studio.post("/publish", json={"kind": "md"})
    assert refusal.status_code == 422 and "1 error" in refusal.text
    assert studio.post("/publish", json={"kind": "md", "proof": True}).status_code == 200
