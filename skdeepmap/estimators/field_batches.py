"""Receptive fields as DeepMap's network reads them."""

import numpy as np

from skdeepmap.fields import ReceptiveFields
from skdeepmap.network.batches import Batches
from skdeepmap.network.sparse_layer import FieldRows
from skdeepmap.utils.jit import jit


class FieldBatches(Batches):
    """Fields, with the graph of each, and a table of each graph's pooling scales and descriptors.

    Parameters
    ----------
    fields : ReceptiveFields
    normalize : bool
        Whether each vertex's counts are square-rooted, and scaled to unit length in each family.
    sum_scale : float
        What multiplies the sum over a graph's fields.
    """

    def __init__(self, fields: ReceptiveFields, normalize: bool, sum_scale: float) -> None:
        super().__init__(fields.matrix, fields.offsets, fields.index)
        self.normalize = normalize
        self.family_stops = np.array([family.stop for family in fields.families])
        rows = self.stored
        self.is_real, counts = _find_real_fields(rows.indptr, rows.vertex_offsets, rows.index)
        scales = np.full(len(counts), sum_scale), 1 / np.maximum(counts, 1)
        self.table = np.column_stack([*scales, fields.descriptors]).astype(np.float32)

    def _scale(self, rows: FieldRows) -> FieldRows:
        if not self.normalize:
            return rows
        return rows._replace(values=unit_roots(*rows[:3], self.family_stops))

    def arrays(self, graphs: np.ndarray, n_rows: int, n_graphs: int) -> tuple[np.ndarray, ...]:
        return _assemble(
            self.stored.field_offsets, self.is_real, self.table, graphs, n_rows, n_graphs
        )


@jit
def unit_roots(
    indptr: np.ndarray, columns: np.ndarray, counts: np.ndarray, stops: np.ndarray
) -> np.ndarray:
    """Return a CSR matrix's square roots, at unit length in each row and family of columns."""
    values = np.empty(len(counts), dtype=np.float32)
    for vertex in range(len(indptr) - 1):
        # Unsigned positions spare numba its test for negative indices.
        end, last = np.uint64(indptr[vertex]), np.uint64(indptr[vertex + 1])
        for stop in stops:
            start, total = end, 0.0
            while end < last and columns[end] < stop:
                total += abs(counts[end])
                end += np.uint64(1)
            for entry in range(start, end):
                values[entry] = total
    for entry in range(len(values)):
        values[entry] = np.copysign(np.sqrt(abs(counts[entry]) / values[entry]), counts[entry])
    return values


@jit
def _find_real_fields(
    indptr: np.ndarray, offsets: np.ndarray, index: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return which fields are not all zeros, and how many each graph has."""
    is_real = np.zeros(len(index), dtype=np.bool_)
    counts = np.zeros(len(offsets) - 1, dtype=np.int64)
    for graph in range(len(counts)):
        for field in range(offsets[graph], offsets[graph + 1]):
            for slot in range(index.shape[1]):
                vertex = offsets[graph] + index[field, slot]
                if index[field, slot] >= 0 and indptr[vertex + 1] > indptr[vertex]:
                    is_real[field] = True
            counts[graph] += is_real[field]
    return is_real, counts


@jit
def _assemble(
    offsets: np.ndarray,
    is_real: np.ndarray,
    table: np.ndarray,
    graphs: np.ndarray,
    n_rows: int,
    n_graphs: int,
) -> tuple[np.ndarray, np.ndarray]:
    graph_of_field = np.full(n_rows, -1, dtype=np.int32)
    batch_table = np.zeros((n_graphs, table.shape[1]), dtype=np.float32)
    row = 0
    for place, graph in enumerate(graphs):
        for column in range(table.shape[1]):
            batch_table[place, column] = table[graph, column]
        for field in range(offsets[graph], offsets[graph + 1]):
            if is_real[field]:
                graph_of_field[row] = place
            row += 1
    return graph_of_field, batch_table
