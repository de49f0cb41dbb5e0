"""Where a book's sources are, and what they list."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from sphinx_external_toc.parsing import MalformedError, parse_toc_data

from schedbook._core.source import PACKAGE

PACKAGES = PACKAGE, Path(__file__).parent  # The library, and these tools.
# What a book's configuration may still call a Sphinx extension, and where that is now.
_MOVED = {"schedbook.publish.extension": "schedbook_tools.site.extension"}


@dataclass(frozen=True)
class Book:
    root: Path

    @classmethod
    def around(cls, place: Path) -> "Book":
        """The book whose sources hold `place`."""
        for folder in (place.resolve(), *place.resolve().parents):
            if (folder / "_toc.yml").is_file():
                return cls(folder)
        raise ValueError(
            f"there is no _toc.yml in or above {place}. `schedbook init DIR` makes a book"
        )

    @property
    def output(self) -> Path:
        return self.root / "_build"

    @property
    def claims_file(self) -> Path:
        return self.root / "book" / "claims.csv"

    def config(self) -> dict[str, Any]:
        """The content of _config.yml, brought up to date. The file is left as it is."""
        config = read_yaml(self.root / "_config.yml")
        if extensions := (config.get("sphinx") or {}).get("extra_extensions"):
            config["sphinx"]["extra_extensions"] = [_MOVED.get(name, name) for name in extensions]
        return config

    def name_of(self, path: Path) -> str:
        if not path.resolve().is_relative_to(self.root):
            raise ValueError(f"{path} is outside the book in {self.root}")
        return path.resolve().relative_to(self.root).as_posix()

    def notebooks(self) -> list[str]:
        """The notebooks in the table of contents, in order, as paths from the root."""
        path = self.root / "_toc.yml"
        try:
            entries = parse_toc_data(read_yaml(path))
        except MalformedError as error:
            raise ValueError(f"{path} is not a table of contents: {error}") from None
        names = (entry.removesuffix(".ipynb") + ".ipynb" for entry in entries)
        return [name for name in names if (self.root / name).is_file()]

    def listed_claims(self) -> dict[str, str]:
        """The notebook that must judge each claim."""
        with self.claims_file.open(encoding="utf-8-sig", newline="") as file:
            return {row["id"]: row["notebook"] for row in csv.DictReader(file)}

    def unplaced_claims(self) -> list[str]:
        """An objection to each listed claim whose notebook the book leaves out."""
        names = self.notebooks()
        return [
            f"{notebook}: {id}: book/claims.csv gives it this notebook, which is not in _toc.yml. "
            "List the notebook there, or delete the claim's row"
            for id, notebook in self.listed_claims().items()
            if notebook not in names
        ]

    def profile(self, profile: str, notebook: str) -> dict[str, Any]:
        """The parameters that a profile sets for a notebook. `quick` is the defaults."""
        path = self.profile_file(profile, notebook)
        return read_yaml(path) if path.is_file() else {}

    def profile_file(self, profile: str, notebook: str) -> Path:
        within = Path(*Path(notebook).parts[1:]).with_suffix(".yaml")
        return self.root / "profiles" / profile / within


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise ValueError(f"{path} must hold lines of the form `name: value`")
    return content
