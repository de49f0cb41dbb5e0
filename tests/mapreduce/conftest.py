import pytest

from schedbook.mapreduce import simulation


@pytest.fixture(params=["plain", "kernel"])
def both_paths(request, monkeypatch):
    """Run a test as a small input runs, and again as if no input were small."""
    if request.param == "kernel":
        monkeypatch.setattr(simulation, "_FEW_JOBS", -1)
