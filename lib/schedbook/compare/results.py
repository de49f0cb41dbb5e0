"""The result of a comparison, as a table, as text and as JSON."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from schedbook._core.inputs import Floats, Integers, one_of
from schedbook._core.messages import WARNING, option
from schedbook.compare.blocks import BLOCKS, Difference, difference

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Measures = dict[str, float | None]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """How each policy did. Printing it gives what ``schedbook compare`` prints.

    Attributes
    ----------
    setting
        The data and the options, in a line.
    measures
        ``{policy: {measure: value}}``. The first measure is the model's own, and one of the others
        is its ``bound``. None stands for no value, and `notes` or `bound` says why.
    bound, promise
        What the bound means, and what the theorem promises in this setting.
    broken
        The theorem's hypotheses that the data visibly breaks. None being listed proves nothing.
    notes
        Whatever was assumed in reading and running the data. The `warnings` are among them.
    spread, percentiles
        The name of a quantity that varies over jobs or runs, and its percentiles under each policy.
    answer, understood, differences
        In sentences: the result, the span of time and the load, and how sure each difference is.
    by_servers, target
        For several numbers of servers, the share that each policy serves, and the share wanted.
    """

    setting: str
    measures: dict[str, Measures]
    bound: str
    promise: str
    broken: tuple[str, ...]
    notes: tuple[str, ...]
    spread: str
    percentiles: dict[str, Floats]
    answer: str = ""
    understood: str = ""
    differences: tuple[str, ...] = ()
    by_servers: pd.DataFrame | None = None
    target: float | None = None
    _blocks: "Tally | None" = field(default=None, repr=False)

    @property
    def warnings(self) -> tuple[str, ...]:
        """The notes that cast doubt on the result."""
        return tuple(note for note in self.notes if note.startswith(WARNING))

    def difference(self, one: str, other: str) -> Difference:
        """How far one policy leads another per job, in the first measure, by blocks of time."""
        if self._blocks is None:
            raise ValueError("this model has no blocks of time: see standard_error")
        return self._blocks.between(one, other)

    @property
    def table(self) -> pd.DataFrame:
        """The measures, with a row for each policy."""
        return pd.DataFrame.from_dict(self.measures, orient="index").rename_axis("policy")

    def to_json(self) -> str:
        """The measures as strict JSON, with ``share_by_servers`` if there were several numbers."""
        measures: dict[str, dict[str, Any]] = {name: {**row} for name, row in self.measures.items()}
        for name, shares in () if self.by_servers is None else self.by_servers.items():
            measures[name]["share_by_servers"] = shares.to_dict()
        return json.dumps(measures, indent=2, allow_nan=False)

    def headlines(self) -> list[str]:
        """The lines that go above the table."""
        return [
            line for line in (self.answer, *self.warnings, self.setting, self.understood) if line
        ]

    def remarks(self) -> list[str]:
        """The lines that go below the table, and the warnings."""
        broken = self.broken or ("none that these checks can see.",)
        return [
            *(f"Difference: {line}" for line in self.differences),
            f"Bound: {self.bound}",
            f"Promise: {self.promise}",
            *(f"Broken hypothesis: {line}" for line in broken),
            *(line if line.startswith(WARNING) else f"Note: {line}" for line in self.notes),
        ]

    def draw(self) -> "Figure":
        """Draw the first measure with its bound, or else `by_servers`, beside the percentiles."""
        from schedbook.compare.drawing import draw  # Matplotlib is slow to import.

        return draw(self)

    def __repr__(self) -> str:
        parts = [self.headlines(), _aligned("policy", self.measures)]
        if self.by_servers is not None:
            parts.append(["Share served", *_aligned("servers", self.by_servers.to_dict("index"))])
        parts.append([line for line in self.remarks() if line not in self.warnings])
        return "\n\n".join(map("\n".join, parts))


class Tally:
    """The policies' results on the same jobs, in a queue with this `blocks.memory`.

    The first measure is added up by blocks of time, which hold equally many arrivals.
    """

    def __init__(self, arrival: Floats | Integers, memory: float = 0) -> None:
        self.rows, self.memory = len(arrival), memory
        self._block = np.argsort(np.argsort(arrival, kind="stable")) * BLOCKS // self.rows
        self.totals: dict[str, Floats] = {}
        self.percentiles: dict[str, Floats] = {}

    def add(self, policy: str, scores: np.ndarray, name: str, times: np.ndarray) -> Measures:
        """Enter each job's share of the first measure, and return the measures of these `times`."""
        self.totals[policy] = np.bincount(self._block, scores, BLOCKS).astype(float)
        self.percentiles[policy] = curve = percentiles(times)
        found = [times.mean(), curve[50], curve[99], times.max()] if len(times) else [None] * 4
        keys = (f"{kind}_{name}" for kind in ("mean", "median", "p99", "max"))
        return {key: np.array(value).item() for key, value in zip(keys, found, strict=True)}

    def between(self, one: str, other: str) -> Difference:
        pair = (self.totals[one_of("policy", name, self.totals)] for name in (one, other))
        return difference(next(pair), next(pair), self.rows, self.memory)

    def answer(self, usual: str, what: str, show: Callable[[float], str], best: Any = max) -> str:
        """Say which policy does best, and how that compares with the `usual` one."""
        means = {name: total.sum() / self.rows for name, total in self.totals.items()}
        if not means:
            return "No policy has a result."
        top = best(means.values())
        first = [name for name, mean in means.items() if math.isclose(mean, top, rel_tol=1e-12)]
        if len(first) == len(means):
            return f"No policy does better than another, with {what.format(show(top))}."
        sentence = (
            f"{listed(first)} {'do' if first[1:] else 'does'} best, with {what.format(show(top))}"
        )
        if usual in first or usual not in means:
            return f"{sentence}."
        lead = self.between(first[0], usual)
        verdict = "The gap is beyond chance" if lead.sure else "The gap could be chance"
        if lead.doubt:
            won = lead.ahead if best is max else lead.behind
            verdict = f"The gap shows in {won} of {BLOCKS} blocks of time, but has no interval"
        gaps = {name: self.between(first[0], name) for name in means if name not in [*first, usual]}
        if close := [name for name, gap in gaps.items() if not (gap.sure or gap.doubt)]:
            verdict += f". {listed(close)} {'are' if close[1:] else 'is'} within chance of the best"
        return f"{sentence}, against {show(means[usual])} under {usual}. {verdict}."

    def against(self, usual: str, what: str, scale: float = 1) -> tuple[str, ...]:
        """A line for the policies that differ from the `usual` one. Those alike share a line."""

        def signed(value: float) -> str:
            return (
                f"{scale * value:+,.0f}" if abs(scale * value) >= 100 else f"{scale * value:+.3g}"
            )

        names, lines = dict[Difference, list[str]](), []
        for name in self.totals if usual in self.totals else ():
            names.setdefault(self.between(name, usual), []).append(name)
        for lead, alike in names.items():
            interval = f"no interval, as {lead.doubt}"
            if lead.low is not None and lead.high is not None:
                interval = f"95% interval {signed(lead.low)} to {signed(lead.high)}"
            if lead.ahead or lead.behind:
                lines.append(
                    f"{' or '.join(alike)} minus {usual} is {signed(lead.mean)} {what} "
                    f"({interval}), higher in {lead.ahead} of {BLOCKS} blocks of time and "
                    f"lower in {lead.behind}."
                )
        return tuple(lines)


