"""The files that a page with a live example needs: Python, our library, and an editor."""

import io
import json
import shutil
import zipfile
from pathlib import Path

from schedbook._core.source import PACKAGE, files_behind
from schedbook_tools.site.npm import Package

PYODIDE = Package(
    "pyodide",
    "314.0.8",
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
CODEMIRROR = Package(
    "codemirror",
    "5.65.21",  # Version 5 runs as it comes. Version 6 needs a bundler.
    "sha512-6teYk0bA0nR3QP0ihGMoxuKzpl5W80FpnHpBJpgy66NK3cZv5b/d/HY8PnRvfSsCG1MTfr92u2WUl+wT0E40mQ==",
)
PYODIDE_URL = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE.version}/full/"

_PYTHON = ["pyodide.mjs", "pyodide.asm.*", "pyodide-lock.json", "python_stdlib.zip", "package.json"]
_EDITOR = [
    "lib/codemirror.css",
    "lib/codemirror.js",
    "mode/python/python.js",
    "addon/comment/comment.js",
    "addon/edit/matchbrackets.js",
]
_IMPORTABLE = ["playground/*.py", "*/plain.py", "*/optimum.py"]


def write(folder: Path, pyodide_url: str) -> None:
    """Fill `folder`. Without npm, Python comes from `pyodide_url` and the editor is a plain box."""
    shutil.copytree(
        Path(__file__).with_name("static"),
        folder,
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    (folder / "schedbook.zip").write_bytes(library())
    has_python = PYODIDE.copy(_PYTHON, folder / "pyodide")
    has_editor = CODEMIRROR.copy([*_EDITOR, "LICENSE"], folder / "codemirror")
    settings = {
        "pyodide": "pyodide/" if has_python else pyodide_url.rstrip("/") + "/",
        "editor": [f"codemirror/{name}" for name in _EDITOR if has_editor],
    }
    (folder / "settings.js").write_text(f"window.schedbookLive = {json.dumps(settings)};\n")


def library() -> bytes:
    """What an example may import, and all behind it. Packages' own files would import NumPy."""
    roots = [path for pattern in _IMPORTABLE for path in PACKAGE.glob(pattern)]
    paths = files_behind(f"{PACKAGE.name}.{path.parent.name}.{path.stem}" for path in roots)
    files = {path: path.read_bytes() for path in paths}
    files |= {path.with_name("__init__.py"): b"" for path in [PACKAGE / "any", *paths]}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in sorted(files):
            entry = zipfile.ZipInfo(path.relative_to(PACKAGE.parent).as_posix())  # With no date.
            archive.writestr(entry, files[path], zipfile.ZIP_DEFLATED)
    return content.getvalue()
