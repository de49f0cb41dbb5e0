import itertools
import json
import math

import numpy as np
import pandas as pd
import pytest

from schedbook.compare import compare_deadlines, compare_mapreduce, compare_rewards
from schedbook.compare.deadlines import most_served


def frame(columns, *rows):
    return pd.DataFrame(rows, columns=columns.split())


def memoryless(rows=2000):
    rng = np.random.default_rng(0)
    gap, service, deadline = rng.exponential(size=(3, rows))
    return pd.DataFrame({"arrival": gap.cumsum(), "service": service, "deadline": deadline})


def test_figure_1_of_the_deadlines_paper_in_any_row_order():
    customers = frame("arrival service deadline", (3, 4, 3), (0, 4, 16), (2, 4, 9), (1, 4, 1))
    measures = compare_deadlines(customers).measures
    waits = dict(mean_wait=7 / 3, median_wait=1, p99_wait=6)
    assert measures["ste"] == dict(served=3, lost=1, share_served=0.75, bound=4, **waits)
    assert measures["fcfs"]["served"] == 2


def test_a_tie_in_decimals_stays_a_tie():
    customers = frame("arrival service deadline", (0, 0.1, 0.1), (0, 0.2, 0.3))
    assert compare_deadlines(customers, system="end").measures["ste"]["served"] == 2
    jobs = frame("arrival size", (0.1, 0.2), (0.3, 5))
    earned = compare_rewards(jobs, decay=1).measures["lifo_pr"]["total_reward"]
    assert earned == pytest.approx(math.exp(-0.2) + math.exp(-5))


def test_a_rule_sees_the_users_unit_of_time():
    customers = frame("arrival service deadline", (0, 0.5, 0.9), (0, 0.5, 0.4))
    own = compare_deadlines(customers, policy=lambda deadline: int(deadline > 0.5)).measures["own"]
    assert own["served"] == 2
    with pytest.raises(ValueError, match=r"ZeroDivisionError.*deadline=0\.4"):
        compare_deadlines(customers, policy=lambda deadline: 1 / (deadline - 0.4))
    jobs = memoryless(200).round(2).rename(columns={"service": "size", "deadline": "reward"})
    table = compare_rewards(
        jobs, decay=0.3, policy=lambda arrival, reward, decay: -np.log(reward) - decay * arrival
    ).table
    assert table.total_reward.own == pytest.approx(table.total_reward.greedy)


@pytest.mark.parametrize("system", ["start", "end"])
def test_the_bound_on_served_holds_against_every_order_and_can_be_tight(system):
    rng, tight = np.random.default_rng(1), 0
    for _ in range(60):
        arrival, service, deadline = rng.integers([0, 1, 0], [8, 5, 6], (5, 3)).T.astype(float)
        best = 0
        for order in itertools.permutations(range(5)):
            now = served = 0
            for k in order:
                start = max(now, arrival[k])
                if start + service[k] * (system == "end") <= arrival[k] + deadline[k]:
                    now, served = start + service[k], served + 1
            best = max(best, served)
        bound = most_served(arrival, service, deadline, 1, system)
        assert best <= bound
        tight += best == bound < 5
    assert tight > 10


def test_hypotheses_are_flagged_only_when_broken():
    data = memoryless()
    assert compare_deadlines(data).broken == ()
    slotted = data.assign(service=np.ceil(data.service)).round()
    assert compare_deadlines(slotted).broken == ()
    for words, changed in {
        "far from exponential": data.assign(service=1.5),
        "service and deadline": data.assign(deadline=2 * data.service),
        "successive": data.assign(service=np.sort(data.service)),
    }.items():
        (line,) = compare_deadlines(changed).broken
        assert words in line
    rate = np.where(data.deadline > 1, 1, 20)
    assert compare_rewards(data.assign(size=data.service / rate, rate=rate)).broken == ()
    assert "far from" in compare_rewards(data.assign(size=data.service, rate=rate)).broken[0]


def test_rewards_on_paper():
    jobs = frame("arrival size reward rate", (0, 3, 1, 1), (1, 1, 5, 1))
    table = compare_rewards(jobs, decay=math.log(2)).table
    assert table.total_reward.greedy == pytest.approx(1 / 16 + 5 / 2)
    assert table.total_reward.fifo == pytest.approx(1 / 8 + 5 / 8)
    assert table.bound.fifo == pytest.approx(1 / 8 + 5 / 2)


def test_mapreduce_scenarios_on_paper():
    job = frame("arrival map reduce", (7, 4, 8))
    flow = {
        tasks: compare_mapreduce(job, machines=8, preemptive=False, reduce_tasks=tasks)
        for tasks in (None, 1)
    }
    assert flow[None].measures["fifo"]["flow_time"] == 3
    assert flow[1].measures["fifo"]["flow_time"] == 9
    crowded = compare_mapreduce(job, machines=2)
    flows = dict.fromkeys(["flow_time", "mean_flow", "median_flow", "p99_flow", "max_flow"], 6)
    assert crowded.measures["fair"] == dict(flows, ratio=3, bound=2)
    assert "the load is 6" in crowded.broken[0] and "not small" in crowded.broken[1]


def test_one_huge_job_and_a_long_gap():
    jobs = frame("arrival map reduce", (0, 4e14, 0), (1e14, 2, 2))
    assert set(compare_mapreduce(jobs, machines=4).table.flow_time) == {10**14 + 2}
    customers = frame("arrival service deadline", (0, 1e14, 1), (1, 1, 5), (1e15, 1, math.inf))
    assert set(compare_deadlines(customers).table.served) == {2}
    assert "rounded" in compare_rewards(frame("arrival size", (0, 1 / 3), (1e15, 1))).notes[2]


def test_a_scheduler_too_slow_to_follow_is_null_and_the_rest_stand():
    jobs = frame("arrival map reduce", (0, 3e12, 0), (0, 3e12, 0))
    result = compare_mapreduce(jobs, machines=3)
    printed = json.loads(result.to_json())
    assert printed["lrpt"]["flow_time"] is None and printed["fifo"]["flow_time"] == 3 * 10**12
    assert any(note.startswith("lrpt has no result") for note in result.notes)
    assert [text.get_text() for text in result.draw().axes[0].texts] == ["No result"]
