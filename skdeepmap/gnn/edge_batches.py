"""Batches for the networks that pass messages: several graphs as one."""

import numpy as np
import scipy.sparse as sp

from skdeepmap.graphs import Graphs
from skdeepmap.network.batches import Batches, bucket
from skdeepmap.utils.jit import jit


class EdgeBatches(Batches):
    """A row for each vertex, with the arrays that `skdeepmap.gnn.layers.edges.Edges` names.

    With ``padded``, the number of edges is rounded up to one of a few sizes, for `PaddedEdges`.
    """

    def __init__(self, matrix: sp.csr_matrix, graphs: Graphs, padded: bool = False) -> None:
        super().__init__(matrix, graphs.offsets)
        self.graphs, self.padded = graphs, padded
        self.message_counts = graphs.sizes + 2 * graphs.edge_counts
        self.messages_per_row = 1 + len(graphs.indices) / max(1, graphs.n_vertices)

    def arrays(self, graphs: np.ndarray, n_rows: int, n_graphs: int) -> tuple[np.ndarray, ...]:
        n_edges = int(self.message_counts[graphs].sum())
        if self.padded and n_rows:
            # Following the padded rows, where it can, keeps the number of shapes small.
            n_edges = bucket(max(n_edges, int(n_rows * self.messages_per_row)))
        structure = self.graphs.offsets, self.graphs.indptr, self.graphs.indices
        return _join(*structure, graphs, n_rows, n_edges, n_graphs)


@jit
def _join(
    offsets: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    graphs: np.ndarray,
    n_rows: int,
    n_edges: int,
    n_graphs: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    senders, receivers = np.zeros(n_edges, np.int32), np.full(n_edges, -1, np.int32)
    degrees, graph_of_vertex = np.zeros(n_rows, np.int32), np.full(n_rows, -1, np.int32)
    sizes = np.zeros(n_graphs, np.int32)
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
