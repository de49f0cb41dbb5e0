import itertools
import math
import subprocess
import sys
from functools import partial
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.peers import ciw_replay
from schedbook.deadlines import (
    ALL_SYSTEMS,
    POLICIES,
    SYSTEMS,
    Workload,
    breakdowns,
    expected_served,
    facility,
    plain,
    poisson_workload,
    replay,
    summarise,
)
from tests.deadlines.rules import BLIND_TO_SERVICE, fussy, least_laxity, own_rule

# Halves are exact in floating point, so arrivals, deadlines and completions really coincide.
halves = st.integers(0, 10).map(lambda n: n / 2)
lengths = st.integers(1, 6).map(lambda n: n / 2)
customer_lists = st.lists(st.tuples(halves, lengths, halves), max_size=12).map(
    lambda rows: [[row[k] for row in rows] for k in range(3)]
)


def assert_agrees(customers, **options):
    """The kernel matches `plain`, and gives to the last bit what a small input gets."""
    runs = []
    for small in (-1, math.inf):
        with mock.patch.object(facility, "SMALL", small):
            runs.append(replay(*customers, record=True, **options))
    runs.append(plain.replay(*customers, **options))
    fast, small, slow = (
        np.array([run.served, run.start, run.departure, run.sojourn, run.work]) for run in runs
    )
    assert np.allclose(fast, slow, 0, 1e-12, equal_nan=True)
    assert np.array_equal(fast, small, equal_nan=True)
    fast, small, slow = (run.segments for run in runs)
    for name in ["job", "start", "end"]:
        assert getattr(fast, name).tolist() == getattr(small, name).tolist() == getattr(slow, name)
    job, start, end = fast
    assert (start < end).all()
    assert np.allclose(np.bincount(job, end - start, len(customers[0])), runs[-1].work, 1e-9, 1e-12)


@given(customer_lists, st.integers(1, 3))
def test_replay_agrees_with_plain(customers, servers):
    for policy, system in itertools.product([*POLICIES, own_rule, fussy], ALL_SYSTEMS):
        assert_agrees(customers, servers=servers, policy=policy, system=system)


@given(
    customer_lists,
    st.sampled_from([*POLICIES, fussy]),
    st.sampled_from(["start", "end"]),
    st.integers(1, 2),
    st.integers(0, 2),
    halves,
)
def test_idling_agrees_with_plain(customers, policy, system, reserve, others, urgent):
    idling = {"servers": reserve + others, "reserve": reserve, "urgent": urgent}
    assert_agrees(customers, policy=policy, system=system, **idling)


@given(
    customer_lists,
    st.sampled_from([*POLICIES, fussy]),
    st.lists(st.tuples(halves, halves), max_size=2),
)
def test_vacations_agree_with_plain(customers, policy, spells):
    vacations = [(begin, begin + length) for begin, length in spells]
    assert_agrees(customers, servers=2, policy=policy, system="preempt", vacations=vacations)


