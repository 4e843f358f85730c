from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from sklearn.linear_model import Ridge

from skdeepmap import DeepMapClassifier, DeepMapFeaturizer, DeepMapRegressor, as_graphs
from skdeepmap.estimators.wide import path as wide
from skdeepmap.estimators.wide.calibration import calibrate, learn_wide_weight
from skdeepmap.estimators.wide.family_scales import mix_kernels
from skdeepmap.kernels import OptimalAssignmentKernel
from skdeepmap.network.targets import Targets
from skdeepmap.vertex_features import SubtreeFeatures
from tests.helpers import labelled, random_graphs


def fit_path(fields, values, weights=1.0, held=None):
    values = np.reshape(values, (len(fields), -1)).astype(float)
    targets = Targets("squared", values, np.ones_like(values) * np.reshape(weights, (-1, 1)))
    return wide.fit_wide_path(
        fields, targets, np.zeros(len(fields), bool) if held is None else held
    )


def test_products_are_the_normalised_assignment_kernel_for_small_counts():
    train, test = random_graphs(20, sizes=(2, 5)), random_graphs(5, seed=1, sizes=(2, 5))
    featurizer = DeepMapFeaturizer(SubtreeFeatures(2))
    fields = featurizer.fit_transform(train)
    path = fit_path(fields, np.arange(20))[0]._replace(unit_length=True, family_scales=np.ones(2))
    products = path.design(featurizer.transform(test)) @ path.design(fields).T
    expected = OptimalAssignmentKernel(n_iter=2, normalize=True).fit(train).transform(test)
    np.testing.assert_allclose(products.toarray(), expected, atol=1e-6)


def test_products_stay_near_the_lesser_count_for_large_counts():
    sizes = np.array([1, 5, 9, 30, 31, 200, 5000])
    fields = DeepMapFeaturizer(SubtreeFeatures(0)).fit_transform(map(nx.empty_graph, sizes))
    path = fit_path(fields, sizes)[0]._replace(unit_length=False, family_scales=np.ones(2))
    design = path.design(fields)
    products = (design @ design.T).toarray()
    np.testing.assert_allclose(products, np.minimum.outer(sizes, sizes), rtol=0.12)
    assert design[-1].nnz < 30


@pytest.mark.parametrize("limit", [1500, 10])
def test_both_solvers_give_the_weighted_ridge_solution(limit, monkeypatch):
    monkeypatch.setattr(wide, "MAX_GRAPHS_FOR_EXACT", limit)
    graphs = as_graphs(random_graphs(60))
    fields, y = DeepMapFeaturizer().fit_transform(graphs), graphs.edge_counts / 5
    weights, held = np.arange(60) % 2 + 0.5, np.arange(60) == 7
    path, unbiased = fit_path(fields, y, weights, held)
    design, ridge = path.design(fields).toarray(), Ridge(path.alphas[0])
    expected = ridge.fit(design, y, weights).predict(design)
    np.testing.assert_allclose(path.scores(fields).ravel(), expected, atol=0.02)
    without = ridge.fit(design, y, weights * ~held).predict(design[held])
    np.testing.assert_allclose(unbiased.ravel(), without, atol=0.02)


def test_kernel_weights_recover_those_of_the_process_that_drew_the_targets():
    random = np.random.default_rng(0)
    blocks = random.normal(size=(3, 400, 60)) / np.sqrt(60)
    kernels = [(block @ block.T).astype(np.float32) for block in blocks]
    truth = np.array([0.75, 0.25, 0.0])
    values = sum(
        np.sqrt(w) * b @ random.normal(size=(60, 8)) for w, b in zip(truth, blocks, strict=True)
    )
    values += random.normal(0, 0.3, values.shape)
    learnt = mix_kernels(kernels, values - values.mean(axis=0), np.ones(400)).weights
    np.testing.assert_allclose(learnt, truth, atol=0.05)


