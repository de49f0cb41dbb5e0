"""Drawing what a queue with deadlines did with a few customers."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from schedbook._core.schedule import Schedule, spells_of
from schedbook.plots.schedules import fill
from schedbook.plots.style import COLOURS, POLICY_LOOKS, colour, figure, label


def side_by_side(
    customers: Sequence[Any],
    runs: Mapping[str, Any],
    *,
    policy: str | None = None,
    names: Sequence[str] = ascii_uppercase,
) -> Figure:
    """Draw one panel for each of `runs`, the outcomes of `deadlines.replay` on `customers`.

    A run's key titles its panel, and gives its colour unless `policy` gives one to all. A dot is
    an arrival and a tick is an extinction time. Service that was wasted is grey.
    """
    arrival, _, deadline = map(np.asarray, customers)
    came, extinction, schedules = list(arrival), list(arrival + deadline), []
    for title, run in runs.items():
        whose = policy or title
        shade = colour(whose) if whose in POLICY_LOOKS else COLOURS[2]  # Grey would mean waste.
        served, spells = run.served.sum(), spells_of(run, shade)
        heading = f"{label(title)}: {served} served"
        schedules.append(Schedule(heading, served, spells, came, run.departure, (), extinction))
    height = 1.3 + 0.22 * len(arrival)
    canvas, panels = figure(1, len(runs), height=height, sharex=True, sharey=True, squeeze=False)
    fill(panels[0], schedules, names)
    return canvas
