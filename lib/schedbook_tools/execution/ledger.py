"""The claims that executed notebooks report, and the reasons to refuse a build."""

from collections import Counter
from collections.abc import Iterable, Mapping

from schedbook._core.display import Record
from schedbook.evidence.standards import shortfalls
from schedbook_tools import notebooks
from schedbook_tools.execution.one_notebook import Execution


def claims_in(records: Iterable[Record], notebook: str) -> list[Record]:
    """The ledger's entries for one notebook."""
    claims = (record["claim"] for record in records if record["kind"] == "claim")
    return [{"id": claim["id"], "notebook": notebook, **claim} for claim in claims]


def objections(name: str, execution: Execution, listed: Mapping[str, str]) -> list[str]:
    """Every reason why this run of a notebook may not be published, one line each."""
    if execution.error:
        return [f"{name}: {execution.error}"]
    records = list(notebooks.records(execution.notebook))
    claims = claims_in(records, name)
    found = [f"{claim['id']}: {problem}" for claim in claims for problem in shortfalls(claim)]
    cards = Counter(claim["id"] for claim in claims)
    found += [f"{id}: it has {times} verdict cards" for id, times in cards.items() if times > 1]
    found += [
        f"{id}: it is listed for this notebook, but has no verdict card"
        for id, notebook in listed.items()
        if notebook == name and id not in cards
    ]
    # Otherwise a failing check could hide behind a later one of the same name, or after the card.
    carded = {claim["id"]: claim["checks"] for claim in claims}
    found += [
        f'{record["id"]}: the test "{record["check"]["name"]}" is on no verdict card'
        for record in records
        if record["kind"] == "check" and record["check"] not in carded.get(record["id"], [])
    ]
    found += notebooks.warnings(execution.notebook)
    return [f"{name}: {problem}" for problem in found]