@pytest.mark.parametrize("servers", [2, 40])
@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("policy", POLICIES)
def test_long_overloaded_queues_agree_with_plain(policy, system, servers):
    rng = np.random.default_rng(1)
    customers = rng.integers([0, 1, 0], [2000 // servers, 12, 60], (1000, 3)).T.tolist()
    assert_agrees(customers, servers=servers, policy=policy, system=system)


@given(customer_lists, st.sampled_from(POLICIES), st.sampled_from(SYSTEMS))
def test_every_customer_is_served_or_lost_exactly_once(customers, policy, system):
    arrival, service, deadline = map(np.array, customers)
    outcome = replay(*customers, servers=2, policy=policy, system=system)
    served, extinction = outcome.served, arrival + deadline
    assert (served == (outcome.work == service)).all()
    assert (outcome.departure[~served] == extinction[~served]).all()
    assert ((outcome.start if system == "start" else outcome.departure) <= extinction)[served].all()


@pytest.mark.parametrize("servers", [1, 10])
@pytest.mark.parametrize("policy", ["fcfs", "lcfs", "ste"])
def test_replay_agrees_with_ciw_customer_by_customer(policy, servers):
    workload = poisson_workload(1.1 * servers, deadline=stats.expon(scale=2))
    customers = workload.customers(1500, seed=3)
    outcome = replay(*customers, servers=servers, policy=policy, system="start")
    served, start, departure = ciw_replay(*customers, servers=servers, policy=policy)
    assert outcome.served.tolist() == served.tolist()
    np.testing.assert_allclose([outcome.start, outcome.departure], [start, departure], rtol=1e-12)


@pytest.mark.parametrize("system", ALL_SYSTEMS)
@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.usefixtures("either_path")
def test_a_customer_with_no_deadline_is_served(policy, system):
    outcome = replay([0, 0], [1e9, 1], [math.inf] * 2, servers=1, policy=policy, system=system)
    assert outcome.served.all()


def test_breakdowns_take_their_share_of_time():
    begin, end = breakdowns(3, up=3, down=1, until=20_000, seed=0).T
    assert (end - begin).sum() / 60_000 == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"arrival": [0, -1]}, r"arrival\[1\]"),
        ({"service": [0, 1]}, r"service\[0\]"),
        ({"deadline": [1, math.nan]}, r"deadline\[1\]"),
        ({"deadline": [1]}, "deadline has 1"),
        ({"servers": 0}, "servers"),
        ({"servers": 10**12}, "limit"),
        ({"policy": "soonest"}, "policy"),
        ({"policy": lambda colour: colour}, "may see only"),
        ({"policy": lambda arrival: 1 / arrival}, "raised ZeroDivisionError"),
        ({"policy": lambda now: None}, "`return` missing"),
        ({"policy": lambda deadline: "later"}, "'wait' or 'drop'"),
        ({"system": "middle"}, "system"),
        ({"system": None}, "preemptive=True or preemptive=False.*or system as"),
        ({"system": "start", "preemptive": True}, "but system is 'start'"),
        ({"system": "preempt", "preemptive": False}, "but system is 'preempt'"),
        ({"preemptive": "no"}, "True or False"),
        ({"record": "no"}, "True or False"),
        ({"tick": 0}, "tick"),
        ({"reserve": 2}, "reserve"),
        ({"reserve": 1, "system": "preempt"}, "reserve"),
        ({"reserve": 1, "system": "unaware"}, "0 in the unaware system"),
        ({"system": "unaware", "preemptive": True}, "but system is 'unaware'"),
        ({"system": "unaware", "vacations": [(0, 1)]}, "need the preempt"),
        ({"policy": partial(plain.adaptive_lifo, threshold=-1)}, "threshold"),
        ({"policy": partial(plain.adaptive_lifo, threshold="ten")}, "threshold"),
        ({"vacations": [(0, 1)]}, "need the preempt"),
        ({"vacations": [(2, 1)]}, "ends before"),
        ({"vacations": [1, 2]}, "pairs"),
        ({"vacations": [(0, 2), (1, 3)]}, "2 servers at time 1"),
    ],
)
def test_bad_input_is_named(change, message):
    good = {"arrival": [0, 1], "service": [1, 1], "deadline": [1, 1]}
    with pytest.raises(ValueError, match=message):
        replay(**good | {"servers": 1, "policy": "ste", "system": "end"} | change)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("policy", [*POLICIES, *BLIND_TO_SERVICE, least_laxity])
def test_any_rule_agrees_with_plain_on_untied_and_tied_customers(policy, system):
    untied = np.random.default_rng(2).uniform([0, 0.1, 0], [60, 3, 6], (150, 3)).T
    options = (
        {"vacations": [(5, 9), (7, 20)]} if system == "preempt" else {"reserve": 1, "urgent": 2}
    )
    for customers in (untied, np.ceil(untied)):
        assert_agrees(
            customers.tolist(), servers=2, policy=policy, system=system, tick=1, **options
        )


class Weighted:
    def __call__(self, extinction, weight=2):
        return weight * extinction


@pytest.mark.parametrize(
    "policy",
    [
        plain.ste,
        "edf",
        Weighted(),
        partial(lambda extinction, now: now * extinction, now=3),
        lambda extinction, now: extinction - now,
    ],
)
def test_ste_in_any_form_gives_one_schedule(policy):
    customers = np.random.default_rng(3).integers([0, 1, 0], [40, 4, 9], (60, 3)).T.tolist()
    expected = replay(*customers, servers=2, policy="ste", system="preempt").departure.tolist()
    for simulate in (replay, plain.replay):
        run = simulate(*customers, servers=2, policy=policy, system="end", preemptive=True)
        assert list(run.departure) == expected


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("word", [None, "drop"])
def test_a_fixed_rule_is_read_once_per_customer(word):
    seen = []

    def rule(position):
        seen.append(position)
        return word or 0

    replay([0, 0, 0, 1], [2] * 4, [9] * 4, servers=1, policy=rule, preemptive=True)
    assert seen == [0, 1, 2, 3]


