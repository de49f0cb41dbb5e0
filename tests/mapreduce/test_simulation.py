import math
import subprocess
import sys
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schedbook.mapreduce import (
    POLICIES,
    SlotLimitError,
    Tasks,
    fifo_queues,
    least_flow,
    pareto_workload,
    plain,
    replay,
    replay_phases,
    simulation,
    split,
    unlimited_demand,
)

# Mostly small, for ties. Sometimes large, so that slots are skipped and tasks outlast the ring.
units = st.integers(1, 5) | st.integers(1, 150)
job = st.tuples(
    st.integers(1, 5) | st.integers(1, 200), st.just(0) | units, st.lists(units, max_size=5)
).filter(lambda job: job[1] or job[2])
job_lists = st.lists(job, max_size=9).map(lambda rows: [[row[k] for row in rows] for k in range(3)])
scenarios = pytest.mark.parametrize("preemptive", [True, False])


def in_kernel(*jobs, simulator=replay, **options):
    """Run the kernel, however small the input."""
    with patch("schedbook.mapreduce.simulation._FEW_JOBS", -1):
        return simulator(*jobs, **options)


def in_lists(run):
    columns = run.departure, run.sojourn, run.served, *run.service, *run.segments
    return [(column.dtype, column.tolist()) for column in columns]


def simulate(*jobs, **options):
    return plain.replay(*jobs, **options).departure


def fixed_rule(map_work, reduce_work):
    return map_work - reduce_work


@scenarios
@settings(max_examples=40)
@given(jobs=job_lists, machines=st.integers(1, 9))
def test_both_paths_agree_with_plain(preemptive, jobs, machines):
    for policy in [*POLICIES, plain.maps_first, fixed_rule]:
        options = {"machines": machines, "policy": policy, "preemptive": preemptive}
        fast, slow = in_kernel(*jobs, **options, record=True), plain.replay(*jobs, **options)
        assert in_lists(fast) == in_lists(replay(*jobs, **options, record=True))
        assert (fast.departure.tolist(), fast.sojourn.tolist()) == (slow.departure, slow.sojourn)
        assert [column.tolist() for column in fast.segments] == list(vars(slow.segments).values())


@scenarios
@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(("machines", "load"), [(300, 0.9), (60, 1.5)])
def test_a_busy_system_agrees_with_plain(policy, preemptive, machines, load):
    jobs = pareto_workload(shape=2).jobs(machines=machines, load=load, slots=60, seed=0)
    options = {"machines": machines, "policy": policy, "preemptive": preemptive}
    expected = simulate(*(column.tolist() for column in jobs), **options)
    assert replay(*jobs, **options).departure.tolist() == expected


@scenarios
@given(jobs=job_lists, machines=st.integers(1, 9), policy=st.sampled_from(POLICIES))
def test_every_slot_obeys_the_model(preemptive, jobs, machines, policy):
    run = in_kernel(*jobs, machines=machines, policy=policy, preemptive=preemptive, record=True)
    service = run.service
    mapped, reduced = service.by_slot()
    busy = (mapped + reduced).sum(axis=0)
    slots = np.arange(1, len(busy) + 1)
    assert (busy <= machines).all()
    for job, (arrival, maps, tasks) in enumerate(zip(*jobs, strict=True)):
        assert (mapped[job].sum(), reduced[job].sum()) == (maps, sum(tasks))
        served = slots[mapped[job] + reduced[job] > 0]
        assert (served[0] >= arrival, served[-1]) == (True, run.departure[job])
        opens = slots[mapped[job] > 0][-1] + 1 if maps else arrival
        assert not reduced[job][slots < opens].any()
        rows = (service.job == job) & service.reducing
        if preemptive:
            reduces_wait = reduced[job].cumsum() < sum(tasks)
        else:
            assert service.slots[rows].tolist() == tasks
            reduces_wait = slots < service.start[rows].max(initial=0)
        waits = np.where(slots < opens, mapped[job].cumsum() < maps, reduces_wait)
        assert (busy[waits & (slots >= arrival)] == machines).all()


@scenarios
@given(jobs=job_lists)
def test_the_bound_is_met_exactly_when_nothing_overflows(preemptive, jobs):
    demand = unlimited_demand(*jobs, preemptive=preemptive)
    options = {"policy": "lrpt", "preemptive": preemptive, "record": True}
    run = in_kernel(*jobs, machines=int(demand.max(initial=1)), **options)
    assert run.sojourn.tolist() == least_flow(*jobs, preemptive=preemptive).tolist()
    assert run.service.by_slot().sum(axis=(0, 1)).tolist() == demand.tolist()
    assert run.excess == 0


def test_idle_machines_delay_a_job_that_would_fit(both_paths):
    run = replay([1], [4], [[4]], machines=4, idle=1, policy="fifo", preemptive=True)
    assert (run.flow_time, run.bound, run.excess) == (4, 2, 1)


@scenarios
@pytest.mark.parametrize("policy", [*POLICIES, plain.maps_first, fixed_rule])
def test_a_huge_job_and_a_long_gap_are_skipped(policy, preemptive):
    jobs = [1, 10**15], [10**13, 1], [[10**13], [1]]
    run = replay(*jobs, machines=10, policy=policy, preemptive=preemptive)
    assert run.sojourn.tolist() == [10**12 + (10**12 if preemptive else 10**13), 2]


