"""Every exercise of the book, as a class would get it."""

import itertools
import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from schedbook_tools import slices
from schedbook_tools.book import Book
from schedbook_tools.course.exercises import assigned, exercises_of, lectures_of
from schedbook_tools.course.variants import Variants
from tests.tools.tiny_book import ROOT

BOOK = Book(ROOT)
EXERCISES = exercises_of(BOOK)
COMPUTED = [label for label, exercise in EXERCISES.items() if exercise.solution]
RELEASED = json.loads((Path(__file__).parent / "released/answers.json").read_text())


@cache
def variants_of(label):
    return Variants(EXERCISES[label])


@pytest.mark.parametrize("label", COMPUTED)
def test_neighbours_get_different_numbers_and_both_routes_agree(label):
    drawn = [variants_of(label).at(seed) for seed in range(100, 120)]
    assert len({variant.numbers for variant in drawn}) >= 18
    if EXERCISES[label].check:
        assert max(Counter(repr(variant.answer) for variant in drawn).values()) <= 5


@pytest.mark.parametrize("label", COMPUTED)
def test_a_student_is_given_all_that_the_solution_uses(label):
    variants, exercise = variants_of(label), EXERCISES[label]
    given = f"{variants.set_up()}\n{variants.public.numbers}\n"
    assert slices.free_names(given + exercise.solution) <= {*__builtins__}
    assert not re.search(r"\b(sweep|Claim|self_check)\(", re.sub(r"(?m)^ .*", "", given))
    assert "{glue" not in exercise.statement


@pytest.mark.parametrize("label", COMPUTED)
def test_the_printed_names_are_the_variables(label):
    numbers = EXERCISES[label].numbers
    printed = re.findall(r"(\w+) = \{([^}]*)\}", numbers.replace(r"\n", " "))
    assert [name for name, value in printed if not re.match(rf"{name}\b(?! *[/*+-])", value)] == []


@pytest.mark.parametrize("label", RELEASED)
def test_a_lectures_homework_from_version_0_1_can_still_take_a_late_student(label):
    assert variants_of(label).differs(*RELEASED[label]) == ""


def test_a_draw_that_a_classmate_has_is_made_again():
    variants = variants_of("deadlines-wrong-order")
    first = variants.fresh(itertools.count(100))
    assert variants.fresh(itertools.count(100), [first.answer]).answer != first.answer


def test_every_lecture_sets_a_computation():
    assert list(lectures_of(BOOK)) == [*map(str, range(1, 13)), "A", "B", "C"]
    exercises = {e.label: e for e in assigned(BOOK, list(lectures_of(BOOK)), [])}
    for labels in lectures_of(BOOK).values():
        assert any(exercises[label].check for label in labels)


@pytest.mark.parametrize(
    ("cells", "names", "kept"),
    [
        (["import os, re\na = 1\nb = a\na = 3"], ["b"], "a = 1\n\nb = a"),
        (["from os import sep, path\nx = sep"], ["x"], "from os import sep\n\nx = sep"),
        (["def f():\n    return k", "k = 2\nj = 3"], ["f"], "def f():\n    return k\n\nk = 2"),
        (["x = []\nx.append(1)\nprint(x)"], ["x"], "x = []\n\nx.append(1)"),
        (["i = 9\nt = 0\nfor i in [1]:\n    t += i"], ["t"], "t = 0\n\nfor i in [1]:\n    t += i"),
        (["k = 1\ny = [k for k in 'a']"], ["y"], "y = [k for k in 'a']"),
        (["j = 1\ndef f(j):\n    return j"], ["f"], "def f(j):\n    return j"),
        (["k = 1\ny = [k for _ in 'a']\nk = 2"], ["y"], "k = 1\n\ny = [k for _ in 'a']"),
        (["%time z = 1\ny = 2"], ["y"], "y = 2"),
    ],
)
def test_a_slice_holds_what_is_needed_and_no_more(cells, names, kept):
    assert slices.needed(cells, set(names)) == kept
