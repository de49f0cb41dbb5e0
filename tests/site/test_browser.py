from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site.pages import DESKTOP, PAGES, PARTS, PHONE

THEOREM = "notebooks/rewards/theorem-3-6.html"
FAULTS = Path(__file__).with_name("faults.js").read_text("utf-8")
# The front page, a proof thick with formulas, a table, a live example and the reference.
ONE_OF_EACH_KIND = [
    "book/welcome.html",
    "notebooks/deadlines/theorem-4.html",
    "book/verdicts.html",
    "book/playgrounds/deadlines.html",
    "book/api/deadlines.html",
]
BROKEN_LINES = """() => [...document.querySelectorAll('.sb-source pre, .cell_input pre')]
  .filter(pre => {
    const height = pre.offsetHeight;
    pre.style.whiteSpace = 'pre';
    return pre.offsetHeight != height || pre.scrollWidth > pre.clientWidth;
  }).map(pre => pre.textContent)"""
SCROLLBAR = "() => innerWidth - document.documentElement.clientWidth"


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_clean_on_a_laptop_and_a_phone(visit, path):
    page = visit(path)
    assert page.evaluate(FAULTS) == []
    if path.endswith("/model.html"):
        assert page.evaluate(BROKEN_LINES) == []
    for slider in page.locator(".sb-slider:visible").all():
        shown = slider.locator("img:visible")
        slider.locator("input").press("Home")
        first = shown.get_attribute("data-value")
        page.keyboard.press("ArrowRight")
        assert first != shown.get_attribute("data-value") == slider.locator("output").text_content()
    page.set_viewport_size(PHONE)
    assert page.evaluate(FAULTS) == []


@pytest.mark.parametrize("path", ONE_OF_EACH_KIND)
def test_each_kind_of_page_is_clean_in_firefox(firefox_tab, origin, path):
    firefox_tab.set_viewport_size(DESKTOP)
    firefox_tab.goto(origin + path)
    assert firefox_tab.evaluate(FAULTS) == []
    firefox_tab.set_viewport_size(PHONE)
    assert firefox_tab.evaluate(FAULTS) == []
    assert firefox_tab.evaluate(SCROLLBAR) > 0


def test_each_fault_is_noticed(visit):
    page = visit("book/welcome.html", PHONE)
    page.evaluate(r"""async () => {
      document.querySelector('article').insertAdjacentHTML('beforeend',
        `<p style="width: 50em">{ref} <span class="math">\\(\\nothing\\)</span><img src="data:,">
        <style>
          mjx-container { overflow: scroll !important; scrollbar-width: auto !important }</style>`);
      document.querySelectorAll('picture source').forEach(narrow => narrow.remove());
      await MathJax.typesetPromise();
    }""")
    faults = " ".join(page.evaluate(FAULTS))
    kinds = ["sideways", "bad math", "broken image", "scrollbar", "raw markup", "plot's text"]
    assert [kind for kind in kinds if kind not in faults] == []


@pytest.mark.parametrize("part", PARTS)
def test_each_part_has_two_sliders(site, part):
    pages = [site / path for path in PAGES if path.startswith(f"notebooks/{part}/")]
    assert sum(page.read_text("utf-8").count('class="sb-slider"') for page in pages) >= 2


def test_a_solution_a_plot_and_the_sidebar_open_on_a_phone(visit):
    page = visit(THEOREM, PHONE)
    solution = page.locator("div.solution:has(.cell)").first
    height = solution.bounding_box()["height"]
    assert height < 120
    solution.locator(".admonition-title").click(position={"x": 70, "y": 12})
    expect(solution.locator(".tag_solution .cell_input")).to_be_visible()
    assert solution.bounding_box()["height"] > height + 50

    page.locator("img.sb-plot:visible").first.click()
    assert page.locator("dialog[open] img").bounding_box()["width"] > 2 * PHONE["width"]
    page.keyboard.press("Escape")
    expect(page.locator("dialog.sb-large")).to_have_count(0)

    link = page.locator(".bd-sidebar-primary a", has_text="Errata")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").first.click()
    link.click()
    page.wait_for_url("**/errata.html")
