"""Every protocol on a network."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from schedbook import balancing
from schedbook._core.inputs import amount, count, one_of
from schedbook._core.messages import option, quoted
from schedbook.compare.results import Comparison, Measures, counted, percentiles, trace_of
from schedbook.compare.rules import Own, Policy, is_own, with_own
from schedbook.traces import Network, Options, Weights, read_network, read_weights
from schedbook.traces.networks import node_name
from schedbook.traces.text import Source

if TYPE_CHECKING:
    import networkx as nx

MOST_TASKS = 10**7
MOST_RUNS = 10**5
MOST_NODES_FOR_BOUNDS = 2_000

_TASKS_PER_NODE = 10


def compare_balancing(
    data: Network | nx.Graph | Source,
    *,
    weights: Weights | Source | None = None,
    tasks: int | None = None,
    start: object = None,
    protocols: Sequence[Policy] | Policy = balancing.PROTOCOLS,
    policy: Own = None,
    epsilon: float = 0.2,
    alpha: float | None = None,
    runs: int = 20,
    seed: int = 0,
    max_moves: int = 5 * 10**7,
    **reading: Any,
) -> Comparison:
    """Find the mean number of rounds that each protocol takes to balance the tasks.

    Parameters
    ----------
    weights, tasks
        The tasks' weights, or a number of unit tasks. The default is ten unit tasks per node.
    start
        The node on which all tasks start, unless `weights` places them. By default it is the
        first by name.
    protocols
        Those to run, as names or functions. ``"user"`` ignores the edges, since it sends a task to
        any node. A function of your own must follow them.
    policy
        Your own protocol, to run as well under the name ``own``, or a list or dict of several.
    epsilon
        The threshold is ``1 + epsilon`` times the average load, plus the largest weight.
    alpha
        As in `balancing.balancing_times`. The default is 1, but 1/2 for ``"mixed"``, which would
        otherwise be ``"resource"``.
    runs, seed, max_moves
        A protocol has no result if one of its runs takes more than `max_moves` moves.
    **reading
        As in `traces.read_network` and `traces.read_weights`. Each gets those that concern it.

    Examples
    --------
    >>> import networkx as nx
    >>> compare_balancing(nx.path_graph(2), protocols=["resource"]).measures["resource"]["rounds"]
    1.0
    """
    rows = _rows(protocols, policy)
    protocols = list(rows.values())
    if count("runs", runs, least=1) > MOST_RUNS:
        raise ValueError(f"{option('runs')} is {runs:,}, but the limit is {MOST_RUNS:,}")
    if alpha is not None and protocols == ["resource"]:
        raise ValueError(f"{option('alpha')} is given, but protocol resource has none")
    epsilon = amount("epsilon", epsilon)
    network, weights = _read(data, weights, reading)
    graph = network.graph
    stacks, notes = _starting_stacks(network, weights, tasks, start)
    threshold = balancing.threshold_for(stacks, epsilon)

    measures: dict[str, Measures] = {}
    rounds = {}
    for name, protocol in rows.items():
        usual = 0.5 if protocol == "mixed" else 1.0
        chance = usual if alpha is None or protocol == "resource" else alpha
        try:
            times = balancing.balancing_times(
                None if protocol == "user" else graph,
                stacks,
                protocol=protocol,
                threshold=threshold,
                alpha=chance,
                runs=runs,
                seed=seed,
                max_moves=max_moves,
            )
        except balancing.RoundLimitError as error:
            measures[name] = dict.fromkeys(["rounds", "standard_error", "max_rounds"])
            notes.append(f"{name} has no result: {error}. See {option('max_moves')}.")
        else:
            rounds[name] = percentiles(times)
            measures[name] = {
                "rounds": float(times.mean()),
                "standard_error": float(times.std(ddof=1) / math.sqrt(runs)) if runs > 1 else None,
                "max_rounds": int(times.max()),
            }
        measures[name]["bound"] = _bound(protocol, graph, stacks, epsilon, chance)

    theorems = []
    if "resource" in protocols:
        theorems.append(_theorem_3(graph, len(stacks.weights), epsilon))
    if "user" in protocols:
        theorems.append(_theorem_11(graph, epsilon, 1 if alpha is None else alpha))
    return Comparison(
        answer=_quickest(measures),
        setting=f"{counted(len(graph), 'node')}, {counted(graph.number_of_edges(), 'edge')}, "
        f"{counted(len(stacks.weights), 'task')}, threshold {float(threshold):.5g}, "
        f"{counted(int(runs), 'run')} from seed {seed}.",
        measures=measures,
        bound="the book's own, unrefereed limit on the mean rounds: for resource on up to "
        f"{MOST_NODES_FOR_BOUNDS:,} nodes, and for user with a small {option('alpha')}.",
        promise=" ".join(promise for promise, _ in theorems) or "the paper has no such protocol.",
        broken=tuple(line for _, broken in theorems for line in broken),
        notes=(*network.notes, *notes),
        spread="Rounds in a run",
        percentiles=rounds,
    )


def _read(
    data: Network | nx.Graph | Source, weights: Weights | Source | None, reading: dict[str, Any]
) -> tuple[Network, Weights | None]:
    """Give each reader the options and the columns that concern it."""
    columns = dict(Options(reading.pop("columns", None)).columns or {})
    of_tasks = {"decimal": reading.pop("decimal", None)}
    of_tasks["columns"] = {n: columns.pop(n) for n in ("weight", "node") if n in columns}
    if columns:
        reading["columns"] = columns
    if weights is None or isinstance(weights, Weights):
        if given := [option(name) for name, value in of_tasks.items() if value]:
            raise ValueError(
                f"{given[0]} applies to a file of {option('weights')}, and none is given"
            )
        return trace_of(data, Network, read_network, reading), weights
    take = reading.pop if isinstance(data, Network) else reading.get
    of_tasks["skip_bad_rows"] = take("skip_bad_rows", False)
    network = trace_of(data, Network, read_network, reading)
    return network, read_weights(weights, network, **of_tasks)


def _quickest(measures: dict[str, Measures]) -> str:
    means = {name: row["rounds"] for name, row in measures.items() if row["rounds"] is not None}
    if not means:
        return "No protocol has a result."
    ranked = sorted(means, key=means.__getitem__)
    each = ", ".join(f"{name} {means[name]:,.4g}" for name in ranked)
    return f"The mean rounds to balance are, from the fewest: {each}."


def _rows(protocols: Sequence[Policy] | Policy, policy: Own) -> dict[str, Any]:
    """Each row's protocol. The book's are given by name, however they came."""

    def checked(rule: Policy) -> Policy:
        if is_own(rule, balancing.plain.RULES):
            return rule
        return one_of("protocol", getattr(rule, "__name__", rule), balancing.PROTOCOLS)

    alone = isinstance(protocols, str) or callable(protocols)
    chosen = list(map(checked, [protocols] if alone else protocols))  # type: ignore[arg-type]
    names = [rule for rule in chosen if isinstance(rule, str)]
    rows = with_own(names, [rule for rule in chosen if callable(rule)])
    rows = with_own(rows, policy) | rows
    if not rows:
        raise ValueError("protocols is empty, but must name at least one")
    return {name: checked(rule) for name, rule in rows.items()}


def _starting_stacks(
    network: Network, weights: Weights | None, tasks: int | None, start: object
) -> tuple[balancing.Stacks, list[str]]:
    number = {node: place for place, node in enumerate(network.graph)}
    if weights is None:
        tasks = count("tasks", _TASKS_PER_NODE * len(number) if tasks is None else tasks, least=1)
        if tasks > MOST_TASKS:
            raise ValueError(f"{option('tasks')} is {tasks:,}, but the limit is {MOST_TASKS:,}")
        weights = Weights(np.ones(tasks))
    elif tasks is not None:
        both = f"{option('weights')} and {option('tasks')}"
        raise ValueError(f"{both} are both given, but each row of weights is one task")
    if weights.node is not None and start is not None:
        raise ValueError(
            f"{option('start')} is given, but the column node already places every task"
        )
    first = next(iter(number)) if start is None else node_name(start)
    for node in dict.fromkeys(weights.node or [first]):
        if node not in number:
            raise ValueError(
                f"tasks start on {quoted(node)}, but the nodes are {quoted(', '.join(number))}"
            )
    if weights.node is None:
        stacks = balancing.pile(weights.weight, len(number), at=number[first])
        return stacks, [*weights.notes, f"All tasks start on node {quoted(first)}."]
    place = np.array([number[node] for node in weights.node])
    order = np.lexsort((-weights.weight, place))  # Heaviest at the bottom, as in a pile.
    sizes = np.bincount(place, minlength=len(number))
    return balancing.Stacks(weights.weight[order], sizes), list(weights.notes)


def _bound(
    protocol: Policy, graph: nx.Graph, stacks: balancing.Stacks, epsilon: float, alpha: float
) -> float | None:
    nodes, tasks = len(graph), len(stacks.weights)
    if protocol == "resource" and nodes <= MOST_NODES_FOR_BOUNDS:
        # A task is accepted by the time that its walk has visited every node.
        phase = math.ceil(math.e * balancing.hitting_times(graph).max())
        return phase * (math.log(tasks * nodes) + 2)
    roomy = epsilon / (1 + epsilon) if epsilon else 1 / nodes
    if protocol == "user" and alpha < roomy and tasks >= nodes:
        return balancing.weighted_user_bound(stacks, epsilon=epsilon, alpha=alpha)
    return None


def _theorem_3(graph: nx.Graph, tasks: int, epsilon: float) -> tuple[str, list[str]]:
    promise = "resource takes of the order of the walk's mixing time times log(tasks) (Theorem 3)"
    if not epsilon:
        return f"{promise}.", ["Theorem 3 needs an epsilon above 0."]
    if not 1 < len(graph) <= MOST_NODES_FOR_BOUNDS:
        return f"{promise}.", []
    mixing = balancing.spectral_time(graph)
    if math.isinf(mixing):
        return f"{promise}.", ["the walk is periodic and never mixes, so Theorem 3 says nothing."]
    rounds = 4 * mixing * math.log(max(tasks, 2)) / math.log1p(epsilon / (2 + epsilon))
    chance = f"1 - 1/{len(graph)}"
    return f"{promise}. As printed, that is {rounds:,.0f} rounds, with probability {chance}.", []


def _theorem_11(graph: nx.Graph, epsilon: float, alpha: float) -> tuple[str, list[str]]:
    theorem, small = 11, epsilon / (120 * (1 + epsilon))
    if not epsilon:
        theorem, small = 12, 1 / (120 * len(graph))
    broken = []
    if graph.number_of_edges() < math.comb(len(graph), 2):
        broken.append(
            f"Theorem {theorem} needs a complete graph. Here user ignores the edges, and user_walk "
            "follows them with no theorem."
        )
    if alpha > small * (1 + 1e-9):
        broken.append(f"Theorem {theorem} takes alpha as {small:.3g}, but user ran with {alpha:g}.")
    order = "log(tasks) / alpha" if epsilon else "nodes * log(tasks) / alpha"
    return f"With equal weights, user takes of the order of {order} (Theorem {theorem}).", broken
