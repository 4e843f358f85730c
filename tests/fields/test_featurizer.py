import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import config_context
from sklearn.base import clone
from sklearn.pipeline import make_union

from skdeepmap import DeepMapFeaturizer, ReceptiveFields, as_graphs
from skdeepmap.graphs.centrality import eigenvector_centrality
from skdeepmap.vertex_features import GraphletFeatures, ShortestPathFeatures, SubtreeFeatures
from tests.helpers import labelled, random_graphs, renumbered


def fields_of(graph, size):
    fields = DeepMapFeaturizer(SubtreeFeatures(0), size).fit_transform([graph])
    return fields.centres.tolist(), fields.index.tolist()


def test_fields_of_a_triangle_with_tails_worked_by_hand():
    # Centrality falls in the order 0, 1, 2, 3, 5, 4.
    graph = nx.empty_graph(6)
    graph.add_edges_from([(0, 1), (1, 2), (0, 2), (0, 3), (3, 4), (1, 5)])
    centres, index = fields_of(graph, 3)
    assert centres == [0, 1, 2, 3, 5, 4]
    assert index == [[0, 1, 2], [0, 1, 2], [0, 1, 2], [0, 3, 4], [0, 1, 5], [0, 3, 4]]


def test_small_components_keep_their_fields_and_are_filled_with_dummies():
    graph = nx.empty_graph(4)
    graph.add_edges_from([(1, 2), (2, 3)])
    centres, index = fields_of(graph, 4)
    assert index[centres.index(0)] == [0, -1, -1, -1]
    assert [sorted(index[centres.index(v)]) for v in (1, 2, 3)] == [[-1, 1, 2, 3]] * 3
    assert index[centres.index(1)][0] == 2


@given(st.integers(0, 10_000), st.integers(1, 7))
def test_fields_are_the_nearest_then_most_central_vertices(seed, size):
    [graph] = random_graphs(1, seed, sizes=(2, 16), density=0.25)
    centres, index = fields_of(graph, size)
    centrality = eigenvector_centrality(as_graphs([graph]))
    assert np.all(np.diff(centrality[centres]) < 1e-6)
    for centre, field in zip(centres, index, strict=True):
        hops = nx.single_source_shortest_path_length(graph, centre)
        wanted = sorted(hops, key=lambda vertex: (hops[vertex], -centrality[vertex]))[:size]
        expected = np.sort(centrality[wanted])[::-1]
        members = field[: len(wanted)]
        np.testing.assert_allclose(centrality[members], expected, atol=1e-6)
        assert sorted(hops[v] for v in members) == [hops[v] for v in wanted]
        assert field[len(wanted) :] == [-1] * (size - len(wanted))


def test_tensor_worked_by_hand():
    graphs = [labelled(nx.path_graph(3), "HOH"), labelled(nx.empty_graph(1), "O")]
    featurizer = DeepMapFeaturizer(SubtreeFeatures(0), 2)
    fields = featurizer.fit_transform(graphs)
    H, O = (featurizer.get_feature_names_out() == name for name in ("wl0:H", "wl0:O"))  # noqa: E741
    expected = np.array([[O, H, O, H, O, H], [O, *[O & H] * 5]])
    np.testing.assert_array_equal(fields.toarray(), expected)
    np.testing.assert_array_equal(np.asarray(fields), expected)
    assert fields.shape == expected.shape


@given(st.integers(0, 10_000))
def test_renumbering_leaves_the_tensor_as_it_was(seed):
    regular = nx.cycle_graph(8), nx.complete_graph(5), nx.petersen_graph()
    random = np.random.default_rng(seed)
    ties = [labelled(graph, random.integers(2, size=len(graph))) for graph in regular]
    graphs = as_graphs(random_graphs(4, seed) + ties)
    featurizer = DeepMapFeaturizer(SubtreeFeatures(seed % 2), 4).fit(graphs)
    np.testing.assert_array_equal(
        featurizer.transform(graphs).toarray(),
        featurizer.transform(renumbered(graphs, seed)).toarray(),
    )


def test_slices_and_batches_agree_with_the_whole(mutag):
    X = mutag[0][:20]
    featurizer = DeepMapFeaturizer()
    whole = featurizer.fit_transform(X)
    rows = np.array([7, 2, 2])
    for part in (whole[rows], whole[rows, ...], featurizer.transform(X[rows])):
        assert isinstance(part, ReceptiveFields)
        np.testing.assert_array_equal(part.toarray(), whole.toarray()[rows])
        np.testing.assert_array_equal(part.totals, whole.totals[rows])
    assert pickle.loads(pickle.dumps(whole)).shape == whole.shape


