"""The one step that maps pattern keys to matrix columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from skdeepmap.utils.hashing import scramble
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
        if min_df > 1:
            return Census.take(patterns, offsets)[0].frequent(min_df).vocabulary
        return cls(np.sort(_distinct(patterns.keys)))

    @cached_property
    def _table(self) -> np.ndarray:
        return _build_table(self.keys)

    def columns_of(self, keys: np.ndarray) -> np.ndarray:
        """Return the column of each key, or -1."""
        return _look_up(self._table, self.keys, keys)

    def encode(self, patterns: Patterns) -> sp.csr_matrix:
        """Return the count matrix, leaving out patterns that have no column."""
        parts = _encode(self._table, self.keys, patterns.indptr, patterns.keys, patterns.counts)
        matrix = sp.csr_matrix(parts, shape=(len(patterns), len(self)))
        matrix.sort_indices()
        return matrix


@dataclass(frozen=True)
class HashedVocabulary:
    """Gives every pattern one of a fixed number of columns, so there is nothing to learn."""

    n_columns: int

    def __len__(self) -> int:
        return self.n_columns

    def columns_of(self, keys: np.ndarray) -> np.ndarray:
        """Return the column of each key. Saved models rest on this rule: it must never change."""
        return _hashed_columns(keys, self.n_columns)

    def encode(self, patterns: Patterns) -> sp.csr_matrix:
        """Return the count matrix, in which patterns that share a column add up."""
        parts = patterns.counts, self.columns_of(patterns.keys), patterns.indptr
        matrix = sp.csr_matrix(parts, shape=(len(patterns), len(self)), copy=True)
        matrix.sum_duplicates()
        return matrix


class Census(NamedTuple):
    """Rising pattern keys, with how many graphs have each and the last vertex that has it."""

    keys: np.ndarray
    frequencies: np.ndarray
    witnesses: np.ndarray

    @classmethod
    def take(cls, patterns: Patterns, offsets: np.ndarray) -> tuple["Census", sp.csr_matrix]:
        """Return the census of these vertices, and their matrix with a column for each key."""
        vocabulary = Vocabulary.learn(patterns, offsets)
        matrix = vocabulary.encode(patterns)
        tallies = _tally(matrix.indptr, matrix.indices, offsets, len(vocabulary))
        return cls(vocabulary.keys, *tallies), matrix

    @classmethod
    def merge(cls, parts: Sequence["Census"], first_vertices: Sequence[int]) -> "Census":
        """Join the censuses of consecutive chunks, whose vertices start at these numbers."""
        if len(parts) == 1:
            return parts[0]
        keys = np.concatenate([part.keys for part in parts])
        keys.sort()
        keys = np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]])
        whole = cls(keys, np.zeros(len(keys), dtype=np.int32), np.empty(len(keys), dtype=np.int32))
        vocabulary = whole.vocabulary
        for part, first in zip(parts, first_vertices, strict=True):
            columns = vocabulary.columns_of(part.keys)
            whole.frequencies[columns] += part.frequencies
            whole.witnesses[columns] = part.witnesses + first
        return whole

    @property
    def vocabulary(self) -> Vocabulary:
        """A column for each key."""
        return Vocabulary(self.keys)

    def frequent(self, min_df: int) -> "Census":
        """Keep the patterns that at least ``min_df`` graphs have."""
        kept = self.frequencies >= min_df
        return self if kept.all() else Census(*(array[kept] for array in self))


@jit
def _distinct(keys: np.ndarray) -> np.ndarray:
    # The table grows with the distinct keys, which are few, so that it stays in the cache.
    found, n_found = np.empty(min(len(keys), 1024) + 1, dtype=np.uint64), 0
    table = np.full(table_size(4 * len(found)), -1, dtype=np.int32)
    done = 0
    while True:
        while done < len(keys) and n_found < len(found):
            slot = find_slot(table, found, keys[done])
            if table[slot] < 0:
                table[slot], found[n_found] = n_found, keys[done]
                n_found += 1
            done += 1
        if done == len(keys):
            return found[:n_found]
        found = np.concatenate((found, np.empty(3 * n_found, dtype=np.uint64)))
        table = np.full(table_size(len(found)), -1, dtype=np.int32)
        for place in range(n_found):
            table[find_slot(table, found, found[place])] = place


@jit
def _tally(
    indptr: np.ndarray, columns: np.ndarray, offsets: np.ndarray, n_columns: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return how many graphs have each column, and the last vertex that has it."""
    frequencies = np.zeros(n_columns, dtype=np.int32)
    witnesses = np.full(n_columns, -1, dtype=np.int32)
    for graph in range(len(offsets) - 1):
        for vertex in range(offsets[graph], offsets[graph + 1]):
            for entry in range(indptr[vertex], indptr[vertex + 1]):
                frequencies[columns[entry]] += witnesses[columns[entry]] < offsets[graph]
                witnesses[columns[entry]] = vertex
    return frequencies, witnesses


@jit
def _hashed_columns(keys: np.ndarray, n_columns: int) -> np.ndarray:
    columns = np.empty(len(keys), dtype=np.int32)
    for place in range(len(keys)):
        columns[place] = ((scramble(keys[place]) >> np.uint64(32)) * np.uint64(n_columns)) >> 32
    return columns


@jit
def _look_up(table: np.ndarray, known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    columns = np.empty(len(keys), dtype=np.int32)
    for place in range(len(keys)):
        columns[place] = table[find_slot(table, known, keys[place])]
    return columns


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
