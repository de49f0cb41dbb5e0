"""Exact solvers for slotted time, in the standard library alone.

In the *slotted* model, release slots are known in advance. In each slot the server works on at
most one job, which then finishes with some chance and pays ``reward * discount ** (slots since
its release)``, counting the current slot. A job that is unfinished after the last slot pays
nothing. The state keeps the time and every job's attained service, so the solver assumes none of
the paper's lemmas.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from schedbook._core.rules import Asker, Rule
from schedbook._core.scalars import count, flag, one_of
from schedbook.rewards import plain
from schedbook.rewards.extras import Number, number, probability

MOST_SLOTS = 100
MOST_STATES = 2_000_000
VISIBLE = ("release", "age", "attained", "reward", "chance", "discount")
# A rule written for continuous time may ask for these too.
_CONTINUOUS = ("arrival", "position", "rate", "decay", "now", "worth", "queue_length")

IDLE = -1
# Each job's slots of service so far, or None once it has left.
Attained = tuple[int | None, ...]
# Given the slot and the state: the state after any drops, and the choices that may be made.
Choices = Callable[[int, Attained], tuple[Attained, list[int]]]


class SlottedJob(NamedTuple):
    """One job of the slotted model.

    Attributes
    ----------
    release
        The first slot, counted from 0, in which it can be served.
    reward
        Its maximum reward. The theorem assumes that it is not negative.
    chance
        The chance that a slot of service finishes it. The theorem assumes one number. A list
        gives the chance after 0, 1, ... slots of service, and its last entry repeats.
    discount
        The share of its reward that survives a slot. The theorem assumes the same for all jobs.
    attained
        The slots of service that it has had before its release.
    """

    release: int
    reward: Number
    chance: Number | Sequence[Number]
    discount: Number
    attained: int = 0


def slotted_greedy(reward: Number, chance: Number, discount: Number, age: int) -> Number:
    """Return greedy's key: minus the expected pay of serving this job in this slot.

    This index is optimal under the theorem's assumptions, with no correction for the length of
    a slot. A policy earns on average the sum of those pays over the slots it serves, and each is
    a fixed weight of the job times ``discount ** slot``. Serving by weight gives every set of
    heaviest jobs the most service by every slot, on every path, and earlier slots count for more.
    """
    return -reward * chance * discount ** (age + 1)


def slotted_optimum(
    jobs: Sequence[SlottedJob],
    *,
    slots: int,
    idling: bool = True,
    preemptive: bool = True,
    events_only: bool = False,
) -> Number:
    """Return the largest expected reward of any policy in a class.

    Parameters
    ----------
    jobs, slots
        The jobs and the number of slots. The limit is 100 slots and 2 million states, which
        allows 3 jobs with 60 slots, or 6 jobs with 12.
    idling
        Whether the server may rest while a job waits.
    preemptive
        If false, a job that has started keeps the server until it is done.
    events_only
        If true, a choice (resting included) stands until the next release or departure.

    Examples
    --------
    >>> from fractions import Fraction
    >>> half = Fraction(1, 2)
    >>> jobs = [SlottedJob(0, 1, half, half), SlottedJob(1, 8, half, half)]
    >>> slotted_optimum(jobs, slots=2), slotted_optimum(jobs, slots=2, preemptive=False)
    (Fraction(9, 4), Fraction(2, 1))
    """
    checked, idling = _checked_jobs(jobs, slots), flag("idling", idling)

    def choices(slot: int, attained: Attained) -> tuple[Attained, list[int]]:
        present = _present(checked, slot, attained)
        return attained, [*present, IDLE] if idling or not present else present

    return _solve(checked, int(slots), choices, preemptive, events_only)


def slotted_value(
    jobs: Sequence[SlottedJob],
    *,
    slots: int,
    policy: str | Rule = slotted_greedy,
    preemptive: bool = True,
    events_only: bool = False,
) -> Number:
    """Return the expected reward of a rule.

    The rule is a callable of any of ``release, age, attained, reward, chance, discount``, where
    `chance` is that of the coming slot. A rule for `replay` works too, unless it shares or asks for
    `size`: its `arrival` is the release, its `rate` the chance and its `decay` ``-log(discount)``.

    The rule is read whenever the server may choose, and answers with a key, "wait" or "drop". The
    smallest key is served, and ties go to the newer job. The rest is as in `slotted_optimum`.

    Examples
    --------
    >>> jobs = [SlottedJob(0, 1, 0.5, 0.5), SlottedJob(1, 8, 0.5, 0.5)]
    >>> slotted_value(jobs, slots=2), slotted_value(jobs, slots=2, policy=lambda release: release)
    (2.25, 1.3125)
    """
    checked = _checked_jobs(jobs, slots)
    rule = plain.RULES[one_of("policy", policy, plain.RULES)] if not callable(policy) else policy
    asker = Asker(rule, VISIBLE + _CONTINUOUS, ("wait", "drop"))

    @cache
    def ask(position: int, slot: int, attained: int, queue_length: int) -> Any:
        job, age = checked[position], slot - checked[position].release
        facts = job._asdict() | {"age": age, "attained": attained, "chance": _chance(job, attained)}
        facts |= {"arrival": job.release, "position": position, "rate": facts["chance"]}
        facts |= {"now": slot, "queue_length": queue_length}
        decay = -math.log(job.discount) if job.discount else math.inf
        return asker(facts | {"decay": decay, "worth": job.reward * job.discount**age})

    def choices(slot: int, attained: Attained) -> tuple[Attained, list[int]]:
        present = _present(checked, slot, attained)
        answers = {job: ask(job, slot, attained[job], len(present)) for job in present}
        if dropped := [job for job in present if answers[job] == "drop"]:
            return choices(slot, _with(attained, dropped[0], None))
        newest_first = [job for job in reversed(present) if answers[job] != "wait"]
        return attained, [min(newest_first, key=answers.__getitem__, default=IDLE)]

    return _solve(checked, int(slots), choices, preemptive, events_only)


def _with(attained: Attained, job: int, entry: int | None) -> Attained:
    return (*attained[:job], entry, *attained[job + 1 :])


def _present(jobs: list[SlottedJob], slot: int, attained: Attained) -> list[int]:
    return [k for k, job in enumerate(jobs) if job.release <= slot and attained[k] is not None]


def _solve(
    jobs: list[SlottedJob], slots: int, choices: Choices, preemptive: bool, events_only: bool
) -> Number:
    preemptive, events_only = flag("preemptive", preemptive), flag("events_only", events_only)
    releases = {job.release for job in jobs}
    pay = [[job.reward * job.discount ** (age + 1) for age in range(slots)] for job in jobs]

    @cache
    def value(slot: int, attained: Attained, held: int | None) -> Number:
        """Return the expected reward from `slot` on. `held` is a choice that still binds."""
        if slot == slots:
            return 0
        attained, allowed = choices(slot, attained) if held is None else (attained, [held])
        return max(value_of(choice, slot, attained) for choice in allowed)

    def value_of(choice: int, slot: int, attained: Attained) -> Number:
        binds = (events_only and slot + 1 not in releases) or (not preemptive and choice != IDLE)
        held = choice if binds else None
        if choice == IDLE:
            return value(slot + 1, attained, held)
        job, served = jobs[choice], attained[choice]
        assert served is not None
        gone = value(slot + 1, _with(attained, choice, None), None)
        undone = value(slot + 1, _with(attained, choice, served + 1), held)
        return undone + _chance(job, served) * (pay[choice][slot - job.release] + gone - undone)

    return value(0, tuple(job.attained for job in jobs), None)


def _chance(job: Any, attained: int) -> Number:
    return job.chance[min(attained, len(job.chance) - 1)]


def _checked_jobs(jobs: Sequence[SlottedJob], slots: int) -> list[SlottedJob]:
    """The jobs in order of release, each with a list of chances."""
    slots = count("slots", slots)
    # In slot t the jobs have shared out at most t slots, and each has one more state: gone.
    if slots > MOST_SLOTS or math.comb(slots + 2 * len(jobs), len(jobs) + 1) > MOST_STATES:
        raise ValueError(
            f"slots is {slots} with {len(jobs)} jobs, but the limit is {MOST_SLOTS} slots "
            f"and {MOST_STATES} states"
        )
    checked = (_checked_job(f"jobs[{place}]", SlottedJob(*job)) for place, job in enumerate(jobs))
    return sorted(checked, key=lambda job: job.release)


def _checked_job(name: str, job: SlottedJob) -> SlottedJob:
    chances = list(job.chance) if isinstance(job.chance, Iterable) else [job.chance]
    if not chances:
        raise ValueError(f"{name}.chance is empty, but must hold at least one probability")
    return SlottedJob(
        count(f"{name}.release", job.release),
        number(f"{name}.reward", job.reward),
        [probability(f"{name}.chance", chance) for chance in chances],
        probability(f"{name}.discount", job.discount),
        count(f"{name}.attained", job.attained),
    )
