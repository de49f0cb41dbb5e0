import shutil

import pytest
from hypothesis import settings

import schedbook_tools  # noqa: F401 (First, as it makes nbformat quick to import.)
from schedbook._core.source import PACKAGE

# Compiling a kernel can fall inside the first example, so there is no deadline.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def library_copy(tmp_path):
    """A folder for PYTHONPATH that holds a copy of the library, free to be changed."""
    ignore = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(PACKAGE, tmp_path / "lib" / "schedbook", ignore=ignore).parent
