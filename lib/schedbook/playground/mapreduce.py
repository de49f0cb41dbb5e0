"""A reader's rule on a MapReduce cluster. A job is (arrival, map work, reduce work)."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from schedbook._core.loss import Instance
from schedbook._core.rules import Rule
from schedbook._core.scalars import count, flag, one_of
from schedbook._core.schedule import Schedule, Spell
from schedbook.mapreduce import plain
from schedbook.mapreduce.optimum import Planner, Uses
from schedbook.playground import contest, screen, timeline
from schedbook.playground.canvas import BLUE, GREY, ORANGE, TOP, VERMILION, WIDTH, Canvas
from schedbook.playground.game import Game, Picture, Policy

_RIVALS = {"srpt": "SRPT-like", "fifo": "FIFO", "lrpt": "LRPT", "fair": "Fair", "asrpt": "ASRPT"}
_PHASES = ("map", VERMILION), ("reduce", BLUE)
_LEFT, _RIGHT = 44, WIDTH - 8
_LAST_SLOT, _MOST_JOBS, _MOST_MACHINES = 400, 6, 12


class MapReduce(Game):
    """A small cluster, on which a job's reduce work is one task."""

    measure, columns = "the total flow time", ("arrival", "map", "reduce")
    least_is_best = True

    def __init__(self, policy: Policy, machines: int, preemptive: bool) -> None:
        super().__init__(policy, plain.RULES, plain.FACTS)
        self.cluster = count("machines", machines, least=1), flag("preemptive", preemptive)
        self.planner = Planner(*self.cluster)

    def solve(self, jobs: Instance, policy: Policy) -> Any:
        if isinstance(policy, str):
            return self.planner.least(jobs)
        return _replay(jobs, policy, *self.cluster).flow_time

    def size(self, jobs: Instance) -> tuple[int, ...]:
        return len(jobs), sum(job[1] + job[2] for job in jobs), jobs[-1][0]

    def picture(self, jobs: Instance, *, defeated: bool) -> Picture:
        own = _schedule("Your rule", jobs, _uses(_replay(jobs, self.rule, *self.cluster)))
        note = (
            "A dot is an arrival, maps are orange and reduces are blue. A bar gives the number of "
            "machines, and on the right is the job's flow time."
        )
        return [own, _schedule("The optimum", jobs, self.planner.plan(jobs))], note


def simulate(
    rule: Rule,
    jobs: Sequence[tuple],
    *,
    machines: int,
    preemptive: bool = True,
    rival: str = "srpt",
) -> None:
    """Run the rule and a rival on any number of jobs. Without preemption, a reduce is one task."""
    rules = rule, plain.RULES[one_of("rival", rival, _RIVALS)]
    jobs, machines = _checked_jobs(jobs, 10**5), count("machines", machines, least=1)
    runs = [_replay(jobs, policy, machines, preemptive) for policy in rules]
    # With machines to spare, a job maps in one slot and starts to reduce in the next.
    needed = [bool(maps) + (bool(reduces) if preemptive else reduces) for _, maps, reduces in jobs]
    own, theirs = (f"{run.flow_time / sum(needed):.3f}" for run in runs)
    screen.say(
        "score",
        f"On {machines} machines, the flow time is {own} times the bound with your rule, "
        f"and {theirs} times with {_RIVALS[rival]}.",
    )
    end = max(max(run.departure) for run in runs)
    late = [
        Counter(
            slot
            for job, need, departure in zip(jobs, needed, run.departure, strict=True)
            for slot in range(job[0] + need, departure + 1)
        )
        for run in runs
    ]
    tallest = max([1, *late[0].values(), *late[1].values()])
    named = zip(("Your rule", _RIVALS[rival]), runs, late, strict=True)
    screen.show(*(_usage(*each, machines, end, tallest) for each in named))
    screen.say(
        "note",
        "In each bar, map work stands on top of reduce work. The bound is the total flow time with "
        "machines to spare, and a job is late once it has stayed longer than it would there.",
    )


