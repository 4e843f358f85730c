"""What holds for every kernel."""

import pickle
from copy import deepcopy
from types import SimpleNamespace

import joblib
import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, ParameterGrid
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from skdeepmap import as_graphs, kernels
from tests.helpers import labelled, random_graphs, renumbered

KERNELS = {
    "wl": kernels.WeisfeilerLehmanKernel(),
    "wl-oa": kernels.OptimalAssignmentKernel(),
    "sp": kernels.ShortestPathKernel(),
    "gk": kernels.GraphletKernel(4, random_state=0),
    "gk-exact": kernels.GraphletKernel(4, None),
    "tree++": kernels.TreePlusPlusKernel(),
    "retgk-i": kernels.ReturnProbabilityKernel("I", 6, random_state=0),
    "retgk-ii": kernels.ReturnProbabilityKernel("II", 6, random_state=0),
    "dgk-wl": kernels.DeepGraphKernel(random_state=0),
    "dgk-sp": kernels.DeepGraphKernel("shortest_path", similarity="full", random_state=0),
    "dgk-gk": kernels.DeepGraphKernel("graphlet", k=4, random_state=0),
    "gntk": kernels.NeuralTangentKernel(),
    "js": kernels.JensenShannonKernel(normalize=True),
    "js-exact": kernels.JensenShannonKernel("von_neumann", "product", decay=1, normalize=True),
    "svm-theta": kernels.GraKeLKernel("SvmTheta", random_state=0),
    "lovasz": kernels.GraKeLKernel("LovaszTheta", random_state=0),
    "grakel-wl": kernels.GraKeLKernel("WeisfeilerLehman"),
}
THETA = {"svm-theta", "lovasz"}
SAMPLED = {"gk", "dgk-gk", *THETA}
INDEFINITE = {"js", "js-exact"}
UNLABELLED = {"gk", "gk-exact", "dgk-gk", *INDEFINITE, *THETA}
LINEAR = {"wl", "wl-oa", "gk", "dgk-wl", "dgk-gk", "js"}
TRAIN, TEST = random_graphs(6, density=0.5), random_graphs(3, seed=1, density=0.5)
TINY = [nx.empty_graph(0), nx.empty_graph(1), nx.empty_graph(4), nx.path_graph(2)]


def each(names=KERNELS, but=()):
    return pytest.mark.parametrize("kernel", sorted(set(names) - set(but)), indirect=True)


@pytest.fixture
def kernel(request):
    kernel = clone(KERNELS[request.param])
    if isinstance(kernel, kernels.GraKeLKernel):
        grakel = pytest.importorskip("grakel")
        if request.param == "lovasz":
            pytest.importorskip("cvxopt")
        if request.param in THETA:
            kernel.set_params(kernel=getattr(grakel, kernel.kernel)(n_samples=3))
    return kernel


def assert_close(found, expected):
    assert_allclose(found, expected, rtol=1e-9, atol=1e-12)


@each()
@pytest.mark.parametrize("normalize", [False, True])
def test_transform_after_fit_equals_fit_transform(kernel, normalize):
    gram = kernel.set_params(normalize=normalize).fit_transform(TRAIN)
    assert (gram.shape, gram.dtype) == ((6, 6), np.float64)
    assert_close(gram, gram.T)
    assert_close(clone(kernel).fit(TRAIN).transform(TRAIN), gram)


@each(but=INDEFINITE)
def test_normalised_matrix_is_positive_semi_definite_with_a_unit_diagonal(kernel):
    gram = kernel.fit_transform(random_graphs(12, sizes=(6, 9), density=0.6))
    assert_close(gram.diagonal(), 1)
    assert np.linalg.eigvalsh(gram).min() > -1e-9


@each(but=SAMPLED)
def test_renumbering_changes_nothing(kernel):
    symmetric = [nx.cycle_graph(6), nx.path_graph(17), nx.petersen_graph(), nx.ladder_graph(4)]
    symmetric.append(nx.disjoint_union(nx.star_graph(3), nx.star_graph(3)))
    graphs = as_graphs(TRAIN + [labelled(graph, [0] * len(graph)) for graph in symmetric])
    assert_close(kernel.fit_transform(renumbered(graphs)), clone(kernel).fit_transform(graphs))


