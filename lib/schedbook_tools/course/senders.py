"""Whose each file is. The ticket inside says whose notebook it is, and the path who sent it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from schedbook_tools.course.key import Key, Paper, words_of
from schedbook_tools.course.scripts import Script, read_script
from schedbook_tools.course.submissions import File

_TICKET = re.compile(rb'homework(?:": *"| )([0-9a-f]{12})\b')
_BLACKBOARD_RECEIPT = re.compile(r"_attempt_[\d-]+\.txt$")
_MOST_WORDS = 10  # in a name or an id


@dataclass
class Submission:
    """One file. `outcome` says what became of it, and `notes` are for the students' rows."""

    path: str
    saved: str
    sender: Paper | None
    outcome: str = "marked"
    script: Script = field(default_factory=Script)
    notes: list[tuple[Paper, str]] = field(default_factory=list)


class Senders:
    def __init__(self, key: Key) -> None:
        self._key, self._papers = key, {paper.ticket: paper for paper in key.papers}
        self._ids, self._names = defaultdict(list), defaultdict(list)
        for paper in key.papers:
            self._ids[tuple(words_of(paper.id))].append(paper.ticket)
            name = words_of(paper.name)
            for run_together in {"".join(name[turn:] + name[:turn]) for turn in range(len(name))}:
                self._names[run_together].append(paper.ticket)

    def submission(self, file: File) -> Submission:
        tickets = Counter(ticket.decode() for ticket in _TICKET.findall(file.content))
        owners = [self._papers[t] for t, _ in tickets.most_common() if t in self._papers]
        owner = owners[0] if owners else None
        named = self._named(file.path, owner)
        sender = owner if owner in named or not named else named[0]
        submission = Submission(file.path, file.saved, sender)

        def set_aside(cause: str) -> Submission:
            submission.outcome = f"not marked: {cause}"
            for paper in named or owners[:1]:
                submission.notes.append((paper, f"{file.path} was {submission.outcome}."))
            return submission

        if _BLACKBOARD_RECEIPT.search(file.path):
            return Submission(file.path, file.saved, sender, "a receipt")
        try:
            submission.script = read_script(file.content, self._key)
        except ValueError as error:
            return set_aside(file.fault or str(error))
        if not owner:
            return set_aside("it belongs to another homework" if tickets else "it has no ticket")
        if sender is not owner:
            submission.notes.append((owner, f"Another student sent this notebook, as {file.path}."))
            return set_aside(f"it is the notebook of {owner.student}")
        for how, papers in (("has cells from the notebook of", owners), ("also names", named)):
            others = (paper.student for paper in papers if paper is not owner)
            submission.notes += [(owner, f"{file.path} {how} {other}.") for other in others]
        return submission

    def _named(self, path: str, owner: Paper | None) -> list[Paper]:
        """The students in the first part of the path that names any."""
        for part in re.sub(r"\.zip(?=/)|\.\w+$", "", path).split("/"):
            text = f" {' '.join(words_of(part))} "
            if owner:  # The name that we gave the file says nothing of who sent it.
                text = text.replace(f" {' '.join(words_of(owner.stem))} ", " ", 1)
            if tickets := dict.fromkeys(self._mentioned(text.split())):
                return [self._papers[ticket] for ticket in tickets]
        return []

    def _mentioned(self, words: list[str]) -> Iterator[str]:
        """The tickets of those whose whole name or id is among the words."""
        start = 0
        while start < len(words):
            for end in range(min(start + _MOST_WORDS, len(words)), start, -1):
                text = "".join(span := words[start:end])
                # A short id could be any number in a file's name, so it must stand alone.
                by_id = (len(text) >= 5 or span == words) and self._ids.get(tuple(span))
                if tickets := by_id or self._names.get(text):
                    yield from tickets
                    break
            start = end  # Without a match, this is the next word.
