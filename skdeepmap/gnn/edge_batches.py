"""Batches for the networks that pass messages: several graphs as one, with no padding."""

import numpy as np
import scipy.sparse as sp

from skdeepmap.graphs import Graphs
from skdeepmap.network.batches import Batches
from skdeepmap.utils.jit import jit


class EdgeBatches(Batches):
    """A row for each vertex, with the arrays that `skdeepmap.gnn.layers.edges.Edges` names."""

    def __init__(self, matrix: sp.csr_matrix, graphs: Graphs) -> None:
        super().__init__(matrix, graphs.offsets)
        self.graphs = graphs

    def arrays(self, graphs: np.ndarray, n_rows: int, n_graphs: int) -> tuple[np.ndarray, ...]:
        return _join(self.graphs.offsets, self.graphs.indptr, self.graphs.indices, graphs, n_rows)


@jit
def _join(
    offsets: np.ndarray, indptr: np.ndarray, indices: np.ndarray, graphs: np.ndarray, n_rows: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    n_edges = n_rows
    for graph in graphs:
        n_edges += indptr[offsets[graph + 1]] - indptr[offsets[graph]]
    senders, receivers = np.empty(n_edges, dtype=np.int32), np.empty(n_edges, dtype=np.int32)
    degrees, graph_of_vertex = np.empty(n_rows, dtype=np.int32), np.empty(n_rows, dtype=np.int32)
    sizes = np.empty(len(graphs), dtype=np.int32)
    row, filled = 0, 0
    for place, graph in enumerate(graphs):
        sizes[place], shift = offsets[graph + 1] - offsets[graph], row - offsets[graph]
        for vertex in range(offsets[graph], offsets[graph + 1]):
            degrees[row], graph_of_vertex[row] = indptr[vertex + 1] - indptr[vertex], place
            senders[filled], receivers[filled] = row, row
            filled += 1
            for edge in range(indptr[vertex], indptr[vertex + 1]):
                senders[filled], receivers[filled] = indices[edge] + shift, row
                filled += 1
            row += 1
    return senders, receivers, degrees, graph_of_vertex, sizes
