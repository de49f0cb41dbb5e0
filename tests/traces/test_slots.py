import pandas as pd
import pytest

from schedbook.traces import read_mapreduce

SWIM = "job0\t4\t4\t250\t101\t7\njob1\t11\t7\t0\t0\t9\njob2\t34\t23\t0\t100\t0\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "jobs.tsv").write_text(content, encoding="utf-8")
        return read_mapreduce(tmp_path / "jobs.tsv", **options)

    return read


def lists(trace):
    return [trace.arrival.tolist(), trace.map_work.tolist(), trace.reduce_work.tolist()]


@pytest.mark.parametrize(
    "content", [SWIM, SWIM.replace("\t", ","), "One day\n\n" + SWIM, SWIM.replace("job0", "Zoë")]
)
def test_swim_keeps_every_job(read, content):
    trace = read(content, slot=10, bytes_per_unit=100)
    assert lists(trace) == [[1, 1, 4], [3, 1, 0], [2, 0, 1]]
    assert any(note.endswith("one unit of map work: 1.") for note in trace.notes)


def test_any_cell_of_swim_can_be_chosen(read):
    assert read(SWIM, columns={"reduce": 6}, bytes_per_unit=1).reduce_work.tolist() == [7, 9, 0]


def test_swim_from_a_dataframe(read, tmp_path):
    expected = lists(read(SWIM))
    assert lists(read_mapreduce(pd.read_table(tmp_path / "jobs.tsv", header=None))) == expected
    with pytest.raises(ValueError, match="header=None"):
        read_mapreduce(pd.read_table(tmp_path / "jobs.tsv"))


def test_slots_and_units_divide_as_decimals(read):
    trace = read("arrival,map,reduce\n0,0.07,0.071\n0.3,0.01,0\n", slot=0.1, bytes_per_unit=0.01)
    assert lists(trace) == [[1, 4], [7, 1], [8, 0]]
    assert trace.notes == ("Amounts of work rounded up to a whole unit: 1.",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SWIM.replace("250", "n/a"), "row 1, column map: 'n/a' is not a number"),
        (SWIM.replace("\t7\t0", "\t0"), "row 2: a SWIM job is a name and five numbers"),
        ("first\t1\t1\t5\t5\n" + SWIM, "row 1: a SWIM job is a name and five numbers"),
        ("arrival,map,reduce\n2,0,0\n", "only rows with zero work"),
        ("arrival,map,reduce\n1,1e15,1\n", "past the limit .* raise bytes_per_unit"),
    ],
)
def test_a_bad_job_is_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)
