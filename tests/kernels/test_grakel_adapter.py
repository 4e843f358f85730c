import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

from skdeepmap import as_graphs
from skdeepmap.kernels import GraKeLKernel, WeisfeilerLehmanKernel
from tests.helpers import random_graphs

grakel = pytest.importorskip("grakel")
GRAPHS = random_graphs(5, sizes=(4, 7), density=0.7)


@pytest.mark.parametrize("name", ["SvmTheta", "LovaszTheta"])
def test_theta_values_are_grakel_s(name):
    if name == "LovaszTheta":
        pytest.importorskip("cvxopt")
    kind, graph = getattr(grakel, name), GRAPHS[0]
    all_sizes = {"metric": np.vdot} if name == "SvmTheta" else {}
    reference = kind(n_samples=5, random_state=3, **all_sizes)
    expected = reference.fit_transform([[nx.to_numpy_array(graph)]])
    adapter = GraKeLKernel(kind(n_samples=5, random_state=3), normalize=False)
    assert adapter.fit_transform([GRAPHS[1], graph])[1, 1] == pytest.approx(expected.item())


def test_a_metric_of_the_user_s_is_kept():
    adapter = GraKeLKernel(grakel.SvmTheta(metric=lambda x, y: 7.0), normalize=False)
    assert (adapter.fit_transform(GRAPHS) == 7).all()


def test_nested_parameters_reach_the_kernel():
    adapter = clone(GraKeLKernel(grakel.WeisfeilerLehman()))
    for n_iter in np.arange(1, 3):
        found = adapter.set_params(kernel__n_iter=n_iter).fit(GRAPHS[:3]).transform(GRAPHS)
        assert_allclose(found, WeisfeilerLehmanKernel(n_iter).fit(GRAPHS[:3]).transform(GRAPHS))


@pytest.mark.parametrize(
    "name",
    ["CoreFramework", "EdgeHistogram", "NeighborhoodHash", "OddSth", "Propagation", "PyramidMatch"],
)
@pytest.mark.filterwarnings("ignore:overriding existing edge")
def test_other_kernels_transform_as_they_fit(name):
    adapter = GraKeLKernel(name, random_state=0)
    gram = adapter.fit_transform(GRAPHS)
    assert_allclose(gram.diagonal(), 1)
    assert_allclose(adapter.transform(GRAPHS), gram)


def test_attributes_replace_labels_on_request():
    graphs = [graph.copy() for graph in GRAPHS]
    for graph in graphs:
        nx.set_node_attributes(graph, {v: [v, graph.degree[v]] for v in graph}, "attributes")
    lists = as_graphs(graphs).to_grakel(attributes=True)
    expected = grakel.PropagationAttr(random_state=0, normalize=True).fit_transform(lists)
    adapter = GraKeLKernel(grakel.PropagationAttr(random_state=0), attributes=True)
    assert_allclose(adapter.fit_transform(graphs), expected)


def test_an_unknown_name_is_refused():
    with pytest.raises(ValueError, match="no kernel named 'Theta'"):
        GraKeLKernel("Theta").fit(GRAPHS)
