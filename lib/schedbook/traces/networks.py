"""Networks, from a file, a DataFrame or a graph, and the tasks to be balanced."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from schedbook._core.inputs import Floats, flag
from schedbook._core.messages import option, quoted, setting, within
from schedbook.traces.edges import edge_table
from schedbook.traces.layouts import table_of
from schedbook.traces.numerals import amounts, decimal_mark
from schedbook.traces.options import options_of
from schedbook.traces.tables import as_text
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

    from schedbook.traces.graphs import MOST_NODES, graph_in

    told, notes = options_of(options, ["columns", "skip_bad_rows"]), list[str]()
    name = "the graph" if isinstance(source, nx.Graph) else name_of(source)
    parsed = graph_in(source) if isinstance(source, str | PathLike) else source
    if listed := not isinstance(parsed, nx.Graph):
        table = edge_table(source, told)
        cells = np.array([*table.columns.values()], object)[:, table.kept()].tolist()
        names = {cell: node_name(cell) for cell in dict.fromkeys(cells[0] + cells[1])}
        edges = zip(*cells, strict=True)
        notes += table.notes + _likely_slips({*names.values()})
    else:
        names, edges = _names(name, parsed), parsed.edges()
        if parsed.is_directed():
            notes.append("The edges have directions, which are ignored.")
        if given := [option(key) for key, value in options.items() if value]:
            notes.append(f"{given[0]} has no effect on {name}, which is not a list of edges.")
    if not (nodes := [*dict.fromkeys(names.values())]):
        raise ValueError(f"{name} has no nodes")
    within(name, len(nodes), MOST_NODES, "nodes")
    graph = nx.empty_graph(sorted(nodes, key=lambda n: (len(n) if n.isdigit() else np.inf, n)))
    graph.add_edges_from(_in_order([*graph], (names[end] for edge in edges for end in edge), notes))
    largest = max(nx.connected_components(graph), key=len)
    outside = [node for node in nodes if node not in largest]
    if flag("largest_component", largest_component):
        graph.remove_nodes_from(outside)
        notes.append(f"Nodes outside the largest component, left out: {len(outside):,}.")
    elif outside:
        gap = f"no path joins {quoted(outside[0])} to {quoted(min(largest))}"
        size = f"{len(largest):,} of {len(graph):,} nodes"
        advice = f"To keep the largest part, {size}, {setting('largest_component', True)}"
        if listed and 2 * len(largest) < len(graph):  # As when links are numbered.
            other = setting("columns", {"source": "HEADER", "target": "HEADER"})
            advice = f"The largest part has only {size}. If other columns hold the ends, {other}"
        if listed and outside[0] == nodes[0]:
            advice = f"If the first row is a header, name its columns source and target. {advice}"
        raise ValueError(f"{name} is not connected: {gap}. {advice}")
    return Network(graph, tuple(notes))


def read_weights(source: Source, network: Network | None = None, **options: Any) -> Weights:
    """Read the column weight and optionally node, which must be in `network`, or bare numbers."""
    table = table_of(
        source, ["weight"], options_of(options, ["columns", "skip_bad_rows", "decimal"])
    )
    table.choose(["weight"], ["node"])
    mark = decimal_mark(table, [column := table.single("weight")])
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


def _names(name: str, graph: nx.Graph) -> dict[Any, str]:
    names = {node: node_name(label) for node, label in graph.nodes(data="label", default="")}
    if len({*names.values()} - {""}) < len(graph):
        names = {node: node_name(node) for node in graph}
    if len({*names.values()}) < len(graph):
        raise ValueError(f"{name} has two nodes whose names are the same as text")
    return names


def _likely_slips(nodes: set[str]) -> list[str]:
    """Any text may name a node, so a slip of the hand makes a new one."""
    words, notes, first = sorted(node for node in nodes if not node.isdigit()), [], dict[str, str]()
    if 0 < 4 * len(words) <= len(nodes):
        notes.append(f"Most nodes are numbers, but {quoted(words[0])} is taken as a node too.")
    for word in words:
        if (twin := first.setdefault(word.casefold(), word)) != word:
            return [*notes, f"{quoted(twin)} and {quoted(word)} are taken as different nodes."]
    return notes


def _in_order(nodes: list[str], ends: Iterable[str], notes: list[str]) -> Iterable[Any]:
    """Each edge once, in the order of the nodes. `ends` holds them two by two."""
    low, high = np.sort(pd.Index(nodes, object).get_indexer([*ends]).reshape(-1, 2)).T
    codes = np.unique((low * len(nodes) + high)[low != high])
    if spare := len(low) - len(codes):
        notes.append(f"Loops and repeated edges, which add no neighbour: {spare:,}.")
    return zip(*np.array(nodes, object)[[*np.divmod(codes, len(nodes))]], strict=True)