def trace_of(data: Any, kind: type, reader: Callable[..., Any], reading: dict[str, Any]) -> Any:
    """Read the data, unless it has been read, and then it is too late for options."""
    if not isinstance(data, kind):
        return reader(data, **reading)
    if reading:
        late = option(next(iter(reading)))
        raise ValueError(f"{late} is given, but the data is already read: see {reader.__name__}")
    return data


def listed(names: list[str]) -> str:
    """Names joined by commas and a last "and"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def percentiles(values: np.ndarray) -> Floats:
    """The percentiles 0 to 100, which are NaN if there are no values."""
    # A shade below each, since 7% of 100 values rounds to more than 7.
    percents = np.maximum(np.arange(101) - 1e-9, 0)
    ordered = np.sort(values).astype(float) if len(values) else [math.nan]
    return np.percentile(ordered, percents, method="inverted_cdf")


def counted(number: int, noun: str) -> str:
    """A number with its noun, in the singular or the plural."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _aligned(corner: str, table: dict[Any, Any]) -> list[str]:
    cells = [{key: _cell(value) for key, value in row.items()} for row in table.values()]
    return pd.DataFrame(cells, [*table]).rename_axis(columns=corner).to_string().splitlines()


def _cell(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if isinstance(value, int) or 1e5 <= value < 1e15 else f"{value:,.5g}"
