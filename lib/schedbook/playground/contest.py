"""What the models' playgrounds share: the hunt for a defeat, and paired runs on a stream."""

import itertools
import math
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import Any

from schedbook._core.loss import Instance
from schedbook._core.scalars import amount
from schedbook.playground import screen
from schedbook.playground.game import Game, job_lists

RUNS = 20
MOST_DRAWN = 12
_MOST_CASES = 20_000
_T_95 = 2.093  # Student's t, for 20 runs.


def rows(name: str, given: Iterable[Any], columns: str, most: float = MOST_DRAWN) -> Instance:
    """Check that a list of jobs has the right shape."""
    listed, width = list(given), len(columns.split(","))
    if not 1 <= len(listed) <= most:
        raise ValueError(f"{name} has {len(listed)} entries, but must have 1 to {most}")
    for row in listed:
        if not (isinstance(row, Sequence) and len(row) == width):
            raise ValueError(f"{name} holds {row!r}, but each entry must be ({columns})")
    return tuple(map(tuple, listed))


def play(
    game: Game,
    jobs: Instance,
    report: Callable[[Instance, bool], None],
    hunt: int,
    grid: tuple[Sequence[int], Sequence[tuple], str],
    written: Callable[[Instance], object] = list,
) -> None:
    """`report` on the jobs, and then on the rule's smallest defeat with up to `hunt` jobs.

    The `grid` of the hunt is its arrivals, its kinds of job, and the same in words.
    """
    arrivals, kinds, in_words = grid
    cases = job_lists("hunt", hunt, arrivals, kinds, limit=_MOST_CASES) if hunt else []
    game.value(jobs, game.rule)
    game.check()
    report(jobs, False)
    if not (cases and screen.hunting):
        return
    for tried, (case, value, optimum) in enumerate(game.trials(cases)):
        if tried % 16 == 0:
            screen.say("progress", f"Hunting for a defeat: case {tried + 1:,} of {len(cases):,}")
        if game.shortfall(value, optimum) > 0:
            game.check()
            screen.say("defeat", f"The smallest case that defeats your rule: {written(case)}")
            return report(case, True)
    game.check()
    screen.say("unbeaten", f"Your rule is unbeaten on all {len(cases):,} small cases.")
    screen.say("note", f"They have up to {hunt} {in_words}. A larger case may still defeat it.")


def streams(
    draw: Callable[[Random], tuple], columns: str, arrival_rate: float, jobs: int, seed: int
) -> Iterator[Instance]:
    """Yield each run's jobs: a Poisson arrival, and then the `columns` that `draw` gives."""
    rate, rng = amount("arrival_rate", arrival_rate, positive=True), Random(seed)
    for _ in range(RUNS):
        arrival = [0, *itertools.accumulate(rng.expovariate(rate) for _ in range(jobs - 1))]
        drawn = rows("a run", (draw(rng) for _ in arrival), columns, 10**5)
        yield tuple((time, *row) for time, row in zip(arrival, drawn, strict=True))


def gap(own: Sequence[float], theirs: Sequence[float], rival: str, unit: str = "") -> str:
    """Say who is ahead over paired runs, in which more is better, with a 95% interval."""
    leads = [mine - other for mine, other in zip(own, theirs, strict=True)]
    if all(abs(lead) < 1e-9 for lead in leads):
        return f"The two tie in every one of {RUNS} runs."
    mean, margin = statistics.fmean(leads), _T_95 * statistics.stdev(leads) / math.sqrt(RUNS)
    digits = max(0, 1 - math.floor(math.log10(margin or 1)))
    size = f"{abs(mean):.{digits}f} ± {margin:.{digits}f}{unit} (95%, from {RUNS} runs)"
    if abs(mean) <= margin:
        return f"That is too close to call: the gap is {size}."
    return f"{'Your rule' if mean > 0 else rival} is ahead by {size}."


def telling(own: Sequence[Sequence[float]], theirs: Sequence[Sequence[float]]) -> int:
    """The first run whose drawn jobs lean as all runs do, given each job's score in each run."""
    overall = sum(map(sum, own)) - sum(map(sum, theirs))
    leads = (sum(a[:MOST_DRAWN]) - sum(b[:MOST_DRAWN]) for a, b in zip(own, theirs, strict=True))
    return next((run for run, lead in enumerate(leads) if lead * overall > 1e-15), 0)


def figures(*values: float) -> list[str]:
    """Write numbers with just enough digits to tell apart those that differ."""
    distinct = len({f"{float(value):.10g}" for value in values})
    written = ([f"{float(value):.{digits}g}" for value in values] for digits in range(4, 11))
    return next(texts for texts in written if len(set(texts)) >= distinct)
