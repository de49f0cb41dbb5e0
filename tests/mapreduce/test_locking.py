from collections import Counter

import numpy as np
import pytest
from scipy import stats

from schedbook.mapreduce.proofs.locking import Locking, locking


def state_by_state(machines, slots):
    """Yield each slot's chance of blocking the next and its mean waiting, with no states merged."""
    arrivals = stats.poisson.pmf(range(45), 0.08 * machines).tolist()
    law = {(0, 0): 1.0}
    for _ in range(slots):
        after = Counter()
        for (reduces, left), chance in law.items():
            for count, mass in enumerate(arrivals):
                served = min(left + count, machines - reduces)
                after[10 * served, left + count - served] += chance * mass
        law = {state: chance for state, chance in after.items() if state[0] < machines}
        alive = sum(law.values())
        yield 1 - alive, sum(left * chance for (_, left), chance in law.items())
        law = {state: chance / alive for state, chance in law.items()}


@pytest.mark.parametrize("machines", [57, 110, 143])
def test_the_merged_chain_is_the_whole_chain(machines):
    chance, waiting = np.array(list(state_by_state(machines, 6))).T
    found = locking(machines)
    assert found.chance[:6] == pytest.approx(chance, rel=1e-6)
    assert found.waiting[:6] == pytest.approx(waiting, rel=1e-6)


def test_the_chance_has_settled():
    chance = locking(10_000).chance
    assert chance[-3] == pytest.approx(chance[-1], rel=1e-4)


@pytest.mark.parametrize(("machines", "cost"), [(1000, 7 / 16), (105, 14 / 32), (110, 16 / 36)])
def test_the_cycle_delays_three_cohorts_less_the_jobs_that_fit(machines, cost):
    assert locking(machines).cost == pytest.approx(cost)


@pytest.mark.parametrize("slots", [1, 2, 3, 50])
def test_the_ratio_is_a_sum_over_slots(slots):
    chain = Locking(100, np.array([0.5, 0.2, 0.1]), np.array([0.0, 1.0, 2.0]), cost=5 / 16)
    free, delay = 1, 0
    for slot in range(slots):
        delay += free * chain.waiting[min(slot, 2)] + (1 - free) * 5
        free *= 1 - chain.chance[min(slot, 2)]
    assert chain.ratio(slots) == pytest.approx(1 + delay / (16 * slots))


@pytest.mark.parametrize("machines", [5, 10**6])
def test_sizes_out_of_range_are_refused(machines):
    with pytest.raises(ValueError, match="machines"):
        locking(machines)
