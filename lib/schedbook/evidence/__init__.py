"""Claims, the checks that test them, and the intervals that simulated checks rest on."""

from schedbook.evidence.claims import Claim, Erratum, Part
from schedbook.evidence.exercises import hand_in, self_check
from schedbook.evidence.findings import (
    Finding,
    all_of,
    exact,
    near,
    numerical,
    pathwise,
    simulation,
)
from schedbook.evidence.intervals import (
    CONFIDENCE,
    Interval,
    difference_interval,
    mean_interval,
    proportion_interval,
    quantile_interval,
    ratio_interval,
)
from schedbook.evidence.ladders import Ladder, exponent_interval
from schedbook.evidence.queries import Query, solver

# Published notebooks ask for it by this name. Every mean allows for skew.
skewed_mean_interval = mean_interval

__all__ = [
    "CONFIDENCE",
    "Claim",
    "Erratum",
    "Finding",
    "Interval",
    "Ladder",
    "Part",
    "Query",
    "all_of",
    "difference_interval",
    "exact",
    "exponent_interval",
    "hand_in",
    "mean_interval",
    "near",
    "numerical",
    "pathwise",
    "proportion_interval",
    "quantile_interval",
    "ratio_interval",
    "self_check",
    "simulation",
    "solver",
]
