import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from schedbook_tools.cli import schedbook

EVERY_COLUMN = (
    "arrival,service,deadline,size,map,reduce,from,to\n0,3,0,3,4,2,a,b\n0,3,1,1,1,1,b,c\n"
)


@pytest.fixture
def data(tmp_path):
    (tmp_path / "$x^$ <b>.svg").write_text(EVERY_COLUMN)
    return tmp_path / "$x^$ <b>.svg"


@pytest.fixture
def public_data():
    if "SCHEDBOOK_DATA" not in os.environ:
        pytest.skip("SCHEDBOOK_DATA does not name a folder of public traces: see the manual")
    return Path(os.environ["SCHEDBOOK_DATA"])


def run(*arguments):
    return CliRunner().invoke(schedbook, ["compare", *map(str, arguments)])


@pytest.mark.parametrize(
    ("command", "policy", "measure", "value"),
    [
        ("deadlines --servers 2", "ste", "served", 2),
        ("deadlines --system end", "ste", "mean_wait", None),
        ("deadlines --preemptive", "ste", "served", 0),
        ("mapreduce --machines 2 --no-preemptive --reduce-tasks 1", "srpt", "flow_time", 7),
        ("rewards --decay 0.693147180560", "fifo", "total_reward", 3 / 16),
        ("mapreduce --machines 2", "srpt", "flow_time", 6),
        ("mapreduce --machines 2 --bytes-per-unit 4", "lrpt", "flow_time", 4),
        ("balancing --tasks 1 --runs 1 --protocol user", "user", "rounds", 0),
    ],
)
def test_json_and_plot(data, tmp_path, command, policy, measure, value):
    result = run(*command.split(), data, "--json", "--plot", tmp_path / "plot.SVG")
    printed = json.loads(result.stdout, parse_constant=pytest.fail)
    assert printed[policy][measure] == pytest.approx(value)
    assert "Promise:" in result.stderr
    assert "<svg" in (tmp_path / "plot.SVG").read_text(encoding="utf-8")


def test_the_table(data):
    lines = run("deadlines", data).stdout.splitlines()
    assert lines[0] == "No policy does better than another, with 50% served."
    assert lines[1] == "2 customers, 1 server, deadlines to the start of service."
    assert lines[5].split() == ["ste", "1", "1", "0.5", "0", "0", "0", "1"]
    nobody = run("deadlines", data, "--system=end").stdout.splitlines()[5]
    assert nobody.split() == ["ste", "0", "2", "0", "-", "-", "-", "0"]


@pytest.mark.parametrize("command", ["deadlines --decay 1", "rewards --servers 2"])
def test_an_option_that_does_not_belong_is_refused(data, command):
    result = run(*command.split(), data)
    assert result.exit_code == 2 and command.split()[1] in result.stderr


def test_plot_never_overwrites_an_input(data, tmp_path):
    (tmp_path / "link.svg").hardlink_to(data)
    (tmp_path / "net.txt").write_text("a b")
    for arguments in [
        ("deadlines", data, "--plot", tmp_path / "link.svg"),
        ("deadlines", data, "--plot", tmp_path / "missing" / ".." / data.name),
        ("balancing", tmp_path / "net.txt", "--weights", data, "--plot", data),
    ]:
        assert "would overwrite the input" in run(*arguments).stderr
    assert data.read_text() == EVERY_COLUMN


IMPORTS = """
import sys
from schedbook_tools.cli import schedbook

def loaded(*names):
    print(sorted({*names} & {*sys.modules}), file=sys.stderr)

loaded("numpy", "pandas", "networkx")
for model in "deadlines", "rewards", "mapreduce", "balancing":
    schedbook(["compare", model, sys.argv[1]], standalone_mode=False)
    loaded("numba", "matplotlib", "IPython", "scipy.stats", "networkx")
"""


def test_the_command_imports_only_what_a_small_file_needs(data):
    said = subprocess.run([sys.executable, "-c", IMPORTS, data], capture_output=True, text=True)
    assert said.stderr.splitlines() == ["[]", "[]", "[]", "[]", "['networkx']"]


@pytest.mark.parametrize("year", [2009, 2010])
def test_facebook_traces(public_data, year):
    path = public_data / "swim" / f"FB-{year}_samples_24_times_1hr_0.tsv"
    jobs = [line.split("\t") for line in path.read_text().splitlines()]
    least = sum(2 if int(job[3]) and int(job[4]) else 1 for job in jobs)
    roomy = json.loads(run("mapreduce", path, "--machines", 10**7, "--json").stdout)
    assert {row["flow_time"] for row in roomy.values()} == {least}
    crowded = json.loads(run("mapreduce", path, "--json").stdout)
    assert least < crowded["srpt"]["flow_time"] < crowded["fifo"]["flow_time"]


@pytest.mark.parametrize(
    ("name", "size"), [("Abilene", "11 nodes, 14 edges"), ("Geant2012", "37 nodes, 58 edges")]
)
def test_topology_zoo(public_data, name, size):
    result = run("balancing", public_data / "topologies" / f"{name}.gml", "--json")
    row = json.loads(result.stdout)["resource"]
    assert size in result.stderr and 1 < row["rounds"] < row["bound"]
