import re
from itertools import takewhile

import pytest
from playwright.sync_api import expect

from tests.site.conftest import require
from tests.site.pages import DESKTOP, ROOT, parsed

DECKS = sorted(f"slides/{path.stem}.html" for path in ROOT.glob("book/slides/*.md"))

# The titles of the slides on which something leaves the margins, for ?print-pdf, which
# shows every step of every slide at once.
OVERFLOWING = """async () => {
  await MathJax.startup.promise;
  await document.fonts.ready;
  return [...document.querySelectorAll('.sheet')].filter(sheet => {
    const room = sheet.querySelector('.body').getBoundingClientRect();
    const parts = sheet.querySelectorAll('.body :is(p, li, pre, table, img, iframe, figcaption,'
      + ' blockquote, .sb-check, mjx-math)');
    return room.width == 0 || [...parts].map(part => part.getBoundingClientRect())
      .some(box => box.bottom > room.bottom + 2 || box.right > room.right + 2);
  }).map(sheet => sheet.querySelector('h2').textContent);
}"""
PROSE = """() => {
  const deck = document.querySelector('.slides').cloneNode(true);
  deck.querySelectorAll('pre, code, mjx-container').forEach(e => e.remove());
  return deck.textContent;
}"""
SMALL_PRINT = """() => [...document.querySelectorAll('.body :is(p,li,pre,td,figcaption,label)')]
  .filter(part => parseFloat(getComputedStyle(part).fontSize) < 24).map(part => part.textContent)"""
# How far a live example's code or result, whichever is shown, would have to be scrolled.
HIDDEN = """() => Math.max(...[...document.querySelectorAll('.sb-live-editor, .sb-live-output')]
  .map(part => part.scrollHeight - part.clientHeight))"""
SLOW = 180_000


@pytest.fixture
def project(site, visit):
    require((site / "slides/reveal").is_dir(), "the site was built without npm")

    def open_deck(holding):
        """Open the first deck with a slide that holds this, and turn to that slide."""
        path = next(path for path in DECKS if parsed(site / path).select(holding))
        page = visit(path)
        page.wait_for_function("Reveal.isReady()")
        turn = "it => Reveal.slide(Reveal.getSlides().findIndex(s => s.querySelector(it)), 0, -1)"
        page.evaluate(turn, holding)
        return page

    return open_deck


def place(page):
    return page.evaluate("[Reveal.getIndices().h, Reveal.getIndices().f ?? -1]")


@pytest.mark.parametrize("path", DECKS)
def test_every_slide_fits_and_can_be_read(visit, path):
    page = visit(f"{path}?print-pdf")
    assert page.evaluate(OVERFLOWING) == []
    assert page.evaluate(SMALL_PRINT) == []
    assert page.locator("mjx-merror, mjx-mtext[style*=red]").all_text_contents() == []
    assert re.findall(r"```|\{[a-z:]+\}|\\[(\[a-z]|\$|\. \. \.|\*\*", page.evaluate(PROSE)) == []


def test_a_deck_fits_in_firefox(firefox_tab, origin):
    firefox_tab.set_viewport_size(DESKTOP)
    firefox_tab.goto(f"{origin}{DECKS[0]}?print-pdf")
    assert firefox_tab.evaluate(OVERFLOWING) == []


def test_a_slide_that_is_too_long_or_too_wide_is_noticed(visit):
    page = visit(f"{DECKS[0]}?print-pdf")
    page.evaluate("""() => {
      const bodies = document.querySelectorAll('.body');
      bodies[1].lastElementChild.insertAdjacentHTML('beforeend', '<p>More</p>'.repeat(12));
      bodies[2].insertAdjacentHTML('afterbegin', `<table><td>${'wide'.repeat(40)}</table>`);
    }""")
    assert page.evaluate(OVERFLOWING) == page.locator("h2").all_text_contents()[1:3]


def test_the_projector_follows_the_speakers_slider_and_an_answer_waits_for_a_key(project):
    page = project(".body > figure:has(.sb-slider) ~ .fragment")
    slide = page.locator("section.present")
    before = slide.locator("img:visible").get_attribute("data-value")
    slide.get_by_role("slider").click(position={"x": 2, "y": 5})
    assert slide.locator("img:visible").get_attribute("data-value") != before
    expect(slide.locator(".fragment").first).to_be_hidden()
    page.keyboard.press("Space")
    expect(slide.locator(".fragment").first).to_be_visible()

    with page.expect_popup() as opened:
        page.keyboard.press("s")
    with opened.value as speaker:
        theirs = speaker.frame_locator("#current-slide iframe").locator("section.present")
        theirs.get_by_role("slider").press("End")
        last = slide.locator("img").last
        expect(last).to_be_visible(timeout=SLOW)
        expect(slide.locator("output")).to_have_text(last.get_attribute("data-value"))


def test_a_clicker_gives_a_lecture_and_every_live_result_fits(site, project):
    page = project(".body > iframe")
    start, slide = place(page)[0], page.locator("section.present")
    example = slide.locator("iframe").element_handle().content_frame()
    status, code = example.get_by_role("status"), example.locator(".CodeMirror")
    expect(code).to_be_visible(timeout=SLOW)
    page.keyboard.press("PageDown")
    expect(status).to_have_text("Done.", timeout=SLOW)
    expect(example.locator(".sb-live-score").last).to_be_in_viewport(ratio=1)

    # Every deck's examples take their turn here, in the least room that a slide gives them.
    slide.locator("iframe").evaluate("frame => frame.style.flexGrow = 0")
    for path in sorted(site.glob("slides/live-*.html")):
        example.get_by_role("button", name="Code or result").click()
        code.evaluate("(box, text) => box.CodeMirror.setValue(text)", parsed(path).pre.text)
        assert example.evaluate(HIDDEN) <= 1, f"the code of {path.name}"
        example.get_by_role("button", name="Run").click()
        expect(status).to_have_text("Done.", timeout=SLOW)
        expect(example.locator(".chosen img").first).to_be_in_viewport(ratio=0.99)
        assert example.evaluate(HIDDEN) <= 1, f"the result of {path.name}"

    # The keys are the deck's after a click on Run, and the clicker's are even in the editor.
    page.keyboard.press("ArrowLeft")
    assert place(page) == [start, -1]
    code.click()
    page.keyboard.press("PageUp")
    page.wait_for_function("start => Reveal.getIndices().h < start", arg=start)

    page.keyboard.press("Home")
    for _ in range(page.locator("section, .fragment").count()):
        page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.isLastSlide()")


@pytest.mark.parametrize("query", ["", "?print-pdf", "?notes"])
def test_a_deck_prints_one_slide_to_a_page(visit, query):
    page = visit(DECKS[-1] + query)
    printed = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", printed)) == page.locator("section").count()
    page.emulate_media(media="print")
    steps = page.locator(".fragment:not(.run)")
    shown, notes = steps.filter(visible=True).count(), page.locator(".notes").first.is_visible()
    page.emulate_media(media="null")
    assert shown == steps.count() > 0
    assert notes == (query == "?notes")


@pytest.mark.parametrize("path", DECKS)
def test_a_refutation_carries_its_caveat(site, path):
    for claim in parsed(site / path).select(".verdict .claim"):
        own = takewhile(lambda row: "claim" not in row["class"], claim.find_next_siblings("p"))
        caveats = sum(row.text.count("the version of record") for row in own)
        assert caveats == 1 or claim.span.text != "false"
