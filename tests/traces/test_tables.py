import io

import numpy as np
import pandas as pd
import pytest

from schedbook.traces import read_deadlines, read_rewards, text

HEADER = "arrival,service,deadline\n"
CLEAN = HEADER + "0,3.5,4\n1.25,1500.5,9\n"
COLUMNS = [[0, 1.25], [3.5, 1500.5], [4, 9]]


@pytest.fixture
def read(tmp_path):
    def read(content, reader=read_deadlines, **options):
        path = tmp_path / "log.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return reader(path, **options)

    return read


def lists(trace):
    return [column.tolist() for column in trace]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n") + ",,,\n",
        CLEAN.replace("\n", "\n  \n"),
        "# " + CLEAN.replace(",", "  "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        'Calls with arrival service deadline as logged\n"Exported, today\n\n' + CLEAN,
        'Deadline ,id,SERVICE,Arrival,note\n4,a,3.5,0\n9,b,1500.5,1.25,"one,\ntwo"\n',
        "arrival;service;deadline\n0;3,5;4\n1,25;1.500,5;9\n",
        "arrival;service;deadline\n0;3,5;4\n1,25;1\xa0500,5;9\n",
        HEADER + '"0","3,5","4"\n"1,25","1500,5","9"\n',
        HEADER + '0,3.5,4.0\n1.25E+00,"1,500.5",9\n',
    ],
)
def test_a_saved_file_reads_as_the_clean_one(read, content):
    assert lists(read(content)) == COLUMNS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "log.csv is empty"),
        (HEADER, "no rows below it"),
        ("0,1,2\n", "it has no header"),
        ("at,took\n0,1,5\n1,2,5\n", "there is no column arrival"),
        ("Title\narrival,service\n0,1\n", "row 2: there is no column deadline"),
        ("arrival,service,deadline,Service\n0,1,2,3\n", "2 columns named service"),
        ("Title\n\n" + CLEAN + "\n2,,1\n", "row 7, column service: the cell is empty"),
        (HEADER + "09:30,1,1\n", "row 2, column arrival: '09:30' may be hours or minutes"),
        (CLEAN + "2,1\n", "row 4, column deadline: the cell is empty"),
        (CLEAN + "2,nan,1\n", "row 4, column service: 'nan' is not a number"),
        (CLEAN + "2,#DIV/0!,1\n", "row 4, column service: '#DIV/0!' is not a number"),
        (CLEAN + "2,1,-1\n", "row 4, column deadline: '-1' is negative"),
        (CLEAN + "1e16,1,1\n", "row 4, column arrival: '1e16' is past the limit"),
        (CLEAN + "2,1,5,3\n", "row 4: it has more cells than the 3 columns"),
        (CLEAN + '2,"1,5",3\n', "row 4, column service: '1,5' has a decimal comma"),
        (CLEAN + '2,"1,3\n3,1,1\n', "row 4: its quotes do not pair up"),
        (CLEAN + "```\n", "row 4, column arrival: '```' is not a number"),
        (CLEAN + "2,\x1b[1m,1\n", r"row 4, column service: '\x1b[1m' is not"),
        ("5,1,1\n" + CLEAN, "row 1: it looks like data, but the table starts in row 2"),
        ("id," + HEADER + "a,0,1,2\nTotal,0,1,2\n", "row 3: 'Total' marks a row of totals"),
        (CLEAN.encode("utf-16"), "is not UTF-8 text: save it again as UTF-8"),
    ],
)
def test_a_fault_gets_one_line_that_places_it(read, content, message):
    with pytest.raises(ValueError) as error:
        read(content)
    assert message in str(error.value) and "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("cell", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)]
)
def test_three_digits_after_the_mark_need_the_option(read, cell, point, comma):
    content = f"arrival;service;deadline\n0;1;2\n1;{cell};2\n"
    with pytest.raises(ValueError, match=r"row 3, column service: .*decimal='point'"):
        read(content)
    assert read(content, decimal="point").service[1] == point
    assert read(content, decimal="comma").service[1] == comma
    assert read(content + "2;1;0,125\n").service[1] == comma


