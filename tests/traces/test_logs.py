"""Logs as they come. Those in `logs/` are made up, in the shapes of public ones."""

import bz2
import datetime
import gzip
import json
import lzma
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import openpyxl
import pytest

from schedbook import deadlines
from schedbook.traces import (
    graphs,
    read_deadlines,
    read_mapreduce,
    read_network,
    read_rewards,
    read_weights,
    text,
)

LOGS = Path(__file__).with_name("logs")
HEADER = "arrival,service,deadline\n"
CLEAN = HEADER + "0,3.5,4\n90,0.25,9\n"
COLUMNS = [[0, 90], [3.5, 0.25], [4, 9]]
CALLS = {"arrival": "day+rang_at", "service": "talk_seconds"}
SLURM = {"arrival": "Submit", "service": "Elapsed", "deadline": "Timelimit"}
REQUESTS = {"arrival": "began", "service": "ended-began"}


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="log.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return saved


def lists(trace):
    return [column.tolist() for column in trace]


def warnings(trace):
    return " ".join(note for note in trace.notes if note.startswith("Warning: "))


@pytest.mark.parametrize(
    ("name", "options", "rows", "served"),
    [
        ("calls.csv", dict(columns=CALLS, deadline="60s"), 72, [50, 50, 50]),
        ("days-apart.csv", dict(columns={"arrival": "date+arrival"}), 72, [50, 50, 50]),
        ("accounting.txt", dict(columns=SLURM), 37, [22, 21, 23]),
        ("batch.swf", dict(deadline="2h"), 37, [21, 21, 21]),
        ("requests.jsonl", dict(columns=REQUESTS, deadline="300ms"), 60, [47, 47, 45]),
        ("epoch-ms.csv", dict(time_unit="s"), 60, [47, 47, 45]),
    ],
)
def test_a_log_gives_what_a_separate_simulator_found(name, options, rows, served):
    trace = read_deadlines(LOGS / name, **options)
    runs = (
        deadlines.replay(*trace, servers=2, policy=policy, system="start")
        for policy in ("ste", "fcfs", "lcfs")
    )
    assert (len(trace.arrival), [run.served.sum() for run in runs]) == (rows, served)
    assert trace.unit == "s" and not warnings(trace)


def test_columns_after_a_swim_job_are_spare(saved):
    rows = (LOGS / "hadoop.tsv").read_text().splitlines()
    six = saved("\n".join("\t".join(row.split("\t")[:6]) for row in rows))
    whole, cut = (vars(read_mapreduce(path)) for path in (LOGS / "hadoop.tsv", six))
    np.testing.assert_equal(whole, cut)
    assert whole["map_work"][0] == 10


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN.replace(",", "|"), {}),
        (HEADER + "0,3500ms,4s\n90,250 ms,0.15min\n", {"arrival_unit": "s"}),
        (HEADER + "0,00:00:03.5,0-00:00:04\n90,0:00:00.25,0 days 00:00:09\n", {}),
        (HEADER + "11:59:00 AM,3.5,4\n12:00:30 PM,0.25,9\n", {}),
        (HEADER + "12:59:00 am,3.5,4\n1:00:30 am,0.25,9\n", {}),
        (HEADER + "[31/Jan/2024:23:59:00 -0100],3.5,4\n[01/Feb/2024:01:00:30 +0000],.25,9", {}),
        (
            HEADER + '"Wed, 31 Jan 2024 23:59:00 GMT",3.5,4\n"Thu, 01 Feb 2024 00:00:30 GMT",.25,9',
            {},
        ),
        (HEADER + "20240131235900,3.5,4\n20240201000030,0.25,9\n", {}),
        (HEADER + "0.375,3.5,4\n0.376041666666667,0.25,9\n", {"arrival_unit": "d"}),
        (HEADER + "1741000000017000000,3.5s,4s\n1741000090017000000,.25s,9s\n", {}),
        (HEADER + "1741000000.017,3500ms,4s\n1741000090.017,250ms,9s\n", {}),
        ("Arrival (min),service_ms,deadline [s]\n0,3500,4\n1.5,250,9\n", {}),
        ("arrival (s) service (ms) deadline (s)\n0 3500 4\n90 250 9\n", {}),
        (
            "t-in,a+b,deadline\n0,3.5,4\n90,.25,9\n",
            {"columns": dict(arrival="t-in", service="a+b")},
        ),
        (
            "done,service,deadline\n10:00:03.5,3.5,4\n10:01:30.25,.25,9\n",
            {"columns": {"arrival": "done-service"}},
        ),
        (
            "arrival,end,due\n1741000000000,1741000003500,4s\n1741000090000,1741000090250,9s\n",
            {"columns": {"service": "end-arrival", "deadline": "due"}},
        ),
        (
            "d,t,service,deadline\n991231,23:59:00,3.5,4\n000101,0:00:30,.25,9\n",
            {"columns": {"arrival": "d+t"}, "dates": "ymd"},
        ),
        (
            "d,t,service,deadline\n31/01/2024,23:59,3.5,4\n01/02/2024,0:00:30,.25,9\n",
            {"columns": {"arrival": "d+t"}},
        ),
        (
            '{"t": {"in": 0}, "service": 3.5, "deadline": "4s"}\n\n'
            '{"t": {"in": 90}, "deadline": "9s", "service": 0.25}\n',
            {"columns": {"arrival": "t.in"}},
        ),
    ],
)
def test_every_way_of_writing_times_gives_the_same(saved, content, options):
    trace = read_deadlines(saved(content), **options)
    trace.arrival[:] -= trace.arrival[0]
    assert np.array(lists(trace)) == pytest.approx(np.array(COLUMNS), abs=1e-6)
    assert not warnings(trace)


