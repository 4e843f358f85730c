"""A support vector machine that chooses its kernel's parameters and C on inner folds."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import ParameterGrid
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from skdeepmap.graphs import as_graphs
from skdeepmap.kernels.base import GraphKernel, Grid, check_gram_fits, fit_grid
from skdeepmap.kernels.precomputed import GramRows
from skdeepmap.kernels.search import choose, held_out_masks, make_svm


class KernelClassifier(ClassifierMixin, BaseEstimator):
    """A C-SVM on a graph kernel, which searches a grid inside ``fit``.

    Each point's Gram matrix is computed once from the training graphs, and sliced for the inner
    folds. Those are scored by accuracy until 700 graphs have been held out, and a candidate is
    dropped once it trails the best by two standard errors, with its larger Cs if it was slow to
    solve. Ties go to the earlier point, then to the smaller C. The inner fits use ``tol=0.1``, and
    the last one ``SVC``'s default.

    Parameters
    ----------
    kernel : GraphKernel
        The kernel, with the parameters that the grid leaves alone.
    param_grid : dict of str to sequence, or None, default=None
        The values to try for the kernel's parameters.
    Cs : sequence of float, default=(1, 10, 100, 1000)
        The values to try for C. Each is divided by the mean diagonal of the training matrix, so
        that one range suits normalised and unnormalised kernels.
    cv : int, default=5
        Inner folds, which are stratified. Classes may be smaller than this.
    class_weight : dict, "balanced" or None, default=None
        As for ``SVC``. It also weights the accuracy on the inner folds.
    random_state : int, RandomState or None, default=None
        Seeds the inner folds.

    Attributes
    ----------
    classes_ : ndarray
        The class labels.
    best_params_ : dict
        The chosen point of the grid, and ``"C"``.
    kernel_, svc_ : GraphKernel and SVC
        Both fitted to all the training graphs with those. ``kernel_`` is None after a fit on
        precomputed matrices.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.kernels import KernelClassifier, WeisfeilerLehmanKernel
    >>> graphs = [make(n) for make in (nx.cycle_graph, nx.star_graph) for n in range(5, 10)]
    >>> model = KernelClassifier(WeisfeilerLehmanKernel(), {"n_iter": [0, 1]}, random_state=0)
    >>> model.fit(graphs, ["ring"] * 5 + ["star"] * 5).best_params_
    {'n_iter': 0, 'C': 1}
    >>> model.predict([nx.star_graph(20)]).tolist()
    ['star']
    """

    _parameter_constraints: dict[str, list[Any]] = {
        "kernel": [GraphKernel],
        "param_grid": [dict, None],
        "Cs": ["array-like"],
        "cv": [Interval(Integral, 2, None, closed="left")],
        "class_weight": [dict, StrOptions({"balanced"}), None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        kernel: GraphKernel,
        param_grid: Grid | None = None,
        *,
        Cs: Sequence[float] = (1, 10, 100, 1000),
        cv: int = 5,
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
        """Search the grid on inner folds of ``X``, and fit the best point to all of it."""
        self._validate_params()
        if len(self.Cs) == 0:
            raise ValueError("Cs is empty: give at least one value of C.")
        X = X if isinstance(X, GramRows) else as_graphs(X)
        y = column_or_1d(y, warn=True)
        check_consistent_length(X, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(f"y must hold at least two classes, but has {len(self.classes_)}.")
        if isinstance(X, GramRows):
            points, grams, self._rows = X.points, X.grams, X.rows
        else:
            grid = self.param_grid or {}
            check_gram_fits(len(X), len(X), len(ParameterGrid(grid)) + 2)  # two for the folds
            points, grams, kernels = zip(*fit_grid(self.kernel, grid, X), strict=True)
            self._rows = np.arange(len(X))

        Cs = sorted(self.Cs)
        masks = held_out_masks(codes, self.cv, check_random_state(self.random_state))
        at, column = choose(grams, self._rows, y, Cs, self.class_weight, masks)
        self._point = points[at]
        self.best_params_ = {**self._point, "C": Cs[column]}
        self.svc_ = make_svm(grams[at], self._rows, Cs[column], self.class_weight)
        self.svc_.fit(grams[at][np.ix_(self._rows, self._rows)], y)
        self.kernel_ = None
        if not isinstance(X, GramRows):
            self.kernel_ = kernels[at] or clone(self.kernel).set_params(**self._point).fit(X)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return each graph's class."""
        gram = self._gram(X)
        return self.svc_.predict(gram)

    def decision_function(self, X: Any) -> np.ndarray:
        """Return the SVM's scores: one a graph for two classes, otherwise one a class."""
        gram = self._gram(X)
        return self.svc_.decision_function(gram)

    def _gram(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "svc_")
        if isinstance(X, GramRows) != (self.kernel_ is None):
            raise TypeError("Give graphs in both fit and predict, or precomputed rows in both.")
        if self.kernel_ is None:
            return X.grams[X.points.index(self._point)][np.ix_(X.rows, self._rows)]
        return self.kernel_.transform(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags
