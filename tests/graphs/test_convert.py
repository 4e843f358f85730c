import copy
import pickle
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

from skdeepmap.graphs import GraphConverter, Schema, as_graphs
from tests.graphs.compare import assert_same, edges
from tests.helpers import labelled, random_graphs

EDGE = np.array([[0, 1], [1, 0]])


def every_form(graph):
    """Yield a networkx graph with labels and weights, numbered from 0, in each form."""
    labels, edge_labels = dict(graph.nodes(data="label")), nx.get_edge_attributes(graph, "label")
    weighted = list(graph.edges(data="weight"))
    matrix = nx.to_numpy_array(graph)
    yield from (graph, nx.DiGraph(graph), nx.MultiGraph(graph), nx.MultiDiGraph(graph))
    yield from (graph.subgraph(graph), nx.relabel_nodes(graph, lambda v: (str(-v), v)))
    for structure in (
        matrix,
        np.triu(matrix),
        matrix.tolist(),
        sp.csr_matrix(matrix),
        sp.coo_array(matrix),
        sp.dok_array(matrix),
        weighted,
        set(weighted),
        tuple(weighted),
        (edge for edge in weighted * 2),
        {(v, u): weight for u, v, weight in weighted},
        {u: {v: data["weight"] for v, data in row.items()} for u, row in graph.adjacency()},
    ):
        yield [structure, labels, edge_labels]


def rich_graph(seed):
    rng = np.random.default_rng(seed)
    (graph,) = random_graphs(1, seed, sizes=(1, 9))
    for *_, data in graph.edges(data=True):
        data.update(label=str(rng.choice(["x", "y"])), weight=float(rng.choice([1, 2.5])))
    return graph


@given(st.integers(0, 10**6))
def test_every_form_gives_the_same_graphs(seed):
    graph = rich_graph(seed)
    expected = as_graphs([graph])
    assert edges(expected, expected.edge_labels or np.empty(0)) == nx.get_edge_attributes(
        graph, "label"
    )
    for form in every_form(graph):
        assert_same(as_graphs([form]), expected)
    mixed = as_graphs(every_form(graph))
    assert_same(mixed, expected[[0] * len(mixed)])


@pytest.mark.parametrize("graph_format", ["adjacency", "dictionary", "all"])
def test_grakel_graph_objects_are_read_and_left_unchanged(graph_format):
    grakel = pytest.importorskip("grakel")
    graph = rich_graph(3)
    (parts,) = as_graphs([graph]).to_grakel()
    for structure in (parts[0], nx.to_numpy_array(graph)):
        given_graph = grakel.Graph(structure, *parts[1:], graph_format=graph_format)
        before = pickle.dumps(given_graph)
        assert_same(as_graphs([given_graph]), as_graphs([graph]))
        assert pickle.dumps(given_graph) == before


def test_every_container_gives_the_same_graphs():
    members = random_graphs(3)
    expected = as_graphs(members)
    array = np.fromiter(members, object)
    series = pd.Series(array, index=[9, 4, 0])
    triples = np.array(expected.to_grakel(), dtype=object)
    for X in (tuple(members), iter(members), array, array[:, None], series, series.to_frame()):
        assert_same(as_graphs(X), expected)
    for X in (triples, list(expected), np.asarray(expected), [expected[:2], members[2]]):
        assert_same(as_graphs(X), expected)
    assert as_graphs(expected) is expected
    assert as_graphs(np.stack([EDGE] * 3)).edge_counts.tolist() == [1, 1, 1]


def test_input_is_never_changed_or_shared():
    repeats = sp.coo_array(([1.0, 2.0], ([0, 0], [1, 1])), shape=(2, 2))
    rows, vectors = {0: [1]}, {0: np.ones(2), 1: np.ones(2)}
    descriptors = np.ones((2, 1))
    graphs = as_graphs([[repeats, vectors], [rows, vectors]], descriptors=descriptors)
    assert (repeats.nnz, rows) == (2, {0: [1]})
    descriptors[:] = vectors[0][:] = 5
    assert graphs.descriptors.max() == graphs.attributes.max() == 1
    assert graphs.weights.tolist() == [3, 3, 1, 1]


