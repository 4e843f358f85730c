"""Every network against its formula, with random weights so that no bias or average is idle."""

import pickle
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

from skdeepmap import as_graphs
from skdeepmap.gnn import (
    DCNNClassifier,
    DGCNNClassifier,
    GINClassifier,
    MessagePassingClassifier,
    PatchySanClassifier,
)
from skdeepmap.network.sparse_layer import convolve, gather
from tests.gnn import formulas
from tests.helpers import labelled, random_graphs, renumbered

SMALL = {"n_layers": 2, "width": 6}
NETWORKS = {
    "gin": (GINClassifier(**SMALL, learn_epsilon=True, dropout=0), formulas.gin),
    "dgcnn": (DGCNNClassifier(**SMALL, k=13), formulas.dgcnn),
    "dcnn": (DCNNClassifier(), formulas.dcnn),
    "patchy-san": (PatchySanClassifier(field_size=4, n_fields=12), formulas.patchy_san),
    "gcn": (MessagePassingClassifier(**SMALL, layer="gcn"), formulas.stack),
    "gat": (MessagePassingClassifier(**SMALL, layer="gat", n_heads=2), formulas.stack),
    "graphsage": (
        MessagePassingClassifier(**SMALL, layer="graphsage", pooling="mean"),
        formulas.stack,
    ),
    "ngf": (
        MessagePassingClassifier(**SMALL, layer="ngf", fingerprint_length=7),
        formulas.fingerprint,
    ),
}


def make_graphs():
    odd = [nx.empty_graph(0), nx.empty_graph(1), nx.star_graph(8)]
    graphs = random_graphs(21, sizes=(3, 18), density=0.25)
    graphs += [labelled(graph, [1] * len(graph)) for graph in odd]
    for graph in graphs:
        nx.set_edge_attributes(graph, {edge: sum(edge) % 2 for edge in graph.edges}, "label")
    return as_graphs(graphs)


X, Y, EMPTY = make_graphs(), np.arange(24) % 3, 21


@pytest.fixture(scope="module", params=NETWORKS)
def network(request):
    template, formula = NETWORKS[request.param]
    model = clone(template).set_params(max_epochs=1, random_state=0).fit(X, Y)
    random = np.random.default_rng(0)
    for name, weight in (("first", model.weights_.kernel), *model.weights_.body.items()):
        weight += random.uniform(0 if "variance" in name else -0.2, 0.3, weight.shape)
    return model, formula


def by_formula(model, formula, kernel):
    weights = {name: value.astype(float) for name, value in model.weights_.body.items()}
    weights["projection_1/kernel"] = kernel.astype(float)
    inputs = ((g, g.adjacency().toarray(), model.maps_[0].transform(g).toarray()) for g in X)
    return np.array([formula(model, weights, *parts) for parts in inputs])


def test_scores_equal_the_formula_on_each_graph_alone(network):
    model, formula = network
    expected = by_formula(model, formula, model.weights_.full_kernel())
    assert np.ptp(expected, axis=0).min() > 1e-3
    assert_allclose(model.decision_function(X), expected, rtol=1e-4, atol=1e-4)


def test_first_layer_gradient_equals_the_formulas_slope(network):
    from skdeepmap.network.runtime import tf

    model, formula = network
    with tf.GradientTape() as tape:
        inputs = model.model_inputs(X)
        scores, _ = model.model_.body((model.model_.first(inputs["fields"]), *inputs["body"]))
        total = tf.reduce_sum(scores[:, 0])
    kernel = model.weights_.full_kernel().astype(float)
    nudge = 1e-7 * np.random.default_rng(1).normal(size=kernel.shape)
    above, below = (by_formula(model, formula, kernel + sign * nudge) for sign in (1, -1))
    gradient = tape.gradient(total, model.model_.first.kernel).numpy()
    assert_allclose((gradient * nudge).sum(), (above - below)[:, 0].sum() / 2, rtol=2e-3)


def test_batch_mates_and_numbering_change_no_prediction(network):
    model, _ = network
    together = model.predict_proba(X)
    assert_allclose(np.vstack([model.predict_proba(graph) for graph in X]), together, atol=1e-5)
    assert_allclose(model.predict_proba(renumbered(X)), together, atol=1e-5)
    assert model.predict_proba(X[:0]).shape == (0, 3)


def test_pickle_and_keras_model_give_the_same_predictions(network):
    model, _ = network
    expected = model.predict_proba(X)
    assert_allclose(model.model_(model.model_inputs(X)), expected, atol=1e-5)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X), expected)


def take_step(model, graphs, n_rows, n_graphs):
    program, batches, graphs = model._program(), model._batches(X), np.array(graphs)
    goals = np.zeros((2, n_graphs, 3), dtype=np.float32)
    goals[0, : len(graphs)], goals[1, : len(graphs)] = np.eye(3)[Y[graphs]], 1
    hidden = convolve(gather(batches.rows, graphs), model.weights_.full_kernel(), n_rows)
    flat, arrays = program.flatten(model.weights_.body), batches.arrays(graphs, n_rows, n_graphs)
    return program.step("softmax", flat, 0, goals, hidden, *arrays)


@pytest.mark.parametrize("network", ["gin"], indirect=True)
def test_padding_changes_no_gradient_and_no_batch_statistic(network):
    model, _ = network
    n_rows = X[:5].n_vertices
    results, upstream = take_step(model, range(5), n_rows, 5)
    padded_results, padded_upstream = take_step(model, range(5), 256, 32)
    assert_allclose(padded_results, results, rtol=1e-3, atol=1e-3)
    assert_allclose(padded_upstream[:n_rows], upstream, rtol=1e-3, atol=1e-3)


def test_trains_on_a_batch_with_no_vertices(network):
    model, _ = network
    padded = model._program().body.padded
    shape = (256, 32) if padded else (len(model._batches(X[EMPTY]).rows.index), 1)
    assert all(np.isfinite(part).all() for part in take_step(model, [EMPTY], *shape))


@pytest.mark.parametrize("network", ["ngf"], indirect=True)
def test_fingerprint_sums_to_the_vertices_of_every_layer(network):
    assert_allclose(network[0].transform(X).sum(axis=1), 3 * X.sizes, rtol=1e-5)


@pytest.mark.parametrize("network", ["ngf"], indirect=True)
def test_fingerprint_needs_the_edge_labels_that_it_was_trained_on(network):
    with pytest.raises(ValueError, match="edge labels"):
        network[0].predict(replace(X, edge_labels=None))
