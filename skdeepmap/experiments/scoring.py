"""Scorers by task, including those for targets with missing values."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.utils.metaestimators import available_if

DEFAULT_SCORING = {
    "classification": "accuracy",
    "multilabel": "roc_auc",
    "regression": "neg_root_mean_squared_error",
}
_WHOLE_TABLE_SUFFIXES = ("_micro", "_macro", "_weighted", "_samples")


def choose_scorer(scoring: Any, y: np.ndarray, task: str) -> tuple[str, Any]:
    """Return the name of a scorer, and the scorer."""
    if callable(scoring):
        return getattr(scoring, "__name__", repr(scoring)), scoring
    name = DEFAULT_SCORING[task] if scoring is None else scoring
    if not isinstance(name, str):
        raise TypeError(f"scoring must be one name or one callable, not {scoring!r}.")
    if name not in get_scorer_names():
        close = get_close_matches(name, get_scorer_names()) or list(DEFAULT_SCORING.values())
        raise ValueError(
            f"There is no scorer {name!r}. Use one of scikit-learn's, such as {', '.join(close)}."
        )
    if y.ndim == 1:
        return name, get_scorer(name)
    if not name.endswith(_WHOLE_TABLE_SUFFIXES):
        return name, ColumnScorer(name, are_labels=task == "multilabel")
    if np.isnan(y).any():
        raise ValueError(
            f"The scorer {name} needs a target with no missing value. Use one for a single column, "
            "such as roc_auc or f1: it is averaged over the columns."
        )
    return name, get_scorer(name)


@dataclass(frozen=True)
class ColumnScorer:
    """Averages a scorer over the columns of ``y``, each on the graphs where it is known.

    A column is left out if it has no known value or, for labels, only one class.
    """

    name: str
    are_labels: bool

    def __call__(self, estimator: Any, X: Any, y: np.ndarray) -> float:
        respond = cache(lambda method: getattr(estimator, method)(X))
        view = _LabelColumn if self.are_labels else _NumberColumn
        scores = []
        for column, values in enumerate(np.asarray(y, dtype=float).T):
            rows = np.flatnonzero(~np.isnan(values))
            if len(np.unique(values[rows])) > self.are_labels:
                one = view(estimator, respond, column)
                scores.append(get_scorer(self.name)(one, rows, values[rows]))
        if not scores:
            raise ValueError(
                "No column of the target can be scored on a test fold: use fewer folds."
            )
        return float(np.mean(scores))


class _Column(BaseEstimator):
    """One output of a fitted estimator; its methods take row numbers."""

    def __init__(self, estimator: Any, respond: Any, column: int) -> None:
        self.estimator, self.respond, self.column = estimator, respond, column

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.respond("predict")[rows, self.column]


class _NumberColumn(RegressorMixin, _Column):
    pass


class _LabelColumn(ClassifierMixin, _Column):
    classes_ = np.array([0, 1])

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))
    def decision_function(self, rows: np.ndarray) -> np.ndarray:
        return self.respond("decision_function")[rows, self.column]

    def predict_proba(self, rows: np.ndarray) -> np.ndarray:
        answer = self.respond("predict_proba")
        # scikit-learn's forests give a list with a table for each label.
        if isinstance(answer, list):
            return answer[self.column][rows]
        return np.column_stack([1 - answer[rows, self.column], answer[rows, self.column]])
