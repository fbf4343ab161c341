"""Journeys in Chromium, with scripts off."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from assets.delivering import deliver
from nightwiki import Memory
from tests.rulings.kiln import RECORDS, id_of, state
from tests.scripted import record
from tests.web.visiting import NIGHT, night, running, token_for

ONLY_LOOPBACK = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
CONTRAST = """() => {
  const channels = colour => colour.match(/[\\d.]+/g).map(Number);
  const light = colour => channels(colour).slice(0, 3).map(c => c / 255)
    .map(c => c <= .04045 ? c / 12.92 : ((c + .055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [.2126, .7152, .0722][i], .05);
  const ground = e => channels(getComputedStyle(e).backgroundColor)[3] === 0
    ? ground(e.parentElement) : getComputedStyle(e).backgroundColor;
  const written = [...document.querySelectorAll("body *")]
    .filter(e => [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim()));
  const ratios = written.map(e => light(getComputedStyle(e).color) / light(ground(e)));
  return Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("REQUIRE_CHROMIUM") == "1" else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=ONLY_LOOPBACK)


@pytest.fixture
def tab(browser):
    with browser.new_context(java_script_enabled=False) as context:
        context.set_default_timeout(90_000)
        yield context.new_page()


def enter_on(tab, name):
    """With nothing but the keyboard."""
    for _ in range(60):
        tab.keyboard.press("Tab")
        if name in tab.evaluate("document.activeElement.ariaLabel || document.activeElement.innerText.slice(0, 40)"):
            assert tab.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
            with tab.expect_navigation():
                return tab.keyboard.press("Enter")
    pytest.fail(f"Tab never reaches {name}")


def test_sign_in_rule_and_undo_by_keyboard(kiln, tab):
    with running(kiln, host="0.0.0.0") as address:
        tab.goto(f"{address}/conflicts")
        tab.get_by_label("Your token").fill(token_for(kiln, "Ada", may_share=True))
        enter_on(tab, "Sign in")
        enter_on(tab, "Skip to the content")
        left, right = (side.bounding_box() for side in tab.locator(".side").all()[:2])
        assert (left["y"], left["x"] + left["width"] < right["x"]) == (right["y"], True)
        enter_on(tab, "This is right: 900")
        assert "R1 is recorded" in tab.get_by_role("status").inner_text()
        assert state(kiln, "heat") == (["900"], [])
        enter_on(tab, "Undo R1")
        assert state(kiln, "heat")[1] == ["disputed"]


def test_from_a_search_to_the_evidence_and_an_edit(kiln, tab):
    with running(kiln) as address:
        tab.goto(address)
        tab.get_by_role("searchbox").fill("kiln fuel")
        tab.keyboard.press("Enter")
        tab.wait_for_url("**/search?*")
        tab.get_by_role("link", name="fuel: gas").click()
        assert tab.locator("mark").inner_text() == "Kiln / fuel is gas"
        tab.get_by_text("Edit", exact=True).click()
        tab.get_by_label("Give the right answer").fill("wood")
        tab.get_by_role("button", name="Save the answer").click()
        tab.get_by_role("link", name="Kiln", exact=True).click()
        assert "fuel: wood" in tab.locator("article").inner_text()


def test_pages_fit_a_phone_can_be_read_light_or_dark_and_load_nothing_from_elsewhere(home, tab):
    wide = f"Kiln / heat is 990\n{'w' * 200} ![x](https://pixel.example/x.png)\n\n|{' long |' * 30}\n|{'-|' * 30}"
    deliver(night(home, [*RECORDS, record("wide", wide, 61)]), NIGHT)
    (home.wiki / "own.md").write_text(f"# Ours\n\n{wide}")
    entry = Memory(home, user="Noor Aziz").remember("w" * 200)
    paths = ["", "conflicts", f"facts/{id_of(home, 'heat')}", "digests/2026-03-20.md", "knowledge/projects/kiln.md"]
    paths += ["own.md", "search?q=heat&type=message", "sources", "memory", f"memory/{entry}"]
    asked, complaints = [], []
    tab.on("request", lambda request: asked.append(request.url))
    tab.on("console", lambda message: complaints.append(message.text))
    tab.set_viewport_size({"width": 360, "height": 740})
    with running(home) as address:
        for path in paths:
            assert tab.goto(f"{address}/{path}").ok
            assert tab.evaluate("document.documentElement.scrollWidth") == 360, path
            grounds = set()
            for scheme in ("light", "dark"):
                tab.emulate_media(color_scheme=scheme)
                assert tab.evaluate(CONTRAST) >= 4.5, (path, scheme)
                grounds.add(tab.evaluate("getComputedStyle(document.body).backgroundColor"))
            assert len(grounds) == 2
    assert ([url for url in asked if not url.startswith(address)], complaints) == ([], [])
