"""The notes for a paper's authors: ``{script} NAME`` runs the script beside one, and offers it."""

import shutil
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

FOLDER = "book/notes"
_SECONDS = 300  # A script ends within a minute on a machine that has nothing else to do.

_running: dict[bytes, Future[str]] = {}


class ScriptDirective(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        name = self.arguments[0]
        script = Path(self.env.srcdir, FOLDER, name)
        self.env.note_dependency(str(script))
        if not script.is_file():
            raise self.error(f"there is no script {FOLDER}/{name}")
        kept, code = _printed(self.env), script.read_bytes()
        try:
            if code not in kept:
                kept[code] = _running.pop(code).result() if code in _running else _output_of(script)
        except subprocess.TimeoutExpired:
            raise self.error(f"{name} did not end within {_SECONDS} seconds") from None
        except subprocess.CalledProcessError as run:
            raise self.error(f"{name} failed: {' '.join(run.stderr.splitlines()[-1:])}") from None
        address = "../" * self.env.docname.count("/") + f"notes/{name}"
        link = nodes.reference("", "", nodes.literal("", name), refuri=address)
        words = [nodes.Text("The script "), link, nodes.Text(" prints:")]
        printed = nodes.literal_block(kept[code], kept[code], language="text", classes=["sb-ran"])
        return [nodes.paragraph("", "", *words), printed]


def _printed(environment: BuildEnvironment) -> dict[bytes, str]:
    """Kept with Sphinx's state, so that an edit to a note's text does not wait for its script."""
    return vars(environment).setdefault("schedbook_printed", {})


def _output_of(script: Path) -> str:
    # With -I and -S it can import the standard library and nothing else.
    command = [sys.executable, "-I", "-S", "-X", "utf8", str(script)]
    return subprocess.check_output(
        command, stderr=subprocess.PIPE, encoding="utf-8", timeout=_SECONDS
    )


def _start_scripts(app: Sphinx) -> None:
    """The scripts that share the notes' names run in turn, while Sphinx reads the other pages."""
    beside = ThreadPoolExecutor(1)
    for page in sorted(page for page in app.env.found_docs if page.startswith(FOLDER)):
        script = Path(app.srcdir, f"{page}.py")
        if script.is_file() and (code := script.read_bytes()) not in _printed(app.env):
            _running[code] = beside.submit(_output_of, script)


def _read_notes_last(app: Sphinx, environment: BuildEnvironment, pages: list[str]) -> None:
    pages.sort(key=lambda page: page.startswith(FOLDER))


def _publish(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        folder = Path(app.outdir, "notes")
        shutil.rmtree(folder, ignore_errors=True)
        for script in Path(app.srcdir, FOLDER).glob("*.py"):
            folder.mkdir(exist_ok=True)
            shutil.copyfile(script, folder / script.name)


def connect(app: Sphinx) -> None:
    app.add_directive("script", ScriptDirective)
    app.connect("builder-inited", _start_scripts, priority=0)
    app.connect("env-before-read-docs", _read_notes_last)
    app.connect("build-finished", _publish)
