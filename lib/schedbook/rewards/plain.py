"""One server and decaying rewards, in the standard library alone. This file defines the model.

A rule names the facts that it wants to see about a job, from those listed in `ask`. It answers
with a key, and the smallest key is served. It may also answer "wait" (not this job, for now),
"drop" (the job leaves unserved) or "share" (split the server among such jobs). The checks on
input and the results are in `extras`.
"""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from schedbook._core.rules import Asker as Asker
from schedbook._core.rules import Rule as Rule
from schedbook._core.scalars import flag, one_of
from schedbook.rewards import extras


def greedy(reward: float, rate: float, decay: float, age: float) -> float:
    """Serve the largest index, reward * exp(-decay * age) * rate."""
    # Compare logarithms, or the indices of old jobs would all round to 0.
    return decay * age - math.log(reward * rate) if reward * rate else math.inf


def lifo_pr(arrival: float) -> float:
    """Serve the newest job."""
    return -arrival


def fifo(position: int) -> int:
    """Serve the job that came first."""
    return position


def ps() -> str:
    """Serve all jobs at once, in equal shares."""
    return "share"


RULES: dict[str, Rule] = {"greedy": greedy, "lifo_pr": lifo_pr, "ps": ps, "fifo": fifo}
RULES |= {"lifo": lifo_pr, "lcfs": lifo_pr, "fcfs": fifo}
FIXED_FACTS = ("arrival", "position", "reward", "rate", "decay", "size")
FACTS = (*FIXED_FACTS, "now", "age", "worth", "attained", "queue_length")
WORDS = ("wait", "drop", "share")


@dataclass(eq=False)
class Job:
    """What a job brings, and what becomes of it."""

    arrival: float
    size: float
    reward: float
    rate: float
    decay: float
    position: int = 0  # How many jobs came before it.
    left: float = 0  # The service that it still needs.
    departure: float = math.inf
    served: bool = False
    stretches: list[tuple[float, float, int]] = field(default_factory=list)  # Start, end, sharers.

    def worth(self, now: float) -> float:
        """What the job pays if it is done at `now`."""
        return self.reward * math.exp(-self.decay * (now - self.arrival))


def ask(rule: Asker, job: Job, now: float, queue_length: int) -> Any:
    """Show a rule the facts that it names, and return its answer about one job."""
    facts = {
        "arrival": job.arrival,
        "position": job.position,
        "reward": job.reward,
        "rate": job.rate,
        "decay": job.decay,
        "size": job.size,
        "now": now,
        "age": now - job.arrival,
        "worth": job.worth(now),
        "attained": job.size - job.left,
        "queue_length": queue_length,
    }
    return rule(facts)


def choose(answers: dict[Job, Any]) -> list[Job]:
    """Return the job with the smallest key or, if none has a key, all that will share."""
    keyed = [job for job, answer in answers.items() if not isinstance(answer, str)]
    if keyed:
        return [min(keyed, key=lambda job: (answers[job], -job.position))]  # Ties: the newer job.
    return [job for job, answer in answers.items() if answer == "share"]


def serve(chosen: list[Job], now: float, until: float) -> float:
    """Serve the chosen jobs equally until one is done, or until `until`. Return that time."""
    least = min(job.left for job in chosen)
    finish = now + least * len(chosen)
    stop = min(finish, until)
    for job in chosen:
        job.stretches.append((now, stop, len(chosen)))
        job.left = job.left - least + (finish - stop) / len(chosen)
        if job.left == 0:
            job.departure, job.served = stop, True
    return stop


def run(jobs: list[Job], rule: Asker, preemptive: bool) -> None:
    """Take the jobs, in order of arrival, through the server."""
    future, queue = deque(jobs), list[Job]()
    now = jobs[0].arrival if jobs else 0
    while future or queue:
        while future and future[0].arrival <= now:
            queue.append(future.popleft())
        next_arrival = future[0].arrival if future else math.inf

        answers = {job: ask(rule, job, now, len(queue)) for job in queue}
        if dropped := [job for job in queue if answers[job] == "drop"]:
            dropped[0].departure = now  # Only the oldest goes. The rest are asked again.
        elif not preemptive and "share" in answers.values():
            raise ValueError("preemptive is False, but sharing cannot work without preemption")
        elif chosen := choose(answers):
            now = serve(chosen, now, next_arrival if preemptive else math.inf)
        elif future:
            now = next_arrival
        else:
            break  # Every job waits, and no event is left to change that.
        queue = [job for job in queue if job.departure == math.inf]


def replay(
    arrival: Iterable[float],
    size: Iterable[float],
    reward: float | Iterable[float],
    rate: float | Iterable[float],
    *,
    policy: str | Rule,
    decay: float | Iterable[float],
    preemptive: bool = True,
    record: bool = True,
) -> SimpleNamespace:
    """Return lists of each job's `departure`, `sojourn`, `reward` and `served`, in input order.

    The server chooses after every arrival and departure or, if not `preemptive`, after those that
    find or leave it free. An unserved job pays nothing, and one left waiting departs at infinity.
    With `record` there are also `segments`, and the reward `accrued` during each job's service.

    >>> replay([0.0, 1.0], [3, 1], [1, 5], [1, 1], policy=greedy, decay=0.1).departure
    [4.0, 2.0]
    """
    rule = policy if callable(policy) else RULES[one_of("policy", policy, RULES)]
    given = dict(arrival=arrival, size=size, reward=reward, rate=rate, decay=decay)
    jobs = list(map(Job, *extras.checked_columns(given, positive=["rate"])))
    in_order = sorted(jobs, key=lambda job: job.arrival)
    for position, job in enumerate(in_order):
        job.position, job.left = position, job.size
    run(in_order, Asker(rule, FACTS, WORDS), flag("preemptive", preemptive))
    return extras.results(jobs, record)