def arrivals(*cells):
    return "arrival;service;deadline\n" + "".join(f"{cell};1;1\n" for cell in cells)


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-01-31 13:00:30", "2024-02-01T13:00:00"),
        ("2024-01-31T14:00:30+01:00", "2024-02-01T13:00:00Z"),
        ("2024/01/31 13:00:30", "2024/02/01 13:00"),
        ("31/01/2024 13:00:30", "01/02/2024 13:00:00"),
        ("1/31/2024 1:00:30 PM", "2/1/2024 1:00 PM"),
        ("01.02.2024 13:00:30,5", "02.02.2024 13:00:00,5"),
        ("31 Jan 2024 13:00:30", "1 Feb 2024 13:00:00"),
        ("Jan 31, 2024 00:00:30", "Feb 1, 2024"),
        ("00:00:15", "23:59:45"),
    ],
)
def test_timestamps_count_from_the_earliest(read, cells):
    assert read(arrivals(*cells)).arrival.tolist() == [0, 86370]
    assert read(arrivals(*cells), time_unit="min").arrival.tolist() == [0, 1439.5]


@pytest.mark.parametrize(
    ("cells", "settled"),
    [
        (("01/02/2024", "02/02/2024"), {"dmy": 1, "mdy": 31}),
        (("01/02/24", "02/02/24"), {"dmy": 1, "mdy": 31}),
        (("45323.25", "45324.75"), {"serial": 1.5, "numbers": 1.5}),
    ],
)
def test_ambiguous_dates_need_the_option(read, cells, settled):
    with pytest.raises(ValueError, match=r"row 2, column arrival: .*dates='"):
        read(arrivals(*cells))
    for dates, days in settled.items():
        assert np.ptp(read(arrivals(*cells), dates=dates, time_unit="d").arrival) == days


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-01-31", "2024-13-01"),
        ("2024-01-31", "2024-02-30"),
        ("2024-01-31", "now"),
        ("2024-01-31", "2024"),
        ("31/01/2024", "01/31/2024"),
        ("2024-01-31 10:00Z", "2024-01-31 10:00"),
        ("23:59:00", "00:01:00"),
    ],
)
def test_a_doubtful_time_is_not_guessed(read, cells):
    with pytest.raises(ValueError, match="row 3, column arrival"):
        read(arrivals(*cells))


def test_what_is_assumed_is_noted(read):
    trace = read('Title\narrival,size,rewards\n3,1,"a\nb"\n1,3,c\n', read_rewards)
    assert lists(trace) == [[3, 1], [1, 3], [1, 1], [0.5, 0.5]]
    for words in ["title", "not used: 'rewards'", "several lines", "no column reward"]:
        assert words in " ".join(trace.notes)
    clock_times = HEADER + "".join(f"{10 * k},1,{10 * k + 5}\n" for k in range(12))
    assert "deadline-arrival" in read(clock_times).notes[0]


def test_a_dataframe_reads_as_its_file():
    frame = pd.read_csv(io.StringIO(CLEAN + ",,\n"))
    timed = frame.assign(
        arrival=pd.Timestamp("2024-03-01", tz="UTC") + pd.to_timedelta(frame.arrival, "s"),
        service=pd.to_timedelta(frame.service, "s"),
    )
    as_text = frame.dropna().astype(str).replace(r"\.", ",", regex=True)
    for same in (
        frame,
        frame.convert_dtypes(),
        timed,
        timed.dropna().set_index("arrival"),
        as_text,
    ):
        assert lists(read_deadlines(same)) == COLUMNS
    with pytest.raises(ValueError, match="row 'b', column service: the cell is empty"):
        read_deadlines(frame.assign(service=[1, None, None]).set_axis(list("abc")))


def test_files_past_the_limits_are_refused(read, monkeypatch):
    monkeypatch.setattr(text, "MOST_ROWS", 10)
    with pytest.raises(ValueError, match="the limit is 10 rows"):
        read(HEADER + "0,1,1\n" * 200)
    monkeypatch.setattr(text, "MOST_BYTES", 10)
    with pytest.raises(ValueError, match="bytes, but the limit is 10"):
        read(CLEAN)
