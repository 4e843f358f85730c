import pickle
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.callback import ScoringMonitor
from sklearn.exceptions import NotFittedError
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline

from skdeepmap import DeepMapClassifier, DeepMapFeaturizer, as_graphs
from skdeepmap.estimators.holdout import hold_out
from skdeepmap.experiments.models.deep import PAPER_NETWORK, make_deep_model
from skdeepmap.network.program import program_for
from skdeepmap.network.schedules import halve_on_plateau
from skdeepmap.network.targets import Targets
from tests.helpers import benchmark_file, labelled, random_graphs, renumbered


def classifier(**params):
    return DeepMapClassifier(**{"max_epochs": 3, "random_state": 0, **params})


@pytest.fixture(scope="module")
def data(mutag):
    return DeepMapFeaturizer().fit_transform(mutag[0]), mutag[1]


@pytest.mark.parametrize("name", ["deepmap", "deepmap-wl", "deepmap-sp", "deepmap-gk"])
def test_each_model_beats_the_majority_class_on_new_graphs(name, mutag):
    X, y = mutag
    test = np.arange(len(y)) % 3 == 0
    model = make_deep_model(name, random_state=0).fit(X[~test], y[~test])
    assert model.score(X[test], y[test]) > max(np.mean(y[test] == c) for c in set(y))


def test_the_seed_decides_the_model_and_a_second_fit_keeps_nothing(data):
    fields, y = data
    first = classifier().fit(fields, y).predict_proba(fields)
    reused = classifier().fit(fields[:30], np.arange(30) % 3)
    assert reused.model_ is reused.model_
    np.testing.assert_array_equal(reused.fit(fields, y).predict_proba(fields), first)
    np.testing.assert_allclose(reused.model_(reused.model_inputs(fields)), first, atol=1e-5)
    assert not np.allclose(classifier(random_state=1).fit(fields, y).predict_proba(fields), first)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(reused)).predict_proba(fields), first)


def test_another_fold_reuses_the_traced_network(data):
    fields, y = data
    classifier().fit(fields[:150], y[:150])
    misses = program_for.cache_info().misses
    classifier().fit(fields[38:], y[38:])
    assert program_for.cache_info().misses == misses


AWKWARD = [
    nx.cycle_graph(6),
    nx.complete_graph(7),
    nx.balanced_tree(2, 3),
    nx.disjoint_union(nx.path_graph(4), nx.path_graph(4)),
    nx.path_graph(17),
    nx.path_graph(5000),
    nx.empty_graph(3),
    nx.empty_graph(1),
    nx.Graph(),
]


@pytest.mark.parametrize("name", ["deepmap", "deepmap-wl"])
def test_numbering_and_batch_mates_change_no_prediction(name):
    random = np.random.default_rng(0)
    marked = [labelled(graph, random.integers(2, size=len(graph))) for graph in AWKWARD]
    X = as_graphs(marked + random_graphs(11))
    model = make_deep_model(name, random_state=0).set_params(deepmapclassifier__max_epochs=2)
    expected = model.fit(X[6:], np.arange(14) % 2).predict_proba(X)
    assert np.isfinite(expected).all()
    np.testing.assert_array_equal(model.predict_proba(renumbered(X)), expected)
    alone = np.vstack([model.predict_proba(graph) for graph in X])
    np.testing.assert_allclose(alone, expected, atol=1e-5)


@pytest.mark.parametrize(("name", "model_name"), [("NCI1", "deepmap"), ("DD", "deepmap-wl")])
def test_numbering_changes_no_prediction_on_a_whole_benchmark(name, model_name):
    from skdeepmap.datasets import load_tu

    X, y = load_tu(benchmark_file(f"tu/{name}.zip"), return_X_y=True)
    model = make_deep_model(model_name, random_state=0).set_params(deepmapclassifier__max_epochs=1)
    model.fit(X[::20], y[::20])
    np.testing.assert_allclose(
        model.predict_proba(renumbered(X)), model.predict_proba(X), rtol=0, atol=1e-12
    )


