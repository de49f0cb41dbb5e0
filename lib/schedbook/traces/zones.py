"""Times as a wall clock showed them, which skips an hour in spring and repeats one in autumn."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from schedbook._core.inputs import Floats
from schedbook._core.messages import option
from schedbook.traces.options import zone_names
from schedbook.traces.tables import Table

_HOUR = 3.6e9  # All times here are microseconds since 1970.
_FAMILIAR = "America/New_York", "Europe/Paris", "Europe/London", "Australia/Sydney"


def ask_for_zone(example: str = _FAMILIAR[0]) -> str:
    """The advice that settles a zone."""
    here, never = (option("zone", name) for name in (example, "UTC"))
    return f"Name the log's zone, as in {here}, or {never} for a clock that is on UTC"


def universal(table: Table, column: str, wall: Floats, after: Floats | None = None) -> Floats:
    """The times in UTC. In a repeated hour, an end comes as soon `after` its start as it can.

    For any other time, the order of the rows must show when the clocks went back. With no zone,
    the times are taken as they are, unless they show a change of the clocks.
    """
    rows = np.flatnonzero(~table.bad)
    rows = rows if wall[rows[0]] <= wall[rows[-1]] else rows[::-1]  # The newest may come first.
    if not (zone := table.options.zone):
        before = np.append(-np.inf, wall[rows[:-1]]) if after is None else after[rows]
        _refuse_a_change(table, wall[rows], before)
        return wall
    times = pd.to_datetime(np.nan_to_num(wall).astype("M8[us]"))
    readings = [times.tz_localize(zone, np.full(len(wall), dst), "NaT") for dst in (True, False)]
    utc = np.sort([reading.to_numpy("M8[us]") for reading in readings], axis=0)
    early, late = (utc - np.datetime64(0, "us")) / np.timedelta64(1, "us")
    if (skipped := np.isnan(early) & ~table.bad).any():
        table.refuse(column, skipped.argmax(), f"never came in {zone}. {ask_for_zone()}")
    if after is not None:
        return np.where(early >= after, early, late)
    twice, unclear = rows[(early < late)[rows]], np.zeros(len(wall), bool)
    for night in pd.Index(twice).groupby(wall[twice] // (24 * _HOUR)).values():
        steps = np.diff(wall[night])
        back = np.flatnonzero(steps < (0 if (steps < 0).sum() == 1 else -_HOUR / 2))
        if len(back) == 1:
            early[night[back[0] + 1 :]] = late[night[back[0] + 1 :]]
        else:
            unclear[night] = True
    cause = f"came twice in {zone}, and the order of the rows does not show which is meant"
    table.forbid(column, unclear, cause)
    return early


def _refuse_a_change(table: Table, wall: Floats, before: Floats) -> None:
    """Refuse an hour that looks skipped or repeated, if the clocks of any zone did just that."""
    hours, counts = np.unique(wall // _HOUR, return_counts=True)
    skipped = hours[:-1][np.diff(hours) == 2] + 1
    backward = wall[(wall < before) & (before - wall < _HOUR)]
    crowded = counts[1:-1] > 1.5 * np.maximum(counts[:-2], counts[2:]) + 10
    repeated = np.union1d(backward // _HOUR, hours[1:-1][crowded])
    signs = [
        (datetime(1970, 1, 1) + timedelta(hours=hour), shift)
        for found, shift in ((skipped, 1), (repeated, -1))
        for hour in found[(found + 2) % 24 < 6].tolist()  # Clocks change from 22:00 to 4:00.
    ]
    for zone in map(ZoneInfo, [*_FAMILIAR, *sorted(zone_names())] if signs else ()):
        for time, shift in signs:
            first, second = (time.replace(tzinfo=zone, fold=n).timestamp() for n in (0, 1))
            if first - second == 3600 * shift:
                raise ValueError(
                    f"{table.name} seems to {'skip' if shift > 0 else 'repeat'} the hour from "
                    f"{time:%Y-%m-%d %H:%M}, when some clocks changed. {ask_for_zone(zone.key)}"
                )
