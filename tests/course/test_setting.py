"""Setting a homework again, after the class or the book has changed."""

import errno
import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest

from schedbook_tools.course.key import Key
from tests.course.classroom import run, saved, table
from tests.tools.tiny_book import PAGE, ROOT, files_in, make_book, write_page

HERE = Path(__file__).parent
LATE = HERE / "rosters/roster-late.csv"


@pytest.fixture
def book(tmp_path):
    (tmp_path / "class.csv").write_text("".join(LATE.read_text().splitlines(True)[:-1]))
    return make_book(tmp_path)


def homework(book, roster="class.csv", folder="week", *options):
    return run(book, "homework", "--roster", roster, "--exercise", "toy-triple", folder, *options)


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_late_student_gets_one_notebook_though_the_exercise_has_moved(book):
    homework(book)
    before = files_in(book / "week")
    change(book / "_toc.yml", "theorem-1", "moved")
    (book / PAGE).rename(book / "notebooks/toy/moved.ipynb")
    assert "week: 1\n" in homework(book, LATE)
    after = files_in(book / "week")
    assert after.keys() - before.keys() == {Path("homework-three-cy.ipynb")}
    assert before.items() <= after.items()
    assert "moved.html" in Key.read(book / "week-key").questions["toy-triple"].address


@pytest.mark.parametrize(
    ("file", "old", "new", "how"),
    [
        (PAGE, "Triple the seed", "Double the seed", r"-Triple \+Double"),
        (PAGE, "exercise_seed", "size", "its numbers were"),
        (PAGE, "answer = 3 *", "sum = lambda x: 4 * x[0]; answer = 4 *", "an answer that was"),
        ("class.csv", "SIS User ID", "Other", "no column 'SIS User ID'"),
        ("class.csv", "S1001", "1001", r"\(1001\) for One, Ash \(S1001\)"),
    ],
)
def test_nothing_is_written_if_the_book_or_the_roster_has_changed(book, file, old, new, how):
    homework(book)
    next(book.glob("week/*.ipynb")).unlink()
    change(book / file, old, new)
    before = files_in(book)
    with pytest.raises(ValueError, match=how):
        homework(book)
    assert files_in(book) == before


@pytest.mark.parametrize("options", [[], ["--secret", "the same all year"]])
def test_a_resit_has_new_numbers_and_a_secret_of_its_own(book, options):
    for folder in ("week", "resit"):
        homework(book, "class.csv", folder, *options)
    week, resit = Key.read(book / "week-key"), Key.read(book / "resit-key")
    assert week.secret != resit.secret
    assert all(a.numbers != b.numbers for a, b in zip(week.papers, resit.papers, strict=True))


def test_a_full_disk_names_the_file_and_leaves_nothing_in_the_way(book, monkeypatch):
    write = Path.write_bytes

    def fill_up(path, content):
        if b"Two, Bo" in content and path.parent.name in ("week", "feedback"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    for command in (lambda: homework(book), lambda: run(book, "mark", "week", "week")):
        before = sorted(book.rglob("*"))
        with monkeypatch.context() as patch:
            patch.setattr(Path, "write_bytes", fill_up)
            with pytest.raises(OSError, match=r"two-bo-s1002.* could not be written: No space"):
                command()
        assert sorted(book.rglob("*")) == before
        command()


@pytest.mark.parametrize("address", ["", "https://example.org/book"])
def test_a_link_works_or_what_it_leads_to_is_in_the_notebook(book, monkeypatch, address):
    monkeypatch.setenv("SCHEDBOOK_SITE", address)
    write_page(book, prose="Far away.\n\n(toy-rule)=\n## The rule\n\nAdd it thrice.")
    change(book / PAGE, "Triple the seed.", "Use [the rule](#toy-rule).")
    homework(book)
    text = next(book.glob("week/*.ipynb")).read_text()
    assert not re.search("127.0.0.1|Far away|secret hint", text)
    assert ("Add it thrice" in text) == (not address)
    assert ("/notebooks/toy/theorem-1.html#toy-rule)" in text) == bool(address)


def test_homework_set_with_version_0_1_takes_a_late_student_and_is_marked(tmp_path):
    week, label = tmp_path / "week", "deadlines-wrong-order"
    for path in (tmp_path / "week-key/key.json", week / "homework-one-ash-s1001.ipynb"):
        path.parent.mkdir()
        shutil.copy(HERE / "released" / f"{path.stem}.json", path)
    old, key = nbformat.read(next(week.iterdir()), 4), Key.read(HERE / "released")
    run(ROOT, "homework", "--roster", LATE, "--lecture", "4", week)
    now = Key.read(tmp_path / "week-key")
    assert now.papers[:2] == key.papers
    assert (len(now.papers), now.columns.id) == (3, ["SIS User ID"])
    assert key.secret not in (tmp_path / "week-key/key.json").read_text()
    late = nbformat.read(week / "homework-three-cy.ipynb", 4)
    assert late.cells[5].source == old.cells[5].source.replace(
        key.papers[0].ticket, now.papers[2].ticket
    )
    (tmp_path / "sent").mkdir()
    for paper in now.papers:
        notebook = saved(week / f"{paper.stem}.ipynb", f"answer = {paper.answers[label]}")
        (tmp_path / "sent" / f"{paper.name}_1_work.ipynb").write_text(json.dumps(notebook))
    run(tmp_path, "mark", "week", "sent")
    rows = table(tmp_path / "week-marks/gradebook.csv")
    assert [(row["numerical total"], row["notes"]) for row in rows] == [("1", "")] * 3


def test_a_key_of_version_0_1_whose_notebooks_are_lost_keeps_its_points(book):
    homework(book)
    path = book / "week-key/key.json"
    stored = json.loads(path.read_text())
    question = {"title": "Triple it", "address": "", "points": 5, "tolerance": 0.01}
    path.write_text(json.dumps(stored | {"format": 1, "questions": {"toy-triple": question}}))
    before = files_in(book / "week")
    shutil.rmtree(book / "week")
    homework(book)
    question = Key.read(path.parent).questions["toy-triple"]
    assert (question.points, question.tolerance) == (5, 0.01)
    for name in (name for name in before if name.suffix == ".ipynb"):
        assert (book / "week" / name).read_bytes() == before[name]
