"""The model's rules in plain Python, slot by slot. It shares no code with the library."""

import heapq
import inspect
import itertools
from functools import cache


class Job:
    def __init__(self, index, arrival, map_work, tasks, preemptive):
        self.index, self.arrival = index, arrival
        self.map_work, self.reduce_work = map_work, sum(tasks)
        self.map_left = map_work
        self.pool = sum(tasks) if preemptive else 0
        self.unstarted = [] if preemptive else list(tasks)
        self.tasks_in_progress = []  # The units left of each.
        self.got = 0

    @property
    def running(self):
        return len(self.tasks_in_progress)

    @property
    def reduce_left(self):
        return self.pool + sum(self.unstarted) + sum(self.tasks_in_progress)

    @property
    def unmet(self):
        return (self.map_left or self.pool or len(self.unstarted)) - self.got

    def work_one_slot(self):
        if self.map_left:
            self.map_left -= self.got
        elif self.pool:
            self.pool -= self.got
        else:
            self.tasks_in_progress += self.unstarted[: self.got]
            self.unstarted = self.unstarted[self.got :]
        self.tasks_in_progress = [left - 1 for left in self.tasks_in_progress if left > 1]
        self.got = 0


KEYS = {
    "fifo": lambda job: 0,
    "srpt": lambda job: job.map_left + job.reduce_left,
    "lrpt": lambda job: -(job.map_left + job.reduce_left),
}


def give(jobs, key, free, limit=lambda job: job.unmet):
    for job in sorted(jobs, key=lambda job: (key(job), job.arrival, job.index)):
        share = min(job.unmet, limit(job), free)
        job.got += share
        free -= share
    return free


def give_fairly(jobs, free):
    queue = [(job.running, job.arrival, job.index, job) for job in jobs if job.unmet]
    heapq.heapify(queue)
    while free and queue:
        held, arrival, index, job = heapq.heappop(queue)
        job.got += 1
        free -= 1
        if job.unmet:
            heapq.heappush(queue, (held + 1, arrival, index, job))


def step_shadow(shadow, machines):
    """Serve the lumps for one slot, and return the map units that each job got."""
    quota = {}
    for job in sorted(shadow, key=lambda job: (shadow[job], job.arrival, job.index)):
        share = min(shadow[job], machines)
        quota[job] = min(share, max(shadow[job] - job.reduce_work, 0))
        machines -= share
        shadow[job] -= share
        if shadow[job] == 0:
            del shadow[job]
    return quota


def give_asrpt(jobs, quota, free):
    maps = [job for job in jobs if job.map_left]
    free = give(maps, lambda job: job.map_left, free, lambda job: quota.get(job, 0))
    free = give([job for job in jobs if not job.map_left], lambda job: job.reduce_left, free)
    give(maps, lambda job: job.map_left, free)


def simulate(arrival, map_work, reduce_tasks, *, machines, policy, preemptive):
    """Return each job's finish slot. All arguments are plain lists and numbers."""
    coming = {}
    for index, fields in enumerate(zip(arrival, map_work, reduce_tasks, strict=True)):
        coming.setdefault(fields[0], []).append(Job(index, *fields, preemptive))
    names = list(inspect.signature(policy).parameters) if callable(policy) else []
    finish, present, shadow, slot = [None] * len(arrival), [], {}, 0
    while coming or present:
        slot += 1
        new = coming.pop(slot, [])
        present += new
        free = machines - sum(job.running for job in present)
        if policy == "fair":
            give_fairly(present, free)
        elif policy == "asrpt":
            shadow.update({job: job.map_work + job.reduce_work for job in new})
            give_asrpt(present, step_shadow(shadow, machines), free)
        elif callable(policy):
            give(present, lambda job: policy(*(getattr(job, name) for name in names)), free)
        else:
            give(present, KEYS[policy], free)
        for job in present:
            job.work_one_slot()
            if job.map_left + job.reduce_left == 0:
                finish[job.index] = slot
        present = [job for job in present if finish[job.index] is None]
    return finish


def search_optimum(arrival, map_work, reduce_tasks, *, machines, preemptive):
    """Return the least total flow time by trying every allocation, idle ones included."""
    horizon = max(arrival) + sum(map_work) + sum(map(sum, reduce_tasks))

    def moves(maps, unstarted, running):
        """Yield the machines that a job uses in one slot, and its next state."""
        if maps:
            yield from ((used, (maps - used, unstarted, ())) for used in range(maps + 1))
        elif preemptive:
            pool = sum(unstarted)
            for used in range(pool + 1):
                yield used, (0, (pool - used,) if used < pool else (), ())
        else:
            for chosen in itertools.product([True, False], repeat=len(unstarted)):
                busy = [*running, *itertools.compress(unstarted, chosen)]
                rest = tuple(size for size, now in zip(unstarted, chosen, strict=True) if not now)
                yield len(busy), (0, rest, tuple(sorted(left - 1 for left in busy if left > 1)))

    @cache
    def best(slot, states):
        unfinished = [any(state) for state in states]
        if not any(unfinished) or slot > horizon:
            return float("inf") if any(unfinished) else 0
        options = [
            set(moves(*state)) if start <= slot else [(0, state)]
            for start, state in zip(arrival, states, strict=True)
        ]
        present = sum(left and a <= slot for left, a in zip(unfinished, arrival, strict=True))
        return present + min(
            best(slot + 1, tuple(state for _, state in choice))
            for choice in itertools.product(*options)
            if sum(used for used, _ in choice) <= machines
        )

    return best(1, tuple((m, tuple(r), ()) for m, r in zip(map_work, reduce_tasks, strict=True)))
