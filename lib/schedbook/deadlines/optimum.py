"""The exact value of a policy, or of the best in a class, on one slotted instance.

This file needs nothing outside the standard library. `grids` solves many instances with it.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from schedbook._core.rules import Asker, Rule
from schedbook._core.scalars import amount, count, fraction, one_of
from schedbook.deadlines import plain

MOST_CUSTOMERS = 14
MOST_SLOTS = 1_000
MOST_BRANCHES = 200_000

CLASSES = ("nonidling", "stei", "any")

Chance = Fraction | float
Customer = tuple[int, int, int]  # Rank in priority, extinction time, phase of service.
Group = tuple[Customer, ...]  # Sorted, so that equal states are equal keys.
State = tuple[Group, Group]  # Those waiting, and those who hold a server.
Branch = tuple[Any, int, State]  # Its chance, how many it serves, and the state that it leads to.
Node = tuple[State, int]  # A state, and how many more must be served to reach `at_least`.
Layer = dict[Node, list[list[tuple[Fraction, int, Node]]]]

EMPTY: State = (), ()


def expected_served(
    customers: Iterable[Sequence[int]],
    *,
    servers: int,
    p: Chance | Sequence[Chance] | None = None,
    policy: str | Rule,
    system: str | None = None,
    preemptive: bool | None = None,
    away: Mapping[int, int] | None = None,
    service: Mapping[int, Chance] | None = None,
    horizon: int | None = None,
    at_least: int | None = None,
) -> Fraction:
    """Return the expected number served in the slotted queue, as an exact fraction.

    Parameters
    ----------
    customers
        Pairs of whole numbers: arrival, and deadline relative to arrival.
    servers, system, preemptive
        As in `replay`.
    p
        The chance that a customer in service finishes at the end of a slot: one number, or one
        per customer.
    policy
        A policy or a rule of your own, as in `replay` with ``tick=1``, except that it may not ask
        for ``service``. Or a class, whose optimum is returned:
        ``"nonidling"`` leaves no server idle while someone waits, ``"stei"`` starts any number of
        the most urgent customers, and ``"any"`` may do anything. The optimiser knows all arrivals
        and vacations in advance, but no service time.
    away
        Maps a slot to the number of servers on vacation in it. It needs ``"preempt"``.
    service
        In place of `p`, any law of service as ``{length: chance}``.
    horizon
        Count only those served by this time.
    at_least
        Return the chance of serving at least this many, in place of the mean.

    Notes
    -----
    The limits are 14 customers, 1,000 slots with someone present, and 200,000 branches in the
    decision tree once equal states are merged. An instance past them raises ValueError.

    Examples
    --------
    Standing idle for the first slot beats STE here:

    >>> options = {"servers": 1, "p": Fraction(1, 2), "system": "start"}
    >>> expected_served([(0, 3), (1, 0)], policy="ste", **options)
    Fraction(3, 2)
    >>> expected_served([(0, 3), (1, 0)], policy="any", **options)
    Fraction(7, 4)
    """
    arrival, deadline = _columns(customers)
    if len(arrival) > MOST_CUSTOMERS:
        raise _too_large(f"{MOST_CUSTOMERS} customers")
    queue = SlottedQueue(
        arrival,
        deadline,
        servers=servers,
        policy=policy,
        system=plain.system_of(system, preemptive),
        p=p,
        service=service,
        away=away,
        horizon=horizon,
    )
    target = 0 if at_least is None else count("at_least", at_least)
    layers, leaves = _unfold(queue, arrival, target)
    value = {node: Fraction(at_least is not None and node[1] == 0) for node in leaves}
    per_customer = int(at_least is None)
    for layer in reversed(layers):
        value = {
            node: max(
                sum(
                    (chance * (per_customer * n + value[to]) for chance, n, to in branches),
                    Fraction(0),
                )
                for branches in options
            )
            for node, options in layer.items()
        }
    return value[EMPTY, target]


def _unfold(
    queue: "SlottedQueue", arrival: list[int], target: int
) -> tuple[list[Layer], set[Node]]:
    """Find every state that can be reached, slot by slot, before doing any arithmetic."""
    arriving = defaultdict(list)
    for time, customer in zip(arrival, queue.customers, strict=True):
        arriving[time].append(customer)
    layers: list[Layer] = []
    nodes, slot, size = {(EMPTY, target)}, 0, 0
    while True:
        coming = [time for time in arriving if time >= slot]
        if all(state == EMPTY for state, _ in nodes):
            slot = min(coming, default=slot)
        # Those in service matter only if they can still count, or can block someone.
        live = coming or any(state[0] or (queue.lag and state[1]) for state, _ in nodes)
        if not live or slot + queue.lag > queue.horizon:
            return layers, nodes
        if len(layers) == MOST_SLOTS:
            raise _too_large(f"{MOST_SLOTS:,} slots")
        layer: Layer = {}
        for state, need in nodes:
            options = layer[state, need] = []
            for branches in queue.options(slot, queue.join(slot, state, arriving.get(slot, ()))):
                options.append([(chance, n, (to, max(need - n, 0))) for chance, n, to in branches])
                size += len(branches)
                if size > MOST_BRANCHES:
                    raise _too_large(f"{MOST_BRANCHES:,} branches")
        layers.append(layer)
        nodes = {to for options in layer.values() for branches in options for *_, to in branches}
        slot += 1


def _too_large(limit: str) -> ValueError:
    return ValueError(f"customers is too large for the exact solver, whose limit is {limit}")


class Chooser:
    """A policy's view of given customers, in a queue whose service times are not drawn in advance.

    Attributes
    ----------
    wants
        The facts that the policy asks for.
    order
        The customers from the most favoured to the least, or None if no one order describes it.
    """

    def __init__(
        self, policy: str | Rule, arrival: Sequence[float], deadline: Sequence[float]
    ) -> None:
        self._ask = Asker(plain.rule_of(policy), plain.FACTS, plain.WORDS)
        self.wants = set(self._ask.wants)
        if "service" in self.wants:
            visible = ", ".join(fact for fact in plain.FACTS if fact != "service")
            raise ValueError(
                f"policy {self._ask.name} asks for 'service', but may see only: {visible}. "
                "Here no service time is known in advance"
            )
        self._by_age = sorted(range(len(arrival)), key=arrival.__getitem__)
        self._customers = {
            i: plain.Customer(position, float(arrival[i]), 0, float(deadline[i]))
            for position, i in enumerate(self._by_age)
        }
        self.order: list[int] | None = None
        if not self.wants & {"now", "queue_length", "attained"}:
            key = {i: self._ask(plain.facts(one, 0, 0)) for i, one in self._customers.items()}
            if not any(isinstance(answer, str) for answer in key.values()):
                self.order = sorted(self._by_age, key=key.__getitem__)

    def choose(self, attained: Mapping[int, float], free: int, now: float) -> list[list[int]]:
        """Given the service so far of each who waits, list those who start and those who stay."""
        for i, received in attained.items():
            self._customers[i].owed = -received  # Its service is unknown, and stands at 0.
        waiting = sorted((self._customers[i] for i in attained), key=lambda one: one.position)
        chosen = plain.choose(self._ask, waiting, free, now)
        return [[self._by_age[one.position] for one in group] for group in (chosen, waiting)]


class SlottedQueue:
    """The rules of a slotted queue for given customers. `expected_served` explains the options."""

    def __init__(
        self,
        arrival: Sequence[int],
        deadline: Sequence[int],
        *,
        servers: int,
        policy: str | Rule,
        system: str,
        p: Chance | Sequence[Chance] | None,
        service: Mapping[int, Chance] | None,
        away: Mapping[int, int] | None,
        horizon: int | None,
    ) -> None:
        self.servers = count("servers", servers, least=1)
        self.system = plain.system_of(system)
        if not callable(policy) and str(policy) not in plain.RULES:
            one_of("policy", policy, plain.POLICIES + CLASSES)
        self.policy = policy if policy in CLASSES else plain.rule_of(policy)
        self.chooser = Chooser(plain.ste if policy in CLASSES else policy, arrival, deadline)
        self.away = _checked_away(away, self.servers, system)
        # Serving in a slot counts at its start in one system, and at its end in the others.
        self.lag = int(system != "start")
        extinction = [int(a + d) for a, d in zip(arrival, deadline, strict=True)]
        self.last_slot = max(extinction, default=0) - self.lag
        self.horizon = self.last_slot + self.lag if horizon is None else count("horizon", horizon)
        self.chances: list[Any]
        self.chances, phases = _phases(p, service, len(arrival))
        self.ageing = int(service is not None)
        if "attained" in self.chooser.wants and system == "preempt" and not self.ageing:
            # The chances forget the slots served, but the policy does not. So phases count them.
            self.chances = [chance for chance in self.chances for _ in range(MOST_SLOTS + 1)]
            phases = [phase * (MOST_SLOTS + 1) + MOST_SLOTS for phase in phases]
            self.ageing = 1
        self.customers = self._ranked(extinction, phases)
        self._endings: dict[tuple[int, Group], list[tuple[Any, int, Group]]] = {}

    def join(self, slot: int, state: State, newcomers: Iterable[Customer]) -> State:
        """Add the customers who arrive in this slot."""
        return tuple(sorted(state[0] + self._alive(newcomers, slot))), state[1]

    def options(self, slot: int, state: State) -> Iterable[list[Branch]]:
        """Yield the branches that follow each choice open to the policy."""
        waiting, holding = state
        counts = slot + self.lag <= self.horizon
        free = self.servers - self.away.get(slot, 0) - len(holding)
        for chosen, left in self._splits(slot, waiting, free):
            rest = self._alive(left, slot + 1)
            branches = []
            for chance, finished, unfinished in self._ends(slot, holding + self._seated(chosen)):
                served = (finished if self.lag else len(chosen)) if counts else 0
                if self.system == "preempt":
                    branches.append((chance, served, (tuple(sorted(rest + unfinished)), EMPTY[1])))
                else:
                    branches.append((chance, served, (rest, unfinished)))
            yield branches

    def _splits(
        self, slot: int, waiting: Group, free: int
    ) -> Iterable[tuple[Group, list[Customer]]]:
        """Yield each choice open to the policy: those who start, and those left waiting."""
        if self.chooser.order is None:
            named = {customer[0]: customer for customer in waiting}
            attained = {i: self.customers[i][2] - phase for i, _, phase in waiting}
            starting, staying = map(sorted, self.chooser.choose(attained, free, slot))
            yield tuple(named[i] for i in starting), [named[i] for i in staying]
            return
        for chosen in self._choices(waiting, free):
            left = list(waiting)
            for customer in chosen:
                left.remove(customer)
            yield chosen, left

    def _choices(self, waiting: Group, free: int) -> Iterable[Group]:
        most = min(free, len(waiting))
        sizes = range(most + 1) if self.policy in ("stei", "any") else [most]
        if self.policy in ("nonidling", "any"):
            subsets = (itertools.combinations(waiting, size) for size in sizes)
            return dict.fromkeys(itertools.chain.from_iterable(subsets))
        return [waiting[:size] for size in sizes]

    def _seated(self, chosen: Group) -> Group:
        """Forget what no longer matters about those who start, so that more states coincide."""
        if self.system == "preempt":
            return chosen
        return tuple((0, extinction * self.lag, phase) for _, extinction, phase in chosen)

    def _ends(self, slot: int, running: Group) -> list[tuple[Any, int, Group]]:
        """List each way the slot can end: its chance, how many finish, and who carries on."""
        if (slot, running) not in self._endings:
            ways: dict[tuple[int, Group], Any] = {(0, ()): 1}
            for rank, extinction, phase in running:
                older = ((rank, extinction, phase - self.ageing),)
                stays = self._alive(older, slot + 1) if self.lag else older
                chance, earlier, ways = self.chances[phase], ways, defaultdict(int)
                for (finished, others), weight in earlier.items():
                    if chance > 0:
                        ways[finished + 1, others] += weight * chance
                    if chance < 1:
                        ways[finished, tuple(sorted(others + stays))] += weight * (1 - chance)
            self._endings[slot, running] = [(weight, *way) for way, weight in ways.items()]
        return self._endings[slot, running]

    def _alive(self, customers: Iterable[Customer], slot: int) -> Group:
        return tuple([customer for customer in customers if customer[1] >= slot + self.lag])

    def _ranked(self, extinction: list[int], phases: list[int]) -> list[Customer]:
        if (order := self.chooser.order) is None:  # The policy must be able to tell them apart.
            return list(zip(range(len(phases)), extinction, phases, strict=True))
        # Neighbours who are alike share a rank. Sorting then puts the one served longer first,
        # which is right if the tie went to the earlier arrival, or if service is memoryless.
        merge = self.policy in (plain.ste, plain.ldf, *CLASSES) or not self.ageing
        alike = itertools.groupby(order, lambda i: (extinction[i], phases[i]) if merge else i)
        ranks = {i: rank for rank, (_, group) in enumerate(alike) for i in group}
        return [(ranks[i], extinction[i], phases[i]) for i in range(len(order))]


def _phases(p: Any, service: Any, customers: int) -> tuple[list[Fraction], list[int]]:
    """Return the chance of finishing in each phase, and each customer's first phase."""
    if (p is None) == (service is None):
        raise ValueError("give exactly one of p and service")
    if service is None:
        if isinstance(p, str) or not isinstance(p, Iterable):
            return [_chance("p", p)], [0] * customers
        own = [_chance(f"p[{i}]", chance) for i, chance in enumerate(p)]
        if len(own) != customers:
            raise ValueError(f"p has {len(own)} entries, but customers has {customers}")
        distinct = list(dict.fromkeys(own))
        return distinct, [distinct.index(chance) for chance in own]
    if not isinstance(service, Mapping):
        raise ValueError(f"service is {service!r}, but must map lengths to their chances")
    law = {
        count("a length in service", length, least=1): _chance(f"service[{length}]", chance)
        for length, chance in service.items()
    }
    # Floats may miss by rounding. The hazards below scale the chances to add up to 1.
    rounded = any(isinstance(chance, float) for chance in service.values())
    if abs(sum(law.values(), Fraction(-1))) > 1e-12 * rounded:
        raise ValueError(f"the chances in service add up to {sum(law.values())}, not to 1")
    if max(law) > 1000:
        raise ValueError(f"service has a length of {max(law):,}, but the limit is 1,000 slots")
    # Phases count down to 0, the last slot of the longest service.
    masses = [law.get(length, Fraction(0)) for length in range(max(law), 0, -1)]
    hazards = [mass / tail for mass, tail in zip(masses, itertools.accumulate(masses), strict=True)]
    return hazards, [len(hazards) - 1] * customers


