from pathlib import Path

import pandas as pd
import pytest

from schedbook_tools.course.roster import Student, read_roster

ROSTERS = Path(__file__).parent / "rosters"
BOTH = [("007", "Añu One"), ("008", "Bo Two")]


def students_in(tmp_path, content, **columns):
    path = tmp_path / "class.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_roster(path, **columns).students


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Añu One\n008,Bo Two",
        "```\nid,name\n007.0,Añu One\0\n008,Bo Two\n```",
        "\ufeffName;Student ID;\r\nAñu  One ; 007;\r\n;;\r\nBo Two;008;\r\n",
        "Class list\n\nLast Name\tFirst Name\tUsername\nOne\tAñu\t007\nTwo\tBo\t008\n",
        'First name,Surname,ID number,Email address\nAñu,One,007,a\n"Bo",Two,008,b\n',
        "Student,ID,SIS User ID,Quiz\n,,,Manual Posting\n    Points Possible,,,5\nAñu One,1,007,\n"
        'Bo Two,2,008,\n"Student, Test",3,,\n',
        "First name,Last name,ID\nAñu,One,007\nFirst name,Last name,ID\nBo,Two,008\nTest,Student,9",
        "id,name\n007,Añu One\n008,Bo Two\nTotal,2\n,Class average\n",
    ],
)
def test_a_roster_is_read_as_it_was_saved(tmp_path, text):
    assert students_in(tmp_path, text) == BOTH


def test_a_workbook_and_a_single_column_and_a_chosen_column(tmp_path):
    pd.DataFrame(BOTH, columns=["ID", "Name"]).to_excel(tmp_path / "a.xlsx", index=False)
    assert read_roster(tmp_path / "a.xlsx")[0] == BOTH
    assert students_in(tmp_path, "name\nOne, Añu\n") == [("", "One, Añu")]
    assert students_in(tmp_path, "Nr,Wer\n007,Añu One", ids=["nr"], names=["Wer"]) == BOTH[:1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Añu One\nBo Two\n", "Put a header"),
        ("name\nBo\nbo\n", "rows 2 and 3"),
        ("id,name\n1,One, Añu\n", "row 2: it has more cells"),
        ('id,name\n1,"Bo\n2,Cy\n', "cannot be read"),
        ("id,name\n2.02401E+11,Bo\n", "rounded the id"),
        ((ROSTERS / "roster-two-blocks.csv").read_text(), "two columns 'ID'"),
        ("id,name\n", "no students"),
        ("name\nAñu".encode("cp1252"), "not UTF-8"),
        ("id\n" + "\n".join(map(str, range(2001))), "limit is 2,000"),
    ],
)
def test_a_doubtful_roster_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        students_in(tmp_path, content)


@pytest.mark.parametrize("name", ["classroom", "moodle-quiz", "staff", "registrar"])
def test_summary_rows_and_staff_are_not_students(name):
    students = read_roster(ROSTERS / f"roster-{name}.csv").students
    assert [student.name.title() for student in students] == ["Ash One", "Bo Two"]


def test_a_student_may_be_called_like_a_summary_or_have_one_name(tmp_path):
    text = "Last name,First name,ID\nMean,Ash,1\nBo,,2\n"
    assert students_in(tmp_path, text) == [("1", "Ash Mean"), ("2", "Bo")]


@pytest.mark.parametrize(
    ("known", "text", "new"),
    [
        ([("1", "Ash"), ("2", "Bo")], "id,name\n1,Ash\n3,Cy", [("3", "Cy")]),
        ([("1", "Ash")], "id,name\n1,Ash\n2,Ash", [("2", "Ash")]),
        ([("00123", ""), ("456", "")], "id\n123\n456", "123 for 00123"),
        ([("1", "Ash"), ("", "Cy")], "id,name\n1,Ash\n3,Cy", r"Cy \(3\) for Cy"),
        ([("1", "Ash"), ("2", "Cy")], "id,name\n1,Ash\n2,Bo\n3,Cy", r"Bo \(2\) for Cy \(2\)"),
        ([("", "Ash"), ("", "Bo")], "name\nAsh\nBeau", "Beau for Bo"),
        ([("1", "Ash")], "id,name\n7,Di", r"Di \(7\) for Ash"),
    ],
)
def test_a_newcomer_is_never_a_known_student_changed(tmp_path, known, text, new):
    (tmp_path / "class.csv").write_text(text)
    roster, known = read_roster(tmp_path / "class.csv"), [Student(*pair) for pair in known]
    if isinstance(new, list):
        assert roster.newcomers(known) == new
    else:
        with pytest.raises(ValueError, match=new):
            roster.newcomers(known)
