"""The week of the teaching page, from the roster to the gradebook, with 40 made-up students."""

import io
import json
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from schedbook_tools.book import Book
from schedbook_tools.course.exercises import exercises_of
from tests.course.classroom import run, saved, table
from tests.tools.tiny_book import ROOT, files_in

IDS = [f"s{number:05}" for number in range(40)]
NAMES = {"s00001": "=1+1", "s00002": "../../<b>up</b>"}
LABEL = "deadlines-wrong-order"
COLUMN = f"{LABEL} (1)"
EXERCISE = exercises_of(Book(ROOT))[LABEL]


def set_homework(folder, roster, secret="a secret"):
    return run(ROOT, "homework", "--roster", roster, "--lecture", "4", folder, "--secret", secret)


def done(path, code=EXERCISE.solution, run=True):
    return saved(path, code, words="It is <script>so</script>: $a<b$.", run=run)


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    rows = [f"{id},{NAMES.get(id, '')}" for id in IDS]
    (home / "class.csv").write_text("\n".join(["Student ID,Name", *rows]))
    set_homework(home / "week 4", home / "class.csv")
    return home


@pytest.fixture(scope="module")
def papers(week):
    key = json.loads((week / "week 4-key/key.json").read_text())
    return [(week / "week 4" / f"{p['stem']}.ipynb", p["answers"][LABEL]) for p in key["papers"]]


@pytest.fixture(scope="module")
def marked(week, papers):
    paths, answers = zip(*papers, strict=True)
    sent = {f"{IDS[i]}_77_{path.name}": done(path) for i, path in enumerate(paths) if i < 25}
    sent["Untitled (3).ipynb.txt"] = done(paths[25])
    sent["s00026.ipynb"] = shuffled = done(paths[26])
    shuffled.cells = [*shuffled.cells[:3:-1], new_markdown_cell("A last thought.")]
    shuffled.metadata.clear()
    sent["s00027.ipynb"] = done(paths[27], f"answer = {answers[27]:.3g}", run=False)
    trap = f"open({str(week / 'trap')!r}, 'w')\nanswer = sum([1])"
    sent["s00028.ipynb"] = done(paths[28], trap, run=False)
    sent["s00029.ipynb"] = nbformat.writes(done(paths[29]))[:900]
    sent["s00030.ipynb"] = done(paths[30], "answer = -1")
    sent["s00030-1.ipynb"] = done(paths[30])
    sent[f"s00031_78_{paths[0].name}"] = done(paths[0])
    sent["s00032/../../x.ipynb"] = done(paths[32], f"answer = {answers[32] * 1.01}")
    sent["s00033.ipynb"] = deleted = done(paths[33])
    deleted.cells = [cell for cell in deleted.cells if "hand_in(" not in cell.source]
    sent["s00034.ipynb"] = edited = done(paths[34], "answer = -1")
    for cell in edited.cells:
        cell.source = cell.source.replace("answer = -1", f"answer = {answers[34]}")
    sent["s00035.pdf"] = b"%PDF\xff"
    sent["s00036.ipynb"] = {"cells": [], "metadata": {"homework": "0" * 12}}
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        archive.writestr("work.ipynb", json.dumps(done(paths[37])))
    sent |= {"s00037.zip": inner.getvalue(), "s00038.zip": b"PK", "=notes.txt": "", ".DS_Store": ""}
    with zipfile.ZipFile(week / "sent.zip", "w") as archive:
        for name, content in sent.items():
            text = json.dumps(content) if isinstance(content, dict) else content
            archive.writestr(zipfile.ZipInfo(name), text)
    said = run(week, "mark", "week 4", "sent.zip")
    assert len(table(week / "week 4-marks/files.csv")) == len(sent) - 1
    return said


def test_each_student_gets_numbers_of_their_own_and_no_answer(week, papers):
    assert sorted(week.glob("week 4/*.ipynb")) == sorted(path for path, _ in papers)
    assert len({f"{answer:.3g}" for _, answer in papers}) == 40
    numbers = set()
    for path, answer in papers:
        notebook = nbformat.read(path, 4)
        nbformat.validate(notebook)
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        numbers |= {tuple(source for source in code if "Your numbers" in source)}
        assert not any(word in "".join(code) for word in ["self_check", "worst", "exercise_seed"])
        assert "secret" not in path.read_text()
        assert f"{answer:.4f}" not in path.read_text()
    assert len(numbers) == 40


