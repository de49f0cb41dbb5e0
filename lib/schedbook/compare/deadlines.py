"""Every policy on a list of customers with deadlines."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from schedbook import deadlines
from schedbook._core.inputs import Floats, amount, count
from schedbook._core.messages import option, quoted
from schedbook.compare import blocks, hypotheses, plausible, results
from schedbook.compare.clock import in_ticks, run_in_ticks
from schedbook.compare.results import Comparison, Measures, Tally, counted, listed
from schedbook.compare.rules import Own, clairvoyant, with_own
from schedbook.traces import DeadlinesTrace, read_deadlines
from schedbook.traces.text import Source

MOST_COUNTS = 200

_SYSTEMS = {
    "start": ("deadlines to the start of service", "Theorems 2 and 3", "policy that never idles"),
    "end": ("deadlines to the end of service", "Theorems 7 and 9", "policy that never idles"),
    "preempt": ("deadlines to the end of service, with preemption", "Theorems 4 and 5", "policy"),
    "unaware": ("deadlines to the end of service, of which the servers are unaware", "", ""),
}


def compare_deadlines(
    data: DeadlinesTrace | Source,
    *,
    servers: int | str | Iterable[int] = 1,
    target: float | None = None,
    system: str | None = None,
    preemptive: bool | None = None,
    threshold: int | None = None,
    policy: Own = None,
    **reading: Any,
) -> Comparison:
    """Count the customers that each policy serves, and that your own `policy` does if given.

    Parameters
    ----------
    servers
        One number, or several such as ``range(14, 25)`` or ``"14..24"``. The measures are then
        for the fewest with which a policy reaches the target, or the most if none does.
    target
        The share to be served. It adds the measure ``fewest_servers``.
    system, preemptive
        As in `deadlines.replay`. With neither, the deadlines are to the start of service.
    threshold
        ``"unaware"`` adds adaptive LIFO, which takes the newest while more than this many wait.
    policy
        One rule gets the row ``own``. In a list or a dict, each gets a row under its name.
    **reading
        As in `traces.read_deadlines`.

    Examples
    --------
    >>> customers = pd.DataFrame({"arrival": [0, 1, 2], "service": 3, "deadline": [0, 9, 1]})
    >>> compare_deadlines(customers).table.served.to_dict()
    {'ste': 3, 'fcfs': 2, 'lcfs': 3, 'ldf': 2}
    >>> compare_deadlines(customers, servers="1..3", target=1).answer
    'To serve 100%, the fewest servers are 1 under ste and lcfs, 2 under fcfs and ldf.'
    """
    counts = _counts(servers)
    if target is not None and (target := amount("target", target, positive=True)) > 1:
        raise ValueError(f"{option('target')} is {target:g}, but must be a share such as 0.99")
    if system is not None or preemptive is not None:
        system = deadlines.plain.system_of(system, preemptive, deadlines.ALL_SYSTEMS)
    system = system or "start"
    policies = _policies(system, threshold, policy)
    trace = results.trace_of(data, DeadlinesTrace, read_deadlines, reading)
    ticks, (arrival, service, deadline), rounding = in_ticks(*trace)
    odd = plausible.odd_load(
        service.sum(), np.ptp(arrival), len(arrival), counts, assumed=trace.unit_assumed
    )
    twins, same = _twins(arrival, arrival + deadline)
    shares: dict[int, dict[str, float]] = {}
    for number in counts:
        replay = partial(
            deadlines.replay, arrival, service, deadline, servers=number, system=system
        )
        distinct = (name for name in policies if name not in twins)
        found = {n: run_in_ticks(replay, policies[n], deadlines.plain, ticks) for n in distinct}
        latest = {name: found[twins.get(name, name)] for name in policies}
        if all(max(row.values()) < (target or 0) for row in shares.values()):
            shown, outcomes = number, latest
        shares[number] = {name: run.served.mean() for name, run in latest.items()}
    by_servers = pd.DataFrame.from_dict(shares, orient="index").rename_axis("servers")

    measures: dict[str, Measures] = {}
    bound = most_served(arrival, service, deadline, shown, system)
    served = Tally(arrival, blocks.memory(arrival, service, shown) if system == "unaware" else 0)
    for name, run in outcomes.items():
        wait = (run.start - arrival)[run.served] / ticks
        measures[name] = {
            "served": len(wait),
            "lost": len(arrival) - len(wait),
            "share_served": len(wait) / len(arrival),
            **served.add(name, run.served, "wait", wait),
            "bound": bound,
        }
        del measures[name]["max_wait"]
        if target is not None:
            enough = (number for number in counts if shares[number][name] >= target)
            measures[name]["fewest_servers"] = next(enough, None)

    answer = served.answer("fcfs", "{} served", _percent)
    if target is not None:
        able = float(np.mean((service <= deadline) | (system == "start")))
        fewest = {name: row["fewest_servers"] for name, row in measures.items()}
        answer = _fewest(fewest, counts, target, able)
    elif counts[1:]:
        answer = f"With {counted(shown, 'server')}, {answer.replace('No policy', 'no policy', 1)}"
    described, theorems, rivals = _SYSTEMS[system]
    promise = (
        f"if service times are memoryless and independent, no {rivals} serves more than ste on "
        f"average ({theorems}). On one list it can lose by luck."
    )
    unaware = ["the theorems need customers to leave at their deadlines."] * (system == "unaware")
    slotted = ticks == 1 and not any((column != np.rint(column)).any() for column in trace)
    return Comparison(
        answer=answer,
        setting=f"{counted(len(arrival), 'customer')}, {counted(shown, 'server')}, {described}.",
        understood=plausible.understood(trace.arrival, trace.service, trace.unit, counts),
        measures=measures,
        differences=served.against("fcfs", "percentage points served", 100),
        bound="no schedule serves more, even one that knows every service time.",
        promise="none. Here ste can be the worst of all." if unaware else promise,
        broken=(
            *unaware,
            *hypotheses.not_memoryless("service", trace.service, slotted=slotted),
            *hypotheses.dependent("service and deadline", service, deadline),
            *hypotheses.successive("service times", arrival, service),
        ),
        notes=(
            *trace.notes,
            *rounding,
            *clairvoyant(policies, deadlines.plain.FACTS, "service"),
            *same,
            *odd,
            *plausible.coarse(trace.arrival, trace.service, trace.unit),
            *plausible.cut_off(trace.service, trace.deadline, trace.unit),
            *hypotheses.too_few(len(arrival)),
        ),
        spread="Wait of those served" + f" ({trace.unit})" * bool(trace.unit),
        percentiles=served.percentiles,
        by_servers=by_servers if counts[1:] else None,
        target=target,
        _blocks=served,
    )


def _counts(servers: int | str | Iterable[int]) -> list[int]:
    name, numbers = option("servers"), servers if isinstance(servers, Iterable) else [servers]
    if isinstance(servers, str):
        if not (ends := re.fullmatch(r"\s*(\d+)(?:\.\.(\d+))?\s*", servers)):
            raise ValueError(f"{name} is {quoted(servers)}, but must be like 16 or 14..24")
        numbers = range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    counts = [
        count(name, n, least=1) for n, _ in zip(numbers, range(MOST_COUNTS + 1), strict=False)
    ]
    if not 1 <= len(counts) <= MOST_COUNTS:
        raise ValueError(f"{name} must go upwards, over 1 to {MOST_COUNTS} numbers")
    return sorted(set(counts))


def _policies(system: str, threshold: int | None, own: Own) -> dict[str, Any]:
    if system != "unaware":
        if threshold is not None:
            raise ValueError(f"{option('threshold')} needs {option('system', 'unaware')}")
        return with_own(deadlines.POLICIES, own)
    policies = with_own([*deadlines.POLICIES, "adaptive_lifo"], own)
    if threshold is not None:
        most = count("threshold", threshold)
        policies["adaptive_lifo"] = partial(deadlines.plain.adaptive_lifo, threshold=most)
    return policies


def _twins(arrival: Floats, extinction: Floats) -> tuple[dict[str, str], list[str]]:
    """The policies that rank these customers just as another does, and notes that say so."""
    order = np.argsort(arrival, kind="stable")
    steps = np.diff(np.minimum(extinction[order], np.finfo(float).max))
    alike = [
        ("ste", "fcfs", steps >= 0),
        ("ldf", "fcfs", steps <= 0),
        ("ste", "lcfs", steps < 0),
        ("ldf", "lcfs", steps > 0),
    ]
    twins = {one: other for one, other, holds in alike if holds.all()}
    notes = [f"{one} and {other} are the same rule on this data." for one, other in twins.items()]
    if "ldf" not in twins and ((steps > 0) | (steps == 0) & (np.diff(arrival[order]) == 0)).all():
        notes.append("ldf and lcfs are the same rule on this data, but for ties in arrival.")
    return twins, notes


def _percent(share: float) -> str:
    return f"{min(100 * share, 100 if share == 1 else 99.99):.4g}%"


def _fewest(fewest: dict[str, Any], counts: list[int], target: float, able: float) -> str:
    wanted, needing = f"{100 * target:g}%", dict[int | None, list[str]]()
    for name, number in fewest.items():
        needing.setdefault(number, []).append(name)
    short, most = needing.pop(None, []), counted(counts[-1], "server")
    if able < target:
        late = f"{_percent(1 - able)} of the customers need longer than their deadlines"
        return f"No number of servers can serve {wanted}, since {late}."
    if not needing:
        wider = option("servers", f"{counts[-1] + 1}..{counts[-1] + 20}")
        return f"No policy serves {wanted} with {most}. Try {wider}."
    parts = [f"{n:,} under {listed(needing[n])}" for n in counts if n in needing]
    answer = f"To serve {wanted}, the fewest servers are {', '.join(parts)}."
    if short:
        answer += f" Under {listed(short)}, {most} {'are' if counts[-1] > 1 else 'is'} too few."
    return answer + f" Fewer than {counts[0]:,} were not tried." * (
        counts[0] in needing.keys() - {1}
    )


def most_served(
    arrival: Floats, service: Floats, deadline: Floats, servers: int, system: str
) -> int:
    """Bound the number served, by filling each stretch of time with its shortest customers.

    A stretch is a run of overlapping windows from arrival to extinction. The work of those served
    must fit inside it, except that under "start" each server's last customer may run over.
    """
    able = np.flatnonzero((arrival + service <= arrival + deadline) | (system == "start"))
    if not len(able):
        return 0
    able = able[np.argsort(arrival[able], kind="stable")]
    opens, work = arrival[able], service[able]
    closes = np.maximum.accumulate(opens + deadline[able])
    is_first = np.concatenate([[True], opens[1:] > closes[:-1]])
    stretch, first = np.cumsum(is_first) - 1, np.flatnonzero(is_first)
    sizes = np.bincount(stretch)
    room = servers * (closes[first + sizes - 1] - opens[first])
    work = work[np.lexsort((work, stretch))]
    total = np.cumsum(work)
    needed = total - (total - work)[first][stretch]
    # Rounding may only loosen the bound.
    slack = sizes[stretch] * np.spacing(total + opens) * 4
    fitting = np.bincount(stretch, needed <= room[stretch] + slack)
    return int(np.minimum(fitting + servers * (system == "start"), sizes).sum())
