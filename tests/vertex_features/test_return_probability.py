import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from skdeepmap import as_graphs
from skdeepmap.vertex_features import ReturnProbabilityFeatures
from tests.helpers import random_graphs
from tests.kernels.plain import returns


def test_a_path_by_hand():
    features = ReturnProbabilityFeatures(np.int64(3))
    end, middle = [1 / 2, 5 / 12, 25 / 72], [1 / 3, 4 / 9, 23 / 54]
    assert_allclose(features.fit_transform([nx.path_graph(3)]).toarray(), [end, middle, end], 1e-6)
    assert features.get_feature_names_out().tolist() == ["return:1", "return:2", "return:3"]


@pytest.mark.parametrize("n_steps", [1, 2, 7, 50])
def test_equals_the_diagonals_of_matrix_powers(n_steps):
    graphs = random_graphs(6, sizes=(1, 80), density=0.06)
    found = ReturnProbabilityFeatures(n_steps).probabilities(as_graphs(graphs))
    assert_allclose(found, np.vstack([returns(graph, n_steps) for graph in graphs]), rtol=1e-11)


def test_renumbering_and_the_batch_change_no_bit():
    adjacency = nx.to_numpy_array(nx.gnp_random_graph(70, 0.1, seed=0))
    order = np.random.default_rng(0).permutation(70)
    probabilities = ReturnProbabilityFeatures(50).probabilities
    batch = as_graphs([nx.path_graph(3), adjacency[np.ix_(order, order)]])
    assert_array_equal(probabilities(batch)[3:], probabilities(as_graphs([adjacency]))[order])


def test_an_isolated_vertex_always_returns():
    rows = ReturnProbabilityFeatures(4).fit_transform([nx.Graph(), nx.empty_graph(2)])
    assert_array_equal(rows.toarray(), np.ones((2, 4)))


@pytest.mark.parametrize(("leaves", "n_steps"), [(20_000, 1), (10_000, 1000)])
def test_too_much_work_is_refused(leaves, n_steps):
    with pytest.raises(ValueError, match=r"Graph 0 has .* past the limit"):
        ReturnProbabilityFeatures(n_steps).fit([nx.star_graph(leaves)])
