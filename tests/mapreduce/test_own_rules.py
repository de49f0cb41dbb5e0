import inspect
import math
import random
import sys
from fractions import Fraction
from functools import partial
from types import SimpleNamespace

import pytest

from schedbook import mapreduce
from schedbook.mapreduce import plain, replay, replay_phases, simulation

JOBS = mapreduce.pareto_workload().jobs(machines=40, load=1.2, slots=25, seed=0)
LISTS = [column.tolist() for column in JOBS]
SETTINGS = SimpleNamespace(sign=1)
scenarios = pytest.mark.parametrize("preemptive", [True, False])
# The first 8 jobs are a small input, and all of them a large one.
sizes = pytest.mark.parametrize("size", [8, len(LISTS[0])])
simulators = pytest.mark.parametrize("simulator", [replay, plain.replay])


def departures(policy, preemptive=True):
    return replay(*JOBS, machines=40, policy=policy, preemptive=preemptive).departure.tolist()


def weighted(map_left, reduce_left, weight=2):
    return weight * map_left + reduce_left


class Scaled:
    def __call__(self, reduce_left):
        return -reduce_left


@scenarios
@pytest.mark.parametrize("name", mapreduce.POLICIES)
def test_a_copy_of_a_built_in_gives_its_schedule(name, preemptive):
    scope = {}
    exec(inspect.getsource(plain.RULES[name]), scope)
    assert departures(scope[name], preemptive) == departures(name, preemptive)


@pytest.mark.parametrize(
    "rule",
    [
        weighted,
        partial(weighted, weight=Fraction(1, 4)),
        Scaled(),
        lambda map_work: -map_work,
        lambda map_left: {0: 5}.get(map_left, 0),
        lambda map_work: [3, 1, 2][map_work % 3],
        lambda attained: attained,
        lambda arrival, queue_length: -arrival if queue_length > 4 else arrival,
        lambda now, arrival: "wait" if now < arrival + 2 else 0,
        lambda map_work: "drop" if map_work > 30 else 0,
    ],
)
def test_any_callable_gives_the_schedule_of_plain(rule):
    assert (
        departures(rule)
        == plain.replay(*LISTS, machines=40, policy=rule, preemptive=True).departure
    )


def test_an_edit_to_what_a_rule_reads_is_seen(monkeypatch):
    module = type(sys)("settings")
    monkeypatch.setitem(globals(), "SETTINGS", module)

    def rule(map_left, reduce_left):
        return SETTINGS.sign * (map_left + reduce_left)

    for module.sign, name in [(1, "srpt"), (-1, "lrpt")]:
        assert departures(rule) == departures(name)


def test_a_seeded_random_rule_repeats():
    def shuffled():
        random.seed(1)
        return departures(lambda arrival: random.random())

    assert shuffled() == shuffled()


