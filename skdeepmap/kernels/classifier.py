"""A support vector machine that chooses its kernel's parameters and C on inner folds."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.svm import SVC
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from skdeepmap.graphs import as_graphs
from skdeepmap.kernels.base import GraphKernel, Grid, gram_matrices
from skdeepmap.kernels.precomputed import GramRows


class KernelClassifier(ClassifierMixin, BaseEstimator):
    """A C-SVM on a graph kernel, with a grid searched inside ``fit``."""

    _parameter_constraints: dict[str, list[Any]] = {
        "kernel": [GraphKernel],
        "param_grid": [dict, None],
        "Cs": ["array-like"],
        "cv": [Interval(Integral, 2, None, closed="left")],
        "class_weight": [dict, str, None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        kernel: GraphKernel,
        param_grid: Grid | None = None,
        *,
        Cs: Sequence[float] = (1, 10, 100, 1000),
        cv: int = 3,
        class_weight: Any = None,
        random_state: Any = None,
    ) -> None:
        self.kernel = kernel
        self.param_grid = param_grid
        self.Cs = Cs
        self.cv = cv
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Search the grid on inner folds of ``X``, and refit with the best point."""
        self._validate_params()
        if isinstance(X, GramRows):
            candidates, rows = X.matrices, X.rows
        else:
            X = as_graphs(X)
            candidates = tuple(gram_matrices(self.kernel, self.param_grid or {}, X))
            rows = np.arange(len(X))
        y = column_or_1d(y, warn=True)
        check_consistent_length(rows, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        order = check_random_state(self.random_state).permutation(len(y))
        folds = np.empty(len(y), dtype=int)
        folds[order[np.argsort(codes[order], kind="stable")]] = np.arange(len(y)) % self.cv
        hits = np.zeros((len(candidates), len(self.Cs)))
        for at, (_, gram) in enumerate(candidates):
            for fold in np.unique(folds):
                held = folds == fold
                if len(np.unique(codes[~held])) < 2:
                    continue
                train = gram[np.ix_(rows[~held], rows[~held])]
                test = gram[np.ix_(rows[held], rows[~held])]
                for column, C in enumerate(self.Cs):
                    svc = self._svc(C).fit(train, y[~held])
                    hits[at, column] += np.sum(svc.predict(test) == y[held])
        at, column = np.unravel_index(hits.argmax(), hits.shape)
        self._point, gram = candidates[at]
        self.best_params_ = {**self._point, "C": self.Cs[column]}
        self.svc_ = self._svc(self.Cs[column]).fit(gram[np.ix_(rows, rows)], y)
        self._rows = rows
        if not isinstance(X, GramRows):
            self.kernel_ = clone(self.kernel).set_params(**self._point).fit(X)
        return self

    def _svc(self, C: float) -> SVC:
        return SVC(C=C, kernel="precomputed", class_weight=self.class_weight)

    def _gram(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "svc_")
        if isinstance(X, GramRows):
            return X.matrix_at(self._point)[np.ix_(X.rows, self._rows)]
        return self.kernel_.transform(X)

    def predict(self, X: Any) -> np.ndarray:
        """Return each graph's class."""
        gram = self._gram(X)
        return self.svc_.predict(gram)

    def decision_function(self, X: Any) -> np.ndarray:
        """Return the SVM's scores: one a graph for two classes, otherwise one a class."""
        gram = self._gram(X)
        return self.svc_.decision_function(gram)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags
