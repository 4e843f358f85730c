"""Featurize a chunk of graphs at a time, so that only the result grows with the collection.

While it is being learnt, each chunk has a vocabulary of its own. Columns follow the order of their
keys, so renumbering them at the end, in place, keeps every row sorted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from skdeepmap.fields.alignment import align
from skdeepmap.graphs import Graphs
from skdeepmap.utils.hashing import combine_each
from skdeepmap.utils.jit import jit
from skdeepmap.utils.row_stack import RowStack
from skdeepmap.utils.threads import stream_chunks
from skdeepmap.vertex_features import VertexFeatures
from skdeepmap.vertex_features.blocks import Block, side_by_side
from skdeepmap.vertex_features.vocabulary import Census, HashedVocabulary, Vocabulary

Vocabularies = Sequence[Vocabulary | HashedVocabulary]

# About a thousand molecules, whose scratch arrays stay in the processor's cache.
_CHUNK_COST = 2_000_000
_LEAST_COST = 30


class Rows(NamedTuple):
    """The arrays of `ReceptiveFields` that grow with the collection."""

    matrix: sp.csr_matrix
    centres: np.ndarray
    index: np.ndarray  # type: ignore[assignment]
    totals: np.ndarray


class _Counted(NamedTuple):
    matrix: sp.csr_matrix
    totals: np.ndarray
    row_keys: np.ndarray
    censuses: list[Census]


def featurize(
    graphs: Graphs,
    maps: Sequence[VertexFeatures],
    vocabularies: Vocabularies | None,
    field_size: int,
    n_jobs: int | None,
) -> Rows:
    """Count and align. With no ``vocabularies``, each of the prepared maps learns its own."""
    costs = least_costs = _LEAST_COST * (graphs.sizes + graphs.edge_counts)
    for feature_map in maps:
        feature_map.check(graphs)
        costs = costs + feature_map.costs(graphs)
    stack = RowStack(graphs.n_vertices, np.float32)
    row_keys = np.empty(graphs.n_vertices, dtype=np.uint64)
    bounds, totals, censuses = [0], [], []
    count = partial(_count, maps=maps, vocabularies=vocabularies)
    for chunk in stream_chunks(count, graphs, costs, _CHUNK_COST, n_jobs):
        stack.append(chunk.matrix)
        row_keys[bounds[-1] : stack.n_filled] = chunk.row_keys
        bounds.append(stack.n_filled)
        totals.append(chunk.totals)
        censuses.append(chunk.censuses)

    if vocabularies is None and any(feature_map.min_df > 1 for feature_map in maps):
        # Count again, so that the dropped patterns break ties as they do in `transform`.
        del stack, chunk
        _learn_columns(graphs, maps, censuses, bounds[:-1])
        return featurize(graphs, maps, [each.vocabulary_ for each in maps], field_size, n_jobs)

    centres = np.empty(graphs.n_vertices, dtype=np.int32)
    index = np.empty((graphs.n_vertices, field_size), dtype=np.int32)

    def align_run(run: range) -> None:
        part = graphs if len(run) == len(graphs) else graphs[run.start : run.stop]
        rows = slice(graphs.offsets[run.start], graphs.offsets[run.stop])
        centres[rows], index[rows] = align(part, row_keys[rows], field_size)

    # Other threads align while this one merges the vocabularies, which can't be shared out.
    aligning = stream_chunks(align_run, range(len(graphs)), least_costs, _CHUNK_COST, n_jobs)
    if vocabularies is None:
        for place, final in enumerate(_learn_columns(graphs, maps, censuses, bounds[:-1])):
            start, stop = stack.indptr[bounds[place : place + 2]]
            _renumber(stack.indices[start:stop], final)
        vocabularies = [feature_map.vocabulary_ for feature_map in maps]
    list(aligning)
    return Rows(stack.matrix(sum(map(len, vocabularies))), centres, index, np.concatenate(totals))


def _count(
    graphs: Graphs, maps: Sequence[VertexFeatures], vocabularies: Vocabularies | None
) -> _Counted:
    blocks, censuses = [], []
    totals = np.empty((len(graphs), len(maps)))
    row_keys = np.zeros(graphs.n_vertices, dtype=np.uint64)
    for place, feature_map in enumerate(maps):
        patterns = feature_map.emit(graphs)
        totals[:, place] = patterns.totals(graphs.offsets)
        if vocabularies is None:
            census, columns = Census.take(patterns, graphs.offsets)
            censuses.append(census)
            blocks.append(Block(patterns, columns, len(census.keys)))
        else:
            vocabulary = vocabularies[place]
            columns = vocabulary.columns_of(patterns.keys)
            blocks.append(Block(patterns, columns, len(vocabulary)))
            # A pattern with no column breaks ties by its key alone. Saved models rest on this.
            patterns = replace(patterns, counts=patterns.counts * (columns >= 0))
        row_keys = combine_each(row_keys, patterns.row_keys())
    return _Counted(side_by_side(blocks), totals, row_keys, censuses)


def _learn_columns(
    graphs: Graphs,
    maps: Sequence[VertexFeatures],
    censuses: list[list[Census]],
    first_vertices: list[int],
) -> Iterator[np.ndarray]:
    """Learn the vocabularies; return what each chunk's own columns become, or -1."""
    by_map, start = [], 0
    for feature_map, parts in zip(maps, zip(*censuses, strict=True), strict=True):
        census, places = Census.merge(parts, first_vertices)
        columns = feature_map.adopt(graphs, census)
        columns[columns >= 0] += start
        by_map.append([columns[each] for each in places])
        start += len(feature_map.vocabulary_)
    return map(np.concatenate, zip(*by_map, strict=True))


@jit
def _renumber(columns: np.ndarray, final: np.ndarray) -> None:
    for entry in range(len(columns)):
        columns[entry] = final[columns[entry]]
