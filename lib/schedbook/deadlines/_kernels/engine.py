"""Which kernel runs a facility, and with what."""

import math
from typing import Any

import numpy as np

from schedbook._core.compiled import compiled
from schedbook._core.inputs import Floats
from schedbook._core.keys import as_floats
from schedbook.deadlines import plain
from schedbook.deadlines._kernels import loops
from schedbook.deadlines.facility import Facility
from schedbook.deadlines.outcome import Outcome, placed


class Engine:
    """A facility in machine code, with the state of its servers between blocks of customers."""

    def __init__(self, facility: Facility, record: bool = False) -> None:
        self.facility, self.record = facility, record
        servers, reserve = facility.servers, facility.reserve
        self.now, self.free = 0.0, np.zeros(servers)
        self.spare = np.zeros(servers - reserve if reserve else 0)
        if reserve == servers:
            self.spare = np.array([np.inf])
        self.settles_on_arrival = (
            facility.policy is plain.fcfs and facility.system != "preempt" and not reserve
        )
        self.needs_answers = facility.fixed and not facility.built_in

    def serve(
        self,
        arrival: Floats,
        service: Floats,
        deadline: Floats,
        answers: list[Any],
        until: float = math.inf,
    ) -> Outcome:
        """Run customers, who are in order of arrival, through the instants before `until`."""
        if has_words(answers):
            return self._serve_some(arrival, service, deadline, answers)
        span, self.now = (self.now, until), until
        outcome = self._in_kernel(arrival, service, deadline, answers, span)
        if self.facility.system == "unaware":
            outcome.served[outcome.departure > arrival + deadline] = False
        return outcome

    def _in_kernel(
        self,
        arrival: Floats,
        service: Floats,
        deadline: Floats,
        answers: list[Any],
        span: tuple[float, float],
    ) -> Outcome:
        facility, policy, free = self.facility, self.facility.policy, self.free
        aborts, patience = facility.system in ("end", "preempt"), facility.patience(deadline)
        if self.settles_on_arrival:
            return Outcome(*compiled(loops.serve_oldest)(arrival, service, patience, aborts, free))
        if (threshold := facility.threshold) is not None:
            start = compiled(loops.serve_either_end)(arrival, service, threshold, free, *span)
            return Outcome(~np.isnan(start), start, np.fmin(start + service, np.inf))
        if self.needs_answers:
            key = as_floats(answers)
        else:
            by_position = policy in (plain.fcfs, plain.lcfs)
            key = policy(np.arange(float(len(arrival))) if by_position else arrival + deadline)
        customers = arrival, service, arrival + patience, key
        if facility.system == "preempt":
            served, start, departure, owed, spells = compiled(loops.serve_preemptively)(
                *customers, *facility.roster, self.record, *span
            )
            kept = spells if self.record else None
            return Outcome(served, start, departure, service - owed, kept)
        servers = free, self.spare, facility.urgent
        return Outcome(*compiled(loops.serve_by_priority)(*customers, aborts, *servers, *span))

    def _serve_some(
        self, arrival: Floats, service: Floats, deadline: Floats, answers: list[Any]
    ) -> Outcome:
        """Run those whom the rule gave a key. The rest are never served, so delay nobody."""
        kept = np.flatnonzero([not isinstance(answer, str) for answer in answers])
        some = self.serve(arrival[kept], service[kept], deadline[kept], [answers[i] for i in kept])
        dropped = [answer == "drop" for answer in answers]
        departure = np.where(dropped, self._next_choice(arrival, some), np.inf)
        return placed(some, kept, np.minimum(departure, arrival + self.facility.patience(deadline)))

    def _next_choice(self, times: Floats, run: Outcome) -> Floats:
        """Return the first instant, from each of `times`, at which a server is to be filled."""
        if self.facility.system == "preempt":
            shifts, on_duty = self.facility.roster
            free = on_duty[np.searchsorted(shifts, times, "right") - 1]
            openings = shifts[on_duty > 0]
        else:
            started = ~np.isnan(run.start)
            begun, openings = np.sort(run.start[started]), np.sort(run.departure[started])
            busy = np.searchsorted(begun, times) - np.searchsorted(openings, times, "right")
            free = self.facility.servers - busy
        later = np.append(openings, np.inf)[np.searchsorted(openings, times, "right")]
        return np.where(free > 0, times, later)


def has_words(answers: list[Any]) -> bool:
    """Did the rule answer "wait" or "drop" for anyone?"""
    return any(issubclass(kind, str) for kind in set(map(type, answers)))