@pytest.mark.parametrize("deadline", ["2min", "00:02:00", 120, datetime.timedelta(minutes=2)])
def test_one_deadline_for_all(saved, deadline):
    assert read_deadlines(saved(CLEAN), deadline=deadline, time_unit="s").deadline[1] == 120


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (LOGS / "days-apart.csv", {}, "'date' holds 3 days: pass columns={'arrival': 'date+arr"),
        (LOGS / "calls.csv", {}, "among 'id, day, rang_at, talk_seconds'"),
        (LOGS / "calls.csv", dict(columns=CALLS), "deadline='2s'"),
        (LOGS / "calls.csv", dict(columns=CALLS | {"arrival": "rang_at"}, deadline=1), "'day' hol"),
        (LOGS / "accounting.txt", {}, "among 'jobid, submit, elapsed, timelimit, nodelist, nt"),
        (CLEAN, dict(columns={"size": "service"}), "only arrival, service, deadline are read"),
        (CLEAN, dict(columns={"service": "a-b"}), "no column 'a-b'"),
        (CLEAN, dict(columns={"deadline": "service"}, deadline=1), "both give the deadline"),
        (CLEAN, dict(deadline="soon"), "deadline is 'soon'"),
        (CLEAN, dict(deadline=-1), "deadline is '-1'"),
        (CLEAN, dict(deadline="1e16"), "past the limit"),
        (CLEAN + "1,1,1e16\n", {}, "past the limit"),
        (CLEAN, dict(zone="../Paris"), "must be a name such as Europe/Paris"),
        (HEADER + ",(ms),\n0,1,1\n", dict(skip_bad_rows=True), "'(ms)' is a unit: move it"),
        (
            HEADER + "01/11/2024,1,1\n01/12/2024,1,1\n01/13/2024,1,1\n",
            dict(dates="dmy", skip_bad_rows=True),
            "but do with dates='mdy'",
        ),
        (CLEAN, dict(slot=2), "slot does not apply to"),
        (HEADER + "".join(f"9:{m}:00,1,1\n" for m in range(10, 30)) * 2, {}, "row 22, column arr"),
        (
            CLEAN,
            dict(columns={"service": "service-deadline"}),
            "row 2, column service: '3.5' is le",
        ),
        (HEADER + "1.741E+12,1,1\n" * 2, {}, "as if a spreadsheet had rounded them"),
        (HEADER + "1741000000,1,1\n1741010000,1,1\n", {}, "as if a spreadsheet had rounded them"),
        (HEADER + "0,03:12,1\n", {}, "'03:12' may be hours or minutes"),
        (
            HEADER + '0,1s,1\n1,"1,500ms",1\n',
            dict(time_unit="s"),
            "row 3, column service: '1,500ms' is not a time",
        ),
        (HEADER + "0,1s,1\n1,2s,1\n2,5,1\n", {}, "row 4, column service: '5' is not a time"),
        (HEADER + "2024-01-31,1,2024-02-01\n", {}, "columns={'deadline': 'deadline-arrival'}"),
        (HEADER + "2024-01-31,1,1\n", dict(arrival_unit="ms"), "show their own unit"),
        (HEADER + "2024-01-31,900,1\n", dict(columns={"arrival": "arrival+service"}), "its unit"),
        (HEADER + "x,1,1\n", dict(skip_bad_rows=True), "Most rows cannot be read"),
        ('[\n{"arrival": 0, "service": 1},\n{}]', dict(deadline=1), "row 1: it is no JSON object"),
        ('{"arrival": 0, "service": 1}\n[1\n', dict(deadline=1), "row 2: it is no JSON object"),
    ],
)
def test_what_could_be_misread_is_refused(saved, content, options, message):
    with pytest.raises(ValueError) as error:
        read_deadlines(content if isinstance(content, Path) else saved(content), **options)
    assert message in str(error.value) and "--" not in str(error.value)


