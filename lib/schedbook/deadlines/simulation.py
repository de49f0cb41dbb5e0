"""The fast twin of `plain`. It checks its input, picks a simulator and returns arrays."""

import math

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.inputs import amounts, flag, same_length
from schedbook._core.rules import Rule
from schedbook.deadlines import extras
from schedbook.deadlines.facility import Facility
from schedbook.deadlines.outcome import Outcome
from schedbook.deadlines.workloads import Customers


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
        One of the functions in `plain`, or its name: ``ste`` (or ``edf``) favours the earliest
        extinction time, ``ldf`` the latest, ``fcfs`` the oldest customer and ``lcfs`` the newest.
        Or any callable that names the facts it wants (see the notes), and answers with a key,
        ``"wait"`` or ``"drop"``. A key is a number or a tuple, and the smallest is served first.
        ``adaptive_lifo`` is ``fcfs`` while at most 10 wait, and then ``lcfs``. For 50, pass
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
    ``position`` and ``queue_length`` are of type int, and the rest are floats.

    There is a choice for each free server, whenever someone arrives or leaves or a vacation begins
    or ends. With preemption all servers count as free, and everyone present as waiting. Before each
    choice the rule is asked about all who wait, and ``queue_length`` is their number. ``"wait"``
    passes a customer over at this choice. ``"drop"`` sends it away: the oldest such customer goes,
    and the rest are asked again. One who is left waiting for ever departs at infinity.

    With n customers present, an event costs O(log n), amortised, if the rule asks only for fixed
    facts. It is then read once per customer. Any other rule runs in `plain`, at O(n) a choice,
    except ``adaptive_lifo`` in ``"unaware"``, where n has no bound in overload. Up to 32 customers
    run through the same code uncompiled, so that a small input needs no compiler.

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
    system = extras.system_of(system, preemptive, extras.ALL_SYSTEMS)
    facility = Facility(len(arrival), servers, policy, system, reserve, urgent, vacations, tick)
    if (arrival[:-1] <= arrival[1:]).all():
        return _serve(facility, Customers(arrival, service, deadline), record)
    order = np.argsort(arrival, kind="stable")
    run = _serve(facility, Customers(arrival[order], service[order], deadline[order]), record)
    for column in (run.served, run.start, run.departure, run._arrival, run._work):
        if column is not None:
            column[order] = column.copy()
    if run._spells is not None:
        run._spells[:, 0] = order[run._spells[:, 0].astype(np.int64)]
    return run


def _serve(facility: Facility, customers: Customers, record: bool) -> Outcome:
    """Run customers who are in order of arrival, in a kernel if their rule has one."""
    if facility.has_kernel:
        return facility.in_kernel(customers, facility.answers(customers), record=record)
    count, spells = len(customers.arrival), []
    served, (start, departure, work) = np.zeros(count, bool), np.full((3, count), np.nan)
    for one in facility.in_plain([customers]):
        departure[one.position], work[one.position] = one.departure, one.service - one.owed
        if one.spells:
            served[one.position] = one.served(facility.system)
            start[one.position] = one.spells[0][0]
            spells += [(one.position, *spell) for spell in one.spells]
    kept = np.reshape(spells, (-1, 3))
    return Outcome(served, start, departure, customers.arrival.copy(), work, kept)
