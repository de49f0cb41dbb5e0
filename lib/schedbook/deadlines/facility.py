"""The options of a run, checked."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core.inputs import Floats, amount, count
from schedbook._core.rules import Asker, Rule
from schedbook.deadlines import plain
from schedbook.deadlines.vacations import duty_roster, pairs

MOST_SERVERS = 10**7

FIXED_FACTS = ("position", "arrival", "deadline", "extinction", "service")


class Facility:
    """The servers and the rules that they follow. `replay` explains the options."""

    def __init__(
        self,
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
        self.tick = amount("tick", tick, positive=True, infinite=True)
        self.urgent = amount("urgent", urgent, infinite=True)
        self.reserve = reserve if self.urgent < math.inf else 0  # Else everyone is urgent.
        self.vacations = np.column_stack(pairs("vacations", vacations, ("from", "to")))
        self.roster = duty_roster(self.vacations, servers)
        if len(self.roster[0]) > 1 and system != "preempt":
            raise ValueError(f"vacations need the preempt system, but system is {system!r}")

        self.policy = plain.rule_of(policy)
        self.ask = Asker(self.policy, plain.FACTS, plain.WORDS)
        self.fixed = set(self.ask.wants) <= set(FIXED_FACTS)  # No key changes with time.
        self.built_in = any(self.policy is plain.RULES[name] for name in plain.POLICIES)
        self.threshold = None  # That of adaptive LIFO.
        adaptive = getattr(self.policy, "func", self.policy) is plain.adaptive_lifo
        if adaptive and self.ask.defaults.keys() == {"threshold"} and len(self.ask.wants) == 2:
            self.threshold = amount("threshold", self.ask.defaults["threshold"], infinite=True)
        self.has_kernel = self.fixed or (self.threshold is not None and system == "unaware")

    def answers(
        self, arrival: Floats, service: Floats, deadline: Floats, first: int = 0
    ) -> list[Any]:
        """Read a fixed rule once for each customer. The first has the position `first`."""
        position = np.arange(first, first + len(arrival))
        seen = position, arrival, deadline, arrival + deadline, service
        shown = {"position", "arrival", *self.ask.wants}
        columns = zip(FIXED_FACTS, seen, strict=True)
        return self.ask.about_all({name: one.tolist() for name, one in columns if name in shown})

    def patience(self, deadline: Floats) -> Floats:
        """How long each customer is kept in the queue."""
        return np.full(len(deadline), np.inf) if self.system == "unaware" else deadline