def _chance(name: str, value: Any) -> Fraction:
    if amount(name, value, positive=True) > 1:
        raise ValueError(f"{name} is {value!r}, but must be at most 1")
    return fraction(value)


def _columns(customers: Any) -> tuple[list[int], list[int]]:
    try:
        rows = customers.to_numpy() if hasattr(customers, "to_numpy") else customers
        pairs = [(float(arrival), float(deadline)) for arrival, deadline in rows]
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            f"customers must be a list of (arrival, deadline) pairs: {error}"
        ) from None
    return (
        [count(f"customers: arrival[{i}]", pair[0]) for i, pair in enumerate(pairs)],
        [count(f"customers: deadline[{i}]", pair[1]) for i, pair in enumerate(pairs)],
    )


def _checked_away(away: Any, servers: int, system: str) -> dict[int, int]:
    if away is None:
        return {}
    if not isinstance(away, Mapping):
        raise ValueError(f"away is {away!r}, but must map slots to numbers of servers")
    plan = {count("a slot in away", slot): count(f"away[{slot}]", n) for slot, n in away.items()}
    for slot, absent in plan.items():
        if absent > servers:
            raise ValueError(f"away[{slot}] is {absent}, but servers is {servers}")
        if absent and system != "preempt":
            raise ValueError(f"away needs the preempt system, but system is {system!r}")
    return plan
