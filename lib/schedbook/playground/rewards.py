"""A reader's rule against greedy, on one server with rewards that decay."""

import itertools
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from statistics import fmean
from typing import Any

from schedbook._core.loss import Instance
from schedbook._core.rules import Rule
from schedbook._core.scalars import amount, count, flag
from schedbook._core.schedule import Schedule, spells_of
from schedbook.playground import contest, screen, timeline
from schedbook.playground.canvas import BLUE, WINE
from schedbook.playground.game import Policy
from schedbook.playground.queues import QueueGame
from schedbook.rewards import plain
from schedbook.rewards.optimum import SlottedJob, slotted_optimum, slotted_value

_SLOTS_AFTER_LAST_ARRIVAL = 5


class Rewards(QueueGame):
    """The slotted model. A job ends with its own discount, unless there is one for all.

    Pay stops after `slots`, or else a few slots after an instance's last arrival. The class "any"
    holds all policies, and "events" those that choose only when a job comes or goes, as rules do.
    """

    measure, columns = "the expected reward", ("arrival", "reward", "rate")
    champion = "Greedy", plain.greedy
    key = "A dot is an arrival, a bar is service, and the number is what the job pays."

    def __init__(
        self, policy: Policy, preemptive: bool, discount: Fraction | None = None, slots: int = 0
    ) -> None:
        super().__init__(policy, plain.RULES, plain.FACTS, hidden="size")
        if self.rule is plain.ps:
            raise ValueError("policy ps shares the server, but here a slot goes to one job")
        self.preemptive, self.slots = flag("preemptive", preemptive), slots
        self.shared = [discount] if discount else []
        self.idling_helps = not self.preemptive

    def horizon(self, jobs: Instance) -> int:
        return self.slots or max(job[0] for job in jobs) + _SLOTS_AFTER_LAST_ARRIVAL

    def solve(self, jobs: Instance, policy: Policy) -> Any:
        slotted = [SlottedJob(*job, *self.shared) for job in jobs]
        options: dict[str, Any] = {"slots": self.horizon(jobs), "preemptive": self.preemptive}
        if isinstance(policy, str):
            return slotted_optimum(slotted, events_only=policy == "events", **options)
        return slotted_value(slotted, policy=policy, events_only=True, **options)

    def lengths(self, jobs: Instance) -> list[Sequence[int]]:
        return [[1] if job[2] == 1 else range(1, self.horizon(jobs) + 2) for job in jobs]

    def run(
        self, name: str, policy: Policy, colour: str, jobs: Instance, times: Sequence[int]
    ) -> Schedule:
        rows = (map(float, (*job, *self.shared)) for job in jobs)
        arrival, reward, rate, discount = zip(*rows, strict=True)
        options: dict[str, Any] = {"policy": policy, "preemptive": self.preemptive}
        decay = [-math.log(share) for share in discount]
        run = plain.replay(arrival, times, reward, rate, decay=decay, **options)
        for job, departure in enumerate(run.departure):
            if departure > self.horizon(jobs):
                run.reward[job], run.served[job] = 0, False
        return _schedule(name, colour, run, arrival)


