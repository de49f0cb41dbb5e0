"""Every policy on a list of jobs whose rewards decay."""

from functools import partial
from typing import Any

import numpy as np

from schedbook import rewards
from schedbook._core.inputs import amount, flag
from schedbook._core.messages import option
from schedbook.compare import blocks, hypotheses, plausible, results
from schedbook.compare.clock import in_ticks, run_in_ticks
from schedbook.compare.results import Comparison, Measures, Tally, counted
from schedbook.compare.rules import Own, clairvoyant, with_own
from schedbook.traces import RewardsTrace, read_rewards
from schedbook.traces.text import Source


def compare_rewards(
    data: RewardsTrace | Source,
    *,
    decay: float | None = None,
    preemptive: bool = True,
    policy: Own = None,
    **reading: Any,
) -> Comparison:
    """Add up the reward that each policy earns, and that your own `policy` does if given.

    The options are those of `rewards.replay`. By default, `decay` is 0.1 over the mean size. One
    rule gets the row ``own``. In a list or a dict, each rule gets a row under its name. The other
    keywords are those of `traces.read_rewards`.

    >>> import pandas as pd
    >>> jobs = pd.DataFrame({"arrival": [0, 1], "size": [3, 1]})
    >>> compare_rewards(jobs, decay=1).table.total_reward.round(3).to_dict()
    {'greedy': 0.386, 'lifo_pr': 0.386, 'ps': 0.154, 'fifo': 0.1}
    """
    preemptive = flag("preemptive", preemptive)
    if decay is not None:
        amount("decay", decay, positive=True)
    trace = results.trace_of(data, RewardsTrace, read_rewards, reading)
    ticks, (arrival, size), notes = in_ticks(trace.arrival, trace.size)
    if decay is None:
        decay = 0.1 / (trace.size.mean() or 1)
        notes.append(f"With no {option('decay')}, a reward falls by about a tenth per mean size.")
    decay = float(decay)
    notes += plausible.odd_load(
        size.sum(), np.ptp(arrival), len(size), [1], assumed=trace.unit_assumed
    )
    policies = with_own([name for name in rewards.POLICIES if preemptive or name != "ps"], policy)
    jobs = arrival, size, trace.reward, trace.rate
    replay = partial(rewards.replay, *jobs, decay=decay / ticks, preemptive=preemptive)
    notes += clairvoyant(policies, rewards.plain.FACTS, "size")
    measures: dict[str, Measures] = {}
    earned = Tally(arrival, blocks.memory(arrival, size, 1))
    bound = float((trace.reward * np.exp(size * -(decay / ticks))).sum())
    for name, rule in policies.items():
        run = run_in_ticks(replay, rule, rewards.plain, ticks, decay=decay)
        sojourn = run.sojourn[run.served] / ticks
        if unserved := len(size) - len(sojourn):
            notes.append(f"{name} leaves {counted(unserved, 'job')} unserved, with no sojourn.")
        measures[name] = {
            "total_reward": float(run.reward.sum()),
            "mean_reward": float(run.reward.mean()),
            **earned.add(name, run.reward, "sojourn", sojourn),
            "bound": bound,
        }
    if not (np.ptp(trace.reward) or np.ptp(trace.rate)) and trace.reward.any():
        notes.append("greedy and lifo_pr are the same rule on this data.")
    notes += plausible.coarse(trace.arrival, trace.size, trace.unit)
    per = f" per {trace.unit}" * bool(trace.unit)
    scaled = trace.size * trace.rate
    what = "size times rate" if np.ptp(trace.rate) else "size"
    return Comparison(
        answer=earned.answer("fifo", "a mean reward of {}", "{:,.4g}".format),
        setting=f"{counted(len(size), 'job')}, one server, decay rate {decay:.4g}{per}.",
        understood=plausible.understood(trace.arrival, trace.size, trace.unit, [1]),
        differences=earned.against("fifo", "in mean reward"),
        measures=measures,
        bound="the reward if no job ever waited. No schedule earns more.",
        promise="if sizes are independent and exponential at the given rates, greedy earns the "
        "most on average (Theorem 3.6), whatever the arrivals. On one list it can lose by luck.",
        broken=(
            *([] if preemptive else ["Theorem 3.6 needs preemption."]),
            *hypotheses.not_memoryless(what, scaled),
            *hypotheses.dependent(f"{what} and reward", scaled, trace.reward),
            *hypotheses.dependent(f"{what} and the rate itself", scaled, trace.rate),
            *hypotheses.successive("sizes", arrival, scaled),
        ),
        notes=(*trace.notes, *notes, *hypotheses.too_few(len(size))),
        spread="Sojourn" + f" ({trace.unit})" * bool(trace.unit),
        percentiles=earned.percentiles,
        _blocks=earned,
    )
