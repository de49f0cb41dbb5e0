"""`make bench`: speed ratios, measured side by side in CPU time on one core, as Markdown."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks import workloads
from schedbook.evidence import difference_interval
from schedbook.plots import label

Work = Callable[[int], Any]
Row = tuple[str, str, str, bool]

OUR_CUSTOMERS, PEERS_CUSTOMERS = 10**6, 20_000
FIGURE_4_MACHINES = 10_000
LONG_QUEUE = """
from scipy import stats
from schedbook import deadlines
workload = deadlines.poisson_workload(9.5, deadline=stats.expon(scale=2))
deadlines.summarise(workload, 10**8, servers=10, policy="ste", system="start", seed=1)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def seconds(*calls: tuple[Work, int], repeats: int = 5) -> list[float]:
    """The least CPU time of each call. They take turns, so a busy spell slows them all alike."""
    times = np.empty((repeats, len(calls)))
    for repeat in range(repeats):
        for place, (work, size) in enumerate(calls):
            started = time.process_time()
            work(size)
            times[repeat, place] = time.process_time() - started
    return times.min(axis=0).tolist()


def speed_up(ours: Work, our_size: int, theirs: Work, their_size: int) -> tuple[float, float]:
    """How many times faster we are per unit of work, and our units per second."""
    our_time, their_time = seconds((ours, our_size), (theirs, their_size))
    return (their_time / their_size) / (our_time / our_size), our_size / our_time


def require_same(name: str, ours: Any, theirs: Any) -> None:
    if not np.allclose(ours, theirs, rtol=0, atol=1e-6):
        sys.exit(f"{name}: the two sides give different answers")


def queues() -> Iterator[Row]:
    for name, work, tool, target in [
        ("M/M/10 with reneging, FCFS", partial(workloads.reneging, policy="fcfs"), "Ciw", 300),
        ("M/M/10 with reneging, FCFS", partial(workloads.reneging, policy="fcfs"), "SimPy", 200),
        ("M/M/10 with reneging, STE", partial(workloads.reneging, policy="ste"), "Ciw", 200),
        ("M/M/10 with reneging, STE", partial(workloads.reneging, policy="ste"), "SimPy", 200),
        ("M/M/1, LIFO-PR", partial(workloads.one_server, policy="lifo_pr"), "SimPy", 200),
        ("M/M/1, PS", partial(workloads.one_server, policy="ps"), "Ciw", 200),
    ]:
        peer = partial(work, tool=tool)
        require_same(name, work(5000), peer(5000))
        ratio, rate = speed_up(work, OUR_CUSTOMERS, peer, PEERS_CUSTOMERS)
        measured = f"{ratio:,.0f} times {tool} ({rate / 1e6:.0f} million a second)"
        yield name, measured, f"at least {target}", ratio >= target
    fcfs = partial(workloads.reneging, policy="fcfs")
    cost, _ = speed_up(workloads.customers, OUR_CUSTOMERS, fcfs, OUR_CUSTOMERS)
    name = "M/M/10 with reneging, FCFS"
    yield name, f"{cost:.1f} times the cost of its random numbers", "at most 4", cost <= 4


def papers_settings() -> Iterator[Row]:
    for preemptive in (True, False):
        ratios = {}
        for policy in ("fifo", "fair", "lrpt", "asrpt"):
            ours = partial(workloads.cluster, policy=policy, preemptive=preemptive)
            plain = partial(ours, tool="plain")
            require_same(f"MapReduce under {policy}", ours(1000), plain(1000))
            ratios[policy] = speed_up(ours, FIGURE_4_MACHINES, plain, FIGURE_4_MACHINES)[0]
        name = f"MapReduce Figure 4, {'' if preemptive else 'non-'}preemptive"
        each = ", ".join(f"{label(policy)} {ratio:.0f}" for policy, ratio in ratios.items())
        yield name, f"{each} times plain Python", "at least 100", min(ratios.values()) >= 100

    # The two sides use their random numbers differently, so only their means can agree.
    gap = difference_interval(workloads.piled(1000), workloads.piled(40, tool="plain"))
    if not gap.low <= 0 <= gap.high:
        sys.exit(f"balancing: the two sides' mean times differ by {gap}")
    ratio, _ = speed_up(workloads.piled, 1000, partial(workloads.piled, tool="plain"), 10)
    yield "Balancing Figure 1", f"{ratio:.0f} times plain Python", "at least 100", ratio >= 100


def growth() -> Iterator[Row]:
    cluster = partial(workloads.cluster, policy="srpt", preemptive=False)
    cases: list[tuple[str, Work, int]] = [
        ("deadlines, STE", partial(workloads.reneging, policy="ste"), 10**6),
        ("deadlines, load 2", partial(workloads.reneging, policy="ste", arrival_rate=20), 10**6),
        ("rewards, greedy", partial(workloads.one_server, policy="greedy"), 10**6),
        ("rewards, PS at load 2", partial(workloads.one_server, policy="ps", load=2), 10**6),
        ("MapReduce, load 0.9", partial(cluster, load=0.9), FIGURE_4_MACHINES),
        ("MapReduce, load 2", partial(cluster, load=2), FIGURE_4_MACHINES),
        ("user-controlled, from 1,000 resources", lambda n: workloads.piled(100, n=n), 1000),
        ("user-controlled, from 10,000", lambda n: workloads.piled(10, n=n), 10**4),
        ("resource-controlled, from 100,000 tasks", workloads.piled_on_star, 10**5),
    ]
    for name, work, size in cases:
        usual, tenfold = seconds((work, size), (work, 10 * size), repeats=3)
        ratio = tenfold / usual
        yield (
            f"Ten times the size: {name}",
            f"{ratio:.1f} times the time",
            "at most 13",
            ratio <= 13,
        )


def memory() -> Iterator[Row]:
    megabytes = int(subprocess.check_output([sys.executable, "-c", LONG_QUEUE])) * 1024 / 1e6
    name = "100 million customers, summaries only"
    yield name, f"{megabytes:.0f} MB at peak", "under 500", megabytes < 500


def compilation() -> str:
    first_calls: dict[str, tuple[Work, int]] = {
        "rewards": (partial(workloads.one_server, policy="greedy"), 10),
        "deadlines": (partial(workloads.reneging, policy="ste"), 10),
        "MapReduce": (partial(workloads.cluster, policy="fifo", preemptive=True), 100),
        "balancing": (workloads.piled, 1),
    }
    times = seconds(*first_calls.values(), repeats=1)
    return ", ".join(f"{name} {took:.0f} s" for name, took in zip(first_calls, times, strict=True))


def main() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(f"Python {platform.python_version()} on {platform.machine()}.")
    print(f"Compilation, left out of the table: {compilation()}.\n")
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    for group in (queues, papers_settings, growth, memory):
        for name, measured, target, met in group():
            print(f"| {name} | {measured} | {target} | {'yes' if met else '**no**'} |", flush=True)


if __name__ == "__main__":
    main()
