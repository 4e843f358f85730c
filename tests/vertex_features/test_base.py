"""What every vertex feature map promises."""

import pickle
from collections import Counter
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from sklearn import clone, config_context
from sklearn.exceptions import NotFittedError

from skdeepmap import as_graphs
from skdeepmap.vertex_features import GraphletFeatures, ShortestPathFeatures, SubtreeFeatures, base
from tests.helpers import labelled, random_graphs, renumbered
from tests.vertex_features.counts import named_rows

LABELLED = [SubtreeFeatures(2), ShortestPathFeatures()]
EXACT = [*LABELLED, GraphletFeatures(4, None)]
GRAPHS = as_graphs(random_graphs(30))


@pytest.fixture(params=[*EXACT, GraphletFeatures(random_state=0)], ids=repr)
def features(request):
    return clone(request.param)


def assert_equal(first, second):
    np.testing.assert_array_equal(first.toarray(), second.toarray(), strict=True)


def test_transform_repeats_fit_transform_also_after_pickling(features):
    matrix = features.fit_transform(GRAPHS)
    assert matrix.shape == (GRAPHS.n_vertices, len(features.get_feature_names_out()))
    assert_equal(features.transform(GRAPHS), matrix)
    assert_equal(pickle.loads(pickle.dumps(features)).transform(GRAPHS), matrix)


def test_a_graphs_rows_do_not_depend_on_its_batch(features):
    matrix = features.fit_transform(GRAPHS)
    for graph, (start, stop) in zip(GRAPHS.to_networkx(), pairwise(GRAPHS.offsets), strict=True):
        assert_equal(features.transform([graph]), matrix[start:stop])


def test_chunks_and_threads_change_nothing(features, monkeypatch):
    matrix = features.fit_transform(GRAPHS)
    monkeypatch.setattr(base, "_CHUNK_COST", 200)
    assert_equal(features.vocabulary_.encode(features.count(GRAPHS, n_jobs=2)), matrix)


@pytest.mark.parametrize("min_df", [1, 3])
def test_a_census_in_parts_gives_the_same_columns(features, min_df, monkeypatch):
    matrix = features.set_params(min_df=min_df).fit_transform(GRAPHS)
    names = features.get_feature_names_out()
    monkeypatch.setattr(base, "_CENSUS_ENTRIES", 30)
    assert_equal(features.fit_transform(GRAPHS), matrix)
    assert features.get_feature_names_out().tolist() == names.tolist()


@pytest.mark.parametrize("features", EXACT, ids=repr, indirect=True)
def test_renumbering_only_moves_rows(features):
    shuffled = renumbered(as_graphs([nx.relabel_nodes(g, str) for g in GRAPHS.to_networkx()]))
    old = shuffled.offsets[shuffled.graph_of_vertex] + shuffled.original_ids.astype(int)
    assert_equal(features.fit_transform(shuffled), features.fit_transform(GRAPHS)[old])


def test_a_second_fit_keeps_nothing_from_the_first(features):
    other = random_graphs(5, seed=1, n_labels=6)
    assert named_rows(features.fit(GRAPHS), other) == named_rows(clone(features), other)


def test_unseen_patterns_are_ignored_and_change_no_state(features):
    new = random_graphs(10, seed=1, density=0.7, n_labels=5)
    state = pickle.dumps(features.fit(GRAPHS[:2]))
    names = features.get_feature_names_out()
    everything = named_rows(clone(features), new)
    assert set().union(*everything) - set(names)
    expected = [[row.get(name, 0) for name in names] for row in everything]
    assert features.transform(new).toarray().tolist() == expected
    assert pickle.dumps(features) == state


def test_min_df_counts_graphs_not_vertices(features):
    rows = named_rows(features, GRAPHS)
    n_graphs = Counter(n for i, j in pairwise(GRAPHS.offsets) for n in set().union(*rows[i:j]))
    assert min(n_graphs.values()) < 6 <= max(n_graphs.values())
    expected = [{name: n for name, n in row.items() if n_graphs[name] >= 6} for row in rows]
    assert named_rows(features.set_params(min_df=6), GRAPHS) == expected


@pytest.mark.parametrize("features", LABELLED, ids=repr, indirect=True)
@pytest.mark.parametrize(
    "labels",
    [
        [1, "1", 1.5, "1.5", (1, 2), "(1, 2)", ("1", 2), "'1'", ""],
        ["a", "a-1-b", "c", "b-1-c"],
    ],
)
def test_names_stay_distinct_for_labels_that_print_alike(features, labels):
    names = features.fit([labelled(nx.complete_graph(len(labels)), labels)]).get_feature_names_out()
    assert len(set(names)) == len(names)


def test_names_are_distinct_on_mutag(features, mutag):
    names = features.fit(mutag[0]).get_feature_names_out()
    assert len(set(names)) == len(names) > 1


def test_tiny_and_empty_graphs_keep_their_rows(features):
    tiny = [nx.empty_graph(0), nx.empty_graph(1), nx.empty_graph(3), nx.path_graph(2)]
    matrix = features.fit_transform(tiny)
    assert matrix.shape[0] == 6
    assert np.isfinite(matrix.data).all()
    assert features.transform(tiny[:1]).shape == (0, matrix.shape[1])
    assert features.transform([]).shape == (0, matrix.shape[1])
    assert features.fit_transform(tiny[:1]).shape == (0, 0)


def test_pandas_output_leaves_the_sparse_matrix_alone(features):
    with config_context(transform_output="pandas"):
        assert_equal(features.fit_transform(GRAPHS), features.transform(GRAPHS))


@pytest.mark.parametrize(
    ("kind", "parameters"),
    [
        (SubtreeFeatures, {"n_iter": 2, "min_df": 2}),
        (ShortestPathFeatures, {"max_distance": 2, "max_steps": 20}),
        (GraphletFeatures, {"k": 4, "n_samples": 3, "random_state": 0}),
    ],
)
def test_parameters_may_be_numpy_integers(kind, parameters):
    from_grid = kind(**{name: np.int64(value) for name, value in parameters.items()})
    assert named_rows(from_grid, GRAPHS) == named_rows(kind(**parameters), GRAPHS)


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (SubtreeFeatures, "n_iter", -1),
        (SubtreeFeatures, "n_iter", 256),
        (SubtreeFeatures, "min_df", 0.5),
        (ShortestPathFeatures, "max_distance", 0),
        (GraphletFeatures, "k", 6),
        (GraphletFeatures, "n_samples", 0),
    ],
)
def test_a_bad_parameter_is_named(kind, name, value):
    with pytest.raises(ValueError, match=f"'{name}' parameter"):
        kind(**{name: value}).fit(GRAPHS)


def test_fit_needs_graphs_and_transform_needs_fit(features):
    with pytest.raises(NotFittedError):
        features.transform(GRAPHS)
    with pytest.raises(ValueError, match="no graphs"):
        features.fit([])


@pytest.mark.parametrize("features", LABELLED, ids=repr, indirect=True)
def test_labels_of_another_kind_than_in_fit_are_refused(features):
    path = nx.path_graph(2)
    with pytest.raises(ValueError, match="these are unlabelled"):
        features.fit(GRAPHS).transform([path])
    with pytest.raises(ValueError, match="was seen in fit"):
        features.transform([labelled(path, "CO")])
    with pytest.raises(ValueError, match="these have labels"):
        features.fit([path]).transform(GRAPHS)
