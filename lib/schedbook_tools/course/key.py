"""The instructor's key to one homework: its points, tolerances and answers."""

import hashlib
import json
import re
import unicodedata
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from schedbook._core.files import PRIVATE, as_table
from schedbook_tools.course.roster import Student

FORMAT = 1
FILE = "key.json"


@dataclass
class Question:
    """A question with no `tolerance` is written, and the instructor marks it."""

    title: str
    address: str
    points: float
    tolerance: float | None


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
    """`issued` has a digest of each cell as it went out, to tell it from a student's work."""

    secret: str
    questions: dict[str, Question]
    papers: list[Paper] = field(default_factory=list)
    issued: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "Key":
        path = folder / FILE
        if not path.is_file():
            raise ValueError(f"there is no {path}. `schedbook homework` writes it")
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != FORMAT:
                raise ValueError(f"it has format {stored['format']}, and we read {FORMAT}")
            questions = {label: Question(**rest) for label, rest in stored["questions"].items()}
            for label, question in questions.items():
                if not (0 <= question.points < 1e9 and 0 <= (question.tolerance or 0) < 1):
                    raise ValueError(f"{label} needs points from 0 up and a tolerance below 1")
            papers = [Paper(**paper) for paper in stored["papers"]]
            return cls(stored["secret"], questions, papers, stored["issued"])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"{path} is not a homework's key: {error}") from None

    def files(self) -> dict[str, bytes]:
        text = json.dumps({"format": FORMAT} | asdict(self), indent=1, ensure_ascii=False)
        rows = [
            [paper.id, paper.name, f"{paper.stem}.ipynb", label, answer]
            for paper in self.papers
            for label, answer in paper.answers.items()
        ]
        table = as_table([["id", "name", "file", "exercise", "answer"], *rows], "utf-8-sig")
        return PRIVATE | {FILE: f"{text}\n".encode(), "answers.csv": table}


def digest_of(source: str) -> str:
    return hashlib.sha256(" ".join(source.split()).encode(errors="replace")).hexdigest()[:12]


def words_of(text: str) -> list[str]:
    """Letters and digits alone, without case or accents, as a file's name may keep them."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