def test_rows_left_out_are_counted(saved):
    path = saved(HEADER + "s,s,s\n0,3.5,4\n1,0,1\n2,,1\n3,1,1,1\n90,0.25,9\n5,0,1\n")
    with pytest.raises(ValueError, match="skip_bad_rows=True"):
        read_deadlines(path)
    trace = read_deadlines(path, skip_bad_rows=True)
    assert lists(trace) == COLUMNS
    assert "Bad rows left out: 3" in warnings(trace)
    assert "Rows with zero service, left out: 2." in trace.notes
    dated = saved("arrival,size\nUnknown,1\n2024-01-31,2\n2024-02-30,1\n2024-02-01,6\n")
    trace = read_rewards(dated, skip_bad_rows=True, time_unit="d")
    assert lists(trace) == [[0, 1], [2, 6], [1, 1], [0.25, 0.25]]
    tasks = read_weights(saved("weight,node\n1,a\n0,a\n2,\n3,b\n"), skip_bad_rows=True)
    assert (tasks.weight.tolist(), tasks.node) == ([1, 3], ["a", "b"])


def zipped(path, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("log.csv", content)


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz", ".zip"])
def test_limits_hold_exactly_for_what_a_file_expands_to(saved, monkeypatch, suffix):
    content = ("Title\n" + CLEAN + "\n,,\n" + "1,1,1\n" * 98).encode()
    packers = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
    path = saved(packers.get(suffix, bytes)(content), "log.csv" + suffix)
    if suffix == ".zip":
        zipped(path, content)
    for limit, size in ("MOST_ROWS", 100), ("MOST_BYTES", len(content)):
        monkeypatch.setattr(text, limit, size)
        assert len(read_deadlines(path).arrival) == 100
        monkeypatch.setattr(text, limit, size - 1)
        with pytest.raises(ValueError, match=f"limit (is|of) {size - 1}"):
            read_deadlines(path)
        monkeypatch.undo()
    if suffix:
        with pytest.raises(ValueError, match="cannot be read"):
            read_deadlines(saved(path.read_bytes()[:-9], path.name))


def test_a_workbook(tmp_path, monkeypatch):
    days, times = [datetime.date(2024, 1, 31), datetime.date(2024, 2, 1)], ["23:59:00", "00:00:30"]
    book = openpyxl.Workbook()
    book.active.title = "March"
    book.create_sheet("April")
    clock = map(datetime.time.fromisoformat, times)
    for row in ["Calls"], [], ["day", "at", "service"], *zip(days, clock, [3.5, 0.25], strict=True):
        book.active.append([None, *row])
    book.save(path := tmp_path / "log.xlsx")
    options = dict(columns={"arrival": "day+at"}, deadline=4)
    trace = read_deadlines(path, **options)
    assert lists(trace)[:2] == COLUMNS[:2] and "first sheet, 'March'" in warnings(trace)
    size = sum(part.file_size for part in zipfile.ZipFile(path).infolist())
    monkeypatch.setattr(text, "MOST_BYTES", size)
    read_deadlines(path, **options)
    monkeypatch.setattr(text, "MOST_BYTES", size - 1)
    with pytest.raises(ValueError, match=f"limit is {size - 1:,} bytes"):
        read_deadlines(path, **options)


def test_json_lines_count_towards_the_limit(saved, monkeypatch):
    path = saved((json.dumps({"arrival": 0, "size": 1}) + "\n") * 3)
    monkeypatch.setattr(text, "MOST_ROWS", 2)
    with pytest.raises(ValueError, match="3 rows, but the limit is 2"):
        read_rewards(path)


def test_matrix_market_and_snap(saved):
    ring = read_network(LOGS / "ring.mtx")
    assert nx.is_isomorphic(ring.graph, nx.cycle_graph(7)) and ring.notes == ()
    with pytest.raises(ValueError, match="largest_component=True"):
        read_network(LOGS / "islands.txt")
    packed = saved(gzip.compress((LOGS / "islands.txt").read_bytes()), "islands.txt.gz")
    part = read_network(packed, largest_component=True)
    assert (list(part.graph), len(part.graph.edges)) == (["10", "11", "12", "13", "14"], 5)
    assert "left out: 2." in part.notes[-1]
    with pytest.raises(ValueError, match="not square"):
        read_network(saved((LOGS / "ring.mtx").read_text().replace("7 7 7", "7 8 7")))


def test_any_header_names_the_ends_of_an_edge(saved):
    path = saved("km,here,there\n5,a,b\n6,b,\n")
    network = read_network(path, columns={"source": "here", "target": "there"}, skip_bad_rows=True)
    assert list(network.graph.edges) == [("a", "b")]


@pytest.mark.parametrize("write", [nx.write_edgelist, nx.write_gml, nx.write_graphml, None])
def test_the_limit_on_nodes_is_exact(tmp_path, monkeypatch, write):
    path = tmp_path / f"ring.{write.__name__.split('_')[1]}.gz" if write else LOGS / "ring.mtx"
    if write:
        write(nx.cycle_graph(7), path)
    monkeypatch.setattr(graphs, "MOST_NODES", 7)
    assert len(read_network(path).graph) == 7
    monkeypatch.setattr(graphs, "MOST_NODES", 6)
    with pytest.raises(ValueError, match="7 nodes, but the limit is 6"):
        read_network(path)


def test_a_workbook_keeps_the_zeros_that_it_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([123, 123])
    book.active["A1"].number_format = "00000"
    book.save(path := tmp_path / "ids.xlsx")
    assert text.read_text(path) == "00123,123\n"
