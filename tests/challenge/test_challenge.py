import itertools
import math
from collections import Counter
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from schedbook import deadlines, mapreduce, rewards
from schedbook.challenge import challenge_deadlines, challenge_mapreduce, challenge_rewards


def shortest_deadline(deadline):
    return deadline


def undefined(arrival):
    return math.nan


def raising(arrival):
    if arrival < 2:
        raise RuntimeError("no")
    return arrival


@pytest.mark.parametrize("system", ["start", "end", "preempt"])
@pytest.mark.parametrize("servers", [1, 2])
def test_deadlines_tell_ste_from_a_rival(system, servers):
    options = {"system": system, "servers": servers, "arrivals": [0, 1], "deadlines": [0, 1, 2]}
    assert challenge_deadlines("ste", **options).finding.outcome == "pass"
    rival = challenge_deadlines("ldf", **options)
    own, best = rival.schedules()
    assert rival.finding.outcome == "fail" and len(rival.smallest.jobs) == servers + 1
    assert own.score < best.score


def test_a_plausible_rule_loses_to_an_old_customer():
    result = challenge_deadlines(shortest_deadline, system="preempt", jobs=2)
    (first, long), (second, short) = result.smallest.jobs
    assert short < long and first + long < second + short
    assert result.gaps.max() > 0 and np.count_nonzero(result.gaps) == len(result.losses)
    assert [axes.get_title("left") for axes in result.draw().axes] == [
        "Your rule serves 1 of 2",
        "STE serves 2 of 2",
    ]


def test_greedy_written_as_a_rule_is_optimal():
    result = challenge_rewards(
        lambda arrival, reward, rate, decay: -np.log(reward * rate) - decay * arrival
    )
    assert result.smallest is None and str(result).endswith("all 432 instances.")
    with pytest.raises(ValueError, match="never lost"):
        result.draw()


def test_rewards_on_paper():
    options = {"jobs": 2, "arrivals": [0], "rates": [0.5], "rewards": [1, 3], "discount": 0.5}
    result = challenge_rewards("fifo", **options)
    # In three slots, the job served first pays 21/64 of its reward, and the second 3/32.
    first, second = Fraction(21, 64), Fraction(3, 32)
    jobs = (0, 1, Fraction(1, 2)), (0, 3, Fraction(1, 2))
    assert result.losses == [(jobs, first + 3 * second, 3 * first + second)]
    assert [schedule.score for schedule in result.schedules()] == pytest.approx([1.25, 1.75])
    assert challenge_rewards("lifo_pr", **options).smallest.jobs == jobs[::-1]


@pytest.mark.parametrize("preemptive", [True, False])
def test_the_search_agrees_with_the_integer_program(preemptive):
    result = challenge_mapreduce("lrpt", preemptive=preemptive, maps=[0, 1, 3], reduces=[0, 3])
    for jobs, optimum in list(zip(result.instances, result.optima, strict=True))[::13]:
        arrival, maps, reduces = zip(*jobs, strict=True)
        tasks = [[size] if size else [] for size in reduces]
        assert optimum == mapreduce.optimal_flow_time(
            arrival, maps, tasks, machines=2, preemptive=preemptive
        )
    assert all(loss.value > loss.optimum for loss in result.losses)
    assert tuple(schedule.score for schedule in result.schedules()) == result.smallest[1:]
    for schedule in result.schedules():
        busy = Counter()
        for spell in schedule.spells:
            busy[spell.start] += int(spell.text.split()[0])
        assert max(busy.values()) <= 2
        assert busy.total() == sum(maps + reduces for _, maps, reduces in result.smallest.jobs)


@pytest.mark.parametrize("challenge", [challenge_deadlines, challenge_rewards, challenge_mapreduce])
def test_faulty_rules_and_huge_grids_are_refused(challenge):
    with pytest.raises(ValueError, match=r"policy undefined returned NaN for the job .*arrival="):
        challenge(undefined)
    with pytest.raises(ValueError, match="policy raising raised RuntimeError"):
        challenge(raising)
    with pytest.raises(ValueError, match="asks for 'colour', but may see only"):
        challenge(lambda colour: colour)
    with pytest.raises(ValueError, match="instances"):
        challenge(undefined, jobs=5, arrivals=range(1, 13))


