import networkx as nx
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from skdeepmap import kernels
from tests.helpers import labelled, random_graphs


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize(
    "kernel",
    [
        kernels.WeisfeilerLehmanKernel(),
        kernels.OptimalAssignmentKernel(),
        kernels.ShortestPathKernel(),
        kernels.GraphletKernel(4, random_state=0),
        kernels.TreePlusPlusKernel(),
    ],
)
def test_dot_products_are_the_kernel(kernel, normalize):
    train, test = [*random_graphs(8), nx.Graph()], random_graphs(4, seed=1)
    features = kernels.ExplicitFeatures(kernel.set_params(normalize=normalize))
    rows = features.fit_transform(train)
    assert_allclose((rows @ rows.T).toarray(), kernel.fit_transform(train))
    assert_allclose((features.transform(test) @ rows.T).toarray(), kernel.transform(test))
    assert len(set(features.get_feature_names_out())) == rows.shape[1]
    assert features.transform([]).shape == (0, rows.shape[1])


def test_assignment_columns_say_how_many_of_a_pattern_they_need():
    features = kernels.ExplicitFeatures(kernels.OptimalAssignmentKernel(0, normalize=False))
    features.fit([labelled(nx.path_graph(3), "HOH")])
    row = features.transform([labelled(nx.path_graph(2), "HO")]).toarray()[0]
    found = dict(zip(features.get_feature_names_out(), row, strict=True))
    assert found == {"wl0:H>0": 1, "wl0:H>1": 0, "wl0:O>0": 1}


def test_a_linear_model_learns_from_them(mutag):
    pipeline = make_pipeline(
        kernels.ExplicitFeatures(kernels.OptimalAssignmentKernel()), LinearSVC()
    )
    search = GridSearchCV(pipeline, {"explicitfeatures__kernel__n_iter": [1, 2]}).fit(*mutag)
    assert search.best_score_ > 0.8


def test_a_kernel_without_features_is_refused():
    with pytest.raises(ValueError, match="'kernel' parameter"):
        kernels.ExplicitFeatures(kernels.NeuralTangentKernel()).fit(random_graphs(2))
