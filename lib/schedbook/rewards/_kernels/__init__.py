"""The compiled loops behind the fast simulator and the formulas."""

from schedbook._core.compiled import Function, compiled
from schedbook._core.inputs import Floats

SMALL = 32


def suited(kernel: Function, arrival: Floats) -> Function:
    """Compile a kernel, unless the jobs are so few that Python is done before Numba has loaded."""
    return compiled(kernel) if len(arrival) > SMALL else kernel
