"""An exercise as a question that stands alone, and whether the book still agrees with it."""

import difflib
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.course.exercises import SOLUTION_BOX
from schedbook_tools.course.key import Key, Question
from schedbook_tools.course.variants import Variants
from schedbook_tools.downloads import Site
from schedbook_tools.downloads.markdown import plain_markdown

_SECTION = re.compile(r"\n\n(?=(?:\(\S+\)=\n+)*##+ )")
# The wording of a statement leaves out its box and the targets of its links.
_MARKUP = re.compile(r"^(```|:).*|(?<=\])\(\S+?\)| <\S+>(?=`)", re.MULTILINE)
_PAPERS_CHECKED = 5


def set_question(key: Key, variants: Variants, book: Book, site: Site) -> None:
    """Enter an exercise in the key. One that is there already must have its words and answers.

    It may have moved, and its code may have changed.
    """
    label, today = variants.exercise.label, _question(variants, book, site)
    was = key.questions.get(label, today)
    advice = "Restore the exercise, or set a new homework in a new folder"
    if was.wording and was.wording != today.wording:
        words = difflib.ndiff(was.wording.split(), today.wording.split())
        changes = " ".join(word.replace(" ", "", 1) for word in words if word[0] in "+-")
        raise ValueError(f"{label} is no longer worded as it was set: {changes[:300]}\n{advice}")
    for paper in key.papers[:_PAPERS_CHECKED]:
        if how := variants.differs(paper.numbers.get(label, ""), paper.answers.get(label)):
            raise ValueError(f"{label} has changed since it was set: {how}. {advice}")
    if not was.text:  # A key of format 1, whose notebooks are all lost.
        was = replace(today, points=was.points, tolerance=was.tolerance)
    key.questions[label] = replace(was, address=today.address)


def _question(variants: Variants, book: Book, site: Site) -> Question:
    """While the site has no public address, what a link leads to goes into the question."""
    exercise, background = variants.exercise, ""
    address, title = site.link(Path(exercise.page).name, exercise.page)
    statement = plain_markdown(exercise.statement, exercise.page, site, {})
    text = f"## {exercise.title}\n\nFrom [{title}]({address}).\n\n{statement}"
    if urlsplit(site.address).hostname in ("127.0.0.1", "localhost"):
        link = re.compile(
            rf"\[((?:[^\[\]$]|\$[^$]+\$)*)\]\({re.escape(site.address)}/(\S+?)\.html#?([^)]*)\)"
        )
        passages = [
            f"<details>\n<summary>From the book: {words}</summary>\n\n{passage}\n\n</details>"
            for words, page, label in link.findall(statement)
            if (passage := _passage(book, site, page, label))
        ]
        text, background = link.sub(r"\1", text), link.sub(r"\1", "\n\n".join(passages))
    solution, _ = site.link(f"#{exercise.label}", exercise.page)
    wording = " ".join(_MARKUP.sub("", exercise.statement).split())
    as_set = text, background, variants.set_up(), wording
    return Question(exercise.title, solution, 1, variants.public.tolerance, *as_set)


def _passage(book: Book, site: Site, page: str, label: str) -> str:
    """The prose of the section that has the label, or else of the page up to its exercises."""
    if (book.root / (name := f"{page}.ipynb")).is_file():
        cells = notebooks.read(book.root / name).cells
        texts = [cell.source for cell in cells if cell.cell_type == "markdown"]
        prose = "\n\n".join(text for text in texts if not SOLUTION_BOX.search(text))
    elif label and (book.root / (name := f"{page}.md")).is_file():
        prose = (book.root / name).read_text("utf-8")
    else:
        return ""
    sections = _SECTION.split(prose)
    target = re.compile(rf"^(\({re.escape(label)}\)=|:label: *{re.escape(label)}$)", re.MULTILINE)
    chosen = [*filter(target.search, sections)] or [s for s in sections if "{exercise}" not in s]
    return plain_markdown("\n\n".join(chosen), name, site, {})
