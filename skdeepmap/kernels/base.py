"""What every kernel shares: conversion, the memory check and cosine normalisation."""

from abc import ABCMeta, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import psutil
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.model_selection import ParameterGrid
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from skdeepmap.graphs import Graphs, as_graphs
from skdeepmap.utils.jit import jit

Grid = Mapping[str, Sequence[Any]]
N_JOBS = [Integral, None]


class GraphKernel(TransformerMixin, BaseEstimator, metaclass=ABCMeta, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Base of the transformers from graphs to a Gram matrix against the training graphs.

    A subclass describes a collection (``_fit``, ``_embed``) and compares two such descriptions
    (``_compare``).

    Attributes
    ----------
    n_samples_fit_ : int
        The number of training graphs, and so of columns.
    """

    #: The parameter whose largest value yields the matrices of its smaller ones on the way.
    _depth_parameter: ClassVar[str | None] = None

    _parameter_constraints: dict[str, list[Any]] = {"normalize": ["boolean"]}

    normalize: bool

    @property
    def learns_from_data(self) -> bool:
        """Whether a value depends on training graphs other than the two that it compares."""
        return False

    def fit(self, X: Any, y: Any = None) -> Self:
        """Keep what is needed to compare other graphs with the graphs ``X``."""
        self._validate_params()
        graphs = as_graphs(X)
        self.training_ = self._fit(graphs)
        self.n_samples_fit_ = len(graphs)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """Fit, and return the (n, n) Gram matrix of ``X``."""
        graphs = as_graphs(X)
        check_gram_fits(len(graphs), len(graphs))
        self.fit(graphs)
        return self._finish(self._compare(self.training_, self.training_))

    def transform(self, X: Any) -> np.ndarray:
        """Return the ``(len(X), n_samples_fit_)`` matrix against the training graphs."""
        check_is_fitted(self, "training_")
        graphs = as_graphs(X)
        if len(graphs) == 0:
            return np.empty((0, self.n_samples_fit_))
        check_gram_fits(len(graphs), self.n_samples_fit_)
        embedded = self._embed(graphs)
        return self._finish(self._compare(embedded, self.training_), embedded)

    def _finish(self, gram: np.ndarray, embedded: Any = None) -> np.ndarray:
        """Normalise the training matrix or, given ``embedded``, those graphs' matrix."""
        if self.normalize and embedded is None:
            diagonal = gram.diagonal().copy()
            _normalize(gram, diagonal, diagonal)
        elif self.normalize:
            _normalize(gram, self._own_values(embedded), self._own_values(self.training_))
        return gram

    @abstractmethod
    def _fit(self, graphs: Graphs) -> Any:
        """Learn from the training graphs, and return what `_embed` would for them."""

    @abstractmethod
    def _embed(self, graphs: Graphs) -> Any:
        """Check the graphs, and return the description of them that `_compare` reads."""

    @abstractmethod
    def _compare(self, rows: Any, columns: Any) -> np.ndarray:
        """Return the unnormalised values; ``rows is columns`` for the training matrix."""

    @abstractmethod
    def _own_values(self, embedded: Any) -> np.ndarray:
        """Return each graph's unnormalised value with itself."""

    def _by_depth(self, depths: list[int]) -> Iterator[np.ndarray]:
        """Yield a new unnormalised training matrix for each of these rising depths."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags


def gram_matrices(
    kernel: GraphKernel, grid: Grid, X: Any
) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
    """Yield each point of a parameter grid with its Gram matrix of ``X``.

    All the depths of WL, WL-OA, Tree++ and GNTK come from one pass to the greatest.

    Parameters
    ----------
    kernel : GraphKernel
        Left unchanged.
    grid : dict of str to sequence
        The values to try for each parameter.
    X : iterable of graphs
        Anything that `as_graphs` takes.

    Examples
    --------
    >>> from skdeepmap.kernels import WeisfeilerLehmanKernel, gram_matrices
    >>> kernel = WeisfeilerLehmanKernel(normalize=False)
    >>> for point, gram in gram_matrices(kernel, {"n_iter": [0, 1]}, [[("a", "b")]]):
    ...     print(point, gram)
    {'n_iter': 0} [[4.]]
    {'n_iter': 1} [[8.]]
    """
    for point, gram, _ in fit_grid(kernel, grid, as_graphs(X)):
        yield point, gram


def fit_grid(
    kernel: GraphKernel, grid: Grid, graphs: Graphs
) -> Iterator[tuple[dict[str, Any], np.ndarray, GraphKernel | None]]:
    """As `gram_matrices`, with each point's fitted kernel unless a deeper one stood in for it."""
    others = dict(grid)
    name = kernel._depth_parameter
    if name is None or name not in others:
        for point in ParameterGrid(others):
            fitted = clone(kernel).set_params(**point)
            yield point, fitted.fit_transform(graphs), fitted
        return
    depths = sorted(set(others.pop(name)))
    for depth in depths:
        clone(kernel).set_params(**{name: depth})._validate_params()
    check_gram_fits(len(graphs), len(graphs), len(depths))
    for point in ParameterGrid(others):
        deepest = clone(kernel).set_params(**point, **{name: depths[-1]}).fit(graphs)
        for depth, gram in zip(depths, deepest._by_depth(depths), strict=True):
            fitted = deepest if depth == depths[-1] else None
            yield {**point, name: depth}, deepest._finish(gram), fitted


def check_gram_fits(n_rows: int, n_columns: int, n_matrices: int = 1) -> None:
    """Raise ``ValueError`` if float64 matrices of this shape would not fit in free memory."""
    needed, free = 8 * n_rows * n_columns * n_matrices, psutil.virtual_memory().available
    if needed > free:
        what = "A Gram matrix" if n_matrices == 1 else f"{n_matrices} Gram matrices"
        raise ValueError(
            f"{what} of {n_rows:,} by {n_columns:,} graphs would take {needed / 1e9:,.1f} GB, and "
            f"{free / 1e9:,.1f} GB is free. Give skdeepmap.kernels.ExplicitFeatures to a linear "
            "model, or use DeepMapClassifier: neither needs a Gram matrix."
        )


def check_sizes(graphs: Graphs, limit: int, method: str, advice: str = "Use a WL kernel.") -> None:
    """Raise ``ValueError`` if a graph has more than ``limit`` vertices."""
    if (too_large := graphs.sizes > limit).any():
        at = int(too_large.argmax())
        raise ValueError(
            f"Graph {at} has {graphs.sizes[at]:,} vertices, past the limit of {limit:,} for "
            f"{method}. {advice}"
        )


@jit
def mirror(gram: np.ndarray) -> None:
    """Copy the upper triangle to the lower."""
    for row in range(len(gram)):
        for column in range(row):
            gram[row, column] = gram[column, row]


@jit
def _normalize(gram: np.ndarray, row_values: np.ndarray, column_values: np.ndarray) -> None:
    """Divide by the two norms, in place; a graph with no pattern gets zeros."""
    for row in range(gram.shape[0]):
        for column in range(gram.shape[1]):
            square = row_values[row] * column_values[column]
            gram[row, column] = gram[row, column] / np.sqrt(square) if square > 0 else 0.0
