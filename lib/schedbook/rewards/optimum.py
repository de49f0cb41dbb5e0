"""The exact solvers, in the standard library alone. Integers and Fractions give exact answers."""

from schedbook.rewards.batch import batch_optimum, batch_value, sharing_value
from schedbook.rewards.slotted import SlottedJob, slotted_greedy, slotted_optimum, slotted_value

__all__ = [
    "SlottedJob",
    "batch_optimum",
    "batch_value",
    "sharing_value",
    "slotted_greedy",
    "slotted_optimum",
    "slotted_value",
]