class Oldest:
    def __call__(self, arrival, /, sign=1):
        return sign * arrival


@pytest.mark.parametrize(
    ("challenge", "grid"),
    [
        (challenge_deadlines, {"jobs": 2, "system": "end", "preemptive": True}),
        (challenge_rewards, {"jobs": 2, "preemptive": True}),
        (challenge_mapreduce, {"jobs": 2, "preemptive": False}),
    ],
)
def test_any_callable_enters_and_none_is_taken_for_another(challenge, grid):
    def values(rule):
        return challenge(rule, **grid).values

    oldest = values(lambda arrival: arrival)
    assert values(Oldest()) == oldest != values(partial(Oldest(), sign=-1))
    assert values("fifo") == values("fcfs")
    with pytest.raises(ValueError, match="preemptive is 'no'"):
        challenge("fifo", preemptive="no")


def test_a_fact_that_a_partial_has_set_stays_set():
    bound = partial(
        lambda arrival, deadline, table: table[deadline] * arrival, deadline=0, table=[1]
    )
    assert challenge_deadlines(bound, jobs=2).values == challenge_deadlines("fcfs", jobs=2).values


def test_built_in_functions_and_their_copies_pass():
    assert not challenge_deadlines(deadlines.plain.ste, jobs=2).losses
    assert not challenge_deadlines(lambda extinction, now: extinction - now, jobs=2).losses
    assert not challenge_rewards(rewards.plain.greedy, jobs=2).losses
    assert not challenge_rewards(lambda worth, rate: -np.log(worth * rate), jobs=2).losses


def test_a_rule_that_idles_may_beat_the_policies_that_do_not():
    def last_moment(extinction, now):
        return "wait" if extinction > now else extinction

    result = challenge_deadlines(last_moment, jobs=2, arrivals=[0, 1], deadlines=[0, 4])
    # Starting the first at once loses the second half of the time. Waiting loses the first only
    # if the second takes over three slots.
    assert result.wins == [(((0, 4), (1, 0)), 2 - Fraction(1, 8), Fraction(3, 2))]
    assert all(loss.value < loss.optimum for loss in result.losses)
    assert result.gaps.min() == -0.25 and "On 1 it beats" in str(result)


@pytest.mark.parametrize("word", ["wait", "drop"])
@pytest.mark.parametrize("challenge", [challenge_deadlines, challenge_rewards])
def test_a_rule_that_serves_nobody_earns_nothing_and_can_be_drawn(challenge, word):
    result = challenge(lambda: word, jobs=2)
    assert set(result.values) == {0} and result.schedules()[0].spells == []
    assert np.isfinite(result.draw().axes[0].get_xlim()).all()


def test_a_drawing_shows_the_rule_as_it_was_judged():
    settings = {"sign": -1}
    result = challenge_deadlines(lambda extinction: settings["sign"] * extinction, jobs=2)
    settings["sign"] = 1
    own, best = result.schedules()
    assert own.score < best.score


@pytest.mark.parametrize(
    ("challenge", "rule", "reason"),
    [
        (challenge_deadlines, lambda service: service, "no service is known"),
        (challenge_mapreduce, lambda: "drop", "flow time is infinite"),
        (challenge_rewards, lambda size: size, "no size is known"),
        (challenge_rewards, rewards.plain.ps, "shares the server"),
        (challenge_rewards, lambda: "share", "returned 'share'"),
        (
            challenge_deadlines,
            partial(lambda rng: rng.random(), np.random.default_rng(0)),
            "random",
        ),
        (challenge_rewards, partial(lambda calls: next(calls), itertools.count()), "remembers"),
    ],
)
def test_a_rule_with_no_exact_value_is_told_why(challenge, rule, reason):
    with pytest.raises(ValueError, match=reason):
        challenge(rule, jobs=2)


def test_without_preemption_greedy_loses_to_a_policy_that_waits():
    grid = {"jobs": 2, "arrivals": [0, 1], "rewards": [1, 100], "rates": [0.5]}
    result = challenge_rewards("greedy", preemptive=False, **grid)
    assert [job[:2] for job in result.smallest.jobs] == [(0, 1), (1, 100)]
    assert not challenge_rewards("greedy", **grid).losses
