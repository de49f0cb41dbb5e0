"""The fast twin of `plain.replay`: it checks its input, and returns arrays."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from schedbook._core.inputs import Floats, amount, amounts, clock, flag, one_of, same_length
from schedbook._core.keys import as_floats
from schedbook._core.rules import Asker, Rule
from schedbook._core.segments import Segments
from schedbook.rewards import plain
from schedbook.rewards._kernels import suited
from schedbook.rewards._kernels.accrual import discounted_shares, discounted_stretches
from schedbook.rewards._kernels.priority import keys_of, serve_by_key, serve_newest, serve_oldest
from schedbook.rewards._kernels.sharing import serve_equally

POLICIES = ("greedy", "lifo_pr", "ps", "fifo")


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
    served
        Whether it was finished. Only a rule that drops or declines jobs leaves any out.
    """

    departure: Floats
    sojourn: Floats
    reward: Floats
    served: NDArray[np.bool_] = field(repr=False)
    _accrued: Floats | None = field(default=None, repr=False)
    _segments: Segments | None = field(default=None, repr=False)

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
        if it left at once, and the service rate (> 0) that the policy is told. One `reward` or
        `rate` may stand for all jobs. Arrivals may be dates and sizes durations. Times are then
        seconds from the first arrival, and `rate` and `decay` are per second.
    policy
        ``"greedy"`` serves the largest ``reward * rate * exp(-decay * age)``, ``"lifo_pr"`` the
        newest job, ``"fifo"`` the oldest, and ``"ps"`` all in equal shares. The functions of these
        names in `plain` mean the same. Your own rule is any callable: see the notes.
    decay
        The rate (>= 0) at which rewards decay: one number, or one per job.
    preemptive
        If false, a job that has started keeps the server until it is done.
    record
        Also keep the outcome's `accrued` and `segments`.

    Returns
    -------
    Outcome

    Notes
    -----
    A rule names in its parameters the facts that it wants about a job. It answers with a key, a
    number or a tuple, and the smallest is served. It may instead answer ``"wait"`` to decline the
    job at this choice, ``"drop"`` to send it away unserved, or ``"share"`` to split the server
    among such jobs when none has a key. Of several to be dropped the oldest goes, and the rest are
    asked again.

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
    same_length(arrival=arrival, size=size)
    reward = _per_job("reward", reward, arrival)
    rate = _per_job("rate", rate, arrival, positive=True)
    columns = arrival, size, reward, rate, _per_job("decay", decay, arrival)
    own = callable(policy) and not any(policy is rule for rule in plain.RULES.values())
    run = _replay_own if own else _replay_built_in
    options = policy, flag("preemptive", preemptive), flag("record", record)
    if (arrival[:-1] <= arrival[1:]).all():
        return run(_Jobs(*columns), *options)

    order = np.argsort(arrival, kind="stable")
    outcome, place = run(_Jobs(*(column[order] for column in columns)), *options), np.argsort(order)
    per_job = {name: x[place] for name, x in vars(outcome).items() if isinstance(x, np.ndarray)}
    segments = outcome._segments and outcome.segments._replace(job=order[outcome.segments.job])
    return Outcome(**per_job, _segments=segments)


def built_in(policy: str | Rule, choices: Collection[str]) -> str:
    """Return the name, among `choices`, of a built-in rule that is given by name or as itself."""
    rule = plain.RULES.get(policy) if isinstance(policy, str) else policy
    names = (name for name in choices if plain.RULES[name] is rule)
    return one_of("policy", next(names, policy), choices)


class _Jobs(NamedTuple):
    arrival: Floats
    size: Floats
    reward: Floats
    rate: Floats
    decay: Floats

    def lists(self) -> dict[str, Any]:
        return {name: column.tolist() for name, column in self._asdict().items()}


def _per_job(name: str, given: ArrayLike, arrival: Floats, positive: bool = False) -> Floats:
    if not np.iterable(given):
        return np.broadcast_to(amount(name, given, positive=positive), arrival.shape)
    column = amounts(name, given, positive=positive)
    same_length(**{"arrival": arrival, name: column})
    return column


def _replay_built_in(jobs: _Jobs, policy: Any, preemptive: bool, record: bool) -> Outcome:
    policy, (arrival, size, reward, rate, decay) = built_in(policy, POLICIES), jobs
    if policy == "ps" and not preemptive:
        raise ValueError("preemptive is False, but policy ps cannot work without preemption")
    if policy == "ps":
        return _outcome(jobs, record, suited(serve_equally, arrival)(arrival, size))
    if policy == "fifo" and not record:
        return _outcome(jobs, record, suited(serve_oldest, arrival)(arrival, size))
    if policy == "lifo_pr" and preemptive and not record:
        return _outcome(jobs, record, suited(serve_newest, arrival)(arrival, size))
    keys = keys_of(policy, arrival, reward, rate, decay)
    preemptive = preemptive and policy != "fifo"  # So that it rounds as serve_oldest does.
    run = suited(serve_by_key, arrival)(arrival, size, *keys, preemptive, record)
    return _outcome(jobs, record, *run)


def _replay_own(jobs: _Jobs, rule: Any, preemptive: bool, record: bool) -> Outcome:
    ask, count = Asker(rule, plain.FACTS, plain.WORDS), len(jobs.arrival)
    if not set(ask.wants) <= set(plain.FIXED_FACTS):
        return _in_plain(jobs, rule, preemptive, record)
    answers = ask.about_all(jobs.lists() | {"position": range(count)})
    if count and answers.count("share") == count:
        return _replay_built_in(jobs, "ps", preemptive, record)
    if "share" in answers:
        return _in_plain(jobs, lambda position: answers[position], preemptive, record)

    served = np.array([not isinstance(answer, str) for answer in answers], dtype=bool)
    keys = as_floats([answer for answer in answers if not isinstance(answer, str)])
    # To the kernel, an unserved job is one that goes before all others and takes no time.
    key = np.full(count, -np.inf)
    key[served] = np.maximum(keys, np.finfo(np.float64).min)
    departure, segments = suited(serve_by_key, jobs.arrival)(
        jobs.arrival, jobs.size * served, key, np.empty(0), preemptive, record
    )
    outcome = _outcome(jobs, record, departure, segments)
    waiting = [job for job in np.flatnonzero(~served) if answers[job] == "wait"]
    outcome.departure[waiting] = outcome.sojourn[waiting] = np.inf
    outcome.reward[~served] = outcome.served[~served] = 0
    return outcome


def _outcome(jobs: _Jobs, record: bool, departure: Floats, spells: tuple = ()) -> Outcome:
    """Work out the rest from a kernel's departures. With no `spells` of service, jobs shared."""
    arrival, _, reward, rate, decay = jobs
    sojourn, served = departure - arrival, np.ones(len(arrival), dtype=bool)
    paid = sojourn * decay
    # In place, since fresh memory costs more than the arithmetic.
    np.exp(np.negative(paid, out=paid), out=paid)
    paid *= reward
    if not record:
        return Outcome(departure, sojourn, paid, served)
    if not spells:
        service = discounted_shares(arrival, departure, decay)
        return Outcome(departure, sojourn, paid, served, reward * rate * service)
    service = discounted_stretches(arrival, decay, *spells)
    return Outcome(departure, sojourn, paid, served, reward * rate * service, Segments(*spells))


def _in_plain(jobs: _Jobs, rule: Rule, preemptive: bool, record: bool) -> Outcome:
    run = plain.replay(**jobs.lists(), policy=rule, preemptive=preemptive, record=record)
    departure, sojourn, paid = np.array([run.departure, run.sojourn, run.reward], dtype=np.float64)
    served = np.array(run.served, dtype=bool)
    if not record:
        return Outcome(departure, sojourn, paid, served)
    start, end = np.array([run.segments.start, run.segments.end], dtype=np.float64)
    segments = Segments(np.array(run.segments.job, dtype=np.int64), start, end)
    return Outcome(departure, sojourn, paid, served, np.array(run.accrued, float), segments)
