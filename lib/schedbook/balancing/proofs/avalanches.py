"""The slow starts of user control, and reduced chains that follow them to very many resources.

A chain forgets which resource is which. It lets tasks leave a resource one at a time, as they
nearly do when alpha is small, and counts time in units of ``1 / alpha`` rounds.
"""

import itertools
import math
from fractions import Fraction

import numpy as np

from schedbook._core.compiled import compiled, kernel
from schedbook._core.inputs import Floats, Seed, amount, count, generator_from
from schedbook.balancing.stacks import Stacks

_LIGHT, _HEAVY, _BRIM = 10, 11, 420


def mean_departures(light: int, heavy: int, alpha: Fraction) -> tuple[Fraction, Fraction]:
    """How many tasks of weights 10 and 11 leave a resource, on average, until its load is 420.

    It holds these numbers of each, and nothing more lands. This is exact if the active weight
    never passes 11, as when one task has landed on ``[10, 11] * 20``.
    """
    lights = heavies = Fraction(0)
    if _LIGHT * light + _HEAVY * heavy <= _BRIM:
        return lights, heavies
    p = alpha / (light + heavy)
    for i, j in itertools.product(range(light + 1), range(heavy + 1)):
        if i + j:
            ways = math.comb(light, i) * math.comb(heavy, j)
            chance = ways * p ** (i + j) * (1 - p) ** (light + heavy - i - j)
            later = mean_departures(light - i, heavy - j, alpha)
            lights, heavies = lights + chance * (i + later[0]), heavies + chance * (j + later[1])
    someone_leaves = 1 - (1 - p) ** (light + heavy)
    return lights / someone_leaves, heavies / someone_leaves


def brimful_chain(n: int, *, share: float, surplus: int, runs: int, seed: Seed) -> Floats:
    """Balancing times from ``brimful([10, 11] * 20, n, ...)``.

    The state is the number of resources with each load near the threshold. In one step, every
    overloaded resource loses a random task. Resources that began with room never fill.
    """
    n, surplus = count("n", n, least=2), count("surplus", surplus, least=1)
    full = round(amount("share", share) * n)
    if not surplus <= full < n:
        raise ValueError(f"share is {share}, but must fill from {surplus} to {n - 1} resources")
    # Any task fits below these loads, and the chain ignores the rare landing that would pass them.
    loads = np.arange(_BRIM - _LIGHT, _BRIM + 2 * _HEAVY + 1)
    # The last digit of a load gives its number of heavy tasks, which stays near 20.
    heavy = 16 + (loads - 16) % _LIGHT
    heavy_share = (_LIGHT * heavy / (loads - heavy))[_HEAVY:]
    start = (full - surplus) * (loads == _BRIM) + surplus * (loads == _BRIM + _LIGHT)
    rng, times = generator_from(seed), np.zeros(count("runs", runs))
    going, with_load = np.arange(runs), np.tile(start, (runs, 1))
    while going.size:
        times[going] += 1
        heavies = rng.binomial(with_load[:, _HEAVY:], heavy_share)
        lights = with_load[:, _HEAVY:] - heavies
        with_load[:, _HEAVY:] = 0
        with_load[:, :-_HEAVY] += heavies
        with_load[:, _HEAVY - _LIGHT : -_LIGHT] += lights
        for weight, movers in (_LIGHT, lights), (_HEAVY, heavies):
            # The last class of a multinomial takes the remainder: all other resources.
            hits = rng.multinomial(movers.sum(axis=1), with_load[:, : 1 - weight] / n)[:, :-1]
            hits = np.minimum(hits, with_load[:, :-weight])
            with_load[:, :-weight] -= hits
            with_load[:, weight:] += hits
        overloaded = with_load[:, _HEAVY:].any(axis=1)
        going, with_load = going[overloaded], with_load[overloaded]
    return times


def source_and_hole(n: int, *, brim: int, surplus: int) -> Stacks:
    """Weights 1 and 2, whose tight threshold is ``2 * brim``.

    The first resource, the source, is full of light tasks. The last, the hole, has room. The
    others hold `brim` heavy tasks, and `surplus` of them hold one more.

    >>> source_and_hole(4, brim=6, surplus=1).loads
    array([12., 14., 12.,  2.])
    """
    surplus = count("surplus", surplus)
    n = count("n", n, least=surplus + 2)
    full = [2] * count("brim", brim, least=n + surplus)
    source, hole = [1] * (2 * brim), full[n + surplus :]
    return Stacks.repeated([(source, 1), ([*full, 2], surplus), (full, n - 2 - surplus), (hole, 1)])


def source_chain(n: int, *, surplus: int, runs: int, seed: Seed) -> Floats:
    """Balancing times from `source_and_hole`, in the limit of a large brim.

    The state is the excess, and the number of resources that an odd load leaves with a gap.
    """
    n = count("n", n, least=count("surplus", surplus) + 2)
    rng = generator_from(seed)
    return np.array([compiled(_source_run)(rng, n, surplus) for _ in range(count("runs", runs))])


@kernel
def _source_run(rng: np.random.Generator, n: int, excess: int) -> float:
    time, odd = 0.0, 0
    while excess > 0:
        # Only two of the n destinations change anything, so the other hops are skipped.
        time += rng.standard_exponential() * n / (2 * excess)
        if rng.random() < 0.5:
            excess -= 1
            continue
        excess += 1
        for _ in range(2):
            target = rng.random() * (n - 1)  # The hole, then the odd loads, then the even ones.
            if target >= 1 + odd:
                odd += 1
            else:
                excess -= 1
                odd -= target >= 1
    return time
