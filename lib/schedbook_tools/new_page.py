"""A first page for a reader's own claim, or a whole part around it."""

import csv
import io
import re
from pathlib import Path

from schedbook_tools.book import Book
from schedbook_tools.folders import refuse_to_overwrite, write_all

_TEMPLATES = Path(__file__).with_name("templates")
_PAGE = {"page.ipynb": "notebooks/PART/PAGE.ipynb"}
_PART = _PAGE | {
    "introduction.md": "book/PART.md",
    "profile.yaml": "profiles/full/PART/PAGE.yaml",
    "live.py.txt": "book/live/PART/PAGE.py",
    "deck.md": "book/slides/PART.md",
}


def new_page(book: Book, name: str, title: str | None = None) -> list[Path]:
    """Write the page `name`, such as ``mine/urgency``, and with a `title` a part that holds it."""
    id = name.removeprefix("notebooks/").removesuffix(".ipynb")
    id = id if "/" in id else f"mine/{id}"
    if not re.fullmatch(r"[a-z][a-z0-9-]*/[a-z0-9][a-z0-9-]*", id):
        raise ValueError(f"{name!r} must be small letters, digits and hyphens, as in mine/urgency")
    if title is not None and not re.fullmatch(r"\w[\w ,'’?()-]*", title):
        raise ValueError(f"the title {title!r} must be a line of plain words")
    part, page = id.split("/")

    def filled(text: str) -> str:
        words = {"PART": part, "PAGE": page, "TITLE": title or ""}
        return re.sub("|".join(words), lambda word: words[word[0]], text)

    files = {
        book.root / filled(place): filled((_TEMPLATES / template).read_text("utf-8"))
        for template, place in (_PART if title else _PAGE).items()
    }
    refuse_to_overwrite(files)
    if title:
        contents, claims = book.root / "_toc.yml", book.claims_file
        files[contents] = _with_part(contents.read_text("utf-8-sig"), title, id)
        files[claims] = _with_claim(claims.read_text("utf-8-sig"), id)
    write_all({path: text.encode() for path, text in files.items()})
    return list(files)


def _with_part(contents: str, title: str, id: str) -> str:
    """Edited as text, to keep its comments. The part goes before the findings, or else last."""
    if not (first := re.search(r"(?m)^( *)- caption:", contents)):
        raise ValueError("_toc.yml has no parts with captions, so nothing was written")
    pages = [f"book/{id.partition('/')[0]}", f"notebooks/{id}"]
    lines = [f'- caption: "{title}"', "  chapters:", *(f"    - file: {page}" for page in pages)]
    findings = re.search(r"(?m)^ *- caption: What we found", contents)
    at = findings.start() if findings else len(contents)
    entry = "".join(f"{first[1]}{line}\n" for line in lines)
    return f"{contents[:at].rstrip()}\n{entry}{contents[at:]}"


def _with_claim(claims: str, id: str) -> str:
    row, header = io.StringIO(), next(csv.reader(io.StringIO(claims)))
    writer = csv.DictWriter(row, header, lineterminator="\n")
    writer.writerow({"id": id, "notebook": f"notebooks/{id}.ipynb"})
    return f"{claims.rstrip()}\n{row.getvalue()}"
