import base64
import hashlib
import io
import tarfile

import pytest

from schedbook_tools.site import npm


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A package, and in place of npm a script that hands over its archive."""
    with tarfile.open(tmp_path / "toy.tgz", "w:gz") as archive:
        for name in ("package/dist/toy.js", "package/README.md"):
            member = tarfile.TarInfo(name)
            member.size = 2
            archive.addfile(member, io.BytesIO(b"hi"))
    script = tmp_path / "npm"
    script.write_text(f"#!/bin/sh\n/bin/cp '{tmp_path}/toy.tgz' .\n")
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(npm, "user_cache_path", lambda _: tmp_path / "cache")
    digest = hashlib.sha512((tmp_path / "toy.tgz").read_bytes()).digest()
    return npm.Package("toy", "1.0.0", f"sha512-{base64.b64encode(digest).decode()}")


pytestmark = pytest.mark.skipif("sys.platform == 'win32'", reason="the stand-in is a shell script")


def test_only_the_named_files_are_copied_and_npm_is_needed_once(toy, tmp_path):
    assert toy.copy(["dist/*"], tmp_path / "first")
    assert [path.name for path in (tmp_path / "first").rglob("*")] == ["dist", "toy.js"]
    (tmp_path / "npm").unlink()
    assert toy.copy(["dist/*"], tmp_path / "second")
    assert (tmp_path / "second/dist/toy.js").read_text() == "hi"


def test_a_damaged_copy_in_the_cache_is_fetched_again(toy, tmp_path):
    toy.copy([], tmp_path)
    (tmp_path / "cache/npm/toy-1.0.0.tgz").write_bytes(b"cut short")
    assert toy.copy(["README.md"], tmp_path / "site")
    assert (tmp_path / "site/README.md").read_text() == "hi"


def test_a_wrong_checksum_is_refused(toy, tmp_path):
    with pytest.raises(ValueError, match="wrong checksum"):
        npm.Package("toy", "1.0.0", "sha512-other").copy(["*"], tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_failing_or_missing_npm_is_no_error(toy, tmp_path):
    (tmp_path / "toy.tgz").unlink()
    assert not toy.copy(["*"], tmp_path / "site")
    (tmp_path / "npm").unlink()
    assert not toy.copy(["*"], tmp_path / "site")
