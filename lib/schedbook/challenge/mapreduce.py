"""A rule against the best MapReduce schedule."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import numpy as np

from schedbook._core.inputs import count
from schedbook._core.rules import Rule
from schedbook._core.vocabulary import policy_name
from schedbook.challenge.cases import job_lists
from schedbook.challenge.drawing import Schedule, Spell
from schedbook.challenge.entrant import entered
from schedbook.challenge.planner import Job, Planner, State
from schedbook.challenge.results import Challenge, Instance
from schedbook.challenge.search import grid_values
from schedbook.compare.mapreduce import is_preemptive
from schedbook.mapreduce import POLICIES, plain
from schedbook.mapreduce.plain import FACTS, WORDS

MOST_INSTANCES = 20_000


def challenge_mapreduce(
    policy: str | Rule,
    *,
    machines: int = 2,
    scenario: str | None = None,
    preemptive: bool | None = None,
    jobs: int = 3,
    arrivals: Sequence[int] = (1, 2),
    maps: Sequence[int] = (1, 2, 3),
    reduces: Sequence[int] = (1, 3),
) -> Challenge:
    """Compare the total flow time with that of the best schedule, which knows the future.

    The paper promises optimality only in the limit of many machines, so expect every rule to lose
    somewhere. What tells rules apart is the size of the gap.

    Parameters
    ----------
    policy, machines
        As in `mapreduce.replay`. The rule must serve every job in the end.
    preemptive, scenario
        As in `compare_mapreduce`. A job's reduce work is one task.
    jobs, arrivals, maps, reduces
        The most jobs in an instance, and the whole numbers up to 12 that they may have. The limits
        are 20,000 instances, and two million moves in the search.

    Examples
    --------
    >>> challenge_mapreduce("fifo", jobs=2).smallest
    Loss(jobs=((1, 1, 3), (1, 1, 1)), value=Fraction(6, 1), optimum=Fraction(5, 1))
    """
    policy = policy if callable(policy) else policy_name(policy, POLICIES)
    planner = Planner(count("machines", machines, least=1), is_preemptive(scenario, preemptive))
    kinds = itertools.product(
        grid_values("maps", maps, least=0, most=12),
        grid_values("reduces", reduces, least=0, most=12),
    )
    times = grid_values("arrivals", arrivals, least=1, most=12)
    instances = job_lists(jobs, times, list(filter(any, kinds)), limit=MOST_INSTANCES)
    instances.sort(key=lambda jobs: (len(jobs), sum(job[1] + job[2] for job in jobs), jobs[-1][0]))
    with entered(policy, plain.RULES, FACTS, WORDS) as rule:
        values = [Fraction(_run(instance, rule, planner).flow_time) for instance in instances]
    return Challenge(
        "the total flow time",
        ("arrival", "map", "reduce"),
        instances,
        values,
        [Fraction(planner.flow_time(_state(instance))) for instance in instances],
        functools.partial(_schedules, policy=rule, planner=planner),
        _least_is_best=True,
    )


def _state(instance: Instance) -> State:
    return tuple(Job(arrival - 1, maps, reduces) for arrival, maps, reduces in instance)


def _run(instance: Instance, policy: str | Rule, planner: Planner) -> SimpleNamespace:
    arrival, maps, reduces = zip(*instance, strict=True)
    tasks = [[size] if size else [] for size in reduces]
    options: dict[str, Any] = {"machines": planner.machines, "preemptive": planner.preemptive}
    run = plain.replay(arrival, maps, tasks, policy=policy, **options)
    if not all(run.served):
        raise ValueError(
            f"policy leaves a job of {instance} unserved, so its flow time is infinite. "
            "The optimum must finish every job"
        )
    return run


def _schedules(
    instance: Instance, *, policy: str | Rule, planner: Planner
) -> tuple[Schedule, Schedule]:
    given = _run(instance, policy, planner).service
    rows = zip(given.reducing, given.job, given.start, given.slots, given.machines, strict=True)
    used: Counter[tuple[int, ...]] = Counter()
    for reducing, job, start, slots, machines in rows:
        used.update({(int(reducing), job, start - 1 + k): machines for k in range(slots)})
    own = [(*use, machines) for use, machines in sorted(used.items())]
    best = [
        (int(not jobs[job].map_left), job, slot, share)
        for slot, (jobs, shares) in enumerate(planner.plan(_state(instance)))
        for job, share in enumerate(shares)
        if share
    ]
    return _schedule("Your rule", instance, own), _schedule("The optimum", instance, best)


def _schedule(name: str, instance: Instance, uses: Iterable[tuple[int, ...]]) -> Schedule:
    """Lay out rows of (phase, job, slot - 1, machines). Slot s runs from time s - 1 to s."""
    from schedbook import plots

    phases = ("map", plots.COLOURS[0]), ("reduce", plots.COLOURS[5])
    spells = [
        Spell(job, start, start + 1, phases[phase][1], f"{machines} {phases[phase][0]}")
        for phase, job, start, machines in uses
    ]
    arrival = np.array([job[0] - 1.0 for job in instance])
    leave = np.zeros(len(instance))
    for spell in spells:
        leave[spell.job] = max(leave[spell.job], spell.end)
    flow = float((leave - arrival).sum())
    return Schedule(f"{name} has total flow time {flow:.0f}", flow, spells, arrival, leave)
