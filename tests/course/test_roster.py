import pandas as pd
import pytest

from schedbook_tools.course.roster import read_roster

BOTH = [("007", "Añu One"), ("008", "Bo Two")]


def students_in(tmp_path, content, **columns):
    path = tmp_path / "class.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_roster(path, **columns)[0]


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
    ],
)
def test_a_roster_is_read_as_it_was_saved(tmp_path, text):
    assert students_in(tmp_path, text) == BOTH


def test_a_workbook_and_a_single_column_and_a_chosen_column(tmp_path):
    pd.DataFrame(BOTH, columns=["ID", "Name"]).to_excel(tmp_path / "a.xlsx", index=False)
    assert read_roster(tmp_path / "a.xlsx")[0] == BOTH
    assert students_in(tmp_path, "name\nOne, Añu\n") == [("", "One, Añu")]
    assert (
        students_in(tmp_path, "Nr,Wer\n007,Añu One", id_column="nr", name_column="Wer") == BOTH[:1]
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Añu One\nBo Two\n", "Put a header"),
        ("name\nBo\nbo\n", "rows 2 and 3"),
        ("id,name\n1,One, Añu\n", "row 2: it has more cells"),
        ('id,name\n1,"Bo\n2,Cy\n', "cannot be read"),
        ("id,name\n", "no students"),
        ("name\nAñu".encode("cp1252"), "not UTF-8"),
        ("id\n" + "\n".join(map(str, range(2001))), "limit is 2,000"),
    ],
)
def test_a_doubtful_roster_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        students_in(tmp_path, content)