@pytest.mark.parametrize(
    "graph",
    [
        {0: [1], 1: []},
        {0: {1}},
        [(0, 1)],
        [[0, 1]],
        [[(0, 1)]],
        [(0, 1), (0, 1)],
        [(0, 1), (1, 0)],
        [(0, 1), (1, 1)],
        [(0, 1), (0, 1, 0)],
        [[0, 1], [1, 0]],
        [[(0, 1)], None, None],
        [{(0, 1)}, {}, {}],
        np.array([[7, 1], [0, 0]]),
        np.array([[False, True], [True, False]]),
        nx.DiGraph([(1, 0)]),
        nx.MultiGraph([(0, 1), (0, 1), (0, 0)]),
    ],
    ids=str,
)
def test_direction_repeats_and_loops_leave_one_plain_edge(graph):
    assert_same(as_graphs([graph]), as_graphs([EDGE]))


def test_parallel_edges_keep_the_largest_weight_and_all_labels():
    parallel = [(0, 1, {"label": "b", "weight": 2}), (1, 0, {"label": "a"}), (1, 1, {})]
    graphs = as_graphs([nx.MultiGraph(parallel), nx.DiGraph(parallel)])
    assert graphs.weights.tolist() == [2] * 4
    assert graphs.edge_labels.tolist() == [("a", "b")] * 4


def test_weight_zero_is_no_edge_unless_weights_are_left_out():
    forms = [nx.Graph([(0, 1, {"weight": 0})]), [(0, 1, 0)], {(0, 1): 0}, {0: {1: 0}}]
    assert as_graphs(forms).edge_counts.tolist() == [0] * 4
    assert as_graphs(forms, weight=None).edge_counts.tolist() == [1] * 4


@pytest.mark.parametrize("ids", [["a", "b", "c"], [(0, 0), (0, 1), (5, 5)], [-3, 70, 10**30]])
def test_any_ids_work_and_are_kept(ids):
    graphs = as_graphs([{(ids[0], ids[1]), (ids[1], ids[2])}, EDGE])
    assert_same(graphs[0], as_graphs([nx.path_graph(3)]))
    assert graphs.original_ids.tolist() == [*ids, 0, 1]


def test_a_vertex_only_in_the_labels_is_kept():
    assert as_graphs([[[(0, 1)], {0: "a", 1: "b", 9: "c"}]]).degrees.tolist() == [1, 1, 0]


def test_graphs_with_no_vertices_or_edges_keep_their_rows():
    empties = [nx.Graph(), [], {}, np.zeros((0, 0)), [set(), {}], [[]]]
    graphs = as_graphs([*empties, [[], {0: "a"}], [[(0, 1)], {0: "a", 1: "b"}, {(0, 1): "x"}]])
    assert graphs.sizes.tolist() == [0] * 6 + [1, 2]
    assert len(as_graphs([])) == 0


def test_without_labels_degrees_are_the_labels():
    graphs = as_graphs([nx.star_graph(100_000)])
    assert graphs.labels is None
    assert graphs.labels_or_degrees.tolist() == [100_000] + [1] * 100_000


def test_spellings_of_a_number_are_one_label():
    labels = [1, 1.0, np.int64(1), "1", ("C", 1.0), ("C", 1)]
    graphs = as_graphs([labelled(nx.path_graph(6), labels)])
    assert graphs.labels.tolist() == [1, 1, 1, "1", ("C", 1), ("C", 1)]
    assert len(set(graphs.labels.keys)) == 3


