"""Files for the site that come from npm, each by an exact version and its checksum."""

import base64
import hashlib
import io
import shutil
import subprocess
import tarfile
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from schedbook._core.files import write_atomically

_PATIENCE = 300  # Seconds.


@dataclass(frozen=True)
class Package:
    """`integrity` is what ``npm view NAME@VERSION dist.integrity`` prints."""

    name: str
    version: str
    integrity: str

    def copy(self, patterns: list[str], folder: Path) -> bool:
        """Put the files that match into `folder`. Return False if the package cannot be had."""
        archive = self._archive()
        if archive is None:
            return False
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            for member in files:
                name = member.name.partition("/")[2]
                wanted = any(fnmatchcase(name, pattern) for pattern in patterns)
                if wanted and (content := files.extractfile(member)):
                    write_atomically(Path(folder, name), content.read())
        return True

    def _archive(self) -> bytes | None:
        kept = user_cache_path("schedbook") / "npm" / f"{self.name}-{self.version}.tgz"
        if kept.is_file() and self._is_genuine(archive := kept.read_bytes()):
            return archive
        if (fetched := self._fetch()) is None:
            return None
        if not self._is_genuine(fetched):
            raise ValueError(f"npm sent a {self.name} {self.version} with the wrong checksum")
        write_atomically(kept, fetched)
        return fetched

    def _fetch(self) -> bytes | None:
        if not (npm := shutil.which("npm")):
            return None
        command = [npm, "pack", f"{self.name}@{self.version}", "--fetch-retries=0"]
        with TemporaryDirectory() as scratch:
            try:
                subprocess.run(
                    command, cwd=scratch, capture_output=True, check=True, timeout=_PATIENCE
                )
            except subprocess.SubprocessError:
                return None
            return next(Path(scratch).glob("*.tgz")).read_bytes()

    def _is_genuine(self, archive: bytes) -> bool:
        digest = base64.b64encode(hashlib.sha512(archive).digest()).decode()
        return self.integrity == f"sha512-{digest}"
