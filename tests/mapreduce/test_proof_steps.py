"""The transitions that Theorems 1 to 4 give to the solver are those of the plain simulator."""

import ast
import itertools
from pathlib import Path

import nbformat
import pytest
import z3

from schedbook._core.rules import Asker
from schedbook.mapreduce import POLICIES, plain

NOTEBOOKS = Path(__file__).parents[2] / "notebooks" / "mapreduce"


def encoded(page, name):
    """A function of the page, made to take and return whole numbers."""
    cells = nbformat.read(NOTEBOOKS / f"{page}.ipynb", 4).cells
    (cell,) = (cell for cell in cells if f"def {name}(" in cell.source)
    functions = [node for node in ast.parse(cell.source).body if isinstance(node, ast.FunctionDef)]
    names = {"z3": z3}
    exec(compile(ast.Module(functions, []), page, "exec"), names)

    def number(term):
        return tuple(map(number, term)) if isinstance(term, tuple) else z3.simplify(term).as_long()

    return lambda *values: number(names[name](*map(z3.IntVal, values)))


def test_the_giant_that_goes_last_has_what_is_left_of_three_slots():
    left = encoded("theorem-1", "left_after_three_slots")
    for giant, maps, reduces in itertools.product(range(5, 16), (1, 2), (0, 1, 2)):
        jobs = [plain.Job(0, 1, maps, [reduces]), plain.Job(1, 1, giant, [])]
        list(itertools.islice(plain.run(jobs, 5, plain.fifo, True), 3))
        assert jobs[1].map_left == max(left(giant, maps, reduces, 5), 0)


@pytest.mark.parametrize("page", ["theorem-2", "theorem-3", "theorem-4"])
def test_every_rule_hands_out_what_is_asked_or_what_is_free(page):
    handed_out = encoded(page, "handed_out")
    for policy, preemptive, free in itertools.product(POLICIES, (True, False), range(11)):
        jobs = [plain.Job(0, 1, 3, [2]), plain.Job(1, 1, 0, [4, 1]), plain.Job(2, 1, 1, [])]
        asked = sum(plain.demand(job, preemptive) for job in jobs)
        rule = Asker(plain.RULES[policy], plain.FACTS, plain.WORDS)
        plain.hand_out(jobs, free, 1, rule, preemptive)
        assert sum(job.given for job in jobs) == handed_out(asked, free)


def test_a_preemptive_job_asks_and_works_as_encoded():
    asks, after_slot = (encoded("theorem-2", name) for name in ("asks", "after_slot"))
    for state in itertools.product(range(4), repeat=2):
        for gets in range(asks(*state) + 1):
            job = plain.Job(0, 1, state[0], [state[1]])
            assert plain.demand(job, True) == asks(*state)
            job.given = gets
            plain.work(job, 1, True)
            assert (job.map_left, job.reduce_left) == after_slot(*state, gets)


@pytest.mark.parametrize("size", range(1, 5))
def test_a_task_holds_its_machine_and_ends_as_encoded(size):
    task_slot, left_at = (encoded("theorem-3", name) for name in ("task_slot", "left_at"))
    job = plain.Job(0, 1, 0, [size])
    job.given = 1
    for age in range(size + 2):
        left, held = job.reduce_left, job.given + len(job.running)
        assert left == left_at(size, age)
        plain.work(job, age + 1, False)
        assert (held, job.reduce_left) == task_slot(left)
    run = plain.replay([3], [0], [[size]], machines=1, policy=plain.fifo, preemptive=False)
    assert run.departure == [encoded("theorem-4", "ends")(3, size)]