def test_a_star_with_100_000_leaves_trains_and_predicts():
    X = as_graphs([nx.star_graph(100_000), *map(nx.star_graph, (3, 4, 5))])
    model = make_pipeline(DeepMapFeaturizer(), classifier(max_epochs=1)).fit(X, [0, 1, 1, 0])
    assert np.isfinite(model.predict_proba(X)).all()


def test_graphs_with_no_patterns_at_all_get_the_common_class():
    X = [nx.empty_graph(2)] * 6
    model = make_pipeline(DeepMapFeaturizer("shortest_path"), classifier())
    assert model.fit(X, list("abbbbb")).predict(X).tolist() == ["b"] * 6


def test_columns_unused_in_training_have_no_weight(data):
    fields, y = data
    model = classifier(min_df=1).fit(fields[:40], y[:40])
    unused = np.asarray(fields[:40].matrix.sum(axis=0)).ravel() == 0
    assert unused.any()
    np.testing.assert_array_equal(model.model_.first.kernel.numpy().any(axis=1), ~unused)


@pytest.mark.parametrize(
    "y",
    [
        ["no", "yes"] * 5,
        [True, False] * 5,
        [-1, 1] * 5,
        pd.Categorical(["a", "b"] * 5),
        pd.Series(["a", "b"] * 5),
        [7] + [8] * 9,
    ],
)
def test_predictions_are_the_users_own_labels(y, data):
    model = classifier(early_stopping=True, validation_fraction=0.3).fit(data[0][:10], y)
    assert model.classes_.tolist() == sorted(set(y))
    assert model.predict(data[0][:10]).dtype == model.classes_.dtype


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (np.linspace(0, 1, 10), "continuous"),
        ([1] * 10, "only one class"),
        (["a", "b", None] + ["a"] * 7, "graph 2 has no class"),
        ([0, 1] * 4, "inconsistent numbers"),
        (np.full((10, 2), 2), "only 0, 1 and NaN"),
    ],
)
def test_bad_targets_are_named(y, message, data):
    with pytest.raises(ValueError, match=message):
        classifier().fit(data[0][:10], y)


def test_bad_inputs_are_named(data, mutag):
    fields, y = data
    with pytest.raises(TypeError, match="put a DeepMapFeaturizer before it"):
        classifier().fit(*mutag)
    with pytest.raises(ValueError, match="needs the parameter receptive_field_size"):
        classifier().fit(fields[:4].toarray(), [0, 1, 0, 1])
    model = classifier().fit(fields, y)
    with pytest.raises(ValueError, match="featurizer that was fitted"):
        model.predict(DeepMapFeaturizer().fit_transform(mutag[0][:9]))
    with pytest.raises(ValueError, match="same form"):
        model.predict(fields[:2].toarray())


def test_the_papers_network_learns_the_same_from_a_tensor(mutag):
    fields, y = DeepMapFeaturizer("wl", 5).fit_transform(mutag[0][:30]), mutag[1][:30]
    model = classifier(**{**PAPER_NETWORK, "max_epochs": 2}, receptive_field_size=np.int64(5))
    expected = clone(model).fit(fields, y).predict_proba(fields)
    np.testing.assert_allclose(
        model.fit(fields.toarray(), y).predict_proba(fields), expected, atol=1e-4
    )


def test_divergence_raises_and_leaves_no_model(data):
    model = classifier(learning_rate=1e30)
    with pytest.raises(ValueError, match="diverged"):
        model.fit(*data)
    with pytest.raises(NotFittedError):
        model.predict(data[0])


