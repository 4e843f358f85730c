"""From patterns that have been given columns to one sparse matrix."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from skdeepmap.utils.jit import jit
from skdeepmap.vertex_features.patterns import Patterns


class Block(NamedTuple):
    """Patterns, with the column (below ``width``) of each, or -1 to leave it out."""

    patterns: Patterns
    columns: np.ndarray
    width: int


def side_by_side(blocks: Sequence[Block]) -> sp.csr_matrix:
    """Return the counts of blocks with the same rows; patterns that share a column add up."""
    n_rows = len(blocks[0].patterns)
    indptr = np.zeros(n_rows + 1, dtype=np.int64)
    for patterns, columns, _ in blocks:
        _add_kept_before(patterns.indptr, columns, indptr)
    indices = np.empty(indptr[-1], dtype=np.int32)
    data = np.empty(indptr[-1], dtype=blocks[0].patterns.counts.dtype)
    cursors, n_columns = indptr[:-1].copy(), 0
    for patterns, columns, width in blocks:
        _place(patterns.indptr, columns, patterns.counts, n_columns, cursors, indices, data)
        n_columns += width
    matrix = sp.csr_matrix((data, indices, indptr), shape=(n_rows, n_columns))
    matrix.sum_duplicates()
    return matrix


@jit
def _add_kept_before(indptr: np.ndarray, columns: np.ndarray, kept_before: np.ndarray) -> None:
    n_kept = 0
    for row in range(len(indptr) - 1):
        # Unsigned positions spare numba its test for negative indices.
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            n_kept += columns[entry] >= 0
        kept_before[row + 1] += n_kept


@jit
def _place(
    indptr: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    first_column: int,
    cursors: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
) -> None:
    for row in range(len(cursors)):
        filled = np.uint64(cursors[row])
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            if columns[entry] >= 0:
                indices[filled], data[filled] = first_column + columns[entry], counts[entry]
                filled += np.uint64(1)
        cursors[row] = filled
