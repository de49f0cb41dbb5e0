import re

import pytest

from schedbook.evidence import Claim, Erratum, Part, cards, claims, exact, pathwise
from schedbook.evidence.standards import shortfalls

SLIP = [Erratum("printed", "true", where="label")]


@pytest.fixture
def shown(monkeypatch):
    """Show a claim's card, and return its record and its markup."""
    outputs = []
    monkeypatch.setattr(
        claims, "emit", lambda record, markup, text: outputs.append((record, markup))
    )

    def show(claim):
        claim.show()
        return outputs[-1][0]["claim"], outputs[-1][1]

    return show


def make(id="part/theorem-1", statement="It is so.", verdict="holds", **options):
    return Claim(id, "Title", statement, verdict=verdict, proof="stands", seed=1, **options)


def test_a_theorem_needs_a_check_and_a_control(shown):
    claim = make()
    assert shortfalls(shown(claim)[0]) == ["it has no check", "it has no control"]
    claim.check("right", exact(True))
    claim.control("wrong", exact(False))
    assert shortfalls(shown(claim)[0]) == []


def test_a_remark_of_pure_logic_needs_no_check(shown):
    assert shortfalls(shown(make("part/remark", pure_logic=True))[0]) == []
    assert shortfalls(shown(make("part/remark"))[0]) == ["it has no check"]


def test_a_failed_check_is_shown_and_does_not_raise(shown):
    claim = make("part/lemma")
    claim.check("hopeful", exact(False))
    assert "does not support the verdict" in shown(claim)[1]


def test_a_refutation_passes_when_the_statement_is_violated(shown):
    claim = make("part/lemma", verdict="false", errata=SLIP)
    claim.refute("counterexample", exact(False))
    record, markup = shown(claim)
    assert record["checks"][0]["outcome"] == "pass"
    assert "counterexample confirmed" in markup
    assert "check passes" not in markup
    claim.refute("counterexample", exact(True))
    assert len(shortfalls(shown(claim)[0])) == 1


def test_a_false_claim_needs_a_counterexample_and_an_erratum(shown):
    claim = make("part/lemma", verdict="false")
    claim.check("something else", exact(True))
    assert shortfalls(shown(claim)[0]) == [
        "it is called false, but has no counterexample",
        "it is called false, but has no erratum",
    ]


def test_the_worst_part_gives_the_verdict(shown):
    parts = [Part("a", "holds"), Part("b", "open"), Part("c", "corrected")]
    assert shown(make(verdict=parts))[0]["verdict"] == "open"


def test_a_pathwise_control_needs_a_witness():
    with pytest.raises(ValueError, match="witness"):
        make().control("by luck", pathwise([False]))


def test_text_stays_text_on_the_card(shown):
    markup = shown(make(statement="<script>alert(1)</script> and $a<b$"))[1]
    assert "<script>" not in markup
    assert r"\(a&lt;b\)" in markup


def in_sight(markup):
    return re.sub("<details>.*?</details>", "", markup)


def test_a_card_folds_all_but_what_decides_and_what_went_wrong(shown):
    claim = make()
    claim.check("tidy", exact(True), weight="routine")
    claim.check("usual", exact(True))
    claim.control("sloppy", exact(True), weight="routine")

    def listed():
        rows = in_sight(shown(claim)[1])
        return [name for name in ("tidy", "usual", "sloppy", "crux") if f"</span> {name}" in rows]

    assert listed() == ["usual", "sloppy"]
    claim.check("crux", exact(True), weight="deciding")
    assert listed() == ["sloppy", "crux"]
    assert [check["decides"] for check in shown(claim)[0]["checks"]] == [False] * 3 + [True]


def test_what_a_verdict_rests_on_comes_before_its_tests(shown):
    claim = make(rests_on=["our proof", "manuscript"])
    claim.check("crux", exact(True))
    markup = shown(claim)[1]
    assert markup.index("refereed") < markup.index("version of record") < markup.index("crux")
    with pytest.raises(ValueError, match="rests_on"):
        make(rests_on="faith")


def test_a_ledger_without_weights_or_grounds_still_shows(shown):
    claim = make("part/lemma")
    claim.check("right", exact(True))
    record, markup = shown(claim)
    [check] = record["checks"]
    del record["rests_on"], check["decides"], check["routine"]
    assert cards.claim_html(record) == markup
    assert "right" in cards.check_html(check)
    assert "right" in cards.check_line(check)
