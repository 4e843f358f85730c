"""The first layer: a strided convolution over fields of sparse rows, and its gradient.

With the kernel viewed as (m, r, width), each vertex's row is multiplied by it once, and a field
adds slice j of the product of its j-th member. That equals Conv1D on the dense tensor.
"""

from typing import NamedTuple

import numpy as np

from skdeepmap.utils.hashing import combine, scramble
from skdeepmap.utils.jit import jit


class FieldRows(NamedTuple):
    """A CSR matrix with a row for each vertex, and fields of vertices, both grouped by graph.

    ``index`` has a row for each field, with members numbered within their graph; -1 is a dummy.
    """

    indptr: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    vertex_offsets: np.ndarray
    index: np.ndarray  # type: ignore[assignment]
    field_offsets: np.ndarray


@jit
def restrict(rows: FieldRows, row_of_column: np.ndarray, dropout: float, seed: int) -> FieldRows:
    """Renumber the columns as kernel rows, leaving out those whose row is -1.

    A share ``dropout`` of the entries is also left out, and the others are scaled up.
    """
    indptr = np.zeros(len(rows.indptr), dtype=np.int64)
    columns = np.empty(len(rows.columns) + 1, dtype=np.int32)
    values = np.empty(len(rows.columns) + 1, dtype=np.float32)
    threshold, scale = np.uint64(dropout * 2.0**64), np.float32(1 / (1 - dropout))
    stream, is_kept = combine(seed, 0), np.ones(len(rows.columns), dtype=np.bool_)
    if dropout:
        for entry in range(len(is_kept)):
            is_kept[entry] = scramble(stream + np.uint64(entry)) >= threshold
    # One flat loop with no branch: rows are short, and what is kept is unpredictable.
    kept_before, filled = np.zeros(len(is_kept) + 1, dtype=np.int64), np.uint64(0)
    for entry in range(len(is_kept)):
        row = row_of_column[np.uint32(rows.columns[entry])]
        columns[filled], values[filled] = row, rows.values[entry] * scale
        filled += np.uint64(is_kept[entry] & (row >= 0))
        kept_before[entry + 1] = filled
    for vertex in range(len(indptr)):
        indptr[vertex] = kept_before[rows.indptr[vertex]]
    structure = rows.vertex_offsets, rows.index, rows.field_offsets
    return FieldRows(indptr, columns[:filled], values[:filled], *structure)


@jit
def graph_frequencies(
    entry_offsets: np.ndarray, columns: np.ndarray, graphs: np.ndarray, n_columns: int
) -> np.ndarray:
    """Return how many of the chosen graphs have each column."""
    frequencies = np.zeros(n_columns, dtype=np.int32)
    last_graph = np.full(n_columns, -1, dtype=np.int32)
    for graph in graphs:
        for entry in range(entry_offsets[graph], entry_offsets[graph + 1]):
            frequencies[columns[entry]] += last_graph[columns[entry]] != graph
            last_graph[columns[entry]] = graph
    return frequencies


@jit
def number_as_met(columns: np.ndarray, is_used: np.ndarray) -> np.ndarray:
    """Number the used columns in the order of their first entries, and give the others -1.

    Most patterns are rare, so this lays a graph's kernel rows together, where they read faster.
    """
    numbers, n_met = np.full(len(is_used), -1, dtype=np.int32), 0
    for column in columns:
        if is_used[column] and numbers[column] < 0:
            numbers[column] = n_met
            n_met += 1
    return numbers


@jit
def gather(rows: FieldRows, graphs: np.ndarray) -> FieldRows:
    """Copy out a batch of graphs."""
    vertex_offsets = np.zeros(len(graphs) + 1, dtype=np.int64)
    field_offsets = np.zeros(len(graphs) + 1, dtype=np.int64)
    n_entries = 0
    for place, graph in enumerate(graphs):
        first, last = rows.vertex_offsets[graph], rows.vertex_offsets[graph + 1]
        n_fields = rows.field_offsets[graph + 1] - rows.field_offsets[graph]
        vertex_offsets[place + 1] = vertex_offsets[place] + last - first
        field_offsets[place + 1] = field_offsets[place] + n_fields
        n_entries += rows.indptr[last] - rows.indptr[first]
    indptr = np.zeros(vertex_offsets[-1] + 1, dtype=np.int64)
    columns, values = np.empty(n_entries, dtype=np.int32), np.empty(n_entries, dtype=np.float32)
    index = np.empty((field_offsets[-1], rows.index.shape[1]), dtype=np.int32)
    for place, graph in enumerate(graphs):
        first, last = rows.vertex_offsets[graph], rows.vertex_offsets[graph + 1]
        start, stop, filled = rows.indptr[first], rows.indptr[last], indptr[vertex_offsets[place]]
        for vertex in range(1, last - first + 1):
            indptr[vertex_offsets[place] + vertex] = filled + rows.indptr[first + vertex] - start
        _copy(rows.columns[start:stop], columns[filled:])
        _copy(rows.values[start:stop], values[filled:])
        fields = rows.index[rows.field_offsets[graph] : rows.field_offsets[graph + 1]]
        _copy(fields.ravel(), index[field_offsets[place] :].ravel())
    return FieldRows(indptr, columns, values, vertex_offsets, index, field_offsets)


