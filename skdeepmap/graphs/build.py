"""From flat edge arrays to `Graphs`. The rules for direction, repeats and loops live only here."""

from collections import defaultdict

import numpy as np

from skdeepmap.graphs.collection import Graphs
from skdeepmap.graphs.labels import Labels
from skdeepmap.utils.jit import jit

MAX_VERTICES = 200_000_000


def check_vertex_count(n_vertices: int) -> None:
    """Refuse a size that a header or an id claims, before anything that large is allocated."""
    if n_vertices > MAX_VERTICES:
        raise ValueError(f"{n_vertices:,} vertices are past the limit of {MAX_VERTICES:,}.")


def build_graphs(
    offsets: np.ndarray,
    tails: np.ndarray,
    heads: np.ndarray,
    *,
    labels: Labels | None = None,
    attributes: np.ndarray | None = None,
    vertex_ids: np.ndarray | None = None,
    edge_labels: Labels | None = None,
    weights: np.ndarray | None = None,
    edge_attributes: np.ndarray | None = None,
    descriptors: np.ndarray | None = None,
) -> Graphs:
    """Build simple undirected graphs from edges in any order and direction.

    Self-loops and entries of weight 0 are dropped. Entries that join the same two vertices become
    one edge, with their largest weight and attributes and, if their labels differ, the sorted
    tuple of those. Weights that are all 1 are not stored.

    Parameters
    ----------
    offsets : ndarray of shape (n_graphs + 1,)
        Where each graph's vertices start.
    tails, heads : ndarray of shape (n_entries,)
        The ends of each entry, numbered through the whole collection.
    labels, attributes, vertex_ids, descriptors
        As in `Graphs`.
    edge_labels, weights, edge_attributes
        One item for each entry.

    Examples
    --------
    >>> build_graphs(np.array([0, 3]), np.array([0, 1, 2]), np.array([1, 0, 2])).edge_counts
    array([1])
    """
    offsets = np.array(offsets, dtype=np.int64)
    check_vertex_count(int(offsets[-1]))
    for name, values in (
        ("vertex attributes", attributes),
        ("weights", weights),
        ("edge attributes", edge_attributes),
        ("descriptors", descriptors),
    ):
        if values is not None and not np.isfinite(values).all():
            raise ValueError(f"The {name} hold NaN or infinity.")
    if len(tails) and not (
        min(tails.min(), heads.min()) >= 0 and max(tails.max(), heads.max()) < offsets[-1]
    ):
        raise ValueError("An edge names a vertex that does not exist.")
    tails, heads = tails.astype(np.int32), heads.astype(np.int32)
    if weights is not None:
        np.copyto(heads, tails, where=weights == 0)  # now loops, and dropped with them
    if (entry := _first_crossing(offsets, tails, heads)) >= 0:
        raise ValueError(f"Edge {entry} joins two different graphs.")
    indptr, indices = _simple_adjacency(int(offsets[-1]), tails, heads)

    if weights is not None and ((weights == 1) | (tails == heads)).all():
        weights = None
    if edge_labels is not None or weights is not None or edge_attributes is not None:
        entries, slots = _slots(indptr, indices, tails, heads)
        if edge_labels is not None:
            edge_labels = _merge_labels(edge_labels[entries], slots, len(indices))
        if edge_attributes is not None:
            edge_attributes = _largest(edge_attributes[entries], slots, len(indices))
        if weights is not None:
            weights = _largest(weights[entries], slots, len(indices))
            weights = None if (weights == 1).all() else weights
    return Graphs(
        offsets,
        indptr,
        indices,
        labels=labels,
        attributes=attributes,
        vertex_ids=vertex_ids,
        edge_labels=edge_labels,
        weights=weights,
        edge_attributes=edge_attributes,
        descriptors=descriptors,
    )


def _largest(values: np.ndarray, slots: np.ndarray, n_slots: int) -> np.ndarray:
    merged = np.empty((n_slots, *values.shape[1:]), dtype=values.dtype)
    merged[slots] = values
    np.maximum.at(merged, slots, values)
    return merged


def _merge_labels(labels: Labels, slots: np.ndarray, n_slots: int) -> Labels:
    codes = _largest(labels.codes, slots, n_slots)
    differs = codes[slots] != labels.codes
    if not differs.any():
        return Labels(codes, labels.values)
    rivals: dict[int, set[object]] = defaultdict(set)
    for slot, code in zip(slots[differs].tolist(), labels.codes[differs].tolist(), strict=True):
        rivals[slot].update((labels.values[code], labels.values[codes[slot]]))
    codes[list(rivals)] = len(labels.values) + np.arange(len(rivals))
    joined = (tuple(sorted(values, key=ascii)) for values in rivals.values())
    return Labels.from_table(codes, (*labels.values, *joined))


@jit
def _first_crossing(offsets: np.ndarray, tails: np.ndarray, heads: np.ndarray) -> int:
    start = stop = 0
    for entry in range(len(tails)):
        if not start <= tails[entry] < stop:
            after = np.searchsorted(offsets, tails[entry], side="right")
            start, stop = offsets[after - 1], offsets[after]
        if not start <= heads[entry] < stop:
            return entry
    return -1


@jit
def _simple_adjacency(
    n_vertices: int, tails: np.ndarray, heads: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sort by two counting passes: reading rows in order writes each neighbour list in order."""
    starts = np.zeros(n_vertices + 1, dtype=np.int64)
    for entry in range(len(tails)):
        if tails[entry] != heads[entry]:
            starts[tails[entry] + 1] += 1
            starts[heads[entry] + 1] += 1
    starts = np.cumsum(starts)
    unsorted = np.empty(starts[-1], dtype=np.int32)
    stops = starts.copy()
    for entry in range(len(tails)):
        tail, head = tails[entry], heads[entry]
        if tail != head:
            unsorted[stops[tail]] = head
            unsorted[stops[head]] = tail
            stops[tail] += 1
            stops[head] += 1

    indptr = np.zeros(n_vertices + 1, dtype=np.int64)
    last_seen_by = np.full(n_vertices, -1, dtype=np.int32)
    kept = 0
    for vertex in range(n_vertices):
        for position in range(starts[vertex], stops[vertex]):
            neighbour = unsorted[position]
            if last_seen_by[neighbour] != vertex:
                last_seen_by[neighbour] = vertex
                unsorted[kept] = neighbour
                kept += 1
        indptr[vertex + 1] = kept

    indices = np.empty(kept, dtype=np.int32)
    stops = indptr.copy()
    for vertex in range(n_vertices):
        for position in range(indptr[vertex], indptr[vertex + 1]):
            indices[stops[unsorted[position]]] = vertex
            stops[unsorted[position]] += 1
    return indptr, indices


@jit
def _slots(
    indptr: np.ndarray, indices: np.ndarray, tails: np.ndarray, heads: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Pair each entry but the loops with its two positions in ``indices``."""
    entries = np.empty(2 * len(tails), dtype=np.int64)
    slots = np.empty(2 * len(tails), dtype=np.int64)
    found = 0
    for entry in range(len(tails)):
        if tails[entry] != heads[entry]:
            for row, column in ((tails[entry], heads[entry]), (heads[entry], tails[entry])):
                neighbours = indices[indptr[row] : indptr[row + 1]]
                entries[found] = entry
                slots[found] = indptr[row] + np.searchsorted(neighbours, column)
                found += 1
    return entries[:found], slots[:found]
