"""Job lists as flat arrays, and the checks that every job list passes."""

import itertools
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.compiled import compiled, kernel
from schedbook._core.inputs import Integers

# The latest arrival, the most machines and the most work in all. Below it, floats are exact.
LARGEST = 10**15
MOST_TASKS = 10**9
# Up to so many jobs and steps, Python is done before Numba could be imported.
_FEW_JOBS, _FEW_STEPS = 12, 100_000


@dataclass(frozen=True, eq=False)
class Tasks:
    """The reduce tasks of all jobs in two flat arrays, which is the fast way to pass many.

    Attributes
    ----------
    count
        How many tasks each job has.
    size
        The size of every task, job after job.

    Examples
    --------
    >>> Tasks(count=np.array([2, 0, 1]), size=np.array([4, 3, 9])).tolist()
    [[4, 3], [], [9]]
    """

    count: Integers
    size: Integers

    def __len__(self) -> int:
        return len(self.count)

    def totals(self) -> Integers:
        """Return each job's reduce work."""
        return summarise(checked_tasks(self)).total

    def tolist(self) -> list[list[int]]:
        """Return one list of task sizes per job."""
        sizes = iter(np.asarray(self.size).tolist())
        return [list(itertools.islice(sizes, count)) for count in np.asarray(self.count).tolist()]


TaskLists = Tasks | Iterable[ArrayLike]


class Jobs(NamedTuple):
    """A job list, in the order of the arguments of `replay`."""

    arrival: Integers
    map_work: Integers
    reduce_tasks: Tasks


class TaskSummary(NamedTuple):
    """Job j has the tasks ``size[first[j]:first[j + 1]]``, with this total and this longest."""

    first: Integers
    total: Integers
    longest: Integers


def is_small(jobs: int, steps: float) -> bool:
    """Say whether a loop of this many steps, over this many jobs, is best left uncompiled."""
    return jobs <= _FEW_JOBS and steps <= _FEW_STEPS


def split(reduce_work: ArrayLike, tasks: int = 4) -> Tasks:
    """Cut each job's reduce work into near-equal tasks, larger first, leaving out empty ones.

    >>> split([10, 2, 0]).tolist()
    [[3, 3, 2, 2], [1, 1], []]
    """
    work = whole_numbers("reduce_work", reduce_work)
    tasks = min(inputs.count("tasks", tasks, least=1), LARGEST)
    count = np.minimum(work, tasks)
    total = count.sum(dtype=np.float64)
    if total > MOST_TASKS:
        raise ValueError(f"tasks is {tasks}, which makes {total:.3g} in all; the limit is 10^9")
    loop = _near_equal if is_small(len(work), total) else compiled(_near_equal)
    return Tasks(count, loop(work, tasks, int(total)))


def checked_jobs(
    arrival: ArrayLike, map_work: ArrayLike, reduce_tasks: TaskLists
) -> tuple[Jobs, TaskSummary]:
    """Return a valid job list as arrays, or name its first bad entry."""
    arrival = whole_numbers("arrival", arrival, positive=True)
    map_work = whole_numbers("map_work", map_work)
    tasks = checked_tasks(reduce_tasks)
    inputs.same_length(arrival=arrival, map_work=map_work, reduce_tasks=tasks)
    work = _float_sum(map_work) + _float_sum(tasks.size)
    if work > LARGEST:
        raise ValueError(f"map_work and reduce_tasks total {work:.3g} units; the limit is 10^15")
    if not map_work.all() and (empty := (map_work == 0) & (tasks.count == 0)).any():
        job = np.argmax(empty)
        raise ValueError(f"map_work[{job}] is 0 and reduce_tasks[{job}] is empty: a job needs work")
    return Jobs(arrival, map_work, tasks), summarise(tasks)


def checked_machines(machines: Any) -> int:
    """Return a valid number of machines."""
    if inputs.count("machines", machines, least=1) > LARGEST:
        raise ValueError(f"machines is {machines}, but the limit is 10^15")
    return int(machines)


def checked_tasks(reduce_tasks: TaskLists) -> Tasks:
    """Return valid reduce tasks as flat arrays."""
    if not isinstance(reduce_tasks, Tasks):
        return _flattened(reduce_tasks)
    count = whole_numbers("reduce_tasks.count", reduce_tasks.count)
    size = whole_numbers("reduce_tasks.size", reduce_tasks.size, positive=True)
    if (total := _float_sum(count)) != len(size):
        raise ValueError(f"reduce_tasks.count adds up to {total:.0f}, but has {len(size)} sizes")
    return Tasks(count, size)


def whole_numbers(name: str, values: ArrayLike, *, positive: bool = False) -> Integers:
    """Do as `inputs.counts`, up to `LARGEST`, and without copying an array that is already fine."""
    ready = isinstance(values, np.ndarray) and values.dtype == np.int64 and values.ndim == 1
    if ready and np.min(values, initial=1) >= positive:
        array = np.require(values, requirements=["C", "W", "E"])
    else:
        array = inputs.counts(name, values, positive=positive)
    if array.max(initial=0) > LARGEST:
        first = np.argmax(array > LARGEST)
        raise ValueError(f"{name}[{first}] is {array[first]}, but the limit is 10^15")
    return array


def summarise(tasks: Tasks) -> TaskSummary:
    """Index checked tasks by job."""
    loop = _summarise if is_small(len(tasks), len(tasks.size)) else compiled(_summarise)
    return TaskSummary(*loop(tasks.count, tasks.size))


def _flattened(lists: Any) -> Tasks:
    if not isinstance(lists, Iterable):
        raise ValueError(f"reduce_tasks is {lists!r}, but must hold a list of sizes for each job")
    rows = list(lists)
    for job, row in enumerate(rows):
        if type(row) is not list and not _is_listlike(row):
            raise ValueError(f"reduce_tasks[{job}] is {row!r}, but must be a list of task sizes")
    count = np.fromiter(map(len, rows), np.int64, len(rows))
    try:
        size = whole_numbers("size", list(itertools.chain.from_iterable(rows)), positive=True)
    except ValueError:
        for job, row in enumerate(rows):  # Slower, but it names the job.
            whole_numbers(f"reduce_tasks[{job}]", row, positive=True)
        raise
    return Tasks(count, size)


def _is_listlike(row: Any) -> bool:
    sized = isinstance(row, Sized) and getattr(row, "ndim", 1) == 1
    return sized and not isinstance(row, str | bytes | Mapping | set)


def _float_sum(values: Integers) -> float:
    """Add up without wrapping round. Integer sums are quicker, where they are safe."""
    safe = int(values.max(initial=0)) * len(values) < 2**63
    return float(values.sum(dtype=np.int64 if safe else np.float64))


@kernel
def _summarise(count: Integers, size: Integers) -> tuple[Integers, Integers, Integers]:
    first = np.empty(len(count) + 1, np.int64)
    totals, longests = np.empty_like(count), np.empty_like(count)
    first[0] = task = 0
    for job in range(len(count)):
        total = longest = 0
        stop = task + count[job]
        while task < stop:
            total += size[task]
            longest = max(longest, size[task])
            task += 1
        first[job + 1], totals[job], longests[job] = stop, total, longest
    return first, totals, longests


@kernel
def _near_equal(work: Integers, tasks: int, total: int) -> Integers:
    size = np.empty(total, np.int64)
    task = 0
    for units in work:
        base = int(units / tasks)  # Exact below LARGEST, and quicker than integer division.
        larger = task + units - base * tasks
        stop = task + min(units, tasks)
        while task < stop:
            size[task] = base + (task < larger)
            task += 1
    return size
