from collections import Counter

import networkx as nx
import numpy as np
import pytest

from skdeepmap import as_graphs
from skdeepmap.vertex_features import SubtreeFeatures
from tests.helpers import labelled, random_graphs
from tests.vertex_features.counts import gram, named_rows


def unfolding(graph, vertex, depth, edge_labels):
    """The WL label written out in full, with no hashing."""
    if depth == 0:
        return graph.nodes[vertex]["label"]
    around = Counter(
        (data["label"] if edge_labels else None, unfolding(graph, other, depth - 1, edge_labels))
        for other, data in graph[vertex].items()
    )
    return unfolding(graph, vertex, depth - 1, edge_labels), frozenset(around.items())


@pytest.mark.parametrize("n_iter", [1, 3, 5])
def test_sums_give_grakels_kernel_on_mutag_exactly(mutag, n_iter):
    grakel = pytest.importorskip("grakel")
    X, _ = mutag
    expected = grakel.WeisfeilerLehman(n_iter=n_iter).fit_transform(X.to_grakel())
    np.testing.assert_array_equal(gram(SubtreeFeatures(n_iter), X), expected)


@pytest.mark.parametrize("edge_labels", [False, True])
def test_vertices_share_a_column_just_when_their_unfoldings_are_equal(edge_labels):
    graphs = random_graphs(25, density=0.25, n_labels=2)
    for graph in graphs:
        nx.set_edge_attributes(graph, {edge: sum(edge) % 2 for edge in graph.edges}, "label")
    matrix = SubtreeFeatures(3, edge_labels=edge_labels).fit_transform(graphs)
    assert (matrix.data == 1).all()
    for depth, columns in enumerate(matrix.indices.reshape(-1, 4).T):
        trees = [unfolding(graph, v, depth, edge_labels) for graph in graphs for v in graph]
        assert len(set(zip(trees, columns, strict=True))) == len(set(trees)) == len(set(columns))


def test_iterations_share_no_column_even_for_an_isolated_vertex():
    features = SubtreeFeatures(3)
    assert features.fit_transform([nx.empty_graph(1)]).toarray().tolist() == [[1, 1, 1, 1]]
    assert features.iteration_of(features.vocabulary_.keys).tolist() == [0, 1, 2, 3]


def test_no_iterations_count_the_labels_or_else_the_degrees():
    path = nx.path_graph(3)
    assert named_rows(SubtreeFeatures(0), [labelled(path, "HOH")])[1] == {"wl0:O": 1}
    assert named_rows(SubtreeFeatures(0), [path]) == [{"wl0:1": 1}, {"wl0:2": 1}, {"wl0:1": 1}]


def test_a_star_with_100_000_leaves_works_and_has_a_short_name():
    star = as_graphs([[(0, leaf) for leaf in range(1, 100_001)]])
    features = SubtreeFeatures(1)
    totals = features.fit_transform(star).sum(axis=0).A1
    names = [name.partition("#")[0] for name in features.get_feature_names_out()]
    assert dict(zip(names, totals, strict=True)) == {
        "wl0:1": 100_000,
        "wl0:100000": 1,
        "wl1:1(100000)": 100_000,
        "wl1:100000(1,1,1,1,+99996)": 1,
    }


def test_edge_labels_read_in_fit_are_needed_later():
    bare = [[(0, 1)], {0: "C", 1: "O"}]
    features = SubtreeFeatures(edge_labels=True).fit([[*bare, {(0, 1): "double"}]])
    with pytest.raises(ValueError, match="had edge labels"):
        features.transform([bare])
