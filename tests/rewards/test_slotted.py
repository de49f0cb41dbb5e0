import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schedbook.rewards import SlottedJob, plain, slotted_optimum, slotted_value

HALF = Fraction(1, 2)
quarters = st.integers(0, 4).map(lambda n: Fraction(n, 4))
releases = st.integers(0, 3)
chances = st.lists(quarters, min_size=1, max_size=3)
any_job = st.tuples(releases, st.integers(-2, 6), chances, quarters).map(
    lambda row: SlottedJob(*row)
)
fair_job = st.tuples(releases, st.integers(0, 6), quarters).map(
    lambda row: SlottedJob(*row, Fraction(3, 4))
)


def search(jobs, slots, idling, preemptive, events_only, history=()):
    """Try every choice after every history, a list of (job served or None, whether it finished)."""
    slot = len(history)
    if slot == slots:
        return 0
    choices = [k for k, job in enumerate(jobs) if job.release <= slot and (k, True) not in history]
    if idling or not choices:
        choices.append(None)
    if history and not history[-1][1]:
        last, quiet = history[-1][0], all(job.release != slot for job in jobs)
        if (events_only and quiet) or (last is not None and not preemptive):
            choices = [last]

    def then(*event):
        return search(jobs, slots, idling, preemptive, events_only, (*history, event))

    def value(k):
        if k is None:
            return then(None, False)
        chance = jobs[k].chance[min(history.count((k, False)), len(jobs[k].chance) - 1)]
        pay = jobs[k].reward * jobs[k].discount ** (slot + 1 - jobs[k].release)
        return chance * (pay + then(k, True)) + (1 - chance) * then(k, False)

    return max(map(value, choices))


@given(st.lists(any_job, max_size=3), st.booleans(), st.booleans(), st.booleans())
def test_the_optimum_agrees_with_a_search_over_histories(jobs, idling, preemptive, events_only):
    rules = {"idling": idling, "preemptive": preemptive, "events_only": events_only}
    assert slotted_optimum(jobs, slots=4, **rules) == search(jobs, 4, **rules)


@given(st.lists(fair_job, max_size=3))
def test_greedy_is_optimal_under_the_assumptions(jobs):
    best = slotted_optimum(jobs, slots=6)
    assert slotted_value(jobs, slots=6) == best
    assert slotted_value(jobs, slots=6, policy=plain.greedy) == best


def impatient(age, queue_length, position, most=2):
    return "drop" if queue_length > most else "wait" if age == 0 and position == 1 else position


@pytest.mark.parametrize("policy", ["fifo", plain.lifo_pr, lambda worth: -worth, impatient])
@given(st.lists(st.tuples(releases, st.integers(1, 3), st.sampled_from([1, 3, 5])), max_size=3))
def test_sure_sizes_earn_what_the_plain_model_pays(policy, rows):
    jobs = [SlottedJob(time, reward, [0] * (size - 1) + [1], HALF) for time, size, reward in rows]
    columns = [[row[k] for row in rows] for k in range(3)]
    run = plain.replay(*columns, [1] * len(rows), policy=policy, decay=math.log(2))
    value = slotted_value(jobs, slots=12, policy=policy, events_only=True)
    assert value == pytest.approx(sum(run.reward))


def test_greedy_loses_when_discounts_differ():
    jobs = [SlottedJob(0, 3, 1, 1), SlottedJob(0, 4, 1, HALF)]
    assert (slotted_value(jobs, slots=2), slotted_optimum(jobs, slots=2)) == (4, 5)


def test_attained_service_moves_a_job_along_its_chances():
    values = [slotted_optimum([SlottedJob(0, 1, [0, 1], HALF, had)], slots=2) for had in (0, 1)]
    assert values == [Fraction(1, 4), HALF]


def test_ties_go_to_the_newer_job():
    jobs = [SlottedJob(0, 1, 1, 1), SlottedJob(0, 2, 1, 1)]
    assert slotted_value(jobs, slots=1, policy=lambda: 0) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"jobs": [SlottedJob(-1, 1, 1, 1)]}, r"jobs\[0\].release is -1"),
        ({"jobs": [SlottedJob(0, math.nan, 1, 1)]}, r"jobs\[0\].reward is nan"),
        ({"jobs": [SlottedJob(0, 1, 2, 1)]}, r"jobs\[0\].chance is 2"),
        ({"jobs": [SlottedJob(0, 1, 1, 1)] * 30}, "limit"),
        ({"slots": 1000}, "limit"),
        ({"policy": "srpt"}, "policy is 'srpt'"),
        ({"policy": "ps"}, "returned 'share'"),
        ({"policy": lambda: None}, "returned None"),
        ({"preemptive": "no"}, "preemptive is 'no'"),
        ({"policy": lambda size: size}, "'size'"),
        ({"policy": lambda age: 1 / age}, "ZeroDivisionError"),
        ({"policy": lambda: next(iter(()))}, "StopIteration.* position=0"),
        ({"policy": lambda: math.nan}, "returned NaN"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        slotted_value(**{"jobs": [SlottedJob(0, 1, 1, 1)], "slots": 3} | change)
