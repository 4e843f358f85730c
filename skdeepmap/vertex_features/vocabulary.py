"""The one step that maps pattern keys to matrix columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from skdeepmap.utils.jit import jit
from skdeepmap.vertex_features.patterns import Patterns, find_slot, table_size


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The patterns that have a column: column ``j`` counts ``keys[j]``, and keys rise."""

    keys: np.ndarray

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Vocabulary, (self.keys,)

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def learn(cls, patterns: Patterns, offsets: np.ndarray, min_df: int = 1) -> "Vocabulary":
        """Keep the patterns that stand in at least ``min_df`` of the runs of rows (graphs)."""
        keys = np.sort((patterns if min_df == 1 else patterns.summed(offsets)).keys)
        is_first = np.ones(len(keys), dtype=bool)
        is_first[1:] = keys[1:] != keys[:-1]
        starts = np.flatnonzero(is_first)
        return cls(keys[starts[np.diff(starts, append=len(keys)) >= min_df]])

    @cached_property
    def _table(self) -> np.ndarray:
        return _build_table(self.keys)

    def encode(self, patterns: Patterns) -> sp.csr_matrix:
        """Return the count matrix, leaving out patterns that have no column."""
        parts = _encode(self._table, self.keys, patterns.indptr, patterns.keys, patterns.counts)
        matrix = sp.csr_matrix(parts, shape=(len(patterns), len(self)))
        matrix.sort_indices()
        return matrix


@jit
def _build_table(keys: np.ndarray) -> np.ndarray:
    table = np.full(table_size(len(keys)), -1, dtype=np.int32)
    for column in range(len(keys)):
        table[find_slot(table, keys, keys[column])] = column
    return table


@jit
def _encode(
    table: np.ndarray, known: np.ndarray, indptr: np.ndarray, keys: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    kept_indptr = np.zeros(len(indptr), dtype=np.int64)
    columns = np.empty(len(keys), dtype=np.int32)
    kept_counts = np.empty(len(keys), dtype=counts.dtype)
    filled = 0
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            column = table[find_slot(table, known, keys[entry])]
            if column >= 0:
                columns[filled], kept_counts[filled] = column, counts[entry]
                filled += 1
        kept_indptr[row + 1] = filled
    return kept_counts[:filled], columns[:filled], kept_indptr
