import numpy as np
import pytest
from scipy import stats
from sklearn import config_context
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error
from sklearn.model_selection import GridSearchCV, GroupKFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from skdeepmap import DeepMapClassifier
from skdeepmap.experiments import MODEL_NAMES, compare, corrected_t_test, make_folds, make_model
from skdeepmap.experiments.scoring import choose_scorer
from skdeepmap.experiments.tasks import read_target
from tests.experiments.probes import SizeClassifier


def test_names_and_estimators_get_scikit_learns_scores_on_the_same_folds(mutag):
    X, y = mutag
    results = compare(["sp", SizeClassifier()], X, y, cv=3, n_repeats=2, random_state=7)
    assert results["model"].tolist() == ["sp", "SizeClassifier"]
    folds = [
        f for s in (7, 8) for f in StratifiedKFold(3, shuffle=True, random_state=s).split(y, y)
    ]
    models = make_model("sp", random_state=7), SizeClassifier()
    for row, model in zip(results.itertuples(), models, strict=True):
        scores = cross_val_score(model, X, y, cv=folds)
        np.testing.assert_allclose(row.scores, scores)
        assert (row.mean, row.std) == pytest.approx((scores.mean(), scores.std()))
    assert not results["optimistic"].any()


def test_the_p_value_is_the_plain_tests_with_a_wider_variance(mutag):
    results = compare({"a": SizeClassifier(), "b": DummyClassifier()}, *mutag, cv=4, reference="b")
    a, b = results["scores"]
    t = stats.ttest_rel(a, b).statistic * np.sqrt((1 / 4) / (1 / 4 + 1 / 3))
    assert results["p_value"][0] == pytest.approx(2 * stats.t.sf(t, 3))
    assert results["difference"].tolist() == pytest.approx([np.mean(a) - np.mean(b), 0])
    assert np.isnan(results["p_value"][1])
    assert corrected_t_test(a, a, 1 / 3) == 1


