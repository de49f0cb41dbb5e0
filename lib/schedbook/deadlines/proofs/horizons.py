"""Ladders in N, the number of customers who come, on which the theorems meet the long run."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from schedbook._core.inputs import Floats
from schedbook._core.rules import Rule
from schedbook.deadlines import plain
from schedbook.deadlines.proofs.couplings import couple
from schedbook.deadlines.proofs.scenarios import random_scenario
from schedbook.deadlines.simulation import replay
from schedbook.deadlines.workloads import Customers, Workload
from schedbook.evidence import Finding, Ladder, all_of, pathwise, simulation
from schedbook.runs import sweep


def separate_lists(
    workload: Workload, length: int, *, customers: int, rng: np.random.Generator
) -> Customers:
    """Draw about so many `customers` in lists of one `length`. Each list finds the queue empty."""
    lists = max(customers // length, 1)
    arrival, service, deadline = workload.customers(lists * length, seed=rng)
    pause = np.ceil(deadline.max() + service.max()) + 1
    return Customers(arrival + pause * (np.arange(len(arrival)) // length), service, deadline)


def lead_of_ste(
    workload: Workload, lengths: Sequence[int], *, replications: int, seed: int, **options: Any
) -> Ladder:
    """Measure how many more STE serves than a `rival`, per customer, on lists of each length.

    `outages` draws vacations, as `breakdowns` does given `until` and `seed`. The other `options`
    go to `replay`. Every rung has as many customers in a replication as the longest list.
    """
    trial = partial(_lead, workload=workload, customers=max(lengths), **options)
    runs = sweep(trial, {"length": lengths}, replications=replications, seed=seed)
    return Ladder.of_runs("N", runs.length, runs.lead, quantity="STE's lead per customer")


def stays_positive(lead: Ladder) -> Finding:
    """Test that the interval at every rung lies above 0.001, so that a tie does not pass."""
    finding = all_of(simulation(rung, band=(0.001, np.inf)) for rung in lead.intervals)
    return lead.judged(
        finding, rate="above 0.001 at every $N$", measured=f"top rung: {lead.intervals[-1]}"
    )


def serves_as_many(
    name: str,
    lengths: Sequence[int],
    *,
    paths: int,
    seed: int,
    witness: bool | None = None,
    **options: Any,
) -> Finding:
    """Test that an emulator serves no fewer than its rival, on every path and at every length.

    There are two servers at load 1.2. The rungs are the rival's fraction served, which depends only
    on the `seed`, and the curve is the emulator's. `slotted` and `memoryless` go to
    `random_scenario`, and the other `options` to `couple`.
    """
    runs = sweep(partial(_both, **options), {"length": lengths}, replications=paths, seed=seed)
    means = runs.groupby("length")[["ours", "theirs"]].mean()
    rival = Ladder("N", means.index, means.theirs.tolist(), quantity="Fraction served")
    ours = means.ours.to_numpy()
    finding = pathwise(runs.ours >= runs.theirs, least=40, witness=witness)
    measured = f"top rung: {ours[-1]:.3f}, and the policy copied {rival.values[-1]:.3f}"
    return rival.judged(finding, rate=name, measured=measured, curve=ours)


def _lead(
    rng: np.random.Generator,
    length: int,
    workload: Workload,
    customers: int,
    rival: Rule,
    outages: Callable[..., Floats] | None = None,
    **options: Any,
) -> dict[str, float]:
    lists = separate_lists(workload, length, customers=customers, rng=rng)
    away = outages(until=np.max(lists.arrival + lists.deadline), seed=rng) if outages else ()
    ours, theirs = (
        replay(*lists, policy=policy, vacations=away, **options).served.mean()
        for policy in (plain.ste, rival)
    )
    return {"lead": ours - theirs}


def _both(
    rng: np.random.Generator,
    length: int,
    slotted: bool = False,
    memoryless: bool = True,
    **coupling: Any,
) -> dict[str, float]:
    scenario = random_scenario(
        length, servers=2, load=1.2, slotted=slotted, memoryless=memoryless, seed=rng
    )
    ours, theirs = couple(scenario, seed=rng, **coupling).served
    return {"ours": ours / length, "theirs": theirs / length}
