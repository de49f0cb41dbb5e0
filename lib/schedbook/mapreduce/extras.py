"""What `plain.replay` does before and after a run: it checks the input and reports the schedule.

Like `plain`, this file needs only the standard library.
"""

import math
from collections.abc import Iterable, Iterator
from types import SimpleNamespace
from typing import Any

from schedbook._core.scalars import count, same_length

# (job, machines, start, slots, is it reduce work)
Row = tuple[int, int, int, int, bool]


def job_rows(
    arrival: Iterable[int], map_work: Iterable[int], tasks: Iterable[list[int]], pooled: bool
) -> Iterator[tuple[int, int, int, list[int]]]:
    """Yield each job's position, arrival, map work and tasks, which may be `pooled` into one."""
    arrival, map_work, tasks = list(arrival), list(map_work), list(tasks)
    for job in range(same_length(arrival=arrival, map_work=map_work, reduce_tasks=tasks)):
        slot = count(f"arrival[{job}]", arrival[job], least=1)
        sizes = [count(f"a size in reduce_tasks[{job}]", size) for size in tasks[job]]
        yield job, slot, count(f"map_work[{job}]", map_work[job]), [sum(sizes)] if pooled else sizes


def in_use(machines: int, idle: int) -> int:
    """Return how many machines may work, when `idle` of them must not."""
    if count("machines", machines, least=1) <= count("idle", idle):
        raise ValueError(f"idle is {idle}, but must be less than machines, which is {machines}")
    return int(machines) - int(idle)


def cut_short(jobs: list[Any], rows: list[Row]) -> list[Row]:
    """End the tasks of dropped jobs in the slot in which those jobs left."""
    return [(j, m, t, min(n, jobs[j].departure + 1 - t), r) for j, m, t, n, r in rows]


def spells(rows: Iterable[Row]) -> list[list[int]]:
    """Join a schedule's rows into [job, start, end], where `end` is the first slot after."""
    joined: list[list[int]] = []
    latest: dict[int, list[int]] = {}
    for job, _, start, slots, _ in rows:
        if job not in latest or latest[job][2] < start:
            latest[job] = [job, start, start]
            joined.append(latest[job])
        latest[job][2] = max(latest[job][2], start + slots)
    return sorted(joined, key=lambda spell: (spell[1], spell[0]))


def outcome(jobs: list[Any], rows: list[Row]) -> SimpleNamespace:
    """Report a finished run in lists, under the names that `Outcome` uses."""
    rows = cut_short(jobs, rows)
    sojourn = [job.departure - job.arrival + 1 for job in jobs]  # Both end slots count.
    served = [job.departure < math.inf and not job.dropped for job in jobs]
    return SimpleNamespace(
        departure=[job.departure for job in jobs],
        sojourn=sojourn,
        served=served,
        flow_time=sum(sojourn) if all(served) else math.inf,
        service=_columns("job machines start slots reducing", rows),
        segments=_columns("job start end", spells(rows)),
    )


def _columns(names: str, rows: list[Any]) -> SimpleNamespace:
    return SimpleNamespace(**{n: [row[k] for row in rows] for k, n in enumerate(names.split())})
