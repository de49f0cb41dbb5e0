import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from schedbook import mapreduce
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


@pytest.mark.parametrize("scenario", ["preemptive", "nonpreemptive"])
def test_the_search_agrees_with_the_integer_program(scenario):
    result = challenge_mapreduce("lrpt", scenario=scenario, maps=[0, 1, 3], reduces=[0, 3])
    for jobs, optimum in list(zip(result.instances, result.optima, strict=True))[::13]:
        arrival, maps, reduces = zip(*jobs, strict=True)
        tasks = [[size] if size else [] for size in reduces]
        assert optimum == mapreduce.optimal_flow_time(
            arrival, maps, tasks, machines=2, preemptive=scenario == "preemptive"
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
    with pytest.raises(ValueError, match="policy undefined returned NaN for the job with arrival="):
        challenge(undefined)
    with pytest.raises(ValueError, match="policy raising raised RuntimeError"):
        challenge(raising)
    with pytest.raises(ValueError, match="asks for 'size', but may see only"):
        challenge(lambda size: size)
    with pytest.raises(ValueError, match="instances"):
        challenge(undefined, jobs=5, arrivals=range(1, 13))