def partly(graph, **data):
    graph = nx.Graph(graph)
    graph.nodes[0].update(data)
    return graph


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ([[(0, 1)], {0: "a"}], "Vertex 1 has no label"),
        ([{0: [1], 2: []}, {0: "a", 1: "a"}], "Vertex 2 has no label"),
        ([[(0, 1)], {"0": "a", "1": "b"}], "Vertex 0 has no label"),
        ([EDGE, {1: "a", 2: "b"}], "Vertex 0 has no label"),
        ([EDGE, {0: "a", 1: "b", 2: "c"}], "label for 2"),
        ([EDGE, {0: "a", 1: None}], "not None"),
        ([EDGE, {0: 1, 1: np.nan}], "finite"),
        ([[(0, 1), (1, 2)], {}, {(0, 1): "x"}], r"Edge \(1, 2\) has no label"),
        ([EDGE, {}, {(0, 1): "x", (4, 5): "x"}], "not an edge"),
        (partly(nx.path_graph(2), label="a"), "Vertex 1 has no 'label'"),
        (partly(nx.path_graph(2), element="C"), "node_label='element'"),
        ([[0, 1], [1, 2]], "may be a matrix or 2 edges.*np.array"),
        ([[0, 1, 2], [1, 2, 2], [2, 3, 5]], "may be a matrix or 3 edges"),
        (((0, 1, 1), (1, 0, 1), (1, 1, 0)), "may be a matrix or 3 edges"),
        ([[0, 1, 0], [1, 0, 1]], "not square"),
        (np.ones((3, 2)), "must be square"),
        (sp.csr_array((2, 3)), "must be square"),
        (sp.coo_array((10**9, 10**9)), "limit"),
        (np.array([[np.nan, 1], [1, 0]]), "weights hold NaN"),
        ([(0, 1, np.inf)], "weights hold NaN"),
        ([(0, 1, "double")], "weights must be"),
        ([EDGE, {0: [1.0], 1: [np.nan]}], "attributes hold NaN"),
        ([EDGE, {0: [1.0], 1: [1.0, 2.0]}], "equal length"),
        ([(0, 1, 2, 3), (1, 2)], "An edge must be"),
    ],
)
def test_a_bad_graph_is_named_with_the_cause(graph, message):
    with pytest.raises((ValueError, TypeError), match=f"^Graph 2: .*{message}"):
        as_graphs([[], [], graph])


@pytest.mark.parametrize(
    ("second", "message"),
    [(EDGE, "Graph 1 has no vertex attributes"), ([[], {0: [1, 2]}], "Graph 1 has 2 vertex attr")],
)
def test_graphs_must_carry_the_same_data(second, message):
    with pytest.raises(ValueError, match=message):
        as_graphs([[[], {0: [1.5]}], second])
    with pytest.raises(ValueError, match="Graph 0 has no vertex labels"):
        as_graphs([EDGE, *random_graphs(1)])


@pytest.mark.parametrize(
    "graph",
    [
        nx.path_graph(3),
        EDGE,
        EDGE.tolist(),
        sp.csr_array(EDGE),
        "CCO",
        {0: [1]},
        {(0, 1)},
        [(0, 1), (1, 2)],
        [("a", "b"), ("b", "c")],
        [EDGE, {0: "a", 1: "b"}],
        [[(0, 1)], {0: 1, 1: 2}, {(0, 1): 1}],
    ],
    ids=str,
)
def test_one_graph_must_be_wrapped_in_a_list(graph):
    with pytest.raises((ValueError, TypeError), match="wrap it in a list"):
        as_graphs(graph)


def water(mass=18.0):
    graph = nx.Graph([("h", "o", {"bond": 1, "length": 0.96})], mass=mass, dipole=[1.8, 0])
    graph.nodes["h"].update(element="H", charge=0, position=[0.0, 1.0], radius=0.3)
    graph.nodes["o"].update(element="O", charge=-1, position=[2.0, 3.0], radius=0.7)
    return graph


KEYS = {
    "node_label": ["element", "charge"],
    "edge_label": "bond",
    "node_attributes": ["position", "radius"],
    "edge_attributes": "length",
    "weight": "length",
    "descriptors": ["mass", "dipole"],
}


