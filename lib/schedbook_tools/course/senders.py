"""Whose each file is. The ticket inside says whose notebook it is, and the path who sent it."""

import re
from collections import Counter, defaultdict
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

    @property
    def is_stray(self) -> bool:
        return not self.sender and self.outcome.startswith("not marked")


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
        sender, others = self._named(file.path, owner)
        submission = Submission(file.path, file.saved, sender)

        def set_aside(cause: str) -> Submission:
            submission.outcome = f"not marked: {cause}"
            if sender:
                submission.notes.append((sender, f"{file.path} was {submission.outcome}."))
            return submission

        if _BLACKBOARD_RECEIPT.search(file.path):
            return Submission(file.path, file.saved, sender, "a receipt")
        try:
            script = read_script(file.content, self._key)
        except ValueError as error:
            return set_aside(file.fault or str(error))
        if owner and sender is not owner:
            submission.notes.append((owner, f"Another student sent this notebook, as {file.path}."))
            return set_aside(f"it is the notebook of {owner.student}")
        if not owner and tickets:
            return set_aside("it belongs to another homework or class")
        if not sender:
            return set_aside("neither its name nor its cells say whose it is")
        if not owner and self._key.questions.keys().isdisjoint([*script.printed, *script.typed]):
            return set_aside("it is not the homework's notebook")
        notes = [f"{file.path} has cells from the notebook of {p.student}." for p in owners[1:]]
        notes += [f"{file.path} also names {paper.student}." for paper in others]
        notes += [f"{file.path} has lost its ticket, and was known by its name."] * (not owner)
        submission.script, submission.notes = script, [(sender, note) for note in notes]
        return submission

    def _named(self, path: str, owner: Paper | None) -> tuple[Paper | None, list[Paper]]:
        """The sender, and others, by the first part of the path that names anyone."""
        for part in re.sub(r"\.\w+$", "", path).split("/"):
            text = f" {' '.join(words_of(part.removesuffix('.zip')))} "
            if owner:  # The name that we gave the file says nothing of who sent it.
                text = text.replace(f" {' '.join(words_of(owner.stem))} ", " ", 1)
            if not (mentions := self._mentions(text.split())):
                continue
            if owner and any(owner.ticket in tickets for tickets in mentions):
                others = {t: None for ts in mentions if owner.ticket not in ts for t in ts}
                return owner, [self._papers[ticket] for ticket in others]
            # A course system puts the sender first. Only an id can tell namesakes apart.
            first = [t for t in mentions[0] if [t] in mentions] or mentions[0]
            return self._papers[first[0]] if len(first) == 1 else None, []
        return owner, []

    def _mentions(self, words: list[str]) -> list[list[str]]:
        """For each whole name or id among the words, the tickets of those who have it."""
        mentions, start = [], 0
        while start < len(words):
            for end in range(min(start + _MOST_WORDS, len(words)), start, -1):
                text = "".join(span := words[start:end])
                # A short id could be any number in a file's name, so it must stand alone.
                by_id = (len(text) >= 5 or span == words) and self._ids.get(tuple(span))
                if tickets := by_id or self._names.get(text):
                    mentions.append(tickets)
                    break
            start = end  # Without a match, this is the next word.
        return mentions