def test_threads_change_nothing(mutag):
    X = mutag[0][np.tile(np.arange(188), 20)]
    one, two = (DeepMapFeaturizer("wl", n_jobs=n).fit_transform(X) for n in (1, 2))
    np.testing.assert_array_equal(one.index, two.index)
    np.testing.assert_array_equal(one[-188:].index, one[:188].index)


def test_a_larger_new_graph_keeps_its_vertices():
    featurizer = DeepMapFeaturizer("wl", 2).fit([nx.path_graph(3)])
    assert featurizer.transform([nx.path_graph(9)]).shape[1] == 18
    assert featurizer.transform([nx.path_graph(2)]).shape[1] == 6


def test_coverage_is_the_share_of_patterns_seen():
    featurizer = DeepMapFeaturizer(SubtreeFeatures(1)).fit([labelled(nx.path_graph(3), "HOH")])
    new = [labelled(nx.path_graph(3), text) for text in ("HOH", "HOX", "XXX")] + [nx.Graph()]
    # HOX: H and O at depth 0, and H beside O at depth 1, of six patterns.
    np.testing.assert_allclose(featurizer.coverage(new), [1, 0.5, 0, 0])


def test_a_huge_tensor_is_refused_before_it_is_allocated():
    fields = DeepMapFeaturizer("wl").fit_transform([nx.star_graph(100_000)] + [nx.Graph()] * 999)
    with pytest.raises(ValueError, match=r"GiB, past the limit"):
        fields.toarray()
    assert fields.nbytes < 10e6


@pytest.mark.parametrize(
    "choice",
    [
        ["wl", "shortest_path"],
        (SubtreeFeatures(), ShortestPathFeatures()),
        make_union(SubtreeFeatures(), ShortestPathFeatures()),
    ],
)
def test_unions_lay_their_maps_side_by_side_and_take_nested_parameters(choice, mutag):
    X = mutag[0][:10]
    featurizer = clone(DeepMapFeaturizer(choice)).set_params(vertex_features__n_iter=np.int64(1))
    expected = make_union(SubtreeFeatures(1), ShortestPathFeatures()).fit_transform(X)
    assert (featurizer.fit_transform(X).matrix != expected).nnz == 0
    assert len(set(featurizer.get_feature_names_out())) == expected.shape[1]


def test_nested_parameters_reach_names_and_union_members():
    assert DeepMapFeaturizer("wl").set_params(vertex_features__n_iter=0).vertex_features.n_iter == 0
    union = DeepMapFeaturizer(make_union(SubtreeFeatures()))
    union.set_params(vertex_features__subtreefeatures__n_iter=1)
    assert union.vertex_features["subtreefeatures"].n_iter == 1
    with pytest.raises(ValueError, match="'n_iter' for vertex_features"):
        DeepMapFeaturizer("graphlet").set_params(vertex_features__n_iter=2)


@pytest.mark.parametrize("choice", ["WL", [], None, 3])
def test_an_unknown_choice_of_features_is_named(choice):
    with pytest.raises(ValueError, match="vertex_features"):
        DeepMapFeaturizer(choice).fit([nx.path_graph(3)])


def test_min_df_drops_rare_patterns():
    graphs = [labelled(nx.path_graph(2), text) for text in ("CC", "CO", "NN")]
    featurizer = DeepMapFeaturizer(SubtreeFeatures(0), min_df=2).fit(graphs)
    assert featurizer.get_feature_names_out().tolist() == ["wl0:C"]


def test_the_featurizers_seed_reaches_a_sampling_map(mutag):
    def sample(seed):
        featurizer = DeepMapFeaturizer(GraphletFeatures(), random_state=seed)
        return featurizer.fit_transform(mutag[0][:5]).matrix.toarray()

    np.testing.assert_array_equal(sample(1), sample(1))
    assert not np.array_equal(sample(1), sample(2))


def test_descriptors_are_standardised_by_the_training_graphs():
    def described(values):
        return as_graphs([nx.path_graph(2)] * len(values), descriptors=np.array(values))

    featurizer = DeepMapFeaturizer().fit(described([[1.0, 0.1], [3.0, 0.1]]))
    fields = featurizer.transform(described([[4.0, 7.0], [1e9, 0.1]]))
    np.testing.assert_array_equal(fields.descriptors, [[2, 0], [6, 0]])
    with pytest.raises(ValueError, match="2 descriptors"):
        featurizer.transform([nx.path_graph(2)])


def test_pandas_output_is_left_alone(mutag):
    with config_context(transform_output="pandas"):
        assert isinstance(DeepMapFeaturizer().fit_transform(mutag[0][:5]), ReceptiveFields)
