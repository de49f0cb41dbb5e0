import subprocess
import sys
from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from schedbook import balancing
from schedbook.balancing import RoundLimitError, balance, balancing_times, simulation
from schedbook.balancing._kernels import user
from schedbook.balancing.plain import accepted

PATH = nx.path_graph(3)
TINY = [
    (PATH, [[1] * 6, [], []], {"protocol": "resource", "threshold": Fraction(17, 5)}),
    (PATH, [[3, 3, 1, 2], [2], []], {"protocol": "resource", "threshold": 6, "lazy": True}),
    (None, [[3, 3, 1, 1], [2], [1]], {"protocol": "resource", "threshold": [4, 4, 8]}),
    (None, [[1] * 4, []], {"protocol": "user", "threshold": 3}),
    (None, [[2, 2, 1], [], []], {"protocol": "user", "threshold": Fraction(23, 6)}),
    (None, [[1, 1, 2, 1], [1]], {"protocol": "user", "threshold": 3, "alpha": 1 / 720}),
    (None, [[1] * 4, []], {"protocol": "user", "threshold": 2, "alpha": 1.5}),
    (PATH, [[2, 1, 1], [], []], {"protocol": "user_walk", "threshold": 2, "alpha": 0.5}),
    (PATH, [[2, 2, 1, 1], [1], []], {"protocol": "mixed", "threshold": 4, "alpha": 0.25}),
]
PAST_NARROW_TYPES = [
    (None, [[2**15 - 1] * 5 + [1], [], []], {"protocol": "user", "threshold": [2**16, 2**40, 9]}),
    (None, [[2**15] * 5 + [1], [], []], {"protocol": "user", "threshold": 2**17}),
    (PATH, [[np.pi, 1, 2, 2], [], []], {"protocol": "mixed", "threshold": 6, "alpha": 0.5}),
]
small_stacks = st.lists(st.lists(st.integers(1, 9), max_size=25), min_size=2, max_size=5)


@pytest.mark.parametrize(("graph", "stacks", "options"), TINY)
def test_the_mean_agrees_with_the_exact_chain(graph, stacks, options):
    times = balancing_times(graph, stacks, runs=100_000, seed=1, **options)
    expected = balancing.expected_time(graph, stacks, **options)
    assert abs(times.mean() - expected) <= 4 * stats.sem(times)


@pytest.mark.parametrize("protocol", balancing.PROTOCOLS)
def test_one_round_has_the_exact_distribution(protocol):
    stacks, alpha = [[2, 1, 3], [1, 3, 1], [1]], 1 if protocol == "resource" else 0.75
    options = {"protocol": protocol, "threshold": 4, "alpha": alpha}
    exact = balancing.next_states(None, stacks, **options)
    stacks = balancing.as_stacks(stacks)
    runs = (balance(None, stacks, seed=seed, max_rounds=1, **options) for seed in range(1500))
    seen = Counter(tuple(map(tuple, run.stacks)) for run in runs)
    common = [state for state, chance in exact.items() if chance > 0.01]
    assert set(seen) <= set(exact)
    assert sum(exact.values()) == 1
    for state in common:
        assert stats.binomtest(seen[state], 1500, float(exact[state])).pvalue > 1e-5


@pytest.mark.parametrize(
    ("protocol", "alpha"), [("resource", 1), ("user", 1), ("user_walk", 0.6), ("mixed", 0.3)]
)
def test_times_are_distributed_as_in_the_plain_model(protocol, alpha):
    graph = None if protocol == "user" else nx.lollipop_graph(4, 2)
    stacks = [[1, 5, 1, 2] * 9, [], [3] * 7, [], [1], []]
    threshold = int(balancing.threshold_for(stacks))  # Loads are whole, and fractions are slow.
    options = {"protocol": protocol, "alpha": alpha, "threshold": threshold}
    plain = balancing.plain.balancing_times(graph, stacks, runs=600, seed=2, **options)
    fast = balancing_times(graph, stacks, runs=20_000, seed=2, **options)
    assert stats.ks_2samp(plain, fast).pvalue > 0.001


@pytest.mark.parametrize("protocol", balancing.PROTOCOLS)
@given(stacks=small_stacks, rounds=st.integers(0, 60), seed=st.integers(0, 99))
def test_tasks_are_conserved_and_the_potential_is_that_of_the_stacks(
    protocol, stacks, rounds, seed
):
    threshold = balancing.threshold_for(stacks)
    options = {"protocol": protocol, "threshold": threshold, "seed": seed}
    graph = None if protocol == "user" else nx.path_graph(len(stacks))
    run, whole = (
        balance(graph, stacks, max_rounds=rounds, **options),
        balance(graph, stacks, **options),
    )
    surplus = sum(sum(stack[accepted(stack, threshold) :]) for stack in run.stacks)
    assert sorted(run.stacks.weights) == sorted(w for stack in stacks for w in stack)
    assert run.potential[-1] == surplus == whole.potential_at([rounds])[0]
    assert run.balanced == (surplus == 0)
    assert run.rounds == min(rounds, whole.rounds)
    assert whole.rounds == balancing_times(graph, stacks, runs=1, **options)[0]