@pytest.mark.parametrize("is_sum", [True, False])
def test_lengths_are_kept_for_a_sum_and_scaled_away_for_a_share(is_sum):
    graphs = random_graphs(150, sizes=(3, 40), density=0.1)
    counts = np.array([[label for _, label in g.nodes("label")].count(0) for g in graphs])
    y = counts if is_sum else counts / np.sqrt([len(graph) for graph in graphs])
    fields = DeepMapFeaturizer(SubtreeFeatures(0)).fit_transform(graphs)
    assert fit_path(fields, y)[0].unit_length is not is_sum


def test_calibration_recovers_a_known_scale_and_offset():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20_000, 1))
    values = random.random(scores.shape) < 1 / (1 + np.exp(1 - 3 * scores))
    scale, offset = calibrate(scores, Targets("sigmoid", values * 1.0, np.ones_like(scores)))
    np.testing.assert_allclose([scale[0], offset[0]], [3, -1], atol=0.1)


def test_the_learnt_share_follows_the_better_path():
    truth, noise, other = np.random.default_rng(0).normal(size=(3, 2000, 1))
    targets = Targets("squared", truth, np.ones_like(truth))
    # Independent errors are best mixed by their precisions: 1 to 4.
    share = learn_wide_weight(truth + 2 * noise, truth + other, targets)
    assert share == pytest.approx(0.2, abs=0.03)


def test_the_wide_path_is_a_layer_that_can_be_turned_off(mutag):
    fields = DeepMapFeaturizer().fit_transform(mutag[0])
    off, on, half = (
        DeepMapClassifier(wide_weight=share, max_epochs=2, random_state=0).fit(fields, mutag[1])
        for share in (0, 1, 0.5)
    )
    assert "wide" in [layer.name for layer in half.model_.layers]
    assert "wide" not in [layer.name for layer in off.model_.layers]
    mean = (off.decision_function(fields) + on.decision_function(fields)) / 2
    np.testing.assert_allclose(half.decision_function(fields), mean, atol=1e-6)


@pytest.mark.parametrize("wide_weight", [0.0, 1.0])
@pytest.mark.parametrize("source", ["edge_labels", "attributes", "descriptors"])
def test_each_path_learns_from_data_that_the_paper_ignores(source, wide_weight):
    y, random = np.arange(120) % 2, np.random.default_rng(0)
    graphs = [labelled(nx.path_graph(3), "CCC") for _ in y]
    for graph, target in zip(graphs, y, strict=True):
        nx.set_edge_attributes(graph, int(target), "label")
        nx.set_node_attributes(graph, target + random.normal(0, 0.1), "attributes")
        graph.graph["descriptors"] = 1000 * target + random.normal(0, 100)
    others = {"edge_labels", "attributes", "descriptors"} - {source}
    X = replace(as_graphs(graphs), **dict.fromkeys(others))
    featurizer = DeepMapFeaturizer()
    model = DeepMapClassifier(wide_weight=wide_weight, random_state=0)
    model.fit(featurizer.fit_transform(X[:90]), y[:90])
    assert model.score(featurizer.transform(X[90:]), y[90:]) > 0.9


def test_the_regressor_learns_several_targets_in_their_own_units():
    graphs = as_graphs(random_graphs(200))
    y = np.column_stack([1e6 + 1e4 * graphs.sizes, 1e-6 * graphs.edge_counts])
    gappy = np.where(np.arange(400).reshape(200, 2) % 7 == 0, np.nan, y)
    fields = DeepMapFeaturizer().fit_transform(graphs)
    model = DeepMapRegressor(random_state=0).fit(fields[:160], gappy[:160])
    assert min(model.score(fields[160:], table[160:]) for table in (y, gappy)) > 0.85
    np.testing.assert_allclose(
        model.model_(model.model_inputs(fields)), model.predict(fields), rtol=1e-3
    )
    assert model.fit(fields, np.full(200, 2.5)).predict(fields[:3]) == pytest.approx([2.5] * 3)
