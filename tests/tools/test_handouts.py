import nbformat
import pytest

from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.course.handouts import student_edition
from schedbook_tools.slices import free_names
from tests.tools.tiny_book import PAGE, ROOT, command, files_in, write_page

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
    assert not any(part in handout for part in (b"secret", b"sum([", b"42.0", b"```{"))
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
    assert text.count("answer = None") == text.count("self_check(") == text.count("sealed=")
    code = "\n".join(cell.source for cell in notebooks.code_cells(handout))
    assert free_names(code) <= {*__builtins__, "display"}


def test_fresh_numbers_are_never_the_public_ones_and_a_title_stays_text(book):
    page = book / PAGE
    page.write_text(page.read_text().replace("Triple it", "=1+1"))
    assert command(book, "schedbook", "handouts", "homework", "--seed", "1").returncode == 0
    row = (book / "homework-key/answers.csv").read_text().splitlines()[1]
    assert row == f"toy/theorem-1.ipynb,'=1+1,{3.0 * (1 + 2**32)}"
    assert (book / "homework-key/.gitignore").read_text() == "*\n"


def test_a_handouts_prose_keeps_its_numbers(book):
    quote = "from schedbook import plots\nplots.quote('toy-share', f'{size}%')"
    write_page(book, quote, prose="On {glue:text}`toy-share` of the lists.")
    assert command(book, "schedbook", "handouts", "homework").returncode == 0
    assert "On 10% of the lists" in (book / HANDOUT).read_text()
