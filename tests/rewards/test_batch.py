import math
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schedbook.rewards import batch_optimum, batch_value, sharing_value

job = st.tuples(st.integers(0, 5), st.integers(1, 5), st.integers(1, 3))


def columns(rows):
    return [[row[k] for row in rows] for k in range(3)]


def test_two_jobs_by_hand():
    # Job 1 goes first and keeps 2/5. Job 0 keeps 2/3 through that service, and 1/2 through its own.
    assert batch_value([3, 5], [1, 2], order=[1, 0], decay=[1, 3]) == 2 + 1


@given(st.lists(job, max_size=5).map(columns))
def test_the_optimum_is_the_best_of_all_orders(batch):
    reward, rate, decay = batch
    value, best = batch_optimum(reward, rate, decay=decay)
    orders = permutations(range(len(rate)))
    assert value == max(batch_value(reward, rate, order=order, decay=decay) for order in orders)
    assert value == batch_value(reward, rate, order=best, decay=decay)


@given(st.lists(job, min_size=2, max_size=2).map(columns), st.fractions(0, 1))
def test_sharing_is_a_mixture_of_the_two_orders(batch, share):
    reward, rate, (decay, _) = batch
    first, second = (batch_value(reward, rate, order=o, decay=decay) for o in ([0, 1], [1, 0]))
    weight = share * (decay + rate[0]) / (decay + share * rate[0] + (1 - share) * rate[1])
    assert (
        sharing_value(reward, rate, share=share, decay=decay)
        == weight * first + (1 - weight) * second
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: batch_value([1, 1], [1, 1], order=[0, 0], decay=1), "order is"),
        (lambda: batch_optimum([1, math.nan], [1, 1], decay=1), r"reward\[1\] is nan"),
        (lambda: batch_optimum([1], [1, 1], decay=1), "rate has 2 entries"),
        (lambda: batch_optimum([1], [1], decay=-1), "decay is -1"),
        (lambda: batch_optimum([1] * 17, [1] * 17, decay=1), "limit is 16"),
        (lambda: sharing_value([1, 1], [1, 1], share=Fraction(3, 2), decay=1), "share is"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
