"""Shortest-path patterns: (own label, other label, hops)."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils._param_validation import Interval

from skdeepmap.graphs import Graphs
from skdeepmap.utils.hashing import combine
from skdeepmap.utils.jit import jit
from skdeepmap.vertex_features.base import VertexFeatures
from skdeepmap.vertex_features.patterns import Patterns

#: Searches from all vertices of one graph may reach this many vertices, and scan this many edges.
MAX_PAIRS = 400_000_000
MAX_STEPS = 10_000_000_000
_UNLIMITED = 1 << 40


class ShortestPathFeatures(VertexFeatures):
    """For each vertex, how many vertices of each label lie at each number of hops.

    Edge weights are not read. The work is quadratic in a graph's size, so a graph of more than
    20,000 vertices, or whose vertices times edges pass five billion, needs ``max_steps``.

    Parameters
    ----------
    max_distance : int or None, default=None
        Longer paths are not counted.
    max_steps : int or None, default=None
        A vertex's search ends with the last whole ring that it reaches by scanning this many
        edges, or with its neighbours. This keeps the work linear, and ignores the numbering.
    min_df : int, default=1
        Patterns in fewer training graphs than this get no column.

    Examples
    --------
    >>> from skdeepmap.vertex_features import ShortestPathFeatures
    >>> water = [[(0, 1), (0, 2), (1, 0), (2, 0)], {0: "O", 1: "H", 2: "H"}]
    >>> sorted(ShortestPathFeatures().fit([water]).get_feature_names_out())
    ['sp:H-1-O', 'sp:H-2-H', 'sp:O-1-H']
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **VertexFeatures._parameter_constraints,
        "max_distance": [Interval(Integral, 1, None, closed="left"), None],
        "max_steps": [Interval(Integral, 1, None, closed="left"), None],
    }

    def __init__(
        self, *, max_distance: int | None = None, max_steps: int | None = None, min_df: int = 1
    ) -> None:
        self.max_distance = max_distance
        self.max_steps = max_steps
        self.min_df = min_df

    def costs(self, graphs: Graphs) -> np.ndarray:
        return graphs.sizes * np.minimum(graphs.sizes, self.max_steps or _UNLIMITED)

    def _check_limits(self, graphs: Graphs) -> None:
        steps = graphs.sizes * np.minimum(2 * graphs.edge_counts, self.max_steps or _UNLIMITED)
        too_large = (np.minimum(self.costs(graphs), steps) > MAX_PAIRS) | (steps > MAX_STEPS)
        if too_large.any():
            at = int(too_large.argmax())
            raise ValueError(
                f"Graph {at} has {graphs.sizes[at]:,} vertices and {graphs.edge_counts[at]:,} "
                f"edges, past the limit for shortest paths ({MAX_PAIRS:,} pairs of vertices, "
                f"{MAX_STEPS:,} steps). Bound the search with max_steps=1000, or use WL features."
            )

    def _search(self, graphs: Graphs, sources: np.ndarray, describe: bool) -> tuple[Any, ...]:
        labels = graphs.labels_or_degrees
        return _count_rings(
            graphs.indptr,
            graphs.indices,
            labels.codes,
            labels.value_keys,
            sources,
            graphs.sizes[graphs.graph_of_vertex[sources]],
            int(self.max_distance or _UNLIMITED),
            int(self.max_steps or _UNLIMITED),
            describe,
        )

    def emit(self, graphs: Graphs) -> Patterns:
        sources = np.arange(graphs.n_vertices, dtype=np.int32)
        indptr, keys, counts, _ = self._search(graphs, sources, describe=False)
        return Patterns(indptr, keys, counts)

    def _describe(self, graphs: Graphs, witnesses: np.ndarray) -> np.ndarray:
        _, keys, _, triples = self._search(graphs, np.unique(witnesses), describe=True)
        order = np.argsort(keys)
        return triples.reshape(-1, 3)[order[np.searchsorted(keys[order], self.vocabulary_.keys)]]

    def _name(self, key: int, description: list[int], label_text: dict[int, str]) -> str:
        own, other, distance = description
        return f"sp:{label_text[own]}-{distance}-{label_text[other]}"


@jit
def _with_room(buffer: np.ndarray, needed: int) -> np.ndarray:
    if needed <= len(buffer):
        return buffer
    grown = np.empty(2 * needed, dtype=buffer.dtype)
    grown[: len(buffer)] = buffer
    return grown


@jit
def _count_rings(
    indptr: np.ndarray,
    indices: np.ndarray,
    codes: np.ndarray,
    label_keys: np.ndarray,
    sources: np.ndarray,
    graph_sizes: np.ndarray,
    max_distance: int,
    max_steps: int,
    describe: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Search from each source; return its patterns and, if asked, their flattened triples."""
    rows = np.zeros(len(sources) + 1, dtype=np.int64)
    keys, counts = np.empty(0, dtype=np.uint64), np.empty(0, dtype=np.float32)
    triples = np.empty(0, dtype=np.uint64)
    reached_from = np.full(len(codes), -1, dtype=np.int32)
    queue = np.empty(len(codes) + 1, dtype=np.int32)
    tally = np.zeros(len(label_keys), dtype=np.int32)
    filled = 0
    for row, source in enumerate(sources):
        size = graph_sizes[row]
        keys, counts = _with_room(keys, filled + size), _with_room(counts, filled + size)
        triples = _with_room(triples, 3 * (filled + size) * describe)
        queue[0], reached_from[source] = source, source
        start, stop, distance = 0, 1, 0
        steps = min(indptr[source + 1] - indptr[source], max_steps)
        while start < stop < size and distance < max_distance and steps <= max_steps:
            end = stop
            for place in range(start, stop):
                vertex = queue[place]
                for edge in range(indptr[vertex], indptr[vertex + 1]):
                    # No branch: whether a neighbour is new is unpredictable.
                    neighbour = indices[edge]
                    queue[end] = neighbour
                    end += reached_from[neighbour] != source
                    reached_from[neighbour] = source
                if end == size:
                    break
            start, stop, distance = stop, end, distance + 1
            own = label_keys[codes[source]]
            ring_key = combine(own, distance)
            for place in range(start, stop):
                tally[codes[queue[place]]] += 1
                steps += indptr[queue[place] + 1] - indptr[queue[place]]
            for place in range(start, stop):
                code = codes[queue[place]]
                if tally[code]:
                    keys[filled], counts[filled] = combine(ring_key, label_keys[code]), tally[code]
                    if describe:
                        triples[3 * filled], triples[3 * filled + 1] = own, label_keys[code]
                        triples[3 * filled + 2] = distance
                    tally[code] = 0
                    filled += 1
        rows[row + 1] = filled
    return rows, keys[:filled].copy(), counts[:filled].copy(), triples[: 3 * filled * describe]
