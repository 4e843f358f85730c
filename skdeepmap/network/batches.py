"""What a network reads: sparse rows for its first layer, and further arrays for its body."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from skdeepmap.network.sparse_layer import FieldRows, gather, restrict


def bucket(size: int) -> int:
    """Round up to one of a few sizes (64, 96, 128, 192, ...), so that batches share compiled code.

    >>> bucket(1), bucket(700), bucket(1024), bucket(1025)
    (64, 768, 1024, 1536)
    """
    power = 1 << max(6, (int(size) - 1).bit_length())
    return 3 * power // 4 if 64 < size <= 3 * power // 4 else power


class Batches(ABC):
    """A collection of graphs, encoded for one kind of network.

    Parameters
    ----------
    matrix : sparse matrix of shape (n_vertices, n_columns)
        The first layer's input.
    offsets : ndarray of shape (n_graphs + 1,)
        Each graph's rows of ``matrix``.
    index : ndarray of shape (n_fields, r), optional
        The members of each field, numbered within their graph. By default each vertex is a field
        of its own, which makes the first layer a plain product.
    field_offsets : ndarray of shape (n_graphs + 1,), optional
        Each graph's rows of ``index``, if these differ from ``offsets``.
    """

    def __init__(
        self,
        matrix: sp.csr_matrix,
        offsets: np.ndarray,
        index: np.ndarray | None = None,
        field_offsets: np.ndarray | None = None,
    ) -> None:
        if index is None:
            index = (np.arange(offsets[-1]) - np.repeat(offsets[:-1], np.diff(offsets)))[:, None]
        # One set of types, all writable, so that numba compiles each loop once.
        self.stored = FieldRows(
            np.require(matrix.indptr, np.int64, ["C", "W"]),
            np.require(matrix.indices, np.int32, ["C", "W"]),
            np.require(matrix.data, np.float32, ["C", "W"]),
            np.array(offsets, dtype=np.int64),
            np.require(index, np.int32, ["C", "W"]),
            np.array(offsets if field_offsets is None else field_offsets, dtype=np.int64),
        )
        self.n_columns = int(matrix.shape[1])

    def __len__(self) -> int:
        return len(self.stored.vertex_offsets) - 1

    @cached_property
    def rows(self) -> FieldRows:
        """The first layer's whole input. Training and prediction only ever `take` a batch of it."""
        return self._scale(self.stored)

    def take(
        self, graphs: np.ndarray, row_of_column: np.ndarray, dropout: float = 0.0, seed: int = 0
    ) -> FieldRows:
        """Return the first layer's input for these graphs, with kernel rows for columns."""
        return restrict(self._scale(gather(self.stored, graphs)), row_of_column, dropout, seed)

    def _scale(self, rows: FieldRows) -> FieldRows:
        """Turn stored values into the first layer's."""
        return rows

    @abstractmethod
    def arrays(self, graphs: np.ndarray, n_rows: int, n_graphs: int) -> tuple[np.ndarray, ...]:
        """Return the body's further inputs for these graphs, in the order of its ``input_specs``.

        The first layer's output has these graphs' fields, in order, then zeros up to ``n_rows``.
        The body must give ``n_graphs`` rows, of which any beyond ``graphs`` are ignored.
        """
