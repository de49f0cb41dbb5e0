"""Run a list of jobs through the machines under one scheduler."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from schedbook._core import inputs
from schedbook._core.compiled import compiled
from schedbook._core.inputs import Integers
from schedbook._core.rules import Rule, name_of
from schedbook._core.segments import Segments
from schedbook.mapreduce import own_rules, plain
from schedbook.mapreduce._kernels import slot_loop
from schedbook.mapreduce._kernels.sharing import (
    ASRPT,
    CHANGING_RULE,
    FIXED_RULE,
    MAPS_FIRST,
    SRPT,
    VISIBLE,
)
from schedbook.mapreduce._kernels.sharing import POLICIES as POLICIES
from schedbook.mapreduce.formulas import unlimited_flow
from schedbook.mapreduce.jobs import (
    Jobs,
    TaskLists,
    Tasks,
    TaskSummary,
    checked_jobs,
    checked_machines,
    summarise,
    whole_numbers,
)

_BASE_EFFORT = 10**9
_EFFORT_PER_ITEM = 1500
_MOST_CELLS = 10**8
_NO_QUOTA = np.empty((0, 4), np.int64)


class Service(NamedTuple):
    """Who was served when. `job` holds `machines` for `slots` slots, from slot `start` on.

    `job` is a position in the input, and `reducing` is false for map work. Rows are in order of
    `start`, and each non-preemptive task has a row of its own.
    """

    job: Integers
    machines: Integers
    start: Integers
    slots: Integers
    reducing: NDArray[np.bool_]

    def by_slot(self) -> Integers:
        """Return the machines in use as an array ``[phase, job, slot - 1]``. Map is phase 0."""
        shape = 2, int(self.job.max(initial=-1)) + 1, int((self.start + self.slots).max(initial=1))
        if shape[1] * shape[2] > _MOST_CELLS:
            raise ValueError(f"{shape[1]} jobs by {shape[2] - 1} slots is past the limit of 10^8")
        change, phase = np.zeros(shape, np.int64), self.reducing.astype(np.int64)
        np.add.at(change, (phase, self.job, self.start - 1), self.machines)
        np.add.at(change, (phase, self.job, self.start - 1 + self.slots), -self.machines)
        return change.cumsum(axis=2)[:, :, :-1]


@dataclass(frozen=True, eq=False)
class Outcome:
    """What happened to each job, in input order.

    Attributes
    ----------
    finish
        The slot of the job's last unit of work, or in which it was dropped. It is infinite for a
        job that was left waiting for ever.
    flow
        Its flow time, ``finish - arrival + 1``.
    least_flow
        Its flow time on infinitely many machines.
    """

    finish: Integers
    flow: Integers
    least_flow: Integers
    _service: Service | None = field(default=None, repr=False)
    _served: NDArray[np.bool_] | None = field(default=None, repr=False)

    @property
    def departure(self) -> Integers:
        """The same as `finish`."""
        return self.finish

    @property
    def sojourn(self) -> Integers:
        """The same as `flow`: the slots of arrival and departure both count."""
        return self.flow

    @property
    def served(self) -> NDArray[np.bool_]:
        """Whether the job was served to its end. Only a rule that waits or drops can prevent it."""
        return np.ones(len(self.flow), bool) if self._served is None else self._served

    @property
    def flow_time(self) -> float:
        """The total flow time: a whole number, or infinite if some job was not served."""
        if not self.served.all():
            return math.inf
        wraps = int(self.flow.max(initial=0)) * len(self.flow) >= 2**63
        return sum(self.flow.tolist()) if wraps else int(self.flow.sum())

    @property
    def bound(self) -> int:
        """The total flow time on infinitely many machines, which no scheduler can beat."""
        return int(self.least_flow.sum())

    @property
    def delay(self) -> float:
        """The total flow time less its `bound`."""
        return self.flow_time - self.bound

    @property
    def excess(self) -> float:
        """``flow_time / bound - 1``, or 0 if there are no jobs."""
        return self.delay / max(self.bound, 1)

    @property
    def service(self) -> Service:
        """Who was served when. It needs ``record=True``."""
        if self._service is None:
            raise ValueError("service is kept only by replay(..., record=True)")
        return self._service

    @property
    def segments(self) -> Segments:
        """The unbroken spells in which a job held machines, up to but not including slot `end`."""
        rows = zip(*(column.tolist() for column in self.service), strict=True)
        return Segments(*np.array(plain.spells(rows), np.int64).reshape(-1, 3).T)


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
        names some of `plain.facts`. It answers with a key, smallest first, or ``"wait"`` or
        ``"drop"``. `running` counts the job's non-preemptive tasks in progress, and `reduce_left`
        includes what is left of them.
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
    earlier place in the list. A rule of ``arrival, map_work, reduce_work`` alone is read once for
    each job. Any other is read in every slot, or at least whenever its answer could matter.

    ASRPT follows a shadow system, which serves the least work left and treats each job as one
    divisible lump, map part first. Free machines go to the map units that the shadow serves in
    this slot, then to reduces, then to other maps, and within each to the least left in the phase.

    Arrival slots, machines and total work may each reach 10^15. Empty slots cost nothing, and nor
    do slots that repeat an allocation, so one huge job is quick. Two huge jobs that compete under
    LRPT, or under a rule that reads what is left, must be followed slot by slot. Such a run raises
    `SlotLimitError` after about three million slots, plus five for each job and task. A rule that
    only `plain` can follow skips no busy slot, and has 300,000 slots and the same five.

    Examples
    --------
    >>> jobs = [1, 1], [4, 1], [[2], [1]]
    >>> replay(*jobs, machines=2, policy="fifo", preemptive=True).finish
    array([3, 5])
    >>> replay(*jobs, machines=2, policy=lambda map_left: map_left, preemptive=True).finish
    array([4, 2])
    """
    jobs, summary = checked_jobs(arrival, map_work, reduce_tasks)
    machines = checked_machines(machines)
    if inputs.count("idle", idle) >= machines:
        raise ValueError(f"idle is {idle}, but must be less than machines, which is {machines}")
    mode = slot_loop.POOLED if inputs.flag("preemptive", preemptive) else slot_loop.RIGID
    least = unlimited_flow(jobs.map_work, summary, preemptive)
    return _outcome(jobs, summary, machines - int(idle), mode, policy, record, least)


