from collections import Counter

import networkx as nx
import numpy as np

from skdeepmap import as_graphs
from skdeepmap.vertex_features import DegreeFeatures, EdgeFeatures
from tests.helpers import random_graphs
from tests.vertex_features.counts import named_rows


def with_edge_labels(graphs):
    random = np.random.default_rng(0)
    for graph in graphs:
        labels = {edge: "xyz"[random.integers(3)] for edge in graph.edges}
        nx.set_edge_attributes(graph, labels, "label")
    return graphs


def test_edge_counts_match_a_walk_over_each_vertexs_edges():
    graphs = with_edge_labels(random_graphs(20, density=0.6))
    expected = [
        Counter(
            f"edge:{graph.nodes[vertex]['label']}[{data['label']}]{graph.nodes[other]['label']}"
            for other, data in graph[vertex].items()
        )
        for graph in graphs
        for vertex in graph
    ]
    assert named_rows(EdgeFeatures(), as_graphs(graphs)) == expected


def test_graphs_without_edge_labels_get_no_edge_columns():
    features = EdgeFeatures().fit(random_graphs(5))
    assert features.transform(with_edge_labels(random_graphs(5))).shape[1] == 0
    assert len(features.get_feature_names_out()) == 0


def test_degrees_match_networkx():
    graphs = random_graphs(10)
    expected = [{f"degree:{degree}": 1} for graph in graphs for _, degree in graph.degree]
    assert named_rows(DegreeFeatures(), as_graphs(graphs)) == expected
