"""A reader's rule against STE, in a queue with deadlines."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from statistics import fmean
from typing import Any

from schedbook._core.loss import Instance
from schedbook._core.rules import Rule
from schedbook._core.scalars import amount, count, one_of
from schedbook._core.schedule import Schedule, spells_of
from schedbook.deadlines import plain
from schedbook.deadlines.optimum import expected_served
from schedbook.playground import contest, screen, timeline
from schedbook.playground.canvas import BLUE, WINE
from schedbook.playground.game import Policy
from schedbook.playground.queues import QueueGame

_CLASSES = {"nonidling": "the best policy that never idles", "any": "the best of all policies"}


class Deadlines(QueueGame):
    """The slotted queue. The `setting` is as in `expected_served`."""

    measure, columns = "the expected number served", ("arrival", "deadline")
    champion = "STE", plain.ste
    key = "A dot is an arrival, a tick an extinction time, and a bar service, grey if in vain."

    def __init__(self, policy: Policy, among: str | None = None, **setting: Any) -> None:
        super().__init__(policy, plain.RULES, plain.FACTS, hidden="service")
        usual = "any" if setting["system"] == "preempt" else "nonidling"
        self.best, self.setting = one_of("among", among or usual, _CLASSES), setting
        self.idling_helps = self.best == "any"

    @property
    def vacations(self) -> list[tuple[int, int]]:
        away = self.setting.get("away") or {}
        return [(slot, slot + 1) for slot, absent in away.items() for _ in range(absent)]

    def solve(self, jobs: Instance, policy: Policy) -> Any:
        return expected_served(jobs, policy=policy, **self.setting)

    def size(self, jobs: Instance) -> tuple[int, ...]:
        return len(jobs), max(map(sum, jobs)), sum(map(sum, jobs))

    def lengths(self, jobs: Instance) -> list[Sequence[int]]:
        longest = 1 if self.setting.get("p") == 1 else int(max(map(sum, jobs))) + 1
        law = self.setting.get("service") or dict.fromkeys(range(1, longest + 1), 1)
        return [sorted(length for length, chance in law.items() if chance)] * len(jobs)

    def run(
        self, name: str, policy: Policy, colour: str, jobs: Instance, times: Sequence[int]
    ) -> Schedule:
        arrival, deadline = zip(*jobs, strict=True)
        options = {name: self.setting[name] for name in ("servers", "system")}
        options |= {"tick": 1, "vacations": self.vacations}
        run = plain.replay(arrival, times, deadline, policy=policy, **options)
        return _schedule(name, colour, run, jobs)


def simulate(
    rule: Rule,
    customer: Callable[[Random], tuple[float, float]],
    *,
    arrival_rate: float,
    system: str,
    servers: int = 1,
    customers: int = 100,
    seed: int = 1,
) -> None:
    """Run the rule and STE on the same Poisson arrivals. `customer` draws (service, deadline)."""
    customers, servers = count("customers", customers, least=1), count("servers", servers, least=1)
    streams = list(contest.streams(customer, "service, deadline", arrival_rate, customers, seed))
    options: dict[str, Any] = {"servers": servers, "system": system}
    runs = [
        [plain.replay(*zip(*jobs, strict=True), policy=policy, **options) for jobs in streams]
        for policy in (rule, plain.ste)
    ]
    own, ste = ([100 * fmean(run.served) for run in each] for each in runs)
    screen.say("score", f"Your rule serves {fmean(own):.1f}%, and STE {fmean(ste):.1f}%.")
    screen.say("text", contest.gap(own, ste, "STE", " points"))

    picked = contest.telling(*([run.served for run in each] for each in runs))
    first = tuple((job[0], job[2]) for job in streams[picked][: contest.MOST_DRAWN])
    named = zip(("Your rule", "STE"), (BLUE, WINE), runs, strict=True)
    timeline.show(
        [_schedule(name, colour, each[picked], first) for name, colour, each in named],
        f"The first {len(first)} customers of a run, picked to show any gap. {Deadlines.key}",
    )


def solve(
    rule: Rule,
    customers: Sequence[Sequence[int]],
    *,
    system: str,
    servers: int = 1,
    p: float = 0.5,
    service: Mapping[int, float] | None = None,
    away: Mapping[int, int] | None = None,
    among: str | None = None,
    hunt: int = 3,
) -> None:
    """Score the rule exactly in slotted time, and hunt for a defeat with up to `hunt` customers.

    A customer is (arrival, deadline). The best policy is taken `among` those of a class, by
    default the one in which STE should be best. The rest is as in `expected_served`.
    """
    law = {"service": service} if service else {"p": amount("p", p, positive=True)}
    game = Deadlines(rule, among, system=system, servers=servers, away=away, **law)

    def report(jobs: Instance, defeated: bool) -> None:
        idles = game.best == "any" and system != "preempt"
        policies: list[Policy] = [game.rule, plain.ste, game.best, *["stei"] * idles]
        own, ste, best, *stei = contest.figures(*(game.value(jobs, each) for each in policies))
        screen.say("score", f"Your rule serves {own} on average, and STE {ste}.")
        more = f" For the best STEI policy it is {stei[0]}." if stei else ""
        screen.say("text", f"For {_CLASSES[game.best]}, the mean is {best}.{more}")
        schedules, note = game.picture(jobs, defeated=defeated)
        note += " In a shaded slot, a server is away." * bool(away)
        timeline.show(schedules, note, shaded=game.vacations)

    least = int(system != "start")  # A shorter deadline could never be met.
    kinds = [(deadline,) for deadline in range(least, least + 4)]
    in_words = f"customers, arrivals up to 2 and deadlines from {least} to {least + 3}"
    jobs = contest.rows("customers", customers, "arrival, deadline")
    contest.play(game, jobs, report, hunt, ([0, 1, 2], kinds, in_words))


def _schedule(name: str, colour: str, run: Any, jobs: Instance) -> Schedule:
    """The part of a run that concerns its first customers, `jobs`."""
    served = run.served[: len(jobs)]
    return Schedule(
        f"{name} serves {sum(served)} of {len(jobs)}",
        sum(served),
        spells_of(run, colour),
        [job[0] for job in jobs],
        run.departure[: len(jobs)],
        ["served" if each else "lost" for each in served],
        list(map(sum, jobs)),
    )
