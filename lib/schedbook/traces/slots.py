"""MapReduce jobs, from a table or a SWIM trace, in whole slots and whole units of work."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from schedbook._core.decimals import rescaled, ticks_per_unit
from schedbook._core.inputs import Integers, amount
from schedbook._core.messages import option
from schedbook.traces.layouts import table_of
from schedbook.traces.numerals import LARGEST, amounts, decimal_mark, is_numeral
from schedbook.traces.options import options_of, source_of
from schedbook.traces.tables import Table, as_text, tally
from schedbook.traces.text import Source
from schedbook.traces.times import in_one_unit

SWIM_BYTES_PER_UNIT = 2**26

_COLUMNS = ["arrival", "map", "reduce"]
_JOB = re.compile(r"(?i)job\d+")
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
    slot = amount("slot", slot, positive=True)
    table = table_of(source, _COLUMNS, options_of(options))
    usual = SWIM_BYTES_PER_UNIT if (swim := _name_swim_columns(table)) else 1
    unit = amount(
        "bytes_per_unit", usual if bytes_per_unit is None else bytes_per_unit, positive=True
    )
    table.choose(_COLUMNS)
    mark = decimal_mark(table, table.columns)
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
    else:
        table.notes += tally("Amounts of work rounded up to a whole unit", work != exact[:, kept])
    arrival, maps, reduces = (column.astype(np.int64) for column in (slots, *work))
    return MapReduceTrace(arrival, maps, reduces, tuple(table.notes))


def _name_swim_columns(table: Table) -> bool:
    """Name them if it is a SWIM trace, whose jobs are job0, job1 and so on, with five numbers."""
    header = [*table.cells]
    if header[5:] and _JOB.fullmatch(header[0]):
        raise ValueError(f"{table.name} has a job for its header: read it with header=None")
    told = (table.options.columns or {}).values()
    if any(source_of(name, header) for name in [*_COLUMNS, *told] if not str(name).isdecimal()):
        return False
    if not (header[5:] and any(map(_JOB.fullmatch, as_text(table.cells.iloc[:100, 0])))):
        return False
    table.cells = table.cells.iloc[:, :6].set_axis(_SWIM, axis=1)
    shifted = [not is_numeral(cell) for cell in as_text(table.cells["output"])]
    table.forbid("", shifted, "a SWIM job is a name and five numbers")
    return True
