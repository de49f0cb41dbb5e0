"""Every scheduler on a list of MapReduce jobs."""

import math
from typing import Any

import numpy as np

from schedbook import mapreduce
from schedbook._core.inputs import Integers, count, flag
from schedbook._core.messages import option
from schedbook.compare import blocks, hypotheses, plausible, results
from schedbook.compare.results import Comparison, Measures, Tally, counted
from schedbook.compare.rules import Own, with_own
from schedbook.traces import MapReduceTrace, read_mapreduce
from schedbook.traces.text import Source

MOST_TASKS = 5 * 10**7

_THEOREMS = {"preemptive": "Theorem 1", "nonpreemptive": "Theorem 3"}
_USUAL_LOAD = 0.8
_MEASURES = "flow_time", "mean_flow", "median_flow", "p99_flow", "max_flow", "ratio"


def compare_mapreduce(
    data: MapReduceTrace | Source,
    *,
    machines: int | None = None,
    preemptive: bool = True,
    reduce_tasks: int | None = None,
    policy: Own = None,
    **reading: Any,
) -> Comparison:
    """Find each scheduler's total flow time in slots, and that of your own `policy` if given.

    Parameters
    ----------
    machines
        By default, the fewest that keep the load at 0.8 or less.
    preemptive
        Whether reduce work can be interrupted and spread over machines.
    reduce_tasks
        Without preemption, how many tasks a job's reduce work is cut into. The default is 4.
    policy
        One rule gets the row ``own``. In a list or a dict, each gets a row under its name.
    **reading
        As in `traces.read_mapreduce`.

    Examples
    --------
    >>> import pandas as pd
    >>> jobs = pd.DataFrame({"arrival": [1, 1], "map": [4, 1], "reduce": [2, 1]})
    >>> compare_mapreduce(jobs, machines=2).table.flow_time[["fifo", "srpt"]].tolist()
    [8, 6]
    """
    preemptive = flag("preemptive", preemptive)
    scenario = "preemptive" if preemptive else "nonpreemptive"
    if preemptive and reduce_tasks is not None:
        needed = option("preemptive", False)
        raise ValueError(f"{option('reduce_tasks')} needs {needed}: preemptive work has none")
    pieces = count("reduce_tasks", 4 if reduce_tasks is None else reduce_tasks, least=1)
    trace = results.trace_of(data, MapReduceTrace, read_mapreduce, reading)
    work, notes = trace.map_work + trace.reduce_work, list(trace.notes)
    per_slot = work.sum() / trace.arrival.max()
    if machines is None:
        machines = math.ceil(per_slot / _USUAL_LOAD)
        notes.append(f"With no {option('machines')}, there are enough for a load of {_USUAL_LOAD}.")
    machines = count("machines", machines, least=1)
    if np.minimum(trace.reduce_work, float(pieces)).sum() > MOST_TASKS:
        raise ValueError(
            f"{option('reduce_tasks')} is {pieces:,}, but the limit is {MOST_TASKS:,} tasks in all"
        )
    tasks = mapreduce.split(trace.reduce_work, 1 if preemptive else pieces)
    jobs = trace.arrival, trace.map_work, tasks
    bound = int(mapreduce.least_flow(*jobs, preemptive=preemptive).sum())

    measures: dict[str, Measures] = {}
    spent = Tally(trace.arrival, blocks.memory(trace.arrival, work, machines))
    for name, rule in with_own(mapreduce.POLICIES, policy).items():
        measures[name] = {**dict.fromkeys(_MEASURES), "bound": bound}
        try:
            run = mapreduce.replay(*jobs, machines=machines, policy=rule, preemptive=preemptive)
        except mapreduce.SlotLimitError:
            # One scheduler that is too slow to follow need not cost the user the others.
            notes.append(
                f"{name} has no result, since it reallocates machines in too many slots. "
                f"Raise {option('machines')}, or both {option('slot')} and "
                f"{option('bytes_per_unit')}."
            )
            continue
        if unserved := int((~run.served).sum()):
            notes.append(f"{name} has no result, as it leaves {counted(unserved, 'job')} unserved.")
        else:
            measures[name] |= spent.add(name, run.sojourn, "flow", run.sojourn)
            measures[name] |= {"flow_time": run.flow_time, "ratio": run.flow_time / bound}
    load = per_slot / machines
    slots = int(trace.arrival.max())
    units = f"{option('slot')} and {option('bytes_per_unit')}"
    notes += plausible.odd_load(work.sum(), slots * (slots > 1), len(work), [machines], units)
    return Comparison(
        answer=spent.answer("fifo", "a mean flow time of {} slots", "{:,.5g}".format, min),
        differences=spent.against("fifo", "slots of mean flow time"),
        setting=f"{counted(len(work), 'job')} over {counted(slots, 'slot')}, "
        f"{counted(machines, 'machine')}, load {load:.3g}, {scenario}.",
        measures=measures,
        bound="the flow time on unlimited machines. No schedule has less; ratio is to this.",
        promise="at a fixed load below 1, as machines and arrivals grow together, the ratio tends "
        f"to 1 for every scheduler here ({_THEOREMS[scenario]}). No one size has a guarantee.",
        broken=(
            *_crowding(work, machines, load),
            *hypotheses.unsteady(trace.arrival),
            *hypotheses.successive("jobs' amounts of work", trace.arrival, work.astype(float)),
        ),
        notes=(*notes, *hypotheses.too_few(len(work))),
        spread="Flow time (slots)",
        percentiles=spent.percentiles,
        _blocks=spent,
    )


def _crowding(work: Integers, machines: int, load: float) -> list[str]:
    found = [f"the load is {load:.3g}, but must be below 1."] if load >= 1 else []
    share = work[work > machines].sum() / work.sum()
    if share > 0.1:
        found.append(
            f"jobs are not small beside the cluster. {share:.0%} of the work is in jobs that need "
            f"more than a slot of all the machines, and the largest needs "
            f"{work.max() / machines:,.1f}."
        )
    return found
