import re

import pytest
from playwright.sync_api import expect

from tests.site.pages import PAGES, PARTS

THEOREM = "notebooks/rewards/theorem-3-6.html"
PHONE = 375

PROSE = """() => {
  const article = document.querySelector('article').cloneNode(true);
  article.querySelectorAll('pre, code, mjx-container, script, dt.sig').forEach(e => e.remove());
  return article.textContent;
}"""
RAW_MARKUP = re.compile(
    r"```|:::|\{(?:prf:|cite|glue|ref|doc|exercise|solution)|\\[(\[a-z]|\$\S*\$"
)


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_clean_at_phone_width(visit, path):
    page = visit(path, width=PHONE)
    # MathJax shows an unknown command in red, and any other mistake as an error node.
    assert page.locator("mjx-merror, mjx-mtext[style*=red]").all_text_contents() == []
    assert RAW_MARKUP.findall(page.evaluate(PROSE)) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    assert (
        page.evaluate("[...document.images].filter(i => i.complete && !i.naturalWidth).length") == 0
    )


def test_inline_formulas_have_no_scrollbars(visit):
    formulas = visit("notebooks/deadlines/theorem-4.html").locator("span.math mjx-container")
    assert formulas.count() > 100
    assert formulas.evaluate_all("all => all.filter(f => f.offsetHeight > f.clientHeight)") == []


@pytest.mark.parametrize("part", PARTS)
def test_a_models_code_keeps_its_lines_on_a_laptop(visit, part):
    page = visit(f"notebooks/{part}/model.html", width=1280)
    listings = page.locator(".sb-source pre, .cell_input pre")
    folded = listings.evaluate_all("""all => all.filter(pre => {
      const height = pre.offsetHeight;
      pre.style.whiteSpace = 'pre';
      return pre.offsetHeight != height || pre.scrollWidth > pre.clientWidth;
    }).map(pre => pre.textContent)""")
    assert folded == []


@pytest.mark.parametrize("part", PARTS)
def test_each_part_has_two_sliders_that_work_by_keyboard(site, visit, part):
    paths = [path for path in PAGES if path.startswith(f"notebooks/{part}/")]
    moved = 0
    for path in paths:
        if 'class="sb-slider"' not in (site / path).read_text("utf-8"):
            continue
        for slider in visit(path).locator(".sb-slider:visible").all():
            shown = slider.locator("img:visible")
            slider.get_by_role("slider").press("Home")
            first = shown.get_attribute("data-value")
            slider.get_by_role("slider").press("ArrowRight")
            assert shown.get_attribute("data-value") != first
            expect(slider.locator("output")).to_have_text(shown.get_attribute("data-value"))
            moved += 1
    assert moved >= 2


def test_a_solution_and_its_code_unfold(visit):
    solution = visit(THEOREM).locator("div.solution:has(.cell)").first
    code = solution.locator(".tag_solution .cell_input")
    height = solution.bounding_box()["height"]
    assert height < 80
    solution.locator(".admonition-title").click(position={"x": 70, "y": 12})
    expect(code).to_be_visible()
    assert solution.bounding_box()["height"] > height + 50


def test_search_finds_a_page(visit):
    page = visit("search.html?q=accrued")
    expect(page.locator(f"#search-results a[href*='{THEOREM}']").first).to_be_visible(
        timeout=60_000
    )


def test_search_puts_a_theorems_own_pages_first(visit):
    links = visit("search.html?q=Theorem+5").locator("#search-results li > a")
    expect(links.nth(2)).to_be_visible(timeout=60_000)
    assert all("theorem-5.html" in links.nth(place).get_attribute("href") for place in (0, 1))


def test_a_plot_can_be_enlarged_on_a_phone(visit):
    page = visit(THEOREM, width=PHONE)
    page.locator("img.sb-plot:visible").first.click()
    assert page.locator("dialog[open] img").bounding_box()["width"] > 2 * PHONE
    page.keyboard.press("Escape")
    expect(page.locator("dialog.sb-large")).to_have_count(0)


def test_the_sidebar_opens_on_a_phone(visit):
    page = visit(THEOREM, width=PHONE)
    link = page.locator(".bd-sidebar-primary").get_by_role("link", name="Errata")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").first.click()
    link.click()
    page.wait_for_url("**/errata.html")
