"""MapReduce jobs, from a table or a SWIM trace, in whole slots and whole units of work."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from schedbook._core.decimals import rescaled, ticks_per_unit
from schedbook._core.inputs import Integers, amount
from schedbook._core.messages import option
from schedbook.traces.layouts import Layout, Wanted, named_layout, options_of
from schedbook.traces.numerals import LARGEST, amounts, decimal_mark, is_numeral
from schedbook.traces.tables import table_of
from schedbook.traces.text import Source, cells_of, separator_of, top_lines
from schedbook.traces.times import in_one_unit

SWIM_BYTES_PER_UNIT = 2**26

_COLUMNS = ["arrival", "map", "reduce"]
_SWIM = ["swim job", "arrival (s)", "gap", "map", "reduce", "output"]


@dataclass(frozen=True, eq=False)
class MapReduceTrace:
    """Each job's arrival slot and units of work. `mapreduce.split` cuts the latter into tasks."""

    arrival: Integers
    map_work: Integers
    reduce_work: Integers
    notes: tuple[str, ...] = ()


def read_mapreduce(
    source: Source, *, slot: float = 1, bytes_per_unit: float | None = None, **options: Any
) -> MapReduceTrace:
    """Read the columns arrival, map and reduce, or those of a SWIM trace, with `Options`.

    A `slot` is in `time_unit`, and the first arrival opens slot 1. One machine does
    `bytes_per_unit` of work in a slot: by default 1, or 64 MiB in a SWIM trace.
    """
    slot, size, told = amount("slot", slot, positive=True), bytes_per_unit, options_of(options)
    frame = isinstance(source, pd.DataFrame) and not told.columns
    top = source.iloc[:1].to_csv(index=False) if isinstance(source, pd.DataFrame) else ""
    if frame and _swim_layout(top) and not named_layout(top, Wanted(_COLUMNS)):
        if re.match(r"(?i)job\d+,", top):
            raise ValueError("the DataFrame has a job for its header: read it with header=None")
        source = pd.DataFrame(source).iloc[:, :6].set_axis(_SWIM, axis=1)
    table = table_of(source, Wanted(_COLUMNS, (), told), _swim_layout)
    cells = {**table.unused, **table.columns}
    usual = SWIM_BYTES_PER_UNIT if (swim := _SWIM[0] in cells) else 1
    unit = amount("bytes_per_unit", usual if size is None else size, positive=True)
    if swim:  # A missing cell would shift the others.
        shifted = [not is_numeral(str(cell).strip()) for cell in cells["output"]]
        table.forbid("", shifted, "a SWIM job is a name and five numbers")
    mark = decimal_mark(table, table.columns, told.decimal)
    times, time_unit = in_one_unit(table, mark, [])
    written = (amounts(table, table.single(name), mark) for name in ("map", "reduce"))
    exact = np.array([rescaled(column, 1, unit) for column in written])
    kept = table.kept((exact.sum(axis=0) == 0) & (not swim), "work")
    arrival, work = times["arrival"][kept], np.ceil(exact[:, kept])
    if ticks := ticks_per_unit(arrival, np.array([slot])):  # So that 0.3 / 0.1 is 3.
        arrival = np.rint(arrival * ticks)
    slots = np.floor((arrival - arrival.min()) / (round(slot * ticks) if ticks else slot)) + 1
    for total, name in (slots.max(), "slot"), (work.sum(), "bytes_per_unit"):
        if total > LARGEST:
            raise ValueError(f"{table.name} is past the limit of 10^15 units: raise {option(name)}")
    if swim:
        work[0, empty := work.sum(axis=0) == 0] = 1
        table.notes.append(
            f"This is read as a SWIM trace, in slots of {slot:g} {time_unit}, with {unit:,.0f} "
            f"bytes to a unit of work. It holds no durations, so set {option('slot')} and "
            f"{option('bytes_per_unit')} to suit your machines. Jobs with neither input nor "
            f"shuffle, given one unit of map work: {empty.sum():,}."
        )
    elif rounded := np.count_nonzero(work != exact[:, kept]):
        table.notes.append(f"Amounts of work rounded up to a whole unit: {rounded:,}.")
    arrival, maps, reduces = (column.astype(np.int64) for column in (slots, *work))
    return MapReduceTrace(arrival, maps, reduces, tuple(table.notes))


def _swim_layout(text: str) -> Layout | None:
    """SWIM names its jobs job0, job1 and so on, and follows each name with five numbers."""
    separator = separator_of(lines := top_lines(text))
    rows = [cells_of(line, separator) for line in lines]
    whole = [len(row) > 5 and all(map(is_numeral, row[1:6])) for row in rows]
    named = [bool(row[1:] and re.fullmatch(r"(?i)job\d+", row[0])) for row in rows]
    if not any(map(all, zip(whole, named, strict=True))):
        return None
    # A damaged first job is still the first job, and is refused like any other.
    return Layout(separator, _SWIM, min(whole.index(True), named.index(True)), False, spare=True)
