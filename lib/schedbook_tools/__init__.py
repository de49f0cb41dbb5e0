"""The tools that make the book. No notebook imports them."""

import atexit
import gc
import sys

# If JupyterLab has brought it along, jsonschema spends two seconds of every command building this
# parser, which no notebook's schema uses.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
# Notebooks and Sphinx's pages are millions of long-lived objects, which Python would keep scanning,
# and scan again as it exits.
gc.set_threshold(200_000, 50)
atexit.register(gc.freeze)
