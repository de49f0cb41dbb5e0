"""MapReduce jobs on many machines, slot by slot, in the standard library alone.

A rule names some of a job's `facts` and answers with a key, "wait" or "drop". The smallest key
gets all the machines that it can use, then the next, and ties go to the older job.
"""

import bisect
import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from schedbook._core.rules import Asker, Rule
from schedbook._core.scalars import flag, one_of
from schedbook.mapreduce.extras import Row, in_use, job_rows, outcome


def fifo(arrival: float) -> float:
    """The oldest job first."""
    return arrival


def srpt(map_left: float, reduce_left: float) -> float:
    """The job with least work left first."""
    return map_left + reduce_left


def lrpt(map_left: float, reduce_left: float) -> float:
    """The job with most work left first."""
    return -(map_left + reduce_left)


def fair(holding: float) -> float:
    """The next machine goes to the job that holds fewest."""
    return holding


def asrpt(urgent: float, map_left: float, reduce_left: float) -> tuple[int, float]:
    """Urgent maps, then reduces, then other maps. Within each class, least left first."""
    if urgent:
        return 0, map_left
    return (2, map_left) if map_left else (1, reduce_left)


def maps_first(map_left: float) -> float:
    """Any map before any reduce. This is our own rival to FIFO, for Theorem 5."""
    return 0 if map_left else 1


class Job:
    def __init__(self, position: int, arrival: int, map_work: int, tasks: Sequence[int]) -> None:
        self.position, self.arrival = position, arrival
        self.map_work = self.map_left = map_work
        self.reduce_work = self.reduce_left = sum(tasks)
        self.tasks = tuple(filter(None, tasks))  # Reduce work that holds no machine.
        self.running: tuple[int, ...] = ()  # The units left of each task that keeps its machine.
        self.given = 0  # The free machines that it has been given in this slot.
        self.urgent = 0  # Its map units that ASRPT's shadow serves in this slot.
        self.dropped = False
        self.departure: float = math.inf


def facts(job: Job, now: int, queue_length: int) -> dict[str, int]:
    """All that a rule may ask for. The first four never change."""
    return {
        "position": job.position,  # Its place in the input.
        "arrival": job.arrival,
        "map_work": job.map_work,
        "reduce_work": job.reduce_work,
        "map_left": job.map_left,
        "reduce_left": job.reduce_left,
        "running": len(job.running),
        "attained": job.map_work + job.reduce_work - job.map_left - job.reduce_left,
        "now": now,
        "queue_length": queue_length,  # The jobs that ask for machines, this one included.
        # These two change with every machine that the job is given.
        "holding": len(job.running) + job.given,
        "urgent": job.urgent - job.given if job.urgent > job.given else 0,
    }


RULES: dict[str, Rule] = dict(fifo=fifo, fcfs=fifo, fair=fair, srpt=srpt, lrpt=lrpt, asrpt=asrpt)
FACTS, WORDS = tuple(facts(Job(0, 0, 0, []), 0, 0)), ("wait", "drop")
PATIENCE = 10_000  # With no job to come, a run ends once every machine has idled for this long.


def demand(job: Job, preemptive: bool) -> int:
    """How many free machines a job could use in this slot."""
    if job.map_left:
        return job.map_left
    return job.tasks[0] if preemptive and job.tasks else len(job.tasks)


def hand_out(present: list[Job], free: int, now: int, rule: Asker, preemptive: bool) -> None:
    """Give out the free machines of one slot, smallest key first. `present` is oldest first."""
    asking = [job for job in present if job.map_left or job.tasks]
    one_by_one = "holding" in rule.wants or "urgent" in rule.wants

    def ask(place: int) -> tuple[Any, int] | None:
        answer = rule(facts(asking[place], now, len(asking)))
        if not isinstance(answer, str):
            return answer, place
        asking[place].dropped = answer == "drop"
        return None

    queue = deque(sorted(filter(None, map(ask, range(len(asking))))))
    while free and queue:
        _, place = queue.popleft()
        job = asking[place]
        wanted = demand(job, preemptive) - job.given
        share = 1 if one_by_one else min(wanted, free)
        job.given += share
        free -= share
        if free and share < wanted and (ticket := ask(place)):
            bisect.insort(queue, ticket)


def work(job: Job, now: int, preemptive: bool) -> list[Row]:
    """Do one slot of a job's work. Return what began: (job, machines, start, slots, reducing)."""
    rows = [(job.position, job.given, now, 1, job.map_left == 0)] if job.given else []
    if job.map_left:
        job.map_left -= job.given
    elif preemptive and job.tasks:
        job.reduce_left -= job.given
        left, later = job.tasks[0] - job.given, job.tasks[1:]
        job.tasks = (left, *later) if left else later
    else:
        job.reduce_left -= len(job.running) + job.given
        started, job.tasks = job.tasks[: job.given], job.tasks[job.given :]
        job.running = tuple([left - 1 for left in job.running + started if left > 1])
        rows = [(job.position, 1, now, size, True) for size in started]
    job.given = job.urgent = 0
    if job.dropped or job.map_left == job.reduce_left == 0:
        job.departure = now
    return rows


def step_shadow(shadow: dict[Job, int], machines: int) -> None:
    """Run one slot of SRPT on whole jobs, map part first. The maps that it serves are urgent."""
    for job in sorted(shadow, key=shadow.__getitem__):
        share = min(shadow[job], machines)
        job.urgent = min(share, max(shadow[job] - job.reduce_work, 0), job.map_left)
        machines -= share
        shadow[job] -= share
        if shadow[job] == 0:
            del shadow[job]


def run(jobs: list[Job], machines: int, rule: Rule, preemptive: bool) -> Iterator[list[Row]]:
    """Serve the jobs, and yield the new rows of the schedule after each slot."""
    asker = Asker(rule, FACTS, WORDS)
    coming = deque(sorted(jobs, key=lambda job: job.arrival))
    present: list[Job] = []
    shadow: dict[Job, int] = {}
    now = last_busy = 0
    while coming or (present and now < last_busy + PATIENCE):
        now = now + 1 if present or shadow else coming[0].arrival
        while coming and coming[0].arrival <= now:
            job, last_busy = coming.popleft(), now
            present.append(job)
            if "urgent" in asker.wants:
                shadow[job] = job.map_work + job.reduce_work
        step_shadow(shadow, machines)
        free = machines - sum(len(job.running) for job in present if job.running)
        hand_out(present, free, now, asker, preemptive)
        if any(job.given or job.running for job in present):
            last_busy = now
        yield [row for job in present for row in work(job, now, preemptive)]
        present = [job for job in present if job.departure > now]


def replay(
    arrival: Iterable[int],
    map_work: Iterable[int],
    reduce_tasks: Iterable[list[int]],
    *,
    machines: int,
    policy: str | Rule,
    preemptive: bool,
    idle: int = 0,
) -> SimpleNamespace:
    """Serve a list of jobs. One that is left waiting for ever has an infinite departure.

    >>> replay([1, 1], [4, 1], [[2], [1]], machines=2, policy=srpt, preemptive=True).departure
    [4, 2]
    """
    preemptive = flag("preemptive", preemptive)
    jobs = [Job(*row) for row in job_rows(arrival, map_work, reduce_tasks, pooled=preemptive)]
    rule = policy if callable(policy) else RULES[one_of("policy", policy, RULES)]
    slots = run(jobs, in_use(machines, idle), rule, preemptive)
    return outcome(jobs, [row for slot in slots for row in slot])
