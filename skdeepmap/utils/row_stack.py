"""A sparse matrix built a block of rows at a time."""

import numpy as np
import scipy.sparse as sp
from numpy.typing import DTypeLike


class RowStack:
    """CSR arrays filled as blocks arrive, where joining them at the end needs twice the memory."""

    def __init__(self, n_rows: int, dtype: DTypeLike) -> None:
        self.data, self.indices = np.empty(0, dtype=dtype), np.empty(0, dtype=np.int32)
        self.indptr = np.zeros(n_rows + 1, dtype=np.int64)
        self.n_filled = 0

    def append(self, block: sp.csr_matrix) -> None:
        """Fill the next rows."""
        first, self.n_filled = self.n_filled, self.n_filled + block.shape[0]
        start = self.indptr[first]
        stop = start + block.nnz
        if stop > len(self.data):
            # Room for the rows to come, judged by those so far. Unwritten pages cost nothing.
            to_come = (len(self.indptr) - 1) / self.n_filled - 1
            capacity = stop + int(stop * min(1.25 * to_come, 7))
            self.data = _enlarged(self.data[:start], capacity)
            self.indices = _enlarged(self.indices[:start], capacity)
        self.data[start:stop], self.indices[start:stop] = block.data, block.indices
        self.indptr[first : self.n_filled + 1] = start + block.indptr

    def matrix(self, n_columns: int) -> sp.csr_matrix:
        """Return the whole matrix, without a copy."""
        parts = self.data[: self.indptr[-1]], self.indices[: self.indptr[-1]], self.indptr
        return sp.csr_matrix(parts, shape=(len(self.indptr) - 1, n_columns))


def _enlarged(array: np.ndarray, capacity: int) -> np.ndarray:
    larger = np.empty(capacity, dtype=array.dtype)
    larger[: len(array)] = array
    return larger
