"""The notes for a paper's authors: ``{script} NAME`` runs the script beside one, and offers it."""

import shutil
import subprocess
import sys
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

FOLDER = "book/notes"
_SECONDS = 300  # A script ends within a minute on a machine that has nothing else to do.


class ScriptDirective(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        name = self.arguments[0]
        script = Path(self.env.srcdir, FOLDER, name)
        self.env.note_dependency(str(script))
        if not script.is_file():
            raise self.error(f"there is no script {FOLDER}/{name}")
        # Kept with Sphinx's state, so that an edit to the note's text does not wait for it.
        kept, code = vars(self.env).setdefault("schedbook_printed", {}), script.read_bytes()
        if code not in kept:
            kept[code] = self.output_of(script)
        address = "../" * self.env.docname.count("/") + f"notes/{name}"
        link = nodes.reference("", "", nodes.literal("", name), refuri=address)
        words = [nodes.Text("The script "), link, nodes.Text(" prints:")]
        printed = nodes.literal_block(kept[code], kept[code], language="text", classes=["sb-ran"])
        return [nodes.paragraph("", "", *words), printed]

    def output_of(self, script: Path) -> str:
        # With -I and -S it can import the standard library and nothing else.
        command = [sys.executable, "-I", "-S", "-X", "utf8", str(script)]
        try:
            run = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=_SECONDS)
        except subprocess.TimeoutExpired:
            raise self.error(f"{script.name} did not end within {_SECONDS} seconds") from None
        if run.returncode:
            raise self.error(f"{script.name} failed: {' '.join(run.stderr.splitlines()[-1:])}")
        return run.stdout


def _publish(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        folder = Path(app.outdir, "notes")
        shutil.rmtree(folder, ignore_errors=True)
        for script in Path(app.srcdir, FOLDER).glob("*.py"):
            folder.mkdir(exist_ok=True)
            shutil.copyfile(script, folder / script.name)


def connect(app: Sphinx) -> None:
    app.add_directive("script", ScriptDirective)
    app.connect("build-finished", _publish)
