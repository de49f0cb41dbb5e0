"""Deciding whose each file is, which one counts, and what it earns."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from schedbook_tools.course.key import Key, Paper, words_of
from schedbook_tools.course.scripts import Script, read_script
from schedbook_tools.course.submissions import File
from schedbook_tools.course.variants import agree

_TICKET = re.compile(rb'homework(?:": *"| )([0-9a-f]{12})\b')


@dataclass
class Submission:
    """One file, which can be marked if it has a `script`. `outcome` says what became of it."""

    path: str
    saved: str
    sender: Paper | None
    outcome: str = ""
    script: Script | None = None


@dataclass
class Result:
    paper: Paper
    counted: Submission | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def script(self) -> Script:
        return self.counted.script if self.counted and self.counted.script else Script()


def points(key: Key, paper: Paper, script: Script) -> dict[str, float]:
    """What each numerical answer earns."""
    return {
        label: question.points
        * (
            label in script.answers
            and agree(script.answers[label], paper.answers[label], question.tolerance or 0)
        )
        for label, question in key.questions.items()
        if label in paper.answers
    }


def mark(key: Key, files: Iterable[File]) -> tuple[list[Result], list[Submission]]:
    """A result for every student, and an outcome for every file."""
    results = {paper.ticket: Result(paper) for paper in key.papers}
    submissions = [_submission(file, key, results) for file in files]
    for submission in sorted(submissions, key=_lateness, reverse=True):
        if not submission.sender:
            continue
        result, script = results[submission.sender.ticket], submission.script
        if script and result.counted:
            earned = sum(points(key, result.paper, script).values())
            submission.outcome = (
                f"not counted: {result.counted.path} is later (it earns {earned:g})"
            )
        if script and not result.counted:
            submission.outcome, result.counted = "marked", submission
            result.notes += script.notes
        else:
            result.notes.append(f"{submission.path} was {submission.outcome}.")
    return list(results.values()), submissions


def _lateness(submission: Submission) -> tuple[str, list[str]]:
    """A course system may stamp all files alike. It then numbers them, or dates their names."""
    return submission.saved, [word.zfill(20) for word in words_of(submission.path)[:-1]]


def _submission(file: File, key: Key, results: dict[str, Result]) -> Submission:
    tickets = Counter(ticket.decode() for ticket in _TICKET.findall(file.content))
    owners = [results[ticket].paper for ticket, _ in tickets.most_common() if ticket in results]
    owner = owners[0] if owners else None
    sender = _sender(file.path, owner, key)

    def set_aside(cause: str) -> Submission:
        return Submission(file.path, file.saved, sender, f"not marked: {cause}")

    try:
        script = read_script(file.content, key)
    except ValueError as error:
        return set_aside(file.fault or str(error))
    if owner and sender and sender is not owner:
        results[owner.ticket].notes.append(f"Another student sent this notebook, as {file.path}.")
        return set_aside(f"it is the notebook of {owner.student}")
    if not owner and tickets:
        return set_aside("it belongs to another homework or class")
    if not sender:
        return set_aside("neither its name nor its cells say whose it is")
    if not owner and not script.answers:
        return set_aside("it is not the homework's notebook")
    if not owner:
        script.notes.append("The notebook has lost its ticket, and was known by its file's name.")
    script.notes += [f"It has cells from the notebook of {other.student}." for other in owners[1:]]
    return Submission(file.path, file.saved, sender, script=script)


def _sender(path: str, owner: Paper | None, key: Key) -> Paper | None:
    """Whom a path names. A course system puts its sender before the name that we gave the file."""
    text = f" {' '.join(words_of(path))} "
    fitting = [p for p in key.papers if f" {' '.join(words_of(p.stem))} " in text]
    issued = owner if owner in fitting else max(fitting, key=lambda p: len(p.stem), default=None)
    if issued:
        text = text.replace(f" {' '.join(words_of(issued.stem))} ", " ", 1)
    parts = [words_of(re.sub(r"\.\w+$", "", part)) for part in path.split("/")]
    named = {paper.ticket: _naming(paper, text, parts) for paper in key.papers}
    best = [paper for paper in key.papers if named[paper.ticket] == max(1, *named.values())]
    if owner and (owner in best or (named[owner.ticket] and len(best) > 1)):
        return owner
    return best[0] if len(best) == 1 else issued or owner


def _naming(paper: Paper, text: str, parts: list[list[str]]) -> int:
    """How many letters of the student's id and name the text holds, each counted only if whole."""
    id, name, words = words_of(paper.id), words_of(paper.name), text.split()
    # A short id could be any number in a file's name, so it must stand alone.
    has_id = id in parts or (len("".join(id)) >= 5 and f" {' '.join(id)} " in text)
    run_together = {"".join(name[turn:] + name[:turn]) for turn in range(len(name))}
    has_name = {*name} <= {*words} or not run_together.isdisjoint(words)
    return has_id * len("".join(id)) + has_name * len("".join(name))
