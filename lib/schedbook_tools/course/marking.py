"""What each student's answers earn. Whatever is in doubt is left to the instructor."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from schedbook._core.inputs import Floats
from schedbook.evidence.answers import leeway
from schedbook_tools.course.key import Key, Paper
from schedbook_tools.course.scripts import Script
from schedbook_tools.course.senders import Senders, Submission
from schedbook_tools.course.submissions import File

_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)")


class Mark(NamedTuple):
    """Whether an answer is `right`, which is None in doubt, what was `given`, and a `note`."""

    right: bool | None
    given: Any = None
    note: str = ""


@dataclass
class Result:
    """`attempts` holds the student's notebooks, and `marks` is by numerical exercise."""

    paper: Paper
    attempts: list[Submission] = field(default_factory=list)
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        if not self.attempts:
            return "not marked" if self.notes else "nothing handed in"
        return "to check" if any(m.right is None for m in self.marks.values()) else "marked"


def mark(key: Key, files: Iterable[File]) -> tuple[list[Result], list[Submission]]:
    """A result for every student, and an outcome for every file."""
    results = {paper.ticket: Result(paper) for paper in key.papers}
    submissions = list(map(Senders(key).submission, files))
    for submission in submissions:
        for paper, note in submission.notes:
            results[paper.ticket].notes.append(note)
        if submission.sender and submission.outcome == "marked":
            results[submission.sender.ticket].attempts.append(submission)
    for result in results.values():
        if len(result.attempts) > 1:
            result.notes.append(f"There are {len(result.attempts)} notebooks, and all were read.")
        for label, wanted in result.paper.answers.items() if result.attempts else ():
            question = key.questions[label]
            result.marks[label] = _mark(label, result.attempts, wanted, question.tolerance or 0)
            if note := result.marks[label].note:
                result.notes.append(f"{question.title}: {note}.")
    return list(results.values()), submissions


def _mark(label: str, attempts: Sequence[Submission], wanted: Any, tolerance: float) -> Mark:
    """Judge every reading of the answer. There is a mark only if they all earn the same."""
    readings, causes = [], dict[str, None]()
    for attempt in attempts:
        where = f" in {attempt.path} of {attempt.saved}" * (len(attempts) > 1)
        for reading in _readings(attempt.script, label, np.squeeze(wanted), tolerance):
            readings.append(reading)
            causes[reading.note + where] = None
    if not readings:
        return Mark(False, note="it was not attempted")
    if {reading.right for reading in readings} not in ({True}, {False}):
        return Mark(None, note=f"left blank, since {' and '.join([*causes][:10])}")
    was_run = any(label in attempt.script.printed for attempt in attempts)
    return readings[0]._replace(
        note="" if was_run else "it was not run, so the typed number counts"
    )


def _readings(script: Script, label: str, wanted: Floats, tolerance: float) -> Iterator[Mark]:
    reach = leeway(wanted, tolerance)
    texts = dict.fromkeys(script.printed.get(label, []), "printed")
    if label in script.typed:
        texts.setdefault(script.typed[label], "typed")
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
