"""The least total flow time of jobs with several tasks, as a check on the integer program."""

import heapq
import itertools
from collections.abc import Iterable, Iterator

# A job's map work left, its reduce work that holds no machine, and what is left of running tasks.
State = tuple[int, tuple[int, ...], tuple[int, ...]]


def search(
    arrival: list[int],
    map_work: list[int],
    reduce_tasks: list[list[int]],
    *,
    machines: int,
    preemptive: bool,
) -> int:
    """Return the least total flow time over all schedules, which may idle and see the future.

    Partial schedules are extended in order of the least total that they could still reach, so the
    first to finish is the best.
    """
    first = []
    for maps, sizes in zip(map_work, reduce_tasks, strict=True):
        tasks = sorted(sizes)
        pooled = [sum(tasks)] if preemptive and tasks else tasks
        first.append((maps, tuple(pooled), ()))

    def slots_needed(job: State) -> int:
        maps, tasks, running = job
        lengths = [-(-size // machines) for size in tasks] if preemptive else tasks
        return -(-maps // machines) + max([0, *lengths, *running])

    def next_states(jobs: Iterable[tuple[int, State]], slot: int, free: int) -> Iterator[tuple]:
        (start, job), *others = jobs
        for used, after in _moves(job, free, preemptive) if start <= slot else [(0, job)]:
            if used <= free:
                for rest in next_states(others, slot, free - used) if others else [()]:
                    yield after, *rest

    frontier: list[tuple[int, int, int, tuple[State, ...]]] = [(0, 0, 1, tuple(first))]
    seen = set()
    while True:
        _, minus_spent, slot, jobs = heapq.heappop(frontier)
        unfinished = [start for start, job in zip(arrival, jobs, strict=True) if any(job)]
        if not unfinished:
            return -minus_spent
        slot = max(slot, min(unfinished))
        if (slot, jobs) in seen:
            continue
        seen.add((slot, jobs))
        spent = -minus_spent + sum(start <= slot for start in unfinished)
        free = machines - sum(len(running) for _, _, running in jobs)
        for after in next_states(zip(arrival, jobs, strict=True), slot, free):
            least = spent + sum(map(slots_needed, after))
            heapq.heappush(frontier, (least, -spent, slot + 1, after))


def _moves(job: State, free: int, preemptive: bool) -> Iterator[tuple[int, State]]:
    """Yield each number of free machines that a job could take in a slot, and its next state."""
    maps, tasks, running = job
    if maps:
        yield from ((used, (maps - used, tasks, ())) for used in range(min(maps, free) + 1))
    elif preemptive:
        pool = sum(tasks)
        for used in range(min(pool, free) + 1):
            yield used, (0, (pool - used,) if used < pool else (), ())
    else:
        for starts in itertools.product([True, False], repeat=len(tasks)):
            busy = [*running, *itertools.compress(tasks, starts)]
            rest = tuple(size for size, now in zip(tasks, starts, strict=True) if not now)
            yield sum(starts), (0, rest, tuple(sorted(left - 1 for left in busy if left > 1)))
