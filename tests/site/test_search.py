import pytest
from playwright.sync_api import expect

SLOW = 60_000


def search(visit, query):
    page = visit(f"search.html?q={query}")
    expect(page.locator(".search-summary")).to_contain_text("Search finished", timeout=SLOW)
    return page.locator("#search-results li")


def addresses(results):
    return results.locator("> a").evaluate_all("links => links.map(link => link.pathname)")


@pytest.mark.parametrize(("query", "found"), [("Cramer", "Cramér"), ("23/16", "23")])
def test_a_result_has_an_excerpt_and_lands_on_the_word(visit, query, found):
    result = search(visit, query).first
    expect(result.locator(".context .highlighted").first).to_contain_text(found, timeout=SLOW)
    result.locator("> a").click()
    visit.page.wait_for_url("**/*find=*")
    visit.page.wait_for_function(
        """found => [...document.querySelectorAll('article .highlighted')].some(mark => {
          const { x, y, height } = mark.getClientRects()[0] ?? {};
          return height && mark.textContent.includes(found)
            && mark.contains(document.elementFromPoint(x + 2, y + height / 2));
        })""",
        arg=found,
        polling=200,
        timeout=SLOW,
    )


def test_the_book_comes_before_the_reference(visit):
    in_reference = ["/api/" in address for address in addresses(search(visit, "Erlang"))]
    assert in_reference == sorted(in_reference)
    assert set(in_reference) == {False, True}


def test_a_theorems_own_pages_come_first(visit):
    assert all("/theorem-5" in address for address in addresses(search(visit, "Theorem+5"))[:2])


def test_a_query_stays_text(visit):
    page = visit("book/welcome.html?find=<img src=x> scheduling (")
    expect(page.locator("article .highlighted").first).to_have_text("scheduling")
    expect(page.locator("img[src=x]")).to_have_count(0)
