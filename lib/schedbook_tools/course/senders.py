"""Whose each file is. The ticket inside says whose notebook it is, and the path who sent it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from schedbook_tools.course.key import Key, Paper, words_of
from schedbook_tools.course.scripts import Script, read_script
from schedbook_tools.course.submissions import File

_TICKET = re.compile(rb'homework(?:": *"| )([0-9a-f]{12})\b')
_BLACKBOARD_RECEIPT = re.compile(r"_attempt_[\d-]+\.txt$")
_MOST_WORDS = 10  # in a name or an id


class Outcome(NamedTuple):
    """What became of one file."""

    file: str
    saved: str
    student: str
    outcome: str


class Inbox:
    """By ticket: the `attempts` that count for a student, and `notes` for their row."""

    def __init__(self, key: Key) -> None:
        self.attempts: dict[str, list[Script]] = defaultdict(list)
        self.notes: dict[str, list[str]] = defaultdict(list)
        self._key, self._papers = key, {paper.ticket: paper for paper in key.papers}
        self._ids, self._names = defaultdict(list), defaultdict(list)
        for paper in key.papers:
            self._ids[tuple(words_of(paper.id))].append(paper.ticket)
            name = words_of(paper.name)
            for run_together in {"".join(name[turn:] + name[:turn]) for turn in range(len(name))}:
                self._names[run_together].append(paper.ticket)

    def receive(self, file: File) -> Outcome:
        tickets = Counter(ticket.decode() for ticket in _TICKET.findall(file.content))
        owners = [self._papers[t] for t, _ in tickets.most_common() if t in self._papers]
        owner = owners[0] if owners else None
        named = self._named(file.path, owner)
        sender = owner if owner in named or not named else named[0]
        student = str(sender.student) if sender else ""
        if _BLACKBOARD_RECEIPT.search(file.path):
            return Outcome(file.path, file.saved, student, "a receipt")
        try:
            script = read_script(file, self._key)
            if not owner:
                raise ValueError(
                    "it belongs to another homework" if tickets else "it has no ticket"
                )
            if sender is not owner:
                self.notes[owner.ticket].append(
                    f"Another student sent this notebook, as {file.path}."
                )
                raise ValueError(f"it is the notebook of {owner.student}")
        except ValueError as cause:
            for paper in named or owners[:1]:
                self.notes[paper.ticket].append(f"{file.path} was not marked: {cause}.")
            return Outcome(file.path, file.saved, student, f"not marked: {cause}")
        self.attempts[owner.ticket].append(script)
        for how, papers in (("has cells from the notebook of", owners), ("also names", named)):
            others = (paper.student for paper in papers if paper is not owner)
            self.notes[owner.ticket] += [f"{file.path} {how} {other}." for other in others]
        return Outcome(file.path, file.saved, student, "marked")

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
