"""Schedules as a browser shows them: a row for each job, from its arrival until it leaves."""

import math
from collections.abc import Sequence

from schedbook._core.schedule import Schedule
from schedbook.playground import screen
from schedbook.playground.canvas import GREY, INK, PALE, TOP, WHITE, WIDTH, Canvas, letter

_LEFT, _RIGHT = 20, WIDTH - 50


def show(
    schedules: Sequence[Schedule],
    note: str,
    *,
    end: float = 0,
    shaded: Sequence[Sequence[float]] = (),
    axis: str = "Time",
) -> None:
    """Draw the schedules up to the time `end`, or else to the last thing that happens."""
    times = (t for each in schedules for t in (*each.arrival, *each.departure, *each.extinction))
    end = end or max(filter(math.isfinite, times)) or 1
    screen.show(*(_timeline(each, end, shaded, axis) for each in schedules))
    screen.say("note", note)


def _timeline(
    schedule: Schedule, end: float, shaded: Sequence[Sequence[float]], axis: str
) -> Canvas:
    jobs = range(len(schedule.arrival))
    pitch = 24 if len(jobs) <= 6 else 16
    bottom, half = TOP + pitch * len(jobs), pitch * 0.33
    bars = [[bar for bar in schedule.spells if bar.job == job and bar.start < end] for job in jobs]
    spans = [" and ".join(f"from {bar.start:.3g} to {bar.end:.3g}" for bar in own) for own in bars]
    told = (
        f"{letter(job)} runs {spans[job] or 'never'}: {schedule.outcomes[job]}." for job in jobs
    )
    canvas = Canvas(schedule.title, bottom + 38, " ".join(told))

    def x(time: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * min(time, end) / end

    for start, stop in shaded:
        canvas.box(x(start), TOP - 3, x(stop), bottom + 2, PALE)
    for job in jobs:
        y, came = TOP + pitch * (job + 0.5), x(schedule.arrival[job])
        canvas.text(7, y, letter(job))
        canvas.line(came, y, x(schedule.departure[job]), y, GREY)
        for bar in bars[job]:
            left, right = x(bar.start), x(bar.end)
            canvas.box(left, y - half, right, y + half, bar.colour)
            if bar.text and right - left > 10:  # There is room for its first word at most.
                canvas.text((left + right) / 2, y, bar.text.split()[0], WHITE)
        canvas.dot(came, y)
        if schedule.extinction and schedule.extinction[job] <= end:
            at = x(schedule.extinction[job])
            canvas.line(at, y - half - 2, at, y + half + 2, INK, stroke_width=2)
        canvas.text(WIDTH - 2, y, schedule.outcomes[job], anchor="end")
    canvas.axis(axis, bottom + 2, _LEFT, _RIGHT, end, shift=0.5 * (axis == "Slot"))
    return canvas
