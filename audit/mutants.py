"""`make mutants`: plant one fault at a time in a copy of the library, and see the book object.

A fault is caught only if a check or a control on its page comes out wrong. A crash does not
count, and neither does an inconclusive check. The unit tests take no part.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import joblib
import yaml

from schedbook._core.source import PACKAGE
from schedbook.evidence.standards import as_required
from schedbook_tools import notebooks

ROOT = Path(__file__).parents[1]


class Fault(NamedTuple):
    """It replaces `old` by `new` in a `file` of lib/schedbook, and its `notebook` must object."""

    name: str
    file: str
    old: str
    new: str
    notebook: str

    def planted_in(self, source: str) -> str:
        if (found := source.count(self.old)) != 1:
            raise ValueError(f"{self.name}: {self.file} holds {self.old!r} {found} times, not once")
        return source.replace(self.old, self.new)


def faults() -> list[Fault]:
    lists = sorted((ROOT / "audit" / "faults").glob("*.yaml"))
    return [Fault(**entry) for path in lists for entry in yaml.safe_load(path.read_bytes())]


def trial(fault: Fault) -> tuple[bool, str]:
    """Whether the fault was caught, and by what."""
    with TemporaryDirectory() as folder:
        target = shutil.copytree(PACKAGE, Path(folder, "schedbook")) / fault.file
        target.write_text(fault.planted_in(target.read_text("utf-8")), "utf-8")
        command = [sys.executable, "-m", "schedbook_tools", "run", "--workers", "1"]
        run = subprocess.run(
            [*command, ROOT / "notebooks" / fault.notebook, "-o", Path(folder, "run.ipynb")],
            env=os.environ | {"PYTHONPATH": folder, "XDG_CACHE_HOME": f"{folder}/cache"},
            capture_output=True,
            text=True,
        )
        # A run that raised leaves the cells before that one in run.failed.ipynb.
        records = [
            record
            for path in Path(folder).glob("run*.ipynb")
            for record in notebooks.records(notebooks.read(path))
        ]
    checks = [record["check"] for record in records if record["kind"] == "check"]
    wrong = [c for c in checks if c["outcome"] != "inconclusive" and not as_required(c)]
    if wrong:
        return True, f'{len(wrong)} of {len(checks)}, first "{wrong[0]["name"]}"'
    return False, run.stderr.splitlines()[-1] if run.returncode else "no check objected"


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def main(names: tuple[str, ...]) -> None:
    chosen = [fault for fault in faults() if not names or fault.name in names]
    if unknown := set(names) - {fault.name for fault in chosen}:
        raise click.UsageError(f"no such fault: {', '.join(unknown)}")
    results = joblib.Parallel(-1, prefer="threads", return_as="generator")(
        joblib.delayed(trial)(fault) for fault in chosen
    )
    caught = 0
    for fault, (noticed, how) in zip(chosen, results, strict=True):
        caught += noticed
        click.echo(f"{'caught' if noticed else 'SURVIVED'}: {fault.name} ({fault.notebook}): {how}")
    click.echo(f"{caught} of {len(chosen)} faults were caught.")
    sys.exit(caught < len(chosen))


if __name__ == "__main__":
    main()
