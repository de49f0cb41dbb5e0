"""A binary heap of jobs in two arrays. The smallest key is on top, then the smallest number."""

from schedbook._core.compiled import kernel
from schedbook._core.inputs import Floats, Integers

Keys = Floats | Integers


@kernel
def precedes(key: float, job: int, other_key: float, other_job: int) -> bool:
    """Say whether a job is served before another."""
    return (key < other_key) | ((key == other_key) & (job < other_job))


@kernel
def push(keys: Keys, jobs: Integers, length: int, key: float, job: int) -> None:
    """Add a job to a heap that holds `length` jobs."""
    hole = length
    while hole > 0:
        parent = (hole - 1) >> 1
        if not precedes(key, job, keys[parent], jobs[parent]):
            break
        keys[hole], jobs[hole] = keys[parent], jobs[parent]
        hole = parent
    keys[hole], jobs[hole] = key, job


@kernel
def pop(keys: Keys, jobs: Integers, length: int) -> None:
    """Remove the top job from a heap that holds `length` jobs."""
    last = length - 1
    key, job = keys[last], jobs[last]
    hole, child = 0, 1
    while child < last:
        # Adding the comparison avoids a branch that the processor cannot predict. The right
        # child may be the last job itself, which then ends the descent.
        child += precedes(keys[child + 1], jobs[child + 1], keys[child], jobs[child])
        if not precedes(keys[child], jobs[child], key, job):
            break
        keys[hole], jobs[hole] = keys[child], jobs[child]
        hole, child = child, 2 * child + 1
    keys[hole], jobs[hole] = key, job
