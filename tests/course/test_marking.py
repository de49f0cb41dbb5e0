"""What each way of answering earns, on a notebook and a key that version 0.1.0 wrote."""

import json
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from schedbook_tools.course.key import Key
from schedbook_tools.course.marking import mark
from schedbook_tools.course.reports import reports
from schedbook_tools.course.submissions import File
from tests.course.classroom import edit, executed, saved

RELEASED = Path(__file__).parent / "released"
PAPER = RELEASED / "homework-one-ash-s1001.json"  # As .ipynb, ruff would reformat it.
LABEL = "deadlines-wrong-order"
RIGHT = "answer = 3.609375"


def marked(files, key=None):
    sent = [File(path, "", json.dumps(notebook).encode()) for path, notebook in files.items()]
    return mark(key or Key.read(RELEASED), sent)


def mark_of(*notebooks, key=None):
    results, _ = marked({f"{n}/{PAPER.name}": nb for n, nb in enumerate(notebooks)}, key)
    return results[0].marks[LABEL]


@pytest.mark.parametrize(
    "code",
    [
        RIGHT,
        f"{RIGHT}; print('So', end=' ')",
        "answer = [3.609375]",
        "answer = 3.61,",
        "import numpy as np; answer = np.array([3.609375])",
        "import numpy as np; answer = np.float32(3.61)",
        "import pandas as pd; answer = pd.Series([3.609375])",
        "answer = 0\nfor part in (3, 0.609375):\n    answer += part",
        "answer = []\nanswer.append(3.61)",
    ],
)
def test_a_right_answer_earns_its_point(code):
    found = mark_of(saved(PAPER, code))
    assert (found.right, found.note) == (True, "")


@pytest.mark.parametrize("argument", ["best", "2 * half_of_it", "answer + best"])
def test_the_mark_is_for_what_hand_in_was_given(argument):
    notebook = saved(PAPER, "answer = 0\nbest = 3.61\nhalf_of_it = 1.805", run=False)
    found = mark_of(executed(edit(notebook, "hand_in(answer", f"hand_in({argument}")))
    assert (found.right, found.note) == (True, "")


@pytest.mark.parametrize(("typed", "right"), [("231 / 64", True), ("3.61", True), ("3.6", False)])
def test_a_number_typed_in_full_counts_unrun(typed, right):
    found = mark_of(saved(PAPER, f"answer = {typed}\nprint(answer)", run=False))
    assert found.right is right
    assert "not run" in found.note


def turned_to_markdown():
    notebook = saved(PAPER, RIGHT, run=False)
    for cell in notebook.cells:
        cell.cell_type = "markdown" if RIGHT in cell.source else cell.cell_type
    return notebook


def added_at_the_end():
    notebook = saved(PAPER, "answer = None")
    notebook.cells.append(new_code_cell("3.61"))
    return notebook


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: saved(PAPER, "answer = 3,61"), "[3.0, 61.0] is not an answer"),
        (lambda: saved(PAPER, "answer = float('inf')"), "Infinity is not an answer"),
        (lambda: saved(PAPER, "answer = '3,61'"), "is not an answer"),
        (lambda: edit(saved(PAPER, "answer = 5\nprint(answer)"), "answer = 5", RIGHT), "5.0 is wr"),
        (lambda: edit(saved(PAPER, RIGHT), RIGHT, "answer = 2 * 99"), "typed 198.0 is wrong"),
        (lambda: saved(PAPER, f"hand_in(3, '{LABEL}')\n{RIGHT}"), "printed 3.0 is wrong"),
        (turned_to_markdown, "no saved answer"),
        (added_at_the_end, "3.61 stands under another exercise"),
    ],
)
def test_a_doubt_is_left_blank_with_its_reason(make, reason):
    found = mark_of(make())
    assert found.right is None
    assert reason in found.note


def test_a_closer_answer_never_earns_less():
    key = Key.read(RELEASED)
    key.papers[0].answers[LABEL] = 30.328125
    given = [30.33, 30.32, 30.31, 30.35, 30.3, 30.36, 30.29, 30]
    marks = [mark_of(saved(PAPER, f"answer = {x}", run=False), key=key).right for x in given]
    assert marks == [True] * 5 + [False] * 3


def test_an_untouched_notebook_displaces_nothing_and_attempts_that_differ_are_left():
    untouched, solved, wrong = (saved(PAPER, c) for c in ("answer = None", RIGHT, "answer = 3"))
    assert mark_of(untouched, solved).right is mark_of(solved, untouched).right is True
    assert mark_of(untouched) == (False, None, "it was not attempted")
    assert mark_of(wrong, solved).right is mark_of(solved, wrong).right is None


@pytest.mark.parametrize(
    ("path", "statuses"),
    [
        ("Ash One_13_file_/hw4 (discussed with Bo Two).ipynb", ["marked", "nothing handed in"]),
        ("oneash_481201_7_hw4 (with Bo Two).ipynb", ["marked", "nothing handed in"]),
        ("Bo Two_14_file_/hw4 (discussed with Ash One).ipynb", ["not marked", "not marked"]),
        (f"twobo_481202_8_{PAPER.name}", ["not marked", "not marked"]),
        ("homework-two-bo-s1002.ipynb", ["not marked", "not marked"]),
    ],
)
def test_the_first_part_of_a_path_that_names_anyone_says_who_sent_it(path, statuses):
    results, _ = marked({path: saved(PAPER, RIGHT, run=False)})
    assert [result.status for result in results] == statuses


def test_a_notebook_without_its_ticket_is_left_to_the_instructor():
    results, _ = marked({"s1001.ipynb": {"cells": [new_code_cell(RIGHT)]}})
    assert results[0].status == "not marked"
    assert "it has no ticket" in results[0].notes[0]


def test_a_receipt_raises_no_note_and_no_points_make_nothing_right():
    key = Key.read(RELEASED)
    key.questions[LABEL].points = 0
    stem = "Week 4_s1001_attempt_2025-03-04-10-00-00"
    files = {f"{stem}.txt": "Name: Ash One", f"{stem}_a.ipynb": saved(PAPER, "answer = 3")}
    results, submissions = marked(files, key)
    assert results[0].notes == []
    written = reports(key, results, submissions)
    assert b"You gave 3, and the answer is 3.609375" in written[f"feedback/{PAPER.stem}.txt"]
    assert b"One server works in order" in written["written/deadlines-barrer.html"]
