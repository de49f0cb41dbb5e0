"""What a file leaves open is asked for, and the advice leads to the right result."""

import re
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from schedbook.compare import compare_deadlines
from schedbook.traces import read_deadlines, read_mapreduce, read_network, read_rewards
from schedbook_tools.cli import schedbook

LOGS = Path(__file__).with_name("logs")
ENDS = {"service": "end-arrival"}
JMETER = {"arrival": "timeStamp", "service": "elapsed"}
NEW_YORK = {"zone": "America/New_York"}
RING = nx.cycle_graph(range(1, 13))


@pytest.fixture
def path(tmp_path):
    def path(content):
        if "\n" not in content:
            return LOGS / content
        (tmp_path / "file.txt").write_text(content, "utf-8")
        return tmp_path / "file.txt"

    return path


@pytest.mark.parametrize(
    ("content", "options", "answer", "rows", "mean"),
    [
        ("load-test.jtl", dict(columns=JMETER), dict(time_unit="ms"), 300, 206.55),
        ("load-test.jtl", dict(columns=JMETER, deadline=2000), dict(time_unit="ms"), 300, 206.55),
        ("epoch-ms-long.csv", dict(deadline=None), dict(time_unit="s"), 60, 3.448),
        ("epoch-ms-long.csv", dict(arrival_unit="ms"), dict(time_unit="s"), 60, 3.448),
        ("arrival,service\n0,250\n", {}, dict(time_unit="ms"), 1, 250),
        ("arrival (s),service_ms\n0,250\n", dict(deadline=300), dict(time_unit="ms"), 1, 250),
        ("arrival,service\n0.375,1\n0.376041667,3\n", {}, dict(arrival_unit="d"), 2, 2),
        ("spring.csv", dict(columns=ENDS), NEW_YORK, 80, 366),
        ("one-zone.csv", dict(columns=ENDS), dict(zone="Europe/Paris"), 2, 30),
        (
            "arrival,end\n2024-01-02 23:00,01/02/2024 23:01\n",
            dict(columns=ENDS),
            dict(dates="mdy"),
            1,
            60,
        ),
        ("overnight.csv", dict(columns=ENDS), dict(dates="mdy"), 2, 7200),
        (
            "arrival,end\n2024-10-27 01:50,2024-10-27 02:10\n2024-10-27 02:50,2024-10-27 02:10\n"
            "2024-10-27 02:20,2024-10-27 02:40\n",
            dict(columns=ENDS),
            dict(zone="Europe/Paris"),
            3,
            1200,
        ),
        ("arrival,service\n0,1\n1,x\n2,3\n", dict(deadline=1), dict(skip_bad_rows=True), 2, 2),
    ],
)
def test_one_option_settles_it(path, content, options, answer, rows, mean):
    options = {"deadline": "2s", **options}
    with pytest.raises(ValueError) as error:
        read_deadlines(path(content), **options)
    assert re.search(r"(\w+)=", str(error.value))[1] in answer
    trace = read_deadlines(path(content), **options, **answer)
    assert (len(trace.service), trace.service.mean()) == (rows, pytest.approx(mean, 2e-3))


def test_one_column_settles_the_order_of_dates_for_all(path):
    late = path("arrival,end\n01/12/2024 23:00:00,01/13/2024 01:00:00\n")
    assert read_deadlines(late, columns=ENDS, deadline=1).service.tolist() == [7200]


def test_deadlines_that_count_from_1970_are_no_durations(path):
    log = path("arrival,service,deadline\n1741000001,2,1741000031\n1741000005,2,1741000025\n")
    with pytest.raises(ValueError, match="deadline-arrival"):
        read_deadlines(log)
    trace = read_deadlines(log, columns={"deadline": "deadline-arrival"})
    assert trace.deadline.tolist() == [30, 20]


def test_round_counts_since_1970_may_be_exact(path):
    log = path("arrival,size (s)\n1741000000000,1\n1741010000000,1\n")
    with pytest.raises(ValueError, match="arrival_unit='ms'"):
        read_rewards(log)
    assert read_rewards(log, arrival_unit="ms").arrival.tolist() == [0, 10_000]