def test_endless_alternation_is_refused(monkeypatch):
    monkeypatch.setattr(simulation, "_MOST_EFFORT", 10**5)
    with pytest.raises(SlotLimitError, match="lrpt reallocating machines for too many slots"):
        replay([1, 1], [10**12] * 2, [[], []], machines=3, policy="lrpt", preemptive=True)


def test_a_total_flow_time_past_64_bits_is_exact():
    count = 10**5
    run = replay(
        [1] * count,
        [10**10] * count,
        split([0] * count),
        machines=1,
        policy="fifo",
        preemptive=True,
    )
    assert run.flow_time == 10**10 * count * (count + 1) // 2


@given(
    rows=st.lists(st.tuples(st.integers(1, 5), units, units), min_size=1, max_size=8),
    policy=st.sampled_from(POLICIES),
)
def test_two_phases_in_a_chain_are_map_and_reduce(rows, policy):
    table = np.array(rows)
    chain = replay_phases(table[:, 0], table[:, 1:], machines=4, policy=policy)
    usual = in_kernel(*table.T[:2], table[:, 2:], machines=4, policy=policy, preemptive=True)
    assert chain.departure.tolist() == usual.departure.tolist()


@settings(max_examples=40)
@given(
    rows=st.lists(st.tuples(st.integers(1, 5), units, units, units), min_size=1, max_size=8),
    policy=st.sampled_from(POLICIES),
)
def test_both_paths_agree_on_three_phases(rows, policy):
    jobs = np.array(rows)[:, 0], np.array(rows)[:, 1:]
    options = {"machines": 4, "policy": policy, "record": True}
    fast = in_kernel(*jobs, simulator=replay_phases, **options)
    assert in_lists(fast) == in_lists(replay_phases(*jobs, **options))


def test_a_small_input_never_imports_numba():
    code = """import sys; from schedbook.mapreduce import POLICIES, replay, split
jobs = [1] * 5, [300] * 5, split([200] * 5)
for policy in *POLICIES, lambda map_work: map_work, lambda map_left: map_left:
    replay(*jobs, machines=9, policy=policy, preemptive=False)
assert "numba" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_each_phase_of_a_chain_starts_in_a_new_slot(both_paths):
    run = replay_phases([2], [[5, 1, 9, 4]], machines=4, policy="fair")
    assert (run.flow_time, run.bound) == (2 + 1 + 3 + 1, 4)


@given(counts=st.lists(st.integers(0, 6), max_size=12), machines=st.integers(1, 30))
def test_two_numbers_follow_fifo_on_identical_jobs(counts, machines):
    arrival = np.repeat(np.arange(1, len(counts) + 1), counts)
    jobs = arrival, np.ones_like(arrival), split(np.full_like(arrival, 7))
    run = replay(*jobs, machines=machines, policy="fifo", preemptive=True)
    late = fifo_queues(counts, machines=machines, reduce_work=7).late
    assert late.sum() == run.flow_time - run.bound


def fails_once_served(map_left):
    return math.nan if map_left == 3 else 0.0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"arrival": [1, 0]}, r"arrival\[1\]"),
        ({"arrival": np.array([1, 2 * 10**15])}, r"arrival\[1\].*limit"),
        ({"map_work": [5, 1.5]}, r"map_work\[1\]"),
        ({"map_work": np.array([5, -1])}, r"map_work\[1\]"),
        ({"map_work": [5, 0]}, "a job needs work"),
        ({"map_work": [10**15] * 2}, "limit"),
        ({"map_work": [5]}, "map_work has 1 entries"),
        ({"reduce_tasks": [[1], [2, 0]]}, r"reduce_tasks\[1\]\[1\]"),
        ({"reduce_tasks": [1, 2]}, r"reduce_tasks\[0\] is 1"),
        ({"reduce_tasks": None}, "reduce_tasks is None"),
        ({"reduce_tasks": Tasks([1, 2], [1, 1])}, "adds up to 3"),
        ({"machines": 0}, "machines is 0"),
        ({"idle": 2}, "idle is 2"),
        ({"preemptive": "no"}, "preemptive is 'no'"),
        ({"record": "no"}, "record is 'no'"),
        ({"policy": lambda map_left: None}, "`return` missing"),
        ({"policy": "edf"}, "policy is 'edf'"),
        ({"policy": lambda slot: slot}, "may see only"),
        ({"policy": fails_once_served}, "NaN for the job with position=0, arrival=1, map_left=3"),
        ({"policy": lambda running: 1 / running, "machines": 99}, "ZeroDivisionError"),
    ],
)
def test_bad_input_is_named(change, message):
    jobs = {"arrival": [1, 1], "map_work": [5, 1], "reduce_tasks": [[1], []]}
    with pytest.raises(ValueError, match=message):
        replay(**jobs | {"machines": 2, "policy": "fifo", "preemptive": True} | change)


def test_asrpt_favours_a_new_map_only_in_the_slot_in_which_its_shadow_serves_it(both_paths):
    # Two machines are free from slot 3. The new map has them once, and then yields to the reduce.
    jobs = [1, 2, 3], [1, 1, 4], [[9, 9, 9, 9], [1], []]
    options = {"machines": 6, "policy": "asrpt", "preemptive": False}
    assert replay(*jobs, **options).departure.tolist() == [10, 4, 5]
    assert simulate(*jobs, **options) == [10, 4, 5]
