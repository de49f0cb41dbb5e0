"""The whole book as one PDF, through XeLaTeX."""

import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from schedbook._core.files import write_atomically
from schedbook_tools.book import Book
from schedbook_tools.build import Refused, Settings, approved
from schedbook_tools.site import render, staging

_PROGRAMS = ("xelatex", "latexmk", "rsvg-convert")
_DEBIAN_PACKAGES = (
    "texlive-xetex texlive-latex-extra texlive-fonts-recommended latexmk "
    "fonts-dejavu fonts-freefont-otf librsvg2-bin"
)


def build_pdf(book: Book, settings: Settings) -> Path:
    """Write ``_build/schedbook.pdf``, under the same gate as the site."""
    if missing := [program for program in _PROGRAMS if not shutil.which(program)]:
        raise ValueError(
            f"the PDF needs {', '.join(missing)}. On Debian, install: {_DEBIAN_PACKAGES}"
        )
    staged, target = book.output / "stage-pdf", book.output / "schedbook.pdf"
    with FileLock(book.output / "build.lock"):
        files = staging.files_of(book, approved(book, settings))
        print("Typesetting the book", flush=True)
        if problems := render.render(files, staged, "latex"):
            raise Refused(problems)
        write_atomically(target, typeset(staged / "_build" / "latex"))
    return target


def typeset(folder: Path) -> bytes:
    """Run LaTeX. A lost character or a broken reference counts as an error."""
    command = ["latexmk", "-pdf", "-dvi-", "-ps-", "-interaction=nonstopmode", "schedbook.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    log = folder / "schedbook.log"
    lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
    # After an error LaTeX stops early, and every reference looks broken.
    signs = "! " if run.returncode else ("Missing character", "LaTeX Warning: Hyper reference")
    damage = [line for line in lines if line.startswith(signs)]
    if run.returncode or damage:
        raise Refused([f"LaTeX failed, and its log is {log}", *dict.fromkeys(damage)])
    return (folder / "schedbook.pdf").read_bytes()
