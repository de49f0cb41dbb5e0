"""The fast twin of `plain.replay`: it checks its input, calls a kernel and returns arrays."""

import numbers
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from schedbook._core.compiled import compiled
from schedbook._core.inputs import Floats, Integers, amount, amounts, clock, flag, same_length
from schedbook._core.rules import Rule, answers_from, guarded, wanted_by
from schedbook._core.segments import Segments
from schedbook._core.vocabulary import policy_name
from schedbook.rewards import plain
from schedbook.rewards._kernels.accrual import discounted_shares, discounted_stretches
from schedbook.rewards._kernels.keys import priority_keys
from schedbook.rewards._kernels.priority import serve_by_priority, serve_newest, serve_oldest
from schedbook.rewards._kernels.sharing import serve_equally

POLICIES = ("greedy", "lifo_pr", "ps", "fifo")
FIXED_FACTS = ("arrival", "position", "reward", "rate", "decay", "size")
FACTS = (*FIXED_FACTS, "now", "age", "worth", "attained", "queue_length")
WORDS = ("wait", "drop", "share")

Truths = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Outcome:
    """What happened to each job, in input order.

    Attributes
    ----------
    departure
        When the job left, or infinity if the rule left it waiting for ever.
    sojourn
        Its time from arrival to departure.
    reward
        What it paid: its maximum reward times ``exp(-decay * sojourn)``, or 0 if unserved.
    """

    departure: Floats
    sojourn: Floats
    reward: Floats
    _accrued: Floats | None = field(default=None, repr=False)
    _segments: Segments | None = field(default=None, repr=False)
    _served: Truths | None = field(default=None, repr=False)

    @property
    def served(self) -> Truths:
        """Whether each job was finished. Only a rule that drops or declines jobs leaves any out."""
        return np.ones(len(self.departure), dtype=bool) if self._served is None else self._served

    @property
    def accrued(self) -> Floats:
        """The integral of ``rate * reward * exp(-decay * age)`` over each job's service.

        With exponential sizes it has the same mean as `reward`. It needs ``record=True``.
        """
        if self._accrued is None:
            raise ValueError("accrued is kept only by replay(..., record=True)")
        return self._accrued

    @property
    def segments(self) -> Segments:
        """Who was served when. It needs ``record=True`` and a policy other than ``ps``."""
        if self._segments is None:
            raise ValueError("segments are kept only by replay(..., record=True), and not for ps")
        return self._segments


def replay(
    arrival: ArrayLike,
    size: ArrayLike,
    reward: ArrayLike,
    rate: ArrayLike,
    *,
    policy: str | Rule,
    decay: ArrayLike,
    preemptive: bool = True,
    record: bool = False,
) -> Outcome:
    """Run the jobs through one server of unit speed, which starts empty.

    Parameters
    ----------
    arrival, size, reward, rate
        One entry per job, in any order: when it arrives, the service it needs, what it would pay
        if it left at once, and the service rate (> 0) that the policy is told. Arrivals may be
        dates and sizes durations. Times are then seconds from the first arrival, and `rate` and
        `decay` are per second.
    policy
        ``"greedy"`` serves the largest ``reward * rate * exp(-decay * age)``, ``"lifo_pr"`` the
        newest job, ``"fifo"`` the oldest, and ``"ps"`` all in equal shares. The functions of these
        names in `plain` mean the same. Your own rule is any callable: see the notes.
    decay
        The rate (> 0) at which rewards decay: one number, or one per job.
    preemptive
        If false, a job that has started keeps the server until it is done.
    record
        Also keep the outcome's `accrued` and `segments`.

    Returns
    -------
    Outcome

    Notes
    -----
    A rule names in its parameters the facts that it wants about a job. It answers with a key, and
    the smallest is served. It may instead answer ``"wait"`` to decline the job at this choice,
    ``"drop"`` to send it away unserved, or ``"share"`` to split the server among such jobs when
    none has a key. Of several to be dropped the oldest goes, and the rest are asked again.

    The fixed facts are `arrival`, `position` (how many jobs came before), `reward`, `rate`, `decay`
    and, outside the theorem, `size`. A rule that asks for no others is read once for each job.
    The changing facts are `now`, `age`, `worth` (the current reward), `attained` (the service so
    far) and `queue_length` (the jobs present, this one included). A rule that asks for any of
    them is read for every job present at every choice, at the speed of `plain.replay`. The server
    chooses after each arrival and departure, unless it is busy and may not preempt.

    Equal keys go to the newer job, and among equal arrival times later in the list is newer. At
    one instant a departure comes first, then all arrivals, then the choice of whom to serve. A
    job of size 0 leaves when it is chosen.

    An event costs O(log n) with n jobs present, with one exception. When decays differ, greedy's
    indices can cross. It then compares the current indices of all n jobs at each arrival and
    departure, and keeps its choice in between.

    Examples
    --------
    The second job is worth more, so greedy interrupts the first:

    >>> jobs = [0, 1], [3, 1], [1, 5], [1, 1]
    >>> replay(*jobs, policy="greedy", decay=0.1).departure
    array([4., 2.])
    >>> replay(*jobs, policy=lambda reward: reward, decay=0.1).departure
    array([3., 4.])
    """
    arrival, size = clock(arrival, size=size)
    arrival, size = amounts("arrival", arrival), amounts("size", size)
    reward, rate = amounts("reward", reward), amounts("rate", rate, positive=True)
    same_length(arrival=arrival, size=size, reward=reward, rate=rate)
    decays = _checked_decay(decay, arrival)
    if not callable(policy) or any(policy is rule for rule in plain.RULES.values()):
        policy = built_in(policy, POLICIES)
    options = policy, flag("preemptive", preemptive), flag("record", record)

    if (arrival[:-1] <= arrival[1:]).all():
        return _replay_sorted(arrival, size, reward, rate, decays, *options)
    order = np.argsort(arrival, kind="stable")
    decays = decays[order] if isinstance(decays, np.ndarray) else decays
    outcome = _replay_sorted(
        arrival[order], size[order], reward[order], rate[order], decays, *options
    )
    return _in_input_order(outcome, order)


