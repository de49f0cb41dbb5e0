"""Docstrings as the API pages show them: each example runs as it stands."""

import doctest
import inspect
import re
import sys
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from schedbook_tools.slices import free_names

_FIELD = "Alias for field number"


def connect(app: Sphinx) -> None:
    if "sphinx.ext.autodoc" in app.config.extensions:
        app.setup_extension("sphinx.ext.autodoc")
        app.connect("autodoc-process-docstring", _polish, priority=900)
        app.connect("autodoc-skip-member", _skip_bare_field)
        app.connect("object-description-transform", _forget_private_names)
        app.connect("builder-inited", _keep_source_pages)


def _keep_source_pages(app: Sphinx) -> None:
    """We keep a render only of the same code. To find that out, viewcode would import it all."""
    if app.config.schedbook_own_build and Path(app.outdir, "_modules").is_dir():
        for listener in list(app.events.listeners["html-collect-pages"]):
            if listener.handler.__module__ == "sphinx.ext.viewcode":
                app.disconnect(listener.id)


def _forget_private_names(app: Sphinx, *_: Any) -> None:
    """Two models may list one class of `_core`, whose own name Sphinx would call a duplicate."""
    objects = app.env.domaindata["py"]["objects"]
    for name in [name for name in objects if name.startswith("schedbook._core.")]:
        del objects[name]


def _skip_bare_field(app: Sphinx, what: str, name: str, member: Any, *_: Any) -> bool | None:
    return str(getattr(member, "__doc__", "")).startswith(_FIELD) or None


def _polish(app: Sphinx, what: str, name: str, member: Any, options: Any, lines: list[str]) -> None:
    # Sphinx would take the first of two names on one line for the type of the second.
    lines[:] = [re.sub(r"^:ivar [^:]+", lambda f: f[0].replace(", ", "/"), line) for line in lines]
    starts = [place for place, line in enumerate(lines) if line.startswith(">>> ")]
    if starts and (home := inspect.getmodule(getattr(member, "fget", member))):
        examples = doctest.DocTestParser().get_examples("\n".join(lines))
        names = free_names("".join(example.source for example in examples)) & vars(home).keys()
        page = name
        while page not in sys.modules:
            page = page.rpartition(".")[0]
        lines[starts[0] : starts[0]] = [f">>> {line}" for line in _imports(names, home, page)]


def _imports(names: set[str], home: Any, page: str) -> list[str]:
    """Import each name from the module that the page is about, if that offers it."""
    lines, taken = [], dict[str, list[str]]()
    for name in sorted(names):
        value = getattr(home, name)
        if getattr(sys.modules[page], name, None) is value and not inspect.ismodule(value):
            taken.setdefault(page, []).append(name)
        elif inspect.ismodule(value):
            lines.append(f"import {value.__name__} as {name}".removesuffix(f" as {value.__name__}"))
        else:
            origin = getattr(value, "__module__", home.__name__)
            offered = getattr(sys.modules[origin], name, None) is value
            taken.setdefault(origin if offered else home.__name__, []).append(name)
    return lines + [f"from {module} import {', '.join(own)}" for module, own in taken.items()]
