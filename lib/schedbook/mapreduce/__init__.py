"""Many machines, and jobs that map and then reduce (Zheng, Shroff, Srikant and Sinha).

Time is cut into slots, and a machine does one unit of work in each. The paper's theorems say that
with enough machines, every scheduler that never idles needlessly gives nearly the least flow time.
"""

from schedbook.mapreduce import plain
from schedbook.mapreduce.formulas import (
    demand_moments,
    least_flow,
    overflow_exponent,
    overflow_probability,
    printed_exponent,
    unlimited_demand,
)
from schedbook.mapreduce.integer_program import optimal_flow_time
from schedbook.mapreduce.jobs import Jobs, Tasks, split
from schedbook.mapreduce.outcome import Outcome, Service
from schedbook.mapreduce.proofs.cycle import FifoQueues, fifo_queues
from schedbook.mapreduce.simulation import POLICIES, SlotLimitError, replay, replay_phases
from schedbook.mapreduce.workloads import COUPLINGS, Workload, heavy_load, pareto_workload

__all__ = [
    "COUPLINGS",
    "POLICIES",
    "FifoQueues",
    "Jobs",
    "Outcome",
    "Service",
    "SlotLimitError",
    "Tasks",
    "Workload",
    "demand_moments",
    "fifo_queues",
    "heavy_load",
    "least_flow",
    "optimal_flow_time",
    "overflow_exponent",
    "overflow_probability",
    "pareto_workload",
    "plain",
    "printed_exponent",
    "replay",
    "replay_phases",
    "split",
    "unlimited_demand",
]
