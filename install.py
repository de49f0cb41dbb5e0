"""Install the pinned packages into .venv. Python 3.7 is enough to start this, on any system.

It deletes nothing: a .venv that is there already is used, or left alone.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VERSIONS = ("3.11", "3.12", "3.13", "3.14")
SCRIPTS = ROOT / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
READY = ROOT / ".venv" / ".installed"


def suits(python: "list[str]") -> bool:
    """Whether this command starts a Python for which the pins have wheels."""
    ask = "import sys; print('%d.%d' % sys.version_info[:2])"
    try:
        answer = subprocess.run([*python, "-c", ask], capture_output=True, text=True)
    except OSError:
        return False
    return answer.stdout.strip() in VERSIONS


def find_python() -> "list[str]":
    others = [command for v in VERSIONS for command in ([f"python{v}"], ["py", f"-{v}"])]
    for python in [[sys.executable], *others]:
        if suits(python):
            return python
    sys.exit(
        f"schedbook needs Python {VERSIONS[0]} to {VERSIONS[-1]}, and found only "
        f"{platform.python_version()}. Install one from python.org, then give the same command."
    )


def main() -> None:
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit(
            "Numba has no wheels for Intel Macs at the pinned version. With Python 3.11 to 3.13, "
            'try older ones: pip install --prefer-binary ".[lab]"'
        )
    python = str(SCRIPTS / "python")
    if not os.path.lexists(ROOT / ".venv"):
        if subprocess.run([*find_python(), "-m", "venv", str(ROOT / ".venv")]).returncode:
            sys.exit("Python could not make .venv. On Debian or Ubuntu, install python3-venv.")
    elif not suits([python]):
        sys.exit(
            f"{ROOT / '.venv'} has no working Python {VERSIONS[0]} to {VERSIONS[-1]}, and was left "
            "as it is. Move or delete it, then give the same command."
        )
    # An environment made by uv has no pip, and nor has one whose making was cut short.
    lacks_pip = subprocess.run([python, "-m", "pip", "--version"], capture_output=True).returncode
    if lacks_pip and subprocess.run([python, "-m", "ensurepip"]).returncode:
        sys.exit("Python could not add pip to .venv. On Debian or Ubuntu, install python3-venv.")
    install = [python, "-m", "pip", "install", "--quiet", "-r", "requirements.txt", "-e", "."]
    if subprocess.run(install, cwd=ROOT).returncode:
        sys.exit("pip failed, for the reason above. The same command tries again.")
    READY.touch()
    print(f"Installed. The command is {(SCRIPTS / 'schedbook').relative_to(ROOT)}")


if __name__ == "__main__":
    main()