def simulate(
    rule: Rule,
    job: Callable[[Random], tuple[float, float, float, float]],
    *,
    arrival_rate: float,
    preemptive: bool = True,
    jobs: int = 100,
    seed: int = 1,
) -> None:
    """Run the rule and greedy on the same Poisson arrivals.

    `job` draws (reward, rate, size, decay).
    """
    jobs = count("jobs", jobs, least=1)
    streams = list(contest.streams(job, "reward, rate, size, decay", arrival_rate, jobs, seed))

    def replay(stream: Instance, policy: Rule) -> Any:
        arrival, reward, rate, size, decay = zip(*stream, strict=True)
        options: dict[str, Any] = {"policy": policy, "decay": decay, "preemptive": preemptive}
        return plain.replay(arrival, size, reward, rate, **options)

    runs = [[replay(stream, policy) for stream in streams] for policy in (rule, plain.greedy)]
    own, greedy = ([fmean(run.reward) for run in each] for each in runs)
    screen.say("score", f"Your rule earns {fmean(own):.4g} a job, and greedy {fmean(greedy):.4g}.")
    screen.say("text", contest.gap(own, greedy, "Greedy"))

    picked = contest.telling(*([run.reward for run in each] for each in runs))
    first = [row[0] for row in streams[picked][: contest.MOST_DRAWN]]
    named = zip(("Your rule", "Greedy"), (BLUE, WINE), runs, strict=True)
    schedules = [_schedule(name, colour, each[picked], first) for name, colour, each in named]
    # A job may wait for very long, so the picture ends when the quicker rule has done with all.
    done = min(max(filter(math.isfinite, each.departure), default=0) for each in schedules)
    note = f"The first {len(first)} jobs of a run, picked to show any gap. {Rewards.key}"
    timeline.show(schedules, note, end=1.1 * max(done, first[-1]))


def solve(
    rule: Rule,
    jobs: Sequence[Sequence[float]],
    *,
    discount: float | Sequence[float],
    preemptive: bool = True,
    hunt: int = 3,
) -> None:
    """Score the rule exactly in slotted time, and hunt for a defeat with up to `hunt` jobs.

    A job is (arrival, reward, rate), and its rate is its chance of finishing in a slot of service.
    `discount` is the share of a reward that survives a slot: one number, or one for each job.
    """
    game, rows = Rewards(rule, preemptive), contest.rows("jobs", jobs, "arrival, reward, rate")
    game.best, game.rounding = "events", 1e-9  # In floats, which are far quicker than fractions.
    discounts = list(discount) if isinstance(discount, Sequence) else [discount] * len(rows)
    if len(discounts) != len(rows) or not all(0 < share < 1 for share in discounts):
        raise ValueError("discount must lie between 0 and 1: one number, or one for each job")
    given = tuple(
        (count("an arrival", at), amount("a reward", pay), amount("a rate", rate, positive=True), d)
        for (at, pay, rate), d in zip(rows, discounts, strict=True)
    )

    def report(case: Instance, defeated: bool) -> None:
        values = [game.value(case, each) for each in (game.rule, plain.greedy, "events", "any")]
        own, greedy, bound, best = contest.figures(*values)
        screen.say("score", f"Your rule earns {own} on average, and greedy {greedy}.")
        limits, end = f"The best of all policies earns {best}", game.horizon(case)
        if game.shortfall(*values[2:]):
            limits += f", or {bound} if it too may choose only when a job comes or goes"
        screen.say("text", f"{limits}. Pay stops at time {end}.")
        timeline.show(*game.picture(case, defeated=defeated), end=end)

    def written(case: Instance) -> str:
        own_discounts = f", with discount={[job[3] for job in case]}" if len(shares) > 1 else ""
        return f"{[job[:3] for job in case]}{own_discounts}"

    shares = sorted(set(discounts))
    kinds = list(itertools.product([1, 2, 5], [0.25, 0.75], shares))
    in_words = "jobs, arrivals 0 or 1, rewards 1, 2 or 5, and rates 0.25 or 0.75. "
    in_words += "The rivals, like your rule, choose when a job comes or goes"
    contest.play(game, given, report, hunt, ([0, 1], kinds, in_words), written)


def _schedule(name: str, colour: str, run: Any, arrival: Sequence[float]) -> Schedule:
    """The part of a run that concerns its first jobs, as many as have an `arrival`."""
    paid, departure = run.reward[: len(arrival)], run.departure[: len(arrival)]
    title, outcomes = f"{name} earns {sum(paid):.3f}", [f"{pay:.2f}" for pay in paid]
    return Schedule(title, sum(paid), spells_of(run, colour), arrival, departure, outcomes)
