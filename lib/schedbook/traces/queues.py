"""Lists of customers with deadlines, and of jobs with rewards."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from schedbook._core.inputs import Floats
from schedbook._core.messages import WARNING, option, setting
from schedbook.traces.layouts import table_of
from schedbook.traces.numerals import amounts, decimal_mark
from schedbook.traces.options import options_of
from schedbook.traces.text import Source
from schedbook.traces.times import in_one_unit


@dataclass(frozen=True, eq=False)
class DeadlinesTrace:
    """Customers, ready for ``deadlines.replay(*trace, ...)``, with `notes` and the time `unit`.

    `unit_assumed` says that plain numbers were taken as seconds, as the file shows no other unit.
    """

    arrival: Floats
    service: Floats
    deadline: Floats
    notes: tuple[str, ...] = ()
    unit: str | None = None
    unit_assumed: bool = False

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.arrival, self.service, self.deadline))


@dataclass(frozen=True, eq=False)
class RewardsTrace:
    """Jobs, ready for ``rewards.replay(*trace, ...)``, with `notes` and the time `unit`.

    `unit_assumed` says that plain numbers were taken as seconds, as the file shows no other unit.
    """

    arrival: Floats
    size: Floats
    reward: Floats
    rate: Floats
    notes: tuple[str, ...] = ()
    unit: str | None = None
    unit_assumed: bool = False

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.arrival, self.size, self.reward, self.rate))


def read_deadlines(source: Source, *, deadline: object = None, **options: Any) -> DeadlinesTrace:
    """Read the columns arrival, service and deadline. A deadline is relative to its arrival.

    `deadline`, such as ``"2s"``, gives one to every row. The other keywords are the `Options`.
    """
    told, durations = options_of(options), ["service", *["deadline"] * (deadline is None)]
    if deadline is not None and "deadline" in (told.columns or ()):
        raise ValueError(f"{option('deadline')} and {option('columns')} both give the deadline")
    table = table_of(source, ["arrival", *durations], told)
    table.choose(["arrival", *durations])
    times, unit = in_one_unit(table, decimal_mark(table, table.columns), durations, deadline)
    kept = table.kept(times["service"] == 0, "service")
    arrival, service, limit = (column[kept] for column in times.values())
    slack = limit - arrival
    if len(slack) >= 10 and slack.min() >= 0 and slack.max() < np.ptp(arrival) / 2:
        advice = setting("columns", {"deadline": "deadline-arrival"})
        doubt = f"The deadlines rise with the arrivals. If they are clock times, {advice}."
        table.notes.append(WARNING + doubt)
    return DeadlinesTrace(arrival, service, limit, tuple(table.notes), unit, table.assumed)


def read_rewards(source: Source, **options: Any) -> RewardsTrace:
    """Read the columns arrival and size, and reward and rate if they are there, with `Options`.

    A missing reward is 1. A missing rate is one over the mean size, which singles out no job.
    """
    table = table_of(source, ["arrival", "size"], options_of(options))
    table.choose(["arrival", "size"], ["reward", "rate"])
    mark = decimal_mark(table, table.columns)
    jobs, unit = in_one_unit(table, mark, ["size"])
    for name, usual in dict(reward=1.0, rate=1 / (jobs["size"][~table.bad].mean() or 1)).items():
        if name in table.sources:
            jobs[name] = amounts(table, table.single(name), mark, positive=name == "rate")
        else:
            jobs[name] = np.full(len(table.cells), usual)
            table.notes.append(f"There is no column {name}, so every job's is {usual:.4g}.")
    arrival, size, reward, rate = np.array([*jobs.values()]).compress(table.kept(), 1)
    return RewardsTrace(arrival, size, reward, rate, tuple(table.notes), unit, table.assumed)
