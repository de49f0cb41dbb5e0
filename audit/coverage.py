"""How often do the book's 99.9% intervals miss an answer that is known exactly?"""

from collections.abc import Callable

import click
import numpy as np

from schedbook import rewards
from schedbook.evidence import (
    Interval,
    exponent_interval,
    mean_interval,
    proportion_interval,
    ratio_interval,
)
from schedbook.runs import sweep

REPLICATIONS = 40
# In M/M/1 under FIFO the sojourn is exponential with rate 0.05, so this decay halves the reward.
BUSY, DECAY = rewards.Workload(arrival_rate=0.95, rate=1), 0.05
Rng = np.random.Generator


def skewed_mean(rng: Rng) -> Interval:
    return mean_interval(rng.gamma(10, 0.05, REPLICATIONS))


def proportion(rng: Rng) -> Interval:
    return proportion_interval(rng.binomial(1000, 0.5), 1000)


def exponent(rng: Rng) -> Interval:
    sizes = np.repeat([10, 100, 1000], REPLICATIONS)
    return exponent_interval(sizes, rng.gamma(10, np.sqrt(sizes)))


def whole_cycles(rng: Rng) -> Interval:
    runs = [rewards.whole_cycles(BUSY, 20_000, seed=rng) for _ in range(REPLICATIONS)]
    paid = [rewards.replay(*jobs, policy="fifo", decay=DECAY).reward.sum() for jobs in runs]
    return ratio_interval(paid, [len(jobs.arrival) for jobs in runs])


def empty_start(rng: Rng) -> Interval:
    runs = [BUSY.jobs(500, seed=rng) for _ in range(10 * REPLICATIONS)]
    return mean_interval(
        [rewards.replay(*jobs, policy="fifo", decay=DECAY).reward.mean() for jobs in runs]
    )


# The true answer is 1/2 in every case. Beside each is how many intervals to draw.
CASES: dict[str, tuple[Callable[[Rng], Interval], int]] = {
    "The mean of a skewed (gamma) variable": (skewed_mean, 50_000),
    "A proportion": (proportion, 50_000),
    "A fitted exponent": (exponent, 50_000),
    "Reward in M/M/1 at load 0.95, from whole cycles": (whole_cycles, 5_000),
    "The same from runs of 500 jobs that start empty": (empty_start, 100),
}


def attempt(rng: Rng, case: str) -> dict[str, bool]:
    interval = CASES[case][0](rng)
    return {"missed": not interval.low <= 0.5 <= interval.high}


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
def main(seed: int) -> None:
    click.echo("| Estimate | Intervals | Missed |\n|---|---|---|")
    for case, (_, trials) in CASES.items():
        missed = sweep(attempt, {"case": [case]}, replications=trials, seed=seed).missed.sum()
        click.echo(f"| {case} | {trials:,} | {missed} ({missed / trials:.2%}) |")


if __name__ == "__main__":
    main()
