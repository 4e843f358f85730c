from dataclasses import replace

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

from skdeepmap import DeepMapFeaturizer, as_graphs
from skdeepmap.vertex_features import SubtreeFeatures
from skdeepmap.vertex_features.vocabulary import HashedVocabulary
from tests.helpers import random_graphs, renumbered

GRAPHS = as_graphs(random_graphs(20))
MEASURED = replace(GRAPHS, attributes=np.random.default_rng(0).random((GRAPHS.n_vertices, 2)))


def splitmix_column(key, n_columns):
    bits = (key + 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return ((bits ^ bits >> 31) >> 32) * n_columns >> 32


@pytest.mark.parametrize("n_columns", [1, 1000, 2**26])
def test_the_rule_from_keys_to_columns_is_fixed(n_columns):
    keys = [0, 1, 2**63, 2**64 - 1, 12345678901234567890]
    columns = HashedVocabulary(n_columns).columns_of(np.array(keys, dtype=np.uint64))
    assert columns.tolist() == [splitmix_column(key, n_columns) for key in keys]


def test_hashed_columns_add_up_the_learnt_ones():
    learnt = DeepMapFeaturizer(["wl", "shortest_path"])
    exact = learnt.fit_transform(GRAPHS)
    hashed = DeepMapFeaturizer(["wl", "shortest_path"], n_features=7).transform(GRAPHS)
    columns = [
        7 * place + splitmix_column(key, 7)
        for place, feature_map in enumerate(learnt.maps_)
        for key in feature_map.vocabulary_.keys.tolist()
    ]
    np.testing.assert_array_equal(hashed.matrix.toarray(), exact.matrix @ np.eye(14)[columns])
    assert hashed.matrix.has_canonical_format
    np.testing.assert_array_equal(hashed.index, exact.index)
    np.testing.assert_array_equal(hashed.totals, exact.totals)


def test_chunks_need_no_fit_and_agree_with_a_fitted_featurizer():
    unfitted = DeepMapFeaturizer(n_features=64)
    whole = DeepMapFeaturizer(n_features=64).fit(GRAPHS[:2]).transform(GRAPHS)
    for rows in (slice(0, 7), slice(7, 8), slice(8, 20)):
        part = unfitted.transform(GRAPHS[rows])
        assert (part.matrix != whole[rows].matrix).nnz == 0
        assert part.families == whole.families
    assert not [name for name in vars(unfitted) if name.endswith("_")]


def test_renumbering_leaves_a_hashed_tensor_as_it_was():
    featurizer = DeepMapFeaturizer(n_features=5)
    np.testing.assert_array_equal(
        featurizer.transform(GRAPHS).toarray(), featurizer.transform(renumbered(GRAPHS)).toarray()
    )


def test_families_tell_apart_featurizers_whose_columns_differ_in_meaning():
    def families(choice, graphs):
        return DeepMapFeaturizer(choice, n_features=64).fit(graphs).families_

    assert families(SubtreeFeatures(np.int64(2)), GRAPHS) == families(SubtreeFeatures(2), GRAPHS)
    assert families(SubtreeFeatures(2), GRAPHS) != families(SubtreeFeatures(3), GRAPHS)
    assert families("auto", MEASURED[:10]) != families("auto", MEASURED[10:])


@pytest.mark.parametrize("graphs", [MEASURED, replace(GRAPHS, descriptors=np.ones((20, 1)))])
def test_continuous_data_need_a_fit_on_a_sample(graphs):
    featurizer = DeepMapFeaturizer(n_features=64)
    with pytest.raises(NotFittedError, match="on a sample"):
        featurizer.transform(graphs)
    fields = featurizer.fit(graphs[:5]).transform(graphs)
    assert len(set(featurizer.get_feature_names_out())) == fields.shape[2]


def test_min_df_is_refused():
    with pytest.raises(ValueError, match="min_df needs a vocabulary"):
        DeepMapFeaturizer(n_features=64, min_df=2).transform(GRAPHS)


def test_a_learnt_vocabulary_still_needs_a_fit():
    with pytest.raises(NotFittedError):
        DeepMapFeaturizer().transform(GRAPHS)
