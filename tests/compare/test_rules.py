from functools import partial

import numpy as np
import pandas as pd
import pytest

from schedbook import deadlines, rewards
from schedbook.compare import compare_deadlines, compare_mapreduce, compare_rewards
from schedbook.compare.results import percentiles

# Quarters are decimals, and so run in ticks, but floats hold them exactly.
COLUMNS = np.random.default_rng(0).integers(1, [120, 8, 16], (40, 3)).T / 4
CUSTOMERS = pd.DataFrame(dict(zip(["arrival", "service", "deadline"], COLUMNS, strict=True)))
JOBS = CUSTOMERS.rename(columns={"service": "size", "deadline": "reward"}).assign(rate=1)
CLUSTER = pd.DataFrame({"arrival": [1, 1, 2], "map": [4, 1, 3], "reduce": [2, 1, 5]})


def test_one_rule_is_never_taken_for_the_last():
    customers = pd.DataFrame({"arrival": 0, "service": 0.5, "deadline": [0.9, 0.4]})
    rules = [lambda deadline: deadline, lambda deadline: -deadline]
    assert [compare_deadlines(customers, policy=rule).table.served.own for rule in rules] == [2, 1]
    together = compare_deadlines(customers, policy=rules).table.served
    assert (together["own"], together["own (2)"]) == (2, 1)


def test_adaptive_lifo_keeps_its_kernel_when_it_is_given_a_threshold(monkeypatch):
    """In `plain`, an overloaded queue that nobody leaves would take quadratic time."""
    rule = partial(deadlines.plain.adaptive_lifo, threshold=2)
    served = deadlines.plain.replay(*COLUMNS, servers=1, policy=rule, system="unaware").served
    monkeypatch.delattr(deadlines.plain, "run")
    table = compare_deadlines(CUSTOMERS, system="unaware", threshold=2).table
    assert table.served.adaptive_lifo == sum(served)


def test_a_rule_never_takes_the_row_of_another():
    def ste(extinction):
        return -extinction

    rows = compare_deadlines(CUSTOMERS, policy=[ste, deadlines.plain.ste, "fifo"]).measures
    assert rows["ste (2)"] == rows["ldf"] != rows["ste"] == rows["ste (3)"]
    assert rows["fifo"] == rows["fcfs"]
    with pytest.raises(ValueError, match="neither a name nor a callable"):
        compare_deadlines(CUSTOMERS, policy=3)


@pytest.mark.parametrize(
    "rule",
    [
        lambda position, service: "drop" if service > 1 else -position,
        lambda arrival, extinction: "wait" if arrival < 5 else abs(extinction - 15),
        lambda now, deadline, queue_length: deadline * (now < 15) / queue_length,
        partial(lambda attained, most: "drop" if attained > most else attained, most=0.6),
    ],
)
def test_deadline_rules_see_the_users_units(rule):
    run = deadlines.replay(*COLUMNS, servers=1, policy=rule, system="preempt")
    own = compare_deadlines(CUSTOMERS, policy=rule, preemptive=True).measures["own"]
    assert own["served"] == run.served.sum()
    assert own["mean_wait"] == pytest.approx((run.start - COLUMNS[0])[run.served].mean())


@pytest.mark.parametrize("preemptive", [True, False])
@pytest.mark.parametrize(
    "rule",
    [
        lambda size, decay, position: "wait" if size * decay > 0.4 else position,
        lambda age, worth, decay: "drop" if age * decay > 0.5 else -worth,
        lambda now, attained, arrival: (attained > 0.3) + abs(now - arrival - 1),
    ],
)
def test_reward_rules_see_the_users_units(rule, preemptive):
    options = {"policy": rule, "decay": 0.3, "preemptive": preemptive}
    run = rewards.replay(*COLUMNS, JOBS.rate, **options)
    own = compare_rewards(JOBS, **options).measures["own"]
    assert own["total_reward"] == pytest.approx(run.reward.sum())
    assert own["mean_sojourn"] == pytest.approx(run.sojourn[run.served].mean())


def test_a_changing_rules_error_is_in_the_users_units():
    with pytest.raises(
        ValueError, match=r"^policy <lambda> raised Zero[^=]*=0, arrival=0.5, now=0\.5$"
    ):
        compare_deadlines(CUSTOMERS.assign(arrival=0.5), policy=lambda now: 1 / (now - 0.5))


def test_a_rule_that_serves_nobody_still_prints_and_draws():
    result = compare_rewards(JOBS, policy={"$^$": lambda size: "wait"})
    assert '"mean_sojourn": null' in result.to_json()
    assert "$^$ leaves 40 jobs unserved" in str(result) and "$^$ sees each size" in str(result)
    assert result.draw().axes[0].get_yticklabels()[-1].get_text() == "$^$"


def test_preemptive_is_one_word_in_every_model():
    preempted = str(compare_deadlines(CUSTOMERS, preemptive=True))
    assert preempted == str(compare_deadlines(CUSTOMERS, system="preempt"))
    with pytest.raises(ValueError, match="preemptive is False, but"):
        compare_deadlines(CUSTOMERS, preemptive=False, system="preempt")
    assert "nonpreemptive" in compare_mapreduce(CLUSTER, preemptive=False).setting
    for compare in (compare_deadlines, compare_rewards, compare_mapreduce):
        with pytest.raises(ValueError, match="preemptive is 'no'"):
            compare(JOBS, preemptive="no")


@pytest.mark.parametrize("size", [1, 7, 100, 300])
def test_a_percentile_is_the_least_value_with_that_share_at_or_below_it(size):
    ranks = [max(-(-percent * size // 100), 1) for percent in range(101)]
    assert percentiles(np.arange(size, 0, -1)).tolist() == ranks


def test_a_mapreduce_rule_that_drops_a_job_has_no_flow_time():
    rules = {"picky": lambda map_work: "drop" if map_work > 3 else 0, "age": lambda now: now}
    result = compare_mapreduce(CLUSTER, machines=2, policy=rules)
    assert result.measures["picky"]["flow_time"] is None and "1 job unserved" in str(result)
    assert result.measures["age"] == result.measures["fifo"]
