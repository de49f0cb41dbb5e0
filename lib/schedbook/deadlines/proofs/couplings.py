"""The paper's couplings: two queues on one sample path, compared after every event."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from schedbook._core.inputs import Seed, amounts, count, counts, generator_from, one_of
from schedbook._core.rules import Rule
from schedbook.deadlines.extras import SYSTEMS, system_of
from schedbook.deadlines.optimum import Chooser
from schedbook.deadlines.plain import POLICIES, RULES
from schedbook.deadlines.proofs.dominance import Multiset, dominates
from schedbook.deadlines.proofs.emulators import matched, printed
from schedbook.deadlines.proofs.scenarios import Scenario
from schedbook.deadlines.vacations import duty_roster, pairs

PACES = ("eager", "matched", "printed")
RANDOM_RIVALS = ("random", "idling")
SEATINGS = ("earliest", "latest")

Pace = Callable[[int, int, int], int]
_EMULATORS: dict[str, Pace] = {"matched": matched, "printed": printed}


class Snapshot(NamedTuple):
    """One queue: the extinction times of those waiting and in service, and its count served."""

    waiting: Multiset
    serving: Multiset
    served: int

    @property
    def present(self) -> Multiset:
        """The extinction times of everyone in the system."""
        return self.waiting + self.serving


class Moment(NamedTuple):
    """Both queues just after an event, and whether the proof's invariant holds between them."""

    time: float
    event: str
    leader: Snapshot
    rival: Snapshot
    holds: bool


@dataclass(frozen=True)
class Coupling:
    """The `moments` at which either queue changed, after a first one with both empty."""

    moments: list[Moment]

    @property
    def holds(self) -> bool:
        """Whether the invariant held after every event."""
        return all(moment.holds for moment in self.moments)

    @property
    def served(self) -> tuple[int, int]:
        """How many the leader and the rival served in all."""
        return self.moments[-1].leader.served, self.moments[-1].rival.served


def invariant(system: str, leader: Snapshot, rival: Snapshot) -> bool:
    """Whether the leader is ahead in the sense that the proofs for this system maintain.

    It has served at least as many. In ``start`` its waiting customers dominate the rival's and it
    has as many in service. In ``end`` its waiting customers dominate, and so do all those present.
    In ``preempt`` those present dominate once every customer served is kept as infinity.
    """
    if one_of("system", system, SYSTEMS) == "preempt":
        return dominates(*(one.present + (math.inf,) * one.served for one in (leader, rival)))
    if leader.served < rival.served or not dominates(leader.waiting, rival.waiting):
        return False
    if system == "start":
        return len(leader.serving) >= len(rival.serving)
    return dominates(leader.present, rival.present)


def couple(
    scenario: Scenario,
    *,
    system: str | None = None,
    preemptive: bool | None = None,
    rival: str | Rule,
    leader: str | Rule = "ste",
    pace: str | Pace = "eager",
    seating: str | None = None,
    seed: Seed = 0,
) -> Coupling:
    """Run a leader and a rival on one scenario, and test the `invariant` after every event.

    Parameters
    ----------
    scenario
        The customers and clocks that the two share.
    system, preemptive
        As in `replay`.
    rival
        A policy as in `replay`; ``"random"``, which picks customers at random; or ``"idling"``,
        which also picks at random how many to start. A rule may not ask for ``service``. It
        chooses at every instant of the scenario, rings and timers included.
    leader
        The policy that picks the leader's customers.
    pace
        When the leader starts one. ``"eager"``: whenever it can. ``"matched"``: whenever it has
        fewer in service than the rival. ``"printed"``: when the rival starts one and they had
        equally many in service, as in the paper's proof of Theorem 8. Or a function like those
        of the same names in `proofs.emulators`.
    seating
        Which extinction time takes seat 1, ``"earliest"`` or ``"latest"``. The proofs need the
        first with preemption and the second without, and that is the default.
    seed
        For the rival's random choices.

    Examples
    --------
    >>> scenario = Scenario([(0, 1), (0, 3)], rings=[(0.5, 1), (2, 1)])
    >>> run = couple(scenario, system="preempt", rival="ldf")
    >>> run.holds, run.served
    (True, (2, 1))
    """
    system = system_of(system, preemptive)
    seating = seating or ("earliest" if system == "preempt" else "latest")
    pair = _Pair(scenario, system, leader, rival, pace, seating, generator_from(seed))
    empty = Snapshot((), (), 0)
    moments = [Moment(0.0, "empty", empty, empty, True)]
    for time, event in pair.events():
        ahead, behind = pair.leader.snapshot(), pair.rival.snapshot()
        if (ahead, behind) != (moments[-1].leader, moments[-1].rival):
            moments.append(Moment(time, event, ahead, behind, invariant(system, ahead, behind)))
    return Coupling(moments)


