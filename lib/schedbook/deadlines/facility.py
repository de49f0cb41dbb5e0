"""A checked set of servers and rules, which runs customers in a kernel or in `plain`."""

from collections.abc import Callable, Iterable, Iterator
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core.compiled import compiled
from schedbook._core.inputs import Floats, amount, count
from schedbook._core.keys import as_floats
from schedbook._core.rules import Asker, Rule
from schedbook.deadlines import extras, plain
from schedbook.deadlines._kernels import loops
from schedbook.deadlines.outcome import Outcome
from schedbook.deadlines.vacations import duty_roster, pairs
from schedbook.deadlines.workloads import Customers

MOST_SERVERS = 10**7

# Up to this many customers, a kernel runs as Python. That costs less than a millisecond, and
# loading Numba costs a second.
SMALL = 32

FIXED_FACTS = ("position", "arrival", "deadline", "extinction", "service")


class Facility:
    """The servers for so many `customers` in all. `replay` explains the options."""

    def __init__(
        self,
        customers: int,
        servers: int,
        policy: str | Rule,
        system: str,
        reserve: int,
        urgent: float,
        vacations: ArrayLike,
        tick: float,
    ) -> None:
        servers, reserve = count("servers", servers, least=1), count("reserve", reserve)
        if servers > MOST_SERVERS:
            raise ValueError(f"servers is {servers:,}, but the limit is {MOST_SERVERS:,}")
        if reserve > servers:
            raise ValueError(f"reserve is {reserve}, but servers is only {servers}")
        if reserve and system in ("preempt", "unaware"):
            raise ValueError(f"reserve is {reserve}, but must be 0 in the {system} system")
        self.servers, self.system = servers, system
        self.load: Callable[..., Any] = compiled if customers > SMALL else lambda loop: loop
        self.tick = amount("tick", tick, positive=True, infinite=True)
        self.urgent = amount("urgent", urgent, infinite=True)
        self.reserve = reserve if self.urgent < inf else 0  # Else everyone is urgent.
        self.vacations = np.column_stack(pairs("vacations", vacations, ("from", "to")))
        self.roster = duty_roster(self.vacations, servers, system)

        self.policy = plain.rule_of(policy)
        self.ask = Asker(self.policy, plain.FACTS, plain.WORDS)
        self.threshold = None  # That of adaptive LIFO.
        adaptive = getattr(self.policy, "func", self.policy) is plain.adaptive_lifo
        if adaptive and self.ask.defaults.keys() == {"threshold"} and len(self.ask.wants) == 2:
            self.threshold = amount("threshold", self.ask.defaults["threshold"], infinite=True)
        self.fixed = set(self.ask.wants) <= set(FIXED_FACTS)  # No key changes with time.
        self.built_in = any(self.policy is plain.RULES[name] for name in plain.POLICIES)
        self.has_kernel = self.fixed or (self.threshold is not None and system == "unaware")

        # What the kernels keep from one block of customers to the next.
        self.now, self.free = 0.0, np.zeros(servers)
        self.spare = np.zeros(servers - self.reserve if self.reserve else 0)
        if self.reserve == servers:
            self.spare = np.array([inf])

    def in_plain(self, blocks: Iterable[Customers]) -> Iterator[plain.Customer]:
        """Run blocks of customers under any rule, and yield each customer as it goes."""
        rows = (row for block in blocks for row in zip(*map(np.ndarray.tolist, block), strict=True))
        customers = (plain.Customer(position, *row) for position, row in enumerate(rows))
        options = self.reserve, self.urgent, self.vacations.tolist(), self.tick
        steps = extras.varied(plain.choose, plain.next_event, self.system, *options)
        return plain.run(customers, self.policy, self.system, self.servers, *steps)

    def answers(self, customers: Customers, first: int = 0) -> list[Any]:
        """Ask a reader's own fixed rule about each customer. The first has the position `first`."""
        if self.built_in or not self.fixed:
            return []
        arrival, service, deadline = customers
        position = np.arange(first, first + len(arrival))
        seen = position, arrival, deadline, arrival + deadline, service
        shown = {"position", "arrival", *self.ask.wants}
        columns = zip(FIXED_FACTS, seen, strict=True)
        return self.ask.about_all({name: one.tolist() for name, one in columns if name in shown})

    def in_kernel(
        self, customers: Customers, answers: list[Any], until: float = inf, record: bool = False
    ) -> Outcome:
        """Run customers, in order of arrival, from where the last call stopped up to `until`."""
        arrival, service, deadline = customers
        patience = np.full(len(arrival), inf) if self.system == "unaware" else deadline
        span, self.now, aborts = (self.now, until), until, self.system == "end"
        # One array, as fresh memory costs more than FCFS does. The outcome owns its arrivals.
        start, departure, came = np.empty((3, len(arrival)))
        run = came, service, start, departure
        if self.policy is plain.fcfs and self.system != "preempt" and not self.reserve:
            self.load(loops.serve_oldest)(run, arrival, patience, aborts, self.free)
        elif self.threshold is not None:
            came[:], start[:], departure[:] = arrival, np.nan, inf
            self.load(loops.serve_either_end)(run, self.threshold, self.free, *span)
        else:
            came[:], start[:], departure[:] = arrival, np.nan, arrival + patience
            key, waits = self._keys(arrival + deadline, answers)
            if self.system == "preempt":
                # All servers go off duty at `until`, which brings `owed` up to date.
                shifts, on_duty = self.roster
                roster = np.append(shifts.clip(span[0]), [until, inf]), np.append(on_duty, 0)
                owed, spells = self.load(loops.serve_preemptively)(run, key, *roster, record)
            else:
                servers = self.free, self.spare, self.urgent
                self.load(loops.serve_by_priority)(run, key, aborts, *servers, *span)
            departure[waits] = arrival[waits] + patience[waits]
        if self.system == "preempt":
            kept = np.reshape(spells, (-1, 3)) if record else None
            return Outcome(owed == 0, start, departure, came, service - owed, kept)
        if self.system == "start":
            return Outcome(start >= 0, start, departure, came)
        return Outcome(start + service <= arrival + deadline, start, departure, came)

    def _keys(self, extinction: Floats, answers: list[Any]) -> tuple[Floats, Any]:
        """Return the keys, with NaN for a word, and whose word was "wait".

        A kernel drops both kinds. That changes only the departure of those who wait for good.
        """
        if self.built_in:
            by_position = self.policy in (plain.fcfs, plain.lcfs)
            return self.policy(np.arange(float(len(extinction))) if by_position else extinction), []
        key, said = np.full(len(answers), np.nan), np.fromiter(answers, object)
        waits = said == "wait"
        willing = ~waits & (said != "drop")
        key[willing] = as_floats(said[willing].tolist())
        return key, waits
