import json
import re

import nbformat
import pytest

from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.course import handouts
from schedbook_tools.course.handouts import student_edition
from schedbook_tools.slices import free_names
from tests.course.classroom import edit, executed, run
from tests.tools.tiny_book import PAGE, ROOT, write_page

HANDOUT = "homework/toy/theorem-1.ipynb"


def attempt(book, answer):
    return edit(notebooks.read(book / HANDOUT), "answer = None", f"answer = {answer}")


def test_a_seed_gives_fresh_numbers_and_a_key_apart(book):
    run(book, "handouts", "homework", "--seed", "14")
    assert (book / "homework-key/answers.csv").read_text().splitlines() == [
        "notebook,exercise,answer",
        "toy/theorem-1.ipynb,Triple it,42.0",
    ]
    handout = (book / HANDOUT).read_bytes()
    assert not any(part in handout for part in (b"secret", b"sum([", b"42.0", b"```{"))
    assert b"sealed" not in handout
    assert (book / "homework-key/answers.csv").stat().st_mode & 0o077 == 0
    nbformat.write(attempt(book, "3 * exercise_seed"), book / "attempt.ipynb")
    run(book, "run", "attempt.ipynb")
    assert "Your answer to toy-triple: 42.0" in next(book.glob("_build/runs/*/*")).read_text()


def test_a_handout_for_self_study_checks_its_answer(book):
    run(book, "handouts", "homework")
    [library] = re.findall("LIBRARY = '(.*)'", (book / HANDOUT).read_text())
    assert ((book / HANDOUT).parent / library).is_file()
    assert "Correct." in nbformat.writes(executed(attempt(book, 3)))
    with pytest.raises(AssertionError, match="4 is not right yet"):
        executed(attempt(book, 4))


def test_a_handout_for_marks_holds_its_numbers_and_not_their_seed():
    page = ROOT / "notebooks/mapreduce/theorem-1.ipynb"
    source = notebooks.read(page)
    drawn = handouts._drawn(source, page.parent, 271828)
    text = nbformat.writes(student_edition(handouts._with_numbers(source, drawn), for_marks=True))
    assert not re.search("271828|sealed|self_check\\(|generator\\(exercise_seed", text)
    assert all(json.dumps(v.numbers.splitlines()[-1])[1:-1] in text for _, v in drawn if v.numbers)


def test_a_students_work_is_never_overwritten(book):
    (book / HANDOUT).parent.mkdir(parents=True)
    (book / HANDOUT).write_text("my answers")
    with pytest.raises(ValueError, match="already exists"):
        run(book, "handouts", "homework")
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
    run(book, "handouts", "homework", "--seed", "1")
    row = (book / "homework-key/answers.csv").read_text().splitlines()[1]
    assert row == f"toy/theorem-1.ipynb,'=1+1,{3.0 * (1 + 2**32)}"
    assert (book / "homework-key/.gitignore").read_text() == "*\n"


def test_a_handouts_prose_keeps_its_numbers(book):
    quote = "from schedbook import plots\nplots.quote('toy-share', f'{size}%')"
    write_page(book, quote, prose="On {glue:text}`toy-share` of the lists.")
    run(book, "handouts", "homework")
    assert "On 10% of the lists" in (book / HANDOUT).read_text()
