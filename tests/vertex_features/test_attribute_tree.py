from dataclasses import replace

import numpy as np
import pytest

from skdeepmap import as_graphs
from skdeepmap.vertex_features import AttributeTreeFeatures
from tests.helpers import random_graphs, renumbered


@pytest.fixture
def graphs():
    plain = as_graphs(random_graphs(8, n_labels=2))
    return replace(plain, attributes=np.random.default_rng(0).normal(size=(plain.n_vertices, 3)))


def test_vertices_share_a_column_where_labels_and_sides_of_the_cuts_agree(graphs):
    features = AttributeTreeFeatures(5, 4, random_state=0)
    rows = features.fit_transform(graphs)
    above = graphs.attributes[:, features.cut_attributes_] > features.cut_values_
    agree = above[:, None] == above[None]
    shared = agree[..., :2].all(axis=-1).sum(axis=-1) + agree.all(axis=-1).sum(axis=-1)
    same_label = graphs.labels.codes[:, None] == graphs.labels.codes
    np.testing.assert_array_equal((rows @ rows.T).toarray(), shared * same_label)
    names = features.get_feature_names_out()
    bits = "".join(map(str, above[0, 3].astype(int)))
    assert f"tree3:{graphs.labels.tolist()[0]}:{bits}" in names[rows[0].indices]
    assert len(set(names)) == len(names)


def test_units_and_numbering_do_not_matter(graphs):
    features = AttributeTreeFeatures(random_state=0)
    expected = features.fit_transform(graphs).sum(axis=0)
    for changed in (replace(graphs, attributes=np.exp(9 * graphs.attributes)), renumbered(graphs)):
        np.testing.assert_array_equal(features.fit_transform(changed).sum(axis=0), expected)


def test_attributes_are_needed_only_if_training_had_them(graphs):
    plain = replace(graphs, attributes=None)
    assert AttributeTreeFeatures().fit(plain).transform(graphs).shape == (graphs.n_vertices, 0)
    with pytest.raises(ValueError, match="had 3 attributes"):
        AttributeTreeFeatures().fit(graphs).transform(plain)
