"""`Patterns`: sparse counts addressed by content keys, before any vocabulary exists."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skdeepmap.utils.hashing import combine
from skdeepmap.utils.jit import jit
from skdeepmap.utils.ragged import join_offsets


@dataclass(frozen=True)
class Patterns:
    """Row ``i`` has the ``keys`` and ``counts`` from ``indptr[i]`` up to ``indptr[i + 1]``.

    A row is a vertex or a graph. Its keys (uint64) are distinct, in any order.
    """

    indptr: np.ndarray
    keys: np.ndarray
    counts: np.ndarray

    @classmethod
    def from_table(cls, keys: np.ndarray, counts: np.ndarray | None = None) -> "Patterns":
        """Build from keys of shape (n_rows, width), each counted once by default.

        Keys and counts broadcast together, and zeros are left out.
        """
        if counts is None:
            indptr = np.arange(len(keys) + 1) * keys.shape[1]
            return cls(indptr, keys.ravel(), np.ones(keys.size, dtype=np.float32))
        keys, table = np.broadcast_arrays(keys, np.asarray(counts, dtype=np.float32))
        present = table != 0
        return cls(np.append(0, np.cumsum(present.sum(axis=1))), keys[present], table[present])

    @classmethod
    def concatenate(cls, parts: Sequence["Patterns"]) -> "Patterns":
        """Stack the rows of several parts."""
        if len(parts) == 1:
            return parts[0]
        return cls(
            join_offsets([part.indptr for part in parts]),
            np.concatenate([part.keys for part in parts]),
            np.concatenate([part.counts for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def __getitem__(self, rows: slice) -> "Patterns":
        indptr = self.indptr[rows.start : rows.stop + 1]
        entries = slice(indptr[0], indptr[-1])
        return Patterns(indptr - indptr[0], self.keys[entries], self.counts[entries])

    def summed(self, offsets: np.ndarray) -> "Patterns":
        """Add up each run of rows, in float64: with a collection's offsets, one row a graph."""
        return Patterns(*_merge_equal_keys(self.indptr[offsets], self.keys, self.counts))

    def totals(self, offsets: np.ndarray) -> np.ndarray:
        """Return the sum of all counts in each run of rows, in float64."""
        return _sum_runs(self.indptr[offsets], self.counts)

    def row_keys(self) -> np.ndarray:
        """Return a key for each whole row, equal for rows with equal contents."""
        return _row_keys(self.indptr, self.keys, self.counts.astype(np.float32, copy=False))


@jit
def table_size(n_keys: int) -> int:
    """Return the size of an open-addressing table that ``n_keys`` fill at most half."""
    size = 2
    while size < 2 * n_keys:
        size *= 2
    return size


@jit
def find_slot(table: np.ndarray, keys: np.ndarray, key: np.uint64) -> int:
    """Return the slot of ``table`` that holds the position of ``key`` in ``keys``, or holds -1."""
    last = len(table) - 1
    slot = int(np.int64(key & np.uint64(last)))
    while table[slot] >= 0 and keys[table[slot]] != key:
        slot = (slot + 1) & last
    return slot


@jit
def _merge_equal_keys(
    indptr: np.ndarray, keys: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    merged_indptr = np.zeros(len(indptr), dtype=np.int64)
    merged_keys = np.empty(len(keys), dtype=np.uint64)
    merged_counts = np.empty(len(keys), dtype=np.float64)
    filled = 0
    for row in range(len(indptr) - 1):
        table = np.full(table_size(indptr[row + 1] - indptr[row]), -1, dtype=np.int32)
        row_keys, row_counts, distinct = merged_keys[filled:], merged_counts[filled:], 0
        for entry in range(indptr[row], indptr[row + 1]):
            slot = find_slot(table, row_keys, keys[entry])
            if table[slot] < 0:
                table[slot] = distinct
                row_keys[distinct], row_counts[distinct] = keys[entry], 0.0
                distinct += 1
            row_counts[table[slot]] += counts[entry]
        filled += distinct
        merged_indptr[row + 1] = filled
    return merged_indptr, merged_keys[:filled].copy(), merged_counts[:filled].copy()


@jit
def _sum_runs(indptr: np.ndarray, counts: np.ndarray) -> np.ndarray:
    totals = np.empty(len(indptr) - 1)
    for row in range(len(totals)):
        total = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            total += counts[entry]
        totals[row] = total
    return totals


@jit
def _row_keys(indptr: np.ndarray, keys: np.ndarray, counts: np.ndarray) -> np.ndarray:
    count_bits = counts.view(np.uint32)
    row_keys = np.zeros(len(indptr) - 1, dtype=np.uint64)
    for row in range(len(row_keys)):
        for entry in range(indptr[row], indptr[row + 1]):
            row_keys[row] += combine(keys[entry], count_bits[entry])
    return row_keys
