"""What `plain` needs beside the model: set-up, and checks on input and on a protocol's answers.

Like `plain`, it uses the standard library alone.
"""

import math
import numbers
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, NoReturn

from schedbook._core.rules import Asker, Facts, Rule
from schedbook._core.scalars import amount, flag, fraction, one_of, same_length

FACTS = ("weight", "position", "active", "here", "neighbours", "tasks", "surplus", "loads",
         "thresholds", "heaviest", "alpha", "chance", "pick", "step", "anywhere")  # fmt: skip
MAX_EDGES = 10**7


class System:
    """Checked input: all that stays the same throughout a run."""

    def __init__(
        self, graph: Any, stacks: Any, rule: Rule, threshold: Any, alpha: Any, lazy: bool
    ) -> None:
        self.protocol, self.alpha = Protocol(rule, FACTS, role="protocol"), alpha
        self.start = [[exact("a weight", w, positive=True) for w in stack] for stack in stacks]
        self.weights = [weight for stack in self.start for weight in stack]
        self.heaviest = max(self.weights, default=1)
        n = len(self.start)
        limits = threshold if isinstance(threshold, Iterable) else [threshold] * n
        self.thresholds = tuple(exact("threshold", limit) for limit in limits)
        same_length(stacks=self.start, threshold=self.thresholds)
        self._near = near = [] if graph is None else neighbour_lists(graph, n)
        self.choices = max(max(map(len, near)) if near else n - 1, 1) * (2 if lazy else 1)
        self.patience = max(1000, 10**7 // (100 + n + len(self.weights)))  # The usual max_rounds.

    def neighbours(self, here: int) -> tuple[int, ...]:
        return self._near[here] if self._near else (*range(here), *range(here + 1, len(self.start)))

    def check_threshold(self) -> None:
        refuse_impossible(Counter(self.weights), Counter(self.thresholds))


class Protocol(Asker):
    """Asks a protocol where one task goes. Any fault names the task."""

    def _checked(self, answer: Any, facts: Facts) -> Any:
        if isinstance(answer, str) and answer == "stay":
            return answer
        if isinstance(answer, bool) or not isinstance(answer, numbers.Integral):
            hint = " (is its `return` missing?)" if answer is None else ""
            self.refuse(facts, f"must return a resource's number or 'stay', not {answer!r}{hint},")
        if answer != facts["here"] and answer not in facts["neighbours"]:
            self.refuse(facts, f"returned {answer}, where no edge leads,")
        return answer

    def refuse(self, facts: Facts, fault: str, cause: Exception | None = None) -> NoReturn:
        task = f"the task at position {facts['position']} on resource {facts['here']}"
        raise ValueError(f"protocol {self.name} {fault} for {task}") from cause


def checked_rule(protocol: Any, rules: Mapping[str, Rule], alpha: Any, lazy: bool) -> Rule:
    """The protocol as a function, given that or its name in `rules`, if the options suit it."""
    rule = protocol if callable(protocol) else rules[one_of("protocol", protocol, rules)]
    if exact("alpha", alpha) < Fraction("1e-100"):
        raise ValueError(f"alpha is {alpha}, but must be at least 1e-100")
    if rule is rules["resource"] and alpha != 1:
        raise ValueError(f"alpha is {alpha}, but must be 1 for protocol resource: try mixed")
    if flag("lazy", lazy) and rule is rules["user"]:
        raise ValueError("lazy is True, but protocol user takes no walk")
    return rule


def refuse_impossible(
    weights: Mapping[Any, int], limits: Mapping[Any, int], unit: Fraction | int = 1
) -> None:
    """Raise ValueError if counting shows that no arrangement is balanced.

    The arguments count the tasks of each weight and the resources with each threshold. Deciding
    the remaining cases is bin packing, so those are left to the limits on a run.
    """
    if not weights:
        return

    def refuse(reason: str, *loads: Any) -> NoReturn:
        shown = (f"{float(load * unit):g}" for load in loads)
        raise ValueError(f"threshold cannot be met: {reason.format(*shown)}")

    highest, resources = max(limits), sum(limits.values())
    if max(weights) > highest:
        refuse("one task weighs {}", max(weights))
    # Every load is a multiple of this.
    grain = Fraction(
        math.gcd(*(w.numerator for w in weights)), math.lcm(*(w.denominator for w in weights))
    )
    total = sum(weight * copies for weight, copies in weights.items())
    room = sum(limit // grain * copies for limit, copies in limits.items()) * grain
    if room < total:
        refuse("the tasks weigh {} in all, and at most {} of that fits", total, room)
    tasks = 0
    for weight in sorted(weights, reverse=True):
        tasks += weights[weight]
        if tasks > (places := highest // weight * resources):
            refuse(f"only {places} tasks of weight {{}} or more fit", weight)


def exact(name: str, value: Any, *, positive: bool = False) -> int | Fraction:
    """Check a number and return what was meant, so that 0.1 and 0.2 just fit a threshold of 0.3.

    >>> exact("epsilon", 0.2), exact("alpha", 1 / 720), exact("threshold", 3.0)
    (Fraction(1, 5), Fraction(1, 720), 3)
    """
    if not (isinstance(value, numbers.Rational) and int(value.numerator) > 0):
        value = amount(name, value, positive=positive)
    meant = fraction(value)
    return meant.numerator if meant.denominator == 1 else meant


def stack_sizes(stacks: Any) -> Any:
    """The number of tasks on each resource."""
    if hasattr(stacks, "sizes"):
        return stacks.sizes
    if not isinstance(stacks, Mapping | str):
        with suppress(TypeError):
            return list(map(len, stacks))
    raise ValueError("stacks must be one list of weights per resource, in the graph's node order")


def neighbour_lists(
    graph: Any, resources: int | None = None, *, complete: bool = False
) -> list[tuple[int, ...]]:
    """Number the nodes of a connected, undirected graph, and list each one's neighbours."""
    if hasattr(graph, "adjacency"):
        if graph.is_directed():
            raise ValueError("graph is directed, but must be undirected: try graph.to_undirected()")
        around = dict(graph.adjacency())
    elif isinstance(graph, Mapping) and all(isinstance(v, Collection) for v in graph.values()):
        around = {node: dict.fromkeys(others) for node, others in graph.items()}
        if one_way := [(u, v) for u in around for v in around[u] if u not in around.get(v, ())]:
            raise ValueError(f"graph is directed: it lists the edge {one_way[0]} one way only")
    else:
        raise ValueError(
            f"graph is a {type(graph).__name__}, but must be a NetworkX graph, "
            "or a dict with a list of neighbours for each node"
        )
    if not around:
        raise ValueError("graph has no nodes")
    if resources not in (None, len(around)):
        raise ValueError(f"stacks has {resources} entries, but graph has {len(around)} nodes")
    check_edges(sum(map(len, around.values())) // 2)
    number = {node: index for index, node in enumerate(around)}
    near = [tuple([number[v] for v in around[u] if number[v] != at]) for u, at in number.items()]
    if complete and min(map(len, near)) < len(near) - 1:
        raise ValueError(
            "graph is not complete, but protocol user sends a task to any resource: "
            "pass graph=None, or use protocol user_walk to follow the edges"
        )
    seen, frontier = set[int](), {0}
    while frontier:
        seen |= frontier
        frontier = set().union(*(near[node] for node in frontier)) - seen
    if len(seen) < len(near):
        first, lost = next(iter(around)), next(node for node in around if number[node] not in seen)
        raise ValueError(f"graph is not connected: no path joins {first!r} to {lost!r}")
    return near


def check_edges(edges: int) -> None:
    if edges > MAX_EDGES:
        raise ValueError(
            f"graph has {edges:,} edges, but the limit is {MAX_EDGES:,} "
            "(the simulators take None for a complete graph of any size)"
        )
