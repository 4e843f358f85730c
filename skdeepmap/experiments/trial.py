"""One model on one data set, fold by fold."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import cross_validate
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

from skdeepmap.experiments.folds import Fold
from skdeepmap.experiments.stopwatch import Stopwatch
from skdeepmap.experiments.watching import (
    EpochWatcher,
    add_callback,
    final_step,
    is_search,
    network_of,
)

#: ``score`` and ``seconds``; with ``score_training``, ``train_score``; when watched,
#: ``epoch_seconds``, ``curve`` and, with ``score_training``, ``train_curve``.
FoldResult = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Trial:
    """A model, the folds and the scorer. With ``watch``, a network is scored after every epoch."""

    model: Any
    y: np.ndarray
    groups: np.ndarray | None
    folds: list[Fold]
    scorer: Any
    watch: bool = False
    score_training: bool = False
    first_fold_callback: Any = None


def best_epoch(curves: Any) -> int:
    """Return the epoch, from 0, with the best mean over the folds: the paper's choice."""
    return int(np.mean(curves, axis=0).argmax())


def run_fold(trial: Trial, X: Any, index: int) -> FoldResult:
    """Fit and score the model on one fold of ``X``."""
    stopwatch = Stopwatch()
    if index == 0 and trial.first_fold_callback is not None:
        trial = replace(trial, model=clone(trial.model))
        add_callback(network_of(trial.model), trial.first_fold_callback)
    result = (_watch if trial.watch else _validate)(trial, X, trial.folds[index])
    if not np.isfinite([result["score"], *result.get("curve", ())]).all():
        raise ValueError(
            f"The score of fold {index + 1} is not a number. If its test graphs lack a class that "
            "the scorer needs, use fewer folds or another scorer."
        )
    return {**result, "seconds": stopwatch.seconds}


def _validate(trial: Trial, X: Any, fold: Fold) -> FoldResult:
    names = [] if trial.groups is None else _group_parameters(trial.model)
    # Fit parameters go by name here, which routing would refuse.
    with config_context(enable_metadata_routing=False if names else None):
        scores = cross_validate(
            trial.model,
            X,
            trial.y,
            cv=[fold],
            scoring=trial.scorer,
            params=dict.fromkeys(names, trial.groups),
            n_jobs=1,
            return_train_score=trial.score_training,
            error_score="raise",
        )
    result = {"score": float(scores["test_score"][0])}
    if trial.score_training:
        result["train_score"] = float(scores["train_score"][0])
    return result


def _group_parameters(model: Any) -> list[str]:
    """Return the fit parameters through which a model's own splits learn of the groups."""
    if isinstance(model, Pipeline):
        return [f"{model.steps[-1][0]}__{name}" for name in _group_parameters(model[-1])]
    if is_search(model):
        return ["groups", *_group_parameters(model.estimator)]
    return ["groups"] if has_fit_parameter(model, "groups") else []


def _watch(trial: Trial, X: Any, fold: Fold) -> FoldResult:
    model = clone(trial.model)
    network = final_step(model)
    X_train, X_test = (_safe_indexing(X, rows) for rows in fold)
    y_train, y_test = (trial.y[rows] for rows in fold)
    if model is not network and len(model) > 1:
        front = model[:-1]
        X_train = front.fit_transform(X_train, y_train)
        X_test = front.transform(X_test)
    parts = {"curve": (X_test, y_test)}
    if trial.score_training:
        parts["train_curve"] = X_train, y_train
    watcher = EpochWatcher(trial.scorer, **parts)
    add_callback(network, watcher)
    network.fit(X_train, y_train, groups=None if trial.groups is None else trial.groups[fold[0]])
    score = float(trial.scorer(network, X_test, y_test))
    return {"score": score, "epoch_seconds": watcher.seconds, **watcher.scores}
