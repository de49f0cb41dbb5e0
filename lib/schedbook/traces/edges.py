"""Edge lists: two nodes to a row, with or without a header."""

import re
from dataclasses import replace
from statistics import median_high

import pandas as pd

from schedbook.traces.layouts import Layout, delimited, named_layout, table_of
from schedbook.traces.numerals import is_numeral
from schedbook.traces.options import Options
from schedbook.traces.tables import Table, as_text, places
from schedbook.traces.text import Source, cells_of, name_of, read_text, separator_of, top_lines

FORMATS = "The formats that we read are edge lists, GML, GraphML, Matrix Market and Pajek"

_MOST_CELLS = 20
_ENDS = ["source", "target"]
_HEADERS = "source target,source destination,from to,src dst,node1 node2,node_1 node_2,id_1 id_2"
_SHEET_ERROR = r"#(?:N/A|[A-Z/0]+[!?])"
_COMMENT = re.compile(rf"^[ \t]*(?!{_SHEET_ERROR})[#%].*", re.MULTILINE)
_NO_NODES = {
    rf"|{_SHEET_ERROR}|NaN|nan|[Nn]/[Aa]|inf": "marks a missing value, not a node",
    r"(?s).*[\0-\x1f].*": "holds a control character",
}


def edge_table(source: Source, options: Options) -> Table:
    """Choose the columns that the options or a known header name, or else the first two."""
    frame = isinstance(source, pd.DataFrame)
    table = table_of(source, _ENDS, options) if frame else _from_text(source, options)
    header = [*table.cells]
    unnamed = not options.columns and (len(header) == 2 or not table.headed)
    usual = dict(zip(_ENDS, _known_ends(header) or (header if unnamed else ()), strict=False))
    table.options = replace(options, columns={**usual, **(options.columns or {})})
    table.choose(_ENDS)
    if len(table.columns) != 2:
        raise ValueError("source and target must be two columns, one for each end of an edge")
    for column, cells in table.columns.items():
        table.columns[column] = names = pd.Series(as_text(cells), dtype=object)
        for pattern, cause in _NO_NODES.items():
            faulty = filter(re.compile(pattern).fullmatch, names.unique())
            table.forbid(column, names.isin([*faulty]), cause)
    return table


def _known_ends(header: list[str]) -> list[str]:
    return next((ends for ends in map(str.split, _HEADERS.split(",")) if {*ends} <= {*header}), [])


def _from_text(source: Source, options: Options) -> Table:
    name, notes = name_of(source), list[str]()
    plain, comments = _COMMENT.subn("", text := read_text(source, notes))
    if comments:
        notes.append(f"Lines that start with # or %, taken as comments: {comments:,}.")
    if layout := named_layout(text, [*(options.columns or {}).values()]):
        return delimited(name, plain, layout, options, notes)
    layout = named_layout(text, [*{*re.split("[ ,]", _HEADERS)}])
    # Words in a sentence or a comment are no header, unless they are all that it has.
    prose = layout and (layout.separator == " " or _COMMENT.match(top_lines(text)[layout.skip - 1]))
    if layout and _known_ends(layout.header) and not (prose and layout.header[3:]):
        return delimited(name, plain, layout, options, notes)
    plain = re.sub(r"(?m)[ \t,;|]\"?\{(['\"].*)?\}\"?$", "", plain)  # NetworkX adds attributes so.
    separator = separator_of(top_lines(plain.lstrip()))
    rows = [cells_of(line, separator) for line in top_lines(plain)]
    is_edge = (sum(map(bool, row)) > 1 or any(map(is_numeral, row)) for row in rows)
    skip = next((above for above, found in enumerate(is_edge) if found), 0)
    header = places(min(max(2, *map(len, rows)), _MOST_CELLS + 1))
    table = delimited(name, plain, Layout(separator, header, skip), options, notes)
    if table.cells.empty:
        raise ValueError(f"{name} has no nodes")
    if not options.columns:
        _refuse_other_shapes(table)
    return table


def _refuse_other_shapes(table: Table) -> None:
    """The first two cells of each row of a matrix, or of lists of neighbours, are no edges."""
    cells = table.cells.to_numpy()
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
        raise ValueError(f"{table.name}: {cause}. {table.how_to_choose(_ENDS)}")
    table.forbid("", odd, f"it does not have {width} cells, as the others do")
