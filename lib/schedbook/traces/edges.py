"""Edge lists: two nodes to a row, with or without a header."""

import re
from dataclasses import replace
from itertools import product
from statistics import median_high

import numpy as np
import pandas as pd

from schedbook.traces import layouts, tables
from schedbook.traces.layouts import Layout, Options, Wanted, by_position, heading, headings
from schedbook.traces.numerals import is_numeral
from schedbook.traces.tables import Table
from schedbook.traces.text import SEPARATORS, cells_of, grid, separator_of, top_lines

FORMATS = "The formats that we read are edge lists, GML, GraphML, Matrix Market and Pajek"

_MOST_CELLS = 20
_ENDS = ["source", "target"]
_HEADERS = "source target,source destination,from to,src dst,node1 node2,node_1 node_2,id_1 id_2"
_SHEET_ERROR = r"#(?:N/A|[A-Z/0]+[!?])"
_COMMENT = re.compile(rf"^[ \t]*(?!{_SHEET_ERROR})[#%].*", re.MULTILINE)


def edges_in_frame(frame: pd.DataFrame, options: Options) -> Table:
    """The columns that a known header names, or the only two."""
    wanted = _naming([*map(heading, frame.columns)], options)
    if not (wanted or options.columns) and frame.shape[1] == 2:
        frame = frame.set_axis(_ENDS, axis=1)
    return _checked(tables.table_of(frame, wanted or Wanted(_ENDS, (), options)))


def edges_in_text(name: str, text: str, options: Options) -> Table:
    """The columns that the options or a known header name, or else the first two."""
    plain, comments = _COMMENT.subn("", text) if "#" in text or "%" in text else (text, 0)
    notes = [f"Lines that start with # or %, taken as comments: {comments:,}."] * bool(comments)
    usual = Wanted(_ENDS, (), options)
    if options.columns and (layout := layouts.named_layout(text, usual)):
        return _checked(tables.from_lines(name, plain, layout, usual, notes))
    for (row, line), separator in product(enumerate(top_lines(text), 1), SEPARATORS):
        # Words in a sentence or a comment are no header, unless they are all that it has.
        header, prose = headings(line, separator), separator == " " or _COMMENT.match(line)
        if (wanted := _naming(header, options)) and not (prose and header[3:]):
            layout = Layout(separator, header, row)
            return _checked(tables.from_lines(name, plain, layout, wanted, notes))
    if "{" in plain:  # NetworkX adds attributes so.
        plain = re.sub(r"(?m)[ \t,;|]\"?\{(['\"].*)?\}\"?$", "", plain)
    separator = separator_of(top_lines(plain.lstrip()))
    rows = [cells_of(line, separator) for line in top_lines(plain)]
    is_edge = (sum(map(bool, row)) > 1 or any(map(is_numeral, row)) for row in rows)
    skip = next((above for above, found in enumerate(is_edge) if found), 0)
    width = min(max(2, *map(len, rows)), _MOST_CELLS) + 1
    cells = grid(name, plain, separator, skip, width, notes).rename(columns=lambda n: int(n) + 1)
    table = Table(name, {}, cells.index, separator, notes, options)
    if cells.empty:
        raise ValueError(f"{name} has no nodes")
    if not options.columns:
        _refuse_other_shapes(table, cells.to_numpy())
        usual = Wanted(_ENDS, (), replace(options, columns={"source": 1, "target": 2}))
    tables.collect(table, cells, usual, name, rows[skip])
    notes += [f"What lies above row {skip + 1} is a title."] * any(map(any, rows[:skip]))
    return _checked(table)


def _refuse_other_shapes(table: Table, cells: np.ndarray) -> None:
    """The first two cells of each row of a matrix, or of lists of neighbours, are no edges."""
    widths, (rows, first) = (cells != "").sum(axis=1), (len(cells), cells[0])
    width = max(2, median_high(widths.tolist()))
    odd = (widths != width) & (widths > 1)
    zeros = all(re.fullmatch(r"0*\.?0*", cell) for cell in cells.diagonal()[1:width])
    square = rows > 2 and width - rows in (0, 1) and (width > 4 or zeros)
    # METIS starts with the number of nodes, and gives each a row.
    counted = first[0] == str(rows - 1) and (odd.any() or (rows > 4 and first[0] == first[1]))
    if square or counted or width > _MOST_CELLS or odd.mean() > 0.1:
        shape = "it looks like a matrix, or its rows differ in length"
        raise ValueError(f"{table.name} is not a list of edges: {shape}. {FORMATS}")
    same_word = (len(set(end)) == 1 and not is_numeral(end[0]) for end in cells.T[:2])
    if width > 2 and rows > 1 and any(same_word):
        cause = "every row has the same word, which may be no node"
        raise ValueError(f"{table.name}: {cause}. {by_position(_ENDS, first[:width])}")
    table.forbid("", odd, f"it does not have {width} cells, as the others do")


def _naming(header: list[str], options: Options) -> Wanted | None:
    for ends in map(str.split, _HEADERS.split(",")):
        if set(ends) <= set(header):
            columns = {**dict(zip(_ENDS, ends, strict=True)), **(options.columns or {})}
            return Wanted(_ENDS, (), replace(options, columns=columns))
    return None


def _checked(table: Table) -> Table:
    if len(table.columns) != 2:
        raise ValueError("source and target must be two columns, one for each end of an edge")
    for column, cells in table.columns.items():
        table.columns[column] = names = tables.as_text(cells)
        words = {node for node in names if not node.isdigit()}
        for pattern, cause in [
            (rf"|{_SHEET_ERROR}|NaN|nan|[Nn]/[Aa]|inf", "marks a missing value, not a node"),
            (r"(?s).*[\0-\x1f].*", "holds a control character"),
        ]:
            if faulty := set(filter(re.compile(pattern).fullmatch, words)):
                table.forbid(column, [node in faulty for node in names], cause)
    return table
