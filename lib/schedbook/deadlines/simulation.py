"""The fast twin of `plain`: it checks its input, calls a kernel and returns arrays."""

import inspect
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.compiled import compiled
from schedbook._core.inputs import Floats, Integers, amount, amounts, count, flag, same_length
from schedbook._core.rules import Rule, answers_from, guarded, wanted_by
from schedbook._core.segments import Segments
from schedbook.deadlines import plain
from schedbook.deadlines._kernels.loops import (
    Flags,
    serve_by_priority,
    serve_either_end,
    serve_oldest,
    serve_preemptively,
)
from schedbook.deadlines.vacations import duty_roster, pairs

MOST_SERVERS = 10**7

FIXED_FACTS = ("position", "arrival", "deadline", "extinction", "service")
FACTS = (*FIXED_FACTS, "now", "queue_length", "attained")
WORDS = ("wait", "drop")


@dataclass(frozen=True, eq=False)
class Outcome:
    """What happened to each customer, in input order.

    Attributes
    ----------
    served
        Whether it met its deadline.
    start
        When it first entered service, or NaN if it never did.
    leave
        The same as `departure`.
    """

    served: Flags
    start: Floats
    leave: Floats
    _work: Floats | None = field(default=None, repr=False)
    _spells: Floats | None = field(default=None, repr=False)
    _arrival: Floats | None = field(default=None, repr=False)

    @property
    def departure(self) -> Floats:
        """When each left: on completion, when dropped, or else at its extinction time."""
        return self.leave

    @property
    def sojourn(self) -> Floats:
        """How long each stayed, whether or not it was served."""
        if self._arrival is None:
            raise ValueError("sojourn needs the arrivals, which only an outcome of replay has")
        return self.leave - self._arrival

    @property
    def work(self) -> Floats:
        """How much service each customer received, whether or not it was enough."""
        if self._work is not None:
            return self._work
        return np.where(np.isnan(self.start), 0.0, self.leave - self.start)

    @property
    def segments(self) -> Segments:
        """Who was in service when. The ``preempt`` system needs ``record=True`` for this."""
        if self._work is None:
            customer = np.flatnonzero(~np.isnan(self.start))
            start, end = self.start[customer], self.leave[customer]
        elif self._spells is None:
            raise ValueError("with preemption, segments are kept only by replay(..., record=True)")
        else:
            customer, start, end = self._spells.T
        order = np.lexsort((customer, start))
        return Segments(customer[order].astype(np.int64), start[order], end[order])


