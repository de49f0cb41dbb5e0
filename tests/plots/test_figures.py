import io
import re

import matplotlib
import pandas as pd
import pytest

from schedbook import plots
from schedbook._core.display import RECORD_TYPE
from schedbook.challenge import challenge_deadlines
from schedbook.compare import compare_deadlines
from schedbook.evidence import Ladder, mean_interval
from schedbook.plots import figures, ladders
from schedbook.plots.narrow import narrowed
from schedbook.plots.numbers import numbers_in
from schedbook.plots.style import styled
from schedbook.plots.vector import svg_of


@pytest.fixture
def outputs(monkeypatch):
    seen = []
    monkeypatch.setattr(figures, "publish", seen.append)
    return seen


def line(slope):
    fig, axes = plots.figure()
    axes.plot([0, 1], [0, slope])
    axes.set(xlabel="x", ylabel="y", ylim=(0, 3))
    return fig


def test_showing_gives_what_savefig_gives_and_leaves_the_figure_as_it_was(outputs):
    fig, saved = line(1), io.StringIO()
    before = fig.canvas, fig.dpi
    plots.show(fig, caption="A line.", alt="It rises.")
    assert (fig.canvas, fig.dpi) == before
    with styled():
        line(1).savefig(saved, format="svg", dpi=200, metadata={"Date": None, "Creator": None})
    assert outputs[0]["image/svg+xml"] == saved.getvalue()


def test_the_same_figure_is_the_same_file(outputs):
    for _ in range(2):
        plots.show(line(1), caption="A line.", alt="It rises.")
    assert outputs[0] == outputs[1]


def test_an_unlabelled_axis_warns(outputs):
    fig, axes = plots.figure()
    axes.set(xlabel="x")
    with pytest.warns(UserWarning, match="y axis has no label"):
        plots.show(fig, caption="", alt="")


def test_a_slider_prints_the_frame_at_which_it_opens(outputs):
    plots.slider(line, [1, 2, 3], label='<b>"', caption="Lines.", alt="They rise.", start=1)
    plots.show(line(2), caption="", alt="")
    slider, still = outputs
    assert slider["image/svg+xml"] == still["image/svg+xml"]
    assert slider["text/html"].count("<img") == 3
    assert "<b>" not in slider["text/html"]
    assert "text/html" not in still


def test_estimates_draw_each_policys_interval_in_its_colour():
    table = pd.DataFrame({"load": 0.5, "policy": "greedy", "reward": [1.0, 2.0, 6.0]})
    _, axes = plots.figure()
    plots.estimates(axes, table, "load", "reward", by="policy")
    points, _, [bars] = axes.containers[0]
    interval = mean_interval(table.reward)
    assert points.get_color() == plots.colour("greedy")
    assert bars.get_segments()[0][:, 1] == pytest.approx([interval.low, interval.high])


def test_a_lopsided_interval_reaches_the_figures_numbers():
    table = pd.DataFrame({"load": 0.5, "variance": [1] * 30 + [2] * 8 + [5] * 2})
    fig, axes = plots.figure()
    plots.estimates(axes, table, "load", "variance")
    [drawn], interval = numbers_in(fig), mean_interval(table.variance)
    assert [*drawn["y_low"], *drawn["y_high"]] == pytest.approx([interval.low, interval.high])


@pytest.mark.parametrize("kind", ["comparison", "challenge"])
def test_a_result_is_drawn_in_the_books_style_and_leaves_the_users_alone(kind):
    customers = pd.DataFrame({"arrival": [0, 1, 2], "service": 3, "deadline": [0, 9, 1]})
    result = compare_deadlines(customers) if kind == "comparison" else challenge_deadlines("ldf")

    def pixels():
        result.draw().savefig(picture := io.BytesIO(), format="raw")
        return picture.getvalue()

    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        before = matplotlib.rcParams.copy()
        alone = pixels()
        assert matplotlib.rcParams.copy() == before
        with styled():
            assert pixels() == alone


def test_a_phone_gets_the_panels_one_above_another_each_with_its_titles():
    fig, (left, right) = plots.figure(1, 2, sharey=True)
    left.set(ylabel="Loss")
    legend = fig.legend(left.plot([1, 2]), ["A line"])
    with narrowed(fig):
        assert left.get_position().y0 > right.get_position().y1
        assert (right.get_ylabel(), len(fig.legends)) == ("Loss", 1)
    assert (right.get_ylabel(), right.get_position().y0) == ("", left.get_position().y0)
    assert (fig.get_figwidth(), fig.legends) == (6.6, [legend])


@pytest.mark.filterwarnings("error")
def test_a_label_inside_a_bar_follows_it_to_the_phones_layout(outputs):
    fig, panels = plots.figure(1, 2, sharey=True)
    for axes in panels:
        axes.bar_label(axes.bar(1, 2), ["inside"], label_type="center")
        axes.set(xlabel="x", ylabel="y")
    plots.show(fig, caption="", alt="")
    assert outputs[0][RECORD_TYPE]["narrow"].count("inside") == 2


def marks_in(svg):
    return sorted(re.findall(r'<use xlink:href="#m\w+" x="[^"]+" y="[^"]+" style="[^"]+"', svg))


@pytest.mark.parametrize(("top", "grid"), [(30, "major"), (5, "major"), (30, "both")])
def test_log_axes_have_the_ticks_that_savefig_gives_them(top, grid):
    def drawn():
        fig, panels = plots.figure(2, 1, height=5, sharex=True)
        for axes in panels:
            axes.semilogx([1, top], [1, 30])
            axes.grid(which=grid)
        panels[0].set(yscale="log")
        panels[1].set(yticks=[])
        return fig

    fig, saved = drawn(), io.StringIO()
    drawn().savefig(saved, format="svg")
    assert marks_in(svg_of(fig)) == marks_in(saved.getvalue()) != []
    assert all(len(axes.xaxis.get_minorticklocs()) for axes in fig.axes)


def test_a_thumbnail_has_its_far_rungs_hollow_and_its_legend_above_the_plot(tmp_path, monkeypatch):
    def rungs(sizes):
        return Ladder("n", sizes, sizes, quantity="Time").grows_as(1, share=0.1).values["ladder"]

    drawn = []
    monkeypatch.setattr(ladders, "svg_of", lambda fig: drawn.append(fig) or svg_of(fig))
    ladders.thumbnail(rungs([1, 10, 100]), [], rungs([10, 100.01, 1e3, 1e4]), tmp_path / "a.svg")
    [axes] = drawn[0].axes
    assert axes.containers[-1].lines[0].get_xdata().tolist() == [1e3, 1e4]
    assert axes.get_legend().get_window_extent().y0 >= axes.bbox.y1 - 1e-6
    assert "Recorded" in (tmp_path / "a.svg").read_text()
