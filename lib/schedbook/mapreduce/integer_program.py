"""The least total flow time of a small job list, by integer programming."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.inputs import Integers
from schedbook.mapreduce.jobs import Jobs, TaskLists, checked_jobs
from schedbook.mapreduce.simulation import POLICIES, replay

_MOST_VARIABLES = 20_000
_MOST_TERMS = 2_000_000
_MOST_WORK = 10**5  # Beyond this, the solver's tolerance could hide a unit of work.

Terms = dict[tuple[object, ...], float]  # A weight for each of some variables, which tuples name.
Constraint = tuple[Terms, float, float]  # The weighted sum, its least value and its greatest.


def optimal_flow_time(
    arrival: ArrayLike,
    map_work: ArrayLike,
    reduce_tasks: TaskLists,
    *,
    machines: int,
    preemptive: bool,
    seconds: float = 60,
) -> int:
    """Return the least total flow time over all schedules, which may idle and see the future.

    The problem is NP-hard, and a dozen or two of jobs is the practical size. A ValueError says so
    if the program would be too large, or is not solved within `seconds`.

    >>> optimal_flow_time([1, 1], [4, 1], [[2], [1]], machines=2, preemptive=True)
    6
    """
    jobs = checked_jobs(arrival, map_work, reduce_tasks)
    seconds = inputs.amount("seconds", seconds, positive=True)
    runs = [replay(*jobs, machines=machines, policy=p, preemptive=preemptive) for p in POLICIES]
    best = min(runs, key=lambda run: run.flow_time)
    # In a schedule as good as the best so far, no job is later than all jobs together are there.
    slack = int(best.delay)
    if slack == 0:
        return best.bound
    windows = best.least_flow + min(slack, _MOST_VARIABLES)
    columns = windows * (4 + (0 if preemptive else jobs.reduce_tasks.count.astype(float)))
    too_much = (jobs.map_work + jobs.reduce_tasks.totals()).max() > _MOST_WORK
    if too_much or columns.sum() > _MOST_VARIABLES or columns @ windows > _MOST_TERMS:
        raise ValueError(
            f"the jobs are too many or too long for an exact optimum: the limits are "
            f"{_MOST_VARIABLES} variables, {_MOST_TERMS} terms and {_MOST_WORK} units in a job"
        )
    return _fewest_present(list(_constraints(jobs, windows, machines, preemptive)), seconds)


def _constraints(
    jobs: Jobs, windows: Integers, machines: int, preemptive: bool
) -> Iterator[Constraint]:
    """Tie the work that starts in each slot to whether its job is still mapping, and present."""
    in_use: defaultdict[int, Terms] = defaultdict(dict)
    for job, tasks in enumerate(jobs.reduce_tasks.tolist()):
        # A piece of work is so many starts, each of which holds a machine for so many slots.
        reduces = [("units", sum(tasks), 1)] if preemptive else [("task", 1, n) for n in tasks]
        for piece, (kind, total, length) in enumerate([("units", jobs.map_work[job], 1), *reduces]):
            starts = [(kind, job, piece, t) for t in range(windows[job] - length + 1)]
            yield dict.fromkeys(starts, 1), total, total
            for t in range(windows[job]) if total else []:
                present, mapping = ("present", job, t), ("mapping", job, t)
                unfinished = dict.fromkeys(starts[max(t - length + 1, 0) :], 1.0)
                busy = starts[max(t - length + 1, 0) : t + 1]
                in_use[jobs.arrival[job] + t] |= dict.fromkeys(busy, 1)
                if piece:
                    yield unfinished | {present: -total}, -np.inf, 0
                    yield dict.fromkeys(starts[: t + 1], 1.0) | {mapping: total}, -np.inf, total
                else:  # A job that maps is present, and with reduce work in the next slot too.
                    yield unfinished | {mapping: -total}, -np.inf, 0
                    for later in range(t, t + 1 + bool(tasks)):
                        yield {mapping: 1, ("present", job, later): -1}, -np.inf, 0
    yield from ((terms, 0, machines) for terms in in_use.values())


def _fewest_present(constraints: list[Constraint], seconds: float) -> int:
    from scipy import optimize, sparse

    sums, low, high = zip(*constraints, strict=True)
    names: dict[tuple[object, ...], int] = {}
    columns = [names.setdefault(name, len(names)) for terms in sums for name in terms]
    weights = [weight for terms in sums for weight in terms.values()]
    matrix = sparse.csr_array((weights, columns, np.cumsum([0, *map(len, sums)])))
    kind = np.array([name[0] for name in names])
    # Units of divisible work may be fractional. Once the other variables are fixed, what remains
    # is a transport problem, which has a whole solution if it has any.
    result = optimize.milp(
        kind == "present",
        integrality=kind != "units",
        bounds=optimize.Bounds(0, np.where(kind == "units", np.inf, 1)),
        constraints=optimize.LinearConstraint(matrix, low, high),
        options={"time_limit": seconds, "mip_rel_gap": 0},
    )
    if not result.success:
        raise ValueError(f"seconds is {seconds:g}, and no optimum was proved: {result.message}")
    return round(result.fun)
