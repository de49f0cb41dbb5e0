import functools
import itertools
import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schedbook.deadlines import (
    CLASSES,
    POLICIES,
    SYSTEMS,
    Grid,
    expected_served,
    plain,
    smallest_loss,
)
from tests.deadlines.rules import BLIND_TO_SERVICE, least_laxity

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)
instances = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1, max_size=4)
plans = st.dictionaries(st.integers(0, 5), st.integers(0, 1))


def optimum(customers, *, servers, p, policy, system, away=None):
    """The best expected number served in a class, by recursion over sets of named customers."""
    extinction = [arrival + deadline for arrival, deadline in customers]
    urgency = [(extinction[i], customer[0], i) for i, customer in enumerate(customers)]

    @functools.cache
    def value(now, used, running):
        if now > max(extinction):
            return Fraction(0)
        if system != "start":
            running = frozenset(i for i in running if extinction[i] > now)
        waiting = [
            i
            for i, (arrival, _) in enumerate(customers)
            if i not in used and arrival <= now <= extinction[i] - (system != "start")
        ]
        waiting.sort(key=lambda i: urgency[i])
        most = min(servers - (away or {}).get(now, 0) - len(running), len(waiting))
        return max(
            after_choice(now, used, running, frozenset(chosen))
            for size in ([most] if policy == "nonidling" else range(most + 1))
            for chosen in itertools.combinations(
                waiting[:size] if policy == "stei" else waiting, size
            )
        )

    def after_choice(now, used, running, chosen):
        busy, total = running | chosen, Fraction(0)
        for size in range(len(busy) + 1):
            for done in map(frozenset, itertools.combinations(busy, size)):
                if system == "preempt":
                    later = value(now + 1, used | done, frozenset())
                else:
                    later = value(now + 1, used | chosen, busy - done)
                gain = len(chosen) if system == "start" else size
                total += p**size * (1 - p) ** (len(busy) - size) * (gain + later)
        return total

    return value(0, frozenset(), frozenset())


@pytest.mark.parametrize("system", SYSTEMS)
@given(instances, st.integers(1, 3), st.sampled_from(CLASSES), plans)
def test_optima_agree_with_the_reference(system, customers, servers, policy, away):
    options = {"servers": servers, "p": THIRD, "policy": policy, "system": system}
    options["away"] = away if system == "preempt" else None
    assert expected_served(customers, **options) == optimum(customers, **options)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("policy", [*POLICIES, *BLIND_TO_SERVICE])
@settings(max_examples=15)
@given(customers=instances, servers=st.integers(1, 2), time=st.integers(0, 6))
def test_a_rule_is_worth_its_average_over_service_times(system, customers, servers, policy, time):
    law, options = (
        {1: THIRD, 3: 2 * THIRD},
        {"servers": servers, "policy": policy, "system": system},
    )
    arrival, deadline = zip(*customers, strict=True)
    mean = early = two = 0
    for service in itertools.product(law, repeat=len(customers)):
        run = plain.replay(arrival, service, deadline, tick=1, **options)
        served, start, leave = run.served, run.start, run.departure
        chance = math.prod(law[length] for length in service)
        counted = itertools.compress(start if system == "start" else leave, served)
        mean += chance * sum(served)
        early += chance * sum(moment <= time for moment in counted)
        two += chance * (sum(served) >= 2)
    assert expected_served(customers, service=law, **options) == mean
    assert expected_served(customers, service=law, horizon=time, **options) == early
    assert expected_served(customers, service=law, at_least=2, **options) == two


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("policy", [*POLICIES, *CLASSES, *BLIND_TO_SERVICE])
def test_a_grid_agrees_with_its_instances_one_by_one(policy, system):
    grid = Grid(3, arrivals=[0, 2], deadlines=[0, 1, 3])
    assert len(set(grid.instances())) == len(grid) == 83
    for options in [
        {"servers": 2, "p": THIRD, "away": {1: 1} if system == "preempt" else None},
        {"servers": 1, "service": {1: HALF, 3: HALF}, "horizon": 3, "at_least": 2},
    ]:
        options |= {"policy": policy, "system": system}
        expected = [expected_served(instance, **options) for instance in grid.instances()]
        assert grid.values(**options).tolist() == expected


