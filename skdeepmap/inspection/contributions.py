"""What each count of each vertex adds to a score, through the network and the wide path."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from skdeepmap.estimators.deepmap_network import DeepMapNetwork
from skdeepmap.estimators.wide import WidePath
from skdeepmap.fields import ReceptiveFields
from skdeepmap.utils.jit import jit
from skdeepmap.utils.ragged import row_of_each_item


class Contributions(NamedTuple):
    """Parts of each graph's score: one for each entry of the fields' matrix, and for the rest."""

    entries: np.ndarray
    descriptors: np.ndarray
    baselines: np.ndarray


def contributions(
    network: DeepMapNetwork, fields: ReceptiveFields, picks: np.ndarray, n_steps: int
) -> Contributions:
    """Split each graph's ``sum(picks * scores)`` into parts."""
    deep = _through_network(network, fields, picks * (1 - network.wide_weight_), n_steps)
    if network.wide_ is None:
        return deep
    wide = _through_wide_path(network.wide_, fields, picks * network.wide_weight_)
    return Contributions(*map(np.add, deep, wide))


def _through_wide_path(path: WidePath, fields: ReceptiveFields, picks: np.ndarray) -> Contributions:
    """Give each pattern its exact term, shared between its vertices by their counts."""
    design, n_patterns = path.design(fields).tocoo(), fields.shape[2]
    terms = design.data * np.einsum("ij,ij->i", path.coef[design.col], picks[design.row])
    descriptors = n_patterns + np.arange(fields.descriptors.shape[1])
    source = np.append(row_of_each_item(path.step_offsets), descriptors)[design.col]
    shape = len(fields), n_patterns + len(descriptors)
    by_source = sp.csr_array((terms, (design.row, source)), shape)
    counts, cells = fields.matrix.data, (fields.graph_of_entry, fields.matrix.indices)
    totals = sp.csr_array((counts.astype(np.float64), cells), shape)
    entries = by_source[cells] * counts / totals[cells] if len(counts) else np.empty(0)
    return Contributions(entries, by_source[:, n_patterns:].toarray(), picks @ path.intercept)


def _through_network(
    network: DeepMapNetwork, fields: ReceptiveFields, picks: np.ndarray, n_steps: int
) -> Contributions:
    """Integrate gradients as all counts and descriptors grow from zero to their values."""
    from skdeepmap.network.training import forward_batches

    program, weights, batches = network._program(), network.weights_, network._batches(fields)
    flat, n_scales = program.flatten(weights.body), 2
    field_slopes, descriptor_slopes, ends = [], [], []
    for graphs, _, (hidden, graph_of_field, table) in forward_batches(weights, batches):
        is_descriptor = np.arange(table.shape[1]) >= n_scales
        shares = np.r_[0, 1, (np.arange(n_steps) + 0.5) / n_steps].astype(np.float32)
        path = (
            (share * hidden, graph_of_field, np.where(is_descriptor, share * table, table))
            for share in shares
        )
        ends.append([program.infer(flat, *next(path))[0] for _ in range(2)])
        by_field, by_table = np.zeros(hidden.shape), np.zeros(table.shape)
        for inputs in path:
            slopes = program.slopes(flat, picks[graphs].astype(np.float32), *inputs)
            by_field += slopes[0] / n_steps
            by_table += slopes[1] / n_steps
        field_slopes.append(by_field)
        descriptor_slopes.append(by_table[:, n_scales:])
    baselines, scores = (np.concatenate(ends, axis=1) * picks).sum(axis=2)
    entries = _entry_terms(
        batches.rows, weights.row_of_column, np.array(weights.kernel), np.concatenate(field_slopes)
    )
    descriptors = np.concatenate(descriptor_slopes) * fields.descriptors

    # A finite number of steps leaves a small remainder, which the parts share by their size.
    graph = fields.graph_of_entry
    explained = np.bincount(graph, entries, len(fields)) + descriptors.sum(axis=1)
    size = np.bincount(graph, np.abs(entries), len(fields)) + np.abs(descriptors).sum(axis=1)
    correction = (scores - baselines - explained) / np.where(size > 0, size, np.inf)
    return Contributions(
        entries + correction[graph] * np.abs(entries),
        descriptors + correction[:, None] * np.abs(descriptors),
        baselines,
    )


@jit
def _entry_terms(
    rows: tuple[np.ndarray, ...], row_of_column: np.ndarray, kernel: np.ndarray, slopes: np.ndarray
) -> np.ndarray:
    """Return each entry's value times the slope by it, given the slopes by the fields."""
    indptr, columns, values, offsets, index, _ = rows
    terms, width = np.zeros(len(columns)), slopes.shape[1]
    for graph in range(len(offsets) - 1):
        for field in range(offsets[graph], offsets[graph + 1]):
            for slot, member in enumerate(index[field]):
                if member < 0:
                    continue
                vertex = offsets[graph] + member
                for entry in range(indptr[vertex], indptr[vertex + 1]):
                    row = row_of_column[columns[entry]]
                    for i in range(width if row >= 0 else 0):
                        slope = kernel[row, slot * width + i] * slopes[field, i]
                        terms[entry] += values[entry] * slope
    return terms
