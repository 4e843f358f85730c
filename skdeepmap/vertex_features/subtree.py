"""Weisfeiler-Lehman subtree patterns."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils._param_validation import Interval

from skdeepmap.graphs import Graphs, Schema
from skdeepmap.utils.hashing import combine, scramble
from skdeepmap.utils.jit import jit
from skdeepmap.vertex_features.base import VertexFeatures
from skdeepmap.vertex_features.patterns import Patterns

# A key's top byte is its iteration, so iterations share no column and their columns are adjacent.
_ITERATION_SHIFT = 56
_NAMED_NEIGHBOURS = 4


class SubtreeFeatures(VertexFeatures):
    """Each vertex's Weisfeiler-Lehman label at iterations 0 to ``n_iter``.

    A name gives the iteration, the vertex's label, up to four neighbours' labels and, after
    iteration 0, the pattern's key, since the neighbours alone don't tell patterns apart.

    Parameters
    ----------
    n_iter : int, default=3
        The last iteration, at most 255: a pattern covers this many hops.
    edge_labels : bool, default=False
        Whether a neighbour counts together with its edge's label, where edges have labels.
    min_df : int, default=1
        Patterns in fewer training graphs than this get no column.

    Examples
    --------
    >>> from skdeepmap.vertex_features import SubtreeFeatures
    >>> water = [[(0, 1), (0, 2), (1, 0), (2, 0)], {0: "O", 1: "H", 2: "H"}]
    >>> features = SubtreeFeatures(n_iter=1).fit([water])
    >>> sorted(name.split("#")[0] for name in features.get_feature_names_out())
    ['wl0:H', 'wl0:O', 'wl1:H(O)', 'wl1:O(H,H)']
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **VertexFeatures._parameter_constraints,
        "n_iter": [Interval(Integral, 0, 255, closed="both")],
        "edge_labels": ["boolean"],
    }

    def __init__(self, n_iter: int = 3, *, edge_labels: bool = False, min_df: int = 1) -> None:
        self.n_iter = n_iter
        self.edge_labels = edge_labels
        self.min_df = min_df

    @staticmethod
    def iteration_of(keys: np.ndarray) -> np.ndarray:
        """Return the iteration that each pattern key belongs to."""
        return (keys >> np.uint64(_ITERATION_SHIFT)).astype(np.int64)

    def _learn(self, graphs: Graphs) -> Schema:
        return Schema.of(graphs, edge_labels=self.edge_labels)

    def emit(self, graphs: Graphs) -> Patterns:
        edge_keys = np.empty(0, dtype=np.uint64)
        if self.schema_.edge_labelled and graphs.edge_labels is not None:
            edge_keys = graphs.edge_labels.keys
        labels = graphs.labels_or_degrees.keys
        keys = _refine(graphs.indptr, graphs.indices, labels, edge_keys, int(self.n_iter))
        return Patterns.from_table(keys)

    def _describe(self, graphs: Graphs, witnesses: np.ndarray) -> np.ndarray:
        labels, order = graphs.labels_or_degrees.keys, np.argsort(witnesses)
        return _stars(graphs.indptr, graphs.indices, labels, witnesses[order], order)

    def _name(self, key: int, description: list[int], label_text: dict[int, str]) -> str:
        iteration, identity = divmod(key, 1 << _ITERATION_SHIFT)
        root, degree, *neighbours = description
        if iteration == 0:
            return f"wl0:{label_text[root]}"
        shown = sorted(label_text[neighbour] for neighbour in neighbours[:degree])
        if degree > _NAMED_NEIGHBOURS:
            shown.append(f"+{degree - _NAMED_NEIGHBOURS}")
        return f"wl{iteration}:{label_text[root]}({','.join(shown)})#{identity:014x}"


@jit
def _refine(
    indptr: np.ndarray, indices: np.ndarray, colours: np.ndarray, edge_keys: np.ndarray, n_iter: int
) -> np.ndarray:
    keys = np.empty((len(colours), n_iter + 1), dtype=np.uint64)
    for iteration in range(n_iter + 1):
        tag = np.uint64(iteration) << np.uint64(_ITERATION_SHIFT)
        for vertex in range(len(colours)):
            keys[vertex, iteration] = tag | (colours[vertex] >> np.uint64(64 - _ITERATION_SHIFT))
        if iteration < n_iter:
            colours = _recolour(indptr, indices, colours, edge_keys)
    return keys


@jit
def _recolour(
    indptr: np.ndarray, indices: np.ndarray, colours: np.ndarray, edge_keys: np.ndarray
) -> np.ndarray:
    # Colours are already hashes, so their wrapping sum identifies the multiset with no sorting.
    refined = np.empty_like(colours)
    for vertex in range(len(colours)):
        around = np.uint64(0)
        for edge in range(indptr[vertex], indptr[vertex + 1]):
            colour = colours[indices[edge]]
            around += combine(edge_keys[edge], colour) if len(edge_keys) else colour
        refined[vertex] = combine(colours[vertex], scramble(around))
    return refined


@jit
def _stars(
    indptr: np.ndarray, indices: np.ndarray, labels: np.ndarray, roots: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """Return each root's label, degree, and the least few of its neighbours' label keys.

    Each goes to its place in ``rows``, so that the roots can come in the order of memory.
    """
    stars = np.empty((len(roots), 2 + _NAMED_NEIGHBOURS), dtype=np.uint64)
    star = np.empty(stars.shape[1], dtype=np.uint64)
    for item, root in enumerate(roots):
        if item == 0 or root != roots[item - 1]:
            star[:] = ~np.uint64(0)
            star[0], star[1] = labels[root], indptr[root + 1] - indptr[root]
            for edge in range(indptr[root], indptr[root + 1]):
                label = labels[indices[edge]]
                for place in range(2, len(star)):
                    star[place], label = min(star[place], label), max(star[place], label)
        for place in range(len(star)):
            stars[rows[item], place] = star[place]
    return stars
