"""`Graphs`: a whole collection in a few flat arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from skdeepmap.graphs import export
from skdeepmap.graphs.labels import Labels
from skdeepmap.graphs.raw import take_apart
from skdeepmap.utils.ragged import resolve_run, row_of_each_item, take_rows

VERTEX_DATA = ("labels", "attributes", "vertex_ids")
EDGE_DATA = ("edge_labels", "weights", "edge_attributes")
GRAPH_DATA = ("descriptors",)

_DTYPES = {
    "offsets": np.int64,
    "indptr": np.int64,
    "indices": np.int32,
    "attributes": np.float64,
    "vertex_ids": None,
    "weights": np.float64,
    "edge_attributes": np.float64,
    "descriptors": np.float64,
}


@dataclass(frozen=True, eq=False, repr=False)
class Graphs:
    """An immutable collection of simple undirected graphs.

    Make one with `as_graphs` or a loader. It indexes like a one-dimensional array, and every
    index, an integer too, gives `Graphs`. Vertices are numbered through the whole collection.

    Attributes
    ----------
    offsets : ndarray of shape (n_graphs + 1,)
        Graph ``i`` has the vertices from ``offsets[i]`` up to ``offsets[i + 1]``.
    indptr, indices : ndarray
        The CSR adjacency, with each edge in both directions and neighbours in rising order.
    labels : Labels or None
        One label a vertex.
    attributes : ndarray of shape (n_vertices, n_attributes) or None
        Continuous values of each vertex.
    vertex_ids : ndarray of shape (n_vertices,) or None
        What the source called each vertex; None if it numbered each graph's from 0.
    edge_labels, weights, edge_attributes : Labels, ndarray, ndarray, or None
        One item for each entry of ``indices``.
    descriptors : ndarray of shape (n_graphs, n_descriptors) or None
        Continuous values of each whole graph.
    """

    offsets: np.ndarray
    indptr: np.ndarray
    indices: np.ndarray
    labels: Labels | None = None
    attributes: np.ndarray | None = None
    vertex_ids: np.ndarray | None = None
    edge_labels: Labels | None = None
    weights: np.ndarray | None = None
    edge_attributes: np.ndarray | None = None
    descriptors: np.ndarray | None = None

    def __post_init__(self) -> None:
        for name, dtype in _DTYPES.items():
            if (array := getattr(self, name)) is not None:
                array = np.ascontiguousarray(array, dtype=dtype).view()
                array.flags.writeable = False
                object.__setattr__(self, name, array)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        # Leaves out cached properties, which would change the hash that joblib's Memory takes.
        return Graphs, tuple(getattr(self, field.name) for field in fields(self))

    def __sizeof__(self) -> int:
        # joblib's Dask backend sends an argument once only if it is large; else with every task.
        parts = (getattr(self, field.name) for field in fields(self))
        return sum(getattr(part, "codes", part).nbytes for part in parts if part is not None)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def shape(self) -> tuple[int]:
        """``(n_graphs,)``, so that scikit-learn's splitters index the collection whole."""
        return (len(self),)

    @property
    def n_vertices(self) -> int:
        """The number of vertices in all graphs."""
        return len(self.indptr) - 1

    @property
    def sizes(self) -> np.ndarray:
        """The number of vertices of each graph."""
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def edge_counts(self) -> np.ndarray:
        """The number of edges of each graph."""
        ends = self.indptr[self.offsets]
        return (ends[1:] - ends[:-1]) // 2

    @property
    def degrees(self) -> np.ndarray:
        """The number of neighbours of each vertex."""
        return np.diff(self.indptr)

    @property
    def graph_of_vertex(self) -> np.ndarray:
        """The position of the graph that holds each vertex."""
        return row_of_each_item(self.offsets)

    @cached_property
    def labels_or_degrees(self) -> Labels:
        """The labels that features count: the given ones or, with none, the degrees."""
        if self.labels is not None:
            return self.labels
        degrees = self.degrees
        present = np.bincount(degrees) > 0
        return Labels((np.cumsum(present) - 1)[degrees], tuple(np.flatnonzero(present).tolist()))

    @property
    def original_ids(self) -> np.ndarray:
        """What the source called each vertex."""
        if self.vertex_ids is not None:
            return self.vertex_ids
        return np.arange(self.n_vertices) - np.repeat(self.offsets[:-1], self.sizes)

    def adjacency(self) -> sp.csr_array:
        """Return the block-diagonal 0/1 adjacency matrix of the whole collection."""
        parts = np.ones(len(self.indices)), self.indices.copy(), self.indptr.copy()
        return sp.csr_array(parts, shape=(self.n_vertices, self.n_vertices))

    def to_networkx(self) -> list[Any]:
        """Return a networkx graph for each graph, with the original vertex ids.

        Data are under the default keys of `as_graphs`, which so gives this collection back.

        Examples
        --------
        >>> from skdeepmap import as_graphs
        >>> as_graphs([[("a", "b", 2.5)]]).to_networkx()[0].edges["a", "b"]
        {'weight': 2.5}
        """
        return [export.to_networkx(raw) for raw in take_apart(self)]

    def to_grakel(self, *, attributes: bool = False) -> list[list[Any]]:
        """Return ``[{u: {v: weight}}, vertex_labels, edge_labels]`` for each graph.

        Parameters
        ----------
        attributes : bool, default=False
            Put vertex attributes in place of the labels, as GraKeL's attributed kernels want.
            Otherwise unlabelled graphs get their degrees, since its other kernels need labels.

        Examples
        --------
        >>> from skdeepmap import as_graphs
        >>> as_graphs([[("a", "b")]]).to_grakel()
        [[{'a': {'b': 1.0}, 'b': {'a': 1.0}}, {'a': 1, 'b': 1}, {}]]
        """
        if attributes and self.attributes is None:
            raise ValueError("These graphs have no vertex attributes.")
        labelled = replace(self, labels=self.labels_or_degrees)
        return [export.to_grakel(raw, attributes) for raw in take_apart(labelled)]

    def __repr__(self) -> str:
        counts = {"graphs": len(self), "vertices": self.n_vertices, "edges": len(self.indices) // 2}
        for name, labels in (("vertex labels", self.labels), ("edge labels", self.edge_labels)):
            if labels is not None:
                counts[name] = len(labels.in_use())
        for name, table in (
            ("vertex attributes", self.attributes),
            ("edge attributes", self.edge_attributes),
            ("descriptors", self.descriptors),
        ):
            if table is not None:
                counts[name] = table.shape[1]
        parts = [
            f"{count:,} {name if count != 1 else name.replace('vertices', 'vertex').rstrip('s')}"
            for name, count in counts.items()
        ]
        parts += ["unlabelled"] * (self.labels is None) + ["weighted"] * (self.weights is not None)
        return f"<Graphs: {', '.join(parts)}>"

    def __getitem__(self, key: Any) -> "Graphs":
        rows = resolve_run(key, len(self))
        offsets, vertices = take_rows(self.offsets, rows)
        indptr, edges = take_rows(self.indptr, vertices)
        if isinstance(rows, slice):
            indices = self.indices[edges] - np.int32(self.offsets[rows.start])
        else:
            shift = (offsets[:-1] - self.offsets[rows]).astype(np.int32)
            indices = self.indices[edges] + np.repeat(shift, np.diff(indptr[offsets]))
        data = {
            name: value[items]
            for names, items in ((VERTEX_DATA, vertices), (EDGE_DATA, edges), (GRAPH_DATA, rows))
            for name in names
            if (value := getattr(self, name)) is not None
        }
        return Graphs(offsets, indptr, indices, **data)

    def __iter__(self) -> Iterator["Graphs"]:
        return (self[position] for position in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        # Without this, NumPy would descend for ever into graphs that each hold one graph.
        if dtype is not None and np.dtype(dtype) != object:
            raise TypeError("Graphs are not numbers: put a featurizer or a kernel first.")
        return np.fromiter(self, dtype=object, count=len(self))
