"""The HTML reports in headless Chromium. Run by `./dev conformance browser`."""

import json
import shutil

import pytest
from conftest import ROOT
from playwright.sync_api import sync_playwright
from saved_results import HOSTILE, benchmark_run, every_picture

PAGES = ["openhouse", "revisions", "hostile"]

# Words of a drawing that leave it, or that lie on other words.
MISPLACED_WORDS = """() => [...document.querySelectorAll('svg')].flatMap(svg => {
  const frame = svg.getBoundingClientRect();
  const words = [...svg.querySelectorAll('text')]
    .map(t => [t.textContent, t.getBoundingClientRect()]);
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  return words.filter(([, box], i) => box.left < frame.left || box.right > frame.right
    || box.bottom > frame.bottom || words.slice(0, i).some(([, other]) => overlap(box, other))
  ).map(([text]) => text);
})"""

# The height in pixels of the smallest letters in any drawing that is shown.
SMALLEST_LETTERS = """() => Math.min(...[...document.querySelectorAll('svg')]
  .filter(svg => svg.checkVisibility())
  .map(svg => parseFloat(getComputedStyle(svg).fontSize) * svg.getScreenCTM().a))"""

# The lowest WCAG contrast of any text against its card, and how light the card is.
CONTRAST = """() => {
  const light = colour => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map(v => v / 255)
      .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const card = light(getComputedStyle(document.querySelector('section')).backgroundColor);
  const inks = [...document.querySelectorAll('main *')].map(e => getComputedStyle(e).color);
  return [Math.min(...inks.map(light).map(ink => Math.max(ink / card, card / ink))), card];
}"""


@pytest.fixture(scope="module")
def pages(retsim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    saved = {"a.json": every_picture(HOSTILE + "W" * 300), "b.json": benchmark_run([HOSTILE])}
    for name, document in saved.items():
        (folder / name).write_text(json.dumps(document))
    commands = {
        "openhouse": ["verify", "--variant", "openhouse", "--effort", "quick", "--no-self-test"],
        "revisions": ["report", "--revisions", "analyzer"],
        "hostile": ["report", *saved],
    }
    for name, command in commands.items():
        retsim(*command, "--output", name, status=1, cwd=folder)
    audit = ["audit", ROOT / "tests/tables", "--inventory", "inventory.csv", "--format", "html"]
    (folder / "audit").mkdir()
    (folder / "audit/report.html").write_text(retsim(*audit, "--now", "2026-08-10T02:00Z").stdout)
    return {page.parent.name: page.as_uri() for page in folder.glob("*/report.html")}


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def page(browser):
    context = browser.new_context(offline=True)
    yield context.new_page()
    context.close()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_one_file_that_runs_nothing(pages, page, name):
    events = []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("dialog", lambda dialog: events.append(dialog.message))
    page.goto(pages[name])
    assert events == [pages[name]]
    assert page.locator("script, img, iframe, link").count() == 0
    assert "FAIL" in page.locator("h1").inner_text()


@pytest.mark.parametrize("name", [*PAGES, "audit"])
@pytest.mark.parametrize("width", [360, 1280])
def test_nothing_needs_sideways_scrolling(pages, page, name, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(pages[name])
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("name", ["openhouse", "revisions", "audit"])
@pytest.mark.parametrize("width", [360, 1280])
def test_the_words_of_a_drawing_are_legible_and_do_not_collide(pages, page, name, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(pages[name])
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.locator("svg:visible").count() > 2
    assert page.evaluate(MISPLACED_WORDS) == []
    assert page.evaluate(SMALLEST_LETTERS) >= 11


def test_every_finding_is_drawn(pages, page):
    page.goto(pages["openhouse"])
    cards = page.locator("article").all()
    assert len(cards) > 30
    chart = "Where and when"
    assert all(card.locator("svg:visible").filter(has_not_text=chart).count() for card in cards)


def test_the_summary_fits_the_first_screen_of_a_phone(pages, page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(pages["openhouse"])
    summary = page.locator("section", has_text="Worst first").bounding_box()
    assert summary["y"] + summary["height"] <= 640


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_in_both_schemes(pages, page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(pages["hostile"])
    contrast, card = page.evaluate(CONTRAST)
    assert contrast >= 4.5
    assert (card > 0.5) == (scheme == "light")


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_to_a_finding(pages, page, name):
    page.goto(pages[name])
    targets = {link.get_attribute("href") for link in page.locator("a").all()}
    assert targets
    assert all(page.locator(f"article{target}").count() == 1 for target in targets)


def test_users_text_is_shown_as_it_was_given(pages, page):
    page.goto(pages["hostile"])
    assert HOSTILE.split("\x1b")[0] in page.locator(".headline").first.inner_text()
