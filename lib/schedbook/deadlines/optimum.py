"""The exact value of a policy, or of the best in a class, on one slotted instance.

This file needs nothing outside the standard library. `grids` solves many instances with it.
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from schedbook._core.rules import Asker, Rule
from schedbook._core.scalars import amount, count, fraction, one_of
from schedbook.deadlines import plain

MOST_CUSTOMERS = 14
MOST_SLOTS = 1_000

CLASSES = ("nonidling", "stei", "any")

Chance = Fraction | float
# Rank in priority, extinction time, law of service, and minus the slots of service so far.
Customer = tuple[int, int, int, int]
Group = tuple[Customer, ...]  # Sorted, so that equal states are equal keys.
State = tuple[Group, Group]  # Those waiting, and those who hold a server.
Branch = tuple[Any, int, State]  # Its chance, how many it serves, and the state that it leads to.
# A state, how many more must be served to reach `at_least`, and how many of a grid's are to come.
Node = tuple[State, int, int]
Layer = tuple[dict[Node, list[Node]], dict[State, list[list[Branch]]]]  # Arrivals, then options.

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
    pairs = _pairs(customers)
    if len(pairs) > MOST_CUSTOMERS:
        raise SlottedQueue.too_large(f"{MOST_CUSTOMERS} customers")
    system = plain.system_of(system, preemptive)
    queue = SlottedQueue(pairs, servers, policy, system, p, service, away, horizon)
    return queue.solve(at_least)[0]


class Chooser:
    """A policy's view of given customers, in a queue whose service times are not drawn in advance.

    Attributes
    ----------
    wants
        The facts that the policy asks for.
    rank
        Each customer's place, from the most favoured on. It is empty if no one order will do.
    """

    def __init__(self, policy: str | Rule, customers: Sequence[Sequence[float]]) -> None:
        self._ask = Asker(plain.rule_of(policy), plain.FACTS, plain.WORDS)
        self.wants = set(self._ask.wants)
        if "service" in self.wants:
            visible = ", ".join(fact for fact in plain.FACTS if fact != "service")
            raise ValueError(
                f"policy {self._ask.name} asks for 'service', but may see only: {visible}. "
                "Here no service time is known in advance"
            )
        self._by_age = sorted(range(len(customers)), key=lambda i: customers[i][0])
        self._customers = {
            i: plain.Customer(position, float(customers[i][0]), 0, float(customers[i][1]))
            for position, i in enumerate(self._by_age)
        }
        self.rank: dict[int, int] = {}
        if not self.wants & {"now", "queue_length", "attained"}:
            key = {i: self._ask(plain.facts(one, 0, 0)) for i, one in self._customers.items()}
            if not any(isinstance(answer, str) for answer in key.values()):
                self.rank = {i: place for place, i in enumerate(sorted(key, key=key.__getitem__))}

    def choose(self, attained: Mapping[int, float], free: int, now: float) -> list[list[int]]:
        """Given the service so far of each who waits, list those who start and those who stay."""
        if self.rank:
            ranked = sorted(attained, key=self.rank.__getitem__)
            return [ranked[:free], ranked[free:]]
        for i, received in attained.items():
            self._customers[i].owed = -received  # Its service is unknown, and stands at 0.
        waiting = sorted((self._customers[i] for i in attained), key=lambda one: one.position)
        chosen = plain.choose(self._ask, waiting, free, now)
        return [[self._by_age[one.position] for one in group] for group in (chosen, waiting)]


class SlottedQueue:
    """A slotted queue, solved by backward induction. `expected_served` explains the options."""

    name, most_branches = "customers", 200_000

    def __init__(
        self,
        pairs: Sequence[tuple[int, int]],
        servers: int,
        policy: str | Rule,
        system: str,
        p: Chance | Sequence[Chance] | None,
        service: Mapping[int, Chance] | None,
        away: Mapping[int, int] | None,
        horizon: int | None,
    ) -> None:
        self.servers, self.system = count("servers", servers, least=1), system
        if not callable(policy) and str(policy) not in plain.RULES:
            one_of("policy", policy, plain.POLICIES + CLASSES)
        self.policy = policy if policy in CLASSES else plain.rule_of(policy)
        self.chooser = Chooser(plain.ste if policy in CLASSES else policy, pairs)
        self.away = _checked_away(away, self.servers, system)
        # Serving in a slot counts at its start in one system, and at its end in the others.
        self.lag = int(system != "start")
        self.last_extinction = max(map(sum, pairs), default=0)
        self.horizon = self.last_extinction if horizon is None else count("horizon", horizon)
        self.laws = _laws(p, service, len(pairs))
        self.number: type = Fraction
        # The slots served are counted only if the law or the policy can tell them.
        sees_age = "attained" in self.chooser.wants and system == "preempt"
        self.ageing = int(service is not None or sees_age)
        self.arriving: dict[int, Group] = defaultdict(tuple)
        for (arrival, _), customer in zip(pairs, self._ranked(pairs), strict=True):
            self.arriving[arrival] += (customer,)
        self._ends = functools.cache(self._endings)

    def solve(self, at_least: int | None, sizes: Iterable[int] = (0,)) -> list[Any]:
        """Return the value of the empty queue. On a grid, there is one for each of the `sizes`."""
        target = 0 if at_least is None else count("at_least", at_least)
        roots = [(EMPTY, target, size) for size in sizes]
        layers, leaves = self._unfold(roots)
        value = {node: self.number(at_least is not None and node[1] == 0) for node in leaves}
        for joinings, options in reversed(layers):
            joined = {
                node: self.best([_worth(node, one, value, at_least) for one in options[node[0]]])
                for node in set().union(*joinings.values())
            }
            value = {node: self.gather([joined[to] for to in joinings[node]]) for node in joinings}
        return [value[root] for root in roots]

    def batches(self, slot: int, coming: int) -> Iterable[tuple[Group, int]]:
        """List who may arrive in this slot, each time with how many of a grid's are left."""
        return [(self.arriving.get(slot, ()), 0)]

    def gather(self, values: list[Any]) -> Any:
        """Make one value of those that follow the `batches`."""
        return values[0]

    def best(self, values: list[Any]) -> Any:
        """Make one value of those that follow the policy's options."""
        return max(values)

    @classmethod
    def too_large(cls, limit: str) -> ValueError:
        return ValueError(f"{cls.name} is too large for the exact solver, whose limit is {limit}")

    def _unfold(self, roots: list[Node]) -> tuple[list[Layer], set[Node]]:
        """Find every node that can be reached, slot by slot, before doing any arithmetic."""
        layers: list[Layer] = []
        nodes, slot, size = set(roots), 0, 0
        while True:
            later = [time for time in self.arriving if time >= slot]
            if all(state == EMPTY for state, _, _ in nodes):
                slot = min(later, default=slot)
            # Those in service matter only if they can still count, or can block someone.
            live = later or any(state[0] or (self.lag and state[1]) for state, _, _ in nodes)
            if not (live and slot + self.lag <= self.horizon) and not any(n[2] for n in nodes):
                return layers, nodes
            if len(layers) == MOST_SLOTS:
                raise self.too_large(f"{MOST_SLOTS:,} slots")
            joinings = {node: self._joinings(slot, node) for node in nodes}
            options: dict[State, list[list[Branch]]] = {}
            nodes = set()
            for state, need, coming in set().union(*joinings.values()):
                if state not in options:
                    options[state] = []
                    for branches in self._options(slot, state):
                        options[state].append(branches)
                        if (size := size + len(branches)) > self.most_branches:
                            raise self.too_large(f"{self.most_branches:,} branches")
                for branches in options[state]:
                    nodes.update([(to, max(need - n, 0), coming) for _, n, to in branches])
            layers.append((joinings, options))
            slot += 1

    def _joinings(self, slot: int, node: Node) -> list[Node]:
        """List what a node may become once the customers of this slot have joined it."""
        (waiting, holding), need, coming = node
        return [
            ((tuple(sorted(waiting + self._alive(batch, slot))), holding), need, left)
            for batch, left in self.batches(slot, coming)
        ]

    def _options(self, slot: int, state: State) -> Iterator[list[Branch]]:
        """Yield the branches that follow each choice open to the policy."""
        waiting, holding = state
        counts = slot + self.lag <= self.horizon
        free = self.servers - self.away.get(slot, 0) - len(holding)
        for chosen, left in self._choices(slot, waiting, free):
            rest, branches = self._alive(left, slot + 1), list[Branch]()
            if self.system != "preempt":  # Forget what no longer matters, so that states coincide.
                chosen = tuple([(0, end * self.lag, law, age) for _, end, law, age in chosen])
            for chance, finished, unfinished in self._ends(slot, holding + chosen):
                served = (finished if self.lag else len(chosen)) if counts else 0
                if self.system == "preempt":
                    branches.append((chance, served, (tuple(sorted(rest + unfinished)), ())))
                else:
                    branches.append((chance, served, (rest, unfinished)))
            yield branches

    def _choices(self, slot: int, waiting: Group, free: int) -> Iterable[tuple[Group, Group]]:
        """List each choice open to the policy: those who start, and those left waiting."""
        if not self.chooser.rank and waiting:
            named = {customer[0]: customer for customer in waiting}
            groups = self.chooser.choose({i: -age for i, _, _, age in waiting}, free, slot)
            starting, staying = (tuple(named[i] for i in sorted(group)) for group in groups)
            return [(starting, staying)]
        most = min(free, len(waiting))
        sizes = range(most + 1) if self.policy in ("stei", "any") else [most]
        if self.policy not in ("nonidling", "any"):
            return [(waiting[:size], waiting[size:]) for size in sizes]
        splits: dict[Group, Group] = {}
        for size in sizes:
            # The subsets of one size, and their complements, come in opposite orders.
            others = reversed(list(itertools.combinations(waiting, len(waiting) - size)))
            splits.update(zip(itertools.combinations(waiting, size), others, strict=True))
        return splits.items()

    def _endings(self, slot: int, running: Group) -> list[tuple[Any, int, Group]]:
        """List each way the slot can end: its chance, how many finish, and who carries on."""
        if not running:
            return [(1, 0, ())]
        rank, extinction, law, age = running[-1]
        older = ((rank, extinction, law, age - self.ageing),)
        stays = self._alive(older, slot + 1) if self.lag else older
        chance = self.laws[law][min(-age, len(self.laws[law]) - 1)]
        ways: dict[tuple[int, Group], Any] = defaultdict(int)
        for weight, finished, others in self._ends(slot, running[:-1]):
            ways[finished + 1, others] += weight * chance
            ways[finished, tuple(sorted(others + stays))] += weight * (1 - chance)
        return [(weight, *way) for way, weight in ways.items() if weight]

    def _alive(self, customers: Group, slot: int) -> Group:
        return tuple([customer for customer in customers if customer[1] >= slot + self.lag])

    def _ranked(self, pairs: Sequence[tuple[int, int]]) -> list[Customer]:
        kinds = [(sum(pair), self.laws.index(self.laws[i]), 0) for i, pair in enumerate(pairs)]
        if not self.chooser.rank:  # The policy must be able to tell them apart.
            return [(i, *kind) for i, kind in enumerate(kinds)]
        # Neighbours who are alike share a rank. Sorting then puts the one served longer first,
        # which is right if the tie went to the earlier arrival, or if service is memoryless.
        merge = self.policy in (plain.ste, plain.ldf, *CLASSES) or not self.ageing
        alike = itertools.groupby(self.chooser.rank, lambda i: kinds[i] if merge else i)
        ranks = {i: rank for rank, (_, group) in enumerate(alike) for i in group}
        return [(ranks[i], *kind) for i, kind in enumerate(kinds)]


