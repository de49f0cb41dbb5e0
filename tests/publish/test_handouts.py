import nbformat
import pytest

from schedbook.publish import notebooks
from schedbook.publish.book import Book
from schedbook.publish.handouts import student_edition
from tests.publish.tiny_book import PAGE, ROOT, command, files_in

HANDOUT = "homework/toy/theorem-1.ipynb"


def attempt(book, answer):
    handout = notebooks.read(book / HANDOUT)
    for cell in handout.cells:
        cell.source = cell.source.replace("answer = None", f"answer = {answer}")
    nbformat.write(handout, book / "attempt.ipynb")
    return command(book, "schedbook", "run", "attempt.ipynb")


def test_a_seed_gives_fresh_numbers_and_a_key_apart(book):
    assert command(book, "schedbook", "handouts", "homework", "--seed", "14").returncode == 0
    assert (book / "homework-key/answers.csv").read_text().splitlines() == [
        "notebook,exercise,answer",
        "toy/theorem-1.ipynb,Triple it,42.0",
    ]
    [handout] = files_in(book / "homework").values()
    assert b"secret" not in handout
    assert attempt(book, None).returncode == 0
    assert attempt(book, 42).returncode == 0
    assert "3 is not right yet" in attempt(book, 3).stderr


def test_a_students_work_is_never_overwritten(book):
    (book / HANDOUT).parent.mkdir(parents=True)
    (book / HANDOUT).write_text("my answers")
    assert "already exists" in command(book, "schedbook", "handouts", "homework").stderr
    assert (book / HANDOUT).read_text() == "my answers"


def test_a_solution_that_lost_its_tag_is_still_removed(book):
    source = notebooks.read(book / PAGE)
    for cell in source.cells:
        if cell.cell_type == "markdown":
            cell.metadata.pop("tags", None)
    assert "secret" not in nbformat.writes(student_edition(source))


@pytest.mark.parametrize("name", Book(ROOT).notebooks())
def test_no_solution_of_the_book_leaks(name):
    source = notebooks.read(ROOT / name)
    handout = student_edition(source)
    nbformat.validate(handout)
    text = "\n".join(cell.source for cell in handout.cells)
    solutions = [cell for cell in source.cells if notebooks.has_tag(cell, "solution")]
    assert "{solution" not in text
    assert [cell.source for cell in solutions if cell.source in text] == []
    assert text.count("{exercise}") == sum(cell.cell_type == "markdown" for cell in solutions)
    assert text.count("answer = None") == text.count("self_check(")


def test_no_handout_of_the_book_uses_a_name_that_only_a_solution_defines(tmp_path):
    assert command(ROOT, "schedbook", "handouts", tmp_path).returncode == 0
    assert len(list(tmp_path.rglob("*.ipynb"))) == len(Book(ROOT).notebooks())
    run = command(tmp_path, "ruff", "check", "--isolated", "--select", "F821", ".")
    assert run.returncode == 0, run.stdout
