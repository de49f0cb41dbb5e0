import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

import install


@pytest.fixture
def only_an_old_python(tmp_path, monkeypatch):
    if os.name == "nt":
        pytest.skip("the stand-in for an old Python is a shell script")
    old = tmp_path / "python3"
    old.write_text("#!/bin/sh\necho 3.9\n")
    old.chmod(0o755)
    real = sys.executable
    monkeypatch.setattr(sys, "executable", str(old))
    monkeypatch.setenv("PATH", str(tmp_path))
    return real


def test_a_newer_python_on_the_path_is_found(only_an_old_python, tmp_path):
    (tmp_path / "python3.12").symlink_to(only_an_old_python)
    assert install.find_python() == ["python3.12"]


def test_with_no_suitable_python_it_stops_before_touching_anything(
    only_an_old_python, tmp_path, monkeypatch
):
    monkeypatch.setattr(install, "ROOT", tmp_path)
    monkeypatch.setattr(install, "READY", tmp_path / "absent")
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 to"):
        install.main()
    assert not (tmp_path / ".venv").exists()


def installing_in(folder):
    shutil.copy(Path(install.__file__), folder)
    return subprocess.run([sys.executable, "install.py"], cwd=folder, capture_output=True).stderr


def test_an_environment_that_does_not_suit_is_left_alone(tmp_path):
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv" / "mine").touch()
    assert b"was left as it is" in installing_in(tmp_path)
    assert [path.name for path in (tmp_path / ".venv").iterdir()] == ["mine"]


def test_an_environment_that_suits_is_used(tmp_path):
    venv.create(tmp_path / ".venv")
    (tmp_path / ".venv" / "mine").touch()
    (tmp_path / "pip.py").write_text("import sys\nif 'install' in sys.argv: sys.exit(sys.prefix)")
    assert f"{tmp_path / '.venv'}{os.linesep}pip failed".encode() in installing_in(tmp_path)
    assert (tmp_path / ".venv" / "mine").exists()
    assert not (tmp_path / ".venv" / ".installed").exists()
