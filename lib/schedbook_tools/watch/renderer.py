"""Sphinx kept in memory, where it rewrites one page in about a second."""

import io
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jupyter_book.config import get_final_config
from sphinx.application import Sphinx

from schedbook_tools.site import extension, limits, outline, render, staging


class Renderer:
    def __init__(self, files: Mapping[str, bytes], staged: Path) -> None:
        """Render the whole site once, for its search, its styles and its scripts."""
        basis = render.digest({})  # Sphinx notices any change but one to our own code.
        if not render.take_stamp(staged, basis):
            shutil.rmtree(staged, ignore_errors=True)
        staging.write(files, staged)
        print("Rendering the draft", flush=True)
        config, _ = get_final_config(
            user_yaml=staged / "_config.yml", cli_config=render.overrides(staged), sourcedir=staged
        )
        self.staged, self._log = staged, io.StringIO()
        folders = staged / "_build" / "html", staged / "_build" / ".doctrees"
        self._app = Sphinx(staged, None, *folders, "html", config, None, self._log)
        self._app.build()
        (staged / render.STAMP).write_text(basis)

    def write(self, page: str) -> list[str]:
        """Read the page again even if it is unchanged, since Sphinx forgets its warnings."""
        app, environment = self._app, self._app.env
        builder: Any = app.builder
        if page not in environment.found_docs:
            if page.startswith(("book/", "notebooks/")):  # It has left the contents.
                Path(app.outdir, f"{page}.html").unlink(missing_ok=True)
            return []
        self._log.seek(0)
        self._log.truncate()
        environment.reread_always.add(page)
        builder.read()
        vars(environment).get("_pickled_doctree_cache", {}).clear()  # Sphinx does not renew it.
        list(environment.check_dependents(app, set()))
        builder.prepare_writing({page})
        builder.copy_assets()
        document = environment.get_and_resolve_doctree(page, builder)
        builder.write_doc_serialized(page, document)
        builder.write_doc(page, document)
        builder.copy_image_files()
        limits.await_plots(app, None)
        warnings = render.warnings_in(self._log.getvalue(), self.staged)
        return [line for line in warnings if outline.CHANGED not in line]

    def write_downloads(self) -> None:
        extension.write_downloads(self._app, None)
