import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from schedbook.rewards import POLICIES, poisson_jobs, replay
from tests.rewards.reference import simulate

# Halves are exact in floating point, so ties are real ties.
halves = st.integers(0, 12).map(lambda n: n / 2)
job = st.tuples(halves, halves, st.integers(0, 4), st.sampled_from([0.5, 1, 2]))
job_lists = st.lists(job, max_size=12).map(
    lambda rows: [[row[k] for row in rows] for k in range(4)]
)


def own_rule(arrival, reward, rate, decay):
    return arrival * decay - reward * rate


@pytest.mark.parametrize("common", [True, False])
@pytest.mark.parametrize(
    ("policy", "preemptive"),
    [(policy, True) for policy in (*POLICIES, own_rule)]
    + [(policy, False) for policy in ("greedy", "lifo_pr", "fifo", own_rule)],
)
@given(jobs=job_lists, decays=st.lists(st.sampled_from([0.25, 1]), min_size=12, max_size=12))
def test_replay_agrees_with_the_reference(policy, preemptive, common, jobs, decays):
    count = len(jobs[0])
    decays = [0.5] * count if common else decays[:count]
    departure, accrued = simulate(*jobs, policy=policy, decay=decays, preemptive=preemptive)
    sojourn = np.array(departure, dtype=float) - jobs[0]
    for record in (False, True):
        outcome = replay(
            *jobs,
            policy=policy,
            decay=0.5 if common else decays,
            preemptive=preemptive,
            record=record,
        )
        assert outcome.departure == pytest.approx(departure, abs=1e-12)
        assert outcome.sojourn == pytest.approx(sojourn, abs=1e-12)
        assert outcome.reward == pytest.approx(jobs[2] * np.exp(-sojourn * decays), abs=1e-12)
    assert outcome.accrued == pytest.approx(accrued, abs=1e-12)


@pytest.mark.parametrize("policy", POLICIES)
def test_a_long_queue_agrees_with_the_reference(policy):
    arrival, size, _, rate = poisson_jobs(100, arrival_rate=3, rate=1, seed=0)
    jobs = arrival, size, np.random.default_rng(0).random(100), rate
    departure, _ = simulate(*jobs, policy=policy, decay=[0.1] * 100)
    assert replay(*jobs, policy=policy, decay=0.1).departure == pytest.approx(departure, rel=1e-12)


@pytest.mark.parametrize(
    ("policy", "departure"),
    [("fifo", [3, 5, 6]), ("lifo_pr", [6, 4, 3]), ("greedy", [6, 3, 4]), ("ps", [6, 6, 5])],
)
def test_three_jobs_by_hand(policy, departure):
    outcome = replay([0, 1, 2], [3, 2, 1], [1, 9, 1], [1, 1, 1], policy=policy, decay=1)
    assert outcome.departure.tolist() == departure


def test_segments_name_input_positions_and_are_not_cut_by_an_arrival_that_waits():
    outcome = replay(
        [2, 1, 0], [1, 2, 3], [1, 9, 1], [1] * 3, policy="greedy", decay=1, record=True
    )
    assert list(zip(*outcome.segments, strict=True)) == [(2, 0, 1), (1, 1, 3), (0, 3, 4), (2, 4, 6)]


@given(jobs=job_lists)
def test_no_policy_accrues_more_than_greedy(jobs):
    totals = [replay(*jobs, policy=p, decay=0.5, record=True).accrued.sum() for p in POLICIES]
    assert totals[0] >= max(totals) - 1e-12


def test_greedy_tells_close_rewards_apart_at_large_timestamps():
    outcome = replay([2e9, 2e9], [1, 1], [1 + 1e-9, 1], [1, 1], policy="greedy", decay=1000)
    assert outcome.sojourn.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"arrival": [0, math.nan]}, r"arrival\[1\] is nan"),
        ({"size": [-1, 1]}, r"size\[0\] is -1"),
        ({"reward": [1, math.inf]}, r"reward\[1\] is inf"),
        ({"rate": [1, 0]}, r"rate\[1\] is 0"),
        ({"size": [1]}, "size has 1 entries"),
        ({"decay": 0}, "decay is 0"),
        ({"decay": [1]}, "decay has 1 entries"),
        ({"policy": "srpt"}, "policy is 'srpt'"),
        ({"policy": lambda size: size}, "asks for 'size'"),
        ({"policy": "ps", "preemptive": False}, "preemptive is False"),
    ],
)
def test_bad_input_is_named(change, message):
    good = dict(arrival=[0, 1], size=[1, 1], reward=[1, 1], rate=[1, 1], policy="fifo", decay=1)
    with pytest.raises(ValueError, match=message):
        replay(**good | change)


@pytest.mark.parametrize("name", ["accrued", "segments"])
def test_what_was_not_recorded_says_how_to_get_it(name):
    with pytest.raises(ValueError, match="record=True"):
        getattr(replay([0], [1], [1], [1], policy="fifo", decay=1), name)


@pytest.mark.parametrize("load", [1.2, 5, 1e9])
@pytest.mark.parametrize("size_shape", [None, 1])
def test_a_crowd_that_shares_the_server_gets_exactly_its_sizes(load, size_shape):
    jobs = poisson_jobs(50_000, arrival_rate=load, rate=1, size_shape=size_shape, seed=0)
    departure = replay(*jobs, policy="ps", decay=1).departure
    times = np.concatenate([jobs.arrival, departure])
    order = np.argsort(times, kind="stable")
    present = np.cumsum(np.repeat([1, -1], 50_000)[order])[:-1]
    share = np.cumsum(np.append(0, np.diff(times[order]) / np.maximum(present, 1)))
    at_arrival, at_departure = share[np.argsort(order)].reshape(2, -1)
    assert present.max() > 4000
    assert at_departure - at_arrival == pytest.approx(jobs.size, abs=1e-6)