@pytest.mark.parametrize("y", [np.arange(40) % 2, np.linspace(0, 1, 40)])
def test_no_fold_splits_a_group(y):
    groups = np.array(list("abcdefgh") * 5, dtype=object)
    folds = make_folds(y, groups, cv=3, n_repeats=2)
    assert len(folds) == 6
    assert all(not set(groups[train]) & set(groups[test]) for train, test in folds)


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_a_last_step_and_an_inner_search(routing):
    seen = []

    class Spy(DummyClassifier):
        def fit(self, X, y, groups=None):
            seen.append(np.array_equal(X[:, 0] // 4, groups))
            return super().fit(X, y)

    rows = np.arange(32)
    pipeline = make_pipeline(FunctionTransformer(), Spy())
    search = GridSearchCV(pipeline, {"spy__strategy": ["prior"]}, cv=GroupKFold(2))
    with config_context(enable_metadata_routing=routing):
        compare([pipeline, search], rows[:, None], rows % 2, groups=rows // 4, cv=2)
    assert seen == [True] * 8


def test_the_papers_protocol_picks_the_epoch_without_steering_training(mutag, monkeypatch):
    X, y = mutag
    model = make_model("deepmap-wl").set_params(deepmapclassifier__learning_rate=0.01)
    folds = make_folds(y, cv=2)
    by_epoch = [
        cross_val_score(
            clone(model).set_params(deepmapclassifier__max_epochs=n),
            *mutag,
            cv=folds,
            scoring="neg_log_loss",
        )
        for n in range(1, 7)
    ]
    fits, fit = [], DeepMapClassifier.fit

    def spy(self, X, y, **params):
        fits.append((len(X), self.early_stopping, list(params)))
        return fit(self, X, y, **params)

    monkeypatch.setattr(DeepMapClassifier, "fit", spy)
    model.set_params(deepmapclassifier__max_epochs=6, deepmapclassifier__early_stopping=True)
    results = compare([model, "sp"], X, y, cv=folds, protocol="paper", scoring=_loss_or_accuracy)
    best = np.mean(by_epoch, axis=1).argmax()
    assert results["epoch"][0] == best + 1
    np.testing.assert_allclose(results["scores"][0], by_epoch[best], rtol=1e-5)
    assert results["optimistic"].tolist() == [True, False]
    assert fits == [(94, False, ["groups"])] * 2
    assert model[-1].early_stopping is True


def _loss_or_accuracy(model, X, y):
    if hasattr(model, "predict_proba"):
        return -log_loss(y, model.predict_proba(X))
    return model.score(X, y)


def test_scorers_skip_missing_labels_and_columns_with_one_class():
    random = np.random.default_rng(0)
    X = random.normal(size=(60, 3))
    Y = (X + random.normal(size=X.shape) > 0).astype(float)
    forest = RandomForestClassifier(5, random_state=0).fit(X[:30], Y[:30])
    Y[::3, 0], Y[1::2, 1], Y[:, 2] = np.nan, np.nan, 1
    expected = [
        roc_auc_score(Y[known, j], forest.predict_proba(X)[j][known, 1])
        for j, known in enumerate(~np.isnan(Y.T[:2]))
    ]
    name, scorer = choose_scorer(None, *read_target(Y))
    assert (name, scorer(forest, X, Y)) == ("roc_auc", pytest.approx(np.mean(expected)))
    with pytest.raises(ValueError, match="no missing value"):
        choose_scorer("f1_micro", Y, "multilabel")


def test_scorers_skip_missing_amounts():
    X = np.random.default_rng(0).normal(size=(20, 2))
    model, Y = Ridge(30).fit(X, X), X.copy()
    Y[:5, 0] = np.nan
    errors = (
        root_mean_squared_error(Y[5:, 0], model.predict(X)[5:, 0]),
        root_mean_squared_error(Y[:, 1], model.predict(X)[:, 1]),
    )
    assert choose_scorer(None, *read_target(Y))[1](model, X, Y) == pytest.approx(-np.mean(errors))


@pytest.mark.parametrize(
    ("y", "task"),
    [
        (["a", "b"], "classification"),
        ([[0.0], [1.0]], "classification"),
        (np.array([0.5, 1], dtype=object), "regression"),
        ([[0, None], [1, 1]], "multilabel"),
        ([[0, 2], [1, 1]], "regression"),
    ],
)
def test_the_task_is_told_from_the_target(y, task):
    assert read_target(y)[1] == task


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": LogisticRegression(C=-1)}, "'C' parameter"),
        ({"scoring": "roc_auc", "y": [1] * 2 + [0] * 28}, "fold . is not a number"),
        ({"scoring": "acuracy"}, "such as accuracy"),
        ({"models": "wl_oa"}, "Did you mean wl-oa"),
        ({"models": []}, "no models"),
        ({"models": [DummyClassifier(), DummyClassifier()]}, "Two models"),
        ({"models": "wl", "task": "regression"}, "can't do the task"),
        ({"reference": "gin"}, "not among"),
        ({"protocol": "best"}, "protocol must be"),
        ({"y": range(30)}, "classes or amounts"),
        ({"y": np.linspace(0, 1, 30), "task": "classification"}, "is continuous"),
        ({"y": [0] * 30}, "only one class"),
        ({"y": [0, 1] * 14 + [None, 1]}, "Graph 28 has no target"),
        ({"y": [0, 1]}, "inconsistent"),
        ({"groups": [0, 1] * 15}, "3 folds of 2 groups"),
    ],
)
def test_mistakes_and_failed_folds_raise(options, message):
    usual = {"models": LogisticRegression(), "X": np.eye(30), "y": [0, 1] * 15, "cv": 3}
    with pytest.raises(ValueError, match=message):
        compare(**usual | options)


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_every_part_of_a_named_model_gets_the_seed(name):
    params = clone(make_model(name, random_state=5)).get_params()
    seeds = {v for k, v in params.items() if k.endswith("random_state") and "features__" not in k}
    assert seeds == {5}
