"""Continuous vertex attributes as patterns: the cells of random trees."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval

from skdeepmap.graphs import Graphs, Schema
from skdeepmap.utils.hashing import combine
from skdeepmap.utils.jit import jit
from skdeepmap.vertex_features.base import VertexFeatures
from skdeepmap.vertex_features.patterns import Patterns


class AttributeTreeFeatures(VertexFeatures):
    """The cell that a vertex's attributes fall in, with its label, in each of many random trees.

    Each level of a tree cuts a random attribute at a random quantile of its training values, so
    units and outliers don't matter, and near vertices share many cells. A vertex counts its cell
    at half the depth and at the whole. Graphs without attributes get no columns.

    Parameters
    ----------
    n_trees : int, default=64
        The number of trees.
    depth : int, default=12
        The number of cuts in a tree, from 2 to 32.
    random_state : int, RandomState or None, default=None
        Seeds the cuts.
    min_df : int, default=1
        Patterns in fewer training graphs than this get no column.

    Attributes
    ----------
    cut_attributes_, cut_values_ : ndarray of shape (n_trees, depth)
        What each level cuts, and where. A name's bits say at which levels a vertex is above.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.vertex_features import AttributeTreeFeatures
    >>> graph = nx.complete_graph(3)
    >>> nx.set_node_attributes(graph, {0: 0.5, 1: 0.5, 2: 9.0}, "attributes")
    >>> rows = AttributeTreeFeatures(random_state=0).fit_transform([graph])
    >>> int(rows[0].multiply(rows[1]).sum()), int(rows[0].multiply(rows[2]).sum())
    (128, 0)
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **VertexFeatures._parameter_constraints,
        "n_trees": [Interval(Integral, 1, None, closed="left")],
        "depth": [Interval(Integral, 2, 32, closed="both")],
        "random_state": ["random_state"],
    }

    def __init__(
        self, n_trees: int = 64, depth: int = 12, *, random_state: Any = None, min_df: int = 1
    ) -> None:
        self.n_trees = n_trees
        self.depth = depth
        self.random_state = random_state
        self.min_df = min_df

    def _learn(self, graphs: Graphs) -> Schema:
        self.cut_attributes_ = np.empty((0, self.depth), dtype=np.int64)
        self.cut_values_ = np.empty((0, self.depth))
        if graphs.attributes is not None and graphs.attributes.size:
            random = check_random_state(self.random_state)
            shape = self.n_trees, self.depth
            # Sorted values, not drawn vertices, so that the numbering doesn't matter.
            values = np.sort(graphs.attributes, axis=0)
            varying = np.flatnonzero(values[0] < values[-1])
            if len(varying):
                self.cut_attributes_ = random.choice(varying, shape)
                quantiles = (random.random_sample(shape) * len(values)).astype(np.int64)
                self.cut_values_ = values[quantiles, self.cut_attributes_]
        return Schema.of(graphs, attributes=len(self.cut_values_) > 0)

    def signature(self) -> str:
        cuts = self.cut_attributes_.tolist(), self.cut_values_.tolist()
        return f"{super().signature()} {cuts}" if len(self.cut_values_) else ""

    def costs(self, graphs: Graphs) -> np.ndarray:
        return graphs.sizes * 2 * len(self.cut_values_)

    def _cells(self, graphs: Graphs, vertices: Any) -> tuple[np.ndarray, np.ndarray]:
        labels = _label_keys(graphs)[vertices]
        attributes = np.empty((0, 0)) if graphs.attributes is None else graphs.attributes[vertices]
        return _cells(attributes, labels, self.cut_attributes_, self.cut_values_)

    def emit(self, graphs: Graphs) -> Patterns:
        return Patterns.from_table(self._cells(graphs, slice(None))[0])

    def _describe(self, graphs: Graphs, witnesses: np.ndarray) -> np.ndarray:
        vertices, row = np.unique(witnesses, return_inverse=True)
        keys, bits = self._cells(graphs, vertices)
        cell = _places(keys, row, self.vocabulary_.keys)
        labels = _label_keys(graphs)[witnesses]
        return np.column_stack([labels, cell.astype(np.uint64), bits[row, cell]])

    def _name(self, key: int, description: list[int], label_text: dict[int, str]) -> str:
        label, cell, bits = description
        tree, is_whole = divmod(cell, 2)
        depth = self.cut_values_.shape[1]
        path = f"{bits:0{depth if is_whole else depth // 2}b}"
        return f"tree{tree}:{label_text.get(label, '')}:{path}"


def _label_keys(graphs: Graphs) -> np.ndarray:
    # Degrees don't stand in for labels here: they would part vertices with like attributes.
    if graphs.labels is None:
        return np.zeros(graphs.n_vertices, dtype=np.uint64)
    return graphs.labels.keys


@jit
def _cells(
    attributes: np.ndarray, labels: np.ndarray, cut_attributes: np.ndarray, cut_values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the key and the bits of each vertex's two cells in each tree."""
    n_trees, depth = cut_values.shape
    keys = np.empty((len(labels), 2 * n_trees), dtype=np.uint64)
    cells = np.empty((len(labels), 2 * n_trees), dtype=np.uint32)
    for vertex in range(len(labels)):
        for tree in range(n_trees):
            bits = 0
            for level in range(depth):
                value = attributes[vertex, cut_attributes[tree, level]]
                bits = 2 * bits + (value > cut_values[tree, level])
            for cell, path in ((2 * tree, bits >> (depth - depth // 2)), (2 * tree + 1, bits)):
                cells[vertex, cell] = path
                keys[vertex, cell] = combine(labels[vertex], (cell << 32) + path)
    return keys, cells


@jit
def _places(table: np.ndarray, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return where each key stands in its row of the table."""
    places = np.zeros(len(keys), dtype=np.int64)
    for item in range(len(keys)):
        while table[rows[item], places[item]] != keys[item]:
            places[item] += 1
    return places
