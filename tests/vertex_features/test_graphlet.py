from collections import Counter
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from skdeepmap import as_graphs
from skdeepmap.vertex_features import GraphletFeatures
from tests.helpers import labelled, random_graphs
from tests.vertex_features.counts import named_rows


@cache
def shapes(k):
    """Every connected graph on k vertices, by the name that it gets when counted alone."""
    connected = [g for g in nx.graph_atlas_g()[1:53] if len(g) == k and nx.is_connected(g)]
    rows = named_rows(GraphletFeatures(k, None), connected)[::k]
    return {name: graph for (name,), graph in zip(rows, connected, strict=True)}


def brute_force(graph, k):
    rows = {vertex: Counter() for vertex in graph}
    for members in combinations(graph, k):
        if nx.is_connected(part := graph.subgraph(members).copy()):
            name = next(name for name, shape in shapes(k).items() if nx.is_isomorphic(part, shape))
            for member in members:
                rows[member][name] += 1 / k
    return rows.values()


@pytest.fixture(scope="module")
def uneven():
    """A hub, a clique and a tail, so that the orders of growth differ widely in probability."""
    graph = nx.lollipop_graph(5, 3)
    graph.add_edges_from([(8, 0), (8, 1), (8, 6), (8, 9), (8, 10), (8, 11), (9, 10)])
    return as_graphs([graph])


@pytest.mark.parametrize(("k", "n_shapes"), [(3, 2), (4, 6), (5, 21)])
def test_each_shape_has_its_own_name(k, n_shapes):
    assert len(shapes(k)) == n_shapes


@pytest.mark.parametrize(
    ("name", "graph"),
    [
        ("graphlet4:diamond", nx.diamond_graph()),
        ("graphlet4:star", nx.star_graph(3)),
        ("graphlet5:bull", nx.bull_graph()),
        ("graphlet5:house", nx.house_graph()),
        ("graphlet5:biclique", nx.complete_bipartite_graph(2, 3)),
        ("graphlet5:tadpole", nx.tadpole_graph(3, 2)),
        ("graphlet5:lollipop", nx.lollipop_graph(4, 1)),
        ("graphlet5:wheel", nx.wheel_graph(5)),
    ],
)
def test_names_are_the_usual_ones(name, graph):
    assert nx.is_isomorphic(shapes(len(graph))[name], graph)


@pytest.mark.parametrize("k", [3, 4, 5])
def test_exact_counts_match_brute_force(k):
    graphs = [*random_graphs(6, sizes=(2, 10)), *random_graphs(3, sizes=(7, 9), density=0.7)]
    expected = [pytest.approx(row) for graph in graphs for row in brute_force(graph, k)]
    assert named_rows(GraphletFeatures(k, None), graphs) == expected


@pytest.mark.parametrize("k", [3, 4, 5])
def test_sampled_counts_converge_to_the_exact_ones(uneven, k):
    exact = GraphletFeatures(k, None).fit_transform(uneven).toarray()
    sampled = GraphletFeatures(k, 400_000, random_state=0).fit_transform(uneven).toarray()
    np.testing.assert_allclose(sampled, exact, rtol=0.1)
    np.testing.assert_allclose(sampled.sum(axis=0), exact.sum(axis=0), rtol=0.02)


@pytest.mark.parametrize("k", [3, 4, 5])
def test_even_one_sample_is_unbiased(uneven, k):
    exact = GraphletFeatures(k, None).fit(uneven)
    draws = np.array(
        [
            exact.vocabulary_.encode(
                GraphletFeatures(k, 1, random_state=seed)
                .prepare(uneven)
                .count(uneven, by_graph=True)
            ).toarray()[0]
            for seed in range(500)
        ]
    )
    error = np.abs(draws.mean(axis=0) - exact.transform(uneven).sum(axis=0).A1)
    assert (error < 4 * draws.std(axis=0) / np.sqrt(len(draws))).all()


def test_sampling_repeats_from_random_state(uneven):
    first, again, other = (GraphletFeatures(random_state=seed) for seed in (1, 1, 2))
    assert named_rows(first, uneven) == named_rows(again, uneven) != named_rows(other, uneven)


def test_normalised_rows_sum_to_one_unless_the_component_is_too_small():
    graph = nx.disjoint_union(nx.wheel_graph(7), nx.path_graph(4))
    matrix = GraphletFeatures(normalize=True, random_state=0).fit_transform([graph])
    np.testing.assert_allclose(matrix.sum(axis=1).A1, [1] * 7 + [0] * 4, rtol=1e-6)


def test_labels_are_not_read():
    graph = nx.wheel_graph(6)
    features = GraphletFeatures(4, None).fit([labelled(graph, "CCCNNO")])
    assert (features.transform([graph]) != features.fit_transform([graph])).nnz == 0


def test_exact_counting_refuses_a_huge_star_that_sampling_counts():
    graphs = as_graphs([[(0, 1)], [(0, leaf) for leaf in range(1, 100_001)]])
    with pytest.raises(ValueError, match=r"Graph 1 has about 5e\+09 .*limit.*n_samples=20"):
        GraphletFeatures(3, None).fit(graphs)
    total = GraphletFeatures(3, 2, random_state=0).fit_transform(graphs).astype(float).sum()
    assert total == pytest.approx(100_000 * 99_999 / 2, rel=1e-4)
