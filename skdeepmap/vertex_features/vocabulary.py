"""The one step that maps pattern keys to matrix columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from skdeepmap.utils.hashing import scramble
from skdeepmap.utils.jit import jit
from skdeepmap.vertex_features.blocks import Block, side_by_side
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
    def learn(cls, patterns: Patterns) -> "Vocabulary":
        """Give every one of these patterns a column."""
        return cls(np.sort(_distinct(patterns.keys)))

    @cached_property
    def _table(self) -> np.ndarray:
        return _build_table(self.keys)

    def columns_of(self, keys: np.ndarray) -> np.ndarray:
        """Return the column of each key, or -1."""
        return _look_up(self._table, self.keys, keys)

    def encode(self, patterns: Patterns) -> sp.csr_matrix:
        """Return the count matrix, leaving out patterns that have no column."""
        return side_by_side([Block(patterns, self.columns_of(patterns.keys), len(self))])


@dataclass(frozen=True)
class HashedVocabulary:
    """Gives every pattern one of a fixed number of columns, so there is nothing to learn."""

    n_columns: int

    def __len__(self) -> int:
        return self.n_columns

    def columns_of(self, keys: np.ndarray) -> np.ndarray:
        """Return the column of each key. Saved models rest on this rule: it must never change."""
        return _hashed_columns(keys, self.n_columns)


class Census(NamedTuple):
    """Rising pattern keys, with how many graphs have each and the last vertex that has it."""

    keys: np.ndarray
    frequencies: np.ndarray
    witnesses: np.ndarray

    @classmethod
    def take(cls, patterns: Patterns, offsets: np.ndarray) -> tuple["Census", np.ndarray]:
        """Return the census of these vertices, and the place in it of each of their patterns."""
        vocabulary = Vocabulary.learn(patterns)
        places = vocabulary.columns_of(patterns.keys)
        tallies = _tally(patterns.indptr, places, offsets, len(vocabulary))
        return cls(vocabulary.keys, *tallies), places

    @classmethod
    def merge(
        cls, parts: Sequence["Census"], first_vertices: Sequence[int]
    ) -> tuple["Census", list[np.ndarray]]:
        """Join the censuses of chunks that start at these vertices; say where each key went."""
        keys = np.concatenate([part.keys for part in parts])
        keys.sort()
        keys = np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]])
        whole = cls(keys, np.zeros(len(keys), dtype=np.int32), np.empty(len(keys), dtype=np.int32))
        pairs = zip(parts, first_vertices, strict=True)
        return whole, [_add_census(whole, part, first) for part, first in pairs]

    def columns(self, min_df: int) -> np.ndarray:
        """Number the keys that at least ``min_df`` graphs have, and give the others -1."""
        kept = self.frequencies >= min_df
        return np.where(kept, np.cumsum(kept, dtype=np.int32) - 1, -1)


@jit
def _add_census(whole: Census, part: Census, first_vertex: int) -> np.ndarray:
    # Both have rising keys, so doubling strides find each from the last, with few cache misses.
    places, place = np.empty(len(part.keys), dtype=np.int32), 0
    for item, key in enumerate(part.keys):
        stride = 1
        while place + stride < len(whole.keys) and whole.keys[place + stride] <= key:
            place, stride = place + stride, 2 * stride
        while stride > 1:
            stride //= 2
            place += stride * (whole.keys[min(place + stride, len(whole.keys) - 1)] < key)
        places[item] = place = place + (whole.keys[place] < key)
        whole.frequencies[place] += part.frequencies[item]
        whole.witnesses[place] = first_vertex + part.witnesses[item]
    return places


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
