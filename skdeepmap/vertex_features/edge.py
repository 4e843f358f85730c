"""Labelled edges as patterns: (own label, edge label, neighbour's label)."""

from typing import Any

import numpy as np

from skdeepmap.graphs import Graphs, Schema
from skdeepmap.graphs.labels import label_key
from skdeepmap.utils.hashing import combine_each
from skdeepmap.utils.ragged import row_of_each_item, take_rows
from skdeepmap.vertex_features.base import VertexFeatures, spell
from skdeepmap.vertex_features.patterns import Patterns


class EdgeFeatures(VertexFeatures):
    """For each vertex, how many edges of each label lead to neighbours of each label.

    A WL pattern changes with any one edge, so in dense graphs few are seen twice; these counts
    still say how alike two vertices' edges are. Graphs without edge labels get no columns.

    Parameters
    ----------
    min_df : int, default=1
        Patterns in fewer training graphs than this get no column.

    Attributes
    ----------
    edge_labels_ : tuple
        The edge labels seen in ``fit``.

    Examples
    --------
    >>> from skdeepmap.vertex_features import EdgeFeatures
    >>> monoxide = [[(0, 1)], {0: "C", 1: "O"}, {(0, 1): "triple"}]
    >>> sorted(EdgeFeatures().fit([monoxide]).get_feature_names_out())
    ['edge:C[triple]O', 'edge:O[triple]C']
    """

    def __init__(self, *, min_df: int = 1) -> None:
        self.min_df = min_df

    def signature(self) -> str:
        return super().signature() if self.schema_.edge_labelled else ""

    def _learn(self, graphs: Graphs) -> Schema:
        labels = () if graphs.edge_labels is None else graphs.edge_labels.in_use()
        self.edge_labels_ = tuple(sorted(labels, key=ascii))
        return Schema.of(graphs, edge_labels=True)

    def emit(self, graphs: Graphs) -> Patterns:
        if not self.schema_.edge_labelled or graphs.edge_labels is None:
            return Patterns.from_table(np.empty((graphs.n_vertices, 0), dtype=np.uint64))
        keys = _keys(edge_triples(graphs, row_of_each_item(graphs.indptr), slice(None)))
        edges = Patterns(graphs.indptr, keys, np.ones(len(keys), dtype=np.float32))
        merged = edges.summed(np.arange(graphs.n_vertices + 1))
        return Patterns(merged.indptr, merged.keys, merged.counts.astype(np.float32))

    def _describe(self, graphs: Graphs, witnesses: np.ndarray) -> np.ndarray:
        if not len(witnesses):
            return np.empty((0, 3), dtype=np.uint64)
        vertices = np.unique(witnesses)
        offsets, edges = take_rows(graphs.indptr, vertices)
        triples = edge_triples(graphs, vertices[row_of_each_item(offsets)], edges)
        keys, first = np.unique(_keys(triples), return_index=True)
        return np.column_stack(triples)[first[np.searchsorted(keys, self.vocabulary_.keys)]]

    def _label_texts(self) -> dict[int, str]:
        return super()._label_texts() | {label_key(each): spell(each) for each in self.edge_labels_}

    def _name(self, key: int, description: list[int], label_text: dict[int, str]) -> str:
        return "edge:{}[{}]{}".format(*(label_text[label] for label in description))


def edge_triples(graphs: Graphs, tails: Any, edges: Any) -> tuple[np.ndarray, ...]:
    """Return the keys of the labels along some entries of the adjacency, given their rows."""
    assert graphs.edge_labels is not None
    labels = graphs.labels_or_degrees.keys
    return labels[tails], graphs.edge_labels[edges].keys, labels[graphs.indices[edges]]


def _keys(triples: tuple[np.ndarray, ...]) -> np.ndarray:
    return combine_each(combine_each(*triples[:2]), triples[2])
