"""A counting kernel's own features, for linear models."""

from copy import copy
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from skdeepmap.graphs import as_graphs
from skdeepmap.kernels.counting import CountingKernel, Counts
from skdeepmap.utils.ragged import row_of_each_item


class ExplicitFeatures(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """One sparse row for each graph, such that dot products with training rows are a kernel.

    Time and memory are linear in the number of graphs, so this serves sets whose Gram matrix
    would not fit.

    Parameters
    ----------
    kernel : WL, WL-OA, shortest-path, graphlet or Tree++ kernel
        Its parameters apply, ``normalize`` included.

    Attributes
    ----------
    kernel_ : kernel
        The fitted copy.

    Examples
    --------
    >>> from skdeepmap.kernels import ExplicitFeatures, ShortestPathKernel
    >>> water = [[(0, 1), (0, 2)], {0: "O", 1: "H", 2: "H"}]
    >>> features = ExplicitFeatures(ShortestPathKernel(normalize=False))
    >>> features.fit_transform([water]).toarray()
    array([[2., 2., 2.]])
    >>> sorted(features.get_feature_names_out())
    ['sp:H-1-O', 'sp:H-2-H', 'sp:O-1-H']
    """

    _parameter_constraints: dict[str, list[Any]] = {"kernel": [CountingKernel]}

    def __init__(self, kernel: CountingKernel) -> None:
        self.kernel = kernel

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the patterns of the graphs ``X``."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sp.csr_matrix:
        """Learn the patterns, and return the (len(X), n_patterns) matrix."""
        self._validate_params()
        graphs = as_graphs(X)
        self.kernel_ = clone(self.kernel).fit(graphs)
        counts = self.kernel_.training_
        del self.kernel_.training_  # as large as the data, and of no use without a Gram matrix
        holder = np.empty(counts.matrix.shape[1], dtype=np.int64)
        holder[counts.matrix.indices] = row_of_each_item(counts.matrix.indptr)
        # Naming costs more than counting, so it waits until someone asks.
        self._witnesses = graphs[np.unique(holder)]
        return self._scaled(counts)

    def transform(self, X: Any) -> sp.csr_matrix:
        """Return the (len(X), n_patterns) matrix; unseen patterns count only in the norm."""
        check_is_fitted(self, "kernel_")
        return self._scaled(self.kernel_._embed(as_graphs(X)))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return each column's name. WL-OA's end in ``>c``: the pattern stands over c times."""
        check_is_fitted(self, "kernel_")
        features, graphs = copy(self.kernel_.features_), self._witnesses
        features.learn_vocabulary(graphs, features.count(graphs))
        names = zip(
            features.vocabulary_.keys.tolist(), features.get_feature_names_out(), strict=True
        )
        name_of_key = self.kernel_._pattern_names(graphs, dict(names))
        keys = self.kernel_.vocabulary_.keys.tolist()
        return np.array([name_of_key[key] for key in keys], dtype=object)

    def _scaled(self, counts: Counts) -> sp.csr_matrix:
        matrix = counts.matrix
        if self.kernel_.normalize:
            matrix.data /= np.repeat(np.sqrt(counts.squares), np.diff(matrix.indptr))
        return matrix

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags
