"""What marking writes: the gradebook, a line for each file, feedback and the written work."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import numpy as np

from schedbook._core.files import PRIVATE, as_table
from schedbook.evidence.answers import is_short
from schedbook_tools.course.key import Key, Question
from schedbook_tools.course.marking import Result, Submission, points
from schedbook_tools.course.scripts import Cell

_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.4 sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }
h2 { border-top: 1px solid #999; padding-top: 1em; font-size: 1.1em }
pre { white-space: pre-wrap; overflow-wrap: anywhere } img { max-width: 100% }
.code { background: #f3f3f3; padding: .5em } .text { font: inherit } .given { color: #666 }
</style>"""  # noqa: E501


def reports(key: Key, results: Sequence[Result], files: Sequence[Submission]) -> dict[str, bytes]:
    lines = [[f.path, f.saved, f.sender and str(f.sender.student), f.outcome] for f in files]
    tables: dict[str, Iterable[Iterable[object]]] = {
        "gradebook.csv": _gradebook(key, results),
        "files.csv": [["file", "saved", "student", "outcome"], *lines],
    }
    texts = {f"feedback/{r.paper.stem}.txt": "\n".join(_feedback(key, r)) + "\n" for r in results}
    for label, question in key.questions.items():
        texts[f"written/{label}.html"] = "\n".join(_written(label, question, results))
    written = {name: text.encode(errors="replace") for name, text in texts.items()}
    return PRIVATE | written | {name: as_table(rows, "utf-8-sig") for name, rows in tables.items()}


def to_look_at(results: Sequence[Result], files: Sequence[Submission]) -> Iterator[str]:
    """A line for each student and each file that is out of the ordinary."""
    for result in results:
        if result.notes or not result.counted:
            yield " ".join([f"{result.paper.student}: {_status(result)}.", *result.notes])
    yield from (f"{file.path} was {file.outcome}." for file in files if not file.sender)


def _status(result: Result) -> str:
    return "marked" if result.counted else "not marked" if result.notes else "nothing handed in"


def _gradebook(key: Key, results: Sequence[Result]) -> Iterator[list[object]]:
    columns = [f"{label} ({question.points:g})" for label, question in key.questions.items()]
    yield ["id", "name", "status", *columns, "numerical total", "out of", "notes"]
    for result in results:
        paper = result.paper
        earned = points(key, paper, result.script) if result.counted else {}
        total = sum(earned.values()) if result.counted else ""
        most = sum(key.questions[label].points for label in paper.answers)
        marks = [earned.get(label, "") for label in key.questions]
        yield [paper.id, paper.name, _status(result), *marks, total, most, " ".join(result.notes)]


def _feedback(key: Key, result: Result) -> Iterator[str]:
    paper, script = result.paper, result.script
    yield f"Homework of {paper.student}\n"
    if not result.counted:
        yield "We have no notebook of yours that we could mark. Please see your instructor."
        return
    earned = points(key, paper, script)
    for label, question in key.questions.items():
        if label not in earned:
            found = "Your instructor will read it." if label in script.work else "No answer found."
            yield f"{question.title}: {found}"
            continue
        given, right = script.answers.get(label), _shown(paper.answers[label])
        if given is None:
            words = f"No saved answer found. The answer is {right}."
        elif earned[label] == question.points:
            words = f"{_shown(given)} is right."
        else:
            words = f"You gave {_shown(given)}, and the answer is {right}."
            if any(map(is_short, np.ravel(given))):
                words += " If you rounded it, keep three significant digits."
        yield f"{question.title}: {earned[label]:g} of {question.points:g}. {words}"
    # The other notes may name another student.
    yield from (f"\n{note}" for note in script.notes if "notebook of" not in note)


def _shown(answer: float | list[float]) -> str:
    return f"[{', '.join(map(_shown, answer))}]" if isinstance(answer, list) else f"{answer:.7g}"


def _written(label: str, question: Question, results: Sequence[Result]) -> Iterator[str]:
    title = escape(question.title)
    yield f"{_HEAD}<title>{title}</title><h1>{title}</h1>"
    yield f'<p>Points: {question.points:g}. <a href="{escape(question.address)}">The solution</a>'
    for result in results:
        yield f"<h2>{escape(str(result.paper.student))}</h2>"
        if result.counted and label in result.paper.numbers:
            yield f'<pre class="given">{escape(result.paper.numbers[label])}</pre>'
        for cell in result.script.work.get(label, []):
            yield from _cell(cell)
        if label not in result.script.work:
            yield f"<p><i>{'No answer' if result.counted else _status(result).capitalize()}.</i>"


def _cell(cell: Cell) -> Iterator[str]:
    yield f'<pre class="{"code" if cell.is_code else "text"}">{escape(cell.source)}</pre>'
    if cell.printed.strip():
        yield f"<pre>{escape(cell.printed[:10_000])}</pre>"
    for kind, data in cell.pictures:
        encoded = (
            base64.b64encode(data.encode(errors="replace")).decode() if "svg" in kind else data
        )
        yield f'<img alt="The student\'s picture" src="data:{kind};base64,{escape(encoded)}">'
