"""Tree++'s patterns: the paths of a truncated breadth-first tree."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils._param_validation import Interval

from skdeepmap.graphs import Graphs, Labels
from skdeepmap.graphs.centrality import eigenvector_centrality
from skdeepmap.utils.hashing import combine
from skdeepmap.utils.jit import jit
from skdeepmap.utils.ragged import row_of_each_item, split_by_cost, take_rows
from skdeepmap.vertex_features.base import VertexFeatures
from skdeepmap.vertex_features.patterns import Patterns
from skdeepmap.vertex_features.symmetry import break_ties

#: One graph may have this many vertices, and this many vertices times edges.
MAX_VERTICES = 10_000
MAX_WORK = 1_000_000_000
# A key's top byte is its level, and the next its length, so that columns come in that order.
_LEVEL_SHIFT, _LENGTH_SHIFT = 56, 48
_PATHS_AT_ONCE = 2_000_000


class PathPatternFeatures(VertexFeatures):
    """The label sequences along the paths of each vertex's breadth-first tree, as in Tree++.

    Paths are counted once for each level of labels. A vertex's level-j label is the sequence of
    labels that a search from it meets within j hops. Searches visit neighbours by rising label,
    then rising eigenvector centrality, then in a canonical order, so renumbering changes nothing.
    A name gives the level, the root's label, the path's edges and the pattern's key.

    The work is quadratic, so a graph is refused past 10,000 vertices, or when its vertices times
    edges pass a billion.

    Parameters
    ----------
    path_depth : int, default=6
        Edges in the longest path, at most 255.
    label_depth : int, default=2
        The last level, at most 255. Level 0 is the given label.
    min_df : int, default=1
        Patterns in fewer training graphs than this get no column.

    Examples
    --------
    >>> from skdeepmap.vertex_features import PathPatternFeatures
    >>> water = [[(0, 1), (0, 2)], {0: "O", 1: "H", 2: "H"}]
    >>> features = PathPatternFeatures(path_depth=2, label_depth=0).fit([water])
    >>> sorted(name.split("#")[0] for name in features.get_feature_names_out())
    ['path0:H+0', 'path0:H+1', 'path0:H+2', 'path0:O+0', 'path0:O+1']
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **VertexFeatures._parameter_constraints,
        "path_depth": [Interval(Integral, 0, 255, closed="both")],
        "label_depth": [Interval(Integral, 0, 255, closed="both")],
    }

    def __init__(self, path_depth: int = 6, label_depth: int = 2, *, min_df: int = 1) -> None:
        self.path_depth = path_depth
        self.label_depth = label_depth
        self.min_df = min_df

    @staticmethod
    def level_of(keys: np.ndarray) -> np.ndarray:
        """Return the level that each pattern key belongs to."""
        return (keys >> np.uint64(_LEVEL_SHIFT)).astype(np.int64)

    @staticmethod
    def length_of(keys: np.ndarray) -> np.ndarray:
        """Return the number of edges in each pattern key's path."""
        return (keys >> np.uint64(_LENGTH_SHIFT)).astype(np.uint8).astype(np.int64)

    def costs(self, graphs: Graphs) -> np.ndarray:
        return graphs.sizes**2 * (int(self.label_depth) + 1)

    def _check_limits(self, graphs: Graphs) -> None:
        too_large = (graphs.sizes > MAX_VERTICES) | (graphs.sizes * graphs.edge_counts > MAX_WORK)
        if too_large.any():
            at = int(too_large.argmax())
            raise ValueError(
                f"Graph {at} has {graphs.sizes[at]:,} vertices and {graphs.edge_counts[at]:,} "
                f"edges, past the limit for path patterns ({MAX_VERTICES:,} vertices, and "
                f"{MAX_WORK:,} for vertices times edges). Use WL features."
            )

    def emit(self, graphs: Graphs) -> Patterns:
        indices, stand_in = _search_order(graphs)
        roots, root_of_vertex = np.unique(stand_in, return_inverse=True)
        labels = graphs.labels_or_degrees.keys
        n_levels = int(self.label_depth) + 1
        levels = _level_labels(graphs.indptr, indices, labels, roots, n_levels)[root_of_vertex]
        room = graphs.sizes[graphs.graph_of_vertex[roots]] * n_levels
        parts = []
        for run in split_by_cost(room, _PATHS_AT_ONCE):
            starts, keys = _paths(
                graphs.indptr, indices, levels, roots[run], int(self.path_depth), room[run].sum()
            )
            paths = Patterns(starts, keys, np.ones(len(keys), dtype=np.float32))
            parts.append(paths.summed(np.arange(len(starts))))
        by_root = Patterns.concatenate(parts)
        indptr, entries = take_rows(by_root.indptr, root_of_vertex)
        return Patterns(indptr, by_root.keys[entries], by_root.counts.astype(np.float32)[entries])

    def _describe(self, graphs: Graphs, witnesses: np.ndarray) -> np.ndarray:
        return graphs.labels_or_degrees.keys[witnesses, None]

    def _name(self, key: int, description: list[int], label_text: dict[int, str]) -> str:
        tag, identity = divmod(key, 1 << _LENGTH_SHIFT)
        level, length = divmod(tag, 1 << (_LEVEL_SHIFT - _LENGTH_SHIFT))
        return f"path{level}:{label_text[description[0]]}+{length}#{identity:012x}"