@pytest.mark.parametrize("size", [5, 500])
@pytest.mark.parametrize(
    ("rule", "same_order"),
    [
        (lambda map_work, map_left: 2 ** -int(map_work - map_left), "most mapped"),
        (lambda map_left, reduce_left: 2**64 + map_left + reduce_left, "srpt"),
        (lambda map_left, reduce_left: (0, -map_left - reduce_left), "lrpt"),
        (lambda position: 2**53 - position, "last"),
        (lambda position: 2**70 - position, "last"),
        (lambda position: (1, -position), "last"),
    ],
)
def test_keys_are_compared_as_python_compares_them(rule, same_order, size):
    simple = {
        "most mapped": lambda map_work, map_left: map_left - map_work,
        "last": lambda position: -position,
    }
    jobs = [1 + n // 3 for n in range(size)], [9 - n % 7 for n in range(size)], [[2]] * size
    system = {"machines": 20 if size > 5 else 2, "preemptive": True}
    expected = plain.replay(*jobs, policy=simple.get(same_order, same_order), **system).departure
    assert replay(*jobs, policy=rule, **system).departure.tolist() == expected


@sizes
@simulators
def test_facts_are_python_integers(simulator, size):
    seen = set()

    def fixed(position, arrival, map_work, reduce_work):
        seen.update(map(type, [position, arrival, map_work, reduce_work]))
        return 0

    def changing(map_left, reduce_left, running, attained, now, queue_length, holding, urgent):
        seen.update(map(type, [map_left, reduce_left, running, attained]))
        return fixed(now, queue_length, holding, urgent)

    for rule in fixed, changing:
        jobs = JOBS.arrival[:size], JOBS.map_work[:size], LISTS[2][:size]
        simulator(*jobs, machines=40, policy=rule, preemptive=False)
    assert seen == {int}


@sizes
@pytest.mark.parametrize("answer", [0, "drop"])
def test_a_rule_of_fixed_facts_is_read_once_for_each_job(answer, size):
    asked = []
    jobs = [column[:size] for column in LISTS]
    replay(
        *jobs, machines=9, policy=lambda position: asked.append(position) or answer, preemptive=True
    )
    assert asked == list(range(size))


@sizes
@simulators
@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda position: next(iter([0] * (position != 3))), "StopIteration.*position=3"),
        (lambda position, now: next(iter([0] * (position != 3))), "StopIteration.*position=3"),
        (lambda position: math.nan if position == 3 else 0, "NaN.*position=3"),
        (lambda position, now: (0, math.nan if position == 3 else 0), "NaN.*position=3"),
        (lambda map_left: 1 / map_left, "ZeroDivisionError.*map_left=0"),
        (lambda position: (0, 1) if position % 2 else 0, "tuples always or never.*position=1"),
        (lambda position, now: (0, 1) if position % 2 else 0, "tuples always or never.*position=1"),
    ],
)
def test_a_fault_in_a_rule_is_an_error(rule, message, simulator, size):
    with pytest.raises(ValueError, match=message):
        simulator([1] * size, [2] * size, [[1]] * size, machines=999, policy=rule, preemptive=True)


def test_a_rule_that_always_waits_ends():
    run = replay([1], [1], [[]], machines=1, policy=lambda: "wait", preemptive=True)
    assert (run.departure[0], run.served[0], run.flow_time) == (math.inf, False, math.inf)


def test_a_dropped_job_frees_its_machines():
    def impatient(now, arrival):
        return "drop" if now > arrival + 1 else arrival

    options = {"machines": 1, "policy": impatient, "preemptive": False, "record": True}
    run = replay([1, 4], [0, 1], [[9, 9], []], **options)
    assert (run.departure.tolist(), run.served.tolist()) == ([3, 4], [False, True])
    assert run.service.slots.tolist() == [3, 1]


def test_a_run_that_plain_cannot_finish_is_refused(monkeypatch):
    monkeypatch.setattr(simulation, "_MOST_SLOTS", 100)
    with pytest.raises(mapreduce.SlotLimitError):
        replay([1], [10**12], [[]], machines=1, policy=lambda now: now, preemptive=True)


def test_phases_take_an_own_rule():
    jobs = [1, 1, 2], [[5, 2, 7], [1, 6, 1], [3, 3, 3]]
    own = replay_phases(*jobs, machines=3, policy=lambda holding: holding)
    assert (
        own.departure.tolist() == replay_phases(*jobs, machines=3, policy="fair").departure.tolist()
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"arrival": [0]}, r"arrival\[0\] is 0"),
        ({"map_work": [1.5]}, r"map_work\[0\] is 1.5"),
        ({"reduce_tasks": [[-1]]}, r"reduce_tasks\[0\] is -1"),
        ({"reduce_tasks": []}, "reduce_tasks has 0 entries"),
        ({"idle": 1}, "idle is 1"),
        ({"policy": "edf"}, "policy is 'edf'"),
        ({"preemptive": "no"}, "preemptive is 'no'"),
    ],
)
def test_plain_names_bad_input(change, message):
    good = {"arrival": [1], "map_work": [1], "reduce_tasks": [[1]], "machines": 1}
    with pytest.raises(ValueError, match=message):
        plain.replay(**good | {"policy": "fifo", "preemptive": True} | change)
