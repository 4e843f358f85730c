"""`ReceptiveFields`: the paper's tensor, never built."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from skdeepmap.utils.ragged import resolve_run, row_of_each_item, take_rows

#: `ReceptiveFields.toarray` refuses a larger tensor unless it is given a higher limit.
MAX_DENSE_BYTES = 4 * 2**30


class Family(NamedTuple):
    """The columns of one feature map; ``fingerprint`` identifies what they count."""

    name: str
    start: int
    stop: int
    fingerprint: int


@dataclass(frozen=True, eq=False, repr=False)
class ReceptiveFields:
    """Stands for a tensor of shape ``(n_graphs, w * r, m)``, in memory linear in its non-zeros.

    `DeepMapFeaturizer` makes it. It indexes by graph, and every index gives `ReceptiveFields`.

    Attributes
    ----------
    matrix : scipy.sparse.csr_matrix of shape (n_vertices, m)
        Each vertex's counts, in the order of the input.
    offsets : ndarray of shape (n_graphs + 1,)
        Graph ``i`` has the rows ``offsets[i]`` up to ``offsets[i + 1]`` of each array by vertex.
    centres : ndarray of shape (n_vertices,)
        Each graph's vertices, most central first, numbered from 0 within the graph.
    index : ndarray of shape (n_vertices, r)
        The field of each of ``centres``, numbered in the same way; -1 is a dummy.
    sequence_length : int
        w: the size of the largest graph fitted or transformed.
    families : tuple of Family
        The columns of each feature map.
    totals : ndarray of shape (n_graphs, n_families)
        Each graph's count of all patterns, including those that have no column.
    descriptors : ndarray of shape (n_graphs, n_descriptors)
        Standardised values of whole graphs; they are not part of the tensor.
    """

    matrix: sp.csr_matrix
    offsets: np.ndarray
    centres: np.ndarray
    index: np.ndarray
    sequence_length: int
    families: tuple[Family, ...]
    totals: np.ndarray
    descriptors: np.ndarray

    @classmethod
    def from_dense(cls, tensor: np.ndarray, field_size: int) -> "ReceptiveFields":
        """Wrap a tensor of shape ``(n_graphs, w * field_size, m)``; each row becomes a vertex."""
        n, length, m = tensor.shape
        if length % field_size:
            raise ValueError(
                f"The tensor has {length} rows a graph, not a multiple of "
                f"receptive_field_size={field_size}."
            )
        index = np.full((length, field_size), -1, dtype=np.int32)
        index[: length // field_size] = np.arange(length).reshape(-1, field_size)
        return cls(
            matrix=sp.csr_matrix(tensor.reshape(-1, m), dtype=np.float32),
            offsets=np.arange(n + 1) * length,
            centres=np.tile(np.arange(length, dtype=np.int32), n),
            index=np.tile(index, (n, 1)),
            sequence_length=length // field_size,
            families=(Family("dense", 0, m, 0),),
            totals=np.abs(tensor).sum(axis=(1, 2), dtype=np.float64)[:, None],
            descriptors=np.empty((n, 0), dtype=np.float32),
        )

    def __sizeof__(self) -> int:
        # joblib's Dask backend sends an argument once only if it is large; else with every task.
        return self.nbytes

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def field_size(self) -> int:
        """r: the number of vertices in a field."""
        return int(self.index.shape[1])

    @property
    def shape(self) -> tuple[int, int, int]:
        """The shape of the tensor."""
        return len(self), self.sequence_length * self.field_size, self.matrix.shape[1]

    @property
    def nbytes(self) -> int:
        """The memory that this object holds."""
        parts = self.matrix.data, self.matrix.indices, self.matrix.indptr, self.offsets
        others = self.centres, self.index, self.totals, self.descriptors
        return sum(array.nbytes for array in (*parts, *others))

    @property
    def graph_of_entry(self) -> np.ndarray:
        """The position of the graph that holds each stored entry of ``matrix``."""
        return row_of_each_item(self.matrix.indptr[self.offsets]).astype(np.int64)

    @property
    def coverage(self) -> np.ndarray:
        """The share of each graph's patterns that have a column, averaged over feature maps.

        A prediction for a graph with a low share is a guess. A graph with no patterns gets 0.
        """
        starts = [family.start for family in self.families]
        family_of_entry = np.searchsorted(starts, self.matrix.indices, side="right") - 1
        cells = self.graph_of_entry * len(starts) + family_of_entry
        seen = np.bincount(cells, np.abs(self.matrix.data), minlength=self.totals.size)
        shares = seen.reshape(self.totals.shape) / np.where(self.totals > 0, self.totals, 1)
        return np.minimum(shares.sum(axis=1) / np.maximum((self.totals > 0).sum(axis=1), 1), 1)

    def toarray(self, max_bytes: int = MAX_DENSE_BYTES) -> np.ndarray:
        """Build the float32 tensor, if it takes at most ``max_bytes`` (4 GiB by default)."""
        n, length, m = self.shape
        if (needed := 4 * n * length * m) > max_bytes:
            raise ValueError(
                f"A dense tensor of shape {self.shape} needs {needed / 2**30:,.1f} GiB, past the "
                f"limit of {max_bytes / 2**30:,.1f} GiB. DeepMap's estimators take these fields as "
                "they are; otherwise take a few graphs first, or raise toarray's max_bytes."
            )
        field, slot = np.nonzero(self.index >= 0)
        graph = row_of_each_item(self.offsets)[field]
        first = self.offsets[graph]
        place = (field - first) * self.field_size + slot
        members = self.matrix[first + self.index[field, slot]].tocoo()
        tensor = np.zeros(self.shape, dtype=np.float32)
        tensor[graph[members.row], place[members.row], members.col] = members.data
        return tensor

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self.toarray(), dtype=dtype)

    def __getitem__(self, key: Any) -> "ReceptiveFields":
        rows = resolve_run(key, len(self))
        offsets, vertices = take_rows(self.offsets, rows)
        return replace(
            self,
            matrix=self.matrix[vertices],
            offsets=offsets,
            centres=self.centres[vertices],
            index=self.index[vertices],
            totals=self.totals[rows],
            descriptors=self.descriptors[rows],
        )

    def __repr__(self) -> str:
        return (
            f"<ReceptiveFields of shape {self.shape}: fields of {self.field_size}, "
            f"{self.matrix.nnz:,} non-zeros, {self.nbytes / 1e6:.1f} MB>"
        )
