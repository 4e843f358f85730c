import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.linear_model import Ridge

from skdeepmap import DeepMapClassifier, DeepMapFeaturizer, as_graphs
from skdeepmap.estimators import deepmap_network
from skdeepmap.estimators.wide import design as wide_design
from skdeepmap.estimators.wide import path as wide
from skdeepmap.estimators.wide import ridge
from skdeepmap.estimators.wide.coordinate_descent import descend
from skdeepmap.network.targets import Targets
from tests.helpers import random_graphs


@pytest.mark.parametrize("n_columns", [5, 300])
def test_coordinate_descent_finds_the_weighted_ridge_solution(n_columns):
    random = np.random.default_rng(0)
    design = sp.csr_matrix(sp.random_array((80, n_columns), density=0.3, rng=random))
    values = np.column_stack([random.normal(3, 1, (80, 2)), np.full(80, 2.0)])
    weights = random.integers(4, size=80) / 2
    coef, intercept = descend(design, values, weights, 0.3, 1e-9)
    expected = Ridge(0.3).fit(design.toarray(), values, weights)
    np.testing.assert_allclose(coef, expected.coef_.T, atol=1e-6)
    np.testing.assert_allclose(intercept, expected.intercept_, atol=1e-6)


def test_coordinate_descent_says_when_it_stops_short():
    design, values = np.random.default_rng(0).random((2, 50, 2))
    with pytest.warns(ConvergenceWarning, match="wide path"):
        descend(sp.csr_matrix(design), values, np.ones(50), 1e-9, 1e-9)


def test_the_wide_path_of_a_large_set_agrees_with_that_of_a_small_one(monkeypatch):
    graphs = as_graphs(random_graphs(90), descriptors=np.arange(90.0)[:, None] % 7)
    fields, values = DeepMapFeaturizer().fit_transform(graphs), graphs.edge_counts[:, None] / 5
    problem = fields, Targets("squared", values, np.ones_like(values)), np.arange(90) % 5 == 0
    monkeypatch.setattr(wide, "MAX_GRAPHS_FOR_EXACT", 10)
    small, small_held = wide.fit_wide_path(*problem)
    expected = small.scores(fields)
    monkeypatch.setattr(wide, "MAX_GRAPHS_FOR_CG", 10)
    monkeypatch.setattr(ridge, "MAX_GRAPHS_FOR_CG", 10)
    monkeypatch.setattr(wide_design, "_CHUNK_ENTRIES", 500)
    np.testing.assert_allclose(small.scores(fields), expected, atol=1e-12)
    large, large_held = wide.fit_wide_path(*problem)
    np.testing.assert_array_equal(large.step_offsets, small.step_offsets)
    np.testing.assert_allclose(large.scores(fields), expected, atol=0.02)
    np.testing.assert_allclose(large_held, small_held, atol=0.02)


@pytest.fixture
def fields_and_classes():
    graphs = as_graphs(random_graphs(40))
    return DeepMapFeaturizer().fit_transform(graphs), graphs.edge_counts % 2


def test_fitting_the_two_paths_in_turn_or_at_once_gives_one_model(fields_and_classes, monkeypatch):
    fields, y = fields_and_classes
    model = DeepMapClassifier(max_epochs=3, early_stopping=True, random_state=0)
    at_once = model.fit(fields, y).predict_proba(fields)
    monkeypatch.setattr(deepmap_network, "_MOST_ENTRIES_SIDE_BY_SIDE", 0)
    np.testing.assert_array_equal(model.fit(fields, y).predict_proba(fields), at_once)


def test_a_network_whose_wide_path_failed_is_not_fitted(fields_and_classes, monkeypatch):
    def run_out_of_memory(*_):
        raise MemoryError

    monkeypatch.setattr(deepmap_network, "fit_wide_path", run_out_of_memory)
    model = DeepMapClassifier(max_epochs=1)
    with pytest.raises(MemoryError):
        model.fit(*fields_and_classes)
    with pytest.raises(NotFittedError):
        model.predict(fields_and_classes[0])