@jit
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    # Several times faster than numba's assignment to a slice.
    for i in range(len(source)):
        target[i] = source[i]


@jit
def _scratch(rows: FieldRows, kernel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return room for one graph's products, flat by vertex and split by slot."""
    largest = 0
    for graph in range(len(rows.vertex_offsets) - 1):
        largest = max(largest, rows.vertex_offsets[graph + 1] - rows.vertex_offsets[graph])
    size = rows.index.shape[1]
    flat = np.empty((largest, kernel.shape[1]), dtype=np.float32)
    return flat, flat.reshape(largest, size, kernel.shape[1] // size)


@jit
def convolve(rows: FieldRows, kernel: np.ndarray, n_rows: int) -> np.ndarray:
    """Apply a kernel of shape (m, r * width) to each field, and pad with zeros to ``n_rows``."""
    indptr, columns, values, vertex_offsets, index, field_offsets = rows
    products, by_slot = _scratch(rows, kernel)
    output = np.zeros((n_rows, by_slot.shape[2]), dtype=np.float32)
    for graph in range(len(vertex_offsets) - 1):
        first = vertex_offsets[graph]
        for vertex in range(vertex_offsets[graph + 1] - first):
            for i in range(kernel.shape[1]):
                products[vertex, i] = 0
            # Four entries at once save three in four of the loads and stores of the sum.
            start, stop = indptr[first + vertex], indptr[first + vertex + 1]
            for entry in range(start, stop - 3, 4):
                a, b = columns[entry], columns[entry + 1]
                c, d = columns[entry + 2], columns[entry + 3]
                p, q, r, s = values[entry], values[entry + 1], values[entry + 2], values[entry + 3]
                for i in range(kernel.shape[1]):
                    total = products[vertex, i] + p * kernel[a, i] + q * kernel[b, i]
                    products[vertex, i] = total + r * kernel[c, i] + s * kernel[d, i]
            for entry in range(stop - (stop - start) % 4, stop):
                column, value = columns[entry], values[entry]
                for i in range(kernel.shape[1]):
                    products[vertex, i] += value * kernel[column, i]
        for field in range(field_offsets[graph], field_offsets[graph + 1]):
            for slot in range(index.shape[1]):
                member = index[field, slot]
                if member >= 0:
                    for i in range(output.shape[1]):
                        output[field, i] += by_slot[member, slot, i]
    return output


@jit
def kernel_gradient(
    rows: FieldRows, upstream: np.ndarray, gradient: np.ndarray, place_of_row: np.ndarray
) -> np.ndarray:
    """Return the kernel rows that the fields touch, and write their gradients to ``gradient``.

    ``place_of_row`` is scratch space with a -1 for each kernel row, and is left so.
    """
    indptr, columns, values, vertex_offsets, index, field_offsets = rows
    flat, by_slot = _scratch(rows, gradient)
    touched, n_touched = np.empty(len(columns), dtype=np.int32), 0
    for graph in range(len(vertex_offsets) - 1):
        first = vertex_offsets[graph]
        flat[: vertex_offsets[graph + 1] - first] = 0
        for field in range(field_offsets[graph], field_offsets[graph + 1]):
            for slot in range(index.shape[1]):
                member = index[field, slot]
                if member >= 0:
                    for i in range(upstream.shape[1]):
                        by_slot[member, slot, i] += upstream[field, i]
        for vertex in range(vertex_offsets[graph + 1] - first):
            for entry in range(indptr[first + vertex], indptr[first + vertex + 1]):
                place, value = place_of_row[columns[entry]], values[entry]
                if place < 0:
                    place_of_row[columns[entry]], touched[n_touched] = n_touched, columns[entry]
                    for i in range(gradient.shape[1]):
                        gradient[n_touched, i] = value * flat[vertex, i]
                    n_touched += 1
                else:
                    for i in range(gradient.shape[1]):
                        gradient[place, i] += value * flat[vertex, i]
    for place in range(n_touched):
        place_of_row[touched[place]] = -1
    return touched[:n_touched]
