"""Numbers that a run computes and the prose quotes."""

import re
from collections.abc import Mapping
from typing import Any

from schedbook._core.display import publish

# MyST-NB's format for a glued value, written here so that no notebook has to import Sphinx.
GLUE_PREFIX = "application/papermill.record/"

GAP = re.compile("⟦(.+?)⟧")
_quoted: dict[str, str] = {}
_on_show: dict[str, Any] = {}


def quote(key: str, value: object) -> None:
    """Let the page's text say ``{glue:text}`key``` where this value belongs."""
    scrap = {"name": key, "mime_prefix": GLUE_PREFIX}
    # MyST-NB evaluates the text, and would take a bare 5,600 for a tuple.
    publish({f"{GLUE_PREFIX}text/plain": repr(str(value))}, scrapbook=scrap)
    _quoted[key] = str(value)
    for text, output in _on_show.items():
        if key in GAP.findall(text):
            output.update(filled(text, _quoted), raw=True)


def show_text(text: str) -> None:
    """Show Markdown in a notebook, and keep each ``⟦key⟧`` in it at the value last quoted."""
    from IPython.display import display

    _on_show[text] = display(filled(text, _quoted), raw=True, display_id=True)


def filled(text: str, values: Mapping[str, str]) -> dict[str, str]:
    """The output that shows a text with its gaps filled."""
    words = GAP.sub(lambda gap: values.get(gap[1], "(not computed yet)"), text)
    return {"text/markdown": words, "text/plain": words}
