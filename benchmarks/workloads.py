"""The work that is timed. Each function draws its own random numbers, for `size` units of work."""

from collections.abc import Callable
from functools import partial
from typing import Any

import networkx as nx
import numba
import numpy as np

from benchmarks import peers
from schedbook import balancing, deadlines, mapreduce, rewards
from schedbook._core.inputs import Floats
from schedbook._core.rules import Rule

SEED = 1
PARETO = mapreduce.pareto_workload()


def customers(size: int, arrival_rate: float = 9.5) -> tuple[Floats, Floats, Floats]:
    """M/M/10 with reneging: service rate 1 and patience rate 0.5."""
    rng = np.random.default_rng(SEED)
    gaps = rng.exponential(1 / arrival_rate, size)
    return np.cumsum(gaps, out=gaps), rng.exponential(1, size), rng.exponential(2, size)


def reneging(
    size: int, *, policy: str | Rule, tool: str = "ours", arrival_rate: float = 9.5
) -> Floats:
    trace = customers(size, arrival_rate)
    if tool == "Ciw":
        return peers.ciw_replay(*trace, servers=10, policy=str(policy))[2]
    if tool == "SimPy":
        return peers.simpy_reneging(*trace, servers=10, policy=str(policy))
    return deadlines.replay(*trace, servers=10, policy=policy, system="start").departure


def one_server(size: int, *, policy: str | Rule, tool: str = "ours", load: float = 0.9) -> Floats:
    jobs = rewards.poisson_jobs(size, arrival_rate=load, rate=1, seed=SEED)
    if tool == "ours":
        return rewards.replay(*jobs, policy=policy, decay=1).departure
    return (peers.ciw_sharing if tool == "Ciw" else peers.simpy_lifo_pr)(jobs.arrival, jobs.size)


def cluster(
    machines: int,
    *,
    policy: str | Rule,
    preemptive: bool,
    tool: str = "ours",
    load: float | None = None,
    slots: int = 100,
) -> Any:
    """The MapReduce paper's Figure 4: Pareto jobs in heavy traffic."""
    load = load or mapreduce.heavy_load(machines)
    jobs = PARETO.jobs(machines=machines, load=load, slots=slots, seed=SEED)
    options: dict[str, Any] = {"machines": machines, "policy": policy, "preemptive": preemptive}
    if tool == "ours":
        return mapreduce.replay(*jobs, **options).departure
    lists: list[Any] = [column.tolist() for column in jobs]
    return mapreduce.plain.replay(*lists, **options).departure


def piled(runs: int, *, tool: str = "ours", n: int = 1000) -> Any:
    """The balancing paper's Figure 1: total weight 5n, with n / 100 tasks of weight 50."""
    weights = np.repeat([50, 1], [n // 100, 5 * n - 50 * (n // 100)])
    stacks = balancing.pile(weights, n)
    options: dict[str, Any] = {
        "protocol": "user",
        "threshold": float(balancing.threshold_for(stacks, 0.2)),
    }
    if tool == "ours":
        return balancing.balancing_times(None, stacks, runs=runs, seed=SEED, **options)
    lists: list[list[int]] = [weights.tolist(), *([] for _ in range(n - 1))]
    return balancing.plain.balancing_times(None, lists, runs=runs, seed=SEED, **options)


def chain(megabytes: float) -> Callable[[int], int]:
    """Reads at random places in this much memory, each of which waits for the one before."""
    order = np.random.default_rng(SEED).permutation(int(megabytes * 1e6 / 4))
    links = np.empty(len(order), np.int32)
    links[order] = np.roll(order, 1)
    return lambda reads: _follow(links, reads)


@numba.njit
def _follow(links: Any, reads: int) -> int:
    place = 0
    for _ in range(reads):
        place = links[place]
    return place


def piled_on_star(tasks: int) -> Any:
    """The resource-controlled protocol, with every task on the hub of a star of 100 leaves."""
    stacks = balancing.pile(np.ones(tasks), 101)
    threshold = balancing.threshold_for(stacks, 0.2)
    return balancing.balancing_times(
        nx.star_graph(100), stacks, protocol="resource", threshold=threshold, runs=5, seed=SEED
    )


def steady_cluster(size: int, *, policy: Rule) -> Any:
    """Ten small MapReduce jobs in each slot, on 100 machines at load 0.9."""
    maps, reduces = np.random.default_rng(SEED).integers(1, 9, (2, size))
    jobs = 1 + np.arange(size) // 10, maps, mapreduce.split(reduces, 1)
    return mapreduce.replay(*jobs, machines=100, policy=policy, preemptive=True).departure


def least_left(map_left: float, reduce_left: float) -> float:
    return map_left + reduce_left


def adaptive_lifo(arrival: float, queue_length: int) -> float:
    return -arrival if queue_length > 3 else arrival


READ_ONCE: dict[str, Callable[[int], Any]] = {
    "deadlines": partial(reneging, policy=lambda arrival, deadline: arrival + deadline / 2),
    "rewards": partial(one_server, policy=lambda arrival, reward: -reward - arrival),
    "MapReduce": partial(
        steady_cluster, policy=lambda map_work, reduce_work: map_work + reduce_work
    ),
}
READ_AT_EVERY_CHOICE: dict[str, Callable[[int], Any]] = {
    "deadlines": partial(reneging, policy=adaptive_lifo),
    "rewards": partial(one_server, policy=adaptive_lifo, load=0.7),
    "MapReduce": partial(steady_cluster, policy=adaptive_lifo),
}
