"""The rules of docs/inputs.rst hold all the way through DeepMap, a kernel and a network."""

import copy
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from skdeepmap import DeepMapClassifier, DeepMapFeaturizer, as_graphs
from skdeepmap.gnn import GINClassifier
from skdeepmap.graphs import GraphConverter
from skdeepmap.kernels import WeisfeilerLehmanKernel
from tests.helpers import labelled, random_graphs, renumbered

MODELS = {
    "deepmap": make_pipeline(DeepMapFeaturizer(), DeepMapClassifier(max_epochs=2, random_state=0)),
    "kernel": make_pipeline(WeisfeilerLehmanKernel(), SVC(kernel="precomputed")),
    "network": make_pipeline(GINClassifier(n_layers=2, max_epochs=2, random_state=0)),
}
TINY = [nx.Graph(), labelled(nx.empty_graph(1), [0]), labelled(nx.empty_graph(3), [0, 1, 2])]
X, Y = [*TINY, *random_graphs(13)], np.arange(16) % 2
PATH, LABELS = [(0, 1), (1, 2)], {0: 0, 1: 1, 2: 2}
EDGE = np.array([[0, 1], [1, 0]])


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return clone(MODELS[request.param]).fit(X, Y)


def assert_close(first, second):
    np.testing.assert_allclose(first, second, rtol=1e-4, atol=1e-5)


def plainly_labelled(graph):
    return labelled(graph, [1] * len(graph))


def test_every_way_to_give_a_graph_has_one_result(model):
    graph = labelled(nx.path_graph(3), LABELS.values())
    matrix = nx.to_numpy_array(graph)
    structures = [
        *({0: [1], 1: [2], 2: []}, PATH, PATH * 2, [*PATH, (1, 0)], [*PATH, (1, 1)]),
        *({(0, 1): 2.5, (2, 1): 1}, matrix, sp.csr_array(matrix)),
    ]
    forms = [
        *(graph, nx.DiGraph(graph), nx.MultiGraph(graph)),
        *(nx.relabel_nodes(graph, ids) for ids in (str, lambda v: (v, 0), lambda v: 70 - 9 * v)),
        *([structure, LABELS] for structure in structures),
        labelled(graph, [0.0, np.int64(1), 2.0]),
    ]
    before = pickle.dumps([model, structures[:-1], structures[-1].toarray()])
    scores = model.decision_function([*forms, labelled(graph, [1, 0, 2])])
    assert_close(scores[:-1], scores[0])
    assert abs(scores[-1] - scores[0]) > 1e-3
    assert pickle.dumps([model, structures[:-1], structures[-1].toarray()]) == before


def test_every_container_has_one_result(model):
    expected, series = model.decision_function(X), pd.Series(np.fromiter(X, object))
    for members in (tuple(X), iter(X), series.to_numpy(), series, series.to_frame()):
        assert_close(model.decision_function(members), expected)


def test_a_vertex_only_in_the_labels_counts(model):
    loose = labelled(nx.disjoint_union(nx.path_graph(3), nx.empty_graph(1)), [0, 1, 2, 1])
    scores = model.decision_function([[PATH, LABELS | {9: 1}], loose, [PATH, LABELS]])
    assert_close(scores[0], scores[1])
    assert abs(scores[0] - scores[2]) > 1e-3


def test_odd_shapes_are_finite_whatever_their_numbering_and_company(model):
    shapes = nx.path_graph(17), nx.path_graph(5000), nx.cycle_graph(6), nx.star_graph(100_000)
    twins = nx.disjoint_union(*[nx.path_graph(4)] * 2)
    graphs = as_graphs([*TINY, *map(plainly_labelled, (*shapes, twins))])
    scores = model.decision_function(graphs)
    assert np.isfinite(scores).sum() == len(graphs)
    np.testing.assert_allclose(model.decision_function(renumbered(graphs)), scores, 2e-3, 1e-5)
    assert_close([model.decision_function(graphs[at])[0] for at in range(4)], scores[:4])


@pytest.mark.parametrize("vertex", [0, 1])
def test_unseen_labels_are_alike_and_change_nothing(model, vertex):
    before = pickle.dumps(model)
    labels = [0, 1, 2, "0", *range(9, 15)]
    scores = model.decision_function([[PATH, LABELS | {vertex: label}] for label in labels])
    assert_close(scores[4:], [scores[3]] * 6)
    assert (np.abs(scores[:3] - scores[3]) > 1e-4).all()
    assert pickle.dumps(model) == before