def replay_phases(
    arrival: ArrayLike, work: ArrayLike, *, machines: int, policy: str | Rule, record: bool = False
) -> Outcome:
    """Serve jobs that pass through any number of preemptive phases, one after another.

    `work` has a row per job and a column per phase, with entries >= 1. Policies see the first
    phase as the map work, and all later ones as the reduce work.

    >>> replay_phases([1, 1], [[2, 2, 2], [1, 1, 1]], machines=2, policy="fifo").finish
    array([3, 6])
    """
    table = np.asarray(work)
    if table.ndim != 2 or table.shape[1] == 0:
        raise ValueError(f"work must have a row per job and a column per phase, not {table.shape}")
    total, phases = table.shape
    columns = [whole_numbers(f"work[:, {k}]", table[:, k], positive=True) for k in range(phases)]
    later = Tasks(np.full(total, phases - 1), np.column_stack(columns)[:, 1:].ravel())
    jobs, summary = checked_jobs(arrival, columns[0], later)
    machines = checked_machines(machines)
    least = np.full(total, phases)
    return _outcome(jobs, summary, machines, slot_loop.CHAINED, policy, record, least)


def _outcome(
    jobs: Jobs,
    summary: TaskSummary,
    machines: int,
    mode: int,
    policy: Any,
    record: bool,
    least: Integers,
) -> Outcome:
    record = inputs.flag("record", record)

    def in_kernel(code: int, rule: Any = None, keys: Any = None) -> own_rules.Result | None:
        return _in_kernel(jobs, summary, machines, mode, record, policy, code, rule, keys)

    if name := own_rules.built_in(policy):
        result: Any = in_kernel(POLICIES.index(name))
    elif policy is plain.maps_first:
        result = in_kernel(MAPS_FIRST)
    else:
        result = own_rules.follow(
            policy,
            own_rules.System(jobs, summary, machines, mode, record),
            with_keys=lambda keys: in_kernel(FIXED_RULE, keys=keys),
            with_compiled=lambda rule: in_kernel(CHANGING_RULE, rule=rule),
        )
    finish, rows, served = result
    job, held, start, slots, reducing = rows.T
    service = Service(job, held, start, slots, reducing > 0) if record else None
    return Outcome(finish, finish - jobs.arrival + 1, least, service, served)


def _in_kernel(
    jobs: Jobs,
    summary: TaskSummary,
    machines: int,
    mode: int,
    record: bool,
    policy: Any,
    code: int,
    rule: Any,
    keys: Any,
) -> own_rules.Result | None:
    """Run the slot loop, on jobs in any order. Return None if the compiled `rule` fails."""
    arrival, map_work, tasks = jobs
    order = None
    if (arrival[:-1] > arrival[1:]).any():
        order = np.argsort(arrival, kind="stable")
        count = tasks.count[order]
        shift = np.repeat(summary.first[order] - (np.cumsum(count) - count), count)
        tasks = Tasks(count, tasks.size[shift + np.arange(len(shift))])
        arrival, map_work, summary = arrival[order], map_work[order], summarise(tasks)
        keys = None if keys is None else keys[order]
    seen = np.zeros(len(VISIBLE)) if keys is None else keys
    effort = _BASE_EFFORT + _EFFORT_PER_ITEM * (len(arrival) + len(tasks.size))

    def run(
        maps: Integers, reduces: Integers, mode: int, code: int, quota: Integers, kept: int
    ) -> Any:
        columns = arrival, maps, reduces, summary.first, tasks.size
        status, finish, rows = compiled(slot_loop.run_slots)(
            *columns, machines, mode, code, rule, seen, quota, effort, kept
        )
        if status == slot_loop.TOO_LONG:
            raise own_rules.too_long(policy if isinstance(policy, str) else name_of(policy))
        return status, finish, rows

    quota = _NO_QUOTA
    if code == ASRPT:
        lumps, nothing = map_work + summary.total, np.zeros_like(map_work)
        shadow = run(lumps, nothing, slot_loop.POOLED, SRPT, quota, slot_loop.ALL_BUT_PROMPT)[2]
        quota = compiled(slot_loop.map_quota)(shadow, map_work)
    kept = slot_loop.EVERYTHING if record else slot_loop.NOTHING
    status, finish, rows = run(map_work, summary.total, mode, code, quota, kept)
    if status == slot_loop.RULE_FAILED:
        own_rules.explain(policy, seen)
        return None
    if order is not None:
        finish[order], rows[:, 0] = finish.copy(), order[rows[:, 0]]
    return finish, rows, None
