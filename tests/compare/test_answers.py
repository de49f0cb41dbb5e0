import inspect
import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from schedbook import compare, deadlines, traces
from schedbook.compare import blocks, compare_deadlines, results
from schedbook_tools.cli import schedbook

LOGS = Path(__file__).parents[1] / "traces" / "logs"


def run(command):
    model, name, *options = command.split()
    return CliRunner().invoke(schedbook, ["compare", model, str(LOGS / name), *options])


def stream(rows=2000, load=1.0, seed=0):
    gap, service, deadline = np.random.default_rng(seed).exponential(size=(3, rows))
    return pd.DataFrame(dict(arrival=gap.cumsum() / load, service=service, deadline=2 * deadline))


CALLS = "calls.csv --column arrival=day+rang_at --column service=talk_seconds --deadline 60s"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (f"deadlines {CALLS} --servers 2", "with 69.44% served.\n72 customers"),
        (f"deadlines {CALLS} --servers 2", "span 2.03 days and the mean service is 4.88 min"),
        (f"deadlines {CALLS} --servers 2", "ste and fcfs are the same rule"),
        ("deadlines epoch-ms.csv --servers 2 --time-unit ms", "Warning: A load of 0.00122 is"),
        ("deadlines epoch-ms.csv --servers 2 --time-unit s", "so the load is 1.22."),
        ("deadlines timeouts.csv --servers 2 --system end", "durations pile up at the deadline"),
        ("deadlines timeouts.csv --system end --target 0.9 --deadline 200", "No number of servers"),
        ("balancing ring.mtx", "7 nodes, 7 edges"),
        ("balancing islands.txt --largest-component", "5 nodes, 5 edges"),
        ("deadlines days-apart.csv", "pass --column arrival=date+arrival"),
        ("deadlines calls.csv", "--column service=HEADER"),
        ("deadlines calls.csv --column arrival", "NAME=SOURCE"),
        ("balancing islands.txt", "pass --largest-component"),
        ("balancing ring.mtx --decimal comma", "--decimal applies to a file of --weights"),
        ("deadlines timeouts.csv --servers 5..2", "--servers must go upwards"),
        ("deadlines timeouts.csv --servers 1..99999999999", "1 to 200 numbers"),
        ("deadlines timeouts.csv --servers 0", "--servers is 0"),
        ("deadlines timeouts.csv --target 99", "--target is 99, but must be a share"),
        ("deadlines timeouts.csv --threshold 3", "--threshold needs --system unaware"),
    ],
)
def test_what_the_command_says(command, words):
    result = run(command)
    assert words in result.output + str(result.exception)


def test_python_has_every_option_of_the_command():
    readers = {"balancing": traces.read_network}
    for model, command in schedbook.commands["compare"].commands.items():
        reader = readers.get(model) or getattr(traces, f"read_{model}")
        takers = getattr(compare, f"compare_{model}"), reader, traces.Options
        known = {name for taker in takers for name in inspect.signature(taker).parameters}
        assert {option.name for option in command.params} - known == {"file", "json", "plot"}


def test_python_is_told_its_own_spelling():
    run("deadlines days-apart.csv")
    assert "--" not in str(compare_deadlines(LOGS / "epoch-ms.csv", time_unit="ms"))
    assert "--" not in str(compare.compare_mapreduce(LOGS / "hadoop.tsv", slot=2))
    with pytest.raises(ValueError, match="deadline is given, but the data is already read"):
        compare_deadlines(traces.read_deadlines(stream()), deadline=1)


def test_the_fewest_servers_on_paper(tmp_path):
    # Each needs 3 and one comes at every instant, so n servers take n in every 3.
    steady = pd.DataFrame({"arrival": range(30), "service": 3, "deadline": 0})
    result = compare_deadlines(steady, servers=range(1, 5), target=2 / 3)
    assert result.by_servers.fcfs.tolist() == [1 / 3, 2 / 3, 1, 1]
    assert set(result.table.fewest_servers) == {2} and "2 servers" in result.setting
    assert "No policy serves 100%" in compare_deadlines(steady, servers="1..2", target=1).answer
    assert "not tried" in compare_deadlines(steady, servers="4..5", target=1).answer
    printed = run(f"deadlines {CALLS} --servers 1..9 --target 1 --json --plot {tmp_path}/n.svg")
    row = json.loads(printed.stdout)["fcfs"]
    shares, fewest = row["share_by_servers"], row["fewest_servers"]
    assert shares["2"] == 50 / 72 and shares[str(fewest - 1)] < shares[str(fewest)] == 1
    assert (tmp_path / "n.svg").exists()


