"""Running decimal times as whole ticks, so that rounding cannot decide a tie."""

from collections.abc import Callable
from inspect import Parameter, Signature
from types import ModuleType
from typing import Any

import numpy as np

from schedbook._core.decimals import ticks_per_unit
from schedbook._core.inputs import Floats
from schedbook._core.rules import Asker
from schedbook.compare.rules import Policy, is_own

_TIMES = {"arrival", "deadline", "extinction", "service", "size", "now", "age", "attained"}


def in_ticks(arrival: Floats, work: Floats, *others: Floats) -> tuple[int, list[Floats], list[str]]:
    """Return the ticks in a unit of time, the columns in ticks, and a note if rounding matters."""
    columns = [arrival, work, *others]
    ticks = ticks_per_unit(*columns)
    if ticks:
        columns = [np.rint(column * ticks) for column in columns]
    latest = columns[0].max() + columns[1].sum()
    error = 0 if ticks and latest < 2**53 else np.spacing(latest) / (ticks or 1)
    notes = []
    if error > 1e-4 * np.median(work) > 0:
        notes.append(
            f"The times are so large that the clock is rounded to steps of {error:.2g}. "
            "Count from the first arrival, or split the file at its longest gap."
        )
    return ticks or 1, columns, notes


def run_in_ticks(
    replay: Callable[..., Any], rule: Policy, plain: ModuleType, ticks: int, **constants: float
) -> Any:
    """Replay under a rule, which still sees the user's own unit of time. So do its errors.

    `plain` is the model, and `constants` are facts that are the same for all jobs, in that unit.
    """
    # The book's rules need no unit, and a wrapper would hide them from their kernels.
    if isinstance(rule, str) or ticks == 1 or not is_own(getattr(rule, "func", rule), plain.RULES):
        return replay(policy=rule)
    ask = Asker(rule, plain.FACTS, plain.WORDS)

    def converted(**facts: Any) -> Any:
        times = {name: facts[name] / ticks for name in facts.keys() & _TIMES}
        return ask(facts | times | constants)

    names = dict.fromkeys(["position", "arrival", *ask.wants])
    signature = Signature([Parameter(name, Parameter.KEYWORD_ONLY) for name in names])
    vars(converted)["__signature__"] = signature
    try:
        return replay(policy=converted)
    except ValueError as error:  # The simulator has repeated the complaint, in ticks.
        first = error.__cause__ if isinstance(error.__cause__, ValueError) else error
        raise first from first.__cause__