@pytest.mark.parametrize(
    ("graphs", "message"),
    [
        ([[PATH, {0: 0}]], "Graph 0: Vertex 1 has no label"),
        ([[EDGE, {0: 0, 1: 1, 5: 1}]], "Graph 0: .*label for 5"),
        ([PATH], "these are unlabelled"),
        ([[EDGE, {0: "C", 1: "O"}]], "None of these"),
        (X[5], "wrap it in a list"),
        ([[[0, 1], [1, 2]]], "may be a matrix or 2 edges"),
        ([np.ones((2, 3))], "must be square"),
        ([[[(0, 1, np.nan)], {0: 0, 1: 1}]], "NaN"),
        ([[EDGE, {0: [1.0], 1: [1.0, 2.0]}]], "equal length"),
    ],
)
def test_bad_graphs_are_refused(model, graphs, message):
    with pytest.raises((ValueError, TypeError), match=message):
        model.predict(graphs)


def test_without_labels_degrees_are_the_labels_and_a_refit_keeps_nothing(model):
    bare = as_graphs(X, node_label=None)
    by_degree = [labelled(graph, dict(graph.degree).values()) for graph in X]
    refitted = copy.deepcopy(model).fit(bare, Y)
    expected = clone(model).fit(bare, Y).decision_function(bare)
    np.testing.assert_array_equal(refitted.decision_function(bare), expected)
    assert_close(clone(model).fit(by_degree, Y).decision_function(by_degree), expected)
    with pytest.raises(ValueError, match="were unlabelled"):
        refitted.predict(X)


def test_labels_under_other_keys_must_be_named(model):
    graphs = copy.deepcopy(X)
    for graph in graphs:
        for _, data in graph.nodes(data=True):
            data.update(element=data.pop("label"))
    with pytest.raises(ValueError, match="node_label='element'"):
        clone(model).fit(graphs, Y)
    named = make_pipeline(GraphConverter(node_label="element"), clone(model)).fit(graphs, Y)
    assert_close(named.decision_function(graphs), model.decision_function(X))


@pytest.mark.parametrize("spell", [str, lambda label: ("C", label)], ids=["strings", "tuples"])
def test_labels_may_be_strings_or_tuples(model, spell):
    graphs = [labelled(g, [spell(label) for _, label in g.nodes(data="label")]) for g in X]
    assert len(set(clone(model).fit(graphs, Y).decision_function(graphs))) == len(X)


def test_a_molecule_has_one_result_however_it_is_written(model):
    chem = pytest.importorskip("rdkit.Chem")
    smiles = [end + "C" * n + "c1ccccc1" for n in range(8) for end in "NO"]
    block = chem.MolToMolBlock(chem.AddHs(chem.MolFromSmiles("Oc1ccccc1")))
    forms = ["Oc1ccccc1", "C1=CC=C(O)C=C1", chem.MolFromMolBlock(block, removeHs=False)]
    scores = clone(model).fit(smiles, Y).decision_function([*forms, "Nc1ccccc1"])
    assert_close(scores[:3], scores[0])
    assert abs(scores[3] - scores[0]) > 1e-3


@pytest.mark.parametrize(
    "y",
    [np.array(["a", "b"])[Y], Y == 1, 2 * Y - 1, pd.Series(["a", "b"] * 8, dtype="category")],
    ids=["strings", "booleans", "signs", "categorical"],
)
def test_predictions_are_the_users_own_classes(model, y):
    expected = np.asarray(y)[model.predict(X)]
    assert repr(clone(model).fit(X, y).predict(X).tolist()) == repr(expected.tolist())


def test_a_class_may_have_one_member_but_y_may_not_be_continuous(model):
    assert clone(model).fit(X, [7, *Y[1:]]).classes_.tolist() == [0, 1, 7]
    with pytest.raises(ValueError, match="continuous"):
        clone(model).fit(X, np.linspace(0, 1, len(X)))


def test_numpy_parameters_and_no_iterations(model):
    params = {k: np.int64(v) for k, v in model.get_params().items() if type(v) is int}
    assert_close(
        clone(model).set_params(**params).fit(X, Y).decision_function(X), model.decision_function(X)
    )
    flat = clone(model)
    if isinstance(flat[0], WeisfeilerLehmanKernel):
        flat[0].set_params(n_iter=np.int64(0))
    else:
        flat[0].set_params(vertex_features="wl", vertex_features__n_iter=np.int64(0))
    assert np.isfinite(flat.fit(X, Y).decision_function(X)).all()
