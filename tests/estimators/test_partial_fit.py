import pickle
from itertools import pairwise

import numpy as np
import pytest

from skdeepmap import DeepMapClassifier, DeepMapFeaturizer, DeepMapRegressor
from skdeepmap.datasets import make_motif_graphs

X, Y = make_motif_graphs(500, random_state=0, return_X_y=True)
HASHED = DeepMapFeaturizer(n_features=2**14)


def test_passes_over_the_whole_set_equal_the_epochs_of_fit():
    fields, y = DeepMapFeaturizer().fit_transform(X[:100]), Y[:100]
    settings = {"wide_weight": 0, "min_df": 1, "random_state": 0}
    whole = DeepMapClassifier(max_epochs=3, **settings).fit(fields, y)
    stepped = DeepMapClassifier(**settings)
    for _ in range(3):
        stepped = pickle.loads(pickle.dumps(stepped.partial_fit(fields, y, classes=[0, 1])))
    np.testing.assert_allclose(stepped.history_["loss"], whole.history_["loss"], rtol=1e-6)
    np.testing.assert_allclose(
        stepped.predict_proba(fields), whole.predict_proba(fields), atol=1e-6
    )


def test_hashed_chunks_teach_the_model_even_when_the_first_has_one_graph():
    model, bounds = DeepMapClassifier(random_state=0), [0, 1, *range(50, 401, 50)]
    chunks = [(HASHED.transform(X[a:b]), Y[a:b]) for a, b in pairwise(bounds)]
    for fields, y in chunks * 10:
        model.partial_fit(fields, y, classes=[0, 1])
    assert model.score(HASHED.transform(X[400:]), Y[400:]) > 0.9


def test_columns_that_no_chunk_had_have_no_weight():
    first, second = HASHED.transform(X[:5]), HASHED.transform(X[5:10])
    model = DeepMapRegressor(min_df=1).partial_fit(first, Y[:5]).partial_fit(second, Y[5:10])
    weighted = np.flatnonzero(model.weights_.full_kernel().any(axis=1))
    np.testing.assert_array_equal(weighted, np.union1d(first.matrix.indices, second.matrix.indices))


def test_it_goes_on_from_fit_and_fit_starts_again():
    fields = HASHED.transform(X[:60])
    model = DeepMapClassifier(max_epochs=2, random_state=0).fit(fields, Y[:60])
    before, wide = model.predict_proba(fields), model.wide_
    model.partial_fit(fields, Y[:60])
    assert model.wide_ is wide
    assert model.n_epochs_ == 3
    assert not np.allclose(model.predict_proba(fields), before)
    np.testing.assert_array_equal(model.fit(fields, Y[:60]).predict_proba(fields), before)


@pytest.mark.parametrize(
    ("settings", "classes", "message"),
    [
        ({}, None, "classes must be passed"),
        ({}, [0, 2], "not among the training classes"),
        ({"wide_weight": 0.5}, [0, 1], "needs all graphs at once"),
        ({"class_weight": "balanced"}, [0, 1], "as a dict"),
    ],
)
def test_what_cannot_stream_is_refused(settings, classes, message):
    with pytest.raises(ValueError, match=message):
        DeepMapClassifier(**settings).partial_fit(HASHED.transform(X[:20]), Y[:20], classes)
