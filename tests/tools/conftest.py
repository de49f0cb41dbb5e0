import shutil

import pytest

from tests.tools.tiny_book import command, make_book


@pytest.fixture
def book(tmp_path):
    return make_book(tmp_path / "a book")


@pytest.fixture(scope="session")
def _built_once(tmp_path_factory):
    book = make_book(tmp_path_factory.mktemp("built") / "a book")
    run = command(book, "schedbook", "build")
    assert run.returncode == 0, run.stderr
    return book


@pytest.fixture
def built(_built_once, tmp_path):
    """The tiny book after one good build."""
    return shutil.copytree(_built_once, tmp_path / "a book")
