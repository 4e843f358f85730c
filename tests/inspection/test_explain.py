from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from skdeepmap import DeepMapClassifier, DeepMapFeaturizer, DeepMapRegressor, as_graphs
from skdeepmap.datasets import make_motif_graphs
from skdeepmap.graphs import GraphConverter
from skdeepmap.inspection import explain
from tests.helpers import random_graphs

GRAPHS = as_graphs([*random_graphs(59), nx.Graph()])
CLASSES = np.array(list("abc"))[GRAPHS.edge_counts % 3]


def fitted(network, y, X=GRAPHS):
    network.set_params(max_epochs=5, random_state=0)
    return make_pipeline(DeepMapFeaturizer(), network).fit(X, y)


def assert_parts_add_up(why):
    def total(table):
        return np.bincount(table["graph"], table["contribution"], len(why.graphs))

    rest = why.graphs["score"] - why.graphs["baseline"] - total(why.descriptors)
    np.testing.assert_allclose(total(why.vertices), rest, atol=1e-5)
    np.testing.assert_allclose(total(why.patterns), rest, atol=1e-5)


@pytest.mark.parametrize("wide_weight", ["auto", 0, 1])
def test_parts_add_up_to_a_classs_logit_less_the_others(wide_weight):
    model = fitted(DeepMapClassifier(wide_weight=wide_weight), CLASSES)
    why, logits = explain(model, GRAPHS, target="b"), model.decision_function(GRAPHS)
    np.testing.assert_allclose(why.graphs["score"], logits @ [-0.5, 1, -0.5], atol=1e-9)
    assert_parts_add_up(why)
    assert explain(model, GRAPHS).graphs["target"].tolist() == model.predict(GRAPHS).tolist()


def test_a_regressors_parts_are_in_the_targets_units_with_its_descriptors():
    noise = np.random.default_rng(0).normal(size=(len(GRAPHS), 2))
    X = replace(GRAPHS, descriptors=noise)
    model = fitted(DeepMapRegressor(), np.c_[X.sizes, 100 + X.sizes + 5 * noise[:, 1]], X)
    why = explain(model, X, target=1)
    np.testing.assert_allclose(why.graphs["score"], model.predict(X)[:, 1])
    assert_parts_add_up(why)
    parts = why.descriptors.pivot(index="graph", columns="descriptor", values="contribution")
    assert np.corrcoef(parts[1], noise[:, 1])[0, 1] > 0.95
    assert parts[0].std() < parts[1].std() / 5


def test_the_networks_parts_equal_integrated_differences_of_its_scores():
    model = fitted(DeepMapClassifier(wide_weight=0, normalize=False), CLASSES)
    fields = model[0].transform(GRAPHS[0])

    def score(share, vertex, nudge):
        rows = np.full(GRAPHS.sizes[0], share)
        rows[vertex] += nudge
        scaled = fields.matrix.multiply(rows[:, None]).tocsr().astype(np.float32)
        return model[1].decision_function(replace(fields, matrix=scaled))[0] @ [1, -0.5, -0.5]

    shares = (np.arange(32) + 0.5) / 32
    expected = [
        np.mean([(score(s, vertex, 5e-4) - score(s, vertex, -5e-4)) / 1e-3 for s in shares])
        for vertex in range(GRAPHS.sizes[0])
    ]
    parts = explain(model, GRAPHS[0], target="a").vertices["contribution"]
    np.testing.assert_allclose(parts, expected, atol=0.03 * np.abs(expected).max())


def test_vertices_keep_their_ids_and_parts_whatever_their_order():
    model = make_pipeline(GraphConverter(), *fitted(DeepMapClassifier(), CLASSES))
    graph = nx.relabel_nodes(random_graphs(1, seed=3, density=0.5)[0], "v{}".format)
    backwards = nx.Graph()
    backwards.add_nodes_from(list(graph.nodes(data=True))[::-1])
    backwards.add_edges_from(graph.edges)
    table = explain(model, [graph, backwards]).vertices
    assert table["vertex"].tolist() == [*graph, *backwards]
    parts = table.pivot(index="vertex", columns="graph", values="contribution")
    np.testing.assert_allclose(parts[0], parts[1], atol=1e-6)


def test_planted_motifs_outrank_the_background():
    train, test = make_motif_graphs(300, random_state=0), make_motif_graphs(50, random_state=1)
    why = explain(fitted(DeepMapClassifier(), train.target, train.data), test.data)
    assert roc_auc_score(test.motif_mask, why.vertices["contribution"]) > 0.9


def test_mistakes_are_named():
    model = fitted(DeepMapClassifier(), CLASSES)
    with pytest.raises(ValueError, match="one of the classes"):
        explain(model, GRAPHS, target="z")
    with pytest.raises(TypeError, match="pipeline with a DeepMapFeaturizer"):
        explain(model[-1], GRAPHS)
    labels = np.c_[GRAPHS.sizes > 6, GRAPHS.edge_counts > 5]
    with pytest.raises(ValueError, match="a column of y, from 0 to 1"):
        explain(fitted(DeepMapClassifier(), labels), GRAPHS)


def test_the_display_colours_each_vertex_by_its_part():
    import matplotlib.pyplot as plt

    from skdeepmap.plotting import AttributionDisplay

    model = fitted(DeepMapClassifier(), CLASSES)
    display = AttributionDisplay.from_estimator(model, GRAPHS[0], target="c")
    parts = explain(model, GRAPHS[0], target="c").vertices["contribution"]
    np.testing.assert_allclose(display.vertices_.get_array(), parts)
    assert display.vertices_.norm(0) == 0.5
    plt.close(display.figure_)
