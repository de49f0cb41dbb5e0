import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schedbook.mapreduce import POLICIES, optimal_flow_time, replay
from schedbook.mapreduce import optimum as planning
from tests.mapreduce import search as exact

job = st.tuples(st.integers(1, 3), st.integers(0, 3), st.lists(st.integers(1, 3), max_size=2))
job_lists = st.lists(job.filter(lambda job: job[1] or job[2]), min_size=2, max_size=3)


@pytest.mark.parametrize("preemptive", [True, False])
@settings(max_examples=30)
@given(rows=job_lists, machines=st.integers(1, 3))
def test_the_optimum_matches_a_search_and_beats_every_scheduler(preemptive, rows, machines):
    jobs = list(zip(*rows, strict=True))
    options = {"machines": machines, "preemptive": preemptive}
    optimum = optimal_flow_time(*jobs, **options)
    assert optimum == exact.search(*jobs, **options)
    for policy in POLICIES:
        run = replay(*jobs, policy=policy, **options)
        assert run.bound <= optimum <= run.flow_time


def test_the_optimum_may_idle():
    # Waiting one slot lets two short jobs go ahead of a long task.
    jobs = [1, 2, 2], [0, 1, 1], [[9], [], []]
    assert optimal_flow_time(*jobs, machines=1, preemptive=False) == 12 + 1 + 2
    assert exact.search(*jobs, machines=1, preemptive=False) == 12 + 1 + 2


def test_a_long_search_is_refused(monkeypatch):
    monkeypatch.setattr(planning, "MOST_MOVES", 1000)
    with pytest.raises(ValueError, match="search is too large"):
        planning.Planner(9, preemptive=True).least([(1, 30, 20)] * 9)


def test_a_large_program_is_refused():
    with pytest.raises(ValueError, match="too many or too long"):
        optimal_flow_time([1] * 500, [3] * 500, [[2]] * 500, machines=2, preemptive=True)