def solve(
    rule: Rule, jobs: Sequence[tuple], *, machines: int, preemptive: bool = True, hunt: int = 3
) -> None:
    """Set the rule beside the best schedule, and hunt for a defeat with up to `hunt` jobs."""
    game = MapReduce(rule, machines, preemptive)
    if machines > _MOST_MACHINES:
        raise ValueError(f"machines is {machines}, but the limit is {_MOST_MACHINES}")

    def report(case: Instance, defeated: bool) -> None:
        own, least = game.value(case, game.rule), game.optimum(case)
        screen.say("score", f"Your rule's total flow time is {own}, and the least is {least}.")
        timeline.show(*game.picture(case, defeated=defeated), axis="Slot")

    kinds = [(maps, reduces) for maps in (1, 2, 3) for reduces in (1, 2, 4)]
    in_words = "jobs, arrivals 1 or 2, map work up to 3, and reduce work 1, 2 or 4"
    contest.play(game, _checked_jobs(jobs, _MOST_JOBS), report, hunt, ([1, 2], kinds, in_words))


def _checked_jobs(jobs: Sequence[tuple], most: int) -> Instance:
    return tuple(
        (count("an arrival", slot, least=1), count("map work", m, least=1), count("reduce work", r))
        for slot, m, r in contest.rows("jobs", jobs, "arrival, map work, reduce work", most)
    )


def _replay(jobs: Instance, rule: Policy, machines: int, preemptive: bool) -> Any:
    arrival, maps, reduces = zip(*jobs, strict=True)
    tasks = [[size] if size else [] for size in reduces]
    _refuse_past_last_slot(max(*arrival, (sum(maps) + sum(reduces)) // machines))
    run = plain.replay(arrival, maps, tasks, machines=machines, policy=rule, preemptive=preemptive)
    if run.flow_time == math.inf:
        job = jobs[run.served.index(False)]
        raise ValueError(f"the rule never finishes the job {job}, so its flow time is infinite")
    _refuse_past_last_slot(max(run.departure))
    return run


def _refuse_past_last_slot(slot: int) -> None:
    if slot > _LAST_SLOT:
        raise ValueError(f"the jobs last at least {slot:,} slots, but the limit is {_LAST_SLOT}")


def _uses(run: Any) -> Uses:
    uses: Uses = Counter()
    for job, machines, start, slots, reducing in zip(*vars(run.service).values(), strict=True):
        uses.update({(slot, reducing, job): machines for slot in range(start, start + slots)})
    return uses


def _schedule(name: str, jobs: Instance, uses: Uses) -> Schedule:
    """Slot s runs from time s - 1 to s."""
    spells = [
        Spell(job, slot - 1, slot, _PHASES[reducing][1], f"{machines} {_PHASES[reducing][0]}")
        for (slot, reducing, job), machines in sorted(uses.items())
    ]
    last = {spell.job: spell.end for spell in spells}
    arrival, departure = [job[0] - 1 for job in jobs], [last[job] for job in range(len(jobs))]
    flows = [end - start for start, end in zip(arrival, departure, strict=True)]
    title = f"{name} has total flow time {sum(flows)}"
    return Schedule(title, sum(flows), spells, arrival, departure, list(map(str, flows)))


def _usage(
    name: str, run: Any, late: Counter[int], machines: int, end: int, tallest: int
) -> Canvas:
    """The machines in use in each slot, and below them the jobs that are late."""
    busy: Counter[tuple[int, bool]] = Counter()
    for (slot, reducing, _), used in _uses(run).items():
        busy[slot, reducing] += used
    told = (
        f"Jobs are late in {len(late)} of {end} slots, at most {max([0, *late.values()])} at once."
    )
    canvas = Canvas(f"{name}: total flow time {run.flow_time:,}", 196, told)
    width, floor, bottom = (_RIGHT - _LEFT) / end, 104, 158
    scale = (floor - TOP) / machines
    for slot in range(1, end + 1):
        left, right = _LEFT + width * (slot - 0.92), _LEFT + width * (slot - 0.08)
        middle = floor - scale * busy[slot, True]
        canvas.box(left, middle, right, floor, BLUE)
        canvas.box(left, middle - scale * busy[slot, False], right, middle, ORANGE)
        canvas.box(left, bottom - 38 * late[slot] / tallest, right, bottom, VERMILION)
    canvas.line(_LEFT, TOP, _RIGHT, TOP, GREY, stroke_dasharray="4 3")
    for y, value in ((TOP, machines), (floor, 0), (bottom - 38, tallest), (bottom, 0)):
        canvas.text(_LEFT - 4, y, str(value), anchor="end")
    for y, label in ((67, "Machines"), (139, "Late jobs")):
        canvas.text(8, y, label, transform=f"rotate(-90 8 {y})")
    canvas.axis("Slot", bottom, _LEFT, _RIGHT, end, shift=0.5)
    return canvas
