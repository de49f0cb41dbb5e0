import networkx as nx
import pandas as pd
import pytest

from schedbook.traces import read_network, read_weights

EDGES = [("1", "2"), ("1", "10"), ("2", "3")]
PAIRS = "10,1\n2,3\n1,2\n"
GML = """graph [ node [ id 0 label "Köln" ] node [ id 7 label "Bonn" ]
edge [ source 0 target 7 ] edge [ source 7 target 0 ] ]"""


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="net.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    "content",
    [
        PAIRS,
        "\ufeffSource,Target\n" + PAIRS,
        "Links, by hand\n\nkm;to;from\n5,5;10;1\n1;2;3\n2;1;2\n",
        "Links\n" + PAIRS,
        "sep=,\n" + PAIRS,
        "# Links from one router to another\n% three\n" + PAIRS.replace(",", "\t"),
        "10 1 {'km': 5, 'up': True}\n2 3 {}\n1 2 {}\n",
        "10 1 0.5\n2  3 0.5\n1 2 7\n",
        "1E+01,1.0\n２,3\n1,2\n",
        PAIRS + "2,1\n3,3\n",
        pytest.param("10 1 {}\n" * 5 + "1 2 {}\n2 3 {}\n" * 300, id="long"),
    ],
)
def test_a_saved_edge_list_reads_as_the_clean_one(saved, content):
    assert list(read_network(saved(content)).graph.edges) == EDGES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("left,right\n" + PAIRS, "no path joins 'left' to '1'.* a header"),
        (PAIRS + "7,8\n", "no path joins '7' to '1'.*largest_component=True$"),
        (PAIRS + "7,\n", "row 4, column 2: the cell is empty"),
        (PAIRS + "7\n", "row 4, column 2: the cell is empty"),
        (PAIRS + "#REF!,1\n", "row 4, column 1: '#REF!' marks a missing value"),
        (PAIRS + "1,NaN\n", "row 4, column 2: 'NaN' marks a missing value"),
        (PAIRS + "1,2\0\n", "row 4, column 2: .* control character"),
        ("1 2\n2 3 4\n", "not a list of edges.* differ in length"),
    ],
)
def test_a_bad_edge_is_named(saved, content, message):
    with pytest.raises(ValueError, match=message):
        read_network(saved(content))


def test_likely_slips_in_names_are_noted(saved):
    assert "'about 1' is taken as a node" in read_network(saved(PAIRS + "about 1,2")).notes[0]
    assert "'Ulm' and 'ulm'" in read_network(saved("Ulm,Bonn\nBonn,ulm")).notes[0]
    assert len(read_network(saved("Ko\u0308ln,Bonn\nKöln,Ulm")).graph) == 3


def test_every_format_gives_the_same_graph(saved, tmp_path):
    graph = nx.DiGraph([(10, 1), (2, 3), (1, 2)])
    nx.write_gml(graph, tmp_path / "net.GML")
    nx.write_graphml(graph, tmp_path / "net.graphml")
    for source in graph, nx.to_pandas_edgelist(graph), *tmp_path.iterdir():
        assert list(read_network(source).graph.edges) == EDGES


def test_gml_as_the_topology_zoo_writes_it(saved):
    network = read_network(saved(GML, "zoo.gml"))
    assert list(network.graph.edges) == [("Bonn", "Köln")]
    assert network.notes == ("Loops and repeated edges, which add no neighbour: 1.",)
    declared = GML.replace("graph [", "graph [ multigraph 1").replace("Köln", "Bonn")
    assert list(read_network(saved(declared, "zoo.gml")).graph.edges) == [("0", "7")]


@pytest.mark.parametrize("name", ["net.gml", "net.graphml"])
def test_damaged_markup_is_refused(saved, name):
    with pytest.raises(ValueError, match=f"{name} cannot be read as"):
        read_network(saved(GML[:-9], name))


@pytest.mark.parametrize(
    "content", ["2.5\n1\n", "2,5\n1\n", "Weight\n2,5\n\n1\n", "task,weight\na,2.5\nb,1\n"]
)
def test_weights(saved, content):
    assert read_weights(saved(content)).weight.tolist() == [2.5, 1]


def test_weights_must_lie_on_the_network(saved):
    tasks = pd.DataFrame({"weight": [1, 1], "node": [10, 4]})
    with pytest.raises(ValueError, match="row 1, column node: '4' is not a node"):
        read_weights(tasks, read_network(saved(PAIRS)))
