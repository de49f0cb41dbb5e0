import io

import numpy as np
import pandas as pd
import pytest

from schedbook import plots
from schedbook.evidence import Ladder, exact
from schedbook.plots.numbers import numbers_in
from schedbook_tools.execution.figure_data import as_csv


def read_back(figure, **parameters):
    return pd.read_csv(io.BytesIO(as_csv({"numbers": numbers_in(figure)}, parameters)))


def test_named_series_come_with_their_titles_and_the_parameters():
    figure, (left, right) = plots.figure(1, 2, sharey=True)
    plots.curve(left, 'Exact, "a"', [1, 2], [10, np.nan])
    left.set(title="Left", xlabel="Load", ylabel="Loss", yscale="log")
    plots.offer(right, "Bound", y=7)
    table = read_back(figure, seed=5, sizes=[1, 2], y="taken")
    assert table.series.tolist() == ['Exact, "a"', 'Exact, "a"', "Bound"]
    assert table.panel.tolist() == ["Left", "Left", "2"]
    np.testing.assert_equal(table[["x", "y"]].values.T, [[1, 2, np.nan], [10, np.nan, 7]])
    same = table[["y_label", "seed", "sizes", "parameter_y"]].drop_duplicates()
    assert same.values.tolist() == [["Loss", 5, "[1, 2]", "taken"]]


def test_a_nudge_moves_the_dots_and_not_the_numbers():
    runs = pd.DataFrame({"n": 50, "policy": ["fifo", "fair"] * 3, "time": [1, 2, 3, 4, 5, 9]})
    figure, axes = plots.figure()
    plots.estimates(axes, runs, "n", "time", by="policy", nudge=6)
    rows = read_back(figure)[["series", "x", "y"]]
    assert rows.values.tolist() == [["FIFO", 50, 3], ["Fair", 50, 5]]
    first, second = (c.lines[0].get_transform().transform((50, 3))[0] for c in axes.containers)
    assert second - first == pytest.approx(6 * figure.dpi / 72)


def test_a_ladder_offers_its_rungs_and_its_lines():
    sizes = [1, 10, 100, 1000]
    squares = Ladder("n", sizes, [n * n for n in sizes], quantity="Area")
    figure, axes = plots.figure()
    plots.ladder(axes, squares.grows_as(2, share=0.1), squares.grows_as(1, share=0.1))
    series = read_back(figure).groupby("series").y.apply(list).to_dict()
    assert series.keys() == {"Measured", "Predicted: $n^{2}$", "Rival: $n$"}
    assert series["Measured"] == [1, 100, 10**4, 10**6]


def test_a_ladder_is_drawn_from_its_tests_and_says_so():
    squares = Ladder("n", [1, 10], [1, 100], quantity="Area")
    for mistake in (squares, exact(True)):
        with pytest.raises(TypeError, match="grows_as"):
            plots.ladder(plots.figure()[1], mistake)


def test_a_diagram_offers_nothing():
    figure, axes = plots.figure()
    plots.schedule(axes, ["A", "B"], [1, 0], [0, 2], [2, 5])
    axes.plot([0, 1], [0, 1])
    assert numbers_in(figure) == []


@pytest.mark.parametrize(("series", "columns"), [("", {"x": 1}), ("A", {}), ("A", {"z": 1})])
def test_a_series_needs_a_name_and_known_columns(series, columns):
    with pytest.raises(ValueError, match=r"name|must be one of"):
        plots.offer(plots.figure()[1], series, **columns)
