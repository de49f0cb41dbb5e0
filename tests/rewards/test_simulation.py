import functools
import inspect
import math
import subprocess
import sys
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from schedbook.rewards import POLICIES, _kernels, plain, poisson_jobs, replay

# Halves are exact in floating point, so ties are real ties.
halves = st.integers(0, 12).map(lambda n: n / 2)
job = st.tuples(halves, halves, st.integers(0, 4), st.sampled_from([0.5, 1, 2]))
job_lists = st.lists(job, max_size=12).map(
    lambda rows: [[row[k] for row in rows] for k in range(4)]
)


def own_rule(arrival, reward, rate, decay):
    return arrival * decay - reward * rate


def choosy(reward, size):
    return ["drop", "wait", -math.inf, size, size][int(reward)]


def in_the_background(reward):
    return "share" if reward < 3 else -reward


def adaptive(arrival, queue_length, age):
    return "drop" if age > 4 else -arrival if queue_length > 2 else arrival


def copy_of(rule):
    namespace = {"math": math}
    exec(inspect.getsource(rule), namespace)
    return namespace[rule.__name__]


def in_kernel(*jobs, **options):
    """Take the path of large inputs, however few the jobs are."""
    with patch.object(_kernels, "SMALL", -1):
        return replay(*jobs, **options)


def assert_same(fast, slow, names=("departure", "sojourn", "reward", "served")):
    for name in names:
        got, expected = getattr(fast, name).tolist(), getattr(slow, name)
        for x, y in zip(got, expected, strict=True):  # Many times quicker than pytest.approx.
            assert math.isclose(x, y, rel_tol=0, abs_tol=1e-10), (name, got, expected)


@given(jobs=job_lists, decays=st.lists(st.sampled_from([0, 0.25, 1]), min_size=12, max_size=12))
def test_replay_agrees_with_the_plain_model(jobs, decays):
    for decay in (decays[0], decays[: len(jobs[0])]):
        for policy in (*POLICIES, own_rule, choosy, in_the_background, adaptive):
            assert_agree(jobs, policy, decay, preemptive=True)
        for policy in ("greedy", "lifo_pr", "fifo", own_rule, choosy):
            assert_agree(jobs, policy, decay, preemptive=False)


def assert_agree(jobs, policy, decay, preemptive):
    options = {"policy": policy, "decay": decay, "preemptive": preemptive}
    slow = plain.replay(*jobs, **options)
    for run in (replay, in_kernel):
        recorded = run(*jobs, **options, record=True)
        assert_same(run(*jobs, **options), slow)
        assert_same(recorded, slow, ["departure", "accrued"])
        if policy not in ("ps", in_the_background):
            assert_same(recorded.segments, slow.segments, ["job", "start", "end"])


@pytest.mark.parametrize("policy", [*POLICIES, choosy])
def test_small_and_large_inputs_give_the_same_outcome(policy):
    rng = np.random.default_rng(0)
    for _ in range(40):  # Rewards that halve in each unit of time tie, but for rounding.
        jobs = rng.integers(0, 9, 9), rng.integers(0, 9, 9) / 10, 2 ** rng.integers(0, 3, 9), 1
        options = {"policy": policy, "decay": math.log(2), "record": True}
        small, large = replay(*jobs, **options), in_kernel(*jobs, **options)
        for name in ("departure", "sojourn", "reward", "served", "accrued"):
            np.testing.assert_allclose(
                getattr(small, name), getattr(large, name), atol=1e-13, strict=True
            )
        assert (small._segments is None) == (large._segments is None)


