import numpy as np
from sklearn import config_context
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from skdeepmap import DeepMapClassifier, DeepMapFeaturizer, Graphs

received = []


class RecordingFeaturizer(DeepMapFeaturizer):
    def fit_transform(self, X, y=None):
        received.append(type(X))
        return super().fit_transform(X)


def pipeline(featurizer_class=DeepMapFeaturizer, **options):
    network = DeepMapClassifier(max_epochs=2, random_state=0)
    return make_pipeline(featurizer_class("wl"), network, **options)


def test_each_fold_receives_graphs(mutag):
    received.clear()
    assert cross_val_score(pipeline(RecordingFeaturizer), *mutag, cv=3).min() > 0.7
    assert received == [Graphs] * 3


def test_fields_made_once_can_be_cross_validated(mutag):
    featurizer, network = pipeline()
    assert cross_val_score(network, featurizer.fit_transform(mutag[0]), mutag[1], cv=3).min() > 0.7


def test_a_parallel_grid_search_equals_a_serial_one(mutag):
    grid = {
        "deepmapfeaturizer__receptive_field_size": np.array([1, 3]),
        "deepmapfeaturizer__vertex_features__n_iter": np.arange(2),
        "deepmapclassifier__batch_size": [32, 256],
    }
    serial, parallel = (
        GridSearchCV(pipeline(), grid, cv=2, scoring="neg_log_loss", n_jobs=n, error_score="raise")
        .fit(*mutag)
        .cv_results_["mean_test_score"]
        for n in (1, 2)
    )
    np.testing.assert_allclose(parallel, serial, atol=1e-5)
    assert len(set(serial)) == 8


def test_a_cached_featurizer_runs_once(mutag, tmp_path):
    received.clear()
    first, second = (
        pipeline(RecordingFeaturizer, memory=str(tmp_path)).fit(*mutag).predict_proba(mutag[0])
        for _ in range(2)
    )
    np.testing.assert_array_equal(first, second)
    assert len(received) == 1


def test_calibration(mutag):
    calibrated = CalibratedClassifierCV(pipeline(), cv=2).fit(*mutag)
    assert roc_auc_score(mutag[1], calibrated.predict_proba(mutag[0])[:, 1]) > 0.9


def test_a_pipeline_featurizes_validation_graphs(mutag):
    X, y = mutag
    with config_context(enable_metadata_routing=True):
        model = pipeline(transform_input=["X_val"])
        model[-1].set_fit_request(X_val=True, y_val=True)
        model.fit(X[:150], y[:150], X_val=X[150:], y_val=y[150:])
    assert len(model[-1].history_["val_loss"]) == 2


def test_scorers_see_two_labels_as_two_labels(mutag):
    X, y = mutag
    labels = np.column_stack([y > 0, X.sizes > 20]).astype(int)
    model = pipeline().fit(X, labels)
    assert get_scorer("roc_auc")(model, X, labels) == roc_auc_score(labels, model.predict_proba(X))
