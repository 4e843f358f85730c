import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

from skdeepmap import kernels
from skdeepmap.experiments.models.kernels import KERNEL_MODELS, precompute
from skdeepmap.kernels.search import SEARCH_TOLERANCE, held_out_masks

GRAPHS = [make(n) for make in (nx.complete_graph, nx.path_graph) for n in (5, 6, 7)]


@pytest.fixture(params=KERNEL_MODELS)
def model(request):
    model = KERNEL_MODELS[request.param](0)
    if isinstance(model.kernel, kernels.GraKeLKernel):
        grakel = pytest.importorskip("grakel")
        if request.param == "lovasz":
            pytest.importorskip("cvxopt")
        model.set_params(kernel__kernel=getattr(grakel, model.kernel.kernel)(n_samples=2))
    return model


def test_every_model_fits_tiny_classes_and_pickles(model):
    y = ["clique"] * 3 + ["path", "path", "alone"]
    fitted = clone(model).fit(GRAPHS, y)
    assert set(fitted.best_params_) == {*model.param_grid, "C"}
    assert set(fitted.predict(GRAPHS)) <= set(y)
    scores = fitted.decision_function(GRAPHS)
    assert scores.shape == (6, 3)
    assert_array_equal(pickle.loads(pickle.dumps(fitted)).decision_function(GRAPHS), scores)
    assert clone(model).fit(GRAPHS[2:4], [0, 1]).decision_function(GRAPHS).shape == (6,)


def test_precomputing_changes_no_score(model, mutag):
    small = np.flatnonzero(mutag[0].sizes <= 16)[::5]  # Lovász's program is slow
    graphs, y = mutag[0][small], mutag[1][small]
    estimator, X = precompute(model, graphs)
    assert (X is graphs) == isinstance(
        model.kernel, kernels.ReturnProbabilityKernel | kernels.DeepGraphKernel
    )
    if X is not graphs:
        options = {"cv": 2, "method": "decision_function"}
        expected = cross_val_predict(model, graphs, y, **options)
        assert_allclose(cross_val_predict(estimator, X, y, **options), expected, atol=1e-6)


def test_other_models_are_not_precomputed():
    model = DummyClassifier()
    assert precompute(model, GRAPHS) == (model, GRAPHS)


def test_precomputed_rows_and_graphs_do_not_mix():
    estimator, X = precompute(KERNEL_MODELS["sp"](0), GRAPHS)
    with pytest.raises(TypeError, match="in both"):
        estimator.fit(X, [0, 0, 0, 1, 1, 1]).predict(GRAPHS)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_the_choice_is_grid_search_s_best(mutag, class_weight):
    graphs, y = mutag[0][:180], mutag[1][:180]  # equal folds, so their mean is the pooled accuracy
    model = KERNEL_MODELS["wl"](0).set_params(param_grid={"n_iter": [0, 1, 3]}, cv=3)
    model.set_params(class_weight=class_weight).fit(graphs, y)
    masks = held_out_masks(y, 3, np.random.RandomState(0))
    svm = SVC(kernel="precomputed", class_weight=class_weight, tol=SEARCH_TOLERANCE)
    search = GridSearchCV(
        Pipeline([("wl", model.kernel), ("svm", svm)]),
        {"wl__n_iter": [0, 1, 3], "svm__C": model.Cs},
        scoring="balanced_accuracy" if class_weight else "accuracy",
        cv=[(np.flatnonzero(~held), np.flatnonzero(held)) for held in masks],
    ).fit(graphs, y)
    assert model.best_params_ == {key.split("__")[1]: v for key, v in search.best_params_.items()}
    refitted = search.best_estimator_.set_params(svm__tol=SVC().tol).fit(graphs, y)
    assert_allclose(model.decision_function(mutag[0]), refitted.decision_function(mutag[0]))


def test_inner_folds_are_stratified_and_stop_when_enough_are_held_out():
    codes = np.repeat([0, 1], [2000, 500])
    masks = held_out_masks(codes, 5, np.random.RandomState(0))
    assert [np.bincount(codes[held]).tolist() for held in masks] == [[400, 100]] * 2
    assert not (masks[0] & masks[1]).any()


def test_an_unseeded_kernel_predicts_with_the_fit_that_was_searched():
    y = [0, 0, 0, 1, 1, 1]
    model = kernels.KernelClassifier(kernels.DeepGraphKernel(similarity="full"), Cs=[1e6])
    # A hard margin passes exactly through its nearest graphs, on the same word vectors only.
    assert np.abs(model.fit(GRAPHS, y).decision_function(GRAPHS)).min() == pytest.approx(
        1, abs=0.01
    )


@pytest.mark.parametrize("classes", [["a", "b"], [True, False], [-1, 1]])
@pytest.mark.parametrize("container", [list, pd.Categorical])
def test_predictions_are_the_user_s_labels(classes, container):
    y = np.repeat(classes, 3).tolist()
    model = KERNEL_MODELS["wl"](0).set_params(Cs=[100]).fit(GRAPHS, container(y))
    assert model.predict(GRAPHS).tolist() == y


@pytest.mark.parametrize(
    ("y", "message"),
    [(np.linspace(0, 1, 6), "continuous"), ([1] * 6, "two classes"), ([0, 1], "inconsistent")],
)
def test_bad_targets_are_refused(y, message):
    with pytest.raises(ValueError, match=message):
        KERNEL_MODELS["wl"](0).fit(GRAPHS, y)
