import tracemalloc

import networkx as nx
import numpy as np
import pytest
from sklearn.pipeline import make_union

from skdeepmap import DeepMapFeaturizer, as_graphs
from skdeepmap.fields import chunks
from skdeepmap.vertex_features import ShortestPathFeatures, SubtreeFeatures
from tests.helpers import labelled, random_graphs

GRAPHS = as_graphs([*random_graphs(30), nx.Graph(), labelled(nx.empty_graph(1), [0])] * 2)[3:]


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("min_df", [1, 3, 1000])
def test_chunks_give_the_columns_and_names_of_maps_fitted_whole(n_jobs, min_df, monkeypatch):
    union = make_union(SubtreeFeatures(min_df=min_df), ShortestPathFeatures(min_df=min_df))
    expected = union.fit_transform(GRAPHS).toarray()
    whole = DeepMapFeaturizer(union).fit_transform(GRAPHS)
    monkeypatch.setattr(chunks, "_CHUNK_COST", 1500)
    featurizer = DeepMapFeaturizer(union, n_jobs=n_jobs)
    for fields in (featurizer.fit_transform(GRAPHS), featurizer.transform(GRAPHS)):
        np.testing.assert_array_equal(fields.matrix.toarray(), expected)
        assert fields.matrix.has_canonical_format
        for name in ("centres", "index", "totals"):
            np.testing.assert_array_equal(getattr(fields, name), getattr(whole, name))
    names = [name.partition("__")[2] for name in union.get_feature_names_out()]
    assert featurizer.get_feature_names_out().tolist() == names


def test_an_error_counts_graphs_through_the_whole_collection(monkeypatch):
    monkeypatch.setattr(chunks, "_CHUNK_COST", 100)
    with pytest.raises(ValueError, match="Graph 9 has 30,000 vertices"):
        DeepMapFeaturizer("shortest_path").fit([nx.path_graph(5)] * 9 + [nx.path_graph(30_000)])


def test_memory_peaks_near_the_size_of_the_result(mutag):
    X = mutag[0][np.tile(np.arange(188), 100)]
    featurizer = DeepMapFeaturizer().fit(X[:10])
    tracemalloc.start()
    fields = featurizer.fit_transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.6 * fields.nbytes