def test_keys_name_the_data():
    graphs = as_graphs([water()], **KEYS)
    assert graphs.labels.tolist() == [("H", 0), ("O", -1)]
    assert graphs.attributes.tolist() == [[0, 1, 0.3], [2, 3, 0.7]]
    assert (graphs.edge_labels.tolist(), graphs.weights.tolist()) == ([1, 1], [0.96, 0.96])
    assert graphs.descriptors.tolist() == [[18, 1.8, 0]]
    assert repr(graphs) == (
        "<Graphs: 1 graph, 2 vertices, 1 edge, 2 vertex labels, 1 edge label, "
        "3 vertex attributes, 1 edge attribute, 3 descriptors, weighted>"
    )
    assert as_graphs([water()], node_label=None).labels is None
    assert as_graphs(graphs, edge_label=None).edge_labels is None


@pytest.mark.parametrize("option", KEYS)
def test_a_named_key_must_be_there(option):
    with pytest.raises(ValueError, match=r"Graph 0: .* has no 'typo'"):
        as_graphs([water()], **KEYS | {option: "typo"})


def test_descriptors_may_be_an_array():
    for table in ([1, 2], np.array([[1], [2]]), pd.DataFrame({"mass": [1, 2]}), pd.Series([1, 2])):
        assert as_graphs([EDGE, EDGE], descriptors=table)[1].descriptors.tolist() == [[2]]
    for table, message in (([1], "1 rows"), ([1, np.nan], "Graph 1"), ("mass", "don't have")):
        with pytest.raises(ValueError, match=message):
            as_graphs([EDGE, EDGE], descriptors=table)


def test_exports_convert_back():
    graphs = as_graphs([water(), water(20)], **KEYS)
    back = as_graphs(graphs.to_networkx())
    assert_same(back, graphs)
    assert back.original_ids.tolist() == ["h", "o"] * 2
    lost = ["edge_attributes", "descriptors"]
    assert_same(as_graphs(graphs.to_grakel()), graphs, ignore=[*lost, "attributes"])
    assert_same(as_graphs(graphs.to_grakel(attributes=True)), graphs, ignore=[*lost, "labels"])


def test_the_converter_chooses_keys_inside_a_pipeline():
    X, y = [water(mass) for mass in (18, 20) * 4], [0, 1] * 4
    converter = clone(GraphConverter(**KEYS)).set_params(descriptors="mass")
    descriptors = FunctionTransformer(lambda graphs: graphs.descriptors)
    model = make_pipeline(converter, descriptors, DecisionTreeClassifier())
    assert cross_val_score(model, X, y, cv=2).tolist() == [1, 1]
    assert_same(copy.deepcopy(converter).transform(X), as_graphs(X, **converter.get_params()))
    with pytest.raises(TypeError, match="give an array to as_graphs"):
        GraphConverter(descriptors=[1, 2]).fit(X)


@pytest.mark.parametrize(
    ("fitted", "new", "message"),
    [("ab", "", "unlabelled"), ("", "ab", "were unlabelled"), ("ab", [1, 2], "None of these")],
)
def test_graphs_of_another_kind_than_in_fit_are_refused(fitted, new, message):
    fitted, new = (as_graphs([[EDGE, dict(enumerate(labels))]]) for labels in (fitted, new))
    with pytest.raises(ValueError, match=message):
        Schema.of(fitted).check(new)


def test_converting_imports_no_optional_library():
    code = (
        "import sys, skdeepmap, skdeepmap.datasets as d; skdeepmap.as_graphs([[(0, 1)]]); "
        "d.load_mutag(); print({'tensorflow', 'grakel', 'rdkit', 'torch'} & set(sys.modules))"
    )
    pytest.importorskip("grakel")
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_graph_is_named(missing):
    with pytest.raises(ValueError, match="Graph 1: It is missing"):
        as_graphs([nx.path_graph(2), missing])


def test_a_list_of_labels_after_two_edges_is_not_a_third_edge():
    graphs = as_graphs([[[(0, 1), (1, 2)], [5, 6, 7]]])
    assert (edges(graphs), graphs.labels.tolist()) == ({(0, 1), (1, 2)}, [5, 6, 7])


def test_an_edge_key_is_not_ignored_in_a_form_without_keys():
    with pytest.raises(ValueError, match="edge_label names"):
        as_graphs([np.ones((2, 2))], edge_label="bond")
