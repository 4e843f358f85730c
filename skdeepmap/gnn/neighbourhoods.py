"""PATCHY-SAN's choice of roots, and the normalisation of their neighbourhoods."""

import numpy as np

from skdeepmap.gnn.canonical import canonical_numbers
from skdeepmap.graphs import Graphs
from skdeepmap.utils.hashing import combine, combine_each, scramble
from skdeepmap.utils.jit import jit

# A sort key packs 8 bits of distance, 12 of falling degree, then the label and each round's colour.
_MAX_DEGREE = 2**12 - 1
_N_ROUNDS = 3
_COLOUR_BITS = 11


def normalized_fields(
    graphs: Graphs, row_keys: np.ndarray, n_fields: int, size: int, stride: int
) -> np.ndarray:
    """Return ``n_fields`` rows for each graph, of ``size`` vertices numbered within it, or -1.

    ``row_keys`` identify the vertices' feature rows, so that the rows which the result points to
    don't depend on how the vertices are numbered.
    """
    labels = graphs.labels_or_degrees.keys
    canonical = canonical_numbers(graphs, combine_each(labels, row_keys))
    return _fields(
        graphs.offsets, graphs.indptr, graphs.indices, labels, canonical, n_fields, size, stride
    )


@jit
def _fields(
    offsets: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    labels: np.ndarray,
    canonical: np.ndarray,
    n_fields: int,
    size: int,
    stride: int,
) -> np.ndarray:
    index = np.full(((len(offsets) - 1) * n_fields, size), -1, dtype=np.int32)
    # Both are zero outside the vertices at hand; a root's level is 1.
    level, place_of = np.zeros(len(labels), dtype=np.int32), np.zeros(len(labels), dtype=np.int32)
    for graph in range(len(offsets) - 1):
        queue = np.arange(offsets[graph], offsets[graph + 1])
        roots = _rank(queue, level, place_of, indptr, indices, labels, canonical)[::stride]
        for field in range(min(n_fields, len(roots))):
            gathered = _gather(roots[field], size, queue, level, indptr, indices)
            members = _rank(gathered, level, place_of, indptr, indices, labels, canonical)
            if len(members) > size:
                members = _rank(members[:size], level, place_of, indptr, indices, labels, canonical)
            for slot, vertex in enumerate(members):
                index[graph * n_fields + field, slot] = vertex - offsets[graph]
            for vertex in gathered:
                level[vertex] = 0
    return index


@jit
def _gather(
    root: int,
    size: int,
    queue: np.ndarray,
    level: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
) -> np.ndarray:
    """Return whole levels around a root, until they hold ``size`` vertices, and mark them."""
    queue[0], level[root] = root, 1
    start, stop = 0, 1
    while start < stop < size:
        frontier, start = queue[start:stop], stop
        for vertex in frontier:
            for edge in range(indptr[vertex], indptr[vertex + 1]):
                if not level[indices[edge]]:
                    queue[stop], level[indices[edge]] = indices[edge], level[vertex] + 1
                    stop += 1
    return queue[:stop]


@jit
def _rank(
    members: np.ndarray,
    level: np.ndarray,
    place_of: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    labels: np.ndarray,
    canonical: np.ndarray,
) -> np.ndarray:
    """Sort vertices by level, by Weisfeiler-Lehman colour in their subgraph, then canonically.

    Colours start from the degree and the label, and each round only refines the order before it,
    so like vertices come at like places in different graphs.
    """
    n, bits = len(members), np.uint64(_COLOUR_BITS)
    keys, colours, around = np.empty(n, np.uint64), np.empty(n, np.uint64), np.empty(n, np.uint64)
    for place, vertex in enumerate(members):
        place_of[vertex] = place + 1
    for place, vertex in enumerate(members):
        degree = 0
        for edge in range(indptr[vertex], indptr[vertex + 1]):
            degree += place_of[indices[edge]] > 0
        start = max(level[vertex] - 1, 0) * (_MAX_DEGREE + 1) + max(_MAX_DEGREE - degree, 0)
        keys[place] = (np.uint64(start) << bits) | (labels[vertex] >> (np.uint64(64) - bits))
        colours[place] = combine(labels[vertex], start)
    for _ in range(_N_ROUNDS):
        for place, vertex in enumerate(members):
            around[place] = 0
            for edge in range(indptr[vertex], indptr[vertex + 1]):
                if place_of[indices[edge]]:
                    around[place] += colours[place_of[indices[edge]] - 1]
        for place in range(n):
            colours[place] = combine(colours[place], scramble(around[place]))
            keys[place] = (keys[place] << bits) | (colours[place] >> (np.uint64(64) - bits))
    for vertex in members:
        place_of[vertex] = 0
    order = np.argsort(canonical[members], kind="mergesort")
    return members[order[np.argsort(keys[order], kind="mergesort")]]
