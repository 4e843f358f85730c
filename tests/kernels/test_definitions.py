"""Each kernel against recorded values, a plain version of its definition, or GraKeL."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from skdeepmap import as_graphs, kernels
from skdeepmap.datasets import load_tu
from skdeepmap.graphs.centrality import eigenvector_centrality
from tests.helpers import benchmark_file, labelled, random_graphs
from tests.kernels import plain
from tests.kernels.plain import SMALL, dot, pairwise, upper

GRAPHS = random_graphs(12)


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("dataset", ["MUTAG", "ENZYMES"])
@pytest.mark.parametrize(
    ("ours", "theirs", "parameters"),
    [
        (kernels.WeisfeilerLehmanKernel, "WeisfeilerLehman", {"n_iter": 3}),
        (kernels.OptimalAssignmentKernel, "WeisfeilerLehmanOptimalAssignment", {"n_iter": 3}),
        (kernels.ShortestPathKernel, "ShortestPath", {}),
    ],
)
def test_equals_grakel(ours, theirs, parameters, dataset, normalize, mutag):
    grakel = pytest.importorskip("grakel")
    graphs = mutag[0] if dataset == "MUTAG" else load_tu(benchmark_file("tu/ENZYMES.zip")).data
    has_isolated = np.bincount(graphs.graph_of_vertex, graphs.degrees == 0) > 0
    graphs = graphs[~has_isolated][:: len(graphs) // 60]  # GraKeL is slow
    train, test = graphs[::2], graphs[1::2]
    ours = ours(**parameters, normalize=normalize)
    theirs = getattr(grakel, theirs)(**parameters, normalize=normalize)
    assert_allclose(ours.fit_transform(train), theirs.fit_transform(train.to_grakel()), rtol=1e-12)
    assert_allclose(ours.transform(test), theirs.transform(test.to_grakel()), rtol=1e-12)


@pytest.mark.parametrize(
    ("kernel", "count"),
    [
        (kernels.WeisfeilerLehmanKernel(2), lambda graph: plain.subtrees(graph, 2)),
        (kernels.ShortestPathKernel(), plain.paths),
        (kernels.GraphletKernel(3, None), lambda graph: plain.graphlets(graph, 3)),
        (kernels.GraphletKernel(5, None), lambda graph: plain.graphlets(graph, 5)),
    ],
)
def test_counting_kernels_are_dot_products_of_counts(kernel, count):
    # Enough graphs that rare patterns take the sparse route, and common ones the dense.
    graphs = random_graphs(30, sizes=(3, 9))
    expected = pairwise(dot, list(map(count, graphs)))
    assert_allclose(kernel.set_params(normalize=False).fit_transform(graphs), expected, rtol=1e-6)


def test_sampled_graphlets_approach_the_exact_kernel():
    exact = kernels.GraphletKernel(4, None).fit_transform(GRAPHS)
    sampled = kernels.GraphletKernel(4, 10_000, random_state=0).fit_transform(GRAPHS)
    assert_allclose(sampled, exact, atol=0.02)


def test_optimal_assignment_is_the_best_matching():
    def best_matching(first, second):
        scores = sum(
            np.array([[one == other for other in theirs.values()] for one in ours.values()])
            for ours, theirs in zip(first, second, strict=True)
        )
        return scores[linear_sum_assignment(scores, maximize=True)].sum()

    gram = kernels.OptimalAssignmentKernel(2, normalize=False).fit_transform(GRAPHS)
    assert_array_equal(gram, pairwise(best_matching, [plain.colours(g, 2) for g in GRAPHS]))


def test_edge_labels_are_read_only_on_request():
    graphs = [[[(0, 1)], {0: "C", 1: "C"}, {(0, 1): bond}] for bond in ("single", "double")]
    assert kernels.WeisfeilerLehmanKernel(1).fit_transform(graphs)[0, 1] == 1
    assert kernels.WeisfeilerLehmanKernel(1, edge_labels=True).fit_transform(graphs)[0, 1] == 0.5


@pytest.mark.parametrize(
    ("label_depth", "path_depth", "expected"),
    [
        (0, 0, [5, 5, 5, 6, 7, 9]),
        (0, 1, [13, 13, 9, 20, 15, 19]),
        (0, 2, [17, 13, 9, 28, 23, 31]),
        (2, 6, [51, 13, 11, 84, 25, 89]),
    ],
)
def test_tree_plus_plus_recorded_values(label_depth, path_depth, expected):
    kernel = kernels.TreePlusPlusKernel(path_depth, label_depth, normalize=False)
    assert_array_equal(upper(kernel.fit_transform(SMALL)), expected)


@pytest.mark.parametrize(("path_depth", "label_depth"), [(6, 2), (1, 3)])
def test_tree_plus_plus_definition(path_depth, label_depth):
    graphs = [
        *random_graphs(20, n_labels=2),
        labelled(nx.balanced_tree(2, 2), [0, 1, 1, 0, 1, 1, 0]),
    ]
    counts = [
        plain.tree_paths(
            g, eigenvector_centrality(as_graphs([g])).round(7), path_depth, label_depth
        )
        for g in graphs
    ]
    kernel = kernels.TreePlusPlusKernel(path_depth, label_depth, normalize=False)
    assert_array_equal(kernel.fit_transform(graphs), pairwise(dot, counts))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (
            "1 1 0 uniform",
            "97.63049266 138.4403024 91.72045774 218.9992585 160.5947685 161.0162435",
        ),
        (
            "1 2 1 uniform",
            "153.2886639 210.3967509 142.4568631 333.5580595 244.9841504 254.1553324",
        ),
        ("2 2 0 degree", "44.36868715 44.07037226 42.21085602 56.57123298 58.05239847 82.34949151"),
        ("3 1 1 degree", "91.00724238 93.57722505 91.97727461 117.2136776 125.1645014 169.6177508"),
        ("3 3 1 uniform", "18841.93189 38091.10578 14651.71073 118763.649 43651.63481 43677.34617"),
    ],
)
def test_neural_tangent_equals_its_authors_code(settings, expected):
    n_blocks, n_layers, jumping, scale = settings.split()
    kernel = kernels.NeuralTangentKernel(
        int(n_blocks), int(n_layers), scale=scale, jumping_knowledge=jumping == "1", normalize=False
    )
    assert_allclose(
        upper(kernel.fit_transform(SMALL)), np.array(expected.split(), float), rtol=1e-7
    )


@pytest.mark.parametrize("settings", [(4, 2, "degree", True), (3, 1, "uniform", False)])
def test_neural_tangent_definition_across_tiles(settings):
    graphs = random_graphs(9, sizes=(5, 60), density=0.1)
    own = [(graph, plain.tangent(graph, graph, *settings)[1]) for graph in graphs]
    expected = pairwise(lambda a, b: plain.tangent(a[0], b[0], *settings, (a[1], b[1]))[0], own)
    kernel = kernels.NeuralTangentKernel(
        *settings[:2], scale=settings[2], jumping_knowledge=settings[3], normalize=False, n_jobs=2
    )
    assert_allclose(kernel.fit_transform(graphs), expected, rtol=1e-7)
    assert_allclose(kernel.transform(graphs[2:]), expected[2:], rtol=1e-7)


def distances_behind(kernel, graphs):
    return -np.log(kernel.fit_transform(graphs)) * kernel.bandwidth_


def with_attributes(graphs):
    """Return the graphs with three attributes, and those standardised."""
    sizes = [len(graph) for graph in graphs]
    table = np.random.default_rng(0).normal(size=(sum(sizes), 3)) * [1, 10, 1000]
    rows, graphs = iter(table.tolist()), [graph.copy() for graph in graphs]
    for graph in graphs:
        nx.set_node_attributes(graph, {vertex: next(rows) for vertex in graph}, "attributes")
    return graphs, np.split((table - table.mean(0)) / table.std(0), np.cumsum(sizes)[:-1])


def test_retgk_recorded_distances():
    kernel = kernels.ReturnProbabilityKernel("I", 3, vertex_bandwidth=1)
    found = distances_behind(kernel, SMALL)[np.triu_indices(3, 1)]
    assert_allclose(found, [0.4977909479, 0.6301757708, 0.4058800144], rtol=1e-9)


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("attributes", [False, True])
def test_retgk_i_definition(attributes, power):
    graphs, scaled = with_attributes(random_graphs(50, n_labels=2))  # several runs of columns
    kernel = kernels.ReturnProbabilityKernel("I", 7, attributes=attributes, power=power)
    gram = kernel.set_params(random_state=0).fit_transform(graphs)
    between = plain.return_distances(
        graphs,
        7,
        lambda distance: np.exp(-distance / kernel.vertex_bandwidth_),
        scaled if attributes else None,
        lambda distance: np.exp(-distance / np.sqrt(3)),
    )
    assert_allclose(gram, np.exp(-((between / np.median(between)) ** power)), atol=1e-6)


def test_retgk_vertex_bandwidth_is_the_median_distance():
    vectors = np.vstack([plain.returns(graph, 4) for graph in SMALL])
    kernel = kernels.ReturnProbabilityKernel("I", 4).fit(SMALL)
    assert kernel.vertex_bandwidth_ == pytest.approx(np.median(cdist(vectors, vectors)))


@pytest.mark.parametrize("attributes", [False, True])
def test_retgk_ii_approaches_the_gaussian_vertex_kernel(attributes):
    graphs, scaled = with_attributes(GRAPHS[:5])
    kernel = kernels.ReturnProbabilityKernel("II", 5, attributes=attributes, random_state=0)
    kernel.set_params(n_components=1000 if attributes else 20_000, n_attribute_components=400)
    expected = plain.return_distances(
        graphs,
        5,
        lambda distance: np.exp(-((10 * distance) ** 2) / 2),
        scaled if attributes else None,
        lambda distance: np.exp(-(distance**2) / 3 / 2),
    )
    assert_allclose(distances_behind(kernel, graphs), expected, rtol=0.05 if attributes else 0.02)


@pytest.mark.parametrize("variant", ["I", "II"])
def test_retgk_cannot_tell_a_graph_from_two_copies(variant):
    graphs = [SMALL[1], nx.disjoint_union(SMALL[1], SMALL[1]), SMALL[0]]
    gram = kernels.ReturnProbabilityKernel(variant, random_state=0).fit_transform(graphs)
    assert gram[0, 1] == 1 > gram[0, 2]


def test_retgk_turns_to_random_features_on_large_sets(monkeypatch):
    assert kernels.ReturnProbabilityKernel().fit(SMALL).variant_ == "I"
    monkeypatch.setattr("skdeepmap.kernels.return_probability.MAX_EXACT_PAIRS", 10)
    assert kernels.ReturnProbabilityKernel().fit(SMALL).variant_ == "II"


def undirected_paths(graph):
    counts = Counter((label, label, 0) for label in plain.labels_of(graph).values())
    for (one, other, distance), count in plain.paths(graph).items():
        counts[min(one, other), max(one, other), distance] += count
    return counts


def frequencies(counts):
    return Counter({pattern: count / counts.total() for pattern, count in counts.items()})


@pytest.mark.parametrize("similarity", ["diagonal", "full"])
@pytest.mark.parametrize(
    ("substructure", "count", "tolerance"),
    [
        ("wl", lambda graph: plain.subtrees(graph, 2), 1e-12),
        ("shortest_path", lambda graph: frequencies(undirected_paths(graph)), 1e-12),
        ("graphlet", lambda graph: frequencies(plain.graphlets(graph, 4)), 0.15),  # sampled
    ],
)
def test_deep_graph_kernel_is_counts_times_similarity(substructure, count, tolerance, similarity):
    kernel = kernels.DeepGraphKernel(substructure, k=4, similarity=similarity, normalize=False)
    gram = kernel.set_params(random_state=0).fit_transform(GRAPHS)
    table = kernel.vocabulary_.encode(kernel._text(as_graphs(GRAPHS)).table).toarray()
    assert_allclose(table @ table.T, pairwise(dot, list(map(count, GRAPHS))), atol=tolerance)
    vectors = kernel.vectors_
    between = vectors @ vectors.T if similarity == "full" else np.diag(np.hypot.reduce(vectors, 1))
    assert_allclose(gram, table @ between @ table.T, rtol=1e-9, atol=1e-15)


def test_jensen_shannon_recorded_values():
    gram = kernels.JensenShannonKernel().fit_transform(SMALL)
    assert_allclose(gram[np.triu_indices(3, 1)], [0.6730637825, 0.6678056113, 0.6975046816])


@pytest.mark.parametrize("composite", ["union", "product"])
@pytest.mark.parametrize("entropy", ["random_walk", "von_neumann", "quadratic"])
def test_jensen_shannon_definition(entropy, composite):
    def divergence(first, second):
        own = [plain.entropy(graph, entropy) for graph in (first, second)]
        if composite == "union":
            return np.average(own, weights=[len(first), len(second)]) - np.mean(own)
        return plain.entropy(nx.tensor_product(first, second), entropy) - np.mean(own)

    graphs = [*SMALL, GRAPHS[0], labelled(nx.empty_graph(2), [0, 0])]
    expected, kernel = pairwise(divergence, graphs), kernels.JensenShannonKernel(entropy, composite)
    assert_allclose(kernel.fit_transform(graphs), np.log(2) - expected, atol=1e-10)
    assert_allclose(kernel.set_params(decay=0.5).fit_transform(graphs), np.exp(-expected / 2))


def test_jensen_shannon_refuses_a_norm_that_may_be_negative():
    with pytest.raises(ValueError, match="needs a decay"):
        kernels.JensenShannonKernel(composite="product", normalize=True).fit(SMALL)