@each()
def test_a_graph_does_not_depend_on_its_batch(kernel):
    together = kernel.fit(TRAIN).transform(TEST)
    assert_close(np.vstack([kernel.transform([graph]) for graph in TEST]), together)


@each(name for name, kernel in KERNELS.items() if not kernel.learns_from_data)
def test_a_kernel_that_learns_nothing_may_be_sliced(kernel):
    """So a test graph's norm counts the patterns that training never saw."""
    whole = kernel.fit_transform(TRAIN + TEST)
    assert_close(kernel.fit(TRAIN[:2]).transform(TEST), whole[6:, :2])


@each()
def test_a_second_fit_keeps_nothing_from_the_first(kernel):
    expected = clone(kernel).fit(TRAIN).transform(TEST)
    kernel.fit([nx.path_graph(5), nx.cycle_graph(4)])
    assert_array_equal(kernel.fit(TRAIN).transform(TEST), expected)


@each()
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_empty_edgeless_and_tiny_graphs_keep_finite_rows(kernel):
    graphs = [*TINY, nx.cycle_graph(6)]
    for train in (graphs, TINY[:1], TINY[1:3], graphs[-1:]):
        gram = kernel.fit_transform(train)
        assert gram.shape == (len(train), len(train))
        assert np.isfinite(gram).all()
        for test in (graphs, TINY[:1], TINY[2:3], []):
            values = kernel.transform(test)
            assert values.shape == (len(test), len(train))
            assert np.isfinite(values).all()


@each(LINEAR)
def test_linear_kernels_take_a_huge_star(kernel, huge_star):
    if "max_words" in kernel.get_params():
        kernel.set_params(max_words=1000, n_epochs=1)
    assert_close(kernel.fit_transform(huge_star).diagonal(), 1)


@each(but=LINEAR)
def test_quadratic_kernels_refuse_a_huge_star(kernel, huge_star):
    with pytest.raises(ValueError, match=r"Graph 1 has .* past the limit"):
        kernel.fit(huge_star)
    with pytest.raises(ValueError, match=r"Graph 1 has .* past the limit"):
        kernel.fit(huge_star[0]).transform(huge_star)


@each(but={"js-exact", "gntk", "grakel-wl", "retgk-i", "dgk-sp", *THETA})  # seconds each
def test_a_path_of_5000_vertices(kernel):
    assert_close(kernel.fit_transform([nx.path_graph(5000)]), 1)


@pytest.fixture(scope="module")
def huge_star():
    return as_graphs([nx.path_graph(5), nx.star_graph(100_000)])


@each(but=UNLABELLED)
def test_unseen_labels_match_nothing_and_leave_the_fit_alone(kernel):
    before = kernel.fit(TRAIN).transform(TEST)

    def values_with(label):
        return kernel.transform([labelled(nx.path_graph(3), [0, 1, label])])[0]

    assert_close(values_with(7), values_with(8))
    for known in range(3):
        assert not np.allclose(values_with(7), values_with(known))
    assert_array_equal(kernel.transform(TEST), before)


@each(but=UNLABELLED)
def test_graphs_of_another_kind_are_refused(kernel):
    with pytest.raises(ValueError, match="these are unlabelled"):
        kernel.fit(TRAIN).transform([nx.path_graph(3)])
    with pytest.raises(ValueError, match="was seen in fit"):
        kernel.transform([labelled(nx.path_graph(2), "CO")])
    with pytest.raises(ValueError, match="these have labels"):
        kernel.fit([nx.path_graph(3)]).transform(TEST)


@each()
def test_misuse_is_named(kernel):
    with pytest.raises(NotFittedError):
        kernel.transform(TEST)
    with pytest.raises(TypeError, match="wrap it in a list"):
        kernel.fit(TRAIN[0])
    with pytest.raises(ValueError, match="no graphs"):
        kernel.fit_transform([])
    with pytest.raises(ValueError, match="'normalize' parameter"):
        kernel.set_params(normalize="yes").fit(TRAIN)


@each()
def test_numpy_parameters(kernel):
    expected = clone(kernel).fit_transform(TEST)
    for name, value in kernel.get_params().items():
        if isinstance(value, int):
            kernel.set_params(**{name: np.array(value)[()]})
    assert_array_equal(kernel.fit_transform(TEST), expected)


