"""What each student's answers earn. Whatever is in doubt is left to the instructor."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from schedbook._core.inputs import Floats
from schedbook.evidence.answers import leeway
from schedbook_tools.course.key import Key, Paper
from schedbook_tools.course.scripts import Script
from schedbook_tools.course.senders import Inbox, Outcome
from schedbook_tools.course.submissions import File

_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)")


class Mark(NamedTuple):
    """Whether an answer is `right`, which is None in doubt, what was `given`, and a `note`."""

    right: bool | None
    given: Any = None
    note: str = ""


class Result(NamedTuple):
    """`attempts` holds the student's notebooks, and `marks` is by numerical exercise."""

    paper: Paper
    attempts: list[Script]
    marks: dict[str, Mark]
    notes: list[str]

    @property
    def status(self) -> str:
        if not self.attempts:
            return "not marked" if self.notes else "nothing handed in"
        return "to check" if any(m.right is None for m in self.marks.values()) else "marked"


def mark(key: Key, files: Iterable[File]) -> tuple[list[Result], list[Outcome]]:
    """A result for every student, and an outcome for every file."""
    inbox, results = Inbox(key), []
    outcomes = [inbox.receive(file) for file in files]
    for paper in key.papers:
        attempts, notes, marks = inbox.attempts[paper.ticket], inbox.notes[paper.ticket], {}
        if len(attempts) > 1:
            notes.append(f"There are {len(attempts)} notebooks, and all were read.")
        for label, wanted in paper.answers.items() if attempts else ():
            marks[label] = _mark(label, attempts, wanted, key.questions[label].tolerance or 0)
        notes += [f"{key.questions[k].title}: {m.note}." for k, m in marks.items() if m.note]
        results.append(Result(paper, attempts, marks, notes))
    return results, outcomes


def _mark(label: str, attempts: Sequence[Script], wanted: Any, tolerance: float) -> Mark:
    """Judge every reading of the answer. There is a mark only if they all earn the same."""
    readings, causes = [], dict[str, None]()
    for attempt in attempts:
        where = f" in {attempt.origin}" * (len(attempts) > 1)
        for reading in _readings(attempt, label, np.squeeze(wanted), tolerance):
            readings.append(reading)
            causes[reading.note + where] = None
    if not readings:
        return Mark(False, note="it was not attempted")
    if {reading.right for reading in readings} not in ({True}, {False}):
        return Mark(None, note=f"left blank, since {' and '.join([*causes][:10])}")
    was_run = any("printed" in attempt.answers.get(label, {}).values() for attempt in attempts)
    note = "" if was_run else "it was not run, so the typed number counts"
    return readings[0]._replace(note=note)


def _readings(script: Script, label: str, wanted: Floats, tolerance: float) -> Iterator[Mark]:
    reach, texts = leeway(wanted, tolerance), script.answers.get(label, {})
    for text, how in texts.items():
        given = _numbers(text)
        if given.shape == wanted.shape and np.isfinite(given).all():
            right = bool((abs(given - wanted) <= reach).all())
            verdict = "right" if right else "wrong"
            yield Mark(right, given.tolist(), f"the {how} {text[:60]} is {verdict}")
        else:
            yield Mark(None, note=f"the {how} {text[:60]} is not an answer of the right shape")
    if not texts and label in script.work:
        yield Mark(None, note="there is work, but no saved answer")
    elif not texts:
        for cell in itertools.chain(*script.work.values()):
            for number in _NUMBER.findall(f"{cell.source} {cell.printed}"):
                if abs(float(number) - wanted.flat[0]) <= reach.flat[0]:
                    yield Mark(None, note=f"{number[:60]} stands under another exercise")


def _numbers(text: str) -> Floats:
    try:
        return np.array(json.loads(text), float).squeeze()
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        return np.array(np.nan)
