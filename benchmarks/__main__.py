"""`make bench`: speeds in CPU time on one core, as Markdown.

`python -m benchmarks GROUP ...` runs only those groups of rows.
"""

import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np

from benchmarks import workloads
from schedbook.evidence import difference_interval
from schedbook.plots import label

Work = Callable[[int], Any]
Row = tuple[str, str]

OUR_CUSTOMERS, PEERS_CUSTOMERS = 10**6, 20_000
FIGURE_4_MACHINES = 10_000
LONG_QUEUE = """
from scipy import stats
from schedbook import deadlines
workload = deadlines.poisson_workload(9.5, deadline=stats.expon(scale=2))
deadlines.summarise(workload, 10**8, servers=10, policy="ste", system="start", seed=1)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
FIVE_ROWS = """arrival,service,deadline,size,map,reduce,from,to
0,3,0,3,4,2,a,b
0,3,1,1,1,1,b,c
1,2,4,2,3,1,c,d
2,1,2,1,2,2,d,a
4,2,3,2,5,1,a,e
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
    for name, work, tool in [
        ("M/M/10 with reneging, FCFS", partial(workloads.reneging, policy="fcfs"), "Ciw"),
        ("M/M/10 with reneging, FCFS", partial(workloads.reneging, policy="fcfs"), "SimPy"),
        ("M/M/10 with reneging, STE", partial(workloads.reneging, policy="ste"), "Ciw"),
        ("M/M/10 with reneging, STE", partial(workloads.reneging, policy="ste"), "SimPy"),
        ("M/M/1, LIFO-PR", partial(workloads.one_server, policy="lifo_pr"), "SimPy"),
        ("M/M/1, PS", partial(workloads.one_server, policy="ps"), "Ciw"),
    ]:
        peer = partial(work, tool=tool)
        require_same(name, work(5000), peer(5000))
        ratio, rate = speed_up(work, OUR_CUSTOMERS, peer, PEERS_CUSTOMERS)
        yield name, f"{ratio:,.0f} times {tool} ({rate / 1e6:.0f} million a second)"
    fcfs = partial(workloads.reneging, policy="fcfs")
    cost, _ = speed_up(workloads.customers, OUR_CUSTOMERS, fcfs, OUR_CUSTOMERS)
    name = "M/M/10 with reneging, FCFS"
    yield name, f"{cost:.1f} times the cost of its random numbers"


def papers() -> Iterator[Row]:
    for preemptive in (True, False):
        ratios = {}
        for policy in ("fifo", "fair", "lrpt", "asrpt"):
            ours = partial(workloads.cluster, policy=policy, preemptive=preemptive)
            plain = partial(ours, tool="plain")
            require_same(f"MapReduce under {policy}", ours(1000), plain(1000))
            ratios[policy] = speed_up(ours, FIGURE_4_MACHINES, plain, FIGURE_4_MACHINES)[0]
        name = f"MapReduce Figure 4, {'' if preemptive else 'non-'}preemptive"
        each = ", ".join(f"{label(policy)} {ratio:.0f}" for policy, ratio in ratios.items())
        yield name, f"{each} times plain Python"

    # The two sides use their random numbers differently, so only their means can agree.
    gap = difference_interval(workloads.piled(1000), workloads.piled(40, tool="plain"))
    if not gap.low <= 0 <= gap.high:
        sys.exit(f"balancing: the two sides' mean times differ by {gap}")
    ratio, _ = speed_up(workloads.piled, 1000, partial(workloads.piled, tool="plain"), 10)
    yield "Balancing Figure 1", f"{ratio:.0f} times plain Python"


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
        yield f"Ten times the size: {name}", f"{tenfold / usual:.1f} times the time"


