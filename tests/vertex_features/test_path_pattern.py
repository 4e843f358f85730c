import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from skdeepmap import as_graphs
from skdeepmap.vertex_features import PathPatternFeatures
from tests.helpers import labelled, random_graphs

TIED = {
    "cycle": nx.cycle_graph(6),
    "grid": nx.grid_2d_graph(4, 4),
    "cube": nx.hypercube_graph(4),
    "regular without symmetry": nx.frucht_graph(),
    "twins": nx.complete_multipartite_graph(2, 3, 3),
    "cliques": nx.barbell_graph(4, 2),
    "unequal rings": nx.disjoint_union_all(map(nx.cycle_graph, (3, 3, 6, 6, 4))),
    "regular": nx.random_regular_graph(3, 20, seed=0),
}


@pytest.mark.parametrize("n_labels", [1, 2])
@pytest.mark.parametrize("name", TIED)
def test_renumbering_only_reorders_the_rows(name, n_labels):
    adjacency = nx.to_numpy_array(TIED[name])
    labels = np.arange(len(adjacency)) % n_labels
    features = PathPatternFeatures(label_depth=3)
    expected = features.fit_transform([[adjacency, dict(enumerate(labels))]]).toarray()
    for seed in range(5):
        order = np.random.default_rng(seed).permutation(len(labels))
        shuffled = [adjacency[np.ix_(order, order)], dict(enumerate(labels[order]))]
        assert_array_equal(features.transform([shuffled]).toarray(), expected[order])


def test_each_level_counts_the_vertices_within_reach():
    graphs = random_graphs(10)
    rows = PathPatternFeatures(path_depth=2, label_depth=1).fit_transform(graphs)
    reached = [len(nx.ego_graph(graph, vertex, 2)) for graph in graphs for vertex in graph]
    assert rows.dtype == np.float32
    assert_array_equal(rows.toarray().sum(axis=1), 2 * np.array(reached))


def test_rows_do_not_depend_on_the_batch_or_on_chunks(monkeypatch):
    graphs = as_graphs([labelled(nx.wheel_graph(5), [2, "C", (1, "a"), 0.5, 2]), *random_graphs(6)])
    features = PathPatternFeatures()
    together = features.fit_transform(graphs).toarray()
    assert_array_equal(np.vstack([features.transform(g).toarray() for g in graphs]), together)
    monkeypatch.setattr("skdeepmap.vertex_features.path_pattern._PATHS_AT_ONCE", 50)
    assert_array_equal(features.transform(graphs).toarray(), together)


def test_names_are_distinct_and_tiny_graphs_keep_their_rows():
    features = PathPatternFeatures(np.int64(3), np.int64(1))
    rows = features.fit_transform([nx.Graph(), nx.empty_graph(2), nx.path_graph(4)])
    assert rows.shape == (6, len(set(features.get_feature_names_out())))
    assert features.transform([nx.Graph()]).shape == (0, rows.shape[1])


def test_a_large_star_works_and_a_huge_one_is_refused():
    assert (
        PathPatternFeatures().fit_transform([nx.star_graph(9_000)]).sum(dtype=float) == 3 * 9001**2
    )
    with pytest.raises(ValueError, match=r"Graph 0 has 10,001 vertices .* past the limit"):
        PathPatternFeatures().fit([nx.star_graph(10_000)])