def test_dates_and_durations_are_seconds():
    arrival = pd.to_datetime(["2024-01-01 09:00", "2024-01-01 09:01"])
    service, deadline = pd.to_timedelta([2, 2], unit="min"), pd.to_timedelta([0, 90], unit="s")
    run = replay(arrival, service, deadline, servers=1, policy="fifo", system="start")
    assert (run.departure.tolist(), run.sojourn.tolist()) == ([120, 240], [120, 180])


def test_narrow_floats_keep_their_ties():
    customers = np.array([[0, 0.1], [0.3, 1], [1, 0.2]], np.float32)
    exact = [[0, 0.1], [0.3, 1], [1, 0.2]]
    runs = [replay(*one, servers=1, policy="ste", system="start") for one in (customers, exact)]
    assert runs[0].start.tolist() == runs[1].start.tolist() == [0, 0.3]


@pytest.mark.parametrize(("urgent", "served"), [(math.inf, True), (1, False)])
def test_a_reserve_is_kept_from_the_patient_unless_everyone_is_urgent(urgent, served):
    options = {"servers": 1, "policy": "ste", "system": "start", "reserve": 1, "urgent": urgent}
    assert_agrees([[0], [1], [math.inf]], **options)
    assert replay([0], [1], [math.inf], **options).served.tolist() == [served]


@pytest.mark.usefixtures("either_path")
def test_a_drop_waits_for_a_server_to_return():
    options = {"servers": 1, "policy": fussy, "preemptive": True, "vacations": [(0, 1.5)]}
    assert replay([0, 1, 2], [1] * 3, [1] * 3, **options).departure.tolist() == [1, 1.5, 2]


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize(
    "rule",
    [
        lambda position: 2**70 - position,
        lambda position: (0, -position),
        lambda position, now: (now, 2**53 - position + 3),
        lambda position: (1, 2**60 - position) if position else "wait",
    ],
)
def test_large_and_tuple_keys_keep_their_order(rule):
    run = replay([0] * 4, [1] * 4, [9] * 4, servers=1, policy=rule, system="end")
    assert run.start[1:].tolist() == [2, 1, 0]


@pytest.mark.usefixtures("either_path")
def test_facts_have_the_same_types_at_every_size():
    seen = set()

    def rule(position, arrival, deadline, extinction, service):
        seen.add(tuple(map(type, (position, arrival, deadline, extinction, service))))
        return 0

    replay([0, 1], [1, 1], [2, 2], servers=1, policy=rule, system="end")
    assert seen == {(int, float, float, float, float)}


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize(
    "rule",
    [lambda position: next(iter([0][position:])), lambda position, now: next(iter([0][position:]))],
)
def test_any_exception_names_the_job(rule):
    options = {"servers": 1, "policy": rule, "system": "end"}
    for attempt in (
        partial(replay, [0, 1], [1, 1], [5, 5]),
        partial(plain.replay, [0, 1], [1, 1], [5, 5]),
        partial(summarise, Workload(1, 1, 5), 2, seed=0),
        partial(expected_served, [(0, 5), (1, 5)], p=1),
    ):
        with pytest.raises(ValueError, match=r"raised StopIteration.* the job with position=1"):
            attempt(**options)


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("policy", ["fcfs", "ste", least_laxity])
def test_an_outcome_does_not_change_with_its_input(policy):
    arrival = np.array([0.0, 1.0])
    run = replay(arrival, [2, 2], [9, 9], servers=1, policy=policy, system="end")
    arrival += 1
    assert run.sojourn.tolist() == [2, 3]


def test_size_alone_decides_whether_numba_is_loaded():
    code = """if True:
        import sys
        from schedbook.deadlines import Workload, facility, replay, summarise
        options = dict(servers=1, policy="ste", system="start")
        for size in (facility.SMALL, facility.SMALL + 1):
            replay(range(size), [2] * size, [3] * size, **options)
            summarise(Workload(1, 2, 3), size, seed=0, **options)
            print("numba" in sys.modules)
    """
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"False", b"True"]