def _search_order(graphs: Graphs) -> tuple[np.ndarray, np.ndarray]:
    """Return the neighbours in visiting order, and the vertex whose searches stand for each."""
    # Rounded, so that vertices that are equally central in exact arithmetic tie.
    centrality = np.rint(eigenvector_centrality(graphs) * 1e7).astype(np.int64)
    order = _label_ranks(graphs.labels_or_degrees) * 2**24 + centrality
    colours = np.unique(order, return_inverse=True)[1]
    places, stand_in = break_ties(graphs, colours)
    heads = graphs.indices
    by_visit = np.lexsort((places[heads], colours[heads], row_of_each_item(graphs.indptr)))
    return heads[by_visit], stand_in


def _label_ranks(labels: Labels) -> np.ndarray:
    rising = sorted(range(len(labels.values)), key=lambda code: _sort_key(labels.values[code]))
    return np.argsort(rising)[labels.codes]


def _sort_key(label: Any) -> tuple[int, Any]:
    """Order numbers, then strings, then tuples."""
    if isinstance(label, tuple):
        return 2, [_sort_key(part) for part in label]
    return int(isinstance(label, str)), label


@jit
def _search(
    indptr: np.ndarray, indices: np.ndarray, root: int, depth: int, tree: np.ndarray
) -> int:
    """Fill ``tree``'s rows with vertices, their parents' places and depths; return how many."""
    found, parents, depths, reached_from = tree[0], tree[1], tree[2], tree[3]
    found[0], parents[0], depths[0], reached_from[root] = root, -1, 0, root
    size, place = 1, 0
    while place < size and depths[place] < depth:
        for edge in range(indptr[found[place]], indptr[found[place] + 1]):
            neighbour = indices[edge]
            if reached_from[neighbour] != root:
                reached_from[neighbour] = root
                found[size], parents[size], depths[size] = neighbour, place, depths[place] + 1
                size += 1
        place += 1
    return size


@jit
def _level_labels(
    indptr: np.ndarray, indices: np.ndarray, labels: np.ndarray, roots: np.ndarray, n_levels: int
) -> np.ndarray:
    levels = np.empty((len(roots), n_levels), dtype=np.uint64)
    tree = np.full((4, len(labels)), -1, dtype=np.int32)
    for row, root in enumerate(roots):
        size = _search(indptr, indices, root, n_levels - 1, tree)
        sequence, place = np.uint64(0), 0
        for level in range(n_levels):
            while place < size and tree[2, place] <= level:
                sequence = combine(sequence, labels[tree[0, place]])
                place += 1
            levels[row, level] = sequence
    return levels


@jit
def _paths(
    indptr: np.ndarray,
    indices: np.ndarray,
    levels: np.ndarray,
    roots: np.ndarray,
    depth: int,
    room: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Return, root by root, a key for each path at each level."""
    starts, keys = np.zeros(len(roots) + 1, dtype=np.int64), np.empty(room, dtype=np.uint64)
    tree = np.full((4, len(levels)), -1, dtype=np.int32)
    filled = 0
    for row, root in enumerate(roots):
        size = _search(indptr, indices, root, depth, tree)
        for level in range(levels.shape[1]):
            for place in range(size):
                vertex, parent, length = tree[0, place], tree[1, place], tree[2, place]
                before = keys[filled + parent] if place else np.uint64(0)
                identity = combine(before, levels[vertex, level]) >> np.uint64(64 - _LENGTH_SHIFT)
                tag = np.uint64(level << _LEVEL_SHIFT | np.int64(length) << _LENGTH_SHIFT)
                keys[filled + place] = tag | identity
            filled += size
        starts[row + 1] = filled
    return starts, keys[:filled]