class _Queue:
    """One of the two queues. It holds customers by their position in the scenario."""

    def __init__(
        self, system: str, extinction: list[float], chooser: Chooser | np.random.Generator
    ):
        self.system, self.extinction, self.chooser = system, extinction, chooser
        order = chooser.order if isinstance(chooser, Chooser) else None
        self.rank = {customer: rank for rank, customer in enumerate(order or ())}
        self.attained = [0.0] * len(extinction)
        self.waiting: list[int] = []
        self.serving: list[int] = []
        self.due: dict[int, float] = {}
        self.served = self.started = 0
        self._seen: tuple[list[int], list[int], int] = [], [], 0
        self._snapshot = Snapshot((), (), 0)

    def snapshot(self) -> Snapshot:
        if (self.waiting, self.serving, self.served) != self._seen:  # Most events change nothing.
            self._seen = self.waiting.copy(), self.serving.copy(), self.served
            waiting = sorted(map(self.extinction.__getitem__, self.waiting), reverse=True)
            serving = sorted(map(self.extinction.__getitem__, self.serving), reverse=True)
            self._snapshot = Snapshot(tuple(waiting), tuple(serving), self.served)
        return self._snapshot

    def pick(self, now: float) -> int | None:
        """Say who is to start next, if anyone. A rule may drop others on the way."""
        if not self.waiting:
            return None
        if not isinstance(self.chooser, Chooser):
            return self.waiting[int(self.chooser.random() * len(self.waiting))]
        if self.rank:
            return min(self.waiting, key=self.rank.__getitem__)
        chosen, left = self.chooser.choose({i: self.attained[i] for i in self.waiting}, 1, now)
        self.waiting = chosen + left
        return chosen[0] if chosen else None

    def start(self, customer: int) -> None:
        self.waiting.remove(customer)
        self.serving.append(customer)
        self.started += 1
        self.served += self.system == "start"

    def finish(self, customer: int) -> None:
        self.serving.remove(customer)
        self.served += self.system != "start"

    def expire(self, now: float) -> None:
        self.waiting = [i for i in self.waiting if self.extinction[i] > now]
        if self.system != "start":
            self.serving = [i for i in self.serving if self.extinction[i] > now]


