"""Kernels that are dot products of a vertex feature map summed by graph."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from skdeepmap.graphs import Graphs
from skdeepmap.kernels.base import N_JOBS, GraphKernel
from skdeepmap.utils.products import dot_products
from skdeepmap.utils.ragged import row_of_each_item
from skdeepmap.vertex_features import VertexFeatures
from skdeepmap.vertex_features.patterns import Patterns
from skdeepmap.vertex_features.vocabulary import Vocabulary


class Counts(NamedTuple):
    """Each graph's counts of the training patterns, and its squared norm over all patterns."""

    matrix: sp.csr_matrix
    squares: np.ndarray


class CountingKernel(GraphKernel):
    """Base of the kernels with explicit features.

    Attributes
    ----------
    features_ : VertexFeatures
        The map that counts the patterns.
    vocabulary_ : Vocabulary
        The patterns of the training graphs.
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **GraphKernel._parameter_constraints,
        "n_jobs": N_JOBS,
    }

    n_jobs: int | None

    @abstractmethod
    def _vertex_features(self) -> VertexFeatures:
        """Return the unfitted map."""

    def _count(self, graphs: Graphs) -> Patterns:
        return self.features_.count(graphs, by_graph=True, n_jobs=self.n_jobs)

    def _fit(self, graphs: Graphs) -> Counts:
        self.features_ = self._vertex_features().prepare(graphs)
        patterns = self._count(graphs)
        self.vocabulary_ = Vocabulary.learn(patterns)
        return self._encode(patterns)

    def _embed(self, graphs: Graphs) -> Counts:
        return self._encode(self._count(graphs))

    def _encode(self, patterns: Patterns) -> Counts:
        return Counts(self.vocabulary_.encode(patterns), row_sums(patterns, patterns.counts**2))

    def _compare(self, rows: Counts, columns: Counts) -> np.ndarray:
        return dot_products(rows.matrix, columns.matrix)

    def _own_values(self, embedded: Counts) -> np.ndarray:
        return embedded.squares

    def _depth_of(self, keys: np.ndarray) -> np.ndarray:
        """Return each pattern's depth, which rises with its key."""
        raise NotImplementedError

    def _by_depth(self, depths: list[int]) -> Iterator[np.ndarray]:
        stops = np.searchsorted(self._depth_of(self.vocabulary_.keys), depths, side="right")
        total = np.zeros((self.n_samples_fit_, self.n_samples_fit_))
        for start, stop in zip([0, *stops], stops, strict=False):
            added = self.training_.matrix[:, start:stop]
            total += dot_products(added, added)
            yield total.copy()

    def _pattern_names(self, graphs: Graphs, name_of_key: dict[int, str]) -> dict[int, str]:
        """Name what `_count` finds in these graphs, given the names of the map's own patterns."""
        return name_of_key


def row_sums(patterns: Patterns, values: np.ndarray) -> np.ndarray:
    """Add up, row by row, one value for each entry of ``patterns``."""
    sums = np.bincount(row_of_each_item(patterns.indptr), values, minlength=len(patterns))
    return sums.astype(np.float64, copy=False)