@pytest.mark.parametrize("wide_weight", [0.0, 1.0])
def test_weights_move_the_odds_of_graphs_that_look_alike(wide_weight):
    fields, y = DeepMapFeaturizer().fit_transform([nx.path_graph(3)] * 64), np.arange(64) % 2
    model = classifier(
        wide_weight=wide_weight, max_epochs=60, learning_rate=0.01, label_smoothing=0
    )
    by_sample = clone(model).fit(fields, y, sample_weight=1 + 3 * y).predict_proba(fields[0])
    by_class = model.set_params(class_weight={1: 4}).fit(fields, y).predict_proba(fields[0])
    np.testing.assert_allclose(by_sample, by_class)
    assert by_class[0, 1] == pytest.approx(0.8, abs=0.06)


def test_early_stopping_keeps_the_best_epoch_on_validation_data(data):
    fields, y = data
    model = classifier(wide_weight=0, max_epochs=50, n_iter_no_change=2)
    model.fit(fields[:150], y[:150], X_val=fields[150:], y_val=-y[150:])
    losses = model.history_["val_loss"]
    assert len(losses) == model.n_epochs_ + 2 < 50
    assert log_loss(-y[150:], model.predict_proba(fields[150:])) == pytest.approx(min(losses))


def test_held_out_graphs_choose_the_epoch_and_then_join_training(data):
    fields, y = data
    model = classifier(early_stopping=True, min_df=1).fit(fields, y)
    assert model.n_epochs_ == np.argmin(model.history_["val_loss"]) + 1
    assert (model.weights_.row_of_column >= 0).all()
    assert "val_loss" not in classifier().fit(fields, y).history_


def test_holdout_keeps_lone_members_in_training_and_groups_together():
    codes = np.array([0] * 60 + [1] * 39 + [2])
    targets = Targets("softmax", np.eye(3)[codes], np.ones((100, 3)))
    groups = np.arange(100) // 5
    for seed in range(30):
        counts = np.bincount(codes, hold_out(targets, 0.2, None, np.random.default_rng(seed)))
        assert np.abs(counts - [12, 8, 0]).max() <= 2
        assert counts[2] == 0
        by_group = np.bincount(groups, hold_out(targets, 0.2, groups, np.random.default_rng(seed)))
        assert sorted(by_group) == [0] * 16 + [5] * 4


def test_the_rate_halves_after_five_epochs_with_no_new_low():
    losses, seen = [], []
    for loss, rate in zip([3, 2, *[2] * 10, 1], halve_on_plateau(8, losses), strict=False):
        losses.append(loss)
        seen.append(rate)
    assert seen == [8] * 7 + [4] * 5 + [2]


def test_progress_and_callbacks_follow_the_epochs(data, capsys):
    monitor = ScoringMonitor(scoring="accuracy")
    model = classifier(verbose=True).set_callbacks(monitor).fit(*data)
    assert "3/3" in capsys.readouterr().err
    log = monitor.get_logs().data_as_pandas
    assert log[log.task_name == "epoch"].accuracy.iloc[2] == model.score(*data)


def test_missing_labels_are_ignored(data):
    fields, y = data
    labels = np.column_stack([y > 0, np.diff(fields.offsets) % 2 == 0]).astype(float)
    # Hiding most positives must not teach the model that they are negative.
    hidden = (labels[:, 0] == 1) & (np.arange(len(y)) % 2 == 0)
    labels[hidden, 0] = np.nan
    for wide_weight in (0.0, 1.0):
        model = classifier(wide_weight=wide_weight, max_epochs=30).fit(fields, labels)
        assert model.predict(fields)[hidden, 0].mean() > 0.7
    right = (model.predict(fields) == labels) | np.isnan(labels)
    assert model.score(fields, labels) == pytest.approx(right.all(axis=1).mean())
    keras_output = model.model_(model.model_inputs(fields))
    np.testing.assert_allclose(keras_output, model.predict_proba(fields), atol=1e-5)


def test_importing_the_package_leaves_tensorflow_out():
    code = "import sys, skdeepmap; sys.exit('tensorflow' in sys.modules or 'keras' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
