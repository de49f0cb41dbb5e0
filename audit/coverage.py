"""How often do the book's 99.9% intervals miss an answer that is known exactly?"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import click
import numpy as np
from scipy import stats

from schedbook import rewards
from schedbook._core.inputs import Floats
from schedbook.evidence import (
    Finding,
    Interval,
    Ladder,
    difference_interval,
    exponent_interval,
    mean_interval,
    proportion_interval,
    quantile_interval,
    ratio_interval,
)
from schedbook.runs import generator, sweep

POOL = 1_000
SIZES = np.array([10, 100, 1000, 10_000])
LOG = ("log", np.log)
RANK = 0.8
# What one run gives: a variable of this law, in this share of the runs, and otherwise 0.
LAWS = {
    "Normal": (stats.norm(1, 0.2), 1),
    "Exponential": (stats.expon(), 1),
    "Lognormal": (stats.lognorm(1), 1),
    "Count": (stats.poisson(1), 1),
    "Yes or no": (stats.bernoulli(0.3), 1),
    "Loss in 20%": (stats.expon(), 0.2),
    "Loss in 2%": (stats.expon(), 0.02),
}
# In M/M/1 under FIFO the sojourn is exponential with rate 0.05, so this decay halves the reward.
BUSY, DECAY = rewards.Workload(arrival_rate=0.95, rate=1), 0.05


Trial = tuple[Interval, float]  # An interval, and the truth.
binomial_interval = cache(proportion_interval)


def as_trial(finding: Finding) -> Trial:
    values = finding.values
    low, high = values["interval"]
    return Interval(values["measured"], low, high, values["replications"]), values["predicted"]


def every_kind(
    rungs: Floats, weights: Floats, mean: float, quantile: float, above: float
) -> Iterator[tuple[str, Trial]]:
    """Each kind of interval, from a sample a rung. A run tops `quantile` with chance `above`."""
    runs, scales = rungs.shape[1], np.log(SIZES)
    for name, truth, found in (
        ("Mean", mean, [mean_interval(rung) for rung in scales[:, None] * rungs]),
        ("Quantile", quantile, [quantile_interval(rung, RANK) for rung in scales[:, None] * rungs]),
    ):
        yield from ((name, trial) for trial in zip(found, scales * truth, strict=True))
        if truth > 0:
            ladder, kind = Ladder("n", SIZES, found, quantity=""), f"Ladder of {name.lower()}s"
            yield f"{kind}: exponent", as_trial(ladder.grows_as(LOG, share=1))
            yield f"{kind}: slope", as_trial(ladder.rises_with(LOG, share=1, slope=truth))
            yield f"{kind}: late over early", as_trial(ladder.rises_with(LOG, share=1))
    for rung, weight in zip(rungs, weights, strict=True):
        yield "Ratio", (ratio_interval(rung * weight, weight), mean)
        yield "Proportion", (binomial_interval(np.count_nonzero(rung > quantile), runs), above)
    for one, other in (rungs[:2], rungs[2:]):
        yield "Difference", (difference_interval(3 * one, other), 2 * mean)
    sizes = np.repeat(SIZES, runs)
    yield "Fitted exponent", (exponent_interval(sizes, sizes * rungs.ravel()), 1)


def misses(
    rng: np.random.Generator, law: Any, share: float, trials: int, runs: int
) -> dict[str, float]:
    """The share of each kind of interval that misses, and of the means' that are endless."""
    shape = (trials, len(SIZES), runs)
    samples = law.rvs(shape, random_state=rng) * (rng.random(shape) < share)
    quantile = law.ppf(1 - (1 - RANK) / share) if share > 1 - RANK + 1e-9 else 0
    truths = share * law.mean(), quantile, share * law.sf(quantile)
    found: dict[str, list[Trial]] = {}
    for rungs, weights in zip(samples, rng.exponential(size=shape), strict=True):
        for kind, trial in every_kind(rungs, weights, *truths):
            found.setdefault(kind, []).append(trial)
    endless = float(np.mean([np.isinf(interval.high) for interval, _ in found["Mean"]]))
    return {kind: missed(some) for kind, some in found.items()} | {"Endless means": endless}


def missed(trials: Iterable[Trial]) -> float:
    # With whole numbers the truth is often an end of the interval, but for rounding.
    return float(np.mean([not one.low - 1e-9 <= truth <= one.high + 1e-9 for one, truth in trials]))


def busy_queue(rng: np.random.Generator) -> dict[str, float]:
    """One run's estimates at load 0.95, each divided by its exact value."""
    jobs = rewards.whole_cycles(BUSY, 100_000, seed=rng)
    fifo, lifo_pr = (rewards.steady_state(jobs, policy=p, decay=DECAY) for p in ("fifo", "lifo_pr"))
    short = rewards.replay(*BUSY.jobs(500, seed=rng), policy="fifo", decay=DECAY)
    return {
        "FIFO's reward": 2 * fifo.mean_reward,
        "FIFO's variance": fifo.sojourn_variance / rewards.sojourn_variance(BUSY, policy="fifo"),
        "LIFO-PR's variance": lifo_pr.sojourn_variance
        / rewards.sojourn_variance(BUSY, policy="lifo_pr"),
        "FIFO's reward, from 500 jobs that start empty": 2 * short.reward.mean(),
    }


def row(*cells: str) -> None:
    click.echo(f"| {' | '.join(cells)} |")


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--trials", default=5_000, show_default=True, help="Ladders for each law.")
@click.option("--runs", default=40, show_default=True, help="Runs behind each interval.")
def main(seed: int, trials: int, runs: int) -> None:
    columns = [misses(generator(seed, name), *law, trials, runs) for name, law in LAWS.items()]
    row("Interval", *LAWS)
    row(*["---"] * (len(LAWS) + 1))
    for kind in columns[0]:
        row(kind, *(f"{column[kind]:.2%}" if kind in column else "" for column in columns))

    # Fresh runs for every interval would take hours, so each draws its own from one pool.
    pool = sweep(busy_queue, {}, replications=POOL, seed=seed).drop(columns="replication")
    picks = generator(seed, "picks").integers(POOL, size=(len(SIZES) * trials, runs))
    click.echo("\n| Estimate | Missed |\n|---|---|")
    for measure in pool:
        row(
            measure, f"{missed((mean_interval(s), 1) for s in pool[measure].to_numpy()[picks]):.2%}"
        )


if __name__ == "__main__":
    main()
