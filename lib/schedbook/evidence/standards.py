"""What a claim must show before the book may print its verdict."""

from schedbook._core.display import Record

VERDICTS = ("holds", "corrected", "open", "false")  # from best to worst

PROOFS = {
    "stands": "The paper's proof stands.",
    "gap": "The paper's proof has a gap.",
    "invalid": "The paper's proof is invalid.",
    "omitted": "The paper omits the proof.",
    "none": "",
}

GROUNDS = {
    "our proof": "our own proof, which nobody has refereed",
    "counterexample": "a counterexample that is computed exactly",
    "measurement": "measurements, which are no proof",
    "manuscript": "the manuscript that we read, not the version of record, which may differ",
}

WEIGHTS = ("deciding", "ordinary", "routine")


def as_required(check: Record) -> bool:
    """Whether a check passed, or a control failed."""
    return check["outcome"] == ("fail" if check["role"] == "control" else "pass")


def rivals_of(check: Record, claim: Record) -> list[Record]:
    """The controls and refutations of a claim that test the same ladder as this check."""

    def data(test: Record) -> list[object]:
        return [test.get("ladder", {}).get(field) for field in ("variable", "sizes", "values")]

    return [
        other
        for other in claim["checks"]
        if (other["role"] == "control" or other["refutation"]) and data(other) == data(check)
    ]


def shortfalls(claim: Record) -> list[str]:
    """List every way in which a run falls short of supporting the claim's verdict."""
    checks = claim["checks"]
    found = [
        f'{check["role"]} "{check["name"]}" came out {check["outcome"]}, but must '
        f"{'fail' if check['role'] == 'control' else 'pass'}. {check['summary']}"
        for check in checks
        if not as_required(check)
    ]
    if "not_run" in claim:  # What else seems to be missing may only be waiting to run.
        return found + claim["not_run"]
    found += [
        f'the ladder of "{check["name"]}" has no rival: a control on the same data'
        for check in checks
        if "ladder" in check and not rivals_of(check, claim)
    ]
    queries = [check for check in checks if check.get("method") == "solver"]
    if queries and not any(check["role"] == "control" or check["refutation"] for check in queries):
        found.append("its solver queries have no control: one with a premise dropped or weakened")
    roles = {check["role"] for check in checks}
    is_theorem = claim["id"].split("/")[-1].startswith("theorem")
    if "check" not in roles and (is_theorem or not claim["pure_logic"]):
        found.append("it has no check")
    if "control" not in roles and is_theorem:
        found.append("it has no control")
    if claim["verdict"] == "false" and not any(check["refutation"] for check in checks):
        found.append("it is called false, but has no counterexample")
    if claim["verdict"] in ("false", "corrected") and not claim["errata"]:
        found.append(f"it is called {claim['verdict']}, but has no erratum")
    return found
