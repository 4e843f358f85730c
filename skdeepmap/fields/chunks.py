"""Featurize a chunk of graphs at a time, so that only the result grows with the collection.

While it is being learnt, each chunk has a vocabulary of its own. Columns follow the order of their
keys, so renumbering them at the end, in place, keeps every row sorted.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from skdeepmap.fields.alignment import align
from skdeepmap.graphs import Graphs
from skdeepmap.utils.hashing import combine_each
from skdeepmap.utils.jit import jit
from skdeepmap.utils.threads import stream_chunks
from skdeepmap.vertex_features import VertexFeatures
from skdeepmap.vertex_features.vocabulary import Census, HashedVocabulary, Vocabulary

Vocabularies = Sequence[Vocabulary | HashedVocabulary]

# About a thousand molecules, whose scratch arrays stay in the processor's cache.
_CHUNK_COST = 2_000_000
_ALIGNMENT_COST = 30


class Rows(NamedTuple):
    """The arrays of `ReceptiveFields` that grow with the collection."""

    matrix: sp.csr_matrix
    centres: np.ndarray
    index: np.ndarray  # type: ignore[assignment]
    totals: np.ndarray


def featurize(
    graphs: Graphs,
    maps: Sequence[VertexFeatures],
    vocabularies: Vocabularies | None,
    field_size: int,
    n_jobs: int | None,
) -> Rows:
    """Count and align. With no ``vocabularies``, each of the prepared maps learns its own."""
    costs = _ALIGNMENT_COST * (graphs.sizes + graphs.edge_counts)
    for feature_map in maps:
        feature_map.check(graphs)
        costs = costs + feature_map.costs(graphs)
    work = partial(_featurize_chunk, maps=maps, vocabularies=vocabularies, field_size=field_size)
    indptr = np.zeros(graphs.n_vertices + 1, dtype=np.int64)
    centres = np.empty(graphs.n_vertices, dtype=np.int32)
    index = np.empty((graphs.n_vertices, field_size), dtype=np.int32)
    # These grow in place, where joining the chunks at the end would need twice the memory.
    column_bytes, count_bytes = bytearray(), bytearray()
    bounds, totals, censuses = [0], [], []
    for chunk, taken in stream_chunks(work, graphs, costs, _CHUNK_COST, n_jobs):
        start, stop = bounds[-1], bounds[-1] + len(chunk.centres)
        indptr[start : stop + 1] = indptr[start] + chunk.matrix.indptr
        centres[start:stop], index[start:stop] = chunk.centres, chunk.index
        column_bytes += chunk.matrix.indices.astype(np.int32, copy=False).data
        count_bytes += chunk.matrix.data.astype(np.float32, copy=False).data
        bounds.append(stop)
        totals.append(chunk.totals)
        censuses.append(taken)
    parts = np.frombuffer(count_bytes, np.float32), np.frombuffer(column_bytes, np.int32), indptr
    if vocabularies is None:
        for feature_map, by_chunk in zip(maps, zip(*censuses, strict=True), strict=True):
            feature_map.adopt(graphs, Census.merge(by_chunk, bounds[:-1]))
        vocabularies = learnt = [feature_map.vocabulary_ for feature_map in maps]
        read = 0
        for start, stop, taken in zip(bounds, bounds[1:], censuses, strict=False):
            read = _renumber(*parts, start, stop, read, _final_columns(learnt, taken))
    matrix = sp.csr_matrix(parts, shape=(graphs.n_vertices, sum(map(len, vocabularies))))
    return Rows(matrix, centres, index, np.concatenate(totals))


def _featurize_chunk(
    graphs: Graphs,
    maps: Sequence[VertexFeatures],
    vocabularies: Vocabularies | None,
    field_size: int,
) -> tuple[Rows, list[Census]]:
    matrices, censuses = [], []
    totals = np.empty((len(graphs), len(maps)))
    row_keys = np.zeros(graphs.n_vertices, dtype=np.uint64)
    for place, feature_map in enumerate(maps):
        patterns = feature_map.emit(graphs)
        if vocabularies is None:
            census, matrix = Census.take(patterns, graphs.offsets)
            censuses.append(census)
        else:
            matrix = vocabularies[place].encode(patterns)
        matrices.append(matrix)
        row_keys = combine_each(row_keys, patterns.row_keys())
        totals[:, place] = patterns.totals(graphs.offsets)
    matrix = matrices[0] if len(matrices) == 1 else sp.hstack(matrices, format="csr")
    return Rows(matrix, *align(graphs, row_keys, field_size), totals), censuses


def _final_columns(vocabularies: Sequence[Vocabulary], censuses: Sequence[Census]) -> np.ndarray:
    """Return the column, or -1, that each of a chunk's own columns becomes."""
    parts, start = [], 0
    for vocabulary, census in zip(vocabularies, censuses, strict=True):
        columns = vocabulary.columns_of(census.keys)
        parts.append(np.where(columns < 0, columns, columns + start))
        start += len(vocabulary)
    return np.concatenate(parts)


@jit
def _renumber(
    counts: np.ndarray,
    columns: np.ndarray,
    indptr: np.ndarray,
    start: int,
    stop: int,
    read: int,
    final: np.ndarray,
) -> int:
    """Renumber the rows whose entries begin at ``read``, closing gaps; return where they ended."""
    filled = indptr[start]
    for row in range(start, stop):
        for entry in range(read, indptr[row + 1]):
            column = final[columns[entry]]
            columns[filled], counts[filled] = column, counts[entry]
            filled += column >= 0
        read, indptr[row + 1] = indptr[row + 1], filled
    return read
