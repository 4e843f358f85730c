"""Classification and regression: from ``y`` to targets, and from scores back."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import Tags, check_array, compute_class_weight
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from skdeepmap.estimators.base import NetworkEstimator
from skdeepmap.network.targets import Targets


class NetworkClassifier(ClassifierMixin, NetworkEstimator):
    """One class for each graph or, given a table of 0, 1 and NaN, several labels."""

    _parameter_constraints: dict[str, Any] = {
        **NetworkEstimator._parameter_constraints,
        "class_weight": [StrOptions({"balanced"}), dict, None],
    }

    class_weight: str | dict[Any, float] | None

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the probability of each class of ``classes_``, or of each label being 1."""
        scores = self._scores(X)
        return expit(scores) if self.multilabel_ else softmax(scores, axis=1)

    def decision_function(self, X: Any) -> np.ndarray:
        """Return a logit for each class or label; with two classes, the second's log odds."""
        scores = self._scores(X)
        is_binary = scores.shape[1] == 2 and not self.multilabel_
        return scores[:, 1] - scores[:, 0] if is_binary else scores

    def predict(self, X: Any) -> np.ndarray:
        """Return each graph's most probable class, or a 0 or 1 for each label."""
        scores = self._scores(X)
        return (scores > 0).astype(int) if self.multilabel_ else self.classes_[scores.argmax(1)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy: with several labels, the share of graphs with every known one right.

        Graphs with no known label don't count.
        """
        predicted = self.predict(X)
        if not self.multilabel_:
            return float(accuracy_score(y, predicted, sample_weight=sample_weight))
        truth = self._encode_targets(y)
        right = ((predicted == truth.values) | (truth.weights == 0)).all(axis=1)
        weights = truth.weights.any(axis=1) * np.asarray(
            1 if sample_weight is None else sample_weight
        )
        return float(np.average(right, weights=weights))

    def _learn_targets(self, y: Any, sample_weight: np.ndarray, classes: Any = None) -> Targets:
        shape = np.shape(y) if hasattr(y, "shape") else np.asarray(y).shape
        self.multilabel_ = len(shape) == 2 and shape[1] > 1
        self.classes_: Any
        if self.multilabel_:
            self.classes_ = [np.array([0, 1]) for _ in range(shape[1])]
        else:
            y = column_or_1d(y, warn=True)
            if (missing := np.flatnonzero(pd.isna(y))).size:
                raise ValueError(f"Input y contains NaN: graph {missing[0]} has no class.")
            check_classification_targets(y)
            self.classes_ = np.unique(y if classes is None else classes)
            if len(self.classes_) < 2:
                raise ValueError(
                    f"y has only one class, {self.classes_[0]}; at least 2 are needed."
                )
        return self._weigh_targets(y, sample_weight)

    def _weigh_targets(self, y: Any, sample_weight: np.ndarray) -> Targets:
        targets = self._encode_targets(y, sample_weight)
        if self.class_weight is None:
            return targets
        if not self.multilabel_:
            codes = targets.values.argmax(axis=1)
            by_class = compute_class_weight(
                self.class_weight,
                classes=self.classes_,
                y=self.classes_[codes],
                sample_weight=sample_weight,
            )
            factors = by_class[codes, None]
            return Targets(targets.loss, targets.values, targets.weights * np.nan_to_num(factors))
        for values, weights in zip(targets.values.T, targets.weights.T, strict=True):
            known = weights > 0
            codes = values[known].astype(int)
            if len(np.unique(codes)) == 2 or isinstance(self.class_weight, dict):
                weights[known] *= compute_class_weight(
                    self.class_weight, classes=np.arange(2), y=codes, sample_weight=weights[known]
                )[codes]
        return targets

    def _encode_targets(self, y: Any, sample_weight: Any = 1.0) -> Targets:
        if self.multilabel_:
            values, weights = _with_gaps(y, len(self.classes_), sample_weight)
            if not np.isin(values, (0, 1)).all():
                raise ValueError("With several columns, y must hold only 0, 1 and NaN (missing).")
            return Targets("sigmoid", values, weights)
        y = column_or_1d(y, warn=True)
        codes = pd.Index(self.classes_).get_indexer(y)
        if (codes < 0).any():
            raise ValueError(f"The class {y[codes.argmin()]!r} is not among the training classes.")
        values = (codes[:, None] == np.arange(len(self.classes_))).astype(np.float64)
        return Targets("softmax", values, np.ones_like(values) * np.reshape(sample_weight, (-1, 1)))

    def _finishing_layer(self) -> Any:
        from skdeepmap.network.runtime import keras

        return keras.layers.Activation("sigmoid" if self.multilabel_ else "softmax")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


class NetworkRegressor(RegressorMixin, NetworkEstimator):
    """One or several numbers for each graph, standardised for training."""

    def predict(self, X: Any) -> np.ndarray:
        """Return a prediction for each graph, with a column for each target if ``y`` had any."""
        predicted = self._scores(X) * self.target_scale_ + self.target_mean_
        return predicted[:, 0] if self.target_ndim_ == 1 else predicted

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R², averaged over the targets, each on the graphs where it is known."""
        predicted = self.predict(X).reshape(-1, self.n_outputs_)
        truth, weights = _with_gaps(
            y, self.n_outputs_, 1 if sample_weight is None else sample_weight
        )
        columns = zip(truth.T, predicted.T, weights.T, strict=True)
        return float(np.mean([r2_score(t, p, sample_weight=w) for t, p, w in columns if w.any()]))

    def _learn_targets(self, y: Any, sample_weight: np.ndarray) -> Targets:
        y = check_array(y, ensure_2d=False, ensure_all_finite="allow-nan", input_name="y")
        self.target_ndim_ = y.ndim
        values, weights = _with_gaps(y, y.size // len(y), sample_weight)
        if not weights.any(axis=0).all():
            raise ValueError(
                f"Column {weights.any(axis=0).argmin()} of y has no value with weight."
            )
        self.target_mean_ = np.average(values, axis=0, weights=weights)
        spread = np.sqrt(np.average((values - self.target_mean_) ** 2, axis=0, weights=weights))
        # A constant target keeps a tiny scale, so that it's predicted as that constant.
        self.target_scale_ = np.maximum(spread, 1e-12 * np.abs(self.target_mean_) + 1e-150)
        return self._encode_targets(y, sample_weight)

    def _encode_targets(self, y: Any, sample_weight: Any = 1.0) -> Targets:
        values, weights = _with_gaps(y, len(self.target_mean_), sample_weight)
        standard = np.where(weights > 0, values - self.target_mean_, 0) / self.target_scale_
        return Targets("squared", standard, weights)

    def _finishing_layer(self) -> Any:
        from skdeepmap.network.runtime import keras

        return keras.layers.Rescaling(self.target_scale_.tolist(), self.target_mean_.tolist())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


def _with_gaps(y: Any, n_columns: int, sample_weight: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return a table's values and weights; among several columns, NaN has no weight."""
    table = check_array(
        y,
        accept_sparse=True,
        ensure_2d=False,
        dtype=np.float64,
        ensure_all_finite="allow-nan" if n_columns > 1 else True,
        input_name="y",
    )
    table = table.toarray() if hasattr(table, "toarray") else table.reshape(len(table), -1)
    if table.shape[1] != n_columns:
        raise ValueError(f"y has {table.shape[1]} columns, but training had {n_columns}.")
    return np.nan_to_num(table), ~np.isnan(table) * np.reshape(sample_weight, (-1, 1)).astype(float)