class Facility:
    """The servers and the rules that they follow, with their state between blocks of customers."""

    def __init__(
        self,
        servers: int,
        policy: str | Rule,
        system: str,
        reserve: int = 0,
        urgent: float = 0,
        vacations: ArrayLike = (),
        tick: float = math.inf,
    ) -> None:
        servers, reserve = count("servers", servers, least=1), count("reserve", reserve)
        self.servers, self.reserve, self.vacations = servers, reserve, vacations
        self.policy = plain.rule_of(policy)
        self.system = plain.system_of(system, among=plain.ALL_SYSTEMS)
        self.threshold = _threshold_of(self.policy)
        self.built_in = any(self.policy is plain.RULES[name] for name in plain.POLICIES)
        self.built_in |= self.threshold is not None and system == "unaware"
        self.fixed = self.built_in or set(wanted_by(self.policy, FACTS)) <= set(FIXED_FACTS)
        self.tick = amount("tick", tick, positive=True, infinite=True)
        self.urgent = amount("urgent", urgent, infinite=True)
        if servers > MOST_SERVERS:
            raise ValueError(f"servers is {servers:,}, but the limit is {MOST_SERVERS:,}")
        if reserve > servers:
            raise ValueError(f"reserve is {reserve}, but servers is only {servers}")
        if reserve and system in ("preempt", "unaware"):
            raise ValueError(f"reserve is {reserve}, but must be 0 in the {system} system")
        self.roster = duty_roster(vacations, servers)
        if len(self.roster[0]) > 1 and system != "preempt":
            raise ValueError(f"vacations need the preempt system, but system is {system!r}")
        if self.urgent == math.inf:  # Everyone is urgent, even a customer with no deadline.
            reserve = 0
        self.now, self.free = 0.0, np.zeros(servers)
        self.spare = np.zeros(servers - reserve if reserve else 0)
        if reserve == servers:
            self.spare = np.array([np.inf])
        self.settles_on_arrival = self.policy is plain.fcfs and system != "preempt" and not reserve

    def answers(
        self, arrival: Floats, service: Floats, deadline: Floats, first: int = 0
    ) -> list[Any]:
        """Read a fixed rule once for each customer. The first has the position `first`."""
        position: Any = np.arange(first, first + len(arrival))
        seen = position, arrival, deadline, arrival + deadline, service
        return answers_from(self.policy, dict(zip(FIXED_FACTS, seen, strict=True)), WORDS)

    def serve(
        self,
        arrival: Floats,
        service: Floats,
        deadline: Floats,
        until: float = math.inf,
        record: bool = False,
        key: Floats | None = None,
    ) -> Outcome:
        """Run customers, who are in order of arrival, through the instants before `until`."""
        if not self.fixed:
            return self._serve_plainly(arrival, service, deadline)
        if not self.built_in and key is None:
            answers = self.answers(arrival, service, deadline)
            if (key := as_keys(answers)) is None:
                return self._serve_some(arrival, service, deadline, answers, record)
        span, self.now = (self.now, until), until
        outcome = self._in_kernel(arrival, service, deadline, key, span, record)
        if self.system == "unaware":
            return replace(outcome, served=outcome.served & (outcome.leave <= arrival + deadline))
        return outcome

    def patience(self, deadline: Floats) -> Floats:
        """How long each customer is kept in the queue."""
        return np.full(len(deadline), np.inf) if self.system == "unaware" else deadline

    def _in_kernel(
        self,
        arrival: Floats,
        service: Floats,
        deadline: Floats,
        key: Floats | None,
        span: tuple[float, float],
        record: bool,
    ) -> Outcome:
        aborts, patience = self.system in ("end", "preempt"), self.patience(deadline)
        if self.settles_on_arrival:
            return Outcome(*compiled(serve_oldest)(arrival, service, patience, aborts, self.free))
        if self.threshold is not None:
            start = compiled(serve_either_end)(arrival, service, self.threshold, self.free, *span)
            return Outcome(~np.isnan(start), start, np.fmin(start + service, np.inf))
        if key is None:
            by_position = self.policy in (plain.fcfs, plain.lcfs)
            key = self.policy(np.arange(float(len(arrival))) if by_position else arrival + deadline)
        customers = arrival, service, arrival + patience, key
        if self.system == "preempt":
            served, start, leave, owed, spells = compiled(serve_preemptively)(
                *customers, *self.roster, record, *span
            )
            return Outcome(served, start, leave, service - owed, spells if record else None)
        return Outcome(
            *compiled(serve_by_priority)(
                *customers, aborts, self.free, self.spare, self.urgent, *span
            )
        )

    def run_plainly(self, customers: Iterable[plain.Customer]) -> Iterator[plain.Customer]:
        """Hand the plain simulator a rule that no kernel can run."""
        begin, end = (edge.tolist() for edge in pairs("vacations", self.vacations, ("from", "to")))
        options = self.reserve, self.urgent, list(zip(begin, end, strict=True)), self.tick
        return plain.run(
            customers, guarded(self.policy, FACTS, WORDS), self.system, self.servers, *options
        )

    def _serve_some(
        self, arrival: Floats, service: Floats, deadline: Floats, answers: list[Any], record: bool
    ) -> Outcome:
        """Run those whom a fixed rule gave a key. The rest are never served, so delay nobody."""
        kept = np.flatnonzero([not isinstance(answer, str) for answer in answers])
        said, extinction = np.array(answers, object), arrival + self.patience(deadline)
        key = said[kept].astype(np.float64)
        some = self.serve(arrival[kept], service[kept], deadline[kept], record=record, key=key)
        leave = np.minimum(
            np.where(said == "drop", self._next_choice(arrival, some), np.inf), extinction
        )
        return _placed(some, kept, leave)

    def _next_choice(self, times: Floats, run: Outcome) -> Floats:
        """Return the first instant, from each of `times`, at which a server is to be filled."""
        if self.system == "preempt":
            shifts, on_duty = self.roster
            free = on_duty[np.searchsorted(shifts, times, "right") - 1]
            openings = shifts[on_duty > 0]
        else:
            started = ~np.isnan(run.start)
            begun, openings = np.sort(run.start[started]), np.sort(run.leave[started])
            busy = np.searchsorted(begun, times) - np.searchsorted(openings, times, "right")
            free = self.servers - busy
        later = np.append(openings, np.inf)[np.searchsorted(openings, times, "right")]
        return np.where(free > 0, times, later)

    def _serve_plainly(self, arrival: Floats, service: Floats, deadline: Floats) -> Outcome:
        count, spells = len(arrival), []
        served, (start, leave, owed) = np.zeros(count, bool), np.full((3, count), np.nan)
        for one in self.run_plainly(one_by_one([(arrival, service, deadline)])):
            leave[one.position], owed[one.position] = one.departure, one.owed
            if one.spells:
                served[one.position] = one.served(self.system)
                start[one.position] = one.spells[0][0]
                spells += [(one.position, *spell) for spell in one.spells]
        return Outcome(served, start, leave, service - owed, np.array(spells, float).reshape(-1, 3))


