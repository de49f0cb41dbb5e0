import io

import numpy as np
import pandas as pd
import pytest

from schedbook import plots
from schedbook.plots.numbers import numbers_in
from schedbook_tools.execution.figure_data import as_csv


def read_back(figure, **parameters):
    return pd.read_csv(io.BytesIO(as_csv({"numbers": numbers_in(figure)}, parameters)))


def test_lines_estimates_and_rules_come_back_with_the_parameters():
    figure, (left, right) = plots.figure(1, 2, sharey=True)
    left.plot([1, 2], [10, np.nan], label='Exact, "a"')
    left.set(title="Left", xlabel="Load", ylabel="Loss", yscale="log")
    right.errorbar([3], [0.5], [[0.1], [0.2]], label="STE")
    right.axhline(7)
    table = read_back(figure, seed=5, sizes=[1, 2], y="taken")
    assert table.series.tolist() == ['Exact, "a"', 'Exact, "a"', "STE", "rule 2"]
    assert table.panel.tolist() == ["Left", "Left", "2", "2"]
    np.testing.assert_equal(table[["x", "y"]].values.T, [[1, 2, 3, np.nan], [10, np.nan, 0.5, 7]])
    assert table.loc[2, ["y_low", "y_high"]].tolist() == pytest.approx([0.4, 0.7])
    same = table[["y_label", "seed", "sizes", "parameter_y"]].drop_duplicates()
    assert same.values.tolist() == [["Loss", 5, "[1, 2]", "taken"]]


def test_a_schedule_names_its_rows():
    figure, axes = plots.figure()
    plots.schedule(axes, ["A", "B"], [1, 0], [0, 2], [2, 5])
    rows = read_back(figure)[["y_name", "x_low", "x_high"]]
    assert rows.values.tolist() == [["B", 0, 2], ["A", 2, 5]]


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes, cells: axes.imshow(cells),
        lambda axes, cells: axes.imshow(cells, origin="lower"),
        lambda axes, cells: axes.pcolormesh([0, 1, 2], [0, 1], cells),
        lambda axes, cells: axes.scatter([0, 1, 2] * 2, [0] * 3 + [1] * 3, c=cells.ravel()),
    ],
)
def test_a_shaded_cell_keeps_its_place(draw):
    figure, axes = plots.figure()
    figure.colorbar(draw(axes, np.array([[0, 1, 2], [10, 11, 12]])))
    table = read_back(figure)
    assert len(table) == 6
    assert (table.value == table.x + 10 * table.y).all()


def test_bands_contours_and_histograms_are_kept():
    figure, axes = plots.figure()
    axes.fill_between([0, 1], [2, 3], [4, 5], label="Band")
    axes.contour([[0, 2], [0, 2]], levels=[1])
    axes.stairs([8, 9], [0, 1, 2], label="Steps")
    table = read_back(figure).groupby("series").y.apply(set)
    assert table.to_dict() == {"Band": {2, 3, 4, 5}, "outline 2": {0, 1}, "Steps": {8, 9}}
