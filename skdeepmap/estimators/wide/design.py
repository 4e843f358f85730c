"""The wide path's input: each graph's counts, coded so that products are sums of minima."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp

from skdeepmap.fields import ReceptiveFields
from skdeepmap.utils.jit import jit
from skdeepmap.utils.ragged import offsets_from_sizes
from skdeepmap.utils.threads import stream_chunks
from skdeepmap.vertex_features.patterns import Patterns

# A count fills these steps in turn, each with a column of its own. Unit steps would make a product
# exactly the lesser count; growing ones come close, with a logarithmic number of non-zeros.
_STEPS = np.array([1.0] * 4 + [2.0 ** (1 + level // 2) for level in range(80)])
_STEP_ENDS = np.cumsum(_STEPS)
_CHUNK_ENTRIES = 4_000_000


def in_chunks(work: Callable[[ReceptiveFields], Any], fields: ReceptiveFields) -> Iterator[Any]:
    """Apply ``work`` to runs of graphs, so that its scratch arrays don't grow with their number."""
    return stream_chunks(
        work, fields, np.diff(fields.matrix.indptr[fields.offsets]), _CHUNK_ENTRIES
    )


def graph_counts(fields: ReceptiveFields) -> Patterns:
    """Return each graph's count of each pattern, with columns for keys."""
    matrix = fields.matrix
    by_vertex = Patterns(
        matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint64), matrix.data
    )
    return by_vertex.summed(fields.offsets)


def learn_steps(fields: ReceptiveFields) -> np.ndarray:
    """Return the offsets of each pattern's columns: enough for its largest count."""
    largest = np.zeros(fields.shape[2])
    for counts in in_chunks(graph_counts, fields):
        np.maximum.at(largest, counts.keys.view(np.int64), np.abs(counts.counts))
    n_steps = np.minimum(np.searchsorted(_STEP_ENDS, largest) + (largest > 0), len(_STEPS))
    return offsets_from_sizes(n_steps)


def length_scales(fields: ReceptiveFields, unit_length: bool) -> np.ndarray:
    """Return ``scales`` for `design_matrix`: ones, or what gives each family unit length."""
    scales = np.ones((len(fields), len(fields.families) + 1))
    if unit_length:
        scales[:, :-1] = 1 / np.sqrt(np.where(fields.totals > 0, fields.totals, np.inf))
    return scales


def design_matrix(
    fields: ReceptiveFields, step_offsets: np.ndarray, scales: np.ndarray
) -> sp.csr_matrix:
    """Code the counts and append the descriptors.

    ``scales`` has a row for each graph, and a column for each family and then for the descriptors.
    """
    stops = np.array([family.stop for family in fields.families])
    counts = graph_counts(fields)
    patterns = counts.keys.view(np.int64)
    parts = _code(counts.indptr, patterns, counts.counts, step_offsets, stops, scales, _STEPS)
    design = sp.csr_matrix(parts, shape=(len(fields), step_offsets[-1]))
    design.sort_indices()  # so that sums don't follow the numbering of the vertices
    if fields.descriptors.shape[1]:
        descriptors = sp.csr_matrix(fields.descriptors * scales[:, -1:])
        return sp.hstack([design, descriptors], format="csr")
    return design


@jit
def _code(
    indptr: np.ndarray,
    patterns: np.ndarray,
    counts: np.ndarray,
    step_offsets: np.ndarray,
    family_stops: np.ndarray,
    scales: np.ndarray,
    steps: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    capacity = 0
    for count in counts:
        left, level = abs(count), 0
        while left > 0 and level < len(steps):
            left, level = left - steps[level], level + 1
        capacity += level
    coded_indptr = np.zeros(len(indptr), dtype=np.int64)
    columns, values = np.empty(capacity, dtype=np.int32), np.empty(capacity)
    weights, filled = 1 / np.sqrt(steps), 0
    for graph in range(len(indptr) - 1):
        for entry in range(indptr[graph], indptr[graph + 1]):
            pattern, left, family = patterns[entry], abs(counts[entry]), 0
            while pattern >= family_stops[family]:
                family += 1
            scale = np.copysign(scales[graph, family], counts[entry])
            for level in range(step_offsets[pattern + 1] - step_offsets[pattern]):
                if left <= 0:
                    break
                columns[filled] = step_offsets[pattern] + level
                values[filled] = scale * weights[level] * min(left, steps[level])
                left, filled = left - steps[level], filled + 1
        coded_indptr[graph + 1] = filled
    return values[:filled], columns[:filled], coded_indptr