def floor() -> Iterator[Row]:
    """What the machine itself charges for size, beside the two rows of `growth` that feel it."""
    for n in (10**4, 10**5):
        megabytes = 80 * n / 1e6  # A resource's row takes 32 bytes, its stack 32 and its dates 16.
        calls = (partial(workloads.piled, n=n), 10), (workloads.chain(megabytes), 10**6)
        moves, reads = seconds(*calls)
        costs = f"{moves / (10 * 4.5 * n) * 1e9:.0f} ns, and a random read {reads * 1e3:.0f} ns"
        yield f"A move under user control, in {megabytes:g} MB", costs

    keys = np.random.default_rng(workloads.SEED).random(5 * 10**6)
    few, many = seconds(*[(lambda n: np.argsort(keys[:n]), len(keys) // k) for k in (10, 1)])
    yield "Ten times the size: NumPy's sort of the jobs that PS holds", f"{many / few:.1f} times"


def rules() -> Iterator[Row]:
    for model, work in workloads.READ_ONCE.items():
        (took,) = seconds((work, 10**6), repeats=2)
        yield f"An own rule read once per job: {model}", f"{took:.2f} s for a million jobs"

    own = partial(workloads.cluster, policy=workloads.least_left, preemptive=True, slots=1000)
    built_in = partial(own, policy="srpt")
    require_same("MapReduce under an own rule", own(1000), built_in(1000))
    ours, theirs = seconds((own, FIGURE_4_MACHINES), (built_in, FIGURE_4_MACHINES), repeats=3)
    name = "An own MapReduce rule that changes, on Figure 4 for 1,000 slots"
    yield name, f"{ours:.2f} s, against {theirs:.2f} s for the same rule built in"

    for model, work in workloads.READ_AT_EVERY_CHOICE.items():
        few, many = seconds((work, 5_000), (work, 50_000), repeats=2)
        costs = (
            f"{few / 5_000 * 1e6:.0f} µs a job on 5,000, and {many / 50_000 * 1e6:.0f} on 50,000"
        )
        yield f"An own rule that reads the state: {model}", costs


def start() -> Iterator[Row]:
    for model in ("deadlines", "rewards", "mapreduce", "balancing"):
        took = min(cold_start(model) for _ in range(3))
        yield f"`schedbook compare {model}` on five rows, with an empty cache", f"{took:.1f} s"


def cold_start(model: str) -> float:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "five.csv")).write_text(FIVE_ROWS, "utf-8")
        return command_seconds(model, file, XDG_CACHE_HOME=folder)


def logs() -> Iterator[Row]:
    times = []
    with TemporaryDirectory() as folder:
        for rows in (10**5, 10**6):
            file, header = Path(folder, "log.csv"), "arrival,service,deadline"
            np.savetxt(file, np.transpose(workloads.customers(rows)), "%.6f", ",", header=header)
            times.append(min(command_seconds("deadlines", file, "--servers=10") for _ in range(3)))
    name = "`schedbook compare deadlines` on a million rows"
    yield name, f"{times[1]:.1f} s, against {times[0]:.1f} s on a tenth of them"


def command_seconds(*words: str | Path, **environment: str) -> float:
    command = [Path(sys.executable).with_name("schedbook"), "compare", *words]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.check_output(command, env=os.environ | environment)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def memory() -> Iterator[Row]:
    megabytes = int(subprocess.check_output([sys.executable, "-c", LONG_QUEUE])) * 1024 / 1e6
    name = "100 million customers, summaries only"
    yield name, f"{megabytes:.0f} MB at peak"


def compilation() -> Iterator[Row]:
    """This is meaningful only as the first group, and with an empty cache."""
    first_calls: dict[str, tuple[Work, int]] = {
        "rewards": (partial(workloads.one_server, policy="greedy"), 10**4),
        "deadlines": (partial(workloads.reneging, policy="ste"), 10**4),
        "MapReduce": (partial(workloads.cluster, policy="fifo", preemptive=True), 10**4),
        "balancing": (workloads.piled, 10),
    }
    times = seconds(*first_calls.values(), repeats=1)
    each = ", ".join(f"{name} {took:.0f} s" for name, took in zip(first_calls, times, strict=True))
    yield "Compilation, which the other rows leave out", each


GROUPS = {
    group.__name__: group
    for group in (compilation, queues, papers, growth, floor, memory, rules, start, logs)
}


@click.command(help=__doc__)
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
def main(groups: tuple[str, ...]) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(f"Python {platform.python_version()} on {platform.machine()}.\n")
    print("| Work | Measured |\n|---|---|")
    for group in groups or GROUPS:
        for name, measured in GROUPS[group]():
            print(f"| {name} | {measured} |", flush=True)


if __name__ == "__main__":
    main()
