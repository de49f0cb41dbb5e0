"""Cell outputs that carry data for the site beside standard forms for any Jupyter."""

import html
import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any

RECORD_TYPE = "application/vnd.schedbook+json"
# MyST-NB's format for a glued value, written here so that no notebook has to import Sphinx.
GLUE_PREFIX = "application/papermill.record/"
GAP = re.compile("⟦(.+?)⟧")  # where a text quotes a value

Record = dict[str, Any]

# As in Pandoc, math hugs its dollar signs, which leaves prices such as "$5 or $6" alone.
_MATH = re.compile(r"\$(?!\s)([^$]+?)(?<!\s)\$(?!\d)")


def emit(record: Record, *, markup: str, text: str, kind: str = "text/html") -> None:
    """Show one output in the running notebook, or print its text anywhere else."""
    if not publish({RECORD_TYPE: record, kind: markup, "text/plain": text}):
        print(text)


def publish(bundle: Record, **metadata: Any) -> bool:
    """Add an output to the running notebook, and say whether there is one."""
    if in_notebook := shell() is not None:
        sys.modules["IPython"].display.display(bundle, raw=True, metadata=metadata)
    return in_notebook


def shell() -> Any:
    """IPython's shell, if one is running. A script should not pay for importing it."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def request() -> Record:
    """The message in which Jupyter asked for the running cell."""
    return getattr(shell(), "get_parent", dict)() or {}


def filled(text: str, values: Mapping[str, str]) -> dict[str, str]:
    """The output that shows a text with its gaps filled."""
    words = GAP.sub(lambda gap: values.get(gap[1], "(not computed yet)"), text)
    return {"text/markdown": words, "text/plain": words}


def split_math(text: str) -> Iterator[tuple[str, bool]]:
    """Cut text at its ``$...$`` spans, and say of each piece whether it is math."""
    for index, piece in enumerate(_MATH.split(text)):
        if piece:
            yield piece, index % 2 == 1


def as_html(text: str) -> str:
    """Escape text, leaving its ``$...$`` spans for MathJax."""
    return "".join(
        rf'<span class="math">\({html.escape(piece)}\)</span>' if is_math else html.escape(piece)
        for piece, is_math in split_math(text)
    )