def _worth(node: Node, branches: list[Branch], value: dict[Node, Any], at_least: int | None) -> Any:
    """The mean, over the branches that follow one choice, of the next slot's `value`."""
    (_, need, coming), total = node, 0
    for chance, served, state in branches:
        later = value[state, max(need - served, 0), coming]
        total += chance * (later + served if served and at_least is None else later)
    return total


def _laws(p: Any, service: Any, customers: int) -> list[list[Any]]:
    """Return each customer's chance of finishing in its first slot, its second, and so on.

    The last chance holds from then on.
    """
    if (p is None) == (service is None):
        raise ValueError("give exactly one of p and service")
    if service is None:
        if isinstance(p, str) or not isinstance(p, Iterable):
            return [[_chance("p", p)]] * customers
        own = [[_chance(f"p[{i}]", chance)] for i, chance in enumerate(p)]
        if len(own) != customers:
            raise ValueError(f"p has {len(own)} entries, but customers has {customers}")
        return own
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
    masses = [law.get(length, Fraction(0)) for length in range(max(law), 0, -1)]
    hazards = [mass / tail for mass, tail in zip(masses, itertools.accumulate(masses), strict=True)]
    return [hazards[::-1]] * customers


def _chance(name: str, value: Any) -> Fraction:
    if amount(name, value, positive=True) > 1:
        raise ValueError(f"{name} is {value!r}, but must be at most 1")
    return fraction(value)


def _pairs(customers: Any) -> list[tuple[int, int]]:
    try:
        rows = customers.to_numpy() if hasattr(customers, "to_numpy") else customers
        pairs = [(float(arrival), float(deadline)) for arrival, deadline in rows]
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            f"customers must be a list of (arrival, deadline) pairs: {error}"
        ) from None
    return [
        (count(f"customers: arrival[{i}]", arrival), count(f"customers: deadline[{i}]", deadline))
        for i, (arrival, deadline) in enumerate(pairs)
    ]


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
