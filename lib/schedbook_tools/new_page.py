"""A first page for a reader's own claim."""

import re
from pathlib import Path

from schedbook_tools.book import Book
from schedbook_tools.folders import refuse_to_overwrite, write_all

_TEMPLATE = Path(__file__).with_suffix(".ipynb")


def new_page(book: Book, name: str) -> Path:
    """Write ``notebooks/PART/PAGE.ipynb``, for a `name` such as ``mine/urgency``."""
    id = name.removeprefix("notebooks/").removesuffix(".ipynb")
    id = id if "/" in id else f"mine/{id}"
    if not re.fullmatch(r"[a-z][a-z0-9-]*/[a-z0-9][a-z0-9-]*", id):
        raise ValueError(f"{name!r} must be small letters, digits and hyphens, as in mine/urgency")
    path = book.root / "notebooks" / f"{id}.ipynb"
    refuse_to_overwrite([path])
    write_all({path: _TEMPLATE.read_bytes().replace(b"PART/PAGE", id.encode())})
    return path
