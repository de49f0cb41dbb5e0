"""A kernel gives one answer, from a cache in any state."""

import subprocess
import sys

import pytest

# Numba is slow to start, so each run is a fork of a process that has started it and nothing else.
FORKER = """
import numba, os, sys
numba.njit(lambda: 0)()
for code in sys.stdin:
    if os.fork() == 0:
        exec(eval(code))
        sys.exit()
    print(os.wait()[1], flush=True)
"""


@pytest.fixture(scope="module")
def forker():
    command = [sys.executable, "-B", "-W", "error", "-c", FORKER]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        yield process


class Toy:
    """A kernel that calls another, in a copy of the library."""

    def __init__(self, library, cache, forker):
        self.forker = forker
        self.folder, self.cache = library / "schedbook" / "toy", cache
        self.folder.mkdir()
        self.write("__init__", "")
        self.write(
            "caller", "from schedbook.toy.callee import one\n@kernel\ndef two(_):\n", "one() + 1"
        )
        self.set_callee(1)

    def write(self, name, text, result=None):
        body = f"{text}    return {result}\n" if result else text
        (self.folder / f"{name}.py").write_text(
            f"from schedbook._core.compiled import kernel\n{body}"
        )

    def set_callee(self, value):
        self.write("callee", "@kernel\ndef one():\n", value)

    def run(self, before=""):
        """The kernel's answer, and whether it came from the cache."""
        code = (
            f"sys.path.insert(0, {str(self.folder.parents[1])!r})\n"
            f"os.environ['XDG_CACHE_HOME'] = {str(self.cache)!r}\n"
            "from schedbook._core.compiled import compiled\n"
            f"from schedbook.toy.caller import two\n{before}\n"
            "print(compiled(two)(0), len(compiled(two)._dispatcher.stats.cache_hits), end=' ')"
        )
        print(repr(code), file=self.forker.stdin, flush=True)
        answer, hits, status = self.forker.stdout.readline().split()
        assert status == "0"
        return int(answer), hits == "1"


@pytest.fixture
def toy(library_copy, tmp_path, forker):
    return Toy(library_copy, tmp_path / "cache", forker)


def test_a_damaged_cache_is_compiled_again(toy):
    assert toy.run() == (2, False)
    [archive] = toy.cache.rglob("*.zip")
    content = bytearray(archive.read_bytes())
    content[len(content) // 2] ^= 1
    for damaged in (content, content[:500]):
        archive.write_bytes(damaged)
        assert toy.run() == (2, False)
    assert toy.run() == (2, True)


@pytest.mark.parametrize("writable", [True, False])
def test_an_edited_callee_is_seen(toy, writable):
    if not writable:
        toy.cache.write_text("A file in the folder's place stops even root.")
    assert toy.run() == (2, False)
    toy.set_callee(7)
    assert toy.run() == (8, False)
    assert not list(toy.folder.rglob("__pycache__"))


def test_code_that_was_edited_after_its_import_is_not_cached_as_the_edit(toy):
    callee = f"__import__('pathlib').Path({str(toy.folder / 'callee.py')!r})"
    edit = f"{callee}.write_text({callee}.read_text().replace('return 1', 'return 7'))"
    assert toy.run(before=edit) == (2, False)
    assert toy.run() == (8, False)