def test_a_small_input_does_not_load_numba():
    code = """import sys; from schedbook import rewards
for policy in (*rewards.POLICIES, lambda size: size):
    rewards.replay(range(5), [2] * 5, 1, 1, policy=policy, decay=1, record=True)
rewards.mean_reward(rewards.Workload(1, 2), policy="lifo_pr", decay=1)
assert "numba" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("run", [replay, in_kernel, plain.replay])
@pytest.mark.parametrize(
    "rule",
    [
        lambda position: 2**53 + position,
        lambda position: 10**400 + position,
        lambda position: (0, position),
        lambda position, age: (age * 0, 2**64 + position),
        lambda position: -(2**-position),
    ],
)
def test_keys_are_compared_as_python_compares_them(run, rule):
    assert list(run([0] * 3, [1] * 3, 1, 1, policy=rule, decay=1).departure) == [1, 2, 3]


@pytest.mark.parametrize("run", [replay, in_kernel, plain.replay])
def test_without_decay_each_job_pays_and_accrues_in_full(run):
    outcome = run([0, 1], [3, 1], 5, 2, policy="ps", decay=0, record=True)
    assert (list(outcome.reward), list(outcome.accrued)) == ([5, 5], [30, 10])


@pytest.mark.parametrize("decay", [0.1, 100])  # At 100, old jobs are worth less than any float.
@pytest.mark.parametrize("policy", POLICIES)
def test_a_long_queue_is_the_same_by_name_by_copy_and_plainly(policy, decay):
    arrival, size, _, rate = poisson_jobs(100, arrival_rate=3, rate=1, seed=0)
    jobs = arrival, size, np.random.default_rng(0).random(100) ** 20, rate
    slow = plain.replay(*jobs, policy=policy, decay=decay)
    for rule in (policy, copy_of(plain.RULES[policy])):
        assert_same(replay(*jobs, policy=rule, decay=decay), slow)


@pytest.mark.parametrize("policy", [plain.greedy, plain.ps, "lifo", "fcfs", own_rule, choosy])
def test_built_in_and_fixed_rules_go_to_a_kernel(policy, monkeypatch):
    jobs = [0, 1, 1], [3, 1, 2], [3, 4, 0], [1, 1, 1]
    slow = plain.replay(*jobs, policy=policy, decay=1)
    monkeypatch.delattr(plain, "replay")
    assert_same(in_kernel(*jobs, policy=policy, decay=1), slow)


class Weighted:
    def __call__(self, worth, weight=-1):
        return weight * worth


@pytest.mark.parametrize("run", [replay, in_kernel, plain.replay])
@pytest.mark.parametrize(
    "rule",
    [
        Weighted(),
        functools.partial(lambda reward, rate: rate * reward, rate=-1),
        lambda reward: {1: 2, 5: 1}[reward],
    ],
)
def test_any_callable_is_a_rule(run, rule):
    assert list(run([0, 1], [3, 1], [1, 5], [1, 1], policy=rule, decay=1).departure) == [4, 2]


def test_dates_and_durations_are_read_as_seconds():
    arrival = np.datetime64("2024-01-01T00:00", "ns") + np.array([0, 1], "m8[m]")
    size = np.array([3000, 1000], "m8[ms]") * 60
    outcome = replay(arrival, size, [1, 1], [1, 1], policy="lifo_pr", decay=0.01)
    assert outcome.departure.tolist() == [240, 120]


def test_float32_keeps_the_tie_of_a_departure_and_an_arrival():
    arrival, size = np.float32([[0.1, 0.5], [0.4, 1]])
    assert replay(arrival, size, [1, 1], [1, 1], policy="lifo", decay=1).departure[0] == 0.5


def test_every_listed_fact_is_given():
    job = plain.Job(arrival=1, size=5, reward=8, rate=7, decay=math.log(2), position=6, left=4)
    facts = plain.ask(dict, job, now=3, queue_length=9)
    assert tuple(facts) == plain.FACTS
    assert facts == pytest.approx(
        dict(arrival=1, position=6, reward=8, rate=7, decay=math.log(2), size=5)
        | dict(now=3, age=2, worth=2, attained=1, queue_length=9)
    )


@pytest.mark.parametrize(
    ("policy", "departure"),
    [("fifo", [3, 5, 6]), ("lifo_pr", [6, 4, 3]), ("greedy", [6, 3, 4]), ("ps", [6, 6, 5])],
)
@pytest.mark.parametrize("run", [replay, in_kernel])
def test_three_jobs_by_hand(run, policy, departure):
    outcome = run([0, 1, 2], [3, 2, 1], [1, 9, 1], [1, 1, 1], policy=policy, decay=1)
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


@pytest.mark.parametrize("run", [replay, in_kernel])
def test_greedy_tells_close_rewards_apart_at_large_timestamps(run):
    outcome = run([2e9, 2e9], [1, 1], [1 + 1e-9, 1], [1, 1], policy="greedy", decay=1000)
    assert outcome.sojourn.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"arrival": [0, math.nan]}, r"arrival\[1\] is nan"),
        ({"size": [-1, 1]}, r"size\[0\] is -1"),
        ({"reward": [1, math.inf]}, r"reward\[1\] is inf"),
        ({"rate": [1, 0]}, r"rate\[1\] is 0"),
        ({"size": [1]}, "size has 1 entries"),
        ({"decay": -1}, "decay is -1"),
        ({"rate": 0}, "rate is 0"),
        ({"policy": lambda: next(iter(()))}, "StopIteration.* position=0"),
        ({"policy": lambda position: (1,) if position else 1}, "tuple.* position=1"),
        ({"decay": [1]}, "decay has 1 entries"),
        ({"policy": "srpt"}, "policy is 'srpt'"),
        ({"policy": lambda deadline: deadline}, "asks for 'deadline'"),
        ({"policy": lambda age: None}, "`return` missing"),
        ({"policy": lambda age: 1 / age}, "ZeroDivisionError.* age=0"),
        ({"policy": lambda reward: "skip"}, "returned 'skip'"),
        ({"preemptive": "no"}, "preemptive is 'no'"),
        ({"record": "no"}, "record is 'no'"),
        ({"policy": "ps", "preemptive": False}, "preemptive is False"),
    ],
)
@pytest.mark.parametrize("run", [replay, in_kernel])
def test_bad_input_is_named(run, change, message):
    good = dict(arrival=[0, 1], size=[1, 1], reward=[1, 1], rate=[1, 1], policy="fifo", decay=1)
    with pytest.raises(ValueError, match=message):
        run(**good | change)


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
