"""The instructor's commands."""

from pathlib import Path

import click

_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@click.argument("notebooks", nargs=-1, type=_EXISTING_FILE)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    help="Give the exercises fresh numbers and no self-check, and write the key to DIR-key.",
)
def handouts(folder: Path, notebooks: tuple[Path, ...], seed: int | None) -> None:
    """Write the NOTEBOOKS (default: all) into DIR, with stubs in place of solutions."""
    from schedbook_tools.book import Book
    from schedbook_tools.course.handouts import write_handouts
    from schedbook_tools.execution.one_notebook import Resources

    key = write_handouts(Book.around(Path.cwd()), notebooks, folder, seed, Resources())
    click.echo(f"The handouts are in {folder}")
    if key:
        click.echo(f"The answer key is in {key}")
    _say_how_students_install(folder)


@click.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@click.option("--roster", required=True, type=_EXISTING_FILE, help="A table of names or ids.")
@click.option("--lecture", "lectures", multiple=True, help="Set this lecture's exercises.")
@click.option("--exercise", "names", multiple=True, help="Set one exercise, by label or number.")
@click.option(
    "--secret",
    envvar="SCHEDBOOK_SECRET",
    help="The numbers follow from this, the name of DIR and the roster [default: random].",
)
@click.option("--id-column", metavar="HEADER", help="The roster's column of ids.")
@click.option(
    "--name-column", metavar="HEADER", multiple=True, help="The roster's column of names. Repeats."
)
def homework(
    folder: Path,
    roster: Path,
    lectures: tuple[str, ...],
    names: tuple[str, ...],
    secret: str | None,
    id_column: str | None,
    name_column: tuple[str, ...],
) -> None:
    """Write a notebook for each student into DIR, and the key into DIR-key.

    Run it again to remake a lost notebook or to add a student.
    """
    from schedbook_tools.book import Book
    from schedbook_tools.course.exercises import assigned
    from schedbook_tools.course.homework import key_of, write_homework
    from schedbook_tools.course.roster import Columns, read_roster
    from schedbook_tools.folders import beside

    book, key = Book.around(Path.cwd()), key_of(folder, secret)
    kept, known = key.columns or Columns([], []), [paper.id for paper in key.papers if paper.id]
    ids = [id_column] if id_column else kept.id
    table = read_roster(roster, ids, name_column or kept.name, known)
    exercises = assigned(book, lectures, names)
    _say(f"Students: {len(table.students)}. {' '.join(table.notes)}")
    _say(f"Exercises: {'; '.join(exercise.title for exercise in exercises)}.")
    if gone := {p.student.identity for p in key.papers} - {s.identity for s in table.students}:
        _say(f"In the key, but not in this roster: {', '.join(sorted(gone))[:300]}.")
    written = write_homework(book, exercises, table, folder, key)
    click.echo(f"Notebooks written to {folder}: {len(written)}")
    click.echo(f"The key is in {beside(folder, 'key')}. Keep it to yourself, and back it up.")
    _say_how_students_install(folder)


@click.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", type=_FOLDER, help="Where the marks go [default: DIR-marks].")
def mark(folder: Path, submissions: Path, output: Path | None) -> None:
    """Mark the SUBMISSIONS, a folder or a zip, by the key of the homework in DIR.

    It reads the answers saved in each notebook, and runs none of their code.
    """
    from schedbook_tools.course import key, marking, reports
    from schedbook_tools.course.submissions import files_in
    from schedbook_tools.folders import beside, write_all

    answers = key.Key.read(folder if (folder / key.FILE).exists() else beside(folder, "key"))
    output = output or beside(folder, "marks")
    if output.exists() and any(output.iterdir()):
        raise ValueError(f"{output} may hold marks of yours. Remove it, or choose another with -o")
    results, files = marking.mark(answers, files_in(submissions))
    written = reports.reports(answers, results, files)
    write_all({output / name: content for name, content in written.items()}, output)
    for line in reports.to_look_at(results, files):
        _say(line)
    statuses = [result.status for result in results]
    doubts = f", and left {statuses.count('to check')} for you to check" * ("to check" in statuses)
    marked = f"Marked {statuses.count('marked')} of {len(results)} students{doubts}"
    click.echo(f"{marked}. The gradebook is in {output}")


def _say(line: str) -> None:
    """Names and paths are the students' own text, which must not drive the terminal."""
    click.echo("".join(sign if sign.isprintable() else "?" for sign in line))


def _say_how_students_install(folder: Path) -> None:
    from schedbook_tools.course.wheel import WHEEL

    if (folder / WHEEL).exists():
        click.echo(f"Give students {folder / WHEEL} too. Their first cell installs it.")