def _threshold_of(policy: Rule) -> float | None:
    """Return the threshold of adaptive LIFO, or None for any other policy."""
    if isinstance(policy, partial) and not policy.args and policy.keywords.keys() == {"threshold"}:
        rule = policy.func
    else:
        rule = policy
    if rule is not plain.adaptive_lifo:
        return None
    threshold = inspect.signature(policy).parameters["threshold"].default
    return float(amount("threshold", threshold, infinite=True))


def as_keys(answers: list[Any]) -> Floats | None:
    """Return a rule's answers as a kernel wants them, or None if there is a word among them."""
    has_words = any(issubclass(kind, str) for kind in set(map(type, answers)))
    return None if has_words else np.array(answers, np.float64)


def one_by_one(blocks: Iterable[tuple[Floats, Floats, Floats]]) -> Iterator[plain.Customer]:
    """Turn blocks of arrivals, services and deadlines into the plain simulator's customers."""
    rows = (row for block in blocks for row in zip(*(part.tolist() for part in block), strict=True))
    return (plain.Customer(position, *row) for position, row in enumerate(rows))


def replay(
    arrival: ArrayLike,
    service: ArrayLike,
    deadline: ArrayLike,
    *,
    servers: int,
    policy: str | Rule,
    system: str | None = None,
    preemptive: bool | None = None,
    reserve: int = 0,
    urgent: float = 0,
    vacations: ArrayLike = (),
    tick: float = math.inf,
    record: bool = False,
) -> Outcome:
    """Run customers with deadlines through identical servers, which start empty.

    Parameters
    ----------
    arrival, service, deadline
        One entry per customer, in any order: when it arrives, the service (> 0) that it needs,
        and its deadline relative to arrival. Arrival plus deadline is its *extinction time*.
        Dates and durations are read as seconds from the first arrival.
    servers
        How many there are.
    policy
        One of the functions in `plain`, or its name: ``ste`` favours the earliest extinction time,
        ``ldf`` the latest, ``fcfs`` the oldest customer and ``lcfs`` the newest. Or any callable
        that names the facts it wants (see the notes), and answers with a key, ``"wait"`` or
        ``"drop"``. The smallest key is served first. ``adaptive_lifo`` is ``fcfs`` while at most
        10 wait, and then ``lcfs``. For another number, pass
        ``functools.partial(plain.adaptive_lifo, threshold=50)``.
    system
        ``"start"``: service must begin by the extinction time, and then always finishes.
        ``"end"``: it must finish by then, or it is aborted.
        ``"preempt"``: as ``"end"``, but service is interrupted and resumed at no cost, so that
        the most favoured customers are always the ones in service.
        ``"unaware"``: nobody leaves the queue and no service is cut short, but only those who
        finish by their extinction times count as served.
    preemptive
        Whether service can be interrupted. ``system="end", preemptive=True`` is ``"preempt"``.
        Given without `system`, it means deadlines to the end.
    reserve, urgent
        Inserted idleness, in ``"start"`` and ``"end"``. While no more than `reserve` servers are
        free, the most favoured customer starts only once it is within `urgent` of its extinction
        time, and nobody overtakes it. Under ``"ste"`` this is an STEI policy.
    vacations
        Pairs (from, to), during each of which one server is away. They need ``"preempt"``.
    tick
        The longest time between choices. With 1 and whole numbers, every slot has one.
    record
        Keep the outcome's `segments` under preemption too.

    Returns
    -------
    Outcome

    Notes
    -----
    At one instant the order is: completions, all arrivals, expiries, dispatch. So finishing at
    the extinction time counts. In ``"start"`` a customer may also start at that time. Equal keys
    go to the earlier arrival, and then to the earlier place in the list. Times are compared
    exactly, so whole numbers give the slotted queue.

    A rule may ask for the fixed facts ``position`` (how many came before), ``arrival``,
    ``deadline``, ``extinction`` and ``service``, and for the changing facts ``now``,
    ``queue_length`` and ``attained``. One that sees ``service`` is outside the theorems.

    There is a choice for each free server, whenever someone arrives or leaves or a vacation begins
    or ends. With preemption all servers count as free, and everyone present as waiting. Before each
    choice the rule is asked about all who wait, and ``queue_length`` is their number. ``"wait"``
    passes a customer over at this choice. ``"drop"`` sends it away: the oldest such customer goes,
    and the rest are asked again. One who is left waiting for ever departs at infinity.

    With n customers present, an event costs O(log n), amortised, if the rule asks only for fixed
    facts. It is then read once per customer. Any other rule runs in `plain`, at O(n) a choice,
    except ``adaptive_lifo`` in ``"unaware"``, where n has no bound in overload.

    Examples
    --------
    The last to arrive is in a hurry, and FCFS loses it:

    >>> customers = [0, 1, 2], [3, 3, 3], [0, 9, 1]
    >>> replay(*customers, servers=1, policy="fcfs", system="start").start
    array([ 0.,  3., nan])
    >>> replay(*customers, servers=1, policy="ste", system="start").start
    array([0., 6., 3.])
    >>> replay(*customers, servers=1, policy=lambda deadline: deadline, system="start").served
    array([ True,  True,  True])
    """
    arrival, service, deadline = inputs.clock(arrival, service=service, deadline=deadline)
    arrival, service = amounts("arrival", arrival), amounts("service", service, positive=True)
    deadline, record = amounts("deadline", deadline, infinite=True), flag("record", record)
    same_length(arrival=arrival, service=service, deadline=deadline)
    system = plain.system_of(system, preemptive, plain.ALL_SYSTEMS)
    facility = Facility(servers, policy, system, reserve, urgent, vacations, tick)
    if (arrival[:-1] <= arrival[1:]).all():
        outcome = facility.serve(arrival, service, deadline, record=record)
    else:
        order = np.argsort(arrival, kind="stable")
        outcome = facility.serve(arrival[order], service[order], deadline[order], record=record)
        outcome = _placed(outcome, order, np.empty(len(order)))
    return replace(outcome, _arrival=arrival.copy())


def _placed(outcome: Outcome, places: Integers, leave: Floats) -> Outcome:
    """Put customers at their places in a list. Any others in it go unserved at `leave`."""
    served, start, work = np.zeros(len(leave), bool), np.full(len(leave), np.nan), None
    served[places], start[places], leave[places] = outcome.served, outcome.start, outcome.leave
    if outcome._work is not None:
        work = np.zeros(len(leave))
        work[places] = outcome._work
    if (spells := outcome._spells) is not None:
        spells[:, 0] = places[spells[:, 0].astype(np.int64)]
    return Outcome(served, start, leave, work, spells)