def test_seconds_are_not_assumed_at_an_implausible_load():
    log = pd.DataFrame(
        {"arrival": pd.date_range("2024-05-01", periods=30, freq="s"), "service": 900}
    )
    with pytest.raises(ValueError, match="time_unit='ms'"):
        compare_deadlines(log, deadline="2s")
    assert "is 900 ms" in compare_deadlines(log, deadline="2s", time_unit="ms").understood
    assert compare_deadlines(log.rename(columns={"service": "service (s)"}), deadline=2).warnings


@pytest.mark.parametrize(
    "header", ["durationMs", "duration.ms", "elapsedMillis", "tookNs", "minutes", "Hours worked"]
)
def test_seconds_are_not_assumed_against_a_header(path, header):
    log, columns = path(f"arrival,{header}\n2024-05-14 09:00:00,3\n"), {"size": header}
    with pytest.raises(ValueError, match="time_unit="):
        read_rewards(log, columns=columns)
    assert read_rewards(log, columns=columns, time_unit="min").size.tolist() == [3]


@pytest.mark.parametrize("header", ["durations", "timing.worker"])
def test_a_header_with_no_hint_is_in_seconds(path, header):
    log = path(f"arrival,{header}\n2024-05-14 09:00:00,3\n")
    assert read_rewards(log, columns={"size": header}).size.tolist() == [3]


def test_a_day_and_a_time_as_plain_numbers(path):
    rows = "1,5,1\n1,90,1\n2,7,1\n"
    with pytest.raises(ValueError, match=r"day\+arrival.*dates='numbers'"):
        read_rewards(path("day,arrival,size\n" + rows))
    assert read_rewards(path("day,arrival,size\n" + rows), dates="numbers").arrival[2] == 7
    joined = dict(columns={"arrival": "day+arrival"}, time_unit="s")
    with pytest.raises(ValueError, match="write both in the header"):
        read_rewards(path("day,arrival,size\n" + rows), **joined)
    assert read_rewards(path("day (d),arrival (s),size\n" + rows), **joined).arrival[2] == 86402


@pytest.mark.parametrize(("name", "span"), [("autumn.csv", "4:03:40"), ("spring.csv", "3:47:18")])
def test_the_command_takes_a_zone(name, span):
    command = ["compare", "deadlines", str(LOGS / name), "--deadline=1min", "--servers=3"]
    command += ["--column=service=end-arrival"] * (name == "spring.csv")
    assert "--zone America/New_York" in str(CliRunner().invoke(schedbook, command).exception)
    seconds = pd.Timedelta(span).total_seconds()
    said = CliRunner().invoke(schedbook, [*command, "--zone=America/New_York"]).stdout
    assert f"span {seconds / 3600:.3g} h" in said
    trace = read_deadlines(
        LOGS / name, deadline=1, columns=ENDS if "spring" in name else {}, **NEW_YORK
    )
    assert np.ptp(trace.arrival) == seconds


@pytest.mark.parametrize("form", ["whole", "apart", "newest first"])
@pytest.mark.parametrize(
    ("zone", "start"),
    [("Europe/London", "2023-10-28 22:00"), ("Australia/Sydney", "2024-10-05 13:00")],
)
def test_a_change_of_the_clocks_is_seen_and_undone(zone, start, form):
    true = pd.date_range(start, periods=90, freq="4min", tz="UTC")
    assert (
        np.ptp(read_rewards(pd.DataFrame({"arrival": true.tz_localize(None), "size": 1})).arrival)
        == 89 * 240
    )
    wall = true.tz_convert(zone)
    log = pd.DataFrame({"day": wall.strftime("%d/%m/%Y"), "time": wall.strftime("%X"), "size": 1})
    options = {"dates": "dmy", "columns": {"arrival": "day+time"} if form == "apart" else {}}
    log = log.assign(arrival=log.day + " " + log.time)[:: -1 if form == "newest first" else 1]
    with pytest.raises(ValueError, match=f"zone='{zone}'"):
        read_rewards(log, **options)
    assert set(abs(np.diff(read_rewards(log, zone=zone, **options).arrival))) == {240}


