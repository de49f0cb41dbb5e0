"""Networks, from a file, a DataFrame or a graph, and the tasks to be balanced."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from schedbook._core.inputs import Floats, Integers, flag
from schedbook._core.messages import option, quoted, setting, within
from schedbook.traces import text as files
from schedbook.traces.edges import edges_in_frame, edges_in_text
from schedbook.traces.graphs import MOST_NODES, graph_in, matrix_in
from schedbook.traces.layouts import Layout, Wanted, options_of
from schedbook.traces.numerals import amounts, decimal_mark, is_numeral
from schedbook.traces.tables import as_text, table_of
from schedbook.traces.text import Source, name_of

if TYPE_CHECKING:  # Only one model needs NetworkX, and it is slow to import.
    import networkx as nx

_FLOAT = re.compile(r"\d+\.0+|\d(\.\d+)?[eE]\+0\d")  # Not 1E+12, which has lost digits.


@dataclass(frozen=True, eq=False)
class Network:
    """A connected, simple `graph` whose nodes are names, with `notes` on how it was read."""

    graph: nx.Graph
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Weights:
    """Each task's weight, the `node` on which it starts if one is given, and `notes`."""

    weight: Floats
    node: list[str] | None = None
    notes: tuple[str, ...] = ()


def read_network(
    source: Source | nx.Graph, *, largest_component: bool = False, **options: Any
) -> Network:
    """Read GML, GraphML, Matrix Market, Pajek, an edge list, a DataFrame of edges, or a graph.

    Nodes are known by their labels if all differ, and otherwise by their ids. Nodes and edges are
    put in order of name, so one seed gives one result however the file is ordered.
    """
    import networkx as nx

    told, notes, table = options_of(options, ["columns", "skip_bad_rows"]), list[str](), None
    name = "the graph" if isinstance(source, nx.Graph) else name_of(source)
    if isinstance(source, pd.DataFrame):
        table = edges_in_frame(source, told)
    elif isinstance(source, nx.Graph):
        nodes, ends = _from_graph(name, source, notes)
    elif (parsed := graph_in(source)) is not None:
        nodes, ends = _from_graph(name, parsed, notes)
    elif re.match(r"\s*%+MatrixMarket", text := files.read_text(source, notes), re.IGNORECASE):
        nodes, ends = matrix_in(name, text)
    else:
        table = edges_in_text(name, text, told)
    if table is not None:
        cells = np.array(list(table.columns.values()), object)[:, table.kept()]
        codes, written = pd.factorize(cells.ravel())
        nodes = [cell if cell.isascii() and cell.isdigit() else node_name(cell) for cell in written]
        ends = codes.reshape(2, -1)
        within(name, len(set(nodes)), MOST_NODES, "nodes")
        notes += table.notes + _likely_slips(set(nodes))
    elif given := [option(key) for key, value in options.items() if value]:
        notes.append(f"{given[0]} has no effect on {name}, which is not a list of edges.")
    graph = _simple(name, nodes, ends, notes)
    largest = max(nx.connected_components(graph), key=len)
    outside = [node for node in dict.fromkeys(nodes) if node not in largest]
    if flag("largest_component", largest_component):
        graph.remove_nodes_from(outside)
        notes.append(f"Nodes outside the largest component, left out: {len(outside):,}.")
    elif outside:
        gap = f"no path joins {quoted(outside[0])} to {quoted(min(largest))}"
        size = f"{len(largest):,} of {len(graph):,} nodes"
        advice = f"To keep the largest part, {size}, {setting('largest_component', True)}"
        if table is not None and 2 * len(largest) < len(graph):  # As when links are numbered.
            other = setting("columns", {"source": "HEADER", "target": "HEADER"})
            advice = f"The largest part has only {size}. If other columns hold the ends, {other}"
        if table is not None and outside[0] == nodes[0]:
            advice = f"If the first row is a header, name its columns source and target. {advice}"
        raise ValueError(f"{name} is not connected: {gap}. {advice}")
    return Network(graph, tuple(notes))


def read_weights(source: Source, network: Network | None = None, **options: Any) -> Weights:
    """Read the column weight and optionally node, which must be in `network`, or bare numbers."""

    def bare(text: str) -> Layout | None:
        first = text.lstrip().partition("\n")[0].strip(' "')
        alone = is_numeral(first) and not told.columns
        return Layout("\t", ["weight"], 0, headed=False) if alone else None

    told = options_of(options, ["columns", "skip_bad_rows", "decimal"])
    table = table_of(source, Wanted(["weight"], ["node"], told), bare)
    mark = decimal_mark(table, [column := table.single("weight")], told.decimal)
    weight, nodes = amounts(table, column, mark, positive=True), None
    if "node" in table.sources:
        nodes = [node_name(cell) for cell in as_text(table.columns[table.single("node")])]
        absent = [not node or (network is not None and node not in network.graph) for node in nodes]
        table.forbid(table.single("node"), absent, "is not a node of the network")
    kept = np.flatnonzero(table.kept())
    return Weights(weight[kept], nodes and [nodes[place] for place in kept], tuple(table.notes))


def node_name(node: object) -> str:
    """A node's name as text. A spreadsheet may have written 12 as 12.0 or 1.2E+01."""
    name = unicodedata.normalize("NFKC", str(node)).strip()
    whole = not name.isdigit() and _FLOAT.fullmatch(name) and Decimal(name) == int(Decimal(name))
    return str(int(Decimal(name))) if whole else name


def _from_graph(name: str, graph: nx.Graph, notes: list[str]) -> tuple[list[str], Integers]:
    within(name, len(graph), MOST_NODES, "nodes")
    labels = [node_name(label) for _, label in graph.nodes(data="label", default="")]
    if "" in labels or len(set(labels)) < len(graph):
        labels = [node_name(node) for node in graph]
    if len(set(labels)) < len(graph):
        raise ValueError(f"{name} has two nodes whose names are the same as text")
    notes += ["The edges have directions, which are ignored."] * graph.is_directed()
    number = {node: place for place, node in enumerate(graph)}
    pairs = [(number[one], number[other]) for one, other in graph.edges()]
    return labels, np.array(pairs, np.int64).reshape(-1, 2).T


def _likely_slips(nodes: set[str]) -> list[str]:
    """Any text may name a node, so a slip of the hand makes a new one."""
    words, notes, first = sorted(node for node in nodes if not node.isdigit()), [], dict[str, str]()
    if 0 < 4 * len(words) <= len(nodes):
        notes.append(f"Most nodes are numbers, but {quoted(words[0])} is taken as a node too.")
    for word in words:
        if (twin := first.setdefault(word.casefold(), word)) != word:
            return [*notes, f"{quoted(twin)} and {quoted(word)} are taken as different nodes."]
    return notes


def _simple(name: str, nodes: list[str], ends: Integers, notes: list[str]) -> nx.Graph:
    """Build the graph in order of name. `ends` has two rows, of places in `nodes`."""
    import networkx as nx

    if not nodes:
        raise ValueError(f"{name} has no nodes")
    names = sorted(set(nodes), key=lambda node: (len(node) if node.isdigit() else np.inf, node))
    low, high = np.sort(pd.Index(names, object).get_indexer(nodes)[ends], axis=0)
    codes = np.unique((low * len(names) + high)[low != high]).tolist()
    graph = nx.empty_graph(names)
    graph.add_edges_from((names[code // len(names)], names[code % len(names)]) for code in codes)
    if spare := len(low) - len(codes):
        notes.append(f"Loops and repeated edges, which add no neighbour: {spare:,}.")
    return graph
