"""Dense Gram matrices of sparse count matrices."""

import numpy as np
import scipy.sparse as sp

from skdeepmap.utils.jit import jit

# A column filled more than this is cheaper as part of a dense product than entry by entry.
_DENSE_SHARE = 1 / 8


def dot_products(rows: sp.csr_matrix, columns: sp.csr_matrix) -> np.ndarray:
    """Return ``rows @ columns.T`` as an array.

    A few patterns stand in most graphs and would take nearly all of a sparse product's time, so
    BLAS multiplies those.
    """
    is_dense = _is_dense(rows) & _is_dense(columns)
    dense = np.flatnonzero(is_dense)
    gram = rows[:, dense].toarray() @ columns[:, dense].toarray().T
    by_pattern = columns.tocsc()
    _add_sparse_products(
        gram,
        is_dense,
        (rows.indptr, rows.indices, rows.data),
        (by_pattern.indptr, by_pattern.indices, by_pattern.data),
    )
    return gram


def _is_dense(matrix: sp.csr_matrix) -> np.ndarray:
    return np.bincount(matrix.indices, minlength=matrix.shape[1]) > _DENSE_SHARE * matrix.shape[0]


@jit
def _add_sparse_products(
    gram: np.ndarray,
    is_dense: np.ndarray,
    by_row: tuple[np.ndarray, ...],
    by_pattern: tuple[np.ndarray, ...],
) -> None:
    row_starts, patterns, row_counts = by_row
    pattern_starts, holders, holder_counts = by_pattern
    for row in range(len(gram)):
        values = gram[row]
        for entry in range(row_starts[row], row_starts[row + 1]):
            pattern, count = patterns[entry], row_counts[entry]
            if not is_dense[pattern]:
                # Unsigned indices spare numba's test for negative ones.
                start, stop = pattern_starts[pattern], pattern_starts[pattern + 1]
                for other in range(np.uint64(start), np.uint64(stop)):
                    values[np.uint32(holders[other])] += count * holder_counts[other]
