"""The transitions that the Theorem 5 pages give to Z3 are those of `plain`."""

import ast
import random
from pathlib import Path

import nbformat
import pytest
import z3

from schedbook.mapreduce import plain
from schedbook.mapreduce.proofs.cycle import slot_on_plain

PAGES = Path(__file__).parents[2] / "notebooks" / "mapreduce"


def defined_on(page, names, **given):
    """Run the page's own definitions of these names, and nothing else."""
    scope = {"z3": z3} | given
    for cell in nbformat.read(PAGES / f"{page}.ipynb", 4).cells:
        for node in ast.parse(cell.source).body if cell.cell_type == "code" else []:
            text = ast.unparse(node)
            if text.startswith(names):
                exec(text, scope)
    return scope


def numbers(terms, **values):
    known = [(z3.Int(name), z3.IntVal(value)) for name, value in values.items()]
    return tuple(z3.simplify(z3.substitute(term, *known)).as_long() for term in terms)


def states(count=150):
    rng = random.Random(0)
    for _ in range(count):
        machines = rng.randint(1, 40)
        yield machines, rng.randint(0, 2 * machines), rng.randint(0, 5), rng.randint(0, 8)


N, X, Q, A, extra = z3.Ints("N X Q A extra")


def test_a_slot_of_identical_jobs():
    page = defined_on("theorem-5-cycle", ("def plus", "def slot", "def delayed"), N=N)
    after = page["slot"](X, Q, A)
    for n, x, q, a in states():
        found = numbers([*after, page["delayed"](X, after[1])], N=n, X=x, Q=q, A=a)
        assert found[:2] == slot_on_plain(n, x, [10] * (q + a))
        works = [x % 10] * (x % 10 > 0) + [10] * (x // 10)
        jobs = [1] * (len(works) + q + a), [0] * len(works) + [1] * (q + a)
        tasks = [[work] for work in works + [10] * (q + a)]
        ends = plain.replay(*jobs, tasks, machines=n, policy="fifo", preemptive=True).departure
        assert found[2] == found[1] + sum(end > 1 for end in ends[: len(works)])


def test_a_slot_with_large_jobs():
    page = defined_on("theorem-5-poisson", ("def plus", "def slot"), N=N)
    after, rng = page["slot"](X, Q, A, extra), random.Random(1)
    for n, x, q, a in states():
        works = rng.choices([10, 12], k=q + a)
        reduces, waiting = slot_on_plain(n, x, works)
        more = 2 * works[: q + a - waiting].count(12)
        assert numbers(after, N=n, X=x, Q=q, A=a, extra=more) == (reduces, waiting)


@pytest.mark.parametrize("rule", [plain.fifo, plain.srpt, plain.maps_first])
def test_a_slot_after_a_giant_burst_meets_the_premises(rule):
    page = defined_on("theorem-5-giant", ("N, V, U", "V1, U1", "slot ="))
    premises = z3.And([z3.And(given) for given in page["slot"].values()])
    rng, machines = random.Random(2), 5
    arrivals = [t for t in range(1, 21) for _ in range(rng.choice([1, 1, 2, 9]))]
    jobs = [plain.Job(i, t, rng.choice([1, 3]), [1]) for i, t in enumerate(arrivals)]
    backlog = left = 0
    for now, _ in enumerate(plain.run(jobs, machines, rule, True), start=1):
        new = sum(job.map_work + 1 for job in jobs if job.arrival == now)
        after = sum(job.map_left + job.reduce_left for job in jobs if job.arrival <= now)
        values = {"N": machines, "V": backlog, "U": left, "new": new, "done": left + new - after}
        met, backlog, left = numbers([z3.If(premises, 1, 0), page["V1"], page["U1"]], **values)
        assert met
        assert left == after
