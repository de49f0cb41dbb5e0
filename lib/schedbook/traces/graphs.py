"""Networks in the formats that NetworkX and SciPy read, and the signs of those that we do not."""

from __future__ import annotations

import re
import shlex
from io import BytesIO
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import numpy as np

from schedbook._core.inputs import Integers
from schedbook._core.messages import parsing, within
from schedbook.traces import text as files
from schedbook.traces.edges import FORMATS

if TYPE_CHECKING:  # Only one model needs NetworkX, and it is slow to import.
    import networkx as nx

MOST_NODES, MOST_MARKUP_BYTES = 10**6, 50 * 10**6

# What a file's name ends in, or else what a line near its top starts with.
_SIGNS = {
    "GraphML": ("graphml|xml", r".*<graphml\b"),
    "GML": ("gml", r"graph\s*\["),
    "Pajek": ("paj", r"\*vertices\s"),
    "DOT": ("dot|gv", r"(strict )?(di)?graph\b[^\n]*\s*\{(?!['}])"),
    "DIMACS": ("col|clq|dimacs", r"p (edges?|col|sp|max|min|tw) +\d+ +\d+\s*$"),
    "METIS": ("graph|metis", "(?!)"),
    "an adjacency list": ("adjlist", "(?!)"),
    "TGF": ("tgf", "(?!)"),
    "UCINET's DL": ("dl", r"dl[\s,]+n ?="),
    "GDF": ("gdf", "nodedef>"),
    "XML": ("gexf", r"<(\?xml|gexf)"),
    "JSON": ("jsonl?", r'(\[\s*)?\{\s*"|\[\s*\['),
}


def graph_in(path: files.File) -> nx.Graph | None:
    """The graph in a file of GML, GraphML or Pajek. Any other format that we know is refused."""
    import networkx as nx

    name, data = files.name_of(path), files.read_bytes(path, files.MOST_BYTES)
    top = "" if ".xlsx" in name.lower() else data[:4000].decode("utf-8-sig", "replace")
    shown = [
        kind for kind, (_, start) in _SIGNS.items() if re.search(rf"(?im)^[ \t]*({start})", top)
    ]
    named = [
        kind
        for kind, (end, _) in _SIGNS.items()
        if re.search(rf"(?i)\.({end})(\.(gz|bz2|xz|zip))?$", name)
    ]
    if not (kind := next(iter(named + shown), None)):
        return None
    if kind not in ("GraphML", "GML", "Pajek"):
        raise ValueError(f"{name} looks like {kind}, which we do not read. {FORMATS}")
    within(name, len(data), MOST_MARKUP_BYTES, "bytes")
    within(name, re.subn(rb"\bnode\s*\[|<node\s", b"", data)[1], MOST_NODES, "nodes")
    text = "" if kind == "GraphML" else files.read_text(path)
    with parsing(name, f"cannot be read as {kind}"):
        if kind == "GML":  # The Topology Zoo repeats edges without declaring it.
            return nx.parse_gml(
                re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1), "id"
            )
        return _from_pajek(text) if kind == "Pajek" else _from_graphml(data)


def _from_graphml(data: bytes) -> nx.Graph:
    """NetworkX passes over nested graphs, so their nodes and edges are moved to the top."""
    import networkx as nx

    root = ElementTree.fromstring(data)
    if len(graphs := root.findall("{*}graph")) != 1:
        raise ValueError(f"it holds {len(graphs)} graphs, and not one")
    for holder in graphs[0].findall(".//{*}graph/.."):
        for nested in holder.findall("{*}graph"):
            graphs[0].extend(part for part in nested if part.tag.endswith(("node", "edge")))
            holder.remove(nested)
        holder.attrib.pop("yfiles.foldertype", None)
    return nx.read_graphml(BytesIO(ElementTree.tostring(root)), force_multigraph=True)


def _from_pajek(text: str) -> nx.Graph:
    """NetworkX takes any line below the first edge for an edge, so the others are checked here."""
    import networkx as nx

    lines = [line for line in map(str.strip, text.split("\n")) if line[:1] not in "%"]
    heads = [line.lower().split() for line in lines if line[0] == "*"]
    parts = " ".join(head[0] for head in heads).replace("*", "").removeprefix("network ")
    if not re.fullmatch("vertices(( edges| arcs)*| matrix)", parts):
        raise ValueError(f"we read vertices with edges, arcs or a matrix, and it has {parts}")
    size = int(next(head[1] for head in heads if head[0] == "*vertices"))
    within("it", size, MOST_NODES, "nodes")
    start = next(k for k, line in enumerate(lines) if line.lower().startswith("*vertices")) + 1
    end = next((k for k in range(start, len(lines)) if lines[k][0] == "*"), len(lines))
    # A vertex needs no line, and its label need not be its own.
    labels = dict((shlex.split(line) * 2)[:2] for line in lines[start:end])
    numbered = [f"*vertices {size}", *(f"{k} {k}" for k in range(1, size + 1))]
    graph = nx.parse_pajek(
        numbered + [line.split()[0] if line[0] == "*" else line for line in lines[end:]]
    )
    if len(graph) > size:
        raise ValueError(
            f"an edge ends at {[*graph][size]}, which is none of its {size:,} vertices"
        )
    nx.set_node_attributes(graph, labels, "label")
    return graph


def matrix_in(name: str, text: str) -> tuple[list[str], Integers]:
    """The nodes and the ends of the edges in Matrix Market. A stored zero is an edge too."""
    import scipy

    data = f"%%MatrixMarket{text.lstrip().lstrip('%')[12:]}\n".encode()
    with parsing(name, "cannot be read as a network"):
        rows, columns, entries, *_, symmetry = scipy.io.mminfo(BytesIO(data))
        within("it", rows, MOST_NODES, "nodes")
        within("it", entries, files.MOST_ROWS, "entries")
        if rows != columns:
            raise ValueError(f"it is {rows:,} by {columns:,}, and not square")
        ends = np.array(scipy.sparse.coo_array(scipy.io.mmread(BytesIO(data))).coords, np.int64)
    once = (ends[0] >= ends[1]) | (symmetry == "general")
    return [str(node + 1) for node in range(rows)], ends[:, once]
