import math

import pytest

from schedbook.deadlines import simulation


@pytest.fixture(params=[-1, math.inf], ids=["kernel", "plain"])
def either_path(request, monkeypatch):
    """Run a test once as a large input would be run, and once as a small one."""
    monkeypatch.setattr(simulation, "SMALL", request.param)