class _Pair:
    """The two queues, and the calendar of instants that drives both."""

    def __init__(
        self,
        scenario: Scenario,
        system: str,
        leader: str | Rule,
        rival: str | Rule,
        pace: str | Pace,
        seating: str,
        rng: np.random.Generator,
    ) -> None:
        self.system, self.rng = one_of("system", system, SYSTEMS), rng
        self.pace = pace if callable(pace) else _EMULATORS.get(one_of("pace", pace, PACES))
        self.idling = rival == "idling"
        self.latest_first = one_of("seating", seating, SEATINGS) == "latest"
        self.servers = count("servers", scenario.servers, least=1)
        arrival, deadline = pairs("customers", scenario.customers, ("arrival", "deadline"))
        self.extinction: list[float] = (arrival + deadline).tolist()
        self.services = amounts("services", scenario.services, positive=True).tolist()
        if self.services and (system != "start" or scenario.rings):
            raise ValueError("services need the start system, and a scenario with no rings")
        if 0 < len(self.services) < len(arrival):
            raise ValueError(
                f"services has {len(self.services)} entries, too few for the customers"
            )
        shifts, on_duty = duty_roster(scenario.vacations, self.servers)
        if len(shifts) > 1 and system != "preempt":
            raise ValueError(f"vacations need the preempt system, but system is {system!r}")
        self.roster = dict(zip(shifts.tolist(), on_duty.tolist(), strict=True))

        def chooser(name: str, policy: str | Rule) -> Chooser | np.random.Generator:
            if callable(policy) or str(policy) in RULES:
                return Chooser(policy, arrival.tolist(), deadline.tolist())
            one_of(name, policy, POLICIES + RANDOM_RIVALS if name == "rival" else POLICIES)
            return rng

        self.leader = _Queue(system, self.extinction, chooser("leader", leader))
        self.rival = _Queue(system, self.extinction, chooser("rival", rival))
        self.arriving: dict[float, list[int]] = defaultdict(list)
        for customer, time in enumerate(arrival.tolist()):
            self.arriving[time].append(customer)
        self.ringing: dict[float, set[int]] = defaultdict(set)
        times, seats = pairs("rings", scenario.rings, ("time", "seat"))
        for time, seat in zip(
            times.tolist(), counts("rings: seat", seats, positive=True), strict=True
        ):
            self.ringing[time].add(int(seat))
        timers = amounts("timers", scenario.timers).tolist()
        self.calendar = sorted(
            {*self.arriving, *self.extinction, *self.ringing, *self.roster, *timers}
        )

    def events(self) -> Iterator[tuple[float, str]]:
        """Apply each event to both queues, and then yield its time and name."""
        both, now, expiring = (self.leader, self.rival), 0.0, set(self.extinction)
        last_steps = ("dispatch", "expiry") if self.system == "start" else ("expiry", "dispatch")
        while self.calendar:
            before, now = now, heapq.heappop(self.calendar)
            for queue in both:
                for customer in queue.serving:
                    queue.attained[customer] += now - before
            while self.calendar and self.calendar[0] == now:
                heapq.heappop(self.calendar)
            # From the last seat to the first, so that a departure moves nobody still to be rung.
            for seat in sorted(self.ringing.get(now, ()), reverse=True):
                for queue in both:
                    queue.serving.sort(key=self.extinction.__getitem__, reverse=self.latest_first)
                    if seat <= len(queue.serving):
                        queue.finish(queue.serving[seat - 1])
                yield now, f"ring {seat}"
            if self.services:
                for queue in both:
                    for customer in [i for i in queue.serving if queue.due[i] <= now]:
                        queue.finish(customer)
                yield now, "completion"
            if now in self.arriving:
                for queue in both:
                    queue.waiting += self.arriving[now]
                yield now, "arrival"
            self.servers = self.roster.get(now, self.servers)
            for step in last_steps:
                if step == "dispatch" and any(map(self._has_choice, both)):
                    self._dispatch(now)
                    yield now, step
                elif step == "expiry" and now in expiring:
                    self.leader.expire(now)
                    self.rival.expire(now)
                    yield now, step

    def _has_choice(self, queue: _Queue) -> bool:
        if self.system == "preempt":
            return bool(queue.waiting or queue.serving)
        return bool(queue.waiting) and len(queue.serving) < self.servers

    def _dispatch(self, now: float) -> None:
        leader, rival = self.leader, self.rival
        if self.system == "preempt":
            for queue in (leader, rival):
                queue.waiting, queue.serving = queue.waiting + queue.serving, []
        starts = min(self.servers - len(rival.serving), len(rival.waiting))
        if self.idling and starts and self.rng.random() < 0.5:
            starts = int(self.rng.random() * starts)
        ours, theirs = len(leader.serving), len(rival.serving)
        starts = self._start(rival, starts, now)
        wanted = self.pace(ours, theirs, starts) if self.pace else self.servers
        self._start(leader, min(wanted, self.servers - ours), now)

    def _start(self, queue: _Queue, most: int, now: float) -> int:
        """Start as many as the queue's policy will, up to `most`, and say how many that was."""
        started = 0
        while started < most and (customer := queue.pick(now)) is not None:
            queue.start(customer)
            started += 1
            if self.services:
                queue.due[customer] = now + self.services[queue.started - 1]
                heapq.heappush(self.calendar, queue.due[customer])
        return started
