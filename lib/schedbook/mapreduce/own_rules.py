"""The quickest way to follow a reader's rule. Every way gives the schedule that `plain` defines.

A rule of fixed facts becomes one key for each job. A rule of changing facts runs in `plain`, and
if that would take long or fails, it is compiled for this one call where it can be.
"""

import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from schedbook._core import compiled as kernels
from schedbook._core.compiled import kernel
from schedbook._core.compiled_rules import compile_rule
from schedbook._core.inputs import Floats, Integers
from schedbook._core.rules import Rule, answers_from, guarded, name_of, wanted_by
from schedbook._core.vocabulary import policy_name
from schedbook.mapreduce import plain
from schedbook.mapreduce._kernels.sharing import POLICIES, VISIBLE
from schedbook.mapreduce._kernels.slot_loop import POOLED, RIGID
from schedbook.mapreduce.jobs import Jobs, TaskSummary

FACTS = tuple(plain.facts(plain.Job(0, 0, 0, []), 0, 0))
FIXED_FACTS = FACTS[:3]
WORDS = ("wait", "drop")

# Compiling a rule costs about as much as reading it for this many jobs, or as this many slots of
# one job in `plain`.
_FEW_KEYS = 100_000
_FEW_STEPS = 5_000
_MOST_SLOTS = 300_000
_SLOTS_PER_ITEM = 5
_SAMPLE = 20

# Departures, rows of service, and who was served (None for all).
Result = tuple[NDArray[Any], Integers, NDArray[np.bool_] | None]
Runner = Callable[[Any], Result | None]


class SlotLimitError(ValueError):
    """A run would have to be followed slot by slot for too long."""


class System(NamedTuple):
    jobs: Jobs
    summary: TaskSummary
    machines: int
    mode: int
    record: bool


def built_in(policy: Any) -> str | None:
    """Return the name of a built-in scheduler, given its name or its function in `plain`."""
    if not callable(policy):
        return policy_name(policy, POLICIES)
    return next((name for name in POLICIES if plain.RULES[name] is policy), None)


def follow(rule: Rule, system: System, with_keys: Runner, with_compiled: Runner) -> Result | None:
    """Serve the jobs under `rule`, given the kernel's two ways of running them."""
    names = set(wanted_by(rule, FACTS))
    try:
        result = None
        if names <= set(FIXED_FACTS):
            keys = _keys(rule, system)
            result = None if keys is None else with_keys(keys)
        elif names <= set(VISIBLE):
            result = _in_plain_if_it_answers(rule, system, with_compiled, _FEW_STEPS)
            if result is None and (compiled := _compiled(rule, system)):
                result = with_compiled(compiled[0])
            return result or _in_plain_if_it_answers(rule, system, with_compiled)
        return result or _in_plain(rule, system, float)
    except ValueError as error:
        if not isinstance(error.__cause__, TypeError | IndexError):
            raise
    # Facts come as floats, as they do to compiled code. This rule may use one as an index.
    return _in_plain(rule, system, int)


def explain(rule: Rule, values: Floats) -> None:
    """Ask `rule` in Python about a job on which it failed when compiled, to raise its error."""
    seen = dict(zip(VISIBLE, values.tolist(), strict=True))
    guarded(rule, FACTS, WORDS)(**{name: seen[name] for name in wanted_by(rule, FACTS)})


def too_long(name: str) -> SlotLimitError:
    return SlotLimitError(
        f"map_work and reduce_tasks keep policy {name} reallocating machines for too many slots: "
        "use a larger unit of work, or more machines"
    )


def _keys(rule: Rule, system: System) -> Floats | None:
    """Read a rule of fixed facts once for each job. Return None if it answers with a word."""
    if len(system.jobs.arrival) > _FEW_KEYS and (compiled := _compiled(rule, system)):
        return compiled[1]
    answers = _on_arrival(rule, system, slice(None))
    return None if str in set(map(type, answers)) else np.array(answers, np.float64)


