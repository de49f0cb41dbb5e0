"""What a search for a counterexample returns."""

from fractions import Fraction
from typing import Any, NamedTuple

Instance = tuple[tuple[Any, ...], ...]


class Loss(NamedTuple):
    """An instance, with one tuple per job, and the exact values of a rule and of the optimum."""

    jobs: Instance
    value: Fraction
    optimum: Fraction
