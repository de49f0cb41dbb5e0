"""The instructor's key to one homework: its questions as they were set, and their answers."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from schedbook_tools.course.roster import Columns, Student
from schedbook_tools.folders import as_table

FORMAT = 2
FILE = "key.json"
SET_UP = "# From the book's page"


@dataclass
class Question:
    """A question with no `tolerance` is written, and the instructor marks it.

    The notebooks show its `text`, `background` and `set_up`. The book had its `wording`.
    """

    title: str
    address: str
    points: float
    tolerance: float | None
    text: str = ""
    background: str = ""
    set_up: str = ""
    wording: str = ""


@dataclass
class Paper:
    """One student's notebook. It names its `ticket` in several places, whatever its file's name."""

    id: str
    name: str
    stem: str
    ticket: str
    numbers: dict[str, str]
    answers: dict[str, Any]

    @property
    def student(self) -> Student:
        return Student(self.id, self.name)


@dataclass
class Key:
    """`issued` has a digest of each cell as it went out, to tell it from a student's work.

    A key of format 1 has no `columns`, and none of its questions' texts.
    """

    secret: str
    questions: dict[str, Question]
    columns: Columns | None = None
    papers: list[Paper] = field(default_factory=list)
    issued: set[str] = field(default_factory=set)

    @classmethod
    def read(cls, folder: Path) -> "Key":
        path = folder / FILE
        if not path.is_file():
            raise ValueError(f"there is no {path}. `schedbook homework` writes it")
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] not in (1, FORMAT):
                raise ValueError(f"it has format {stored['format']}, and we read up to {FORMAT}")
            questions = {label: Question(**rest) for label, rest in stored["questions"].items()}
            for label, question in questions.items():
                if not (0 <= question.points < 1e9 and 0 <= (question.tolerance or 0) < 1):
                    raise ValueError(f"{label} needs points from 0 up and a tolerance below 1")
            papers = [Paper(**paper) for paper in stored["papers"]]
            columns = Columns(**stored["columns"]) if stored["format"] > 1 else None
            return cls(stored["secret"], questions, columns, papers, set(stored["issued"]))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"{path} is not a homework's key: {error}") from None

    def recall(self, sources: Iterable[str]) -> None:
        """Take the texts that the key lacks from the cells of a notebook that it issued."""
        question = None
        for source in (source for source in sources if digest_of(source) in self.issued):
            head, _, rest = source.partition("\n")
            if found := re.fullmatch(r"<!-- exercise:(\S+) homework \w+ -->", head):
                question = self.questions[found[1]]
                question.text = question.text or rest.strip()
            elif question and head == SET_UP:
                question.set_up = question.set_up or rest

    def files(self, folder: Path) -> dict[Path, bytes]:
        stored = {"format": FORMAT} | asdict(self)
        text = json.dumps(stored, indent=1, ensure_ascii=False, default=sorted)
        rows = [
            [paper.id, paper.name, f"{paper.stem}.ipynb", label, answer]
            for paper in self.papers
            for label, answer in paper.answers.items()
        ]
        table = as_table([["id", "name", "file", "exercise", "answer"], *rows])
        return {folder / FILE: f"{text}\n".encode(), folder / "answers.csv": table}


def digest_of(source: str) -> str:
    return hashlib.sha256(" ".join(source.split()).encode(errors="replace")).hexdigest()[:12]


def words_of(text: str) -> list[str]:
    """Letters and digits alone, without case or accents, as a file's name may keep them."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
