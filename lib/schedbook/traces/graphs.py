"""Networks in the formats that NetworkX and SciPy read, and the signs of those that we do not."""

import re
from contextlib import suppress
from io import BytesIO
from xml.etree import ElementTree

import networkx as nx
import scipy

from schedbook._core.messages import parsing, within
from schedbook.traces import text as files
from schedbook.traces.edges import FORMATS

MOST_NODES, MOST_MARKUP_BYTES = 10**6, 50 * 10**6

# What a file's name ends in, and what a line near its top starts with.
_READ = {
    "GraphML": ("graphml|xml", r".*<graphml\b"),
    "GML": ("gml", r"graph\s*\["),
    "Pajek": ("paj", r"\*vertices\s"),
    "Matrix Market": ("mtx", r"%+MatrixMarket"),
}
_OTHERS = (
    "dot|gv|col|clq|graph|metis|adjlist|tgf|dl|gdf|gexf|json",
    r"<\?xml|[\[{]\s*[\[{\"]|.*\{\n|p (edge|col|sp) ",
)


def graph_in(path: files.File) -> nx.Graph | None:
    """The graph in a file, or None for a list of edges. Other formats that we know are refused."""
    name, data = files.name_of(path), files.read_bytes(path, files.MOST_BYTES)
    top = "" if ".xlsx" in name.lower() else data[:4000].decode("utf-8-sig", "replace")

    def fits(end: str, start: str) -> bool:
        named = re.search(rf"(?i)\.({end})(\.(gz|bz2|xz|zip))?$", name)
        return bool(named or re.search(rf"(?im)^[ \t]*({start})", top.replace("\r", "\n")))

    if not (kind := next((kind for kind in _READ if fits(*_READ[kind])), None)):
        if fits(*_OTHERS):
            raise ValueError(f"{name} is in a format that we do not read. {FORMATS}")
        return None
    if kind == "Matrix Market":
        return _from_matrix(name, files.read_text(path))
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
    """NetworkX would take comments and lists of neighbours for edges, and merge equal labels."""
    size = int(re.findall(r"(?i)\*vertices\s+(\d+)", text)[0])
    within("it", size, MOST_NODES, "nodes")
    if other := re.search(r"(?im)^\s*(\*(?!(network|vertices|edges|arcs|matrix)\b)\w+)", text):
        raise ValueError(f"we do not read its section {other[1]}")
    lines = [line for line in map(str.strip, text.split("\n")) if line[:1] not in "%"]
    with suppress(ValueError, StopIteration):
        if len(graph := nx.parse_pajek(lines)) == size:
            return graph
    raise ValueError(f"it must list {size:,} vertices with different labels, and join only those")


def _from_matrix(name: str, text: str) -> nx.Graph:
    """A stored zero is an edge too, and nodes count from 1."""
    data = f"%%MatrixMarket{text.lstrip().lstrip('%')[12:]}\n".encode()
    with parsing(name, "cannot be read as a network"):
        rows, columns, entries, *_ = scipy.io.mminfo(BytesIO(data))
        within("it", rows, MOST_NODES, "nodes")
        within("it", entries, files.MOST_ROWS, "entries")
        if rows != columns:
            raise ValueError(f"it is {rows:,} by {columns:,}, and not square")
        graph = nx.from_scipy_sparse_array(scipy.sparse.coo_array(scipy.io.mmread(BytesIO(data))))
    nx.set_node_attributes(graph, {node: node + 1 for node in graph}, "label")
    return graph
