import csv
import doctest
import json
import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest

from schedbook_tools import notebooks
from schedbook_tools.site import doctree, limits
from tests.site.pages import NOTEBOOK_PAGES, PAGES, PARTS, ROOT, parsed


@cache
def anchors(path):
    return {element["id"] for element in parsed(path).find_all(id=True)}


@pytest.mark.parametrize("name", PAGES)
def test_every_link_arrives(site, name):
    page, broken = site / name, []
    for link in {link["href"] for link in parsed(page).find_all("a", href=True)}:
        url = urlsplit(link)
        if not url.scheme:
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            if not target.exists() or (url.fragment and url.fragment not in anchors(target)):
                broken.append(link)
    assert broken == []


@pytest.mark.parametrize("name", NOTEBOOK_PAGES)
def test_a_notebooks_page_is_complete(site, name):
    page = parsed(site / name)
    download = page.select_one("a.btn-download-source-button")["href"]
    cells = notebooks.read((site / name).parent / download).cells
    prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert "<details>" in prose
    assert "this notebook computes" not in prose
    for path, anchor in re.findall(r"\]\(http://127.0.0.1:8000/([^#)]+)#?([^)]*)\)", prose):
        assert anchor in anchors(site / path) | {""}
    for number, title in re.findall(r"> \*\*Exercise (\d+): (\w+)", prose):
        assert re.search(rf"Exercise {number} +\({title}", page.text)
    kinds = {kind for cell in cells for o in cell.get("outputs", []) for kind in o.get("data", {})}
    assert "image/svg+xml" in kinds
    assert not any(kind.startswith("application/") for kind in kinds)
    assert len(page.select("div.exercise")) == len(page.select("div.solution.dropdown")) >= 3
    assert page.select(".solution .tag_self-check") == page.select(".tag_self-check") != []
    assert page.select("#set-up .tag_parameters")
    assert "profile and seed" in page.select_one(".sb-provenance").text
    assert page.select("figure.sb-figure")
    for figure in page.select("figure.sb-figure"):
        assert (caption := figure.select_one(".caption-text").text.strip())
        assert figure.find_parent(class_="cell_output").text.count(caption) == 1
        for link in figure.select("a.download"):
            assert "seed" in pd.read_csv((site / name).parent / link["href"], nrows=1)
        assert all(image["alt"].strip() for image in figure.select("img"))


def test_the_ledger_holds_every_listed_claim(ledger):
    with (ROOT / "book" / "claims.csv").open(encoding="utf-8") as file:
        listed = {(row["id"], row["notebook"]) for row in csv.DictReader(file)}
    assert len(listed) >= 67
    assert listed <= {(claim["id"], claim["notebook"]) for claim in ledger}


@pytest.fixture
def ledger(site):
    return json.loads((site / "claims.json").read_text())


def test_every_fault_that_a_verdict_names_has_an_erratum(ledger):
    faulty = [claim for claim in ledger if claim["proof"] in ("gap", "invalid")]
    assert [claim["id"] for claim in faulty if not claim["errata"]] == []


def test_a_slip_in_a_false_claim_is_not_called_false(site, ledger):
    errata = [(claim, erratum) for claim in ledger for erratum in claim["errata"]]
    rows = parsed(site / "book/errata.html").select("article tbody tr")
    labels = {
        (claim["verdict"], erratum["slip"], row.td.text.split()[-1])
        for (claim, erratum), row in zip(errata, rows, strict=True)
        if claim["verdict"] == "false"
    }
    assert labels == {("false", False, "false"), ("false", True, "corrected")}


def test_every_ladder_has_its_row_and_its_plot(site, ledger):
    page = parsed(site / "book/limits.html")
    tests = [check for claim in ledger for check in claim["checks"] if "ladder" in check]
    for ladder in (check["ladder"] for check in tests):
        assert len(ladder["sizes"]) == len(ladder["values"]) >= 4
        assert ladder["sizes"][-1] >= 100 * ladder["sizes"][0]
    rows = page.select(".sb-limit")
    shown = {repr(check["ladder"]) for claim in ledger for check in limits.ladders_of(claim)}
    assert len(rows) == len(shown)
    assert all((site / "book" / row.img["src"]).is_file() for row in rows)
    targets = [link["href"].partition("#")[2] for link in page.select(".sb-overview a")]
    assert len(targets) == sum(bool(limits.ladders_of(claim)) for claim in ledger)
    assert all(page.find(id=target) for target in targets)
    assert all(page.select(f"section:has(> .sb-limits) a[href*='/{part}/']") for part in PARTS)


@pytest.mark.parametrize("part", PARTS)
def test_the_reference_links_to_the_source(site, part):
    assert parsed(site / f"book/api/{part}.html").select(
        f"a[href*='_modules/schedbook/{part}/plain']"
    )


@pytest.mark.parametrize("name", [page for page in PAGES if page.startswith("book/api/")])
def test_the_examples_of_the_reference_run_as_shown(site, name):
    page = parsed(site / name)
    assert not re.search(r"Alias for field| object at 0x|\w \(\w+,\)", page.article.text)
    for entry in page.select("dd:has(> .doctest)"):
        text = "\n".join(block.text for block in entry.select(":scope > .doctest pre"))
        example = doctest.DocTestParser().get_doctest(text, {}, name, name, 0)
        assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example).failed == 0


def test_each_claim_has_a_lasting_link_and_each_refutation_its_caveat(site, ledger):
    for claim in ledger:
        forward = site / doctree.lasting_link(claim["id"])
        page, anchor = parsed(forward).a["href"].split("#")
        assert anchor in anchors((forward.parent / page).resolve())
    unread = [c for c in ledger if c["id"].startswith(("balancing/", "mapreduce/"))]
    caveats = parsed(site / "book/verdicts.html").text.count("the version of record")
    assert caveats == sum("manuscript" in claim["rests_on"] for claim in unread) > 0
    assert all("manuscript" in claim["rests_on"] for claim in unread if claim["verdict"] == "false")
