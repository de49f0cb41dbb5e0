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

RANDOM_RIVALS = ("random", "idling")
SEATINGS = ("earliest", "latest")

Pace = Callable[[int, int, int], int]
PACES: dict[str, Pace | None] = {"eager": None, "matched": matched, "printed": printed}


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
    system, rng = system_of(system, preemptive), generator_from(seed)
    seating = seating or ("earliest" if system == "preempt" else "latest")
    path = _Path(scenario, system, one_of("seating", seating, SEATINGS))
    emulator = pace if callable(pace) else PACES[one_of("pace", pace, PACES)]
    ours, theirs = _Queue(path, "leader", leader, rng), _Queue(path, "rival", rival, rng)
    empty = Snapshot((), (), 0)
    moments = [Moment(0.0, "empty", empty, empty, True)]
    for time, event in path.events(ours, theirs, emulator):
        ahead, behind = ours.snapshot(), theirs.snapshot()
        if (ahead, behind) != (moments[-1].leader, moments[-1].rival):
            moments.append(Moment(time, event, ahead, behind, invariant(system, ahead, behind)))
    return Coupling(moments)


class _Path:
    """A checked scenario, as the calendar of instants that drives both queues."""

    def __init__(self, scenario: Scenario, system: str, seating: str) -> None:
        self.system, self.latest_first = system, seating == "latest"
        arrival, deadline = pairs("customers", scenario.customers, ("arrival", "deadline"))
        self.customers = list(zip(arrival.tolist(), deadline.tolist(), strict=True))
        self.extinction: list[float] = (arrival + deadline).tolist()
        self.services = amounts("services", scenario.services, positive=True).tolist()
        if self.services and (system != "start" or scenario.rings):
            raise ValueError("services need the start system, and a scenario with no rings")
        if 0 < (given := len(self.services)) < len(arrival):
            raise ValueError(f"services has {given} entries, too few for the customers")
        self.servers = count("servers", scenario.servers, least=1)
        shifts, on_duty = duty_roster(scenario.vacations, self.servers, system)
        self.roster = dict(zip(shifts.tolist(), on_duty.tolist(), strict=True))
        self.arriving: dict[float, list[int]] = defaultdict(list)
        for customer, time in enumerate(arrival.tolist()):
            self.arriving[time].append(customer)
        self.ringing: dict[float, set[int]] = defaultdict(set)
        times, seats = pairs("rings", scenario.rings, ("time", "seat"))
        rung = counts("rings: seat", seats, positive=True)
        for time, seat in zip(times.tolist(), rung.tolist(), strict=True):
            self.ringing[time].add(seat)
        others = *self.extinction, *amounts("timers", scenario.timers).tolist()
        self.calendar = sorted({*self.arriving, *self.ringing, *self.roster, *others})

    def events(
        self, leader: "_Queue", rival: "_Queue", pace: Pace | None
    ) -> Iterator[tuple[float, str]]:
        """Apply each event to both queues, and then yield its time and name."""
        both, now, expiring = (leader, rival), 0.0, set(self.extinction)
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
                    queue.finish(queue.serving[seat - 1 : seat])
                yield now, f"ring {seat}"
            if self.services:
                for queue in both:
                    queue.finish([i for i in queue.serving if queue.due[i] <= now])
                yield now, "completion"
            if now in self.arriving:
                for queue in both:
                    queue.waiting += self.arriving[now]
                yield now, "arrival"
            self.servers = self.roster.get(now, self.servers)
            for step in last_steps:
                if step == "expiry" and now in expiring:
                    leader.expire(now)
                    rival.expire(now)
                    yield now, step
                elif step == "dispatch" and (leader.has_choice() or rival.has_choice()):
                    for queue in both if self.system == "preempt" else ():
                        queue.waiting, queue.serving = queue.waiting + queue.serving, []
                    ours, theirs = len(leader.serving), len(rival.serving)
                    starts = rival.start(self.servers, now)
                    leader.start(pace(ours, theirs, starts) if pace else self.servers, now)
                    yield now, step


class _Queue:
    """One of the two queues. It holds customers by their position in the scenario."""

    def __init__(
        self, path: _Path, role: str, policy: str | Rule, rng: np.random.Generator
    ) -> None:
        self.path, self.rng, self.idling = path, rng, policy == "idling"
        self.chooser = None  # It then picks at random.
        if callable(policy) or str(policy) in RULES:
            self.chooser = Chooser(policy, path.customers)
        else:
            one_of(role, policy, POLICIES + RANDOM_RIVALS if role == "rival" else POLICIES)
        self.attained = [0.0] * len(path.customers)
        self.waiting: list[int] = []
        self.serving: list[int] = []
        self.due: dict[int, float] = {}
        self.served = 0

    def snapshot(self) -> Snapshot:
        extinction = self.path.extinction.__getitem__
        waiting = sorted(map(extinction, self.waiting), reverse=True)
        serving = sorted(map(extinction, self.serving), reverse=True)
        return Snapshot(tuple(waiting), tuple(serving), self.served)

    def has_choice(self) -> bool:
        if self.path.system == "preempt":
            return bool(self.waiting or self.serving)
        return bool(self.waiting) and len(self.serving) < self.path.servers

    def start(self, most: int, now: float) -> int:
        """Start as many as the policy will, up to `most`, and say how many that was."""
        most = max(min(most, self.path.servers - len(self.serving), len(self.waiting)), 0)
        if self.idling and most and self.rng.random() < 0.5:
            most = int(self.rng.random() * most)
        if not most:
            return 0
        if self.chooser:
            attained = {i: self.attained[i] for i in self.waiting}
            chosen, self.waiting = self.chooser.choose(attained, most, now)
        else:
            waiting = self.waiting
            chosen = [waiting.pop(int(self.rng.random() * len(waiting))) for _ in range(most)]
        for customer in chosen if self.path.services else ():
            self.due[customer] = now + self.path.services[len(self.due)]
            heapq.heappush(self.path.calendar, self.due[customer])
        self.serving += chosen
        self.served += len(chosen) * (self.path.system == "start")
        return len(chosen)

    def finish(self, customers: list[int]) -> None:
        for customer in customers:
            self.serving.remove(customer)
            self.served += self.path.system != "start"

    def expire(self, now: float) -> None:
        self.waiting = [i for i in self.waiting if self.path.extinction[i] > now]
        if self.path.system != "start":
            self.serving = [i for i in self.serving if self.path.extinction[i] > now]
