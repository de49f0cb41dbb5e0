"""Edge lists: two nodes to a row, with or without a header."""

import re

import pandas as pd

from schedbook.traces.numerals import is_numeral
from schedbook.traces.tables import Layout, Table, as_text, from_frame, from_text, heading, headings
from schedbook.traces.text import SEPARATORS, cells_of, name_of, quoted, rows_of, top_lines

_HEADERS = [
    ("source", "target"),
    ("source", "destination"),
    ("from", "to"),
    ("src", "dst"),
    ("node1", "node2"),
]
_SHEET_ERROR = r"#(?:N/A|[A-Z/0]+[!?])"
_COMMENT = re.compile(rf"^[ \t]*(?!{_SHEET_ERROR})[#%].*", re.MULTILINE)
_NO_NAME = re.compile(rf"|{_SHEET_ERROR}|NaN|nan|[Nn]/[Aa]|inf")


def edges_in_frame(frame: pd.DataFrame) -> Table:
    """The columns that a known header names, or the only two."""
    ends = _named_ends([heading(column) for column in frame.columns])
    if ends is None and frame.shape[1] != 2:
        raise ValueError(f"{name_of(frame)} needs the columns source and target, or just two")
    if ends is None:
        ends = _HEADERS[0]
        frame = frame.set_axis(ends, axis=1)
    return _checked(from_frame(frame, ends))


def edges_in_text(name: str, text: str) -> Table:
    """The columns that a known header names, or else the first two."""
    for row, line in enumerate(top_lines(text), 1):
        for separator in SEPARATORS:
            header = headings(line, separator)
            # Words in a sentence or a comment are no header, unless they are all that it has.
            sentence = (separator == " " or _COMMENT.match(line)) and len(header) > 3
            if not sentence and (ends := _named_ends(header)):
                plain, notes = _without_comments(text)
                table = from_text(name, plain, Layout(separator, header, row), ends)
                table.notes += notes
                return _checked(table)
    return _checked(_without_header(name, *_without_comments(text)))


def _without_comments(text: str) -> tuple[str, list[str]]:
    plain, comments = _COMMENT.subn("", text)
    note = f"Lines that start with # or %, taken as comments: {comments:,}."
    return plain, [note] if comments else []


def _without_header(name: str, text: str, notes: list[str]) -> Table:
    lines = [line for line in top_lines(text.lstrip()) if line.strip()]
    separator = max(
        SEPARATORS, key=lambda mark: sum(len(cells_of(line, mark)) > 1 for line in lines)
    )
    rows: list[int] = []
    sources, targets, widths = [], [], []
    for row, cells in rows_of(name, text, separator, 0):
        if len(cells) == 1 or (not rows and cells[0] == "sep="):
            if rows or is_numeral(cells[0]) or separator == " ":
                raise ValueError(
                    f"{name}, row {row}: it holds only {quoted(cells[0])}, but needs two nodes"
                )
            notes.append(f"Row {row}, {quoted(cells[0])}, is taken as a title.")
            continue
        sources.append(cells[0].strip())
        targets.append(cells[1].strip())
        rows.append(row)
        # NetworkX writes an edge's attributes after it, in braces.
        rest = [cell for cell in cells[2:] if cell.strip()]
        widths.append(3 if rest and rest[0].startswith("{") else 2 + len(rest))
    if not rows:
        raise ValueError(f"{name} has no edges")
    for row, width in zip(rows, widths, strict=True):
        if width != widths[0]:
            raise ValueError(
                f"{name}, row {row}: it has {width} cells, but row {rows[0]} has {widths[0]}. Give "
                "each edge a row, and put the header source,target below any title"
            )
    if widths[0] > 2:
        notes.append("There is no header, so an edge is the first two cells of its row.")
    if not targets[0]:
        raise ValueError(
            f"{name}, row {rows[0]}: it names no second node. If it is a title, put the header "
            "source,target below it"
        )
    return Table(name, {"source": sources, "target": targets}, rows, separator, notes)


def _named_ends(header: list[str]) -> tuple[str, str] | None:
    return next((ends for ends in _HEADERS if set(ends) <= set(header)), None)


def _checked(table: Table) -> Table:
    for column, cells in table.columns.items():
        table.columns[column] = names = as_text(cells)
        for node in dict.fromkeys(names):
            if _NO_NAME.fullmatch(node):
                table.refuse(column, names.index(node), "marks a missing value, not a node")
            if not node.isprintable() and any(character < " " for character in node):
                table.refuse(column, names.index(node), "holds a control character")
    return table
