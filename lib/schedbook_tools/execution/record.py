"""The record of long runs: each notebook's ladders under the `full` profile, and what made them."""

import hashlib
import json
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from schedbook._core.display import Record
from schedbook._core.files import write_atomically
from schedbook._core.source import PACKAGE, fingerprint
from schedbook_tools import notebooks

FILE = "book/long-runs.json"
KEPT = ("sizes", "values", "intervals", "curve", "measured")  # Of each ladder.
_VERSION = 1


def read(root: Path) -> dict[str, Record]:
    """The recorded run of each notebook. A book need have none."""
    if not (root / FILE).is_file():
        return {}
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        content = json.loads((root / FILE).read_bytes())
        if content["version"] == _VERSION and all(map(_is_whole, content["notebooks"].values())):
            return content["notebooks"]
    raise ValueError(f"{FILE} is damaged, or from a later release. Restore it, or delete it")


def write(root: Path, runs: dict[str, Record]) -> None:
    """One line for each notebook, so that a change to the record reads as a change to a few."""
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(runs[name])}" for name in sorted(runs))
    write_atomically(
        root / FILE, f'{{"version": {_VERSION}, "notebooks": {{\n{lines}\n}}}}\n'.encode()
    )


def code_of(path: Path) -> str:
    """Name the code behind a notebook's ladders: its cells, the modules beside it, the library."""
    cells = notebooks.code_cells(notebooks.read(path))
    sources = [cell.source for cell in cells if not notebooks.has_tag(cell, "injected-parameters")]
    sources += [module.read_text("utf-8-sig") for module in sorted(path.parent.rglob("*.py"))]
    library = notebooks.library_behind(sources)
    computing = (file for file in library if not file.is_relative_to(PACKAGE / "plots"))
    return hashlib.sha256(repr((sources, fingerprint(computing))).encode()).hexdigest()[:20]


def named_ladders(claim: Record) -> Iterator[tuple[str, Record]]:
    """A claim's tests of a ladder, under names that do not depend on the sizes of the run."""
    seen: Counter[str] = Counter()
    for check in (check for check in claim["checks"] if "ladder" in check):
        name = f"{claim['id']}: {check['ladder']['quantity']}, {check['role']}"
        seen[name] += 1
        yield f"{name} {seen[name]}", check


def commit_of(folder: Path) -> str:
    """The commit that holds a book's sources, and whether they differ from it."""

    def git(*words: str) -> str:
        command = ["git", "-C", str(folder), *words]
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)

    try:
        edited = git("status", "--porcelain", "--", ":/", f":(top,exclude,glob)**/{FILE}")
        return git("rev-parse", "--short", "HEAD").strip() + (", edited" if edited else "")
    except (OSError, subprocess.CalledProcessError):
        return "none"


def _is_whole(run: Record) -> bool:
    ladders = run["ladders"].values()
    has_facts = run.keys() >= {"code", "commit", "cpu_seconds", "machine", "seed"}
    return has_facts and all(ladder.keys() >= set(KEPT) and ladder["sizes"] for ladder in ladders)