@pytest.mark.parametrize(
    ("time", "words"), [("2024-11-03 01:30", "came twice"), ("2024-03-10 02:30", "never came")]
)
def test_a_time_that_the_zone_does_not_settle_is_refused(path, time, words):
    with pytest.raises(ValueError, match=f"row 2.*{words}"):
        read_rewards(path(f"arrival,size\n{time},1\n2024-12-01 10:00,1\n"), **NEW_YORK)


@pytest.mark.parametrize(
    ("name", "columns", "note"),
    [
        ("sacct-steps.txt", {"arrival": "Submit", "service": "Elapsed"}, "steps, left out: 80."),
        ("sacct-steps.txt", {"arrival": 2, "service": 3}, "steps, left out: 80."),
        ("partial-runs.swf", {}, "counted with their jobs: 80."),
    ],
)
def test_parts_of_jobs_are_no_jobs(name, columns, note):
    trace = read_deadlines(LOGS / name, columns=columns, deadline="10min")
    assert (len(trace.service), trace.service.mean()) == (40, pytest.approx(1972.85))
    assert note in " ".join(trace.notes)


def test_slurm_steps_are_left_out_before_their_cells_are_judged(path):
    rows = "7_1|1|5|9\n7_1.batch|1|5|\n7_1.0|1|4|\n8|2|3|9\n"
    assert read_deadlines(path("JobID|arrival|service|deadline\n" + rows)).service.tolist() == [
        5,
        3,
    ]
    places = dict(arrival=2, service=3, deadline=4)
    assert read_deadlines(path(rows), columns=places).service.tolist() == [5, 3]
    assert len(read_rewards(path("jobid,arrival,size\n7.pbs,0,1\n8.pbs,1,1\n")).size) == 2


def test_parts_with_no_row_for_the_whole_are_added_up(path):
    jobs = [(1, 5, 10, 2), (2, 6, -1, 5), (1, -1, 20, 3), (3, 7, 4, 1)]
    rows = "".join(
        f"{n} {at} 0 {run}{' 1' * 6} {status}{' 1' * 7}\n" for n, at, run, status in jobs
    )
    trace = read_rewards(path("; Preemption: Yes\n" + rows))
    assert (trace.arrival.tolist(), trace.size.tolist()) == ([5, 7], [30, 4])


@pytest.mark.parametrize(
    ("name", "service"),
    [("phone-no-header.csv", "5"), ("phone-no-header.csv", "4-3"), ("sacct-no-header.log", 4)],
)
def test_columns_by_position(name, service):
    with pytest.raises(ValueError, match=r"it has no header.* 3 is '2025-03-04.09:02:40'"):
        read_deadlines(LOGS / name, deadline="60s")
    trace = read_deadlines(LOGS / name, columns=dict(arrival=3, service=service), deadline="60s")
    assert (len(trace.service), trace.service.mean()) == (40, pytest.approx(314.425))


def test_a_position_keeps_what_a_header_or_a_format_says(path):
    log = path("Calls\nat (s),took_ms\n0,250\n")
    assert read_rewards(log, columns=dict(arrival=1, size=2)).size.tolist() == [0.25]
    swim = read_mapreduce(LOGS / "hadoop.tsv", columns=dict(arrival=2, map=4, reduce=5))
    np.testing.assert_equal(vars(swim), vars(read_mapreduce(LOGS / "hadoop.tsv")))
    for place in 0, 3:
        with pytest.raises(ValueError, match="has no header"):
            read_rewards(path("0,1\n"), columns=dict(arrival=1, size=place))


