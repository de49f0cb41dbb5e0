"""Users' files and DataFrames, read into the arrays that the models take.

Every reader takes a path or a DataFrame. It returns the rows in the order of the file, with `notes`
on whatever it assumed or left out. What is wrong or ambiguous raises a ValueError of one line,
which names the row, the column and the cause.
"""

from schedbook.traces.layouts import Options
from schedbook.traces.networks import Network, Weights, read_network, read_weights
from schedbook.traces.queues import DeadlinesTrace, RewardsTrace, read_deadlines, read_rewards
from schedbook.traces.slots import MapReduceTrace, read_mapreduce

__all__ = [
    "DeadlinesTrace",
    "MapReduceTrace",
    "Network",
    "Options",
    "RewardsTrace",
    "Weights",
    "read_deadlines",
    "read_mapreduce",
    "read_network",
    "read_rewards",
    "read_weights",
]
