from itertools import islice

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose

from skdeepmap import as_graphs
from skdeepmap.experiments import make_model
from skdeepmap.gnn import (
    DCNNClassifier,
    DGCNNClassifier,
    GINClassifier,
    MessagePassingClassifier,
    PatchySanClassifier,
)
from skdeepmap.gnn.dcnn import diffuse
from tests.estimator_checks import RowsAsGraphs, assert_passes_checks
from tests.helpers import labelled, random_graphs


class GINOnRows(RowsAsGraphs, GINClassifier):
    pass


class DGCNNOnRows(RowsAsGraphs, DGCNNClassifier):
    pass


class DCNNOnRows(RowsAsGraphs, DCNNClassifier):
    pass


class PatchySanOnRows(RowsAsGraphs, PatchySanClassifier):
    pass


class MessagePassingOnRows(RowsAsGraphs, MessagePassingClassifier):
    pass


@pytest.mark.parametrize(
    "estimator",
    [
        GINOnRows(n_layers=1, max_epochs=7, learning_rate=0.05),
        DGCNNOnRows(n_layers=1, k=10, max_epochs=6, learning_rate=0.02),
        DCNNOnRows(max_epochs=10),
        PatchySanOnRows(field_size=2, n_fields=10, max_epochs=6, learning_rate=0.02),
        MessagePassingOnRows(n_layers=1, max_epochs=7, learning_rate=0.1),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_scikit_learn_checks(estimator, monkeypatch):
    # The checks bring dozens of shapes, and compiling each would take a second.
    monkeypatch.setattr("skdeepmap.gnn.layers.gin.GINBody.padded", False)
    # test_batch_mates_and_numbering_change_no_prediction holds this to float32's precision.
    rounding = {"check_methods_subset_invariance": "it allows 1e-7, and float32 rounds by more"}
    assert_passes_checks(estimator, rounding)


def test_vertex_features_tell_apart_what_labels_cannot():
    rings = [nx.cycle_graph(6), nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))] * 4
    y = [0, 1] * 4
    model = DCNNClassifier(max_epochs=30, random_state=0)
    assert model.fit(rings, y).score(rings, y) == 0.5
    model.set_params(vertex_features=["wl", "shortest_path"], vertex_features__n_iter=1)
    assert model.fit(rings, y).score(rings, y) == 1
    assert model.maps_[0].n_iter == 1


def test_normalize_takes_unit_roots_of_each_maps_counts():
    graphs = as_graphs(random_graphs(6, density=0.9))
    model = DCNNClassifier(["wl", "shortest_path"], max_epochs=1).fit(graphs, [0, 1] * 3)
    counts = [each.transform(graphs).toarray() for each in model.maps_]
    roots = [np.sqrt(part / part.sum(axis=1, keepdims=True)) for part in counts]
    assert_allclose(model._features(graphs).toarray(), np.hstack(roots), rtol=1e-6)
    model.set_params(normalize=False)
    assert_allclose(model._features(graphs).toarray(), np.hstack(counts))


def test_diffusion_on_a_path():
    means = diffuse(as_graphs([nx.path_graph(3)]), sp.csr_matrix(np.eye(2)[[0, 1, 0]]), 2)
    assert_allclose(3 * means.toarray(), [[2, 1, 1, 2, 2, 1]])


@pytest.mark.parametrize(("k", "expected"), [(0.6, 18), (1.0, 30), (0.1, 10), (np.int64(12), 12)])
def test_sort_pooling_size_is_a_count_or_a_quantile(k, expected):
    model = DGCNNClassifier(k=k)
    model._learn(as_graphs([nx.path_graph(n) for n in range(3, 33, 3)]))
    assert model.k_ == expected


def test_sort_pooling_of_huge_graphs_is_refused():
    with pytest.raises(ValueError, match=r"keep 10,001 vertices.*at most 10,000"):
        DGCNNClassifier().fit([nx.star_graph(10_000)] * 2, [0, 1])


def test_graphs_are_held_out_from_800_up(capsys):
    graphs, y = as_graphs(random_graphs(800)), np.arange(800) % 2
    model = DCNNClassifier(max_epochs=40, early_stopping="auto", n_iter_no_change=2, random_state=0)
    assert "val_loss" not in model.fit(graphs[1:], y[1:]).history_
    assert model.n_epochs_ == len(model.history_["loss"]) == 40
    losses = model.set_params(verbose=True).fit(graphs, y).history_["val_loss"]
    assert model.n_epochs_ == np.argmin(losses) + 1 == len(losses) - 2
    assert "val_loss" in capsys.readouterr().err


def test_gin_halves_its_rate_after_each_seventh_of_the_epochs():
    rates = list(islice(GINClassifier(max_epochs=350)._rates([]), 101))
    assert rates == [0.01] * 50 + [0.005] * 50 + [0.0025]


@pytest.mark.parametrize(("layer", "width"), [("gat", 30), ("graphsage", 31)])
def test_a_width_that_cannot_be_split_is_refused(layer, width):
    with pytest.raises(ValueError, match="must be a multiple of"):
        MessagePassingClassifier(layer=layer, width=width).fit(random_graphs(4), [0, 1, 0, 1])


def test_graphs_with_other_labels_are_refused():
    model = DCNNClassifier(max_epochs=1).fit(random_graphs(4), [0, 1, 0, 1])
    with pytest.raises(ValueError, match="None of these graphs' vertex labels"):
        model.predict([labelled(nx.path_graph(2), "CO")])


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("gin", GINClassifier),
        ("dgcnn", DGCNNClassifier),
        ("dcnn", DCNNClassifier),
        ("patchy-san", PatchySanClassifier),
        *((name, MessagePassingClassifier) for name in ("gcn", "gat", "graphsage", "ngf")),
    ],
)
def test_named_models_are_seeded_and_valid(name, kind):
    model = make_model(name, random_state=3)
    assert type(model) is kind
    model._validate_params()
    assert model.random_state == 3
    assert getattr(model, "layer", name) == name
