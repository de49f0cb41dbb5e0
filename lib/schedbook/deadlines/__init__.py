"""Identical servers, and customers who are lost at their deadlines (Panwar and Towsley, 1988).

A customer's *extinction time* is its arrival plus its deadline. The paper's theorems say when the
policy that serves the shortest time to extinction, STE, serves the most customers.
"""

from schedbook._core.loss import Loss
from schedbook._core.segments import Segments
from schedbook.deadlines import plain
from schedbook.deadlines.extras import ALL_SYSTEMS, SYSTEMS
from schedbook.deadlines.formulas import barrer, erlang_a
from schedbook.deadlines.grids import STE_OPTIMAL_AMONG, Grid, smallest_loss
from schedbook.deadlines.optimum import CLASSES, expected_served
from schedbook.deadlines.outcome import Outcome
from schedbook.deadlines.plain import POLICIES
from schedbook.deadlines.proofs.couplings import Coupling, Moment, Snapshot, couple, invariant
from schedbook.deadlines.proofs.dominance import (
    at_or_above,
    dominates,
    large,
    shift,
    small,
    without,
)
from schedbook.deadlines.proofs.scenarios import Scenario, every_scenario, random_scenario
from schedbook.deadlines.simulation import replay
from schedbook.deadlines.summaries import Summary, summarise
from schedbook.deadlines.vacations import breakdowns
from schedbook.deadlines.workloads import Customers, Workload, poisson_workload, slotted_workload

__all__ = [
    "ALL_SYSTEMS",
    "CLASSES",
    "POLICIES",
    "STE_OPTIMAL_AMONG",
    "SYSTEMS",
    "Coupling",
    "Customers",
    "Grid",
    "Loss",
    "Moment",
    "Outcome",
    "Scenario",
    "Segments",
    "Snapshot",
    "Summary",
    "Workload",
    "at_or_above",
    "barrer",
    "breakdowns",
    "couple",
    "dominates",
    "erlang_a",
    "every_scenario",
    "expected_served",
    "invariant",
    "large",
    "plain",
    "poisson_workload",
    "random_scenario",
    "replay",
    "shift",
    "slotted_workload",
    "small",
    "smallest_loss",
    "summarise",
    "without",
]
