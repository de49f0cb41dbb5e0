"""Rendering a staged book with jupyter-book, away from the published site."""

import hashlib
import io
import os
import re
import shutil
from collections.abc import Mapping
from contextlib import redirect_stderr
from pathlib import Path

from jupyter_book.sphinx import build_sphinx
from sphinx.util.console import strip_colors

from schedbook._core.source import fingerprint
from schedbook_tools.book import PACKAGES
from schedbook_tools.execution.changed_notebooks import installed_versions
from schedbook_tools.site import outline, staging

STAMP = ".sources"
_IN_A_CELL = re.compile(r"\.ipynb:(\d+?)(?=\d{4}:)0*(\d+):")  # MyST-NB counts 10,000 lines a cell.

# Taken on import, since a later edit is not in the code that renders.
_CODE = fingerprint(
    path
    for package in PACKAGES
    for path in package.rglob("[!.]*.*")
    if path.is_file() and path.suffix != ".pyc"
)


def digest(files: Mapping[str, bytes], *more: object) -> str:
    """A hash of these staged files, and of the code and the settings that render them."""
    places = [os.getenv(f"SCHEDBOOK_{name}") for name in ("SITE", "REPOSITORY", "LAUNCH_BRANCH")]
    contents = sorted((name, hashlib.sha256(content).digest()) for name, content in files.items())
    facts = (_CODE, installed_versions(), places, bool(shutil.which("npm")), contents, more)
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def render_changes(files: Mapping[str, bytes], staged: Path) -> list[str]:
    """Render only the edited pages, if no more than their running text differs from a good render.

    Anything else is rendered whole. Sphinx forgets its warnings, so that includes a second try.
    """
    basis = digest({name: staging.without_text(name, files[name]) for name in files}, staged)
    if kept := take_stamp(staged, basis):
        print("Rendering the edited pages", flush=True)
        staging.write(files, staged)
        # A link to a style carries its checksum only if the file is there before the page is.
        shutil.rmtree(staged / "_build" / "html" / "_static", ignore_errors=True)
        problems = _jupyter_book(staged, "html")
    if not kept or any(outline.CHANGED in problem for problem in problems):
        print("Rendering the whole site", flush=True)
        problems = render(files, staged)
    if not problems:
        (staged / STAMP).write_text(basis)
    return problems


def take_stamp(staged: Path, expected: str) -> bool:
    """Whether the last render ended with this stamp. Until the next one ends, there is none."""
    stamp = staged / STAMP
    matches = staging.content_of(stamp) == expected.encode()
    stamp.unlink(missing_ok=True)
    return matches


def render(files: Mapping[str, bytes], staged: Path, builder: str = "html") -> list[str]:
    """Render afresh into ``staged/_build``, with warnings as errors. Return what went wrong."""
    shutil.rmtree(staged, ignore_errors=True)
    staging.write(files, staged)
    return _jupyter_book(staged, builder)


def _jupyter_book(staged: Path, builder: str) -> list[str]:
    with redirect_stderr(io.StringIO()) as log:
        outcome = build_sphinx(
            staged,
            staged / "_build" / builder,
            noconfig=True,
            path_config=staged / "_config.yml",
            confoverrides=overrides(staged) | {"schedbook_own_build": True},
            builder=builder,
            warningiserror=True,
            keep_going=True,
            quiet=True,
        )
    if isinstance(outcome, KeyboardInterrupt):
        raise outcome
    problems = warnings_in(log.getvalue(), staged)
    if isinstance(outcome, Exception):
        problems.append(f"jupyter-book failed: {outcome}")
    return (problems or [log.getvalue()]) if outcome else []


def overrides(staged: Path) -> dict[str, object]:
    """What the `jupyter-book` command would add to the configuration."""
    return {"external_toc_path": (staged / "_toc.yml").as_posix(), "latex_individualpages": False}


def warnings_in(log: str, staged: Path) -> list[str]:
    lines = strip_colors(log).replace(f"{staged}{os.sep}", "").splitlines()
    warnings = (line for line in lines if "WARNING" in line or "ERROR" in line)
    return [_IN_A_CELL.sub(r".ipynb, cell \1, line \2:", line) for line in warnings]


def replace_folder(new: Path, site: Path) -> None:
    """Put `new` in the place of `site`. An interruption leaves one of them there, whole."""
    previous = site.with_name(f"{site.name}.previous")
    if site.exists():
        shutil.rmtree(previous, ignore_errors=True)
    try:
        if site.exists():
            site.rename(previous)
        new.rename(site)
    finally:
        if not site.exists() and previous.exists():
            previous.rename(site)
    shutil.rmtree(previous, ignore_errors=True)
