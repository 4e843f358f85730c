from collections import Counter

import networkx as nx
import numpy as np
import pytest

from skdeepmap import as_graphs
from skdeepmap.vertex_features import ShortestPathFeatures
from tests.helpers import labelled, random_graphs
from tests.vertex_features.counts import gram, named_rows


def triples(graph, source, cutoff):
    label = nx.get_node_attributes(graph, "label")
    distances = nx.single_source_shortest_path_length(graph, source, cutoff)
    return Counter(f"sp:{label[source]}-{d}-{label[other]}" for other, d in distances.items() if d)


def test_sums_give_grakels_kernel_on_mutag_exactly(mutag):
    grakel = pytest.importorskip("grakel")
    X, _ = mutag
    expected = grakel.ShortestPath().fit_transform(X.to_grakel())
    np.testing.assert_array_equal(gram(ShortestPathFeatures(), X), expected)


@pytest.mark.parametrize("max_distance", [None, 1, 2])
@pytest.mark.parametrize("density", [0.15, 0.8])
def test_rows_match_networkx(max_distance, density):
    graphs = random_graphs(20, sizes=(1, 14), density=density)
    expected = [triples(graph, vertex, max_distance) for graph in graphs for vertex in graph]
    assert named_rows(ShortestPathFeatures(max_distance=max_distance), graphs) == expected


@pytest.mark.parametrize("max_steps", [1, 6, 15])
def test_max_steps_keeps_the_whole_rings_that_it_pays_for(max_steps):
    def last_ring(graph, source):
        scanned = np.cumsum([sum(map(graph.degree, r)) for r in nx.bfs_layers(graph, [source])])
        return max(1, np.count_nonzero(scanned <= max_steps))

    graphs = random_graphs(20, sizes=(5, 16), density=0.2)
    expected = [triples(graph, v, last_ring(graph, v)) for graph in graphs for v in graph]
    assert named_rows(ShortestPathFeatures(max_steps=max_steps), graphs) == expected


def test_distances_are_hops_whatever_the_weights():
    rows = named_rows(
        ShortestPathFeatures(), [[[(0, 1, 5.0), (1, 2, 0.5)], dict(enumerate("ABC"))]]
    )
    assert rows[0] == {"sp:A-1-B": 1, "sp:A-2-C": 1}


def test_a_huge_graph_is_refused_and_the_advice_works():
    graphs = as_graphs([[(0, 1)], [(0, leaf) for leaf in range(1, 100_001)]])
    with pytest.raises(ValueError, match=r"Graph 1 has 100,001 vertices.*limit.*max_steps=1000"):
        ShortestPathFeatures().fit(graphs)
    with pytest.raises(ValueError, match="limit"):
        ShortestPathFeatures().fit(graphs[0]).transform(graphs)
    assert ShortestPathFeatures(max_steps=1000).fit_transform(graphs).sum() == 200_002


def test_a_long_path_has_every_distance():
    features = ShortestPathFeatures()
    assert features.fit_transform([labelled(nx.path_graph(300), "C" * 300)]).sum() == 300 * 299
    assert set(features.get_feature_names_out()) == {f"sp:C-{d}-C" for d in range(1, 300)}