@pytest.mark.parametrize("skip", [False, True])
def test_most_rows_are_never_skipped(path, skip):
    log = path("arrival,size\nx,1\n1,1\n2,x\n3,-1\n4,1\n")
    with pytest.raises(ValueError, match=r"Most rows cannot be read: 3 of 5$"):
        read_rewards(log, skip_bad_rows=skip)


@pytest.mark.parametrize(
    ("content", "nodes", "edges"),
    [
        ("ring.net", 12, 14),
        ("zero-weight.mtx", 3, 3),
        ("nested.graphml", 4, 4),
        ("%\n*Vertices 3\n1 a\n2 b\n3 c\n*Arcs\n1 2\n% a remark\n*Edges\n2 3 0\n", 3, 2),
        ('*Vertices 3\n1 "a"\n2 "b"\n3 "b c"\n*Matrix\n0 1 0\n0 0 1\n0 0 0\n', 3, 2),
        ("1 2 5\n2 3 1\n3 1 2\n", 3, 3),
    ],
)
def test_a_network_follows_its_format(path, content, nodes, edges):
    graph = read_network(path(content)).graph
    assert (len(graph), len(graph.edges)) == (nodes, edges)


OTHERS = ["ring.graph", "ring.col", "ring.dot", "adjacency.csv"]


@pytest.mark.parametrize("options", [{}, {"skip_bad_rows": True, "largest_component": True}])
@pytest.mark.parametrize(
    "content",
    [
        *OTHERS,
        "ring-edges-only.col",
        *((LOGS / name).read_text() for name in OTHERS),
        "12 12\n" + "".join(f"{a} {b}\n" for a, b in map(RING.neighbors, RING)),
        "\n".join(nx.generate_adjlist(nx.petersen_graph())),
        "\n".join(nx.generate_gexf(RING)),
        nx.to_pandas_adjacency(RING).to_csv(),
        nx.to_pandas_adjacency(RING).to_csv(header=False),
        nx.to_pandas_adjacency(nx.cycle_graph(40)).to_csv(header=False, index=False),
        "0 1 1\n1 0 1\n1 1 0\n",
        '{"nodes": [],\n"links": []}',
    ],
    ids=lambda content: content[:20],
)
def test_another_format_is_refused_as_such(path, content, options):
    with pytest.raises(ValueError, match=r"formats that we read are .* Pajek$"):
        read_network(path(content), **options)


@pytest.mark.parametrize(
    "rest", ["1 a\n2 b\n3 c\n*Edgeslist\n1 2 3", "1 a\n2 a\n3 c\n*Arcs\n1 3", "*Edges\n1 2\n2 3"]
)
def test_pajek_that_networkx_would_misread_is_refused(path, rest):
    with pytest.raises(ValueError, match=r"as Pajek.*(Edgeslist|must list 3 vertices)"):
        read_network(path("*Vertices 3\n" + rest))


def test_a_word_on_every_row_is_asked_about(path):
    edges = path((LOGS / "ring-edges-only.col").read_text())
    with pytest.raises(ValueError, match=r"Cell 1 is 'e', 2 is '1', 3 is '2'. To choose by pos"):
        read_network(edges, skip_bad_rows=True)
    graph = read_network(edges, columns=dict(source=2, target=3)).graph
    assert (len(graph), len(graph.edges)) == (12, 14)


def test_a_scrap_of_a_network_is_not_advised(path):
    edges = path("link,a_end,z_end\n" + "".join(f"L{n},{n},{n % 12 + 1}\n" for n in RING))
    with pytest.raises(ValueError, match=r"only 2 of 26 nodes.*columns=") as error:
        read_network(edges)
    assert "largest_component" not in str(error.value)
    graph = read_network(edges, columns=dict(source="a_end", target="z_end")).graph
    assert (len(graph), len(graph.edges)) == (12, 12)


def test_a_few_bad_edges_are_skipped(path):
    edges = path("\n".join([*nx.generate_edgelist(RING, data=False), "cut off here"]))
    assert len(read_network(edges, skip_bad_rows=True).graph.edges) == 12
