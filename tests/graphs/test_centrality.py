from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from skdeepmap import as_graphs
from skdeepmap.datasets import load_tu
from skdeepmap.graphs.centrality import eigenvector_centrality
from tests.helpers import benchmark_file, random_graphs, renumbered

CONNECTED = {
    "edge": nx.path_graph(2),
    "path of 17": nx.path_graph(17),
    "path of 200": nx.path_graph(200),
    "cycle": nx.cycle_graph(6),
    "clique": nx.complete_graph(9),
    "star": nx.star_graph(40),
    "tree": nx.random_labeled_tree(80, seed=0),
    "bipartite": nx.Graph(nx.complete_bipartite_graph(3, 7).edges),
    "grid": nx.grid_2d_graph(7, 9),
    "barbell": nx.barbell_graph(6, 5),
    "hubs": nx.barabasi_albert_graph(150, 2, seed=0),
}
OTHERS = {
    "path of 5,000": nx.path_graph(5_000),
    "equal components": nx.disjoint_union(nx.bull_graph(), nx.bull_graph()),
    "salt": nx.disjoint_union_all([nx.empty_graph(2), nx.house_graph(), nx.path_graph(4)]),
    "edgeless": nx.empty_graph(3),
}


def dense_solution(graph):
    return np.abs(np.linalg.eigh(nx.to_numpy_array(graph))[1][:, -1])


def centrality_of(*graphs):
    return eigenvector_centrality(as_graphs(graphs))


def assert_numbering_changes_no_bit(graphs):
    expected = eigenvector_centrality(graphs)
    assert np.isfinite(expected).all()
    shuffled = renumbered(replace(graphs, vertex_ids=np.arange(graphs.n_vertices)))
    np.testing.assert_array_equal(eigenvector_centrality(shuffled), expected[shuffled.vertex_ids])


@pytest.mark.parametrize("name", CONNECTED)
def test_connected_graphs_match_a_dense_eigensolver(name):
    graph = CONNECTED[name]
    np.testing.assert_allclose(centrality_of(graph), dense_solution(graph), atol=1e-6)


def test_mutag_matches_a_dense_eigensolver(mutag):
    expected = np.concatenate([dense_solution(graph) for graph in mutag[0].to_networkx()])
    np.testing.assert_allclose(eigenvector_centrality(mutag[0]), expected, atol=1e-7)


def test_each_component_has_its_own_eigenvector_scaled_by_its_share():
    parts = nx.house_graph(), nx.path_graph(4), nx.empty_graph(1)
    shares = np.array([5 + 6, 4 + 3, 1]) / 19
    expected = [np.sqrt(s) * dense_solution(part) for s, part in zip(shares, parts, strict=True)]
    found = centrality_of(nx.disjoint_union_all(parts))
    np.testing.assert_allclose(found, np.concatenate(expected), atol=1e-8)


@pytest.mark.parametrize("name", [*CONNECTED, *OTHERS])
def test_renumbering_changes_no_bit(name):
    assert_numbering_changes_no_bit(as_graphs([(CONNECTED | OTHERS)[name]] * 3))


@pytest.mark.parametrize("name", ["NCI1", "DD", "IMDB-BINARY"])
def test_renumbering_changes_no_bit_on_real_graphs(name):
    assert_numbering_changes_no_bit(load_tu(benchmark_file(f"tu/{name}.zip")).data)


def test_symmetric_vertices_tie_exactly():
    assert len(set(centrality_of(nx.cycle_graph(6)))) == 1
    np.testing.assert_array_equal(*np.split(centrality_of(OTHERS["equal components"]), 2))
    for n in (17, 5_000):
        values = centrality_of(nx.path_graph(n))
        np.testing.assert_array_equal(values, values[::-1])
        assert values[0] < values[1] < values[n // 2]


def test_a_graph_gets_the_same_bits_in_any_batch():
    graphs = [nx.empty_graph(0), *random_graphs(20), nx.empty_graph(0)]
    alone = np.concatenate([centrality_of(graph) for graph in graphs])
    np.testing.assert_array_equal(centrality_of(*graphs), alone)


def test_a_star_with_100_000_leaves():
    values = centrality_of([(0, leaf) for leaf in range(1, 100_001)])
    np.testing.assert_allclose(values, np.sqrt([0.5] + [0.5 / 100_000] * 100_000), rtol=1e-6)
