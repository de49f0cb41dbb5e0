"""`make seeds`: run the book on fresh seeds, and list every outcome that is not as required.

With --starve, cut every count of replications and paths to three. Then no cell may raise, and
every simulated check must be inconclusive. Solver queries draw nothing, so they must still come out
as required.
"""

import secrets
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from schedbook.evidence.standards import as_required
from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.execution import ledger
from schedbook_tools.execution.changed_notebooks import Job, execute_changed
from schedbook_tools.execution.one_notebook import Execution, Resources

BOOK = Book(Path(__file__).resolve().parents[1])
HANDFUL = 3


def job(name: str, seed: int, starve: bool) -> Job:
    source = notebooks.read(BOOK.root / name)
    chosen: dict[str, Any] = {"seed": seed, "exercise_seed": seed}
    for parameter, value in notebooks.parameters(source).items():
        if starve and parameter.endswith(("replications", "paths")):
            chosen[parameter] = [HANDFUL] * len(value) if isinstance(value, list) else HANDFUL
    return Job(source, chosen)


def checks_by(method: str, run: Execution) -> list[dict[str, Any]]:
    checks = (item["check"] for item in notebooks.records(run.notebook) if item["kind"] == "check")
    return [check for check in checks if check["method"] == method]


def overconfidence(name: str, run: Execution) -> Iterator[str]:
    if run.error:
        yield f"{name}: {run.error}"
    for check in checks_by("simulation", run):
        if check["outcome"] != "inconclusive":
            yield f'{name}: "{check["name"]}" came out {check["outcome"]} though starved'
    for check in checks_by("solver", run):
        if not as_required(check):
            yield f'{name}: the query "{check["name"]}" came out {check["outcome"]}'


@click.command(help=__doc__)
@click.argument("pages", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--count", default=10, show_default=True, help="How many seeds to draw.")
@click.option("--seed", "given", multiple=True, type=int, help="Use this seed, and draw none.")
@click.option("--starve", is_flag=True)
def main(pages: tuple[Path, ...], count: int, given: tuple[int, ...], starve: bool) -> None:
    names = [BOOK.name_of(page) for page in pages] or BOOK.notebooks()
    total = 0
    for seed in given or [secrets.randbelow(10**9) for _ in range(1 if starve else count)]:
        jobs = {name: job(name, seed, starve) for name in names}
        runs = execute_changed(jobs, BOOK.output / "audit", Resources())
        problems = [
            problem
            for name, run in runs.items()
            for problem in (
                overconfidence(name, run)
                if starve
                else ledger.objections(name, run, BOOK.listed_claims())
            )
        ]
        simulated = sum(len(checks_by("simulation", run)) for run in runs.values())
        solved = sum(len(checks_by("solver", run)) for run in runs.values())
        tests = f"{simulated} simulated checks and controls, {solved} solver queries"
        summary = f"Seed {seed}: {tests}, {len(problems)} problems."
        click.echo("\n".join([*problems, summary]))
        total += len(problems)
    sys.exit(total > 0)


if __name__ == "__main__":
    main()
