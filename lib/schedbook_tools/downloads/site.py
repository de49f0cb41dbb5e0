"""What a notebook's references mean on the published site, worked out from the sources alone."""

import os
import posixpath
import re
from functools import cached_property
from urllib.parse import urlsplit

from docutils.nodes import make_id
from pybtex import database

from schedbook_tools import notebooks
from schedbook_tools.book import Book, read_yaml

LOCAL_PORT = 8000

_TITLE = re.compile(r"^# (.+)", re.MULTILINE)
_TARGET = re.compile(r"^\((\S+)\)=\n+(?:#+ (.+))?", re.MULTILINE)
_BOX = re.compile(r"^[`:]{3,}\{(?:prf:)?(\w+)\} *(.*)\n(?::.*\n)*?:label: *(\S+)", re.MULTILINE)


class Site:
    """The book's `address`, and the `library` that a notebook installs when it has to."""

    def __init__(self, book: Book) -> None:
        self._book, self._config = book, read_yaml(book.root / "_config.yml")
        address = os.environ.get("SCHEDBOOK_SITE") or self._setting("html", "baseurl")
        self.address = (address or f"http://127.0.0.1:{LOCAL_PORT}").rstrip("/")
        repository = os.environ.get("SCHEDBOOK_REPOSITORY") or self._setting("repository", "url")
        branch = self._setting("repository", "branch") or "main"
        self.library = f"git+{repository}@{branch}" if repository else ""

    def link(self, target: str, page: str) -> tuple[str, str]:
        """The address and the title of what a link on `page` points to."""
        if urlsplit(target).scheme:
            return target, target
        path, _, fragment = target.partition("#")
        if (label := path or fragment) in self._labels:
            page, title = self._labels[label]
            return f"{self._address_of(page)}#{make_id(label)}", title
        if path:
            page = posixpath.normpath(posixpath.join(posixpath.dirname(page), path))
        heading = _TITLE.search(self._texts.get(page, ""))
        return self._address_of(page) + f"#{fragment}".rstrip("#"), heading[
            1
        ] if heading else target

    def exercise_number(self, label: str) -> int | None:
        return self._exercises.get(label)

    def citation(self, key: str) -> str:
        """The authors and the year, as in "Dalal and Jordan (2005)"."""
        if key not in self._works:
            return key
        work = self._works[key]
        names = [" ".join(p.prelast_names + p.last_names) for p in work.persons.get("author", [])]
        authors = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
        year = f" ({work.fields['year']})" if "year" in work.fields else ""
        return (authors + year).encode().decode("latex+utf8").replace("{", "").replace("}", "")

    def _setting(self, group: str, name: str) -> str:
        return (self._config.get(group) or {}).get(name) or ""

    def _address_of(self, page: str) -> str:
        return f"{self.address}/{posixpath.splitext(page)[0]}.html"

    @cached_property
    def _texts(self) -> dict[str, str]:
        root = self._book.root
        texts = {self._book.name_of(p): p.read_text("utf-8") for p in root.glob("book/**/*.md")}
        for name in self._book.notebooks():
            cells = notebooks.read(root / name).cells
            texts[name] = "\n\n".join(c.source for c in cells if c.cell_type == "markdown")
        return texts

    @cached_property
    def _labels(self) -> dict[str, tuple[str, str]]:
        labels: dict[str, tuple[str, str]] = {}
        for page, text in self._texts.items():
            labels |= {label: (page, title or label) for label, title in _TARGET.findall(text)}
            for kind, title, label in _BOX.findall(text):
                labels[label] = page, title if kind == "exercise" else f"{kind.title()} {title}"
        return labels

    @cached_property
    def _exercises(self) -> dict[str, int]:
        boxes = (box for name in self._book.notebooks() for box in _BOX.findall(self._texts[name]))
        labels = (label for kind, _, label in boxes if kind == "exercise")
        return {label: number for number, label in enumerate(labels, start=1)}

    @cached_property
    def _works(self) -> dict[str, database.Entry]:
        import latexcodec  # noqa: F401 (It registers the codec for accents.)

        files = (self._book.root / name for name in self._config.get("bibtex_bibfiles", []))
        return {k: work for file in files for k, work in database.parse_file(file).entries.items()}