@each()
def test_every_form_of_input_gives_the_same_matrix_and_is_left_alone(kernel):
    expected = kernel.fit_transform(TEST)
    lists = as_graphs(TEST).to_grakel()
    original = deepcopy(lists)
    assert_array_equal(kernel.fit_transform(graph for graph in lists), expected)
    assert lists == original


@each()
def test_direction_repeats_loops_weights_and_vertex_ids_change_nothing(kernel):
    paw = nx.Graph([(0, 1), (0, 2), (1, 2), (2, 3)])
    untidy = [
        nx.DiGraph(list(paw.edges)),
        nx.MultiGraph([*paw.edges, (0, 1), (3, 3)]),
        nx.relabel_nodes(paw, {0: "a", 1: (1, 2), 2: 70, 3: "z"}),
        nx.to_scipy_sparse_array(paw) * 2.5,
        nx.to_numpy_array(paw),
        [{0: [1, 2], 1: [2], 2: [3], 3: []}],
    ]
    values = kernel.fit([paw, nx.cycle_graph(5), nx.star_graph(4)]).transform([paw, *untidy])
    assert_close(values[1:], values[[0] * len(untidy)])


@each(but=UNLABELLED)
def test_equal_labels_match_whatever_their_type(kernel):
    labels = [[1, "C", (6, 0)], [1.0, "C", (6.0, 0)], [np.int64(1), np.str_("C"), (6, 0)]]
    graphs = [labelled(nx.path_graph(3), some) for some in labels]
    assert_close(kernel.fit([graphs[0], *TEST]).transform(graphs)[:, 0], 1)


@each(but=SAMPLED)
def test_two_spellings_of_a_molecule_match(kernel):
    pytest.importorskip("rdkit")
    kernel.fit(["c1ccccc1O", "CC(=O)O", "CCN"])
    assert_close(kernel.transform(["OC1=CC=CC=C1"]), kernel.transform(["c1ccccc1O"]))


@each()
def test_pickled_and_memory_mapped_copies_agree(kernel, tmp_path):
    expected = kernel.fit(TEST).transform(TEST[:1])
    assert_array_equal(pickle.loads(pickle.dumps(kernel)).transform(TEST[:1]), expected)
    joblib.dump(kernel, tmp_path / "kernel")
    assert_close(joblib.load(tmp_path / "kernel", mmap_mode="r").transform(TEST[:1]), expected)


@each()
def test_grid_search_over_a_pipeline(kernel):
    graphs = [make(n) for n in (4, 5) for make in (nx.complete_graph, nx.path_graph)] * 2
    pipeline = make_pipeline(kernel, SVC(kernel="precomputed"))
    grid = {f"{pipeline.steps[0][0]}__normalize": [False, True]}
    with config_context(transform_output="pandas"):
        search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(graphs, [0, 1] * 4)
    assert search.best_score_ > 0.5 or isinstance(kernel, kernels.JensenShannonKernel)
    assert search.predict(graphs[:3]).shape == (3,)


@each()
def test_a_matrix_too_large_for_memory_is_refused(kernel, monkeypatch):
    kernel.fit(TEST)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=100))
    with pytest.raises(ValueError, match=r"6 by 3 graphs would take .*ExplicitFeatures"):
        kernel.transform(TRAIN)
    with pytest.raises(ValueError, match="6 by 6 graphs would take"):
        kernel.fit_transform(TRAIN)


@pytest.mark.parametrize(
    ("kernel", "grid"),
    [
        ("wl", {"n_iter": np.array([4, 0, 1]), "normalize": [False, True]}),
        ("wl-oa", {"n_iter": range(4)}),
        ("tree++", {"label_depth": [0, 2], "path_depth": [1, 3]}),
        ("gntk", {"n_blocks": [1, 2, 5], "jumping_knowledge": [False, True]}),
        ("gk", {"k": [3, 4]}),
        ("sp", {}),
    ],
    indirect=["kernel"],
)
def test_one_pass_over_a_grid_equals_separate_fits(kernel, grid):
    found = list(kernels.gram_matrices(kernel, grid, TRAIN))
    assert len(found) == len(ParameterGrid(grid))
    for point, gram in found:
        assert_array_equal(gram, clone(kernel).set_params(**point).fit_transform(TRAIN))