def test_a_lost_notebook_is_made_again_and_a_newcomer_added(week, papers, tmp_path):
    (tmp_path / "two.csv").write_text(f"Student ID,Name\nlate,\n{IDS[7]},\n")
    path = papers[7][0]
    for name in ("week 4", "week 4-key"):
        shutil.copytree(week / name, tmp_path / name)
    (tmp_path / "week 4" / path.name).unlink()
    (tmp_path / "week 4" / papers[8][0].name).write_text("edited")
    assert "week 4: 2\n" in set_homework(tmp_path / "week 4", tmp_path / "two.csv")
    assert (tmp_path / "week 4" / path.name).read_bytes() == path.read_bytes()
    assert (tmp_path / "week 4" / papers[8][0].name).read_text() == "edited"
    with pytest.raises(ValueError, match="another secret"):
        set_homework(tmp_path / "week 4", tmp_path / "two.csv", "another")


def test_git_ignores_the_students_and_only_the_owner_reads_the_key(week, marked, tmp_path):
    git = ["git", f"--git-dir={tmp_path}", f"--work-tree={week}"]
    subprocess.run([*git, "init", "-q"], check=True)
    untracked = subprocess.check_output([*git, "ls-files", "-o", "--exclude-standard"], text=True)
    assert not re.search("homework-|-key|-marks", untracked)
    for path in [*week.glob("*-key"), *week.glob("*-key/*"), week / "week 4-marks"]:
        assert path.stat().st_mode & 0o077 == 0
    assert "a secret" not in (week / "week 4-key/key.json").read_text()


def test_students_get_a_wheel_of_the_library_alone(week, papers):
    [wheel] = week.glob("week 4/*.whl")
    assert f"LIBRARY = '{wheel.name}'" in papers[0][0].read_text()
    names = zipfile.ZipFile(wheel).namelist()
    assert all(re.match(r"schedbook/.*\.py$|schedbook-.*\.dist-info/", name) for name in names)
    code = "import schedbook.evidence as e; print(e.__file__)"
    found = subprocess.check_output([sys.executable, "-c", code], env={"PYTHONPATH": str(wheel)})
    assert wheel.name in found.decode()


@pytest.mark.parametrize(
    ("number", "points", "words"),
    [
        (0, "1", "Another student sent"),
        *((number, "1", "") for number in (1, 2, 24, 25, 26, 37)),
        (27, "1", "was not run"),
        (28, "", "no saved answer"),
        (29, "", "damaged"),
        (30, "", "is right in s00030-1.ipynb"),
        (31, "", "the notebook of s00000"),
        (32, "0", ""),
        (33, "0", "not attempted"),
        (34, "", "the printed -1.0 is wrong and the typed"),
        (35, "", "not a notebook"),
        (36, "", "another homework"),
        (38, "", "cannot be opened"),
        (39, "", "nothing handed in"),
    ],
)
def test_everyone_has_a_line(week, marked, number, points, words):
    row = table(week / "week 4-marks/gradebook.csv")[number]
    assert (row["id"], row[COLUMN]) == (IDS[number], points)
    assert words in f"{row['status']} {row['notes']}"
    assert words in marked
    assert bool(row["notes"]) == (words not in ("", "nothing handed in"))


def test_students_text_stays_text_and_their_code_is_not_run(week, marked):
    marks = week / "week 4-marks"
    assert table(marks / "gradebook.csv")[1]["name"] == "'=1+1"
    assert "'=notes.txt" in [row["file"] for row in table(marks / "files.csv")]
    assert "=notes.txt was not marked" in marked
    written = (marks / "written/deadlines-barrer.html").read_text()
    assert written.count("It is &lt;script&gt;so") == 35
    assert written.count(r'<span class="math inline">\(a&lt;b\)</span>') == 35
    assert "One server works in order of arrival" in written
    assert "<b>up" not in written
    assert len(files_in(marks / "feedback")) == 40
    assert "and the answer is" in (marks / "feedback/homework-s00032.txt").read_text()
    assert len(list(week.iterdir())) == 5


def test_the_keys_points_and_tolerance_count_and_marks_are_never_overwritten(
    week, marked, tmp_path
):
    with pytest.raises(ValueError, match="may hold marks"):
        run(week, "mark", "week 4", "sent.zip")
    key = json.loads((week / "week 4-key/key.json").read_text())
    key["questions"][LABEL] |= {"points": 2.5, "tolerance": 0.02}
    (tmp_path / "key.json").write_text(json.dumps(key))
    run(tmp_path, "mark", ".", week / "sent.zip", "-o", "again")
    assert table(tmp_path / "again/gradebook.csv")[32]["numerical total"] == "2.5"