def _compiled(rule: Rule, system: System) -> tuple[Any, Floats] | None:
    """Return the compiled rule and its keys on arrival, or None if it cannot stand for `rule`."""
    try:
        compiled = compile_rule(rule, VISIBLE)
    except ValueError:
        return None
    keys = kernels.compiled(_read_all)(
        compiled, system.jobs.arrival, system.jobs.map_work, system.summary.total
    )
    # Compiled code has its own random numbers, and its integers wrap round.
    sample = slice(None, None, len(keys) // _SAMPLE + 1)
    agrees = np.allclose(keys[sample], np.array(_on_arrival(rule, system, sample), float), 1e-12, 0)
    return (compiled, keys) if agrees and not np.isnan(keys).any() else None


def _on_arrival(rule: Rule, system: System, chosen: slice) -> list[Any]:
    arrival, maps, reduces = system.jobs.arrival, system.jobs.map_work, system.summary.total
    fixed = [column[chosen].astype(np.float64) for column in (arrival, maps, reduces)]
    columns = [*fixed, *fixed[1:], np.zeros(len(fixed[0]))]
    return answers_from(rule, dict(zip(VISIBLE, columns, strict=True)), WORDS)


@kernel
def _read_all(rule: Any, arrival: Integers, map_work: Integers, reduce_work: Integers) -> Floats:
    keys, seen = np.empty(len(arrival)), np.zeros(6)
    for job in range(len(arrival)):
        seen[0], seen[1], seen[2] = arrival[job], map_work[job], reduce_work[job]
        seen[3], seen[4] = map_work[job], reduce_work[job]
        keys[job] = rule(seen)
    return keys


def _in_plain_if_it_answers(
    rule: Rule, system: System, with_compiled: Runner, steps: float = math.inf
) -> Result | None:
    """Run `plain`. If that fails, try the kernel, which asks only when machines are short."""
    try:
        return _in_plain(rule, system, float, steps)
    except ValueError:
        compiled = None
        with suppress(ValueError):
            _on_arrival(rule, system, slice(None))  # A fault on arrival is never forgiven.
            compiled = compile_rule(rule, VISIBLE)
        if compiled and (result := with_compiled(compiled)):
            return result
        raise


def _in_plain(rule: Rule, system: System, number: type, steps: float = math.inf) -> Result | None:
    """Run `plain`, with facts of type `number`. Return None after `steps` questions and slots."""
    (arrival, map_work, tasks), summary, machines, mode, record = system
    if 2 * len(arrival) > steps:
        return None
    slots_left = _MOST_SLOTS + _SLOTS_PER_ITEM * (len(arrival) + len(tasks.size))
    checked = guarded(rule, FACTS, WORDS)

    def counted(**facts: int) -> Any:
        nonlocal steps
        steps -= 1
        answer = checked(**{name: number(value) for name, value in facts.items()})
        return answer if isinstance(answer, str) else float(answer)

    counted.__signature__ = inspect.signature(checked)  # type: ignore[attr-defined]
    lists = summary.total[:, None].tolist() if mode == POOLED else tasks.tolist()
    columns = zip(arrival.tolist(), map_work.tolist(), lists, strict=True)
    jobs = [plain.Job(place, *row) for place, row in enumerate(columns)]
    rows: list[tuple] = []
    for new in plain.run(jobs, machines, counted, mode != RIGID):
        rows += new if record else []
        steps, slots_left = steps - 1, slots_left - 1
        if steps < 0:
            return None
        if slots_left < 0:
            raise too_long(name_of(rule))
    departure = np.array([job.departure for job in jobs], None if jobs else np.int64)
    served = np.isfinite(departure) & ~np.array([job.dropped for job in jobs], bool)
    return departure, np.array(plain.schedule(jobs, rows), np.int64).reshape(-1, 5), served
