"""Serving the draft, with a script on each page that reloads it and shows what is wrong."""

import html
import json
from pathlib import Path
from typing import Any

from schedbook_tools.serving import Quiet
from schedbook_tools.watch.draft import Draft

_SCRIPT = Path(__file__).with_name("follow.js").read_text("utf-8")


def handler_of(draft: Draft) -> type[Quiet]:
    class Handler(Quiet):
        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments, directory=str(draft.site))

        def do_GET(self) -> None:
            path = Path(self.translate_path(self.path))
            path = path / "index.html" if path == draft.site else path
            if self.path == "/.state":
                self.answer("application/json", json.dumps([draft.version, draft.notices]))
            elif path.suffix == ".html":
                version = draft.version  # First, so that a save during the render reloads again.
                problems = draft.render(path.relative_to(draft.site).with_suffix("").as_posix())
                page = path.read_text("utf-8") if path.is_file() else "<p>This page is not ready."
                state = html.escape(json.dumps([version, problems]))
                self.answer("text/html", f'{page}<script data-state="{state}">{_SCRIPT}</script>')
            else:
                if path.suffix == ".ipynb":
                    draft.write_downloads()
                super().do_GET()

        def answer(self, kind: str, text: str) -> None:
            self.send_response(200)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.end_headers()
            self.wfile.write(text.encode())

        def end_headers(self) -> None:
            self.send_header("Cache-Control", "no-cache")
            super().end_headers()

    return Handler