def built_in(policy: str | Rule, choices: Collection[str]) -> str:
    """Return the name, among `choices`, of a built-in rule that is given by name or as itself."""
    names = (name for name, rule in plain.RULES.items() if rule is policy)
    return policy_name(next(names, policy), choices)


def _checked_decay(decay: ArrayLike, arrival: Floats) -> float | Floats:
    if decay is None or isinstance(decay, numbers.Real):
        return amount("decay", decay, positive=True)
    decays = amounts("decay", decay, positive=True)
    same_length(arrival=arrival, decay=decays)
    return float(decays[0]) if len(decays) and decays.min() == decays.max() else decays


def _replay_sorted(
    arrival: Floats,
    size: Floats,
    reward: Floats,
    rate: Floats,
    decay: float | Floats,
    policy: str | Rule,
    preemptive: bool,
    record: bool,
) -> Outcome:
    segments = accrued = served = None
    if callable(policy):
        jobs = {"arrival": arrival, "size": size, "reward": reward, "rate": rate}
        jobs["decay"] = np.full(len(arrival), decay)
        if not set(wanted_by(policy, FACTS)) <= set(FIXED_FACTS):
            return _replay_plainly(jobs, guarded(policy, FACTS, WORDS), preemptive, record)
        facts: dict[str, Any] = jobs | {"position": np.arange(len(size))}
        answers = answers_from(policy, facts, WORDS)
        if "share" not in answers:
            departure, segments, served = _serve_by_answers(jobs, answers, preemptive, record)
        elif all(answer == "share" for answer in answers):
            return _replay_sorted(arrival, size, reward, rate, decay, "ps", preemptive, record)
        else:
            return _replay_plainly(jobs, lambda position: answers[position], preemptive, record)
    elif policy == "ps":
        if not preemptive:
            raise ValueError("preemptive is False, but policy ps cannot work without preemption")
        departure = compiled(serve_equally)(arrival, size)
    elif policy == "fifo" and not record:
        departure = compiled(serve_oldest)(arrival, size)
    elif policy == "lifo_pr" and preemptive and not record:
        departure = compiled(serve_newest)(arrival, size)
    else:
        key, drift = priority_keys(policy, arrival, reward, rate, decay)
        preemptive = preemptive and policy != "fifo"  # So that it rounds as serve_oldest does.
        departure, job, start, end = compiled(serve_by_priority)(
            arrival, size, key, drift, preemptive, record
        )
        segments = Segments(job, start, end) if record else None

    if record:
        decays = np.full(len(arrival), decay)
        if segments is None:
            accrued = reward * rate * discounted_shares(arrival, departure, decays)
        else:
            accrued = reward * rate * discounted_stretches(arrival, decays, *segments)

    sojourn = departure - arrival
    paid = sojourn * -decay
    np.exp(paid, out=paid)  # In place, since fresh memory costs more than the arithmetic.
    paid *= reward
    if served is not None:
        paid[~served] = 0
    return Outcome(departure, sojourn, paid, accrued, segments, served)


def _serve_by_answers(
    jobs: dict[str, Floats], answers: list[float | str], preemptive: bool, record: bool
) -> tuple[Floats, Segments | None, Truths]:
    """Return the departures, the segments and who was served, when each job's answer is fixed."""
    said = np.array(answers, dtype=object)
    waits = said == "wait"
    served = ~waits & (said != "drop")
    # To the kernel, an unserved job is one that goes before all others and takes no time.
    key = np.full(len(said), -np.inf)
    key[served] = np.maximum(said[served].astype(np.float64), np.finfo(np.float64).min)
    departure, job, start, end = compiled(serve_by_priority)(
        jobs["arrival"], jobs["size"] * served, key, np.empty(0), preemptive, record
    )
    departure[waits] = np.inf
    return departure, Segments(job, start, end) if record else None, served


def _replay_plainly(jobs: dict[str, Floats], rule: Rule, preemptive: bool, record: bool) -> Outcome:
    lists = {name: column.tolist() for name, column in jobs.items()}
    run = plain.replay(**lists, policy=rule, preemptive=preemptive, record=record)
    departure, sojourn, paid = np.array([run.departure, run.sojourn, run.reward], dtype=np.float64)
    accrued = segments = None
    if record:
        accrued, spells = np.array(run.accrued, dtype=np.float64), run.segments
        start, end = np.array([spells.start, spells.end], dtype=np.float64)
        segments = Segments(np.array(spells.job, dtype=np.int64), start, end)
    return Outcome(departure, sojourn, paid, accrued, segments, np.array(run.served, dtype=bool))


def _in_input_order(outcome: Outcome, order: Integers) -> Outcome:
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    accrued, segments = outcome._accrued, outcome._segments
    return Outcome(
        outcome.departure[place],
        outcome.sojourn[place],
        outcome.reward[place],
        None if accrued is None else accrued[place],
        None if segments is None else segments._replace(job=order[segments.job]),
        outcome.served[place],
    )