def test_doubles_are_used_only_where_they_are_exact():
    options = {"servers": 3, "policy": "any", "system": "end"}
    doubles = Grid(3, fractions=False)
    assert doubles.values(p=HALF, **options).tolist() == Grid(3).values(p=HALF, **options).tolist()
    with pytest.raises(ValueError, match="would round"):
        doubles.values(p=THIRD, **options)


def test_the_search_finds_a_loss_only_where_there_is_one():
    assert smallest_loss(lambda extinction: extinction, servers=2, system="preempt") is None
    loss = smallest_loss("ste", servers=1, system="end", best="any")
    assert len(loss.jobs) == 2
    assert loss.value < loss.optimum


def test_own_chances_decimals_gaps_and_nobody():
    options = {"servers": 1, "policy": "any", "system": "end"}
    assert expected_served([(0, 1), (10**12, 1)], p=[0.1, HALF], **options) == Fraction(3, 5)
    assert expected_served([], p=HALF, **options) == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"customers": [(0, 1)] * 15}, "limit is 14 customers"),
        ({"customers": [(0, 10**9)]}, "limit is 1,000 slots"),
        ({"customers": [(0, 9 + i) for i in range(14)], "servers": 7}, "limit is 200,000 branches"),
        ({"customers": [(0, 1), (0.5, 1)]}, r"arrival\[1\]"),
        ({"customers": [(0, -1)]}, r"deadline\[0\]"),
        ({"customers": [(0, 1, 2)]}, "pairs"),
        ({"p": 0}, "p is 0"),
        ({"p": 1.5}, "at most 1"),
        ({"p": [HALF, HALF]}, "p has 2"),
        ({"p": None}, "exactly one"),
        ({"p": None, "service": {1: HALF}}, "add up to 1/2"),
        ({"policy": "best"}, "policy"),
        ({"policy": least_laxity}, "no service time is known"),
        ({"policy": lambda deadline: None}, "must return a number"),
        ({"policy": lambda now: 1 / now}, "raised ZeroDivisionError"),
        ({"policy": lambda **facts: 0}, "nothing by name"),
        ({"away": {0: 2}}, r"away\[0\]"),
        ({"away": {0: 1}, "system": "end"}, "needs the preempt"),
    ],
)
def test_bad_or_large_instances_are_refused(change, message):
    good = {"customers": [(0, 1)], "servers": 1, "p": HALF, "policy": "any", "system": "preempt"}
    with pytest.raises(ValueError, match=message):
        expected_served(**good | change)


def test_a_large_grid_is_refused():
    with pytest.raises(ValueError, match="limit is 250,000 instances"):
        Grid(8)


@pytest.mark.parametrize("policy", BLIND_TO_SERVICE)
def test_a_chance_per_slot_is_a_geometric_table(policy):
    customers, options = [(0, 4), (0, 2), (1, 3), (2, 2)], {"servers": 1, "preemptive": True}
    table = {n: THIRD * (1 - THIRD) ** (n - 1) for n in range(1, 5)} | {5: (1 - THIRD) ** 4}
    by_table = expected_served(customers, service=table, policy=policy, **options)
    assert expected_served(customers, p=THIRD, policy=policy, **options) == by_table


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_copy_of_a_built_in_rule_has_its_values(system):
    grid = Grid(3, arrivals=[0, 1], deadlines=[1, 3])
    options = {"servers": 1, "service": {1: HALF, 2: HALF}, "system": system}
    policies = "lcfs", "lifo", plain.lcfs, lambda position, /: -position
    assert len({tuple(grid.values(policy=policy, **options)) for policy in policies}) == 1


def test_a_table_may_be_written_in_floats():
    options = {"customers": [(0, 1)], "servers": 1, "policy": "ste", "system": "end"}
    assert expected_served(service={1: 1 / 3, 2: 2 / 3}, **options) == THIRD
    table = {1: 1 / math.e, 2: 1 - 1 / math.e}
    assert expected_served(service=table, **options) == pytest.approx(1 / math.e)
