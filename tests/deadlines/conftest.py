import math

import pytest

from schedbook.deadlines import facility


@pytest.fixture(params=[-1, math.inf], ids=["compiled", "uncompiled"])
def either_path(request, monkeypatch):
    """Run a test once as a large input would be run, and once as a small one."""
    monkeypatch.setattr(facility, "SMALL", request.param)