def test_unaware_servers_on_paper():
    # The second is late under FCFS, and serving it makes the third late too.
    customers = pd.DataFrame({"arrival": [0, 0.1, 0.2], "service": 0.3, "deadline": 0.4})
    served = compare_deadlines(customers, system="unaware").table.served.to_dict()
    assert served == dict(ste=1, fcfs=1, lcfs=2, ldf=2, adaptive_lifo=1)
    eager = compare_deadlines(customers, system="unaware", threshold=1)
    assert eager.table.served.adaptive_lifo == 2 and eager.promise.startswith("none")


@pytest.mark.parametrize("system", deadlines.ALL_SYSTEMS)
def test_rules_called_the_same_do_the_same(system):
    rng, said = np.random.default_rng(2), 0
    for _ in range(40):
        customers = rng.integers([0, 1, 0], [4, 4, 7], (3, 3)).T
        data = pd.DataFrame(dict(zip(["arrival", "service", "deadline"], customers, strict=True)))
        result = compare_deadlines(data, system=system)
        said += any("same rule" in note for note in result.notes)
        for policy, row in result.measures.items():
            alone = deadlines.plain.replay(*customers, servers=1, policy=policy, system=system)
            assert row["served"] == sum(alone.served)
    assert 0 < said < 40


def test_sound_data_gets_no_warning_and_unsound_data_does():
    data = stream()
    assert compare_deadlines(data).warnings == ()
    assert compare_deadlines(data.assign(service=1, deadline=3)).warnings == ()
    assert compare_deadlines(np.ceil(data)).warnings == ()
    for words, changed in {
        "at the deadline": data.assign(service=data.service.clip(upper=4), deadline=4),
        "the longest": data.assign(service=data.service.clip(upper=3)),
        "is implausible": data.assign(arrival=data.arrival / 86400),
        "one instant": data.assign(arrival=5),
        "steps of 10": data.assign(arrival=data.arrival.round(-1)),
    }.items():
        (warning,) = compare_deadlines(changed).warnings
        assert words in warning


def test_the_interval_covers_the_long_run_difference():
    def lead(rows, seed):
        customers = stream(rows, load=2, seed=seed).to_numpy().T
        replay = partial(deadlines.replay, *customers, servers=2, system="start")
        tally = results.Tally(customers[0])
        for name in "ste", "fcfs":
            tally.add(name, replay(policy=name).served, "wait", np.zeros(0))
        return tally.between("ste", "fcfs")

    truth, leads = lead(10**6, 0).mean, [lead(2000, seed) for seed in range(1, 401)]
    covered = [one.low <= truth <= one.high for one in leads if not one.doubt]
    assert len(covered) > 350 and 0.91 < np.mean(covered) < 0.99


def test_there_is_no_interval_where_blocks_are_no_trials():
    assert compare_deadlines(stream(load=2), servers=2).difference("ste", "fcfs").sure
    assert "under 200" in compare_deadlines(stream(100)).difference("ste", "fcfs").doubt
    brink = compare_deadlines(stream(load=0.95), system="unaware")
    assert "too short" in brink.difference("lcfs", "fcfs").doubt
    assert "carries over" in blocks.difference(np.arange(10.0), np.zeros(10), 1000).doubt
    assert "too few" in blocks.difference(np.eye(10)[0], np.zeros(10), 1000).doubt


def test_the_answer_names_those_within_chance_of_the_best():
    noise = np.tile([9.0, -9.0], 5)
    totals = dict(usual=np.full(10, 100), best=np.full(10, 151), near=150 + noise, far=120 + noise)
    tally = results.Tally(np.arange(2000))
    tally.totals = totals
    answer = tally.answer("usual", "{}", str)
    assert answer.endswith("The gap is beyond chance. near is within chance of the best.")


def test_months_of_calls_are_never_stacked():
    calls = stream(7400, load=100 / 86400).assign(service=60, deadline=30)
    at = pd.Timestamp("2024-01-01") + pd.to_timedelta(calls.arrival.round(), "s")
    whole = calls.assign(arrival=at)
    apart = calls.assign(arrival=at.dt.strftime("%I:%M:%S %p"), date=at.dt.strftime("%Y-%m-%d"))
    with pytest.raises(ValueError, match=r"'date' holds 7\d days"):
        compare_deadlines(apart)
    joined = compare_deadlines(apart, columns={"arrival": "date+arrival"})
    assert joined.measures == compare_deadlines(whole).measures
