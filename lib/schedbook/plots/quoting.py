"""Numbers that a run computes and the prose quotes."""

from typing import Any

from schedbook._core.display import GAP, GLUE_PREFIX, filled, publish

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
