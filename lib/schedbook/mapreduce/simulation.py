"""Run a list of jobs through the machines under one scheduler."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from schedbook._core import inputs
from schedbook._core.compiled import compiled
from schedbook._core.inputs import Floats, Integers
from schedbook._core.keys import as_floats
from schedbook._core.rules import Asker, Rule
from schedbook.mapreduce import extras, plain
from schedbook.mapreduce._kernels.crowded_slot import FIXED_KEYS
from schedbook.mapreduce._kernels.sharing import STATE
from schedbook.mapreduce._kernels.slot_loop import CHAINED, POOLED, RIGID, run_slots
from schedbook.mapreduce.jobs import (
    Jobs,
    TaskLists,
    Tasks,
    checked_jobs,
    checked_machines,
    unlimited_flow,
    whole_numbers,
)
from schedbook.mapreduce.outcome import Outcome, service_from

POLICIES = ("fifo", "fair", "srpt", "lrpt", "asrpt")
# The rules that the kernel has its own code for, in the order of its codes.
_BUILT_IN = (*(plain.RULES[name] for name in POLICIES), plain.maps_first)
# Up to so many jobs and steps, `plain` is done before Numba could be imported.
_FEW_JOBS, _FEW_STEPS = 12, 100_000
# A run is refused after this many slots in `plain`, or this much effort in the kernel.
_MOST_SLOTS, _SLOTS_PER_ITEM = 300_000, 5
_MOST_EFFORT, _EFFORT_PER_ITEM = 10**9, 1500

# Departures, who was served, and the rows of the schedule.
Result = tuple[NDArray[Any], NDArray[np.bool_], Integers]


class SlotLimitError(ValueError):
    """A run would have to be followed slot by slot for too long."""


class _System(NamedTuple):
    jobs: Jobs
    machines: int
    mode: int
    record: bool


def replay(
    arrival: ArrayLike,
    map_work: ArrayLike,
    reduce_tasks: TaskLists,
    *,
    machines: int,
    policy: str | Rule,
    preemptive: bool,
    idle: int = 0,
    record: bool = False,
) -> Outcome:
    """Serve every job, in slots 1, 2, ..., on machines that start empty.

    Parameters
    ----------
    arrival, map_work
        One whole number per job, in any order: the first slot in which it may be served (>= 1),
        and its units of map work, which any number of machines may share.
    reduce_tasks
        A list of task sizes (>= 1) for each job, or `Tasks`, which is much faster. They become
        available in the slot after the job's last unit of map work.
    machines
        How many there are. Each does one unit of work in a slot.
    policy
        ``"fifo"``, ``"srpt"`` and ``"lrpt"`` give each job all that it can use, taking first the
        oldest, that with least work left, or that with most. ``"fair"`` gives one machine at a
        time to the job that holds fewest. ``"asrpt"`` is our reconstruction of ASRPT (see Notes).
        The functions of these names in `plain` mean the same. Your own rule is any callable that
        names some of `plain.facts`. It answers with a key (a number or a tuple, smallest first),
        ``"wait"`` or ``"drop"``. `running` counts the job's non-preemptive tasks in progress, and
        `reduce_left` includes what is left of them.
    preemptive
        If true, reduce work is as divisible as map work. If false, tasks start in list order, and
        each keeps one machine until it is done.
    idle
        Leave this many machines unused, whoever waits. It makes any policy a control that is not
        work-conserving.
    record
        Also keep the outcome's `service` and `segments`.

    Returns
    -------
    Outcome

    Notes
    -----
    Keys are those at the start of the slot, and ties go to the earlier arrival and then to the
    earlier place in the list. Your own rule is always called as Python, and its facts are Python
    integers. A rule of ``position, arrival, map_work, reduce_work`` alone is read once for each
    job. Any other is read in every slot for every job that waits, so a long queue makes it slow.

    ASRPT follows a shadow system, which serves the least work left and treats each job as one
    divisible lump, map part first. Free machines go to the map units that the shadow serves in
    this slot, then to reduces, then to other maps, and within each to the least left in the phase.

    Arrival slots, machines and total work may each reach 10^15. Empty slots cost nothing, and nor
    do slots that repeat an allocation, so one huge job is quick. Two huge jobs that compete under
    LRPT must be followed slot by slot. Such a run raises `SlotLimitError` after about three million
    slots, plus five for each job and task. A rule of your own that reads a changing fact or answers
    with a word skips no busy slot, and has 300,000 slots and the same five.

    Examples
    --------
    >>> jobs = [1, 1], [4, 1], [[2], [1]]
    >>> replay(*jobs, machines=2, policy="fifo", preemptive=True).departure
    array([3, 5])
    >>> replay(*jobs, machines=2, policy=lambda map_left: map_left, preemptive=True).departure
    array([4, 2])
    """
    jobs = checked_jobs(arrival, map_work, reduce_tasks)
    machines = extras.in_use(checked_machines(machines), idle)
    least = unlimited_flow(jobs, preemptive)
    system = _System(jobs, machines, POOLED if preemptive else RIGID, inputs.flag("record", record))
    return _outcome(system, policy, least)


def replay_phases(
    arrival: ArrayLike, work: ArrayLike, *, machines: int, policy: str | Rule, record: bool = False
) -> Outcome:
    """Serve jobs that pass through any number of preemptive phases, one after another.

    `work` has a row per job and a column per phase, with entries >= 1. Policies see the first
    phase as the map work, and all later ones as the reduce work.

    >>> replay_phases([1, 1], [[2, 2, 2], [1, 1, 1]], machines=2, policy="fifo").departure
    array([3, 6])
    """
    table = np.asarray(work)
    if table.ndim != 2 or table.shape[1] == 0:
        raise ValueError(f"work must have a row per job and a column per phase, not {table.shape}")
    total, phases = table.shape
    columns = [whole_numbers(f"work[:, {k}]", table[:, k], positive=True) for k in range(phases)]
    later = Tasks(np.full(total, phases - 1), np.column_stack(columns)[:, 1:].ravel())
    jobs = checked_jobs(arrival, columns[0], later)
    system = _System(jobs, checked_machines(machines), CHAINED, inputs.flag("record", record))
    return _outcome(system, policy, np.full(total, phases))


def _outcome(system: _System, policy: str | Rule, least: Integers) -> Outcome:
    rule = policy if callable(policy) else plain.RULES[inputs.one_of("policy", policy, plain.RULES)]
    departure, served, rows = _follow(system, rule)
    service = service_from(rows, system.mode == RIGID) if system.record else None
    return Outcome(departure, departure - system.jobs.arrival + 1, served, least, service)


def _follow(system: _System, rule: Rule) -> Result:
    """Give a large input to the kernel if it can know the keys, and all else to `plain`."""
    arrival, map_work, tasks = system.jobs
    total = len(arrival)
    # `plain` may take a step for each unit of work, and one for each job in each full slot.
    per_unit = 1 + total / system.machines
    small = total <= _FEW_JOBS and (map_work.sum() + tasks.size.sum()) * per_unit <= _FEW_STEPS
    if rule in _BUILT_IN and not small:
        return _in_kernel(system, rule.__name__, _BUILT_IN.index(rule), np.zeros(total))
    ask = Asker(rule, plain.FACTS, plain.WORDS)
    fixed = {
        "position": np.arange(total),
        "arrival": arrival,
        "map_work": map_work,
        "reduce_work": tasks.totals(),
    }
    if not set(ask.wants) <= fixed.keys():
        return _in_plain(system, ask.name, rule)
    answers = ask.about_all({name: column.tolist() for name, column in fixed.items()})
    keys = as_floats([answer for answer in answers if not isinstance(answer, str)])
    if small or len(keys) < len(answers):
        return _in_plain(system, ask.name, lambda position: answers[position])
    return _in_kernel(system, ask.name, FIXED_KEYS, keys)


def _in_plain(system: _System, name: str, rule: Rule) -> Result:
    (arrival, map_work, tasks), machines, mode, record = system
    sizes = zip(tasks.totals().tolist()) if mode == POOLED else tasks.tolist()
    jobs = list(map(plain.Job, range(len(arrival)), arrival.tolist(), map_work.tolist(), sizes))
    most = _MOST_SLOTS + _SLOTS_PER_ITEM * (len(arrival) + len(tasks.size))
    rows: list[extras.Row] = []
    for count, slot in enumerate(plain.run(jobs, machines, rule, mode != RIGID)):
        if count == most:
            raise _too_long(name)
        rows += slot if record else []
    departure = np.array([job.departure for job in jobs], None if jobs else np.int64)
    served = np.isfinite(departure) & ~np.array([job.dropped for job in jobs], bool)
    return departure, served, np.array(extras.cut_short(jobs, rows), np.int64).reshape(-1, 5)


def _in_kernel(system: _System, name: str, code: int, keys: Floats) -> Result:
    (arrival, map_work, tasks), machines, mode, record = system
    total, stop = len(arrival), tasks.count.cumsum()
    columns: Any = arrival, map_work, stop - tasks.count, stop, keys
    if shuffled := (arrival[:-1] > arrival[1:]).any():  # The kernel wants order of arrival.
        order = np.argsort(arrival, kind="stable")
        columns = tuple(column[order] for column in columns)
    effort = _MOST_EFFORT + _EFFORT_PER_ITEM * (total + len(tasks.size))
    finished, departure, rows = compiled(run_slots)(
        np.zeros(total, STATE), columns, tasks.size, machines, mode, code, effort, record
    )
    if not finished:
        raise _too_long(name)
    if shuffled:
        departure[order], rows[:, 0] = departure.copy(), order[rows[:, 0]]
    return departure, np.ones(total, bool), rows


def _too_long(name: str) -> SlotLimitError:
    return SlotLimitError(
        f"map_work and reduce_tasks keep policy {name} reallocating machines for too many slots: "
        "use a larger unit of work, or more machines"
    )