@given(stacks=small_stacks, rounds=st.integers(0, 5))
def test_accepted_tasks_never_move_under_the_resource_protocol(stacks, rounds):
    graph, threshold = nx.path_graph(len(stacks)), balancing.threshold_for(stacks)
    options = {"protocol": "resource", "threshold": threshold, "seed": 3}
    before, after = (balance(graph, stacks, max_rounds=rounds + k, **options) for k in (0, 1))
    for old, new in zip(before.stacks, after.stacks, strict=True):
        kept = accepted(old, threshold)
        assert new[:kept] == old[:kept]


def test_a_pile_that_wanders_outgrows_the_pool_and_loses_no_task():
    # With a huge alpha all tasks leave together, and cross the star's hub on every other round.
    star, stacks = nx.star_graph(30), [[]] + [list(range(1, 301))] + [[]] * 29
    limits = [0] * 30 + [45_150]
    options = {"protocol": "user_walk", "alpha": 1e9, "threshold": limits, "seed": 1}
    assert sorted(balance(star, stacks, **options).stacks[30]) == list(range(1, 301))
    line = [list(range(1, 301))] + [[]] * 59
    options["threshold"] = [0] * 59 + [45_150]
    assert sorted(balance(nx.path_graph(60), line, **options).stacks[59]) == list(range(1, 301))


def test_packing_the_pool_keeps_the_holes_that_a_drawn_wait_counts():
    stacks, pool, *_ = user.workspace((np.ones(9, int), None, np.ones(1, int), None))
    pool[20:25] = [3, 0, 2, 0, 1]
    for field, value in dict(base=20, cut=22, top=25, end=40, tasks=3, run=1).items():
        stacks[field] = value
    assert user._collect(stacks, 1, pool) == 14
    assert pool[stacks[0]["base"] : stacks[0]["top"]].tolist() == [3, 0, 2, 0, 1]
    assert pool[stacks[0]["cut"]] == 2


def test_labels_loops_and_parallel_edges_change_nothing():
    odd = nx.MultiGraph([("z", (0, 1)), ((0, 1), frozenset()), ("z", "z"), ("z", (0, 1))])
    options = {"protocol": "resource", "threshold": 3, "runs": 50, "seed": 4}
    stacks = [[1] * 8, [], []]
    assert (
        balancing_times(odd, stacks, **options) == balancing_times(PATH, stacks, **options)
    ).all()


@pytest.mark.parametrize(
    ("stack", "threshold", "overloaded"),
    [
        ([0.1, 0.2], 0.3, False),
        ([Fraction(1, 3)] * 3, 1, False),
        ([1, 1, 1], 3 - Fraction(1, 10**30), True),
        ([np.pi, np.pi], 2 * np.pi, False),
        ([0.1000001, 0.2000001], 0.3000002, False),
        ([2**0.5], 2**0.5, False),
        ([3**0.5], 3**0.5, False),
        (np.array([0.1, 0.2], np.float32), 0.3, False),
        ([1e-300, 1e-300], 1.9e-300, True),
    ],
)
def test_the_threshold_is_compared_exactly(stack, threshold, overloaded):
    options = {"protocol": "resource", "threshold": threshold}
    assert balance(None, [stack, []], seed=0, **options).rounds == overloaded
    assert balancing.expected_time(None, [stack, []], **options) == overloaded
    times = balancing.plain.balancing_times(None, [stack, []], runs=1, seed=0, **options)
    assert times == [overloaded]


@pytest.mark.parametrize(("graph", "stacks", "options"), [*TINY, *PAST_NARROW_TYPES])
def test_python_and_machine_code_draw_the_same_numbers(graph, stacks, options, monkeypatch):
    def results():
        rng = np.random.default_rng(1)
        times = balancing_times(graph, stacks, runs=30, seed=rng, **options)
        run = balance(graph, stacks, seed=rng, **options)
        return repr((times, run, run.potential.dtype, rng.random()))

    small = results()
    monkeypatch.setattr(simulation, "SMALL", 0)
    assert small == results()


