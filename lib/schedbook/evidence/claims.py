"""A paper's claim, the verdict that the text argues for it, and the checks that test it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from schedbook._core import inputs
from schedbook._core.display import Record, emit
from schedbook.evidence import cards, cells
from schedbook.evidence.findings import Finding
from schedbook.evidence.standards import GROUNDS, PROOFS, VERDICTS, WEIGHTS

_RUN_AGAIN = (
    "Some cells above have not run to their end, in order and as they now read. "
    "Run the notebook again from the top."
)


@dataclass(frozen=True)
class Part:
    """One separately judged statement within a claim."""

    statement: str
    verdict: str

    def __post_init__(self) -> None:
        inputs.one_of("verdict", self.verdict, VERDICTS)


@dataclass(frozen=True)
class Erratum:
    """What is `printed`, what is `true`, and the label of the section `where` we show it.

    Errata lists it under its claim's verdict. A mere `slip` in a false claim counts as corrected.
    """

    printed: str
    true: str
    where: str
    slip: bool = False


class Claim:
    """A result, figure or table of a paper. Its texts may hold ``$math$``.

    Parameters
    ----------
    id
        The part and the result, such as ``"rewards/theorem-3.6"``.
    title, statement
        The paper's name for it, and what it says in a sentence.
    verdict
        ``holds``, ``corrected``, ``open`` or ``false``; or a list of `Part`, of which the worst
        gives the verdict.
    proof
        How the paper's proof fares: ``stands``, ``gap``, ``invalid`` or ``omitted``. Use ``none``
        for a figure or a remark that calls for no proof.
    seed
        The notebook's seed, recorded with every check.
    errata
        The entries that this claim adds to the Errata page.
    pure_logic
        True for a remark that no computation could test.
    rests_on
        What the verdict rests on, which the card says beside it: any of ``our proof``,
        ``counterexample``, ``measurement`` and ``manuscript``.
    """

    def __init__(
        self,
        id: str,
        title: str,
        statement: str,
        *,
        verdict: str | Sequence[Part],
        proof: str,
        seed: int,
        errata: Sequence[Erratum] = (),
        pure_logic: bool = False,
        rests_on: str | Sequence[str] = (),
    ) -> None:
        grounds = [rests_on] if isinstance(rests_on, str) else rests_on
        parts = [] if isinstance(verdict, str) else list(verdict)
        if parts:
            verdict = max((part.verdict for part in parts), key=VERDICTS.index)
        self._made = cells.running()
        self._checks: dict[tuple[str | None, str, str], tuple[cells.Run, Record]] = {}
        self._fields: Record = {
            "id": id,
            "title": title,
            "statement": statement,
            "verdict": inputs.one_of("verdict", verdict, VERDICTS),
            "proof": inputs.one_of("proof", proof, PROOFS),
            "parts": [asdict(part) for part in parts],
            "errata": [asdict(erratum) for erratum in errata],
            "pure_logic": pure_logic,
            "rests_on": [inputs.one_of("rests_on", ground, GROUNDS) for ground in grounds],
            "seed": inputs.count("seed", seed),
        }

    def check(self, name: str, finding: Finding, *, weight: str = "ordinary") -> None:
        """Record and show a test that should pass.

        A test whose `weight` is ``deciding`` stands out, and the card folds the others away. One
        that is ``routine`` takes a single line. A test that goes wrong is always shown in full.
        """
        self._add(name, finding, weight, "check")

    def control(self, name: str, finding: Finding, *, weight: str = "ordinary") -> None:
        """Record and show a check repeated with a hypothesis broken. It should fail."""
        self._add(name, finding, weight, "control")

    def refute(self, name: str, finding: Finding, *, weight: str = "ordinary") -> None:
        """Record and show a counterexample: `finding` tests what is printed, and should fail."""
        self._add(name, finding, weight, "check", refutation=True)

    def show(self) -> None:
        """Show the verdict card. A notebook does this once per claim, after its last check."""
        tests = [(run, check) for run, check in self._checks.values() if cells.is_latest(run)]
        behind = cells.out_of_date(self._made, {run.cell for run, _ in tests})
        current = [check for run, check in tests if run.cell not in behind]
        record = self._fields | {"checks": current}
        if behind:
            stale = [check["name"] for run, check in tests if run.cell in behind]
            record["not_run"] = [*(f'"{name}" is out of date' for name in stale), _RUN_AGAIN]
        markup, text = cards.claim_html(record), "\n".join(cards.claim_lines(record))
        emit({"kind": "claim", "claim": record}, markup=markup, text=text)

    def _add(
        self, name: str, finding: Finding, weight: str, role: str, *, refutation: bool = False
    ) -> None:
        should_fail = role == "control" or refutation
        if should_fail and finding.method == "pathwise" and "witness_holds" not in finding.values:
            raise ValueError("a pathwise test that should fail needs a fixed path: pass witness=")
        turned = {"fail": "pass", "pass": "fail"} if refutation else {}
        check = {
            "name": name,
            "role": role,
            "decides": inputs.one_of("weight", weight, WEIGHTS) == "deciding",
            "routine": weight == "routine",
            "method": finding.method,
            "outcome": turned.get(finding.outcome, finding.outcome),
            "refutation": refutation,
            "summary": finding.summary,
            "seed": self._fields["seed"],
            # JSON lacks infinities and NaN, so they become None.
            **json.loads(json.dumps(finding.values, default=float), parse_constant=lambda _: None),
        }
        run = cells.running()
        self._checks[run.cell, role, name] = run, check
        record = {"kind": "check", "id": self._fields["id"], "check": check}
        emit(record, markup=cards.check_html(check), text=cards.check_line(check))
