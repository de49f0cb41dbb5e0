"""Users' priority rules: plain Python functions, compiled.

A rule names in its parameters what it wants to see of a job, and returns a key. The job with
the smallest key is served first. Each model says what may be seen, and when keys are read.
"""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

import numba
import numpy as np
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from schedbook.compiled import kernel
from schedbook.inputs import Floats

Rule = Callable[..., Any]

_compiled: dict[tuple[Any, ...], Any] = {}


def compile_rule(rule: Rule, visible: Sequence[str]) -> Any:
    """Compile `rule` to a function of one float array, which holds the `visible` values in order.

    A kernel takes the result as an argument and calls it. Where the rule raises, the result is
    NaN: the kernel should then stop, and its caller pass that array to `refuse`.
    """
    rule = getattr(rule, "py_func", rule)
    wanted = _wanted_by(rule, visible)
    # Numba freezes the outer variables that a function reads, so they belong in the key.
    outer = inspect.getclosurevars(rule)
    key = (rule.__code__, tuple(visible), _frozen(outer.nonlocals), _frozen(outer.globals))
    if key not in _compiled:
        _compiled[key] = _compile(rule, [visible.index(name) for name in wanted])
    return _compiled[key]


def keys_from(rule: Rule, columns: Mapping[str, Floats]) -> Floats:
    """Read `rule` once for every job, given one column for each thing that it may see.

    >>> keys_from(lambda arrival: -arrival, {"arrival": np.array([1.0, 2.0])})
    array([-1., -2.])
    """
    table = np.column_stack(list(columns.values())).astype(np.float64, order="C")
    keys = _read_rows(compile_rule(rule, list(columns)), table)
    if np.isnan(keys).any():
        refuse(rule, list(columns), table[np.argmax(np.isnan(keys))])
    return keys


def refuse(rule: Rule, visible: Sequence[str], values: Floats) -> NoReturn:
    """Raise the ValueError that says why `rule` gave no key for a job with these values."""
    seen = dict(zip(visible, values.tolist(), strict=True))
    arguments = {name: seen[name] for name in _wanted_by(rule, visible)}
    try:
        rule(**arguments)
        what = "returned NaN"
    except Exception as error:
        what = f"raised {error!r}"
    job = ", ".join(f"{name}={value:g}" for name, value in arguments.items())
    raise ValueError(f"policy {rule.__name__} {what} for the job with {job}")


def _wanted_by(rule: Rule, visible: Sequence[str]) -> list[str]:
    if not inspect.isfunction(getattr(rule, "py_func", rule)):
        raise ValueError(f"policy is {rule!r}, but must be a name or a plain function")
    wanted = list(inspect.signature(rule).parameters)
    for name in wanted:
        if name not in visible:
            raise ValueError(
                f"policy {rule.__name__} asks for {name!r}, but may see only: {', '.join(visible)}"
            )
    return wanted


def _frozen(variables: Mapping[str, Any]) -> tuple[Any, ...]:
    return tuple(
        (name, value.tobytes() if isinstance(value, np.ndarray) else repr(value))
        for name, value in variables.items()
    )


def _compile(rule: Rule, positions: list[int]) -> Any:
    # Numba cannot unpack an array into arguments, so the call is spelt out.
    arguments = ", ".join(f"values[{position}]" for position in positions)
    jitted = numba.njit(boundscheck=True)(rule)
    call = numba.njit(eval(f"lambda values: rule({arguments})", {"rule": jitted}))

    def guarded(values: Floats) -> float:
        try:
            return call(values) * 1.0  # Numba has no float() of a truth value.
        except Exception:
            return math.nan

    try:
        return numba.cfunc(numba.float64(numba.float64[::1]))(guarded)
    except (NumbaError, UnsupportedBytecodeError) as error:
        # A rule that always raises has no return type, so its own error is the one to report.
        try:
            rule(*[1.0] * len(positions))
        except Exception as own:
            raise ValueError(f"policy {rule.__name__} raised {own!r}") from own
        raise ValueError(
            f"policy {rule.__name__} cannot be compiled: it must return one number, using only "
            "arithmetic, comparisons and functions from math or numpy"
        ) from error


@kernel
def _read_rows(rule: Any, table: Floats) -> Floats:
    keys = np.empty(len(table))
    for job in range(len(table)):
        keys[job] = rule(table[job])
    return keys
