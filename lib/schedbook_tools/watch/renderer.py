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
        basis = render.digest({name: files[name] for name in ("_toc.yml", "_config.yml")})
        if not render.take_stamp(staged, basis):
            shutil.rmtree(staged, ignore_errors=True)
        staging.write(files, staged)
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
            return []
        self._log.seek(0)
        self._log.truncate()
        figures, sections = dict(environment.toc_fignumbers), dict(environment.toc_secnumbers)
        environment.reread_always.add(page)
        builder.read()
        if outline.CHANGED in self._log.getvalue():
            # Numbering reads every page, from copies that Sphinx does not renew.
            vars(environment).get("_pickled_doctree_cache", {}).clear()
            list(environment.check_dependents(app, set()))
        else:
            environment.toc_fignumbers, environment.toc_secnumbers = figures, sections
        builder.prepare_writing({page})
        builder.copy_assets()
        document = environment.get_and_resolve_doctree(page, builder)
        builder.write_doc_serialized(page, document)
        builder.write_doc(page, document)
        builder.copy_image_files()
        extension.write_downloads(app, None)
        limits.await_plots(app, None)
        warnings = render.warnings_in(self._log.getvalue(), self.staged)
        return [line for line in warnings if outline.CHANGED not in line]
