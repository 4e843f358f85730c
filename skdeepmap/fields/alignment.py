"""Order each graph's vertices by centrality, and gather each vertex's field."""

import numpy as np

from skdeepmap.graphs import Graphs
from skdeepmap.graphs.centrality import eigenvector_centrality
from skdeepmap.utils.hashing import combine
from skdeepmap.utils.jit import jit

# A sort key has this many bits of centrality, above the bits of the tie-breaker.
_CENTRALITY_BITS = 24


def align(graphs: Graphs, row_keys: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the vertex at each place of each graph's sequence, and the members of its field.

    Vertices are numbered within their graph, and -1 is a dummy. ``row_keys`` identify the vertices'
    feature rows and break ties, so the rows that the result points to don't depend on numbering.
    """
    steps = np.rint((1 - eigenvector_centrality(graphs)) * (2**_CENTRALITY_BITS - 1))
    sort_keys = steps.clip(0).astype(np.uint64) << np.uint64(64 - _CENTRALITY_BITS)
    sort_keys |= row_keys >> np.uint64(_CENTRALITY_BITS)
    return _align(graphs.offsets, graphs.indptr, graphs.indices, sort_keys, size)


@jit
def _align(
    offsets: np.ndarray, indptr: np.ndarray, indices: np.ndarray, sort_keys: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    centres = np.empty(len(sort_keys), dtype=np.int32)
    index = np.full((len(sort_keys), size), -1, dtype=np.int32)
    for graph in range(len(offsets) - 1):
        first, last = offsets[graph], offsets[graph + 1]
        keys = sort_keys[first:last]
        order = np.argsort(keys)
        fields = _gather(_best_neighbours(indptr, indices, first, order, size))
        for place, rank in enumerate(_break_ties(keys[order], fields)):
            centres[first + place] = order[rank]
            for slot in range(size):
                if fields[rank, slot] >= 0:
                    index[first + place, slot] = order[fields[rank, slot]]
    return centres, index


@jit
def _best_neighbours(
    indptr: np.ndarray, indices: np.ndarray, first: int, order: np.ndarray, size: int
) -> np.ndarray:
    """List, by rank, each vertex's best few neighbours: no field can take any of the others."""
    best = np.full((len(order), size), -1, dtype=np.int32)
    filled = np.zeros(len(order), dtype=np.int32)
    rank_of = np.empty(len(order), dtype=np.int32)
    for rank, vertex in enumerate(order):
        rank_of[vertex] = rank
    for rank, vertex in enumerate(order):
        for edge in range(indptr[first + vertex], indptr[first + vertex + 1]):
            neighbour = rank_of[indices[edge] - first]
            if filled[neighbour] < size:
                best[neighbour, filled[neighbour]] = rank
                filled[neighbour] += 1
    return best


@jit
def _gather(best: np.ndarray) -> np.ndarray:
    """Return each vertex's field, as rising ranks."""
    n, size = best.shape
    fields = np.full((n, size), -1, dtype=np.int32)
    reached_from = np.full(n, -1, dtype=np.int32)
    queue = np.empty(n, dtype=np.int32)
    for centre in range(n):
        queue[0], reached_from[centre] = centre, centre
        start, stop = 0, 1
        while start < stop < size:
            end = stop
            for place in range(start, stop):
                for slot in range(size):
                    neighbour = best[queue[place], slot]
                    if neighbour < 0:
                        break
                    if reached_from[neighbour] != centre:
                        queue[end], reached_from[neighbour] = neighbour, centre
                        end += 1
            if end > size:
                _sort_few(queue, stop, end)
            start, stop = stop, min(end, size)
        _sort_few(queue, 0, stop)
        for slot in range(stop):
            fields[centre, slot] = queue[slot]
    return fields


@jit
def _sort_few(values: np.ndarray, start: int, stop: int) -> None:
    # Insertion: a general sort spends longer setting up than these few items take.
    for place in range(start + 1, stop):
        value = values[place]
        while place > start and values[place - 1] > value:
            values[place] = values[place - 1]
            place -= 1
        values[place] = value


@jit
def _break_ties(sorted_keys: np.ndarray, fields: np.ndarray) -> np.ndarray:
    """Return the ranks in sequence order: vertices that tie are sorted by their fields' rows."""
    sequence = np.arange(len(sorted_keys))
    field_keys = np.zeros(len(sorted_keys), dtype=np.uint64)
    for rank in range(len(fields)):
        for slot in range(fields.shape[1]):
            if fields[rank, slot] >= 0:
                field_keys[rank] = combine(field_keys[rank], sorted_keys[fields[rank, slot]])
    start, differ = 0, False
    for stop in range(1, len(sorted_keys) + 1):
        if stop < len(sorted_keys) and sorted_keys[stop] == sorted_keys[start]:
            differ |= field_keys[stop] != field_keys[start]
            continue
        if differ:
            sequence[start:stop] = start + np.argsort(field_keys[start:stop])
        start, differ = stop, False
    return sequence