def test_a_small_input_does_not_load_numba():
    code = """import sys; from schedbook import balancing
for name in balancing.PROTOCOLS:
    balancing.balancing_times(None, [[1] * 9, [], []], protocol=name, threshold=4, runs=20, seed=0)
assert "numba" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("stacks", "options"),
    [
        ([[5, 5, 3], [1]], {"threshold": 7}),  # No arrangement is balanced.
        ([[1] * 64] + [[]] * 7, {"threshold": 8, "alpha": 100}),
        ([[1] * 40] + [[]] * 39, {"threshold": 1}),
    ],
)
def test_a_small_input_that_may_need_very_many_moves_is_compiled(stacks, options, monkeypatch):
    asked = []
    monkeypatch.setattr(simulation, "compiled", lambda kernel: asked.append(kernel) or kernel)
    balance(None, stacks, protocol="user", seed=0, max_moves=10, **options)
    assert asked


def test_light_tasks_may_weigh_more_in_all_than_a_narrow_type_holds():
    stacks = balancing.pile([2**15 - 1] * 70_000, 2)
    threshold = balancing.threshold_for(stacks, 0.2)
    run = balance(None, stacks, protocol="user", threshold=threshold, seed=0)
    assert run.potential[0] == balancing.potential(stacks, threshold)
    assert run.balanced and run.stacks.loads.max() <= threshold


def test_a_seed_gives_the_numbers_that_it_always_gave():
    pile, line = balancing.pile([50] * 10 + [1] * 4500, 1000), nx.path_graph(40)
    times = balancing_times(None, pile, protocol="user", threshold=56, runs=3, seed=1)
    assert times.tolist() == [230, 189, 240]
    options = {"protocol": "user_walk", "alpha": 3, "threshold": [0] * 39 + [45_150], "seed": 1}
    assert balance(line, [list(range(1, 301))] + [[]] * 39, **options).moves == 454316


def test_idle_rounds_are_counted_but_cost_nothing():
    options = {"protocol": "user", "threshold": 1, "alpha": 1e-12, "runs": 4000, "seed": 5}
    assert balancing_times(None, [[1, 1], []], **options).mean() == pytest.approx(2e12, rel=0.07)


def test_a_million_resources_need_no_graph():
    stacks = balancing.Stacks.repeated([([1, 1], 1), ([], 10**6 - 1)])
    assert (
        balancing_times(None, stacks, protocol="resource", threshold=1, runs=2, seed=0).max() == 1
    )


@pytest.mark.parametrize("protocol", ["resource", "user", lambda step: step()])
@pytest.mark.parametrize("limit", ["max_rounds", "max_moves"])
def test_a_run_that_cannot_end_reports_its_limit(protocol, limit):
    options = {"protocol": protocol, "threshold": 7, "seed": 0, limit: 500}
    with pytest.raises(RoundLimitError, match=limit):
        balancing_times(None, [[5, 5, 3], [1]], runs=10**6, **options)
    assert not balance(None, [[5, 5, 3], [1]], **options).balanced


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"graph": nx.empty_graph("abc")}, "no path joins 'a' to 'b'"),
        ({"graph": nx.DiGraph(PATH)}, "directed"),
        ({"graph": nx.path_graph(4)}, "stacks has 3 entries, but graph has 4"),
        ({"stacks": [[1], [], [2, 0]]}, r"stacks\[2\]\[1\] is 0"),
        ({"stacks": [[np.nan], [], []]}, r"stacks\[0\]\[0\] is nan"),
        ({"stacks": [[1], ["x"], []]}, r"stacks\[1\]"),
        ({"stacks": [1, 2, 3]}, "one list of weights per resource"),
        ({"stacks": [[1], [1e-20], []]}, "limit on their ratio"),
        ({"threshold": 1.9}, "one task weighs 2"),
        ({"threshold": 2.5}, "weigh 8 in all"),
        ({"stacks": [[3, 3, 3, 3, 1], [], []], "threshold": 5}, "only 3 tasks of weight 3"),
        ({"threshold": np.nan}, "threshold is nan"),
        ({"threshold": [4, 4]}, "threshold has 2 entries"),
        ({"protocol": "user"}, "not complete"),
        ({"protocol": "greedy"}, "protocol is 'greedy'"),
        ({"alpha": 0}, "alpha is 0"),
        ({"alpha": 0.5}, "must be 1 for protocol resource"),
        ({"runs": 10**9}, "limit is 10,000,000"),
        ({"lazy": "no"}, "lazy is 'no'"),
        ({"graph": {0: [1], 1: [0, 2], 2: []}}, r"edge \(1, 2\) one way"),
        ({"graph": {0: 1, 1: 2, 2: 0}}, "list of neighbours"),
        ({"protocol": lambda colour: 0}, "asks for 'colour'"),
        ({"protocol": lambda: None}, "not None"),
        ({"protocol": lambda active: active}, "not False"),
        ({"protocol": lambda: 2}, "returned 2, where no edge leads, .* resource 0"),
        ({"protocol": lambda: -1}, "returned -1, where no edge leads"),
        ({"protocol": lambda here: 1 // here}, "ZeroDivisionError"),
        ({"protocol": lambda step: step(), "threshold": 1.9}, "one task weighs 2"),
        ({"seed": None}, "seed is None"),
    ],
)
def test_bad_input_is_named(change, message):
    good = {"graph": PATH, "stacks": [[2] * 4, [], []], "protocol": "resource", "threshold": 4}
    with pytest.raises(ValueError, match=message):
        balancing_times(**good | {"runs": 1, "seed": 0} | change)
