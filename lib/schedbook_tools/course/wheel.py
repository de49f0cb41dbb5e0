"""The library alone as a wheel for students. It holds no notebook, solution or key."""

import base64
import hashlib
import io
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import schedbook
from schedbook_tools.downloads import Site
from schedbook_tools.downloads.first_cell import NEEDS

_STEM = f"schedbook-{schedbook.__version__}"
WHEEL = f"{_STEM}-py3-none-any.whl"


def missing_wheel(folder: Path, site: Site) -> dict[Path, bytes]:
    """The file to add to `folder`, unless it is there or students can install from a repository."""
    if site.library or (folder / WHEEL).exists():
        return {}
    package, info = Path(schedbook.__file__).parent, f"{_STEM}.dist-info"
    paths = sorted(package.rglob("*.py"))
    files = {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths}
    files[f"{info}/METADATA"] = (
        f"Metadata-Version: 2.1\nName: schedbook\nVersion: {schedbook.__version__}\n"
        "License: MIT\nRequires-Python: >=3.11\n"
        + "".join(f"Requires-Dist: {name}\n" for name in NEEDS.split())
    ).encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    licence = distribution("schedbook").read_text("licenses/LICENSE") or ""
    files[f"{info}/LICENSE"] = licence.encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return {folder / WHEEL: packed.getvalue()}


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
