"""What marking writes: the gradebook, a line for each file, feedback and the written work."""

from collections.abc import Iterator, Sequence

import numpy as np

from schedbook.evidence.answers import is_short
from schedbook_tools.course.key import Key
from schedbook_tools.course.marking import Result
from schedbook_tools.course.senders import Outcome
from schedbook_tools.course.written import written_pages
from schedbook_tools.folders import as_table


def reports(key: Key, results: Sequence[Result], files: Sequence[Outcome]) -> dict[str, bytes]:
    contents = {
        "gradebook.csv": as_table(_gradebook(key, results)),
        "files.csv": as_table([Outcome._fields, *files]),
    }
    for result in results:
        text = "\n".join(_feedback(key, result)) + "\n"
        contents[f"feedback/{result.paper.stem}.txt"] = text.encode(errors="replace")
    return contents | {f"written/{n}": page for n, page in written_pages(key, results).items()}


def to_look_at(results: Sequence[Result], files: Sequence[Outcome]) -> Iterator[str]:
    """A line for each student and each file that is out of the ordinary."""
    for result in results:
        if result.notes or not result.attempts:
            yield " ".join([f"{result.paper.student}: {result.status}.", *result.notes])
    yield from (f"{file.file} was {file.outcome}." for file in files if not file.student)


def _gradebook(key: Key, results: Sequence[Result]) -> Iterator[list[object]]:
    columns = [f"{label} ({question.points:g})" for label, question in key.questions.items()]
    yield ["id", "name", "status", *columns, "numerical total", "out of", "notes"]
    for result in results:
        paper, points = result.paper, {label: q.points for label, q in key.questions.items()}
        earned = {k: points[k] * m.right for k, m in result.marks.items() if m.right is not None}
        total = sum(earned.values()) if result.status == "marked" else ""
        most = sum(points[label] for label in paper.answers)
        marks = [earned.get(label, "") for label in key.questions]
        yield [paper.id, paper.name, result.status, *marks, total, most, " ".join(result.notes)]


def _feedback(key: Key, result: Result) -> Iterator[str]:
    yield f"Homework of {result.paper.student}\n"
    if not result.attempts:
        yield "We have no notebook of yours that we could mark. Please see your instructor."
        return
    for label, question in key.questions.items():
        mark = result.marks.get(label)
        if not mark or mark.right is None:
            found = mark or any(label in a.work for a in result.attempts)
            words = "Your instructor will read it." if found else "No answer found."
            yield f"{question.title}: {words}"
            continue
        wanted = _shown(result.paper.answers[label])
        if mark.given is None:
            words = f"No answer found. The answer is {wanted}."
        elif mark.right:
            words = f"{_shown(mark.given)} is right."
        else:
            words = f"You gave {_shown(mark.given)}, and the answer is {wanted}."
            if any(map(is_short, np.ravel(mark.given).tolist())):
                words += " If you rounded it, keep three significant digits."
        yield f"{question.title}: {question.points * mark.right:g} of {question.points:g}. {words}"


def _shown(answer: float | list[float]) -> str:
    return f"[{', '.join(map(_shown, answer))}]" if isinstance(answer, list) else f"{answer:.7g}"
