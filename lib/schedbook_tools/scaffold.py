"""Writing the book's sources out of the installed package."""

from pathlib import Path

from schedbook_tools.book import PACKAGES
from schedbook_tools.folders import refuse_to_overwrite, write_all

_BOOK = ("_config.yml", "_toc.yml", "LICENSE", "LICENSE-PROSE", "book", "notebooks", "profiles")
# With these and the library, GitHub and Binder can build the book from its own repository.
_PROJECT = (
    *("README.md", "CHANGELOG.md", "Makefile", "install.py", "pyproject.toml", "requirements.txt"),
    *("environment.yml", ".gitignore", ".github/workflows/pages.yml"),
)


def init(folder: Path) -> None:
    """Copy the book's sources into `folder`, unless that would replace a file."""
    # A wheel carries the sources inside the package, and a checkout has them beside lib/.
    packaged = Path(__file__).with_name("_sources")
    root = packaged if packaged.is_dir() else Path(__file__).parents[2]
    files = {folder / name: (root / name).read_bytes() for name in _PROJECT}
    # A new repository often has a README or a .gitignore already, and keeps it.
    files = {path: content for path, content in files.items() if not path.exists()}
    for name in _BOOK:
        files |= _copies(root / name, folder / name)
    for package in PACKAGES:
        files |= _copies(package, folder / "lib" / package.name)
    refuse_to_overwrite(files)
    write_all(files)


def _copies(source: Path, target: Path) -> dict[Path, bytes]:
    paths = (path.relative_to(source) for path in [source, *sorted(source.rglob("*"))])
    return {
        target / path: (source / path).read_bytes()
        for path in paths
        if (source / path).is_file()
        and not any(part.startswith((".", "__pycache__", "_sources")) for part in path.parts)
    }
