"""A comparison as a figure. No text of the user's appears in it."""

import numpy as np
from matplotlib.figure import Figure

from schedbook import plots
from schedbook.compare.results import PERCENTS, Comparison

_LABELS = {"own": "Your rule", "user_walk": "User, along edges", "mixed": "Mixed"}
_COLOURS = {"own": plots.INK, "user_walk": plots.COLOURS[2], "mixed": plots.COLOURS[3]}
_DASHES = ("-", "--", "-.", ":")  # Policies often coincide.
_WIDE = 30  # A range of more than this factor gets a logarithmic axis.


def draw(comparison: Comparison) -> Figure:
    """Draw the model's own measure on the left, and the percentiles on the right."""
    table = comparison.table.astype(float)
    values, bounds, lines = table.iloc[:, 0], table["bound"], np.arange(len(table))
    figure, (left, right) = plots.figure(1, 2, height=3.0)
    for line, (policy, value) in enumerate(values.items()):
        colour = _COLOURS.get(policy, plots.colour(policy))
        if policy not in comparison.percentiles:
            left.text(0.03, line, "No result", va="center", transform=left.get_yaxis_transform())
            continue
        left.barh(line, value, height=0.6, color=colour)
        curve = comparison.percentiles[policy]
        right.plot(PERCENTS, curve, _DASHES[line % len(_DASHES)], color=colour)
    if bounds.notna().any():
        left.plot(bounds, lines, "|", color=plots.INK, markersize=16, mew=2, label="Bound")
        left.legend(loc="lower right", bbox_to_anchor=(1, 1), markerscale=0.6, borderaxespad=0)
    both = np.concatenate([values.dropna(), bounds.dropna()])
    if len(both) and both.max() > _WIDE * both.min() > 0:
        left.set(xscale="log", xlim=(both.min() / 3, both.max() * 2))
    else:
        left.locator_params(axis="x", nbins=4)
    left.set_yticks(lines, labels=[_LABELS.get(name, plots.label(name)) for name in table.index])
    left.set(xlabel=table.columns[0].replace("_", " ").capitalize(), ylim=(len(table) - 0.5, -0.5))
    left.grid(axis="y", visible=False)
    curves = np.array(list(comparison.percentiles.values())).reshape(-1, len(PERCENTS))
    if len(curves) and curves.min() > 0 and curves.max() > _WIDE * curves[:, 50].min():
        right.set(yscale="log", ylim=(curves[:, 10].min() / 2, curves.max() * 2))
    right.set(xlabel="Percentile", ylabel=comparison.spread)
    figure.suptitle(comparison.setting, fontsize=9, parse_math=False, wrap=True)
    return figure
