"""Weighted tasks that move between resources until no load is above a threshold.

The model is that of Berenbrink, Friedetzky, Mallmann-Trenn, Meshkinfamfard and Wastell. Each node
of a graph is a resource with a stack of tasks. A task is *active* if its top is above the
threshold. `plain` defines the model and its protocols, and `balancing_times` is its fast twin.

Input past these limits is refused with a ValueError:

==================  ===========================================================================
Simulators          10^7 resources, 10^8 tasks, 10^7 edges and 10^7 runs. The total weight is
                    at most 10^15 times the lightest. A run stops at `max_rounds` or `max_moves`.
Random walks        4,096 nodes.
Exact solver        8 resources, 16 tasks, 120 unbalanced states and a few seconds' work.
==================  ===========================================================================
"""

from schedbook.balancing import plain
from schedbook.balancing.formulas import harmonic, printed_user_bound, weighted_user_bound
from schedbook.balancing.graphs import FAMILIES, barbell, family, pendant_clique
from schedbook.balancing.optimum import expected_drop, expected_time, next_states
from schedbook.balancing.simulation import PROTOCOLS, RoundLimitError, Run, balance, balancing_times
from schedbook.balancing.stacks import Stacks, as_stacks
from schedbook.balancing.thresholds import active, potential, threshold_for
from schedbook.balancing.walks import (
    hitting_times,
    mixing_time,
    spectral_gap,
    spectral_time,
    transition_matrix,
)
from schedbook.balancing.workloads import brimful, packed, pile

__all__ = [
    "FAMILIES",
    "PROTOCOLS",
    "RoundLimitError",
    "Run",
    "Stacks",
    "active",
    "as_stacks",
    "balance",
    "balancing_times",
    "barbell",
    "brimful",
    "expected_drop",
    "expected_time",
    "family",
    "harmonic",
    "hitting_times",
    "mixing_time",
    "next_states",
    "packed",
    "pendant_clique",
    "pile",
    "plain",
    "potential",
    "printed_user_bound",
    "spectral_gap",
    "spectral_time",
    "threshold_for",
    "transition_matrix",
    "weighted_user_bound",
]
