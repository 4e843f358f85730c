from collections import Counter

import networkx as nx
import numpy as np
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score

from skdeepmap.datasets import make_motif_graphs
from tests.graphs.compare import assert_same


@pytest.fixture(scope="module")
def planted():
    return make_motif_graphs(random_state=0)


def wl_accuracy(planted, depth):
    hashes = (
        nx.weisfeiler_lehman_subgraph_hashes(g, node_attr="label", include_initial_labels=True)
        for g in planted.data.to_networkx()
    )
    counts = [Counter(row[depth] for row in rows.values()) for rows in hashes]
    features = DictVectorizer(sparse=False).fit_transform(counts)
    return cross_val_score(LogisticRegression(), features, planted.target).mean()


@pytest.mark.parametrize("n_classes", [2, 5])
def test_the_mask_marks_the_ring_of_the_class(n_classes):
    planted = make_motif_graphs(20, n_classes=n_classes, random_state=1)
    assert np.bincount(planted.target).tolist() == [20 // n_classes] * n_classes
    masks = planted.motif_mask.reshape(20, -1)
    for graph, mask, kind in zip(planted.data.to_networkx(), masks, planted.target, strict=True):
        vertex_of = {graph.nodes[vertex]["label"]: vertex for vertex in np.flatnonzero(mask)}
        ring = [vertex_of[label] for label in planted.motifs[kind]]
        assert len(ring) == mask.sum()
        assert nx.is_path(graph, [*ring, ring[0]])
    assert_same(planted.data, make_motif_graphs(20, n_classes=n_classes, random_state=1).data)


def test_neither_degree_nor_label_reveals_the_motif(planted):
    graphs = planted.data
    for score in (graphs.degrees, *(graphs.labels.codes == code for code in range(7))):
        assert roc_auc_score(planted.motif_mask, score) == pytest.approx(0.5, abs=0.02)


def test_the_class_is_in_neighbourhoods_and_not_in_label_counts(planted):
    assert wl_accuracy(planted, depth=0) < 0.58
    assert wl_accuracy(planted, depth=1) > 0.9
