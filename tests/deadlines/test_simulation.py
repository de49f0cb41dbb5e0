import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from schedbook.deadlines import POLICIES, SYSTEMS, breakdowns, poisson_workload, replay
from tests.deadlines.peers import ciw_replay
from tests.deadlines.reference import simulate

# Halves are exact in floating point, so arrivals, deadlines and completions really coincide.
halves = st.integers(0, 10).map(lambda n: n / 2)
lengths = st.integers(1, 6).map(lambda n: n / 2)
customer_lists = st.lists(st.tuples(halves, lengths, halves), max_size=12).map(
    lambda rows: [[row[k] for row in rows] for k in range(3)]
)


def own_rule(arrival, deadline, extinction):
    return abs(deadline - 2) + extinction - 2 * arrival


def assert_agrees(customers, **options):
    outcome = replay(*customers, record=True, **options)
    expected = simulate(*customers, **options)
    np.testing.assert_array_equal(
        [outcome.served, outcome.start, outcome.leave, outcome.work], expected
    )
    customer, start, end = outcome.segments
    assert (start < end).all()
    assert np.bincount(customer, end - start, len(customers[0])).tolist() == expected[3]


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("policy", [*POLICIES, own_rule])
@given(customers=customer_lists, servers=st.integers(1, 3))
def test_replay_agrees_with_the_reference(policy, system, customers, servers):
    assert_agrees(customers, servers=servers, policy=policy, system=system)


@given(
    customer_lists,
    st.sampled_from(POLICIES),
    st.sampled_from(["start", "end"]),
    st.integers(1, 2),
    st.integers(0, 2),
    halves,
)
def test_idling_agrees_with_the_reference(customers, policy, system, reserve, others, urgent):
    idling = {"servers": reserve + others, "reserve": reserve, "urgent": urgent}
    assert_agrees(customers, policy=policy, system=system, **idling)


@given(customer_lists, st.sampled_from(POLICIES), st.lists(st.tuples(halves, halves), max_size=2))
def test_vacations_agree_with_the_reference(customers, policy, spells):
    vacations = [(begin, begin + length) for begin, length in spells]
    assert_agrees(customers, servers=2, policy=policy, system="preempt", vacations=vacations)


@pytest.mark.parametrize("servers", [2, 40])
@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("policy", POLICIES)
def test_long_overloaded_queues_agree_with_the_reference(policy, system, servers):
    rng = np.random.default_rng(1)
    customers = rng.integers([0, 1, 0], [2000 // servers, 12, 60], (1000, 3)).T.tolist()
    assert_agrees(customers, servers=servers, policy=policy, system=system)


@given(customer_lists, st.sampled_from(POLICIES), st.sampled_from(SYSTEMS))
def test_every_customer_is_served_or_lost_exactly_once(customers, policy, system):
    arrival, service, deadline = map(np.array, customers)
    outcome = replay(*customers, servers=2, policy=policy, system=system)
    served, extinction = outcome.served, arrival + deadline
    assert (served == (outcome.work == service)).all()
    assert (outcome.leave[~served] == extinction[~served]).all()
    assert ((outcome.start if system == "start" else outcome.leave) <= extinction)[served].all()


@pytest.mark.parametrize("servers", [1, 10])
@pytest.mark.parametrize("policy", ["fcfs", "lcfs", "ste"])
def test_replay_agrees_with_ciw_customer_by_customer(policy, servers):
    workload = poisson_workload(1.1 * servers, deadline=stats.expon(scale=2))
    customers = workload.customers(1500, seed=3)
    outcome = replay(*customers, servers=servers, policy=policy, system="start")
    served, start, leave = ciw_replay(*customers, servers=servers, policy=policy)
    assert outcome.served.tolist() == served.tolist()
    np.testing.assert_allclose([outcome.start, outcome.leave], [start, leave], rtol=1e-12)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("policy", POLICIES)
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
        ({"policy": "edf"}, "policy"),
        ({"policy": lambda service: service}, "may see only"),
        ({"policy": lambda arrival: 1 / arrival}, "raised ZeroDivisionError"),
        ({"system": "middle"}, "system"),
        ({"reserve": 2}, "reserve"),
        ({"reserve": 1, "system": "preempt"}, "reserve"),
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
