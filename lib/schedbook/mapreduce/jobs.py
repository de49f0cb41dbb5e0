"""Job lists as flat arrays, and the checks that every job list passes."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.inputs import Integers

# The latest arrival, the most machines and the most work in all. Below it, floats are exact.
LARGEST = 10**15
MOST_TASKS = 10**9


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
        return by_job(np.add, _checked_tasks(self))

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
    base, larger = np.divmod(work, tasks)
    sizes, copies = np.column_stack([base + 1, base]), np.column_stack([larger, count - larger])
    return Tasks(count, np.repeat(sizes, copies.ravel()))


def by_job(combine: np.ufunc, tasks: Tasks) -> Integers:
    """Combine the sizes of each job's tasks, which are valid. A job with none gets 0."""
    first = tasks.count.cumsum() - tasks.count
    return combine.reduceat(np.append(tasks.size, 0), first) * (tasks.count > 0)


def unlimited_flow(jobs: Jobs, preemptive: bool) -> Integers:
    """Return each valid job's flow time on infinitely many machines."""
    _, map_work, tasks = jobs
    pooled = inputs.flag("preemptive", preemptive)
    return (map_work > 0) + (np.sign(tasks.count) if pooled else by_job(np.maximum, tasks))


def checked_jobs(arrival: ArrayLike, map_work: ArrayLike, reduce_tasks: TaskLists) -> Jobs:
    """Return a valid job list as arrays, or name its first bad entry."""
    arrival = whole_numbers("arrival", arrival, positive=True)
    map_work = whole_numbers("map_work", map_work)
    tasks = _checked_tasks(reduce_tasks)
    inputs.same_length(arrival=arrival, map_work=map_work, reduce_tasks=tasks)
    work = map_work.sum(dtype=float) + tasks.size.sum(dtype=float)  # Integers could wrap round.
    if work > LARGEST:
        raise ValueError(f"map_work and reduce_tasks total {work:.3g} units; the limit is 10^15")
    if not map_work.all() and (empty := (map_work == 0) & (tasks.count == 0)).any():
        job = np.argmax(empty)
        raise ValueError(f"map_work[{job}] is 0 and reduce_tasks[{job}] is empty: a job needs work")
    return Jobs(arrival, map_work, tasks)


def checked_machines(machines: Any) -> int:
    """Return a valid number of machines."""
    if inputs.count("machines", machines, least=1) > LARGEST:
        raise ValueError(f"machines is {machines}, but the limit is 10^15")
    return int(machines)


def whole_numbers(name: str, values: ArrayLike, *, positive: bool = False) -> Integers:
    """Do as `inputs.counts`, up to `LARGEST`, and without copying an array that is already fine."""
    array: Any = values
    ready = type(array) is np.ndarray and array.dtype == np.int64 and array.flags.carray
    if not (ready and array.ndim == 1 and array.min(initial=1) >= positive):
        array = inputs.counts(name, values, positive=positive)
    if array.max(initial=0) > LARGEST:
        first = np.argmax(array > LARGEST)
        raise ValueError(f"{name}[{first}] is {array[first]}, but the limit is 10^15")
    return array


def _checked_tasks(tasks: Any) -> Tasks:
    if isinstance(tasks, Tasks):
        count = whole_numbers("reduce_tasks.count", tasks.count)
        size = whole_numbers("reduce_tasks.size", tasks.size, positive=True)
        if (total := count.sum(dtype=float)) != len(size):
            raise ValueError(f"reduce_tasks.count adds up to {total:.0f}, but size has {len(size)}")
        return Tasks(count, size)
    if not isinstance(tasks, Iterable):
        raise ValueError(f"reduce_tasks is {tasks!r}, but must hold a list of sizes for each job")
    rows = list(tasks)
    for job, row in enumerate(rows):
        if type(row) is not list and np.ndim(row) != 1:
            raise ValueError(f"reduce_tasks[{job}] is {row!r}, but must be a list of task sizes")
    try:
        size = whole_numbers("size", list(itertools.chain.from_iterable(rows)), positive=True)
    except ValueError:
        for job, row in enumerate(rows):  # Slower, but it names the job.
            whole_numbers(f"reduce_tasks[{job}]", row, positive=True)
        raise
    return Tasks(np.fromiter(map(len, rows), np.int64, len(rows)), size)
