"""What the pages give to the solver is what the simulators do."""

import ast
import itertools
from fractions import Fraction
from pathlib import Path

import nbformat
import numpy as np
import pytest
import z3

from schedbook import rewards
from schedbook.rewards import plain
from schedbook.rewards.proofs.backlog import left_after

PAGES = Path(__file__).parents[2] / "notebooks/rewards"


def defined_on(page, name):
    cells = nbformat.read(PAGES / f"{page}.ipynb", as_version=4).cells
    (source,) = (cell.source for cell in cells if cell.source.startswith(f"def {name}("))
    names = {}
    exec(ast.unparse(ast.parse(source).body[0]), names)
    return names[name]


@pytest.mark.parametrize("preemptive", [True, False])
def test_left_after_follows_a_layer_on_the_plain_server(preemptive):
    for old, new, outside, slot in itertools.product([0, 1, 3], [0, 2], [1, 2, 3], [3, 4, 6]):
        # A job outside the layer starts first, and has `outside - 1` to go at time 1.
        jobs = [0, 1, 1], [outside, old, new], [1, 8, 9], 1
        run = plain.replay(*jobs, policy=plain.greedy, decay=1, preemptive=preemptive).segments
        spells = zip(run.job, run.start, run.end, strict=True)
        served = sum(max(min(end, 1 + slot) - start, 0) for job, start, end in spells if job)
        held_up = 0 if preemptive else outside - 1
        assert z3.simplify(left_after(old + new, slot - held_up)).as_long() == old + new - served


def test_the_key_is_greedys():
    key = defined_on("theorem-3-6", "key")
    for reward, rate, decay, age in np.random.default_rng(0).uniform(0.1, 5, (20, 4)):
        expected = plain.greedy(reward, rate, decay, age)
        assert key(np.log(reward * rate), decay, age) == pytest.approx(expected)


def test_two_spells_pay_what_the_slotted_model_does():
    two_spells = defined_on("lemmas-3-1-and-3-2", "two_spells")
    for p1, g1, p2, g2, d in np.random.default_rng(0).random((20, 5)):
        jobs = [rewards.SlottedJob(0, g1, p1, d), rewards.SlottedJob(0, g2, p2, d)]
        paid = rewards.slotted_value(
            jobs, slots=2, policy=lambda now, position: 0 if position == now else "wait"
        )
        assert two_spells(p1, g1, p2, g2, d) == pytest.approx(paid)


def test_the_three_values_are_those_of_a_batch():
    three_values = defined_on("lemma-3-3", "three_values")
    jobs, q, c = ([5, 2], [3, 7]), Fraction(1, 3), Fraction(2)
    orders = [rewards.batch_value(*jobs, order=order, decay=c) for order in ([0, 1], [1, 0])]
    shared = rewards.sharing_value(*jobs, share=q, decay=c)
    brackets = 5 + 2 * 7 / (c + 7), 2 + 5 * 3 / (c + 3)
    assert three_values(*brackets, 3, 7, q, 1 - q, c) == (*orders, shared)


def test_fifos_discount_is_its_mean_reward():
    fifo_discount = defined_on("experiments", "fifo_discount")
    reward = rewards.mean_reward(rewards.Workload(3, 5), policy="fifo", decay=2)
    assert fifo_discount(5 / 7, 3 / 5, 3, 2) == pytest.approx(reward)


def test_lifo_prs_rate_solves_the_equations():
    solves = defined_on("overload", "solves")
    # These rates give roots that floating point holds exactly.
    for inflow, c, eta in [(1, 0.5, 1), (2, 1.5, 3)]:
        v = rewards.lifo_pr_reward_rate(arrival_rate=inflow, rate=1, decay=c)
        assert all(solves(inflow, c, eta, v))
        assert not all(solves(inflow, c, 2 * eta, v))
